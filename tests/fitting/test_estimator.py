import pickle
import socket
import sys

import numpy as np
import pytest

from plident import InputError, Mixture, PlackettLuceMixture, jobs, read_ballots
from plident.model.point import Point
from plident.model.sampling import draw
from tests.fitting.brute import SEPARATED, chance, drawn, letters

ORDERS = draw(SEPARATED, 600, np.random.default_rng(0))[0]


@pytest.fixture(scope="module")
def model():
    return PlackettLuceMixture(2, n_init=3, rows="ordering", random_state=0).fit(ORDERS + 1)


def test_predictions_follow_bayes_rule_row_by_row(model):
    pairs = zip(model.weights_, model.components_, strict=True)
    parts = [Point(weight[None], row[None]) for weight, row in pairs]
    joint = np.array([[chance(part, order) for part in parts] for order in ORDERS[:30]])
    assert model.predict_proba(ORDERS[:30] + 1) == pytest.approx(joint / joint.sum(1)[:, None])
    assert model.predict(ORDERS[:30] + 1).tolist() == joint.argmax(axis=1).tolist()
    assert model.predict_proba([[1, 2], [0, 0]])[1] == pytest.approx(model.weights_)


def test_scores_and_criteria(model):
    point = Point(model.weights_, model.components_)
    total = sum(np.log(chance(point, order)) for order in ORDERS)
    assert model.log_likelihood_ == pytest.approx(total)
    assert model.score(ORDERS + 1) == pytest.approx(total / 600)
    assert model.bic(ORDERS + 1) == pytest.approx(7 * np.log(600) - 2 * total)
    assert model.aic(ORDERS + 1) == pytest.approx(14 - 2 * total)


def test_samples_can_be_fitted():
    truth = PlackettLuceMixture.from_mixture(SEPARATED.exact(letters(4)), random_state=1)
    rankings, labels = truth.sample(5000)
    again = PlackettLuceMixture(2, n_init=2, random_state=0)
    assert np.mean(again.fit_predict(rankings) == labels) > 0.9
    assert again.components_ == pytest.approx(SEPARATED.worths, abs=0.03)


def test_it_works_inside_scikit_learn(model):
    selection = pytest.importorskip("sklearn.model_selection")
    search = selection.GridSearchCV(model, {"n_components": [1, 2]}, cv=2).fit(ORDERS + 1)
    assert search.best_params_ == {"n_components": 2}
    assert repr(search.best_estimator_) == (
        "PlackettLuceMixture(n_components=2, n_init=3, rows='ordering', random_state=0)"
    )


def test_it_survives_pickling(model):
    assert pickle.loads(pickle.dumps(model)).score(ORDERS + 1) == model.score(ORDERS + 1)


@pytest.mark.parametrize(
    "parameters",
    [
        {"n_components": 0},
        {"n_components": 1.5},
        {"n_components": 10**6},
        {"method": "em"},
        {"n_init": 0},
        {"prior": -1},
        {"prior": float("nan")},
        {"prior": 1, "method": "gmm"},
        {"two_step": True},
        {"mm_steps": 2},
        {"n_jobs": 1.5},
        {"random_state": -1},
        {"partial": "some"},
        {"rows": "ranks"},
    ],
)
def test_bad_parameters(parameters):
    with pytest.raises(InputError):
        PlackettLuceMixture(**{"rows": "ordering"} | parameters).fit(ORDERS + 1)


def test_use_before_fit():
    with pytest.raises(ValueError, match="Call fit first"):
        PlackettLuceMixture().predict([["A", "B"]])


def numbers(**parameters):
    model = PlackettLuceMixture(3, n_init=4, random_state=7, **parameters)
    model.fit(drawn(SEPARATED, 300))
    return model.weights_.tolist(), model.components_.tolist(), model.log_likelihood_


@pytest.mark.parametrize("method", ["emm", "gmm"])
def test_workers_do_not_change_the_result(method):
    assert numbers(method=method, n_jobs=2) == numbers(method=method)


def test_a_cluster_does_not_change_the_result():
    distributed = pytest.importorskip("distributed")
    local = {"processes": True, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        address = cluster.scheduler_address
        assert numbers(scheduler=address) == numbers()


def test_a_scheduler_that_is_gone(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(jobs, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # bound and not listening, so it refuses
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            numbers(scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_dask_is_not_installed(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"dask\[distributed\]"):
        list(jobs.run(abs, [1], workers=1, scheduler="unused"))


def test_new_ballots_are_read_as_the_fitted_ones_were():
    pairs = [["A", "B"], ["B", "C"], ["C", "A"], ["A", "C"]]
    ballots = read_ballots(pairs, partial="subset")
    model = PlackettLuceMixture(random_state=0).fit(ballots)
    assert model.score(pairs) == pytest.approx(model.score(ballots))


def test_a_sample_is_in_the_estimators_own_convention():
    mixture = Mixture([1], [[1, 100, 10]], "123")
    models = [
        PlackettLuceMixture.from_mixture(mixture, rows=rows, random_state=0)
        for rows in ("ordering", "ranking")
    ]
    ordering, ranking = (model.score(model.sample(50)[0]) for model in models)
    assert ranking == pytest.approx(ordering)
