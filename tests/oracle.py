"""Brute force, written from the definitions and using nothing of plident's."""

from fractions import Fraction
from itertools import permutations

import mpmath
from flint import ctx, fmpq, fmpq_mpoly_ctx, fmpq_poly


def distribution(weights, components, top=None):
    """The probability of every ranking, or of every order of its first `top` places."""
    weights = [Fraction(weight) for weight in weights]
    result = {}
    for weight, row in zip(weights, components, strict=True):
        worths = [Fraction(worth) for worth in row]
        level = {(): weight / sum(weights)}
        for _ in range(top or len(worths)):
            longer = {}
            for start, p in level.items():
                left = [i for i in range(len(worths)) if i not in start]
                share = p / sum(worths[i] for i in left)
                longer.update({(*start, i): share * worths[i] for i in left})
            level = longer
        for outcome, p in level.items():
            result[outcome] = result.get(outcome, 0) + p
    return result


def assert_is_rival(certificate):
    """The rival is positive, no larger, another mixture, and equal to 30 digits everywhere."""
    given, rival, top = certificate.mixture, certificate.rival, certificate.top
    assert len(rival.weights) <= len(given.weights)
    assert all(Fraction(x) > 0 for row in (rival.weights, *rival.components) for x in row)
    assert gap(certificate) > 1e-9
    ours = distribution(given.weights, given.components, top)
    theirs = distribution(rival.weights, rival.components, top)
    assert all(abs(theirs[outcome] / p - 1) < Fraction(1, 10**30) for outcome, p in ours.items())


def gap(certificate):
    """How far some component of the rival is from every given one, in its weight or a worth."""

    def rows(mixture):
        pairs = zip(mixture.weights, mixture.components, strict=True)
        return [[float(Fraction(x)) for x in (weight, *row)] for weight, row in pairs]

    return max(
        min(
            max(abs(a - b) for a, b in zip(new, old, strict=True))
            for old in rows(certificate.mixture)
        )
        for new in rows(certificate.rival)
    )


def components_of_all_pairs(weights, components):
    """Every positive component (1, x, y) of a two-component mixture with this distribution.

    For m = 3, by another route than the cubic: taking λ·f(1, x, y) from p must leave a multiple
    of one component. That is three equations, linear in λ, and so two plane curves to intersect.
    """
    p = {
        order: fmpq(*value.as_integer_ratio())
        for order, value in distribution(weights, components).items()
    }
    ring = fmpq_mpoly_ctx.get(("x", "y"))
    worths = (ring.constant(1), *ring.gens())

    def scaled_f(t):
        return {
            (a, b, c): t[a] * t[b] * (t[a] + t[b]) * (t[a] + t[c])
            for a, b, c in permutations(range(3))
        }

    def luce(r, s):
        """Luce's axiom, r(abc)·s(c first) − r(acb)·s(b first), for each a."""
        first = [sum(v for order, v in s.items() if order[0] == i) for i in range(3)]
        return [
            r[a, b, c] * first[c] - r[a, c, b] * first[b]
            for a, b, c in ((0, 1, 2), (1, 2, 0), (2, 0, 1))
        ]

    f = scaled_f(worths)
    q = luce(p, p)
    slope = [u + v for u, v in zip(luce(p, f), luce(f, p), strict=True)]
    curves = [q[0] * slope[i] - q[i] * slope[0] for i in (1, 2)]
    found = []
    with mpmath.workdps(60):
        xs, ys = (_positive_roots(curves[0].resultant(curves[1], other)) for other in "yx")
        for x in xs:
            for y in ys:
                if max(abs(_value(curve, x, y)) for curve in curves) < 1e-40:
                    scale = _real(q[0]) / _value(slope[0], x, y)
                    rest = [
                        _real(p[order]) - scale * value
                        for order, value in scaled_f((1, x, y)).items()
                    ]
                    if scale > 0 and min(rest) > 1e-40:
                        found.append((float(x), float(y)))
    return found


def _real(value):
    return mpmath.mpf(int(value.p)) / int(value.q)


def _value(polynomial, x, y):
    return sum(_real(c) * x ** int(i) * y ** int(j) for (i, j), c in polynomial.terms())


def _positive_roots(polynomial):
    """Of a polynomial in which only one variable occurs."""
    by_power = {int(sum(powers)): c for powers, c in polynomial.terms()}
    with ctx.workdps(60):
        roots = fmpq_poly([by_power.get(n, 0) for n in range(max(by_power) + 1)]).complex_roots()
    return [mpmath.mpf(root.real) for root, _ in roots if root.imag == 0 and root.real > 0]
