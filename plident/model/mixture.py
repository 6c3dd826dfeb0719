"""An exact, immutable mixture of Plackett-Luce models."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any

from plident.certificate.limits import MAX_DIGITS, MAX_TOTAL_DIGITS, size_problem
from plident.display import Blocs, blocs_frame, blocs_html, paragraph
from plident.errors import InputError
from plident.model.numbers import exact, quoted
from plident.model.rounding import Rounding
from plident.notes import Shrunk

_TOO_LONG = 10**MAX_DIGITS


@dataclass(frozen=True, init=False)
class Mixture:
    """k distinct components over m alternatives, with positive weights that sum to 1.

    Weights and worths may have any scale. Components of weight 0 are dropped and equal
    ones are merged; `notes` says so.

    >>> mixture = plident.Mixture([3, 1], [[2, 1, 1], [1, 1, 2]], ["A", "B", "C"])
    >>> mixture.weights
    (Fraction(3, 4), Fraction(1, 4))
    """

    weights: tuple[Fraction, ...]
    worths: tuple[tuple[int, ...], ...]  # each component, scaled to coprime integers
    alternatives: tuple[str, ...]
    notes: tuple[str, ...] = field(compare=False)
    rounding: Rounding | None = field(default=None, compare=False, repr=False)  # of a table

    def __init__(
        self,
        weights: Iterable[object],
        components: Iterable[Iterable[object]],
        alternatives: Iterable[object] | None = None,
        *,
        notes: Iterable[str] = (),
        rounding: Rounding | None = None,
    ) -> None:
        masses, rows = list(weights), [list(row) for row in components]
        _check_shape(masses, rows)
        merged, changes = _merge(_masses(masses), rows)
        shares = _coprime(list(merged.values()), "The weights")
        total = sum(shares)
        object.__setattr__(self, "weights", tuple(Fraction(share, total) for share in shares))
        object.__setattr__(self, "worths", tuple(merged))
        object.__setattr__(self, "alternatives", _names(alternatives, len(rows[0])))
        object.__setattr__(self, "notes", (*changes, *notes))
        object.__setattr__(self, "rounding", rounding)

    @property
    def m(self) -> int:
        """The number of alternatives."""
        return len(self.alternatives)

    @property
    def k(self) -> int:
        """The number of components."""
        return len(self.weights)

    @cached_property
    def components(self) -> tuple[tuple[Fraction, ...], ...]:
        """Each component, scaled to sum to 1."""
        return tuple(normalised(row) for row in self.worths)

    def to_frame(self) -> Any:
        """A pandas DataFrame of floats, with a column for each component.

        >>> plident.Mixture([3, 1], [[4, 1], [1, 1]], ["A", "B"]).to_frame()
                bloc 1  bloc 2
        weight    0.75    0.25
        A         0.80    0.50
        B         0.20    0.50
        """
        return blocs_frame(self.alternatives, self._blocs())

    def _repr_html_(self) -> str:
        return blocs_html(self.alternatives, self._blocs()) + paragraph(*self.notes)

    def _blocs(self) -> Blocs:
        pairs = enumerate(zip(self.weights, self.components, strict=True), 1)
        return {f"bloc {r}": [float(weight), *map(float, row)] for r, (weight, row) in pairs}


def normalised(row: Sequence[int | Fraction]) -> tuple[Fraction, ...]:
    """The row, scaled to sum to 1."""
    total = sum(row)
    return tuple(Fraction(entry, total) for entry in row)


def _check_shape(masses: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    if not rows:
        raise InputError("There are no components. Give at least one row of worths.")
    if len(masses) != len(rows):
        raise InputError(
            f"There are {len(masses)} weights for {len(rows)} components. Give one weight for each."
        )
    m = len(rows[0])
    for r, row in enumerate(rows, 1):
        if len(row) != m:
            raise InputError(
                f"Component {r} has {len(row)} worths and component 1 has {m}. "
                "Give each component one worth for every alternative."
            )
    if problem := size_problem(m, len(rows)):
        raise InputError(problem)


def _number(value: object, place: str) -> Fraction:
    try:
        return exact(value)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _masses(values: Sequence[object]) -> list[Fraction]:
    masses = [_number(value, f"Weight {r}") for r, value in enumerate(values, 1)]
    for r, mass in enumerate(masses, 1):
        if mass < 0:
            raise InputError(f"Weight {r} is negative. Give each component's share of the voters.")
    if not any(masses):
        raise InputError("Every weight is 0. Give at least one component a positive weight.")
    return masses


def _component(row: Sequence[object], r: int) -> tuple[int, ...]:
    worths = [_number(value, f"Component {r}, worth {i}") for i, value in enumerate(row, 1)]
    for i, worth in enumerate(worths, 1):
        if worth.numerator <= 0:
            raise InputError(f"Component {r}, worth {i} is not positive. Give worths above 0.")
    return _coprime(worths, f"The worths of component {r}")


def _coprime(values: Sequence[Fraction], subject: str) -> tuple[int, ...]:
    too_long = InputError(f"{subject} need over {MAX_DIGITS} digits to be exact. Round them.")
    scale = 1
    for denominator in {value.denominator for value in values}:
        scale = lcm(scale, denominator)
        if scale >= _TOO_LONG:
            raise too_long
    integers = [value.numerator * (scale // value.denominator) for value in values]
    common = gcd(*integers)
    if sum(integers) // common >= _TOO_LONG:
        raise too_long
    return tuple(integer // common for integer in integers)


def _merge(
    masses: Sequence[Fraction], rows: Sequence[Sequence[object]]
) -> tuple[dict[tuple[int, ...], Fraction], list[str]]:
    merged: dict[tuple[int, ...], Fraction] = {}
    first_seen: dict[tuple[int, ...], int] = {}
    changes = []
    digits = 0
    for r, (mass, row) in enumerate(zip(masses, rows, strict=True), 1):
        if mass == 0:
            changes.append(f"component {r} has weight 0 and was dropped")
            continue
        worths = _component(row, r)
        digits += len(worths) * len(str(sum(worths)))
        if digits > MAX_TOTAL_DIGITS:
            raise InputError(f"The worths have over {MAX_TOTAL_DIGITS:,} digits. Round them.")
        if first_seen.setdefault(worths, r) != r:
            changes.append(f"component {r} equals component {first_seen[worths]} and was merged")
        merged[worths] = merged.get(worths, 0) + mass
    if not changes:
        return merged, []
    note = Shrunk(
        f"The table as written has too many components: {'; '.join(changes)}. "
        f"The verdict is about the smaller mixture, with {len(merged)} of the {len(rows)}."
    )
    return merged, [note]


def _names(alternatives: Iterable[object] | None, m: int) -> tuple[str, ...]:
    if alternatives is None:
        return tuple(f"a{i}" for i in range(1, m + 1))
    # JSON can spell half of a surrogate pair, which no output could encode.
    names = tuple(str(name).encode(errors="replace").decode() for name in alternatives)
    if len(names) != m:
        raise InputError(f"There are {len(names)} names for {m} alternatives. Name each one once.")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        first = names.index(name)
        raise InputError(
            f"Alternatives {first + 1} and {names.index(name, first + 1) + 1} are both named "
            f"{quoted(name)}. Give each its own name."
        )
    return names
