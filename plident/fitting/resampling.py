"""The estimates that other samples of voters would give, by the Bayesian bootstrap (Rubin 1981).

Each voter's weight is multiplied by a random Exp(1), and the model is fitted again.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from plident.fitting import gmm
from plident.fitting.ascent import ascend
from plident.fitting.distance import matched
from plident.fitting.emm import Run
from plident.fitting.frame import MOST_COUPLED, Frame
from plident.fitting.likelihood import Likelihood
from plident.fitting.moments import Moments
from plident.fitting.race import differ
from plident.fitting.records import Records
from plident.fitting.settings import Settings, climb_all
from plident.model.ballots import Floats
from plident.model.point import Point

FEWEST_VOTERS = 20
_FEWEST_PEAKS, _MOST_PEAKS = 4, 16
_PEAKS_WORK = 40_000  # of one evaluation at each, which pays for more than the fewest
_SAME_PLACE = 0.02
_CROSSINGS = 0.4  # voters who are expected to cross a gap in the worths, where a climb starts
_COUPLED_IN_ONE_BLOC = 30  # it has no ridge, so more would not shorten a climb
_JOB = 50  # resamples
_MANY_RECORDS = 50_000  # and so many for each parameter, from where one Newton step will do:
_PER_PARAMETER = 500
_TIGHT, _LOOSE = 1e-3, 0.1  # log-likelihood that a climb may leave
_COSTLY = 100_000  # the work of one evaluation, from which the loose rule is tried
_TRIALS = 8
_GMM_TOLERANCE = 1e-5


def by_likelihood(
    likelihood: Likelihood, peaks: Sequence[Point], settings: Settings
) -> list[Point]:
    """Climb from the first peak, which is the fit, and from others that may win. Keep the highest.

    The blocs of each resample stand in the order of those of the fit that they resemble.
    """
    given, records = peaks[0], likelihood.records
    if is_one_step(likelihood, given.k):
        return _newton_steps(Frame.at(likelihood, given), settings)
    starts = [likelihood.lifted(peak, _CROSSINGS) for peak in _contenders(likelihood, peaks)]
    coupled = MOST_COUPLED if given.k > 1 else _COUPLED_IN_ONE_BLOC
    frames = [Frame.at(likelihood, start, coupled) for start in starts]
    refit = partial(_climb, frames, _tolerance(frames[0], given, settings.seed))
    return _in_jobs(refit, given, records, settings)


def by_moments(
    moments: Moments,
    whitener: Floats | None,
    likelihood: Likelihood,
    given: Point,
    settings: Settings,
) -> list[Point]:
    """Match each resample's moments, from the fit."""
    ridge = gmm.ridge_for(moments, given.k) if settings.ridge else 0.0
    match = partial(gmm.match, iterations=200, tol=_GMM_TOLERANCE, ridge=ridge, whitener=whitener)
    refit = partial(
        _match, match, moments, likelihood.records, likelihood.lifted(given, _CROSSINGS)
    )
    return _in_jobs(refit, given, likelihood.records, settings)


def from_curvature(likelihood: Likelihood, given: Point, count: int) -> list[Point]:
    """Draws from the normal distribution that the estimate has if the model is true."""
    frame = Frame.at(likelihood, given)
    positions = np.random.default_rng(0).normal(size=(count, frame.centre.size))
    return list(map(likelihood.unpack, frame.logs(positions).swapaxes(0, 1)))


def is_one_step(likelihood: Likelihood, k: int) -> bool:
    """Whether the records are so many that the log-likelihood is a parabola where it matters."""
    least = max(_MANY_RECORDS, _PER_PARAMETER * likelihood.free_parameters(k))
    return len(likelihood.records) >= least


def _in_jobs(
    refit: Callable[[Floats], list[Point]], given: Point, records: Records, settings: Settings
) -> list[Point]:
    """The jobs are the same on any number of workers."""
    numbers = range(settings.n_resamples)
    jobs = [numbers[start : start + _JOB] for start in numbers[::_JOB]]
    job = partial(_job, refit, records, settings.seed)
    return [matched(given, point) for point in chain(*climb_all(job, jobs, settings, "batch"))]


def _job(
    refit: Callable[[Floats], list[Point]], records: Records, seed: int, numbers: range
) -> list[Point]:
    return refit(np.array([_counts(records, seed, number) for number in numbers]))


def _counts(records: Records, seed: int, number: int) -> Floats:
    """The sum of c draws of Exp(1) is one of Gamma(c)."""
    return np.random.default_rng([seed, 0, number]).gamma(records.voters) * records.weights


def _tolerance(frame: Frame, given: Point, seed: int) -> float:
    """Along a ridge a loose rule leaves each climb near its start. Elsewhere it halves the work."""
    if frame.likelihood.cost(given.k) < _COSTLY:
        return _TIGHT
    counts = np.array([_counts(frame.likelihood.records, seed, i) for i in range(_TRIALS)])
    loose, tight = (
        np.array([end.flat for end in _climb([frame], tol, counts)]) - given.flat
        for tol in (_LOOSE, _TIGHT)
    )
    return _LOOSE if np.linalg.norm(tight - loose) < 0.2 * np.linalg.norm(tight) else _TIGHT


def _climb(frames: Sequence[Frame], tol: float, counts: Floats) -> list[Point]:
    best = np.full(len(counts), -np.inf)
    logs = np.empty((len(counts), *frames[0].centre.shape))
    for frame in frames:
        ends, heights = ascend(frame, counts, best, tol)
        wins = heights > best
        best[wins], logs[wins] = heights[wins], frame.logs(ends).swapaxes(0, 1)[wins]
    likelihood = frames[0].likelihood
    return [likelihood.counting(own).unpack(end) for own, end in zip(counts, logs, strict=True)]


def _match(
    match: Callable[..., Run], moments: Moments, records: Records, start: Point, counts: Floats
) -> list[Point]:
    return [match(moments.counting(own @ records.cast), start).point for own in counts]


def _contenders(likelihood: Likelihood, peaks: Sequence[Point]) -> list[Point]:
    """Few voters with many answers each make many peaks, and are cheap to climb from."""
    given, work = peaks[0], peaks[0].k * likelihood.records.choices.cost
    most, kept = min(max(_PEAKS_WORK // work, _FEWEST_PEAKS), _MOST_PEAKS), [given]
    for peak in peaks[1:]:
        is_new = len(kept) < most and all(differ(peak, other, _SAME_PLACE) for other in kept)
        if is_new and _may_win(likelihood, peak, given):
            kept.append(peak)
    return kept


def _may_win(likelihood: Likelihood, peak: Point, given: Point) -> bool:
    """Whether its loss is within three standard deviations of what resampling does to that loss."""
    records = likelihood.records
    losses = likelihood.posterior(given).logs - likelihood.posterior(peak).logs
    return bool(records.counts @ losses < 3 * np.sqrt(records.counts * records.weights @ losses**2))


def _newton_steps(frame: Frame, settings: Settings) -> list[Point]:
    """The gradient of a resample is a sum over the voters, so a sample of them shows its spread."""
    likelihood, records = frame.likelihood, frame.likelihood.records
    rng = np.random.default_rng([settings.seed, 0])
    sample = replace(likelihood, prior=0).on(records.sampled(_MANY_RECORDS // 2, rng))
    posterior, counts = sample.at(frame.centre), sample.records.counts
    spread, points = np.sqrt(counts * sample.records.weights), []
    for _ in range(settings.n_resamples):
        change = spread * rng.normal(size=len(counts))
        position = frame.slopes(posterior.gradient(change).reshape(1, -1))
        points.append(sample.counting(counts + change).unpack(frame.logs(position)[:, 0]))
    # The weights of a model with covariates are means over the sample, and not over all voters.
    shift = likelihood.unpack(frame.centre).weights / sample.unpack(frame.centre).weights
    return [point.reweighted(point.weights * shift) for point in points]
