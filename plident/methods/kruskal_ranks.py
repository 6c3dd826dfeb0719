"""Kruskal ranks that reach 2k + 2, for any three factors."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, product
from math import comb
from typing import TypeVar

from flint import nmod

from plident.algebra import modular
from plident.certificate import limits
from plident.methods.case import Budget

T = TypeVar("T")


def independent_outcomes(
    worths: Sequence[Sequence[int]],
    outcomes: Iterable[T],
    chance: Callable[[Sequence[nmod], T], nmod],
) -> dict[T, list[int]]:
    """The first outcomes whose rows are a basis, each with its chance in every component.

    It works modulo the prime, and finds none if a denominator vanishes.
    """
    points = [[nmod(worth, modular.PRIME) for worth in row] for row in worths]
    try:
        rows = [(outcome, [int(chance(x, outcome)) for x in points]) for outcome in outcomes]
    except ZeroDivisionError:
        return {}
    return dict(rows[index] for index in modular.independent_rows([row for _, row in rows]))


def cheapest_ranks(bounds: list[int], k: int) -> tuple[int, ...] | None:
    """Three ranks within the bounds that sum to 2k + 2, with the fewest subsets to test."""
    options = [
        {2: 0} | {r: comb(k, r) for r in range(3, bound + 1) if _affordable(k, r, bound)}
        for bound in bounds
    ]
    triples = [(a, b, 2 * k + 2 - a - b) for a, b in product(options[0], options[1])]
    return min(
        (triple for triple in triples if triple[2] in options[2]),
        key=lambda triple: sum(cost[r] for cost, r in zip(options, triple, strict=True)),
        default=None,
    )


def has_kruskal_rank(rows: Sequence[Sequence[int]], rank: int, budget: Budget) -> bool:
    """Whether every `rank` columns are independent modulo the prime."""
    columns = list(zip(*rows, strict=True))
    return all(modular.rank(subset) == rank for subset in budget.limit(combinations(columns, rank)))


def _affordable(k: int, rank: int, rows: int) -> bool:
    subsets = comb(k, rank)
    return subsets <= limits.MAX_SUBSETS and subsets * rank * rows <= 100 * limits.MAX_SUBSETS
