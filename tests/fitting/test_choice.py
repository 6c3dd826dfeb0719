"""The number of blocs, and the criteria that choose it."""

import json

import numpy as np
import pytest
from scipy.special import entr

from plident import PlackettLuceMixture, read_ballots
from plident.fitting import selection
from plident.reporting.fit import about_the_choice
from tests.fitting.planted import PLACES, by_bloc, fitted, read, voters

TABLE = voters(400)
OVERLAPPING = read(voters(2000, worths=np.array([[0.5, 0.3, 0.15, 0.05], [0.15, 0.25, 0.3, 0.3]])))


def test_with_no_k_it_stops_after_two_that_fail(cli):
    options = ("--starts", 2, "--resamples", 0, "--no-near-rival", "--json")
    fit = json.loads(cli("fit", "-", *options, stdin=TABLE[PLACES].to_csv(index=False)).stdout)
    assert ([each["k"] for each in fit["models"]], len(fit["weights"])) == ([1, 2, 3, 4], 2)
    assert all(each["verdict"] and each["misplaced"] for each in fit["models"])
    assert PlackettLuceMixture().n_components == 1


def test_at_its_bound_it_says_to_go_on(monkeypatch):
    monkeypatch.setattr(selection, "MOST_TRIED", 2)
    model = PlackettLuceMixture("auto", n_init=2, random_state=0).fit(read(TABLE))
    assert list(model.bics_) == [1, 2] and "Try larger ones" in " ".join(model.notes_)


def test_icl_and_the_entropy_against_brute_force():
    model = fitted(read(TABLE), [1, 2])
    joint = model.weights_ * by_bloc(TABLE, model.components_)
    entropy = entr(joint / joint.sum(axis=1, keepdims=True)).sum()
    one, two = model.result_.models
    assert (one.icl, one.entropy_r2) == (one.bic, None)
    assert two.icl == pytest.approx(two.bic + 2 * entropy)
    assert two.entropy_r2 == pytest.approx(1 - entropy / (400 * entr(model.weights_).sum()))


@pytest.mark.parametrize(("criterion", "k"), [("bic", 2), ("aic", 2), ("icl", 1)])
def test_icl_picks_fewer_blocs_if_they_overlap(criterion, k):
    result = fitted(OVERLAPPING, [1, 2], criterion=criterion).result_
    assert result.k == k == min(result.models, key=lambda each: getattr(each, criterion)).k
    assert ("ICL would pick 1" in about_the_choice(result)) == (k == 2)


def test_the_largest_proved_k_is_named_if_the_chosen_one_is_not():
    wins = np.random.default_rng(0).random((200, 2)) < np.resize([0.1, 0.9], (200, 1))
    rows = [["A", "B"] if win else ["B", "A"] for win in wins.ravel()]
    result = fitted(read_ballots(rows, voter=np.arange(400) // 2), [1, 2]).result_
    assert result.k == 2 and result.verdict != "identifiable"
    assert "The largest k that is proved identifiable is 1." in about_the_choice(result)


def test_two_judges_who_share_out_one_set_of_pairs_are_one_type():
    rng = np.random.default_rng(0)
    rows = [["ABCDEFGH"[i] for i in rng.choice(8, 2, replace=False)] for _ in range(400)]
    ballots = read_ballots(rows, partial="subset", voter=rng.integers(2, size=400))
    model = PlackettLuceMixture([1, 2], n_init=3, random_state=0).fit(ballots)
    assert model.n_components_ == 1
    assert model.bics_[1] == pytest.approx(3 * 7 - 2 * model.log_likelihood_)


@pytest.mark.parametrize(
    ("rows", "k", "noise"), [(["A>B", "B>A"], 2, True), (["A>B>C", "C>B>A"], 3, False)]
)
def test_blocs_that_come_out_equal_are_not_judged_as_one(rows, k, noise):
    result = fitted(read_ballots(rows * 30), k, noise=noise, n_resamples=20).result_
    assert len(result.proof.mixture.weights) == k and result.verdict != "identifiable"
    assert any("next to equal" in warning for warning in result.warnings)
    assert not result.precision.firm[-1]
