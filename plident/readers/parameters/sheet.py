"""A rectangle of numbers with its labels."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from plident.errors import InputError
from plident.model.numbers import Printed, printed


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

    def with_columns(self, indices: list[int]) -> "Sheet":
        rows = [[row[j] for j in indices] for row in self.rows]
        labels = self.column_labels and [self.column_labels[j] for j in indices]
        return replace(self, rows=rows, column_labels=labels)

    def without_row(self, index: int) -> "Sheet":
        labels = self.row_labels and self.row_labels[:index] + self.row_labels[index + 1 :]
        return replace(self, rows=self.rows[:index] + self.rows[index + 1 :], row_labels=labels)
