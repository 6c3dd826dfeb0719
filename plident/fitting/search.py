"""Climb from several seeded starts, by EMM or by GMM."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from plident.fitting import emm, gmm, race, starts
from plident.fitting.emm import Run
from plident.fitting.likelihood import Likelihood
from plident.fitting.moments import Moments
from plident.fitting.settings import Settings, climb_all
from plident.model.ballots import Floats
from plident.model.point import Point


class Climbs(NamedTuple):
    """Where the starts ended, best first, and for GMM what was matched."""

    runs: list[Run]
    moments: Moments | None = None
    whitener: Floats | None = None


def by_emm(
    likelihood: Likelihood, k: int, settings: Settings, smaller: Point | None = None
) -> Climbs:
    """Maximise the likelihood, or the posterior if there is a prior.

    The accelerated form also starts from `smaller`, a fit with fewer components.
    """
    if settings.accelerate:
        return Climbs(race.search(likelihood, k, settings, smaller))
    plain = partial(emm.plain, iterations=settings.max_iter, inner=settings.mm_steps)
    climb = partial(plain, likelihood, tol=settings.tol)
    return Climbs(_best_first(climb, mild_starts(likelihood.m, k, settings), settings))


def by_gmm(moments: Moments, k: int, settings: Settings) -> Climbs:
    """Match the moments, and for two-step weighting match them again, decorrelated."""
    if settings.two_step:
        gmm.check_weighting(moments)
    ridge = gmm.ridge_for(moments, k) if settings.ridge else 0.0
    climb = partial(gmm.match, moments, iterations=settings.max_iter, tol=settings.tol, ridge=ridge)
    points = mild_starts(moments.m, k, settings)
    runs = _best_first(climb, points, settings)
    if not settings.two_step:
        return Climbs(runs, moments)
    # On the boundary, the first estimate would give rare events an endless weight.
    pilot = _shrunk(runs[0].point, float(moments.sizes.max() + 1) ** -0.5)
    whitener = gmm.whitener_at(moments, pilot)
    climb = partial(climb, whitener=whitener)
    runs = _best_first(climb, [pilot, *points], settings, "second step, start")
    return Climbs(runs, moments, whitener)


def mild_starts(m: int, k: int, settings: Settings) -> list[Point]:
    """Drawn here and not by the workers, so that their number cannot matter."""
    rng = np.random.default_rng([settings.seed, k])
    return [starts.mild(m, k, rng) for _ in range(settings.starts(k))]


def _best_first(
    climb: Callable[[Point], Run], points: list[Point], settings: Settings, label: str = "start"
) -> list[Run]:
    return sorted(climb_all(climb, points, settings, label), key=lambda run: -run.objective)


def _shrunk(point: Point, share: float) -> Point:
    parts = (point.weights, point.worths)
    return Point(*((1 - share) * part + share / part.shape[-1] for part in parts))
