from itertools import permutations

import numpy as np
import pytest
from numpy.random import default_rng

from plident import InputError, PlackettLuceMixture, read_ballots
from plident.fitting.moments import Moments
from plident.model.ballots import EMPTY, collect
from plident.model.point import Point
from tests.fitting.brute import SEPARATED, ballot_chance, chance, drawn, in_proportion, letters

WORKED_EXAMPLE = 8 * ["1>2>3>4"] + 4 * ["2>3>4>1"] + 3 * ["3>4>1>2"] + 3 * ["4>1>2>3"]
WORKED_EXAMPLE += 2 * ["3>1>4>2"]


def fitted(ballots, k, **parameters):
    return PlackettLuceMixture(k, method="gmm", n_init=4, random_state=0, **parameters).fit(ballots)


def test_the_papers_worked_example():
    moments = Moments.of(read_ballots(WORKED_EXAMPLE), 2)
    conditions = moments.frequencies - moments.predict(SEPARATED)[0]
    g = dict(zip(moments.events, conditions, strict=True))
    alpha, (t1, t2, t3, t4) = SEPARATED.weights, SEPARATED.worths.T
    assert g[0,] == pytest.approx(8 / 20 - alpha @ t1)
    assert g[2, 3] == pytest.approx(3 / 20 - alpha @ (t3 * t4 / (t1 + t2 + t4)))
    assert g[1, 2, 3] == pytest.approx(4 / 20 - alpha @ (t2 * t3 * t4 / (t3 + t4 + t1) / (t4 + t1)))


def test_the_papers_sets_of_moments():
    ballots = read_ballots(WORKED_EXAMPLE)
    twenty, sixteen = (Moments.of(ballots, 2, name).events for name in ("auto", "paper-16"))
    cycles = [(0, 1, 2), (1, 2, 3), (2, 3, 0), (3, 0, 1)]
    assert twenty == [(0,), (1,), (2,), (3,), *permutations(range(4), 2), *cycles]
    rankings = list(permutations(range(4)))
    ranks = [
        np.linalg.matrix_rank([[r[: len(e)] == e for r in rankings] for e in events])
        for events in (twenty, sixteen)
    ]
    assert (len(sixteen), ranks) == (16, [16, 16])  # the four left out add nothing


def test_the_estimate_minimises_the_norm_of_the_conditions():
    ballots = read_ballots(WORKED_EXAMPLE)
    moments, model = Moments.of(ballots, 2), fitted(ballots, 2)

    def norm(point):
        return np.linalg.norm(moments.frequencies - moments.predict(point)[0])

    best, rng = Point(model.weights_, model.components_), default_rng(0)
    for share in (1, 0.1, 0.001):
        for _ in range(50):
            flat = best.flat + share * (Point.random(4, 2, rng).flat - best.flat)
            assert norm(Point(flat[:2], flat[2:].reshape(2, 4))) > norm(best) - 1e-7


def test_probabilities_and_jacobian():
    point = Point.random(5, 2, default_rng(0))
    moments = Moments.of(drawn(point, 10), 2)
    probabilities, jacobian = moments.predict(point)
    assert len(moments.events) == 5 + 20 + 60
    expected = [ballot_chance(point, [[i] for i in event]) for event in moments.events[::7]]
    assert probabilities[::7] == pytest.approx(expected)

    def moved(step):
        parts = (point.weights * np.exp(step[:2]), point.worths * np.exp(step[2:].reshape(2, 5)))
        return moments.predict(Point(*(p / p.sum(axis=-1, keepdims=True) for p in parts)))[0]

    differences = [(moved(step) - moved(-step)) / 2e-6 for step in 1e-6 * np.eye(12)]
    assert jacobian == pytest.approx(np.transpose(differences), abs=1e-8)


def test_covariance_with_ballots_of_mixed_length():
    orders = np.array([[0, EMPTY, EMPTY], [0, 1, EMPTY], [0, 1, 2]])
    counts = np.array([5, 7, 11])
    moments = Moments.of(collect(orders, None, counts, letters(4)), 2)
    rankings = list(permutations(range(4)))
    happens = np.array([[r[: len(e)] == e for r in rankings] for e in moments.events], float)
    one = np.cov(happens, aweights=[chance(SEPARATED, r) for r in rankings], ddof=0)
    expected = 0
    for length, count in enumerate(counts, 1):
        share = np.array([(len(e) <= length) / counts[len(e) - 1 :].sum() for e in moments.events])
        expected += count * np.outer(share, share) * one
    assert moments.covariance_times(SEPARATED, np.eye(20)) == pytest.approx(expected)


@pytest.mark.parametrize("options", [{}, {"moments": "paper-16"}, {"two_step": True}])
def test_the_truth_is_found_from_its_own_moments(options):
    model = fitted(in_proportion(SEPARATED), 2, **options)
    assert model.weights_ == pytest.approx(SEPARATED.weights, abs=1e-6)
    assert model.components_ == pytest.approx(SEPARATED.worths, abs=1e-6)
    assert "identify" not in " ".join(model.notes_)


@pytest.mark.parametrize(("m", "k"), [(3, 1), (5, 2), (6, 3)])
def test_other_sizes(m, k):
    truth = Point(
        np.arange(k, 0, -1) / (k * (k + 1) / 2), Point.random(m, k, default_rng(m)).worths
    )
    model = fitted(in_proportion(truth, 10**11), k)
    assert model.components_ == pytest.approx(truth.worths, abs=1e-5)
    assert "identify" not in " ".join(model.notes_)


@pytest.mark.parametrize(
    ("k", "top", "warning"),
    [
        (2, 1, "cannot identify 2 components"),
        (2, 2, "may not identify"),
        (3, 3, "may not identify"),
    ],
)
def test_moments_that_may_not_identify(k, top, warning):
    assert warning in " ".join(fitted(drawn(SEPARATED, 500, top=top), k).notes_)


def test_refusals():
    wide = drawn(Point.random(9, 1, default_rng(0)), 300)
    with pytest.raises(InputError, match="need 4 alternatives"):
        fitted(wide, 2, moments="paper-20")
    with pytest.raises(InputError, match="Two-step weighting takes up to 2,000"):
        fitted(wide, 3, two_step=True)
    with pytest.raises(InputError, match="subset ballots with EMM"):
        fitted(["A>B", "B>C", "C>A"], 1, partial="subset")
