"""Mixtures from lists, dicts, arrays and DataFrames, and so from JSON too."""

import json
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

from plident.errors import InputError
from plident.model.mixture import Mixture
from plident.model.numbers import listing, quoted
from plident.readers.parameters.labels import TableOptions, is_number, is_value
from plident.readers.parameters.orientation import oriented, with_weights
from plident.readers.parameters.sheet import Cell, Sheet
from plident.readers.parameters.terms import refuse_other_models, refuse_terms_by_place, terms_of
from plident.readers.parameters.worths import mixture_of
from plident.readers.tables import columns_of, is_frame

_KEYS = {
    "weights": ("weights", "w_map"),  # the second of each is PLMIX's
    "components": ("components", "p_map"),
    "alternatives": ("alternatives", "names"),
}
_STORED_KEYS = (  # of certificates and of fit files
    *("format", "verdict", "mixture", "top", "design", "local", "generic", "rival", "near_rival"),
    *("evidence", "notes", "warnings", "precision", "intervals", "log_likelihood", "n", "voters"),
    *("observed", "partial", "unobserved", "method", "moments", "two_step", "prior", "seed"),
    *("starts", "starts_at_best", "iterations", "converged", "bic", "aic", "models"),
    *("lengths", "covariates", "noise", "shortest", "goodness", "criterion", "is_weighted"),
    *("plain_steps", "reading", "doubts", "boundary", "assumptions", "bloc_names"),
)
_EXAMPLE = '{"weights": [...], "components": [[...], ...]}'


def as_mixture(weights: Any, components: Any, alternatives: Any, log: bool) -> Mixture:
    """The mixture that the arguments of `plident.verify` describe."""
    name, options, terms = "the mixture", TableOptions(log=log, reference=False), {}
    if components is not None:
        sheet = _sheet(components, weights_sheet(weights, name), name, options)
    elif is_frame(weights):
        sheet = _sheet(weights, None, name, options)
    elif isinstance(weights, Mapping):
        sheet, terms = document_sheet(weights, name, options), terms_of(weights, name)
    else:
        raise InputError(
            "The components are missing. Pass weights and components, a DataFrame with a "
            "'weight' row or column, or a Mixture. For a file, use plident.read_mixture."
        )
    return mixture_of(_named(sheet, alternatives, name), options, **terms)


def document_sheet(
    document: Mapping[Any, Any], name: str, options: TableOptions, weights: Sheet | None = None
) -> Sheet:
    """The sheet of a parameter file's keys, in any letter case, or of a table in JSON."""
    found = {}
    for role, spellings in _KEYS.items():
        keys = [key for key in document if str(key).lower() in spellings]
        if len(keys) > 1:
            raise InputError(f"{name} has both {keys[0]!r} and {keys[1]!r}. Keep one.")
        found[role] = document[keys[0]] if keys else None
    if found["components"] is None:
        if len(document) < 2 or not all(isinstance(row, Mapping) for row in document.values()):
            raise InputError(f'{name} has no "components". Write {_EXAMPLE}.')
        return _sheet(document, weights, name, options)  # as pandas writes a table
    if found["weights"] is not None:
        if weights is not None:
            raise InputError(f"{name} has weights of its own. Give the weights only once.")
        weights = weights_sheet(found["weights"], name)
    sheet = _sheet(found["components"], weights, name, options)
    sheet = _named(sheet, found["alternatives"], name)
    return with_unknown_keys(sheet, document)


def with_unknown_keys(sheet: Sheet, document: Mapping[Any, Any]) -> Sheet:
    """The sheet, with a doubt about the keys that mean nothing to us."""
    known = {*_STORED_KEYS, *(key for spellings in _KEYS.values() for key in spellings)}
    unknown = [str(key) for key in document if str(key).lower() not in known]
    refuse_other_models(unknown, sheet.name)
    for key, value in document.items():
        if str(key) in unknown and isinstance(value, list | dict):
            entries = _items(value, sheet.name)
            if entries and isinstance(entries[0], list):  # a row for each component
                entries = entries[0]
            if all(is_number(str(entry)) for entry in entries):
                refuse_terms_by_place(sheet, str(key), len(entries), "remove that key")
    if not unknown:
        return sheet
    keys = listing([json.dumps(key[:40], ensure_ascii=False) for key in unknown])
    return sheet.doubting(f"Not used: the key{'s' * (len(unknown) > 1)} {keys}.")


def weights_sheet(weights: Any, name: str) -> Sheet:
    if getattr(weights, "ndim", None) == 2 and 1 in weights.shape:
        weights = weights.squeeze()
    values = _items(weights, f"{name}, weights") if _is_collection(weights) else [weights]
    cells = [Cell(value, f"{name}, weight {r}") for r, value in enumerate(values, 1)]
    return Sheet(name, [cells], column_labels=_labels(weights))


def _named(sheet: Sheet, alternatives: Any, name: str) -> Sheet:
    if alternatives is None:
        return sheet
    names, own = list(map(str, _items(alternatives, f"{name}, alternatives"))), sheet.column_names
    if sorted(set(names)) == sorted(own):  # so they give only the order
        return sheet.with_columns(list(map(own.index, names)))
    return replace(sheet, column_labels=names)


def _sheet(components: Any, weights: Sheet | None, name: str, options: TableOptions) -> Sheet:
    sheet = _frame(components) if is_frame(components) else _matrix(components, name)
    if sheet.row_labels or sheet.column_labels:
        sheet = _with_text_as_labels(sheet)
        if weights is not None and not is_frame(components):  # so each worth was named as one
            options = replace(
                options, keep=tuple(n for side in sheet.sides for n in side.column_names)
            )
        return oriented(sheet, weights, options, rows_first=True)
    if options.omit or options.weight_label:
        raise InputError(f"{name} is not a table, so no row or column can be named. Edit the file.")
    if weights is None:
        if options.weights_needed and len(sheet.rows) > 1:
            raise InputError(f'{name} has no "weights". Write {_EXAMPLE}.')
        return replace(sheet, weights=[Cell(1, name)] * len(sheet.rows))
    # Bare rows are components, unless both their number and their sums say otherwise.
    k, turned = len(with_weights(sheet, weights).weights or ()), sheet.transposed()
    is_turned = len(sheet.rows) != k == len(turned.rows) and turned.sums > sheet.sums
    return with_weights(turned if is_turned else sheet, weights)


def _matrix(components: Any, name: str) -> Sheet:
    rows, row_labels = _items(components, f"{name}, components"), _labels(components)
    if not any(map(_is_collection, rows)):  # one bare component
        rows, row_labels = [components if isinstance(components, Mapping) else rows], None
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
    if not cells[0]:
        raise InputError(f"{name} has no worths. A ranking needs at least 2 alternatives.")
    return Sheet(name, cells, row_labels, labels)


def _frame(frame: Any) -> Sheet:
    columns = columns_of(frame)
    titles, index = [title for title, _ in columns], getattr(frame, "index", range(len(frame)))
    if len(set(titles)) < len(titles) or not (titles and len(index)):
        raise InputError("The DataFrame is empty, or repeats a column's name. Give each its own.")
    places = [f"The DataFrame, row {quoted(str(label))}, column" for label in index]
    rows = [
        [Cell(x[i], f"{at} {quoted(name)}") for name, x in columns] for i, at in enumerate(places)
    ]
    return Sheet("The DataFrame", rows, list(map(str, index)), titles)


def _with_text_as_labels(sheet: Sheet) -> Sheet:
    """A first column or row of words holds the labels."""
    for _ in range(2):
        first = [cell.value for cell in sheet.rows[0]]
        if len(sheet.rows) > 1 and all(isinstance(v, str) and not is_value(v) for v in first):
            sheet = replace(sheet.without_row(0), column_labels=list(map(str, first)))
        sheet = sheet.transposed()
    return sheet


def _labels(values: Any) -> list[str] | None:
    """The keys of a dict, or the index of a Series."""
    return [str(key) for key, _ in values.items()] if hasattr(values, "items") else None


def _is_collection(value: object) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar


def _items(values: Any, place: str) -> list[Any]:
    if not _is_collection(values) or isinstance(values, Set):
        raise InputError(f"{place}: {quoted(values)} is not a list. Put its entries in brackets.")
    if isinstance(values, Mapping):
        return list(values.values())
    return list(values.to_numpy() if hasattr(values, "to_numpy") else values)
