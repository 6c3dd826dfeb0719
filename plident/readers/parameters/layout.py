"""Find the numbers in a table, among its titles, header, labels and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from plident.errors import InputError
from plident.model.numbers import is_numeral, quoted
from plident.readers.parameters.sheet import Cell, Sheet, is_weight_label
from plident.readers.tables import Row, Table, decimal_point

_RULE = re.compile(r"[-=:+_ ]{3,}|")
_FAILED = re.compile(r"[-+]?(nan|inf|infinity)|n/?a|null|#[\w/]+[!?]?|[-–—?.]|", re.I)
_FOOTNOTE = re.compile(r"(notes?|sources?)\b.*|[#*(].*|\S+\s+\S+\s+\S.*", re.I)
_CORNER = re.compile(
    r"((alternative|item|candidate|option|party|name|label|component|comp|block?|class|cluster"
    r"|group|segment|index|id|no|row|unnamed: 0)s?([ _]?(id|no|name|number))?\.?|#)?",
    re.I,
)
_REMARKS = re.compile(r"(note|comment|remark|description)s?", re.I)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def sheet_of(table: Table) -> Sheet:
    """The table's numbers and labels."""
    header, body = _split(table)
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    if header is not None:
        # R leaves out the corner, so its header is one cell short.
        labels = [row.cells[0] for row in body]
        is_short = len(header.cells) == width - 1 and (_counts(labels) or not _is_value(labels[0]))
        header = Row(header.line, [""] * is_short + header.cells)
        width = len(header.cells)
    _check_widths(table, body, width, header)

    titles = None if header is None else header.cells
    columns = [[row.cells[j] if j < len(row.cells) else "" for row in body] for j in range(width)]
    filled = [j for j in range(width) if any(columns[j]) or (titles and titles[j])]
    margin = list(takewhile(lambda j: _is_label_column(table, j, columns, titles), filled[:-1]))
    asides = [j for j in filled[len(margin) :] if _is_aside(columns[j], titles and titles[j])]
    numbers = [j for j in filled if j not in margin + asides]
    margin = margin or asides[:1]
    rows = [
        [Cell(columns[j][i], f"{table.name}, row {row.line}, column {j + 1}") for j in numbers]
        for i, row in enumerate(body)
    ]
    row_labels = columns[margin[-1]] if margin else None
    column_labels = None if titles is None else [titles[j] for j in numbers]
    if header is not None and column_labels is not None:
        places = [f"row {header.line}, column {j + 1}" for j in numbers]
        _check_names(table, column_labels, places)
    if row_labels is not None and len(set(row_labels)) > 1:
        _check_names(table, row_labels, [f"row {r.line}, column {margin[-1] + 1}" for r in body])
    return Sheet(table.name, _with_decimal_points(rows), row_labels, column_labels)


def _is_number(cell: str) -> bool:
    return is_numeral(decimal_point(cell).removeprefix("<"))


def _is_value(cell: str) -> bool:
    """A number, or a failed attempt at one, which must be reported and not taken for a label."""
    return _is_number(cell) or bool(_FAILED.fullmatch(cell))


def _is_data(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    words = [cell for cell in cells[1:] if not _is_value(cell)]
    numbers = [cell for cell in cells if _is_number(cell)]
    if any(map(is_weight_label, cells)) and not all(cell.isdigit() for cell in numbers):
        return True
    if any(map(is_weight_label, words)) or not numbers:
        return False
    return 2 * len(words) < len(cells[1:]) or (not words and _is_number(cells[0]))


def _split(table: Table) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows of data."""
    rows = [_tidied(row, table) for row in table.rows if not all(map(_RULE.fullmatch, row.cells))]
    data = [i for i, row in enumerate(rows) if _is_data(row) and not _is_comment(row)]
    if not data:
        raise InputError(
            f"{table.name} has no rows of numbers. Give a table of weights and worths."
        )
    width = max(len(rows[i].cells) for i in data)
    # A title may hold a number, as in "Year, 2024", but it is narrow and a header follows it.
    while len(data) > 1 and data[1] > data[0] + 1 and 2 * len(rows[data[0]].cells) <= width:
        del data[0]
    start, end = data[0], len(rows)
    while end > data[-1] + 1 and _is_footnote(rows[end - 1], table):
        end -= 1
    body = [row for row in rows[start:end] if not _is_comment(row)]
    if len(body) > 1 and _is_numbered_header(table, body):
        return body[0], body[1:]
    for index in reversed(range(start)):
        cells = _without_hash(rows[index].cells)
        if index and _is_header_over(rows[index - 1], rows[index], table):
            continue
        if _fits_as_header(rows[index], cells, len(body[0].cells), table):
            strays = [row for row in rows[index + 1 : start] if not _is_comment(row)]
            return Row(rows[index].line, cells), strays + body
    return None, body


def _tidied(row: Row, table: Table) -> Row:
    """In a table of words, a row's name may be several of them."""
    words = len(list(takewhile(lambda cell: not _is_value(cell), row.cells)))
    if table.separator != " " or not 1 < words < len(row.cells) or _is_comment(row):
        return row
    if any(map(is_weight_label, row.cells[1:words])) and not is_weight_label(
        " ".join(row.cells[:words])
    ):
        return row
    return Row(row.line, [" ".join(row.cells[:words]), *row.cells[words:]])


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    return first.startswith("#") and not (len(first) > 1 and len(row.cells) > 1 and _is_data(row))


def _without_hash(cells: list[str]) -> list[str]:
    """numpy writes a header as a comment."""
    return [cells[0].removeprefix("# "), *cells[1:]]


def _is_footnote(row: Row, table: Table) -> bool:
    is_text = table.separator == " " or sum(map(bool, row.cells)) == 1
    return _is_comment(row) or (is_text and bool(_FOOTNOTE.fullmatch(" ".join(row.cells).strip())))


def _is_header_over(upper: Row, lower: Row, table: Table) -> bool:
    """Whether the lower row is damaged data, which must be reported and not taken for a header."""
    if len(upper.cells) != len(lower.cells) or len(upper.cells) < 2 or _is_comment(upper):
        return False
    if any(map(is_weight_label, lower.cells)) or not lower.cells[0]:
        return False
    is_full = table.separator != " " and all(upper.cells[1:])
    return is_full or any(map(is_weight_label, upper.cells))


def _fits_as_header(row: Row, cells: list[str], width: int, table: Table) -> bool:
    if table.separator == " " and cells[0] == "#":
        del cells[0]
    if _is_comment(row) and not any(map(is_weight_label, cells)) and cells[0] != "#":
        return False
    is_prose = table.separator == " " and not any(map(is_weight_label, cells))
    if is_prose or sum(map(bool, cells)) == 1:
        return len(cells) in (width, width - 1) and (len(cells) > 1 or width == 1)
    return True


def _counts(cells: Sequence[str]) -> bool:
    """Whether the cells are 1, 2, 3, … or 0, 1, 2, …"""
    return any(list(cells) == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _are_proportions(rows: Sequence[Sequence[str]]) -> bool:
    values = [decimal_point(cell) for row in rows for cell in row if _is_number(cell)]
    return bool(values) and all(v.startswith(("0.", ".", "<")) or v.endswith("%") for v in values)


def _is_numbered_header(table: Table, body: list[Row]) -> bool:
    """Whether the first row of numbers holds names, as in "weight,1,2,3" or ",0,1,2"."""
    first, below = body[0].cells, [row.cells for row in body[1:]]
    margin = min(len(list(takewhile(lambda cell: not cell, row.cells))) for row in body)
    corner, names = first[margin], first[margin + 1 :]
    if is_weight_label(corner):
        return all(_is_number(cells[margin]) for cells in below)
    if _CORNER.fullmatch(corner) and all(name.isdigit() for name in names):
        return _counts(names) or (not corner and not _is_value(below[0][margin]))
    if len(first) == len(below[0]) - 1 and _counts(first):
        return True
    numbering = names if not _is_number(corner) else first[margin:]
    if len(numbering) > 1 and _counts(numbering) and _are_proportions(below):
        if numbering[0] == "0":
            return True  # pandas numbers columns from 0
        if body[0] == table.rows[0] or _is_data(table.rows[table.rows.index(body[0]) - 1]):
            raise InputError(
                f"{table.name}, row {body[0].line}: these could be names or worths. If they are "
                "names, write them with a letter, such as c1 and c2. If not, add a header."
            )
    return False


def _is_label_column(
    table: Table, j: int, columns: list[list[str]], titles: list[str] | None
) -> bool:
    column, title = columns[j], None if titles is None else titles[j]
    if title is not None and is_weight_label(title):
        return False
    words = [cell for cell in column if not _is_value(cell)]
    if any(map(is_weight_label, words)) or 2 * len(words) >= len(column):
        return True
    if title is not None and _CORNER.fullmatch(title) and all(cell.isdigit() for cell in column):
        return True
    if len(column) > 1 and _counts(column) and _are_proportions(columns[j + 1 :]):
        raise InputError(
            f"{table.name}, column {j + 1}: these could be row numbers or data. If they are "
            "row numbers, title the column 'component' or 'alternative'. If not, rescale them."
        )
    return False


def _is_aside(column: list[str], title: object) -> bool:
    """Whether a column that is not at the left holds labels or remarks."""
    if any(map(_is_number, column)):
        return False
    is_titled = bool(title) and bool(
        _CORNER.fullmatch(str(title)) or _REMARKS.fullmatch(str(title))
    )
    return is_titled or any(map(is_weight_label, column))


def _check_widths(table: Table, body: list[Row], width: int, header: Row | None) -> None:
    """A short row has empty cells, which are reported where they are read."""
    for row in body:
        if len(row.cells) > width:
            others = "the other rows have" if header is None else f"row {header.line} has"
            raise InputError(
                f"{table.name}, row {row.line}, column {width + 1}: this row has {len(row.cells)} "
                f"cells and {others} {width}. Remove the extra cells, or put quotes around a "
                "name or a number that holds the separator."
            )


def _check_names(table: Table, names: list[str], places: list[str]) -> None:
    seen: dict[str, str] = {}
    for name, place in zip(names, places, strict=True):
        if name and seen.setdefault(name, place) != place:
            raise InputError(
                f"{table.name}, {place}: the name {quoted(name)} is already in {seen[name]}. "
                "Give each row and column its own name."
            )


def _with_decimal_points(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Read decimal commas, unless they could be separating thousands."""
    texts = {cell: str(cell.value) for row in rows for cell in row}
    commas = [cell for cell, text in texts.items() if decimal_point(text) != text]
    if not commas:
        return rows
    has_points = any("." in text and _is_number(text) for text in texts.values())
    if has_points or all(_THOUSANDS.fullmatch(texts[cell]) for cell in commas):
        raise InputError(
            f"{commas[0].place}: the comma in {quoted(commas[0].value)} could mark decimals or "
            "thousands. Write every number with a decimal point and no thousands mark."
        )
    return [[Cell(decimal_point(texts[cell]), cell.place) for cell in row] for row in rows]
