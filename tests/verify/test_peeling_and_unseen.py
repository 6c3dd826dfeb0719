"""Peeling and unseen directions: the sizes that they decide, and rivals that neither may pass."""

from random import Random

import pytest

import plident
from plident import Mixture
from plident.certificate.spans import MAX_SMALL_PRIME
from plident.methods.case import Budget, Case, OutOfTime
from tests import dependent, methods
from tests.mixtures import TRAPS, random_mixture
from tests.oracle import distribution


def proofs(mixture, top):
    return list(methods.proofs(Case.of_ballots(mixture, top), "peeling", "unseen"))


@pytest.mark.parametrize(
    ("m", "k", "top", "method"),
    [(5, 4, 3, "peeling"), (6, 5, 3, "peeling"), (6, 7, None, "unseen"), (6, 8, None, "unseen")],
)
def test_random_mixtures_are_identifiable(m, k, top, method):
    certificate = plident.verify(random_mixture(m, k, Random(m)), top=top)
    assert (certificate.verdict, certificate.evidence.method) == ("identifiable", method)
    assert plident.check(certificate.to_json())


@pytest.mark.parametrize(
    ("k", "offer", "top", "method"), [(4, 5, 3, "peeling"), (7, 6, None, "unseen")]
)
def test_each_serves_as_a_piece_on_subsets(k, offer, top, method):
    certificate = plident.verify(random_mixture(8, k, Random(0)), offer=offer, top=top)
    assert certificate.verdict == "identifiable"
    assert certificate.evidence.pieces[0].evidence.method == method
    assert plident.check(certificate.to_json())


@pytest.mark.parametrize(
    ("family", "m", "k", "top"),
    [
        *((dependent.line, m, m - 1, 3) for m in (4, 5, 6)),
        (dependent.line, 6, 7, 5),
        (dependent.shifted, 6, 7, 5),
        (dependent.shifted, 6, 8, 5),
    ],
)
def test_neither_passes_a_mixture_with_a_rival(family, m, k, top):
    others = k - dependent.with_rival(family, m, top, Random(0))[0].k
    mixture, rival = dependent.with_rival(family, m, top, Random(0), others)
    ours = distribution(mixture.weights, mixture.worths, top)
    assert ours == distribution(rival.weights, rival.worths, top)
    assert rival.k <= mixture.k == k
    assert proofs(mixture, top) == []


@pytest.mark.parametrize("name", [name for name in TRAPS if TRAPS[name][3] != "identifiable"])
def test_neither_passes_a_trap(name):
    weights, components, top, _ = TRAPS[name]
    assert proofs(Mixture(weights, components), top) == []


def test_peeling_avoids_a_prime_that_divides_a_denominator():
    worths = [(1, 2, 4, 8, MAX_SMALL_PRIME - 15), *random_mixture(5, 3, Random(0)).worths]
    proof, _ = proofs(Mixture((1, 2, 3, 4), worths), 3)
    assert proof.evidence.prime != MAX_SMALL_PRIME


def test_peeling_7_alternatives_is_a_slow_method_that_stops_when_the_time_is_up():
    case = Case.of_ballots(random_mixture(7, 6, Random(0)), 3, Budget(0.1))
    with pytest.raises(OutOfTime):
        next(methods.proofs(case, "peeling"))
    case.is_thorough = False
    assert list(methods.proofs(case, "peeling")) == []
