"""Jacobians, words and dimensions against sympy and brute force."""

from fractions import Fraction
from itertools import permutations
from math import prod

import pytest
import sympy
from flint import fmpq

from plident.checker import words as checker_words
from plident.checker.design import one_ballot
from plident.checker.generic import check_generic
from plident.methods.case import Budget
from plident.methods.generic import prove_generic
from plident.model.design import Design
from plident.model.events import event_of
from plident.model.words import Equations, words_of
from tests.oracle import distribution


@pytest.mark.parametrize(("sizes", "places"), [((1, 1, 1), 2), ((2, 1, 2), 4), ((1, 3), 2)])
def test_both_gradients_agree_with_sympy(sizes, places):
    labels = [group for group, size in enumerate(sizes) for _ in range(size)]
    words = sorted(set(permutations(labels, places)))
    assert words_of(sizes, places, 100) == list(checker_words.all_words(sizes, places)) == words

    x, point = sympy.symbols(f"x:{len(sizes)}"), (3, 5, 11)[: len(sizes)]
    total, exact = sum(x[group] for group in labels), [fmpq(value) for value in point]
    values, jacobian = Equations(sizes, list(map(event_of, words))).evaluate(exact)
    for word, value, row in zip(words, values, jacobian, strict=True):
        psi = total * prod(x[g] / (total - sum(x[h] for h in word[:j])) for j, g in enumerate(word))
        expected = [e.subs(dict(zip(x, point, strict=True))) for e in (psi, *map(psi.diff, x))]
        theirs, gradient = checker_words.share(word, sizes, exact)
        assert list(map(str, [value, *row])) == list(map(str, expected))
        assert [theirs, *gradient] == [value, *row]


@pytest.mark.parametrize("sizes", [(2, 2), (2, 3), (1, 4), (1, 1, 2)])
def test_the_dimension_of_a_tie_pattern_is_the_rank_of_its_distributions(sizes):
    labels = [group for group, size in enumerate(sizes) for _ in range(size)]
    points = [[(1, n + 2, n * n + 7)[group] for group in labels] for n in range(14)]
    rows = [sorted(set(distribution([1], [point]).items())) for point in points]
    matrix = sympy.Matrix([[Fraction(p) for _, p in row] for row in rows]).to_DM()
    words = words_of(sizes, len(labels) - 1, 100)
    assert checker_words._dimension(words, sizes) == matrix.rank()


@pytest.mark.parametrize(
    ("m", "k", "top", "truth"),
    [
        (3, 1, None, True),
        (3, 2, None, False),
        (3, 3, None, False),
        (4, 5, None, True),
        (4, 6, None, None),
        (4, 7, None, False),
        (5, 23, None, True),
        (6, 2, 1, False),
        (6, 3, 2, True),
    ],
)
def test_generic_identifiability(m, k, top, truth):
    proof = prove_generic(Design.drawn(m, top), k, Budget())
    assert (proof and check_generic(proof, one_ballot(m, top), k)) is truth
