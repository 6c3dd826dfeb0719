"""What PrefLib, BLT and ABIF share: each line is a count and an order."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from plident.errors import InputError
from plident.model.ballots import EMPTY, MAX_BALLOTS
from plident.model.numbers import quoted
from plident.notes import Doubt
from plident.readers.ballots.grid import check_cells
from plident.readers.ballots.items import Reading

WHOLE = re.compile(r"\d{1,15}", re.ASCII)
START = 200_000  # characters in which a format must show itself

Line = tuple[int, str]
Order = tuple[int, Sequence[int], Sequence[int]]  # a count, alternatives, and the place of each


def lines_of(text: str) -> list[Line]:
    """The lines that are filled, with single spaces and without a spreadsheet's padding."""
    stripped = (" ".join(line.split()).rstrip(",; ") for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(stripped, 1) if line]


def read_lines(name: str, lines: Iterable[Line], parse: Callable[[str], Order]) -> Reading:
    """The orders, as yet with no names. An error of `parse` gains its line."""
    counts, lengths, all_items, all_places = array("q"), array("i"), array("h"), array("i")
    for number, line in lines:
        try:
            count, items, places = parse(line)
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
        counts.append(count)
        all_items.extend(items)
        all_places.extend(places)
        lengths.append(len(items))
    if not lengths:
        raise InputError(f"{name} has a header and no ballots. Check that it is whole.")
    check_cells(len(lengths), max(lengths))
    filled = np.arange(max(lengths)) < np.array(lengths)[:, None]
    orders, levels = np.full(filled.shape, EMPTY, np.int16), np.zeros(filled.shape, np.int32)
    orders[filled], levels[filled] = all_items, all_places
    notes: list[str] = []
    if len(counts) > 3 and (np.diff(counts, prepend=0) == 1).all():
        notes.append(Doubt("The lines start with 1, 2, 3, …, which were read as counts, not ids."))
    return Reading(orders, levels, (), notes, counts=np.array(counts))


def count_of(text: str, example: str) -> int:
    """The count that opens a line."""
    if not WHOLE.fullmatch(text) or int(text) > MAX_BALLOTS:
        raise InputError(f"{quoted(text)} is not a count. Write a line such as {example}.")
    return int(text)


def numbered(entries: list[str], index: Mapping[str, int]) -> list[int]:
    """The alternatives that these numbers stand for."""
    try:
        items = [index[entry] for entry in entries]
    except KeyError as error:
        raise InputError(
            f"{quoted(error.args[0])} is not one of the {len(index)} alternatives. "
            "Correct it, or add it to the header."
        ) from None
    if len(set(items)) < len(items):
        repeated = Counter(entries).most_common(1)[0][0]
        raise InputError(f"the alternative {repeated} is listed twice. Keep one of its places.")
    return items


def distinct(names: Mapping[str, str]) -> tuple[str, ...]:
    """The names, with its key after each that is shared."""
    times = Counter(names.values())
    return tuple(name if times[name] == 1 else f"{name} ({key})" for key, name in names.items())
