"""The proof for four components on four alternatives: each case of it, and each condition."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
import sympy
from flint import fmpz_mat

import plident
from plident import FalseCertificate, Mixture
from plident.certificate.spans import MAX_SMALL_PRIME as PRIME
from plident.certificate.spans import Projectors
from plident.checker.spans import projectors
from plident.checker.spans.field import Field
from tests import dependent
from tests.checker.test_spans import claim_of
from tests.conftest import ROOT
from tests.mixtures import line_mixture, random_mixture

WEIGHTS = (4, 3, 2, 1)
GENERAL = [(5, 3, 2, 7), (1, 8, 2, 3), (2, 3, 9, 1), (8, 1, 4, 2)]
COPLANAR = [(5, 3, 2, 6), (1, 8, 2, 7), (7, 3, 9, 1), (8, 1, 4, 5)]
NORMAL = np.array([1, 1, -1, -1], object)  # to those
EPSILON = sympy.Symbol("epsilon")


def check(mixture, places=3):
    projectors.check_projectors(Projectors(PRIME), claim_of(mixture, places))


def equations_of(weights, worths):
    return projectors.linear_equations(claim_of(Mixture(weights, worths)))


def rank(rows):
    return fmpz_mat([list(map(int, row)) for row in rows]).rank()


def surface(first):
    """Points F(n) with n·z = 0, enough to span V."""
    plane = np.array(projectors._kernel([first]))
    random = Random(0)
    normals = (np.array(random.sample(range(99), 3), object) @ plane for _ in range(20))
    return [projectors.wedge(*projectors.nilpotents(normal)) for normal in normals]


def moved(worths, shifts):
    """The first two terms in ε of ω, when each component moves out of the plane."""
    rows = [[sympy.Rational(x, sum(row)) for x in row] for row in worths]
    matrix = sympy.Matrix(rows) + EPSILON * sympy.Matrix(shifts) * sympy.Matrix([[1, 0, -1, 0]])
    duals = matrix.adjugate()
    ring = sympy.QQ[EPSILON]
    spanning = []
    for r in range(3):
        projector = duals[:, r] * matrix[r, :]
        entries = list(projector - projector[3, 3] * sympy.eye(4))[:15]
        spanning.append(np.fromiter(map(ring.from_sympy, entries), object))
    omega = projectors.wedge(*spanning)
    order = min(entry.tail_degree() for entry in omega if entry)
    terms = [[Fraction(str(entry.get((order + n,), 0))) for entry in omega] for n in (0, 1)]
    scale = sympy.lcm_list([x.denominator for term in terms for x in term])
    return [np.array([int(x * int(scale)) for x in term], object) for term in terms]


def holds(omega, matrix):
    """Whether the 3-space holds this matrix, modulo I: all of ω ∧ matrix is zero."""
    vector = projectors._modulo_identity(matrix)
    coordinate = dict(zip(map(tuple, projectors._TRIPLES.tolist()), omega, strict=True))
    fours = sympy.utilities.iterables.subsets(range(15), 4)
    return not any(
        sum((-1) ** s * vector[four[s]] * coordinate[four[:s] + four[s + 1 :]] for s in range(4))
        for four in fours
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_equations_hold_for_a_mixture_and_for_no_other(seed):
    ours, other = (random_mixture(4, 4, Random(seed + n)) for n in (0, 9))
    first, equations = projectors.linear_equations(claim_of(ours))
    omega, stranger = (projectors.wedge(*projectors.projectors(x.worths)) for x in (ours, other))
    assert not (equations @ omega).any() and (equations @ stranger).any()
    points = surface(first)
    assert not (equations @ np.array(points).T).any()
    assert (rank(points), rank([*points, omega])) == (15, 16)


@pytest.mark.parametrize("weights", [WEIGHTS, (4, 3, 0, 1)], ids=["four", "three, padded"])
def test_three_collinear_components_give_a_solution_that_is_not_a_known_one(weights):
    worths = [*COPLANAR[:2], tuple(np.add(*COPLANAR[:2]).tolist()), COPLANAR[3]]
    kept = [(weight, row) for weight, row in zip(weights, worths, strict=True) if weight]
    first, equations = equations_of(*zip(*kept, strict=True))
    limit, _ = moved(worths, (0, 0, 1, 0))
    assert not (equations @ limit).any()
    assert rank([*surface(first), limit]) == 16
    dual = projectors._kernel([*worths[:2], (1, 0, -1, 0)])[0]
    assert holds(limit, np.outer(NORMAL, worths[2])) and holds(limit, np.outer(dual, worths[3]))
    assert dual @ worths[3] != 0  # so the second is a multiple of an idempotent
    assert not holds(limit, np.outer(dual, worths[0]))


def test_other_coplanar_components_give_a_tangent_that_leaves_the_surface():
    first, equations = equations_of(WEIGHTS, COPLANAR)
    limit, tangent = moved(COPLANAR, (3, -4, 0, 0))
    assert rank([limit, projectors.wedge(*projectors.nilpotents(NORMAL))]) == 1
    assert not (equations @ tangent).any()
    assert (rank([*surface(first), limit]), rank([*surface(first), tangent])) == (15, 16)


def test_worths_of_rank_two_give_the_skew_equations_a_kernel():
    on_a_line = [tuple(a + t * b for a, b in zip(*GENERAL[:2], strict=True)) for t in range(4)]
    factors = projectors.Factors(Field(PRIME), claim_of(Mixture(WEIGHTS, on_a_line)), 3)
    system = projectors.System((6,), {(1,): projectors.skew_equations(factors)})
    projectors.require_spanned(Field(PRIME), system, (1,), 1, "skew equations")


@pytest.mark.parametrize(
    ("worths", "places", "reason"),
    [
        (GENERAL[:3], 3, "need 4 alternatives and 4 components"),
        (GENERAL, 2, "need full rankings"),
        (COPLANAR, 3, "The worths are not independent"),
        # These four equal one component, though their worths are independent.
        ([(2, 1, 1, 1), (1, 2, 1, 1), (1, 1, 2, 1), (1, 1, 1, 2)], 3, "skew equations"),
    ],
)
def test_each_condition_is_needed(worths, places, reason):
    with pytest.raises(FalseCertificate, match=reason):
        check(Mixture([1] * len(worths), worths), places)


@pytest.mark.parametrize(
    ("name", "wrong", "reason"),
    [
        ("_commuting", lambda: np.eye(455, dtype=int).astype(object), "A known point fails"),
        ("_tangent", lambda _equations, _moves, point: point, "solutions are not independent"),
        ("cubic_corank", lambda _field, _equations: 108, "corank 108, and not 107"),
    ],
)
def test_a_fault_in_the_equations_is_refused(monkeypatch, name, wrong, reason):
    monkeypatch.setattr(projectors, "cubic_corank", lambda _field, _equations: 107)
    monkeypatch.setattr(projectors, name, wrong)
    with pytest.raises(FalseCertificate, match=reason):
        check(Mixture(WEIGHTS, GENERAL))


def through(points):
    """The linear equations of the span of these points."""
    return np.array(projectors._kernel(points))


def decomposable(count):
    vectors = np.random.default_rng(0).integers(9, size=(3, count, 15)).astype(object)
    return projectors.wedge(*vectors)


def test_the_corank_counts_the_decomposable_points_of_a_small_span():
    assert projectors.cubic_corank(Field(PRIME), through(decomposable(12))) == 12


@pytest.mark.parametrize(
    ("setting", "size", "reason"),
    [
        ("_MOST_VARIABLES", 12, "too many variables"),
        ("_MOST_VARIABLES", 13, "too many dimensions"),
        ("_MULTIPLIERS", 9, "do not generate"),
    ],
)
def test_a_span_with_too_many_solutions_is_refused(monkeypatch, setting, size, reason):
    monkeypatch.setattr(projectors, setting, size)
    with pytest.raises(FalseCertificate, match=reason):  # every e₀ ∧ e₁ ∧ x is a solution
        projectors.cubic_corank(Field(PRIME), np.eye(455, dtype=int)[13:])


def test_a_planted_solution_raises_the_corank():
    _, equations = equations_of(WEIGHTS, GENERAL)
    (planted,) = decomposable(1)
    values = equations @ planted
    pivot = np.flatnonzero(values)[0]
    weakened = values[pivot] * equations - np.outer(values, equations[pivot])
    assert projectors.cubic_corank(Field(PRIME), weakened) == 108


@pytest.mark.parametrize("seed", range(3))
def test_no_mixture_with_a_rival_passes(seed):
    random = Random(seed)
    mixtures = [line_mixture(4, 3, random, 1), line_mixture(4, 4, random, 0)]
    for family in (dependent.line, dependent.ties, dependent.shifted):
        pairs = (dependent.with_rival(family, 4, 3, random, others) for others in (0, 1))
        mixtures += [each for pair in pairs for each in pair if each.k == 4]
    for mixture in mixtures:
        with pytest.raises(FalseCertificate, match=r"not independent|skew"):
            check(mixture)


def test_verify_proves_it_and_the_stored_proof_still_checks():
    assert plident.verify(WEIGHTS, GENERAL, time_limit=600).evidence.method == "projectors"
    assert plident.check(ROOT / "tests/samples/slow/certificate-2-projectors.json")


def test_the_checker_stops_when_the_time_is_up():
    found = plident.verify(WEIGHTS, GENERAL, time_limit=0.5)
    # The machine's speed decides whether a step is cut short, or is not begun.
    is_left_out = any("projectors step, which would outlast" in note for note in found.notes)
    assert found.verdict == "undecided"
    assert found.evidence.timed_out or is_left_out


def test_numbers_that_would_take_minutes_are_refused_at_once(monkeypatch):
    monkeypatch.setattr(projectors, "_check_known", lambda *_: pytest.fail("The slow step began"))
    with pytest.raises(plident.MalformedCertificate, match="The work of a span method"):
        check(random_mixture(4, 4, Random(0), largest=10**400))
