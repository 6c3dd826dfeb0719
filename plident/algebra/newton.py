"""Newton's method in high precision, for positive unknowns and any shape of system.

It works on midpoints and proves nothing: what it finds goes to the checker.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import arb, arb_mat

Vector = list[arb]


@dataclass(frozen=True)
class System:
    """evaluate(x) = target. Errors and steps are relative, so tiny entries count like any other."""

    evaluate: Callable[[Sequence[arb]], tuple[Vector, list[Vector]]]
    target: Vector

    def linearise(self, x: Vector, free: Sequence[int]) -> tuple[arb_mat, arb_mat]:
        """The relative residual, and its Jacobian in the logarithms of the free entries."""
        values, rows = self.evaluate(x)
        residual = arb_mat([[v / t - 1] for v, t in zip(values, self.target, strict=True)])
        scaled = [
            [row[j] * x[j] / t for j in free] for row, t in zip(rows, self.target, strict=True)
        ]
        return residual.mid(), arb_mat(scaled).mid()


def solve(
    system: System,
    start: Vector,
    free: Sequence[int],
    tolerance: arb,
    tick: Callable[[], None],
    iterations: int = 30,
    *,
    damped: bool = False,
) -> Vector | None:
    """Iterate until a step is below the tolerance. None if the steps do not keep shrinking.

    Damping, by the square of the residual, lets it converge to a solution that is not isolated.
    """
    x, previous = list(start), arb(1)
    for _ in range(iterations):
        tick()
        residual, jacobian = system.linearise(x, free)
        try:
            step = (_damped if damped else least_squares)(jacobian, residual).entries()
        except ZeroDivisionError:
            return None
        length = largest(step)
        if not length < previous:
            return None
        for index, change in zip(free, step, strict=True):
            x[index] = (x[index] * (1 - change)).mid()
        if length < tolerance:
            return x
        previous = length
    return None


def least_squares(matrix: arb_mat, right: arb_mat) -> arb_mat:
    """The solution with the least error or, if there are many, the shortest."""
    if matrix.nrows() == matrix.ncols():
        return matrix.solve(right, algorithm="approx").mid()
    transpose = matrix.transpose()
    if matrix.nrows() > matrix.ncols():
        return (transpose * matrix).solve(transpose * right, algorithm="approx").mid()
    return (transpose * (matrix * transpose).solve(right, algorithm="approx")).mid()


def _damped(matrix: arb_mat, right: arb_mat) -> arb_mat:
    transpose = matrix.transpose()
    gram = transpose * matrix
    damping = gram**0 * largest(right.entries()) ** 2
    return (gram + damping).solve(transpose * right, algorithm="approx").mid()


def largest(entries: Sequence[arb]) -> arb:
    return max(abs(entry.mid()) for entry in entries)
