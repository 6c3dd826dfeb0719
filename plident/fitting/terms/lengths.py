"""Each bloc has its own chance of each class of ballot length. The block has their logarithms."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import perm

import numpy as np
from scipy.sparse import csr_array

from plident.fitting.records import Records
from plident.fitting.terms.base import Factor, Tallies, normalise_logs
from plident.model.ballots import Floats, Integers
from plident.model.point import Classes, Point, class_of, scaled

FEWEST_VOTERS = 5  # in a class, for each bloc


def length_classes(records: Records, k: int) -> Classes:
    """Each length by itself, unless it has too few outcomes or voters for k blocs.

    Then it joins the next longer one or, if it is the longest, the next shorter. Empty if that
    leaves the blocs nothing to differ in.
    """
    if records.lengths is None or k == 1:
        return ()
    voters = np.bincount(records.lengths, records.voters)
    classes: list[tuple[int, int]] = []
    waiting: list[int] = []
    for length in np.flatnonzero(voters).tolist():
        waiting.append(length)
        has_outcomes = perm(records.choices.m, min(length, k)) >= k
        if has_outcomes and round(voters[waiting].sum()) >= FEWEST_VOTERS * k:
            classes.append((waiting[0], length))
            waiting = []
    if len(classes) < 2:
        return ()
    return (*classes[:-1], (classes[-1][0], len(voters) - 1))


@dataclass(frozen=True)
class Lengths:
    records: Records
    classes: Classes

    @property
    def rows(self) -> int:
        return len(self.classes)

    @cached_property
    def features(self) -> csr_array:
        count = len(self.records)
        return csr_array((np.ones(count), (np.arange(count), self.of_record)), (count, self.rows))

    def free_parameters(self, k: int) -> int:
        """Those beyond the lengths that all blocs would share."""
        return (self.rows - 1) * (k - 1)

    def pack(self, point: Point) -> Floats:
        """A point with other classes, or none, keeps the overall shares within each of its own."""
        if point.lengths is not None and point.classes == self.classes:
            return np.log(point.lengths.T)
        shares = np.tile(self.records.counts[:, None], point.k)
        if point.lengths is not None:
            theirs = class_of(point.classes, self._lengths)
            shares *= point.lengths.T[theirs] / np.bincount(theirs, shares[:, 0])[theirs, None]
        return np.log(scaled(shares.T @ self.features).T)

    def unpack(self, block: Floats, point: Point) -> Point:
        return replace(point, lengths=np.exp(block).T.copy(), classes=self.classes)

    def normalise(self, block: Floats) -> None:
        normalise_logs(block, axis=0)

    def lifted(self, point: Point, voters: float) -> Point:
        least = 1 / np.maximum(voters * point.weights, 100)
        return self.unpack(np.log(scaled(np.maximum(np.exp(self.pack(point)), least).T).T), point)

    def at(self, block: Floats) -> Factor:
        def tallies(observed: Floats, _counts: Floats) -> Tallies:
            return observed, observed.sum(axis=0) * np.exp(block)

        return Factor(block, tallies)

    def scores(self, block: Floats, posteriors: Floats) -> Floats:
        is_own = self.of_record[:, None] == np.arange(self.rows)
        return np.asarray((is_own[..., None] - np.exp(block)) * posteriors[:, None])

    @cached_property
    def of_record(self) -> Integers:
        return class_of(self.classes, self._lengths)

    @property
    def _lengths(self) -> Integers:
        assert self.records.lengths is not None
        return self.records.lengths
