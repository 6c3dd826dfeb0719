"""One fitted mixture: the best of several starts, with what there is to know about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np
from msgspec.structs import replace

from plident import progress
from plident.certificate.format import Certificate
from plident.certificate.near import NearRival
from plident.errors import InputError
from plident.fitting import information
from plident.fitting.diagnosis import Data
from plident.fitting.emm import Run
from plident.fitting.likelihood import Likelihood
from plident.fitting.moments import Moments
from plident.fitting.near.rival import Found, exact_rivals, of_fit
from plident.fitting.precision import Precision, Sample, boundary
from plident.fitting.race import differ
from plident.fitting.search import Climbs, by_emm, by_gmm
from plident.fitting.settings import Settings, check_whole
from plident.methods.ladder import decide
from plident.model.ballots import Floats
from plident.model.mixture import Mixture
from plident.model.numbers import counted, listing
from plident.model.point import Point, narrowed
from plident.notes import OnBoundary

MAX_COMPONENTS = 100
MAX_SHARES = 200_000_000  # distinct ballots, choices or choice sets, times components
_DIGITS = 12
_WIDEST_GAP = 1e12  # between neighbouring values: a wider one only makes proofs longer
_SAME_PEAK = 0.05
_SAME_NUMBER = 1e-3
_MOST_HINTS = 5
_MOST_OPTIMA = 200


@dataclass(frozen=True)
class Fit:
    """`point` is rounded, with its largest component first. Everything else is about it."""

    data: Data
    settings: Settings
    search: Climbs
    point: Point

    @property
    def k(self) -> int:
        return len(self.point.weights)

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(self.data.records)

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

    @property
    def bic(self) -> float:
        voters = self.data.records.n  # with their weights
        return free_parameters(self.point) * log(voters) - 2 * self.log_likelihood

    @property
    def aic(self) -> float:
        return 2 * free_parameters(self.point) - 2 * self.log_likelihood

    @cached_property
    def mixture(self) -> Mixture:
        return self.point.exact(self.data.ballots.alternatives)

    @cached_property
    def precision(self) -> Precision | None:
        """None past the limit of size."""
        ballots, (_, moments, whitener) = self.data.ballots, self.search
        if information.size_problem(ballots.m, self.k):
            return None
        if moments is None:
            names, n = ballots.alternatives, max(1, round(self.data.records.n))
            return information.likelihood_precision(self.point, names, n, ballots.shapes)
        return information.moment_precision(self.point, ballots, moments, whitener)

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
        found = [self.point]
        own = self.likelihood.posterior(self.point).logs
        for run in self._leaders[1:]:
            if len(found) > _MOST_HINTS:
                break
            point = _tidy(run.point)
            is_new = all(differ(point, other, _SAME_NUMBER) for other in found)
            if is_new and np.abs(self.likelihood.posterior(point).logs - own).max() < _SAME_NUMBER:
                found.append(point)
        return [point.exact(self.data.ballots.alternatives) for point in found[1:]]

    @cached_property
    def near(self) -> Found:
        """The near rival, as sought before there is a verdict."""
        return self._seek_near_rival([])

    @property
    def near_rival(self) -> NearRival | None:
        """None past the limit of size, or if two components are equal."""
        return self.near.rival

    def _seek_near_rival(self, rivals: list[Point]) -> Found:
        if self.precision is None or self.mixture.k < self.k:
            return Found(None)
        settings, design = self.settings, self.data.ballots.shapes
        is_peak = settings.method == "emm" and not settings.prior and self.converged
        starts = [self.point, *rivals, *(run.point for run in self.optima[1:])]
        return of_fit(self.point, starts, self.likelihood, design, settings.seed, is_peak)

    def judge(
        self, time_limit: float, *, is_chosen: bool = True, near_rival: bool = True
    ) -> Certificate:
        """The verdict on `mixture`, for the design of the fitted ballots.

        A fit that is only there for comparison gets the quick methods, and no standard errors.
        """
        on_boundary = self._boundary_warning()
        certificate = decide(
            self.mixture,
            self.data.ballots.design,
            time_limit=time_limit,
            seed=self.settings.seed,
            hints=self.hints,
            notes=[on_boundary] if on_boundary else [],
            is_thorough=is_chosen,
        )
        if not is_chosen or self.precision is None:
            return certificate
        if near_rival:
            rivals = exact_rivals(certificate)
            found = self._seek_near_rival(rivals) if rivals else self.near
            certificate = found.added_to(certificate, self.data.ballots.design)
        return replace(certificate, precision=self.precision.as_json())

    @cached_property
    def warnings(self) -> list[str]:
        """Reasons to distrust the fit, and those that the ballots gave before it."""
        warnings = [*self.data.warnings, *self._search_warnings()]
        moments = self.search.moments
        if moments is not None and (doubt := moments.doubt(self.k)):
            warnings.append(doubt)
        if on_boundary := self._boundary_warning():
            warnings.append(on_boundary)
        if too_large := information.size_problem(self.data.ballots.m, self.k):
            warnings.append(too_large)
        return warnings

    def _search_warnings(self) -> Iterator[str]:
        starts = self.starts
        if not self.converged:
            iterations = counted(self.search.runs[0].iterations, "iteration")
            yield f"The best start did not converge in {iterations}."
        if self.settings.accelerate and starts > 1 and self.reached == 1:
            yield f"Only 1 of {starts} starts reached the best fit. More may find a better one."
        if self.hints:
            yield "Two starts reached about the same distribution with different parameters."

    def _boundary_warning(self) -> OnBoundary | None:
        ballots, names = self.data.ballots, self.data.ballots.alternatives
        no_weight, no_worth = boundary(self.point, Sample(ballots.n_voters, ballots.n))
        places = [f"the weight of bloc {r + 1}" for r in np.flatnonzero(no_weight)]
        for r in np.flatnonzero(no_worth.any(axis=1)):
            zeros = [names[i] for i in np.flatnonzero(no_worth[r])]
            places.append(f"the worth of {listing(zeros)} in bloc {r + 1}")
        if not places:
            return None
        remedy = "" if self.settings.prior else " EMM with --prior 0.1 keeps worths off it."
        return OnBoundary(
            f"The estimate lies on the boundary, with next to 0 for {'; '.join(places)}. "
            f"The verdict is about the small positive numbers where the fit stopped.{remedy}"
        )


def fit(data: Data, k: int, settings: Settings, smaller: Point | None = None) -> Fit:
    """Fit k components, starting also from `smaller`, a fit with fewer."""
    check_size(data, k)
    with progress.stage(f"Fitting {counted(k, 'component')}"):
        if settings.method == "emm":
            search = by_emm(Likelihood(data.records, settings.prior), k, settings, smaller)
        else:
            search = by_gmm(Moments.of(data.ballots, k, settings.moments), k, settings)
    return Fit(data, settings, search, _tidy(search.runs[0].point))


def fit_range(data: Data, sizes: Sequence[int], settings: Settings) -> list[Fit]:
    """Fit each of these numbers of components, in increasing order and from the one before."""
    for k in sizes:
        check_size(data, k)
    fits: list[Fit] = []
    for k in sorted(set(sizes)):
        fits.append(fit(data, k, settings, fits[-1].point if fits else None))
    return fits


def lowest_bic(fits: Sequence[Fit]) -> Fit:
    """The fit to keep."""
    return min(fits, key=lambda each: each.bic)


def choice_warnings(fits: Sequence[Fit]) -> list[str]:
    """Reasons to distrust the choice of k among these fits."""
    best = lowest_bic(fits)
    unfinished = [fit.k for fit in fits if not fit.converged and fit is not best]
    warnings = [f"The fit with {counted(k, 'component')} did not converge." for k in unfinished]
    if len(fits) > 1 and best is fits[-1]:
        warnings.append("BIC is lowest at the largest k that was tried. Try larger ones.")
    return warnings


def check_size(data: Data, k: int) -> None:
    """Refuse a number of components that cannot be fitted to these ballots."""
    check_whole("The number of components", k, 1, MAX_COMPONENTS)
    if k * data.records.choices.size > MAX_SHARES:
        raise InputError(
            f"{k} components is past the limit of {MAX_SHARES:,} distinct ballots or choices "
            "times components. Fit fewer components, or a sample of the ballots."
        )


def free_parameters(point: Point) -> int:
    """k − 1 weights, and m − 1 worths in each component."""
    return point.worths.size - 1


def _tidy(point: Point) -> Point:
    largest_first = np.argsort(-point.weights, kind="stable")
    worths = [_rounded(row) for row in point.worths[largest_first]]
    return Point(_rounded(point.weights[largest_first]), np.array(worths))


def _rounded(values: Floats) -> Floats:
    return np.array([float(f"{value:.{_DIGITS}g}") for value in narrowed(values, _WIDEST_GAP)])
