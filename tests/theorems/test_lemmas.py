from fractions import Fraction
from itertools import permutations

import pytest
import sympy

from plident import InputError, Mixture
from plident.theorems import equal_mixtures, kernel_vector, lemmas, ranking_matrix
from plident.theorems.matrices import symbolic_components
from plident.theorems.steps import Status
from plident.theorems.symbolic import is_zero
from tests.theorems.helpers import chance, same_distribution

LINE = [(1, 1, 1, 1, e) for e in range(1, 7)]


def test_f_has_a_labelled_row_for_each_ranking():
    components = [(1, 2, 3, 4), ("0.1", 0.2, Fraction(3, 10), "2/5"), (9, 1, 5, 2)]
    f = ranking_matrix(components)
    assert f.matrix[:, 0] == f.matrix[:, 1]
    assert list(f.matrix[:, 2]) == [chance((9, 1, 5, 2), r) for r in permutations(range(4))]
    assert f["3>1>4>2"][2] == chance((9, 1, 5, 2), (2, 0, 3, 1))


def test_symbolic_f_is_the_papers_example():
    (theta,) = components = symbolic_components(3, 1)
    f = ranking_matrix(components)
    printed = theta[1] * theta[2] / (1 - theta[1])
    assert sympy.simplify((f["2>3>1"][0] - printed).subs(theta[0], 1 - theta[1] - theta[2])) == 0
    assert sympy.cancel(sum(f.matrix)) == 1


@pytest.mark.parametrize(
    ("components", "cause"),
    [
        ([range(1, 11)], "past the limit"),
        (symbolic_components(8, 1), "past the limit"),
        ([(1, 0)], "not positive"),
        ([(1, 2), (1, 2, 3)], "same 2 or more"),
        ([("x + 1", 2)], "not a finite number"),
    ],
)
def test_f_refuses_what_it_cannot_build(components, cause):
    with pytest.raises(InputError, match=cause):
        ranking_matrix(components)


def test_lemma_1_goes_both_ways():
    (vector,) = ranking_matrix(LINE).matrix.nullspace()
    first, second = equal_mixtures(LINE, vector)
    assert {first, second} == {Mixture([15, 140, 42], LINE[1::2]), Mixture([1, 70, 126], LINE[::2])}
    assert same_distribution(first, second)
    components, back = kernel_vector(first, second)
    assert equal_mixtures(components, back) == (first, second)


def test_lemma_1_cancels_a_shared_component():
    first = Mixture([1, 1], [(1, 3), (3, 1)])
    second = Mixture([1, 2, 1], [(1, 3), (1, 1), (3, 1)])
    assert kernel_vector(first, second)[1] == [Fraction(1, 4), Fraction(1, 4), Fraction(-1, 2)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: equal_mixtures(LINE, [1, -1, 0, 0, 0, 0]), "not in the kernel"),
        (lambda: equal_mixtures(LINE, [0] * 6), "is 0"),
        (lambda: equal_mixtures(LINE, [1]), "one entry for each"),
        (lambda: equal_mixtures([(1, 2), (2, 4)], [1, -1]), "equal"),
        (lambda: kernel_vector(Mixture([1], LINE[:1]), Mixture([1], LINE[:1])), "same one"),
        (lambda: kernel_vector(Mixture([1], LINE[:1]), Mixture([1], LINE[1:2])), "different"),
        (lambda: lemmas.merging(9), "from 3 to 5"),
    ],
)
def test_lemmas_refuse_false_premises(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("lemma", [lemmas.disjoint_blocks, lemmas.merging, lemmas.deletion])
def test_independence_lemmas_hold_for_four_alternatives(lemma):
    assert lemma(4).status is Status.CHECKED


def test_zero_over_zero_is_no_identity():
    x = sympy.Symbol("x")
    nothing = (x + 1) ** 2 - x**2 - 2 * x - 1
    assert is_zero(nothing / x)
    assert not is_zero((x * (x + 1) - x**2 - x) / nothing)
    assert not is_zero(nothing + sympy.Rational(1, 10**50))
