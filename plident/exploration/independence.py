"""Whether the distributions of some components are linearly independent, and why."""

from collections.abc import Sequence
from math import prod

from flint import fmpq
from msgspec import Struct

from plident.algebra.balls import rational
from plident.certificate.limits import MAX_SEPARATED
from plident.exploration.span import (
    EqualMixtures,
    TooLong,
    Worths,
    basis,
    equal_mixtures,
    inverse_matrix,
)
from plident.methods.independence import separating_function
from plident.model.probability import Outcome, places_seen

_MAX_FUNCTION_BITS = 40_000_000


class Product(Struct, frozen=True, tag="product", tag_field="form"):
    """h = ∏ (1[i leads the alternatives of no earlier factor] − constant), over the factors."""

    factors: tuple[tuple[int, str], ...]
    mean: str  # under its own component


class Combination(Struct, frozen=True, tag="combination", tag_field="form"):
    """h takes these values on the basis's outcomes, and is 0 elsewhere. Its own mean is 1."""

    values: tuple[str, ...]


class Span(Struct, frozen=True):
    """The exact rank of F, with a separating function for each component or else a dependency.

    A separating function has mean 0 under every component but its own. The functions and the
    dependency are left out if they are too long, and the basis if the theorem gives the rank.
    """

    rank: int
    basis: tuple[Outcome, ...] = ()
    functions: tuple[Product, ...] | tuple[Combination, ...] = ()
    dependency: EqualMixtures | None = None


def span_of(points: Sequence[Worths], top: int | None) -> Span:
    """Settle the rank for distinct components."""
    count, m = len(points), len(points[0])
    if count - 1 <= places_seen(m, top):
        targets = range(count if count <= MAX_SEPARATED else 0)
        return Span(count, functions=tuple(_product(points, r) for r in targets))
    rows = tuple(basis(points, top))
    if len(rows) < count:
        try:
            return Span(len(rows), rows, dependency=equal_mixtures(points, rows))
        except TooLong:
            return Span(len(rows), rows)
    inverse = inverse_matrix(points, rows, _MAX_FUNCTION_BITS)
    values = [] if inverse is None else inverse.tolist()
    return Span(count, rows, tuple(Combination(tuple(map(str, row))) for row in values))


def _product(points: Sequence[Worths], r: int) -> Product:
    target = points[r]
    factors = separating_function(target, [*points[:r], *points[r + 1 :]])
    remaining = sum(target)
    means = []
    for i, constant in factors:
        means.append(fmpq(target[i], remaining) - rational(constant))
        remaining -= target[i]
    return Product(tuple((i, str(constant)) for i, constant in factors), str(prod(means)))
