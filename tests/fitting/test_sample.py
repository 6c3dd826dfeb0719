import json
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import chisquare

from plident import read_ballots
from plident.certificate.design import Task
from plident.model.design import Design, task
from plident.model.point import Point
from plident.model.sampling import draw_survey
from tests.conftest import ROOT
from tests.fitting.brute import SEPARATED, answers_to, voter_chance

TRUTH = ROOT / "examples" / "ballots-truth.json"
TIE = Task((0, 1, 2, 3), 1, 3, (2,))


@pytest.fixture
def truth(tmp_path):
    def write(names="ABCD", **more):
        parts = {"weights": SEPARATED.weights.tolist(), "components": SEPARATED.worths.tolist()}
        path = tmp_path / "truth.json"
        path.write_text(json.dumps({"alternatives": list(names), **parts, **more}), "utf-8")
        return path

    return write


def said(survey):
    """How often voters gave each list of answers. An answer is all its places, to the last."""
    voters = {}
    for row, (order, tied) in enumerate(zip(survey.orders.tolist(), survey.tied, strict=True)):
        places = []
        for item, is_tied in zip(order, tied, strict=True):
            if item >= 0:
                places.append((*(places.pop() if is_tied else ()), item))
        offered = range(4) if survey.offered is None else survey.offered[row].tolist()
        if rest := tuple(i for i in offered if i >= 0 and i not in order):
            places.append(rest)
        voter = row if survey.voters is None else survey.voters[row]
        voters.setdefault(voter, []).append(tuple(places))
    return Counter(tuple(answers) for answers in voters.values())


PAIRS = [task(pair) for pair in combinations(range(4), 2)]
MIXED = {(TIE, task([0, 3])): 3, (task([0, 1, 2], 1),): 1, (task([1, 2]),) * 3: 0}


@pytest.mark.parametrize(
    ("design", "shares"),
    [
        (Design.drawn(4, 2), {(task(range(4), 2),): 1}),
        (Design.drawn(4, 1, 3), {(task(s, 1),): 1 / 4 for s in combinations(range(4), 3)}),
        (Design.drawn(4, None, 2, 2), dict.fromkeys(product(PAIRS, PAIRS), 1 / 36)),
        (Design.listed(4, MIXED), {tasks: n / 4 for tasks, n in MIXED.items() if n}),
    ],
)
def test_the_sampler_against_brute_force(design, shares):
    n = 20_000
    seen = said(draw_survey(SEPARATED, design, n, np.random.default_rng(0)))
    expected = {
        answers: n * share * voter_chance(SEPARATED, answers)
        for tasks, share in shares.items()
        for answers in product(*map(answers_to, tasks))
    }
    assert set(seen) <= set(expected)
    assert chisquare([seen[key] for key in expected], list(expected.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("options", "header"),
    [
        (["--offer", 2], "offered_1,offered_2,rank_1,rank_2"),
        (["--offer", 3, "--top", 1, "--repeats", 4], "voter,offered_1,offered_2,offered_3,rank_1"),
        (["--top", 1, "--repeats", 2], "voter,offered_1,offered_2,offered_3,offered_4,rank_1"),
        (["--repeats", 3], "voter,rank_1,rank_2,rank_3,rank_4"),
    ],
)
def test_a_sample_reads_back_as_its_design(cli, truth, tmp_path, options, header):
    path, given = tmp_path / "ballots.csv", dict(zip(options[::2], options[1::2], strict=True))
    cli("sample", truth(), "-n", 200, *options, "--output", path)
    assert path.read_text("utf-8").splitlines()[0] == header
    ballots = read_ballots(path, voter="voter" if "--repeats" in given else None)
    assert (ballots.n_voters, ballots.n) == (200, 200 * given.get("--repeats", 1))
    offers = combinations(range(4), given.get("--offer", 4))
    assert set(ballots.design.kinds) == {task(offer, given.get("--top")) for offer in offers}


@pytest.mark.parametrize(
    ("text", "reading", "ending"),
    [
        ("voter,rank_1,rank_2\n1,A,{B;C}\n1,D,\n2,{A;B;C},\n", ["--partial", "top"], ".csv"),
        ("rank_1,rank_2,rank_3\nA,{B;C},D\nB,D,\n", ["--partial", "subset"], ".csv"),
        ("rank_1,rank_2\nA,{B;C}\nD,\n", [], ".toi"),
    ],
)
def test_the_design_of_a_file_keeps_its_ties(cli, truth, tmp_path, text, reading, ending):
    source, path = tmp_path / "design.csv", tmp_path / f"ballots{ending}"
    source.write_text(text, "utf-8")
    cli("sample", truth(), "-n", 100, "--design", source, *reading, "--output", path)
    keywords = {reading[0][2:]: reading[1]} if reading else {}
    before, after = (
        read_ballots(source, **keywords),
        read_ballots(path, voter=keywords.get("voter")),
    )
    assert "{" in path.read_text("utf-8")
    assert set(map(frozenset, after.design.voters())) == set(map(frozenset, before.design.voters()))


def test_tsv_has_tabs(cli, truth, tmp_path):
    for name in ("ballots.csv", "ballots.tsv"):
        cli("sample", truth(), "-n", 20, "--output", tmp_path / name)
    commas, tabs = ((tmp_path / f"ballots.{end}").read_bytes() for end in ("csv", "tsv"))
    assert tabs == commas.replace(b",", b"\t") != commas


def test_a_stored_design_is_not_applied(cli, truth):
    plain = cli("sample", truth(), "-n", 5).stdout
    stored = {"top": 1, "design": {"kind": "drawn", "offer": 2, "top": 1, "repeats": 3}}
    assert cli("sample", truth(**stored), "-n", 5).stdout == plain


@pytest.mark.parametrize("names", ["ABCD", "3142", ["200", "203", "206", "0"]])
def test_voters_keep_alternatives_that_nobody_ranked(cli, truth, tmp_path, names):
    path = tmp_path / "ballots.csv"
    cli("sample", truth(names), "-n", 1, "--top", 1, "--repeats", 2, "--output", path)
    assert set(read_ballots(path, voter="voter").alternatives) == set(names)


@pytest.mark.parametrize(
    ("names", "options", "ending", "words"),
    [
        ("ABCD", ["--repeats", 2], ".soc", "which ballots are one voter's"),
        ("ABCD", ["--offer", 2], ".soi", "what was on offer"),
        ("ABCD", ["--top", 2], ".soc", "End the output in .soi"),
        ("ABCD", [], ".json", "not written as .json"),
        ("ABCD", ["--offer", 5], ".csv", "cannot offer 5 of 4"),
        ("ABCD", ["-n", 10**6, "--repeats", 1000], ".csv", "Draw fewer"),
        (["NA", "B", "C", "D"], [], ".csv", "End the output in .soc"),
        (["NA", "B", "C", "D"], ["--offer", 2], ".csv", "plain, distinct names"),
    ],
)
def test_what_a_file_cannot_say_is_refused(cli, truth, tmp_path, names, options, ending, words):
    path = tmp_path / f"ballots{ending}"
    result = cli("sample", truth(names), "-n", 50, *options, "--output", path)
    assert (result.exit_code, path.exists()) == (2, False)
    assert words in result.stderr


@pytest.mark.parametrize(("m", "offer"), [(7, 3), (13, 12)])  # either side of Floyd's limit
def test_every_set_is_as_likely(m, offer):
    rng = np.random.default_rng(0)
    survey = draw_survey(Point.random(m, 2, rng), Design.drawn(m, 1, offer), 5000, rng)
    seen = Counter(map(tuple, survey.offered.tolist()))
    assert set(seen) == set(combinations(range(m), offer))
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_pairs_of_five_thousand_read_back(cli, tmp_path):
    truth, path = tmp_path / "truth.json", tmp_path / "pairs.csv"
    names = [f"p{i}" for i in range(5000)]
    parts = {"alternatives": names, "weights": [1], "components": [[1] * 5000]}
    truth.write_text(json.dumps(parts), "utf-8")
    cli("sample", truth, "-n", 60_000, "--offer", 2, "--output", path)  # more than one batch
    ballots = read_ballots(path)
    assert (ballots.n, set(ballots.alternatives)) == (60_000, set(names))
