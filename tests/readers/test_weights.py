"""Survey weights and covariates stay with their rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from plident import InputError, read_ballots
from plident.model.voters import Covariate

ROWS = [["A", "B", "C", "D"], ["B"], ["C", "A"], ["D"], ["A"]]
IDS = ["z", "z", "x", "y", "x"]


def test_weights_and_covariates_follow_their_rows():
    age = Covariate("age", np.array([30.0, 30, 40, 50, 40]), None)
    ballots = replace(read_ballots(ROWS, voter=IDS).weighted([1, 2, 3]), covariates=(age,))
    for same in (ballots.without("B"), ballots.pooled(2), ballots.over(["D", "C", "B", "A"])):
        assert same.weights.tolist() == [1, 1, 2, 3, 2]
        assert same.covariates[0].values.tolist() == [30, 30, 40, 50, 40]
    assert ballots[[2, 1]].weights.tolist() == [3, 2, 2]
    assert ballots[[2, 1]].covariates[0].values.tolist() == [50, 40, 40]
    assert ballots.weighted([2, 2, 1, 1, 1]).weights.tolist() == [2, 2, 2, 3, 2]
    assert ballots.n == 5


def test_a_voter_of_weight_zero_is_in_no_design():
    ballots = read_ballots(ROWS).weighted([0, 1, 1, 1, 1])
    assert (ballots.n, ballots.shape, ballots.design.places) == (4, (5,), 2)
    assert read_ballots(ROWS).without("D").weighted([0, 1, 1, 1, 1]).design.places == 1


@pytest.mark.parametrize("ids", [("z", "x", "y"), (2, 0, 1), (30, 10, 20)])
def test_a_series_is_matched_by_its_index(ids):
    ballots = read_ballots(ROWS, voter=[ids[i] for i in (0, 0, 1, 2, 1)])
    weights = pd.Series([1, 2, 3], index=ids).sort_index()
    assert ballots.weighted(weights).weights.tolist() == [1, 1, 2, 3, 2]
    assert ballots.weighted(pd.Series([1, 1, 2, 3, 2])).weights.tolist() == [1, 1, 2, 3, 2]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2, 3, 4, 5], "voter 'z' have different weights"),
        ([1, 2], "shape"),
        ([1, -1, 1], "from 0 up"),
        ([1, np.inf, 1], "finite"),
        (["a", "b", "c"], "no number"),
        (pd.Series({"z": 1, "x": 2, "w": 3}), "lacks the voter 'y'"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(InputError, match=message):
        read_ballots(ROWS, voter=IDS).weighted(weights)


def test_counted_rows_take_a_weight_for_each_voter():
    ballots = read_ballots([{"count": 2, "order": "A > B"}, {"count": 1, "order": "B > A"}])
    assert ballots.weighted([1, 2]).row_counts.tolist() == [2, 1]
    assert ballots.weighted([1, 2, 3]).row_counts.tolist() == [1, 1, 1]
