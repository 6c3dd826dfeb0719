"""A column for each place. The places draw on one set of names, and seldom repeat one in a row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from plident.model.numbers import counted
from plident.model.orders import EMPTY
from plident.notes import Doubt
from plident.readers.ballots.columns import SELDOM, Columns, Proposal
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.items import Reading, keep_best_places, read_items, refuse_repeats
from plident.readers.ballots.layouts.rankings import read_rankings
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.titles import (
    is_numbered,
    numbers_in,
    place_in,
    split_title,
    without_question,
)
from plident.readers.cells import LAST, MIDDLE, name_key, number, plain

_ZERO = (
    "0 is an empty place, and an alternative follows it. If the rows are ranks, give --rows "
    "ranking. If 0 is an alternative, list them all with --alternatives 0,1,2 and so on."
)


def by_titles(table: Columns) -> Iterator[Proposal]:
    """The columns of each question whose titles name places, such as "Chair [Second]"."""
    titled = {j: place for j in table.free if (place := place_in(table.titles[j]))}
    is_one_question = len({place.number for place in titled.values()}) == len(titled)
    questions: dict[str, dict[int, int]] = defaultdict(dict)
    for j, place in titled.items():
        questions["" if is_one_question else name_key(place.question)][j] = place.number
    for places in questions.values():
        numbers, others = set(places.values()), set(table.unknown) - set(places)
        are_personal_names = numbers == {1, LAST} and others and not table.sharing(places)
        are_flags = len(table.sample.lines) > 2 and table.names(places) == {"1"}
        is_first_alone = list(titled.values()) == [("", 1)] and not table.names(others)
        if (len(numbers) > 1 and not (are_personal_names or are_flags)) or is_first_alone:
            columns = sorted(places, key=places.__getitem__)
            yield _proposal(table, columns, _doubts_of_titles(table, columns, sorted(numbers)))


def by_names(table: Columns) -> Iterator[Proposal]:
    """Columns of names whose titles only count them, or that have names in common."""
    words = [j for j in table.unknown if not table.holds_ranks(j) or not table.names([j])]
    linked = [group for group in table.sharing(table.unknown) if set(group) & set(words)]
    words = sorted({*words, *chain(*linked)})  # a film may be called 1917
    if table.grid.header is None and len(linked) == 1:  # few ballots may reach the last places
        filled = table.sample.codes != 0
        has_blanks, last = ~filled.all(axis=0), max(linked[0])
        trailing = (j for j in words if j and (filled[:, j] <= filled[:, j - 1]).all())
        places = (j for j in trailing if has_blanks[j - 1] or (has_blanks[j] and j < last))
        linked = [sorted({*linked[0], *places})]
    numbers = {j: int(n) for j in words if (n := split_title(table.titles[j])[1]).isdecimal()}
    numbered = [sorted(g, key=numbers.__getitem__) for g in table.questions(numbers)]
    for group in filter(table.names, numbered):
        is_cut = numbers[group[0]] > 1 and sorted(group) in table.questions(table.free)
        has_gap = is_cut or numbers[group[-1]] - numbers[group[0]] >= len(group)
        gaps = [f"The columns {table.named(group)} lack a place."] * has_gap
        yield _proposal(table, group, chain(gaps, _doubts_of_cells(table, group)))
    for group in (group for group in linked if not set(group) & set(chain(*numbered))):
        doubts = (each(table, group) for each in (_doubts_of_cells, _doubts_of_order, _beside))
        yield _proposal(table, group, chain(*doubts))
    is_all = table.grid.header is None or words == table.unknown
    if is_all and not (numbered or linked) and 1 < len(words) == len(table.names(words)):
        yield _proposal(table, words)  # every ballot is the same


def of_numbers(table: Columns) -> Iterator[Proposal]:
    """Numbers that the caller calls orderings. Any other column among them is an error."""
    pool = [j for j in table.unknown if table.holds_ranks(j)]
    if table.is_numeric(pool) and (len(pool) > 1 or pool == table.unknown):
        yield from (_proposal(table, columns) for columns in table.questions(pool) or [pool])


def read_orderings(table: Columns, columns: list[int]) -> Reading:
    """Read these columns as places, best first."""
    if table.options.rows == "ranking":
        return read_rankings(table, columns)
    grid, options = table.grid.columns(columns), table.options
    header, values = grid.header or (), filter(None, map(number, table.names(columns)))
    are_codes = not options.alternatives and not any(0 < x < len(columns) + 10 for x in values)
    numbered = table.is_numeric(columns) and not are_codes
    if numbered and header and not (any(map(place_in, header)) or is_numbered(header)):
        options = replace(options, alternatives=options.alternatives or header)
    found = read_places(grid, options, numbered=numbered)
    note = (
        "The rows were read as orderings (each column is a place, and holds an alternative), "
        f"best first, from {table.the(columns)}."
    )
    is_told = any(map(place_in, header)) or table.questions(columns) or len(header) < 2
    if not (is_told or numbered or options.columns or options.best):
        doubt = "No title names a place, so the left was taken as best. --best says which end is."
        found.notes.append(Doubt(doubt))
    return found._replace(notes=[note, *found.notes], rows="ordering" if numbered else None)


def read_places(grid: Grid, options: ReadOptions, *, numbered: bool) -> Reading:
    """Read cells that each hold a place."""
    found = read_items(grid, options.alternatives, numbered=numbered)
    if found.places is None:
        is_gap = (found.items[:, :-1] == EMPTY) & (found.items[:, 1:] != EMPTY)
        if numbered or all(map(str.isdecimal, found.alternatives)):
            zeros = [code for code, label in grid.used().items() if number(label) == 0]
            grid.refuse(is_gap & np.isin(grid.codes[:, :-1], zeros), _ZERO)
        if gaps := int(is_gap.any(axis=1).sum()):
            found.notes.append(f"Closed up the skipped places of {counted(gaps, 'row')}.")
    if numbered:
        refuse_repeats(grid, found)
    else:
        keep_best_places(found, options.alternatives)
    return found


def _proposal(table: Columns, columns: list[int], doubts: Iterable[str] = ()) -> Proposal:
    """These columns as places, with the first doubt as the objection."""
    settle = "List the places, best first, with --columns, or leave a column out with --ignore."
    objection = next((doubt if "--" in doubt else f"{doubt} {settle}" for doubt in doubts), None)
    return Proposal(columns, partial(read_orderings, table, columns), objection)


def _doubts_of_titles(table: Columns, columns: list[int], places: list[int]) -> Iterator[str]:
    if len(places) < len(columns):
        yield f"Two of the columns {table.named(columns)} name the same place."
    for at, place in enumerate(places, 1):
        if at < place and (at == 1 or place < MIDDLE):
            yield f"The columns {table.named(columns)} lack place {at}."
    if LAST in places and len(table.names(columns)) > len(columns) and not table.options.partial:
        yield (
            f"The column {table.named(columns[-1:])} holds the last place, and the rows leave "
            "alternatives out. Give --partial subset if those were not on offer, or --partial top "
            "if they are worse still. Otherwise list the offer with --columns, beside --chosen."
        )


def _doubts_of_cells(table: Columns, columns: list[int]) -> Iterator[str]:
    """With no titles of places, the columns may be an offer, and one of them its best."""
    others = [j for j in table.unknown if j not in columns and table.names([j])]
    if others and not table.sharing(columns):
        yield f"The columns {table.named(columns)} have no name in common."
    rows = [list(chain(*row)) for row in zip(*(table.entries[j] for j in columns), strict=True)]
    has_offers, ways = len(table.names(columns)) > len(columns), set(table.pointers(columns))
    pointing = [j for j in others if set(map(plain, table.names([j]))) <= ways]
    naming = [j for j in others if table.repeats(j, columns) == 1]
    answers = sorted({*pointing, *naming}) if has_offers else []
    if sum(len(set(row)) < len(row) for row in rows) > SELDOM * len(rows):
        answers = [max(reversed(columns), key=lambda j: table.repeats(j, columns))]
    if ends := answers[:2] or others[:1] * (len(columns) == 2 and table.grid.header is not None):
        offer = table.option("columns", [i for i in columns if i not in ends])
        roles = " ".join(map(table.option, ("chosen", "worst"), ([j] for j in ends)))
        yield (
            f"An offer's best or worst may be in {table.the(ends)}. If so, give {offer} "
            f"{roles}. If that is no part of the ballots, give only {offer}."
        )
    for j in (j for j in columns if len(table.names([j])) == 1 and not table.draws_on(j, columns)):
        if table.sharing(columns) and all(table.entries[j]):
            yield f"The column {table.named([j])} never changes, so it may be no place."


def _doubts_of_order(table: Columns, columns: list[int]) -> Iterator[str]:
    """Titles and cells that we cannot read may name places, as "3. Wahl" and "Primero" do."""
    titles, names = [table.titles[j] for j in columns], sorted(table.names(columns))
    are_places = max(numbers_in(names), default=np.inf) <= len(columns) and not numbers_in(titles)
    is_grid = list(without_question(titles)) != titles and len(names) <= len(columns)
    if table.grid.header and not table.options.rows and (are_places or is_grid):
        yield (
            f"The cells under {table.named(columns)} may be places, and the titles alternatives. "
            "If so, give --rows ranking, with a digit in each cell. If not, give --rows ordering."
        )
    are_pairs = len(columns) == 2 < len(names) and all(titles) and not any(map(place_in, titles))
    if are_pairs and not (numbers_in(titles) or table.options.partial):
        yield (
            f"The columns {table.named(columns)} may hold a pair. If so, name its winner with "
            "--chosen and its loser with --worst. If they are the first places, give --partial top."
        )
    if (numbers := numbers_in(titles)) != sorted(numbers):
        yield f"The titles {table.named(columns)} do not fit an order from left to right."
    for at, j in enumerate(columns, 1):
        place = place_in(table.titles[j])
        if place and place.number not in (at, MIDDLE, LAST + at - len(columns)):
            yield f"The title {table.named([j])} does not fit an order from left to right."


def _beside(table: Columns, columns: list[int]) -> Iterator[str]:
    """A column that has few of the others' names, or a neighbour that may lack them by chance."""
    n, others = len(table.sample.lines), [j for j in table.unknown if j not in columns]
    beside = [
        j for j in others if not table.holds_ranks(j) and abs(j - np.array(columns)).min() < 2
    ]
    if sum(map(len, chain(*(table.entries[j] for j in columns)))) >= 3 * len(table.names(columns)):
        most = 1 if table.grid.header else n - 1  # names of a place. A column of ids has n
        few = [j for j in beside if len(table.names([j])) <= most or not all(table.entries[j])]
        beside = [j for j in beside if j in few or table.draws_on(j, others)]
    weak = [j for j in columns if table.grid.header and not table.draws_on(j, columns)]
    for j in weak + beside:
        yield f"Nothing tells whether the column {table.named([j])} is a place."
