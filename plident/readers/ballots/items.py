"""Cells as rows of alternatives."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from plident.errors import InputError
from plident.model.numbers import counted, listing, quoted
from plident.model.orders import EMPTY, Flags, Integers, distinct_rows
from plident.notes import Doubt
from plident.readers.ballots.entries import tied
from plident.readers.ballots.grid import Grid, check_cells
from plident.readers.ballots.names import by_name, by_number
from plident.readers.ballots.options import Names, ReadOptions
from plident.readers.cells import name_key

_FEWEST_ROWS = 6  # in which names can be expected to recur
_OFTEN = 5  # cells. Beside names that are this common, a lone one may be a slip or a footnote
_MOST_STRAYS = 3  # rows. More are write-ins


class Reading(NamedTuple):
    """A row of alternatives for each ballot, and the place of each."""

    items: Integers
    places: Integers | None  # None if each column is a place
    alternatives: Names
    notes: list[str]
    partial: str | None = None  # if the input says
    rows: str | None = None  # "ordering" or "ranking", for numbers that allow both
    counts: Integers | None = None
    ballot_of: Integers | None = None  # each row's ballot, if a ballot takes several rows

    @property
    def first_rows(self) -> Integers | slice:
        """The first row of each ballot."""
        if self.ballot_of is None:
            return slice(None)
        return np.unique(self.ballot_of, return_index=True)[1]

    def sets_of(self, groups: Integers) -> Integers:
        """How many different sets of alternatives the ballots of each group list."""
        sets = distinct_rows(np.sort(self.items, axis=1))[1]
        return np.bincount(np.unique(groups * len(sets) + sets) // len(sets))


def read_items(
    grid: Grid, options: ReadOptions, *, numbered: bool = False, ties: bool = True
) -> Reading:
    """Read cells that are names or, if `numbered`, positions in the list of alternatives."""
    given, labels = options.alternatives, grid.used()
    split = _splitter(given or tuple(labels.values())) if ties else lambda cell: [cell]
    cells = {code: split(label) for code, label in labels.items()}
    entries, times = Counter[str](), np.bincount(grid.codes.ravel()).tolist()
    for code, names in cells.items():
        entries.update(dict.fromkeys(names, times[code]))
    if ties:
        del entries["0"]  # an empty place, unless it was given
    notes: list[str] = []
    are_given = given and set(entries) <= set(given) and given[:2] != ("1", "2")
    if numbered and not are_given:
        alternatives, find = by_number(grid, list(entries), given, notes)
    else:
        alternatives, find = by_name(entries, given, notes)

    size = max(map(len, cells.values()), default=1) or 1
    check_cells(len(grid.codes), grid.width * size)
    items = np.full((len(grid.labels), size), EMPTY, np.int16)
    for code, names in cells.items():
        try:
            items[code, : len(names)] = list(map(find, names))
        except InputError as error:
            raise grid.error(int((grid.codes == code).any(axis=1).argmax()), str(error)) from None
    items, slots = items[grid.codes].reshape(len(grid.codes), -1), np.arange(grid.width * size)
    places = None if size == 1 else np.broadcast_to((slots // size).astype(np.int32), items.shape)
    return Reading(items, places, alternatives, notes)


def _splitter(names: Names) -> Callable[[str], list[str]]:
    """An overvote A|B is a tie, if A or B stands alone somewhere. Otherwise it is a name."""
    alone = {name_key(name) for name in names if "|" not in name}

    def split(cell: str) -> list[str]:
        parts = [part.strip() for part in cell.split("|") if part.strip()]
        return parts if "|" in cell and alone & set(map(name_key, parts)) else tied(cell)

    return split


def check_names(grid: Grid, found: Reading, options: ReadOptions) -> None:
    """A name recurs, and has one spelling."""
    items, names, alike = found.items, found.alternatives, defaultdict(list)
    for i, name in enumerate(names):
        if not name.isascii() and sum(c.isascii() and c.isalpha() for c in name) > 1:
            alike[name.encode("ascii", "ignore")].append(i)
    for a, b in (pair for group in alike.values() for pair in combinations(group[:5], 2)):
        if (
            not options.alternatives
            and not ((items == a).any(axis=1) & (items == b).any(axis=1)).any()
        ):
            raise InputError(
                f"{quoted(names[a])} and {quoted(names[b])} differ only outside ASCII and never "
                "share a row, so they may be one name in two encodings. Save the whole file as "
                "UTF-8 or, if they are two, list all names with --alternatives."
            )
    if len(items) < _FEWEST_ROWS or grid.is_bare or options.columns or options.alternatives:
        return
    times = np.bincount(items[(items != EMPTY) & ~repeated(items)], minlength=len(names))
    is_copy = (items == items[0]).all(axis=1)  # as the header is, in files that were joined
    if grid.header is None and is_copy.sum() <= _MOST_STRAYS:
        times[items[0][items[0] != EMPTY]] -= is_copy.sum() - 1
    is_lone = np.append(times == 1, False)[items]
    strays = np.flatnonzero(is_lone.any(axis=1) & (is_lone | (items == EMPTY)).all(axis=1))
    has_others = is_lone.any(axis=1).sum() > len(strays)  # as write-ins and rare entrants give
    if (0 < len(strays) <= _MOST_STRAYS and not has_others) or (times == 1).mean() > 0.9:
        name = quoted(names[items[is_lone][0]])
        problem = f"{name} is in no other row, so it may be no name. Remove the row, or"
        raise grid.error(int(is_lone.any(axis=1).argmax()), f"{problem} see --columns.")
    if is_lone.any() and np.median(times) >= _OFTEN:
        slips = listing([quoted(names[i]) for i in np.flatnonzero(times == 1)])
        found.notes.append(Doubt(f"Only one cell has {slips}. Correct a slip, or use --drop."))


def repeated(items: Integers) -> Flags:
    """Which entries name an alternative that stands earlier in the same row."""
    ordered = np.sort(items, axis=1)
    again = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != EMPTY)
    rows, slots = np.nonzero(again)
    having, which = np.unique(rows, return_inverse=True)
    flags = np.zeros(items.shape, bool)
    flags[rows, np.argsort(items[having], axis=1, kind="stable")[which, slots + 1]] = True
    return flags


def refuse_repeats(grid: Grid, found: Reading) -> None:
    """Raise an error about the first row that has an alternative twice."""
    if (again := repeated(found.items)).any():
        row, column = np.unravel_index(again.argmax(), again.shape)
        name = quoted(found.alternatives[found.items[row, column]])
        problem = f"the alternative {name} is on this ballot twice. Keep one of its places"
        raise grid.error(int(row), f"{problem}, or --ignore a column that is no place.")


def keep_best_places(found: Reading) -> None:
    """Strike out each name that its row has ranked before, as a returning officer does."""
    again = repeated(found.items)
    if rows := int(again.any(axis=1).sum()):
        name = quoted(found.alternatives[np.bincount(found.items[again]).argmax()])
        if len(again) > 2 and again.all(axis=0).any():
            raise InputError("One column always repeats a name of its row. See --chosen.")
        found.items[again] = EMPTY
        note = (
            f"A name is ranked twice in {counted(rows, 'row')}, and keeps its best place. It is "
            f"most often {name}: if that stands for no answer, empty its cells."
        )
        found.notes.append(Doubt(note))
