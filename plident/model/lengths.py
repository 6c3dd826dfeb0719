"""Each bloc's own distribution of ballot lengths. A length is the places before any tie."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from operator import index
from typing import Any, NamedTuple

from plident.certificate.design import Listed
from plident.errors import InputError
from plident.model.design import Design
from plident.model.numbers import exact
from plident.notes import ZerosReplaced

Row = tuple[Fraction, ...]

NEGLIGIBLE = Fraction(1, 10**12)  # what stands for a zero, and more than a sum of floats is off by


class Lengths(NamedTuple):
    """Classes of length, each as (least, greatest), and each bloc's chance of each class."""

    classes: tuple[tuple[int, int], ...]
    probabilities: tuple[Row, ...]

    def describes(self, design: Design) -> bool:
        """Whether voters cast one ballot on everything, in just these classes of length."""
        if not isinstance(design.stated, Listed) or design.repeats > 1 or not design.places:
            return False
        if any(len(task.offered) < design.m for task in design.kinds):
            return False
        shown = {task.top for (task,), count in design.voters().items() if count}
        counts = [sum(least <= top <= most for top in shown) for least, most in self.classes]
        return all(counts) and sum(counts) == len(shown)


def read_lengths(lengths: Any, m: int, k: int) -> tuple[Lengths, list[str]]:
    """A pair (classes, probabilities) as positive rows that sum to 1, with a note on any zeros."""
    try:
        is_stored = isinstance(lengths, Mapping)  # as JSON has it
        bounds, table = map(lengths.get, Lengths._fields) if is_stored else lengths
        classes = tuple((index(least), index(greatest)) for least, greatest in bounds)
        rows = [[exact(value) for value in row] for row in table]
    except InputError as error:
        raise InputError(f"A probability of a ballot's length: {error}") from None
    except (TypeError, ValueError):
        raise InputError(
            "The lengths cannot be read. Give classes such as [[1, 1], [2, 3]], and a row of "
            "probabilities for each bloc."
        ) from None
    is_in_order = all(first[1] < second[0] for first, second in pairwise(classes))
    if not (classes and is_in_order and all(0 <= least <= most < m for least, most in classes)):
        raise InputError(
            f"The classes of length overlap, or are not in order from 0 to {m - 1} places. Give "
            f"each as [least, greatest]. A full ranking has {m - 1}."
        )
    if len(rows) != k or any(len(row) != len(classes) for row in rows):
        raise InputError(
            f"The lengths do not fit {k} blocs and {len(classes)} classes. Give each bloc a row, "
            "with a probability for each class."
        )
    if any(min(row) < 0 or not any(row) for row in rows):
        raise InputError("A bloc's chances of the lengths are negative or all 0. Correct them.")
    zeros = sum(row.count(Fraction(0)) for row in rows)
    note = ZerosReplaced(f"Chances of 0 for a ballot's length ({zeros:,}) were read as 1e-12.")
    return Lengths(classes, tuple(map(_distribution, rows))), [note] if zeros else []


def _distribution(row: Sequence[Fraction]) -> Row:
    """Floats that miss 1 are not divided by their sum: each row would bring a new denominator."""
    total = sum(row, Fraction(0))
    scale = 1 if abs(total - 1) < NEGLIGIBLE else total
    chances = [value / scale or NEGLIGIBLE for value in row]
    chances[chances.index(max(chances))] += 1 - sum(chances)
    return tuple(chances)
