"""Other files of the kinds in inputs/, and the options that settle a doubt."""

from io import StringIO
from random import Random

import openpyxl
import pytest

from plident import InputError, read_ballots
from plident.notes import Doubt
from tests.fitting.brute import contents
from tests.readers.tables import BALLOT_LAYOUTS, as_text

THREE = {"A>B>C": 1, "B>C>A": 1, "C>A>B": 1}
TWO = {"A>B": 2, "B>A": 1}
PAIRS = {"A>B": 1, "C>B": 1, "A>C": 1}
QUALTRICS = (
    "Start,Finished,Q1_1,Q1_2,Q1_3,Q2_1,Q2_2,Q2_3,Q3\n"
    "Start,Finished,Trees - A,Trees - B,Trees - C,Birds - X,Birds - Y,Birds - Z,Why?\n"
    '1 May,True,1,2,3,1,2,3,"tall,\nand green"\n2 May,True,3,1,2,1,3,2,\n'
    "3 May,True,2,3,1,2,1,3,no\n"
)
READ = {
    "a first place under any title": (
        "Liebling,2nd,3rd\nA,B,C\nB,C,A\nC,A,B",
        {"columns": [1, 2, 3]},
        THREE,
    ),
    "a middle place under any title": (
        "least,so-so,most\nC,B,A\nA,C,B\nB,A,C",
        {"columns": [3, 2, 1]},
        THREE,
    ),
    "places in sentences": (
        "Your 2nd choice,Who is your first choice?,Third choice for chair\nB,A,C\nC,B,A\nA,C,B",
        {},
        THREE,
    ),
    "names of voters": ("First,Last,A,B,C\nx,y,1,2,3\nu,v,3,1,2\ns,t,2,3,1", {}, THREE),
    "glossed ranks": (
        "Q [A],Q [B],Q [C]\n1 (best),2,3 (worst)\n3 (worst),1 (best),2\n2,3 (worst),1 (best)",
        {},
        THREE,
    ),
    "ranks beside ratings": (
        "Q [A],Q [B],Q [C],R [A],R [B]\n1,2,3,5,4\n3,1,2,2,2\n2,3,1,5,5",
        {},
        THREE,
    ),
    "a question by its text": (QUALTRICS, {"question": "trees"}, THREE),
    "a question by its id": (QUALTRICS, {"question": "Q1"}, THREE),
    "a ranking beside ticked boxes": (
        "ID,Pets,Order\n1,cat;dog;,A;B;C;\n2,cat;,B;C;A;\n3,cat;dog;eel;,C;A;B;",
        {},
        THREE,
    ),
    "listed places": ("x,y,z\nC,B,A\nA,C,B\nB,A,C", {"columns": ["z", "y", "x"]}, THREE),
    "columns by number": ("N,A,B,C\nS,B,C,A\nN,C,A,B", {"ignore": [1]}, THREE),
    "lists from pandas": (
        "id,order\n1,\"['A', 'B']\"\n2,\"['B', 'A']\"\n3,\"['A', 'B']\"",
        {},
        TWO,
    ),
    "a name that is a number": (
        "V1,V2,V3\nA,B,1917\nB,1917,A\nA,1917,B\nB,1917,A",
        {},
        {"A>B>1917": 1, "B>1917>A": 2, "A>1917>B": 1},
    ),
    "other arrows": ("A -> B >> C\nB → C → A\nC > A > B >", {}, THREE),
    "a lone name under one title": (
        "ballot\nD\nA > B > C\nB > C > A",
        {},
        {"D": 1, "A>B>C>D": 1, "B>C>A>D": 1},
    ),
    "ranks with a sign": ("A,B,C\n#1,#2,#3\n#3,#1,#2\n#2,#3,#1", {}, THREE),
    "places in German": ("3. Wahl,2. Wahl,1. Wahl\nC,B,A\nA,C,B\nB,A,C", {}, THREE),
    "markdown": ("| 1st | 2nd |\n|:--|--:|\n| A | B |\n| B | A |\n| A | B |", {}, TWO),
    "a row of means": ("id,A,B\nu,1,2\nv,2,1\nw,1,2\nMean,1.33,1.67", {}, TWO),
    "an alternative called Total": ("1st,2nd\nA,Total\nTotal,A", {}, {"A>Total": 1, "Total>A": 1}),
    "ids under #": ("#,1st,2nd\nx7,A,B\nk2,B,A\np0,A,B", {}, TWO),
    "scores": ("A,B,C\n90,45,0\n5,70,60\n2,1,8", {"best": "last"}, THREE),
    "scores in long form": (
        "user,item,score\nu,A,2\nu,B,1\nv,A,1\nv,B,2\nw,A,2\nw,B,1",
        {"best": "last"},
        TWO,
    ),
    "worst first": ("id,Least to most liked\n1,C;B;A\n2,A;C;B\n3,B;A;C", {"best": "last"}, THREE),
    "a title that only seems backwards": (
        "Selling points [A],Selling points [B]\n1,2\n2,1\n1,2",
        {"best": "first"},
        TWO,
    ),
    "alternatives called like a voter and a count": (
        "id,Age,Race,Weight\n1,1,2,3\n2,3,1,2\n3,2,3,1\n4,1,2,3",
        {},
        {"Age>Race>Weight": 2, "Race>Weight>Age": 1, "Weight>Age>Race": 1},
    ),
    "a named count": ("A,B,Anzahl\n1,2,5\n2,1,1", {"count": "anzahl"}, {"A>B": 5, "B>A": 1}),
    "a leading #": ("#,1st,2nd\n7,A,B\n2,B,A", {}, {"A>B": 7, "B>A": 2}),
    "rows under #": ("#,1st,2nd\n1,A,B\n2,B,A", {}, {"A>B": 1, "B>A": 1}),
    "# of voters": ("# of voters,1st,2nd\n7,A,B\n2,B,A", {}, {"A>B": 7, "B>A": 2}),
    "a half and a question mark": ("A,B,C\n.5,1,?\n", {}, {"A>B>C": 1}),
    "the rest tied": ("A,B,C\n" + "1,2,2\n2,1,2\n2,2,1\n" * 4, {}, {"A": 4, "B": 4, "C": 4}),
    "a winner by name": ("home,away,winner\nA,B,A\nB,C,C\nC,A,A\nA,B,draw", {}, PAIRS),
    "a winner by side": ("left,right,choice\nA,B,left\nB,C,right\nC,A,right", {}, PAIRS),
    "a winner by number": (
        "item1,item2,winner\n7,8,1\n8,9,2\n9,7,2",
        {},
        {"7>8": 1, "9>8": 1, "7>9": 1},
    ),
    "a winner of first and second": (
        "first,second,winner\nA,B,A\nB,C,C\nC,A,A",
        {"chosen": "winner"},
        PAIRS,
    ),
    "a winner that is listed": (
        "p,q,r\nA,B,A\nB,C,C\nC,A,A",
        {"columns": ["p", "q"], "chosen": "r"},
        PAIRS,
    ),
    "a winner among statistics": (
        "winner_id,winner_name,winner_age,loser_id,loser_name\n1,X,30,2,Y\n3,Z,22,2,Y",
        {},
        {"X>Y": 1, "Z>Y": 1},
    ),
    "best and worst by name": (
        "s1,s2,s3,s4,most,least\nA,B,C,D,B,A\nB,C,D,E,E,C",
        {},
        {"B>C=D>A": 1, "E>B=D>C": 1},
    ),
    "best and worst in long form": (
        "set,item,best,worst\n1,A,1,0\n1,B,0,0\n1,C,0,1\n2,A,0,1\n2,B,1,0\n2,D,0,0",
        {},
        {"A>B>C": 1, "B>D>A": 1},
    ),
    "tasks under any title": (
        "id,blatt,alt,choice\n1,1,A,TRUE\n1,1,B,FALSE\n1,2,B,FALSE\n1,2,C,TRUE\n2,1,A,TRUE\n2,1,C,FALSE",
        {"task": "blatt"},
        PAIRS,
    ),
    "blt with ids and skips": (
        '3 1 # seats\n-2\n(a) 1 1 - 2 0\n1 3 0 4 2=3\n1 0\n0\n"A" "Party"\nB\n"C"\n"Ward #1"',
        {},
        {"A>B>C": 1, "C": 1, "B=C>A": 4},
    ),
    "abif with names and ratings": (
        '{"title": "x"}\n=a:[A, Jr]\n2: a/5 > B/2 = [C]/2 > D/0 # why\n1: B/1, a/3, D/0',
        {},
        {"A, Jr>B=C>D": 2, "A, Jr>B>D>C": 1},
    ),
}


@pytest.mark.parametrize("name", READ)
def test_a_file_has_its_right_ballots(read, name):
    text, options, expected = READ[name]
    assert contents(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (QUALTRICS, "'Trees' and 'Birds'. Pick one with --question"),
        ("A,B,C,X,Y\n1,2,3,1,2\n3,1,2,2,1\n2,3,1,2,1", "whether the column 'X' is an alternative"),
        ("2nd,3rd\nA,B\nB,A", "lack place 1"),
        ("1st,2nd,then\nA,B,C\nB,C,A\nC,A,B", "'then' holds alternatives too"),
        ("best,worst\nA,B\nB,C\nC,D", "--partial subset"),
        ("p,q,y\nA,B,0\nB,C,1\nC,A,1", "--columns 'p,q' --chosen 'y'"),
        ("p,q,winner\nA,B,0\nB,C,1\nC,A,1", "line 2: '0' does not say which"),
        ("A,B,C\n5,4,4\n2,5,5\n3,3,4", "not 1, 2, 3"),
        ("A(1),B(1),A(2),B(2)\n1,0,0,1\n0,1,1,0\n1,0,0,1", "--columns"),
        ("A,B,Anzahl\n1,2,50\n2,1,7", "--count 'Anzahl' or --ignore 'Anzahl'"),
        ("N,A,B,C\nS,B,C,A\nN,C,A,B", "the column 1 is a place"),
        ("options,chosen\nA;B;C,B\nC;A,C", "'chosen' holds alternatives too"),
        ("1st,2nd\nA,B\n#REF!,A", "line 3: '#REF!' is a formula that failed"),
        ("Worst to best [A],Worst to best [B]\n1,2\n2,1", "--best last if it is"),
        ("A,B\n1 (worst),2 (best)\n2 (best),1 (worst)", "By '1 (worst)'"),
        ("user,item,score\nu,A,2\nu,B,1\nv,A,1\nv,B,2", "By 'score'"),
        ("3 A>B\n2 B>A\n4 C>A>B\n1 A>C", "is more than a name"),
        ("A-B-C\nB-A-C\nC-A-B\nC-B-A", "--columns"),
        ("id,pets\n1,cat;dog\n2,cat\n3,dog\n4,cat;eel\n5,dog;eel", "--columns"),
        ("V1,V2,V3,V4\nA,7,B,C\nB,7,C,A\nC,7,A,B", "lack a place"),
        ("Rank (2 = best) [A],Rank (2 = best) [B]\n1,2\n2,1", "--best last if it is"),
        ("# NUMBER ALTERNATIVES: 13\n2: 1 2", "line 2: '1 2' is not one of the 13"),
        ("Box\nOak,Fir,Yew\nFir,Oak,Yew\nYew,Oak,Fir", "line 1: this may be a title or a ballot"),
        ("p,q,r\n" + "A,B,\nB,A,\n" * 3 + "A,B,C\nB,A,D", "column 'r'"),
        ("A,B\n-1,0\n-2,0", "'-1' is not a rank"),
        ("0>1>2\n2>0>1", "line 1: 0 is an empty place"),
        ('{"chosen": "A", "rejected": "B"}\n{"chosen": "B", ', "seems to be JSON"),
        ("1st,2nd\n" + "A,B\nB,A\n" * 3 + "End of report", "line 8: 'End of report' is in no"),
        ("A,B,C\n1,1,2\n2,2,1\n2,1,1\n1,2,1", "--columns"),
        ("id,order\nu,2;3;1\nv,1;2;3", "--rows ordering or --rows ranking"),
        ("A,B,C\n0,1,2\n2,0,1\n1,0,2", "If 0 is the best"),
        ("rank,Ann,Bob,Cy\n1,A,B,C\n2,B,C,A\n3,C,A,B", "each row is a place or an alternative"),
        (",A,B,C\nA,0,3,5\nB,2,0,1\nC,4,7,0", "each row is a place or an alternative"),
        ("p,q,rank1,rank2\nA,B,1,2\nB,C,2,1\nC,A,1,2", "may rank an offer, under 'p'"),
        ("A,B\n1,2\n2,1\n1,2\n2,1\n1.4,1.6", "line 6: these seem to be means or sums"),
        ("A,B,34\nB,A,51\nA,B,27\nB,A,68", "--count '3' or --ignore '3'"),
        ("x1,yes\nx2,no\nx3,no\nx4,yes", "--columns"),
        ("3: A,B,C\n2: B,A,C", "line 1: commas give no order"),
        ('3 1\n1.5 1 2 0\n0\n"A"\n"B"\n"C"', "line 2: '1.5' is not a count"),
        ('3 1\n1 1 2 0\n0\n"A"', "names 1 of its 3"),
    ],
)
def test_a_doubt_is_refused_with_what_settles_it(read, text, phrase):
    with pytest.raises(InputError) as error:
        read(text)
    assert phrase in str(error.value)


@pytest.mark.parametrize("layout", BALLOT_LAYOUTS)
def test_how_a_table_is_saved_changes_nothing(tmp_path, layout):
    random, names = Random(0), ["Ash", "Birch", "Cèdre", "Elm"]
    rows = BALLOT_LAYOUTS[layout]([random.sample(names, 4) for _ in range(12)], names)
    clean, path = as_text(rows), tmp_path / "votes"
    results = []
    for data in (
        clean.encode(),
        as_text(rows, ";").encode("cp1252"),
        as_text(rows, "\t").encode("utf-16"),
        ("Our poll\nMay 2024\n\n" + clean.replace("\n", "\r\n,,\r\n")).encode("utf-8-sig"),
        as_text([[title.upper() for title in rows[0]], *rows[1:]]).encode(),
    ):
        path.write_bytes(data)
        results.append({key.casefold(): n for key, n in contents(read_ballots(path)).items()})
    assert results == [results[0]] * len(results)


def doubts(ballots):
    return " ".join(note for note in ballots.notes if isinstance(note, Doubt))


def test_what_was_dropped_or_is_missing_is_a_doubt(read):
    assert "first line 4" in doubts(
        read("# DATA TYPE: soc\n# NUMBER ALTERNATIVES: 3\n1: 1,2,3\n1: 2")
    )
    assert "Skipped lines 1 and 5" in doubts(read("A poll\n1st,2nd\nA,B\nB,A\nSource: us"))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("1st,2nd\n" + "A,B\nB,A\n" * 3 + "A,Bb", "Only one cell has 'Bb'"),
        ("1st,2nd,3rd\nA,B,C\nB,None,None", "most often 'None'"),
        ("1: A>B\n2: B>A\n3: A>B\n4: A>B", "read as counts, not ids"),
        ("home,away\nA,B\nB,A", "the left was taken as best"),
    ],
)
def test_a_reading_that_may_be_wrong_is_a_doubt(read, text, phrase):
    assert phrase in doubts(read(text))


def test_a_list_is_a_ballot_unless_its_title_is_a_place():
    ballots = [{"id": v, "order": list(order)} for v, order in enumerate(["ABC", "BCA", "CAB"])]
    assert contents(read_ballots(ballots)) == THREE
    ties = [{"rank_1": ["A", "B"], "rank_2": "C"}, {"rank_1": ["C", "B"], "rank_2": "A"}]
    assert contents(read_ballots(ties)) == {"A=B>C": 1, "B=C>A": 1}


def test_an_open_file_is_not_taken_for_rows():
    with pytest.raises(InputError, match="path"):
        read_ballots(StringIO("1st,2nd\nA,B"))


def test_rows_keep_their_ids_and_their_order(read):
    ballots = read("Response ID,1st,2nd\nz,B,A\nx,,\ny,A,B")
    assert ballots.row_ids == ("z", "x", "y")
    assert [list(ballots)[row][0][0] for row in ballots.origin[[0, 2]]] == [("B",), ("A",)]
    assert read("voter,item,rank\nz,A,1\nx,A,2\nz,B,2\nx,B,1").row_ids == ("z", "x")
    assert read("1st,2nd\nA,B").row_ids is None


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "votes.xlsx")
        return tmp_path / "votes.xlsx"

    return save


def test_the_sheet_is_named_and_can_be_chosen(workbook):
    path = workbook(May=[["A", "B"], [1, 2]], June=[["A", "B"], [2, 1]])
    assert "'May' was read, and not 'June'" in doubts(read_ballots(path))
    assert contents(read_ballots(path, sheet="june")) == {"B>A": 1}
    with pytest.raises(InputError, match="no sheet 'July'"):
        read_ballots(path, sheet="July")


def test_a_failed_formula_gives_the_error_that_it_gives_in_csv(workbook, read):
    rows = [["A", "B", "C"], [1, 2, 3], [2, 1, "#REF!"], [3, 2, 1]]
    with pytest.raises(InputError) as in_csv:
        read(as_text([list(map(str, row)) for row in rows]))
    with pytest.raises(InputError, match="line 3: '#REF!'") as in_workbook:
        read_ballots(workbook(May=rows))
    assert str(in_csv.value).split(", line")[1] == str(in_workbook.value).split(", line")[1]
