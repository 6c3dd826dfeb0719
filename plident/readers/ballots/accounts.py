"""From a reading to ballots. Each other column has a role, or is reported as unused."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plident.errors import InputError
from plident.model.ballots import EMPTY, Ballots, Integers, Voters, collect
from plident.model.single import agreement
from plident.notes import Doubt
from plident.readers.ballots.columns import Columns
from plident.readers.ballots.counts import count_column, read_counts
from plident.readers.ballots.items import Reading, check_names
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.voters import (
    covariates_of,
    id_column,
    per_ballot,
    read_weights,
    voter_column,
    voters_in,
)

_LONGEST_TOP = 10  # places that a ballot paper asks for
_OPPOSED = -0.4  # a correlation. Races gave -0.85, and none of 148 elections under -0.1


def accounted_for(table: Columns, used: list[int], found: Reading) -> Ballots:
    """The ballots that were read from the columns `used`, with what the other columns hold."""
    grid, roles = table.grid, table.roles
    taken = {*used, *(j for columns in roles.values() for j in columns)}
    rest = [j for j in np.flatnonzero(grid.codes.any(axis=0)).tolist() if j not in taken]
    keys = [] if found.ballot_of is None else used
    voter = voter_column(table, [*keys, *rest], found)
    ids = voter or id_column(table, [*keys, *rest])
    if counts := count_column(table, [j for j in rest if j not in ids], found, has_ids=bool(ids)):
        numbers = per_ballot(table, counts[0], read_counts(grid.columns(counts)), found.ballot_of)
        found = found._replace(counts=numbers.astype(np.int64))
        found.notes.append(f"The column {table.named(counts)} was read as counts.")
    first = grid.rows(found.first_rows)
    if found.rows is None and found.ballot_of is None:
        check_names(first, found, table.options)
    voters = voters_in(first, voter[0]) if voter else None
    ballots = ballots_of(found, table.options, voters)

    notes = [*ballots.notes]
    if ids and not roles["voter"]:
        role = "voters, since ids repeat. See --no-voter" if voter else "ids of the rows"
        notes.append(f"The column {table.named(ids)} was read as the {role}.")
    if unused := [j for j in rest if j not in ids + counts]:
        note = f"Not used: {table.the(unused)}."
        hint = Doubt(f"{note} To use one, see --columns, --count and --voter.")
        notes.append(note if table.options.columns or table.options.question else hint)
    ballots = replace(
        ballots,
        notes=tuple(notes),
        row_ids=tuple(first.cells(ids[0])) if ids else None,
        covariates=covariates_of(table, found.ballot_of, voters),
    )
    return ballots.weighted(read_weights(table, found.ballot_of, voters))


def ballots_of(found: Reading, options: ReadOptions, voters: Voters | None = None) -> Ballots:
    """The distinct ballots of a reading."""
    partial = options.partial or found.partial or "top"
    places, notes = found.places, [*found.notes]
    if options.best == "last":
        places = -(np.arange(found.items.shape[1]) if places is None else places)
        notes.append("Each ballot was then reversed, for --best last.")
    ballots = collect(found.items, places, found.counts, found.alternatives, partial)
    if not (options.partial or found.partial) and (
        sign := next(_signs_of_subsets(found, places, voters), None)
    ):
        raise InputError(
            f"{sign} Give --partial subset if what a ballot leaves out was not on offer, as in a "
            "race, or --partial top if it is worse than what the ballot lists, as in an election."
        )
    notes += ballots.notes
    if (partial, found.partial) == ("top", "subset"):
        notes.append(
            Doubt("The input says what was on offer, yet --partial top takes the rest to be worse.")
        )
    ballots = replace(ballots, rows=found.rows, notes=tuple(notes))
    return ballots if voters is None else ballots.by_voter(voters)


def _signs_of_subsets(
    found: Reading, places: Integers | None, voters: Voters | None
) -> Iterator[str]:
    m, lengths = len(found.alternatives), (found.items != EMPTY).sum(axis=1)
    if lengths.min() == m:
        return
    if voters is not None:
        several = np.bincount(voters.of_row) > 1
        if 2 * (found.sets_of(voters.of_row) > 1).sum() > several.sum():
            yield "One voter has several ballots that list different alternatives."
    if _LONGEST_TOP < lengths.max() < m - 1 and (lengths == lengths.max()).mean() > 0.9:
        yield f"The ballots each list {lengths.max()} of the {m} alternatives."
    if agreement(found.items, places, found.counts, m) < _OPPOSED:
        yield "The two meanings of --partial give opposite orders of the alternatives."
