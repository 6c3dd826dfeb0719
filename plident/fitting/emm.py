"""The EMM algorithm of Gormley and Murphy (2008), plain and accelerated.

The accelerated form extrapolates with SQUAREM (Varadhan and Roland 2008), and finishes with
quasi-Newton steps, because EMM crawls along ridges and towards the boundary.
"""

from contextlib import suppress
from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from plident.fitting.likelihood import LOG_TINY, TINY, Likelihood
from plident.model.ballots import Floats
from plident.model.point import Point

_LONGEST_JUMP = 3.0  # of a log-parameter in one extrapolation
_NO_GAIN = 1e-3
_SQUAREM_STEPS = 30
_QUASI_NEWTON_STEPS = 500


class Run(NamedTuple):
    """Where a climb ended."""

    point: Point
    objective: float  # higher is better
    iterations: int
    converged: bool
    starts: int = 1  # the random starts that led here


def plain(likelihood: Likelihood, start: Point, *, iterations: int, inner: int, tol: float) -> Run:
    """Exactly `iterations` E steps, each followed by `inner` MM steps."""
    logs, counts = likelihood.pack(start), likelihood.records.counts
    for _ in range(iterations):
        posterior = likelihood.at(logs)
        for step in range(inner):
            if step:
                posterior = posterior._replace(factors=likelihood.at(logs).factors)
            observed, expected = posterior.tallies(counts)
            logs = likelihood.normalised(logs + np.log((observed + TINY) / (expected + TINY)))
    end = _Climb(likelihood).expect(logs)
    return Run(likelihood.unpack(logs), end.objective, iterations, end.slope < tol)


def accelerated(likelihood: Likelihood, start: Point, *, iterations: int, tol: float) -> Run:
    """Climb until the slope is below `tol`, or `iterations` E steps are spent."""
    climb = _Climb(likelihood, spent=-1)  # the one at the start is no iteration
    state = climb.expect(likelihood.normalised(likelihood.pack(start)))
    is_level = state.slope < tol
    while not is_level and climb.spent < iterations:
        before = state.objective
        state = _squarem(climb, state, min(climb.spent + _SQUAREM_STEPS, iterations), tol)
        if state.slope >= tol and climb.spent < iterations:
            last = min(climb.spent + _QUASI_NEWTON_STEPS, iterations)
            state = _quasi_newton(climb, state, last, tol)
        is_stuck = state.is_pinned and state.objective < before + _NO_GAIN
        is_level = state.slope < tol or (is_stuck and climb.spent < iterations)
    return Run(likelihood.unpack(state.logs), state.objective, climb.spent, is_level)


class _State(NamedTuple):
    """Some parameters, and what the E step found there."""

    logs: Floats
    objective: float
    observed: Floats
    expected: Floats
    slope: float  # the gradient's length per voter, with each entry in units of its own noise

    @property
    def gradient(self) -> Floats:
        return self.observed - self.expected

    @property
    def is_pinned(self) -> bool:
        """Whether a worth near its floor keeps a slope, as in a bloc of one long ballot."""
        return bool((np.abs(self.gradient[self.logs < 0.8 * LOG_TINY]) > 1e-9).any())


@dataclass
class _Climb:
    """Counts the E steps."""

    likelihood: Likelihood
    spent: int = 0

    def expect(self, logs: Floats) -> _State:
        self.spent += 1
        posterior, records = self.likelihood.at(logs), self.likelihood.records
        observed, expected = posterior.tallies(records.counts)
        observed += TINY
        expected += TINY**2
        gradient = observed - expected
        slope = sqrt(np.vdot(gradient, gradient / (observed + expected)) / records.n)
        return _State(logs, float(posterior.objective(records.counts)), observed, expected, slope)

    def maximise(self, state: _State) -> Floats:
        return self.likelihood.normalised(state.logs + np.log(state.observed / state.expected))


def _squarem(climb: _Climb, state: _State, last: int, tol: float) -> _State:
    longest = 4.0
    while climb.spent < last and state.slope >= tol:
        first = climb.expect(climb.maximise(state))
        if climb.spent + 2 > last:
            state = first
            continue
        second = climb.maximise(first)
        velocity, bend = first.logs - state.logs, second - 2 * first.logs + state.logs
        # Weighing by the wins stops worths on their way to 0 from setting the length.
        ratio = np.vdot(first.observed, velocity**2) / (np.vdot(first.observed, bend**2) + TINY)
        length = min(max(sqrt(ratio), 1.0), longest)
        jump = state.logs + 2 * length * velocity + length**2 * bend - second
        leap = climb.likelihood.normalised(second + jump.clip(-_LONGEST_JUMP, _LONGEST_JUMP))
        trial = climb.expect(climb.maximise(climb.expect(leap)))
        if trial.objective >= first.objective:
            state, longest = trial, 4 * longest if length == longest else longest
        else:
            state, longest = first, max(1.0, length / 4)
    return state


class _Stop(Exception):
    """Ends L-BFGS at once. Its own limit is only checked between line searches."""


def _quasi_newton(climb: _Climb, origin: _State, last: int, tol: float) -> _State:
    scale = 1 / np.sqrt(origin.observed + 1)  # so that the first step is nearly an EMM step
    best = origin

    def loss(move: Floats) -> tuple[float, Floats]:
        nonlocal best
        logs = climb.likelihood.normalised(origin.logs + scale * move.reshape(scale.shape))
        state = climb.expect(logs)
        if state.objective >= best.objective:
            best = state
        if climb.spent >= last or (best is state and state.slope < tol):
            raise _Stop
        if climb.spent % _SQUAREM_STEPS == 0 and best.is_pinned:  # it knows nothing of the floor
            raise _Stop
        return origin.objective - state.objective, -(scale * state.gradient).ravel()

    options: Any = {"maxcor": 30, "ftol": 0, "gtol": 0}
    with suppress(_Stop):
        minimize(loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options)
    return best
