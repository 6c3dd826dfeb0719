"""Standard errors from an information matrix, and what they mean in words.

Parameters stand in one vector throughout: the k weights, then each component's m worths.
"""

from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import block_diag

from plident.model.ballots import Flags, Floats
from plident.model.numbers import listing
from plident.model.point import Point

MARGIN = 0.05
Z_95 = 1.959964
_SINGULAR = 1e-12  # of the largest eigenvalue, once the diagonal is scaled to 1
_UNSEEN = 0.01  # expected ballots, below which a value counts as 0
_LEAST_GAP = 1e-3
_MOST_NAMED = 3


class Sample(NamedTuple):
    """How much data there is."""

    voters: int
    ballots: float

    @property
    def unit(self) -> str:
        """What to call one independent observation."""
        return "voter" if self.ballots > self.voters else "ballot"


@dataclass(frozen=True)
class Precision:
    """How well n voters determine a mixture. An error that does not exist is NaN."""

    n: int
    unit: str  # of `n` and `ballots_needed`: "ballot", or "voter" if some have several
    weight_errors: Floats
    worth_errors: Floats
    singular: bool
    on_boundary: bool
    worst_direction: str | None
    worst_error: float | None  # along that direction
    ballots_needed: int | None  # for every 95% interval to be within ±MARGIN
    simulated: bool

    def as_json(self) -> dict[str, Any]:
        """With null for what does not exist."""
        return {
            "n": self.n,
            "unit": self.unit,
            "standard_errors": {
                "weights": _numbers(self.weight_errors),
                "components": [_numbers(row) for row in self.worth_errors],
            },
            "singular": self.singular,
            "on_boundary": self.on_boundary,
            "worst_direction": self.worst_direction,
            "worst_error": self.worst_error,
            "margin": MARGIN,
            "ballots_needed": self.ballots_needed,
            "simulated": self.simulated,
        }


def boundary(point: Point, sample: Sample) -> tuple[Flags, Flags]:
    """The weights and the worths that this sample cannot tell from 0.

    A small worth is not enough: long rankings measure a chain of ratios down to any size.
    It must lie below a gap that no ballot is expected to cross.
    """
    ordered = np.sort(point.worths, axis=1)
    gaps = ordered.cumsum(axis=1)[:, :-1] / ordered[:, 1:]
    is_wide = (gaps < _LEAST_GAP) & (sample.ballots * point.weights[:, None] * gaps < _UNSEEN)
    ceiling = np.where(is_wide, ordered[:, :-1], 0).max(axis=1, keepdims=True)
    return point.weights < min(_LEAST_GAP, _UNSEEN / sample.voters), point.worths <= ceiling


def summarise(
    point: Point,
    names: tuple[str, ...],
    sample: Sample,
    information: Floats,
    *,
    noise: Floats | None = None,
    simulated: bool = False,
) -> Precision:
    """From the information of the whole sample about the log-parameters.

    With `noise`, the covariance is GMM's sandwich: information⁻¹ · noise · information⁻¹.
    """
    k, n = len(point.weights), sample.voters
    held, free = _held_and_free(point, sample)
    diagonal = information.diagonal()[free]
    # A tiny scale for what is never seen would drown the other flat directions.
    scale = np.sqrt(np.where(diagonal > 1e-200, diagonal, n))
    values, vectors = np.linalg.eigh(information[np.ix_(free, free)] / np.outer(scale, scale))
    is_flat = values <= _SINGULAR * values.max(initial=0)
    vectors /= scale[:, None]
    blocks = [np.diag(part) - np.outer(part, part) for part in (point.weights, *point.worths)]
    moves = block_diag(*blocks)[:, free] @ vectors  # of the weights and worths themselves

    if noise is None:
        root = moves[:, ~is_flat] / np.sqrt(values[~is_flat])
        covariance = root @ root.T
    else:
        response = moves[:, ~is_flat] / values[~is_flat] @ vectors[:, ~is_flat].T
        covariance = response @ noise[np.ix_(free, free)] @ response.T
    errors = np.sqrt(np.maximum(covariance.diagonal(), 0))
    flat = moves[:, is_flat] / (np.abs(moves[:, is_flat]).max(axis=0) + 1e-300)
    errors[held | (np.abs(flat) > 1e-6).any(axis=1)] = np.nan

    direction, worst, needed = None, None, None
    if is_flat.any():
        direction = _in_words(flat[:, 0], k, names)
    elif free.any():
        variances, directions = np.linalg.eigh(covariance)
        direction, worst = _in_words(directions[:, -1], k, names), float(variances[-1]) ** 0.5
        needed = max(1, ceil(n * (Z_95 * float(np.nanmax(errors)) / MARGIN) ** 2))
    return Precision(
        n=n,
        unit=sample.unit,
        weight_errors=errors[:k],
        worth_errors=errors[k:].reshape(k, -1),
        singular=bool(is_flat.any()),
        on_boundary=bool(held.any()),
        worst_direction=direction,
        worst_error=worst,
        ballots_needed=needed,
        simulated=simulated,
    )


def _held_and_free(point: Point, sample: Sample) -> tuple[Flags, Flags]:
    """The parameters that the boundary pins, and those that remain once scales are fixed."""
    no_weight, no_worth = boundary(point, sample)
    held, free = [], []
    zeros = (no_weight, *(no_worth | no_weight[:, None]))
    for part, is_zero in zip((point.weights, *point.worths), zeros, strict=True):
        varies = ~is_zero & (np.arange(len(part)) != part.argmax())
        held.append(is_zero | (is_zero.any() and not varies.any()))
        free.append(varies)
    return np.concatenate(held), np.concatenate(free)


def _in_words(direction: Floats, k: int, names: tuple[str, ...]) -> str:
    """Such as "raising the weight of bloc 1 while lowering the worth of B in bloc 2"."""

    def label(index: int) -> str:
        r, i = divmod(index - k, len(names))
        if index < k:
            return f"the weight of bloc {index + 1}"
        return f"the worth of {names[i]} in bloc {r + 1}"

    # Rounding keeps noise from choosing between equal and opposite entries.
    direction = np.round(direction / np.abs(direction).max(), 6)
    direction *= direction[np.abs(direction).argmax()]
    sides = []
    for side in (direction, -direction):
        largest = np.argsort(-side, kind="stable")[:_MOST_NAMED]
        sides.append(listing([label(i) for i in largest if side[i] >= 0.5 * side.max()]))
    return f"raising {sides[0]} while lowering {sides[1]}"


def _numbers(values: Floats) -> list[float | None]:
    return [float(f"{value:.6g}") if np.isfinite(value) else None for value in values]
