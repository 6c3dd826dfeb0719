"""Each bloc's own ballot lengths, against sums over all rankings and scipy's optimiser."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

import plident
from plident import InputError, PlackettLuceMixture, read_ballots
from plident.fitting.likelihood import Likelihood
from plident.fitting.records import Records
from plident.fitting.terms.lengths import length_classes
from tests.fitting.planted import LENGTHS, PLACES, by_bloc, fitted, read, starts, voters

TABLE = voters(400, lengths=LENGTHS)
CLASSES = np.array([len(start) - 1 for start in starts(TABLE)])


@pytest.fixture(scope="module")
def model():
    return fitted(read(TABLE))


@pytest.fixture(scope="module")
def stored(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("lengths") / "fit.json"
    model.save(path)
    return path


def joint(weights, worths, lengths):
    return weights * np.transpose(lengths)[CLASSES] * by_bloc(TABLE, worths)


def log_likelihood(weights, worths, lengths):
    """Less that of the lengths alone, so that it compares with the plain model's."""
    counts = np.bincount(CLASSES)
    return np.log(joint(weights, worths, lengths).sum(axis=1)).sum() - counts @ np.log(counts / 400)


@pytest.mark.parametrize(
    ("counts", "k", "classes"),
    [
        ((10, 10, 10), 2, ((1, 1), (2, 2), (3, 3))),
        ((9, 10, 10), 2, ((1, 2), (3, 3))),
        ((10, 9, 10), 2, ((1, 1), (2, 3))),
        ((10, 10, 9), 2, ((1, 1), (2, 3))),
        ((10, 0, 10), 2, ((1, 1), (3, 3))),
        ((99, 99, 99), 5, ((1, 2), (3, 3))),  # one place has only four outcomes
        ((9, 0, 99), 2, ()),
        ((99, 99, 99), 1, ()),
    ],
)
def test_a_length_with_few_voters_or_outcomes_joins_another(counts, k, classes):
    rows = [text for text, n in zip(["A", "B>C", "D>C>B>A"], counts, strict=True) for _ in range(n)]
    assert length_classes(Records.of(read_ballots(rows)), k) == classes


def test_a_length_is_the_places_before_any_tie():
    ballots = read_ballots(["A>B=C", "A=B>C", "A>B>C", "A>B>C>D", "A>B>C=D"])
    records = Records.of(ballots)
    assert records.lengths[records.origin].tolist() == [1, 0, 3, 3, 2]


def test_the_fit_is_the_peak_that_scipy_finds(model):
    def loss(logs):
        worths, lengths = logs[2:10].reshape(2, 4), logs[10:].reshape(2, 3)
        return -log_likelihood(softmax(logs[:2]), softmax(worths, 1), softmax(lengths, 1))

    parts = (model.weights_, model.components_, np.array(model.result_.lengths.probabilities))
    assert model.log_likelihood_ == pytest.approx(log_likelihood(*parts))
    start = np.log(np.concatenate([part.ravel() for part in parts]))
    assert minimize(loss, start, options={"maxiter": 3}).fun > -model.log_likelihood_ - 1e-4
    assert model.bics_[2] == pytest.approx((7 + 2) * np.log(400) - 2 * model.log_likelihood_)
    assert parts[2] == pytest.approx(LENGTHS, abs=0.1)
    assert model.result_.lengths.places == pytest.approx(parts[2] @ [1, 2, 4], abs=1e-3)


def test_the_scores_are_the_numerical_gradients_with_every_term():
    records = Records.of(read(TABLE[:60], "age", "region", weights="wt"))
    likelihood, rng = Likelihood(records, classes=((1, 1), (2, 3))), np.random.default_rng(0)
    logs = likelihood.normalised(rng.normal(size=(4 + 4 + 2, 3)))
    step = 1e-6 * rng.normal(size=logs.shape)
    up, down = (likelihood.at(likelihood.normalised(logs + s)).logs for s in (step, -step))
    scores = likelihood.scores(logs)
    assert scores @ step.ravel() == pytest.approx((up - down) / 2, rel=1e-5)
    gradient = likelihood.at(logs).gradient(records.counts)
    assert gradient.ravel() == pytest.approx(records.counts @ scores)


def test_bic_chooses_between_the_two_models(model):
    shared = fitted(read(TABLE), lengths="shared")
    assert shared.result_.lengths is shared.mixture_.lengths is None
    change = model.bics_[2] - shared.bics_[2]
    assert model.result_.lengths.bic_change == pytest.approx(change, abs=0.01) and change < -50
    alike = read(voters(400, lengths=LENGTHS[[0, 0]]))
    assert fitted(alike).result_.lengths is None
    assert fitted(alike, lengths="bloc").result_.lengths.bic_change is None


def test_blocs_that_differ_in_how_far_they_rank_keep_their_weights():
    worths = [[45, 25, 15, 10, 5], [25, 10, 10, 25, 30]]
    rng, rows = np.random.default_rng(0), []
    for row, chances in zip(worths, ([0.6, 0.2, 0.1, 0.1], [0.05, 0.1, 0.15, 0.7]), strict=True):
        orders = np.argsort(rng.exponential(size=(4000, 5)) / row, axis=1)
        lengths = rng.choice([1, 2, 3, 5], 4000, p=chances)
        rows += [["ABCDE"[i] for i in order[:n]] for order, n in zip(orders, lengths, strict=True)]
    found = PlackettLuceMixture([2, 3], n_init=2, random_state=0).fit(rows)
    assert found.weights_ == pytest.approx([0.5, 0.5], abs=0.03)


@pytest.mark.parametrize("options", [{"method": "gmm"}, {"accelerate": False, "max_iter": 9}])
def test_gmm_and_plain_emm_keep_the_papers_model(options):
    assert fitted(read(TABLE), **options).result_.lengths is None
    with pytest.raises(InputError, match="only the weights and the worths"):
        fitted(read(TABLE), lengths="bloc", **options)


@pytest.mark.parametrize(
    "ballots",
    [
        read(TABLE).without("B"),
        read(TABLE, partial="subset"),
        read_ballots(TABLE[PLACES], voter=np.arange(400) // 2, partial="top"),
    ],
    ids=["struck", "subsets", "repeats"],
)
def test_where_a_length_is_not_the_voters_choice(ballots):
    assert PlackettLuceMixture(2, n_init=1, random_state=0).fit(ballots).mixture_.lengths is None
    with pytest.raises(InputError, match="Leave out --lengths bloc"):
        fitted(ballots, lengths="bloc")


def test_a_length_is_evidence_of_the_bloc(model, stored):
    chances = joint(model.weights_, model.components_, model.result_.lengths.probabilities)
    for each in (model, PlackettLuceMixture.load(stored)):
        found = each.predict_proba(read(TABLE))
        assert found == pytest.approx(chances / chances.sum(axis=1, keepdims=True))
        assert each.bic(read(TABLE)) == pytest.approx(model.bics_[2])


def test_verify_judges_the_model_that_was_fitted(cli, model, stored):
    again = json.loads(cli("verify", stored, "--json").stdout)
    assert again["mixture"] == json.loads(model.verify(near_rival=False).to_json())["mixture"]
    assert (again["verdict"], plident.check(again)) == ("identifiable", True)
    assert again["mixture"]["lengths"]["classes"] == [[1, 1], [2, 2], [3, 3]]
    other = cli("verify", stored, "--top", 2, "--json")
    assert "Not used: each bloc's own ballot lengths" in other.stderr
    assert not json.loads(other.stdout)["mixture"].get("lengths")


def test_sample_draws_each_blocs_lengths(cli, model, stored):
    sample = pd.read_csv(io.StringIO(cli("sample", stored, "-n", 20_000).stdout))
    firsts, lengths = sample.iloc[:, 0], sample.notna().sum(axis=1).clip(upper=3)
    chances = np.array(model.result_.lengths.probabilities)
    expected = (model.weights_[:, None] * model.components_).T @ chances
    assert pd.crosstab(firsts, lengths).to_numpy() / 20_000 == pytest.approx(expected, abs=0.008)


def test_plan_starts_with_ballots_like_the_fitted_ones(cli, model, stored):
    own = json.loads(cli("plan", stored, "--json").stdout)["designs"][0]
    assert (own["verdict"], own["top"]) == ("identifiable", 3)
    assert own["voters_needed"] == pytest.approx(model.precision()["ballots_needed"], rel=0.03)


@pytest.mark.parametrize("command", ["fit", "verify"])
@pytest.mark.parametrize("details", [[], ["--details"]])
def test_mixed_lengths_are_not_called_full_rankings(cli, tmp_path, command, details):
    files = ("--output", tmp_path / "fit.json", "--resamples", 0, "--no-near-rival")
    options = ("-k", 2, "--starts", 2, "--lengths", "shared", *files, *details)
    text = cli("fit", "-", *options, stdin=TABLE[PLACES].to_csv(index=False)).stdout
    if command == "verify":
        text = cli("verify", tmp_path / "fit.json", *details).stdout
    assert "probabilities to the observed ballots" in " ".join(text.split())
    assert "full rankings" not in " ".join(text.split())


@pytest.mark.parametrize(
    ("lengths", "expected", "misplaced"),
    [("shared", -4207.024, 0.083), ("bloc", -4203.489, 0.073)],
)
def test_the_irish_poll(shared, lengths, expected, misplaced):
    ballots = read_ballots(shared / "ballots" / "irish-1997.csv", rows="ranking")
    result = fitted(ballots, 3, lengths=lengths, n_init=10).result_
    assert result.log_likelihood == pytest.approx(expected, abs=0.005)
    assert result.goodness.misplaced == pytest.approx(misplaced, abs=0.002)
    assert result.goodness.by_chance == pytest.approx(0.077, abs=0.003)
