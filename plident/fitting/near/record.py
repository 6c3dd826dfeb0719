"""What a search found, rounded so that every stored figure stays true."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal, localcontext

import numpy as np

from plident.certificate.near import MOST_DEVIANCE, Basis, NearRival
from plident.certificate.records import Numbers
from plident.fitting.distance import matched, transport
from plident.fitting.expected import Expected
from plident.fitting.near.deviance import Deviance, voters_needed
from plident.fitting.near.search import Search
from plident.model.ballots import Floats
from plident.model.point import Point

_DOWN, _UP = Context(prec=3, rounding=ROUND_FLOOR), Context(prec=3, rounding=ROUND_CEILING)


def record(
    search: Search, farthest: Point, deviance: Deviance, expected: Expected, n: int, basis: Basis
) -> NearRival:
    """`farthest` is within bounds by `deviance`, with a little to spare."""
    given = search.given
    weights, components = _in_few_digits(matched(given, farthest), given, deviance)
    rival = _point(weights, components)
    moved, needed = transport(given, rival), voters_needed(expected, given, rival)
    ends = [place.point for place, _ in search.ends]
    # A push may carry a component to where another one resembles it more. Both labellings count.
    found = [rival, *ends, *(matched(given, end) for end in ends)]
    if search.deviance(given) <= MOST_DEVIANCE:  # as it is, unless a prior or GMM chose it
        found.append(given)
    all_weights = np.array([point.weights for point in found])
    shifts = np.abs(np.array([point.worths for point in found]) - given.worths).max(axis=(0, 2))
    intervals = zip(_short(all_weights.min(axis=0)), _short(all_weights.max(axis=0)), strict=True)
    return NearRival(
        weights=weights,
        components=components,
        distance=float(_DOWN.create_decimal(max(moved.distance - 1e-10, 0))),
        deviance=float(_UP.create_decimal(max(deviance(rival), 0) + 1e-4)),
        basis=basis,
        voters=n,
        voters_needed=max(1, int(_DOWN.create_decimal(needed * (1 - 1e-6)))),
        weight_intervals=tuple(intervals),
        worth_shifts=_short(shifts),
        is_finished=search.is_finished,
        prices=tuple(f"{price:.12f}" for price in moved.prices),
    )


def _in_few_digits(
    rival: Point, given: Point, deviance: Deviance
) -> tuple[Numbers, tuple[Numbers, ...]]:
    """As few as keep it within bounds, about as far away, and its components distinct."""
    distance = transport(given, rival).distance
    worths = rival.worths.copy()
    worths[np.arange(len(worths)), worths.argmin(axis=1)] *= 1 - 1e-12 * np.arange(len(worths))
    for digits in range(4, 17):
        numbers = _rounded(rival.weights, digits), tuple(_rounded(row, digits) for row in worths)
        is_fine = 10.0**-digits < distance / 100 and len(set(numbers[1])) == len(worths)
        if is_fine and deviance(_point(*numbers)) < MOST_DEVIANCE - 0.001:
            break
    return numbers


def _rounded(shares: Floats, digits: int) -> Numbers:
    """Decimals that sum to 1. The largest takes what is left."""
    values = [Decimal(f"{share:.{digits}g}") for share in shares]
    with localcontext(Context(prec=400)):
        values[shares.argmax()] += 1 - sum(values)
    return tuple(map(str, values))


def _short(values: Floats) -> tuple[float, ...]:
    return tuple(float(f"{value:.6g}") for value in values)


def _point(weights: Numbers, components: tuple[Numbers, ...]) -> Point:
    return Point(np.array(weights, float), np.array(components, float))
