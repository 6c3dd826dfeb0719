"""One fitted mixture: the best of several starts, with the slow work that needs its ballots."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import log, sqrt

import numpy as np
from scipy.special import entr

from plident import progress
from plident.errors import InputError
from plident.fitting import emm, information, resampling
from plident.fitting.diagnosis import Data
from plident.fitting.emm import Run
from plident.fitting.goodness import goodness_of
from plident.fitting.likelihood import Likelihood
from plident.fitting.moments import Moments
from plident.fitting.near.rival import Found, of_fit
from plident.fitting.precision import Precision, Sample
from plident.fitting.race import differ
from plident.fitting.result import Goodness
from plident.fitting.search import Climbs, by_emm, by_gmm
from plident.fitting.settings import Settings
from plident.fitting.terms.lengths import length_classes
from plident.model.ballots import Floats
from plident.model.mixture import Mixture
from plident.model.numbers import counted
from plident.model.point import Classes, Point, narrowed

MAX_COMPONENTS = 100
MAX_SHARES = 200_000_000  # distinct ballots, choices or choice sets, times components
LEAST_PENALTY = 3.0  # of a parameter in BIC. With few voters, log n would be next to none
_DIGITS = 12
_WIDEST_GAP = 1e12  # between neighbouring values: a wider one only makes proofs longer
_SAME_PEAK = 0.05
_SAME_NUMBER = 1e-3
_MOST_HINTS = 5
_MOST_OPTIMA = 200
_OUT_OF_REACH = 100.0  # in BIC, plus the root of the voters: no search would make that up


@dataclass(frozen=True)
class Fit:
    """`point` is rounded, with its largest component first. Everything else is about it."""

    data: Data
    settings: Settings
    likelihood: Likelihood  # with no prior
    search: Climbs
    point: Point
    shared_bic: float | None = None  # with shared lengths, if this fit has each bloc's own

    @property
    def k(self) -> int:
        return self.point.k

    @property
    def converged(self) -> bool:
        return self.search.runs[0].converged

    @property
    def starts(self) -> int:
        """How many random starts were made."""
        return self.settings.starts(self.k)

    @property
    def reached(self) -> int:
        """How many of them did as well as the best. What moves found goes to the leader."""
        return min(max(1, sum(run.starts for run in self._leaders)), self.starts)

    @property
    def _leaders(self) -> list[Run]:
        best = self.search.runs[0].objective
        slack = _SAME_PEAK if self.search.moments is None else 1e-3 * abs(best) + 1e-14
        return [run for run in self.search.runs if run.objective >= best - slack]

    @cached_property
    def log_likelihood(self) -> float:
        return self.likelihood.log_likelihood(self.point)

    @cached_property
    def bic(self) -> float:
        return bic(self.likelihood, self.point)

    @property
    def aic(self) -> float:
        return aic(self.likelihood, self.point)

    @property
    def icl(self) -> float:
        return self.bic + 2 * self._entropy

    @property
    def entropy_r2(self) -> float | None:
        """0 if a ballot says nothing of its bloc, and 1 if it says all. None for one bloc."""
        most = self.data.records.n * float(entr(self.point.weights).sum())
        return max(0.0, 1 - self._entropy / most) if most > 0 else None

    @cached_property
    def _entropy(self) -> float:
        posteriors = self.likelihood.posterior(self.point).shares()
        return float(self.data.records.counts @ entr(posteriors).sum(axis=1))

    @property
    def sample(self) -> Sample:
        """With survey weights, its effective size."""
        ballots, n = self.data.ballots, max(1, round(self.data.records.n))
        return Sample(n, n * ballots.n / ballots.n_voters)

    @cached_property
    def mixture(self) -> Mixture:
        return self._exact(self.point)

    def _exact(self, point: Point) -> Mixture:
        ballots = self.data.ballots
        return point.exact(ballots.alternatives, tuple(each.name for each in ballots.covariates))

    @cached_property
    def optima(self) -> list[Run]:
        """The peaks that were climbed, best first and once each. The first is at `point`."""
        found: list[Run] = []
        for run in self.search.runs[:_MOST_OPTIMA]:
            point = _tidy(run.point)
            is_new = all(differ(point, other.point, _SAME_NUMBER) for other in found)
            if is_new and (run.converged or not self.converged):
                found.append(run._replace(point=point))
        return found

    @cached_property
    def hints(self) -> list[Mixture]:
        """Other starts' results with other parameters and, as far as seen, one distribution."""
        found, own = [self.point], self.likelihood.posterior(self.point).logs
        for run in self._leaders[1:]:
            if len(found) > _MOST_HINTS:
                break
            point = _tidy(run.point)
            is_new = all(differ(point, other, _SAME_NUMBER) for other in found)
            if is_new and np.abs(self.likelihood.posterior(point).logs - own).max() < _SAME_NUMBER:
                found.append(point)
        return list(map(self._exact, found[1:]))

    @cached_property
    def goodness(self) -> Goodness | None:
        return goodness_of(self.data.ballots, self.likelihood, self.point, self.settings.seed)

    @cached_property
    def assumed_precision(self) -> Precision | None:
        """That which the fit has if the model is true. None past the limit of size."""
        ballots, (_, moments, whitener) = self.data.ballots, self.search
        if information.size_problem(ballots.m, self.k):
            return None
        if moments is None:
            names, n = ballots.alternatives, self.sample.voters
            return information.likelihood_precision(self.point, names, n, ballots.shapes)
        return information.moment_precision(self.point, ballots, moments, whitener, self.sample)

    @cached_property
    def resamples(self) -> list[Point]:
        """Empty if none were asked for, or the voters are too few."""
        settings, (_, moments, whitener) = self.settings, self.search
        if not settings.n_resamples or self.data.ballots.n_voters < resampling.FEWEST_VOTERS:
            return []
        likelihood = replace(self.likelihood, prior=settings.prior)
        with progress.stage("Resampling the voters"):
            if moments is not None:
                return resampling.by_moments(moments, whitener, likelihood, self.point, settings)
            peaks = [self.point, *(run.point for run in self.search.runs[1:_MOST_OPTIMA])]
            return resampling.by_likelihood(likelihood, peaks, settings)

    @cached_property
    def near(self) -> Found:
        """The near rival, if the verdict brings no exact one."""
        return self.seek_near_rival([])

    def seek_near_rival(self, rivals: list[Point]) -> Found:
        if information.size_problem(self.point.m, self.k):
            return Found(None)
        progress.tell("Seeking the near rival")
        settings, design = self.settings, self.data.ballots.shapes
        is_peak = settings.method == "emm" and not settings.prior and self.converged
        starts = [self.point, *rivals, *(run.point for run in self.optima[1:])]
        return of_fit(self.point, starts, self.likelihood, design, settings.seed, is_peak)


def bic(likelihood: Likelihood, point: Point) -> float:
    penalty = max(log(likelihood.records.n), LEAST_PENALTY)
    return penalty * likelihood.free_parameters(point.k) - 2 * likelihood.log_likelihood(point)


def aic(likelihood: Likelihood, point: Point) -> float:
    return 2 * likelihood.free_parameters(point.k) - 2 * likelihood.log_likelihood(point)


def fit(data: Data, k: int, settings: Settings, smaller: Point | None = None) -> Fit:
    """Fit k components, starting also from `smaller`, a fit with fewer."""
    check_size(data, k)
    classes = length_classes(data.records, k) if settings.may_fit_lengths else ()
    stage = f"Fitting {counted(k, 'component')}"
    if not classes:
        with progress.stage(stage):
            return _searched(data, k, settings, (), smaller)
    with progress.stage(f"{stage} with their own lengths"):
        own = _searched(data, k, settings, classes, smaller)
    if settings.lengths == "bloc":
        return own
    # On most elections one climb shows that shared lengths are far behind.
    likelihood = replace(own.likelihood, classes=())
    shared_bic = bic(likelihood, _climbed(likelihood, own.point, settings).point)
    if shared_bic > own.bic + _OUT_OF_REACH + sqrt(data.records.n):
        return replace(own, shared_bic=shared_bic)
    with progress.stage(stage):
        shared = _searched(data, k, settings, (), smaller)
    if (run := _climbed(own.likelihood, shared.point, settings)).objective > (
        own.search.runs[0].objective + _SAME_PEAK
    ):
        own = replace(own, search=Climbs([run, *own.search.runs]), point=_tidy(run.point))
    return shared if shared.bic <= own.bic else replace(own, shared_bic=min(shared.bic, shared_bic))


def check_size(data: Data, k: int) -> None:
    """Refuse a number of components that cannot be fitted to these ballots."""
    if k * data.records.choices.size > MAX_SHARES:
        raise InputError(
            f"{k} components is past the limit of {MAX_SHARES:,} distinct ballots or choices "
            "times components. Fit fewer components, or a sample of the ballots."
        )


def _searched(
    data: Data, k: int, settings: Settings, classes: Classes, smaller: Point | None
) -> Fit:
    records = data.records
    likelihood = Likelihood(records, 0, classes, -1 if settings.noise else None)
    if settings.method == "emm":
        search = by_emm(replace(likelihood, prior=settings.prior), k, settings, smaller)
    else:
        moments = Moments.of(data.ballots, k, settings.moments)
        search = by_gmm(moments.counting(records.counts @ records.cast), k, settings)
    return Fit(data, settings, likelihood, search, _tidy(search.runs[0].point))


def _climbed(likelihood: Likelihood, start: Point, settings: Settings) -> Run:
    penalised, start = replace(likelihood, prior=settings.prior), likelihood.lifted(start, 1)
    return emm.accelerated(penalised, start, iterations=settings.max_iter, tol=settings.tol)


def _tidy(point: Point) -> Point:
    """Rounded, with the largest bloc first and any noise bloc last."""
    is_noise = np.arange(point.k) == (point.k - 1 if point.noise is not None else -1)
    point = point.blocs(np.lexsort((-point.weights, is_noise)))
    return replace(
        point.reweighted(narrowed(point.weights, _WIDEST_GAP)),
        weights=_rounded(point.weights),
        worths=_distinct(np.array(list(map(_rounded, point.worths)))),
        lengths=None if point.lengths is None else np.array(list(map(_rounded, point.lengths))),
    )


def _distinct(worths: Floats) -> Floats:
    """Equal blocs would merge, and the verdict would be about fewer than were fitted."""
    for r in reversed(range(len(worths) - 1)):  # the last may be the noise bloc
        if (worths[r + 1 :] == worths[r]).all(axis=1).any():
            worths[r, worths[r].argmin()] *= 1 - 1e-10 * (r + 1)
    return worths


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.{_DIGITS}g}") for value in narrowed(values, _WIDEST_GAP)])
