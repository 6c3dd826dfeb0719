"""What the cells of each column are like, judged on a sample of the rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from plident.model.numbers import listing, quoted
from plident.model.orders import Floats
from plident.readers.ballots.entries import names_in
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.items import Reading
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.titles import (
    BOOKKEEPING,
    COUNT,
    TASK,
    VOTER,
    WEIGHT,
    matches,
    split_title,
)
from plident.readers.cells import name_key, number, rank

SELDOM = 0.2  # of the rows
_SAMPLE_CELLS = 40_000
_FEWEST_ROWS = 200
_PLAIN = re.compile(r"[^,'\"\n]{1,40}")


class Proposal(NamedTuple):
    """Columns that may hold the ballots, how to read them, and what speaks against that."""

    columns: list[int]
    read: Callable[[], Reading]
    objection: str | None = None  # names the doubtful column, and the option that settles it


@dataclass(frozen=True)
class Columns:
    """A grid, and those of its columns that may hold the ballots."""

    grid: Grid
    free: list[int]
    options: ReadOptions
    roles: defaultdict[str, list[int]]  # the columns that the caller named

    @cached_property
    def sample(self) -> Grid:
        """Rows from all over the grid, with a filled cell of each column that has one."""
        n, size = len(self.grid.lines), max(_FEWEST_ROWS, _SAMPLE_CELLS // max(8, self.grid.width))
        spread = np.random.default_rng(0).choice(n, min(n, size), replace=False)
        return self.grid.rows(np.union1d(spread, (self.grid.codes != 0).argmax(axis=0)))

    @cached_property
    def titles(self) -> tuple[str, ...]:
        return self.grid.header or ("",) * self.grid.width

    @cached_property
    def unknown(self) -> list[int]:
        """The free columns whose titles are not those of counts, ids or the like."""
        known = set(self.titled(COUNT, WEIGHT, VOTER, TASK, BOOKKEEPING))
        return [j for j in self.free if j not in known]

    @cached_property
    def ranks(self) -> Floats:
        """The sample as numbers, with 0 for a blank and NaN for a word."""
        return self.sample.read(lambda cell: np.nan if (value := rank(cell)) is None else value)

    @cached_property
    def entries(self) -> list[list[frozenset[str]]]:
        """For each column, the names in each cell of the sample. 0 is an empty place."""
        keys = cache(lambda cell: frozenset(map(name_key, names_in(cell))) - {"0"})
        return [list(map(keys, self.sample.cells(j))) for j in range(self.grid.width)]

    def titled(self, *kinds: re.Pattern[str]) -> list[int]:
        """The free columns with a title of one of these kinds."""
        return [j for j in self.free if self.grid.header and matches(self.titles[j], *kinds)]

    def named(self, columns: Iterable[int]) -> str:
        """The columns as a message names them: by title, or else by number."""
        return listing([quoted(self.titles[j]) if self.titles[j] else str(j + 1) for j in columns])

    def option(self, name: str, columns: Iterable[int]) -> str:
        """Such as "--columns 'A,B'", ready to paste. An awkward title gives way to its number."""
        usable = [
            t if self.titles.count(t) == 1 and _PLAIN.fullmatch(t) else "" for t in self.titles
        ]
        return f"--{name} '{','.join(usable[j] or str(j + 1) for j in columns)}'"

    def the(self, columns: Sequence[int]) -> str:
        """Such as "the columns 'A' and 'B'"."""
        return f"the column{'s' * (len(columns) > 1)} {self.named(columns)}"

    def names(self, columns: Iterable[int]) -> frozenset[str]:
        """Every name in these columns."""
        return frozenset().union(*(cell for j in columns for cell in self.entries[j]))

    def is_numeric(self, columns: Sequence[int]) -> bool:
        """Whether most of the filled cells are plain numbers."""
        votes = self.sample.columns(columns).read(lambda cell: -1 if number(cell) is None else 1)
        return bool(votes.sum() > 0)

    def holds_ranks(self, j: int) -> bool:
        """Whether at least half of the filled cells are numbers or places, or none is filled."""
        return bool(2 * np.isnan(self.ranks[:, j]).sum() <= (self.sample.codes[:, j] != 0).sum())

    def draws_on(self, j: int, others: Iterable[int]) -> bool:
        """Whether half of a column's names, or of its cells, are found in the other columns."""
        given = map(name_key, self.options.alternatives or ())
        known, own = self.names(i for i in others if i != j).union(given), self.names([j])
        cells = [cell <= known for cell in self.entries[j] if cell]
        return bool(own) and (2 * len(own & known) >= len(own) or 2 * sum(cells) >= len(cells))

    def repeats(self, j: int, others: Iterable[int]) -> float:
        """The share of a column's filled cells with a name that the same row has elsewhere."""
        rows = zip(self.entries[j], *(self.entries[i] for i in others if i != j), strict=True)
        again = [any(own & cell for cell in rest) for own, *rest in rows if own]
        return sum(again) / max(1, len(again))

    def questions(self, columns: Iterable[int]) -> list[list[int]]:
        """The sets of several columns whose titles are parts of one question."""
        groups = defaultdict(list)
        for j in columns:
            short, long = (
                split_title(t[j]) for t in (self.grid.aliases or self.titles, self.titles)
            )
            if short[0] or long[0] or long[1].isdigit():
                groups[name_key(short[0] or long[0])].append(j)
        return [group for group in groups.values() if len(group) > 1]

    def sharing(self, columns: Iterable[int]) -> list[list[int]]:
        """The sets of several columns that are linked by names that they have in common."""
        groups: list[tuple[frozenset[str], list[int]]] = []
        groups.append((frozenset(map(name_key, self.options.alternatives or ())), []))
        for j in columns:
            own = self.names([j])
            linked = [group for group in groups if group[0] & own]
            groups = [group for group in groups if not group[0] & own]
            members = sorted([j, *(i for _, group in linked for i in group)])
            groups.append((own.union(*(names for names, _ in linked)), members))
        return sorted(members for _, members in groups if len(members) > 1)
