"""The cells of one sheet of a workbook."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from plident.errors import InputError
from plident.model.numbers import listing, quoted
from plident.notes import Doubt
from plident.readers.cells import is_fault, name_key, number
from plident.readers.source import Source

MAX_UNPACKED_BYTES = 1_000_000_000

_NO_VALUE = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?!<v>[^<]|<is)'
)


def sheet_rows(source: Source, option: str) -> tuple[list[list[str]], str]:
    """The rows of the sheet that was asked for, or of the first that is visible and filled.

    The note names that sheet, and the `option` that chooses another.
    """
    try:
        archive = _archive(source)
        is_ods = archive is not None and "content.xml" in archive.namelist()
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        names = _candidates(source, workbook)
        for at, name in enumerate(names):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if sheet.start is None:
                continue
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [list(map(_cell_text, row)) for row in values]
            for (top, left), _ in () if is_ods else sheet.merged_cell_ranges:
                _refuse_merged_data(source, rows, top, left)
            faults = _ods_faults if is_ods else _xlsx_faults
            if archive is not None and (fault := next(faults(archive, name), None)):
                raise InputError(f"{source.name}, {fault}")
            return rows, _note(name, names[at + 1 :], option)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise InputError(
            f"{source.name} is not a workbook that can be read ({error}). Save it as xlsx or CSV."
        ) from None
    raise InputError(f"{source.name} has an empty sheet. {option} chooses another.")


def _archive(source: Source) -> zipfile.ZipFile | None:
    if not source.data.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{source.name} unpacks to over 1 GB. Save the sheet as CSV.")
    return archive


def _candidates(source: Source, workbook: CalamineWorkbook) -> list[str]:
    if source.sheet is None:
        return [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    named = [name for name in workbook.sheet_names if name_key(name) == name_key(source.sheet)]
    if not named:
        raise InputError(
            f"{source.name} has no sheet {quoted(source.sheet)}. "
            f"Choose from {listing([quoted(name) for name in workbook.sheet_names])}."
        )
    return named


def _note(name: str, others: list[str], option: str) -> str:
    if not others:
        return f"The sheet {quoted(name)} was read."
    rest = listing([quoted(other) for other in others])
    return Doubt(f"The sheet {quoted(name)} was read, and not {rest}. {option} chooses another.")


def _cell_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    # A workbook stores whole numbers as floats.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _refuse_merged_data(source: Source, rows: list[list[str]], top: int, left: int) -> None:
    """A merged title does no harm. A number, or a name that recurs, would fill only one cell."""
    cell = "".join(rows[top][left : left + 1]) if top < len(rows) else ""
    if cell and (number(cell) is not None or sum(cell in row for row in rows) > 1):
        raise InputError(
            f"{source.name}, line {top + 1}, column {left + 1}: {quoted(cell)} is in merged cells. "
            "Unmerge them, and fill each one."
        )


def _xlsx_faults(archive: zipfile.ZipFile, name: str) -> Iterator[str]:
    """Calamine gives a formula that was never computed as an empty cell."""
    parts = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    if not set(parts) <= set(archive.namelist()):
        return
    book, links = (ElementTree.fromstring(archive.read(part)) for part in parts)
    sheets = (sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    ids = [value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")]
    targets = (link.get("Target", "") for link in links if link.get("Id") in ids)
    path = str(PurePosixPath("/xl", next(targets, ""))).lstrip("/")
    if path in archive.namelist() and (match := _NO_VALUE.search(archive.read(path))):
        yield f"cell {match[1].decode()}: the formula has no stored value. Open and save the file."


def _ods_faults(archive: zipfile.ZipFile, name: str) -> Iterator[str]:
    """Calamine gives a formula that failed in this format as an empty cell."""
    data = archive.read("content.xml")
    tables = ElementTree.fromstring(data).iterfind(".//{*}table") if b"formula=" in data else ()
    for table in (table for table in tables if name in table.attrib.values()):
        line = 1
        for row in table.iterfind(".//{*}table-row"):
            for cell in (cell for cell in row if any(k.endswith("}formula") for k in cell.attrib)):
                text = "".join(cell.itertext())
                if is_fault(text) or not any(key.endswith("}value-type") for key in cell.attrib):
                    yield f"line {line}: a formula gives {text or 'no stored value'}. Correct it."
            line += next((int(n) for key, n in row.items() if key.endswith("rows-repeated")), 1)
