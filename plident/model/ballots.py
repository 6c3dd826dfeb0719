"""The ballots of an election or a survey, with the rows and the voters that they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from plident.certificate.limits import MAX_REPEATS
from plident.errors import InputError
from plident.model.design import Design
from plident.model.numbers import counted, listing, quoted
from plident.model.orders import (
    EMPTY,
    MAX_BALLOTS,
    PARTIAL,
    Flags,
    Floats,
    Integers,
    Orders,
    check_alternatives,
    distinct_rows,
    tally,
)
from plident.model.pooling import pool
from plident.model.shapes import design_of
from plident.model.voters import Covariate, Voters, picked_rows, survey_weights
from plident.notes import Doubt

if TYPE_CHECKING:
    from scipy.sparse import csr_array

__all__ = [
    "EMPTY",
    "MAX_BALLOTS",
    "PARTIAL",
    "Ballots",
    "Covariate",
    "Flags",
    "Floats",
    "Integers",
    "Voters",
    "check_alternatives",
    "collect",
    "distinct_rows",
]


@dataclass(frozen=True, eq=False)
class Ballots(Orders):
    """The ballots of one election or survey, as `read_ballots` returns them.

    The public parts are `alternatives`, `partial`, `notes`, `m`, `n`, `without`, `pooled`,
    `weighted`, iteration over the distinct ballots, and `shape` and indexing, which go by voter.

    >>> ballots = plident.read_ballots([["A", "B"], ["C"], ["A", "B"]])
    >>> ballots.m, ballots.n, ballots.shape
    (3, 3, (3,))
    >>> list(ballots[[0, 2]])
    [((('A',), ('B',), ('C',)), 2)]
    """

    origin: Integers = field(repr=False)  # each input row's distinct ballot, or EMPTY
    row_counts: Integers = field(repr=False)  # how often each input row was cast
    rows: str | None = None  # "ordering" or "ranking", if the input was numbers that allow both
    notes: tuple[str, ...] = ()
    voters: Voters | None = field(default=None, repr=False)  # None: each ballot has its own
    row_ids: tuple[str, ...] | None = field(default=None, repr=False)  # if the input has them
    struck_from: "Ballots | None" = field(default=None, repr=False)  # before `without`
    weights: Floats | None = field(default=None, repr=False)  # each input row's survey weight
    covariates: tuple[Covariate, ...] = field(default=(), repr=False)
    is_picked: bool = field(default=False, repr=False)  # by an index, so it has no input rows

    @property
    def n_voters(self) -> int:
        """The number of voters with a ballot: the independent observations."""
        return self.n if self.answers is None else self.answers.shape[0]

    @property
    def shape(self) -> tuple[int]:
        """The number of voters, silent ones too. scikit-learn then splits the ballots by voter."""
        return (int(self.row_counts.sum()) if self.voters is None else len(self.voters.ids),)

    @cached_property
    def answering(self) -> Integers:
        """For each input row, its voter's row of `answers`, or EMPTY if that voter has none."""
        assert self.voters is not None
        has_ballot = np.zeros(len(self.voters.ids), bool)
        has_ballot[self.voters.of_row[self.origin != EMPTY]] = True
        return np.where(has_ballot, has_ballot.cumsum() - 1, EMPTY)[self.voters.of_row]

    @cached_property
    def answers(self) -> "csr_array[np.int64] | None":
        """How often each voter cast each distinct ballot, if the voters are known."""
        if self.voters is None:
            return None
        from scipy.sparse import csr_array

        kept = self.origin != EMPTY
        places = self.answering[kept], self.origin[kept]
        return csr_array((self.row_counts[kept].astype(np.int64), places))

    @property
    def most_answers(self) -> int:
        """The most ballots of one voter."""
        return 1 if self.answers is None else int(self.answers.sum(axis=1).max())

    @cached_property
    def shapes(self) -> Design:
        """The questionnaires that the likelihood takes these ballots to answer."""
        return design_of(self, self.answers)

    @cached_property
    def design(self) -> Design:
        """What the voters were asked. It shows less than `shapes` once names are struck out."""
        before = self.struck_from
        if before is None:
            return self.shapes
        position = {name: i for i, name in enumerate(before.alternatives)}
        return before.design.among([position[name] for name in self.alternatives])

    def __getitem__(self, key: Any) -> "Ballots":
        """The ballots of some voters. Those of counted rows stand in a fixed random order."""
        picked = self._of_rows(*picked_rows(self.voters, self.row_counts, key))
        return replace(picked, is_picked=True)

    def weighted(self, sample_weight: Any) -> "Ballots":
        """The same ballots with survey weights, of any scale, times any that they had.

        Give one for each row or for each voter. A Series is matched by its index of voter ids.
        A voter of weight 0 becomes one with no ballot.

        >>> plident.read_ballots([["A", "B"], ["B"], ["C"]]).weighted([1.5, 0, 2]).n
        2
        """
        if sample_weight is None:
            return self
        weights = survey_weights(sample_weight, self.voters, self.row_counts, self.row_ids)
        ballots = self if len(weights) == len(self.origin) else self[:]  # a row for each voter
        if ballots.weights is not None:
            weights = weights * ballots.weights
        if not weights[ballots.origin != EMPTY].any():
            raise InputError("Every voter with a ballot has the weight 0. Give some a weight.")
        return replace(ballots._silenced(weights == 0), weights=weights)

    def by_voter(self, voters: Voters) -> "Ballots":
        """The same ballots, of which those of one voter share a bloc."""
        ballots = replace(self, voters=voters)
        if ballots.most_answers > MAX_REPEATS:
            raise InputError(
                f"One voter has {ballots.most_answers:,} ballots, which is past the limit of "
                f"{MAX_REPEATS:,}. Check that the column names voters, and not groups of them."
            )
        return ballots

    def without(self, *names: str) -> "Ballots":
        """The same ballots with these alternatives struck out.

        >>> plident.read_ballots([["A", "B", "C"], ["C", "B"]]).without("B").alternatives
        ('A', 'C')
        """
        for name in names:
            if name not in self.alternatives:
                raise InputError(
                    f"No alternative is named {quoted(name)}. "
                    f"Choose from {listing(self.alternatives)}."
                )
        rest = self.over([name for name in self.alternatives if name not in names])
        if not names:
            return self
        rest = replace(rest, notes=(*rest.notes, f"Left out {listing(names)}."))
        is_struck = np.isin(self.orders, [self.alternatives.index(name) for name in names])
        if self.struck_from is None and not is_struck.any():
            return rest  # nobody listed them, so no ballot loses a place
        is_shortened = is_struck.any(axis=1) & ~self.is_complete
        if self.partial == "top" and is_shortened.any():
            shortened = counted(int(self.counts[is_shortened].sum()), "ballot")
            note = Doubt(
                f"Leaving out {listing(names)} shortened {shortened} of voters who liked what was "
                "left out, which biases a mixture's estimates."
            )
            rest = replace(rest, notes=(*rest.notes, note))
        return replace(rest, struck_from=self)

    def pooled(self, least: int) -> "Ballots":
        """The same ballots, with the alternatives that are on fewer than `least` of them as one."""
        if self.struck_from is not None:
            raise InputError(
                "These ballots have alternatives struck out. Pool first, and then strike."
            )
        items, names, notes = pool(self, least)
        result = self if names == self.alternatives else self.renumbered(items, names)
        return replace(result, notes=(*result.notes, *notes))

    def renamed(self, alternatives: Sequence[str]) -> "Ballots":
        """The same ballots, with other names for their alternatives.

        >>> plident.read_ballots([["A", "B"]]).renamed("HT").alternatives
        ('H', 'T')
        """
        before, new = self.struck_from, dict(zip(self.alternatives, alternatives, strict=True))
        if before is not None:  # a struck name must not be taken for a new one
            before = before.renamed([new.get(name, f"\0{name}") for name in before.alternatives])
        return replace(self, alternatives=tuple(alternatives), struck_from=before)

    def over(self, alternatives: Sequence[str]) -> "Ballots":
        """The same ballots, numbered by another list of names, and without those not in it."""
        if tuple(alternatives) == self.alternatives:
            return self
        position = {name: i for i, name in enumerate(alternatives)}
        numbers = np.array([*(position.get(name, EMPTY) for name in self.alternatives), EMPTY])
        return self.renumbered(numbers.astype(np.int16)[self.orders], alternatives)

    def renumbered(self, items: Integers, alternatives: Sequence[str]) -> "Ballots":
        """The same voters, with `items` in place of the entries of `orders`."""
        found = tally(items, self.places, self.counts, tuple(alternatives), self.partial)
        return replace(
            self._with(found.distinct),
            origin=np.append(found.origin, EMPTY)[self.origin],
            notes=self.notes + found.notes,
            struck_from=None,
        )

    def _with(self, new: Orders) -> "Ballots":
        return replace(
            self, alternatives=new.alternatives, orders=new.orders, tied=new.tied, counts=new.counts
        )

    def _recounted(self, origin: Integers, row_counts: Integers) -> "Ballots":
        """With these rows, and only the distinct ballots that they have."""
        has_ballot = origin != EMPTY
        totals = np.bincount(origin[has_ballot], row_counts[has_ballot], len(self.counts))
        counts = totals.astype(np.int64)
        found = tally(self.orders, self.places, counts, self.alternatives, self.partial)
        origin = np.append(found.origin, EMPTY)[origin]
        return replace(self._with(found.distinct), origin=origin, row_counts=row_counts)

    def _silenced(self, is_silent: Flags) -> "Ballots":
        """With no ballot in these rows, so that no design or count rests on them."""
        if not is_silent.any():
            return self
        rest = self._recounted(np.where(is_silent, EMPTY, self.origin), self.row_counts)
        before = self.struck_from
        return replace(rest, struck_from=None if before is None else before._silenced(is_silent))

    def _of_rows(self, rows: Integers, counts: Integers, voters: Voters | None) -> "Ballots":
        ids, before = self.row_ids, self.struck_from
        return replace(
            self._recounted(self.origin[rows], counts),
            voters=voters,
            row_ids=None if ids is None else tuple(ids[row] for row in rows),
            struck_from=None if before is None else before._of_rows(rows, counts, voters),
            weights=None if self.weights is None else self.weights[rows],
            covariates=tuple(each._replace(values=each.values[rows]) for each in self.covariates),
        )


def collect(
    items: Integers,
    places: Integers | None,
    counts: Integers | None,
    alternatives: Iterable[str],
    partial: str = "top",
) -> Ballots:
    """Ballots from rows of distinct items (EMPTY for none) and the place given to each.

    A lower place is better, and equal places tie. With no places, a row is in its own order.
    """
    names = tuple(alternatives)
    counts = np.ones(len(items), np.int64) if counts is None else counts
    new, origin, notes = tally(items, places, counts, names, partial)
    return Ballots(names, partial, new.orders, new.tied, new.counts, origin, counts, notes=notes)
