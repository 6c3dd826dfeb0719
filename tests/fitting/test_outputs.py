"""Outputs are checked before the work, and the program stops cleanly."""

import os
import shlex
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.reports.test_fits import command_in

FULL, APA = (ROOT / "examples" / name for name in ("ballots.soc", "apa-k4.csv"))
OUTPUTS = [
    *(("fit", FULL, f"--{name}", ".json") for name in ("output", "certificate")),
    *(("fit", FULL, f"--{name}", ".csv") for name in ("table", "memberships")),
    ("fit", FULL, "--plot", ".png"),
    ("fit", FULL, "--figure", "k", ".png"),
    ("fit", FULL, "--report", ".tex"),
    ("verify", APA, "--certificate", ".json"),
    ("verify", APA, "--report", ".tex"),
]


@pytest.mark.parametrize("words", OUTPUTS, ids=lambda words: f"{words[0]} {words[2]}")
@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing/x{}", "does not exist"), ("x" * 300 + "{}", "Cannot write"), ("-", 'cannot be "-"')],
    ids=["folder", "name", "dash"],
)
def test_an_output_that_cannot_be_written_stops_it_before_the_work(
    cli, tmp_path, monkeypatch, words, name, cause
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("plident.cli.fit.ballots_from", None)
    monkeypatch.setattr("plident.cli.verify.judge", None)
    result = cli(*words[:-1], name.format(words[-1]))
    assert (result.exit_code, os.listdir()) == (2, []) and cause in result.stderr


def test_a_figure_that_the_fit_lacks_loses_nothing_else(cli, tmp_path):
    files = ("--figure", "lengths", tmp_path / "x.png", "--output", tmp_path / "fit.json")
    result = cli("fit", FULL, "-k", 1, "--resamples", 0, *files)
    assert "was not written" in result.stderr and os.listdir(tmp_path) == ["fit.json"]


def test_ctrl_c_while_the_command_line_is_imported():
    code = (
        "import runpy, signal, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'click'"
        " and signal.raise_signal(signal.SIGINT))\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "runpy.run_module('plident', run_name='__main__')"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    assert (result.returncode, result.stderr) == (130, "Interrupted.\n")


def test_the_command_in_a_report_of_verify_makes_it_again(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, report = tmp_path / "my table.csv", tmp_path / "r.tex"
    table.write_text("weight,A,B,C,D\n3,4,3,2,1\n2,1,2,3,4\n", "utf-8")
    cli("verify", table.name, "--top", 3, "--rename", "A=Ann Lee", "--report", report.name)
    source = report.read_text("utf-8")
    report.unlink()
    words = shlex.split(command_in(source))
    assert words[:3] == ["plident", "verify", table.name] and cli(*words[1:]).exit_code == 0
    assert report.read_text("utf-8") == source
