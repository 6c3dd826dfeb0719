"""The cells of a CSV, TSV, whitespace table or workbook, whatever its dialect."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plident.errors import InputError
from plident.readers.source import Source

MAX_UNPACKED_BYTES = 1_000_000_000

# In order of trust: a comma may be a decimal mark, and a bar may join values inside a cell.
_SEPARATORS = ("\t", ";", "::", ",", "|")
_DECLARED = re.compile(r'\A"?sep=(.)"?[^\n]*', re.IGNORECASE)
_SAMPLE = 1_000_000  # characters
_LINE = re.compile(r"[^\n]+\n?|\n")
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_SHARE = re.compile(r"0,\d+")
_SPACED_COMMAS = re.compile(r"\d,\d+%? +[-<]?\d+,\d")
_DECIMAL_COMMA = re.compile(r"(<?\s*[-+−]?\d*),(\d+(?:[eE][-+]?\d+)?\s*%?)")


class Row(NamedTuple):
    """A row that is not empty: its line in the file, and its cells without trailing blanks."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """Titles and comments are still among the rows: only a reader knows what its data look like."""

    name: str
    rows: list[Row]
    separator: str | None  # " " for runs of white space, None for a workbook


def read_table(source: Source) -> Table:
    """Split a source into rows of stripped cells."""
    separator, rows = stream_table(source)
    table = Table(source.name, list(rows), separator)
    if not table.rows:
        raise InputError(f"{source.name} has no cells that are filled. Check that it was saved.")
    return table


def stream_table(source: Source) -> tuple[str | None, Iterator[Row]]:
    """The separator and the rows one at a time, for files too long to hold as lists of cells."""
    separator, rows = (None, _workbook_rows(source)) if source.is_workbook else _text_rows(source)
    return separator, _tidy(rows)


def decimal_point(cell: str) -> str:
    """The cell, with a decimal comma turned into a point."""
    match = _DECIMAL_COMMA.fullmatch(cell) if "," in cell else None
    return f"{match[1]}.{match[2]}" if match else cell


def words(line: str) -> list[str]:
    """Split at white space, keeping quoted names whole."""
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def _tidy(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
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
    lines = (match[0] for match in _LINE.finditer(text))
    if separator == " ":
        return separator, enumerate(map(words, lines), 1)
    if separator == "::":
        return separator, enumerate((line.split("::") for line in lines), 1)
    return separator, _csv_rows(source.name, lines, separator)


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
    # One that splits the header like every other line beats one that joins values in a cell.
    even = [m for m in likely if len(lines) > 2 and len({line.count(m) for line in lines}) == 1]
    return (even or likely)[0] if likely[0] not in lines[0] else likely[0]


def _csv_rows(name: str, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: {error}. Check the quotation marks.") from None


def _workbook_rows(source: Source) -> Iterable[tuple[int, list[str]]]:
    """The rows of the first sheet that has any."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if source.data.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(source.data)).infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise InputError(f"{source.name} unpacks to over 1 GB. Save the sheet as CSV.")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name)
            if sheet.start is not None:
                cells = ([_cell_text(value) for value in row] for row in sheet.to_python())
                return enumerate(cells, sheet.start[0] + 1)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source.name} is not a workbook that can be read ({error}). Save it as xlsx or CSV."
        ) from None
    return []


def _cell_text(value: object) -> str:
    # A workbook stores whole numbers as floats.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
