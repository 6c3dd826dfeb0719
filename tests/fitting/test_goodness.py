"""The test of fit, against its table counted by hand."""

from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from plident import read_ballots
from plident.reporting import goodness
from tests.fitting.planted import LENGTHS, PLACES, by_bloc, fitted, logit, read, starts, voters

TABLE = voters(500, lengths=LENGTHS, slope=0.05)


def test_the_table_keeps_each_voters_length_weight_and_covariates():
    result = fitted(read(TABLE, "age", weights="wt")).result_
    weights = TABLE.wt * TABLE.wt.sum() / (TABLE.wt**2).sum()
    priors = logit(result.covariates.coefficients, TABLE.age)
    observed, expected = Counter(), Counter()
    cells = {n: list(permutations("ABCD", min(n, 2))) for n in (1, 2, 3)}
    chances = {
        n: by_bloc(
            pd.DataFrame(rows).reindex(columns=range(3), fill_value="").set_axis(PLACES, axis=1),
            result.components,
        )
        for n, rows in cells.items()
    }
    for start, weight, prior in zip(starts(TABLE), weights, priors, strict=True):
        n, own = len(start), prior * np.array(result.lengths.probabilities)[:, len(start) - 1]
        observed[n, tuple("ABCD"[i] for i in start[:2])] += weight
        for cell, chance in zip(cells[n], chances[n] @ own / own.sum(), strict=True):
            expected[n, cell] += weight * chance
    misplaced = sum(abs(observed[cell] - x) for cell, x in expected.items()) / 2 / weights.sum()
    assert result.goodness.misplaced == pytest.approx(misplaced, abs=1e-5)
    for cell in result.goodness.worst:
        key = cell.length, tuple(filter(None, (cell.first, cell.second)))
        assert [cell.observed, cell.expected] == pytest.approx(
            [observed[key], expected[key]], abs=0.06
        )
    assert goodness.in_brief(result).startswith("Fits. ")


def test_what_chance_misplaces_is_the_mean_deviation_of_a_binomial():
    found = fitted(read_ballots([["A", "B"]] * 600 + [["B", "A"]] * 400), 1).result_.goodness
    assert (found.misplaced, found.p_value) == (0, pytest.approx(1, abs=0.03))
    assert found.by_chance == pytest.approx(np.sqrt(2 / np.pi * 0.6 * 0.4 / 1000), rel=0.1)


def test_too_few_blocs_fit_badly_and_the_worst_cell_is_named():
    result = fitted(read(TABLE), 1).result_
    words, worths = goodness.in_brief(result), result.components[0]
    assert words.startswith("Fits badly") and words.endswith("about the model, not the voters.")
    full = [start[:2] for start in starts(TABLE) if len(start) == 3]
    expected = len(full) * worths[3] * worths[2] / (1 - worths[3])
    cell = f"D, then C, in a full ranking: {full.count((3, 2))} ballots"
    assert f"{cell}, and the model expects {expected:.0f}." in words


def test_a_cycle_of_pairs_is_rejected():
    rows = [list(pair) for pair in ["AB", "BC", "CA"] * 40 + ["BA", "CB", "AC"] * 10]
    found = fitted(read_ballots(rows, partial="subset"), 1).result_.goodness
    assert (found.table, found.p_value) == ("who_beat_whom", 0.002)
    assert found.misplaced == pytest.approx(15 / 50, abs=0.01)


@pytest.mark.parametrize(("k", "is_rejected"), [(1, True), (2, False)])
def test_voters_who_differ_more_than_the_blocs_explain(k, is_rejected):
    wins = np.random.default_rng(0).random((60, 10)) < np.resize([0.1, 0.9], (60, 1))
    rows = [["A", "B"] if win else ["B", "A"] for win in wins.ravel()]
    found = fitted(read_ballots(rows, voter=np.arange(600) // 10), k).result_.goodness
    assert goodness.is_rejected(found) == is_rejected
    spread = wins.sum(axis=1).var() / (10 * wins.var()) if k == 1 else 1
    assert found.spread == pytest.approx(spread, rel=0.15)
