"""Verdicts, bounds and generic identifiability under designs, against brute force."""

import json
from itertools import combinations
from random import Random

import pytest
from flint import fmpq, nmod_mat
from hypothesis import given, settings
from hypothesis import strategies as st

import plident
from plident import FalseCertificate, Mixture
from plident.algebra.modular import PRIME, residue
from plident.certificate.design import Answer
from plident.checker.bounds import dimension_bound
from plident.checker.events import event_share
from plident.methods import direct, ladder
from plident.methods.across_tasks import splits
from plident.methods.case import Budget, Case, OutOfTime, as_checked
from plident.methods.generic import prove_generic
from plident.methods.ladder import decide
from plident.model.design import Design
from plident.model.words import Equations
from tests.conftest import ROOT
from tests.designs.brute import assert_is_rival_on, chance, drawn, listed, probabilities
from tests.mixtures import random_mixture

# (offer, top): for each m, the largest k that is generically identifiable with one task a voter.
LARGEST = {
    (2, 1): {4: 1, 5: 2, 6: 2, 7: 3, 8: 3},
    (3, 1): {4: 2, 5: 4, 6: 6, 7: 10, 8: 14},
    (4, 1): {5: 3, 6: 7, 7: 15, 8: 26},
    (3, 2): {4: 3, 5: 6, 6: 9, 7: 13, 8: 17},
    (4, 2): {5: 7, 6: 14},
    (4, 3): {5: 15, 6: 31},
}


@pytest.mark.parametrize(
    ("m", "k", "design"),
    [
        (5, 3, {"offer": 4}),
        (12, 3, {"offer": 4}),
        (9, 5, {"offer": 5}),
        (7, 3, {"offer": 2, "repeats": 3}),
        (10, 5, {"offer": 4, "top": 1, "repeats": 6}),
        (3, 5, {"offer": 2, "repeats": 3}),
        (100, 3, {"offer": 6}),
    ],
)
def test_random_mixtures_are_identifiable_by_pieces(m, k, design):
    result = plident.verify(random_mixture(m, k, Random(m)), **design)
    assert (result.verdict, result.evidence.method) == ("identifiable", "pieces")
    assert plident.check(result.to_json())


def test_three_observed_pairs_a_voter_are_stacked_across_questionnaires():
    random = Random(0)
    some = [tasks for tasks in drawn(7, 2, 1, 3) if random.random() < 0.8]
    assert decide(random_mixture(7, 3, random), listed(7, some)).verdict == "identifiable"


def test_equal_weights_are_glued_by_their_ratios():
    rows = random_mixture(6, 2, Random(0)).worths
    overlapping = listed(6, [[((0, 1, 2, 3), 3)], [((2, 3, 4, 5), 3)]])
    touching = listed(7, [[((0, 1, 2, 3), 3)], [((3, 4, 5, 6), 3)]])
    assert decide(Mixture([1, 1], rows), overlapping).verdict == "identifiable"
    rows = random_mixture(7, 2, Random(0)).worths
    assert decide(Mixture([1, 2], rows), touching).verdict == "identifiable"
    assert decide(Mixture([1, 1], rows), touching).verdict != "identifiable"  # halves can swap


@pytest.mark.parametrize(("offer", "top"), LARGEST)
def test_generic_is_true_up_to_the_table_and_false_past_the_bound(offer, top):
    for m, k in LARGEST[offer, top].items():
        design = Design.drawn(m, top, offer)
        past = dimension_bound(as_checked(design)) // m + 1
        proofs = [prove_generic(design, size, Budget()) for size in (k, past)]
        assert type(proofs[0]).__name__ in ("Tangency", "Theorem")
        assert type(proofs[1]).__name__ == "Excess" and past <= k + 2


def true_dimension(m, questionnaires, points):
    random = Random(0)
    worths = ([random.randint(1, 10**6) for _ in range(m)] for _ in range(points))
    rows = [list(map(residue, probabilities([1], [row], questionnaires))) for row in worths]
    return nmod_mat(rows, PRIME).rank()


@pytest.mark.parametrize(
    ("m", "offer", "top", "repeats"),
    [
        (6, 2, 1, 1),
        (5, 3, 1, 1),
        (5, 3, 2, 1),
        (5, 4, 2, 1),
        (5, 4, 3, 1),
        (3, 2, 1, 2),
        (2, 2, 1, 4),
    ],
)
def test_the_bound_on_the_dimension_is_exact_for_the_usual_designs(m, offer, top, repeats):
    bound = dimension_bound(as_checked(Design.drawn(m, top, offer, repeats)))
    assert true_dimension(m, drawn(m, offer, top, repeats), bound + 2) == bound


@st.composite
def small_designs(draw):
    m = draw(st.integers(3, 4))
    offers = [offer for size in range(2, m + 1) for offer in combinations(range(m), size)]
    every = [(offer, top) for offer in offers for top in range(1, len(offer))]
    is_short = draw(st.booleans())
    tasks = st.sampled_from([one for one in every if one[1] == 1] if is_short else every)
    questionnaire = st.lists(tasks, min_size=1, max_size=3 if is_short else 1)
    return m, draw(st.lists(questionnaire, min_size=1, max_size=4))


@given(small_designs())
def test_the_bound_on_the_dimension_is_never_too_low(small):
    m, questionnaires = small
    bound = dimension_bound(as_checked(listed(m, questionnaires)))
    assert true_dimension(m, questionnaires, bound + 1) <= bound


@settings(max_examples=40)
@given(small_designs(), st.integers(1, 3), st.sampled_from([3, 999]), st.integers(0, 99))
def test_every_rival_is_one_on_its_design(small, k, largest, seed):
    m, questionnaires = small
    mixture = random_mixture(m, k, Random(seed), largest)
    result = decide(mixture, listed(m, questionnaires), is_thorough=False)
    assert plident.check(result.to_json())
    if result.rival is not None:
        assert_is_rival_on(result, questionnaires)


def test_three_blocs_have_rivals_on_single_pairs_of_six():
    result = plident.verify(random_mixture(6, 3, Random(0)), offer=2)
    assert (result.verdict, result.local, result.generic) == ("not_identifiable", False, False)
    assert_is_rival_on(result, drawn(6, 2, 1))


def test_both_gradients_of_an_event_agree_with_the_quotient_rule():
    event = (Answer((2, 0), (0, 1, 2)), Answer((3,), (1, 3)), Answer((1,)))
    point, step = [3, 5, 11, 2], fmpq(1, 10**40)

    def share(x):
        worths = [str(entry) for entry in x]
        chances = [chance(worths, answer.offered or range(4), answer.order) for answer in event]
        return sum(x) * fmpq(*(chances[0] * chances[1] * chances[2]).as_integer_ratio())

    x = list(map(fmpq, point))
    (value,), (row,) = Equations([1] * 4, [event]).evaluate(x)
    assert (value, row) == event_share(event, x) and value == share(x)
    for i, slope in enumerate(row):
        moved = [entry + step * (i == j) for j, entry in enumerate(x)]
        assert abs((share(moved) - value) / step - slope) < step


def moved(certificate, **changes):
    document = json.loads(certificate.to_json())
    document["design"] |= changes
    offer, top = document["design"]["offer"], document["design"]["top"]
    document["top"] = None if top == offer - 1 else top
    document["generic"] = document["evidence"]["generic"] = None  # so that the method is tested
    return document


@pytest.mark.parametrize(
    ("design", "less"),
    [
        ({"offer": 4}, {"top": 2}),
        ({"offer": 4}, {"offer": 3, "top": 2}),
        ({"offer": 2, "repeats": 3}, {"repeats": 2}),
        ({"offer": 4, "top": 2, "repeats": 3}, {"top": 1}),
    ],
)
def test_a_proof_is_refused_on_a_design_that_shows_less(design, less):
    certificate = plident.verify(random_mixture(7, 3, Random(0)), **design)
    assert plident.check(moved(certificate))
    with pytest.raises(FalseCertificate, match=r"design shows|No one voter"):
        plident.check(moved(certificate, **less))


@pytest.mark.parametrize("more", [{"repeats": 2}, {"offer": 3}])
def test_a_rival_is_refused_on_a_design_that_shows_more(more):
    certificate = plident.verify(random_mixture(4, 2, Random(0)), offer=2)
    assert plident.check(moved(certificate))
    with pytest.raises(FalseCertificate):
        plident.check(moved(certificate, **more))


def test_a_refused_proof_is_recorded_and_reported(monkeypatch, refusals):
    monkeypatch.setattr(direct, "is_always", lambda design, k: True)
    result = decide(Mixture([1], [[1, 2, 3, 4]]), listed(4, [[((0, 1), 1)], [((2, 3), 1)]]))
    assert result.verdict == "not_identifiable"
    assert "refused a proof by the single method" in result.notes[0]
    assert refusals and ladder.refusals.name == "plident.methods.ladder"
    refusals.clear()


@pytest.mark.parametrize("path", sorted((ROOT / "tests/samples").glob("certificate-2-*.json")))
def test_stored_certificates_of_format_2_still_check(path):
    assert plident.check(path)


def test_drawing_the_groups_of_tasks_stops_at_the_time_limit():
    case = Case(Mixture([1, 1], [[1, 2], [2, 1]]), Design.drawn(2, repeats=5), Budget(0))
    with pytest.raises(OutOfTime):
        next(splits(case, Random(0)))


def test_real_designs(shared):
    pairs = plident.read_ballots(shared / "ballots/beaches.csv", voter="assessor")
    beaches = plident.PlackettLuceMixture(2, n_init=3, random_state=0).fit(pairs).verify()
    assert beaches.verdict == "identifiable" and plident.check(beaches)
    top_3 = plident.read_ballots(shared / "ballots/oakland.toi")
    oakland = plident.PlackettLuceMixture(5, n_init=1, random_state=0).fit(top_3).verify()
    assert (oakland.local, oakland.generic, oakland.top) == (True, True, 3)
