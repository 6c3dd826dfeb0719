import json
import re
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import factorial, perm
from pathlib import Path

import msgspec
import pytest

from plident.certificate.cell import Status
from plident.checker.cell import check_cell
from plident.errors import FalseCertificate
from plident.exploration import atlas
from plident.reporting.latex.output import find_engine
from tests.exploration import brute


@pytest.fixture(scope="module")
def made(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    outputs = ("--journal", folder / "journal", "--certificates", folder / "cells")
    result = cli("explore", "map", "--max-m", 6, "--workers", 1, "--json", *outputs)
    return folder, json.loads(result.stdout)


@pytest.fixture(scope="module")
def large(made):
    """The command for the largest map, which resumes from the small one."""
    return "explore", "map", "--max-m", 100, "--workers", 1, "--journal", made[0] / "journal"


def certificate(made, name):
    return json.loads((made[0] / "cells" / f"{name}.json").read_text("utf-8"))


def test_it_reaches_one_below_the_factorial(made):
    assert made[1]["format"] == 3 and made[1]["top"] is None
    bounds = made[1]["bounds"]
    assert [row["generic"] for row in bounds] == [1, 1, 5, 23, 119]
    assert [row["always"] for row in bounds] == [1, 1, 2, 2, 3]
    assert [row["paper_generic"] for row in bounds] == [1, 1, 2, 2, 2]
    unsettled = [(c["m"], c["k_from"], c["k_to"]) for c in made[1]["cells"] if not c["certificate"]]
    assert unsettled == [(6, 120, 120)]


@pytest.mark.parametrize("top", [None, 1, 2, 3, 50])
def test_the_plan_covers_every_k_once_and_leaves_only_the_threshold(top):
    cells = atlas.plan(atlas.MAX_M, top)
    for before, after in pairwise(cells):
        if before.k_to is None:
            assert (after.m, after.k_from) == (before.m + 1, 1)
        else:
            assert (after.m, after.k_from) == (before.m, before.k_to + 1)
    for cell in cells:
        places = min(top or cell.m, cell.m - 1)
        if cell.status is Status.OPEN:
            assert cell.k_from == cell.k_to == perm(cell.m - 1, places - 1)
        if cell.status is Status.ALWAYS:
            fits = [k for k in range(1, cell.m) if 2 * k <= cell.m and 2 * k - 1 <= places]
            assert cell.k_to == max(fits)


def test_the_papers_bounds():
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


def test_tampered_evidence_is_false(made):
    tangency = certificate(made, "m4-k3-5")
    tangency["proof"]["points"][0] = tangency["proof"]["points"][1]
    witness = certificate(made, "m3-k2")
    witness["proof"]["rival_proof"]["enclosure"]["centre"][0] = "0.25"
    for document in (tangency, witness):
        with pytest.raises(FalseCertificate):
            check_cell(document)


def test_a_cell_with_no_proof_is_open():
    wish = atlas.Cell(4, 3, 7, Status.GENERIC, None)
    assert atlas.settle(wish) == msgspec.structs.replace(wish, status=Status.OPEN)


def test_it_runs_to_100_with_exact_counts(cli, large):
    document = json.loads(cli(*large, "--json", "--certificates", "cells").stdout)
    assert (document["format"], document["top"]) == (3, None)
    assert document["bounds"][8]["generic"] == 362_879
    assert document["bounds"][-1]["generic"] == str(factorial(99) - 1)
    still_open = [
        (c["m"], int(c["k_from"]), int(c["k_to"]))
        for c in document["cells"]
        if not c["certificate"]
    ]
    assert still_open == [(m, factorial(m - 1), factorial(m - 1)) for m in range(6, 101)]
    for name in ("m6-k4-119", "m7-k4-719", "m7-k721-up"):
        assert json.loads(Path(f"cells/{name}.json").read_text("utf-8"))["format"] == 3
    assert len(list(Path("cells").iterdir())) == len(document["cells"]) - len(still_open)
    assert cli("check", "cells/m100-generically_identifiable.json").exit_code == 0


def test_short_ballots(cli):
    options = ("--max-m", 5, "--top", 2, "--workers", 1, "--journal", "journal")
    document = json.loads(cli("explore", "map", *options, "--json", "--certificates", ".").stdout)
    assert (document["format"], document["top"]) == (3, 2)
    assert [row["generic"] for row in document["bounds"]] == [1, 1, 2, 3]
    assert [row["paper_generic"] for row in document["bounds"]] == [1, 1, None, None]
    assert json.loads(Path("m3-k2.json").read_text("utf-8"))["format"] == 3
    assert "On top-2 ballots of m = 5" in cli("check", "m5-top2-k2-3.json").stdout
    assert "paper" not in cli("explore", "map", *options).stdout

    proof = json.loads(Path("m4-top2-k3.json").read_text("utf-8"))["proof"]
    given, rival = (brute.distribution(**proof[key]) for key in ("mixture", "rival"))
    gaps = Counter()
    for ranking in given:
        gaps[ranking[:2]] += given[ranking] - rival[ranking]
    assert max(map(abs, gaps.values())) < 1e-35
    assert max(abs(given[ranking] - rival[ranking]) for ranking in given) > 1e-12


def test_the_table_the_report_and_the_plot(cli, large):
    result = cli(*large, "--report", "map.tex", "--plot", "map.svg")
    rows = [re.split(" {3,}", line.strip()) for line in result.stdout.splitlines()]
    assert ["6", "1 to 3", "4 to 119", "120", "from 121", "2"] in rows
    assert ["100", "1 to 50", "51 to 99! − 1", "99!", "from 99! + 1", "49!"] in rows
    assert "For m = 7 to 100, that is by the threshold theorem." in result.stdout
    assert "100 & 1 to 50 & 51 to 99! $-$ 1 &  & 99! &" in Path("map.tex").read_text("utf-8")
    assert "2016 paper: generically identifiable" in Path("map.svg").read_text("utf-8")


@pytest.mark.skipif(find_engine() is None, reason="TeX is not installed")
def test_the_report_compiles_cleanly(cli, large):
    result = cli(*large, "--report", "map.pdf")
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
        ("--max-m", 101),
        ("--top", 0),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, options):
    assert cli("explore", "map", *options).exit_code == 2
    assert not list(Path().iterdir())
