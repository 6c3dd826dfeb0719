"""Cells as rows of alternatives, which they give by name or by number."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np

from plident.errors import InputError
from plident.model.numbers import counted, listing, quoted
from plident.model.orders import EMPTY, Flags, Integers, check_alternatives, distinct_rows
from plident.notes import Doubt
from plident.readers.ballots.grid import Grid, check_cells
from plident.readers.ballots.options import Names, ReadOptions
from plident.readers.cells import is_fault, name_key, number, tied

_FEWEST_ROWS = 6  # in which names can be expected to recur
_OFTEN = 5  # cells. Beside names that are this common, a lone one may be a slip or a footnote
_MOST_STRAYS = 3  # rows. More are write-ins

Index = tuple[Names, dict[str, int], list[str]]  # the names, where each entry stands, and notes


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
    def has_sets(self) -> bool:
        """Whether the ballots list different sets of alternatives."""
        return bool((np.sort(self.items, axis=1) != np.sort(self.items[0])).any())

    def sets_of(self, groups: Integers) -> Integers:
        """How many different sets of alternatives the ballots of each group list."""
        sets = distinct_rows(np.sort(self.items, axis=1))[1]
        return np.bincount(groups[distinct_rows((groups * len(sets) + sets)[:, None])[0]])


def read_items(
    grid: Grid, given: Names | None, *, numbered: bool = False, ties: bool = True
) -> Reading:
    """Read cells that are names or, if `numbered`, positions in the list of alternatives."""
    labels = grid.used()
    alone = {name_key(name) for name in given or labels.values() if "|" not in name}
    cells = {code: _members(label, alone) if ties else [label] for code, label in labels.items()}
    entries, times = Counter[str](), np.bincount(grid.codes.ravel()).tolist()
    for code, members in cells.items():
        entries.update({name: times[code] for name in members if name != "0" or not ties})
    are_given = given and set(entries) <= set(given) and given[:2] != ("1", "2")
    find = _by_number if numbered and not are_given else _by_name
    names, index, notes = find(grid, entries, given)
    size = max(map(len, cells.values()), default=1) or 1
    check_cells(len(grid.codes), grid.width * size)
    items = np.full((len(grid.labels), size), EMPTY, np.int16)
    for code, members in cells.items():
        for at, entry in enumerate(members):
            if is_fault(entry):
                grid.refuse(
                    grid.codes == code, f"{quoted(entry)} is a formula that failed. Mend it."
                )
            if (item := index.get(entry, index.get(name_key(entry)))) is None:
                problem = f"{quoted(entry)} is not one of the {len(names)} alternatives, "
                problem += f"{listing(names)}. Correct it, or list them all with --alternatives."
                raise grid.error(int((grid.codes == code).any(axis=1).argmax()), problem)
            items[code, at] = item
    items, slots = items[grid.codes].reshape(len(grid.codes), -1), np.arange(grid.width * size)
    places = None if size == 1 else np.broadcast_to((slots // size).astype(np.int32), items.shape)
    return Reading(items, places, names, notes)


def _members(cell: str, alone: set[str]) -> list[str]:
    """An overvote A|B is a tie, if A or B stands alone somewhere. Otherwise it is a name."""
    parts = [part.strip() for part in cell.split("|") if part.strip()]
    return parts if "|" in cell and alone & set(map(name_key, parts)) else tied(cell)


def _by_name(_: Grid, entries: Counter[str], given: Names | None) -> Index:
    """Of the spellings of one name, the commonest stands for all."""
    commonest_last = sorted(entries, key=lambda entry: (-entries[entry], entry), reverse=True)
    spellings = {name_key(entry): entry for entry in commonest_last}
    check_alternatives(len(given or spellings))
    names = given or tuple(sorted(spellings.values(), key=_natural))
    index = {"0": EMPTY} | {name_key(name): i for i, name in enumerate(names)}
    index |= {name: i for i, name in enumerate(names)}
    respelt = sorted(x for x in entries if x not in names and name_key(x) in index)
    pairs = [f"{quoted(x)} as {quoted(names[index[name_key(x)]])}" for x in respelt]
    return names, index, [f"Read {listing(pairs, 3)}."] if pairs else []


def _by_number(grid: Grid, entries: Counter[str], given: Names | None) -> Index:
    """0 is an alternative, as numpy numbers them, if it comes before others. Else it is empty."""
    values = grid.read(lambda label: min(abs(number(label) or 0), 1e9) + 1, np.float32)
    is_zero = values == 1
    precedes = (is_zero[:, :-1] & (values[:, 1:] > 1)).any()
    first = 0 if precedes and is_zero.sum(axis=1).max() == 1 and values.max() <= grid.width else 1
    # Past the number of columns, a gap in the numbers is more likely a typing error than not.
    m, numbers = len(given) if given else grid.width, {x: number(x) for x in (*entries, "0")}
    while not given and m + first in numbers.values():
        m += 1
    index = {
        x: int(n) - first for x, n in numbers.items() if n is not None and n in range(m + first)
    }
    names = given or tuple(str(i + first) for i in range(m))
    return names, index, [] if first else ["The alternatives are numbered from 0."]


def _natural(name: str) -> list[tuple[int, str]]:
    """Sorts "item 2" before "item 10"."""
    parts = re.split(r"([0-9]+)", name_key(name))
    return [(len(part) if i % 2 else 0, part) for i, part in enumerate(parts)]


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
    is_sure = len(items) < _FEWEST_ROWS or grid.is_bare or options.columns or options.alternatives
    if is_sure or np.bincount(items.ravel() + 1)[1:].min() > max(_MOST_STRAYS, items.shape[1]):
        return
    times = np.bincount(items[(items != EMPTY) & ~repeated(items)], minlength=len(names))
    is_copy = (items == items[0]).all(axis=1)  # as the header is, in files that were joined
    if grid.header is None and is_copy.sum() <= _MOST_STRAYS:
        times[items[0][items[0] != EMPTY]] -= is_copy.sum() - 1
    is_lone = np.append(times == 1, False)[items]
    lengths = (items != EMPTY).sum(axis=1)
    is_stray = is_lone.any(axis=1) & (is_lone.sum(axis=1) == lengths)
    has_others = is_lone[~is_stray].any()  # as write-ins and rare entrants give
    # A title or a footnote stands at an end. Between other votes for one name, it is a write-in.
    are_votes = 1 in lengths[~is_stray] and lengths[is_stray].max(initial=1) == 1
    is_at_an_end = is_stray[-1] or (is_stray[0] and grid.header is None)
    is_doubtful = not has_others and (is_at_an_end or not are_votes)
    if (0 < is_stray.sum() <= _MOST_STRAYS and is_doubtful) or (times == 1).mean() > 0.9:
        name = quoted(names[items[is_lone][0]])
        problem = f"{name} is in no other row, so it may be no name. Remove the row, or"
        raise grid.error(int(is_lone.any(axis=1).argmax()), f"{problem} see --columns.")
    if is_stray.any() or (is_lone.any() and np.median(times) >= _OFTEN):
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


def keep_best_places(found: Reading, given: Names | None) -> None:
    """Strike out each name that its row has ranked before, as a returning officer does."""
    again = repeated(found.items)
    if rows := int(again.any(axis=1).sum()):
        item = np.bincount(found.items[again]).argmax()
        name, is_it = quoted(found.alternatives[item]), found.items == item
        if len(again) > 2 and again.all(axis=0).any():
            raise InputError("One column always repeats a name of its row. See --chosen.")
        precedes = is_it[:, :-1] & ~is_it[:, 1:] & (found.items[:, 1:] != EMPTY)
        if not given and 10 * (precedes.sum() + is_it[:, 0].sum()) < (is_it & again).sum() > 2:
            raise InputError(
                f"{name} fills the last places of many rows, so it may stand for no answer. Empty "
                "its cells, or list all names with --alternatives and, if it is none, --drop it."
            )
        found.items[again] = EMPTY
        note = (
            f"A name is ranked twice in {counted(rows, 'row')}, and keeps its best place. It is "
            f"most often {name}: if that stands for no answer, empty its cells."
        )
        found.notes.append(Doubt(note))
