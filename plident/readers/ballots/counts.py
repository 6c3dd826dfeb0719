"""The column that says how many voters cast each row."""

import re

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import EMPTY, Floats, distinct_rows
from plident.readers.ballots.columns import Columns
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.items import Reading
from plident.readers.ballots.titles import COUNT, WEIGHT, matches
from plident.readers.cells import number

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.'’\s]\d{3})+")
_NUMBER_SIGN = re.compile(r"#|n|num|number", re.I)  # over counts, or over the numbers of the rows


def count_column(table: Columns, rest: list[int], found: Reading, *, has_ids: bool) -> list[int]:
    """The column of counts: named, or titled so, or with no header the numbers beside names."""
    titles, options, first = table.titles, table.options, table.grid.rows(found.first_rows)
    unsure = [j for j in rest if table.grid.header is None or _NUMBER_SIGN.fullmatch(titles[j])]
    counts = [j for j in rest if j not in unsure and matches(titles[j], COUNT)]
    if table.grid.header or not options.columns:
        counts += [j for j in unsure if table.is_numeric([j]) and not numbers_rows(table, j)]
    counts = table.roles["count"] or counts
    weights = [j for j in rest if matches(titles[j], WEIGHT) and table.is_numeric([j])]
    for j in () if table.roles["weights"] else weights:
        if counts or has_ids or not (_are_whole(first, j) and _repeats(found) == 0):
            raise InputError(
                f"The column {table.named([j])} may hold survey weights. Give "
                f"{table.option('weights', [j])} if so, {table.option('count', [j])} if it says "
                f"how many voters cast each row, or else {table.option('ignore', [j])}."
            )
        counts = [j]
    if len(counts) > 1:
        raise InputError(f"The columns {table.named(counts)} could hold counts. Pick with --count.")
    if counts and not table.roles["count"]:
        values = _values(first, counts[0])
        if len(values) > 2 and (values == (found.items != EMPTY).sum(axis=1)).all():
            raise _either(table, counts, "The column {} equals the length of every ballot.")
        rises = len(values) > 5 and (np.diff(values) > 0).all()
        if counts[0] in unsure and values.min() > 1 and (rises or _repeats(found) > 1):
            raise _either(table, counts, "The column {} may hold counts, or else ids or the like.")
    is_alone = len(rest) == 1 and rest[0] in table.unknown and not (counts or has_ids)
    if is_alone and not options.columns and _are_whole(first, rest[0]) and _repeats(found) == 0:
        raise _either(table, rest, "No ballot comes twice, so the column {} may count them.")
    return counts


def numbers_rows(table: Columns, j: int) -> bool:
    """Whether a column goes up by one from row to row, or is a "#" that leads them upwards."""
    values = _values(table.grid.rows(slice(1000)), j)
    steps = np.diff(values)
    if table.titles[j] == "#" and j == 0:
        return bool((steps > 0).all() or (np.diff(np.sort(values)) == 1).all())
    return bool(len(values) > (2 if values[0] <= 1 else 5) and (steps == 1).all())


def read_counts(column: Grid) -> Floats:
    """The whole number in each row."""
    # Beside plain numbers, 1.200 and 1,200 can only be twelve hundred.
    has_plain = any(label.isdigit() for label in column.used().values())

    def parse(label: str) -> float:
        if _THOUSANDS.fullmatch(label):
            if not has_plain and number(label) is not None:
                raise InputError(f"the count {quoted(label)} is ambiguous. Write only its digits.")
            return min(float(re.sub(r"\D", "", label)), 1e15)
        value = number(label)
        if value is None or not 0 <= value < 1e15 or not value.is_integer():
            raise InputError(
                f"{quoted(label)} is not a count. Write a whole number, 0 or more, or give the "
                "column to --weights or --ignore."
            )
        return value

    column.refuse(column.codes == 0, lambda _: "the count is empty. Fill it in.")
    return column.read(parse)[:, 0]


def _values(grid: Grid, j: int) -> Floats:
    return grid.columns([j]).read(lambda cell: number(cell) or 0)[:, 0]


def _are_whole(grid: Grid, j: int) -> bool:
    values = _values(grid, j)
    return bool((values >= 1).all() and not (values % 1).any())


def _repeats(found: Reading) -> int:
    """The rows that are the same as an earlier one. A tally has none."""
    cells = found.items if found.places is None else np.hstack([found.items, found.places])
    return len(cells) - len(distinct_rows(cells)[0])


def _either(table: Columns, column: list[int], problem: str) -> InputError:
    count, ignore = (table.option(name, column) for name in ("count", "ignore"))
    return InputError(f"{problem.format(table.named(column))} Give {count} or {ignore}.")
