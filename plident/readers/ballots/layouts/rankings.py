"""A column for each alternative, which holds its place. Most rows are 1, 2, 3, … in some order."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import EMPTY, Floats, Integers, check_alternatives
from plident.notes import Doubt
from plident.readers.ballots.columns import Columns, Proposal
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.items import Reading
from plident.readers.ballots.options import Names, ReadOptions
from plident.readers.ballots.ranks import MOST, are_proper, has_tie, is_proper, narrowed
from plident.readers.ballots.titles import (
    is_numbered,
    names_places,
    numbers_in,
    place_in,
    without_question,
)
from plident.readers.cells import name_key, rank

_ENOUGH_ROWS = 10  # to tell a column that is always last from an alternative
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
    groups = [group for group in table.questions(unknown) if _is_question(numbers, group, pool)]
    if len(given) > 1 or (table.options.question and pool == table.free and len(groups) < 2):
        groups = [given or pool]
    yield from (Proposal(group, partial(read_rankings, table, group)) for group in groups)
    if groups:
        return
    kept, problem = _ranked_columns(table, numbers, pool, unknown)
    are_turned = (np.sort(numbers[:, unknown].T) == np.arange(len(numbers)) + 1).all()
    if problem and are_turned and len(numbers) > 2:
        problem = f"Each of {table.the(unknown)} seems to be a ballot. Give each ballot a row."
    elif problem and table.options.rows is None and _are_unnamed(table.grid.columns(unknown)):
        problem = _which_way(table, unknown)
    elif problem:
        problem += f" If these are the alternatives, give {table.option('columns', kept)}."
        problem += " If not, list those that are, or leave a column out with --ignore."
    yield Proposal(kept, partial(read_rankings, table, kept), problem)


def _is_question(numbers: Floats, group: list[int], pool: list[int]) -> bool:
    """Whether the rows are ranks, perhaps with gaps, that no other column would mend."""
    own = numbers[:, group]
    proper, is_within = is_proper(own), (own.max(axis=1) <= len(group)) & ~has_tie(own)
    others = (is_proper(numbers[:, [*group, j]]) for j in pool if j not in group)
    is_ranked = own.max() > 1 and (proper | is_within)[own.any(axis=1)].mean() >= MOST
    return bool(is_ranked) and all(other.sum() <= proper.sum() for other in others)


def _ranked_columns(
    table: Columns, numbers: Floats, pool: list[int], unknown: list[int]
) -> tuple[list[int], str | None]:
    """The columns whose numbers can be ranks, and any doubt about them."""
    kept, n = pool, len(numbers)
    for _ in range(3):  # each column that goes narrows the range
        is_within = (numbers >= 1) & (numbers <= len(kept) + 1) & (2 * numbers % 1 == 0)
        kept = [j for j in kept if is_within[:, j].sum() >= MOST * np.count_nonzero(numbers[:, j])]
    kept = narrowed(numbers, kept, [j for j in kept if j not in unknown])
    filled = [j for j in kept if numbers[:, j].any()]
    if n > 2 and numbers[:, filled].all(axis=1).mean() >= MOST:
        kept = filled  # beside complete ballots, an empty column is no alternative
    if not are_proper(numbers[:, kept]) and _have_gaps(table, numbers[:, unknown], unknown):
        return unknown, None
    needed = narrowed(numbers, kept, kept, must_gain=True) if n > 2 else kept
    are_flags = n > 2 and numbers[:, needed].max(initial=0) == 1
    if are_flags or not are_proper(numbers[:, needed]):
        likely = max(table.questions(unknown), key=len, default=unknown)
        return likely, f"Most rows of {table.the(likely)} are not 1, 2, 3, … in any order."
    last = numbers[:, needed].argmax(axis=1)
    for j in unknown if table.grid.header is None else kept:
        is_idle = not numbers[:, j].any() or (np.take(needed, last) == j).all()
        if j not in needed or (is_idle and n >= _ENOUGH_ROWS and len(needed) > 2):
            doubt = f"Nothing tells whether {table.the([j])} is an alternative."
            return [i for i in needed if i != j], doubt
    return kept, None


def _have_gaps(table: Columns, own: Floats, columns: list[int]) -> bool:
    """Ranks may have gaps, if no column stands out and the rows seldom tie."""
    second, top = np.sort(np.append(own.max(axis=0), 0))[-2:]
    largest = own[:, own.max(axis=0).argmax()]
    is_apart = top > 3 * second or (largest[largest != 0] > second).all()
    is_odd = (len(own) > 2 and is_apart) or (len(own) > 1 and has_tie(own).mean() > (1 - MOST) / 2)
    return not (is_odd or (2 * own % 1).any() or table.names(set(table.unknown) - set(columns)))


def _are_unnamed(grid: Grid) -> bool:
    return grid.header is None or is_numbered(grid.header)


def _which_way(table: Columns, columns: list[int]) -> str:
    codes = table.sample.codes[1:]  # the first row may give the sizes
    same = [j for j in columns if len(codes) > 2 and (codes[:, j] == codes[0, j]).all()]
    ignore = " ".join(table.option("ignore", [j]) for j in same)
    hint = f"A column that always holds one number may be no place: {ignore} leaves it out."
    return f"{WHICH_WAY} {hint}" if same else WHICH_WAY


def read_rankings(table: Columns, columns: list[int]) -> Reading:
    """Read these columns as alternatives."""
    grid, options = table.grid.columns(columns), table.options
    if options.rows is None and _are_unnamed(grid):
        raise InputError(_which_way(table, columns))
    own = _column_names(grid, options)
    names = options.alternatives or own
    check_alternatives(len(names))
    position = {name_key(x): i for i, x in enumerate(names)} | {x: i for i, x in enumerate(names)}
    numbers = np.array([position.get(x, position[name_key(x)]) for x in own], np.int16)
    places, sample = read_ranks(grid), np.nan_to_num(table.ranks[:, columns])
    _refuse_other_numbers(grid, sample, options)
    notes = [
        "The rows were read as rankings (each column is an alternative, and holds its place), "
        f"with 1 the best, from {table.the(columns)}."
    ]
    if sample.max() > len(names) and not options.best:
        doubt = f"Ranks go past {len(names)}, so only their order was used."
        notes.append(Doubt(f"{doubt} If the largest is the best, give --best last."))
    items = np.where(places > 0, numbers, np.int16(EMPTY))
    return Reading(items, places, names, notes, rows="ranking")


def read_ranks(grid: Grid, *, are_scores: bool = False) -> Integers:
    """Whole numbers in the order of the ranks, and 0 for none. Scores may be 0 or less."""
    values = {label: rank(label) for label in grid.used().values()}
    if None in values.values():
        values |= zip(values, numbers_in(list(values)), strict=False)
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
    lacks_ones = len(own) > 2 and own.max() > m and (own == 1).any(axis=1).mean() < 0.5
    if not options.best and (lacks_ones or (shares_top and (short == 1).any(axis=1).mean() < 0.1)):
        raise InputError(
            f"The rows go up to {own.max():g} and many have no 1, as with points or scores. Give "
            "--best last if the largest number is the best, and --best first if not."
        )
    is_from_zero = len(own) > 2 and (np.sort(own, axis=1) == np.arange(m)).all()
    if is_from_zero and grid.codes.all() and not (options.partial or options.best == "last"):
        raise InputError(
            "Every row has one 0. If 0 is the best, add 1 to all ranks. If it is unranked, give "
            "--partial top, and if it is the lowest score, --best last."
        )
    has_zero = grid.rows(slice(1000)).read(lambda cell: rank(cell) == 0, bool).any(axis=1)
    if (has_zero & ~grid.codes[:1000].all(axis=1)).mean() > MOST and not options.partial:
        raise InputError(
            "Most rows have both a 0 and an empty cell, so the numbers may code the best and worst "
            "of an offer. If so, give each item of an offer a row, for --task, --item, --chosen "
            "and --worst. If both mean unranked, give --partial top."
        )
    if are_proper(sample):
        is_mean = grid.read(lambda cell: 2 * (rank(cell) or 0) % 1 > 0, bool).any(axis=1)
        is_sum = grid.read(lambda cell: (rank(cell) or 0) > m, bool).all(axis=1)
        grid.refuse(np.c_[is_mean, is_sum], "these seem to be means or sums. Remove the row.")


def _column_names(grid: Grid, options: ReadOptions) -> Names:
    header, given = grid.header or (), options.alternatives or ()
    known = set(map(name_key, given))
    names = header if known.issuperset(map(name_key, header)) else without_question(header)
    is_placed = all(map(place_in, header)) and names_places(header)
    if not header or is_placed or (given and is_numbered(header) and header[0] not in given):
        names = (*given, *map(str, range(len(given) + 1, grid.width + 1)))[: grid.width]
    for j, name in enumerate(names):
        if (given and name_key(name) not in known) or name in names[:j]:
            raise InputError(
                f"The column {quoted(name)} is repeated, or is not among the alternatives. "
                "Give each alternative one column."
            )
    present = set(map(name_key, names))
    lacking = [name for name in given if name_key(name) not in present]
    if lacking and options.partial != "subset":
        raise InputError(
            f"The alternative {quoted(lacking[0])} has no column. Add one, which may be empty if "
            "nobody ranked it, or give --partial subset if it was not on offer."
        )
    return names
