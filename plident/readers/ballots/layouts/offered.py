"""An offer, and columns that choose from it: a winner, a best and a worst, or the first places."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import EMPTY, Integers
from plident.notes import Unanswered
from plident.readers.ballots.columns import Columns, Proposal
from plident.readers.ballots.entries import names_in
from plident.readers.ballots.items import Reading, read_items, refuse_repeats
from plident.readers.ballots.layouts import ranks as sign
from plident.readers.ballots.layouts.orderings import lost_places, pointers
from plident.readers.ballots.titles import ITEM, LOSER, OFFERED, TASK, WINNER, matches, place_in
from plident.readers.cells import LAST, MIDDLE, place, plain

_TIE = re.compile(r"(tie|tied|draw|equal|both|neither|none|same|no preference)\b.*")
_SIDES = re.compile(r"left|right|home|away|[abij]")
_SIDE = re.compile(r"(\w+) (item|name|id|model|player|team|option|alternative|candidate)")

Answers = dict[int, int]  # the place that each column holds


def propose(table: Columns) -> Iterator[Proposal]:
    """The offer from which the answers choose, or else a winner and a loser that are the pair."""
    answers, is_named = _answers(table), bool(table.roles["chosen"] or table.roles["worst"])
    offers = [table.titled(OFFERED)]
    if not answers:
        yield from _unanswered(table)
        return
    if is_named and table.options.columns:
        offers = [table.free]
    elif len(offers[0]) < 2:
        offers = [offer for offer in _offers(table, answers) if _chooses(table, offer, answers)]
    for offer in [offer for offer in offers if not table.is_numeric(offer)] or offers:
        lost = [j for j in lost_places(table, offer) if j not in answers]
        objection = None
        if lost and not table.titled(OFFERED):
            objection = (
                f"{table.named(lost[:1])} may be on offer too. List the offer with --columns."
            )
        yield Proposal([*offer, *answers], partial(_read, table, offer, answers), objection)
    if not offers and (pair := list(answers) if is_named else _pair(table)):
        if len(pair) < 2:
            raise InputError("Nothing tells what was on offer. Give --columns, or --item.")
        yield Proposal(pair, partial(_read, table, pair, {}))


def offer_beside(table: Columns, used: list[int]) -> list[int]:
    """Columns of names that the numbers may rank, or a list that covers just a row's ranks."""
    rest = [j for j in range(table.grid.width) if j not in [*used, *chain(*table.roles.values())]]
    words = [j for j in rest if not table.holds_ranks(j)]
    for offer in table.sharing(set(words) & set(table.unknown)):
        if len(table.names(offer)) > 2 and not any(table.repeats(j, offer) for j in offer):
            return offer
    ranked = [{str(at + 1) for at in np.flatnonzero(row)} for row in table.ranks[:, used]]
    for j in words:
        shown = zip(ranked, table.entries[j], strict=True)
        if sum(1 < len(own) < len(used) > len(cell) and own <= cell for own, cell in shown) > max(
            2, len(ranked) / 2
        ):
            return [j]
    return []


def _side(title: str) -> tuple[str, str]:
    """The side and the noun of a title such as "winner_name" or "top_item"."""
    words = plain(title)
    match = None if words in ("first name", "last name") else _SIDE.fullmatch(words)
    return (match[1], match[2]) if match else (words, "")


def _answers(table: Columns) -> Answers:
    answers = dict.fromkeys(table.roles["chosen"], 1) | dict.fromkeys(table.roles["worst"], LAST)
    for j in () if answers else table.free:
        side = _side(table.titles[j])[0]
        if matches(side, WINNER, LOSER):
            answers[j] = 1 if matches(side, WINNER) else LAST
        elif titled := place_in(side if place(side) else table.titles[j]):
            answers[j] = titled.number
    winners = table.titled(WINNER)
    places = [j for j in answers if j not in winners]
    is_pair = len(winners) == 1 and sorted(answers[j] for j in places) == [1, 2]
    if is_pair and table.entries[winners[0]] != table.entries[places[0]]:
        return {winners[0]: 1}  # so "first" and "second" are the two on offer
    return answers


def _pair(table: Columns) -> list[int]:
    """Two columns that are titled alike, as "top_item" and "bottom_item" are."""
    winners, losers = {}, {}
    for j in table.free:
        side, noun = _side(table.titles[j])
        if matches(side, WINNER) or (noun and place(side) == 1):
            winners[noun] = j
        elif matches(side, LOSER) or (noun and place(side) == LAST):
            losers[noun] = j
    nouns = sorted(set(winners) & set(losers), key=lambda noun: (noun == "id", noun))
    pair = [winners[nouns[0]], losers[nouns[0]]] if nouns else []
    others = (j for j in table.unknown if j not in pair and not table.holds_ranks(j))
    return [] if any(table.draws_on(j, pair) for j in others) else pair


def _unanswered(table: Columns) -> Iterator[Proposal]:
    """Numbered columns of items, or any beside a column of tasks, that leave names out."""
    for group in () if table.options.columns else table.questions(table.unknown):
        stems = [re.sub(r"\W*_?\d+$", "", table.titles[j]) for j in group]
        is_titled = all(matches(x, ITEM) for x in stems) or group == table.titled(OFFERED)
        tasks = [
            j for j in table.titled(TASK) if plain(table.titles[j]).startswith(("task", "set"))
        ]
        if (is_titled or tasks) and len(table.names(group)) > len(group) and table.sharing(group):
            objection = (
                f"The columns {table.named(group)} seem to be sets on offer, with no answers. Name "
                f"the answers with --chosen and --worst or, if the columns are places, best first, "
                f"give {table.option('columns', group)}."
            )
            read = partial(_read, table, group, {}, is_answered=False)
            yield Proposal(group, read, None if table.options.is_design else objection)


def _offers(table: Columns, answers: Answers) -> list[list[int]]:
    """Columns that are titled alike or share names, and each that lists names in one cell."""
    rest = [j for j in table.unknown if j not in answers]
    words = [j for j in rest if not table.is_numeric([j])]
    alike = [*table.questions(rest), [j for j in table.titled(_SIDES) if j in rest]]
    alike = [
        g for g in alike if len(g) > 1 and not sign.are_ranks(np.nan_to_num(table.ranks[:, g]))
    ]
    linked = [group for group in table.sharing(words) if not set(group) & set(chain(*alike))]
    lists = [[j] for j in words if all(len(cell) > 1 for cell in table.entries[j])]
    return linked + alike + lists


def _chooses(table: Columns, offer: list[int], answers: Answers) -> bool:
    """Whether the best answer mostly names one of its row's offer, or points to a column."""
    j = min(answers, key=answers.__getitem__)
    cells, named = table.sample.cells(j), table.repeats(j, offer)
    if len(offer) == 1:  # a whole ballot, by contrast, starts with its best
        firsts = (names_in(cell)[0] for cell in table.sample.cells(offer[0]))
        return named > 0.5 and any(a != b for a, b in zip(firsts, cells, strict=True) if b)
    if 2 in answers.values():  # places that make a ballot by themselves
        return named > 0.5 and not table.is_numeric(offer)
    ways, words = pointers(table, offer), [plain(cell) for cell in cells if cell]
    pointing = sum(word in ways or bool(_TIE.fullmatch(word)) for word in words)
    is_pair = len(offer) == 2 and j in table.titled(WINNER) and bool(table.sharing(offer))
    return is_pair or named > 0.5 or 2 * pointing > len(words)


def _read(table: Columns, offer: list[int], answers: Answers, is_answered: bool = True) -> Reading:
    """What was on offer and has no place ties between the best and the worst."""
    grid = table.grid.columns(offer) if len(offer) > 1 else table.grid.split(offer[0], names_in)
    found = read_items(grid, table.options, ties=False)._replace(partial="subset")
    is_one = (found.items[:, 0] == found.items[:, -1]) & (grid.width == 2)
    found.items[is_one, 1:] = EMPTY  # a pair of one alternative says nothing, and is dropped
    refuse_repeats(grid, found)
    if not answers:
        pair = f"Each row was read as a pair, of which {table.named(offer[:1])} is the better."
        sets = Unanswered(f"Each row was read as a set on offer, under {table.named(offer)}.")
        return found._replace(notes=[pair if is_answered else sets, *found.notes])
    places = np.full(found.items.shape, MIDDLE, np.int32)
    for j, number in answers.items():
        for item in _chosen(table, j, offer, found).T:
            is_it = (found.items == item[:, None]) & (found.items != EMPTY)
            wrong = (item != EMPTY) & ~(is_it & (places == MIDDLE)).any(axis=1)
            if wrong.any():
                name = quoted(found.alternatives[item[wrong.argmax()]])
                problem = f"{name} is not on offer, or has two places. Correct the row."
                raise grid.error(int(wrong.argmax()), problem)
            places[is_it] = number
    best = table.named(sorted(answers, key=answers.__getitem__))
    note = f"Each row was read as an offer, under {table.named(offer)}, and a choice, under {best}."
    return found._replace(places=places, notes=[note, *found.notes])


def _chosen(table: Columns, j: int, offer: list[int], found: Reading) -> Integers:
    """The alternatives that a column of answers names or points to, in each row."""
    column, ways = table.grid.columns([j]), pointers(table, offer)
    cells = {code: cell for code, cell in column.used().items() if cell not in found.alternatives}
    column.codes[np.isin(column.codes, [c for c in cells if _TIE.fullmatch(plain(cells[c]))])] = 0
    pointing = np.mean([plain(cell) in ways for cell in table.sample.cells(j) if cell] or [False])
    if (not cells and table.titled(OFFERED)) or table.repeats(j, offer) >= sign.MOST * pointing:
        return read_items(column, replace(table.options, alternatives=found.alternatives)).items

    def slot(cell: str) -> int:
        if plain(cell) not in ways or cell.startswith("-"):
            raise InputError(
                f"{quoted(cell)} does not say which was chosen. Write its name, or the title or "
                "the number of its column, or 'tie'."
            )
        return ways[plain(cell)] + 1

    slots = column.read(slot).astype(np.int64)
    items = np.take_along_axis(found.items, np.maximum(slots - 1, 0), axis=1)
    return np.where(slots > 0, items, EMPTY)
