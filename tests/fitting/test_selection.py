"""Splitting and weighting ballots, against the same rows written out."""

from collections import Counter

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

import plident
from plident import InputError, PlackettLuceMixture, read_ballots
from plident.model.point import Point
from plident.model.sampling import draw
from tests.fitting.brute import SEPARATED, chance, letters

selection = pytest.importorskip("sklearn.model_selection")

NAMES = letters(4)
ORDERS = draw(SEPARATED, 300, np.random.default_rng(0))[0]
ROWS = [[NAMES[i] for i in order] for order in ORDERS]
VOTERS = [f"v{i % 70}" for i in range(len(ROWS))]


def counted_rows():
    tally = Counter(map(tuple, ROWS)).most_common()
    titles = ("first", "second", "third", "fourth")
    return read_ballots([dict(zip(titles, row, strict=True), count=n) for row, n in tally])


def tally(ballots):
    return Counter(dict(iter(ballots)))


def model(k=2, **parameters):
    return PlackettLuceMixture(k, n_init=2, n_resamples=0, random_state=0, **parameters)


def test_rows_are_picked_in_order_and_a_silent_one_keeps_its_place():
    rows, key = [*ROWS[:20], []], [20, 3, 3, 7]
    picked, written = read_ballots(rows)[key], read_ballots([rows[i] for i in key])
    assert (picked.shape, tally(picked)) == ((4,), tally(written))
    truth = PlackettLuceMixture.from_mixture(SEPARATED.exact(NAMES))
    assert truth.predict_proba(picked) == pytest.approx(truth.predict_proba(rows)[key])


def test_a_split_shares_out_the_voters_of_a_counted_row():
    ballots = counted_rows()
    train, test = selection.train_test_split(ballots, test_size=0.2, shuffle=False)
    assert (train.n, test.n) == (240, 60)
    assert tally(train) + tally(test) == tally(ballots)
    commonest = tally(ballots).most_common(1)[0][0]
    assert tally(train)[commonest] > tally(test)[commonest] > 0


def test_a_split_keeps_each_voters_rows_together():
    ballots = read_ballots(ROWS, voter=VOTERS)
    train, test = selection.train_test_split(ballots, test_size=20, random_state=0)
    assert sorted(train.voters.ids + test.voters.ids) == sorted(set(VOTERS))
    own = [i for i, voter in enumerate(VOTERS) if voter in test.voters.ids]
    written = read_ballots([ROWS[i] for i in own], voter=[VOTERS[i] for i in own])
    truth = PlackettLuceMixture.from_mixture(SEPARATED.exact(NAMES))
    assert truth.score(test) == pytest.approx(truth.score(written))


def test_a_part_is_judged_by_its_own_ballots_when_names_were_struck_out():
    ballots = read_ballots([["A", "B", "C", "D"], ["D", "A"], ["B", "D"]]).without("D")
    assert (ballots.design.places, ballots[1:].design.places) == (2, 1)


def test_a_search_over_counted_ballots_finds_two_blocs():
    search = selection.GridSearchCV(model(), {"n_components": [1, 2]}, cv=2).fit(counted_rows())
    assert search.best_params_ == {"n_components": 2}
    assert search.best_estimator_.bics_ == pytest.approx(model().fit(ROWS).bics_)


def test_cross_validation_splits_the_weights_with_the_voters():
    ballots, weights = read_ballots(ROWS, voter=VOTERS), np.linspace(0.5, 2, 70)
    scores = selection.cross_val_score(model(1), ballots, cv=2, params={"sample_weight": weights})
    fitted = model(1).fit(ballots[35:], sample_weight=weights[35:])
    assert scores[0] == pytest.approx(fitted.score(ballots[:35]))


@pytest.mark.parametrize("method", ["emm", "gmm"])
def test_whole_weights_give_the_estimates_of_repeated_rows_but_are_not_counts(method):
    times = np.arange(len(ROWS)) % 3
    weighed = model(method=method).fit(ROWS, sample_weight=times)
    repeated = model(method=method).fit(np.repeat(ROWS, times, axis=0))
    assert weighed.components_ == pytest.approx(repeated.components_)
    assert weighed.log_likelihood_ == pytest.approx(repeated.log_likelihood_ * 180 / 300)


def test_fractional_weights_maximise_the_weighted_likelihood():
    weights = np.where(ORDERS[:40, 0] == 0, 2.5, 0.3)

    def loss(logs):
        point = Point(np.ones(1), softmax(logs)[None])
        return -weights @ np.log([chance(point, order) for order in ORDERS[:40]])

    best = minimize(loss, np.zeros(4))
    fitted = model(1).fit(ROWS[:40], sample_weight=weights)
    assert fitted.components_[0] == pytest.approx(softmax(best.x), abs=1e-4)
    n = weights.sum() ** 2 / (weights**2).sum()
    assert fitted.bics_[1] == pytest.approx(
        3 * max(np.log(n), 3) + 2 * best.fun * n / weights.sum()
    )
    assert f"the voters are worth {round(n)} equal ones" in fitted.result_.notes[0]


@pytest.mark.parametrize("scale", [1, 0.5])
@pytest.mark.parametrize("by_row", [True, False])
def test_a_weight_counts_a_voter_and_not_their_rows(scale, by_row):
    ballots, weights = read_ballots(ROWS, voter=VOTERS), scale * (np.arange(70) % 4)
    truth = PlackettLuceMixture.from_mixture(SEPARATED.exact(NAMES))
    expected = np.average(truth.score_samples(ballots)[:70], weights=weights)
    given = np.resize(weights, len(ROWS)) if by_row else weights
    assert truth.score(ballots, sample_weight=given) == pytest.approx(expected)


def test_the_voters_of_counted_rows_may_each_have_a_weight():
    ballots, truth = counted_rows(), PlackettLuceMixture.from_mixture(SEPARATED.exact(NAMES))
    weights = 0.5 * (np.arange(300) < 100)
    assert truth.score(ballots, sample_weight=weights) == pytest.approx(truth.score(ballots[:100]))


@pytest.mark.parametrize(
    ("weights", "parameters", "words"),
    [
        ([1, 2], {}, "one weight for each row"),
        ([-1] * 300, {}, "from 0 up"),
        ([np.nan] * 300, {}, "from 0 up"),
        ([0] * 300, {}, "some above 0"),
        (["many"] * 300, {}, "no number"),
        (range(300), {"voter": VOTERS}, "voter 'v0' have different weights"),
    ],
)
def test_bad_weights(weights, parameters, words):
    with pytest.raises(InputError, match=words):
        model(**parameters).fit(ROWS, sample_weight=weights)


def test_too_many_voters_to_select_from():
    with pytest.raises(InputError, match="Selecting is limited"):
        read_ballots([{"first": "A", "second": "B", "count": 10**9}])[:5]


def test_a_range_of_k_keeps_the_lowest_bic():
    chosen = model(range(1, 4)).fit(ROWS)
    assert (chosen.n_components_, list(chosen.bics_)) == (2, [1, 2, 3])
    assert chosen.bics_[2] == pytest.approx(chosen.bic(ROWS)) == min(chosen.bics_.values())
    assert any("largest k" in note for note in model([2, 1]).fit(ROWS).notes_)


@pytest.mark.parametrize("sizes", [[], range(3), range(1, 10**12), [1, 2.5], "1..3"])
def test_bad_ranges(sizes):
    with pytest.raises(InputError):
        model(sizes).fit(ROWS)


def test_precision_for_a_sample_size():
    mixture = SEPARATED.exact(NAMES)
    known = PlackettLuceMixture.from_mixture(mixture)
    assert (
        known.precision(500) == plident.verify(mixture, sample_size=500, near_rival=False).precision
    )
    with pytest.raises(ValueError, match="Give sample_size"):
        known.precision()
    fitted = model().fit([row[:2] for row in ROWS])
    fitted.verify(near_rival=False)
    now, later = (fitted.precision(n)["standard_errors"]["weights"][0] for n in (None, 1200))
    assert later == pytest.approx(now / 2, rel=1e-4)
