"""Ballots as databases, survey tools and election offices export them."""

import pytest

from plident import InputError, read_ballots

BALLOTS = ["BCA", "ACB", "CAB", "BAC", "BCA", "ABC", "CBA"]
RECORDS = [(v, item, ballot.index(item) + 1) for v, ballot in enumerate(BALLOTS) for item in "ABC"]
ORDINALS = ["1st", "2nd", "3rd"]

EXPORTS = {
    "row ids": ["id,voter,item,rank", *(f"{n},{v},{i},{r}" for n, (v, i, r) in enumerate(RECORDS))],
    "shown at": ["voter,item,position,rank", *(f"{v},{i},{4 - r},{r}" for v, i, r in RECORDS)],
    "sessions": ["judge,session,item,rank", *(f"{v % 2},{v // 2},{i},{r}" for v, i, r in RECORDS)],
    "ordinals": ["A,B,C", *(",".join(ORDINALS[b.index(i)] for i in "ABC") for b in BALLOTS)],
    "choices": [
        "A,B,C",
        *(",".join(f"{ORDINALS[b.index(i)]} choice" for i in "ABC") for b in BALLOTS),
    ],
    "one cell": ["ID,Ranking", *(f"{v},{';'.join(b)};" for v, b in enumerate(BALLOTS))],
    "voter ids": [f"{1001 + v},{','.join(b)}" for v, b in enumerate(BALLOTS)],
    "cast votes": ["rank1,rank2,rank3", *(f"{b[0]},{b[1]},skipped" for b in BALLOTS)],
}


@pytest.fixture
def read(tmp_path):
    def reader(lines):
        (tmp_path / "ballots.csv").write_text("\n".join(lines), "utf-8")
        return read_ballots(tmp_path / "ballots.csv")

    return reader


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_same_ballots(read, name):
    assert sorted(read(EXPORTS[name])) == sorted(read_ballots([list(b) for b in BALLOTS]))


def test_the_separator_is_found_below_many_ballots_of_one_name(read):
    assert read(["A", "B"] * 200 + ["B,C,A"] * 200).alternatives == ("A", "B", "C")


def test_a_first_ballot_that_never_comes_again_is_no_title(read):
    ballots = read(["D > C ~ B > A", *["A > B > C > D"] * 9])
    assert ((("D",), ("B", "C"), ("A",)), 1) in list(ballots)


@pytest.mark.parametrize(
    ("lines", "phrase"),
    [
        (["voter,item,rank", *(f"{v},{i},{r - 1}" for v, i, r in RECORDS)], "one rank of 0"),
        (["voter,item,place,order", *(f"{v},{i},{r},{r % 2}" for v, i, r in RECORDS)], "--item"),
    ],
)
def test_an_ambiguous_export_is_refused(read, lines, phrase):
    with pytest.raises(InputError, match=phrase):
        read(lines)
