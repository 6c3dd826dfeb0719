"""Survey weights have no scale, and are never counts."""

import json

import numpy as np
import pytest

from plident import read_ballots
from plident.reporting.fit import fit_file
from tests.fitting.planted import LENGTHS, PLACES, by_bloc, fitted, read, starts, voters

TABLE = voters(150, lengths=LENGTHS, slope=0.05)


def document(model):
    """The fit file, less its words."""
    return json.loads(fit_file(model.result_)) | dict.fromkeys(("notes", "reading"))


@pytest.mark.parametrize(
    ("covariates", "options"),
    [
        (["age"], {"n_resamples": 20}),
        ([], {"near_rival": True, "prior": 0.1}),
        ([], {"method": "gmm", "n_resamples": 20}),
        ([], {"method": "gmm", "two_step": True}),
    ],
)
def test_their_scale_changes_nothing(covariates, options):
    small, large = (
        document(fitted(read(TABLE.assign(wt=weights), *covariates, weights="wt"), **options))
        for weights in (TABLE.wt / TABLE.wt.sum(), TABLE.wt * 41_000)
    )
    assert small == large


def test_the_log_likelihood_and_bic_are_of_the_effective_size():
    model = fitted(read(TABLE, weights="wt"), lengths="bloc")
    weights = (TABLE.wt * TABLE.wt.sum() / (TABLE.wt**2).sum()).to_numpy()
    classes = np.array([len(start) - 1 for start in starts(TABLE)])
    lengths = np.transpose(model.result_.lengths.probabilities)[classes]
    chances = lengths * by_bloc(TABLE, model.components_) @ model.weights_
    n, by_class = weights.sum(), np.bincount(classes, weights)
    total = weights @ np.log(chances) - by_class @ np.log(by_class / n)
    assert model.log_likelihood_ == pytest.approx(total)
    assert model.bics_[2] == pytest.approx(9 * np.log(n) - 2 * total)
    assert model.precision()["n"] == round(n) < 150


def test_equal_weights_are_none():
    plain = document(fitted(read(TABLE), n_resamples=20))
    equal = document(fitted(read(TABLE).weighted([7] * 150), n_resamples=20))
    assert equal == plain | {"is_weighted": True}


def test_a_voter_of_weight_0_takes_no_part():
    table = TABLE.assign(wt=TABLE.wt.where(TABLE["3rd choice"] == "", 0))
    kept, left_out = (fitted(read(t, "age", weights="wt")) for t in (table, table[table.wt > 0]))
    assert document(kept) == document(left_out)
    assert kept.verify(near_rival=False).design == left_out.verify(near_rival=False).design


def test_counts_stay_counts_beside_them():
    columns = [*PLACES, "wt"]
    tally = TABLE.value_counts(columns).reset_index()
    counted = fitted(read_ballots(tally, count="count", weights="wt"), n_resamples=20)
    assert document(counted) == document(fitted(read(TABLE, weights="wt"), n_resamples=20))


def test_they_widen_the_intervals_as_the_formula_for_a_weighted_share_says():
    weights, wins = np.resize([1.0, 1, 1, 9], 400), np.resize([1, 1, 0], 400)
    ballots = read_ballots([["A", "B"] if win else ["B", "A"] for win in wins]).weighted(weights)
    model = fitted(ballots, 1, n_resamples=1000)
    share = np.average(wins, weights=weights)
    error = np.linalg.norm(weights * (wins - share)) / weights.sum()
    assert model.components_[0, 0] == pytest.approx(share)
    assert model.precision()["standard_errors"]["components"][0][0] == pytest.approx(
        error, rel=0.08
    )
