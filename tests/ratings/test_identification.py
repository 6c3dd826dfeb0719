"""Ranks and verdicts against known values, and against the SVD of a numerical Jacobian."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plident.ratings import identify, rigidity
from plident.ratings.data import index_ratings
from plident.ratings.likelihood import all_states
from plident.ratings.rigidity import factor_rank
from plident.readers.ratings import read_ratings
from tests.ratings import cases


def rated_sets(sets):
    return [(user, item) for user, items in enumerate(sets) for item in items]


def table(users, items):
    return list(product(users, items))


PAIRS = list(combinations(range(3), 2))
BLOCKS = table(range(4), range(4)) + table(range(4, 8), range(4, 8))
MRF = {"model": "user-mrf", "user_terms": False}
TABLES = {**MRF, "feature": "indicator"}
RBM = {"model": "rbm", "user_terms": False, "coding": "categorical"}
FACTORS = {"model": "factorisation", "thresholds": "shared", "k": 5}


@pytest.mark.parametrize(
    ("cells", "choices", "rank"),
    [
        (rated_sets([range(3)]), TABLES, 18),
        (rated_sets(PAIRS), TABLES, 24),
        (rated_sets([range(3), *PAIRS, [0], [1], [2]]), TABLES, 30),
        (rated_sets([range(3)]), {**MRF, "feature": "distance", "k": 5}, 15),
        (rated_sets([range(4)]), {**RBM, "k": 2, "hidden": 2}, 14),
        (rated_sets([range(4)]), {**RBM, "k": 2, "hidden": 3}, 15),
        (table(range(4), range(5)), {**FACTORS, "factors": 2}, 21),
        ([*table(range(4), range(5)), (4, 0)], {**FACTORS, "factors": 2}, 22),
        (BLOCKS, {**FACTORS, "factors": 1}, 27),
        ([*BLOCKS, (0, 4)], {**FACTORS, "factors": 1}, 28),
        ([*BLOCKS, (0, 4), (1, 5), (6, 2), (7, 3)], {**FACTORS, "factors": 1}, 31),
    ],
)
def test_known_ranks_are_proved(cells, choices, rank):
    report = identify(cases.random_model(cells, **choices))
    assert (report.rank_at_least, report.rank_at_most) == (rank, rank)


def test_a_rank_that_meets_no_upper_bound_is_not_called_exact():
    report = identify(cases.random_model(rated_sets([range(2)]), **RBM, hidden=1))
    assert (report.rank_at_least, report.rank_at_most, report.exact) == (7, 8, False)


def test_nullities_on_movielens(shared):
    data = index_ratings(read_ratings(shared / "ratings" / "train.csv").columns, {}, {})
    for factors, nullity in [(1, 3_346), (2, 7_893), (5, 25_192)]:
        rank = sum(len(side.rated) for side in data.sides) * (factors + 1) - nullity
        assert factor_rank(data.cells, factors) == (rank, rank)


def numerical_rank(matrix, tolerance=1e-7):
    return int((np.linalg.svd(matrix, compute_uv=False) > tolerance).sum())


def factor_jacobian(cells, factors):
    vectors = np.random.default_rng(0).normal(size=(2, 9, factors + 1))
    vectors[..., 0] = 1
    rows = np.zeros((len(cells), *vectors.shape))
    for row, (user, item) in zip(rows, cells, strict=True):
        row[0, user], row[1, item] = vectors[1, item], vectors[0, user]
    return rows.reshape(len(cells), -1)


@given(st.integers(0, 10**6), st.integers(0, 3), st.sampled_from([0.3, 0.5, 0.7]))
def test_factor_rank_matches_the_svd(seed, factors, density):
    cells = np.argwhere(np.random.default_rng(seed).random((9, 9)) < density)
    rank = factor_rank(cells.T, factors)
    assert rank.lower == numerical_rank(factor_jacobian(cells, factors)) <= rank.upper


@pytest.mark.parametrize("seed", range(8))
def test_bounds_hold_when_only_a_part_fits_the_dense_limit(monkeypatch, seed):
    monkeypatch.setattr(rigidity, "MAX_COLUMNS", 30)
    cells = np.argwhere(np.random.default_rng(seed).random((9, 9)) < 0.6)
    rank = factor_rank(cells.T, 2)
    assert rank.lower <= numerical_rank(factor_jacobian(cells, 2)) <= rank.upper


def model_jacobian(model):
    """The gradients of the log odds of random states, by the backward passes."""
    k, count = model.data.k, len(model.data)
    others = np.random.default_rng(0).integers(k, size=(len(model.parameters) + 20, count))
    if k**count < len(others):
        others = all_states(np.zeros(count, dtype=int), k)
    weights = np.ones((1, count))
    rows = np.array([model.energy.joint(model.parameters, s[None])[1](weights) for s in others])
    return rows[1:] - rows[0]


def prediction_jacobian(model, user, item):
    backward = model.energy.conditional(model.data.locate([user], [item]))(model.parameters)[1]
    identity = np.eye(model.data.k)
    return np.array([backward((row - identity[0])[:, None]) for row in identity])


HOLED = [cell for cell in table(range(4), range(4)) if cell != (0, 0)] + [(4, 1), (5, 4)]


@pytest.mark.parametrize(
    "variant",
    [
        *cases.VARIANTS[:-1],
        {"model": "joint-bm"},
        TABLES,
        MRF,
        {**RBM, "hidden": 1},
        {"feature": "indicator"},
    ],
    ids=cases.variant_name,
)
def test_ranks_and_verdicts_agree_with_a_numerical_jacobian(variant):
    model = cases.random_model(HOLED, described=True, **{"factors": 1, "hidden": 1, **variant})
    asked = [(0, 0), (4, 0), (5, 0), (0, 4), (1, 1), (0, "new"), ("x", 1)]
    report, jacobian = identify(model, asked), model_jacobian(model)
    rank = numerical_rank(jacobian)
    assert report.rank_at_least <= rank <= report.rank_at_most
    assert report.exact or model.settings.recipe.hidden or variant == {"feature": "indicator"}
    for cell, verdict in zip(asked, report.predictions, strict=True):
        rises = numerical_rank(np.vstack([jacobian, prediction_jacobian(model, *cell)])) > rank
        allowed = {"prior" if rises else "data"} | (set() if report.exact else {"undecided"})
        assert verdict.determined_by in allowed, cell


def test_a_hole_is_determined_and_a_thin_user_is_not():
    report = identify(cases.random_model(HOLED, **FACTORS, factors=1), [(0, 0), (4, 0)])
    assert [cell.determined_by for cell in report.predictions] == ["data", "prior"]
    assert (report.sparse_users, report.sparse_items) == (["4", "5"], ["4"])
    assert report.parameters == 11 * 2 + 4


def test_flipping_a_hidden_unit_moves_no_probability():
    model = cases.random_model(rated_sets([range(3)]), **RBM, hidden=1)
    (_, shared), (levels, items), (hidden, units) = model.energy.split(model.parameters)
    scores = units[:-1].reshape(3, 2) @ hidden.codes.T
    absorbed = np.linalg.lstsq(np.c_[levels._basis, np.ones(3)], scores.T)[0][:-1].T
    flipped = replace(model, parameters=np.r_[shared, items + absorbed.ravel(), -units])
    cells = [0] * 3, range(3)
    assert flipped.predict(*cells).probabilities == pytest.approx(
        model.predict(*cells).probabilities
    )
