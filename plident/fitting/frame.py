"""Coordinates around some parameters, in which the log-likelihood curves alike every way."""

from typing import NamedTuple

import numpy as np

from plident.fitting.likelihood import LOG_TINY, TINY, Likelihood
from plident.model.ballots import Floats, Integers
from plident.model.point import Point

MOST_COUPLED = 300  # each costs one evaluation
_LEAST_CURVATURE = 0.5  # so that a step along a flat direction stays short
_STEP = 1e-6


class Frame(NamedTuple):
    """A position has an entry for each parameter, and 0 is the centre."""

    likelihood: Likelihood
    centre: Floats
    coupled: Integers  # the parameters whose whole Hessian is used
    axes: Floats  # among those, a column each
    scales: Floats  # of the others, each by itself

    @classmethod
    def at(cls, likelihood: Likelihood, point: Point, most_coupled: int = MOST_COUPLED) -> "Frame":
        """In a large model, the parameters that move the mixture most are the coupled ones."""
        centre, counts = likelihood.pack(point), likelihood.records.counts
        posterior, choices = likelihood.at(centre), likelihood.records.choices
        observed, expected = posterior.tallies(counts)
        # A choice with the chance p adds p to the expected wins, and p − p² to the curvature.
        worths, curvature = point.worths.T.clip(TINY), expected.copy()
        _, visits = choices.totals(choices.events.T @ posterior.shares(counts))
        curvature[: point.m] -= worths**2 * choices.exposure(visits / choices.masses(worths) ** 2)
        scales = (curvature.clip(0) + _LEAST_CURVATURE) ** -0.5
        reach = np.full(centre.shape, np.inf)
        reach[: point.m] = scales[: point.m] * point.worths.T
        coupled = np.sort(np.argsort(-reach.ravel(), kind="stable")[:most_coupled])
        frame = cls(likelihood, centre, coupled, np.eye(len(coupled)), scales.ravel())

        gradient, rows = (observed - expected).ravel(), []
        for some in np.array_split(coupled, -(len(coupled) // -likelihood.batch_size(point.k))):
            steps = _STEP * (some[:, None] == np.arange(centre.size))
            moved = likelihood.at(frame.logs(steps)).gradient(counts[:, None])
            rows.append((gradient - flattened(moved))[:, coupled] / _STEP)
        hessian = np.vstack(rows)
        values, vectors = np.linalg.eigh((hessian + hessian.T) / 2)
        return frame._replace(axes=vectors / np.sqrt(np.abs(values) + _LEAST_CURVATURE))

    def steps(self, positions: Floats) -> Floats:
        """For each row, the change in the flattened parameters."""
        steps = positions * self.scales
        steps[:, self.coupled] = positions[:, self.coupled] @ self.axes.T
        return steps

    def slopes(self, gradients: Floats) -> Floats:
        """For each row, a gradient by the flattened parameters as one by the position."""
        slopes = gradients * self.scales
        slopes[:, self.coupled] = gradients[:, self.coupled] @ self.axes
        return slopes

    def moved(self, steps: Floats) -> Floats:
        """The parameters after each step, as rows × steps × blocs."""
        centre = self.centre[:, None]
        logs = centre + steps.reshape(-1, *self.centre.shape).transpose(1, 0, 2)
        # The floor raises nothing, since on subsets the ratios of tiny worths count too.
        return self.likelihood.normalised(np.ascontiguousarray(logs), centre.clip(max=LOG_TINY))

    def logs(self, positions: Floats) -> Floats:
        return self.moved(self.steps(positions))


def flattened(batch: Floats) -> Floats:
    """A row for each member of a batch that is shaped rows × members × blocs."""
    return batch.transpose(1, 0, 2).reshape(batch.shape[1], -1)
