"""The voters, as distinct records with their counts.

A record is all that one voter said, with that voter's survey weight and covariates.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, eye_array

from plident.fitting.choices import Choices
from plident.fitting.covariates import Coding, Regressors
from plident.model.ballots import EMPTY, Ballots, Floats, Integers, distinct_rows


@dataclass(frozen=True)
class Records:
    """They stand in an order that does not depend on that of the input rows."""

    choices: Choices
    cast: csr_array  # records × distinct ballots
    counts: Floats  # the voters with each record, times their weight
    weights: Floats  # of each of those voters, scaled so that `n` is the effective sample size
    origin: Integers  # the record of each input row's voter, or EMPTY
    lengths: Integers | None = None  # places before any tie, if each voter chose one length
    regressors: Regressors | None = None

    @classmethod
    def of(cls, ballots: Ballots, codings: tuple[Coding, ...] | None = None) -> "Records":
        """`codings` are those of a fitted model. By default they come from these voters."""
        choices, (cast, origin) = Choices.of(ballots), _cast(ballots)
        rows = np.flatnonzero(origin != EMPTY)
        known = [each.values for each in ballots.covariates]
        known += [] if ballots.weights is None else [ballots.weights]
        if known:
            keys = np.column_stack([origin[rows], *(values[rows] for values in known)])
            first, inverse = _in_order(keys)
            cast, origin = cast[origin[rows[first]]], origin.copy()
            origin[rows] = inverse
        if known or ballots.answers is not None:
            choices = replace(choices, events=csr_array(cast @ choices.events))
        examples = np.empty(cast.shape[0], int)  # an input row for each record
        examples[origin[rows]] = rows
        voters = np.bincount(origin[rows], _voters_in(ballots)[rows]).round().astype(float)
        weights = np.ones(len(voters)) if ballots.weights is None else ballots.weights[examples]
        weights = _without_scale(weights, voters)
        records = cls(choices, cast, voters * weights, weights, origin, _lengths(ballots, cast))
        if codings is None and ballots.covariates:
            regressors = Regressors.to_fit(ballots.covariates, examples, records.counts)
            return replace(records, regressors=regressors)
        if codings:
            return replace(
                records, regressors=Regressors.coded(codings, ballots.covariates, examples)
            )
        return records

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def n(self) -> float:
        """The number of voters or, with survey weights, (Σw)²/Σw²."""
        return float(self.counts.sum())

    @property
    def voters(self) -> Floats:
        """With each record, whatever their weight."""
        return self.counts / self.weights

    def among(self, kept: Integers, counts: Floats) -> "Records":
        """Only these records, with new counts."""
        lengths, regressors = self.lengths, self.regressors
        return Records(
            self.choices.among(kept),
            self.cast[kept],
            counts,
            self.weights[kept],
            np.arange(len(kept)),
            None if lengths is None else lengths[kept],
            regressors and regressors._replace(standard=regressors.standard[kept]),
        )

    def sampled(self, size: int, rng: np.random.Generator) -> "Records":
        """About so many voters, drawn at random. They count for all."""
        share = size / self.n
        kept = np.flatnonzero(rng.random(len(self)) < share * self.counts)
        return self.among(kept, np.maximum(self.counts[kept], 1 / share))


def _cast(ballots: Ballots) -> tuple[csr_array, Integers]:
    """Each distinct set of one voter's ballots, and which of those each input row's voter has."""
    answers = ballots.answers
    if answers is None:
        return csr_array(eye_array(len(ballots.counts))), ballots.origin
    entries = np.column_stack([answers.indices, answers.data]).astype(">i8")
    keys = [entries[start:end].tobytes() for start, end in pairwise(answers.indptr.tolist())]
    _, first, inverse = np.unique(np.array(keys, object), return_index=True, return_inverse=True)
    return answers[first].astype(np.float64), np.append(inverse, EMPTY)[ballots.answering]


def _in_order(keys: Floats) -> tuple[Integers, Integers]:
    """`distinct_rows`, sorted by value and not by bytes, so that no column's scale matters."""
    first, inverse = distinct_rows(keys + 0.0)  # -0.0 becomes 0.0
    order = np.lexsort(keys[first].T[::-1])
    return first[order], np.argsort(order)[inverse]


def _voters_in(ballots: Ballots) -> Floats:
    """How many voters each input row stands for."""
    if ballots.voters is None:
        return ballots.row_counts.astype(float)
    return np.asarray(1 / np.bincount(ballots.voters.of_row)[ballots.voters.of_row])


def _without_scale(weights: Floats, voters: Floats) -> Floats:
    # Single precision drops the rounding errors that tell one scale from another.
    ratios = (weights / weights.max()).clip(1e-30).astype(np.float32).astype(float)
    return np.asarray(ratios * (voters @ ratios) / (voters @ ratios**2))


def _lengths(ballots: Ballots, cast: csr_array) -> Integers | None:
    """A ballot that lost struck names has a length that depends on its ranking."""
    if ballots.partial != "top" or ballots.most_answers > 1 or ballots.struck_from is not None:
        return None
    return np.asarray(ballots.strict_places[cast.indices])
