import json
from itertools import combinations

import numpy as np
import pytest

from plident import InputError, PlackettLuceMixture, read_ballots
from plident.model.ballots import Voters, collect
from plident.model.design import Design
from plident.model.point import Point
from plident.model.sampling import draw_survey
from plident.notes import OnBoundary
from tests.fitting.brute import SEPARATED, letters, named, voter_chance

# Each answer is all its places. Bo says what Al does, and Di says nothing.
SAID = {
    "Al": [[[0], [1]], [[2], [0, 3], [1]], [[0], [1]]],
    "Bo": [[[0], [1]], [[0], [1]], [[2], [0, 3], [1]]],
    "Cy": [[[3], [1, 2]], [[0, 1]], [[1], [3], [0]]],
    "Di": [[[0, 1]]],
}
TURNS = [(voter, turn) for turn in range(3) for voter in SAID if turn < len(SAID[voter])]
TABLE = [
    {"who": voter} | {f"rank_{i}": place for i, place in enumerate(named(SAID[voter][turn]), 1)}
    for voter, turn in TURNS
]
CHANCES = {voter: voter_chance(SEPARATED, answers) for voter, answers in SAID.items()}


@pytest.fixture(scope="module")
def model():
    mixture = SEPARATED.exact(letters(4))
    return PlackettLuceMixture.from_mixture(mixture, partial="subset", voter="who")


def pairs(n, repeats, seed):
    survey = draw_survey(
        SEPARATED, Design.drawn(4, None, 2, repeats), n, np.random.default_rng(seed)
    )
    ballots = collect(survey.orders, None, None, letters(4), "subset")
    return ballots.by_voter(Voters(tuple(map(str, range(n))), survey.voters))


def test_scores_and_criteria_against_brute_force(model):
    total = np.log(list(CHANCES.values())).sum()
    assert model.score_samples(TABLE) == pytest.approx([np.log(CHANCES[v]) for v, _ in TURNS])
    assert model.score(TABLE) == pytest.approx(total / 3)
    assert model.bic(TABLE) == pytest.approx(7 * 3 - 2 * total)


def test_each_row_gets_its_voters_posterior(model):
    blocs = [
        Point(weight[None], row[None])
        for weight, row in zip(SEPARATED.weights, SEPARATED.worths, strict=True)
    ]
    expected = [[voter_chance(bloc, SAID[v]) / CHANCES[v] for bloc in blocs] for v, _ in TURNS]
    assert model.predict_proba(TABLE) == pytest.approx(np.array(expected))


def test_ballots_bring_their_own_voters(model):
    plain = PlackettLuceMixture.from_mixture(model.mixture_)
    assert plain.score(read_ballots(TABLE, partial="subset", voter="who")) == model.score(TABLE)
    with pytest.raises(InputError, match="name no voters"):
        model.score(read_ballots([["A", "B"]]))


def test_the_fit_is_a_peak_of_the_voters_likelihood():
    ballots = pairs(60, 4, 0)
    fitted = PlackettLuceMixture(2, n_init=2, random_state=0).fit(ballots)
    rows = ballots.orders[ballots.origin].reshape(60, 4, 2)

    def total(logs):
        weights, worths = np.exp(logs[:2]), np.exp(logs[2:]).reshape(2, 4)
        chances = (worths[:, rows[..., 0]] / worths[:, rows].sum(axis=3)).prod(axis=2)
        return np.log(weights @ chances / weights.sum()).sum()

    peak = np.log([*fitted.weights_, *fitted.components_.ravel()])
    assert fitted.log_likelihood_ == pytest.approx(total(peak))
    assert all(
        total(peak + step) < total(peak) + 1e-6 for step in np.kron([[1], [-1]], np.eye(10)) / 100
    )


def test_bic_finds_two_types_and_the_intervals_cover_them():
    fits = [PlackettLuceMixture(k, n_init=3, n_resamples=0, random_state=0) for k in (1, 2, 3)]
    ballots = pairs(300, 20, 0)
    assert np.argmin([each.fit(ballots).bic(ballots) for each in fits]) == 1
    # The errors hardly vary between samples, so one set serves for all.
    fits[1].verify(near_rival=False)
    errors = fits[1].precision()["standard_errors"]
    spread, hits = np.column_stack([errors["weights"], errors["components"]]), []
    for seed in range(100):
        fitted = PlackettLuceMixture(2, n_init=1, random_state=seed).fit(pairs(300, 20, seed))
        estimate = np.column_stack([fitted.weights_, fitted.components_])
        hits.append(
            np.abs(estimate - np.column_stack([SEPARATED.weights, SEPARATED.worths]))
            < 1.96 * spread
        )
    assert 0.92 <= np.mean(hits) <= 0.98


def test_thousands_of_answers_do_not_underflow():
    ballots = pairs(12, 5_000, 1)
    fitted = PlackettLuceMixture(2, n_init=3, random_state=0).fit(ballots)
    assert np.sort(fitted.components_[:, 0]) == pytest.approx([0.05, 0.6], abs=0.02)
    assert np.isin(fitted.predict_proba(ballots).round(9), [0, 1]).all()


def test_gmm_refuses_voters_with_several_ballots():
    rows = [["A", "B"], ["B", "A"]]
    gmm = PlackettLuceMixture(method="gmm", n_init=1, random_state=0)
    assert gmm.fit(read_ballots(rows, voter=[1, 2])).components_[0] == pytest.approx([0.5, 0.5])
    with pytest.raises(InputError, match="by EMM"):
        gmm.fit(read_ballots(rows, voter=[1, 1]))


def test_a_table_of_pairs_needs_no_options():
    table = [{"winner": a, "loser": b} for a, b in [*combinations("ABC", 2), "CA"]]
    rankings = PlackettLuceMixture().fit([list(row.values()) for row in table])
    subsets = PlackettLuceMixture(partial="subset").fit([list(row.values()) for row in table])
    fitted = PlackettLuceMixture().fit(table)
    assert fitted.score(table) == pytest.approx(subsets.log_likelihood_ / 4)
    assert rankings.score(table) > rankings.log_likelihood_ / 4  # as pairs, not as rankings


def test_beaches(cli, shared):
    options = ("-k", "1..3", "--voter", "assessor", "--time-limit", 0, "--json")
    quick = ("--resamples", 0, "--no-near-rival")
    fit = json.loads(cli("fit", shared / "ballots" / "beaches.csv", *options, *quick).stdout)
    found = [each["log_likelihood"] for each in fit["models"]]
    assert found[:2] == pytest.approx([-697.556, -637.734], abs=0.005)
    assert min(abs(found[2] - peak) for peak in (-603.962, -603.489)) < 0.005
    assert fit["bic"] == pytest.approx(44 * np.log(60) - 2 * found[2])
    assert (fit["n"], fit["voters"], fit["precision"]["n"]) == (1442, 60, 60)


def test_the_command_counts_voters_unless_told_not_to(cli):
    text = "voter,winner,loser\n1,A,B\n1,B,C\n2,C,A\n2,B,A\n"
    named_voters = cli("fit", "-", "-k", 1, "--voter", "voter", "--details", stdin=text)
    assert "4 ballots from 2 voters" in named_voters.stdout
    assert "standard errors for 2 voters" in named_voters.stdout
    assert "Ties" not in named_voters.stdout
    fit = json.loads(cli("fit", "-", "-k", 1, "--no-voter", "--json", stdin=text).stdout)
    assert fit["voters"] == 4


def test_the_boundary_is_a_kind_of_note():
    rows = [list("ABCD")] * 30 + [list("DCBA")] * 20
    notes = PlackettLuceMixture(2, n_init=2, random_state=0).fit(rows).notes_
    assert sum(isinstance(note, OnBoundary) for note in notes) == 1
