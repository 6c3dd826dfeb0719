"""Who cast each row of the input, and what else is known of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from plident.errors import InputError
from plident.model.numbers import counted, quoted
from plident.model.orders import Floats, Integers

MAX_SELECTED = 50_000_000  # voters to select from, and rows to select


class Voters(NamedTuple):
    """Who cast each input row."""

    ids: tuple[str, ...]
    of_row: Integers  # positions in `ids`


class Covariate(NamedTuple):
    """What may predict a voter's bloc, with a value for each input row."""

    name: str
    values: Floats  # numbers, or positions in `levels`
    levels: tuple[str, ...] | None  # the sorted texts of a column that does not hold numbers


def picked_rows(
    voters: Voters | None, row_counts: Integers, key: Any
) -> tuple[Integers, Integers, Voters | None]:
    """The rows of the voters that a numpy index picks, with their counts and their voters.

    One who is picked twice becomes two.
    """
    n = int(row_counts.sum()) if voters is None else len(voters.ids)
    _check_size(n)
    picked = np.ravel(np.arange(n)[key])
    if voters is None:
        return _row_of_each_voter(row_counts)[picked], np.ones(len(picked), np.int64), None
    sizes = np.bincount(voters.of_row, minlength=n)
    _check_size(int(sizes[picked].sum()))
    owners = np.repeat(np.arange(len(picked)), sizes[picked])
    shifts = sizes.cumsum()[picked] - sizes[picked].cumsum()
    rows = np.argsort(voters.of_row, kind="stable")[np.arange(len(owners)) + shifts[owners]]
    return rows, row_counts[rows], Voters(tuple(voters.ids[v] for v in picked), owners)


def survey_weights(
    given: Any, voters: Voters | None, row_counts: Integers, row_ids: Sequence[str] | None
) -> Floats:
    """A weight for each row or, where counted rows were given one for each voter, those."""
    try:
        weights = np.asarray(given, float)
    except (TypeError, ValueError):
        raise InputError("sample_weight holds something that is no number. Give numbers.") from None
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise InputError("Give sample_weight as finite numbers from 0 up, with some above 0.")
    rows, ids = len(row_counts), row_ids if voters is None else voters.ids
    if ids is not None and (order := _by_index(given, ids, rows)) is not None:
        weights = weights[order]
    n = int(row_counts.sum()) if voters is None else len(voters.ids)
    if weights.shape not in ((rows,), (n,)):
        raise InputError(
            f"sample_weight has the shape {weights.shape}, for {counted(rows, 'row')} from "
            f"{counted(n, 'voter')}. Give one weight for each row, or for each voter. "
            "Cross-validation needs one for each voter."
        )
    if voters is None:
        return weights
    if len(weights) == n:
        return weights[voters.of_row]
    if (row := first_change(weights, voters.of_row)) is not None:
        voter = quoted(voters.ids[voters.of_row[row]])
        raise InputError(f"The rows of the voter {voter} have different weights. Give them one.")
    return weights


def first_change(values: Floats | Integers, groups: Integers) -> int | None:
    """The first row whose value is not that of the first row of its group."""
    _, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    differs = values != values[first][inverse]
    return int(differs.argmax()) if differs.any() else None


def _by_index(given: Any, ids: Sequence[str], rows: int) -> list[int] | None:
    """Where each id stands in a Series. None if its index may only number the rows."""
    if not hasattr(given, "iloc") or given.ndim != 1:
        return None
    index = given.index
    position = {str(label).removesuffix(".0"): at for at, label in enumerate(index)}
    may_number_rows = index.name is None and index.dtype.kind in "iu"
    if len(index) == rows and (may_number_rows or len(position) < rows):
        is_of_ids = position.keys() == set(ids) and not hasattr(index, "step")  # not a RangeIndex
        if not (is_of_ids and len(position) == rows):
            return None
    missing = next((name for name in ids if name not in position), None)
    if missing is None and len(position) == len(index):
        return [position[name] for name in ids]
    if may_number_rows and len(index) == len(ids):
        return None
    problem = "has an id twice" if missing is None else f"lacks the voter {quoted(missing)}"
    raise InputError(
        f"The index of sample_weight {problem}. Index it by the voters' ids, or give its values "
        "in the order of the rows."
    )


def _row_of_each_voter(row_counts: Integers) -> Integers:
    rows = np.repeat(np.arange(len(row_counts)), row_counts)
    if (row_counts == 1).all():
        return rows
    # In the file's order, folds that are not shuffled would share no ballot with each other.
    return np.random.default_rng(0).permutation(rows)


def _check_size(count: int) -> None:
    if count > MAX_SELECTED:
        raise InputError(
            f"Selecting is limited to {MAX_SELECTED:,} voters or rows, and this needs {count:,}. "
            "Read a sample of the ballots."
        )
