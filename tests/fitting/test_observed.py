from itertools import combinations

import pytest

from plident import Mixture, PlackettLuceMixture, Verdict, check, read_ballots
from plident.fitting import assessment
from plident.fitting.diagnosis import prepare
from plident.fitting.fit import fit
from plident.fitting.result import observed
from plident.fitting.settings import Settings
from plident.methods.ladder import decide
from plident.model.point import Point
from plident.reporting.design import assumptions, support
from tests.fitting.brute import SEPARATED, drawn, letters

# Identifiable from full rankings, and with a rival on top-2 ballots.
TRAP = Mixture([2, 15], [[1, 1, 1, 1], [3, 1, 1, 1]], letters(4))
FIVE = Mixture([1, 2], [[5, 4, 3, 2, 1], [1, 3, 2, 7, 9]], letters(5))
ONE = Mixture([1], [[4, 3, 2, 1]], letters(4))
TIED = Mixture([1, 1], [[1, 1, 2], [1, 1, 6]], letters(3))
FOURS = [">".join(four) for four in combinations("ABCDE", 4)]


def judge(mixture, ballots):
    return decide(mixture, ballots.design), observed(ballots.design)


def judged(mixture, rows, partial="top"):
    ballots = read_ballots(rows, partial=partial, alternatives=mixture.alternatives)
    return judge(mixture, ballots)


@pytest.mark.parametrize(
    ("mixture", "rows", "partial", "verdict", "top", "source"),
    [
        (TRAP, ["A>B>C"], "top", "identifiable", None, "rankings"),
        (TRAP, ["A>B", "C"], "top", "not_identifiable", 2, "rankings"),
        (TRAP, ["A>B>C=D"], "top", "not_identifiable", 2, "rankings"),
        (TRAP, ["A>B", "A>B=C>D"], "top", "undecided", 2, "ties"),
        (TRAP, ["A=B>C=D"], "top", "not_identifiable", None, "ties"),
        (ONE, ["A>B=C>D"], "top", "identifiable", 1, "ties"),
        (TRAP, ["A>B", "D>C>B>A"], "subset", "identifiable", None, "rankings"),
        (TRAP, ["A>B>C", "B>C>D", "A>D"], "subset", "undecided", None, "subsets"),
        (FIVE, FOURS, "subset", "identifiable", None, "subsets"),
        (FIVE, FOURS[3:], "subset", "identifiable", None, "subsets"),
        (FIVE, [FOURS[0], "A>B=C>E"], "subset", "undecided", None, "subsets"),
        (ONE, ["A>B", "C>B", "C>D"], "subset", "identifiable", None, "subsets"),
        (ONE, ["A>B", "C>D"], "subset", "not_identifiable", None, "subsets"),
        (TIED, ["A>B", "B>C"], "subset", "not_identifiable", None, "subsets"),
    ],
)
def test_the_verdict_is_for_what_was_observed(mixture, rows, partial, verdict, top, source):
    certificate, found = judged(mixture, rows, partial)
    assert (certificate.verdict, certificate.top, found) == (verdict, top, source)
    check(certificate)


def test_mixed_lengths_are_counted_and_their_assumption_is_stated():
    design = read_ballots(["A>B>C", "B>A>C", "A", "E>D"]).design
    assert "2 of 4 show the top 3" in support(design)[0]
    assert "length and ties depend on neither the voter's bloc" in assumptions(design)[0]


def test_the_estimator_verifies_for_its_ballots():
    model = PlackettLuceMixture(2, n_init=2, n_resamples=0, random_state=0).fit(
        drawn(SEPARATED, 500, top=1)
    )
    certificate = model.verify()
    assert (certificate.verdict, certificate.top) == (Verdict.NOT_IDENTIFIABLE, 1)


def test_starts_that_reach_one_distribution_go_to_the_verifier(monkeypatch):
    result = fit(prepare(drawn(SEPARATED, 500, top=1), Settings()), 2, Settings(n_init=4))
    handed = []
    monkeypatch.setattr(assessment, "decide", lambda *_, hints, **__: handed.extend(hints))
    assessment._judged(result, 20, is_thorough=False)
    assert len({result.mixture, *handed}) == 4
    for hint in map(Point.of, handed):
        first_places = result.point.weights @ result.point.worths
        assert hint.weights @ hint.worths == pytest.approx(first_places, abs=1e-6)
    assert not fit(prepare(drawn(SEPARATED, 500), Settings()), 2, Settings(n_init=4)).hints


def test_a_rival_must_also_match_the_places_after_a_large_tie():
    names = letters(12)
    mixture = Mixture([1, 1], [range(1, 13), range(12, 0, -1)], names)
    certificate, source = judged(mixture, [[names[0], set(names[1:10]), names[10], names[11]]])
    assert (certificate.verdict, source) == ("undecided", "ties")


def test_ballots_that_a_dropped_alternative_left_whole_are_not_full_rankings():
    ballots = read_ballots(["A>B>C", "E>D>A"]).without("E")
    certificate, source = judge(TRAP, ballots)
    assert (certificate.verdict, source) == ("undecided", "gaps")
    assert "biases" in ballots.notes[-1]
    assert judge(ONE, ballots)[0].top == 2
    full = read_ballots(["A>B>C>D>E", "E>D>A"]).without("E")
    assert judge(TRAP, full)[0].verdict == "identifiable"
