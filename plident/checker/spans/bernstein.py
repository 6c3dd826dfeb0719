"""Bounds for polynomials on a box, from floats with a proved error (docs/theory/subdivision.md)."""

from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

DEGREE = 7  # in each of the four variables
SHAPE = (DEGREE + 1,) * 4

Floats = NDArray[np.float64]
Sides = tuple[int, ...]  # Side 1 is [0, 1], and side j has the halves 2j and 2j + 1.
CUBE: Sides = (1, 1, 1, 1)

_POWERS = range(DEGREE + 1)
_FROM_POWERS = np.array([[comb(i, p) / comb(DEGREE, p) for p in _POWERS] for i in _POWERS])
_LOWER_HALF = np.array([[comb(i, j) / 2**i for j in _POWERS] for i in _POWERS])
_HALVES = (_LOWER_HALF, _LOWER_HALF[::-1, ::-1].copy())


class Patch(NamedTuple):
    """The Bernstein coefficients of some polynomials on a box, whose values lie between them."""

    values: Floats  # a row for each polynomial
    sizes: Floats  # at least 1, and at least each coefficient of the row, here and in any part
    halvings: int = 0  # since the coefficients were exact

    def half(self, axis: int, which: int) -> "Patch":
        return Patch(_along(axis, _HALVES[which], self.values), self.sizes, self.halvings + 1)

    def errors(self) -> Floats:
        """Of each row, with room for the roundings of one sum and one difference."""
        return self.sizes * (8 + self.halvings) * 2.0**-49

    def combined(self, factors: Floats) -> tuple[Floats, Floats]:
        """The coefficients of a sum of polynomials for each row of factors, and their error."""
        return factors @ self.values, np.abs(factors) @ self.errors()


def patch_on(sides: Sides, integers: NDArray[Any], bits: int) -> Patch:
    """From the coefficients of the powers, times 2^bits. They are shifted to the box exactly."""
    for axis, side in enumerate(sides):
        low, parts = position(side)
        if parts > 1:
            shift = [
                [comb(p, q) * low ** abs(p - q) * parts ** (DEGREE - p) for p in _POWERS]
                for q in _POWERS
            ]
            integers = _along(axis, np.array(shift, object), integers)
            bits += DEGREE * (parts.bit_length() - 1)
    values = (integers / 2**bits).astype(float)
    sizes = 1 + np.abs(values).sum(axis=1)
    for axis in range(4):
        values = _along(axis, _FROM_POWERS, values)
    return Patch(values, sizes)


def position(side: int) -> tuple[int, int]:
    """The side runs from low / parts to (low + 1) / parts."""
    parts = 1 << (side.bit_length() - 1)
    return side - parts, parts


def slopes(values: Floats, axis: int) -> Floats:
    """The coefficients of the derivatives along an axis, up to one positive factor."""
    return np.diff(values.reshape(-1, *SHAPE), axis=axis + 1).reshape(len(values), -1)


def _along(axis: int, matrix: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    stride = (DEGREE + 1) ** (3 - axis)
    if stride == 1:  # the same product, in the layout that is quick
        return np.reshape(rows.reshape(-1, DEGREE + 1) @ matrix.T, rows.shape)
    return np.reshape(matrix @ rows.reshape(-1, DEGREE + 1, stride), rows.shape)
