"""Levenberg-Marquardt in floats, towards any mixture with a given distribution."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plident.methods.case import Case, masses
from plident.model.words import Word

Array = NDArray[np.float64]

_ITERATIONS = 150
_HIT = 1e-11  # the largest relative error in a probability
_SAME = 1e-5  # worths this close make one component, and a weight this small makes none


class Descent:
    """Fits log-probabilities of the outcomes, in the logarithms of weight × worth."""

    def __init__(self, case: Case, outcomes: Sequence[Word]) -> None:
        mixture = case.mixture
        self.tick = case.budget.check
        self.random = np.random.default_rng(case.seed)
        chosen = np.eye(mixture.m)[np.array(outcomes)]  # outcome × place × alternative
        self.listed = chosen.sum(axis=1)
        self.left = 1 - np.cumsum(chosen, axis=1)[:, :-1]  # from the second place on
        given = np.array(masses(mixture), dtype=float)
        with np.errstate(all="ignore"):
            self.target = self._shares(np.log(given))[0].sum(axis=1)

    def random_start(self, k: int) -> Sequence[Sequence[float]]:
        m = self.listed.shape[1]
        rows = self.random.dirichlet(np.full(m, 1.5), k) * self.random.dirichlet(np.full(k, 3), 1).T
        return [list(row) for row in rows]

    def run(self, start: Sequence[Sequence[float]]) -> list[list[float]] | None:
        """Rows of weight × worth that give the distribution, or None if the descent stalls."""
        with np.errstate(all="ignore"):  # a wild step gives NaN, and is not taken
            logs, damping = np.log(start), 1e-2
            residual, jacobian = self.linearise(logs)
            for _ in range(_ITERATIONS):
                self.tick()
                if np.abs(residual).max() < _HIT:
                    return _merged(np.exp(logs))
                try:
                    step = self._step(logs, residual, jacobian, damping)
                except np.linalg.LinAlgError:
                    return None
                trial = self.linearise(logs - step)
                if trial[0] @ trial[0] < residual @ residual:
                    logs, (residual, jacobian), damping = logs - step, trial, damping / 5
                else:
                    damping *= 4
                if damping > 1e6:
                    break
        return None

    def _step(self, logs: Array, residual: Array, jacobian: Array, damping: float) -> Array:
        """The damped step, bent to follow the narrow curved valleys that mixtures have."""
        inverse = np.linalg.inv(jacobian.T @ jacobian + damping * np.eye(logs.size))
        velocity = inverse @ (jacobian.T @ residual)
        nearby = self._shares(logs - 0.1 * velocity.reshape(logs.shape))[0].sum(axis=1)
        bend = (np.log(nearby / self.target) - residual + 0.1 * jacobian @ velocity) / 0.1**2
        step: Array = velocity + inverse @ (jacobian.T @ bend)
        return step.reshape(logs.shape)

    def _shares(self, logs: Array) -> tuple[Array, Array]:
        """Each component's share of each outcome, and the sums that it divides by."""
        sums = self.left @ np.exp(logs).T
        return np.exp(self.listed @ logs.T - np.log(sums).sum(axis=1)), sums

    def linearise(self, logs: Array) -> tuple[Array, Array]:
        """The errors in the log-probabilities, and their Jacobian."""
        shares, sums = self._shares(logs)
        totals = shares.sum(axis=1)
        exposure = (1 / sums).transpose(0, 2, 1) @ self.left
        slopes = self.listed[:, None, :] - exposure * np.exp(logs)
        jacobian = slopes * (shares / totals[:, None])[:, :, None]
        return np.log(totals / self.target), jacobian.reshape(len(totals), -1)


def _merged(rows: Array) -> list[list[float]]:
    """The hit without repeated or vanishing components, at which Newton's method would stall."""
    kept: list[Array] = []
    for row in rows[rows.sum(axis=1) > _HIT / _SAME]:
        for other in kept:
            if np.abs(row / row.sum() - other / other.sum()).max() < _SAME:
                other += row
                break
        else:
            kept.append(row)
    return [row.tolist() for row in kept]
