"""The short answer takes at most 30 + k lines of 100 columns, with its warnings."""

import html
import json
from functools import cache

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from rich.cells import cell_len

from plident.cli import answers, common
from plident.reporting import fit as words
from tests.fitting.planted import LENGTHS, fitted, read, voters

STARTS = ["", "A", "The Honourable Member for ", "東京都知事候補" * 4, "W" * 150, "é\t\n\x1b[2J "]
SENTENCES = st.sampled_from(
    ["Short.", "A word " * 60, "One sentence of some length. " * 9, "東" * 300, "x" * 400]
)


def names(count):
    return st.sampled_from(STARTS).map(lambda start: [f"{start}n{i}" for i in range(count)])


def assert_fits(text, k):
    lines = text.splitlines()
    assert len(lines) <= 30 + k and max(map(cell_len, lines)) <= 100, text
    assert "\x1b" not in text


@pytest.fixture(autouse=True)
def no_progress(monkeypatch):
    monkeypatch.setattr(common, "LOG_SECONDS", 1e6)


@cache
def result_of(kind):
    table = voters(120, lengths=LENGTHS, slope=0.06)
    if kind == "rival":
        return fitted(read(table.assign(**{"2nd choice": "", "3rd choice": ""}))).result_
    if kind == "plain":
        return fitted(read(table), [1, 2], lengths="bloc", near_rival=True).result_
    rng = np.random.default_rng(0)
    more = {f"{'a long question ' * 3}{i}": rng.normal(size=120) for i in range(kind)}
    ballots = read(table.assign(**more), "age", "region", *more, weights="wt")
    return fitted(ballots, noise=True, lengths="bloc", max_iter=30).result_


@settings(max_examples=25, phases=[Phase.generate])
@given(
    kind=st.sampled_from(["rival", "plain", 0, 12]),
    alternatives=names(4),
    blocs=st.none() | names(2),
    remarks=st.tuples(*[st.lists(SENTENCES, max_size=12)] * 3),
)
def test_a_fit(capsys, kind, alternatives, blocs, remarks):
    reading, doubts, later = ([f"{i} {x}" for i, x in enumerate(each)] for each in remarks)
    result = words.labelled(result_of(kind), dict(zip("ABCD", alternatives, strict=True)), blocs)
    warnings = (*doubts, *result.warnings, *(f"Later {x}" for x in later))
    result = replace(result, reading=(*reading, *result.reading), doubts=doubts, warnings=warnings)
    answers.show_doubts(doubts, in_full=False)
    answers.show_screen(words.answer(result))
    out, err = capsys.readouterr()
    assert_fits(err + out, 2)
    assert "dentifiable" in out and "The model" in out and bool(err) == bool(warnings)


@settings(max_examples=10, phases=[Phase.generate])
@given(
    size=st.sampled_from([(2, 2), (3, 3), (4, 2), (5, 30), (60, 1), (60, 8)]),
    options=st.sampled_from([[], ["--top", 1], ["--offer", 2, "--repeats", 3]]),
    data=st.data(),
)
def test_a_verdict(cli, size, options, data):
    (m, k), rng = size, np.random.default_rng(0)
    worths = rng.integers(0 if m > 5 else 1, 999, (k, m)) * (rng.random((k, m)) < 0.9 + (m <= 5))
    document = {"weights": [*range(1, k + 1)], "components": worths.tolist()}
    document["alternatives"] = [" ".join(name.split()) for name in data.draw(names(m))]
    options = [*options, "--bloc-names", ",".join(" ".join(x.split()) for x in data.draw(names(k)))]
    options += ["--sample-size", 500] * (m < 4)
    text = json.dumps(document)
    result = cli("verify", "-", *options, "--time-limit", 0.1, stdin=text, as_printed=True)
    assert result.exit_code in (0, 3, 4), result.stderr
    assert_fits(result.stderr + result.stdout, k)


def test_a_fit_with_many_alternatives_and_blocs(cli):
    rng = np.random.default_rng(0)
    rows = "\n".join(
        ">".join(f"{STARTS[2]}{i}" for i in rng.permutation(70)[:4]) for _ in range(90)
    )
    options = ("-k", 9, "--starts", 1, "--iterations", 9, "--resamples", 0, "--no-near-rival")
    result = cli("fit", "-", *options, "--time-limit", 0, stdin=rows, as_printed=True)
    assert "did not converge" in result.stderr
    assert_fits(result.stderr + result.stdout, 9)


def test_what_changes_the_voters_stays_on_the_screen(cli):
    table = voters(120, lengths=LENGTHS).drop(columns=["age", "region", "bloc"])
    table.loc[:9, "wt"] = 0
    options = ("-k", 1, "--resamples", 0, "--weights", "wt", "--drop", "B")
    result = cli("fit", "-", *options, stdin=table.to_csv(index=False))
    text = " ".join(result.stdout.split())
    assert "10 rows of weight 0" in text and "equal ones" in text and "biases" in result.stderr


def test_a_notebook_shows_the_same_answer():
    model = fitted(read(voters(120)))
    for block in words.answer(model.result_).blocks[2:-1]:
        shown = [block.body] if hasattr(block, "body") else [reply for _, reply in block.lines]
        assert all(text in html.unescape(model._repr_html_()) for text in shown)
