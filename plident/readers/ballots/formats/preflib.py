"""PrefLib's files of orders (.soc, .soi, .toc, .toi), in the present and the pre-2022 format."""

import re

from plident.errors import InputError
from plident.model.ballots import EMPTY, check_alternatives
from plident.model.numbers import counted, quoted
from plident.notes import Doubt
from plident.readers.ballots.formats.lines import START, WHOLE, Line, Order, lines_of, read_lines
from plident.readers.ballots.items import Reading
from plident.readers.source import Source

NOT_OFFERED = ("UNLISTED ALTERNATIVES", "not on offer")  # our own header line, for subset ballots

_FIELD = re.compile(r"#\s*([a-z][a-z ]*?)\s*(\d{1,9})?\s*:\s*(.*)", re.IGNORECASE | re.ASCII)
_PRESENT = re.compile(
    r"^\s*(#\s*(alternative name \d+|number alternatives)\s*:|\d+ ?: *[\d{][\d{}, ]*$)",
    re.IGNORECASE | re.MULTILINE,
)
_ARROWS = re.compile(r"^\s*\d+ ?:.*>", re.MULTILINE)  # as in ABIF
_OLD = re.compile(r"\s*\d+[ ,\t]*\n\s*[01] *,.*\n\s*[12] *,.*\n", re.ASCII)
_OLD_TOTALS = re.compile(r"(\d{1,15}) *, *(\d{1,15}) *, *\d+", re.ASCII)
_SPACED = re.compile(" ?([,{}]) ?")
_PLACE = re.compile(r"\{([^{}]*)\}|([^,]+)")


def read_preflib(source: Source) -> Reading | None:
    """The ballots, or None if the content is not PrefLib's, whatever the file is called."""
    start = source.text[:START]
    if _PRESENT.search(start) and not _ARROWS.search(start):
        return _present(source.name, lines_of(source.text))
    return _old(source.name, lines_of(source.text)) if _OLD.match(start) else None


def _present(name: str, lines: list[Line]) -> Reading:
    fields, names = {}, {}
    for _, line in lines:
        if match := _FIELD.fullmatch(line):
            if match[1].upper() == "ALTERNATIVE NAME" and match[2]:
                names[str(int(match[2]))] = match[3] or match[2]
            else:
                fields[match[1].upper()] = match[3]
    if (kind := fields.get("DATA TYPE", "").lower()) not in ("", "soc", "soi", "toc", "toi"):
        raise InputError(f"{name} has the data type {quoted(kind)}. Use soc, soi, toc or toi.")
    orders = [(number, line) for number, line in lines if not line.startswith("#")]
    declared = fields.get("NUMBER ALTERNATIVES", "")
    if WHOLE.fullmatch(declared):
        m = int(declared)
    else:
        items = (item for _, line in orders for item in WHOLE.findall(line.partition(":")[2]))
        m = len(names) or max(map(int, items), default=0)
    check_alternatives(m)
    first = 0 if "0" in names else 1
    if len(names) < m:
        names = {str(i): str(i) for i in range(first, first + m)} | names
    return _read(name, names, orders, ":", fields)


def _old(file: str, lines: list[Line]) -> Reading | None:
    m = int(lines[0][1]) if WHOLE.fullmatch(lines[0][1]) else len(lines)
    totals = _OLD_TOTALS.fullmatch(lines[m + 1][1]) if m + 1 < len(lines) else None
    pairs = [line.partition(",") for _, line in lines[1 : m + 1]]
    names = {key.strip(): name.strip().strip('"') or key for key, _, name in pairs}
    if totals is None or list(names) not in ([str(i + at) for i in range(m)] for at in (0, 1)):
        return None
    return _read(file, names, lines[m + 2 :], ",", {"NUMBER VOTERS": totals[2]})


def _read(
    file: str, names: dict[str, str], orders: list[Line], mark: str, fields: dict[str, str]
) -> Reading:
    """`names` are by the numbers that the orders use, and `mark` follows each count."""

    def parse(line: str) -> Order:
        count, _, order = line.partition(mark)
        return count.strip(), *_entries(order)

    found = read_lines(file, orders, parse, names)
    notes, promised = ["The file was read as PrefLib orders."], fields.get("NUMBER VOTERS")
    voters = 0 if found.counts is None else sum(found.counts.tolist())
    if promised and promised != str(voters):
        doubt = f"The header promises {quoted(promised)} voters, and the lines hold {voters:,}."
        notes.append(Doubt(f"{doubt} Check that the file is whole."))
    is_short = (found.items != EMPTY).sum(axis=1) < len(names)
    if fields.get("DATA TYPE", "").lower() in ("soc", "toc") and is_short.any():
        doubt = f"{counted(int(is_short.sum()), 'line')}, first line {orders[is_short.argmax()][0]}"
        notes.append(Doubt(f"The orders should be complete, yet names are missing from {doubt}."))
    partial = "subset" if NOT_OFFERED in fields.items() else None
    return found._replace(notes=notes + found.notes, partial=partial)


def _entries(order: str) -> tuple[list[str], list[int]]:
    order = order.strip()
    if " " in order:
        order = _SPACED.sub(r"\1", order)
    if "{" not in order:
        entries = order.split(",") if order else []
        return entries, list(range(len(entries)))
    groups = [(tie or single).split(",") for tie, single in _PLACE.findall(order)]
    pairs = [(entry, place) for place, group in enumerate(groups) for entry in group if entry]
    return [entry for entry, _ in pairs], [place for _, place in pairs]
