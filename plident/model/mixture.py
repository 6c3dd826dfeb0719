"""An exact, immutable mixture of Plackett-Luce models."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from numbers import Integral
from typing import Any

from plident.certificate.format import NamedParameters
from plident.certificate.limits import MAX_DIGITS, MAX_TOTAL_DIGITS, size_problem
from plident.certificate.records import as_document
from plident.certificate.terms import StatedLengths
from plident.display import Blocs, blocs_frame, blocs_html, paragraph
from plident.errors import InputError
from plident.model.design import Design
from plident.model.lengths import NEGLIGIBLE, Lengths, Row, read_lengths
from plident.model.numbers import exact, quoted
from plident.model.rounding import Rounding
from plident.notes import Doubt, Shrunk

_TOO_LONG = 10**MAX_DIGITS


@dataclass(frozen=True, init=False)
class Mixture:
    """k distinct components over m alternatives, with positive weights that sum to 1.

    Weights and worths may have any scale. Components of weight 0 are dropped and equal
    ones are merged; `notes` says so.

    lengths: each bloc's own ballot lengths, as (classes, probabilities). A class is the (least,
        greatest) number of places before any tie, and each bloc has a row of probabilities.
    covariates: the names of what predicts a voter's bloc. The weights are then mean weights.
    noise: the index of the bloc that ranks at random. Its worths must be equal.

    >>> mixture = plident.Mixture([3, 1], [[2, 1, 1], [1, 1, 2]], ["A", "B", "C"])
    >>> mixture.weights
    (Fraction(3, 4), Fraction(1, 4))
    """

    weights: tuple[Fraction, ...]
    worths: tuple[tuple[int, ...], ...]  # each component, scaled to coprime integers
    alternatives: tuple[str, ...]
    notes: tuple[str, ...] = field(compare=False)
    rounding: Rounding | None = field(default=None, compare=False, repr=False)  # of a table
    lengths: Lengths | None = None
    covariates: tuple[str, ...] = ()
    noise: int | None = None

    def __init__(
        self,
        weights: Iterable[object],
        components: Iterable[Iterable[object]],
        alternatives: Iterable[object] | None = None,
        *,
        notes: Iterable[str] = (),
        rounding: Rounding | None = None,
        lengths: tuple[Any, Any] | None = None,
        covariates: Iterable[str] = (),
        noise: int | None = None,
    ) -> None:
        given, rows = list(weights), [list(row) for row in components]
        _check_shape(given, rows)
        masses, names = _masses(given), _covariate_names(covariates)
        merged, changes = _merge(masses, rows)
        shares = _coprime([sum(masses[r] for r in same) for same in merged.values()], "The weights")
        if lengths is not None:
            (classes, table), zeros = read_lengths(lengths, len(rows[0]), len(rows))
            pooled = (_pooled(table, masses, same, bool(names)) for same in merged.values())
            lengths, changes = Lengths(classes, tuple(pooled)), changes + zeros
        if noise is not None:
            _check_noise(noise, rows)
            noise = next((r for r, same in enumerate(merged.values()) if noise in same), None)
        total = sum(shares)
        object.__setattr__(self, "weights", tuple(Fraction(share, total) for share in shares))
        object.__setattr__(self, "worths", tuple(merged))
        object.__setattr__(self, "alternatives", _names(alternatives, len(rows[0])))
        object.__setattr__(self, "notes", (*changes, *notes))
        object.__setattr__(self, "rounding", rounding)
        object.__setattr__(self, "lengths", lengths)
        object.__setattr__(self, "covariates", names)
        object.__setattr__(self, "noise", noise)

    @classmethod
    def of(cls, stated: NamedParameters) -> "Mixture":
        """The whole mixture of a certificate, from its field `mixture`.

        >>> plident.Mixture.of(plident.verify([1, 1], [[4, 1], [1, 1]]).mixture).worths
        ((4, 1), (1, 1))
        """
        return cls(**as_document(stated))

    def stated(self) -> NamedParameters:
        """The mixture as a certificate states it.

        >>> plident.Mixture([3, 1], [[4, 1], [1, 1]]).stated().weights
        ('3/4', '1/4')
        """
        lengths = None
        if self.lengths is not None:
            lengths = StatedLengths(self.lengths.classes, as_text(self.lengths.probabilities))
        weights, components = tuple(map(str, self.weights)), as_text(self.components)
        return NamedParameters(
            self.alternatives, weights, components, lengths, self.covariates, self.noise
        )

    def plain(self) -> "Mixture":
        """The mixture without its lengths and covariates.

        >>> plident.Mixture([3, 1], [[4, 1], [1, 1]], covariates=["age"]).plain().covariates
        ()
        """
        return self.replace(lengths=None, covariates=())

    def under(self, design: Design) -> "Mixture":
        """The mixture, without its lengths if they have no meaning under this design.

        >>> from plident.model.design import Design
        >>> mixture = plident.Mixture([1], [[3, 2, 1]], lengths=([(1, 1), (2, 2)], [[1, 3]]))
        >>> mixture.under(Design.drawn(3, top=1)).lengths is None
        True
        """
        if self.lengths is None or self.lengths.describes(design):
            return self
        note = Doubt(
            "Not used: each bloc's own ballot lengths, since these ballots do not fall into their "
            "classes. The answer is for lengths that do not depend on the bloc."
        )
        return self.replace(lengths=None, notes=(*self.notes, note))

    def replace(self, **changes: Any) -> "Mixture":
        """The mixture with some of its arguments changed.

        >>> plident.Mixture([3, 1], [[4, 1], [1, 1]]).replace(noise=1).noise
        1
        """
        kept = {field.name: getattr(self, field.name) for field in fields(self)}
        kept["components"] = kept.pop("worths")
        return Mixture(**(kept | changes))

    @property
    def m(self) -> int:
        """The number of alternatives."""
        return len(self.alternatives)

    @property
    def k(self) -> int:
        """The number of components."""
        return len(self.weights)

    @property
    def has_terms(self) -> bool:
        """Whether the model has lengths, covariates or a noise bloc."""
        return self.lengths is not None or bool(self.covariates) or self.noise is not None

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


def as_text(rows: Iterable[Iterable[Fraction]]) -> tuple[tuple[str, ...], ...]:
    """The rows as a certificate stores them."""
    return tuple(tuple(map(str, row)) for row in rows)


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


def _coprime(values: Sequence[int | Fraction], subject: str) -> tuple[int, ...]:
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
) -> tuple[dict[tuple[int, ...], list[int]], list[str]]:
    """Each distinct component of positive weight, with the rows that hold it."""
    merged: dict[tuple[int, ...], list[int]] = {}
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
        if same := merged.setdefault(worths, []):
            changes.append(f"component {r} equals component {same[0] + 1} and was merged")
        same.append(r - 1)
    if not changes:
        return merged, []
    note = Shrunk(
        f"The table as written has too many components: {'; '.join(changes)}. "
        f"The verdict is about the smaller mixture, with {len(merged)} of the {len(rows)}."
    )
    return merged, [note]


def _pooled(table: Sequence[Row], masses: Sequence[Fraction], same: list[int], varies: bool) -> Row:
    """The lengths of equal components as one bloc's. `varies` says that their weights do."""
    columns = [[table[r][g] for r in same] for g in range(len(table[0]))]
    if varies and any(max(column) - min(column) > NEGLIGIBLE for column in columns):
        raise InputError(
            f"Components {same[0] + 1} and {same[1] + 1} have equal worths and different ballot "
            "lengths. With covariates, no smaller mixture stands for them. Fit fewer blocs."
        )
    pooled = [sum(masses[r] * table[r][g] for r in same) for g in range(len(columns))]
    return normalised(_coprime(pooled, f"The lengths of component {same[0] + 1}"))


def _check_noise(noise: object, rows: Sequence[Sequence[object]]) -> None:
    if isinstance(noise, bool) or not isinstance(noise, Integral) or noise not in range(len(rows)):
        raise InputError(f"noise is {quoted(noise)}. Give a bloc's index, 0 to {len(rows) - 1}.")
    r = int(noise)
    if set(_component(rows[r], r + 1)) != {1}:
        raise InputError(f"Component {r + 1} is the noise bloc. Give it equal worths.")


def _covariate_names(covariates: Iterable[str]) -> tuple[str, ...]:
    if isinstance(covariates, str) or not isinstance(covariates, Iterable):
        raise InputError(f"covariates is {quoted(covariates)}. Give a list of names.")
    return tuple(str(name).encode(errors="replace").decode() for name in covariates)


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
