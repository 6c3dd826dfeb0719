"""Counterexamples to statements in the conference text of Zhao, Piech and Xia (2016)."""

from fractions import Fraction
from itertools import permutations, product

import pytest
import sympy

from plident import InputError
from plident.theorems import beta, classify, ranking_matrix, reduced_matrix, symbolic_components
from plident.theorems.partitions import paper_partition
from tests.theorems.helpers import chance, distribution


def test_definition_1_allows_a_zero_worth_and_then_theorem_2_is_false():
    def mixture(tenths, fifths):
        components = [(2 * e, 5 - e, 5 - e, 0) for e in fifths]
        return distribution([Fraction(weight, 10) for weight in tenths], components)

    assert mixture((2, 8), (1, 3)) == mixture((7, 3), (2, 4))


def test_case_1_1_has_a_line_on_which_no_index_meets_all_four_conditions():
    e = sympy.Symbol("e")
    line = [e, sympy.Rational(1, 4), (5 * e - 1) / 4, (4 - 9 * e) / 4]
    pairs = [(worth.diff(e), worth.subs(e, 0)) for worth in line[1:]]
    assert any(p + q not in (0, 1) for p, q in pairs)  # so the line is sent to Case 1.1
    assert not any(p + q not in (0, 1) and p != 0 and q != 1 for p, q in pairs)
    points = [[worth.subs(e, sympy.Rational(n, 40)) for worth in line] for n in (9, 11, 13, 15)]
    assert classify(points).key == "cases/collinear/two-poles"


def test_disjoint_blocks_do_not_see_their_masses():
    def tensor(theta):
        cells = dict.fromkeys(product((False, True), repeat=3), 0)
        for ranking in permutations(range(6)):
            cell = tuple(ranking.index(i) < ranking.index(i + 1) for i in (0, 2, 4))
            cells[cell] += chance(theta, ranking)
        return cells

    first, second = (1, 2, 3, 5, 7, 11), (2, 4, 3, 5, 7, 11)
    assert tensor(first) == tensor(second)
    assert chance(first, range(6)) != chance(second, range(6))


def test_plackett_luce_distributions_are_not_generic_on_a_block():
    def conic(p):
        first = [p[0] + p[1], p[2] + p[3], p[4] + p[5]]
        return p[0] * first[2] - p[1] * first[1]

    assert sympy.cancel(conic(ranking_matrix(symbolic_components(3, 1)).matrix)) == 0
    assert conic([Fraction(n, 21) for n in range(1, 7)]) != 0


def test_two_alternatives_have_two_rankings_and_one_component_misses_the_condition():
    split = paper_partition(8)
    assert split.generic_ranks(6) == [6, 6, 2]
    assert sum(split.generic_ranks(1)) == 3 < 2 * 1 + 2


def test_lemma_2_needs_positive_points():
    """Points below 0 can meet both of its conditions, and give no Plackett-Luce model."""
    points = [Fraction(n, 4) for n in (-2, -1, 1, 2)]
    values = dict(zip(sympy.symbols("e1:5"), points, strict=True))
    vector = sympy.Matrix(beta(2)).subs(values)
    assert (reduced_matrix(2).matrix.subs(values) * vector).is_zero_matrix
    assert sorted(map(sympy.sign, vector)) == [-1, -1, 1, 1]
    with pytest.raises(InputError, match="not positive"):
        beta(2, points)


def test_theorem_4_needs_distinct_components_a_weight_below_1_and_relabelling():
    a, b, c = (1, 2, 3, 4), (4, 3, 2, 1), (1, 1, 1, 1)
    third, half = Fraction(1, 3), Fraction(1, 2)
    assert distribution([third, 1 - third], [a, a]) == distribution([half, half], [a, a])
    assert distribution([1, 0], [a, b]) == distribution([1, 0], [a, c])
    assert distribution([third, 1 - third], [a, b]) == distribution([1 - third, third], [b, a])
