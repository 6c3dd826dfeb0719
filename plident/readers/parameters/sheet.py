"""A rectangle of numbers with its labels, and how to tell which way round it is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from plident.errors import InputError
from plident.model.numbers import Printed, printed

_WEIGHT = re.compile(r"((mix\w*|component|class|bloc)[ _.-]?)?weights?(\s*\(?%\)?)?:?", re.I)
_SHARE = re.compile(r"(mix\w*[ _.-]?)?(proportion|share|coefficient)s?(\s*\(?%\)?)?:?", re.I)
_TOTAL = re.compile(r"(grand )?(total|sum)s?:?", re.I)
_COMPONENT = re.compile(r"(g|comp\w*|block?|class|cluster|group|segment)[ _.]?\d+", re.I)


class Cell(NamedTuple):
    """A value as the user gave it, and where it stands."""

    value: object
    place: str

    def number(self) -> Printed:
        """The value. A bound such as <0.01 gives the bound."""
        value = self.value.strip().removeprefix("<") if isinstance(self.value, str) else self.value
        try:
            return printed(value)
        except InputError as error:
            raise InputError(f"{self.place}: {error}") from None

    @property
    def is_bound(self) -> bool:
        return isinstance(self.value, str) and self.value.lstrip().startswith("<")


@dataclass(frozen=True)
class Sheet:
    """Rows of cells. Once it has weights, each row is a component."""

    name: str
    rows: list[list[Cell]]
    row_labels: list[str] | None = None
    column_labels: list[str] | None = None
    weights: list[Cell] | None = None

    def transposed(self) -> "Sheet":
        columns = [list(column) for column in zip(*self.rows, strict=True)]
        return Sheet(self.name, columns, self.column_labels, self.row_labels)

    def without_row(self, index: int) -> "Sheet":
        labels = self.row_labels and self.row_labels[:index] + self.row_labels[index + 1 :]
        return replace(self, rows=self.rows[:index] + self.rows[index + 1 :], row_labels=labels)

    def vector(self) -> list[Cell]:
        """The only row or column, as a file of weights has."""
        if len(self.rows) > 1 and len(self.rows[0]) > 1:
            raise InputError(
                f"{self.name} has {len(self.rows)} rows of {len(self.rows[0])} numbers, and "
                "weights are one row or column. Give the worths first and the weights second."
            )
        return [cell for row in self.rows for cell in row]


def is_weight_label(label: str) -> bool:
    return bool(_WEIGHT.fullmatch(label) or _SHARE.fullmatch(label))


def with_own_weights(sheet: Sheet, needed: bool = True) -> Sheet:
    """The sheet with a component in each row, by its `weight` row or column."""
    sheet = _without_totals(sheet)
    for pattern in (_WEIGHT, _SHARE):
        found = [
            (side, i) for side in (sheet, sheet.transposed()) for i in _rows_named(side, pattern)
        ]
        if len(found) > 1:
            raise InputError(f"{sheet.name} has {len(found)} rows or columns of weights. Keep one.")
        if found:
            side, index = found[0]
            return replace(side.without_row(index).transposed(), weights=side.rows[index])
    for side in (sheet, sheet.transposed()):
        if len(side.rows) == 1:
            return replace(side, weights=[Cell(1, sheet.name)])
    if not needed:
        side = _side(sheet, _has_component_labels, rows_sum_to_one) or sheet
        return replace(side, weights=[Cell(1, sheet.name)] * len(side.rows))
    raise InputError(
        f"{sheet.name} has no weights, so it does not show which way its components run. Add a "
        "row or column labelled 'weight', or give the weights separately."
    )


def with_weights(sheet: Sheet, weights: list[Cell]) -> Sheet:
    """The sheet with a component in each row, for weights that came separately."""
    sheet = _without_totals(sheet)
    if _rows_named(sheet, _WEIGHT) or _rows_named(sheet.transposed(), _WEIGHT):
        raise InputError(f"{sheet.name} has weights of its own. Give the weights only once.")
    # Labels say most, then sums of 1, and then the number of weights.
    side = _side(
        sheet, _has_component_labels, rows_sum_to_one, lambda s: len(s.rows) == len(weights)
    )
    if side is not None:
        return replace(side, weights=weights)
    if len(sheet.rows) != len(weights):
        return replace(sheet, weights=weights)  # the mismatch is reported with the others
    raise InputError(
        f"{sheet.name} is square, so its components could be rows or columns. Add the weights "
        "to it as a row or column labelled 'weight'."
    )


def rows_sum_to_one(sheet: Sheet) -> bool:
    """Whether every row sums to 1 or every row to 100, as nearly as rounding allows."""
    sums = [sum(cell.number().value for cell in row) for row in sheet.rows]
    return any(all(20 * abs(total - whole) < whole for total in sums) for whole in (1, 100))


def _side(sheet: Sheet, *signs: Callable[[Sheet], bool]) -> Sheet | None:
    """The sheet or its transpose, by the first sign that only one of the two shows."""
    for shows in signs:
        if len(chosen := [side for side in (sheet, sheet.transposed()) if shows(side)]) == 1:
            return chosen[0]
    return None


def _rows_named(sheet: Sheet, pattern: re.Pattern[str]) -> list[int]:
    return [i for i, label in enumerate(sheet.row_labels or ()) if pattern.fullmatch(label)]


def _has_component_labels(sheet: Sheet) -> bool:
    return len(_rows_named(sheet, _COMPONENT)) == len(sheet.rows)


def _without_totals(sheet: Sheet) -> Sheet:
    """Drop a last row or column of totals, with or without the weights in them."""
    for _ in range(2):
        last = len(sheet.rows) - 1
        if last > 0 and last in _rows_named(sheet, _TOTAL):
            totals, sheet = sheet.rows[last], sheet.without_row(last)
            weights = _rows_named(sheet, _WEIGHT) + _rows_named(sheet, _SHARE)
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
