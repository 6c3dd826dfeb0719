"""Exports that invite a wrong reading: each is read rightly, or refused with what settles it."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import plident
from plident import InputError, Mixture, read_ballots, read_mixture
from plident.readers.designs import read_design
from tests.fitting.brute import contents
from tests.readers.test_cases import READERS, check

FOLDER = Path(__file__).parent / "misread"
CASES = {case["file"]: case for case in json.loads((FOLDER / "cases.json").read_text("utf-8"))}
REFUSALS = {
    "qualtrics-two-questions.csv": "'Trees' and 'Birds'. Pick one with --question",
    "count-is-length.csv": "'count' equals the length of every ballot",
    "scores-from-the-top.csv": "--best last",
    "star-counts.cvotes": "Condorcet Election Format",
    "tally-sheet.txt": "--",
    "maxdiff-qualtrics.csv": "may rank an offer, under 'Display Order",
    "maxdiff-signs.csv": "--voter 'id' --task 'block' --item 'label' --rank 'value' --best last",
    "maxdiff-flags.csv": "--task 'ques' --item 'alt' --chosen 'best_choice' --worst 'worst_choice'",
    "sushi-style.order": "--ignore '1' --ignore '2'",
    "ranks-in-one-cell.csv": "--rows ranking",
    "reference-left-out.csv": "--reference, or give --no-reference",
    "class-in-the-name.csv": "the labels name 2 classes",
    "switched-chains.txt": "Rhat is 14.2",
    "ranks.rda": "R data.*write.csv",
    "ballot-ids.blt": "line 2: a ballot with an id has the weight 1",
    "two-encodings.csv": "differ only outside ASCII",
    "web-page.xls": "HTML.*xlsx or CSV",
    "named-like-a-blank.csv": "'NA' means no answer.*--alternatives",
    "covariate-among-ties.csv": "--columns",
    "races.csv": "opposite orders",
    "several-traits.csv": "--task.*--question",
    "dampening-in-a-note.csv": "Benter",
    "ragged.csv": "line 4 has too few cells",
    "error-cell.ods": "line 2: .*#DIV/0!",
    "bare-formula.xlsx": "cell A2: the formula has no stored value",
    "merged-ranks.xlsx": "line 2, column 1: '1' is in merged cells",
}
SETTLED = {
    "count-is-length.csv": {"ignore": "count"},
    "sushi-style.order": {"ignore": [1, 2], "rows": "ordering"},
}
THREE = {"A>B>C": 1, "B>C>A": 1, "C>A>B": 1}
PAIRS = {"A>B": 1, "C>B": 1}
WARD = {"Ann Ó>Bo, Jr>Cy": 3, "Cy": 2}


@pytest.mark.parametrize("name", CASES)
def test_each_file_has_its_right_result(name):
    case = CASES[name]
    reader, keywords = READERS[case["kind"]], case.get("keywords", {})
    settled = case.get("settled_by") or SETTLED.get(name)
    if name in REFUSALS:
        assert case["expect"] != "read"
        with pytest.raises(InputError, match=REFUSALS[name]):
            reader(FOLDER / name, **keywords)
    for options in [keywords] * (name not in REFUSALS) + [settled] * bool(settled):
        result, right = reader(FOLDER / name, **options), case["right"]
        if "alternatives" in right:
            assert result.m == right["alternatives"]
        else:
            check(case, result)
        if "voters" in right:
            assert result.n_voters == right["voters"]


def test_an_encoding_that_was_assumed_is_a_warning(cli):
    path = FOLDER / "other-code-page.csv"
    assert "Windows-1252 was assumed" in cli("ballots", path).stderr
    assert "Кедр" in cli("ballots", path, "--encoding", "cp1251").stdout
    assert "called 'rot13'" in cli("ballots", path, "--encoding", "rot13").stderr


def test_a_trait_is_picked_or_made_a_task():
    path = FOLDER / "several-traits.csv"
    one, every = read_ballots(path, question="shade"), read_ballots(path, task="trait")
    assert (one.n, every.n, every.n_voters) == (4, 12, 4)
    assert contents(one)["Cedar>Ash>Elm>Birch"]


@pytest.mark.parametrize(
    ("name", "size"),
    [("issues-maxdiff.csv", (13, 4550, 350)), ("llm-pairs.csv", (59, 8931, 124))],
)
def test_a_real_file_reads_with_the_options_that_its_error_suggests(cli, shared, name, size):
    error = " ".join(cli("ballots", shared / "ballots" / name).stderr.split())
    options = shlex.split(re.search(r"[Gg]ive (--[^,.]*)", error)[1])
    found = json.loads(cli("ballots", shared / "ballots" / name, *options, "--json").stdout)
    assert (len(found["alternatives"]), found["n"] + found["dropped"]) == size[:2]
    assert found["partial"] == "subset"
    voter = options[options.index("--voter") + 1]
    assert pd.read_csv(shared / "ballots" / name)[voter].nunique() == size[2]


def test_races_are_told_from_elections(shared):
    with pytest.raises(InputError, match="each list 43 of the 87"):
        read_ballots(shared / "ballots" / "nascar-2002.csv", alternatives=87)
    for name in ("apa-1980.csv", "car-configurator.csv", "oakland.toi", "dublin-west-2002.soi"):
        assert read_ballots(shared / "ballots" / name).partial == "top"


def test_a_party_is_kept_apart_from_the_name(shared):
    ballots = read_ballots(shared / "ballots" / "edinburgh-2022.blt")
    assert (ballots.alternatives[0], ballots.n) == ("Mairianna CLYDE", 13547)
    assert "order: SNP; Alba Party for independence;" in ballots.notes[1]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ('{"x": "A", "y": "B", "winner": "x"}\n{"x": "B", "y": "C", "winner": "y"}', {}, PAIRS),
        (
            '[{"winner": "A", "loser": "B", "log": [{"x": 1}]}, {"winner": "C", "loser": "B"}]',
            {},
            PAIRS,
        ),
        ("A,B,C\n90,45,10\n5,70,60\n20,15,80\n33,98,47", {}, None),
        ("winner,loser\nA,B\nA,\nC,B", {}, None),
        ("winner,loser\nA,B\nA,\nC,B", {"partial": "subset"}, PAIRS),
        ("left,right,winner\nA,B,A\nD,D,D\nC,B,C", {}, PAIRS),
        ("race,item,rank\n1,A,1\n1,B,2\n2,B,2\n2,C,1", {}, None),
        ("Gewicht,1st,2nd\n" + "0.75,A,B\n1.25,B,A\n" * 5, {}, None),
        ("X1,X2,X3\nA,B,C\nD,C,B\nA,D,B", {"_is_design": True}, None),
        ("winner,loser\nA,B\nB,B\nC,B", {}, PAIRS),
        ("left,right,winner\nA,B,left\nB,B,right\nC,B,C", {}, None),
        ("sieger,verlierer\nA,B\nC,B", {"chosen": 1, "worst": 2}, PAIRS),
        ("=a:[x]\n=A:[y]\n2: a>A\n1 * A>a", {}, {"x>y": 2, "y>x": 1}),
        (
            '3,1,\n3,1,2,\n2,3,\n"Candidate 1","Ann Ó","P",\n'
            '"Candidate 2","Bo, Jr","Q",\n"Candidate 3","Cy","P",\n""Ward 1, North"",',
            {},
            WARD,
        ),
        (
            "3;1;;\n3;1;2;\n2;3;;\nCandidate 1;Ann Ó;P;\n"
            "Candidate 2;Bo, Jr;Q;\nCandidate 3;Cy;P;\nWard;;;",
            {},
            WARD,
        ),
        ("3 1,\n3 1 2 0,\n2 3 0,\n0,\nAnn Ó (P),\nBo, Jr (Q),\nCy (P),\nWard", {}, WARD),
        ('/* a\nb */ 3 1\n3 1 2 0 2 3 0 0 "Ann Ó" "Bo, Jr" "Cy" "Ward"', {}, WARD),
        (
            "r,d,p\n1,A,1\n1,B,2\n2,B,2\n2,C,1",
            {"task": "r", "item": "d", "rank": "p", "partial": "subset"},
            PAIRS,
        ),
        ("id,set,item,rank\n1,1,A,1\n1,1,B,\n1,2,B,\n1,2,C,1\n2,1,A,\n2,1,B,", {}, PAIRS),
        ("1st,2nd\n501,502\n503,501", {}, {"501>502>503": 1, "503>501>502": 1}),
        (
            "n,order\n1,1 2 3\n1,3 1 2\n1,2 3 1\n0,3 2 1",
            {"rows": "ranking", "alternatives": list("ABC")},
            THREE,
        ),
        ("A * 3\nA > B * 2\nB > C * 7\nC > A * 2", {}, None),
        ("1st,2nd,3rd\n" + "A,null,B\nnull,B,A\nB,A,null\nnull,A,B\n" * 2, {}, None),
        ("A,B,C,D\n3,2,,\n,3,2,1\n,,,3\n1,,3,2\n2,,,3", {}, None),
        (
            "id,question,item,rank\n"
            + "".join(f"{v},{q},A,1\n{v},{q},B,2\n" for v in "12" for q in ("cost", "taste")),
            {},
            None,
        ),
        ("chosen,rejected\n" + "".join(f"Answer {i}.,Reply {i}.\n" for i in range(12)), {}, None),
        ("x,y,z,pick\nA,B,C,2\nB,C,D,1\nD,A,B,3\nC,D,A,1\nA,C,B,1", {}, None),
        ("id,set,item,position,value\n1,1,A,1,0\n1,1,B,2,1\n1,2,B,1,-1\n1,2,C,2,1", {}, None),
    ],
)
def test_other_files_of_these_kinds(read, text, options, expected):
    if expected is None:
        with pytest.raises(InputError):
            read(text, **options)
    else:
        assert contents(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (b"PAR1\x15\x04", "Parquet.*read_parquet"),
        (b"$FL2@(#) IBM", "SPSS.*read_spss"),
        (b"<stata_dta><header>", "Stata.*read_stata"),
        (b"r\x02\x01\x00\x03", "Stata"),
        (b"RDX3\nX\n", "R data.*write.csv"),
        (b"\x1f\x8b\x08", "R data"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, start, words):
    (tmp_path / "data").write_bytes(start + bytes(50))
    for reader in READERS.values():
        with pytest.raises(InputError, match=words):
            reader(tmp_path / "data")


def test_a_merged_title_does_no_harm(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Our poll"], ["1st", "2nd"], ["A", "B"], ["B", "A"]):
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.save(tmp_path / "votes.xlsx")
    assert read_ballots(tmp_path / "votes.xlsx").n == 2


def test_a_missing_list_is_a_ballot_that_is_dropped():
    ballots = read_ballots(pd.DataFrame({"order": [list("ABC"), None, list("BCA"), list("CAB")]}))
    assert (contents(ballots), ballots.shape) == (THREE, (4,))
    assert "Dropped 1 ballot" in ballots.notes[-1]


def test_masked_cells_are_missing():
    ranks = np.ma.masked_equal([[1, 2, 3], [9, 1, 9]], 9)
    assert contents(read_ballots(ranks, rows="ranking")) == {"1>2>3": 1, "2": 1}


def test_an_arrow_table_and_its_nulls():
    arrow = pytest.importorskip("pyarrow")
    ranks = arrow.table({"A": [1, None], "B": [2, 1], "C": [3, None]})
    lists = arrow.table({"order": [["A", None, "B"], ["B"], None]})
    assert contents(read_ballots(ranks)) == {"A>B>C": 1, "B": 1}
    assert contents(read_ballots(lists, alternatives=list("ABC"))) == {"A>B>C": 1, "B": 1}
    fit = arrow.table({"weight": [0.6, 0.4], "A": [0.9, 0.2], "B": [0.1, 0.8]})
    assert plident.verify(fit).mixture.alternatives == ("A", "B")


def test_a_table_that_lacks_an_alternatives_column_is_refused():
    frame = pd.DataFrame({"A": [1, 2], "B": [2, 1]})
    with pytest.raises(InputError, match="'C' has no column"):
        read_ballots(frame, alternatives=list("ABC"))
    assert read_ballots(frame, alternatives=list("ABC"), partial="subset").n == 2
    model = plident.PlackettLuceMixture.from_mixture(Mixture([1], [[3, 2, 1]], "ABC"))
    with pytest.raises(InputError, match="'C' has no column"):
        model.predict(frame)


SHEET = "task,item_1,item_2,item_3\n1,A,B,C\n2,D,C,B\n3,A,D,B\n"


def test_a_sheet_with_no_answers_is_the_sets_on_offer(tmp_path, cli):
    def asked(text, **drawn):
        (tmp_path / "sheet.csv").write_text(text, "utf-8")
        design = read_design(tmp_path / "sheet.csv", tuple("ABCD"), **drawn)
        return {tuple(sorted((t.offered, t.top) for t in tasks)) for tasks in design.voters()}

    tasks = [((0, 1, 2), 1), ((0, 1, 3), 1), ((1, 2, 3), 1)]
    assert asked(SHEET, top=1, repeats=3) == {tuple(tasks)}
    assert asked(SHEET, top=1, repeats=1) == {(each,) for each in tasks}
    versions = "version,task,item_1,item_2\n1,1,1,2\n1,2,3,4\n2,1,1,3\n2,2,4,2\n"
    lettered = re.sub(
        r"(?<=,\d,)(\d),(\d)$",
        lambda m: ",".join(" ABCD"[int(x)] for x in m.groups()),
        versions,
        flags=re.M,
    )
    assert asked(lettered) == {(((0, 1), 1), ((2, 3), 1)), (((0, 2), 1), ((1, 3), 1))}
    with pytest.raises(InputError, match="--repeats 3 if each voter answers all"):
        asked(SHEET)
    with pytest.raises(InputError, match="sets on offer, with no answers"):
        read_ballots(tmp_path / "sheet.csv")
    (tmp_path / "sheet.csv").write_text(versions, "utf-8")
    result = cli("verify", "-", "--design", tmp_path / "sheet.csv", "--json", stdin="4,3,2,1")
    assert [len(t["offered"]) for t in json.loads(result.stdout)["design"]["tasks"]] == [2] * 4


def test_a_reference_alternative_is_put_back(parameters, cli):
    path = FOLDER / "reference-left-out.csv"
    whole = parameters(path.read_text("utf-8") + "Ash,0,0\n", log=True)
    found = read_mixture(path, log=True, reference="Ash")
    assert [row[1:] + row[:1] for row in found.worths] == list(whole.worths)
    assert parameters("A,B,C\n0.5,0.2,-0.7", log=True).m == 3
    for flags, m in ((["--reference", "Ash"], 4), (["--no-reference"], 3)):
        document = json.loads(cli("verify", path, "--log", *flags, "--json").stdout)
        assert len(document["mixture"]["alternatives"]) == m
    assert plident.verify([1], [[0.9, 1.7]], log=True).mixture.alternatives == ("a1", "a2")


def test_a_replaced_zero_is_tiny_beside_its_row():
    mixture = Mixture(
        **json.loads(plident.verify([1, 1], [[1, 0, 0, 0], [1, 2, 3, 4]]).to_json())["mixture"]
    )
    assert mixture.worths[0] == (400, 1, 1, 1)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (
            '{"weights": [1], "components": [[3, 2, 1]], "alpha": [1, 0.6, 0]}',
            {},
            "'alpha' has a number",
        ),
        ("weight & .6 & .4 \\\\\nA & $1\\frac{1}{2}$ & 1 \\\\\nB & 1 & 2 \\\\", {}, "frac"),
        (
            ",x\nb_tea_a,.4\nb_milk_a,1\nb_tea_b,2\nb_milk_b,0\ndelta_b,.3",
            {"log": True},
            "2 classes",
        ),
        (",x,y\nweight,.5,.5\n(Intercept),0,.3\nA,0,0\nB,1,2", {"log": True}, "another model"),
        ("Mean R_hat\nw[1] .5 1\nw[2] .5 1\np[1,1] .4 1.7\np[1,2] .6 1.7", {}, "Rhat is 1.7"),
        ("A,B\n1,2", {"reference": "C"}, "Give --log too"),
    ],
)
def test_other_parameters_of_these_kinds_are_refused(parameters, text, options, words):
    with pytest.raises(InputError, match=words):
        parameters(text, **options)


def test_latex_accents_are_read(parameters):
    found = parameters("Fran\\c{c}ois & \\v Simon \\\\\n.6 & .4 \\\\")
    assert found.alternatives == ("François", "Šimon")
