import json
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import msgspec
import pytest

from plident.certificate.cell import Status
from plident.checker.cell import check_cell
from plident.errors import FalseCertificate, MalformedCertificate
from plident.exploration import atlas
from plident.reporting.latex.output import find_engine
from tests.conftest import ROOT
from tests.exploration import brute

SAMPLES = sorted((ROOT / "tests" / "samples").glob("cell-*.json"))


@pytest.fixture(scope="module")
def made(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    outputs = ("--journal", folder / "journal", "--certificates", folder / "cells")
    result = cli("explore", "map", "--max-m", 6, "--workers", 1, "--json", *outputs)
    return folder, json.loads(result.stdout)


def certificate(made, name):
    return json.loads((made[0] / "cells" / f"{name}.json").read_text())


def test_it_reaches_one_below_the_factorial(made):
    bounds = made[1]["bounds"]
    assert [row["generic"] for row in bounds] == [1, 1, 5, 23, 119]
    assert [row["always"] for row in bounds] == [1, 1, 2, 2, 3]
    assert [row["paper_generic"] for row in bounds] == [1, 1, 2, 2, 2]
    unsettled = [(c["m"], c["k_from"], c["k_to"]) for c in made[1]["cells"] if not c["certificate"]]
    assert unsettled == [(6, 120, 120)]


def test_the_plan_covers_every_k_once():
    cells = atlas.plan(atlas.MAX_M)
    for before, after in pairwise(cells):
        if before.k_to is None:
            assert (after.m, after.k_from) == (before.m + 1, 1)
        else:
            assert (after.m, after.k_from) == (before.m, before.k_to + 1)
    assert atlas.Cell(7, 4, 719, Status.GENERIC) in cells
    assert [atlas.paper_bounds(m).generic for m in (7, 8, 9, 10)] == [2, 6, 6, 24]


def test_check_accepts_every_certificate(made, cli):
    paths = list((made[0] / "cells").iterdir())
    assert len(paths) == len(made[1]["cells"]) - 1
    for path in paths:
        assert cli("check", path).exit_code == 0


@pytest.mark.parametrize("name", ["m3-k2", "m4-k6"])
def test_a_witness_and_its_rival_agree_on_every_ranking(made, name):
    proof = certificate(made, name)["proof"]
    given, rival = (brute.distribution(**proof[key]) for key in ("mixture", "rival"))
    assert max(abs(rival[ranking] / given[ranking] - 1) for ranking in given) < 1e-35
    weights = [sorted(map(Fraction, proof[key]["weights"])) for key in ("mixture", "rival")]
    assert max(abs(a / b - 1) for a, b in zip(*weights, strict=True)) > 1e-4


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("m4-k1-2", {"k_to": 3}),
        ("m4-k1-2", {"k_to": None}),
        ("m4-k1-2", {"m": 3}),
        ("m4-k1-2", {"k_from": 3}),
        ("m4-k1-2", {"status": "open"}),
        ("m4-k1-2", {"status": "almost_every_has_rivals"}),
        ("m4-k3-5", {"status": "always_identifiable"}),
        ("m4-k3-5", {"status": "open_set_has_rivals"}),
        ("m4-k3-5", {"k_to": 6}),
        ("m4-k3-5", {"k_from": 5, "k_to": None}),
        ("m4-k3-5", {"m": 5}),
        ("m4-k6", {"k_from": 5}),
        ("m4-k6", {"status": "almost_every_has_rivals"}),
        ("m4-k6", {"status": "generically_identifiable"}),
        ("m4-k7-up", {"k_from": 6}),
        ("m4-k7-up", {"m": 5}),
        ("m4-k7-up", {"status": "generically_identifiable", "k_to": 7}),
    ],
)
def test_a_larger_claim_is_false(made, name, change):
    with pytest.raises(FalseCertificate):
        check_cell(certificate(made, name) | change)


def test_tampered_evidence_is_false(made):
    tangency = certificate(made, "m4-k3-5")
    tangency["proof"]["points"][0] = tangency["proof"]["points"][1]
    witness = certificate(made, "m3-k2")
    witness["proof"]["rival_proof"]["enclosure"]["centre"][0] = "0.25"
    for document in (tangency, witness):
        with pytest.raises(FalseCertificate):
            check_cell(document)


@pytest.mark.parametrize(
    "change", [{"format": 2}, {"m": 1}, {"m": 10**9}, {"k_from": 0}, {"top": 2}, {"proof": {}}]
)
def test_a_malformed_cell_is_refused(made, change):
    with pytest.raises(MalformedCertificate):
        check_cell(certificate(made, "m4-k1-2") | change)


def test_a_cell_with_no_proof_is_open():
    wish = atlas.Cell(4, 3, 7, Status.GENERIC)
    assert atlas.settle(wish) == msgspec.structs.replace(wish, status=Status.OPEN)


def test_the_stored_samples_stay_valid():
    documents = [json.loads(path.read_text()) for path in SAMPLES]
    assert {document["status"] for document in documents} == set(Status) - {Status.OPEN}
    for document in documents:
        assert f"m = {document['m']} alternatives" in check_cell(document)


def test_the_table_the_report_and_the_plot(made, cli):
    outputs = ("--report", "map.tex", "--plot", "map.svg")
    result = cli("explore", "map", "--journal", made[0] / "journal", *outputs)
    assert "4 ≤ k ≤ 119   generically identifiable" in result.stdout
    assert r"6 & $4 \le k \le 119$ & generically identifiable" in Path("map.tex").read_text()
    assert "2016 paper: generically identifiable" in Path("map.svg").read_text()


@pytest.mark.skipif(find_engine() is None, reason="TeX is not installed")
def test_the_report_compiles_cleanly(made, cli):
    result = cli("explore", "map", "--journal", made[0] / "journal", "--report", "map.pdf")
    assert "Warning" not in result.stderr
    assert Path("map.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "options",
    [
        ("--plot", "map.gif"),
        ("--report", "map.doc"),
        ("--report", "no/map.tex"),
        ("--plot", "map.pdf", "--report", "map.pdf"),
        ("--plot", "map.png", "--journal", "map.png"),
        ("--certificates", __file__),
        ("--max-m", 13),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, options):
    assert cli("explore", "map", *options).exit_code == 2
    assert not list(Path().iterdir())
