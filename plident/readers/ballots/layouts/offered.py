"""An offer, and columns that choose from it: a winner, a best and a worst, or the first places."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import EMPTY, Integers
from plident.notes import Unanswered
from plident.readers.ballots.columns import Columns, Proposal
from plident.readers.ballots.items import Reading, read_items, refuse_repeats
from plident.readers.ballots.ranks import MOST, are_proper
from plident.readers.ballots.titles import LOSER, OFFERED, SHEET, WINNER, matches, place_in
from plident.readers.cells import LAST, MIDDLE, plain

_TIE = re.compile(r"(tie|tied|draw|equal|both|neither|none|same|no preference)\b.*")
_NOUN = re.compile(
    r"(?<!first)(?<!last) (item|name|model|player|team|option|alternative|candidate)$"
)

Answers = dict[int, int]  # the place that each column holds


def propose(table: Columns) -> Iterator[Proposal]:
    """The offer from which the answers choose, or else a winner and a loser that are the pair."""
    named = dict.fromkeys(table.roles["chosen"], 1) | dict.fromkeys(table.roles["worst"], LAST)
    answers = named or {j: place for j in table.free if (place := _place(table.titles[j]))}
    winners = [j for j in answers if answers[j] == 1 and not place_in(table.titles[j])]
    offers = [table.free if named and table.options.columns else table.titled(OFFERED)]
    if not answers:
        yield from _unanswered(table)
    elif offers := offers * (len(offers[0]) > 1) or _offers(table, answers):
        yield from (Proposal([*x, *answers], partial(_read, table, x, answers)) for x in offers)
    elif winners and sorted(answers.values()) == [1, LAST]:
        pair = sorted(answers, key=answers.__getitem__)
        yield Proposal(pair, partial(_read, table, pair, {}))
    elif named:
        raise InputError("Nothing tells what was on offer. List it with --columns, or give --item.")


def _place(title: str) -> int | None:
    """The place of a title such as "winner_name", "bottom_item" or "rank_2"."""
    side = _NOUN.sub("", plain(title))
    if matches(side, WINNER, LOSER):
        return 1 if matches(side, WINNER) else LAST
    place = place_in(title) or place_in(side)
    return place.number if place else None


def _offers(table: Columns, answers: Answers) -> list[list[int]]:
    """The columns that are titled alike or share names, if the best answer chooses among them."""
    rest = [j for j in table.unknown if j not in answers]
    alike = [g for g in table.questions(rest) if not are_proper(np.nan_to_num(table.ranks[:, g]))]
    words = [j for j in rest if not table.is_numeric([j])]
    linked = [words] if len(words) == 2 else table.sharing(words)
    groups = alike + [g for g in linked if not any(set(g) & set(other) for other in alike)]
    j = min(answers, key=answers.__getitem__)
    offers = [g for g in groups if table.repeats(j, g) > 0.5 and not table.is_numeric(g)]
    if 2 not in answers.values():  # places make a ballot by themselves
        offers += [g for g in groups if g not in offers and _pointing(table, j, g) > 0.5]
        offers += [g for g in groups if g not in offers and table.repeats(j, g) > 0.5]
    return [offer for offer in offers if not table.is_numeric(offer)] or offers


def _pointing(table: Columns, j: int, offer: list[int]) -> float:
    """The share of a column's cells that point to a column of the offer, or say that it tied."""
    ways, words = table.pointers(offer), [plain(cell) for cell in table.sample.cells(j) if cell]
    return sum(word in ways or bool(_TIE.fullmatch(word)) for word in words) / max(1, len(words))


def _unanswered(table: Columns) -> Iterator[Proposal]:
    """Numbered columns of items, or any beside a column of tasks, that leave names out."""
    options, is_titled = table.options, bool(table.titled(SHEET))
    is_unsure = options.is_design and not options.partial
    for group in () if options.columns else table.questions(table.unknown):
        is_partial = len(table.names(group)) > len(group)
        if (is_titled or is_unsure) and is_partial and table.sharing(group):
            objection = (
                f"The columns {table.named(group)} may be sets on offer, with no answers. For "
                "--design, title them offered_1, offered_2, … Otherwise name the answers with "
                f"--chosen or, if they are places, give {table.option('columns', group)}."
            )
            read = partial(_read, table, group, None)
            yield Proposal(group, read, None if options.is_design and is_titled else objection)


def _read(table: Columns, offer: list[int], answers: Answers | None) -> Reading:
    """What was on offer and has no place ties between the best and the worst."""
    grid = table.grid.columns(offer)
    is_one = (grid.codes[:, 0] == grid.codes[:, -1]) & (grid.width == 2)
    grid.codes[is_one] = 0  # a pair of one alternative says nothing, and is dropped
    found = read_items(grid, table.options.alternatives, ties=False)._replace(partial="subset")
    refuse_repeats(grid, found)
    if not answers:
        pair = f"Each row was read as a pair, of which {table.named(offer[:1])} is the better."
        sets = Unanswered(f"Each row was read as a set on offer, under {table.named(offer)}.")
        return found._replace(notes=[sets if answers is None else pair, *found.notes])
    places = np.full(found.items.shape, MIDDLE, np.int32)
    for j, number in answers.items():
        for item in _chosen(table, j, offer, found).T:
            is_it = (found.items == item[:, None]) & (found.items != EMPTY)
            if (wrong := (item != EMPTY) & ~(is_it & (places == MIDDLE)).any(axis=1)).any():
                name = quoted(found.alternatives[item[wrong.argmax()]])
                problem = f"{name} is not on offer, or has two places. Correct the row."
                raise grid.error(int(wrong.argmax()), problem)
            places[is_it] = number
    best = table.named(sorted(answers, key=answers.__getitem__))
    note = f"Each row was read as an offer, under {table.named(offer)}, and a choice, under {best}."
    return found._replace(places=places, notes=[note, *found.notes])


def _chosen(table: Columns, j: int, offer: list[int], found: Reading) -> Integers:
    """The alternatives that a column of answers names or points to, in each row."""
    column, ways = table.grid.columns([j]), table.pointers(offer)
    column.codes[(found.items == EMPTY).all(axis=1)] = 0
    cells = {code: cell for code, cell in column.used().items() if cell not in found.alternatives}
    column.codes[np.isin(column.codes, [c for c in cells if _TIE.fullmatch(plain(cells[c]))])] = 0
    are_names = not cells and table.titled(OFFERED)
    if are_names or table.repeats(j, offer) > MOST * _pointing(table, j, offer):
        return read_items(column, found.alternatives).items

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
