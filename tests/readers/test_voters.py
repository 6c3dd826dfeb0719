"""Several ballots from one voter, and tables that say what was on offer."""

import numpy as np
import pytest

from plident import InputError, read_ballots
from tests.fitting.brute import contents

# Voter u casts the first and the last ballot.
LAYOUTS = {
    "orderings": "judge,rank_1,rank_2\nu,A,B\nv,B,C\nu,C,A\n",
    "rankings": "A,judge,B,C\n1,u,2,\n,v,1,2\n2,u,,1\n",
    "one cell": "judge,answer,count\nu,A>B,1\nv,B>C,1\nu,C>A,1\n",
    "with row ids": "id,judge,rank_1,rank_2\n1,u,A,B\n2,v,B,C\n3,u,C,A\n",
    "pairs": "judge,bottom_item,top_item\nu,B,A\nv,C,B\nu,A,C\n",
    "offer": "judge,offered_1,offered_2,rank_1\nu,A,B,A\nv,B,C,B\nu,A,C,C\n",
    "long": "judge,task,item,rank\nu,1,A,1\nu,1,B,2\nv,1,B,1\nv,1,C,2\nu,2,A,2\nu,2,C,1\n",
    "flags": "judge,task,item,chosen\nu,1,A,1\nu,1,B,0\nv,1,B,1\nv,1,C,0\nu,2,A,0\nu,2,C,1\n",
}


def by_voter(ballots):
    orders = [">".join(name for (name,) in places) for places, _ in ballots]
    ids, of_row = ballots.voters
    return [(ids[voter], orders[row]) for voter, row in zip(of_row, ballots.origin, strict=True)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_voter_is_kept_in_every_layout(read, layout):
    ballots = read(LAYOUTS[layout], voter="judge", partial="subset")
    assert by_voter(ballots) == [("u", "A>B"), ("v", "B>C"), ("u", "C>A")]
    assert (ballots.n_voters, ballots.most_answers) == (2, 2)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ids_that_repeat_are_one_voters(read, layout):
    ballots = read(LAYOUTS[layout], partial="subset")
    assert by_voter(ballots) == [("u", "A>B"), ("v", "B>C"), ("u", "C>A")]
    assert read(LAYOUTS[layout], voter=False).n_voters == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,rater,winner,loser\n1,u,A,B\n1,v,B,A\n2,u,A,C\n2,v,A,C", "Give --voter 'rater', or"),
        ("id,winner,loser\n1,A,B\n1,B,A\n2,A,C\n2,A,C", "--no-voter"),
        ("user,judge,1st,2nd\n1,u,A,B\n1,v,B,A\n2,u,A,B", "--voter 'user' or --voter 'judge'"),
        ("user,1st,2nd\nanonymous,A,B\nanonymous,B,A", "--no-voter"),
        (LAYOUTS["orderings"], "One voter has several ballots that list different"),
    ],
)
def test_ids_in_doubt_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_large_ids_stay_apart_beside_a_missing_rank():
    ids = 2**60 + np.array([0, 0, 1, 2])
    frame = pytest.importorskip("pandas").DataFrame({"id": ids, "A": [1, 2, 1, 1]})
    assert read_ballots(frame.assign(B=[2, 1, np.nan, 2])).n_voters == 3


def test_voters_of_arrays_and_frames():
    pd = pytest.importorskip("pandas")
    orders = np.array([[1, 2], [2, 3], [3, 1]])
    frame = pd.DataFrame({"who": [7, 5, 7], "rank_1": orders[:, 0], "rank_2": orders[:, 1]})
    for data, voter in [(orders, [7, 5, 7]), (frame, "who"), (orders.tolist(), frame["who"])]:
        ballots = read_ballots(data, voter=voter, rows="ordering", partial="subset")
        assert by_voter(ballots) == [("7", "1>2"), ("5", "2>3"), ("7", "3>1")]
    with pytest.raises(InputError, match="2 ids for 3 rows"):
        read_ballots(orders, voter=[1, 2], rows="ordering")


def test_what_is_offered_and_not_ranked_ties_for_last(read):
    header = "voter,offered_1,offered_2,offered_3,offered_4,rank_1,rank_2\n"
    rows = '1,A,B,C,D,B,\n1,A,C,,,C,A\n2,A,B,C,D,"{B,C}",D\n2,B,C,D,,{B,D}\n'
    ballots = read(header + rows, voter="voter")
    assert ballots.partial == "subset"
    assert contents(ballots) == {"B>A=C=D": 1, "C>A": 1, "B=C>D>A": 1, "B=D>C": 1}


def test_an_offer_of_numbers_from_zero(read):
    assert contents(read("offered_1,offered_2,rank_1\n0,7,0\n7,20,20\n")) == {"0>7": 1, "20>7": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("voter,offered_1,offered_2,rank_1\n1,A,B,A\n1,B,C,A\n", "line 3: 'A' is not on offer"),
        ("voter,rank_1,rank_2\n1,A,B\n,B,A\n", "line 3: the voter is empty"),
        ("judge,rank_1,rank_2\n1,A,B\n", "No column is titled 'voter'"),
        ("1: 1,2\n1: 2,1\n", "names no voters"),
    ],
)
def test_bad_voters_and_offers(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, voter="voter")


def test_the_beaches(shared):
    ballots = read_ballots(shared / "ballots" / "beaches.csv", voter="assessor")
    assert (ballots.partial, ballots.m, ballots.n, ballots.n_voters) == ("subset", 15, 1442, 60)
