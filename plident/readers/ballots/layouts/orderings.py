"""A column for each place. The places draw on one set of names, and seldom repeat one in a row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from string import ascii_lowercase

import numpy as np

from plident.model.numbers import counted
from plident.model.orders import EMPTY
from plident.notes import Doubt
from plident.readers.ballots.columns import SELDOM, Columns, Proposal
from plident.readers.ballots.grid import Grid
from plident.readers.ballots.items import Reading, keep_best_places, read_items, refuse_repeats
from plident.readers.ballots.layouts.rankings import read_rankings
from plident.readers.ballots.options import ReadOptions
from plident.readers.ballots.titles import is_numbered, place_in, split_title
from plident.readers.cells import LAST, MIDDLE, name_key, number, plain

_FEWEST_IDS = 4  # rows. In fewer, a place may well have no name twice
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
        is_first_alone = list(titled.values()) == [("", 1)] and not table.names(others)
        are_flags = len(table.sample.lines) > 2 and table.names(places) == {"1"}
        if (len(numbers) > 1 and not (are_personal_names or are_flags)) or is_first_alone:
            columns = sorted(places, key=places.__getitem__)
            yield _proposal(table, columns, _problems_of_titles(table, columns, places))


def by_names(table: Columns) -> Iterator[Proposal]:
    """Columns of names whose titles only count them, or that have names in common."""
    words = [j for j in table.unknown if not table.holds_ranks(j) or not table.names([j])]
    linked = [group for group in table.sharing(table.unknown) if set(group) & set(words)]
    words = sorted({*words, *chain(*linked)})  # a film may be called 1917
    if table.grid.header is None:
        if len(words) > 1 and table.names(words):
            yield _untitled(table, words)
        return
    numbers = {j: int(n) for j in words if (n := split_title(table.titles[j])[1]).isdecimal()}
    numbered = [sorted(g, key=numbers.__getitem__) for g in table.questions(numbers)]
    for group in filter(table.names, numbered):
        has_gap = numbers[group[-1]] - numbers[group[0]] >= len(group)
        gaps = [f"The columns {table.named(group)} lack a place."] * has_gap
        yield _proposal(table, group, chain(_unlike(table, group), gaps, _lost(table, group)))
    for group in linked:
        if not set(group) & set(chain(*numbered)):
            yield _proposal(table, group, chain(_unlike(table, group), _strange(table, group)))
    if (
        not numbered
        and not linked
        and 1 < len(table.names(words)) == len(words) == len(table.unknown)
    ):
        yield _proposal(table, table.unknown)  # every ballot is the same


def of_numbers(table: Columns) -> Iterator[Proposal]:
    """Numbers that the caller calls orderings. Any other column among them is an error."""
    pool = [j for j in table.unknown if table.holds_ranks(j)]
    if table.is_numeric(pool) and (len(pool) > 1 or pool == table.unknown):
        yield from (_proposal(table, columns) for columns in table.questions(pool) or [pool])


def lost_places(table: Columns, columns: list[int]) -> list[int]:
    """The other columns that hold the same names, and seldom one that their row has."""
    others = (j for j in table.unknown if j not in columns)
    return [j for j in others if table.draws_on(j, columns) and table.repeats(j, columns) <= SELDOM]


def pointers(table: Columns, offer: list[int]) -> dict[str, int]:
    """The ways to point to a column of an offer: its title, its ending, a letter or a number."""
    ways = {str(at + 1): at for at in range(len(offer))}
    ways |= dict(zip(ascii_lowercase, range(len(offer)), strict=False))
    if len(offer) == 2:
        ways |= {"left": 0, "right": 1, "first": 0, "second": 1}
    for at, j in enumerate(offer):
        ways |= {plain(table.titles[j]): at, plain(split_title(table.titles[j])[1]): at}
    return ways


def read_orderings(table: Columns, columns: list[int]) -> Reading:
    """Read these columns as places, best first."""
    if table.options.rows == "ranking":
        return read_rankings(table, columns)
    grid, options = table.grid.columns(columns), table.options
    header, values = grid.header or (), table.ranks[:, columns]
    are_codes = not options.alternatives and values[values > 0].min(initial=99) > len(columns) + 9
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
    found = read_items(grid, options, numbered=numbered)
    if found.places is None:
        is_gap = (found.items[:, :-1] == EMPTY) & (found.items[:, 1:] != EMPTY)
        if numbered or all(map(str.isdecimal, found.alternatives)):
            zeros = [code for code, label in grid.used().items() if number(label) == 0]
            grid.refuse(is_gap & np.isin(grid.codes[:, :-1], zeros), lambda _: _ZERO)
        if gaps := int(is_gap.any(axis=1).sum()):
            found.notes.append(f"Closed up the skipped places of {counted(gaps, 'row')}.")
    if numbered:
        refuse_repeats(grid, found)
    keep_best_places(found)
    return found


def _proposal(table: Columns, columns: list[int], problems: Iterable[str] = ()) -> Proposal:
    """These columns as places, with the first problem as the objection."""
    listed = table.option("columns", columns)
    settle = f"List the places, best first, as in {listed}, or leave a column out with --ignore."
    objection = next((p if "--" in p else f"{p} {settle}" for p in problems), None)
    return Proposal(columns, partial(read_orderings, table, columns), objection)


def _problems_of_titles(
    table: Columns, columns: list[int], places: dict[int, int]
) -> Iterator[str]:
    numbers = set(places.values())
    if len(numbers) < len(places):
        yield f"Two of the columns {table.named(columns)} name the same place."
    for missing in sorted(
        set(range(1, max(n if n < MIDDLE else 1 for n in numbers) + 1)) - numbers
    ):
        yield f"The columns {table.named(columns)} lack place {missing}."
    yield from _lost(table, columns)
    if LAST in numbers and len(table.names(columns)) > len(columns) and not table.options.partial:
        yield (
            f"The column {table.named(columns[-1:])} holds the last place, and the rows leave "
            "alternatives out. Give --partial subset if those were not on offer, or --partial top "
            "if they are worse still. Otherwise list the offer with --columns, beside --chosen."
        )


def _lost(table: Columns, columns: list[int]) -> Iterator[str]:
    for j in lost_places(table, columns):
        yield f"The column {table.named([j])} holds alternatives too, and may be a place."


def _untitled(table: Columns, words: list[int]) -> Proposal:
    """With no header, every column of names is a place, or else holds ids."""
    if table.grid.is_bare:
        return _proposal(table, words)
    varied = [j for j in words if all(table.entries[j]) and len(table.names([j])) > 1]
    apart = [j for j in varied if not table.names([j]) & table.names(set(words) - {j})]
    ids = [j for j in apart if len(table.names([j])) == len(table.sample.lines) >= _FEWEST_IDS]
    if not table.sharing(words):
        return _proposal(table, words, (f"Column {j + 1} has no name twice." for j in ids))
    columns = [j for j in words if j not in ids]
    doubtful = (j for j in apart if j not in ids and not table.draws_on(j, words))
    problems = (f"Column {j + 1} shares no name with the others." for j in doubtful)
    return _proposal(table, columns, chain(problems, _repeating(table, columns)))


def _unlike(table: Columns, columns: list[int]) -> Iterator[str]:
    others = [j for j in table.unknown if j not in columns and table.names([j])]
    if others and not table.sharing(columns):
        yield f"The columns {table.named(columns)} have no name in common."
    has_offers, ways = len(table.names(columns)) > len(columns), set(pointers(table, columns))
    for j in others:
        if len(columns) == 2 or (has_offers and set(map(plain, table.names([j]))) <= ways):
            listed = table.option("columns", columns)
            yield (
                f"The columns {table.named(columns)} may be an offer, of which {table.named([j])} "
                f"tells the best. If so, give {listed} {table.option('chosen', [j])}. If they are "
                "places, best first, give only the first of those options."
            )
    for at, j in enumerate(columns, 1):
        place = place_in(table.titles[j])
        if place and place.number not in (at, MIDDLE, LAST + at - len(columns)):
            yield f"The title {table.named([j])} does not fit an order from left to right."
    yield from _repeating(table, columns)


def _repeating(table: Columns, columns: list[int]) -> Iterator[str]:
    rows = [list(chain(*row)) for row in zip(*(table.entries[j] for j in columns), strict=True)]
    if sum(len(set(row)) < len(row) for row in rows) > SELDOM * len(rows):
        j = max(reversed(columns), key=lambda j: table.repeats(j, columns))
        yield (
            f"The column {table.named([j])} often repeats a name of its row, as no place does. "
            f"Give {table.option('chosen', [j])} if it holds the best of an offer, or --ignore it."
        )


def _strange(table: Columns, columns: list[int]) -> Iterator[str]:
    """A column that has few of the others' names, or a neighbour that may lack them by chance."""
    weak = (j for j in columns if not table.draws_on(j, columns))
    others = [j for j in table.unknown if j not in columns and not table.holds_ranks(j)]
    beside = [j for j in others if columns[0] - 1 <= j <= columns[-1] + 1]
    cells = sum(bool(cell) for j in columns for cell in table.entries[j])
    if cells >= 3 * len(table.names(columns)):  # then only one name, or the last few, could be
        beside = [j for j in beside if len(table.names([j])) == 1 or table.draws_on(j, others)]
    for j in chain(weak, beside):
        yield f"Nothing tells whether the column {table.named([j])} is a place."
