"""Turn a sheet so that each row is a component, and give it its weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.parameters.sheet import Cell, Sheet
from plident.readers.parameters.vocabulary import (
    COMPONENT_LABEL,
    INDEX_TITLE,
    TOTAL,
    counts,
    is_weight_label,
)


def oriented(
    sheet: Sheet, weights: Sheet | None, *, rows_first: bool = False, weights_needed: bool = True
) -> Sheet:
    """`rows_first` makes the rows components where nothing says otherwise."""
    sheet = _without_totals(sheet)
    sides = (sheet, sheet.transposed())
    own = [(side, index) for side in sides for index in _rows_named(side, is_weight_label)]
    if len(own) > 1 or (own and weights is not None):
        side, index = own[-1]
        raise InputError(
            f"{side.rows[index][0].place}: these are labelled as weights, and so the weights are "
            "given twice. Keep one set, and rename an alternative that has such a name."
        )
    if own:
        side, index = own[0]
        sheet = replace(side.without_row(index).transposed(), weights=side.rows[index])
    elif weights is not None:
        sheet = with_weights(_turned_to_fit(sheet, _vector(weights), rows_first), weights)
    else:
        sheet = _with_equal_weights(sheet, weights_needed)
    return _without_numbering(sheet)


def with_weights(sheet: Sheet, weights: Sheet) -> Sheet:
    """Where the weights and the rows have the same names, go by name and not by order."""
    vector = _vector(weights)
    cells = vector.rows[0]
    if sheet.row_labels and _same_names(sheet.row_labels, vector.column_labels):
        by_name = dict(zip(vector.column_labels or (), cells, strict=True))
        cells = [by_name[label] for label in sheet.row_labels]
    return replace(sheet, weights=cells)


def with_names(sheet: Sheet, names: list[str]) -> Sheet:
    """Name the alternatives. Columns that have these names already are put in their order."""
    if sheet.column_labels and _same_names(names, sheet.column_labels):
        position = {label: j for j, label in enumerate(sheet.column_labels)}
        return sheet.with_columns([position[name] for name in names])
    return replace(sheet, column_labels=names)


def rows_sum_to_one(sheet: Sheet) -> bool:
    """Whether every row sums to 1 or every row to 100, as nearly as rounding allows."""
    sums = [sum((cell.number().value for cell in row), Fraction(0)) for row in sheet.rows]
    return any(all(0.95 * whole < total < 1.05 * whole for total in sums) for whole in (1, 100))


def _same_names(labels: Sequence[str] | None, others: Sequence[str] | None) -> bool:
    if not labels or not others:
        return False
    return len(set(labels)) == len(labels) and sorted(labels) == sorted(others)


def _vector(weights: Sheet) -> Sheet:
    """The weights as one row."""
    if len(weights.rows) == 1:
        return weights
    if len(weights.rows[0]) > 1:
        raise InputError(
            f"{weights.name} has {len(weights.rows)} rows of {len(weights.rows[0])} numbers, and "
            "weights are one row or column. Give the worths first and the weights second."
        )
    return weights.transposed()


def _turned_to_fit(sheet: Sheet, weights: Sheet, rows_first: bool) -> Sheet:
    count = len(weights.rows[0])
    side = _side(
        sheet,
        _has_component_labels,
        lambda side: _same_names(side.row_labels, weights.column_labels),
        rows_sum_to_one,
        lambda side: len(side.rows) == count,
    )
    if side is None and len(sheet.rows) == count and not rows_first:
        raise InputError(
            f"{sheet.name} is square, so its components could be rows or columns. Add the weights "
            "to it as a row or column labelled 'weight'."
        )
    return side or sheet


def _with_equal_weights(sheet: Sheet, weights_needed: bool) -> Sheet:
    side = _side(sheet, lambda side: len(side.rows) == 1)
    if side is None and weights_needed and len(sheet.rows) > 1:
        raise InputError(
            f"{sheet.name} has no weights, so it does not show which way its components run. Add a "
            "row or column labelled 'weight', or give the weights separately."
        )
    side = side or _side(sheet, _has_component_labels, rows_sum_to_one) or sheet
    return replace(side, weights=[Cell(1, sheet.name)] * len(side.rows))


def _side(sheet: Sheet, *signs: Callable[[Sheet], bool]) -> Sheet | None:
    """The sheet or its transpose, by the first sign that only one of the two shows."""
    for shows in signs:
        if len(chosen := [side for side in (sheet, sheet.transposed()) if shows(side)]) == 1:
            return chosen[0]
    return None


def _rows_named(sheet: Sheet, matches: Callable[[str], object]) -> list[int]:
    return [i for i, label in enumerate(sheet.row_labels or ()) if matches(label)]


def _has_component_labels(sheet: Sheet) -> bool:
    return len(_rows_named(sheet, COMPONENT_LABEL.fullmatch)) == len(sheet.rows)


def _without_numbering(sheet: Sheet) -> Sheet:
    """Drop a column that numbers the components, and refuse one that seems to be no alternative.

    One alternative too many can turn "not identifiable" into "identifiable".
    """
    if not sheet.rows or not sheet.column_labels:
        return sheet
    columns = [[str(cell.value).removesuffix(".0") for cell in c] for c in sheet.transposed().rows]
    whole = [j for j, column in enumerate(columns) if all(text.isdigit() for text in column)]
    indices = [j for j in whole if INDEX_TITLE.fullmatch(sheet.column_labels[j])]
    kept = [j for j in range(len(columns)) if j not in indices]
    suspects = [j for j in whole if j in kept and len(set(columns[j])) > 1]
    for j in suspects[:1] + suspects[-1:]:
        is_numbering = counts(columns[j]) and len(whole) - len(indices) == 1 < len(kept) - 1
        others = sheet.with_columns([i for i in kept if i != j])
        if is_numbering or (
            rows_sum_to_one(others) and not rows_sum_to_one(sheet.with_columns(kept))
        ):
            raise InputError(
                f"{sheet.rows[0][j].place}: {quoted(sheet.column_labels[j])} seems to number or "
                "count the components. Remove it or, if it is an alternative, rescale the worths."
            )
    return sheet.with_columns(kept)


def _without_totals(sheet: Sheet) -> Sheet:
    """Drop a last row or column of totals, with or without the weights in them."""
    for _ in range(2):
        last = len(sheet.rows) - 1
        if last > 0 and last in _rows_named(sheet, TOTAL.fullmatch):
            totals, sheet = sheet.rows[last], sheet.without_row(last)
            weights = _rows_named(sheet, is_weight_label)
            worths = [row for i, row in enumerate(sheet.rows) if i not in weights]
            if not (_are_totals(totals, worths) or _are_totals(totals, sheet.rows)):
                raise InputError(
                    f"{totals[0].place}: this is labelled as a total and is not the sum of the "
                    "others. Remove it, or rename it if it is an alternative."
                )
        sheet = sheet.transposed()
    return sheet


def _are_totals(totals: Sequence[Cell], parts: Sequence[Sequence[Cell]]) -> bool:
    for j, cell in enumerate(totals):
        if cell.value != "":
            total = cell.number().value
            if abs(sum(row[j].number().value for row in parts) - total) * 20 > abs(total):
                return False
    return True
