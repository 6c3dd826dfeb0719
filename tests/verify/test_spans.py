"""The span methods: the sizes that they decide, and mixtures with rivals, which none may pass."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plident
from plident import Mixture
from plident.methods.case import Budget, Case, OutOfTime
from plident.methods.spans import prefixes, quadrics
from tests import dependent
from tests.conftest import ROOT
from tests.methods import proposals
from tests.mixtures import TRAPS, line_mixture, random_mixture
from tests.oracle import distribution

METHODS = ("prefixes", "quadrics", "collinear")

# A mixture and its rival on full rankings, each as (weights, components).
RIVALS = {
    "an isolated rival with a regular Jacobian": (
        ((4, 2, 2, 2), [(2, 2, 2, 1, 1), (4, 4, 5, 1, 1), (4, 5, 4, 1, 1), (5, 4, 4, 1, 1)]),
        ((7, 1, 1, 1), [(4, 4, 4, 1, 1), (3, 4, 4, 2, 2), (4, 3, 4, 2, 2), (4, 4, 3, 2, 2)]),
    ),
    "a line with ties": (
        ((1, 252, 2310, 1716), [(e, 2, 1, 1, 1, 1) for e in (1, 3, 5, 7)]),
        ((28, 1050, 2772, 429), [(e, 2, 1, 1, 1, 1) for e in (2, 4, 6, 8)]),
    ),
    "the line of Theorem 1": (
        ((15, 140, 42), [(1, 1, 1, 1, e) for e in (2, 4, 6)]),
        ((1, 70, 126), [(1, 1, 1, 1, e) for e in (1, 3, 5)]),
    ),
}


def findings(mixture, top):
    return list(proposals(Case.of_ballots(mixture, top), *METHODS))


@pytest.mark.parametrize(
    ("m", "k", "top", "method"),
    [
        *((m, m - 2, 3, "prefixes") for m in (5, 6, 7, 10, 16)),
        *((m, k, 2, "prefixes") for m, k in ((4, 2), (6, 3), (8, 4), (10, 5), (16, 6))),
        (9, 5, 4, "prefixes"),
        (300, 9, 3, "prefixes"),
        (7, 9, None, "quadrics"),
        (7, 15, None, "quadrics"),
        (7, 16, None, "quadrics"),
        (9, 27, None, "quadrics"),
    ],
)
def test_random_mixtures_are_identifiable(m, k, top, method):
    certificate = plident.verify(random_mixture(m, k, Random(m)), top=top)
    assert (certificate.verdict, certificate.evidence.method) == ("identifiable", method)
    assert plident.check(certificate.to_json())


@pytest.mark.parametrize(
    ("components", "method"),
    [
        ([(5, 3, 8, 9), (3, 3, 5, 7), (11, 3, 17, 15)], "collinear"),
        ([(3, 10, 8, 15), (1, 2, 2, 3), (1, 4, 3, 6)], "collinear"),
        ([(5, 1, 3, 4, 3), (3, 5, 2, 4, 2), (2, 4, 3, 4, 3)], "prefixes"),
    ],
)
def test_round_mixtures_are_identifiable(components, method):
    certificate = plident.verify((1, 2, 3), components)
    assert (certificate.verdict, certificate.evidence.method) == ("identifiable", method)
    assert plident.check(certificate.to_json())


@pytest.mark.parametrize("m", range(3, 8))
def test_reaches_says_which_sizes_each_method_decides(m):
    random = Random(m)
    for k in range(2, 8):
        mixture = random_mixture(m, k, random)
        for places in range(1, m):
            case = Case.of_ballots(mixture, places)
            assert any(proposals(case, "prefixes")) == prefixes.reaches(m, k, places)
            assert any(proposals(case, "quadrics")) == quadrics.reaches(m, k, places)


@settings(max_examples=40)
@given(
    st.sampled_from([dependent.line, dependent.ties, dependent.shifted]),
    st.integers(4, 8),
    st.sampled_from([2, 3, None]),
    st.integers(0, 3),
    st.randoms(use_true_random=True),
)
def test_no_method_passes_a_mixture_with_a_rival(family, m, top, others, random):
    if top is None:  # the rival is found from all the rankings, so there must be few
        m = min(m, 6)
        top = m - 1
    mixture, rival = dependent.with_rival(family, m, top, random, others)
    ours = distribution(mixture.weights, mixture.worths, top)
    assert ours == distribution(rival.weights, rival.worths, top)
    assert rival.k <= mixture.k
    assert set(rival.worths) != set(mixture.worths)
    assert findings(mixture, top) == []


@pytest.mark.parametrize(("m", "k", "others"), [(4, 3, 0), (7, 4, 1), (7, 4, 6)])
def test_general_components_do_not_hide_a_line_with_rivals(m, k, others):
    assert findings(line_mixture(m, k, Random(0), others), None) == []


@pytest.mark.parametrize("name", RIVALS)
def test_no_method_passes_a_known_pair(name):
    first, second = RIVALS[name]
    assert distribution(*first) == distribution(*second)
    for top in (2, 3, None):
        assert findings(Mixture(*first), top) == findings(Mixture(*second), top) == []


@pytest.mark.parametrize("name", [name for name in TRAPS if TRAPS[name][3] != "identifiable"])
def test_no_method_passes_a_trap(name):
    weights, components, top, _ = TRAPS[name]
    assert findings(Mixture(weights, components), top) == []


def test_a_method_stops_when_the_time_is_up():
    case = Case.of_ballots(random_mixture(9, 60, Random(0)), budget=Budget(0.05))
    with pytest.raises(OutOfTime):
        next(quadrics.quadrics(case))


def test_a_proof_that_takes_seconds_is_left_out_unless_the_case_is_thorough():
    case = Case.of_ballots(random_mixture(9, 40, Random(0)))
    case.is_thorough = False
    assert list(quadrics.quadrics(case)) == []


def test_prefixes_serve_as_a_piece_on_subsets():
    certificate = plident.verify(random_mixture(8, 4, Random(0)), offer=6, top=3)
    assert certificate.verdict == "identifiable"
    assert certificate.evidence.pieces[0].evidence.method == "prefixes"
    assert plident.check(certificate.to_json())


@pytest.mark.parametrize("method", ["prefixes", "quadrics", "collinear", "peeling", "unseen"])
def test_a_stored_proof_fails_on_ballots_that_show_one_place(method):
    document = json.loads((ROOT / f"tests/samples/certificate-2-{method}.json").read_text("utf-8"))
    assert plident.check(document)
    document["top"] = document["design"]["top"] = 1
    with pytest.raises(plident.FalseCertificate, match="need"):
        plident.check(document)


def test_a_slow_method_serves_as_a_piece(monkeypatch):
    """The corank takes seconds, and tests/checker computes it."""
    monkeypatch.setattr("plident.checker.spans.projectors.cubic_corank", lambda *_: 107)
    certificate = plident.verify(random_mixture(7, 4, Random(0)), offer=4)
    assert certificate.verdict == "identifiable"
    assert certificate.evidence.pieces[0].evidence.method == "projectors"
