"""The exact rank of F, the matrix with a row for each outcome and a column for each component.

The rankings that start with i give the rows of the other alternatives' matrix, each column
scaled by one number. So a basis of rows is found among the bases of the m smaller matrices,
and tied alternatives need only be tried once. That takes at most 2^m steps, and not m!.
"""

import random
from collections.abc import Sequence
from functools import cache
from math import lcm

from flint import fmpq, fmpq_mat, fmpz_mat, nmod
from msgspec import Struct

from plident.algebra.modular import PRIMES, independent_rows, pivots
from plident.errors import InputError
from plident.model.probability import Outcome, outcome_count, outcomes, places_seen, probability
from plident.model.words import tie_groups

Worths = tuple[int, ...]  # a component, scaled to coprime integers

MAX_PRODUCTS = 8_000_000  # components × rows × places, for one rank
MAX_BITS = 100_000_000  # of an exactly reduced matrix
_SPARE_OUTCOMES = 20


class TooLong(InputError):
    """An exact reduction whose numbers would be past the limit."""


class Side(Struct, frozen=True):
    """A mixture. Its weights are exact fractions, which may be too long for a `Mixture`."""

    weights: tuple[str, ...]
    components: tuple[Worths, ...]


class EqualMixtures(Struct, frozen=True):
    """Two mixtures with one distribution and no common component. The first is not the larger."""

    first: Side
    second: Side

    @property
    def points(self) -> tuple[Worths, ...]:
        """The components of both."""
        return self.first.components + self.second.components


def basis(points: Sequence[Worths], top: int | None) -> list[Outcome]:
    """Outcomes whose rows are a basis of the row space of F. Their number is its rank."""
    m = len(points[0])
    _afford(len(points) * min(len(points), outcome_count(m, top)) * places_seen(m, top))
    sample = some_outcomes(m, top, 2 * len(points) + _SPARE_OUTCOMES, random.Random(0))
    chosen = _independent_modulo_prime(points, sample)
    if len(chosen) in (len(points), outcome_count(m, top)):
        return chosen
    return _basis_by_deletion(points, places_seen(m, top))


def some_outcomes(m: int, top: int | None, count: int, rng: random.Random) -> list[Outcome]:
    """`count` random outcomes, or all of them if that is not many more."""
    if outcome_count(m, top) <= 2 * count:
        return list(outcomes(m, top))
    return [tuple(rng.sample(range(m), places_seen(m, top))) for _ in range(count)]


def residues(points: Sequence[Worths], rows: Sequence[Outcome], prime: int) -> list[list[int]]:
    """Those rows of F modulo the prime. Raises ZeroDivisionError if a denominator vanishes."""
    reduced = [[nmod(worth, prime) for worth in point] for point in points]
    totals = [(point, sum(point)) for point in reduced]
    return [[int(probability(point, row, total)) for point, total in totals] for row in rows]


def equal_mixtures(points: Sequence[Worths], rows: Sequence[Outcome]) -> EqualMixtures:
    """A dependency from which no component can be left out, given a basis of too few rows.

    Each f(θ) sums to 1, so the positive and the negative coefficients have the same total.
    """
    matrix, scales = _integer_matrix(points[: len(rows) + 1], rows)
    reduced, denominator, rank = _reduce(matrix, scales, len(rows))
    first = next((r for r in range(rank) if reduced[r, r] == 0), rank)
    terms = {r: int(reduced[r, first]) * scales[r] for r in range(first) if reduced[r, first] != 0}
    terms[first] = -denominator * scales[first]
    mass = sum(map(abs, terms.values())) // 2
    sides = []
    for positive in (True, False):
        members = [r for r, term in terms.items() if (term > 0) == positive]
        weights = tuple(str(fmpq(abs(terms[r]), mass)) for r in members)
        sides.append(Side(weights, tuple(points[r] for r in members)))
    return EqualMixtures(*sorted(sides, key=lambda side: (len(side.weights), side.components)))


def inverse_matrix(
    points: Sequence[Worths], rows: Sequence[Outcome], max_bits: int
) -> fmpq_mat | None:
    """The inverse of a regular square part of F, or None if it may be larger than `max_bits`."""
    matrix, scales = _integer_matrix(points, rows)
    if _minor_bits(scales, len(rows)) * len(rows) ** 2 > max_bits:
        return None
    unscaled = fmpq_mat(matrix).inv().tolist()
    return fmpq_mat([[fmpq(s) * x for x in row] for s, row in zip(scales, unscaled, strict=True)])


def _basis_by_deletion(points: Sequence[Worths], places: int) -> list[Outcome]:
    groups = tie_groups(points)
    spent = 0

    @cache
    def spanning(deleted: frozenset[int]) -> list[Outcome]:
        nonlocal spent
        if len(deleted) == places:
            return [()]
        firsts = [next((i for i in group if i not in deleted), None) for group in groups]
        rows = [(i, *rest) for i in firsts if i is not None for rest in spanning(deleted | {i})]
        spent += len(rows) * len(points) * (places - len(deleted))
        _afford(spent)
        rest = [tuple(0 if i in deleted else x for i, x in enumerate(point)) for point in points]
        return _independent(rest, rows)

    return spanning(frozenset())


def _afford(products: int) -> None:
    if products > MAX_PRODUCTS:
        raise InputError(
            f"The exact rank of these components is past the limit of {MAX_PRODUCTS:,} products. "
            "Give fewer components or alternatives, or a smaller --top."
        )


def _independent(points: Sequence[Worths], rows: Sequence[Outcome]) -> list[Outcome]:
    chosen = _independent_modulo_prime(points, rows)
    if len(chosen) == min(len(points), len(rows)):
        return chosen
    matrix, scales = _integer_matrix(points, rows)
    reduced, _, rank = _reduce(matrix.transpose(), scales, len(chosen))
    return [rows[j] for j in pivots(reduced, rank)]


def _independent_modulo_prime(points: Sequence[Worths], rows: Sequence[Outcome]) -> list[Outcome]:
    for prime in PRIMES:
        try:
            matrix = residues(points, rows, prime)
        except ZeroDivisionError:
            continue
        return [rows[index] for index in independent_rows(matrix, prime)]
    return []


def _integer_matrix(
    points: Sequence[Worths], rows: Sequence[Outcome]
) -> tuple[fmpz_mat, list[int]]:
    """Those rows of F with each column scaled to integers, and the scales."""
    columns = [[probability(point, row) for row in rows] for point in points]
    scales = [lcm(*(entry.denominator for entry in column)) for column in columns]
    scaled = [[int(x * s) for x in column] for column, s in zip(columns, scales, strict=True)]
    return fmpz_mat(scaled).transpose(), scales


def _reduce(matrix: fmpz_mat, scales: Sequence[int], rank: int) -> tuple[fmpz_mat, int, int]:
    """The reduced row echelon form times a denominator, that denominator, and the true rank."""
    if _minor_bits(scales, rank) * rank * (matrix.ncols() - rank) > MAX_BITS:
        raise TooLong(
            "These components seem dependent, but have too many digits to prove that exactly. "
            "Round them, or give fewer."
        )
    reduced, denominator, true_rank = matrix.rref()
    return reduced, int(denominator), int(true_rank)


def _minor_bits(scales: Sequence[int], order: int) -> int:
    """About how long a minor is, since no entry is above its column's scale."""
    return order * max(scales).bit_length()
