"""Standard errors that are printed beside or under the estimates, as in 0.40 (0.01)."""

import re

from plident.notes import Doubt
from plident.readers.cells import plain
from plident.readers.parameters.labels import ERROR, is_number
from plident.readers.tables import Row, Table

_SIZE = r"[-−<]?\s*\d*[.,]?\d+(?:[eE][-+]?\d+)?(?:\s*%)?"
_INSIDE = rf"\s*(?:(?i:se|sd|s\.e\.)\s*=?\s*|±\s*)?{_SIZE}(?:\s*(?:[,;–-]|to)\s*{_SIZE})?\s*"
_ERROR = rf"\({_INSIDE}\)|\[{_INSIDE}\]|(?:±|\+/?-)\s*{_SIZE}"
_CELL = re.compile(rf"({_SIZE})?\s*(?:{_ERROR})")
_IN_A_LINE = re.compile(rf"(?<=[\d%])\s*(?:{_ERROR})")
_ONLY_ERRORS = re.compile(rf"(?:(?:{_ERROR}) ?)+")
_STARRED = re.compile(rf"\**({_SIZE})[*†‡]+")  # for significance, or bold in Markdown
_LONGEST = 200  # characters of such a cell


def without_errors(table: Table) -> Table:
    """The table of estimates alone."""
    table = table._replace(rows=[Row(row.line, _unstarred(row.cells)) for row in table.rows])
    rows = [Row(row.line, _estimates(row.cells, table.separator)) for row in table.rows]
    if rows == table.rows:
        return table
    note = Doubt("Not used: the errors or intervals that are printed with the estimates.")
    return table._replace(rows=[row for row in rows if row.cells], notes=(*table.notes, note))


def _unstarred(cells: list[str]) -> list[str]:
    matches = (_STARRED.match(cell[:_LONGEST]) for cell in cells)
    return [m[1] + cell[m.end() :] if m else cell for m, cell in zip(matches, cells, strict=True)]


def _estimates(cells: list[str], separator: str | None) -> list[str]:
    if (
        not any(mark in cell for cell in cells for mark in "([±+")
        or max(map(len, cells)) > _LONGEST
    ):
        return cells
    is_labelled = bool(ERROR.fullmatch(plain(cells[0])))
    if _ONLY_ERRORS.fullmatch(" ".join(filter(None, cells[is_labelled:]))):
        return []
    if separator == " ":  # which has split each error from its estimate
        line = " ".join(cell.replace(" ", "\0") for cell in cells)
        return [cell.replace("\0", " ") for cell in _IN_A_LINE.sub("", line).split(" ")]
    estimates = [(match[1] or "").strip() if (match := _CELL.fullmatch(c)) else c for c in cells]
    if not any(map(is_number, estimates)):
        return cells
    while not estimates[-1]:
        estimates.pop()
    return estimates
