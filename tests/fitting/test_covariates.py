"""Covariates, against sums over all rankings and scipy's optimiser."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import softmax

import plident
from plident import InputError, PlackettLuceMixture, read_ballots
from tests.fitting.planted import PLACES, by_bloc, fitted, logit, read, voters

TABLE = voters(400, slope=0.06)


def chances(model, table):
    indicators = (table.region == level for level in ("east", "west"))
    return logit(model.result_.covariates.coefficients, table.age, *indicators)


@pytest.fixture(scope="module")
def model():
    return fitted(read(TABLE, "age", "region"), n_resamples=200)


@pytest.fixture(scope="module", params=["fitted", "loaded"])
def either(request, model, tmp_path_factory):
    path = tmp_path_factory.mktemp("covariates") / "fit.json"
    model.save(path)
    return model if request.param == "fitted" else PlackettLuceMixture.load(path)


def test_the_coefficients_are_in_the_users_units_at_the_peak(model):
    found, columns = model.result_.covariates, [TABLE.region == x for x in ("east", "west")]
    assert found.names == ("intercept", "age", "region=east", "region=west")
    assert found.coefficients[0] == (0, 0, 0, 0)

    def loss(x):
        priors = logit([np.zeros(4), x[:4]], TABLE.age, *columns)
        return -np.log((priors * by_bloc(TABLE, softmax(x[4:].reshape(2, 4), 1))).sum(1)).sum()

    peak = np.array([*found.coefficients[1], *np.log(model.components_).ravel()])
    assert model.log_likelihood_ == pytest.approx(-loss(peak))
    assert minimize(loss, peak, options={"maxiter": 1}).fun > loss(peak) - 1e-4
    assert model.bics_[2] == pytest.approx((6 + 4) * np.log(400) + 2 * loss(peak))
    assert model.weights_ == pytest.approx(chances(model, TABLE).mean(axis=0))
    curvature = approx_fprime(peak, lambda x: approx_fprime(x, loss, 1e-5), 1e-5)
    free = np.delete(np.arange(12), [4, 8])  # each bloc's worths have no scale
    error = np.linalg.inv(curvature[np.ix_(free, free)])[1, 1] ** 0.5
    assert found.upper[1][1] - found.lower[1][1] == pytest.approx(2 * 1.96 * error, rel=0.25)


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (-1e6, 0), (1, 1e7)])
def test_a_covariates_scale_and_origin_change_nothing(model, scale, shift):
    other = fitted(read(TABLE.assign(age=scale * TABLE.age + shift), "age", "region"))
    assert other.log_likelihood_ == pytest.approx(model.log_likelihood_, abs=1e-4)
    given, found = model.result_.covariates, other.result_.covariates
    assert scale * found.coefficients[1][1] == pytest.approx(given.coefficients[1][1], rel=1e-3)
    middle = [each.effects[0].shares.estimates[1] for each in (given, found)]
    assert middle[1] == pytest.approx(middle[0], abs=0.015)


def test_a_share_is_the_mean_chance_if_every_voter_had_that_value(model):
    age, region = model.result_.covariates.effects
    quartiles = np.quantile(TABLE.age, [0.25, 0.5, 0.75], method="inverted_cdf")
    assert (age.values, region.values) == (tuple(map(str, quartiles)), ("north", "east", "west"))
    for effect, values in ((age, quartiles), (region, region.values)):
        tables = (TABLE.assign(**{effect.coding.name: value}) for value in values)
        expected = np.array([chances(model, table).mean(axis=0) for table in tables])
        assert np.array(effect.shares.estimates) == pytest.approx(expected)
        assert (effect.shares.lower < expected).all() and (expected < effect.shares.upper).all()


def test_whether_each_earns_its_parameters_is_against_a_fit_without_it(model):
    age, region = model.result_.covariates.effects
    assert age.bic_change < 0 < region.bic_change
    for effect, other in ((age, "region"), (region, "age")):
        without = fitted(read(TABLE, other)).bics_[2]
        assert effect.bic_change == pytest.approx(model.bics_[2] - without, abs=0.02)


def test_new_voters_with_and_without_ballots(model, either):
    new = voters(12, seed=1).query("region != 'north'")  # so that their own base would differ
    assert either.predict_proba(new[["region", "age"]]) == pytest.approx(chances(model, new))
    new.iloc[0, 1:4] = ""
    joint = chances(model, new) * by_bloc(new, model.components_)
    for given in (new[["id", *PLACES, "age", "region"]], read(new, "region", "age")):
        assert either.predict_proba(given) == pytest.approx(joint / joint.sum(1, keepdims=True))


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (TABLE[["age", "region"]].assign(region="south"), "No fitted voter has 'south'"),
        (TABLE[["age", "region"]].assign(age="old"), "holds text"),
        (read(TABLE, "age"), "region, which these voters lack"),
        (TABLE[PLACES], "age"),
    ],
)
def test_new_voters_who_cannot_be_predicted(either, new, words):
    with pytest.raises(InputError, match=words):
        either.predict_proba(new)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"x": TABLE.age.where(TABLE.index != 7)}, "number under 'x' is missing"),
        ({"x": 1997 - TABLE.age}, "'x' follows from 'age'"),
        ({"x": (TABLE.region == "north").astype(int)}, "'x' follows from 'region=east' and"),
        ({"x": 3}, "Every voter has the same 'x'"),
        ({"x": "no. " + TABLE.id}, "as ids or comments do"),
        ({"x": TABLE.wt, "id": TABLE.index // 2}, "this voter has another value"),
    ],
)
def test_what_cannot_be_a_covariate(change, words):
    with pytest.raises(InputError, match=words):
        fitted(read(TABLE.assign(**change), "age", "region", "x", partial="top"))


def test_a_missing_text_is_a_level_and_drops_no_voter():
    result = fitted(read(TABLE.replace("west", ""), "region")).result_
    assert (result.n, result.covariates.effects[0].values) == (400, ("north", "(missing)", "east"))


def test_a_level_that_only_silent_voters_have_does_not_stop_the_memberships():
    table = TABLE[:100].copy()
    table.loc[0, [*PLACES, "region"]] = "", "", "", "south"
    model = fitted(read(table, "region"))
    assert model.memberships().loc["v0000", ["p_1", "p_2"]].tolist() == model.weights_.tolist()


def test_gmm_takes_none():
    with pytest.raises(InputError, match="default method for covariates"):
        fitted(read(TABLE, "age"), method="gmm")


def test_separation_gives_finite_shares_and_says_so():
    worths = np.array([[0.9, 0.07, 0.02, 0.01], [0.01, 0.02, 0.07, 0.9]])
    table = voters(100, worths=worths)
    result = fitted(read(table.assign(club=table.bloc), "club"), n_resamples=20).result_
    shares = result.covariates.effects[0].shares
    assert np.array(shares.estimates) == pytest.approx(np.eye(2), abs=0.01)
    assert np.array([shares.lower, shares.upper]) == pytest.approx(
        np.array([np.eye(2)] * 2), abs=0.1
    )
    assert result.covariates.is_separated and any("separate" in each for each in result.warnings)


def test_with_one_bloc_there_is_nothing_to_predict(cli):
    text = TABLE[[*PLACES, "age"]].to_csv(index=False)
    answer = cli("fit", "-", "-k", 1, "--covariate", "age", "--resamples", 0, stdin=text).stdout
    assert "nothing to predict" in answer and "1.00 (1.00, 1.00)" not in answer


def test_no_file_holds_a_voter(cli, tmp_path):
    table = TABLE.assign(age=TABLE.age + TABLE.index / 1009)[["id", *PLACES, "age"]]
    files = ("--output", tmp_path / "fit.json", "--certificate", tmp_path / "proof.json")
    options = ("-k", 2, "--starts", 2, "--resamples", 0, "--covariate", "age", *files)
    cli("fit", "-", *options, stdin=table.to_csv(index=False))
    for path in files[1::2]:
        text = path.read_text("utf-8")
        assert not any(
            x in text for x in [*table.id, *(f"{age:.6f}"[:-1] for age in table.age[1:])]
        )
    assert plident.check(files[3])
    for proof in (files[3].read_text("utf-8"), cli("verify", files[1], "--json").stdout):
        assert json.loads(proof)["mixture"]["covariates"] == ["age"]


def test_the_table_has_the_coefficients_and_the_shares(model):
    frame = model.to_frame().query("bloc == 2").set_index(["parameter", "covariate"])
    found, columns = model.result_.covariates, ["estimate", "lower_95", "upper_95"]
    slope = [table[1][1] for table in (found.coefficients, found.lower, found.upper)]
    assert frame.loc["coefficient"].loc["age", columns].tolist() == pytest.approx(slope)
    share = chances(model, TABLE.assign(region="west"))[:, 1].mean()
    assert frame.loc["share"].loc["region = west", "estimate"] == pytest.approx(share)


@pytest.mark.parametrize(
    ("covariates", "noise", "log_likelihood", "bic"),
    [([], True, -4211.255, 8492.4), (["age", "gov.sat"], False, -4174.015, 8487.8)],
)
def test_the_irish_poll(shared, covariates, noise, log_likelihood, bic):
    table = pd.read_csv(shared / "ballots" / "irish-1997-voters.csv")
    names = ["Bano", "Roch", "McAl", "Nall", "Scal"]
    ballots = read_ballots(table[names + covariates], rows="ranking", covariates=covariates)
    result = fitted(ballots, 3, lengths="shared", noise=noise, n_init=4).result_
    assert result.log_likelihood == pytest.approx(log_likelihood, abs=0.005)
    assert (round(result.bic, 1), result.verdict) == (bic, "identifiable")
