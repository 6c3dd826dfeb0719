"""Tables of user, item and rating, and tables of features of users or items."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.cells import is_blank, is_summary, name_key, number
from plident.readers.source import Source, opened
from plident.readers.tables import Row, Table, read_table

MAX_BYTES = 200_000_000
MAX_LINES = 5_000_000

_TITLE_ROWS = 50
_DECIMAL_PARTS = {*"0123456789", "00", "25", "50", "75"}
_ROLES = {
    "user": re.compile(r"(u|user|customer|rater|reviewer|person|member)s?(id|name)?"),
    "item": re.compile(r"(i|item|movie|film|product|book|song|joke)s?(id|name)?|isbn|asin"),
    "rating": re.compile(r"(book|movie|user|item|star)?(rating|score|star|value|overall)s?"),
    "none": re.compile(r"|unnamed|index|row|timestamp|time|date"),
}
_LARGEST_RATING = 1000  # for a column with no such title: past it lie years and times
_REMEDY = "Give --columns USER,ITEM,RATING or, for clicks or purchases, --model selection."


class RatingTable(NamedTuple):
    """The columns of a file, and what its reader should be told."""

    users: list[str]
    items: list[str]
    values: list[float]  # none, if the rows are only choices
    warnings: list[str]

    @property
    def columns(self) -> tuple[list[str] | list[float], ...]:
        return (self.users, self.items, self.values) if self.values else (self.users, self.items)


def read_ratings(
    source: Any, columns: Sequence[str] = (), encoding: str | None = None, *, needed: bool = True
) -> RatingTable:
    """Read ratings. A row with no rating is skipped, and the last of a repeated pair counts.

    `columns` are those of the user, item and rating. Unless ratings are `needed`, a table that has
    none is read as who chose what.
    """
    table = _read(source, encoding)
    rows, warnings = _records(table, columns, 3 if needed else 2)
    if len(rows[0].cells) == 2:
        return RatingTable([r.cells[0] for r in rows], [r.cells[1] for r in rows], [], warnings)
    last: dict[tuple[str, str], float] = {}
    missing, repeated = [], []
    for line, (user, item, text) in rows:
        if (value := number(text)) is not None:
            if (user, item) in last:
                repeated.append(line)
            last[user, item] = value
        elif _is_missing(text):
            missing.append(line)
        else:
            raise _error(table, line, f"the rating {quoted(text)} is not a number. Correct it.")
    if not last:
        raise InputError(f"{table.name} holds no ratings. Give rows of user, item and rating.")
    notes = {
        "rows with no rating are skipped": missing,
        "rows that repeat a user and item replace the earlier rating": repeated,
    }
    for note, lines in (pair for pair in notes.items() if pair[1]):
        warnings += [f"{table.name}: {note} ({len(lines):,} in all, the first on line {lines[0]})."]
    if not needed and 0 in last.values():
        warnings += [f"{table.name}: a row with the rating 0 counts as a choice. Remove any other."]
    return RatingTable([u for u, _ in last], [i for _, i in last], list(last.values()), warnings)


def read_pairs(
    source: Any, columns: Sequence[str] = (), encoding: str | None = None
) -> tuple[list[str], list[str]]:
    """Read the users and the items of every row, whether or not it has a rating."""
    rows, _ = _records(_read(source, encoding), columns[:2], 2)
    return [row.cells[0] for row in rows], [row.cells[1] for row in rows]


def read_features(source: Any, encoding: str | None = None) -> dict[str, dict[str, float]]:
    """Read an id and its features from each row: numbers, or labels that "|" may join."""
    table = _read(source, encoding)
    rows = [row for row in table.rows if not row.cells[0].startswith("#")]
    start = next((at for at, row in enumerate(rows) if len(row.cells) > 1), None)
    if start is None:
        raise InputError(f"{table.name} has no features. Give rows of an id and its features.")
    rows, header = rows[start:], []
    if number(rows[0].cells[0]) is None:  # MovieLens's older files have no header
        header = [name.lower() for name in rows.pop(0).cells]
        _check_widths(table, rows, len(header))
    key = next((at for at, x in enumerate(header) if _role(x) in ("user", "item") or x == "id"), 0)
    described: dict[str, dict[str, float]] = {}
    for line, cells in rows:
        name = _id(cells[key]) if key < len(cells) else ""
        if not name or name in described:
            raise _error(table, line, 'the id is missing or repeated. Put it first, or under "id".')
        features = described[name] = {}
        titles = header or [f"column {at + 1}" for at in range(len(cells))]
        for at, (title, cell) in enumerate(zip(titles, cells, strict=False)):
            if at != key and title and not _is_missing(cell):  # row numbers have no title
                labels, value = unicodedata.normalize("NFKC", cell).lower().split("|"), number(cell)
                flags = {f"{title}={label.strip()}": 1.0 for label in labels}
                features |= flags if value is None else {title: value}
    return described


def _read(data: Any, encoding: str | None) -> Table:
    source = opened(data, MAX_BYTES, encoding=encoding)
    is_text = isinstance(source, Source) and not source.is_workbook
    if is_text and source.text.count("\n") > MAX_LINES:
        raise InputError(f"{source.name} has over {MAX_LINES:,} lines. Use a sample of the users.")
    table = read_table(source, "Moving a sheet to the front")
    rows = table.rows if table.header is None else [Row(0, table.header), *table.rows]
    return table._replace(rows=rows, notes=table.notes + (source.notes if is_text else ()))


def _records(table: Table, columns: Sequence[str], needed: int) -> tuple[list[Row], list[str]]:
    """The user, the item and any rating of each row, and warnings."""
    header, rows = _split_header(table, columns, needed)
    if not rows:
        raise InputError(f"{table.name} holds no ratings and no pairs. Check that it was saved.")
    if header and len({row.cells[0] for row in rows if len(row.cells) > len(header)}) == len(rows):
        header = ["", *header]  # R's write.table gives the row names no heading
    width = len(header) or min(len(row.cells) for row in rows if len(row.cells) >= needed)
    _check_widths(table, rows, width if header or columns else min(4, width))  # a fourth is a time
    places = _places(table, header or [""] * width, rows, columns, needed)
    may_be_split = table.separator == "," and width == 4 and not (header or columns)
    if may_be_split and all(row.cells[-1] in _DECIMAL_PARTS for row in rows):
        problem = "the fourth column may be the decimal part of the rating."
        raise InputError(f"{table.name}: {problem} Use a decimal point, or give --columns.")
    records = []
    for line, cells in rows:
        user, item, *rating = (cells[place] if place < len(cells) else "" for place in places)
        if not (user and item):
            raise _error(table, line, "the user or the item is missing. Correct the row.")
        records.append(Row(line, [_id(user), _id(item), *rating]))
    if is_summary(rows[-1].cells[0]):
        raise _error(table, rows[-1].line, "this is a row of totals. Remove it.")
    others = [quoted(x) for j, x in enumerate(header) if j not in places and _role(x) != "none"]
    others += ["third column"] * (not header and width > 2)
    notes = [f"{table.name}: every row counts as a choice, whatever its {x} is." for x in others]
    return records, [*table.notes, *(notes if len(places) == 2 else ())]


def _split_header(table: Table, columns: Sequence[str], needed: int) -> tuple[list[str], list[Row]]:
    """The header, if there is one, and the rows under it. Titles above it are dropped."""
    rows = [r for r in table.rows if len(r.cells) >= needed or r.cells[0][:1] not in ("#", "`")]
    wide = [at for at, row in enumerate(rows[:_TITLE_ROWS]) if len(row.cells) >= needed]
    if not wide:
        raise InputError(f"{table.name} has fewer than {needed} columns. {_REMEDY}")
    most = len(rows[-1].cells) + 1 if table.separator == " " else MAX_LINES  # more words are prose
    wide = [at for at in wide if len(rows[at].cells) <= most] or wide
    named = {name_key(title) for title in columns if not title.isdigit()}
    for at in wide:
        cells = rows[at].cells
        has_roles = len(set(map(_role, cells)) - {None, "none"}) > 1 and not _is_rated(cells)
        if has_roles or named & set(map(name_key, cells)):
            return cells, [row for row in rows[at + 1 :] if row.cells != cells]  # joined files
    first, *rest = rows[wide[0] :]
    is_digits = [any(map(str.isdigit, "".join(row.cells))) for row in (first, *rest[:1])]
    is_header = is_digits == [False, True] and not _is_rated(first.cells)
    return (first.cells, rest) if is_header else ([], [first, *rest])


def _places(
    table: Table, header: list[str], rows: list[Row], columns: Sequence[str], needed: int
) -> list[int]:
    """Columns go as named, or by title, or with no header by position. One may be left over."""
    if columns:
        keys = {str(j + 1): j for j in range(len(header))}
        keys |= {name_key(title): j for j, title in enumerate(header)}
        if len(columns) not in (needed, 3) or not keys.keys() >= set(map(name_key, columns)):
            raise InputError(f"{table.name} lacks a column that --columns needs. {_REMEDY}")
        return [keys[name_key(title)] for title in columns]
    found = list(map(_role, header)) if any(header) else ["user", "item", None][: len(header)]
    roles, titled = ["user", "item", "rating"], found.count("rating")
    if len(missing := set(roles[: max(needed, 2 + titled)]) - set(found)) == found.count(None) == 1:
        found[found.index(None)] = missing.pop()
    elif not any(header) and found[2:] and _is_rated(rows[0].cells):
        found[2] = "rating"
    if "rating" in found and not titled:
        values = (number("".join(row.cells[found.index("rating") :][:1])) or 0 for row in rows)
        if min(values) > _LARGEST_RATING:  # so they are years or times
            if needed == 3:
                raise InputError(f"{table.name}: no column is a rating. {_REMEDY}")
            found[found.index("rating")] = None
    roles = roles[: max(needed, 2 + ("rating" in found))]
    if any(found.count(role) != 1 for role in roles):
        raise InputError(
            f"{table.name}: it is not clear which column is which. Each row must hold one rating, "
            f"and not a column for each item. {_REMEDY}"
        )
    return [found.index(role) for role in roles]


def _check_widths(table: Table, rows: list[Row], width: int) -> None:
    if row := next((row for row in rows if len(row.cells) > width), None):
        problem = f"{len(row.cells)} cells, where at most {width} were expected. Name every column"
        raise _error(table, row.line, f"{problem}, and quote cells that hold the separator.")


def _error(table: Table, line: int, problem: str) -> InputError:
    return InputError(f"{table.name}, line {line}: {problem}")


def _id(cell: str) -> str:
    """pandas writes whole numbers as 12.0 once a column has held a blank."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdigit() else cell


def _is_missing(cell: str) -> bool:
    return is_blank(cell) or cell.lower() == "none"  # which a ballot may rank


def _is_rated(cells: list[str]) -> bool:
    return len(cells) > 2 and (number(cells[2]) is not None or _is_missing(cells[2]))


def _role(title: str) -> str | None:
    if any(char.isdigit() for char in title.partition("(")[0].removeprefix("Unnamed: 0")):
        return None  # "user12" is an id
    letters = re.sub(r"\(.*\)|[\W\d_]", "", title.lower())
    return next((role for role, words in _ROLES.items() if words.fullmatch(letters)), None)
