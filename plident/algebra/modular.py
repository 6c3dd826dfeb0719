"""Linear algebra modulo a prime.

A rank modulo a prime is a lower bound on the rank over the rationals. So a full rank is a
proof, and a deficient one is not.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import nmod_mat

PRIME = 2**61 - 1
# For inputs with a denominator that the first prime divides.
PRIMES = (PRIME, 2**62 - 57, 2**60 - 93)

Rows = Sequence[Sequence[int]]


def residue(value: int | Fraction, prime: int = PRIME) -> int:
    """The value modulo the prime. Raises ZeroDivisionError if its denominator vanishes."""
    return value.numerator * inverse(value.denominator, prime) % prime


def inverse(value: int, prime: int = PRIME) -> int:
    """1/value modulo the prime. Raises ZeroDivisionError if there is none."""
    if value % prime == 0:
        raise ZeroDivisionError(f"a denominator vanishes modulo {prime}")
    return pow(value, -1, prime)


def rank(rows: Rows, prime: int = PRIME) -> int:
    """The rank of an integer matrix modulo the prime."""
    return int(_matrix(rows, prime).rank())


def independent_rows(rows: Rows, prime: int = PRIME) -> list[int]:
    """The indices of the first rows that form a basis of the row space modulo the prime."""
    return pivots(*_matrix(rows, prime).transpose().rref())


def pivots(reduced: Any, rank: int) -> list[int]:
    """The leading columns of any of flint's matrices, in echelon form."""
    columns = iter(range(reduced.ncols()))  # each row goes on from where the last one stopped
    return [next(j for j in columns if reduced[row, j] != 0) for row in range(rank)]


def _matrix(rows: Rows, prime: int) -> nmod_mat:
    return nmod_mat([list(row) for row in rows], prime)
