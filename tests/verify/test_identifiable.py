from fractions import Fraction
from math import prod
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plident
from plident import Mixture
from plident.methods.independence import separating_function
from plident.methods.kruskal import factor_parts
from tests.mixtures import random_mixture
from tests.oracle import components_of_all_pairs, distribution


@pytest.mark.parametrize(
    ("m", "k", "method"),
    [
        (2, 1, "single"),
        (4, 2, "kruskal"),
        (4, 3, "pencil"),
        (5, 3, "prefixes"),
        (5, 4, "flattening"),
        (5, 5, "flattening"),
        (6, 6, "kruskal"),
        (7, 8, "kruskal"),
        (8, 24, "kruskal"),
        (100, 20, "kruskal"),
    ],
)
def test_random_mixtures_are_proved(m, k, method):
    random = Random(m * k)
    for _ in range(8):
        result = plident.verify(random_mixture(m, k, random))
        assert (result.verdict, result.evidence.method) == ("identifiable", method)
        assert (result.local, result.generic) == (True, True)


def test_the_cubic_agrees_with_an_independent_solver():
    random, rivals = Random(3), 0
    for _ in range(200):
        mixture = random_mixture(3, 2, random)
        solutions = components_of_all_pairs(mixture.weights, mixture.components)
        assert len(solutions) in (2, 4, 6)
        expected = "identifiable" if len(solutions) == 2 else "not_identifiable"
        assert plident.verify(mixture).verdict == expected
        rivals += expected == "not_identifiable"
    assert rivals > 0


def test_nested_blocks_succeed_where_every_disjoint_pair_fails():
    evidence = plident.verify([1, 1], [(1, 1, 1, 1), (2, 1, 1, 1)]).evidence
    assert evidence.method == "kruskal"
    assert set(evidence.blocks[0]) < set(evidence.blocks[1])


@pytest.mark.parametrize("blocks", [((0, 1), (2, 4)), ((1, 3), (0, 1, 3))])
def test_the_three_factors_are_independent_by_brute_force(blocks):
    worths = (3, 1, 4, 15, 9)
    factors = factor_parts(*blocks, 5)
    joint = {}
    for ranking, p in distribution([1], [worths]).items():
        places = [[min(map(ranking.index, part)) for part in parts] for parts in factors]
        orders = tuple(tuple(sorted(range(len(row)), key=row.__getitem__)) for row in places)
        joint[orders] = joint.get(orders, 0) + p
    merged = [[sum(worths[i] for i in part) for part in parts] for parts in factors]
    marginals = [distribution([1], [row]) for row in merged]
    for orders, p in joint.items():
        assert p == prod(marginal[order] for marginal, order in zip(marginals, orders, strict=True))


@given(st.lists(st.tuples(*[st.integers(1, 3)] * 4), min_size=2, max_size=4))
def test_separating_functions_separate_by_brute_force(rows):
    target, *others = Mixture([1] * len(rows), rows).worths
    function = separating_function(target, others)

    def mean(worths):
        total = Fraction(0)
        for ranking, p in distribution([1], [worths]).items():
            left = list(ranking)
            for i, constant in function:
                p *= (left[0] == i) - constant
                left.remove(i)
            total += p
        return total

    assert mean(target) != 0
    assert [mean(other) for other in others] == [0] * len(others)


@pytest.mark.parametrize(("top", "method"), [(4, "prefixes"), (5, "independence"), (7, "kruskal")])
def test_a_proof_never_uses_more_places_than_the_ballots_show(top, method):
    result = plident.verify(random_mixture(8, 3, Random(1)), top=top)
    assert result.evidence.method == method
    assert result.top == (None if top == 7 else top)


def test_the_theorem_decides_alone_where_separating_functions_would_be_too_many():
    result = plident.verify(random_mixture(140, 65, Random(1)), top=129)
    assert (result.verdict, result.evidence.functions) == ("identifiable", ())


def test_a_denominator_that_the_prime_divides_is_no_obstacle():
    prime = 2**61 - 1
    assert (
        plident.verify([1, 1], [(prime, 2 * prime, 3 * prime, 1), (1, 2, 3, 4)]).verdict
        == "identifiable"
    )


def test_worths_far_apart_are_exact():
    components = [("1e-30", 1, 2, 3), (5, "1e-25", 2, 1), (1, 7, 2, "1e20")]
    assert plident.verify([1, 2, "1e-15"], components).verdict == "identifiable"


def test_no_time_means_undecided_with_what_is_free():
    result = plident.verify(random_mixture(6, 6, Random(0)), time_limit=0)
    assert (result.verdict, result.generic, result.evidence.timed_out) == ("undecided", True, True)
    assert plident.check(result)


def test_a_search_that_runs_out_keeps_what_was_proved(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr("plident.methods.case.time.monotonic", lambda: next(ticks))
    result = plident.verify(random_mixture(4, 5, Random(0)), time_limit=200)
    assert (result.verdict, result.local, result.generic) == ("undecided", True, True)
    assert result.evidence.timed_out
