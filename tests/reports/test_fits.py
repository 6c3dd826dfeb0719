"""The report of a fit, and the table for the user's own paper."""

import re
import shlex

import numpy as np
import pytest
from msgspec.structs import replace

import plident
from plident.model.point import Point
from plident.reporting.estimates import Estimates
from plident.reporting.latex import formats
from plident.reporting.latex.estimates import floating_tables
from tests.conftest import ROOT

TOP3 = ROOT / "examples" / "ballots-top3.csv"
LONG_INTEGER = re.compile(r"\d{10}")
PLAIN = {r"\kern0pt{}": "", r"\cut{}": "", r"\textquotesingle{}": "'", "\\ ": " ", r"\_": "_"}
PLAIN |= {r"\textbackslash{}": "", r"\par\nopagebreak": "", "{[}": "[", "{]}": "]"}


def command_in(source):
    """The lines that a reader would type."""
    text = "\n".join(re.findall(r"^\\leavevmode (.*)", source, re.MULTILINE))
    for latex, plain in PLAIN.items():
        text = text.replace(latex, plain)
    return text


@pytest.fixture(scope="module")
def written(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "my fit.tex"
    options = ("--prior", 0.1, "--resamples", 20)
    cli("fit", TOP3, "-k", "1..2", "--starts", 2, "--seed", 3, *options, "--report", path)
    return path


def test_it_opens_with_the_answers_and_the_blocs(written):
    source = written.read_text(encoding="utf-8")
    body, appendix = source.split(r"\maketitle")[1].split(r"\appendix")
    assert re.findall(r"\\section\{(.*?)\}", body)[:2] == ["The answers", "The blocs"]
    for question in ("These numbers", "Nearby mixtures", "This size", "300 ballots"):
        assert f"\n{question} & " in body
    assert not LONG_INTEGER.search(body) and LONG_INTEGER.search(appendix)


def test_the_abstract_has_n_the_design_the_choice_of_k_and_the_test_of_fit(written):
    abstract = " ".join(written.read_text(encoding="utf-8").split(r"\end{abstract}")[0].split())
    facts = ("300 ballots", "top-3 ballots", "Of 1 and 2 components", "had the lowest BIC")
    for words in (*facts, "Gamma prior of shape 1.1", "resamples of the voters", "misplaces"):
        assert words in abstract
    assert not re.search(r"and \d+ more|Estimated\.", abstract)


def test_it_states_its_assumptions(written):
    body = " ".join(written.read_text(encoding="utf-8").split(r"\appendix")[0].split())
    assert all(words in body for words in ("are independent", "counts as worse", "as exact"))


def test_its_command_makes_it_again(cli, written):
    source = written.read_text(encoding="utf-8")
    written.unlink()
    assert cli(*shlex.split(command_in(source))[1:]).exit_code == 0
    assert written.read_text(encoding="utf-8") == source


def test_it_compiles_within_its_margins(tex, written):
    assert tex(written.read_text(encoding="utf-8"))[1] == []


def test_the_program_of_a_report_from_python_makes_it_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ballots, weights = plident.read_ballots(TOP3), np.linspace(0.5, 1.5, 300)
    model = plident.PlackettLuceMixture([1, 2], n_init=2, n_resamples=20)
    model.fit(ballots, sample_weight=weights)
    model.verify(near_rival=False)
    plident.report(model, "fit.tex")
    source = (tmp_path / "fit.tex").read_text(encoding="utf-8")
    (tmp_path / "fit.tex").unlink()
    exec(command_in(source), {"plident": plident, "ballots": ballots, "weights": weights})
    assert (tmp_path / "fit.tex").read_text(encoding="utf-8") == source
    assert "with survey weights" in source.split(r"\end{abstract}")[0]


def test_a_false_certificate_gets_no_report(tmp_path):
    forged = replace(plident.verify([1], [[2, 1]]), verdict=plident.Verdict.NOT_IDENTIFIABLE)
    with pytest.raises(plident.FalseCertificate):
        plident.report(forged, tmp_path / "report.tex")


def test_a_missing_pdf_is_a_warning(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.warns(UserWarning, match="was not written"):
        plident.report(plident.verify([1], [[2, 1]]), tmp_path / "report.pdf")
    assert (tmp_path / "report.tex").exists()


@pytest.mark.parametrize("make", [plident.report, plident.plot])
def test_what_cannot_be_reported_or_drawn(make, tmp_path):
    with pytest.raises(plident.InputError, match="PlackettLuceMixture"):
        make([0.5, 0.5], tmp_path / "out.pdf")
    with pytest.raises(ValueError, match="Call fit first"):
        make(plident.PlackettLuceMixture(), tmp_path / "out.pdf")


def test_the_table_compiles_in_a_plain_article(tex):
    rng = np.random.default_rng(0)
    awkward = ["R&D_50%", r"\input{x}", "[1]", "Ó Cuív", "a name that is long enough to be folded"]
    wide = Estimates(awkward, Point.random(5, 9, rng))
    long = Estimates([f"name {i}" for i in range(70)], Point.random(70, 2, rng))
    body = floating_tables(wide) + floating_tables(long)
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}"
    assert tex(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")[1] == []


def test_only_a_long_table_breaks_and_never_near_its_ends():
    short, long = (formats.table(["a", "b"], [["x", i] for i in range(n)]) for n in (30, 31))
    assert "longtable" not in short
    assert re.findall(r"x & (\d+) \\\\\n", long) == [str(i) for i in range(2, 28)]
