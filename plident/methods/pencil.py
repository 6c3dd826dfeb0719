"""Four alternatives, three components: a rival spans one of five planes through a known line."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, permutations, product
from typing import Any

from flint import acb, acb_mat, fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from plident.algebra.balls import midpoint, rational
from plident.certificate.bits import working_precision
from plident.certificate.evidence import Fate, Pencil
from plident.certificate.limits import MAX_BITS
from plident.methods.case import Case, Finding
from plident.methods.conics import conics, coordinates, cross, working_bits
from plident.model.events import event_of
from plident.model.mixture import Mixture
from plident.model.probability import mixture_probability, outcomes
from plident.model.words import Equations

_RING = fmpq_mpoly_ctx.get(("z", 3))
_FORM = (101, 37, 59)  # round inputs make special numbers, so this is not one

Triple = tuple[int, int, int]
Relation = list[fmpq_mpoly]  # the coefficients of 1, u and v, as polynomials in z


def pencil(case: Case) -> Iterator[Finding]:
    """Prove uniqueness by ruling out every plane but the given mixture's."""
    mixture = case.mixture
    first_bits = working_bits(mixture)
    precisions = (first_bits, min(4 * first_bits, MAX_BITS))
    for bits, triple in product(precisions, permutations(range(4), 3)):
        case.budget.check(needed=(bits / 5_000) ** 2)  # seconds, roughly, with the check
        try:
            with working_precision(bits):
                candidates = list(_candidates(mixture, triple))
                survivors = [masses for fate, masses in candidates if fate == "given"]
                if len(survivors) > 1:  # two planes fit every ranking, so one holds a rival
                    case.hints += [_hint(masses) for masses in survivors]
                    return
        except (ZeroDivisionError, ValueError):  # how flint says "singular" and "not isolated"
            continue
        if survivors:
            yield Finding(Pencil(triple, _FORM, bits, tuple(fate for fate, _ in candidates)))
            return


def _candidates(mixture: Mixture, triple: Triple) -> Iterator[tuple[Fate, list[list[acb]]]]:
    """Each plane's fate, and its mixture as rows of weight × worth."""
    (fourth,) = set(range(4)) - set(triple)
    inside = [[row[i] for i in triple] for row in mixture.worths]
    leads = [w * row[fourth] for w, row in zip(mixture.weights, mixture.components, strict=True)]
    first = coordinates(leads, inside)
    later = coordinates([w - lead for w, lead in zip(mixture.weights, leads, strict=True)], inside)
    normal = cross(first, later)
    relations = _relations(first, later, [*normal, *_RING.gens()])
    plane = acb_mat([normal, first[:3], later[:3]])
    for z in _planes(_commuting(*relations)):
        if not all(entry.imag.contains(0) for entry in z):
            yield "complex", []
            continue
        masses = []
        # The points' θ-parts are rows of points·plane, so `first` and `later` are these sums.
        points = _points(relations, z)
        _, lead, rest = points.inv().tolist()
        for r, theta in enumerate((points * plane).tolist()):
            worths = {i: rest[r] * entry for i, entry in zip(triple, theta, strict=True)}
            masses.append([worths.get(i, lead[r] * sum(theta)) for i in range(4)])
        yield _fate(mixture, masses), masses


def _relations(first: Sequence[fmpq], later: Sequence[fmpq], apex: Sequence[Any]) -> list[Relation]:
    """u², uv and v² in terms of 1, u and v, where the conics meet u·first + v·later + apex."""

    def polar(x: Sequence[Any], y: Sequence[Any]) -> list[Any]:
        both = conics([a + b for a, b in zip(x, y, strict=True)])
        return [whole - a - b for whole, a, b in zip(both, conics(x), conics(y), strict=True)]

    inverse = fmpq_mat([conics(first), polar(first, later), conics(later)]).inv()
    lower = conics(apex), polar(first, apex), polar(later, apex)
    zero = _RING.constant(0)
    return [
        [sum((-inverse[i, monomial] * terms[i] for i in range(3)), zero) for terms in lower]
        for monomial in range(3)
    ]


def _commuting(uu: Relation, uv: Relation, vv: Relation) -> list[fmpq_mpoly]:
    """The quadrics in z that say v·u² = u·uv and v·uv = u·v², as three common points require."""

    def times_u(f: Relation) -> Relation:
        return [(f[0] if n == 1 else 0) + f[1] * uu[n] + f[2] * uv[n] for n in range(3)]

    def times_v(f: Relation) -> Relation:
        return [(f[0] if n == 2 else 0) + f[1] * uv[n] + f[2] * vv[n] for n in range(3)]

    left, right = times_v(uu) + times_v(uv), times_u(uv) + times_u(vv)
    return [a - b for a, b in zip(left, right, strict=True)]


def _planes(quadrics: list[fmpq_mpoly]) -> list[list[acb]]:
    """The quadrics' five common zeros, from their Macaulay matrix of degree 3."""
    variables = [_RING.constant(1), *_RING.gens()]
    basis = [*variables, variables[1] ** 2]
    cubics = [a * b * c for a, b, c in combinations_with_replacement(variables, 3)]
    monomials = [m.monoms()[0] for m in (*basis, *(m for m in cubics if m not in basis))]

    def halves(polynomials: list[fmpq_mpoly]) -> tuple[acb_mat, acb_mat]:
        rows = [[polynomial[monomial] for monomial in monomials] for polynomial in polynomials]
        return acb_mat([row[:5] for row in rows]), acb_mat([row[5:] for row in rows])

    low, high = halves([quadric * z for quadric in quadrics for z in variables])
    normal_forms = (high.transpose() * high).solve(high.transpose() * low)
    form = _FORM[0] * variables[1] + _FORM[1] * variables[2] + _FORM[2] * variables[3]
    low, high = halves([form * monomial for monomial in basis])
    _, vectors = (low - high * normal_forms).eig(right=True)
    return [[vectors[i, j] / vectors[0, j] for i in (1, 2, 3)] for j in range(5)]


def _points(relations: list[Relation], z: list[acb]) -> acb_mat:
    """The conics' three common points in the plane z, as rows proportional to (1, u, v)."""

    def value(affine: fmpq_mpoly) -> acb:
        terms = ((z[p.index(1)] if any(p) else acb(1)) * c for p, c in affine.terms())
        return sum(terms, acb(0))

    uu, uv, vv = ([value(entry) for entry in relation] for relation in relations)
    combined = acb_mat([[0, 1, 0], uu, uv]) * _FORM[0] + acb_mat([[0, 0, 1], uv, vv]) * _FORM[1]
    vectors: acb_mat = combined.eig(right=True)[1]
    return vectors.transpose()


def _fate(mixture: Mixture, masses: list[list[acb]]) -> Fate:
    x = [entry for row in masses for entry in row]
    if not all(entry.imag.contains(0) for entry in x):
        return "complex"
    if any(entry.real <= 0 for entry in x):
        return "not_positive"
    rankings = list(outcomes(4))
    values, _ = Equations([1] * 4, list(map(event_of, rankings))).evaluate(x)
    truth = (rational(mixture_probability(mixture, event_of(ranking))) for ranking in rankings)
    agrees = all((value - p).contains(0) for value, p in zip(values, truth, strict=True))
    return "given" if agrees else "differs"


def _hint(masses: list[list[acb]]) -> Mixture:
    """Raises ValueError unless the balls are narrow and positive, so that precision is raised."""
    if not all(x.real > 0 and x.real.rel_accuracy_bits() > 64 for row in masses for x in row):
        raise ValueError("the candidate is not resolved")
    rows = [[float(midpoint(entry.real)) for entry in row] for row in masses]
    return Mixture(map(sum, rows), rows)
