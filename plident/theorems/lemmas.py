"""Lemma 1 in both directions, and the three lemmas on independence as symbolic identities."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import prod

import sympy

from plident.errors import InputError
from plident.model.mixture import Mixture
from plident.model.numbers import exact
from plident.theorems.matrices import Components, as_components, probability, ranking_matrix
from plident.theorems.steps import Fact, Step, identity
from plident.theorems.symbolic import as_fraction

MAX_LEMMA_M = 5

Order = tuple[int, ...]


def equal_mixtures(components: Components, vector: Iterable[object]) -> tuple[Mixture, Mixture]:
    """Lemma 1, one way: a kernel vector of F gives two mixtures with one distribution.

    >>> line = [(1, 1, e) for e in (1, 2, 3, 4)]
    >>> (vector,) = ranking_matrix(line).matrix.nullspace()
    >>> first, second = equal_mixtures(line, vector)
    >>> first.worths, second.worths
    (((1, 1, 2), (1, 1, 4)), ((1, 1, 1), (1, 1, 3)))
    """
    columns = as_components(components)
    coefficients = [exact(entry) for entry in vector]
    if not all(worth.is_Rational for theta in columns for worth in theta):
        raise InputError("A mixture needs rational worths. Give the symbols values.")
    if len(coefficients) != len(columns):
        raise InputError(f"The vector needs one entry for each of the {len(columns)} components.")
    if not any(coefficients) or any(ranking_matrix(columns).matrix * sympy.Matrix(coefficients)):
        raise InputError("The vector is 0 or is not in the kernel of F. Take one from nullspace().")
    worths = [[as_fraction(worth / sum(theta)) for worth in theta] for theta in columns]
    if len(set(map(tuple, worths))) < len(worths):
        raise InputError("Two components are equal. Lemma 1 needs distinct ones.")
    return split_by_sign(worths, coefficients)


def split_by_sign(
    components: Sequence[Sequence[object]], vector: Sequence[Fraction]
) -> tuple[Mixture, Mixture]:
    """The mixtures of the components whose coefficients are positive, and negative."""

    def side(sign: int) -> Mixture:
        members = [r for r, entry in enumerate(vector) if sign * entry > 0]
        return Mixture([sign * vector[r] for r in members], [components[r] for r in members])

    return side(1), side(-1)


def kernel_vector(
    first: Mixture, second: Mixture
) -> tuple[list[tuple[Fraction, ...]], list[Fraction]]:
    """Lemma 1, the other way: two equal mixtures give components and a kernel vector of F.

    >>> first = Mixture([1, 1], [(1, 3), (3, 1)])
    >>> components, vector = kernel_vector(first, Mixture([1], [(1, 1)]))
    >>> vector
    [Fraction(1, 2), Fraction(1, 2), Fraction(-1, 1)]
    """
    difference = dict(zip(first.components, first.weights, strict=True))
    for theta, weight in zip(second.components, second.weights, strict=True):
        difference[theta] = difference.get(theta, 0) - weight
    components, vector = list(difference), list(difference.values())
    if not any(vector):
        raise InputError("The two mixtures are the same one. Give a mixture and its rival.")
    if any(ranking_matrix(components).matrix * sympy.Matrix(vector)):
        raise InputError("The two mixtures have different distributions. Give a rival.")
    return components, vector


@cache
def disjoint_blocks(m: int = 4) -> Step:
    """Lemma 3 for m alternatives. Renaming the symbols gives every other pair of orders."""
    theta = _worths(m)
    pairs = [
        (tuple(range(a)), tuple(range(a, a + b)))
        for a in range(2, m - 1)
        for b in range(2, min(a, m - a) + 1)
    ]
    if not pairs:
        raise InputError("Two disjoint blocks need at least 4 alternatives.")

    def fact(first: Order, second: Order) -> Fact:
        joint = _mass(theta, lambda ranking: _agrees(ranking, first) and _agrees(ranking, second))
        stated = prod(_within(theta, block) for block in (first, second))
        return identity(rf"\Pr({_tex(first)},\ {_tex(second)})", joint, stated)

    return Step(
        "lemma-3",
        f"Lemma 3 for m = {m}: the orders within disjoint blocks are independent.",
        [fact(*pair) for pair in pairs],
    )


@cache
def merging(m: int = 4) -> Step:
    """The merging lemma for m alternatives, for each size and each place of the block."""
    theta = _worths(m)

    def fact(size: int, place: int) -> Fact:
        block, others = tuple(range(size)), tuple(range(size, m))
        merged = (*others[:place], 0, *others[place:])  # the block stands where 0, its best, does
        joint = _mass(theta, lambda ranking: _agrees(ranking, block) and _agrees(ranking, merged))
        quotient = [sum(theta[:size]), *theta[1:]]
        stated = _within(theta, block) * _within(quotient, merged)
        return identity(rf"\Pr({_tex(block)},\ {_tex(merged).replace('1', 'S')})", joint, stated)

    return Step(
        "merging",
        f"The merging lemma for m = {m}: the order within a block S is independent of the "
        "ranking in which S counts as one alternative.",
        [fact(size, place) for size in range(2, m) for place in range(m - size + 1)],
    )


@cache
def deletion(m: int = 4) -> Step:
    """The deletion lemma for m alternatives. Renaming gives every other alternative and order."""
    theta = _worths(m)
    others = tuple(range(1, m))
    order = _mass(theta, lambda ranking: _agrees(ranking, others))
    joint = _mass(theta, lambda ranking: ranking[0] == 0 and _agrees(ranking, others))
    first = _mass(theta, lambda ranking: ranking[0] == 0)
    share = theta[0] / sum(theta)
    return Step(
        "deletion",
        f"The deletion lemma for m = {m}: whether an alternative is first is independent of the "
        "order of the others, which is Plackett-Luce.",
        [
            identity(r"\Pr(1\text{ first})", first, share),
            identity(rf"\Pr({_tex(others)})", order, _within(theta, others)),
            identity(
                rf"\Pr(1\text{{ first}},\ {_tex(others)})", joint, share * _within(theta, others)
            ),
        ],
    )


def _worths(m: int) -> tuple[sympy.Expr, ...]:
    if not 3 <= m <= MAX_LEMMA_M:
        raise InputError(f"The lemmas are expanded for m from 3 to {MAX_LEMMA_M}, not for {m}.")
    return tuple(sympy.symbols(f"theta1:{m + 1}", positive=True))


def _mass(theta: Sequence[sympy.Expr], event: Callable[[Order], bool]) -> sympy.Expr:
    """The sum over all rankings in the event. Cancelling on the way keeps the sum small."""
    field = sympy.ZZ.frac_field(*theta)
    rankings = filter(event, permutations(range(len(theta))))
    terms = (field.from_sympy(probability(theta, ranking)) for ranking in rankings)
    return field.to_sympy(sum(terms, field.zero))


def _agrees(ranking: Order, order: Order) -> bool:
    return tuple(alternative for alternative in ranking if alternative in order) == order


def _within(theta: Sequence[sympy.Expr], order: Order) -> sympy.Expr:
    """The probability of the order if its alternatives were the only ones."""
    return probability([theta[i] for i in order], range(len(order)))


def _tex(order: Order) -> str:
    return r"{\succ}".join(str(alternative + 1) for alternative in order)
