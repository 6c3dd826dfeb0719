"""A bloc that ranks at random."""

import json

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

import plident
from plident import PlackettLuceMixture
from tests.fitting.planted import by_bloc, fitted, read, voters

WORTHS = np.array([[0.25] * 4, [0.75, 0.2, 0.04, 0.01]])  # the noise is the larger bloc
TABLE = voters(400, worths=WORTHS)


@pytest.fixture(scope="module")
def model():
    return fitted(read(TABLE), noise=True, n_resamples=20, near_rival=True)


def test_the_fit_is_the_peak_that_scipy_finds(model):
    def loss(x):
        return -np.log(by_bloc(TABLE, [softmax(x[2:]), WORTHS[0]]) @ softmax(x[:2])).sum()

    best = minimize(loss, np.log([0.4, 0.6, *WORTHS[1]]), tol=0.01)
    assert model.log_likelihood_ == pytest.approx(-best.fun, abs=1e-3)
    assert model.weights_ == pytest.approx(softmax(best.x[:2]), abs=1e-3)
    assert model.bics_[2] == pytest.approx(4 * np.log(400) - 2 * model.log_likelihood_)


def test_it_comes_last_and_is_exactly_even_in_every_rival_and_resample(model):
    result, rival = model.result_, model.result_.proof.near_rival
    assert result.weights[1] > 0.5 and result.noise == model.mixture_.noise == 1
    assert (model.mixture_.worths[1], rival.components[1]) == ((1,) * 4, ("1/4",) * 4)
    assert result.precision.lower.components[1] == result.precision.upper.components[1]


def test_its_fit_file_is_judged_with_it(cli, model, tmp_path):
    model.save(tmp_path / "fit.json")
    again = json.loads(cli("verify", tmp_path / "fit.json", "--json").stdout)
    assert (again["mixture"]["noise"], again["verdict"]) == (1, "identifiable")
    assert plident.check(again)
    assert "ranks at random" in cli("verify", tmp_path / "fit.json").stdout
    loaded = PlackettLuceMixture.load(tmp_path / "fit.json")
    assert loaded.bic(read(TABLE)) == pytest.approx(model.bics_[2])


def test_alone_it_has_no_parameter():
    alone = fitted(read(TABLE), 1, noise=True, n_resamples=20, near_rival=True)
    assert alone.bics_[1] == pytest.approx(2 * 400 * np.log(24))


def test_k_counts_it():
    assert fitted(read(TABLE), "auto", noise=True).n_components_ == 2
