import json

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from plident import InputError, Mixture, PlackettLuceMixture, read_ballots
from plident.fitting.diagnosis import prepare
from plident.fitting.lengths import first_by_length, independence, length_warning
from plident.model.ballots import EMPTY, collect
from plident.model.point import Point
from plident.model.sampling import draw
from tests.fitting.brute import ballot_chance, contents

WRITE_INS = ["A>B>x", "A>x>y", "y>B>z", "B>A", "B=z>A", "A"]


def warnings(ballots):
    return " ".join(prepare(ballots, 0).warnings)


def test_apa_fails_the_test_of_length(shared):
    ballots = read_ballots(shared / "ballots" / "apa-1980.csv")
    assert "χ² = 178.5 on 12 degrees of freedom" in warnings(ballots)


def test_the_test_of_length_against_scipy():
    table = np.array([[30.0, 50, 0, 20], [45, 25, 0, 30], [0, 0, 0, 0]])
    expected = chi2_contingency(table[:2, [0, 1, 3]])
    assert independence(table) == pytest.approx((expected.statistic, 2, expected.pvalue))


def test_unrelated_lengths_seldom_warn_even_with_rare_names():
    rng, point, p_values = (
        np.random.default_rng(0),
        Point(np.ones(1), 0.5 ** np.arange(12.0)[None]),
        [],
    )
    for _ in range(300):
        orders = draw(point, 400, rng)[0]
        orders[np.arange(12) >= rng.geometric(0.5, (400, 1))] = EMPTY
        ballots = collect(orders, None, None, "abcdefghijkl")
        p_values.append(independence(first_by_length(ballots)).p_value)
    assert np.mean(np.less(p_values, 0.01)) < 0.03
    assert 0.4 < np.mean(p_values) < 0.6


def test_who_ranks_more_is_named_and_one_voter_counts_once(tmp_path):
    rows = [["A", ""]] * 40 + [["B", "C"]] * 40 + [["C", "A"]]
    lines = [f"{row[0]},{row[0]},{row[1]}" for row in rows]
    path = tmp_path / "ballots.csv"
    path.write_text("\n".join(["who,rank_1,rank_2", *lines]), encoding="utf-8")
    warning = length_warning(read_ballots([[name for name in row if name] for row in rows]))
    assert (
        "put B first rank 3.0 alternatives on average, and those that put A first rank 1.0"
        in warning
    )
    assert length_warning(read_ballots(path, voter="who")) is None


@pytest.mark.parametrize(
    ("rows", "partial"),
    [(["A>B", "B>C"] * 50, "top"), (["A>B", "B>C>A"] * 50, "subset"), (["A=B>C", "C=D"], "top")],
)
def test_no_test_of_length(rows, partial):
    assert length_warning(read_ballots(rows, partial=partial)) is None


def test_an_alternative_that_never_wins_is_set_aside():
    rows, names = ["A>B", "B>C", "C", "A=C"], list("AWBC")
    model = PlackettLuceMixture(alternatives=names).fit(rows)
    assert (model.alternatives_, model.unobserved_) == (("A", "B", "C"), ("W",))
    assert "Set aside, as no ballot puts them above another: W." in " ".join(model.notes_)
    with_next_to_0 = Mixture([1], [np.insert(model.components_[0], 1, 1e-12).tolist()], names)
    score = PlackettLuceMixture.from_mixture(with_next_to_0).score(rows)
    assert model.score(rows) == pytest.approx(score)
    assert PlackettLuceMixture(alternatives=names, prior=0.1).fit(rows).unobserved_ == ()


def test_san_francisco(cli, shared):
    result = cli("fit", shared / "ballots" / "san-francisco.toi", "-k", 1, "--json")
    assert json.loads(result.stdout)["unobserved"] == ["Write-In"]


def test_pooling_keeps_the_best_place_of_the_rare_names():
    pooled = read_ballots([*WRITE_INS, "C>A", "C>B", "C"]).pooled(3)
    rare = "3 rare names"
    assert pooled.alternatives == ("A", "B", "C", rare)
    assert set(contents(pooled)) >= {f"A>B>{rare}>C", f"A>{rare}", f"{rare}>B", f"B={rare}>A>C"}
    assert pooled.n == 9
    assert "Pooling shortened 2 ballots" in " ".join(pooled.notes)


def test_a_pool_ranks_like_one_alternative_with_its_worth():
    point = Point.random(4, 2, np.random.default_rng(0))
    pooled = Point(point.weights, np.add.reduceat(point.worths, [0, 1, 2], axis=1))
    ways = [[[a], [0]] for a in (2, 3)] + [[[2], [3], [0]], [[3], [2], [0]]]
    assert sum(ballot_chance(point, way) for way in ways) == pytest.approx(
        ballot_chance(pooled, [[2], [0]])
    )


@pytest.mark.parametrize(
    ("options", "least", "words"),
    [({"partial": "subset"}, 3, "every alternative on offer"), ({}, 99, "Pool at fewer")],
)
def test_what_cannot_be_pooled(options, least, words):
    with pytest.raises(InputError, match=words):
        read_ballots(WRITE_INS, **options).pooled(least)


def test_pooling_is_offered_for_minneapolis(cli, shared):
    path = shared / "ballots" / "minneapolis-write-ins.soi"
    assert "471 of the 477 alternatives" in warnings(read_ballots(path))
    result = cli("fit", path, "-k", 1, "--pool", 10, "--json")
    assert json.loads(result.stdout)["alternatives"][6:] == ["471 rare names"]
    assert "--pool" not in result.stderr
