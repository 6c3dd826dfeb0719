import numpy as np
import pytest

from plident import InputError, read_ballots
from tests.fitting.brute import contents

EXPECTED = {"B>C>A": 2, "A>B>C": 1, "C": 1}
PREFLIB = """\
# DATA TYPE: toi
# NUMBER ALTERNATIVES: 3
# NUMBER VOTERS: 4
# ALTERNATIVE NAME 1: A
# ALTERNATIVE NAME 2: B
# ALTERNATIVE NAME 3: C
1: 2,3,1
1: 1, 2
1: 3,{1,2}
1: 2,3
"""
SAME_BALLOTS = {
    "preflib": PREFLIB,
    "preflib with a byte-order mark": "\ufeff" + PREFLIB.replace("\n", "\r\n"),
    "old preflib": "3\n1,A \n2,B\n3,C\n4,4,3\n2,2,3,1\n1,1,2,3\n1,3,{1,2}\n",
    "names": "B,C,A\nA,B,C\nC\nB,C,A\n",
    "names and counts": "2,B,C,A\n1,A,B,C\n1,C\n",
    "names under any header": "gold,silver,bronze\nB,C,A\nA,B,C\nC\nB,C,A\n",
    "names in other cases": "1st,2nd,3rd\nB,C,A\nA,B,C\nc,,\nB,C,A\n",
    "places out of order": "id;Choice 3;Choice 1;Choice 2;N\nx;A;B;C;2\ny;C;A;B;1\nz;;C;;1\n",
    "a skipped place": "first,second,third\nB,C,A\nA,,B\n,C\nB,C,A\n",
    "ties in braces": 'B,C,A\nA,B\nC,{A,B}\nB,C,"{A}"\n',
    "arrows": "B > C > A\nA > B > C\nC > A = B\nB > C\n",
    "arrows and counts": "ballot text,count\nB>C>A,2\nA>B>C,1\nC,1\n",
    "ranks": "A,B,C\n3,1,2\n1,2,3\n0,0,1\n3,1,2\n",
    "ranks with gaps and ties": "A,B,C,count\n3,1,2,2\n1,2,NA,1\n2.5,2.5,1,1\n",
    "ranks from R": '"","A","B","C"\n"1",3,1,2\n"2",1,2,3\n"3",NA,NA,1\n"4",3,1,2\n',
    "ranks from write.table": '"A" "B" "C"\n"1" 3 1 2\n"2" 1 2 3\n"3" NA NA 1\n"4" 3 1 2\n',
    "title and total": "A poll\n\nvoter;A;B;C\nu;3;1;2\nv;1;2;3\nw;;;1\nx;3,0;1;2\nTotal;7;4;8",
    "long": "Rank,Voter,Item\n1,u,B\n1,v,A\n2,u,C\n2,v,B\n1,w,C\n,w,A\n1,x,B\n2,x,C\n3,x,A\n",
}


@pytest.mark.parametrize("form", SAME_BALLOTS)
def test_every_form_gives_the_same_ballots(read, form):
    ballots = read(SAME_BALLOTS[form])
    assert (ballots.alternatives, contents(ballots)) == (("A", "B", "C"), EXPECTED)


def test_workbook(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["Poll"], [], ["A", "B", "C", "count"], [3, 1, 2, 2], [1, 2, 3, 1], [0, 0, 1, 1]):
        book.active.append(row)
    book.save(tmp_path / "votes.xlsx")
    assert contents(read_ballots(tmp_path / "votes.xlsx")) == EXPECTED


def test_arrays_lists_and_frames():
    pd = pytest.importorskip("pandas")
    ranks = [[3, 1, 2], [1, 2, 3], [np.nan, np.nan, 1], [3, 1, 2]]
    orders = np.array([[2, 3, 1], [1, 2, 3], [3, 0, 0], [2, 3, 1]])
    frame = pd.DataFrame(ranks, columns=list("ABC"))
    long = frame.reset_index(names="voter").melt("voter", var_name="item", value_name="rank")
    abc = {"alternatives": list("ABC")}
    for data, options in [
        (frame, {}),
        (frame.astype("Int64"), {}),
        (frame[["C", "A", "B"]], abc),
        (long, {}),
        (frame.to_dict("records"), {}),
        (np.array(ranks), {"rows": "ranking", **abc}),
        (orders, {"rows": "ordering", **abc}),
        ([[1, 2, 0], [0, 1, 2], [2], [1, 2, 0]], {"rows": "ordering", **abc}),
        ([["B", "C", "A"], ("A", "B"), ["C", {"A", "B"}], "B>C"], {}),
    ]:
        assert contents(read_ballots(data, **options)) == EXPECTED


def test_the_header_or_the_option_tells_the_rows(read):
    assert contents(read("Rank_1,Rank_2,Rank_3\n2,3,1\n")) == {"2>3>1": 1}
    assert contents(read("Rank_1,Rank_2,Rank_3\n2,3,1\n", rows="ranking")) == {"3>1>2": 1}
    assert contents(read("A,B,C\n2,3,1\n", rows="ordering")) == {"B>C>A": 1}
    assert contents(read("200,203,206\n2,3,1\n", rows="ranking")) == {"206>200>203": 1}
    assert "rankings" in read("A,B,C\n2,3,1\n").notes[0]
    assert "orderings" in read("2,3,1\n", rows="ordering").notes[0]


@pytest.mark.parametrize("text", ["2,3,1\n", "V1,V2,V3\n2,3,1\n", ",0,1,2\n0,2,3,1\n"])
def test_it_asks_when_nothing_tells(read, text):
    with pytest.raises(InputError, match="--rows ordering or --rows ranking"):
        read(text)


def test_ranks_with_gaps(read):
    assert contents(read("A,B,C,D\n0,3,1,7\n")) == {"C>B>D>A": 1}
    subsets = read("A,B,C,D\n0,3,1,7\n0,0,1,0\n0,0,1,0\n", partial="subset", columns=list("ABCD"))
    assert contents(subsets) == {"C>B>D": 1}
    assert "Dropped 2 ballots with no alternative above another." in subsets.notes


def test_an_alternative_may_be_called_like_a_count(read):
    assert read("Price,Weight,Name\n1,2,3\n2,3,1\n").alternatives == ("Price", "Weight", "Name")


def test_counts_with_thousands(read):
    assert read('A,B,count\n1,2,"1,200"\n2,1,5\n').n == 1205


def test_doubtful_ranks_are_noted(read):
    assert "go past 4" in " ".join(read("A,B,C,D\n0,3,1,7\n").notes)
    assert "promises '4' voters" in " ".join(read(PREFLIB.removesuffix("1: 2,3\n")).notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "rank1,rank2,rank3\n1,2,3\n2,2,1\n",
            "line 3: the alternative '2' is on this ballot twice",
        ),
        ("rank1,rank2,rank3\n1,2,3\n1,2,9\n", "line 3: '9' is not one of the 3 alternatives"),
        ("rank1,rank2,rank3\n1,2,3\n1,x,2\n", "line 3: 'x' is not one of the 3"),
        ("rank1,rank2,rank3\n1,2,3\n1,0,2\n", "line 3: 0 is an empty place"),
        ("rank1,rank2\n1,2\n1,2,3\n", "line 3: there are more cells"),
        ("rank1,rank2\n", "no ballots"),
        ("A,B,C\n1,2,3\n1,-2,3\n", "line 3: '-2' is not a rank"),
        ("A,B,A\n1,2,3\n", "'A' is repeated"),
        ("A,B,count\n1,2,1.5\n", "line 2: this is not a count"),
        ("A,B,count\n1,2,-1\n", "line 2: this is not a count"),
        ("A,B,count\n1,2,1.000\n", "line 2: '1.000' may have decimals or thousands"),
        ("A,B,count\n1,2,4\n2,1\n", "line 3: the number under 'count' is missing"),
        ("A,B\n1,1\n", "No ballot puts one alternative above another"),
        ("voter,item,rank\n1,A,1\n1,B,2\n1,A,3\n", "line 4: the alternative 'A' is on this"),
        ("voter,item,rank\n1,A,1\n,B,2\n", "line 3: the voter is empty"),
        ("# only a comment\n", "no ballots"),
        (PREFLIB + "1: 2,2,1\n", "line 11: the alternative 2 is listed twice"),
        (PREFLIB + "1: 1,2,9\n", "line 11: '9' is not one of the 3 alternatives"),
        (PREFLIB + "1: 1,{2,3\n", "line 11: '{2' is not one"),
        (PREFLIB + "-1: 1,2\n", "line 11: '-1' is not a count"),
        (PREFLIB.replace("toi", "cat"), "data type 'cat'"),
        (PREFLIB.replace("ALTERNATIVES: 3", "ALTERNATIVES: 999999999"), "past the limit"),
    ],
)
def test_bad_files_get_their_line_and_cause(read, text, message):
    with pytest.raises(InputError) as error:
        read(text)
    assert message in str(error.value)


@pytest.mark.parametrize("data", [[], 5, [1, 2, 3], [{"A", "B"}], np.zeros((0, 3)), [[]]])
def test_bad_data(data):
    with pytest.raises(InputError):
        read_ballots(data, rows="ordering")


def test_without():
    ballots = read_ballots([["A", {"B", "C"}, "D"], ["D", "A"], ["B"]])
    assert contents(ballots.without("B")) == {"A>C>D": 1, "D>A>C": 1}
    with pytest.raises(InputError, match="No alternative is named 'E'"):
        ballots.without("E")


def test_one_election_in_three_formats(shared):
    names = ("debian-2002.soi", "debian-2002.toc", "debian-2002-old-format.soi")
    first, *others = (contents(read_ballots(shared / "ballots" / name)) for name in names)
    assert others == [first, first]
    assert sum(first.values()) == 475


@pytest.mark.parametrize("name", ["burlington-2009.toi", "skating-1998.toc", "dots.soc"])
def test_against_preflibtools(shared, name):
    path = shared / "ballots" / name
    theirs = pytest.importorskip("preflibtools.instances").OrdinalInstance(str(path))
    expected = {
        ">".join("=".join(theirs.alternatives_name[i] for i in tie) for tie in order): count
        for order, count in theirs.multiplicity.items()
        if len(order) > 1
    }
    assert contents(read_ballots(path, partial="subset")) == expected
