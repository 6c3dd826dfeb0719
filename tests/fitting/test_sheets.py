"""A sheet of offers with no answers, against the same questionnaires with answers in them."""

import json

import pytest

import plident
from plident import InputError, Mixture, PlackettLuceMixture, read_ballots

GUESS = Mixture([3, 2], [[8, 5, 3, 2, 1], [1, 2, 4, 3, 8]], "ABCDE")
OFFERS = ["ABCD", "BCDE", "ACDE"]
SHEET = [{"version": 1, **{f"item_{i}": x for i, x in enumerate(row, 1)}} for row in OFFERS]


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ({}, list),
        ({"top": 1}, lambda row: [row[0], set(row[1:])]),
        ({"best_worst": True}, lambda row: [row[0], set(row[1:3]), row[3]]),
    ],
)
def test_what_is_asked_of_each_offer(options, answer):
    answered = read_ballots(list(map(answer, OFFERS)), partial="subset", voter=[1, 1, 1])
    (ours,), (same,) = (
        plident.plan(GUESS, design=SHEET, **options).designs,
        plident.plan(GUESS, design=answered).designs,
    )
    assert (ours.verdict, ours.is_best_worst) == (same.verdict, "best_worst" in options)
    assert ours.voters_needed == pytest.approx(same.voters_needed, rel=0.1)


def test_best_and_worst_needs_a_sheet():
    with pytest.raises(InputError, match="with no answers"):
        plident.verify(GUESS, best_worst=True)


def test_a_fit_with_lengths_has_a_near_rival_for_a_sample_size():
    rows = [["A"], ["B"], ["A", "B", "C"], ["C", "B", "A"]] * 10
    lengths = [(1, 1), (3, 3)], [[3, 1], [1, 3]]
    mixture = Mixture([3, 2], [[8, 4, 2, 1], [1, 2, 4, 8]], "ABCD", lengths=lengths)
    design = read_ballots(rows, alternatives=list("ABCD"), partial="top")
    proof = plident.verify(mixture, design=design, sample_size=500)
    assert plident.check(json.loads(proof.to_json()))
    assert proof.near_rival.lengths is not None


def test_whole_numbers_may_be_floats_as_r_passes_them():
    model = PlackettLuceMixture(2.0, n_init=2.0, random_state=0.0).fit(["A>B>C", "C>B>A", "B>A>C"])
    assert model.n_components_ == 2


def test_ballots_over_fewer_alternatives_are_refused():
    model = PlackettLuceMixture.from_mixture(GUESS)
    with pytest.raises(InputError, match="over only 2"):
        model.predict(read_ballots([["A", "B"]]))
