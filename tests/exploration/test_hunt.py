import json
import random
from itertools import combinations

import numpy as np
import pytest

from plident.exploration import hunt, pools
from plident.exploration.descent import Landscape
from plident.exploration.screen import Screen
from tests.exploration import brute


@pytest.fixture
def run(cli):
    def run(m, k, rounds, *more):
        options = ("--m", m, "--k", k, "--rounds", rounds, "--workers", 1, "--json")
        return json.loads(cli("explore", "hunt", *options, *more).stdout)

    return run


def assert_examples_are_rivals(document):
    for family in document["families"]:
        sides = [(side["weights"], side["components"]) for side in family["example"]]
        assert [len(weights) for weights, _ in sides] == family["sides"]
        brute.assert_rivals(*sides, document["top"])


def shapes(document):
    return {(family["form"], *family["sides"]) for family in document["families"]}


@pytest.mark.parametrize(("k", "form"), [(2, "(a, b, b)"), (3, "(a, b, b, b, b)")])
def test_it_rediscovers_theorem_1(run, k, form):
    document = run(2 * k - 1, k, 1)
    assert (form, k, k) in shapes(document)
    assert_examples_are_rivals(document)


def test_it_rediscovers_two_tied_pairs(run):
    document = run(4, 3, 2)
    assert ("(a, a, b, b)", 3, 3) in shapes(document)
    assert_examples_are_rivals(document)


def test_at_m_2k_it_reports_what_it_tried(run, cli):
    document = run(4, 2, 1, "--journal", "kept")
    assert document["families"] == []
    assert [effort["strategy"] for effort in document["tried"]] == list(hunt.STRATEGIES)
    assert sum(effort["sets"] for effort in document["tried"]) > 100_000
    assert document["tried"][-1]["smallest_singular_value"] > 1e-9
    shown = cli("explore", "hunt", "--m", 4, "--k", 2, "--rounds", 1, "--journal", "kept").stdout
    assert shown.startswith("No hit.")
    assert "the independence theorem proves" in shown


def test_short_ballots_have_hits_at_m_2k(run):
    document = run(4, 2, 1, "--top", 2)
    assert ("(a, b, b, b)", 2, 2) in shapes(document)
    assert_examples_are_rivals(document)


@pytest.mark.parametrize(("m", "k"), [(2, 1), (2, 2)])
def test_the_smallest_cases(run, m, k):
    assert bool(run(m, k, 2)["families"]) == (m < 2 * k)


def test_the_screen_misses_no_dependent_set():
    pool = pools.grid(3, 1, random.Random(0))[:12]
    screen = Screen(pool, 4, None, random.Random(0))
    suspects = {
        frozenset(points)
        for anchors in combinations(range(len(pool)), 2)
        for points in screen.suspects(anchors)[1]
    }
    dependent = {frozenset(four) for four in combinations(pool, 4) if brute.rank(four) < 4}
    assert dependent
    assert suspects == dependent


def test_the_descent_alone_finds_exact_hits():
    trials = (hunt.Trial(4, 3, None, 0, "descent", turn) for turn in range(60))
    hit = next(hit for trial in trials for hit in hunt.attempt(trial).hits)
    brute.assert_rivals(*((side.weights, side.components) for side in (hit.first, hit.second)))


def test_the_barrier_outgrows_a_collision():
    landscape = Landscape(4, 4, None, random.Random(0))
    logs = np.random.default_rng(0).normal(size=(4, 4))
    lengths = []
    for gap in (1e-2, 1e-4):
        logs[1] = logs[0] + gap * np.arange(4)
        lengths.append(np.linalg.norm(landscape.residuals(logs.ravel())))
    assert lengths[1] > 10 * lengths[0]


def test_every_tie_pattern_has_a_turn():
    # There are 11 partitions of 6, and all alternatives tied leaves only one component.
    assert len(set(pools.tie_patterns(6))) == 10
    assert all(sum(sizes) == 6 for sizes in pools.tie_patterns(6))


@pytest.mark.parametrize("options", [("--m", 1, "--k", 2), ("--m", 4, "--k", 13), ("--m", 4)])
def test_bad_sizes_are_refused(cli, options):
    assert cli("explore", "hunt", *options).exit_code == 2
