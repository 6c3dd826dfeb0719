import json
from functools import reduce
from itertools import combinations, permutations, product

import numpy as np
import pytest

from plident import InputError, Mixture
from plident.certificate.design import Task
from plident.fitting import information
from plident.fitting.diagnosis import prepare
from plident.fitting.fit import fit
from plident.fitting.information import likelihood_precision, precision_of
from plident.fitting.settings import Settings
from plident.fitting.ties import tie_scores
from plident.model.dense import Dense
from plident.model.design import Design, task
from plident.model.point import Point
from tests.fitting.brute import SEPARATED, answers_to, ballot_chance, drawn, in_proportion, letters
from tests.fitting.planted import fitted

MIXTURE = SEPARATED.exact(letters(4))


def for_top(mixture, n, top):
    return precision_of(mixture, n, Design.drawn(mixture.m, top))


def brute_covariance(voters):
    """Invert the information about (weight 1, the first three worths of each component)."""

    def chances(x, tasks):
        worths = np.column_stack([x[1:].reshape(2, 3), 1 - x[1:].reshape(2, 3).sum(axis=1)])
        blocs = [Point(np.ones(1), row[None]) for row in worths]
        tables = {
            asked: [[ballot_chance(b, a, "subset") for a in answers_to(asked)] for b in blocs]
            for asked in set(tasks)
        }
        joint = [reduce(np.kron, [tables[asked][r] for asked in tasks]) for r in (0, 1)]
        return np.array([x[0], 1 - x[0]]) @ joint

    x, total = np.array([SEPARATED.weights[0], *SEPARATED.worths[:, :3].ravel()]), 0
    for tasks, count in voters.items():
        steps = 1e-6 * np.eye(7)
        slopes = np.array([chances(x + h, tasks) - chances(x - h, tasks) for h in steps]) / 2e-6
        total += count * (slopes / chances(x, tasks)) @ slopes.T
    return np.linalg.inv(total)


def brute_errors(voters):
    return np.sqrt(brute_covariance(voters).diagonal())


def weight_errors(precision):
    return np.array(precision.standard_errors.weights, float)


def worth_errors(precision):
    return np.array(precision.standard_errors.components, float)


def free_errors(precision):
    return [weight_errors(precision)[0], *worth_errors(precision)[:, :3].ravel()]


ALL = (0, 1, 2, 3)
BEST_OF_3 = [task(offer, 1) for offer in combinations(ALL, 3)]
CYCLE = tuple(task(pair) for pair in [(0, 1), (1, 2), (2, 3), (0, 3)])
UNEVEN = {CYCLE * 3: 100, (task(ALL, 2),): 600, CYCLE[:2]: 300, (Task(ALL, 0, 3, (2,)),) * 2: 0}


@pytest.mark.parametrize(
    ("design", "voters"),
    [
        (Design.drawn(4), {(task(ALL),): 1000}),
        (Design.drawn(4, 2), {(task(ALL, 2),): 1000}),
        (Design.drawn(4, None, 3), {(task(offer),): 250 for offer in combinations(ALL, 3)}),
        (Design.drawn(4, 1, 3, 2), dict.fromkeys(product(BEST_OF_3, repeat=2), 1000 / 16)),
        (Design.listed(4, UNEVEN), UNEVEN),
    ],
)
def test_errors_against_brute_force(design, voters, monkeypatch):
    expected = brute_errors(voters)
    exact = precision_of(MIXTURE, 1000, design)
    assert free_errors(exact) == pytest.approx(expected, rel=1e-5)
    assert exact.unit == ("voter" if design.repeats > 1 else "ballot")
    monkeypatch.setattr(information, "_MOST_LISTED", 0)
    simulated = likelihood_precision(SEPARATED, letters(4), 1000, design)
    assert free_errors(simulated) == pytest.approx(expected, rel=0.04)
    assert (exact.simulated, simulated.simulated) == (False, True)


@pytest.mark.parametrize(
    "voters",
    [
        {(Task(ALL, 1, 3, (2,)),): 60, (task([0, 1, 3]),): 40},
        {(Task(ALL, 0, 3, (3,)), Task(ALL, 0, 3, (2, 1)), Task((0, 2, 3), 0, 2, (2,))): 100},
    ],
)
def test_errors_with_ties_against_brute_force(voters):
    precision = likelihood_precision(SEPARATED, letters(4), 100, Design.listed(4, voters))
    assert free_errors(precision) == pytest.approx(brute_errors(voters), rel=0.04)


@pytest.mark.parametrize(("size", "spread"), [(4, 1), (5, 1), (8, 1), (6, 5), (6, 60)])
def test_a_tie_against_its_orders(size, spread):
    worths = np.exp(spread * np.random.default_rng(0).normal(size=10))
    orders = np.array(list(permutations(range(size))))
    logs, slopes = Dense.of(orders, 10).by_component(worths[None])
    total, slope = tie_scores(worths, size)
    assert total == pytest.approx(np.logaddexp.reduce(logs[:, 0]), abs=1e-6)
    assert slope == pytest.approx(np.exp(logs[:, 0] - total) @ slopes[:, 0], abs=1e-6)


def test_ten_thousand_pairs_show_each_voters_bloc():
    """Then the weights are a binomial share, and each bloc is a Bradley-Terry model."""
    precision = precision_of(MIXTURE, 100, Design.drawn(4, None, 2, 10_000))
    assert weight_errors(precision)[0] == pytest.approx(np.sqrt(0.6 * 0.4 / 100), rel=0.04)
    for weight, worths, errors in zip(
        SEPARATED.weights, SEPARATED.worths, worth_errors(precision), strict=True
    ):
        alone = precision_of(Mixture([1], [worths]), round(weight * 10**6), Design.drawn(4, 1, 2))
        assert errors == pytest.approx(worth_errors(alone)[0], rel=0.04)


def test_sets_too_many_to_list():
    """With equal worths, the best of s tells (1 − 1/s) / (m − 1) about each contrast."""
    precision = precision_of(Mixture([1], [[1] * 100]), 10**6, Design.drawn(100, 1, 6))
    variance = 99 / (10**6 * 5 / 6) * (99 / 100) / 100**2
    assert worth_errors(precision).mean() == pytest.approx(variance**0.5, rel=0.02)


@pytest.mark.parametrize("repeats", [2, 200])
def test_an_alternative_that_is_never_offered_has_no_error(repeats):
    design = Design.listed(4, {(task([0, 1, 2]),) * repeats: 5, (task(ALL),): 0})
    precision = precision_of(MIXTURE, 1000, design)
    assert precision.singular
    assert np.isfinite(weight_errors(precision)).all()
    assert np.isnan(worth_errors(precision)).all()


def test_a_coin_needs_385_tosses():
    precision = for_top(Mixture([1], [[1, 1]], "HT"), 100, None)
    assert worth_errors(precision) == pytest.approx(np.full((1, 2), 0.05))
    assert precision.ballots_needed == 385
    assert precision.worst_direction == (
        "raising the worth of H in bloc 1 while lowering the worth of T in bloc 1"
    )


@pytest.mark.parametrize(
    ("mixture", "top"),
    [
        (MIXTURE, 1),
        (Mixture([1, 1], [[1, 1, 2], [1, 1, 6]]), None),
        (Mixture([1, 1], [[1, 3, 12], [1, 15, 24]]), None),  # identifiable all the same
    ],
)
def test_singular_information(mixture, top):
    document = for_top(mixture, 1000, top).as_json()
    assert document["singular"]
    assert document["ballots_needed"] is None
    assert document["standard_errors"]["weights"] == [None, None]
    json.dumps(document, allow_nan=False)


@pytest.mark.parametrize("tiny", [1e-20, "1e-350"])
def test_worths_on_the_boundary(tiny):
    document = for_top(Mixture([1], [[1, tiny, tiny]]), 1000, None).as_json()
    assert document["on_boundary"]
    json.dumps(document, allow_nan=False)


def test_many_alternatives():
    precision = for_top(Mixture([1], [range(1, 61)]), 1000, 1)
    shares = np.arange(1, 61) / 1830
    assert worth_errors(precision)[0] == pytest.approx(
        np.sqrt(shares * (1 - shares) / 1000), rel=1e-5
    )
    with pytest.raises(InputError, match="limited to 2,500"):
        for_top(Mixture([1], [range(1, 3000)]), 1000, None)


def test_gmm_is_less_precise_than_the_likelihood_and_two_steps_help():
    ballots = in_proportion(SEPARATED)
    errors = [
        fitted(ballots, **options).precision()["standard_errors"]["components"]
        for options in ({}, {"method": "gmm", "two_step": True}, {"method": "gmm"})
    ]
    assert (np.diff(errors, axis=0) > 0).all()


@pytest.mark.parametrize("method", ["emm", "gmm"])
def test_intervals_that_assume_the_model_cover_the_truth(method):
    hits = []
    for seed in range(150):
        settings = Settings(method, n_init=1, seed=seed)
        found = fit(prepare(drawn(SEPARATED, 2000, seed), settings), 2, settings)
        misses = np.abs(found.point.worths - SEPARATED.worths)
        hits.append(misses < 1.96 * worth_errors(found.assumed_precision))
    assert 0.93 <= np.mean(hits) <= 0.97


def test_short_ballots_with_rare_names_against_all_outcomes(monkeypatch):
    worths = np.hstack([[[6, 3, 1], [1, 2, 7]], np.full((2, 57), 1e-3)])
    point = Point(np.array([0.7, 0.3]), worths / worths.sum(axis=1, keepdims=True))
    design = Design.listed(60, {(task(range(60), 2),): 700, (task(range(60), 1),): 300})
    exact, is_exact = information.fisher_information(point, design, 0)
    monkeypatch.setattr(information, "_MOST_LISTED", 0)
    monkeypatch.setattr(information, "simulated_information", None)
    simulated = information.fisher_information(point, design, 30_000)[0]
    scale = np.sqrt(np.outer(exact.diagonal(), exact.diagonal()))
    assert is_exact
    assert np.abs((simulated - exact) / scale).max() < 0.25
    assert np.mean(simulated.diagonal() / exact.diagonal()) == pytest.approx(1, abs=0.01)
    common = np.ix_(*[[0, 1, 2, 3, 4, 62, 63, 64]] * 2)
    assert (simulated / scale)[common] == pytest.approx((exact / scale)[common], abs=0.02)
