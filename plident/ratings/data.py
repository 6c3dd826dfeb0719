"""Ratings as arrays: who rated what, at which level of the scale."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plident.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Descriptions = Mapping[str, Mapping[str, float]]
Columns = Sequence[Iterable[Any]]  # users, items and, unless they are only choices, ratings

# The rows of an array of cells. The other axis of `axis` is `1 - axis`.
USER, ITEM = 0, 1
NOUNS = ("user", "item")

MAX_RATINGS = 5_000_000
MAX_LEVELS = 21
MAX_MAGNITUDE = 1e100
SPAN = 4.5  # every scale is stretched to half a star .. five stars, so one set of priors serves
GRID = 2**12


def on_grid(values: Floats) -> Floats:
    """Round features to binary fractions. Their sums and products are then exact in floats."""
    return np.round(values * GRID) / GRID


@dataclass(frozen=True)
class Side:
    """The users or the items. Those with ratings come first, and one last row is for strangers."""

    rated: tuple[str, ...]
    descriptions: Descriptions = field(default_factory=dict)
    late: int = 0  # the last of the rated came after the fit, and shape no feature or baseline

    @property
    def fitted(self) -> int:
        return len(self.rated) - self.late

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.rated, *self.descriptions]))

    @property
    def size(self) -> int:
        return len(self.ids) + 1

    def locate(self, ids: Iterable[object]) -> Ints:
        rows, unknown = self._rows, self.size - 1
        return np.array([rows.get(str(name), unknown) for name in ids], dtype=np.intp)

    def joined_by(self, newcomers: Descriptions) -> Self:
        """The side with descriptions of ids that have no ratings. No parameter changes meaning."""
        rated = set(self.rated)
        unrated = {name: row for name, row in _checked(newcomers).items() if name not in rated}
        return replace(self, descriptions={**self.descriptions, **unrated})

    @cached_property
    def features(self) -> sparse.csr_array:
        """A column for each feature that two rated ids have. Measurements are standardised."""
        columns: dict[str, dict[int, float]] = defaultdict(dict)
        for name, description in self.descriptions.items():
            for feature, value in description.items():
                columns[feature][self._rows[name]] = value
        kept = [sparse.csc_array((self.size, 0))]
        for _, column in sorted(columns.items()):
            rows, values = np.array(list(column)), np.array(list(column.values()), dtype=float)
            known = values[rows < self.fitted]
            if len(known) < 2:
                continue
            if not np.isin(known, (0, 1)).all():
                values = (values - known.mean()) / (known.std() or np.inf)
            entries = on_grid(np.clip(values, -5, 5)), (rows, np.zeros_like(rows))
            kept.append(sparse.csc_array(entries, shape=(self.size, 1)))
        return sparse.csr_array(sparse.hstack(kept))

    @cached_property
    def design(self) -> sparse.csr_array:
        """Maps parameters to ids: each has its own, if rated, plus those of its features."""
        own = sparse.eye_array(self.size, len(self.rated))
        return sparse.csr_array(sparse.hstack([own, self.features]))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.ids)}


@dataclass(frozen=True)
class Ratings:
    """Distinct cells, sorted by user and item, with the level of the scale that each was given."""

    sides: tuple[Side, Side]
    scale: Floats
    cells: Ints
    levels: Ints

    def __len__(self) -> int:
        return len(self.levels)

    @property
    def k(self) -> int:
        return len(self.scale)

    @cached_property
    def positions(self) -> Floats:
        """The levels as the features see them."""
        return on_grid((self.scale - self.scale[0]) / np.ptp(self.scale) * SPAN)

    def counts(self, axis: int) -> Ints:
        return np.bincount(self.cells[axis], minlength=self.sides[axis].size)

    @cached_property
    def is_fitted(self) -> NDArray[np.bool]:
        """Whether the fit saw each rating."""
        return np.asarray(self.cells[USER] < self.sides[USER].fitted)

    @cached_property
    def raters(self) -> sparse.csr_array:
        """A row for each item, with a 1 for each user whose rating of it the fit saw."""
        return self.indicators(ITEM)[:, : self.sides[USER].fitted]

    @cached_property
    def popularity(self) -> Ints:
        return np.diff(self.raters.indptr)

    def locate(self, users: Iterable[object], items: Iterable[object]) -> Ints:
        rows = self.sides[USER].locate(users), self.sides[ITEM].locate(items)
        if len(rows[USER]) != len(rows[ITEM]):
            raise InputError("The users and the items differ in number. Give one item a user.")
        return np.array(rows)

    def levels_at(self, cells: Ints) -> Ints:
        """The level of each cell, or −1 where it has no rating."""
        keys = cells[USER] * self.sides[ITEM].size + cells[ITEM]
        places = np.searchsorted(self._keys, keys).clip(max=len(self) - 1)
        return np.where(self._keys[places] == keys, self.levels[places], -1)

    @cached_property
    def _keys(self) -> Ints:
        return np.asarray(self.cells[USER] * self.sides[ITEM].size + self.cells[ITEM])

    def matrix(self, values: Floats, axis: int = USER) -> sparse.csr_array:
        """The values of the cells, in a row for each id of the axis."""
        shape = self.sides[axis].size, self.sides[1 - axis].size
        return sparse.csr_array((values, (self.cells[axis], self.cells[1 - axis])), shape=shape)

    def indicators(self, axis: int) -> sparse.csr_array:
        return self.matrix(np.ones(len(self)), axis)

    def baseline(self, cells: Ints) -> Floats:
        """The position that a user bias and an item bias predict."""
        return on_grid(self._biases[USER][cells[USER]] + self._biases[ITEM][cells[ITEM]])

    @property
    def residuals(self) -> Floats:
        return self.positions[self.levels] - self.baseline(self.cells)

    @cached_property
    def _biases(self) -> list[Floats]:
        mean = self.positions[self.levels[self.is_fitted]].mean()
        deviations = self.positions[self.levels] - mean
        biases = [np.zeros(side.size) for side in self.sides]
        for axis, penalty in [(ITEM, 3), (USER, 5)] * 10:
            rest = deviations - biases[1 - axis][self.cells[1 - axis]]
            counted = self.is_fitted if axis == ITEM else slice(None)
            ids, size = self.cells[axis, counted], self.sides[axis].size
            totals = np.bincount(ids, rest[counted], size)
            biases[axis] = totals / (np.bincount(ids, minlength=size) + penalty)
        return [biases[USER] + mean, biases[ITEM]]


def nearest_levels(scale: Floats, values: Floats) -> Ints:
    return np.searchsorted((scale[1:] + scale[:-1]) / 2, values)


def distinct(table: Columns) -> tuple[Sequence[str], Sequence[str], Floats]:
    """The columns, with text for ids and the last rating of a repeated pair. A choice is a 1."""
    last = {}
    try:
        for user, item, *rating in zip(*table, strict=True):
            [value] = rating or [1]
            last[str(user), str(item)] = float(value)
    except (TypeError, ValueError):
        raise InputError("Give columns of one length: users, items and any ratings.") from None
    if not 0 < len(last) <= MAX_RATINGS:
        raise InputError(f"There are {len(last):,} ratings. Give from 1 to {MAX_RATINGS:,}.")
    values = np.array(list(last.values()))
    if not (np.abs(values) < MAX_MAGNITUDE).all():
        raise InputError("A rating is missing, infinite or over 1e100. Remove that row.")
    return [user for user, _ in last], [item for _, item in last], values


def index_ratings(table: Columns, profiles: Descriptions, contents: Descriptions) -> Ratings:
    """Index a table, in an order that does not depend on the order of its rows."""
    users, items, values = distinct(table)
    sides = (
        Side(tuple(sorted(set(users))), _checked(profiles)),
        Side(tuple(sorted(set(items))), _checked(contents)),
    )
    scale = _scale(values)
    cells = np.array([sides[USER].locate(users), sides[ITEM].locate(items)])
    order = np.lexsort(cells[::-1])
    return Ratings(sides, scale, cells[:, order], nearest_levels(scale, values[order]))


def _checked(descriptions: Descriptions) -> Descriptions:
    """A copy, with text for ids and names and floats for values."""
    for name, row in descriptions.items():
        for feature, value in row.items():
            if not (isinstance(value, Real) and abs(float(value)) < MAX_MAGNITUDE):
                raise InputError(
                    f"The feature {feature} of {name} is {value!r}. Give a finite number: "
                    "for a label, a feature of that name with the value 1."
                )
    return {
        str(name): {str(feature): float(value) for feature, value in row.items()}
        for name, row in descriptions.items()
    }


def _scale(values: Floats) -> Floats:
    """The values that occur or, if they are many, the used points of an even grid."""
    scale = np.unique(values)
    if len(scale) > MAX_LEVELS:
        grid = np.linspace(scale[0], scale[-1], MAX_LEVELS)
        return grid[np.unique(nearest_levels(grid, scale))]
    return scale
