"""Any table as a grid under its header, without titles, comments and totals."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from io import IOBase
from itertools import accumulate, chain, islice, zip_longest
from typing import Any

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.ballots.grid import Grid, check_cells
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.titles import WINNER, is_header, is_numbered, matches, place_in
from plident.readers.cells import (
    NEXT,
    TIE,
    cell_text,
    is_summary,
    is_unmarked,
    name_key,
    names_in,
    number,
    plain,
    rank,
    spelled_out,
)
from plident.readers.source import Source
from plident.readers.tables import Row, is_frame, is_records, skipped, stream_table

Cells = list[str]

_SAMPLE_ROWS = 1000
_MOST_TITLE_ROWS = 20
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
    grid, unused = _of_file(source, table.separator, every, options)
    return grid, [*table.notes, *skipped(unused, "a title, a comment or a total")]


def _of_file(
    source: Source, separator: str | None, every: Iterator[Row], options: ReadOptions
) -> tuple[Grid, list[int]]:
    """The grid, and the lines that were passed over."""
    unused: list[int] = []
    rows = _whole_cells(source, separator, every)
    if source.is_workbook or "#" in source.text or "`" in source.text:
        rows = _without_comments(rows, separator, unused)
    first = _with_parts_joined(list(islice(rows, _SAMPLE_ROWS)))
    top, start = _heading([row.cells for row in first], options)
    headers = [row.cells for row in first[top:start] if "ImportId" not in row.cells[0]]
    if start == len(first):
        raise InputError(f"{source.name} has no ballots. Check that it was saved.")
    if top and not headers and " " not in " ".join(first[top - 1].cells):
        problem = "this may be a title or a ballot. Remove it, or add a header such as 1st,2nd"
        raise InputError(f"{source.name}, line {first[top - 1].line}: {problem}.")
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
    return _under(headers, grid), unused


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
        joined = ((line, _BRACED.sub(_commas, "\0".join(cells))) for line, cells in rows)
        return (Row(line, text.split("\0")) for line, text in joined)
    return rows


def _commas(tie: re.Match[str]) -> str:
    return tie[0].replace("\0", ",")


def _without_comments(
    rows: Iterator[Row], separator: str | None, doubtful: list[int]
) -> Iterator[Row]:
    """A comment that is split like a ballot may be one, so its line is added to `doubtful`."""
    first = list(islice(rows, _SAMPLE_ROWS))
    names = {cell for row in first for cell in row.cells[1:]} - {"#"}
    for row in chain(first, rows):
        lead = row.cells[0]
        is_split = len(row.cells) > 1 and separator != " "
        is_comment = lead.startswith(("# ", "```")) or (lead == "#" and not is_split)
        if not is_comment or lead in names or (is_split and is_header(row.cells)):
            yield row
        elif is_split:
            doubtful.append(row.line)


def _with_parts_joined(rows: list[Row]) -> list[Row]:
    """SurveyMonkey writes a question over its first column alone, and the parts in a second row."""
    if len(rows) < 3 or rows[1].cells[0] or any(number(x) is not None for x in rows[1].cells):
        return rows
    questions, parts = zip(*zip_longest(rows[0].cells, rows[1].cells, fillvalue=""), strict=True)
    start = next(j for j, part in enumerate(parts) if part)
    if all(questions) or not all(questions[: start + 1]):
        return rows
    spread: Iterable[str] = accumulate(questions, lambda before, own: own or before)
    titles = [f"{x} - {part}" if part else x for x, part in zip(spread, parts, strict=True)]
    return [Row(rows[0].line, titles), *rows[2:]]


def _heading(rows: list[Cells], options: ReadOptions) -> tuple[int, int]:
    """Where the rows of the header start and end. Titles stand above it, and are narrow."""
    named = set(map(name_key, chain(options.columns, *options.roles.values())))
    words = [_words(row) for row in rows]
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 0

    def recurs(at: int) -> bool:
        """As the words of a ballot do. A winner may be given by the title of its column."""
        apart = (i for i in range(len(rows)) if i != at + 1 or len(rows) < at + 4)
        again = words[at] & set().union(*(words[i] for i in apart if rows[i] != rows[at]))
        return bool(again) and not any(matches(word, WINNER) for word in words[at] - again)

    tops = range(min(len(rows) - 1, _MOST_TITLE_ROWS) or 1) if rows else ()
    wide = [at for at in tops if 2 * len(rows[at]) > width]
    known = (at for at in wide if named & words[at] or (is_header(rows[at]) and not recurs(at)))
    if (top := next(known, None)) is None and width == 1 == max(map(len, rows)):
        return 0, int(len(words[0]) == 1 < max(map(len, words)) and not recurs(0))
    if top is None:
        top = next((at for at in tops if 2 * len(rows[at]) > max(2, width) or recurs(at)), 0)
        if len(rows) < 2 or not _heads_columns(rows[top:], words[top:], recurs(top)):
            return top, top
    end = top + 1 + (top + 1 < len(rows) and _restates(rows[top], rows[top + 1]))
    return top, end + (end < len(rows) and "ImportId" in rows[end][0])


def _words(cells: Cells) -> set[str]:
    names = (name for cell in cells if number(cell) is None for name in names_in(cell))
    return {name_key(name) for name in names if not is_unmarked(name)}


def _heads_columns(rows: list[Cells], words: list[set[str]], recurs: bool) -> bool:
    """Whether the first row is unlike those under it: by a word over numbers, or by new words."""
    first, lower = rows[0], rows[(len(rows) + 1) // 2 :]
    for title, *cells in zip_longest(first, *lower, fillvalue=""):
        ranks = [rank(cell) for cell in cells if not is_unmarked(cell)]
        if _words([title]) and rank(title) is None and 2 * ranks.count(None) < len(ranks):
            return True
    if not words[0]:  # as in ",0,1,2", or in "200,203,206" above ranks
        is_counted = not first[0] and is_numbered(first[1:]) and rows[1][0] in ("0", "1")
        largest = max(number(cell) or 0 for row in rows[1:] for cell in row)
        return is_counted or min(number(x) or 0 for x in first) > len(first) >= largest
    names = list(chain(*words[1:]))
    is_new = not recurs and all(number(cell) is None for cell in first) and first != rows[1]
    return is_new and len(first) > 1 and len(set(names)) < len(names)


def _restates(upper: Cells, lower: Cells) -> bool:
    """Whether the lower row titles the same columns again, as "Start Date" does "StartDate"."""
    above, below = ([plain(cell).replace(" ", "") for cell in row] for row in (upper, lower))
    is_again = any(title and title == again for title, again in zip(above, below, strict=False))
    return is_again and len(upper) == len(lower) and all(number(cell) is None for cell in lower)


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
    grid.refuse(grid.codes[:, width:] != 0, f"there are more cells than {width} titles. Add one.")
    codes = np.pad(grid.codes[:, :width], ((0, 0), (0, max(0, width - grid.width))))
    aliases = tuple(headers[0]) if len(headers) > 1 else ()
    return replace(grid, codes=codes, header=tuple(headers[-1]), aliases=aliases)
