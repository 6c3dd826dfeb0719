"""Three alternatives, two components: a mixture is a secant line, and a cubic lists them all."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import arb, fmpq, fmpq_mat, fmpq_poly

from plident.algebra.balls import midpoint, rational
from plident.certificate.bits import working_precision
from plident.certificate.evidence import Cubic, Fate
from plident.methods.case import Case, Finding
from plident.methods.conics import CYCLES, conics, coordinates, cross, working_bits
from plident.methods.rivals import proved_rivals

Outcome = tuple[Fate, list[Fraction] | None]  # with a rival's weight × worths, if it has one


def cubic(case: Case) -> Iterator[Finding]:
    """Rule out every other secant through the distribution, or turn one into a rival."""
    mixture = case.mixture
    case.budget.check()
    p = coordinates(mixture.weights, mixture.worths)
    polynomial = _determinant(_equations(p, _direction(fmpq_poly([0, 1]), 1)))
    if polynomial.is_zero():
        return
    given = [rational(a - b) for a, b in zip(*mixture.components, strict=True)]
    bits = working_bits(mixture)
    with working_precision(bits):
        outcomes = list(_outcomes(p, polynomial, given))

    integers = polynomial.numer() // polynomial.numer().content()
    coefficients = (str(integers[0]), str(integers[1]), str(integers[2]), str(integers[3]))
    fates = tuple(fate for fate, _ in outcomes)
    if "open" not in fates:
        yield Finding(Cubic(coefficients, bits, fates))
    for guess in filter(None, (guess for _, guess in outcomes)):
        for rival, proof in proved_rivals(case, guess):
            yield Finding(Cubic(coefficients, bits, fates, rival=proof), rival)


def _direction(s: Any, t: Any) -> list[Any]:
    return [s, t, -s - t]


def _equations(p: Sequence[fmpq], v: Sequence[Any]) -> list[list[Any]]:
    """Rows that annihilate (a, b, 1) if each conic is q·(1 + a·x + b·x²) on p + x·(v, δ)."""
    mu, d, q = p[:3], p[3:], conics(p)
    rows = []
    for i, j, k in CYCLES:
        rest = 1 - mu[i]
        delta = (d[i] * v[i] + v[i] * (mu[j] - mu[k]) + mu[i] * (v[j] - v[k])) / rest  # at a = 0
        rows.append([v[i] * (q[i] / rest), q[i], v[i] * (delta + v[j] - v[k])])
    return rows


def _determinant(rows: list[list[Any]]) -> fmpq_poly:
    x, y, z = rows
    return sum((a * b for a, b in zip(x, cross(y, z), strict=True)), fmpq_poly())


def _outcomes(p: Sequence[fmpq], polynomial: fmpq_poly, given: list[fmpq]) -> Iterator[Outcome]:
    """What becomes of each distinct root, the one at infinity too."""
    exact = [_direction(fmpq(1), fmpq(0))] if polynomial.degree() < 3 else []
    for root, multiplicity in polynomial.roots():
        exact.append(_direction(root, fmpq(1)))
        polynomial //= fmpq_poly([-root, 1]) ** multiplicity
    for v in exact:
        rows = _equations(p, v)
        if fmpq_mat([row[:2] for row in rows]).rank() < 2:
            yield "inconsistent" if fmpq_mat(rows).rank() == 2 else _line_of_secants(p, v), None
        elif v[0] * given[1] == v[1] * given[0]:
            yield "given", None
        else:
            yield _secant(p, v)
    irrational: Any = polynomial.complex_roots()  # pairs, although flint's stub says balls
    for ball, _ in irrational:
        yield _secant(p, _direction(ball.real, 1)) if ball.imag.is_zero() else ("complex", None)


def _margins(p: Sequence[fmpq], v: list[Any], a: Any, b: Any) -> list[Any]:
    """The line's two points are positive, and on both sides of p, just if these are negative."""
    return [b, *(v[i] ** 2 - a * p[i] * v[i] + b * p[i] ** 2 for i in range(3))]


def _line_of_secants(p: Sequence[fmpq], v: list[fmpq]) -> Fate:
    """A whole line of (a, b) solves the equations. Try one a between each two sign changes."""
    x, y, z = next(row for row in _equations(p, v) if row[1] != 0)
    margins = _margins(p, v, fmpq_poly([0, 1]), fmpq_poly([-z, -x]) / y)
    cuts = sorted(root for margin in margins if margin != 0 for root, _ in margin.roots()) or [0]
    trials = [cuts[0] - 1, cuts[-1] + 1, *((a + b) / 2 for a, b in pairwise(cuts))]
    feasible = any(all(margin(a) < 0 for margin in margins) for a in trials)
    return "open" if feasible else "not_positive"


def _secant(p: Sequence[fmpq], v: list[Any]) -> Outcome:
    """Solve for (a, b), and see whether the line's two points make a positive mixture."""
    rows = _equations(p, v)
    solutions = (cross(rows[j], rows[k]) for _, j, k in CYCLES)
    a, b, scale = max(solutions, key=lambda solution: abs(arb(solution[2])).mid())
    a, b = a / scale, b / scale
    margins = _margins(p, v, a, b)
    if any(margin >= 0 for margin in margins):
        return "not_positive", None
    if not all(margin < 0 for margin in margins):
        return "open", None
    spread = arb(a * a - 4 * b).sqrt()
    low, high = (spread - a) / (2 * b), (-spread - a) / (2 * b)
    ends = ((high / (high - low), low), (low / (low - high), high))
    return "open", [
        midpoint(weight * (p[i] + end * v[i])) for weight, end in ends for i in range(3)
    ]
