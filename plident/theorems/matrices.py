"""The paper's matrix F of ranking probabilities, for symbolic or given components."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import perm

import sympy

from plident.errors import InputError
from plident.model.mixture import Mixture
from plident.model.numbers import exact, whole
from plident.model.probability import probability as exact_probability

MAX_ENTRIES = 400_000
MAX_SYMBOLIC_ENTRIES = 20_000
MAX_DIGITS = 150

Component = Sequence[int | sympy.Expr]
Components = Mixture | Iterable[Iterable[object]]


@dataclass(frozen=True)
class LabelledMatrix:
    """A sympy matrix with a column for each component and a label for each row."""

    labels: tuple[str, ...]
    matrix: sympy.ImmutableMatrix

    def __getitem__(self, label: str) -> sympy.ImmutableMatrix:
        return self.matrix.row(self.labels.index(label))

    def tolist(self) -> list[list[sympy.Expr]]:
        """The rows, without their labels."""
        return list(self.matrix.tolist())

    def _repr_latex_(self) -> str:
        # In text, TeX's default fonts set ">" as "¿".
        labels = (label.replace(">", r"} \succ \text{") for label in self.labels)
        column = sympy.Matrix([sympy.Symbol(rf"\text{{{label}}}") for label in labels])
        return f"${sympy.latex(column.row_join(self.matrix))}$"


def probability(theta: Component, order: Sequence[int]) -> sympy.Expr:
    """The probability that a ranking starts with `order`, for worths of any scale or symbols."""
    return sympy.S(exact_probability(theta, order))


def symbolic_components(m: int, count: int) -> list[tuple[sympy.Expr, ...]]:
    """Components whose worths are positive symbols: theta_i^r is worth i of component r.

    >>> symbolic_components(2, 2)
    [(theta_1^1, theta_2^1), (theta_1^2, theta_2^2)]
    """
    return [
        tuple(sympy.Symbol(f"theta_{i}^{r}", positive=True) for i in range(1, m + 1))
        for r in range(1, count + 1)
    ]


def as_components(components: Components) -> list[tuple[sympy.Expr, ...]]:
    """Exact sympy worths from numbers, numerals or expressions."""
    given = components.components if isinstance(components, Mixture) else components
    rows = [tuple(map(_worth, row)) for row in given]
    if len({len(row) for row in rows}) != 1 or len(rows[0]) < 2:
        raise InputError("Give at least one component, each with the same 2 or more worths.")
    if any(worth.is_positive is False for row in rows for worth in row):
        raise InputError("A worth is not positive. Give worths above 0.")
    return rows


def ranking_label(order: Iterable[int]) -> str:
    """Such as "2>1>3"."""
    return ">".join(str(alternative + 1) for alternative in order)


def ranking_matrix(components: Components, top: int | None = None) -> LabelledMatrix:
    """F: a row for each ranking, or order of the first `top` places, in lexicographic order.

    `components` are rows of worths, or a Mixture. The labels count its alternatives from 1.

    >>> F = ranking_matrix([(1, 1, 1, 1), (1, 2, 3, 4)], top=2)
    >>> F.matrix.shape, F["4>3"]
    ((12, 2), Matrix([[1/12, 1/5]]))
    """
    columns = as_components(components)
    m = len(columns[0])
    is_rational = all(worth.is_Rational for theta in columns for worth in theta)
    limit = MAX_ENTRIES if is_rational else MAX_SYMBOLIC_ENTRIES
    places = m if top is None else min(whole(top, "top", 1), m)
    if perm(m, min(places, 20)) * len(columns) > limit:
        height = f"{m}!" if places == m else f"{m}!/{m - places}!"
        raise InputError(
            f"F would have {height} rows and {len(columns)} columns, past the limit of {limit:,} "
            "entries. Use fewer alternatives or places, or plident.verify, which never builds F."
        )
    worths = [integer_worths(theta) for theta in columns] if is_rational else columns
    rankings = list(permutations(range(m), places))
    rows = [[probability(theta, ranking) for theta in worths] for ranking in rankings]
    return LabelledMatrix(tuple(map(ranking_label, rankings)), sympy.ImmutableMatrix(rows))


def integer_worths(theta: Sequence[sympy.Expr]) -> list[int]:
    """A rational component on a scale that makes its probabilities quick to compute."""
    scale = sympy.ilcm(*(worth.q for worth in theta))
    return [int(worth * scale) for worth in theta]


def as_parameter(
    components: Sequence[Sequence[sympy.Expr]] | None, m: int
) -> list[list[str]] | None:
    """Given components as a proof's record holds them, if they are of a size that it can."""
    if components is None:
        return None
    if len(components[0]) != m:
        raise InputError(f"The components have {len(components[0])} worths, but m is {m}.")
    if not all(worth.is_Rational for theta in components for worth in theta):
        raise InputError("A proof's components must be rational. Give the symbols values.")
    worths = [integer_worths(theta) for theta in components]
    if any(sum(theta) >= 10**MAX_DIGITS for theta in worths):
        raise InputError(f"A component needs over {MAX_DIGITS} digits to be exact. Round it.")
    return [[str(worth) for worth in theta] for theta in worths]


def _worth(value: object) -> sympy.Expr:
    if isinstance(value, sympy.Expr):
        return sympy.nsimplify(value, rational=True) if value.has(sympy.Float) else value
    return sympy.Rational(*exact(value).as_integer_ratio())
