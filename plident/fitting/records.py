"""The voters, as distinct records with their counts. A record is all that one voter said."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from plident.fitting.choices import Choices
from plident.model.ballots import EMPTY, Ballots, Floats, Integers


@dataclass(frozen=True)
class Records:
    """They stand in an order that does not depend on that of the input rows."""

    choices: Choices
    counts: Floats  # the voters with each record
    origin: Integers  # the record of each input row's voter, or EMPTY

    @classmethod
    def of(cls, ballots: Ballots) -> "Records":
        choices = Choices.of(ballots)
        if ballots.answers is None:
            return cls(choices, ballots.counts.astype(float), ballots.origin)
        first, record = _distinct_voters(ballots.answers)
        choices = replace(choices, events=csr_array(ballots.answers[first] @ choices.events))
        origin = np.append(record, EMPTY)[ballots.answering]
        return cls(choices, np.bincount(record).astype(float), origin)

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def n(self) -> float:
        """The number of voters."""
        return float(self.counts.sum())

    def among(self, kept: Integers, counts: Floats) -> "Records":
        """Only these records, with new counts."""
        return Records(self.choices.among(kept), counts, np.arange(len(kept)))

    def sampled(self, size: int, rng: np.random.Generator) -> "Records":
        """About so many voters, drawn at random. They count for all."""
        share = size / self.n
        kept = np.flatnonzero(rng.random(len(self)) < share * self.counts)
        return self.among(kept, np.maximum(self.counts[kept], 1 / share))


def _distinct_voters(answers: "csr_array[np.int64]") -> tuple[Integers, Integers]:
    """The first voter with each distinct set of ballots, and which of those each voter has."""
    entries = np.column_stack([answers.indices, answers.data])
    keys = [entries[start:end].tobytes() for start, end in pairwise(answers.indptr.tolist())]
    _, first, inverse = np.unique(np.array(keys, object), return_index=True, return_inverse=True)
    return first, inverse
