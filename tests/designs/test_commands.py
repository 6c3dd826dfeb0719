"""The options for designs, `plident plan`, and the answer's words."""

import json
from random import Random

import pytest

import plident
from plident import InputError
from tests.conftest import ROOT
from tests.mixtures import random_mixture

APA = ROOT / "examples/apa-k4.csv"


def test_the_certificate_states_its_design_and_verify_reads_it_back(cli, tmp_path):
    path = tmp_path / "proof.json"
    assert cli("verify", APA, "--offer", 2, "--repeats", 3, "--certificate", path).exit_code == 0
    stated = {"kind": "drawn", "offer": 2, "top": 1, "repeats": 3}
    assert json.loads(path.read_text("utf-8"))["design"] == stated
    assert json.loads(cli("verify", path, "--json").stdout)["design"] == stated
    assert "from pairs, 3 from each voter" in cli("check", path).stdout


def test_one_ballot_a_voter_is_a_design_like_any_other(cli):
    document = json.loads(cli("verify", APA, "--offer", 5, "--repeats", 1, "--json").stdout)
    assert document["design"] == {"kind": "drawn", "offer": 5, "top": 4, "repeats": 1}


def test_a_sampled_design_is_judged_from_its_file(cli, tmp_path):
    path = tmp_path / "pairs.csv"
    cli("sample", APA, "-n", 30, "--offer", 2, "--repeats", 12, "--output", path)
    assert cli("verify", APA, "--design", path).exit_code == 0
    assert cli("verify", APA, "--design", path, "--no-voter").exit_code == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--offer", 6], "cannot offer 6 of 5"),
        (["--repeats", 10**6], "past the limit"),
        (["--voter", "id"], "--design"),
        (["--partial", "subset"], "--design"),
        (["--design", ROOT / "examples/ballots.soc", "--top", 2], "Leave out --top"),
        (["--design", ROOT / "examples/ballots.soc"], "Name them alike"),
    ],
)
def test_a_design_that_cannot_be_is_refused(cli, options, cause):
    result = cli("verify", APA, *options)
    assert result.exit_code == 2 and cause in result.stderr


def test_a_plan_lists_the_usual_designs(cli):
    document = json.loads(cli("plan", "--m", 6, "--k", 3, "--json").stdout)
    found = {(d["offer"], d["top"], d["repeats"]): d["identifiable"] for d in document["designs"]}
    assert found[6, 1, 1] == found[2, 1, 1] == "almost_never"
    assert found[6, 2, 1] == found[2, 1, 3] == found[4, 3, 1] == "almost_always"
    assert found[6, 5, 1] == found[2, 1, 5] == "always"
    assert "not known" in cli("plan", "--m", 5, "--k", 4).stdout  # top 2, at its threshold


def test_a_plan_for_one_component_needs_the_binomial_number_of_voters():
    first, *_ = plident.plan({"weights": [1], "components": [[1, 1]]}).designs
    assert first.voters_needed == 385  # 1.96² · 0.25 / 0.05²
    assert "(380)" in plident.plan({"weights": [1], "components": [[1, 1]]})._repr_html_()


@pytest.mark.parametrize("size", [{}, {"m": 4}, {"m": 10**6, "k": 2}, {"m": 4, "k": 0}])
def test_a_plan_needs_a_size_within_the_limits(size):
    with pytest.raises(InputError):
        plident.plan(**size)


def answer(cli, table, *options):
    """From the verdict on, and on one line."""
    paragraphs = cli("verify", "-", *options, stdin=table).stdout.split("\n\n")
    return " ".join(" ".join(paragraphs[2:]).split())


def as_table(mixture):
    rows = [list(row) for row in mixture.worths]
    return json.dumps({"weights": list(map(str, mixture.weights)), "components": rows})


def test_an_ordinary_undecided_mixture_is_almost_surely_identifiable(cli):
    text = answer(cli, as_table(random_mixture(5, 9, Random(1))))
    assert text.startswith("Almost surely identifiable, though undecided")
    assert "No method reaches 9 components on 5 alternatives; " in text
    assert "up to 23 components" in text


def test_ties_withdraw_that_headline(cli):
    rows = [[*row[:4], row[3]] for row in random_mixture(5, 8, Random(1)).worths]
    text = answer(cli, json.dumps({"weights": list(range(1, 9)), "components": rows}))
    assert text.startswith("Undecided")


def test_the_next_step_is_one_that_works(cli):
    mixture = random_mixture(7, 8, Random(1))
    text = answer(cli, as_table(mixture), "--top", 3)
    fewer = int(text.split(" would be decided")[0].split()[-1])
    places = int(text.split("from ballots of ")[1].split()[0])
    assert plident.verify(mixture, top=places).verdict == "identifiable"
    assert fewer >= 2 and "Undecided." in text


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["0.6,0.4,0.3,0.2,0.1", "0.4,0.1,0.2,0.3,0.4"], "Every mixture that rounds"),
        (["0.6,0.4,0.3,0.2,0.1", "0.4,0.3,0.3,0.2,0.2"], "Almost every mixture that rounds"),
        (["0.2,0.2,0.4,0.4,0.0", "0.8,0.6,0.2,0.2,<0.1"], "A printed zero may be a true one"),
    ],
)
def test_the_answer_speaks_of_the_numbers_behind_the_rounding(cli, rows, words):
    assert words in answer(cli, "\n".join(["weight,A,B,C,D", *rows]))


def test_at_the_threshold_the_rounding_box_is_sampled(cli):
    text = answer(cli, "weight,A,B,C\n0.76,0.12,0.01,0.87\n0.24,0.42,0.13,0.44")
    assert text.startswith("Identifiable.")
    assert 0 < int(text.split(" of 40 random mixtures")[0].split()[-1]) < 40


def test_replaced_zeros_are_in_the_headline_the_abstract_and_the_notebook(cli, tmp_path):
    table = "weight,A,B,C,D\n0.2,0.20,0.40,0.40,0.00\n0.8,0.60,0.20,0.20,<0.01"
    (tmp_path / "fit.csv").write_text(table, "utf-8")
    words = "Printed zeros were replaced"
    assert words in answer(cli, table, "--report", tmp_path / "proof.tex").split("No other")[0]
    assert words in (tmp_path / "proof.tex").read_text("utf-8").partition(r"\end{abstract}")[0]
    page = plident.verify(plident.read_mixture(tmp_path / "fit.csv"))._repr_html_()
    assert words in page and "Before rounding" in page


def test_a_range_of_k_gives_each_its_verdict(cli):
    result = cli("fit", ROOT / "examples/ballots.soc", "-k", "1..2", "--starts", 2, "--json")
    document = json.loads(result.stdout)
    assert [model["verdict"] for model in document["models"]] == ["identifiable"] * 2
    assert (document["local"], document["generic"]) == (True, True)


def test_a_stored_task_that_reaches_no_place_is_not_taken_for_a_full_ranking(cli, tmp_path):
    tasks = [{"offered": [0, 1, 2], "top": 0, "reach": 0}]
    design = {"kind": "listed", "tasks": tasks, "questionnaires": [[0]], "voters": [1]}
    document = {"weights": [1, 2], "components": [[1, 2, 3], [2, 1, 1]], "design": design}
    path = tmp_path / "mixture.json"
    path.write_text(json.dumps(document), encoding="utf-8")
    result = cli("verify", path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert '"design" does not fit' in result.stderr
