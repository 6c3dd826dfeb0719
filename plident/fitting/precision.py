"""Standard errors, and what they mean in words.

Parameters stand in one vector throughout: the k weights, then each component's m worths.
"""

from collections.abc import Callable
from itertools import chain
from math import ceil, sqrt
from typing import Any, Literal, NamedTuple, Self

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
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


class ByParameter(Struct, frozen=True):
    """A number for each weight and worth, or None where there is none."""

    weights: tuple[float | None, ...]
    components: tuple[tuple[float | None, ...], ...]

    @classmethod
    def of(cls, flat: Floats, k: int, rounding: Callable[[Floats], Floats] = np.round) -> Self:
        """To six digits."""
        unit = 10 ** (np.floor(np.log10(np.nan_to_num(flat).clip(1e-290))) - 5)
        rounded = rounding((flat / unit).round(4)) * unit
        values = [float(f"{value:.6g}") if np.isfinite(value) else None for value in rounded]
        m = len(values) // k - 1
        return cls(
            tuple(values[:k]), tuple(tuple(values[i : i + m]) for i in range(k, len(values), m))
        )

    @property
    def flat(self) -> Floats:
        """With NaN for None."""
        return np.array([*self.weights, *chain(*self.components)], float)


class Precision(Struct, frozen=True, kw_only=True):
    """How well n voters determine a mixture."""

    n: int
    unit: str  # of `n` and `ballots_needed`: "ballot", or "voter" if some have several
    standard_errors: ByParameter
    singular: bool
    on_boundary: bool
    worst_direction: str | None
    worst_error: float | None  # along that direction
    margin: float = MARGIN
    ballots_needed: int | None  # for every 95% interval to be within ±margin
    simulated: bool = False
    # The ends of the 95% intervals, unless they all are the estimate ± 1.96 standard errors:
    lower: ByParameter | None = None
    upper: ByParameter | None = None
    interval: Literal["wald", "profile", "resampled"] = "wald"  # "profile" is for the weights
    resamples: int = 0
    firm: tuple[bool, ...] | None = None  # None with neither resamples nor near rivals

    def as_json(self) -> dict[str, Any]:
        return dict(msgspec.json.decode(msgspec.json.encode(self)))

    def bounds(self, point: Point) -> tuple[Floats, Floats]:
        """The ends of the intervals, in the order of `Point.flat`. NaN where there is none."""
        if self.lower is not None and self.upper is not None:
            return self.lower.flat, self.upper.flat
        margins = Z_95 * self.standard_errors.flat
        return (point.flat - margins).clip(0, 1), (point.flat + margins).clip(0, 1)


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
    sandwich: Floats | None = None,
    simulated: bool = False,
) -> Precision:
    """From the information of the whole sample about the log-parameters.

    For GMM, the covariance is information⁻¹ · sandwich · information⁻¹.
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

    root = moves[:, ~is_flat] / np.sqrt(values[~is_flat])
    if sandwich is not None:
        scaled = vectors[:, ~is_flat] / np.sqrt(values[~is_flat])
        variances, directions = np.linalg.eigh(scaled.T @ sandwich[np.ix_(free, free)] @ scaled)
        root = root @ directions * np.sqrt(variances.clip(0))
    found = of_covariance(point, names, sample, root)
    flat = moves[:, is_flat] / (np.abs(moves[:, is_flat]).max(axis=0) + 1e-300)
    errors = found.standard_errors.flat
    errors[held | (np.abs(flat) > 1e-6).any(axis=1)] = np.nan
    found = replace(found, standard_errors=ByParameter.of(errors, k), simulated=simulated)
    if not is_flat.any():
        return found
    direction = _in_words(flat[:, 0], k, names)
    return replace(
        found, singular=True, worst_direction=direction, worst_error=None, ballots_needed=None
    )


def of_covariance(point: Point, names: tuple[str, ...], sample: Sample, root: Floats) -> Precision:
    """The covariance of the weights and worths is `root @ root.T`."""
    errors = np.linalg.norm(root, axis=1)
    direction, worst, needed = None, None, None
    if errors.any():
        is_wide = root.shape[1] > len(root)  # as with many resamples, whose cube it would cost
        variances, axes = np.linalg.eigh(root @ root.T if is_wide else root.T @ root)
        direction = _in_words(axes[:, -1] if is_wide else root @ axes[:, -1], point.k, names)
        worst, needed = sqrt(variances[-1]), voters_for(MARGIN, errors, sample.voters)
    return Precision(
        n=sample.voters,
        unit=sample.unit,
        standard_errors=ByParameter.of(errors, point.k),
        singular=False,
        on_boundary=bool(_held_and_free(point, sample)[0].any()),
        worst_direction=direction,
        worst_error=worst,
        ballots_needed=needed,
    )


def voters_for(margin: float, errors: Floats, n: int) -> int:
    """Those that bring every 95% interval within ±margin, if n voters leave these errors."""
    return max(1, ceil(n * (Z_95 * float(np.nanmax(errors)) / margin) ** 2))


def _held_and_free(point: Point, sample: Sample) -> tuple[Flags, Flags]:
    """The parameters that the boundary pins, and those that remain once scales are fixed."""
    no_weight, no_worth = boundary(point, sample)
    held, free = [], []
    zeros = (no_weight, *(no_worth | no_weight[:, None]))
    for part, is_zero in zip((point.weights, *point.worths), zeros, strict=True):
        varies = ~is_zero & (np.arange(len(part)) != part.argmax())
        held.append(is_zero | (is_zero.any() and not varies.any()))
        free.append(varies)
    if point.noise is not None:  # its worths are known
        free[1:][point.noise][:] = False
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
