"""The cells of any table: text in any dialect, a workbook, JSON Lines or a frame."""

import csv
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from plident.errors import InputError
from plident.model.numbers import listing
from plident.notes import Doubt
from plident.readers.cells import cell_text
from plident.readers.source import Source

# In order of trust: a comma may be a decimal mark, and a bar may join values inside a cell.
_SEPARATORS = ("\t", ";", "::", ",", "|")
_DECLARED = re.compile(r'\A"?sep=(.)"?[^\n]*', re.IGNORECASE)
_SAMPLE = 1_000_000  # characters
_LINE = re.compile(r"[^\n]+\n?|\n")
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_MARKDOWN_RULE = re.compile(r"(?=.*--)[-:| ]+")
_JSON = re.compile(r'\s*(\{\s*"[^"]*"\s*:|\[\s*[][{"])')
_SHARE = re.compile(r"0,\d+")
_SPACED_COMMAS = re.compile(r"\d,\d+%? +[-<]?\d+,\d")


class Row(NamedTuple):
    """A row that is not empty: its line in the file, and its cells without trailing blanks."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """Titles and comments are still among the rows: only a reader knows what its data look like."""

    name: str
    rows: list[Row]
    separator: str | None  # " " for runs of white space, None if the table is not such text
    notes: tuple[str, ...] = ()
    header: list[str] | None = None  # if the format itself has one


def read_table(source: Any, option: str = "--sheet") -> Table:
    """A `Source`, a frame or records as rows of cells. `option` is what chooses a sheet."""
    table, rows = stream_table(source, option)
    table.rows.extend(rows)
    if not table.rows:
        raise InputError(f"{table.name} has no cells that are filled. Check that it was saved.")
    return table


def stream_table(source: Any, option: str = "--sheet") -> tuple[Table, Iterator[Row]]:
    """The table without its rows, and those one at a time: as lists, a million take over 1 GB."""
    if not isinstance(source, Source):
        return _titled("The table", source)
    if source.is_workbook:
        from plident.readers.workbook import sheet_rows

        cells, note = sheet_rows(source, option)
        return Table(source.name, [], None, (note,)), _tidy(enumerate(cells, 1))
    if _JSON.match(source.text):
        return _titled(source.name, _json_records(source))
    separator, rows = _text_rows(source)
    return Table(source.name, [], separator), _tidy(rows)


def skipped(lines: Sequence[int], why: str) -> list[str]:
    """The doubt about lines that hold no data, if there are any."""
    numbers = [str(line) for line in sorted(lines)]
    if not numbers:
        return []
    return [Doubt(f"Skipped line{'s' * (len(numbers) > 1)} {listing(numbers)}, as {why}.")]


def words(line: str) -> list[str]:
    """Split at white space, keeping quoted names whole."""
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def is_frame(data: object) -> bool:
    """Whether this is a DataFrame or an Arrow table."""
    return hasattr(data, "columns")


def is_records(data: object) -> bool:
    return isinstance(data, Sequence) and {isinstance(row, Mapping) for row in data} == {True}


def columns_of(data: Any) -> list[tuple[str, Sequence[Any]]]:
    """Each title and its values. Taken as a whole, a frame with a missing cell becomes floats."""
    if hasattr(data, "column_names"):
        return [(name, data.column(j).to_pylist()) for j, name in enumerate(data.column_names)]
    if hasattr(data, "get_columns"):
        return [(column.name, column.to_list()) for column in data.get_columns()]
    if is_frame(data):
        return [(_title(key), _values(column)) for key, column in data.items()]
    keys = dict.fromkeys(key for record in data for key in record)
    return [(_title(key), [record.get(key) for record in data]) for key in keys]


def _title(key: object) -> str:
    return " - ".join(map(str, key)) if isinstance(key, tuple) else cell_text(key)


def _values(column: Any) -> Any:
    """As a Python float, a float32 would gain digits."""
    return column.to_numpy() if str(column.dtype) == "float32" else column.tolist()


def _titled(name: str, data: Any) -> tuple[Table, Iterator[Row]]:
    columns = columns_of(data)
    cells = zip(*(map(cell_text, values) for _, values in columns), strict=True)
    table = Table(name, [], None, header=[title for title, _ in columns])
    return table, (Row(line, list(row)) for line, row in enumerate(cells, 1))


def _json_records(source: Source) -> list[Any]:
    lines = filter(str.strip, source.text.split("\n"))
    is_list = source.text.lstrip().startswith("[")
    try:
        records: list[Any] = json.loads(source.text if is_list else f"[{','.join(lines)}]")
    except (ValueError, RecursionError):
        records = []
    if not is_records(records):
        raise InputError(
            f"{source.name} seems to be JSON, but not whole JSON Lines or a list of records. "
            "Write one object a line, or save it as CSV."
        )
    return records


def _tidy(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _text_rows(source: Source) -> tuple[str, Iterable[tuple[int, list[str]]]]:
    text = source.text
    if declared := _DECLARED.match(text):  # Excel's way to name the separator
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _guess_separator(text)
    lines = _lines(text)
    if separator == " ":
        return separator, enumerate(map(words, lines), 1)
    if separator == "::":
        return separator, enumerate((line.split("::") for line in lines), 1)
    rows = _csv_rows(source.name, text, separator)
    if separator == "|":
        rows = (row for row in rows if not _MARKDOWN_RULE.fullmatch("|".join(row[1])))
    return separator, rows


def _guess_separator(text: str) -> str:
    # Both ends, since a file of ballots may start with all its short ones.
    head = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    tail = [line for line in text[-_SAMPLE:].split("\n")[1:] if line.strip()]
    filled = head if len(head) <= 200 else head[:100] + tail[-100:]
    sample = [_QUOTED.sub("", line).strip(" ") for line in filled]
    lines = [line for line in sample if not line.startswith("#")] or sample
    counts = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    is_one_column = len(lines) > 1 and all(_SHARE.fullmatch(line) for line in lines[1:])
    if (is_one_column and counts[","] < len(lines)) or any(map(_SPACED_COMMAS.search, lines)):
        counts[","] = 0
    spaced = sum(len(line.split()) > 1 for line in lines)
    most = max(counts.values())
    if most == 0 or 2 * most < spaced:  # a stray comma in a title separates nothing
        return " "
    likely = [mark for mark in _SEPARATORS if 2 * counts[mark] > most]
    if likely[0] in next(line for line in lines if any(mark in line for mark in likely)):
        return likely[0]
    # One that splits the header like the other lines beats one that joins values in a cell.
    return max(likely, key=lambda mark: _lines_alike(lines, mark))


def _lines_alike(lines: list[str], mark: str) -> int:
    """The most lines that hold the mark equally often."""
    return max(Counter(line.count(mark) for line in lines if mark in line).values())


def _csv_rows(
    name: str, text: str, separator: str, *, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Cells may run over several lines only if every quotation mark is where CSV wants it."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and not strict:
                strict = True  # check the whole text, once
                deque(_csv_rows(name, text, separator, strict=True), maxlen=0)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a quote runs over several rows" if reader.line_num > line else error
        raise InputError(f"{name}, line {line}: {cause}. Check the quotation marks.") from None


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, _LINE.finditer(text))
