"""The examples of docs/reference/ballots.md and docs/reference/parameters.md."""

import re

import pytest

from plident import Mixture, read_mixture
from tests.conftest import ROOT

BALLOTS, INPUTS = (
    (ROOT / "docs/reference" / name).read_text("utf-8") for name in ("ballots.md", "parameters.md")
)
LAYOUTS = re.findall(r"^\| [^|]+ \| `([^`]+,[^`]+)`[^|]*\| `([^`]+)`", BALLOTS, re.M)


def block(page, kind):
    return re.search(rf"```{kind}\n(.*?)```", page, re.S)[1]


def test_the_first_example_prints_what_the_page_shows(cli):
    result = cli("ballots", "-", stdin=block(BALLOTS, "csv"))
    printed = " ".join((result.stdout + result.stderr).split())
    for line in block(BALLOTS, "console").splitlines()[1:]:
        assert " ".join(line.rstrip("…").split()) in printed


@pytest.mark.parametrize(("header", "row"), LAYOUTS)
def test_each_layout_says_that_b_is_best(read, header, row):
    rest = {"voter": "\n7,A,2", "task,": "\n7,A,0"}.get(header[:5], "")
    [(places, _)] = read(f"{header}\n{row}{rest}")
    assert places[0] in (("B",), ("2",))


def test_the_tables_are_one_mixture(tmp_path):
    lines = block(INPUTS, "text").splitlines()
    left, right = ("\n".join(line[part] for line in lines) for part in (slice(30), slice(30, None)))
    for text in (left, right, block(INPUTS, "csv"), block(INPUTS, "json")):
        (tmp_path / "fit").write_text(text, encoding="utf-8")
        assert read_mixture(tmp_path / "fit") == Mixture([6, 4], [[5, 3, 2], [1, 2, 7]], "ABC")
