"""From a reading to ballots. Each other column has a role, or is reported as unused."""

from collections.abc import Iterator
from dataclasses import replace
from math import perm

import numpy as np

from plident.errors import InputError
from plident.model.ballots import EMPTY, Ballots, Integers, Voters, collect
from plident.model.numbers import counted, listing, quoted
from plident.model.orders import distinct_rows
from plident.model.single import agreement
from plident.notes import Doubt
from plident.readers.ballots import voters as about
from plident.readers.ballots.columns import Columns
from plident.readers.ballots.grid import Grid, firsts
from plident.readers.ballots.items import Reading, check_names
from plident.readers.ballots.options import WHICH_PARTIAL, ReadOptions
from plident.readers.ballots.titles import CONTEST, COUNT, KNOWN, WEIGHT, is_numbered, matches

_LONGEST_TOP = 10  # places that a ballot paper asks for
_UNSURE = ("#", "n", "num", "number")  # over counts, or over the numbers of the rows
_MOST_LOST = 0.03  # of the ballots
_OPPOSED = -0.4  # a correlation. Races gave -0.85, and none of 148 elections under -0.1


def accounted_for(table: Columns, used: list[int], found: Reading) -> Ballots:
    """The ballots that were read from the columns `used`, with what the other columns hold."""
    grid, roles = table.grid, table.roles
    taken = {*used, *(j for columns in roles.values() for j in columns)}
    rest = [j for j in np.flatnonzero(grid.codes.any(axis=0)).tolist() if j not in taken]
    keys = [] if found.ballot_of is None else used
    first = grid.rows(firsts(found.ballot_of))
    voter = about.voter_column(table, first, [*keys, *rest], found)
    ids = voter or about.id_column(table, [*keys, *rest])
    if counts := _count_column(table, [j for j in rest if j not in ids], found, has_ids=bool(ids)):
        found = found._replace(counts=about.read_counts(table, counts[0], found.ballot_of))
        found.notes.append(f"The column {table.named(counts)} was read as counts.")
    if found.rows is None and found.ballot_of is None:
        check_names(first, found, table.options)
    if ids and not found.has_sets:
        _refuse_questions(table, first, ids[0], keys + rest)
    voters = about.voters_in(first, voter[0]) if voter else None
    ballots = ballots_of(found, table.options, voters, table.titles[ids[0]] if ids else "")

    notes = [*ballots.notes]
    if ids and not roles["voter"]:
        role = "voters, since ids repeat. See --no-voter" if voter else "ids of the rows"
        notes.append(f"The column {table.named(ids)} was read as the {role}.")
    for role, what in (("weights", "Survey weights"), ("covariate", "Covariates")):
        notes += [f"{what} are under {table.named(roles[role])}."] if roles[role] else []
    if unused := [j for j in rest if j not in ids + counts]:
        note = f"Not used: {table.the(unused)}."
        hint = Doubt(f"{note} To use one, see --columns, --count, --voter and --covariate.")
        notes.append(note if table.options.columns or table.options.question else hint)
    ballots = replace(
        ballots,
        notes=tuple(notes),
        row_ids=tuple(first.cells(ids[0])) if ids else None,
        covariates=about.covariates_of(table, found.ballot_of, voters),
    )
    return ballots.weighted(about.read_weights(table, found.ballot_of, voters))


def _refuse_questions(table: Columns, first: Grid, voter: int, others: list[int]) -> None:
    """Words under each of which a voter ranks the same items once are different questions."""
    last = len(first.lines) - 1
    for j in (j for j in others if j in table.free and j != voter and not table.is_numeric([j])):
        labels = list(first.columns([j]).used().values())
        has_all = 1 < len(labels) == np.bincount(first.codes[:, voter]).max()
        if has_all and not is_numbered(labels) and first.groups([voter, j]).max() == last:
            role = "task" if len(first.lines) < len(table.grid.lines) else "ignore"
            raise InputError(
                f"Every voter ranks the same items under each of {listing(labels)}. Pick one with "
                f"--question or, if they ask the same thing, give {table.option(role, [j])}."
            )


def ballots_of(
    found: Reading, options: ReadOptions, voters: Voters | None = None, id_title: str = ""
) -> Ballots:
    """The distinct ballots of a reading."""
    partial = options.partial or found.partial or "top"
    places, notes = found.places, [*found.notes]
    if options.best == "last":
        places = -(np.arange(found.items.shape[1]) if places is None else places)
        notes.append("Each ballot was then reversed, for --best last.")
    ballots = collect(found.items, places, found.counts, found.alternatives, partial)
    is_said = options.partial or found.partial or options.are_top
    if not is_said and (sign := next(_signs_of_subsets(found, places, voters, id_title), None)):
        raise InputError(f"{sign} {WHICH_PARTIAL}")
    if partial == "subset" and options.partial is None:
        lone = int(ballots.row_counts[(found.items != EMPTY).sum(axis=1) == 1].sum())
        if lone > _MOST_LOST * ballots.row_counts.sum():
            raise InputError(
                f"Only one alternative is on offer in {counted(lone, 'ballot')}, which would be "
                "lost. Fill in the others, or give --partial subset to go on without them."
            )
    notes += ballots.notes
    if (partial, found.partial) == ("top", "subset"):
        notes.append(
            Doubt("The input says what was on offer, yet --partial top takes the rest to be worse.")
        )
    ballots = replace(ballots, rows=found.rows, notes=tuple(notes))
    return ballots if voters is None else ballots.by_voter(voters)


def _signs_of_subsets(
    found: Reading, places: Integers | None, voters: Voters | None, id_title: str
) -> Iterator[str]:
    m, lengths = len(found.alternatives), (found.items != EMPTY).sum(axis=1)
    if lengths.min() == m:
        return
    if matches(id_title, CONTEST) and found.has_sets:
        yield f"Each {quoted(id_title)} lists other alternatives."
    if voters is not None:
        several = np.bincount(voters.of_row) > 1
        if 2 * (found.sets_of(voters.of_row) > 1).sum() > several.sum():
            yield "One voter has several ballots that list different alternatives."
    if _LONGEST_TOP < lengths.max() < m - 1 and (lengths == lengths.max()).mean() > 0.9:
        yield f"The ballots each list {lengths.max()} of the {m} alternatives."
    if agreement(found.items, places, found.counts, m) < _OPPOSED:
        yield "The two meanings of --partial give opposite orders of the alternatives."


def _count_column(table: Columns, rest: list[int], found: Reading, *, has_ids: bool) -> list[int]:
    """The column of counts: named, or titled so, or with no header the numbers beside names."""
    titles, options, first = table.titles, table.options, table.grid.rows(firsts(found.ballot_of))
    unsure = [j for j in rest if table.grid.header is None or titles[j].lower() in _UNSURE]
    counts = [j for j in rest if j not in unsure and matches(titles[j], COUNT)]
    if table.grid.header or not options.columns:
        counts += [j for j in unsure if table.is_numeric([j]) and not table.numbers_rows(j)]
    counts = table.roles["count"] or counts
    weights = [j for j in rest if table.is_numeric([j]) and _may_weigh(table, j)]
    for j in () if table.roles["weights"] else weights:
        if counts or has_ids or not (_are_whole(first, j) and _repeats(found) == 0):
            raise InputError(
                f"The column {table.named([j])} may hold survey weights. Give "
                f"{table.option('weights', [j])} if so, {table.option('count', [j])} if it says "
                f"how many voters cast each row, or else {table.option('ignore', [j])}."
            )
        counts = [j]
    if len(counts) > 1:
        raise InputError(f"The columns {table.named(counts)} could hold counts. Pick with --count.")
    if counts and not table.roles["count"]:
        values = first.numbers(counts[0])
        if len(values) > 2 and (values == (found.items != EMPTY).sum(axis=1)).all():
            raise _either(table, counts, "The column {} equals the length of every ballot.")
        rises = len(values) > 5 and (np.diff(values) > 0).all()
        if counts[0] in unsure and values.min() > 1 and (rises or _repeats(found) > 1):
            raise _either(table, counts, "The column {} may hold counts, or else ids or the like.")
    # Among so many rows, chance would repeat a ballot even if all were equally likely.
    longest = min(found.items.shape[1], len(found.alternatives))
    is_full = len(found.items) ** 2 > 10 * perm(len(found.alternatives), longest)
    for j in () if counts or table.roles["weights"] else filter(table.holds_ranks, rest):
        is_alone = rest == [j] and not (has_ids or options.columns) and _are_whole(first, j)
        may_count = is_alone or (
            is_full and first.numbers(j).min() > 0 and not table.numbers_rows(j)
        )
        if may_count and not (titles[j] and matches(titles[j], *KNOWN)) and _repeats(found) == 0:
            raise _either(table, [j], "No ballot comes twice, so the column {} may count them.")
    return counts


def _may_weigh(table: Columns, j: int) -> bool:
    """By its title, or because its numbers are positive fractions that average 1."""
    values = table.ranks[:, j]
    are_scaled = len(values) > 9 and values.min() > 0 and abs(values.mean() - 1) < 0.05
    return matches(table.titles[j], WEIGHT) or bool(are_scaled and (values % 1).any())


def _are_whole(grid: Grid, j: int) -> bool:
    values = grid.numbers(j)
    return bool((values >= 1).all() and not (values % 1).any())


def _repeats(found: Reading) -> int:
    """The rows that are the same as an earlier one. A tally has none."""
    cells = found.items if found.places is None else np.hstack([found.items, found.places])
    return len(cells) - len(distinct_rows(cells)[0])


def _either(table: Columns, column: list[int], problem: str) -> InputError:
    role = "weights" if (table.ranks[:, column] % 1 > 0).any() else "count"
    count, ignore = (table.option(name, column) for name in (role, "ignore"))
    return InputError(f"{problem.format(table.named(column))} Give {count} or {ignore}.")
