"""Explore the mixtures whose deviance is within bounds, with a fixed amount of work."""

from collections.abc import Iterable, Sequence

import numpy as np

from plident.fitting.distance import Transport, matched, transport
from plident.fitting.frame import Frame
from plident.fitting.near.deviance import Deviance
from plident.fitting.near.push import INSIDE, Chart, Place, push
from plident.model.ballots import Floats
from plident.model.point import Point

WORK = 110_000_000  # in the units of `Likelihood.cost`: about a second
_SAMPLE = 20_000  # voters for the curvature, which only shapes the first steps
_FEWEST_EVALUATIONS = 5  # of one push
_MOST_EVALUATIONS = 150
_MOST_OPTIMA = 4
_CLIMBERS = 4  # the farthest ends, from which the distance itself is pushed
_CROSSINGS = (0.4, 0.1, 0.01)  # voters who are expected to cross a gap, once it is narrowed
_SAME_PLACE = 0.02


def least_evaluations(k: int) -> int:
    """What a search spends even if that is more than `WORK`."""
    return _FEWEST_EVALUATIONS * (4 * k + 2 + 2 * _CLIMBERS)


class Search:
    """Pushes from the best mixture and from other optima. `ends` has what they reached."""

    lowest: Place  # of all that were visited, by deviance

    def __init__(self, given: Point, deviance: Deviance) -> None:
        self.given, self.deviance = given, deviance
        self.k, self.m = given.worths.shape
        self.evaluations = WORK // deviance.likelihood.cost(self.k)
        self.ends: list[tuple[Place, Transport]] = []
        self.is_finished = True

    def run(self, optima: Sequence[Point]) -> None:
        """The first optimum has the deviance 0, and the others may be out of bounds."""
        starts = self._starts(optima)
        self.lowest = best = starts[0]
        free = self.k if self.k > 2 else self.k - 1  # one weight of two tells both
        weights = [sign * self._unit(r) for r in range(free) for sign in (1, -1)]
        aims = [(start, direction) for start in starts for direction in weights]
        self._push_all(aims, share=0.55)
        self._push_all([(best, direction) for direction in self._least_known(best)], share=0.55)
        for share in (0.6, 1.0):
            self._push_all(self._outward(), share)

    def farthest(self) -> Place:
        return max(self.ends, key=lambda end: end[1].distance)[0]

    def visited(self) -> list[Point]:
        """Each end in two labellings, as a push may carry a bloc to where another is nearer."""
        ends = [place.point for place, _ in self.ends]
        return [*ends, *(matched(self.given, end) for end in ends)]

    def _starts(self, optima: Sequence[Point]) -> list[Place]:
        starts: list[Place] = []
        affordable = min(max(self.evaluations // (60 * self.k), 1), _MOST_OPTIMA)
        for optimum in optima:
            point = matched(self.given, optimum)
            if starts and self.deviance(point) > INSIDE:
                continue
            if any(transport(start.point, point).distance < _SAME_PLACE for start in starts):
                continue
            point, value = self._lifted(point)
            if len(starts) < affordable:
                chart = self._chart(point)
            else:  # it still counts as an end
                frame = starts[0].chart.frame._replace(centre=self.deviance.likelihood.pack(point))
                chart, self.is_finished = starts[0].chart._replace(frame=frame), False
            starts.append(Place(chart, np.zeros(chart.axes.shape[1]), point, value))
            self._keep(starts[-1])
        return starts[:affordable]

    def _chart(self, point: Point) -> Chart:
        likelihood = sample = self.deviance.likelihood
        if len(likelihood.records) > 2 * _SAMPLE:
            sample = likelihood.on(likelihood.records.sampled(_SAMPLE, np.random.default_rng(0)))
        return Chart.of(Frame.at(sample, point)._replace(likelihood=likelihood))

    def _lifted(self, point: Point) -> tuple[Point, float]:
        """As far off the boundary as stays within bounds, with its deviance."""
        for crossings in _CROSSINGS:
            raised = self.deviance.likelihood.lifted(point, crossings)
            if (after := self.deviance(raised)) <= INSIDE:
                return raised, after
        return point, self.deviance(point)

    def _least_known(self, start: Place) -> list[Floats]:
        """Both ways along the worst-determined direction, and each component's loosest worth."""
        spread = start.chart.spread
        worst = np.linalg.svd(spread, full_matrices=False)[0][:, 0]
        errors = np.linalg.norm(spread[self.k :], axis=1).reshape(self.k, self.m)
        loosest = [self._unit(self.k + r * self.m + i) for r, i in enumerate(errors.argmax(axis=1))]
        return [sign * direction for direction in (worst, *loosest) for sign in (1, -1)]

    def _outward(self) -> list[tuple[Place, Floats]]:
        """The farthest ends, each with the direction in which its distance grows."""
        aims: list[tuple[Place, Floats]] = []
        for place, moved in sorted(self.ends, key=lambda end: -end[1].distance):
            if len(aims) < _CLIMBERS and not any(_is_alike(moved.ascent, d) for _, d in aims):
                aims.append((place, moved.ascent))
        return aims

    def _push_all(self, aims: Iterable[tuple[Place, Floats]], share: float) -> None:
        """Spend up to this share of what is left. What one push saves, the next may use."""
        aims, allowance = list(aims), int(share * self.evaluations)
        for done, (start, direction) in enumerate(aims):
            each = min(max(allowance // (len(aims) - done), _FEWEST_EVALUATIONS), _MOST_EVALUATIONS)
            result = push(self.deviance, start, direction, each)
            allowance -= result.evaluations
            self.evaluations -= result.evaluations
            self.is_finished &= result.is_finished or each == _MOST_EVALUATIONS
            self._keep(result.end)
            if result.lowest.deviance < self.lowest.deviance:
                self.lowest = result.lowest

    def _keep(self, place: Place) -> None:
        self.ends.append((place, transport(self.given, place.point)))

    def _unit(self, index: int) -> Floats:
        return np.asarray(np.arange(self.k * (self.m + 1)) == index, float)


def _is_alike(first: Floats, second: Floats) -> bool:
    return bool(first @ second > 0.98 * np.linalg.norm(first) * np.linalg.norm(second))
