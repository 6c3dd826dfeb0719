"""Intervals from resampled voters, against a plain bootstrap, and which blocs are firm."""

import numpy as np
import pytest

from plident import InputError, PlackettLuceMixture, read_ballots
from plident.fitting import resampling
from plident.fitting.intervals import is_firm
from plident.fitting.precision import Sample
from plident.model.point import Point
from tests.fitting.brute import SEPARATED
from tests.fitting.planted import LENGTHS, fitted, read, voters

TABLE = voters(600)


def errors(model):
    return model.result_.precision.standard_errors.flat


def test_the_errors_are_those_of_a_plain_bootstrap():
    ballots, rng, quick = read(TABLE), np.random.default_rng(0), {"n_init": 1, "random_state": 0}
    samples = (ballots[rng.integers(600, size=600)] for _ in range(60))
    models = (PlackettLuceMixture(2, **quick).fit(sample) for sample in samples)
    points = (Point(model.weights_, model.components_) for model in models)
    spread = np.std([p.blocs(np.argsort(-p.worths[:, 0])).flat for p in points], axis=0)
    model = fitted(ballots, n_resamples=200)
    assert model.components_[0, 0] > model.components_[1, 0]
    ratios = errors(model) / spread
    assert ratios == pytest.approx(1, abs=0.3) and ratios.mean() == pytest.approx(1, abs=0.1)


def test_a_voter_who_repeats_one_answer_counts_once():
    rows, ids = [["A", "B"]] * 600 + [["B", "A"]] * 400, np.arange(1000) // 10
    ballots = read_ballots(rows, voter=ids)
    resampled, assumed = (errors(fitted(ballots, 1, n_resamples=n))[1] for n in (1000, 0))
    assert resampled == pytest.approx(np.sqrt(0.6 * 0.4 / 100), rel=0.08)
    assert assumed == pytest.approx(np.sqrt(0.6 * 0.4 / 1000), rel=1e-4)


def test_the_number_of_workers_changes_nothing():
    ballots = read(voters(150, lengths=LENGTHS, slope=0.05), "age")
    one, two = (fitted(ballots, n_resamples=60, n_jobs=n).result_ for n in (1, 2))
    assert one == two and one.precision.resamples == 60


def test_the_intervals_hold_the_near_rival():
    result = fitted(read(TABLE[:100]), n_resamples=20, near_rival=True).result_
    rival = result.near_rival
    lower, upper = result.precision.bounds(result.point)
    values = np.array([*rival["weights"], *np.ravel(rival["components"])])
    assert (lower <= values).all() and (values <= upper).all()
    ranges = np.array(rival["weight_intervals"])
    assert (lower[:2] <= ranges[:, 0]).all() and (ranges[:, 1] <= upper[:2]).all()


@pytest.mark.parametrize("covariates", [[], ["age"]])
def test_with_many_records_one_newton_step_does_as_well(monkeypatch, covariates):
    ballots = read(TABLE, *covariates)
    climbed = errors(fitted(ballots, n_resamples=200))
    monkeypatch.setattr(resampling, "is_one_step", lambda *_: True)
    model = fitted(ballots, n_resamples=200)
    assert errors(model) / climbed == pytest.approx(1, abs=0.25)
    assert any("one Newton step" in note for note in model.result_.notes)


@pytest.mark.parametrize(("n", "interval"), [(19, "wald"), (20, "resampled")])
def test_too_few_voters_are_not_resampled_and_it_says_so(n, interval):
    result = fitted(read(TABLE[:n]), 1, n_resamples=20).result_
    assert result.precision.interval == interval
    assert any("Resampling says little" in note for note in result.notes) == (n == 19)


def test_too_few_resamples():
    with pytest.raises(InputError, match="too few for a 95% interval"):
        fitted(read(TABLE), n_resamples=5)


def moved(weight=0.0, worth=0.0):
    worths = SEPARATED.worths + np.array([[-worth, worth / 2, worth / 2, 0], [0] * 4])
    return Point(SEPARATED.weights + np.array([weight, -weight]), worths)


@pytest.mark.parametrize(
    ("resamples", "rivals", "firm"),
    [
        ([], [moved(0.049, 0.099)], [True, True]),
        ([], [moved(), moved(0.051)], [False, False]),
        ([], [moved(worth=0.101)], [False, True]),
        ([moved()] * 19 + [moved(0.2)], [], [True, True]),
        ([moved()] * 18 + [moved(worth=0.2)] * 2, [moved()], [False, True]),
    ],
)
def test_what_is_firm(resamples, rivals, firm):
    assert is_firm(SEPARATED, resamples, rivals, Sample(1000, 1000)).tolist() == firm


def test_a_bloc_that_halves_or_has_no_long_ballots_is_not_firm():
    small, halved = (SEPARATED.rescaled(np.array([1 - w, w])) for w in (0.03, 0.014))
    assert is_firm(small, [], [halved], Sample(1000, 1000)).tolist() == [True, False]
    lengths = np.array([[0.5, 0.5], [0.998, 0.002]])
    short = Point(SEPARATED.weights, SEPARATED.worths, lengths, ((1, 1), (3, 3)))
    assert is_firm(short, [], [short], Sample(1000, 1000)).tolist() == [True, False]


def test_blocs_that_first_choices_cannot_tell_apart_get_no_interval_and_are_not_firm():
    result = fitted(read_ballots([[x] for x in TABLE["1st choice"]]), n_resamples=20).result_
    assert result.verdict == "not_identifiable"
    assert (result.precision.lower.weights, result.precision.firm) == ((None, None), (False, False))
