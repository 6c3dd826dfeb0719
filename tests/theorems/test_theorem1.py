from itertools import permutations

import pytest
import sympy

from plident import InputError
from plident.theorems import beta, ranking_matrix, reduced_matrix, theorem_1_mixtures
from plident.theorems.reduction import row_operations
from plident.theorems.steps import Status
from plident.theorems.theorem1 import E, divided_difference
from tests.theorems.helpers import chance, proof_of, same_distribution


@pytest.mark.parametrize("k", [2, 3])
def test_h_is_the_stated_row_operations_on_the_whole_of_f(k):
    m = 2 * k - 1
    points = [sympy.Rational(1, r + 1) for r in range(1, 2 * k + 1)]
    f = ranking_matrix([[e, *[(1 - e) / (m - 1)] * (m - 1)] for e in points]).matrix
    sums = sympy.Matrix([[int(r[i] == 0) for r in permutations(range(m))] for i in range(m)])
    assert reduced_matrix(k, points).matrix == row_operations(k) * sums * f


def test_h_and_beta_are_as_printed_and_expand_to_zero():
    h, e = reduced_matrix(2), sympy.Symbol("e1")
    assert sympy.simplify(
        h.matrix[:, 0] - sympy.Matrix([1, e, e * (1 - e) / (e + 1)])
    ).is_zero_matrix
    assert h.labels == ("all rankings", "a1 in place 1", "a1 in place 2")
    assert (h.matrix * sympy.Matrix(beta(2))).applyfunc(sympy.cancel).is_zero_matrix


def test_divided_differences_vanish_only_below_the_top_degree():
    nodes = sympy.symbols("e1:5")
    found = [divided_difference(E**degree, nodes) for degree in range(5)]
    assert found == [0, 0, 0, 1, sum(nodes)]


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_the_kernel_is_a_symbolic_identity(k):
    proof = proof_of("theorem-1", k=k)
    assert proof.holds
    assert proof["kernel"].status is proof["signs"].status is Status.CHECKED


def test_fifty_components_are_checked_at_points_and_not_called_symbolic():
    proof = proof_of("theorem-1", k=50, m=60)
    assert proof["points"].status is proof["mixtures"].status is Status.CHECKED
    assert "kernel" not in proof


@pytest.mark.parametrize(("k", "m"), [(k, m) for k in (2, 3, 4) for m in range(2, min(2 * k, 7))])
def test_the_two_mixtures_agree_on_every_ranking(k, m):
    first, second = theorem_1_mixtures(k, m)
    assert (first.k, second.k, first.m) == (k, k, m)
    assert not set(first.components) & set(second.components)
    assert same_distribution(first, second)


def test_large_mixtures_agree_on_a_ranking_of_no_special_form():
    ranking = [*range(24, 9, -1), *range(10)]
    first, second = (
        sum(w * chance(theta, ranking) for w, theta in zip(side.weights, side.worths, strict=True))
        for side in theorem_1_mixtures(13)
    )
    assert first == second


@pytest.mark.parametrize(
    "call",
    [
        lambda: theorem_1_mixtures(1),
        lambda: theorem_1_mixtures(10**12),
        lambda: theorem_1_mixtures(3, 6),
        lambda: beta(2, ["1/2", "1/3", "1/4", "1/4"]),
        lambda: beta(2, ["1/2", "1/3", "1/4", "2"]),
        lambda: reduced_matrix(9),
    ],
)
def test_sizes_and_points_outside_the_theorem_are_refused(call):
    with pytest.raises(InputError):
        call()
