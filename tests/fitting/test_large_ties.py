"""The integral for a large tie, against exact values."""

import json
from fractions import Fraction
from itertools import product
from math import comb, log, prod

import numpy as np
import pytest

from plident import read_ballots
from plident.fitting.ties import tie_scores


def exact_log_probability(rates, sizes):
    """By inclusion and exclusion, for groups of equal worth. The rest have the worth 1."""
    total = Fraction(0)
    for late in product(*(range(size + 1) for size in sizes)):
        ways = prod(map(comb, sizes, late)) * (-1) ** sum(late)
        total += ways / (1 + sum(n * rate for n, rate in zip(late, rates, strict=True)))
    return log(total.numerator) - log(total.denominator)


@pytest.mark.parametrize("sizes", [(3, 2), (5, 4), (20, 10), (100, 3), (500, 1), (1999, 0)])
@pytest.mark.parametrize("rates", ["1 1", "1/1000 1/50", "1/10 30", "5 2", "300 40", "100000 1/9"])
def test_the_probability_is_exact_to_seven_digits(sizes, rates):
    rates = list(map(Fraction, rates.split()))
    worths = np.append(np.repeat(np.array(rates, float), sizes), 1)
    found, _ = tie_scores(worths[:, None], sum(sizes))
    assert found[0] == pytest.approx(exact_log_probability(rates, sizes), abs=1e-7)


@pytest.mark.parametrize("size", [9, 60, 700])
def test_the_slopes_are_those_of_the_probability(size):
    rng = np.random.default_rng(size)
    logs, step = rng.normal(size=(2, size + 20, 1))
    ahead, behind = (tie_scores(np.exp(logs + h * step), size)[0] for h in (1e-5, -1e-5))
    slopes = tie_scores(np.exp(logs), size)[1]
    assert (slopes * step).sum() == pytest.approx((ahead - behind)[0] / 2e-5, rel=1e-5)


def test_a_wide_tie_for_first_place_is_fitted(cli, tmp_path):
    """Each set of 9 out of 11 leads once, so the worths are equal."""
    rests = [(a, b) for a in range(1, 12) for b in range(1, a)]
    ties = [",".join(str(i) for i in range(1, 12) if i not in rest) for rest in rests]
    path = tmp_path / "votes.toi"
    path.write_text("".join(f"2: {{{tie}}}\n" for tie in ties), "utf-8")
    assert read_ballots(path).n == 110
    fit = json.loads(cli("fit", path, "-k", 1, "--json").stdout)
    assert fit["log_likelihood"] == pytest.approx(-110 * log(55))
