"""Tables that look like one layout and hold another. Each is refused, with options that read it."""

import re
import shlex
from itertools import permutations

import pytest

from plident import InputError, PlackettLuceMixture, read_ballots, read_mixture
from plident.cli.ballots import command
from plident.cli.reading import ballots_from
from tests.readers.tables import as_text

NAMES = ["Fig", "Kiwi", "Lime", "Plum"]
FULL = [list(order) for order in permutations(NAMES)][:20]
OFFERS = [order[:3] for order in FULL]
RANKS = [[str(order.index(name) + 1) for name in NAMES] for order in FULL]
TALLY = [order for i, order in enumerate(FULL) for _ in range(i % 3 + 1)]
PLACES = ["1st", "2nd", "3rd", "4th"]


def long(header, cells):
    rows = ([str(i), x, *cells(o.index(x))] for i, o in enumerate(OFFERS) for x in sorted(o))
    return [header, *rows]


def flags(*places):
    return lambda at: [str(int(at == place)) for place in places]


def orders_of(ballots):
    orders = (
        [name.split(" - ")[-1] for (name,) in order] for order, n in ballots for _ in range(n)
    )
    return sorted(order[:3] for order in orders)


@pytest.fixture
def read_with(tmp_path):
    def read(rows, options=""):
        (tmp_path / "t.csv").write_text(as_text(rows), "utf-8")
        given = command.make_context("", [str(tmp_path / "t.csv"), *shlex.split(options)]).params
        return ballots_from(given.pop("file"), given)

    return read


SETTLED = {
    "places in another language": ([NAMES, *([f"Sija {x}" for x in r] for r in RANKS)], FULL),
    "a tally with shares": (
        [[*PLACES, "kpl", "osuus"], *([*o, str(i % 3 + 1), "0.1"] for i, o in enumerate(FULL))],
        TALLY,
    ),
    "best and worst under other titles": (
        [["A1", "A2", "A3", "paras", "huonoin"], *([*sorted(o), o[0], o[2]] for o in OFFERS)],
        OFFERS,
    ),
    "a second flag": (long(["task", "item", "chosen", "hylatty"], flags(0, 2)), OFFERS),
    "flags that look like ranks": (long(["x", "y", "is_worst", "is_best"], flags(2, 0)), OFFERS),
    "a row for each race": (
        [["race", *PLACES[:3]], *([f"r{i}", *o] for i, o in enumerate(OFFERS))],
        OFFERS,
    ),
    "points in races": (long(["race", "horse", "points"], lambda at: [str(9 - 3 * at)]), OFFERS),
}


@pytest.mark.parametrize(("rows", "orders"), SETTLED.values(), ids=SETTLED)
def test_the_first_options_of_the_error_read_the_table(read_with, rows, orders):
    with pytest.raises(InputError) as error:
        read_with(rows)
    options = re.search(r"(--\w+ ('[^']*'|last|subset|ranking) ?)+", str(error.value))[0]
    ballots = read_with(rows, options)
    assert orders_of(ballots) == sorted(order[:3] for order in orders)
    assert ballots.partial == ("subset" if orders is OFFERS else "top")


WORDS = {"1": "Eka", "2": "Toka", "3": "Kolmas", "4": "Vika"}
REFUSED = {
    "may be places": [[f"Q [{x}]" for x in NAMES], *([WORDS[x] for x in r] for r in RANKS)],
    "left to right": [["第3希望", "第1希望", "第2希望"], *OFFERS],
    "lack a place": [["Sija 2", "Sija 3", "Sija 4"], *OFFERS],
    "column 1 is a place": [["UK", *order] for order in FULL[::7][:2]],
    "never changes": [["V1", "V2", "V3", "V4"], *(["UK", *order] for order in OFFERS)],
    "are not 1, 2, 3": [[*NAMES[:3], "wave"], list("1231"), list("2131")],
    "may hold a pair": [["koti", "vieras"], *(order[:2] for order in FULL)],
    "no answer": [PLACES[:3], *OFFERS, *([x, "Tyhja", "Tyhja"] for x in NAMES)],
    "more than a name": [[">".join(o) + " x3" * (i in (0, 1))] for i, o in enumerate(FULL)],
    "Kiwi >= ": [["Kiwi >= Fig > Lime"], ["Fig > Lime > Kiwi"]],
    "ticked boxes": [
        ["id", "q"],
        *([str(i), ";".join(o[: i % 4 + 1]) + ";"] for i, o in enumerate(FULL)),
    ],
    "Most rows of the columns 'Q - Fig'": [
        [*(f"Q - {x}" for x in NAMES), "shown"],
        *([*"5577", "|".join(order)] for order in FULL),
    ],
    "a 0 and an empty cell": [
        NAMES,
        *([["1", "2", "0", ""][int(x) - 1] for x in r] for r in RANKS),
    ],
    "1 and 2 may code": long(["voter", "item", "rank"], lambda at: [["1", "", "2"][at]]),
    "seems to be a ballot": [["wine", "Ann", "Bo", "Cy"], *zip(NAMES, *RANKS[:3], strict=True)],
    "each of size and taste": [
        ["id", "trait", *PLACES],
        *([str(i // 2), ["size", "taste"][i % 2], *o] for i, o in enumerate(FULL)),
    ],
}


@pytest.mark.parametrize(("message", "rows"), REFUSED.items(), ids=REFUSED)
def test_a_table_in_doubt_is_refused(read_with, message, rows):
    with pytest.raises(InputError, match=message):
        read_with(rows, "--partial subset" * (message == "1 and 2 may code"))


def test_a_question_may_stand_over_its_first_part_alone(read_with):
    header = [["Respondent ID", "Fruit", "", "", "", "Age"], ["", *NAMES, "Response"]]
    ballots = read_with([*header, *([str(7 * i), *r, "18-24"] for i, r in enumerate(RANKS))])
    assert (list(ballots.alternatives), orders_of(ballots)) == (NAMES, sorted(OFFERS))


def test_ids_under_another_title_are_not_passed_over(read_with):
    rows = [["vastaaja", *PLACES], *([f"v{i % 10}", *order] for i, order in enumerate(FULL))]
    with pytest.raises(InputError, match="--voter 'vastaaja'"):
        read_with(rows)
    assert read_with(rows, "--voter vastaaja").most_answers == 2


def test_a_price_in_long_form_is_no_lost_place(read_with):
    rows = long(["chid", "alt", "choice"], flags(0))
    priced = [[*row, str(i % 17) if i else "price"] for i, row in enumerate(rows)]
    assert sorted(read_with(priced)) == sorted(read_with(rows))


@pytest.mark.parametrize("spelling", ["{:,}", "{:06}", "{:_}"])
def test_a_code_is_one_name_however_a_column_formats_it(read_with, spelling):
    codes = [[1200 + NAMES.index(name) for name in order] for order in OFFERS]
    rows = [[spelling.format(a).replace("_", " "), str(b), str(c)] for a, b, c in codes]
    assert orders_of(read_with([PLACES[:3], *rows])) == sorted([*map(str, x)] for x in codes)


def test_a_write_in_among_short_ballots_is_a_ballot_and_a_footnote_is_not(read_with):
    rows = [PLACES[:3], *OFFERS, ["Fig"], ["Quince"]]
    assert "Quince" in read_with([*rows, OFFERS[0]]).alternatives
    with pytest.raises(InputError, match="no other row"):
        read_with(rows)


def test_a_last_place_that_one_ballot_reaches_needs_no_header(read_with):
    assert read_with([*OFFERS, ["Fig"], [*OFFERS[0], "Quince"]]).m == 5


def test_new_ballots_for_a_fit_to_top_ballots_are_not_taken_for_races():
    names = [f"n{i}" for i in range(14)]
    turns = [names[i:] + names[:i] for i in range(14)]
    model = PlackettLuceMixture(1, n_resamples=0).fit(turns)
    new = [order[:11] for order in turns]
    with pytest.raises(InputError, match="--partial"):
        read_ballots(new)
    assert model.score(new) == model.score(read_ballots(new, partial="top"))


STAN = "pi[1] .6 {0}\npi[2] .4 {0}\n" + "".join(
    f"p[{r},{i}] {x} {{0}}\n"
    for r in (1, 2)
    for i, x in enumerate(("0.5", "0.3", "0.2")[:: 3 - 2 * r], 1)
)
MIXTURES = {
    "reference": "bloc,weight,A,B,C\na,0.6,0.0,-0.3,1.1\nb,0.4,-1.2,0.0,0.3",
    "--omit 'n'": "bloc,weight,A,B,C,n\na,0.6,0,0.5,-0.3,120\nb,0.4,0,-1.2,0.8,80",
    "2 classes": "old:A,0\nold:B,0.5\nold:C,-0.3\nyoung:A,0\nyoung:B,-1.2\nyoung:C,0.8",
    "Rhat is 1.7": "mean psrf\n" + STAN.format(1.7),
    "Rhat is Inf": "mean Rhat\n" + STAN.format("Inf"),
    "--omit 'a'": "mean Rhat\n" + STAN.format(1) + "a[1] 1 1\na[2] 0.8 1\na[3] 0.5 1",
    "each place": '{"weights": [1, 2], "components": [[0, 1, 2], [0, 2, 1]], "r": [[3, 1, 2]]}',
}


@pytest.mark.parametrize(("message", "text"), MIXTURES.items(), ids=MIXTURES)
def test_log_worths_in_doubt_are_refused(tmp_path, message, text):
    (tmp_path / "fit").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_mixture(tmp_path / "fit", log=True)
