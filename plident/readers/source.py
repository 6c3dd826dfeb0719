"""The bytes of a file or of standard input, and their text."""

import logging
import os
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from plident.errors import InputError
from plident.files import PathLike
from plident.model.numbers import quoted
from plident.notes import Doubt

MAX_BYTES = 500_000_000

_UNMARKED = ["utf-8", "cp1252"]  # Windows and Excel save text with no byte-order mark in the second
_ENCODINGS = {*_UNMARKED, "utf-16le", "utf-16be", "utf-32le", "utf-32be"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PASS = "Save it as CSV, or in Python pass the table that pandas.{} gives."
_OTHER_FORMATS = {  # by their first bytes
    rb"PAR1": f"Parquet. {_PASS.format('read_parquet')}",
    rb"ARROW1": f"Arrow or Feather. {_PASS.format('read_feather')}",
    rb"\$FL[23]": f"SPSS data. {_PASS.format('read_spss')}",
    rb"<stata_dta>|[n-s][\x01\x02]\x01\0": f"Stata data. {_PASS.format('read_stata')}",
    rb"\0{12}\xc2\xea\x81|HEADER RECORD\*": f"SAS data. {_PASS.format('read_sas')}",
    rb"RD[ABX]\d\n|X\n\0\0": "R data. Save the table in R with write.csv.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed, as R data is. Unpack it, or in R use write.csv.",
    rb"\x93NUMPY": "a NumPy array. Save it as CSV, or in Python pass what numpy.load gives.",
    rb"%PDF-": "a PDF. Copy the table into a spreadsheet, and save it as xlsx or CSV.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|table|meta|div|\?xml)\b": (
        "HTML or XML. Open it in a spreadsheet, and save it as xlsx or CSV."
    ),
}

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # the error below says it


@dataclass(frozen=True)
class Source:
    """What a user handed in. `name` is for error messages."""

    name: str
    data: bytes
    sheet: str | None = None  # of a workbook, if the user chose one
    encoding: str | None = None  # likewise

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(_WORKBOOKS)

    @cached_property
    def text(self) -> str:
        """The text, with no byte-order mark and with every line ended by a newline alone."""
        text = self._decoded[0].lstrip("\ufeff").rstrip("\x1a")
        if "\0" in text:
            raise InputError(
                f"{self.name} is not a text file. Save it as UTF-8 or xlsx, or give --encoding."
            )
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def notes(self) -> tuple[str, ...]:
        """The doubt about an encoding that was assumed."""
        if self.is_workbook or self.encoding or self._decoded[1] != "cp1252":
            return ()
        return (Doubt("The text is not UTF-8, so Windows-1252 was assumed. See --encoding."),)

    @cached_property
    def _decoded(self) -> tuple[str, str | None]:
        from bs4.dammit import UnicodeDammit

        if self.encoding is not None:
            try:
                return self.data.decode(self.encoding), self.encoding
            except (LookupError, ValueError):
                problem = f"{self.name} is not in an encoding called {quoted(self.encoding)}."
                raise InputError(f"{problem} Give --encoding a name such as cp1251.") from None
        found = UnicodeDammit(self.data, user_encodings=_UNMARKED)
        is_guessed = found.original_encoding not in _ENCODINGS
        if found.unicode_markup and (is_guessed or found.contains_replacement_characters):
            raise InputError(f"{self.name} is in an unknown encoding. Name it with --encoding.")
        return found.unicode_markup or "", found.original_encoding


def read_source(
    path: PathLike, limit: int = MAX_BYTES, sheet: str | None = None, encoding: str | None = None
) -> Source:
    """Read a file, or standard input for "-". Refuse one that is empty or over `limit` bytes."""
    name = "standard input" if path == "-" else os.fspath(path)
    too_large = InputError(f"{name} is over the limit of {limit // 10**6} MB. Use a smaller file.")
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        elif os.path.getsize(path) > limit:
            raise too_large
        else:
            with open(path, "rb") as stream:
                data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise too_large
    if not data or data.isspace():
        raise InputError(f"{name} is empty. Check that it was saved.")
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise InputError(f"{name} is {what}")
    source = Source(name, data, None if sheet is None else str(sheet), encoding)
    if sheet is not None and not source.is_workbook:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Name none.")
    return source


def opened(
    data: Any, limit: int = MAX_BYTES, sheet: str | None = None, encoding: str | None = None
) -> Any:
    """The `Source` at a path, or else the data themselves."""
    if isinstance(data, str | os.PathLike):
        return read_source(data, limit, sheet, encoding)
    if sheet is not None or encoding is not None:
        raise InputError("Only a file has a sheet or an encoding. Leave out sheet= and encoding=.")
    return data
