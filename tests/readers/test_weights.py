"""Survey weights and covariates stay with their rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from plident import InputError, read_ballots
from plident.model.voters import Covariate
from plident.readers.ballots import read_covariates

ROWS = [["A", "B", "C", "D"], ["B"], ["C", "A"], ["D"], ["A"]]
IDS = ["z", "z", "x", "y", "x"]


def test_weights_and_covariates_follow_their_rows():
    age = Covariate("age", np.array([30.0, 30, 40, 50, 40]), None)
    ballots = replace(
        read_ballots(ROWS, partial="top", voter=IDS).weighted([1, 2, 3]), covariates=(age,)
    )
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
    ballots = read_ballots(ROWS, partial="top", voter=[ids[i] for i in (0, 0, 1, 2, 1)])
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
        read_ballots(ROWS, partial="top", voter=IDS).weighted(weights)


def test_counted_rows_take_a_weight_for_each_voter():
    ballots = read_ballots([{"count": 2, "order": "A > B"}, {"count": 1, "order": "B > A"}])
    assert ballots.weighted([1, 2]).row_counts.tolist() == [2, 1]
    assert ballots.weighted([1, 2, 3]).row_counts.tolist() == [1, 1, 1]


@pytest.mark.parametrize("title", ["wt", "weight", "Survey weight", "final_wgt", "pweight"])
def test_a_column_of_weights_stops_until_it_is_settled(read, title):
    text = f"{title},1st,2nd\n2,A,B\n3,B,A\n1,A,B"
    with pytest.raises(InputError, match=f"--weights '{title}'.*--count '{title}'.*--ignore"):
        read(text)
    assert (read(text, weights=title).weights.tolist(), read(text, weights=title).n) == (
        [2, 3, 1],
        3,
    )
    assert (read(text, count=title).n, read(text, ignore=title).n) == (6, 3)


def test_only_a_plain_tally_is_read_as_counts(read):
    assert read("weight,1st,2nd\n2,A,B\n3,B,A").n == 5
    for text in ("weight,1st,2nd\n2.5,A,B\n3,B,A", "id,weight,1st,2nd\nu,2,A,B\nv,3,B,A"):
        with pytest.raises(InputError, match="survey weights"):
            read(text)


LONG = "voter;wt;age;town;item;rank\nu;0,5;30;Ayr;A;1\nu;0,5;30;Ayr;B;2\nv;2;41;;A;2\nv;2;41;;B;1\n"
NAMED = {"weights": "wt", "covariates": ["age", "town"]}


def test_weights_and_covariates_of_a_long_table(read, tmp_path):
    ballots = read(LONG, **NAMED)
    assert ballots.weights.tolist() == [0.5, 2]
    expected = [("age", [30, 41], None), ("town", [1, 0], ("(missing)", "Ayr"))]
    new = read_covariates(tmp_path / "votes.txt", ["age", "town"], voter="voter")
    for found in (ballots.covariates, new):
        assert [(name, values.tolist(), levels) for name, values, levels in found] == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("41;;B", "42;;B", "line 5: this voter has another value under 'age'"),
        ("2;41;;B", "3;41;;B", "line 5: this voter has another value under 'wt'"),
        ("41", "NA", "line 4: the number under 'age' is missing. Fill it in"),
        ("41;;B", "old;;B", "line 5: 'old', under 'age', is not a number"),
        ("v;2", "v;-2", "line 4: the weight is negative"),
        ("41", "41,000", "decimals or thousands"),
    ],
)
def test_bad_weights_and_covariates_name_their_line(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(LONG.replace(old, new), **NAMED)


def test_a_covariate_that_is_an_id_is_refused():
    rows = [{"mail": f"{i}@example.org", "ballot": "A > B"} for i in range(20)]
    with pytest.raises(InputError, match="20 different texts"):
        read_ballots(rows, covariates=["mail"])


def test_every_irish_voter_is_kept(shared, cli):
    path = shared / "ballots" / "irish-1997-voters.csv"
    ballots = read_ballots(path, covariates=["age", "gov.sat"])
    assert (ballots.n, ballots.m) == (1083, 5)
    assert np.bincount(ballots.covariates[1].values.astype(int)).tolist() == [288, 91, 704]
    assert ballots.counts.tolist() == read_ballots(path.with_name("irish-1997.csv")).counts.tolist()
    assert cli("ballots", path, "--covariate", "age", "--covariate", "gov.sat").exit_code == 0
