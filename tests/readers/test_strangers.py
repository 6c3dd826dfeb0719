"""A column that is no part of the data, under a name that no list knows, never changes a result."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plident import InputError, read_mixture
from plident.notes import Doubt
from plident.readers.ballots import ReadOptions
from plident.readers.ballots import ballots_in as parse
from plident.readers.source import Source
from tests.readers.tables import BALLOT_LAYOUTS, as_text

TREES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]
TITLE = "zorp"
SEEDS = st.integers(0, 2**32)


def ballots_in(rows, **options):
    return parse(Source("table", as_text(rows).encode()), ReadOptions(roles=options))


def clean_ballots(layout, random):
    """Each rotation of the names occurs, so that every name has every place."""
    names = TREES[: random.randint(3, 6)]
    orders = [names[j:] + names[:j] for j in range(len(names))]
    orders.append([names[1], names[0], *names[2:]])  # ticked boxes never change places
    orders += [random.sample(names, len(names)) for _ in range(random.choice([1, 5, 40]))]
    depth = len(names) if layout == "numbered alternatives" else random.randint(3, len(names))
    return BALLOT_LAYOUTS[layout]([order[:depth] for order in orders], names)


def strangers(rows, random):
    """Covariates, ids, summaries and errors."""
    n, names = len(rows) - 1, sorted({cell for row in rows[1:] for cell in row} & set(TREES))
    kinds = [["1", "2"], ["0", "1"], list("12345"), ["North", "South", "East"], ["yes", "no"]]
    kinds += [
        [str(age) for age in range(18, 90)],
        ["0.01", "0.25", "1.5"],
        ["UK"],
        ["1"],
        ["9", ""],
    ]
    for values in [*kinds, names or TREES]:
        yield [*values[:2], *random.choices(values, k=n)][:n]
    yield [str(i + 1) for i in range(n)]
    yield [f"R_{random.getrandbits(40):x}" for _ in range(n)]
    yield [row[-1] for row in rows[1:]]
    yield [str(sum(int(cell) for cell in row if cell.isdigit())) for row in rows[1:]]


def inserted(rows, column, at):
    return [[*row[:at], cell, *row[at:]] for row, cell in zip(rows, column, strict=True)]


def check_ballots(layout, seed):
    random = Random(seed)
    rows = clean_ballots(layout, random)
    clean = ballots_in(rows)
    for column in random.sample(list(strangers(rows, random)), 3):
        spoilt = inserted(rows, [TITLE, *column], random.randint(0, len(rows[0])))
        try:
            found = ballots_in(spoilt)
            assert any(TITLE in note for note in found.notes) or not any(column), as_text(spoilt)
        except InputError as error:
            assert "--" in str(error), as_text(spoilt)
            found = ballots_in(spoilt, ignore=(TITLE,))
        assert (sorted(found), found.partial) == (sorted(clean), clean.partial), as_text(spoilt)


@pytest.mark.parametrize("layout", BALLOT_LAYOUTS)
@given(seed=SEEDS)
def test_ballots_are_the_same_or_refused(layout, seed):
    check_ballots(layout, seed)


def stray_rows(rows, random):
    """Titles, notes, totals, means and a header that comes again."""
    width = len(rows[0])
    yield ["Zorp of the committee"]
    yield ["Zorp", "17 May"]
    yield ["Zorp", *[str(random.randint(50, 900)) for _ in range(width - 1)]]
    yield [f"{random.randint(1, 3)}.{random.randint(1, 4)}1" for _ in range(width)]
    yield [""] * width
    yield rows[0]


@pytest.mark.parametrize("layout", BALLOT_LAYOUTS)
@given(seed=SEEDS)
def test_a_stray_row_gives_the_same_ballots_or_a_refusal(layout, seed):
    random = Random(seed)
    rows = clean_ballots(layout, random)
    clean = ballots_in(rows)
    for row in random.sample(list(stray_rows(rows, random)), 2):
        at = random.choice([0, len(rows), random.randint(1, len(rows))])
        spoilt = [*rows[:at], row, *rows[at:]]
        with suppress(InputError):
            found = ballots_in(spoilt)
            assert (found.alternatives, sorted(found)) == (clean.alternatives, sorted(clean)), (
                as_text(spoilt)
            )


@pytest.mark.parametrize("depth", [2, 5])
@given(seed=SEEDS)
def test_a_stranger_cannot_hide_among_ties_and_short_ballots(depth, seed):
    random = Random(seed)
    rows = BALLOT_LAYOUTS["rankings"]([random.sample(TREES, depth) for _ in range(60)], TREES)
    for row in random.sample(rows[1:], 16):
        row[row.index("2")] = "1"
    clean = sorted(ballots_in(rows))
    for column in random.sample(list(strangers(rows, random)), 3):
        spoilt = inserted(rows, [TITLE, *column], random.randint(0, len(TREES)))
        with suppress(InputError):
            assert sorted(ballots_in(spoilt)) == clean, as_text(spoilt)


def shares(random, size, whole):
    cuts = sorted(random.sample(range(1, whole), size - 1))
    return [b - a for a, b in zip([0, *cuts], [*cuts, whole], strict=True)]


def check_parameters(path, seed):
    random = Random(seed)
    m, k, places = random.randint(3, 6), random.randint(2, 4), random.randint(2, 4)
    whole = 10**places
    weights, worths = shares(random, k, whole), [shares(random, m, whole) for _ in range(k)]

    def printed(values):
        return [f"{value / whole:.{places}f}" for value in values]

    def errors(size):
        return printed(random.randint(1, whole // 30) for _ in range(size))

    rows = [["bloc", "weight", *TREES[:m]]]
    rows += [[f"b{r}", *printed([weights[r], *worths[r]])] for r in range(k)]
    mean = [
        round(sum(w * row[i] for w, row in zip(weights, worths, strict=True)) / whole)
        for i in range(m)
    ]
    columns = [
        errors(k),
        printed([whole] * k),
        printed(map(max, worths)),
        ["North", *["South"] * (k - 1)],
    ]
    columns += [[str(r + 1) for r in range(k)], [str(random.randint(18, 900)) for _ in range(k)]]
    tables = [inserted(rows, [TITLE, *column], random.randint(1, m + 2)) for column in columns]
    for extra in (errors(m + 1), printed([whole, *mean]), ["", *printed(mean)]):
        at = random.randint(1, k + 1)
        tables.append([*rows[:at], [TITLE, *extra], *rows[at:]])

    def read(table, **options):
        path.write_text(as_text(zip(*table, strict=True) if seed % 2 else table), "utf-8")
        return read_mixture(path, **options)

    clean = read(rows)
    for table in tables:
        try:
            found = read(table)
            assert any(isinstance(note, Doubt) for note in found.notes), path.read_text("utf-8")
        except InputError:
            found = read(table, omit=TITLE)
        assert found == clean, path.read_text("utf-8")


@given(seed=SEEDS)
def test_a_mixture_is_the_same_or_refused(tmp_path, seed):
    check_parameters(tmp_path / "fit.csv", seed)
