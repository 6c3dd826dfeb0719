"""Turn a sheet so that each row is a component, and give it its weights."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.parameters.extras import without_labelled_extras, without_surplus
from plident.readers.parameters.labels import COMPONENT_LABEL, TableOptions
from plident.readers.parameters.sheet import Cell, Sheet, are_whole

_INDEX = re.compile(r"\d+|^\w+(?=:)|(?<=[_.])[^\W\d_]+$")


def oriented(
    sheet: Sheet, weights: Sheet | None, options: TableOptions, *, rows_first: bool = False
) -> Sheet:
    """The mixture's part of a table. `rows_first` makes the rows components if nothing tells."""
    sheet = without_labelled_extras(sheet, options)
    own = [(side, r) for side in sheet.sides for r in _rows_named(side, options.is_weights)]
    if len(own) > 1 or (own and weights is not None):
        side, index = own[-1]
        raise InputError(
            f"{side.rows[index][0].place}: these are labelled as weights, and so the weights are "
            "given twice. Keep one set. If this is an alternative, name it with --keep."
        )
    if not own and options.weight_label is not None:
        raise InputError(
            f"{sheet.name} has no row or column {quoted(options.weight_label)}, for --weight-label."
        )
    if weights is not None:
        sheet = with_weights(_turned_to_fit(sheet, _vector(weights), rows_first), weights)
    elif found := _weights_within(sheet, own, options):
        side, index = found
        sheet = replace(side.without_row(index).transposed(), weights=side.rows[index])
    else:
        sheet = _with_equal_weights(sheet, options.weights_needed)
        _refuse_stacked_components(sheet, options)
    return without_surplus(sheet, options) if sheet.rows else sheet


def _weights_within(
    sheet: Sheet, labelled: list[tuple[Sheet, int]], options: TableOptions
) -> tuple[Sheet, int] | None:
    """The row or column of weights. They sum to a whole, and so do the worths without them."""
    summing = [(side, r) for side in sheet.sides for r in _like_weights(side)]
    if not labelled:
        return summing[0] if len(summing) == 1 else None
    side, index = labelled[0]
    is_alternative = summing or (len(side.rows) > 2 and side.transposed().sums)
    if is_alternative and not (options.weight_label or side.lines[index].is_whole):
        label, *others = (quoted((s.row_labels or [])[r]) for s, r in labelled + summing)
        remedy = f"--weight-label {others[0]}" if others else f"--keep {label} and the weights"
        raise InputError(
            f"{side.rows[index][0].place}: by the sums, {label} is an alternative. If so, give "
            f"{remedy}. If not, give --weight-label {label}."
        )
    return side, index


def _like_weights(side: Sheet) -> list[int]:
    turned = side.transposed()
    if len(side.rows) < 3 or len(turned.rows) < 2 or not side.row_labels or turned.sums:
        return []
    summing = [r for r, line in enumerate(side.lines) if line.is_whole]
    return [r for r in summing if are_whole([line.without([r]) for line in turned.lines])]


def _refuse_stacked_components(sheet: Sheet, options: TableOptions) -> None:
    """Programs for latent classes print one column, with the class in each name."""
    indices = defaultdict(set)
    for label in sheet.column_labels or ():
        if index := _INDEX.search(label):
            indices[label[: index.start()], label[index.end() :]].add(index[0])
    classes = [own for own in indices.values() if len(own) > 1]
    if len(classes) > 1 and classes[0] == classes[1] and not options.keep:
        raise InputError(
            f"{sheet.name}: the labels name {len(classes[0])} classes, and any other may be the "
            "logit of a weight. Give each class a column, with a row of weights that sum to 1. If "
            "all are alternatives, name one with --keep."
        )


def with_weights(sheet: Sheet, weights: Sheet) -> Sheet:
    """Where the weights and the rows have the same names, go by name and not by order."""
    vector = _vector(weights)
    cells = vector.rows[0]
    if sheet.row_labels and _same_names(sheet.row_labels, vector.column_labels):
        by_name = dict(zip(vector.column_labels or (), cells, strict=True))
        cells = [by_name[label] for label in sheet.row_labels]
    return replace(sheet, weights=cells)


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
        attrgetter("sums"),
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
            "row or column labelled 'weight', name one with --weight-label, or give a second file."
        )
    side = side or _side(sheet, _has_component_labels, attrgetter("sums")) or sheet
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
