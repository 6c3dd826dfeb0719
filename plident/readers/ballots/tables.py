"""Reading a table: each layout proposes columns, and the one proposal that passes is read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from plident.errors import InputError
from plident.model.ballots import Ballots
from plident.model.numbers import listing, quoted
from plident.readers.ballots.accounts import accounted_for
from plident.readers.ballots.columns import SELDOM, Columns, Proposal
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.layouts import long_form, offered, orderings, rankings, written
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.titles import (
    ITEM,
    LOSER,
    POSITION,
    RANK,
    WINNER,
    place_in,
    split_title,
)
from plident.readers.cells import is_backwards, name_key


def read_grid(grid: Grid, options: ReadOptions) -> Ballots:
    """The ballots of a table, once every column is accounted for."""
    table = columns_in(grid, options)
    proposal = _proposal(table)
    if problem := proposal.objection or next(_objections(table, proposal), None):
        raise InputError(problem)
    return accounted_for(table, proposal.columns, proposal.read())


def columns_in(grid: Grid, options: ReadOptions) -> Columns:
    """The grid with the roles that the caller named, and the columns that may hold ballots."""
    roles = defaultdict[str, list[int]](list)
    for role, names in options.roles.items():
        roles[role] = [_column(grid, name, role) for name in names]
    listed = [_column(grid, name, "columns") for name in options.columns]
    named = [*listed, *chain(*roles.values())]
    if twice := [j + 1 for j in named if named.count(j) > 1]:
        raise InputError(f"Column {twice[0]} is named twice, or for two roles. Give each one.")
    free = listed or [j for j in range(grid.width) if j not in named]
    if (ids := options.voter_ids) is not None:
        roles["voter"], grid = [grid.width], _with_voters(grid, ids)
    table = Columns(grid, free, options, roles)
    return table if listed or options.question is None else _answering(table, options.question)


def _column(grid: Grid, name: str, role: str) -> int:
    """The column that the caller named, by its title or else by its number from 1."""
    for titles in (grid.header or (), grid.aliases):
        found = [j for j, title in enumerate(titles) if name_key(title) == name_key(name)]
        if len(found) > 1:
            raise InputError(f"Several columns are titled {quoted(name)}. Give --{role} a number.")
        if found:
            return found[0]
    if name in map(str, range(1, grid.width + 1)):
        return int(name) - 1
    choices = [f"a number up to {grid.width}", *map(quoted, grid.header or ())]
    raise InputError(
        f"No column is titled {quoted(name)}, for --{role}. Choose from {listing(choices, 12)}."
    )


def _with_voters(grid: Grid, ids: tuple[str, ...]) -> Grid:
    if len(ids) != len(grid.lines):
        raise InputError(f"voter has {len(ids):,} ids for {len(grid.lines):,} rows. Give one each.")
    column = Grid.of_rows("", ((0, [name]) for name in ids))
    codes = np.hstack([grid.codes, np.where(column.codes, column.codes + len(grid.labels), 0)])
    header = grid.header and (*grid.header, "voter")
    return replace(grid, labels=grid.labels + column.labels, codes=codes, header=header)


def _answering(table: Columns, question: str) -> Columns:
    """The columns with this question in their titles or, in long form, the rows that have it."""
    grid, free, key = table.grid, table.free, name_key(question)
    rows = [titles for titles in (grid.header, grid.aliases) if titles]
    exact = [j for j in free if any(key in map(name_key, (t[j], _question(t[j]))) for t in rows)]
    is_it = np.isin(grid.codes, [code for code, x in grid.used().items() if name_key(x) == key])
    if not exact and len(holding := np.flatnonzero(is_it.any(axis=0))) == 1:
        table.roles["ignore"].append(int(holding[0]))
        free = [j for j in free if j != holding[0]]
        return replace(table, grid=grid.rows(np.flatnonzero(is_it.any(axis=1))), free=free)
    columns = exact or [j for j in free if any(key in name_key(titles[j]) for titles in rows)]
    if not columns:
        raise InputError(f"No title holds the question {quoted(question)}. Check --question.")
    return replace(table, free=columns)


def _question(title: str) -> str:
    place = place_in(title)
    return place.question if place else split_title(title)[0] or title


def _proposal(table: Columns) -> Proposal:
    """The layout that the options or the titles name, or else the one whose cells pass its test."""
    for layout in (long_form.propose, offered.propose, _as_listed, orderings.by_titles):
        if proposals := list(layout(table)):
            return _the_one(table, proposals)
    numbers = orderings.of_numbers if table.options.rows == "ordering" else rankings.propose
    guesses = [*numbers(table), *orderings.by_names(table), *written.propose(table)]
    if sound := [proposal for proposal in guesses if proposal.objection is None]:
        return _the_one(table, sound)
    if suggestion := long_form.suggestion(table):
        raise InputError(f"The table seems to have a row for each ballot and item. {suggestion}")
    if guesses:
        return max(guesses, key=lambda guess: len(guess.columns))
    raise InputError(
        f"Nothing tells which of {table.the(range(table.grid.width))} hold ballots. List them with "
        "--columns or, if a row is one item of a ballot, give --task, --item and --rank."
    )


def _the_one(table: Columns, proposals: list[Proposal]) -> Proposal:
    for used in () if table.options.columns else (each.columns for each in proposals):
        if table.is_numeric(used) and (offer := _offer_beside(table, used)):
            raise InputError(
                f"The numbers under {table.named(used)} may rank an offer, under "
                f"{table.named(offer)}, or code its best and worst. If so, give each item of an "
                "offer a row, for --task, --item, and --rank or --chosen and --worst. If not, give "
                f"{table.option('columns', used)}."
            )
    if len(proposals) == 1:
        return proposals[0]
    for titles in (table.titles, table.grid.aliases or table.titles):
        names = [
            name for each in proposals for name in {_question(titles[j]) for j in each.columns}
        ]
        if all(names) and len(set(names)) == len(names) == len(proposals):
            questions = listing([quoted(name) for name in names])
            raise InputError(
                f"The table answers several questions: {questions}. Pick one with --question."
            )
    sets = " or ".join(table.option("columns", each.columns) for each in proposals[:4])
    raise InputError(f"Several sets of columns could hold the ballots. Give {sets}.")


def _offer_beside(table: Columns, used: list[int]) -> list[int]:
    """Columns of names that the numbers may rank, or a list that covers just a row's ranks."""
    taken = [*used, *chain(*table.roles.values())]
    words = [j for j in range(table.grid.width) if j not in taken and not table.holds_ranks(j)]
    for offer in table.sharing(set(words) & set(table.unknown)):
        if len(table.names(offer)) > 2 and not any(table.repeats(j, offer) for j in offer):
            return offer
    ranked = [{str(at + 1) for at in np.flatnonzero(row)} for row in table.ranks[:, used]]
    for j in words:
        shown = zip(ranked, table.entries[j], strict=True)
        covers = sum(len(own) > 1 and own <= cell and len(cell) < len(used) for own, cell in shown)
        if covers > max(2, len(ranked) / 2):
            return [j]
    return []


def _as_listed(table: Columns) -> Iterator[Proposal]:
    """All the columns that the caller listed, or of a list from Python, hold the ballots."""
    columns = table.free
    if len(columns) == 1 and (table.options.columns or table.grid.is_bare):
        yield Proposal(columns, partial(written.read_written, table, columns[0]))
    elif table.options.columns or table.grid.is_bare:
        are_places = any(orderings.by_titles(table)) or not all(map(table.holds_ranks, columns))
        is_ordering = table.options.rows == "ordering" or are_places
        read = orderings.read_orderings if is_ordering else rankings.read_rankings
        yield Proposal(columns, partial(read, table, columns))


def _objections(table: Columns, proposal: Proposal) -> Iterator[str]:
    """What speaks against any layout, with the option that settles it."""
    used = proposal.columns
    numbers = [j for j in used if table.holds_ranks(j) and j in table.unknown + table.roles["rank"]]
    titles = [table.titles[j] for j in numbers or used]
    glosses = filter(is_backwards, table.sample.columns(numbers).used().values())
    for text in titles[:1] if all(map(is_backwards, titles)) else glosses:
        if table.options.best is None:
            yield (
                f"By {quoted(text)}, the largest number or the last place may be the best. "
                "Give --best last if it is, and --best first if not."
            )
    if table.options.columns or proposal.is_long:
        return
    names, keys = table.names([0]), {name_key(table.titles[j]) for j in used}
    is_list = 0 in table.titled(RANK, POSITION, ITEM) or (len(used) > 1 and names == keys)
    if is_list and 0 in set(table.free) - set(used) and len(names) == len(table.grid.lines) > 1:
        yield (
            f"By {table.the([0])}, each row is a place or an alternative, and not a ballot. "
            "Give each ballot a row or, if it has one, leave that column out with --ignore."
        )
    for j in (j for j in table.unknown if j not in used and table.names([j])):
        is_lost = table.draws_on(j, used) and table.repeats(j, used) <= SELDOM
        is_answer = j in table.titled(WINNER, LOSER) and not table.is_numeric(used)
        if is_answer or (is_lost and (any(map(place_in, titles)) or not numbers)):
            yield (
                f"The column {table.named([j])} holds alternatives too, or tells the best. List "
                f"it in --columns, or give {table.option('chosen', [j])} or --ignore."
            )
