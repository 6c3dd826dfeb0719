"""Tell a table's numbers from its header, labels, titles, comments and footnotes.

A damaged row of data must never pass for one of those: dropping it would change the mixture.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile
from operator import add

from plident.errors import InputError
from plident.model.numbers import listing, quoted
from plident.readers.cells import decimal_point, is_consecutive, plain
from plident.readers.parameters.labels import CORNER, ERROR, is_number, is_value, is_weight_label
from plident.readers.parameters.sheet import Cell, Sheet, line_of
from plident.readers.parameters.terms import refuse_other_models
from plident.readers.tables import Row, Table, skipped

_RULE = re.compile(r"[-=:+_ ]{3,}|")
_FOOTNOTE = re.compile(r"(notes?|sources?)\b.*|[*(].*", re.I)
_PROSE = re.compile(r".*\w[:.]( .*)?|(\S+ ){5}.*")
_ASIDE = re.compile(rf"(note|comment|remark|description)s?|{CORNER.pattern}", re.I)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def sheet_of(table: Table) -> Sheet:
    """The table's numbers and labels."""
    header, body = _header_and_body(table)
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    if header is not None:
        # R leaves out the corner, so its header is one cell short.
        labels = [row.cells[0] for row in body]
        is_short = len(header.cells) == width - 1 and (
            is_consecutive(labels) or not is_value(labels[0])
        )
        header = Row(header.line, [""] * is_short + header.cells)
        width = len(header.cells)
    if long := next((row for row in body if len(row.cells) > width), None):
        raise InputError(
            f"{_cell(table, long, width).place}: this row has {len(long.cells)} cells, and not "
            f"{width}. Remove the extra cells, or put quotes around one that holds the separator."
        )

    titles = None if header is None else header.cells
    columns = [[row.cells[j] if j < len(row.cells) else "" for row in body] for j in range(width)]
    filled = [j for j in range(width) if any(columns[j]) or (titles and titles[j])]
    margin = list(takewhile(lambda j: _is_label_column(table, j, columns, titles), filled[:-1]))
    words = [j for j in filled[len(margin) :] if not any(map(is_number, columns[j]))]
    asides = [j for j in words if titles and titles[j] and _ASIDE.fullmatch(titles[j])]
    numbers, margin = [j for j in filled if j not in margin + asides], margin or asides[:1]
    margin.sort(key=lambda j: (any(map(is_weight_label, columns[j])), len(set(columns[j]))))
    rows = [[_cell(table, row, j) for j in numbers] for row in body]
    row_labels = columns[margin[-1]] if margin else None
    column_labels = None if titles is None else [titles[j] for j in numbers]
    _refuse_repeats([_cell(table, header, j) for j in numbers] if header else [])
    _refuse_repeats([_cell(table, row, j) for row in body for j in margin[-1:]])
    used = {row.line for row in (*body, header) if row is not None}
    rest = {r.line: " ".join(r.cells) for r in table.rows if r.line not in used}
    refuse_other_models((x for x in rest.values() if re.search(r"\d[.,]\d", x)), table.name)
    passed = [line for line, text in rest.items() if not (_RULE.fullmatch(text) or text[0] == "#")]
    notes = (*table.notes, *skipped(passed, "a title or a footnote"))
    sheet = Sheet(table.name, _with_decimal_points(rows), row_labels, column_labels, notes=notes)
    if unused := [j for j in filled if j not in numbers + margin[-1:] and titles and titles[j]]:
        names = listing([quoted((titles or [])[j]) for j in unused])
        return sheet.doubting(f"Not used: the column{'s' * (len(unused) > 1)} {names}.")
    return sheet


def _cell(table: Table, row: Row, j: int) -> Cell:
    place = f"{table.name}, row {row.line}, column {j + 1}"
    if j >= len(row.cells):
        return Cell("", f"{place} (line {row.line} has too few cells)")
    return Cell(row.cells[j], place)


def _is_label_column(
    table: Table, j: int, columns: list[list[str]], titles: list[str] | None
) -> bool:
    column, title = columns[j], None if titles is None else titles[j]
    if title is not None and is_weight_label(title):
        return False
    words = [cell for cell in column if not is_value(cell)]
    if any(map(is_weight_label, words)) or 2 * len(words) >= len(column):
        return True
    if title is not None and CORNER.fullmatch(title) and all(cell.isdigit() for cell in column):
        return True
    if titles and is_weight_label(titles[j + 1]) and titles[j + 2 :] and is_consecutive(column):
        return True  # no alternative stands alone before the weights
    if len(column) > 1 and is_consecutive(column) and _are_proportions(columns[j + 1 :]):
        raise InputError(
            f"{table.name}, column {j + 1}: these could be row numbers or data. If they are "
            "row numbers, title the column 'component' or 'alternative'. If not, rescale them."
        )
    return False


def _refuse_repeats(labels: list[Cell]) -> None:
    names = [str(label.value) for label in labels]
    for at, (name, label) in enumerate(zip(names, labels, strict=True)):
        may_repeat = not name or plain(name) in ("est", "estimate") or ERROR.fullmatch(plain(name))
        if not may_repeat and name in names[:at]:
            raise InputError(f"{label.place}: the name {quoted(name)} comes twice. Rename one.")


def _with_decimal_points(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Read decimal commas, unless they could be separating thousands."""
    texts = {cell: str(cell.value) for row in rows for cell in row}
    commas = [cell for cell, text in texts.items() if decimal_point(text) != text]
    if not commas:
        return rows
    has_points = any("." in text and is_number(text) for text in texts.values())
    if has_points or all(_THOUSANDS.fullmatch(texts[cell]) for cell in commas):
        raise InputError(
            f"{commas[0].place}: the comma in {quoted(commas[0].value)} could mark decimals or "
            "thousands. Write every number with a decimal point and no thousands mark."
        )
    return [[Cell(decimal_point(texts[cell]), cell.place) for cell in row] for row in rows]


def _header_and_body(table: Table) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows of data."""
    rows = [row for row in table.rows if not all(map(_RULE.fullmatch, row.cells))]
    if table.separator == " ":
        rows = [_with_whole_name(row) for row in _with_numbered_names(rows)]
    start, end = _extent(table, rows)
    body = [row for row in rows[start:end] if not _is_comment(row)]
    above = [h for row in rows[:start] if (h := _as_header(row, len(body[0].cells), table))]
    if len(body) > 1 and _is_numbered_header(table, body, has_header=bool(above)):
        return body[0], body[1:]
    while len(above) > 1 and _is_header_over(above[-2], above[-1], table):
        above.pop()
    if not above:
        return None, body
    return above[-1], [r for r in rows[:end] if r.line > above[-1].line and not _is_comment(r)]


def _with_numbered_names(rows: list[Row]) -> Iterator[Row]:
    """Join "Bloc 1" and "Bloc 2", which spaces have split: one word before several numbers."""
    numbered = Counter(a for row in rows for a, b in pairwise(row.cells) if b.isdigit())
    stems = {word for word, count in numbered.items() if count > 1 and not is_value(word)}
    for line, cells in rows:
        marks = [" " if a in stems and b.isdigit() else "\0" for a, b in pairwise(cells)]
        yield Row(line, "".join(map(add, ["", *marks], cells)).split("\0"))


def _with_whole_name(row: Row) -> Row:
    """Join the words of a row's name, which spaces have split."""
    words = list(takewhile(lambda cell: not is_value(cell), row.cells))
    name = " ".join(words)
    is_header = any(map(is_weight_label, words[1:])) and not is_weight_label(name)
    if not 1 < len(words) < len(row.cells) or is_header or _is_comment(row):
        return row
    return Row(row.line, [name, *row.cells[len(words) :]])


def _extent(table: Table, rows: list[Row]) -> tuple[int, int]:
    """Where the data start and end."""
    data = [i for i, row in enumerate(rows) if _is_data(row) and not _is_comment(row)]
    if not data:
        raise InputError(
            f"{table.name} has no rows of numbers. Give a table of weights and worths."
        )
    width = max(len(rows[i].cells) for i in data)
    # A title may hold a number, as in "Year, 2024", but it is narrow and a header follows it.
    while len(data) > 1 and data[1] > data[0] + 1 and 2 * len(rows[data[0]].cells) <= width:
        del data[0]
    end = len(rows)
    while end > data[-1] + 1 and _is_footnote(rows[end - 1], table):
        end -= 1
    return data[0], end


def _is_data(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    words = [cell for cell in cells[1:] if not is_value(cell)]
    numbers = [cell for cell in cells if is_number(cell)]
    holds_weights = is_weight_label(cells[0]) or (is_weight_label(cells[-1]) and is_value(cells[0]))
    if holds_weights and not all(cell.isdigit() for cell in numbers):
        return True
    if any(map(is_weight_label, words)) or not numbers:
        return False
    return 2 * len(words) < len(cells[1:]) or (not words and is_number(cells[0]))


def _is_comment(row: Row) -> bool:
    """A name such as #MeToo is no comment."""
    first = row.cells[0]
    return first.split(" ")[0] == "#" or (first.startswith("#") and not _is_data(row))


def _is_footnote(row: Row, table: Table) -> bool:
    cells = [cell for cell in row.cells if cell]
    text, is_one_text = " ".join(cells), table.separator == " " or len(cells) == 1
    is_prose = _PROSE.fullmatch(text) and sum(map(is_value, cells)) < 2
    return _is_comment(row) or bool(is_one_text and (_FOOTNOTE.fullmatch(text) or is_prose))


def _is_header_over(upper: Row, lower: Row, table: Table) -> bool:
    """Whether the lower row is damaged data under the real header."""
    is_data = lower.cells[0] and not any(map(is_weight_label, lower.cells))
    is_full = table.separator != " " and all(upper.cells[1:])
    is_header = is_full or any(map(is_weight_label, upper.cells))
    return bool(is_data and is_header and len(upper.cells) == len(lower.cells) > 1)


def _as_header(row: Row, width: int, table: Table) -> Row | None:
    # numpy writes a header as a comment.
    cells = [row.cells[0].removeprefix("# "), *row.cells[1:]]
    if table.separator == " " and cells[0] == "#":
        del cells[0]
    has_weights = any(map(is_weight_label, cells))
    if _is_comment(row) and not has_weights and cells[:1] != ["#"]:
        return None
    could_be_title = (table.separator == " " and not has_weights) or sum(map(bool, cells)) == 1
    fits = len(cells) in (width, width - 1) and (len(cells) > 1 or width == 1)
    return Row(row.line, cells) if fits or not could_be_title else None


def _is_numbered_header(table: Table, body: list[Row], *, has_header: bool) -> bool:
    """Whether the first row of numbers holds names, as in "weight,1,2,3" or ",0,1,2"."""
    first, below = body[0].cells, [row.cells for row in body[1:]]
    margin = min(len(list(takewhile(lambda cell: not cell, row.cells))) for row in body)
    corner, names = first[margin], first[margin + 1 :]
    if is_weight_label(corner):
        column = [cells[margin] for cells in below]  # which is the weights, or else the labels
        across, down = (line_of([Cell(decimal_point(c), "") for c in x]) for x in (names, column))
        are_names = all(map(str.isdigit, column)) and len(set(column)) == len(column)
        is_numbering = is_consecutive(column) and not is_consecutive(names)
        are_labels = are_names and (has_header or across.is_whole or is_numbering)
        return all(map(is_number, column)) and (down.is_whole > across.is_whole or not are_labels)
    if CORNER.fullmatch(corner) and names and all(name.isdigit() for name in names):
        return is_consecutive(names) or (not corner and not is_value(below[0][margin]))
    if len(first) == len(below[0]) - 1 and is_consecutive(first):
        return True
    numbering = first[margin:] if is_number(corner) else names
    if len(numbering) < 2 or not is_consecutive(numbering) or not _are_proportions(below):
        return False
    if numbering[0] == "1" and not has_header:
        raise InputError(
            f"{table.name}, row {body[0].line}: these could be names or worths. If they are "
            "names, write them with a letter, such as c1 and c2. If not, add a header."
        )
    return numbering[0] == "0"  # pandas numbers columns from 0


def _are_proportions(rows: list[list[str]]) -> bool:
    values = [decimal_point(cell) for row in rows for cell in row if is_number(cell)]
    return bool(values) and all(v.startswith(("0.", ".", "<")) or v.endswith("%") for v in values)
