"""Large kernels modulo a small prime, by BLAS, which is several times as fast as flint.

Every number is an integer below 2⁵³ held in a double, so nothing is ever rounded. Residues are
below 2²⁰, and a sum has at most 2¹³ products of two, in whatever order BLAS adds them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plident.certificate.parsing import within_limit
from plident.checker.spans.field import Field

Doubles = NDArray[np.float64]

_LONGEST_SUM = 2**13 - 1  # which leaves room to add one more residue
_SPEED_UP = 12  # over flint, in whose multiplications work is counted


class Solved(NamedTuple):
    """The solutions of some linear equations: x[bound] = values · x[free]."""

    bound: NDArray[np.intp]
    free: NDArray[np.intp]
    values: Doubles

    def basis(self) -> Doubles:
        """Of the solutions, as columns. Row j is the unknown j in terms of the free ones."""
        basis = np.zeros((len(self.bound) + len(self.free), len(self.free)))
        basis[self.free, np.arange(len(self.free))] = 1
        basis[self.bound] = self.values
        return basis


def reduced(field: Field, integers: Doubles) -> Doubles:
    """Modulo the prime, in place.

    A quotient that is no integer is at least 1/prime from one, which is more than it is rounded.
    """
    within_limit(field.prime, 2**20, "A prime for arithmetic in doubles")
    multiples = integers / field.prime
    np.floor(multiples, out=multiples)
    multiples *= field.prime
    integers -= multiples
    return integers


def multiplied(field: Field, left: Doubles, right: Doubles, plus: Doubles | int = 0) -> Doubles:
    """left · right + plus, for residues."""
    within_limit(left.shape[-1], _LONGEST_SUM, "The length of a sum in doubles")
    field.spend(left.size * right.shape[-1] // _SPEED_UP)
    total = left @ right
    total += plus
    return reduced(field, total)


def kernel(field: Field, rows: Doubles) -> Doubles:
    """A basis of the kernel, as columns."""
    return solve(field, rows).basis()


def solve(field: Field, rows: Doubles) -> Solved:
    """Solve half of the equations, and then the others."""
    if not rows.any():
        return Solved(np.arange(0), np.arange(rows.shape[1]), rows[:0])
    if len(rows) == 1:
        bound = np.flatnonzero(rows[0])[:1]
        free = np.delete(np.arange(rows.shape[1]), bound)
        scales = [field.ratio(-1, int(rows[0, j])) for j in bound]
        return Solved(bound, free, reduced(field, np.outer(scales, rows[0, free])))
    half = len(rows) // 2
    return extended(field, solve(field, rows[:half]), rows[half:])


def extended(field: Field, first: Solved, rows: Doubles) -> Solved:
    """With more equations: substitute in them, solve them, and substitute back."""
    second = solve(field, substituted(field, rows, first))
    values = np.vstack([substituted(field, first.values, second), second.values])
    return Solved(np.append(first.bound, first.free[second.bound]), first.free[second.free], values)


def substituted(field: Field, forms: Doubles, solved: Solved) -> Doubles:
    """Linear forms in the free unknowns alone."""
    used = np.asarray(forms.any(axis=0))[solved.bound]  # the rest would be multiplied by zeros
    on_bound, on_free = forms.take(solved.bound[used], axis=1), forms.take(solved.free, axis=1)
    return multiplied(field, on_bound, solved.values[used], on_free)
