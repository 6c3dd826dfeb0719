"""The user's names for alternatives and blocs reach every output."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

import plident
from plident import read_ballots
from plident.reporting.labels import shortened
from tests.conftest import ROOT
from tests.fitting.planted import LENGTHS, PLACES, fitted, voters

TABLE = voters(100, lengths=LENGTHS, slope=0.06).replace("A", "Oldname")
LABELS = ("--rename", "Oldname=Newname", "--bloc-names", "Greens,Reds")
NUMBERED = re.compile(r"\b[Bb]locs? \d")


def test_in_every_output_of_a_fit(cli, tmp_path):
    files = {"output": "f.json", "table": "t.csv", "memberships": "m.csv", "plot": "p.svg"}
    files |= {"report": "r.tex", "certificate": "c.json"}
    options = [f"--{key}={tmp_path / name}" for key, name in files.items()]
    for kind in ("lengths", "covariates", "fit"):
        options += ["--figure", kind, tmp_path / f"{kind}.svg"]
    quick = ("-k", 2, "--starts", 2, "--resamples", 20, "--covariate", "age", *LABELS)
    ballots = TABLE[[*PLACES, "age"]].to_csv(index=False)
    runs = [
        cli("fit", "-", *quick, *options, stdin=ballots),
        cli("fit", "-", *quick, "--details", "--table", tmp_path / "t.tex", stdin=ballots),
    ]
    texts = {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()}
    texts["r.tex"] = texts["r.tex"].replace("Oldname=", "")  # of the command
    texts |= {f"run {i}": run.stderr + run.stdout for i, run in enumerate(runs)}
    assert len(texts) == 12 and plident.check(texts["c.json"])
    for name, text in texts.items():
        assert "Oldname" not in text, name
        assert "Newname" in text or name in ("lengths.svg", "covariates.svg"), name
        assert "Reds" in text or name in ("c.json", "fit.svg"), name
        assert not NUMBERED.search(text) or name.endswith(".json"), name


@pytest.mark.parametrize("options", [[], ["--details"]])
def test_in_a_verdict_with_rivals(cli, tmp_path, options):
    mixture = {"weights": [3, 2], "components": [[4, 2, 1], [1, 2, 4]]}
    text = json.dumps(mixture | {"alternatives": ["Oldname", "B", "C"]})
    options = [*options, *LABELS, "--top", 1, "--sample-size", 99, "--report", tmp_path / "r.tex"]
    shown = cli("verify", "-", *options, stdin=text).stdout
    for each in (shown, (tmp_path / "r.tex").read_text("utf-8").replace("Oldname=", "")):
        assert "Newname" in each and "Greens" in each
        assert "Oldname" not in each and not NUMBERED.search(each)


def test_from_python(tmp_path):
    model = fitted(read_ballots(["Oldname>B>C>D", "D>C>B>Oldname", "D>C>Oldname>B"] * 9))
    labels = {"names": {"Oldname": "Newname"}, "bloc_names": ["Greens", "Reds"]}
    assert "Oldname" in model.result_.boundary[0] + model.result_.precision.worst_direction
    plident.report(model, tmp_path / "r.tex", **labels)
    plident.plot(model, tmp_path / "p.svg", **labels)
    frames = (each.to_frame(**labels).to_csv() for each in (model, model.verify(near_rival=False)))
    for text in (*frames, *(path.read_text("utf-8") for path in tmp_path.iterdir())):
        assert "Newname" in text and "Reds" in text and "Oldname" not in text
    assert "Oldname" in model.alternatives_


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--rename", "Zoo=A"], "No alternative is named 'Zoo'"),
        (["--rename", "Parks"], "Write OLD=NEW"),
        (["--rename", "Parks=Housing"], "Two alternatives would be named"),
        (["--rename", "Parks="], "empty name"),
        (["--bloc-names", "A,B,C"], "3 bloc names for 2 blocs"),
        (["--bloc-names", "A,A"], "Two blocs would be named"),
    ],
)
def test_bad_labels(cli, options, words):
    result = cli("fit", ROOT / "examples" / "ballots.soc", "-k", 2, *options)
    assert result.exit_code == 2 and words in result.stderr


def test_a_fit_is_kept_if_the_chosen_k_does_not_suit_the_names(cli):
    options = ("-k", "1..2", "--starts", 2, "--resamples", 0, "--bloc-names", "A,B,C")
    result = cli("fit", "-", *options, stdin=TABLE[PLACES].to_csv(index=False))
    assert result.exit_code == 0 and "The blocs keep their numbers" in result.stderr


@given(st.sets(st.text("ab東 …#1", min_size=1, max_size=30), min_size=1), st.integers(6, 20))
def test_shortened_names_fit_and_stay_distinct(names, width):
    short = shortened(sorted(names), width)
    assert len(set(short)) == len(names) and max(map(cell_len, short)) <= width
