"""The Plackett-Luce probability of a voter's answers. The block has the log-worths."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from plident.fitting.choices import Choices
from plident.fitting.terms.base import Factor, Tallies, normalise_logs
from plident.model.ballots import Floats
from plident.model.point import Point, narrowed


@dataclass(frozen=True)
class Answers:
    choices: Choices
    prior: float  # wins that each alternative gets from the set of all, in every bloc
    noise: int | None  # the bloc whose worths are held equal

    @property
    def rows(self) -> int:
        return self.choices.m

    @property
    def features(self) -> csr_array:
        return self.choices.events

    def free_parameters(self, k: int) -> int:
        return (k - (self.noise is not None)) * (self.rows - 1)

    def pack(self, point: Point) -> Floats:
        return np.log(point.worths.T)

    def unpack(self, block: Floats, point: Point) -> Point:
        return replace(point, worths=np.exp(block).T.copy(), noise=self.noise)

    def normalise(self, block: Floats) -> None:
        if self.noise is not None:
            block[..., self.noise] = 0
        normalise_logs(block, axis=0)

    def lifted(self, point: Point, voters: float) -> Point:
        worths = map(narrowed, point.worths, np.maximum(voters * point.weights, 100))
        return replace(point, worths=np.array(list(worths)))

    def at(self, block: Floats) -> Factor:
        """Its M step is Hunter's (2004) MM step."""
        choices, logs = self.choices, block.reshape(self.rows, -1)
        worths = np.exp(logs)
        masses = choices.masses(worths)

        def tallies(uses: Floats, _counts: Floats) -> Tallies:
            wins, exposure = choices.tallies(uses.reshape(len(uses), -1), masses)
            observed = (wins + self.prior).reshape(block.shape)
            expected = (worths * (exposure + self.prior * self.rows)).reshape(block.shape)
            if self.noise is not None:
                observed[..., self.noise] = expected[..., self.noise]
            return observed, expected

        table = choices.log_probabilities(logs, masses).reshape(-1, *block.shape[1:])
        return Factor(table, tallies, None, self.prior and self.prior * block.sum(axis=(0, -1)))

    def scores(self, block: Floats, posteriors: Floats) -> Floats:
        scores = self.choices.slopes(np.exp(block)) * posteriors[:, None]
        if self.noise is not None:
            scores[..., self.noise] = 0
        return scores
