"""Push a mixture as far as it will go in one direction, while the deviance stays within bounds.

A direction has an entry for each weight, and then for each component's worths.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from plident.certificate.near import MOST_DEVIANCE
from plident.fitting.frame import Frame
from plident.fitting.near.deviance import Deviance, Slope
from plident.model.ballots import Floats
from plident.model.point import Point

INSIDE = MOST_DEVIANCE - 0.005  # which leaves room for rounding
_AIM = MOST_DEVIANCE - 0.02  # so that the last steps, which overshoot a little, are inside
_MOST_AXES = 120  # a step of SLSQP costs their cube
_AMPLE = 40  # evaluations, which pay for a tolerance that follows a worth off the boundary
_RETREATS = 3
_OUT_OF_STEPS = 9  # the status of SLSQP


class Chart(NamedTuple):
    """The axes of a frame along which a search moves. The deviance is about the squared length."""

    frame: Frame
    axes: Floats  # in the flattened parameters, a column each
    spread: Floats  # how each axis moves each weight and worth, to first order

    @classmethod
    def of(cls, frame: Frame) -> "Chart":
        """In a large mixture, only the axes that move the weights or the components most."""
        likelihood, k = frame.likelihood, frame.centre.shape[1]
        axes = np.zeros((frame.centre.size, len(frame.coupled)))
        axes[frame.coupled] = frame.axes
        slopes = likelihood.slopes_of(np.eye(k * (likelihood.m + 1)), frame.centre)
        spread = slopes[:, frame.coupled] @ frame.axes
        if axes.shape[1] <= _MOST_AXES:
            return cls(frame, axes, spread)
        moves = np.vstack([1e3 * spread[:k], spread[k:]])  # the weights need all their axes
        kept = np.linalg.eigh(moves.T @ moves)[1][:, -_MOST_AXES:]
        return cls(frame, axes @ kept, spread @ kept)

    def logs(self, position: Floats) -> Floats:
        return self.frame.moved(self.axes @ position)[:, 0]

    def point(self, position: Floats) -> Point:
        return self.frame.likelihood.unpack(self.logs(position))


class Place(NamedTuple):
    """A mixture that was visited."""

    chart: Chart
    position: Floats
    point: Point
    deviance: float


class Push(NamedTuple):
    end: Place  # the farthest within the bound, or else the start
    lowest: Place
    evaluations: int
    is_finished: bool


class _OutOfWork(Exception):
    pass


def push(deviance: Deviance, start: Place, direction: Floats, evaluations: int) -> Push:
    """By SLSQP, with about so many evaluations of the deviance at most."""
    chart, likelihood = start.chart, deviance.likelihood
    visited: dict[bytes, tuple[Place, Slope]] = {}

    def visit(position: Floats) -> tuple[Place, Slope]:
        key = position.tobytes()
        if key not in visited:
            if len(visited) >= evaluations or not np.isfinite(position).all():
                raise _OutOfWork
            logs = chart.logs(position)
            value, gradient = deviance.slope(logs)
            place = Place(chart, position.copy(), likelihood.unpack(logs), value)
            visited[key] = place, Slope(value, gradient @ chart.axes)
        return visited[key]

    def height(point: Point) -> float:
        return float(direction @ point.flat)

    def rise(position: Floats) -> Floats:
        return np.asarray(
            likelihood.slopes_of(direction[None], chart.logs(position))[0] @ chart.axes
        )

    # At this scale the first step is the one that the standard errors predict.
    scale = -(_AIM**0.5) / max(float(np.linalg.norm(rise(start.position))), 1e-9)

    def loss(position: Floats) -> tuple[float, Floats]:
        return scale * height(visit(position)[0].point), scale * rise(position)

    bound: Any = {
        "type": "ineq",
        "fun": lambda position: (_AIM - visit(position)[1].value) / 2,
        "jac": lambda position: -visit(position)[1].gradient / 2,
    }
    options: Any = {"maxiter": evaluations, "ftol": 1e-4 if evaluations >= _AMPLE else 2e-3}
    is_finished = False
    with suppress(_OutOfWork):
        solution = minimize(
            loss, start.position, jac=True, method="SLSQP", constraints=bound, options=options
        )
        is_finished = solution.status != _OUT_OF_STEPS  # after a failure, more steps would not help

    def inside() -> Place:
        places = [place for place, _ in visited.values() if place.deviance <= INSIDE]
        return max([start, *places], key=lambda place: height(place.point))

    # Steps along a curved ridge end just outside it. Newton's method leads back.
    evaluations += _RETREATS
    close = [seen for seen in visited.values() if seen[1].value < _AIM + 2]
    place, (value, gradient) = max(close or visited.values(), key=lambda s: height(s[0].point))
    for _ in range(_RETREATS):
        if value <= INSIDE or height(place.point) <= height(inside().point):
            break
        excess = 1.1 * (value - _AIM) / (gradient @ gradient + 1e-12)
        place, (value, gradient) = visit(place.position - excess * gradient)
    lowest = min((place for place, _ in visited.values()), key=lambda place: place.deviance)
    return Push(inside(), lowest, len(visited), is_finished)
