import json
import os
import subprocess
import sys
from random import Random

import numpy as np
import pandas as pd
import pytest

import plident
from plident.methods.table import METHODS
from tests.conftest import ROOT
from tests.mixtures import random_mixture

APA = ROOT / "examples/apa-k4.csv"
FILMS = ROOT / "examples/three-films-k2.json"
KEYS = {"format", "verdict", "mixture", "top", "local", "generic", "rival", "evidence", "notes"}


def test_json_is_the_certificate_and_nothing_else(cli, tmp_path):
    result = cli("verify", FILMS, "--json", "--certificate", tmp_path / "c.json")
    assert result.exit_code == 3
    assert set(json.loads(result.stdout)) == {*KEYS, "design"}
    assert (tmp_path / "c.json").read_text("utf-8") == result.stdout
    assert "not identifiable" in cli("check", tmp_path / "c.json").stdout


def test_a_rival_is_shown_beside_the_mixture(cli):
    short, text = (cli("verify", FILMS, *options).stdout for options in ([], ["--details"]))
    for phrase in ("Not identifiable", "rival 1", "0.0752", "more alternatives"):
        assert phrase in " ".join(short.split()) and phrase in text
    assert "isolated" in text and "exact ties" not in text


def test_a_rival_that_rests_on_ties_asks_for_more_digits(cli):
    text = cli("verify", "-", stdin="weight,A,B,C\n0.5,0.25,0.25,0.5\n0.5,0.1,0.1,0.8").stdout
    assert "ties (among A, B)" in text
    assert "more digits" in text
    assert "continuum" in text


def test_short_ballots_are_told_to_be_longer(cli):
    result = cli("verify", APA, "--top", 1)
    assert result.exit_code == 3
    assert "longer ballots" in result.stdout
    assert "top-1 ballots" in " ".join(result.stdout.split())


def test_undecided_says_what_is_known(cli):
    five = {"weights": [1, 2, 3, 4, 5], "components": random_mixture(5, 5, Random(0)).worths}
    result = cli("verify", "-", "--top", 3, "--details", stdin=json.dumps(five))
    assert result.exit_code == 4
    for phrase in ("Undecided", "Nearby mixtures   No rival", "Almost every", "starts found no"):
        assert phrase in result.stdout
    assert "--time-limit" in cli("verify", APA, "--time-limit", 0).stdout


def test_a_smaller_mixture_is_announced_first(cli):
    result = cli("verify", "-", stdin="weight,A,B,C\n1,1,2,3\n1,2,4,6\n0,5,1,1")
    assert result.stdout.startswith("1 bloc on 3 alternatives. The table as written has too many")
    assert result.exit_code == 0


def test_names_stay_text(cli):
    names = ["Ó Cuív", "R&D_50%", r"\input{x}", "[bold]", "=1+1", ":smile:", "\x1b[2J"]
    document = {"alternatives": names, "weights": [1], "components": [[1, 2, 3, 4, 5, 6, 7]]}
    text = cli("verify", "-", "--details", stdin=json.dumps(document)).stdout
    assert all(name in text for name in names[:-1])
    assert "\x1b" not in text


def test_a_fit_to_short_ballots_keeps_its_top(cli):
    fit = {"weights": [2, 15], "components": [[1, 1, 1, 1], [3, 1, 1, 1]], "top": 2}
    assert cli("verify", "-", stdin=json.dumps(fit)).exit_code == 3
    assert cli("verify", "-", "--top", 3, stdin=json.dumps(fit)).exit_code == 0
    subsets = cli("verify", "-", stdin=json.dumps(fit | {"top": None, "observed": "subsets"}))
    assert subsets.exit_code == 2


def test_an_input_is_never_overwritten(cli, tmp_path):
    table = tmp_path / "fit.csv"
    table.write_text(APA.read_text("utf-8"), "utf-8")
    link = tmp_path / "link"
    (link.symlink_to if os.name == "posix" else link.hardlink_to)(table)
    for output in (table, link, tmp_path, tmp_path / "missing/c.json"):
        assert cli("verify", table, "--certificate", output).exit_code == 2
    assert table.read_text("utf-8") == APA.read_text("utf-8")


@pytest.mark.parametrize(
    "arguments", [("missing.csv",), (APA, "--top", 0), (APA, "--time-limit", "nan"), (APA, APA)]
)
def test_bad_usage_exits_with_2(cli, arguments):
    assert cli("verify", *arguments).exit_code == 2


def test_an_interrupt_stops_cleanly(cli, monkeypatch):
    def interrupt(*_args, **_options):
        raise KeyboardInterrupt

    monkeypatch.setattr("plident.api.decide", interrupt)
    result = cli("verify", APA)
    assert (result.exit_code, result.stderr) == (130, "Interrupted.\n")


def libraries_loaded(*arguments):
    code = (
        "import sys; from plident.cli.main import main\n"
        "try: main()\n"
        "except SystemExit: print(*sorted({name.split('.')[0] for name in sys.modules}))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, *arguments], encoding="utf-8")
    return set(output.splitlines()[-1].split())


def test_verify_imports_no_slow_library(tmp_path):
    watched = {"flint", "sympy", "scipy", "matplotlib", "networkx", "jinja2", "joblib"}
    assert libraries_loaded("verify", APA) & watched == {"flint"}
    with_report = libraries_loaded("verify", APA, "--report", tmp_path / "proof.tex")
    assert with_report & watched == {"flint", "jinja2"}


def test_the_library_takes_what_people_have(capsys):
    weights, rows = [0.31, 0.69], [[0.4, 0.3, 0.2, 0.1], [0.1, 0.2, 0.3, 0.4]]
    frame = pd.DataFrame(rows, columns=["a1", "a2", "a3", "a4"])
    labelled = frame.assign(weight=weights)
    expected = plident.verify(weights, rows)
    assert expected.verdict is plident.Verdict.IDENTIFIABLE
    assert expected.mixture.weights == ("31/100", "69/100")
    for arguments in [
        (np.array(weights), np.array(rows)),
        (np.float32(weights), np.float32(rows)),
        (np.array(weights), np.array(rows).T),
        (["31%", "69/100"], [["4", 3, 2, 1], (1, 2, 3, 4)]),
        (pd.Series(weights), frame),
        (weights, frame.T),
        (labelled,),
        (labelled.reset_index(),),
        (labelled.assign(cluster=[1, 2]),),
        (pd.Series(weights)[::-1], frame),
        (labelled.T,),
        (labelled.T.reset_index(),),
        ({"weights": weights, "components": rows},),
        (plident.Mixture(weights, rows),),
    ]:
        assert plident.verify(*arguments) == expected
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("arguments", "options", "phrase"),
    [
        (([1],), {}, "components are missing"),
        (([1], [[1, float("nan")]]), {}, "component 1, worth 2"),
        (([1], [[1, None]]), {}, "not a number"),
        (([1, 1], [[1, 2]]), {}, "2 weights for 1 components"),
        (([1], []), {}, "at least 2 alternatives"),
        (([1], [[1, 2]]), {"top": 0}, "top is 0"),
        (([1], [[1, 2]]), {"time_limit": -1}, "time_limit"),
        (([1], [[1, 2]]), {"alternatives": ["A", "A"]}, "both named"),
        (([1], [[1, 10**5000]]), {}, "digits"),
        (([1], [[1] * 5001]), {}, "past the limit"),
    ],
)
def test_the_library_refuses_bad_input(arguments, options, phrase):
    with pytest.raises(plident.InputError, match=phrase):
        plident.verify(*arguments, **options)


def test_every_exported_name_exists():
    assert all(getattr(plident, name).__doc__ for name in plident.__all__)


def test_the_time_is_said_to_run_out_only_if_it_did(cli, monkeypatch):
    monkeypatch.setattr("plident.methods.flattening._SECONDS_A_UNIT", 1e6)
    monkeypatch.setattr("plident.methods.spans.peeling.PRIMES", ())
    quick = [method for method in METHODS if not method.is_slow]
    monkeypatch.setattr("plident.methods.ladder.METHODS", quick)
    result = cli("verify", APA, "--details")
    assert "time ran out" not in result.stdout and "A step needs more time" in result.stdout
    assert "Nearby mixtures   No rival" in result.stdout and "starts found no" in result.stdout
    assert "time ran out" in cli("verify", APA, "--time-limit", 0).stdout
