"""A table of ballots before it is understood: each distinct cell once, and a matrix of codes."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import Flags, Floats, Integers, distinct_rows
from plident.readers.cells import is_unmarked, number

MAX_CELLS = 200_000_000
_ROWS_TESTED = 1000
_BATCH = 200  # rows. More would outlive the young generation of the garbage collector


@dataclass(frozen=True)
class Grid:
    """Rows of cells under an optional header. Every blank has the code 0."""

    where: str  # such as "votes.csv, line"
    labels: list[str]
    codes: Integers  # into `labels`
    lines: Integers
    header: tuple[str, ...] | None = None
    aliases: tuple[str, ...] = ()  # a second title for each column, as Qualtrics writes
    is_bare: bool = False  # a list or an array from Python, which holds nothing but ballots

    @classmethod
    def of_rows(cls, where: str, rows: Iterable[tuple[int, Sequence[str]]]) -> "Grid":
        """From line numbers and cells. Short rows are filled with blanks."""
        known: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        cells, lines, widths = array("i"), array("q"), array("i")
        rows = iter(rows)
        while batch := list(islice(rows, _BATCH)):
            numbers, texts = zip(*batch, strict=True)
            cells.fromlist([*map(known.__getitem__, chain.from_iterable(texts))])
            lines.extend(numbers)
            widths.extend(map(len, texts))
        width = max(widths, default=0)
        check_cells(len(lines), width)
        codes = np.zeros((len(lines), width), np.int32)
        codes[np.arange(width) < np.array(widths)[:, None]] = cells
        return cls(where, list(known), codes, np.array(lines))

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    def columns(self, indices: Sequence[int]) -> "Grid":
        """Only these columns."""
        header = None if self.header is None else tuple(self.header[j] for j in indices)
        return replace(self, codes=self.codes[:, list(indices)], header=header, aliases=())

    def rows(self, indices: Integers | slice) -> "Grid":
        """Only these rows."""
        return replace(self, codes=self.codes[indices], lines=self.lines[indices])

    def split(self, column: int, parts: Callable[[str], list[str]]) -> "Grid":
        """A column for each part of the cells of one."""
        used, which = np.unique(self.codes[:, column], return_inverse=True)
        each = Grid.of_rows(self.where, ((0, parts(self.labels[code])) for code in used.tolist()))
        width = np.flatnonzero(each.codes.any(axis=0)).max(initial=0) + 1
        return replace(each, codes=each.codes[which, :width], lines=self.lines)

    def groups(self, columns: Sequence[int]) -> Integers:
        """Numbers the distinct rows of these columns, in order of appearance."""
        first, group = distinct_rows(self.codes[:, list(columns)])
        return np.asarray(np.argsort(np.argsort(first))[group])

    def cells(self, column: int) -> list[str]:
        """The text of one column."""
        return list(map(self.labels.__getitem__, self.codes[:, column].tolist()))

    def numbers(self, column: int) -> Floats:
        """The numbers of one column, with 0 for any other cell."""
        return self.columns([column]).read(lambda cell: number(cell) or 0)[:, 0]

    def used(self) -> dict[int, str]:
        """The labels that occur and are not blank, by code."""
        occurs = np.zeros(len(self.labels), bool)
        occurs[self.codes] = True
        return {code: self.labels[code] for code in np.flatnonzero(occurs).tolist() if code}

    def read(self, parse: Callable[[str], float], dtype: type = np.float64) -> Floats:
        """`parse` of each cell, and 0 for a blank. Its error gains the place of the first cell."""
        values: Floats = np.zeros(len(self.labels), dtype)
        for code, label in self.used().items():
            try:
                values[code] = parse(label)
            except InputError as error:
                self.refuse(self.codes == code, str(error))
        return np.asarray(values[self.codes])

    def refuse(self, cells: Flags, problem: str) -> None:
        """Raise an error about the first row with one of these cells, if there is one."""
        if cells.any():
            raise self.error(int(cells.any(axis=1).argmax()), problem)

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.where} {self.lines[row]}: {problem}")

    def cleaned(self, names: Sequence[str] | None) -> "Grid":
        """With one code for 12 and 12.0, and one for all blanks but those among the given names."""
        labels, merged = list(self.labels), np.arange(len(self.labels), dtype=np.int32)
        usual = enumerate(map(_usual_spelling, labels))
        changed = [(code, x) for code, x in usual if x != labels[code] or not x]
        known = {x: code for code, x in enumerate(labels)} | {"": 0} if changed[1:] else {}
        for code, spelling in (
            pair for pair in changed[1:] if labels[pair[0]] not in (names or ())
        ):
            if not (spelling or names):
                self._refuse_name_like_a_blank(code)
            merged[code], labels[code] = known.setdefault(spelling, code), spelling
        return replace(self, labels=labels, codes=merged[self.codes]) if known else self

    def _refuse_name_like_a_blank(self, code: int) -> None:
        """A name stands once on most ballots, and often before another that its column has too."""
        codes = self.codes[:_ROWS_TESTED]
        is_it, n = codes == code, len(codes)
        nexts = ((codes[i, j + 1], codes[:, j]) for i, j in np.argwhere(is_it[:, :-1]))
        labels = (self.labels[after] for after, column in nexts if after in column)
        is_once = n > 2 and 2 * (is_it.sum(axis=1) == 1).sum() > n and is_it.any(axis=0).sum() > 1
        if is_once and 4 * sum(number(x) is None and not is_unmarked(x) for x in labels) > n:
            self.refuse(
                is_it,
                f"{quoted(self.labels[code])} means no answer, yet stands once on most ballots, "
                "as a name does. List the names with --alternatives, with it or without it.",
            )


def firsts(groups: Integers | None) -> Integers | slice:
    """The first row of each group. With no groups, every row."""
    return slice(None) if groups is None else np.unique(groups, return_index=True)[1]


def check_cells(rows: int, width: int) -> None:
    """Refuse a table that is empty or too large to hold."""
    if rows * width == 0:
        raise InputError("There are no ballots. Give at least one row that is filled.")
    if rows * width > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of up to {width:,} cells is past the limit of {MAX_CELLS:,} cells. "
            "Merge equal rows under a count column, or take a sample."
        )


def _usual_spelling(label: str) -> str:
    digits = label.removesuffix(".0")
    if digits.isdecimal():
        return unicodedata.normalize("NFKC", digits)
    return "" if is_unmarked(label) else label
