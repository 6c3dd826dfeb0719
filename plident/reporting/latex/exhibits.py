"""The matrices and minors behind a certificate, worked out again so that a report can show them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain, islice, permutations
from math import lcm, prod
from random import Random
from typing import Any, NamedTuple

from flint import fmpq_mat, nmod, nmod_mat

from plident.algebra import modular
from plident.algebra.balls import rational
from plident.certificate.design import Event
from plident.certificate.evidence import Factor, Flattening, Kruskal, Pencil, Quartic
from plident.certificate.proofs import Continuum, FullRank, Parameters, Ties
from plident.checker.words import shares_of
from plident.methods.conics import conics, coordinates, cross
from plident.methods.kruskal import factor_parts
from plident.model.design import Design
from plident.model.events import event_of, sample_events
from plident.model.mixture import Mixture
from plident.model.probability import event_probability, outcomes, probability
from plident.reporting.latex import formats
from plident.reporting.latex.escaping import TeX

MAX_MINOR = 300  # a larger minor was found by the checker, and is not found a second time
MAX_EXACT_DIGITS = 2_000  # in all the worths behind an exact minor
MAX_COMPARED = 24
MAX_SPELLED = 96  # worths that are written out in full

Table = Sequence[Sequence[int]]


class Minor(NamedTuple):
    """A matrix, and a square part of it that is not singular."""

    matrix: TeX
    rows: Sequence[int]
    columns: Sequence[int]
    residue: int | None = None  # of the minor, as the checker scales it
    value: Fraction | None = None


def exact_rows(mixture: Mixture) -> list[Sequence[int]]:
    """The weights and each component as integers, for a small mixture whose table is rounded."""
    if mixture.k * mixture.m > MAX_SPELLED:
        return []
    values = chain(mixture.weights, *mixture.components)
    if not any(formats.number(value).startswith(formats.ROUNDED) for value in values):
        return []
    scale = lcm(*(weight.denominator for weight in mixture.weights))
    return [[int(weight * scale) for weight in mixture.weights], *mixture.worths]


def kruskal_factors(evidence: Kruskal, mixture: Mixture) -> list[dict[str, object]]:
    """What each factor ranks, its Kruskal rank, and a minor if that rank needs one."""
    factors = zip(factor_parts(*evidence.blocks, mixture.m), evidence.factors, strict=True)
    return [_factor(parts, factor, mixture, evidence.prime) for parts, factor in factors]


def _factor(parts: Table, factor: Factor, mixture: Mixture, prime: int) -> dict[str, object]:
    worths = [[sum(row[i] for i in part) for part in parts] for row in mixture.worths]
    exhibit: dict[str, object] = {"parts": parts, "rank": factor.rank, "rankings": factor.rankings}
    if factor.rank == 2:
        ratios = _corner(len(parts), mixture.k, lambda i, r: Fraction(worths[r][i], sum(worths[r])))
        return exhibit | {"minor": None, "worths": ratios}

    def entry(i: int, r: int) -> Fraction:
        return Fraction(probability(worths[r], factor.rankings[i]))

    def scaled(ranking: Sequence[int], theta: Sequence[int]) -> int:
        return modular.residue(probability(theta, ranking) / prod(theta), prime)

    first = worths[: factor.rank]
    residues = [[scaled(ranking, theta) for theta in first] for ranking in factor.rankings]
    rows, columns = modular.independent_rows(residues, prime), range(factor.rank)
    residue = int(nmod_mat([residues[i] for i in rows], prime).det())
    is_small = sum(len(str(worth)) for theta in first for worth in theta) <= MAX_EXACT_DIGITS
    value = None
    if is_small and factor.rank <= formats.MATRIX_COLUMNS:
        value = _determinant([[entry(i, r) for r in columns] for i in rows])
    matrix = _corner(len(factor.rankings), mixture.k, entry)
    return exhibit | {"minor": Minor(matrix, rows, columns, residue, value)}


def flattening_triples(evidence: Flattening, mixture: Mixture) -> list[dict[str, object]]:
    """For each triple that has an equation, the two factors of its 6×6 flattening."""

    def exhibit(triple: Sequence[int]) -> dict[str, object]:
        inside = [[row[i] for i in triple] for row in mixture.worths]
        rest = [[w for i, w in enumerate(row) if i not in triple] for row in mixture.worths]
        merged = [[sum(block), *others] for block, others in zip(inside, rest, strict=True)]
        return {"triple": triple, "A": _orders_minor(inside), "B": _orders_minor(merged)}

    return [exhibit(triple) for triple in dict.fromkeys(q.triple for q in evidence.equations)]


def _orders_minor(worths: Table) -> Minor:
    rows = [[probability(theta, order) for theta in worths] for order in permutations(range(3))]
    reduced, rank = _exact(rows).transpose().rref()
    chosen = [next(j for j in range(6) if reduced[i, j] != 0) for i in range(rank)]
    value = _determinant([rows[i] for i in chosen])
    return Minor(formats.matrix(rows), chosen, range(rank), value=value)


def unit_coefficients(quartic: Quartic) -> list[Fraction]:
    """The quartic's coefficients, scaled so that the largest in size is ±1."""
    coefficients = [formats.as_fraction(text) for text in quartic.coefficients]
    largest = max(map(abs, coefficients))
    return [coefficient / largest for coefficient in coefficients]


def pencil_data(evidence: Pencil, mixture: Mixture) -> dict[str, object]:
    """The two known points of the plane, their normal, and the conics' quadratic terms."""
    (fourth,) = set(range(4)) - set(evidence.triple)
    inside = [[row[i] for i in evidence.triple] for row in mixture.worths]
    pairs = list(zip(mixture.weights, mixture.components, strict=True))
    first = coordinates([weight * theta[fourth] for weight, theta in pairs], inside)
    later = coordinates([weight * (1 - theta[fourth]) for weight, theta in pairs], inside)
    both = conics([a + b for a, b in zip(first, later, strict=True)])
    terms = zip(conics(first), both, conics(later), strict=True)
    quadratic = [_fractions([uu, total - uu - vv, vv]) for uu, total, vv in terms]
    return {
        "fourth": fourth,
        "points": [_fractions(first), _fractions(later)],
        "normal": _fractions(cross(first, later)),
        "quadratic": quadratic,
        "determinant": _determinant(quadratic),
    }


def cubic_point(mixture: Mixture) -> list[list[Fraction]]:
    """The rows μ, d and q of a distribution on three alternatives."""
    point = coordinates(mixture.weights, mixture.worths)
    return [_fractions(point[:3]), _fractions(point[3:]), _fractions(conics(point))]


def jacobian(proof: FullRank | Continuum, mixture: Mixture) -> Minor:
    """The Jacobian that a local proof is about, with a minor of its full row rank."""
    ties = (
        proof.ties
        if isinstance(proof, Continuum)
        else Ties.untied(mixture.m, mixture.k, proof.events)
    )
    shares, groups = shares_of(ties), len(ties.groups)
    points = [[mixture.worths[r][group[0]] for group in ties.groups] for r in ties.components]
    width = len(points) * groups

    def entry(i: int, column: int) -> Fraction:
        r, g = divmod(column, groups)
        return Fraction(shares[i]([Fraction(x) for x in points[r]])[1][g])

    matrix = _corner(len(shares), width, entry)
    if width > MAX_MINOR or (ties.is_one_ballot and ties.depth == 1):
        return Minor(matrix, range(len(shares)), ())
    residues = [[nmod(x, proof.prime) for x in point] for point in points]
    rows = [[int(d) for x in residues for d in share(x)[1]] for share in shares]
    columns = modular.independent_rows(list(zip(*rows, strict=True)), proof.prime)
    minor = nmod_mat([[row[j] for j in columns] for row in rows], proof.prime)
    return Minor(matrix, range(len(shares)), columns, int(minor.det()))


def compared(mixture: Mixture, rival: Parameters, design: Design) -> list[tuple[object, ...]]:
    """A few outcomes, with their probabilities under the mixture and under its rival."""
    rows = [[Fraction(text) for text in row] for row in rival.components]
    sides = [(mixture.weights, mixture.worths), ([Fraction(w) for w in rival.weights], rows)]

    def total(weights: Sequence[Fraction], points: Any, event: Event) -> Fraction:
        terms = zip(weights, points, strict=True)
        return sum((weight * event_probability(x, event) for weight, x in terms), Fraction(0))

    if mixture.k * mixture.m > MAX_MINOR:
        return []
    count = MAX_COMPARED if mixture.m <= 4 else 6
    if design.is_one_ballot:
        events = list(map(event_of, islice(outcomes(mixture.m, design.places), count)))
    else:
        events = list(filter(None, sample_events(design.widened(), count, 2, Random(0))))
    return [(event, *(total(*side, event) for side in sides)) for event in events]


def _corner(height: int, width: int, entry: Callable[[int, int], Fraction]) -> TeX:
    """A matrix of which only the entries that will be printed are computed."""
    rows = formats.elided(range(height), formats.MATRIX_ROWS)
    columns = formats.elided(range(width), formats.MATRIX_COLUMNS)
    cells = [[None if i is None or j is None else entry(i, j) for j in columns] for i in rows]
    return formats.matrix(cells)


def _exact(rows: Sequence[Sequence[Fraction]]) -> fmpq_mat:
    return fmpq_mat([[rational(entry) for entry in row] for row in rows])


def _determinant(rows: Sequence[Sequence[Fraction]]) -> Fraction:
    return _fractions([_exact(rows).det()])[0]


def _fractions(values: Sequence[Any]) -> list[Fraction]:
    return [Fraction(int(value.p), int(value.q)) for value in values]
