"""A rectangle of numbers with its labels, and whether its lines sum to 1 or to 100."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from plident.errors import InputError
from plident.model.numbers import Printed, printed
from plident.notes import Doubt

_EXACT = 1e-9
_LOOSEST = 0.05  # of the whole, however few digits were printed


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


class Line(NamedTuple):
    """The numbers of a row or column. NaN stands for a cell that is none, and sums to nothing."""

    values: list[float]
    places: list[int]  # decimal places, as printed

    def without(self, indices: Sequence[int]) -> "Line":
        kept = sorted(set(range(len(self.values))) - set(indices))
        return Line([self.values[j] for j in kept], [self.places[j] for j in kept])

    @property
    def miss(self) -> float:
        """How far the sum is from 1 or 100, as a share of it."""
        total = sum(self.values)
        return min(abs(total - 1), abs(total / 100 - 1))

    @property
    def is_exact(self) -> bool:
        return self.miss <= _EXACT

    @property
    def is_near(self) -> bool:
        """Whether rounding could explain the miss."""
        slack = len(self.values) * 10.0 ** -max(self.places, default=0) / 2
        is_percent = sum(self.values) > 10
        if not is_percent and not any(self.places):
            return self.is_exact  # shares of 1 are not rounded to whole numbers
        return self.miss <= slack / (100 if is_percent else 1) + _EXACT

    @property
    def is_whole(self) -> bool:
        return self.is_near and self.miss <= _LOOSEST


def are_whole(lines: Sequence[Line]) -> bool:
    """Whether every line sums to 1, or every line to 100."""
    return all(line.is_whole for line in lines) and len({sum(x.values) > 10 for x in lines}) == 1


def line_of(cells: Sequence[Cell] | None) -> Line:
    """The cells, as numbers to sum."""
    pairs = [_number(str(cell.value)) for cell in cells or ()]
    return Line([value for value, _ in pairs], [places for _, places in pairs])


@dataclass(frozen=True)
class Sheet:
    """Rows of cells. Once it has weights, each row is a component."""

    name: str
    rows: list[list[Cell]]
    row_labels: list[str] | None = None
    column_labels: list[str] | None = None
    weights: list[Cell] | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def lines(self) -> list[Line]:
        """The rows, as numbers to sum."""
        return [line_of(row) for row in self.rows]

    @property
    def sums(self) -> bool:
        """Whether every row sums to 1, or every row to 100."""
        return are_whole(self.lines)

    @property
    def sides(self) -> tuple["Sheet", "Sheet"]:
        return self, self.transposed()

    @property
    def column_names(self) -> list[str]:
        """What a message or an option calls each column: its label, or else its place, as #3."""
        labels = self.column_labels or [""] * len(self.rows[0] if self.rows else ())
        return [label or f"#{j}" for j, label in enumerate(labels, 1)]

    def transposed(self) -> "Sheet":
        columns = [list(column) for column in zip(*self.rows, strict=True)]
        return Sheet(self.name, columns, self.column_labels, self.row_labels, notes=self.notes)

    def with_columns(self, indices: list[int]) -> "Sheet":
        rows = [[row[j] for j in indices] for row in self.rows]
        labels = self.column_labels and [self.column_labels[j] for j in indices]
        return replace(self, rows=rows, column_labels=labels)

    def without_columns(self, indices: Sequence[int]) -> "Sheet":
        if len(indices) == len(self.rows[0]):
            raise InputError(f"{self.name} has no numbers left. Give weights and worths.")
        return self.with_columns(sorted(set(range(len(self.rows[0]))) - set(indices)))

    def without_row(self, index: int) -> "Sheet":
        labels = self.row_labels and self.row_labels[:index] + self.row_labels[index + 1 :]
        return replace(self, rows=self.rows[:index] + self.rows[index + 1 :], row_labels=labels)

    def doubting(self, note: str) -> "Sheet":
        return replace(self, notes=(*self.notes, Doubt(note)))


@lru_cache(maxsize=2**16)
def _number(cell: str) -> tuple[float, int]:
    text = cell.strip()
    try:
        value, places = printed(text.removeprefix("<"))
        return 0.0 if text[0] == "<" else float(value), 12 if places is None else min(places, 12)
    except (InputError, OverflowError):
        return float("nan"), 0
