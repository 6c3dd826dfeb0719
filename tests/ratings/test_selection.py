"""The selection model against one ridge regression an item, and its rank against exact ranks."""

from dataclasses import replace

import numpy as np
import pytest
from flint import fmpz_mat
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity

from plident.errors import InputError
from plident.ratings import (
    Settings,
    audience,
    evaluate,
    fit,
    generate,
    identify,
    recommend,
    regressions,
    selection,
)
from plident.readers.ratings import read_ratings

DENSE = Settings("selection", penalty=0.01)


def scores(rows):
    return {(row.user, row.item): row.score for row in rows}


@pytest.mark.parametrize("neighbours", [None, 4])
@pytest.mark.parametrize("shape", [(12, 30), (40, 12)])
def test_scores_are_those_of_ridge_regressions(shape, neighbours):
    contents = {item: {f"genre {item % 3}": 1} for item in range(40)}
    model = fit(generate(*shape, 6), replace(DENSE, neighbours=neighbours), contents=contents)
    users, items = (side.ids for side in model.data.sides)
    table, entries, expected = model.table.toarray(), model.entries.toarray()[:-1], {}
    assert len(table) == len(users) + 3
    for item, name in enumerate(items):
        others = model.graph().predecessors(name) if neighbours else set(items) - {name}
        near = [items.index(other) for other in others]
        ridge = Ridge(4, fit_intercept=False).fit(table[:, near], table[:, item])
        means = ridge.predict(entries[:, near]) * np.count_nonzero(entries[:, item]) ** -0.1
        expected |= {(users[u], name): means[u] for u in np.flatnonzero(entries[:, item] == 0)}
    assert scores(recommend(model, users, top=None)) == pytest.approx(expected)
    for_each_item = (row for item in items for row in audience(model, [item], top=99))
    assert scores(for_each_item) == pytest.approx(expected)


def test_many_users_and_items_get_the_sparse_form_on_the_nearest_by_cosine(monkeypatch):
    monkeypatch.setattr(selection, "MAX_DENSE", 20)
    monkeypatch.setattr(selection, "NEIGHBOURS", 3)
    assert fit(generate(20, 30, 8)[:2], DENSE).is_dense
    model = fit(generate(40, 30, 8)[:2], DENSE)
    cosines = cosine_similarity(model.entries.T)
    np.fill_diagonal(cosines, 0)
    tails, heads = model.edges[0]
    found = np.sort(cosines[tails, heads].reshape(-1, 3))
    assert found == pytest.approx(np.sort(cosines)[:, -3:])


@pytest.mark.parametrize("helps", [True, False])
def test_validation_keeps_features_only_if_they_help(helps):
    """Each user chooses within one of ten genres, and the features name it or cut across it."""
    rng = np.random.default_rng(0)
    users = np.arange(60).repeat(4)
    items = np.ravel([10 * rng.permutation(8)[:4] + user % 10 for user in range(60)])
    held = np.arange(240) % 4 == 0
    contents = {item: {f"{item % 10 if helps else item // 10}": 1} for item in range(80)}
    model = fit(
        (users[~held], items[~held]), DENSE, valid=(users[held], items[held]), contents=contents
    )
    assert model.data.sides[1].features.shape[1] == (10 if helps else 0)


@pytest.mark.parametrize("helps", [True, False])
def test_validation_keeps_the_ratings_only_if_they_help(helps):
    """a goes with x and b with y, equally often, and ann likes b better."""
    rows = [(1, "a", 3), (1, "x", 3), (2, "b", 3), (2, "y", 3), ("ann", "a", 1), ("ann", "b", 5)]
    model = fit(list(zip(*rows, strict=True)), DENSE, valid=(["ann"], ["y" if helps else "x"]))
    assert model.data.k == (3 if helps else 1)


@given(
    arrays(np.int64, st.tuples(st.integers(1, 7), st.integers(1, 7)), elements=st.integers(0, 2)),
    st.sampled_from([None, 2]),
)
def test_the_bounds_hold_the_exact_rank(table, neighbours):
    table[0, 0] = 1
    model = fit((*table.nonzero(), table[table > 0]), replace(DENSE, neighbours=neighbours))
    entries = (model.entries.toarray() * 4096).astype(int)
    count = entries.shape[1]
    tails, heads = model.edges[0] if neighbours else np.nonzero(1 - np.eye(count))
    rank = sum(fmpz_mat(entries[:, tails[heads == i]].tolist()).rank() for i in range(count))
    report = identify(model)
    assert report.parameters == len(tails)
    assert report.rank_at_least <= rank <= report.rank_at_most


@pytest.mark.parametrize(("users", "items"), [(60, 8), (5, 200)])
def test_the_rank_of_a_plain_table_is_exact(users, items):
    model = fit(generate(users, items, items // 2), DENSE)
    count, report = len(model.data.sides[1].ids), identify(model)
    assert report.exact
    assert report.rank_at_least == count * min(users, count - 1)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda model: model.predict(["a"], ["y"]), "predicts no rating"),
        (lambda model: list(recommend(model, ["a"], by="mean")), "no mean"),
        (lambda model: list(audience(model, ["z"])), "Nobody chose the item z"),
        (lambda model: identify(model, [("c", "x")]), "no entry for user c"),
        (lambda _: fit(([0] * 600, range(600)), replace(DENSE, neighbours=501)), "limit is 500"),
        (lambda model: model.graph(), "Only a sparse"),
        (lambda model: fit((["a", "b"], ["x", "y"])), "use the model selection"),
    ],
)
def test_what_the_model_cannot_do_is_named(use, message):
    with pytest.raises(InputError, match=message):
        use(fit((["a", "b"], ["x", "y"]), DENSE))


def test_the_selection_model_on_movielens(shared):
    paths = (shared / "ratings" / f"{name}.csv" for name in ("train", "valid", "test"))
    train, valid, test = (read_ratings(path).columns for path in paths)
    result = evaluate(fit(train, Settings("selection"), valid=valid), test).ranking
    assert result.ndcg.value >= 0.285
    assert result.set_f1.value >= 0.16


@pytest.mark.parametrize("hubs", [0, 5, 31])
def test_each_regression_is_the_same_with_any_hubs_and_batches(monkeypatch, hubs):
    rng = np.random.default_rng(0)
    table = rng.random((40, 30)) * (rng.random((40, 30)) < 0.2)
    chosen = (rng.random((30, 30)) < 0.1) & ~np.eye(30, dtype=bool)
    heads, tails = chosen.nonzero()
    monkeypatch.setattr(regressions, "_HUB_ENTRIES", 40 * hubs)
    monkeypatch.setattr(regressions, "_BATCH_ENTRIES", 300)
    found = regressions.regress(sparse.csc_array(table), np.array([tails, heads]), 0.5, print)
    for item, near in enumerate(chosen):
        x = table[:, near]
        expected = np.linalg.solve(x.T @ x + 0.5 * np.eye(near.sum()), x.T @ table[:, item])
        assert found[heads == item] == pytest.approx(expected)


def test_items_that_share_no_user_get_no_weights():
    model = fit(([0, 1, 2], [0, 1, 2]), replace(DENSE, neighbours=2))
    assert not model.is_dense and model.parameters.size == 0
