"""Subdivision: what it decides, and mixtures with rivals, which it may not pass."""

from random import Random

import pytest

import plident
from plident import FalseCertificate, Mixture, progress
from plident.checker.spans.bernstein import CUBE
from plident.checker.spans.subdivision import ORDERS, System, check_tree
from plident.methods.case import Budget, Case, OutOfTime, TooSlow
from plident.methods.ladder import certify, decide
from plident.methods.spans.subdivision import Search, Stuck
from plident.model.design import Design
from plident.reporting.latex import verdict_report
from tests import dependent
from tests.conftest import ROOT
from tests.methods import proposals
from tests.mixtures import random_mixture

SIX = random_mixture(5, 6, Random(0))


def subdivision(case):
    return proposals(case, "subdivision")


@pytest.fixture
def shallow(monkeypatch):
    """Give up sooner, but past the depth that a general mixture needs."""
    monkeypatch.setattr("plident.methods.spans.subdivision.MAX_HALVINGS", 80)


def search_of(mixture):
    case = Case.of_ballots(mixture)
    return Search(case, System(case.claim, ()))


def order_of(worths):
    return tuple(sorted(range(5), key=lambda i: -worths[i]))


def test_the_stored_proof_is_valid():
    assert plident.check(ROOT / "tests/samples/slow/certificate-2-subdivision.json")


def test_it_serves_as_a_piece_and_shows_progress():
    steps = []
    mixture = random_mixture(6, 6, Random(0))
    with progress.listening(steps.append):
        certificate = decide(mixture, Design.drawn(6, offer=5))
    assert certificate.verdict == "identifiable"
    assert certificate.evidence.pieces[0].evidence.method == "subdivision"
    assert "Trying the subdivision step: 119 of 120 orders done" in steps
    assert "Empty boxes" in verdict_report(certificate)


def test_five_components_are_padded_to_six():
    case = Case.of_ballots(Mixture(SIX.weights[1:], SIX.worths[1:]))
    certificate = certify(case, next(subdivision(case)))
    (row,) = certificate.evidence.padding
    assert f"$({','.join(map(str, row))})$" in verdict_report(certificate)


def test_close_components_need_exact_coefficients_again():
    random = Random(1)
    worths = [[random.randint(1000, 1030) for _ in range(5)] for _ in range(6)]
    search, order = search_of(Mixture(SIX.weights, worths)), order_of(worths[0])
    tree = list(search.tree(order))
    check_tree(tree, search.system, order)
    with pytest.raises(FalseCertificate, match="not shown"):
        check_tree([node for node in tree if node != "refresh"], search.system, order)


def test_a_solution_that_is_not_known_stops_the_search_and_its_tree(shallow):
    search, order = search_of(SIX), order_of(SIX.worths[0])
    tree, system = list(search.tree(order)), search.system
    system.worths, system.gammas = system.worths[1:], system.gammas[1:]  # it is now a stranger
    assert not system.gammas_in(order, CUBE)
    with pytest.raises(FalseCertificate, match="lacks the component"):
        check_tree(tree, system, order)
    with pytest.raises(Stuck):
        list(search.tree(order))


@pytest.mark.parametrize(
    ("family", "others"), [(dependent.line, 0), (dependent.line, 3), (dependent.shifted, 1)]
)
def test_a_mixture_with_a_rival_does_not_pass(family, others):
    mixture, rival = dependent.with_rival(family, 5, 4, Random(2), others)
    assert rival.k <= mixture.k <= 6
    assert list(subdivision(Case.of_ballots(mixture))) == []


def test_six_invertible_tables_do_not_hide_a_line_of_rivals(shallow):
    general = [(9, 1, 4, 2, 7), (1, 8, 3, 9, 2), (3, 5, 11, 1, 4)]
    line = [(1, 1, 1, 1, e) for e in (2, 4, 6)]
    search = search_of(Mixture([15, 140, 42, 60, 70, 80], [*line, *general]))
    assert len(search.system.equations) == 6
    with pytest.raises(Stuck):
        list(search.tree(ORDERS[-1]))


def test_it_leaves_half_of_the_time():
    search = search_of(SIX)
    search.case.budget, search.start = Budget(100), search.start - 101
    with pytest.raises(TooSlow):
        search.trees()
    with pytest.raises(OutOfTime):
        next(subdivision(Case.of_ballots(SIX, budget=Budget(0))))


@pytest.mark.parametrize(("m", "k", "top"), [(5, 7, None), (5, 6, 3), (6, 6, None)])
def test_other_sizes_are_passed_on(m, k, top):
    assert list(subdivision(Case.of_ballots(random_mixture(m, k, Random(0)), top))) == []
