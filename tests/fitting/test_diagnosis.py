import json

import numpy as np
import pytest

from plident import InputError, Mixture, PlackettLuceMixture, read_ballots
from plident.fitting.diagnosis import prepare
from plident.fitting.settings import Settings
from plident.model.point import Point
from tests.fitting.brute import ballot_chance, contents

WRITE_INS = ["A>B>x", "A>x>y", "y>B>z", "B>A", "B=z>A", "A"]


def warnings(ballots):
    return " ".join(prepare(ballots, Settings()).warnings)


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
