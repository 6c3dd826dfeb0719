import json
import re

import numpy as np
import pytest

from plident import PlackettLuceMixture, check, read_ballots, read_mixture
from tests.conftest import ROOT

TRUTH = ROOT / "examples" / "ballots-truth.json"
FULL = ROOT / "examples" / "ballots.soc"
QUICK = ("--starts", 3, "--resamples", 20, "--no-near-rival")
AWKWARD = ["Ó Cuív", "R&D_50%", r"\input{x}", "[bold]", "=1+1", r"$\frac$", 'a, "b"']


def parameter_file(path, names):
    worths = list(range(1, len(names) + 1))
    document = {"alternatives": names, "weights": [2, 1], "components": [worths, worths[::-1]]}
    path.write_text(json.dumps(document), "utf-8")
    return path


def test_bic_finds_the_three_blocs_of_the_example(cli):
    fit = json.loads(cli("fit", FULL, "-k", "2..4", *QUICK, "--json").stdout)
    truth = json.loads(TRUTH.read_text("utf-8"))
    assert [model["k"] for model in fit["models"]] == [2, 3, 4]
    errors = np.array(fit["precision"]["standard_errors"]["components"])
    assert (np.abs(np.subtract(fit["components"], truth["components"])) < 4 * errors).all()
    assert (fit["n"], fit["verdict"], fit["top"], fit["format"]) == (3000, "identifiable", None, 2)


def test_the_command_and_the_estimator_agree(cli):
    fit = json.loads(cli("fit", FULL, "-k", 2, *QUICK, "--seed", 5, "--json").stdout)
    model = PlackettLuceMixture(2, n_init=3, n_resamples=20, random_state=5)
    model.fit(read_ballots(FULL)).verify(near_rival=False)
    assert fit["components"] == model.components_.tolist()
    assert fit["precision"] == model.precision()


@pytest.mark.parametrize(("top", "verdict"), [(1, "not_identifiable"), (3, "identifiable")])
def test_verify_repeats_the_verdict_on_the_same_numbers(cli, tmp_path, top, verdict):
    ballots = cli("sample", TRUTH, "-n", 500, "--top", top).stdout
    output, proof = tmp_path / "fit.json", tmp_path / "proof.json"
    files = ("--output", output, "--certificate", proof)
    result = cli("fit", "-", "-k", 2, *QUICK, "--json", *files, stdin=ballots)
    fit, certificate = json.loads(result.stdout), json.loads(proof.read_text("utf-8"))
    again = json.loads(cli("verify", output, "--json").stdout)
    assert (result.exit_code, fit) == (0, json.loads(output.read_text("utf-8")))
    assert {(each["verdict"], each["top"]) for each in (fit, certificate, again)} == {
        (verdict, top)
    }
    assert certificate["mixture"] == again["mixture"]
    check(proof)


def test_a_fit_to_pairs_is_judged_as_pairs(cli, tmp_path):
    pairs = cli("sample", TRUTH, "-n", 300, "--top", 2).stdout
    options = ("--partial", "subset", "--output", tmp_path / "fit.json", "--details")
    text = cli("fit", "-", "-k", 2, *QUICK, *options, stdin=pairs).stdout
    assert "identifiable" in text and "the observed pairs" in text
    assert "was not on offer" in text
    assert "full rankings" not in text
    stored = json.loads((tmp_path / "fit.json").read_text("utf-8"))
    again = json.loads(cli("verify", tmp_path / "fit.json", "--json").stdout)
    assert (again["design"], again["verdict"]) == (stored["design"], stored["verdict"])
    del stored["design"]  # as the first release wrote it
    refusal = cli("verify", "-", stdin=json.dumps(stored))
    assert refusal.exit_code == 2 and "--design" in refusal.stderr


def test_the_stored_format_still_opens(cli):
    sample = ROOT / "tests" / "samples" / "fit-1.json"
    stored = json.loads(sample.read_text("utf-8"))
    again = json.loads(cli("verify", sample, "--json").stdout)
    assert (again["verdict"], again["top"]) == (stored["verdict"], 3)
    model = PlackettLuceMixture.from_mixture(read_mixture(sample))
    ballots = read_ballots(ROOT / "examples" / "ballots-top3.csv")
    assert model.score(ballots) * stored["n"] == pytest.approx(stored["log_likelihood"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--plain", "--iterations", 20], "plain EMM-20-1"),
        (["--prior", 0.5], "A Gamma prior of shape 1.5"),
        (["--method", "gmm", "--two-step"], "two-step GMM on 85 moments"),
        (["--method", "gmm", "--drop", "Parks"], "GMM on 20 moments"),
    ],
)
def test_the_method_is_named(cli, options, words):
    assert words in cli("fit", FULL, "-k", 2, *QUICK, *options, "--details").stdout


@pytest.mark.parametrize(
    "names", [AWKWARD, ["200", "203", "206"], ["NA", "a", "A", "{x}"], ["3", "1", "2"]]
)
@pytest.mark.parametrize("suffix", [".txt", ".soc"])
def test_sampled_names_come_back(cli, tmp_path, names, suffix):
    path = tmp_path / f"ballots{suffix}"
    cli("sample", parameter_file(tmp_path / "truth.json", names), "-n", 50, "--output", path)
    ballots = read_ballots(path)
    assert (set(ballots.alternatives), ballots.n) == (set(names), 50)
    assert not re.search(r'(^|,)"?=', path.read_text("utf-8"), re.MULTILINE)


def test_a_seed_repeats_a_sample(cli):
    first, same, other = (cli("sample", TRUTH, "-n", 9, "--seed", s).stdout for s in (1, 1, 2))
    assert first == same != other


def test_a_report_on_subsets_does_not_claim_full_rankings(cli, tmp_path):
    ballots, report = "first,second\nA,B\nB,C\nC,A\nB,A\n", tmp_path / "fit.tex"
    options = ("--rows", "ordering", "--partial", "subset", "--report", report)
    assert cli("fit", "-", "-k", 1, *options, stdin=ballots).exit_code == 0
    assert "The data are the observed pairs" in report.read_text("utf-8")
    assert "full rankings" not in report.read_text("utf-8")


def test_names_stay_text_in_the_table_the_plot_and_the_report(cli, tmp_path):
    ballots = cli("sample", parameter_file(tmp_path / "truth.json", AWKWARD), "-n", 200).stdout
    files = ("--plot", tmp_path / "fit.svg", "--report", tmp_path / "fit.tex", "--details")
    text = cli("fit", "-", "-k", "1..2", *QUICK, *files, stdin=ballots).stdout
    assert all(name in text for name in AWKWARD)
    picture = (tmp_path / "fit.svg").read_text("utf-8")
    assert r"$\frac$" in picture
    section = (tmp_path / "fit.tex").read_text("utf-8").partition(r"\appendix")[0]
    assert r"R\&D\_50\%" in section
    assert r"\input{x}" not in section


def test_verify_gives_standard_errors_for_a_sample_size(cli):
    text = cli("verify", TRUTH, "--sample-size", 1000, "--no-near-rival", "--details").stdout
    assert "1.96 standard errors for 1,000 ballots" in text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-k", "3..1"], "a range such as"),
        (["-k", "1..999"], "1 to 100"),
        (["-k", 1, "--plot", "fit.gif"], "End its name in .png"),
        (["-k", 1, "--report", "fit.doc"], ".tex or .pdf"),
        (["-k", 1, "--output", "BALLOTS"], "is an input"),
        (["-k", 1, "--rows", "ranking"], "holds orderings"),
        (["-k", 1, "--drop", "Zoo"], "No alternative is named 'Zoo'"),
        (["-k", 1, "--prior", "nan"], "prior is nan"),
        (["-k", 1, "--workers", 0], "workers"),
    ],
)
def test_bad_options(cli, tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "BALLOTS").write_bytes(FULL.read_bytes())
    result = cli("fit", "BALLOTS", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
