"""What PrefLib, BLT and ABIF share: each line is a count and an order."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from plident.errors import InputError
from plident.model.ballots import EMPTY, MAX_BALLOTS, check_alternatives
from plident.model.numbers import quoted
from plident.notes import Doubt
from plident.readers.ballots.grid import check_cells
from plident.readers.ballots.items import Reading

WHOLE = re.compile(r"\d{1,15}", re.ASCII)
START = 200_000  # characters in which a format must show itself

Line = tuple[int, str]
Order = tuple[str, list[str], list[int]]  # a count, alternatives, and the place of each


def lines_of(text: str) -> list[Line]:
    """The lines that are filled, with single spaces and without a spreadsheet's padding."""
    stripped = (" ".join(line.split()).rstrip(",; ") for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(stripped, 1) if line]


def read_lines(
    file: str, lines: Iterable[Line], parse: Callable[[str], Order], names: dict[str, str]
) -> Reading:
    """The orders. `names` are by the keys that `parse` gives, and it may add to them."""
    counts, lengths, all_items, all_places = array("q"), array("i"), array("h"), array("i")
    index: dict[str, int] = {}
    for number, line in lines:
        try:
            count, keys, places = parse(line)
            if len(index) < len(names):
                check_alternatives(max(2, len(names)))
                index = {key: i for i, key in enumerate(names)}
            if not WHOLE.fullmatch(count) or int(count) > MAX_BALLOTS:
                raise InputError(f"{quoted(count)} is not a count. Start the line with one.")
            if len(set(keys)) < len(keys):
                twice = Counter(keys).most_common(1)[0][0]
                raise InputError(f"the alternative {twice} is listed twice. Keep one place.")
            all_items.fromlist([*map(index.__getitem__, keys)])
        except KeyError as key:
            problem = f"{quoted(key.args[0])} is not one of the {len(names)} alternatives"
            raise InputError(f"{file}, line {number}: {problem}. Correct it.") from None
        except InputError as error:
            raise InputError(f"{file}, line {number}: {error}") from None
        counts.append(int(count))
        all_places.fromlist(places)
        lengths.append(len(keys))
    if not lengths:
        raise InputError(f"{file} has a header and no ballots. Check that it is whole.")
    check_cells(len(lengths), max(lengths))
    filled = np.arange(max(lengths)) < np.array(lengths)[:, None]
    orders, levels = np.full(filled.shape, EMPTY, np.int16), np.zeros(filled.shape, np.int32)
    orders[filled], levels[filled] = all_items, all_places
    notes: list[str] = []
    if len(counts) > 3 and (np.diff(counts, prepend=0) == 1).all():
        notes.append(Doubt("The lines start with 1, 2, 3, …, which were read as counts, not ids."))
    times = Counter(names.values())
    distinct = tuple(name if times[name] == 1 else f"{name} ({key})" for key, name in names.items())
    return Reading(orders, levels, distinct, notes, "top", counts=np.array(counts))
