"""The Plackett-Luce probability of a voter's answers. The block has the log-worths."""

from dataclasses import dataclass, replace

import numpy as np

from plident.fitting.choices import Choices
from plident.fitting.terms.base import Factor, Tallies, normalise_logs
from plident.model.ballots import Floats
from plident.model.point import Point


@dataclass(frozen=True)
class Answers:
    choices: Choices
    prior: float  # wins that each alternative gets from the set of all, in every bloc

    @property
    def rows(self) -> int:
        return self.choices.m

    def free_parameters(self, k: int) -> int:
        return k * (self.rows - 1)

    def pack(self, point: Point) -> Floats:
        return np.log(point.worths.T)

    def unpack(self, block: Floats, point: Point) -> Point:
        return replace(point, worths=np.exp(block).T.copy())

    def normalise(self, block: Floats) -> None:
        normalise_logs(block, axis=0)

    def at(self, block: Floats) -> Factor:
        """Its M step is Hunter's (2004) MM step."""
        choices, logs = self.choices, block.reshape(self.rows, -1)
        worths = np.exp(logs)
        masses = choices.masses(worths)

        def tallies(shares: Floats) -> Tallies:
            wins, exposure = choices.tallies(shares.reshape(len(shares), -1), masses)
            observed, expected = wins + self.prior, worths * (exposure + self.prior * self.rows)
            return observed.reshape(block.shape), expected.reshape(block.shape)

        table = choices.log_probabilities(logs, masses).reshape(-1, *block.shape[1:])
        return Factor(table, tallies, self.prior and self.prior * block.sum(axis=(0, -1)))

    def scores(self, block: Floats, posteriors: Floats) -> Floats:
        return np.asarray(self.choices.slopes(np.exp(block)) * posteriors[:, None])
