"""A whole ballot in one cell, such as "B > C > A" or "B;C;A"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, combinations

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.ballots.columns import Columns, Proposal
from plident.readers.ballots.items import Reading
from plident.readers.ballots.layouts.orderings import read_orderings, read_places
from plident.readers.ballots.layouts.rankings import WHICH_WAY, read_rankings
from plident.readers.ballots.titles import split_title
from plident.readers.cells import LISTED, NEXT, name_key, plain, spelled_out, tied

_MARKS = (">", ";", ",", "|", " ")
_MARKUP = re.compile(r"[*^]\s*\d+$|^\d+\s*[*:]|\|\||</?\w|[≥≽⪰]|\b[0-9a-f]{12,}\b")
_MOST_COMPARED = 12  # places of a cell


def propose(table: Columns) -> Iterator[Proposal]:
    """Each column whose cells list the same names in different orders."""
    for j in table.free:
        if not table.holds_ranks(j) and (mark := _mark(table, j)):
            remedy = f"give {table.option('columns', [j])} to read the column as it is."
            objection = next((f"{doubt}, or {remedy}" for doubt in _doubts(table, j, mark)), None)
            yield Proposal([j], partial(read_written, table, j), objection)


def read_written(table: Columns, j: int) -> Reading:
    """Read a column of whole ballots, or of first choices."""
    mark, options = _mark(table, j), table.options
    grid = table.grid.split(j, partial(spelled_out, mark=mark or ";"))
    if grid.width == 1 and table.holds_ranks(j):
        return read_orderings(table, [j])
    places = replace(table, grid=grid, free=list(range(grid.width)))
    is_numeric = places.is_numeric(places.free)
    if is_numeric and mark != ">" and options.rows is None:
        raise InputError(f"Each cell under {table.named([j])} lists numbers. {WHICH_WAY}")
    if options.rows == "ranking":
        found = read_rankings(replace(places, grid=grid.cleaned(None)), places.free)
    else:
        found = read_places(grid, options, numbered=is_numeric and bool(options.alternatives))
    found.notes.insert(0, f"Each cell of the column {table.named([j])} was read as a ballot.")
    return found


def _lists(table: Columns, j: int, mark: str) -> list[list[tuple[str, ...]]]:
    """The places of each distinct cell that has several."""
    cells = sorted(set(table.sample.cells(j)))
    lists = ([tuple(tied(place)) for place in spelled_out(cell, mark)] for cell in cells)
    return [list(filter(None, places)) for places in lists if len(places) > 1]


def _mark(table: Columns, j: int) -> str | None:
    """What separates the places. Boxes that were ticked, by contrast, keep one order."""
    cells = set(table.sample.cells(j)) - {""}
    if any(NEXT in cell for cell in cells):
        return None if any("': " in cell for cell in cells) else ">"  # records are no names
    for mark in _MARKS:
        lists = _lists(table, j, mark)
        is_plain = mark == ">" or (mark == "," and all(map(LISTED.fullmatch, cells)))
        if is_plain and 3 * len(lists) >= len(cells) > 0:
            return mark
        pairs = {pair for places in lists for pair in combinations(places[:_MOST_COMPARED], 2)}
        # Between commas or spaces, as in prose, names must recur often, and never within a cell.
        names, has_repeats = list(chain(*lists)), any(len(set(x)) < len(x) for x in lists)
        is_prose = mark in ", " and (has_repeats or len(names) < 3 * len(set(names)))
        if any((b, a) in pairs for a, b in pairs if a != b) and not is_prose:
            return mark
    return None


def _doubts(table: Columns, j: int, mark: str) -> Iterator[str]:
    """What else the lists may be, and what to do if so."""
    under, cells = f"Under {table.named([j])},", set(table.sample.cells(j)) - {""}
    for name in chain(_more_than_names(table, j, mark), (x for x in sorted(cells) if ">=" in x)):
        yield (
            f"{under} {quoted(name)} is more than a name. Write a ballot as B > C > A, with any "
            "count in a column of its own"
        )
    names = {name_key(name) for places in _lists(table, j, mark) for name in chain(*places)}
    titled = [i for i in table.free if name_key(split_title(table.titles[i])[1]) in names]
    if mark != ">" and len(titled) == len(names):
        yield (
            f"{under} the order may be only that of display, since each name has a column too. "
            f"Give {table.option('columns', titled)} if those hold ranks"
        )
    if all(cell.endswith(";") for cell in cells) and len({x.count(";") for x in cells}) > 2:
        yield f"{under} lists of any length end in ';', as ticked boxes do. Pick another column"


def _more_than_names(table: Columns, j: int, mark: str) -> Iterator[str]:
    """A count, a number or a bracket that sticks to names makes the places draw on other sets."""
    lists = [list(chain(*places)) for places in _lists(table, j, mark) if places]
    yield from filter(_MARKUP.search, chain(*lists))
    for end in (0, -1):
        outer = {places[end] for places in lists}
        inner = {name for places in lists for name in (places[:-1] if end else places[1:])}
        padded = {f" {plain(name)} " for name in inner}
        stuck = [x for x in sorted(outer - inner)[:50] if any(n in f" {plain(x)} " for n in padded)]
        if len(stuck) > 1:
            yield stuck[0]
