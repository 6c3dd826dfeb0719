"""Any table as a grid under its header, without titles, comments and totals."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from io import IOBase
from itertools import chain, islice
from typing import Any

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.ballots.entries import spelled_out
from plident.readers.ballots.grid import Grid, check_cells
from plident.readers.ballots.heading import Cells, find_heading
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.titles import is_numbered, names_places, place_in
from plident.readers.cells import is_summary, number
from plident.readers.frames import NEXT, TIE, cell_text, is_frame, is_records
from plident.readers.source import Source
from plident.readers.tables import Row, skipped, stream_table

_SAMPLE_ROWS = 1000
_FOOTNOTE = re.compile(r"(sources?|notes?): .*|(exported|generated|printed) (on|by|from) .*", re.I)
_BRACED = re.compile(r"\{[^{}]*\}")
_APOSTROPHE = re.compile(r"^'(?=[=+@-])")  # stops a spreadsheet from running a name as a formula


def grid_of(source: Any, options: ReadOptions) -> tuple[Grid, list[str]]:
    """The table's ballots under their header, and notes."""
    if not (isinstance(source, Source | np.ndarray) or is_frame(source)):
        if isinstance(source, bytes | Mapping | IOBase) or not isinstance(source, Iterable):
            raise InputError(f"{quoted(source)} is not a table. Give rows, or a file's path.")
        source = list(source)
    if not (isinstance(source, Source) or is_frame(source) or is_records(source)):
        return replace(_bare(source).cleaned(options.alternatives), is_bare=True), []
    table, every = stream_table(source)
    if table.header is not None:
        grid = Grid.of_rows(f"{table.name}, row", every).cleaned(options.alternatives)
        return replace(grid, header=tuple(table.header)), []
    unused: list[int] = []
    rows = _without_comments(_whole_cells(source, table.separator, every), table.separator, unused)
    first = list(islice(rows, _SAMPLE_ROWS))
    named = chain(options.columns, *options.roles.values())
    top, headers, start = find_heading([row.cells for row in first], named)
    if start == len(first):
        raise InputError(f"{source.name} has no ballots. Check that it was saved.")
    unused += [row.line for row in first[:top]]
    body: Iterable[Row] = chain(first[start:], rows)
    if heading := [row.cells for row in first[top:start] if None in map(number, row.cells)]:
        body = (row for row in body if row.cells not in heading)  # as in files joined end to end
    grid = Grid.of_rows(f"{source.name}, line", body).cleaned(options.alternatives)
    if source.is_workbook or "'" in source.text:
        grid = replace(grid, labels=[_APOSTROPHE.sub("", label) for label in grid.labels])
    while len(grid.lines) > 1 and _is_footer(grid):
        unused.append(int(grid.lines[-1]))
        grid = grid.rows(slice(-1))
    return _under(headers, grid), [*table.notes, *skipped(unused, "a title, a comment or a total")]


def _bare(data: Any) -> Grid:
    """From an array, or from a list of ballots."""
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "iuf":
        check_cells(*data.shape)
        values = np.unique(np.asarray(data))
        codes = np.searchsorted(values, np.asarray(data)).astype(np.int32) + 1
        codes[np.ma.getmaskarray(data)] = 0
        return Grid("Row", ["", *map(cell_text, values.tolist())], codes, np.arange(len(data)) + 1)
    are_texts = all(isinstance(row, str) for row in data)

    def cells(line: int, row: object) -> Cells:
        if isinstance(row, str):
            return [row.strip()] if are_texts else spelled_out(row)
        if row is not None and (isinstance(row, Set | Mapping) or not isinstance(row, Iterable)):
            raise InputError(f"Row {line}: {quoted(row)} is not a ballot. Give each as a list.")
        return [] if row is None else [cell_text(x).replace(NEXT, TIE).strip(TIE) for x in row]

    return Grid.of_rows("Row", ((line, cells(line, row)) for line, row in enumerate(data, 1)))


def _whole_cells(source: Source, separator: str | None, rows: Iterator[Row]) -> Iterator[Row]:
    """Put together what the separator split: a tie such as {B,C}, or a text such as "A > B"."""
    if separator == " ":
        first = list(islice(rows, 1))
        rows = chain(first, rows)
        is_one_place = any(place_in(" ".join(row.cells)) == ("", 1) for row in first)
        if is_one_place or re.search("^[^#].*[>≻]", source.text, re.M):
            return (Row(row.line, [" ".join(row.cells)]) for row in rows)
    if separator is not None and "{" in source.text:
        return (Row(row.line, _join_ties(row.cells)) for row in rows)
    return rows


def _join_ties(cells: Cells) -> Cells:
    return _BRACED.sub(lambda tie: tie[0].replace("\0", ","), "\0".join(cells)).split("\0")


def _without_comments(
    rows: Iterator[Row], separator: str | None, doubtful: list[int]
) -> Iterator[Row]:
    """A comment that is split like a ballot may be one, so its line is added to `doubtful`."""
    first = list(islice(rows, _SAMPLE_ROWS))
    names = {cell for row in first for cell in row.cells[1:]}
    for row in chain(first, rows):
        lead = row.cells[0]
        if not lead.startswith(("#", "```")):
            yield row
        elif separator == " " or len(row.cells) == 1:
            if lead in names - {"#"} or not re.match("#( |$)|```", lead):
                yield row
        elif lead in names or not lead.startswith("# ") or names_places(row.cells):
            yield row
        else:
            doubtful.append(row.line)


def _is_footer(grid: Grid) -> bool:
    codes = [code for code in grid.codes[-1] if code]
    text = [grid.labels[code] for code in codes]
    if not text or not (is_summary(text[0]) or _FOOTNOTE.fullmatch(" ".join(text))):
        return False
    return codes[0] not in grid.codes[:-1]  # or else it is an alternative


def _under(headers: list[Cells], grid: Grid) -> Grid:
    if not headers:
        return grid
    headers = [[_APOSTROPHE.sub("", title) for title in header] for header in headers]
    width = len(headers[0])
    first_column = grid.rows(slice(_SAMPLE_ROWS)).cells(0)
    if grid.width == width + 1 and len(first_column) > 1 and is_numbered(first_column):
        width += 1  # R leaves the column of row names without a title
        headers = [["", *header] for header in headers]
    if (beyond := grid.codes[:, width:].any(axis=1)).any():
        problem = f"there are more cells than the {width} titles. Add a title."
        raise grid.error(int(beyond.argmax()), problem)
    codes = np.pad(grid.codes[:, :width], ((0, 0), (0, max(0, width - grid.width))))
    aliases = tuple(headers[0]) if len(headers) > 1 else ()
    return replace(grid, codes=codes, header=tuple(headers[-1]), aliases=aliases)
