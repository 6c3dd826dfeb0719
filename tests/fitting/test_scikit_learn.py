"""What scikit-learn's users expect, and memberships by voter."""

import joblib
import numpy as np
import pytest

from plident import PlackettLuceMixture, PlidentError
from tests.fitting.planted import by_bloc, fitted, read, voters

sklearn = pytest.importorskip("sklearn")
selection = pytest.importorskip("sklearn.model_selection")

IDS = [f"v{7 * i % 40}" for i in range(120)]  # three rows each, and never in a run
TABLE = voters(120).sort_values("bloc").iloc[np.arange(120).reshape(40, 3).T.ravel()].assign(id=IDS)
BALLOTS = read(TABLE, partial="top")


def model(k=2, **parameters):
    return PlackettLuceMixture(k, n_init=2, random_state=0, **parameters)


def bayes(found, ids):
    each = by_bloc(TABLE, found.components_)
    joint = np.array([found.weights_ * each[np.equal(IDS, voter)].prod(axis=0) for voter in ids])
    return joint / joint.sum(axis=1, keepdims=True)


def test_memberships_have_a_row_for_each_voter_by_id():
    found = fitted(BALLOTS)
    frame = found.memberships(bloc_names=["left", "right"])
    assert frame.index.tolist() == IDS[:40]
    expected = bayes(found, frame.index)
    assert frame[["p_1", "p_2"]].to_numpy() == pytest.approx(expected)
    assert frame.bloc_name.tolist() == [["left", "right"][r] for r in expected.argmax(axis=1)]
    picked = found.memberships(BALLOTS[[5, 2]])
    assert picked.index.tolist() == [IDS[5], IDS[2]]
    assert picked[["p_1", "p_2"]].to_numpy() == pytest.approx(expected[[5, 2]])


def test_cross_val_predict_gives_each_voter_their_own_prediction():
    folds = list(selection.KFold(2, shuffle=True, random_state=0).split(range(40)))
    found = selection.cross_val_predict(model(), BALLOTS, cv=folds, method="predict_proba")
    assert found.shape == (40, 2)
    for train, test in folds:
        expected = bayes(model().fit(BALLOTS[train]), np.array(IDS)[test])
        assert found[test] == pytest.approx(expected)


@pytest.mark.parametrize(
    "use",
    [
        *(lambda m, name=name: getattr(m, name)([["A"]]) for name in ("predict", "score", "bic")),
        *(
            lambda m, name=name: getattr(m, name)()
            for name in ("verify", "sample", "precision", "to_frame", "memberships")
        ),
        lambda m: m.save("never.json"),
    ],
)
def test_an_unfitted_estimator_raises_what_its_users_catch(use):
    with pytest.raises(sklearn.exceptions.NotFittedError) as error:
        use(model())
    assert isinstance(error.value, PlidentError)


def test_check_is_fitted():
    with pytest.raises(sklearn.exceptions.NotFittedError):
        sklearn.utils.validation.check_is_fitted(model())
    assert sklearn.utils.validation.check_is_fitted(model(1).fit(BALLOTS)) is None


@pytest.mark.parametrize("weighs_score", [True, False])
def test_metadata_routing_brings_the_weights_where_they_are_asked_for(weighs_score):
    weights = np.linspace(0.1, 3, 40)
    with sklearn.config_context(enable_metadata_routing=True):
        asking = model(1).set_fit_request(sample_weight=True)
        asking.set_score_request(sample_weight=weighs_score)
        scores = selection.cross_val_score(asking, BALLOTS, cv=2, params={"sample_weight": weights})
    found = model(1).fit(BALLOTS[20:], sample_weight=weights[20:])
    expected = found.score(BALLOTS[:20], sample_weight=weights[:20] if weighs_score else None)
    assert scores[0] == pytest.approx(expected)


def test_joblibs_multiprocessing_backend():
    alone = selection.cross_val_score(model(), BALLOTS, cv=2)
    with joblib.parallel_config(backend="multiprocessing"):
        assert selection.cross_val_score(model(), BALLOTS, cv=2, n_jobs=2) == pytest.approx(alone)
        assert model(n_jobs=2).fit(BALLOTS).bics_ == model().fit(BALLOTS).bics_
