"""What a search found, rounded so that every stored figure stays true."""

from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal, localcontext
from fractions import Fraction
from typing import Any

import numpy as np
from msgspec import convert
from msgspec.structs import asdict

from plident.certificate.near import MOST_DEVIANCE, Basis, NearRival
from plident.certificate.records import Numbers
from plident.fitting.distance import Transport, matched, transport
from plident.fitting.expected import Expected
from plident.fitting.near.deviance import Deviance, voters_needed
from plident.fitting.near.search import Search
from plident.fitting.precision import Precision
from plident.model.ballots import Floats
from plident.model.point import Point

_MOST_DIGITS = 16
_DOWN, _UP = Context(prec=3, rounding=ROUND_FLOOR), Context(prec=3, rounding=ROUND_CEILING)


def record(
    search: Search, farthest: Point, deviance: Deviance, expected: Expected, n: int, basis: Basis
) -> tuple[NearRival, list[Point]]:
    """The farthest near rival, which has a little deviance to spare, and all of them."""
    given = search.given
    weights, components, rival = _in_few_digits(matched(given, farthest), given, deviance)
    moved, needed = transport(given, rival), voters_needed(expected, given, rival)
    found = [rival, *search.visited()]
    if search.deviance(given) <= MOST_DEVIANCE:  # as it is, unless a prior or GMM chose it
        found.append(given)
    all_weights = np.array([point.weights for point in found])
    shifts = np.abs(np.array([point.worths for point in found]) - given.worths).max(axis=(0, 2))
    intervals = zip(_short(all_weights.min(axis=0)), _short(all_weights.max(axis=0)), strict=True)
    near = NearRival(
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
        prices=_prices(moved),
        lengths=None if rival.lengths is None else tuple(_rounded(row, 6) for row in rival.lengths),
    )
    return near, found


def as_floats(near: NearRival | None, precision: Precision | None) -> dict[str, Any] | None:
    """For a fit file."""
    if near is None:
        return None
    members = asdict(near)
    del members["prices"], members["design"]
    return members | {
        "weights": _floats(near.weights).tolist(),
        "components": [_floats(row).tolist() for row in near.components],
        "lengths": near.lengths and [_floats(row).tolist() for row in near.lengths],
        "firm": precision and precision.firm,
    }


def from_floats(members: dict[str, Any], given: Point) -> NearRival:
    """What a fit file holds, as a certificate does."""
    rival = Point(np.array(members["weights"], float), np.array(members["components"], float))
    weights, components = _numbers(replace(rival, noise=given.noise), _MOST_DIGITS)
    exact = {
        "weights": weights,
        "components": components,
        "prices": _prices(transport(given, rival)),
    }
    rest = {key: value for key, value in members.items() if key not in ("firm", "lengths")}
    return convert(rest | exact, NearRival)


def _in_few_digits(
    rival: Point, given: Point, deviance: Deviance
) -> tuple[Numbers, tuple[Numbers, ...], Point]:
    """As few as keep it within bounds, about as far away, and its components distinct."""
    distance, worths = transport(given, rival).distance, rival.worths.copy()
    worths[np.arange(rival.k), worths.argmin(axis=1)] *= 1 - 1e-12 * np.arange(1, rival.k + 1)
    for digits in range(4, _MOST_DIGITS + 1):
        weights, components = _numbers(replace(rival, worths=worths), digits)
        rounded = replace(
            rival, weights=_floats(weights), worths=np.array(list(map(_floats, components)))
        )
        is_fine = 10.0**-digits < distance / 100 and len(set(components)) == rival.k
        if is_fine and deviance(rounded) < MOST_DEVIANCE - 0.001:
            break
    return weights, components, rounded


def _numbers(point: Point, digits: int) -> tuple[Numbers, tuple[Numbers, ...]]:
    components = [_rounded(row, digits) for row in point.worths]
    if point.noise is not None:
        components[point.noise] = (f"1/{point.m}",) * point.m
    return _rounded(point.weights, digits), tuple(components)


def _prices(moved: Transport) -> Numbers:
    return tuple(f"{price:.12f}" for price in moved.prices)


def _rounded(shares: Floats, digits: int) -> Numbers:
    """Decimals that sum to 1. The largest takes what is left."""
    values = [Decimal(f"{share:.{digits}g}") for share in shares]
    with localcontext(Context(prec=400)):
        values[shares.argmax()] += 1 - sum(values)
    return tuple(map(str, values))


def _short(values: Floats) -> tuple[float, ...]:
    return tuple(float(f"{value:.6g}") for value in values)


def _floats(numbers: Numbers) -> Floats:
    return np.array(list(map(Fraction, numbers)), float)
