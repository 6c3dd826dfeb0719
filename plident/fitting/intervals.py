"""95% intervals from resamples or from the model, and which blocs are firm."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from plident.certificate.near import NearRival
from plident.fitting.precision import ByParameter, Precision, Sample, of_covariance
from plident.model.ballots import Flags, Floats
from plident.model.point import Point

FIRM_WEIGHT = 0.05  # the most that a firm bloc's weight moves
FIRM_WORTHS = 0.1  # likewise for its worths, in half the sum of their differences
_FIRM_SHARE = 0.95  # of the resamples


def middle(estimate: Floats, resampled: Floats, others: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The middle 95% of the resampled values, widened to hold the estimate and the others."""
    ends = [*np.quantile(resampled, [0.025, 0.975], axis=0), estimate, *others]
    return np.min(ends, axis=0), np.max(ends, axis=0)


def resampled(
    point: Point,
    names: tuple[str, ...],
    sample: Sample,
    resamples: Sequence[Point],
    rivals: Sequence[Point],
    assumed: Precision | None,
) -> Precision:
    """`assumed` is the precision if the model is true.

    Where that finds a flat direction, no resample would move along it, so it has no interval.
    """
    draws = np.array([each.flat for each in resamples])
    root = (draws - draws.mean(axis=0)).T / np.sqrt(max(len(draws) - 1, 1))
    found, (lower, upper) = (
        of_covariance(point, names, sample, root),
        middle(point.flat, draws, [rival.flat for rival in rivals]),
    )
    firm = is_firm(point, resamples, rivals, sample)
    if assumed is not None and assumed.singular:
        errors, is_free = found.standard_errors.flat, np.isnan(assumed.standard_errors.flat)
        errors[is_free] = lower[is_free] = upper[is_free] = np.nan
        found = replace(assumed, standard_errors=ByParameter.of(errors, point.k), simulated=False)
        firm &= ~is_free[: point.k] & ~is_free[point.k :].reshape(point.k, -1).all(axis=1)
    return replace(
        found,
        lower=ByParameter.of(lower, point.k, np.floor),
        upper=ByParameter.of(upper, point.k, np.ceil),
        interval="resampled",
        resamples=len(resamples),
        firm=tuple(firm.tolist()),
    )


def profiled(
    precision: Precision, point: Point, near: NearRival | None, rivals: Sequence[Point]
) -> Precision:
    """The model's own precision, with the profile intervals of the weights if they were sought."""
    if near is None:
        return precision
    firm = is_firm(point, (), rivals, Sample(precision.n, precision.n))
    precision = replace(precision, firm=tuple(firm.tolist()))
    if point.k == 1:
        return precision
    lower, upper = precision.bounds(point)
    lower[: point.k], upper[: point.k] = np.array(near.weight_intervals).T
    ends = ByParameter.of(lower, point.k), ByParameter.of(upper, point.k)
    return replace(precision, lower=ends[0], upper=ends[1], interval="profile")


def is_firm(
    given: Point, resamples: Sequence[Point], rivals: Sequence[Point], sample: Sample
) -> Flags:
    """Whether each bloc stays put in 95% of the resamples, and in every near rival."""
    firm = ~_lacks_voters(given, sample.voters)
    for rival in rivals:
        firm &= _stays(given, rival)
    if resamples:
        firm &= np.mean([_stays(given, each) for each in resamples], axis=0) >= _FIRM_SHARE
    return firm


def _lacks_voters(point: Point, voters: int) -> Flags:
    """The blocs that expect under one voter of those on whom the verdict rests."""
    longest = 1 if point.lengths is None else point.lengths[:, -1]
    return np.asarray(voters * point.weights * longest < 1)


def _stays(given: Point, other: Point) -> Flags:
    keeps_weight = np.abs(other.weights - given.weights) <= FIRM_WEIGHT
    keeps_worths = np.abs(other.worths - given.worths).sum(axis=1) / 2 <= FIRM_WORTHS
    return np.asarray(keeps_weight & keeps_worths & (2 * other.weights >= given.weights))
