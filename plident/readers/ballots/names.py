"""The alternatives that some entries stand for, and how to find each: by name or by number."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np

from plident.errors import InputError
from plident.model.ballots import EMPTY, check_alternatives
from plident.model.numbers import listing, quoted
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.options import Names
from plident.readers.cells import is_fault, name_key, number


def by_name(
    entries: Counter[str], given: Names | None, notes: list[str]
) -> tuple[Names, Callable[[str], int]]:
    spellings: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: (-entries[entry], entry)):
        spellings.setdefault(name_key(entry), entry)
    check_alternatives(len(given or spellings))
    names = given or tuple(sorted(spellings.values(), key=_natural))
    index = {"0": EMPTY} | {name_key(name): i for i, name in enumerate(names)}
    index |= {name: i for i, name in enumerate(names)}

    @cache
    def find(entry: str) -> int:
        if is_fault(entry):
            raise InputError(f"{quoted(entry)} is a formula that failed. Correct the cell.")
        item = index.get(entry, index.get(name_key(entry)))
        if item is None:
            raise InputError(f"{quoted(entry)} is not an alternative. Use {listing(names)}.")
        return item

    respelt = [entry for entry in entries if entry not in index and name_key(entry) in index]
    if respelt:
        pairs = [f"{quoted(entry)} as {quoted(names[find(entry)])}" for entry in sorted(respelt)]
        notes.append(f"Read {listing(pairs, 3)}.")
    return names, find


def by_number(
    grid: Grid, entries: list[str], given: Names | None, notes: list[str]
) -> tuple[Names, Callable[[str], int]]:
    first = 0 if _counts_from_zero(grid) else 1
    if first == 0:
        notes.append("The alternatives are numbered from 0.")
    seen = {int(value) for entry in entries if (value := number(entry)) is not None}
    # Past the number of columns, a gap in the numbers is more likely a typing error than not.
    m = len(given) if given else grid.width
    while not given and m + first in seen:
        m += 1
    names = given or tuple(str(i + first) for i in range(m))

    @cache
    def find(entry: str) -> int:
        value = number(entry)
        if value is None or not value.is_integer() or not 0 <= value < m + first:
            raise InputError(
                f"{quoted(entry)} is not one of the {m} alternatives, {first} to {m + first - 1}. "
                "Correct it or, if it is one, list them all with --alternatives."
            )
        return int(value) - first

    return names, find


def _counts_from_zero(grid: Grid) -> bool:
    """Whether 0 is an alternative, as numpy numbers them, and not an empty place."""
    values = grid.read(
        lambda label: min(abs(number(label) or 0), 1e9) + 1, np.float32
    )  # a blank stays 0
    is_zero = values == 1
    precedes = is_zero[:, :-1] & (values[:, 1:] > 1)
    once = (is_zero.sum(axis=1) <= 1).all()
    return bool(once and precedes.any() and values.max() <= grid.width)


def _natural(name: str) -> list[tuple[int, str]]:
    """Sorts "item 2" before "item 10"."""
    parts = re.split(r"([0-9]+)", name_key(name))
    return [(len(part) if i % 2 else 0, part) for i, part in enumerate(parts)]
