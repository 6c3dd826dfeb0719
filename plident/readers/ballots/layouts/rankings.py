"""A column for each alternative, which holds its place."""

from collections.abc import Iterator
from functools import partial
from itertools import compress

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import EMPTY, Floats, Integers, check_alternatives
from plident.notes import Doubt
from plident.readers.ballots.columns import Columns, Proposal
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.items import Reading
from plident.readers.ballots.layouts import ranks as sign
from plident.readers.ballots.options import Names, ReadOptions
from plident.readers.ballots.titles import is_numbered, names_places, place_in, without_question
from plident.readers.cells import name_key, rank

_ENOUGH_ROWS = 6  # to tell a column that is always last from an alternative
WHICH_WAY = (
    "Nothing tells whether a row such as 2,3,1 means that alternative 2 is best (an ordering) "
    "or that alternative 1 is second (a ranking). Give --rows ordering or --rows ranking "
    "(in Python, rows=)."
)


def propose(table: Columns) -> Iterator[Proposal]:
    """Columns of numbers whose rows are ranks: those of each question, or else of the table."""
    numbers = np.nan_to_num(table.ranks)  # a word among ranks is reported when it is read
    pool = list(filter(table.holds_ranks, table.free))
    unknown = [j for j in pool if j in table.unknown]
    if len(pool) < 2 or not numbers[:, unknown].any():
        return
    keys = set(map(name_key, table.options.alternatives or ()))
    given = [j for j in pool if name_key(table.titles[j]) in keys]
    groups = [g for g in table.questions(unknown) if sign.are_ranks(numbers[:, g])]
    groups = [group for group in groups if not sign.lacks_one_of(numbers, group, pool)]
    if len(given) > 1 or (table.options.question and pool == table.free and len(groups) < 2):
        groups = [given or pool]
    yield from (Proposal(g, partial(read_rankings, table, g)) for g in groups)
    if groups:
        return
    # A column that is titled like a count or an id is an alternative only if the ranks need it.
    found = (sign.ranked_columns(numbers, columns) for columns in (unknown, pool))
    kept = next((own for own in found if own and not sign.lacks_one_of(numbers, own, pool)), [])
    filled = [j for j in kept if numbers[:, j].any()]
    if len(numbers) > 2 and numbers[:, filled].all(axis=1).mean() >= sign.MOST:
        kept = filled  # beside complete ballots, an empty column is no alternative
    problem = next(_problems(table, numbers, kept, unknown), None)
    if problem and table.options.rows is None and _are_unnamed(table.grid.columns(unknown)):
        problem = _which_way(table, unknown)
    elif problem:
        listed = table.option("columns", kept or unknown)
        problem += f" List the alternatives, as in {listed}, or leave a column out with --ignore."
    yield Proposal(kept or unknown, partial(read_rankings, table, kept or unknown), problem)


def _problems(table: Columns, numbers: Floats, kept: list[int], pool: list[int]) -> Iterator[str]:
    own, n = numbers[:, kept or pool], len(numbers)
    if own.max() == 1 and n > 2 and not sign.is_strict(own).all():
        yield f"The columns {table.named(pool)} hold marks, not ranks."
    if not kept:  # ranks may have gaps, if no column stands out and the rows seldom tie
        second, top = np.sort(np.append(own.max(axis=0), 0))[-2:]
        largest = own[:, own.max(axis=0).argmax()]
        is_apart = n > 2 and (top > 3 * second or (largest[largest != 0] > second).all())
        often_ties = n > 2 and sign.has_tie(own).mean() > (1 - sign.MOST) / 2
        has_words = table.names(set(table.unknown) - set(pool))
        if is_apart or often_ties or has_words or (2 * own % 1).any():
            yield f"Most rows of {table.the(pool)} are not 1, 2, 3, … in any order, as ranks are."
        return
    for j in pool:
        column, rest = numbers[:, j], numbers[:, [i for i in kept if i != j]]
        filled = column[column != 0]
        is_within = (filled >= 1) & (filled <= len(kept) + 2) & (2 * filled % 1 == 0)
        if j not in kept and len(filled) and (is_within.mean() > 0.75 or not table.grid.header):
            yield f"Nothing tells whether the column {table.named([j])} is an alternative."
        is_idle = not len(filled) or (column > rest.max(axis=1)).all()
        if j in kept and is_idle and n >= _ENOUGH_ROWS and len(kept) > 2:
            yield f"The column {table.named([j])} is always last or unranked."


def _are_unnamed(grid: Grid) -> bool:
    return grid.header is None or is_numbered(grid.header)


def _which_way(table: Columns, columns: list[int]) -> str:
    codes = table.sample.codes[1:]  # the first row may give the sizes
    same = [j for j in columns if len(codes) > 2 and (codes[:, j] == codes[0, j]).all()]
    if not same or not sign.has_tie(table.sample.codes[:, columns].astype(float)).any():
        return WHICH_WAY
    ignore = " ".join(table.option("ignore", [j]) for j in same)
    return f"One number fills {table.the(same)}, so it is no place: give {ignore}. {WHICH_WAY}"


def read_rankings(table: Columns, columns: list[int]) -> Reading:
    """Read these columns as alternatives."""
    grid, options = table.grid.columns(columns), table.options
    if options.rows is None and _are_unnamed(grid):
        raise InputError(_which_way(table, columns))
    names = _column_names(grid, options)
    check_alternatives(len(names))
    position = {name_key(name): i for i, name in enumerate(options.alternatives or names)}
    numbers = [position[name_key(x)] for x in names] if options.alternatives else range(len(names))
    places, sample = read_ranks(grid), np.nan_to_num(table.ranks[:, columns])
    _refuse_other_numbers(grid, sample, options)
    items = np.where(places > 0, np.array(numbers[: grid.width], np.int16), np.int16(EMPTY))
    notes = [
        "The rows were read as rankings (each column is an alternative, and holds its place), "
        f"with 1 the best, from {table.the(columns)}."
    ]
    high = list(compress(columns, sample.max(axis=0) > len(position)))
    if high and not options.best:
        notes.append(
            Doubt(
                f"Ranks under {table.named(high)} go past {len(position)}, so only their order was "
                "used. If the largest is the best, give --best last."
            )
        )
    return Reading(items, places, options.alternatives or names, notes, rows="ranking")


def read_ranks(grid: Grid, *, are_scores: bool = False) -> Integers:
    """Whole numbers in the order of the ranks, and 0 for none. Scores may be 0 or less."""
    values = {label: rank(label) for label in grid.used().values()}
    ordered = sorted({x for x in values.values() if x is not None and (are_scores or x > 0)})
    index: dict[float | None, int] = {0: 0}
    index |= {value: i for i, value in enumerate(ordered, 1)}

    def parse(label: str) -> int:
        if values[label] not in index:
            raise InputError(
                f"{quoted(label)} is not a rank. Write 1 for the best and 0 for none, give --best "
                "last for scores in long form, or --ignore a column that is no alternative."
            )
        return index[values[label]]

    return grid.read(parse, np.int32).astype(np.int32, copy=False)


def _refuse_other_numbers(grid: Grid, sample: Floats, options: ReadOptions) -> None:
    """Scores from the top, ranks from 0, and a row of means or sums among ranks."""
    own, m = sample[sample.any(axis=1)], grid.width
    short = own[np.count_nonzero(own, axis=1) < own.max(initial=0)]
    shares_top = len(short) > 1 and (own.max(axis=1) == own.max()).mean() > 0.9
    if shares_top and (short == 1).any(axis=1).mean() < 0.1 and not options.best:
        raise InputError(
            f"Every row has a {own.max():g} and the short rows have no 1, as with points. Give "
            "--best last if the largest number is the best, and --best first if not."
        )
    is_from_zero = len(own) > 2 and (np.sort(own, axis=1) == np.arange(m)).all()
    if is_from_zero and grid.codes.all() and not (options.partial or options.best == "last"):
        raise InputError(
            "Every row has one 0. If 0 is the best, add 1 to all ranks. If it is unranked, give "
            "--partial top, and if it is the lowest score, --best last."
        )
    if sign.is_mostly(sign.is_proper(sample), sample):
        values = grid.read(lambda cell: min(rank(cell) or 0, 1e9), np.float32)
        is_odd = (2 * values % 1).any(axis=1) | (values > m).all(axis=1)
        if is_odd.any():
            raise grid.error(
                int(is_odd.argmax()), "these seem to be means or sums. Remove the row."
            )


def _column_names(grid: Grid, options: ReadOptions) -> Names:
    header, given = grid.header or (), options.alternatives or ()
    is_placed = all(map(place_in, header)) and names_places(header)
    known = set(map(name_key, given))
    if not header or is_placed or (given and is_numbered(header) and header[0] not in given):
        names = given or tuple(str(j + 1) for j in range(grid.width))
        if grid.width > len(names):
            raise InputError(
                f"There are {grid.width} columns of ranks for {len(given)} alternatives. "
                "Name each column, and call a column of counts `count`."
            )
    else:
        names = header if known.issuperset(map(name_key, header)) else without_question(header)
    for j, name in enumerate(names):
        if (given and name_key(name) not in known) or name in names[:j]:
            raise InputError(
                f"The column {quoted(name)} is repeated, or is not among the alternatives. "
                "Give each alternative one column."
            )
    present = set(map(name_key, names[: grid.width]))
    if options.partial != "subset" and (
        lacking := [x for x in given if name_key(x) not in present]
    ):
        raise InputError(
            f"The alternative {quoted(lacking[0])} has no column. Add one, which may be empty if "
            "nobody ranked it, or give --partial subset if it was not on offer."
        )
    return names
