"""Mixtures from lists, dicts, arrays and DataFrames, and so from JSON too."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

from plident.errors import InputError
from plident.model.mixture import Mixture
from plident.model.numbers import is_numeral, quoted
from plident.readers.parameters.sheet import (
    Cell,
    Sheet,
    rows_sum_to_one,
    with_own_weights,
    with_weights,
)
from plident.readers.parameters.worths import mixture_of

_KEYS = {
    "weights": ("weights", "w_map"),  # the second of each is PLMIX's
    "components": ("components", "p_map"),
    "alternatives": ("alternatives", "names"),
}


def as_mixture(weights: Any, components: Any, alternatives: Any, log: bool) -> Mixture:
    """The mixture that the arguments of `plident.verify` describe."""
    if components is not None:
        sheet = _sheet(weights, components, "the mixture")
    elif _is_frame(weights):
        sheet = with_own_weights(_frame(weights))
    elif isinstance(weights, Mapping):
        sheet = document_sheet(weights, "the mixture")
    else:
        raise InputError(
            "The components are missing. Pass weights and components, a DataFrame with a "
            "'weight' row or column, or a Mixture. For a file, use plident.read_mixture."
        )
    return mixture_of(_named(sheet, alternatives, "the mixture"), log)


def document_sheet(
    document: Mapping[Any, Any], name: str, weights: Any = None, weights_needed: bool = True
) -> Sheet:
    """The sheet of a parameter file's keys, in any letter case."""
    found = {}
    for role, spellings in _KEYS.items():
        keys = [key for key in document if str(key).lower() in spellings]
        if len(keys) > 1:
            raise InputError(f"{name} has both {keys[0]!r} and {keys[1]!r}. Keep one.")
        found[role] = document[keys[0]] if keys else None
    if weights is not None and found["weights"] is not None:
        raise InputError(f"{name} has weights of its own. Give the weights only once.")
    found["weights"] = found["weights"] if weights is None else weights
    if found["weights"] is None and not weights_needed:
        found["weights"] = [1] * len(_matrix(found["components"], name).rows)
    for role in ("weights", "components"):
        if found[role] is None:
            raise InputError(
                f'{name} has no "{role}". Write {{"weights": [...], "components": [[...], ...]}}.'
            )
    return _named(_sheet(found["weights"], found["components"], name), found["alternatives"], name)


def weight_cells(weights: Any, name: str) -> list[Cell]:
    values = _items(weights, f"{name}, weights") if _is_collection(weights) else [weights]
    return [
        value if isinstance(value, Cell) else Cell(value, f"{name}, weight {r}")
        for r, value in enumerate(values, 1)
    ]


def _named(sheet: Sheet, alternatives: Any, name: str) -> Sheet:
    if alternatives is None:
        return sheet
    names = _items(alternatives, f"{name}, alternatives")
    return replace(sheet, column_labels=[str(label) for label in names])


def _sheet(weights: Any, components: Any, name: str) -> Sheet:
    cells = weight_cells(weights, name)
    if _is_frame(components):
        frame = _frame(components)
        is_square = len(frame.rows) == len(frame.rows[0]) == len(cells)
        if is_square and not rows_sum_to_one(frame.transposed()):
            return replace(frame, weights=cells)  # as for an array, rows are components
        return with_weights(frame, cells)
    sheet = _matrix(components, name)
    if len(sheet.rows) != len(cells) == len(sheet.rows[0]):
        columns = sheet.transposed()
        if rows_sum_to_one(columns) and not rows_sum_to_one(sheet):
            sheet = columns
    return replace(sheet, weights=cells)


def _matrix(components: Any, name: str) -> Sheet:
    rows = _items(components, f"{name}, components")
    if not any(map(_is_collection, rows)):
        rows = [components if isinstance(components, Mapping) else rows]  # one bare component
    labels = None
    if all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        rows, labels = [[row.get(key, "") for key in keys] for row in rows], list(map(str, keys))
    cells = []
    for r, row in enumerate(rows, 1):
        place = f"{name}, component {r}"
        cells.append([Cell(v, f"{place}, worth {i}") for i, v in enumerate(_items(row, place), 1)])
        if len(cells[-1]) != len(cells[0]):
            raise InputError(
                f"{place} has {len(cells[-1])} worths and component 1 has {len(cells[0])}. "
                "Give each component one worth for every alternative."
            )
    return Sheet(name, cells, column_labels=labels)


def _frame(frame: Any) -> Sheet:
    """Column by column, since a frame's rows would turn float32 into longer floats."""
    titles = [str(title) for title in frame.columns]
    index = [str(label) for label in getattr(frame, "index", range(len(frame)))]
    if len(set(titles)) < len(titles):
        raise InputError("The DataFrame repeats a column's name. Give each its own.")
    columns = [list(frame[title].to_numpy()) for title in frame.columns]
    if columns and all(_is_text(value) for value in columns[0]):
        index, titles, columns = list(map(str, columns[0])), titles[1:], columns[1:]
    if not columns or not index:
        raise InputError("The DataFrame has no numbers. Give it weights and worths.")
    rows = [
        [
            Cell(column[i], f"The DataFrame, row {quoted(label)}, column {quoted(title)}")
            for title, column in zip(titles, columns, strict=True)
        ]
        for i, label in enumerate(index)
    ]
    return Sheet("The DataFrame", rows, index, titles)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not is_numeral(value.removeprefix("<"))


def _is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def _is_collection(value: object) -> bool:
    is_scalar = isinstance(value, str | bytes | Cell) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def _items(values: Any, place: str) -> list[Any]:
    if not _is_collection(values) or isinstance(values, Set):
        raise InputError(f"{place}: {quoted(values)} is not a list. Put its entries in brackets.")
    if isinstance(values, Mapping):
        return list(values.values())
    return list(values.to_numpy() if hasattr(values, "to_numpy") else values)
