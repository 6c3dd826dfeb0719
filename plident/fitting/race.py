"""The search for the highest peak of the likelihood.

Every start climbs until it is nearly level. Starts that have met go on as one, and only those that
may still win are finished. In between, rounds of moves try to get from the leader to a higher peak.
With many distinct ballots all that happens on a sample, whose leaders go on to a larger one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, inf, sqrt

import numpy as np
from scipy.spatial.distance import cdist

from plident import progress
from plident.fitting import emm, starts
from plident.fitting.emm import Run
from plident.fitting.likelihood import Likelihood
from plident.fitting.settings import Settings, climb_all
from plident.model.point import Point

_NEARLY_LEVEL = 0.005  # the gradient's squared length, in units of its noise
_LEVEL = 1e-5  # likewise, at a peak. Only the highest goes on to the user's tolerance
_SAME_HEIGHT = 0.2  # of two climbs that agree
_NEAR_HEIGHT = 2.0  # of two that have met, though one has further to go
_SAME_PLACE = 0.01
_MOST_COMPARED = 50  # as on a flat ridge no two ever meet
_GAIN = 0.01
_HOPELESS = 10.0  # log-likelihood behind the leader, plus a tenth of the root of the voters
_MOVES_FINISHED = 5
_MOST_ROUNDS = 6
_CHEAP = 20_000  # choices in all distinct records, times components
_CHEAP_PATIENCE = 3
_SMALLEST_SAMPLE = 10_000  # voters, and at least so many for each parameter:
_PER_PARAMETER = 100
_GROWTH = 8  # from one sample to the next
_CUT = 4  # in the number of climbs, from one sample to the next
_SAMPLE_PRIOR = 0.1  # as a sample may lack a rare alternative's wins


def search(likelihood: Likelihood, k: int, settings: Settings, smaller: Point | None) -> list[Run]:
    """Where the starts ended, best first. The best is not below `smaller`, of fewer blocs."""
    # Draw the starts here, so that results do not depend on `n_jobs`.
    rng = np.random.default_rng([settings.seed, k])
    effort = settings.starts(k)
    runs = [Run(point, -inf, 0, False) for point in starts.varied(likelihood.m, k, effort, rng)]
    if smaller is not None:
        runs += _unclimbed(starts.grown(smaller, k, max(2, effort // 2), rng))
    for sample in _samples(likelihood, k, rng):
        race = _Race(sample, settings)
        with progress.stage(f"a sample of {sample.records.n:,.0f}"):
            effort, runs = ceil(effort / _CUT), race.run(runs, effort // 2, rng)
        close = runs[0].objective - race.margin - runs[0].point.worths.size
        runs = [run._replace(iterations=0) for run in runs[:effort] if run.objective >= close]
    race = _Race(likelihood, settings)
    runs = race.run(runs, effort // 2, rng)
    return runs if smaller is None else race.at_least(runs, starts.padded(smaller, k))


@dataclass(frozen=True)
class _Race:
    """Climbs on one set of ballots. Each list of runs that it returns has the best first."""

    likelihood: Likelihood
    settings: Settings

    @property
    def margin(self) -> float:
        return _HOPELESS + sqrt(self.likelihood.records.n) / 10

    def run(self, entrants: list[Run], moves: int, rng: np.random.Generator) -> list[Run]:
        """Climb from the entrants, and then from rounds of so many moves."""
        runs = self._joined(entrants, [], "start")
        patience, idle = self._patience(runs), 0
        for number in range(1, _MOST_ROUNDS + 1):
            leader = runs[0]
            if not moves or not leader.converged or idle == patience:
                break
            points = starts.moved(leader.point, self.likelihood, moves, rng)
            runs = self._joined(_unclimbed(points), runs, f"round {number}, move")
            idle = 0 if runs[0].objective > leader.objective + _GAIN else idle + 1
        leader, *rest = self._finished(runs, self._within_reach(runs))
        return [*self._climbed([leader], self.settings.tol, "best start"), *rest]

    def at_least(self, runs: list[Run], floor: Point) -> list[Run]:
        """The runs, after one from this point if they all ended below it."""
        run = self._climbed(_unclimbed([floor]), self.settings.tol, "last start")[0]
        return [run, *runs] if run.objective > runs[0].objective + 1e-8 else runs

    def _patience(self, runs: list[Run]) -> int:
        """How many rounds of moves in a row may gain nothing."""
        if runs[0].point.k * self.likelihood.records.choices.events.nnz <= _CHEAP:
            return _CHEAP_PATIENCE
        agreed = sum(run.starts for run in runs if run.objective > runs[0].objective - _SAME_HEIGHT)
        return 0 if 2 * agreed >= self.settings.n_init else 1

    def _joined(self, entrants: list[Run], runs: list[Run], label: str) -> list[Run]:
        rough = self._tolerance(_NEARLY_LEVEL)
        climbed = self._climbed(entrants, rough, label)
        if rough > self.settings.tol:
            climbed = [run._replace(converged=False) for run in climbed]
        return self._finished(_merged(runs + climbed), {0})

    def _within_reach(self, runs: list[Run]) -> set[int]:
        """Those that may still win. Moves are many and alike, so only the first few count."""
        close = [
            i for i, run in enumerate(runs) if run.objective >= runs[0].objective - self.margin
        ]
        return {i for i in close if runs[i].starts or i < _MOVES_FINISHED}

    def _finished(self, runs: list[Run], chosen: set[int]) -> list[Run]:
        rest = [run for i, run in enumerate(runs) if run.converged or i not in chosen]
        going = [run for i, run in enumerate(runs) if not run.converged and i in chosen]
        return _merged(rest + self._climbed(going, self._tolerance(_LEVEL), "finishing start"))

    def _tolerance(self, level: float) -> float:
        return max(self.settings.tol, sqrt(level / self.likelihood.records.n))

    def _climbed(self, runs: list[Run], tol: float, label: str) -> list[Run]:
        climb = partial(_climb, self.likelihood, self.settings, tol)
        return climb_all(climb, runs, self.settings, label)


def _climb(likelihood: Likelihood, settings: Settings, tol: float, run: Run) -> Run:
    left = settings.max_iter - run.iterations
    end = emm.accelerated(likelihood, run.point, iterations=left, tol=tol)
    return end._replace(iterations=run.iterations + end.iterations, starts=run.starts)


def _unclimbed(points: list[Point]) -> list[Run]:
    return [Run(point, -inf, 0, False, starts=0) for point in points]


def _merged(runs: list[Run]) -> list[Run]:
    """Best first, with the starts of each run added to a better one that it has met."""
    kept: list[Run] = []
    for run in sorted(runs, key=lambda run: -run.objective):
        recent = range(len(kept))[-_MOST_COMPARED:]
        twin = next((i for i in recent if _have_met(kept[i], run)), None)
        if twin is None:
            kept.append(run)
        else:
            kept[twin] = kept[twin]._replace(starts=kept[twin].starts + run.starts)
    return kept


def _have_met(better: Run, worse: Run) -> bool:
    is_level = better.objective - worse.objective < _NEAR_HEIGHT
    return is_level and not differ(better.point, worse.point, _SAME_PLACE)


def differ(first: Point, second: Point, slack: float) -> bool:
    """Whether some component of one has no twin in the other."""
    ours, theirs = (np.column_stack([point.weights, point.worths]) for point in (first, second))
    gaps = cdist(ours, theirs, "chebyshev")
    return bool(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) > slack)


def _samples(likelihood: Likelihood, k: int, rng: np.random.Generator) -> Iterator[Likelihood]:
    """Ever larger samples of the voters, while those are far cheaper than all of them."""
    records, size = likelihood.records, max(_SMALLEST_SAMPLE, _PER_PARAMETER * k * likelihood.m)
    while k > 1 and _CUT * size <= len(records):
        sample, share = records.sampled(size, rng), size / records.n
        smaller = replace(likelihood, prior=max(_SAMPLE_PRIOR, likelihood.prior * share))
        yield smaller.on(replace(sample, counts=share * sample.counts))
        size *= _GROWTH
