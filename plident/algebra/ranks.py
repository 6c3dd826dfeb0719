"""Three ways to certify the rank of a matrix: exactly, modulo a prime, and with intervals.

Each returns bounds that are proved. Only the exact way always makes them meet, because the
other two can show that a minor is not zero, but not that it is.
"""

import random
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, Protocol, TypeAlias, runtime_checkable

import sympy
from flint import fmpq_mat, fmpz
from mpmath.ctx_iv import MPIntervalContext
from sympy.polys.matrices import DomainMatrix

from plident.algebra import modular
from plident.algebra.balls import rational
from plident.errors import InputError

FIRST_BITS = 64
MAX_BITS = 4096


@runtime_checkable
class Matrix(Protocol):
    """A matrix of sympy or numpy, or one with labelled rows."""

    def tolist(self) -> Sequence[Sequence[object]]: ...


Entries: TypeAlias = Matrix | Sequence[Sequence[object]]
Interval = Any  # mpmath has no type for it


@dataclass(frozen=True)
class Rank:
    """The rank lies between `lower` and `upper`, and the `rows` are independent."""

    rows: tuple[int, ...]
    upper: int
    method: str

    @property
    def lower(self) -> int:
        """The size of a minor that is proved not to vanish."""
        return len(self.rows)

    @property
    def value(self) -> int | None:
        """The rank, or None if this way could not decide it."""
        return self.lower if self.lower == self.upper else None

    def __str__(self) -> str:
        if self.value is None:
            return f"undecided {self.method}: the rank is between {self.lower} and {self.upper}"
        return f"rank {self.value}, proved {self.method}"


def exact_rank(entries: Entries) -> Rank:
    """The rank over the rationals, or over the rational functions of the entries' symbols.

    >>> from plident.theorems import ranking_matrix
    >>> print(exact_rank(ranking_matrix([(1, 1, e) for e in (1, 2, 3, 4)])))
    rank 3, proved exactly
    """
    matrix = _as_matrix(entries)
    values = fmpq_mat([list(map(rational, row)) for row in _fractions(_at_a_point(matrix))])
    rows = modular.pivots(*values.transpose().rref())
    # A minor that is not zero at one point is not zero, so only a deficient rank needs symbols.
    if matrix.free_symbols and len(rows) < min(matrix.shape):
        rows = _symbolic_basis(matrix)
    return Rank(tuple(rows), len(rows), "exactly")


def modular_rank(entries: Entries, prime: int = modular.PRIME) -> Rank:
    """Bounds on the rank from its value modulo a prime, with any symbols set to integers.

    >>> print(modular_rank([[1, 2], [3, 13]], prime=5))
    rank 2, proved modulo 5
    >>> print(modular_rank([[1, 2], [3, 13]], prime=7))
    undecided modulo 7: the rank is between 1 and 2
    """
    if not (1 < prime < 2**63 and fmpz(prime).is_prime()):
        raise InputError(f"{prime} is not a prime below 2^63. Choose one that is.")
    matrix = _as_matrix(entries)
    try:
        residues = [
            [modular.residue(entry, prime) for entry in row]
            for row in _fractions(_at_a_point(matrix))
        ]
    except ZeroDivisionError:
        raise InputError(f"{prime} divides a denominator. Choose another prime.") from None
    rows = modular.independent_rows(residues, prime)
    return Rank(tuple(rows), min(matrix.shape), f"modulo {prime}")


def interval_rank(entries: Entries, max_bits: int = MAX_BITS) -> Rank:
    """Bounds on the rank by interval elimination, doubling the precision until they meet.

    The entries may hold roots, exponentials, logarithms and pi.

    >>> from sympy import pi, sqrt
    >>> from plident.theorems import ranking_matrix
    >>> print(interval_rank(ranking_matrix([(1, sqrt(2), 3), (1, 2, pi)])))
    rank 2, proved with 64-bit intervals
    """
    matrix = _at_a_point(_as_matrix(entries))
    context = MPIntervalContext()
    context.prec = min(FIRST_BITS, max_bits)
    while True:
        rows = _interval_basis([[_enclose(x, context) for x in row] for row in matrix.tolist()])
        if len(rows) == min(matrix.shape) or context.prec >= max_bits:
            return Rank(tuple(rows), min(matrix.shape), f"with {context.prec}-bit intervals")
        context.prec = min(2 * context.prec, max_bits)


def _as_matrix(entries: Entries) -> sympy.Matrix:
    rows = entries.tolist() if isinstance(entries, Matrix) else entries
    widths = {len(row) if isinstance(row, Sized) else 0 for row in rows}
    if len(widths) != 1 or 0 in widths:
        raise InputError("The matrix is empty or ragged. Give rows of one length.")
    return sympy.Matrix([[_entry(value) for value in row] for row in rows])


def _entry(value: object) -> sympy.Expr:
    if isinstance(value, int | Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(value, sympy.Expr) and (value.is_Rational or not value.has(sympy.Float)):
        return value
    raise InputError(f"{value!r} is not exact. Give integers, Fractions or sympy expressions.")


def _at_a_point(matrix: sympy.Matrix) -> sympy.Matrix:
    """The matrix with a large integer for each symbol, which cannot raise its rank."""
    symbols = sorted(matrix.free_symbols, key=str)
    if not all(entry.is_rational_function(*symbols) for entry in matrix if not entry.is_number):
        raise InputError("An entry is not a rational function of its symbols. Give them values.")
    generator = random.Random(0)
    return matrix.xreplace({x: sympy.Integer(generator.getrandbits(48)) for x in symbols})


def _fractions(matrix: sympy.Matrix) -> list[list[Fraction]]:
    if not all(entry.is_Rational for entry in matrix):
        raise InputError("An entry is not rational. Use interval_rank for such a matrix.")
    return [[Fraction(entry.p, entry.q) for entry in row] for row in matrix.tolist()]


def _symbolic_basis(matrix: sympy.Matrix) -> list[int]:
    field = sympy.QQ.frac_field(*sorted(matrix.free_symbols, key=str))
    columns = [[field.from_sympy(entry) for entry in column] for column in matrix.T.tolist()]
    # Scaling a column keeps every dependency among the rows, and polynomials need no gcds.
    _, cleared = DomainMatrix(columns, matrix.T.shape, field).clear_denoms_rowwise(convert=True)
    return list(cleared.rref_den(method="FF")[2])


def _enclose(value: sympy.Expr, context: MPIntervalContext) -> Interval:
    if value.is_Rational:
        return context.mpf(value.p) / value.q
    if value in (sympy.pi, sympy.E):
        return +context.pi if value == sympy.pi else +context.e
    parts = [_enclose(argument, context) for argument in value.args]
    if value.is_Add or value.is_Mul:
        return sum(parts) if value.is_Add else prod(parts)
    if isinstance(value, sympy.exp):
        return context.exp(parts[0])
    if value.is_Pow and value.exp.is_Integer:
        return parts[0] ** int(value.exp)
    if (value.is_Pow or isinstance(value, sympy.log)) and value.args[0].is_positive:
        # The true argument is positive, so a negative end of its interval is only rounding.
        logarithm = context.log(abs(parts[0]))
        return context.exp(parts[1] * logarithm) if value.is_Pow else logarithm
    raise InputError(f"Cannot enclose {value}. Use real roots, exponentials and logarithms only.")


def _interval_basis(matrix: list[list[Interval]]) -> list[int]:
    """Gaussian elimination on pivots whose intervals exclude 0. Returns the pivots' rows."""
    remaining = dict(enumerate(matrix))
    basis = []
    for _ in range(min(len(matrix), len(matrix[0]))):
        least, i, j = max(
            (abs(entry).a, i, j) for i, row in remaining.items() for j, entry in enumerate(row)
        )
        if not least > 0:
            break
        basis.append(i)
        pivot_row = remaining.pop(i)
        pivot = pivot_row.pop(j)
        for row in remaining.values():
            factor = row.pop(j) / pivot
            row[:] = [entry - factor * above for entry, above in zip(row, pivot_row, strict=True)]
    return sorted(basis)
