"""The designs that identify every mixture: the proof by brute force, and whose theorem it is."""

from itertools import combinations, permutations, product
from math import gcd
from random import Random

import pytest
from flint import fmpq, fmpq_mat

import plident
from plident.reporting.latex import verdict_report
from plident.reporting.statement import statement_of
from tests.designs.brute import chance
from tests.mixtures import random_mixture


def rank(components, offer, top):
    rows = [[chance(x, offer, order) for x in components] for order in permutations(offer, top)]
    return fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in rows]).rank()


def test_any_four_components_are_independent_on_three_places_of_some_four_alternatives():
    grid = [x for x in product((1, 2), repeat=5) if gcd(*x) == 1 and x[0] == 1]
    for components in combinations(grid, 4):
        assert any(rank(components, offer, 3) == 4 for offer in combinations(range(5), 4))


def test_six_components_may_need_one_offer_in_particular():
    components = [[1 + (i == r) for i in range(7)] for r in range(5)] + [[1] * 7]
    enough = [offer for offer in combinations(range(7), 6) if rank(components, offer, 5) == 6]
    assert enough == [(0, 1, 2, 3, 4, 5), (0, 1, 2, 3, 4, 6)]


def test_one_place_fewer_is_not_enough():
    line = [(e, 1, 1, 1, 1) for e in (1, 2, 3, 4)]
    assert max(rank(line, offer, 2) for offer in combinations(range(5), 4)) == 3


@pytest.mark.parametrize(
    ("m", "k", "design", "credit", "citation"),
    [
        (4, 2, {}, "Zhao, Piech and Xia", "[Theorem~2]{zhao}"),
        (5, 3, {"offer": 2, "repeats": 5}, "Vandermeulen and Scott", "{vandermeulen}"),
        (5, 2, {"offer": 4}, "Proved here", "stay distinct on some set"),
        (6, 3, {}, "Proved here", "plident prove theorem-3"),
    ],
)
def test_the_answer_and_the_report_credit_the_theorem(m, k, design, credit, citation):
    certificate = plident.verify(random_mixture(m, k, Random(0)), **design)
    assert credit in dict(statement_of(certificate).lines)["This size"]
    assert citation in verdict_report(certificate)
