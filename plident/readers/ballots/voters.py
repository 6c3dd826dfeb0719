"""The columns about the voters: their ids, counts, survey weights and their covariates."""

import re

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import Floats, Integers
from plident.model.voters import Covariate, Voters, first_change
from plident.notes import Unanswered
from plident.readers.ballots.columns import Columns
from plident.readers.ballots.grid import Grid, firsts
from plident.readers.ballots.items import Reading
from plident.readers.ballots.titles import ROW_ID, TASK, VERSION, VOTER, matches
from plident.readers.cells import THOUSANDS, name_key, number

MAX_LEVELS = 100
MISSING = "(missing)"  # the level of an empty cell
_FEWEST_VOTERS = 6  # whose ids can be told from a covariate


def voter_column(table: Columns, first: Grid, others: list[int], found: Reading) -> list[int]:
    """The column that was named, or else the one of ids that repeat from ballot to ballot."""
    if table.roles["voter"] or table.options.no_voter:
        return table.roles["voter"]
    is_sheet = isinstance(found.notes[0], Unanswered)
    people = [j for j in others if matches(table.titles[j], VOTER)]
    if versions := [j for j in others if is_sheet and matches(table.titles[j], VERSION)]:
        return (people or versions)[:1]
    people = [j for j in people if np.bincount(first.codes[:, j])[1:].max(initial=0) > 1]
    if not people:
        if found.ballot_of is None:
            _refuse_untitled_ids(table, [j for j in others if j in table.unknown])
        return []
    groups = [first.groups([j]) for j in people]
    is_subset = (table.options.partial or found.partial) == "subset"
    has_offers = is_subset and found.has_sets
    fitting = [
        j
        for j, ids in zip(people, groups, strict=True)
        if ids.any() and not (has_offers and found.sets_of(ids).max() == 1)
    ]
    if fitting == people and all((ids == groups[0]).all() for ids in groups):
        return people[:1]
    choices = " or ".join(table.option("voter", [j]) for j in fitting) or "--voter the right column"
    raise InputError(
        f"Ids repeat under {table.named(people)}, and it is in doubt whose they are: a voter's, or "
        f"those of a question or a batch. Give {choices}, or --no-voter if they are no voter's."
    )


def _refuse_untitled_ids(table: Columns, columns: list[int]) -> None:
    """A survey gives each of many voters as many tasks. No covariate is so even by chance."""
    for j in columns:
        sizes = np.bincount(table.grid.codes[:, j])
        sizes = sizes[sizes > 0]
        if 1 < sizes.min() == sizes.max() <= len(sizes) >= _FEWEST_VOTERS:
            raise InputError(
                f"Each value under {table.named([j])} has {sizes[0]} rows, as a voter's id might. "
                f"Give {table.option('voter', [j])} if it is one, and --no-voter if not."
            )


def id_column(table: Columns, others: list[int]) -> list[int]:
    """The column that tells the rows apart, if one does."""
    titled = [j for j in others if table.grid.header and matches(table.titles[j], VOTER)]
    for j in titled or (j for j in others if j in table.unknown + table.titled(TASK, ROW_ID)):
        n = len(table.sample.lines)
        is_unique = len(set(table.sample.cells(j))) == n and (n > 3 or j in table.titled(ROW_ID))
        is_counter = table.is_numeric([j]) and table.titles[j].lower() not in ("index", "row")
        if titled or (table.numbers_rows(j) if is_counter else is_unique):
            return [j]
    return []


def voters_in(grid: Grid, j: int) -> Voters:
    """Who cast each row, in order of appearance."""
    grid.refuse(grid.codes[:, [j]] == 0, "the voter is empty. Fill it in.")
    of_row = grid.groups([j])
    return Voters(tuple(grid.rows(firsts(of_row)).cells(j)), of_row)


def per_ballot(
    table: Columns, j: int, values: Floats, ballot_of: Integers | None, voters: Voters | None = None
) -> Floats:
    """One value for each ballot, from a column that must not change within a ballot or a voter."""
    groups = ballot_of
    if voters is not None:
        groups = voters.of_row if ballot_of is None else voters.of_row[ballot_of]
    if groups is not None and (row := first_change(values, groups)) is not None:
        problem = f"this voter has another value under {table.named([j])} above. Give them one."
        raise table.grid.error(row, problem)
    return values[firsts(ballot_of)]


def read_counts(table: Columns, j: int, ballot_of: Integers | None) -> Integers:
    """How many voters cast each ballot."""
    remedy = "Write whole numbers, 0 or more, or give the column to --weights or --ignore."
    counts = _numbers(table, j, remedy, are_whole=True)
    is_wrong = (counts < 0) | (counts % 1 > 0) | (counts >= 1e15)
    table.grid.refuse(is_wrong[:, None], f"this is not a count. {remedy}")
    return per_ballot(table, j, counts, ballot_of).astype(np.int64)


def read_weights(
    table: Columns, ballot_of: Integers | None, voters: Voters | None
) -> Floats | None:
    """Each ballot's survey weight, if their column was named."""
    if not (columns := table.roles["weights"]):
        return None
    weights = _numbers(table, columns[0], "Write 0 for a voter who takes no part.")
    table.grid.refuse(weights[:, None] < 0, "the weight is negative. Give 0 or more.")
    if not weights.any():
        raise InputError(f"Every weight under {table.named(columns)} is 0. Check --weights.")
    return per_ballot(table, columns[0], weights, ballot_of, voters)


def covariates_of(
    table: Columns, ballot_of: Integers | None, voters: Voters | None
) -> tuple[Covariate, ...]:
    """The covariates that were named, with a value for each ballot."""
    found = []
    for j in table.roles["covariate"]:
        name, values, levels = _covariate(table, j)
        values = per_ballot(table, j, values, ballot_of, voters)
        n, size = len(values if voters is None else voters.ids), len(levels or ())
        if size > MAX_LEVELS or (2 * size > n > 10 and not table.roles["count"]):
            raise InputError(
                f"The covariate {quoted(name)} has {size:,} different texts, as ids or comments "
                "do. Group them into a few, or leave out that --covariate."
            )
        found.append(Covariate(name, values, levels))
    return tuple(found)


def covariates_of_voters(table: Columns) -> tuple[Covariate, ...]:
    """The covariates that were named, with a value for each voter."""
    voter, columns = table.roles["voter"], table.roles["covariate"]
    of_row = voters_in(table.grid, voter[0]).of_row if voter else None
    found = ((j, _covariate(table, j)) for j in columns)
    return tuple(x._replace(values=per_ballot(table, j, x.values, of_row)) for j, x in found)


def _covariate(table: Columns, j: int) -> Covariate:
    name, column = table.titles[j] or f"column {j + 1}", table.grid.columns([j])
    if table.is_numeric([j]):
        remedy = "Fill it in, or turn the column into words such as 'young' and 'old'."
        return Covariate(name, _numbers(table, j, remedy), None)
    labels = [column.labels[code] or MISSING for code in np.unique(column.codes)]
    spelling = {name_key(label): label for label in sorted(labels, reverse=True)}
    levels = tuple(sorted(spelling.values()))
    position = {name_key(level): at for at, level in enumerate(levels)}
    values = column.read(lambda label: position[name_key(label)])[:, 0]
    return Covariate(name, np.where(column.codes[:, 0], values, position.get(MISSING, 0)), levels)


def _numbers(table: Columns, j: int, remedy: str, *, are_whole: bool = False) -> Floats:
    column, under = table.grid.columns([j]), f"under {table.named([j])}"
    labels = column.used().values()
    may_be_thousands = all(THOUSANDS.fullmatch(x) for x in labels if "," in x)
    has_plain = any(map(str.isdigit, labels))

    def parse(label: str) -> float:
        if THOUSANDS.fullmatch(label) and (are_whole or (may_be_thousands and "," in label)):
            # Among plain counts, 1.200 and 1,200 can only be twelve hundred.
            if (are_whole and has_plain) or number(label) is None:
                return float(re.sub(r"\D", "", label))
            raise InputError(f"{quoted(label)} may have decimals or thousands. Write it plainly.")
        if (value := number(label)) is None:
            raise InputError(f"{quoted(label)}, {under}, is not a number. {remedy}")
        return value

    column.refuse(column.codes == 0, f"the number {under} is missing. {remedy}")
    return column.read(parse)[:, 0]
