"""The search for near rivals, against brute force and an optimiser that shares none of its code."""

import json
import re
from itertools import combinations, product
from math import log

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

import plident
from plident import Mixture, PlackettLuceMixture
from plident.certificate.design import Task
from plident.fitting import expected
from plident.fitting.distance import transport
from plident.fitting.frame import Frame
from plident.fitting.near import rival, search
from plident.fitting.near.deviance import Deviance, ExpectedDeviance
from plident.fitting.near.record import record
from plident.model.design import Design, task
from plident.model.point import Point
from plident.reporting import near
from tests.conftest import ROOT
from tests.fitting.brute import SEPARATED, chance, compared, drawn, letters, likelihood_of
from tests.reports.test_fits import command_in

BOUNDARY = Point(np.array([0.6, 0.4]), np.array([[0.6, 0.25, 0.149, 0.001], [0.2, 0.3, 0.3, 0.2]]))
EVERYTHING = (0, 1, 2, 3)
PAIRS = [task(pair) for pair in combinations(EVERYTHING, 2)]
BEST_AND_WORST = Task(EVERYTHING, 1, 3, (2,))
APA = ROOT / "examples" / "apa-k4.csv"


def point_of(found):
    return Point(np.array(found.weights, float), np.array(found.components, float))


def log_likelihood(point, ballots):
    rankings = ([*order, 6 - sum(order)] for order in ballots.orders.tolist())
    return float(ballots.counts @ np.log([chance(point, ranking) for ranking in rankings]))


@pytest.mark.parametrize(
    ("design", "questionnaires", "basis"),
    [
        (Design.drawn(4), [(1, [task(EVERYTHING)])], "outcomes"),
        (
            Design.drawn(4, offer=2, repeats=2),
            [(1 / 36, q) for q in product(PAIRS, PAIRS)],
            "outcomes",
        ),
        (
            Design.listed(4, {(task(EVERYTHING),): 1, (task(EVERYTHING, 1),): 3}),
            [(1 / 4, [task(EVERYTHING)]), (3 / 4, [task(EVERYTHING, 1)])],
            "outcomes",
        ),
        (
            Design.listed(4, {(task((0, 1, 2)), PAIRS[5]): 1, (BEST_AND_WORST,): 1}),
            [(1 / 2, [task((0, 1, 2)), PAIRS[5]]), (1 / 2, [BEST_AND_WORST])],
            "simulation",
        ),
    ],
)
def test_a_bare_parameters_rival_is_at_the_bound_by_brute_force(design, questionnaires, basis):
    mixture = SEPARATED.exact(letters(4))
    found = rival.of_parameter(mixture, design, 800, seed=0).rival
    divergence, log_affinity = compared(SEPARATED, point_of(found), questionnaires)
    error = 0.005 if basis == "outcomes" else 0.05
    assert found.basis == basis
    assert 3.6 < found.deviance <= 3.84
    assert found.deviance == pytest.approx(2 * 800 * divergence, rel=error)
    assert found.voters_needed == pytest.approx(log(0.19) / (2 * log_affinity), rel=2 * error)


def test_a_design_of_mixed_lengths_is_checked_with_its_lengths():
    ballots = plident.read_ballots([["A", "B", "C", "D"], ["A"], ["B"], ["C"]])
    mixture = SEPARATED.exact(letters(4))
    mixed, full = (plident.verify(mixture, design=d, sample_size=800) for d in (ballots, None))
    assert plident.check(mixed.to_json()) and mixed.near_rival.basis == "outcomes"
    assert mixed.near_rival.distance > 1.3 * full.near_rival.distance


def profile_deviance(weight, model, ballots):
    """With the first weight fixed, by numerical gradients."""

    def loss(logs):
        worths = softmax(logs.reshape(2, 4), axis=1)
        return -log_likelihood(Point(np.array([weight, 1 - weight]), worths), ballots)

    start = np.log(model.components_ + 0.01).ravel()
    return 2 * (model.log_likelihood_ + minimize(loss, start, method="SLSQP").fun)


@pytest.mark.parametrize(("truth", "seed"), [(SEPARATED, 0), (BOUNDARY, 1)])
def test_the_intervals_end_where_the_profile_likelihood_says(truth, seed):
    ballots = drawn(truth, 500, seed)
    model = PlackettLuceMixture(2, n_init=4, n_resamples=0, random_state=0).fit(ballots)
    assert model.precision()["on_boundary"] == (truth is BOUNDARY)
    found = model.verify().near_rival
    loss = model.log_likelihood_ - log_likelihood(point_of(found), ballots)
    assert found.deviance - 0.011 < 2 * loss <= found.deviance
    for end in found.weight_intervals[0]:
        assert 3.7 < profile_deviance(end, model, ballots) <= 3.84


@pytest.mark.parametrize("options", [{"prior": 5.0}, {"method": "gmm"}, {"max_iter": 2}])
def test_the_deviance_is_from_the_unpenalised_maximum(options):
    ballots = drawn(SEPARATED, 300)
    best = PlackettLuceMixture(2, n_init=3, random_state=0).fit(ballots).log_likelihood_
    model = PlackettLuceMixture(2, n_init=3, n_resamples=0, random_state=0, **options).fit(ballots)
    assert model.log_likelihood_ < best - 0.05
    found = model.verify().near_rival
    loss = best - log_likelihood(point_of(found), ballots)
    assert 2 * loss == pytest.approx(found.deviance, abs=0.02)


def test_a_better_fit_is_reported_and_used():
    ballots = drawn(SEPARATED, 300)
    one = PlackettLuceMixture(1).fit(ballots).components_
    saddle = Point(np.array([0.5, 0.5]), np.vstack([one, one]))
    best = PlackettLuceMixture(2, n_init=3, random_state=0).fit(ballots).log_likelihood_
    found = rival.of_fit(saddle, [saddle], likelihood_of(ballots), ballots.shapes, 0, is_peak=True)
    assert f"a better fit, with a log-likelihood of {best:.3f}" in found.doubts[0]
    assert 2 * (best - log_likelihood(point_of(found.rival), ballots)) <= 3.84


def test_an_exact_rival_is_a_near_one_however_many_the_voters(monkeypatch):
    monkeypatch.setattr(rival, "_MOST_CLIMBS", 0)
    rows = [(1, 1, 1, 1, e) for e in (2, 4, 6)]
    certificate = plident.verify([15, 140, 42], rows, sample_size=10**12)
    given = Point.of(Mixture([15, 140, 42], rows))
    exact = transport(given, rival.exact_rivals(certificate, given)[0]).distance
    assert certificate.verdict == "not_identifiable"
    assert certificate.near_rival.distance >= 0.99 * exact > 0


def test_equal_components_are_stored_apart():
    mixture, design = SEPARATED.exact(letters(4)), Design.drawn(4, top=1)
    outcomes = expected.listed(SEPARATED, design, 100)
    deviance = ExpectedDeviance.around(outcomes.likelihood, SEPARATED)
    merged = Point(np.array([0.5, 0.5]), np.tile(SEPARATED.weights @ SEPARATED.worths, (2, 1)))
    unmoved = search.Search(SEPARATED, deviance)
    found = rival.Found(record(unmoved, merged, deviance, outcomes, 100, "outcomes")[0])
    stored = found.added_to(plident.verify(mixture, top=1)).near_rival
    assert (stored.distance, stored.voters_needed) == (0.335, 10**15 - 10**12)


def test_an_estimate_outside_its_interval_is_explained():
    ballots = drawn(Point(np.array([0.9, 0.1]), SEPARATED.worths), 1000)
    model = PlackettLuceMixture(2, n_init=2, prior=40, n_resamples=0, random_state=0).fit(ballots)
    assert "not the peak of the likelihood" in near.caveats(model.verify())[0]


def test_the_distance_splits_blocs():
    a, b, c = np.eye(3)
    given = Point(np.array([0.7, 0.3]), np.array([a, b]))
    other = Point(np.array([0.5, 0.5]), np.array([(b + c) / 2, a]))
    assert transport(given, other).distance == pytest.approx(0.2 * 1 + 0.3 * 0.5)


def test_the_gradient_is_that_of_the_deviance():
    rng = np.random.default_rng(0)
    design = Design.listed(4, {(BEST_AND_WORST, PAIRS[0]): 1})
    likelihood = expected.simulated(SEPARATED, BOUNDARY, design, 100, 200, rng).likelihood
    logs, step = likelihood.normalised(rng.normal(size=(5, 2))), 1e-6 * rng.normal(size=(5, 2))
    up, down = (likelihood.unpack(likelihood.normalised(logs + s)) for s in (step, -step))
    for kind in (Deviance, ExpectedDeviance):
        deviance = kind.around(likelihood, SEPARATED)
        change = (deviance(up) - deviance(down)) / 2
        assert deviance.slope(logs).gradient @ step.ravel() == pytest.approx(change, rel=1e-5)


def test_a_search_without_work_says_so_and_stays_inside(monkeypatch):
    mixture = plident.read_mixture(APA)
    whole = plident.verify(mixture, sample_size=2000)
    assert whole == plident.verify(mixture, sample_size=2000)
    monkeypatch.setattr(search, "WORK", 0)
    short = plident.verify(mixture, sample_size=2000)
    assert plident.check(short) and 0 < short.near_rival.distance <= whole.near_rival.distance
    assert "used up its work" in near.caveats(short)[0]


def test_a_push_starts_at_the_fit_even_if_its_worths_are_tiny():
    centre = Point(np.ones(1), np.array([[1, 1e-90, 1e-120]]))  # as pairs can leave them
    frame = Frame.at(likelihood_of(plident.read_ballots(["A>B>C"])), centre)
    assert pytest.approx(np.log(centre.worths)) == frame.logs(np.zeros((1, 4)))[:3, 0].T


def test_a_large_mixture_keeps_the_axes_of_its_weights():
    mixture = Point.random(45, 3, np.random.default_rng(0)).exact(None)
    certificate = plident.verify(mixture, top=5, sample_size=50_000)
    widths = np.diff(certificate.near_rival.weight_intervals).ravel()
    errors = np.array(certificate.precision["standard_errors"]["weights"])
    assert widths == pytest.approx(2 * 1.96 * errors, rel=0.15)


@pytest.mark.parametrize(
    ("m", "k", "reason"), [(3, 41, "past its limit of 40"), (400, 1, "would take too long")]
)
def test_past_the_limits_there_is_a_reason_and_no_rival(m, k, reason):
    mixture = Point.random(m, k, np.random.default_rng(0)).exact(None)
    found = rival.of_parameter(mixture, Design.drawn(m), 100, seed=0)
    assert found.rival is None and reason in found.doubts[0]


def test_a_rival_that_the_checker_refuses_is_not_shown():
    mixture, design = SEPARATED.exact(letters(4)), Design.drawn(4)
    other = rival.of_parameter(BOUNDARY.exact(letters(4)), design, 500, seed=0)
    certificate = other.added_to(plident.verify(mixture))
    assert certificate.near_rival is None and "checker refused" in certificate.notes[-1]


def test_verify_shows_stores_and_reports_it(cli, tmp_path):
    stored, report = tmp_path / "c.json", tmp_path / "r.tex"
    files = ("--certificate", stored, "--report", report, "--details")
    text = cli("verify", APA, "--sample-size", 15449, *files)
    found = json.loads(stored.read_text(encoding="utf-8"))["near_rival"]
    assert found["distance"] >= 0.041
    needed = f"at least {found['voters_needed']:,} ballots (Le Cam's bound, proved)"
    assert "Only blocs 1 and 3 are firm" in text.stdout and needed in text.stdout
    assert re.search(r"bloc 4 +rival 4", text.stdout)
    assert needed in cli("check", stored).stdout
    source = report.read_text(encoding="utf-8")
    assert f"${float(found['weights'][3]):.3f}$" in source
    assert "--sample-size 15449" in command_in(source)

    without = cli("verify", APA, "--sample-size", 15449, "--no-near-rival", "--json")
    plain, full = json.loads(without.stdout), json.loads(stored.read_text(encoding="utf-8"))
    assert "near_rival" not in plain
    assert all(full[key] == value for key, value in plain.items() if key != "precision")
    assert full["precision"]["standard_errors"] == plain["precision"]["standard_errors"]


def test_fit_stores_and_draws_it(cli, tmp_path):
    stored, plot = tmp_path / "c.json", tmp_path / "p.svg"
    words = ("fit", ROOT / "examples" / "ballots.soc", "-k", 2, "--starts", 2, "--json")
    fit = json.loads(cli(*words, "--certificate", stored, "--plot", plot).stdout)
    assert "comes from the ballots, and was not checked" in cli("check", stored).stdout
    found = fit["near_rival"]
    assert f"the near rival, {found['distance']:g} away" in plot.read_text(encoding="utf-8")
    for weight, (low, high) in zip(fit["weights"], found["weight_intervals"], strict=True):
        assert low < weight < high
    without = json.loads(cli(*words, "--no-near-rival").stdout)
    assert without["near_rival"] is None and without["verdict"] == fit["verdict"]


def test_the_plot_marks_the_rivals_worths():
    certificate = plident.verify(SEPARATED.exact(letters(4)), sample_size=200)
    panels = plident.plot(certificate).axes
    for panel, worths in zip(panels, point_of(certificate.near_rival).worths, strict=True):
        assert sorted(panel.lines[-1].get_xdata()) == sorted(worths)


def test_the_report_of_a_simulated_rival_says_so(cli, tmp_path):
    report = tmp_path / "r.tex"
    words = ("--offer", 2, "--repeats", 20, "--time-limit", 0, "--report", report, "--details")
    text = cli("verify", APA, "--sample-size", 3000, *words).stdout
    assert "On simulated voters" in text and "(Le Cam's bound, estimated)" in text
    assert "estimated from simulated voters" in report.read_text(encoding="utf-8")
