from itertools import permutations
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plident import PlackettLuceMixture, read_ballots, read_mixture
from plident.model.dense import Dense
from plident.model.point import Point
from plident.model.sampling import draw
from tests.fitting.brute import (
    SEPARATED,
    ballot_chance,
    chance,
    known,
    letters,
    likelihood_of,
    named,
)

W3, W4 = (0.5, 0.3, 0.2), (0.4, 0.3, 0.2, 0.1)


@pytest.mark.parametrize(
    ("worths", "ballot", "options", "expected"),
    [
        (W3, [2, 3, 1], {"rows": "ordering"}, 0.085714),
        (W3, [2, 3, 1], {"rows": "ranking"}, 0.125),
        (W3, ["A", "B", "C"], {}, 0.3),
        (W4, ["B", "A"], {}, 0.171429),
        (W4, ["B", "A"], {"partial": "subset"}, 0.428571),
        (W4, [0, 3, 1, 7], {"rows": "ranking"}, 0.2 * 0.3 / 0.8 * 0.1 / 0.5),
        (W4, [0, 0, 1, 0], {"rows": "ranking"}, 0.2),
        (W4, ["A", {"B", "C"}, "D"], {}, 0.233333),
        (W4, ["A", {"B", "C", "D"}], {}, 0.4),
        ((1, 1e-20, 1e-20), ["A", "B", "C"], {}, 0.5),
        ((1, "1e-350", "1e-350"), ["A", "B", "C"], {}, 0.5),
    ],
)
def test_known_probabilities(worths, ballot, options, expected):
    assert exp(known(*worths, **options).score([ballot])) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("logs", ["1002,1001,1000", "2,1,0"])
def test_log_worths_of_any_size(tmp_path, logs):
    path = tmp_path / "logs.csv"
    path.write_text(f"weight,A,B,C\n1,{logs}\n", "utf-8")
    model = PlackettLuceMixture.from_mixture(read_mixture(path, log=True, reference=False))
    assert model.score([["A", "B", "C"]]) == pytest.approx(-0.720868, abs=1e-6)


@st.composite
def tied_ballots(draw, m=5):
    order = draw(st.permutations(range(m)))[: draw(st.integers(2, m))]
    cuts = sorted(draw(st.sets(st.integers(1, len(order) - 1), min_size=1)))
    return [order[a:b] for a, b in zip([0, *cuts], [*cuts, len(order)], strict=True)]


@given(st.lists(tied_ballots(), min_size=1, max_size=4), st.sampled_from(["top", "subset"]))
def test_any_ballot_is_the_sum_over_its_rankings(ballots, partial):
    point = Point.random(5, 2, np.random.default_rng(0))
    model = PlackettLuceMixture.from_mixture(point.exact(letters(5)), partial=partial)
    expected = [ballot_chance(point, places, partial) for places in ballots]
    assert np.exp(model.score_samples([named(b) for b in ballots])) == pytest.approx(expected)


@given(st.lists(tied_ballots(), min_size=1, max_size=4), st.sampled_from(["top", "subset"]))
def test_tallies_and_scores_are_the_gradient(rows, partial):
    ballots = read_ballots([named(b) for b in rows], partial=partial, alternatives=letters(5))
    likelihood = likelihood_of(ballots)
    logs = likelihood.pack(Point.random(5, 2, np.random.default_rng(1)))

    def at(step):
        return likelihood.at(likelihood.normalised(logs + step.reshape(logs.shape))).logs

    slopes = np.array([at(step) - at(-step) for step in 1e-5 * np.eye(logs.size)]).T / 2e-5
    assert likelihood.scores(logs) == pytest.approx(slopes, abs=1e-7)
    gradient = likelihood.at(logs).gradient(ballots.counts)
    assert gradient.ravel() == pytest.approx(ballots.counts @ slopes, abs=1e-7)


def test_a_tie_of_any_size_has_its_probability():
    model = known(*[1] * 11)
    eight, nine = set("BCDEFGHI"), set("BCDEFGHIJ")
    assert exp(model.score([["A", eight]])) == pytest.approx(1 / 11 / 45)
    assert exp(model.score([["A", nine]])) == pytest.approx(1 / 11 / 10)
    subset = read_ballots([["A", nine, "K"]], partial="subset")
    assert exp(model.score(subset)) == pytest.approx(1 / 11 / 10)


def test_more_alternatives_than_bits_in_a_word():
    rng = np.random.default_rng(0)
    point = Point.random(130, 2, rng)
    orders = draw(point, 20, rng)[0]
    model = PlackettLuceMixture.from_mixture(point.exact(None), rows="ordering")
    expected = Dense.of(orders, 130).scores(point)[0]
    assert model.score_samples(orders + 1) == pytest.approx(expected)


def test_drawn_rankings_have_the_right_frequencies():
    n = 100_000
    orders = draw(SEPARATED, n, np.random.default_rng(0))[0]
    observed = np.unique(orders, axis=0, return_counts=True)[1]
    expected = n * np.array([chance(SEPARATED, r) for r in permutations(range(4))])
    assert ((observed - expected) ** 2 / expected).sum() < 49.7  # chi-squared(23) at 0.999
