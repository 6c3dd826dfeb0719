"""Estimates and their precision, in tables and in words."""

from collections.abc import Iterator

from plident.fitting.precision import MARGIN, Precision
from plident.model.numbers import counted
from plident.reporting.estimates import Estimates
from plident.reporting.page import WIDTH, Block, text


def estimate_blocks(estimates: Estimates) -> Iterator[Block]:
    """Each number with its interval, and what the intervals mean."""
    yield from estimates.tables(WIDTH)
    if lower := estimates.lower_preferences():
        yield text(*lower, lead="Lower preferences.")
    if estimates.precision is not None:
        yield text(
            *estimates.legend(), *precision_sentences(estimates.precision), lead="Precision."
        )


def precision_sentences(precision: Precision) -> list[str]:
    """What follows from the standard errors."""
    unit = precision.unit
    if precision.singular:
        return [
            "The information is singular: to first order, "
            f"no number of such {unit}s would notice {precision.worst_direction}."
        ]
    if precision.ballots_needed is None:
        return []
    return [
        f"The worst-determined direction is {precision.worst_direction} "
        f"(standard error {precision.worst_error:.2g}).",
        f"It takes about {_roughly(precision.ballots_needed, unit)} to know every weight and "
        f"worth within ±{MARGIN}, at 95% confidence for each.",
    ]


def _roughly(count: int, unit: str) -> str:
    if count > 10**12:
        return f"{count:.0e} {unit}s"
    return counted(int(float(f"{count:.2g}")), unit)
