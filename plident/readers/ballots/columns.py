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
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.items import Reading
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.titles import KNOWN, matches, split_title
from plident.readers.cells import name_key, names_in, number, plain, rank

SELDOM = 0.2  # of the rows
_SAMPLE_CELLS = 40_000
_FEWEST_ROWS = 200
_PLAIN = re.compile(r"[^,'\"\n]{1,40}")


class Proposal(NamedTuple):
    """Columns that may hold the ballots, how to read them, and what speaks against that."""

    columns: list[int]
    read: Callable[[], Reading]
    objection: str | None = None  # names the doubtful column, and the option that settles it
    is_long: bool = False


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
        known = set(self.titled(*KNOWN))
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
        titles = {j: x for j, x in enumerate(self.titles) if self.titles.count(x) == 1}
        words = (titles[j] if _PLAIN.fullmatch(titles.get(j, "")) else j + 1 for j in columns)
        return f"--{name} '{','.join(map(str, words))}'"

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

    def numbers_rows(self, j: int) -> bool:
        """Whether a column goes up by one from row to row, or is a "#" that leads them upwards."""
        values = self.grid.rows(slice(1000)).numbers(j)
        steps = np.diff(values)
        if self.titles[j] == "#" and j == 0:
            return bool((steps > 0).all() or (np.diff(np.sort(values)) == 1).all())
        return bool(len(values) > (2 if values[0] <= 1 else 5) and (steps == 1).all())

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

    def pointers(self, offer: Sequence[int]) -> dict[str, int]:
        """The ways to point to a column of an offer: its title, ending, letter or number."""
        ways = {"left": 0, "right": 1, "first": 0, "second": 1} if len(offer) == 2 else {}
        ways |= {way: at for at in range(len(offer)) for way in (str(at + 1), chr(ord("a") + at))}
        for at, j in enumerate(offer):
            ways |= {plain(self.titles[j]): at, plain(split_title(self.titles[j])[1]): at}
        return ways

    def questions(self, columns: Iterable[int]) -> list[list[int]]:
        """The sets of several columns whose titles are parts of one question."""
        groups = defaultdict(list)
        for j in columns:
            question, part = split_title(self.titles[j])
            question = split_title((self.grid.aliases or self.titles)[j])[0] or question
            if question or part.isdigit():
                groups[name_key(question)].append(j)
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
