"""Many climbs at once from the centre of one frame, each with its own counts, by L-BFGS.

scipy's takes one problem at a time, and on most ballots its overhead would be most of the work.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from plident.fitting.frame import Frame, flattened
from plident.model.ballots import Floats, Integers

_MOST_STEPS = 300
_MEMORY = 12
_LONGEST_STEP = 3.0  # of a log-parameter
_FEW = 10  # climbs in a batch

_Values = tuple[Floats, Floats]  # the objective at each position, and its slope by the position


class _Pair(NamedTuple):
    """For each climb, a step and how it lowered the slope."""

    step: Floats
    fall: Floats
    size: Floats  # 1 over their product, or 0 if the step did not curve down

    @classmethod
    def of(cls, steps: Floats, falls: Floats) -> "_Pair":
        products = _dot(steps, falls)
        is_curved = products > 1e-3 * np.sqrt(_dot(steps, steps) * _dot(falls, falls))
        return cls(steps, falls, is_curved / np.where(is_curved, products, 1))


def ascend(frame: Frame, counts: Floats, to_beat: Floats, tol: float) -> tuple[Floats, Floats]:
    """Where each climb ends, and its height. A row of `counts` is a climb's.

    It ends with about `tol` still to gain, or early if it cannot get above its entry of `to_beat`.
    """
    ends, end_heights = np.zeros((len(counts), frame.centre.size)), np.empty(len(counts))
    going, strides = np.arange(len(counts)), np.ones(len(counts))
    evaluate = (
        _one_bloc(frame, counts) if _is_one_bloc(frame) else partial(_evaluate, frame, counts)
    )
    end_heights[:], slopes = evaluate(ends, going)
    history: deque[_Pair] = deque(maxlen=_MEMORY)
    for _ in range(_MOST_STEPS):
        directions = _directions(slopes, history)
        gains = _dot(directions, slopes) / 2 * strides.clip(min=1)
        has_hope = end_heights[going] + gains + 4 * np.sqrt(gains.clip(0)) + 2 > to_beat[going]
        kept = (gains > tol) & has_hope & (strides > 1e-4)
        if not kept.any():
            break
        going, slopes, directions, strides = (x[kept] for x in (going, slopes, directions, strides))
        history = deque((_Pair(*(x[kept] for x in pair)) for pair in history), _MEMORY)

        longest = np.abs(frame.steps(directions)).max(axis=1)
        strides = np.minimum(strides, _LONGEST_STEP / longest)
        steps = strides[:, None] * directions
        heights, new_slopes = evaluate(ends[going] + steps, going)
        history.append(_Pair.of(steps, slopes - new_slopes))
        is_higher = heights > end_heights[going]
        is_straight = _dot(steps, new_slopes) > 0.7 * _dot(steps, slopes)
        strides = np.where(is_higher, np.where(is_straight, 2.5 * strides, 1), strides / 2)
        ends[going[is_higher]] += steps[is_higher]
        end_heights[going[is_higher]], slopes[is_higher] = heights[is_higher], new_slopes[is_higher]
    return ends, end_heights


def _evaluate(frame: Frame, counts: Floats, positions: Floats, climbs: Integers) -> _Values:
    logs, size = frame.logs(positions), frame.likelihood.batch_size(frame.centre.shape[1])
    heights, gradients = np.empty(len(positions)), np.empty(logs.shape)
    for start in range(0, len(positions), size):
        some = slice(start, start + size)
        posterior = frame.likelihood.at(np.ascontiguousarray(logs[:, some]))
        own = counts[climbs[some]].T
        heights[some], gradients[:, some] = posterior.objective(own), posterior.gradient(own)
    return heights, frame.slopes(flattened(gradients))


def _is_one_bloc(frame: Frame) -> bool:
    """Whether only the wins and the visits to choice sets count, and they are many."""
    likelihood = frame.likelihood
    is_plain = likelihood.noise is None and not likelihood.records.choices.ties
    return is_plain and frame.centre.shape[1] == 1 and likelihood.batch_size(1) < _FEW


def _one_bloc(frame: Frame, counts: Floats) -> Callable[[Floats, Integers], _Values]:
    """As `_evaluate`, but each climb's records are summed once, and not at every step."""
    choices, prior, m = frame.likelihood.records.choices, frame.likelihood.prior, frame.likelihood.m
    totals = [choices.totals(own @ choices.events) for own in counts]

    def evaluate(positions: Floats, climbs: Integers) -> _Values:
        heights, gradients = np.empty(len(positions)), np.zeros(positions.shape)
        for row, logs in enumerate(flattened(frame.logs(positions)[:m])):
            (wins, visits), worths = totals[climbs[row]], np.exp(logs)
            masses = choices.masses(worths)
            heights[row] = (wins + prior) @ logs - visits @ np.log(masses)
            expected = worths * (choices.exposure(visits / masses) + prior * m)
            gradients[row, :m] = wins + prior - expected
        return heights, frame.slopes(gradients)

    return evaluate


def _directions(slopes: Floats, history: deque[_Pair]) -> Floats:
    """The two-loop recursion. The frame makes the identity a good first guess at the curvature."""
    directions, multiples = slopes.copy(), []
    for step, fall, size in reversed(history):
        multiples.append(size * _dot(step, directions))
        directions -= multiples[-1][:, None] * fall
    for step, fall, size in history:
        directions += (multiples.pop() - size * _dot(fall, directions))[:, None] * step
    return directions


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.vecdot(first, second))
