"""The near rival of a fit, or of a bare parameter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from plident.certificate.format import Certificate
from plident.certificate.near import MOST_DEVIANCE, Basis, NearRival
from plident.checker.core import check_near_rival
from plident.errors import FalseCertificate, MalformedCertificate
from plident.fitting import emm, expected
from plident.fitting.intervals import profiled
from plident.fitting.likelihood import Likelihood
from plident.fitting.near import work
from plident.fitting.near.deviance import Deviance, ExpectedDeviance
from plident.fitting.near.push import INSIDE, Place
from plident.fitting.near.record import record
from plident.fitting.near.search import WORK, Search, least_evaluations
from plident.fitting.precision import Precision
from plident.fitting.starts import padded
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.point import Point
from plident.notes import Doubt

MAX_COMPONENTS = 40
_MOST_SIMULATED_WORK = 15 * WORK
_MOST_SAMPLE_COST = 2_500_000  # for one component. It keeps the memory to about 500 MB
_FRESH = 5  # times as many voters confirm a rival that was found on simulated ones
_CLIMB = 150  # iterations
_MOST_CLIMBS = 10
_RESTARTS = 2
_SAME_PEAK = 0.02  # in deviance


class Found(NamedTuple):
    """A near rival, or else why there is none, and any warnings."""

    rival: NearRival | None
    doubts: tuple[Doubt, ...] = ()
    visited: Sequence[Point] = ()  # it, and all the others that were found

    def added_to(self, certificate: Certificate) -> Certificate:
        """The certificate, with the rival once it is checked."""
        certificate = replace(certificate, notes=(*certificate.notes, *self.doubts))
        if self.rival is None:
            return certificate
        with_rival = replace(certificate, near_rival=self.rival)
        try:
            check_near_rival(with_rival)
        except (FalseCertificate, MalformedCertificate) as error:
            refusal = _none(f"the checker refused the one that was found: {str(error)[:-1]}")
            return refusal.added_to(certificate)
        return with_rival


def of_fit(
    given: Point,
    starts: Sequence[Point],
    likelihood: Likelihood,
    design: Design,
    seed: int,
    is_peak: bool,
) -> Found:
    """`starts` fit well, and the first is `given`. Unless `is_peak`, they must still be climbed."""
    k, n = given.k, max(1, round(likelihood.records.n))
    if k > MAX_COMPONENTS:
        return _too_many(k)
    rng, own = np.random.default_rng(seed), Deviance.around(likelihood, given)
    peaks = list(starts) if is_peak else [_climbed(likelihood, p) for p in starts[:_MOST_CLIMBS]]
    peaks += _random_peaks(likelihood, given, rng)
    for _ in range(1 + _RESTARTS):  # the search itself may come upon a higher peak
        peaks.sort(key=own)
        search = Search(given, Deviance.around(likelihood, peaks[0]))
        search.run(peaks)
        if search.lowest.deviance > -_SAME_PEAK:
            break
        peaks.append(_climbed(likelihood, search.lowest.point))
    farthest = search.farthest().point
    if given.lengths is None and work.can_list(design, k):
        outcomes = expected.listed(given, design, n)
    else:  # no more voters than there is work for, or than the fit itself had
        draws = max(work.affordable_draws(design, k), min(len(likelihood.records), 100))
        outcomes = expected.simulated(given, farthest, design, n, draws, rng)
    rival, visited = record(search, farthest, search.deviance, outcomes, n, "ballots")
    if not is_peak or own(peaks[0]) > -5 * _SAME_PEAK:
        return Found(rival, (), visited)
    better = Doubt(
        "The search for a near rival came upon a better fit, with a log-likelihood of "
        f"{likelihood.log_likelihood(peaks[0]):.3f}, and measures deviances from there. "
        "Fit again with more --starts."
    )
    return Found(rival, (better,), visited)


def of_parameter(
    mixture: Mixture, design: Design, n: int, seed: int, starts: Sequence[Point] = ()
) -> Found:
    """For n voters who answer the design."""
    given, k, rng = Point.of(mixture), mixture.k, np.random.default_rng(seed)
    if k > MAX_COMPONENTS:
        return _too_many(k)
    if not any(asked.top or asked.ties for asked in design.kinds):
        return _none("no ballot is sure to say anything")
    is_listed = not (mixture.lengths or mixture.covariates) and work.can_list(design, k)
    basis: Basis = "outcomes" if is_listed else "simulation"
    draws = max(work.affordable_draws(design, k), work.fewest_draws(design, k))
    cost = work.voter_cost(design)
    most = int(_MOST_SAMPLE_COST / cost)
    if basis == "outcomes":
        outcomes = expected.listed(given, design, n)
        starts = [*starts, *_random_peaks(outcomes.likelihood, given, rng)]
    elif draws > most or least_evaluations(k) * draws * k * cost > _MOST_SIMULATED_WORK:
        return _none("simulating such ballots would take too long. Shorter ones take less")
    else:
        outcomes = expected.simulated(given, expected.blurred(given), design, n, draws, rng)
    deviance = ExpectedDeviance.around(outcomes.likelihood, given)
    search = Search(given, deviance)
    search.run([given, *starts])
    farthest = search.farthest().point
    if basis == "simulation":  # the search has had its chance to exploit the first sample's errors
        outcomes = expected.simulated(given, farthest, design, n, min(_FRESH * draws, most), rng)
        deviance = ExpectedDeviance.around(outcomes.likelihood, given)
        farthest = _drawn_in(search.farthest(), deviance) or given
    rival, visited = record(search, farthest, deviance, outcomes, n, basis)
    if mixture.lengths is None and design != design.simplest():  # the certificate has the simplest
        rival = replace(rival, design=design.stated)
    return Found(rival, (), visited)


def assessed(
    certificate: Certificate, mixture: Mixture, design: Design, precision: Precision, seed: int
) -> Certificate:
    """The certificate of a bare parameter, with its near rival and the intervals that follow."""
    mixture = mixture.under(design)
    given = Point.of(mixture)
    found = of_parameter(mixture, design, precision.n, seed, exact_rivals(certificate, given))
    certificate = found.added_to(certificate)
    precision = profiled(precision, given, certificate.near_rival, found.visited)
    return replace(certificate, precision=precision.as_json())


def exact_rivals(certificate: Certificate, given: Point) -> list[Point]:
    """Any rival is a near one. If it has fewer components, its first is split.

    One of a model with further terms lies on a ridge, along which the search goes by itself.
    """
    is_plain = given.lengths is None and given.coefficients is None and given.noise is None
    if certificate.rival is None or not is_plain:
        return []
    rival = Point.of(Mixture(certificate.rival.weights, certificate.rival.components))
    return [padded(rival, len(certificate.mixture.weights))]


def _random_peaks(likelihood: Likelihood, given: Point, rng: np.random.Generator) -> list[Point]:
    """As many as half of the work of a search pays for."""
    k, m = given.worths.shape
    count = 0 if k == 1 else min(_MOST_CLIMBS, WORK // (2 * _CLIMB * likelihood.cost(k)))
    return [_climbed(likelihood, Point.random(m, k, rng)) for _ in range(count)]


def _climbed(likelihood: Likelihood, start: Point) -> Point:
    return emm.accelerated(likelihood, start, iterations=_CLIMB, tol=1e-7).point


def _drawn_in(place: Place, deviance: Deviance) -> Point | None:
    """The first point within bounds on the way back to where the push began."""
    position = place.position
    for step in range(10):
        point = place.chart.point(position)
        if (value := deviance(point)) <= INSIDE:
            return point
        position = position * 0.98**step * ((MOST_DEVIANCE - 0.03) / value) ** 0.5
    return None


def _too_many(k: int) -> Found:
    return _none(f"{k} components is past its limit of {MAX_COMPONENTS}")


def _none(reason: str) -> Found:
    return Found(None, (Doubt(f"There is no near rival to show, since {reason}."),))
