"""Random mixtures, through the whole of `verify`, `sample` and `fit`."""

import json
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import plident
from plident.fitting import distance
from plident.model.point import Point

DESIGNS = [(), ("--top", 2), ("--offer", 3), ("--offer", 2, "--repeats", 4)]


@st.composite
def mixtures(draw):
    m, k = draw(st.integers(3, 5)), draw(st.integers(1, 4))
    row = st.lists(st.integers(1, 20), min_size=m, max_size=m)
    return {
        "weights": draw(st.lists(st.integers(1, 5), min_size=k, max_size=k)),
        "components": draw(st.lists(row, min_size=k, max_size=k)),
    }


@settings(max_examples=8, phases=[Phase.generate])
@given(mixtures(), st.sampled_from(DESIGNS), st.sampled_from([30, 100, 2000]))
def test_every_command_ends_with_a_checked_answer(cli, mixture, design, n):
    with tempfile.TemporaryDirectory() as folder:
        names = ("mixture.json", "ballots.csv", "proof.json")
        source, ballots, proof = (Path(folder, name) for name in names)
        source.write_text(json.dumps(mixture), encoding="utf-8")
        hasty = ("--time-limit", 0.2, "--certificate", proof)

        assert cli("verify", source, *design, "--sample-size", n, *hasty).exit_code in (0, 3, 4)
        assert plident.check(proof)
        assert json.loads(proof.read_text(encoding="utf-8"))["near_rival"]["deviance"] <= 3.84

        assert cli("sample", source, *design, "-n", n, "--output", ballots).exit_code == 0
        reading = ("--voter", "voter") if "--repeats" in design else ()
        reading += ("--partial", "top") if "--top" in design else ()  # two names may be a pair
        k = len(mixture["weights"])
        quick = ("--starts", 2, "--prior", 0.01, "--resamples", 20)
        fitted = cli("fit", ballots, *reading, "-k", k, *quick, *hasty)
        assert fitted.exit_code == 0
        assert plident.check(proof)


def test_a_near_rival_with_a_vanishing_weight():
    rows = [(3, 7, 13, 15, 8), (1, 14, 10, 13, 4), (9, 17, 17, 7, 13), (2, 16, 6, 7, 19)]
    certificate = plident.verify([3, 5, 4, 5], rows, sample_size=100)
    assert plident.check(certificate)
    assert certificate.near_rival.distance > 0.1


@pytest.mark.parametrize("mass", 10.0 ** np.arange(-9, -5, 0.25))
def test_transport_of_a_tiny_mass(mass):
    given_ = Point(np.array([0.5, 0.3, 0.2]), np.eye(3))
    rival = Point(np.array([1 - 2 * mass, mass, mass]), np.eye(3))
    assert distance.transport(given_, rival).distance == pytest.approx(0.5 - 2 * mass, abs=1e-6)


def test_a_solver_that_fails_leaves_a_lower_bound(monkeypatch):
    first, second = (Point.random(4, 3, np.random.default_rng(seed)) for seed in (0, 1))
    true = distance.transport(first, second).distance
    monkeypatch.setattr(distance, "linprog", lambda *_, **__: SimpleNamespace(success=False))
    assert 0 < distance.transport(first, second).distance <= true
