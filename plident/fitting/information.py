"""The Fisher information of a mixture, for voters who answer a design."""

from dataclasses import replace

import numpy as np

from plident.errors import InputError
from plident.fitting import expected
from plident.fitting.moments import Moments
from plident.fitting.precision import Precision, Sample, summarise
from plident.fitting.short import is_short, short_information
from plident.fitting.simulation import simulated_information
from plident.model.ballots import MAX_BALLOTS, Ballots, Floats
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.point import Point
from plident.model.tasks import Questionnaires

MAX_PARAMETERS = 2_500
_MOST_LISTED = 5_000_000  # answers in all that a voter could say, times parameters
_MOST_DRAWS = 30_000
_FEWEST_DRAWS = 8_000
_DRAWS_PER_WORTH = 140  # if a voter gives one place. Those who say more leave less to chance
_FEWEST_PER_WORTH = 25


def precision_of(mixture: Mixture, n: int, design: Design) -> Precision:
    """How well n voters who answer this design would determine the mixture."""
    if not 1 <= n <= MAX_BALLOTS:
        raise InputError(f"The sample size is {n}. Give one from 1 to {MAX_BALLOTS:,}.")
    if problem := size_problem(mixture.m, mixture.k):
        raise InputError(f"{problem} Leave out --sample-size.")
    places = design.repeats * max(1, min(asked.top for asked in design.kinds))
    each = max(round(_DRAWS_PER_WORTH / places**0.5), _FEWEST_PER_WORTH)
    draws = min(max(each * mixture.k * mixture.m, _FEWEST_DRAWS), _MOST_DRAWS)
    return likelihood_precision(
        Point.of(mixture.under(design)), mixture.alternatives, n, design, draws
    )


def size_problem(m: int, k: int) -> str | None:
    """Why there are no standard errors at this size, or None."""
    if k * (m + 1) <= MAX_PARAMETERS:
        return None
    return (
        f"Standard errors are limited to {MAX_PARAMETERS:,} weights and worths, and this mixture "
        f"has {k * (m + 1):,}."
    )


def likelihood_precision(
    point: Point, names: tuple[str, ...], n: int, design: Design, draws: int = _MOST_DRAWS
) -> Precision:
    """The precision of the maximum-likelihood estimate from n voters."""
    information, is_exact = fisher_information(point, design, draws)
    sample = Sample(n, n * Questionnaires.of(design).mean_length)
    return summarise(point, names, sample, n * information, simulated=not is_exact)


def fisher_information(point: Point, design: Design, draws: int) -> tuple[Floats, bool]:
    """One voter's, about the logs of `Point.flat`, and whether it is exact and not simulated."""
    size = point.flat.size
    if point.lengths is not None:
        point, rng = replace(point, coefficients=None), np.random.default_rng(0)
        outcomes = expected.simulated(point, expected.blurred(point), design, 1, draws, rng)
        return _of_records(point, outcomes), False
    if expected.can_list(design, _MOST_LISTED // size):
        return _of_records(point, expected.listed(point, design, 1)), True
    # These two give the same scores as the likelihood, for far more answers in the same time.
    simulate = short_information if is_short(point, design) else simulated_information
    return simulate(point, design, draws), False


def _of_records(point: Point, outcomes: expected.Expected) -> Floats:
    """What is left about the weights and worths, once any other parameters are estimated too."""
    logs = outcomes.likelihood.pack(point)
    whole, places = outcomes.likelihood.information(logs), np.arange(logs.size).reshape(logs.shape)
    own, rest = np.append(places[point.m], places[: point.m].T), places[point.m + 1 :].ravel()
    shared = whole[np.ix_(own, rest)]
    lost = shared @ np.linalg.pinv(whole[np.ix_(rest, rest)], 1e-10, hermitian=True) @ shared.T
    return np.asarray(whole[np.ix_(own, own)] - lost)


def moment_precision(
    point: Point, ballots: Ballots, moments: Moments, whitener: Floats | None, sample: Sample
) -> Precision:
    """The precision of the GMM estimate, which is at best that of maximum likelihood."""
    jacobian = moments.predict(point)[1]
    weighted = jacobian if whitener is None else whitener.T @ (whitener @ jacobian)
    sandwich = weighted.T @ moments.covariance_times(point, weighted)
    return summarise(point, ballots.alternatives, sample, weighted.T @ jacobian, sandwich=sandwich)
