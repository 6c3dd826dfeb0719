import json
import re
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from plident import PlackettLuceMixture, progress, read_ballots
from plident.cli import common
from plident.fitting import emm, race, starts
from plident.fitting.diagnosis import prepare
from plident.fitting.fit import fit
from plident.fitting.likelihood import Likelihood
from plident.fitting.selection import fit_each
from plident.fitting.settings import Settings
from plident.model.point import Point
from tests.conftest import ROOT
from tests.fitting.brute import SEPARATED, drawn, likelihood_of

FULL = ROOT / "examples" / "ballots.soc"
TIED = ["A=B=C=D=E>F", "G>A=B", "F>B=C=D=E=G", "C=D>A=E=F", "E>G>B", "B>F=G"]


@pytest.fixture(scope="module")
def irish(shared):
    return prepare(read_ballots(shared / "ballots" / "irish-1997.csv", rows="ranking"), Settings())


@pytest.mark.parametrize("seed", range(4))
def test_the_best_irish_fit_and_the_one_beside_it(irish, seed):
    heights = [run.objective for run in fit(irish, 4, Settings(seed=seed)).optima]
    assert heights[:2] == pytest.approx([-4192.792, -4193.089], abs=0.001)


def test_a_smaller_fit_leads_to_a_peak_that_a_random_start_misses(irish):
    smaller = fit(irish, 5, Settings(n_init=6)).point
    grown = starts.grown(smaller, 6, 8, np.random.default_rng(0))
    runs = [
        emm.accelerated(Likelihood(irish.records), point, iterations=500, tol=1e-6)
        for point in grown
    ]
    alone = fit(irish, 6, Settings(n_init=1))
    assert max(run.objective for run in runs) > alone.log_likelihood + 0.5


@pytest.mark.parametrize("iterations", [1, 4, 200])
@pytest.mark.parametrize("sizes", [range(1, 6), [2, 5]])
def test_the_likelihood_never_falls_as_k_rises(sizes, iterations):
    data = prepare(drawn(SEPARATED, 60), Settings())
    for seed in range(3):
        fits = fit_each(data, sizes, Settings(n_init=1, max_iter=iterations, seed=seed))
        assert [each.k for each in fits] == list(sizes)
        assert np.diff([each.log_likelihood for each in fits]).min() > -1e-6


def test_a_smaller_fit_is_a_floor_for_starts_that_get_nowhere():
    data = prepare(drawn(SEPARATED, 5000), Settings())
    smaller = fit(data, 2, Settings(n_init=1))
    hasty = Settings(n_init=1, max_iter=1)
    assert fit(data, 4, hasty).log_likelihood < smaller.log_likelihood - 1
    assert fit(data, 4, hasty, smaller=smaller.point).log_likelihood > smaller.log_likelihood - 1e-6


def test_some_records_alone_have_the_same_probabilities():
    likelihood = likelihood_of(read_ballots(TIED))
    point = Point.random(7, 2, np.random.default_rng(0))
    for records in np.array([[0, 2], [1, 3], [4, 5]]):
        some = likelihood.on(likelihood.records.among(records, np.ones(2)))
        assert some.posterior(point).logs == pytest.approx(
            likelihood.posterior(point).logs[records]
        )
        assert some.records.choices.cost < likelihood.records.choices.cost


def test_large_and_small_ties_climb_along_the_true_gradient():
    likelihood = likelihood_of(read_ballots(TIED))
    peak = emm.accelerated(
        likelihood, Point(np.ones(1), np.ones((1, 7)) / 7), iterations=99, tol=1e-9
    )
    for step in np.vstack([np.eye(7), -np.eye(7)]):
        nearby = Point(peak.point.weights, peak.point.worths * np.exp(1e-3 * step))
        assert likelihood.log_likelihood(nearby) < peak.objective


def test_samples_lead_to_the_peak_of_all_the_ballots(monkeypatch):
    data = prepare(drawn(Point.random(8, 3, np.random.default_rng(1)), 20_000), Settings())
    whole, said = fit(data, 3, Settings(n_init=3)), []
    monkeypatch.setattr(race, "_SMALLEST_SAMPLE", 200)
    monkeypatch.setattr(race, "_PER_PARAMETER", 0)
    with progress.listening(said.append):
        sampled = fit(data, 3, Settings(n_init=8))
    assert len({text.split(", ")[1] for text in said if "a sample of" in text}) == 2
    assert sampled.converged
    assert sampled.log_likelihood == pytest.approx(whole.log_likelihood, abs=1e-4)


def test_a_bloc_of_one_long_ballot_converges():
    rows = [
        np.random.default_rng(seed).permutation(list("ABCDEFGHIJKLMNOPQRSTUVWX"))
        for seed in range(9)
    ]
    likelihood = likelihood_of(read_ballots([">".join(row) for row in rows]))
    steep = 0.5 ** np.argsort(rows[0])
    start = Point(np.array([0.9, 0.1]), np.array([np.full(24, 1 / 24), steep / steep.sum()]))
    run = emm.accelerated(likelihood, start, iterations=1000, tol=1e-7)
    assert run.converged
    assert run.point.worths.min() < 1e-99


@pytest.mark.parametrize("limit", [1, 2, 3, 35])
def test_one_number_of_iterations(cli, limit):
    options = ("--starts", 2, "--iterations", limit, "--time-limit", 0, "--no-near-rival")
    result = cli("fit", FULL, "-k", 4, *options, "--resamples", 0, "--details")
    assert re.findall(r"(\d+) iteration", result.stderr + result.stdout) == [str(limit)] * 2


def test_workers_count_back_from_the_cores():
    ballots = drawn(SEPARATED, 200)
    found = [
        PlackettLuceMixture(2, n_init=2, n_jobs=n_jobs, random_state=0).fit(ballots).log_likelihood_
        for n_jobs in (1, -1000)  # never fewer than one
    ]
    assert found[0] == found[1]


def test_long_work_writes_its_progress_to_a_log(cli, monkeypatch):
    options = ("fit", FULL, "-k", 3, "--json", "--no-near-rival")
    monkeypatch.setattr(common, "LOG_SECONDS", 0.01)
    result = cli(*options)
    assert re.search(r"^Fitting 3 components, start \d+ of 20 \(\d+ s\)$", result.stderr, re.M)
    assert len(json.loads(result.stdout)["weights"]) == 3


def test_killing_the_command_leaves_no_worker():
    endless = ("-k", "2", "--plain", "--iterations", "1000000000", "--workers", "2")
    command = psutil.Popen(
        [sys.executable, "-m", "plident", "fit", FULL, *endless], stderr=subprocess.DEVNULL
    )
    children = []
    try:
        while command.poll() is None and sum("Loky" in " ".join(c.cmdline()) for c in children) < 2:
            time.sleep(0.1)
            children = command.children()
        time.sleep(0.2)  # for the second worker to be told its task
        command.kill()
        assert command.wait() != 0
        deadline = time.monotonic() + 60
        while (alive := list(filter(is_alive, children))) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert children
        assert not alive
    finally:
        for process in filter(is_alive, [command, *children]):
            process.kill()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
