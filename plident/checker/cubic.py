"""Three alternatives, two components: a cubic lists the directions of all possible mixtures."""

from typing import Any

from flint import fmpq, fmpq_poly, fmpz

from plident.certificate.bits import working_precision
from plident.certificate.evidence import Cubic, Fate
from plident.certificate.parsing import require
from plident.checker.claim import Claim, probability

_CYCLES = ((0, 1, 2), (1, 2, 0), (2, 0, 1))

Vector = list[Any]


class _Distribution:
    """The distribution as first places μ and differences d, and its conics' values q."""

    def __init__(self, claim: Claim) -> None:
        def p(*order: int) -> Any:
            terms = zip(claim.weights, claim.worths, strict=True)
            return sum(weight * probability(row, order) for weight, row in terms)

        mu = [p(i) for i in range(3)]
        d = [p(i, j) - p(i, k) for i, j, k in _CYCLES]
        self.mu, self.d = mu, d
        self.q = [d[i] * (mu[j] + mu[k]) - mu[i] * (mu[j] - mu[k]) for i, j, k in _CYCLES]

    def equations(self, s: Any, t: Any) -> list[Vector]:
        """Rows that (a, b, 1) must annihilate, for a line in the direction v = (s, t, −s−t)."""
        mu, d, q, v = self.mu, self.d, self.q, (s, t, -s - t)
        rows = []
        for i, j, k in _CYCLES:
            slope = v[i] * (d[i] + mu[j] - mu[k]) + v[j] - v[k]
            rows.append([v[i] * q[i], q[i] * (1 - mu[i]), v[i] * slope])
        return rows


def check_cubic(evidence: Cubic, claim: Claim) -> None:
    require((claim.m, claim.k) == (3, 2), "The cubic needs 3 alternatives and 2 components")
    require(claim.is_full, "The cubic needs full rankings")
    claim.on_work(evidence.bits**2 // 10)
    point = _Distribution(claim)
    cubic = _determinant(point)
    require(not cubic.is_zero(), "The cubic is zero")
    stated = fmpq_poly([fmpz(text) for text in evidence.coefficients])
    require(not stated.is_zero(), "The stated cubic is zero")
    same = cubic * stated.leading_coefficient() == stated * cubic.leading_coefficient()
    require(same, "The cubic is misstated")

    given = [a - b for a, b in zip(claim.component(0), claim.component(1), strict=True)]
    with working_precision(evidence.bits):
        fates = _fates(point, cubic, given)
    require(sorted(fates) == sorted(evidence.candidates), "The roots' fates are misstated")
    if evidence.rival is None:
        require("open" not in fates, "A root of the cubic is not ruled out")


def _determinant(point: _Distribution) -> fmpq_poly:
    """Of the equations, as a polynomial in s at t = 1."""
    top, middle, bottom = point.equations(fmpq_poly([0, 1]), fmpq_poly([1]))
    minors = _cross(middle, bottom)
    return sum((x * y for x, y in zip(top, minors, strict=True)), fmpq_poly())


def _fates(point: _Distribution, cubic: fmpq_poly, given: Vector) -> list[Fate]:
    """What becomes of each distinct root. `given` is the direction of the given mixture."""
    fates: list[Fate] = []
    directions = []
    if cubic.degree() < 3:  # a root lies at infinity
        directions.append((fmpq(1), fmpq(0)))
    for factor, _ in cubic.factor()[1]:
        if factor.degree() == 1:
            directions.append((-factor[0], factor[1]))
        else:
            roots: Any = factor.complex_roots()  # pairs, although flint's stub says balls
            fates += [_irrational_fate(point, root) for root, _ in roots]
    return fates + [_rational_fate(point, s, t, given) for s, t in directions]


def _cross(x: Vector, y: Vector) -> Vector:
    return [x[j] * y[k] - x[k] * y[j] for _, j, k in _CYCLES]


def _kernel(point: _Distribution, s: Any, t: Any) -> list[Vector]:
    """Multiples of (a, b, 1) at a root: the cross products of the rows."""
    rows = point.equations(s, t)
    return [_cross(rows[j], rows[k]) for _, j, k in _CYCLES]


def _rational_fate(point: _Distribution, s: fmpq, t: fmpq, given: Vector) -> Fate:
    vectors = _kernel(point, s, t)
    for a, b, scale in vectors:
        if scale == 0:
            continue
        if s * given[1] == t * given[0]:
            return "given"
        return _sign_fate(point, s, t, a / scale, b / scale)
    if any(entry != 0 for row in vectors for entry in row):
        return "inconsistent"  # the rows have rank 2, and their kernel lies at infinity
    return _line_fate(point, s, t)


def _line_fate(point: _Distribution, s: fmpq, t: fmpq) -> Fate:
    """The rows have rank 1, so b is affine in a, and so is each margin. Can all be negative?"""
    # Some y is not 0. Otherwise q = 0 and the distribution is that of one component,
    # but three different components of three alternatives are independent.
    x, y, z = max(point.equations(s, t), key=lambda row: abs(row[1]))
    at_0, at_1 = (_margins(point, s, t, a, -(x * a + z) / y) for a in (0, 1))
    lines = [(start, end - start) for start, end in zip(at_0, at_1, strict=True)]
    if any(start >= 0 for start, slope in lines if slope == 0):
        return "not_positive"
    lower_bounds = [-start / slope for start, slope in lines if slope < 0]
    upper_bounds = [-start / slope for start, slope in lines if slope > 0]
    if any(lower >= upper for lower in lower_bounds for upper in upper_bounds):
        return "not_positive"
    return "open"


def _irrational_fate(point: _Distribution, root: Any) -> Fate:
    if not root.imag.contains(0):
        return "complex"
    for a, b, scale in _kernel(point, root.real, 1):
        if not scale.contains(0):
            return _sign_fate(point, root.real, 1, a / scale, b / scale)
    return "open"


def _sign_fate(point: _Distribution, s: Any, t: Any, a: Any, b: Any) -> Fate:
    return "not_positive" if any(margin >= 0 for margin in _margins(point, s, t, a, b)) else "open"


def _margins(point: _Distribution, s: Any, t: Any, a: Any, b: Any) -> Vector:
    """All negative just if 1 + a·x + b·x² has roots of both signs before a worth reaches 0."""
    v = (s, t, -s - t)
    return [b, *(x * x - a * mu * x + b * mu * mu for x, mu in zip(v, point.mu, strict=True))]
