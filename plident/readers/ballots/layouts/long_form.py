"""A row for each ballot and item, with the item's rank or a flag on the one that was chosen."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.model.orders import EMPTY, Floats, Integers
from plident.model.voters import first_change
from plident.readers.ballots.columns import Columns, Proposal
from plident.readers.ballots.grid import Grid, check_cells, firsts
from plident.readers.ballots.items import Reading, check_names, read_items, repeated
from plident.readers.ballots.layouts.rankings import read_ranks
from plident.readers.ballots.options import WHICH_PARTIAL
from plident.readers.ballots.ranks import MOST, are_proper
from plident.readers.ballots.titles import CONTEST, ITEM, POSITION, RANK, TASK, VOTER, WINNER
from plident.readers.cells import is_backwards, rank

_BEST, _WORST = re.compile(r"best|most"), re.compile(r"worst|least")
_YES, _NO = {"1", "true", "yes", "y", "x"}, {"", "0", "false", "no", "n"}
_KEYS = {"voter": VOTER, "task": TASK}
_MOST_SEARCHED = 10  # columns
_ROWS_TESTED = 5_000


def propose(table: Columns) -> Iterator[Proposal]:
    """Columns for the ballot, the item and its rank or flags, each named or titled so."""
    roles = table.roles
    flags = [j for j in table.titled(WINNER, _BEST) if _holds_flags(table, j)]
    items = roles["item"] or [j for j in table.titled(ITEM) if j not in flags]
    titled = table.titled(*(kind for role, kind in _KEYS.items() if not roles[role]))
    keys = roles["voter"] + roles["task"]
    keys += [j for j in titled if np.bincount(table.grid.codes[:, j]).max() > 1]
    keys = keys or titled
    ranks = roles["rank"] or ([] if roles["chosen"] else table.titled(RANK))
    flags = [] if ranks else roles["chosen"] or flags
    if items and keys and not (ranks or flags):
        ranks = _only_ranks(table, keys, items[0])
    if not (items and keys and (ranks or flags)):
        if roles["item"] or roles["rank"]:
            needed = "Give --item, --rank or --chosen, and --task or --voter."
            raise InputError(f"A role is missing for long form. {suggestion(table) or needed}")
        return
    worst = [j for j in table.titled(_WORST) if _holds_flags(table, j)]
    marks = ranks or flags[:1] + (roles["worst"] or worst)
    objection = None
    unused = [j for j in table.unknown if j not in marks and flags and len(marks) == 1]
    if ends := [j for j in unused if _flags_one(table, j, keys)][:1]:
        options = " or ".join(table.option(role, ends) for role in ("worst", "ignore"))
        objection = f"{table.named(ends)} also flags one item of each ballot. Give {options}."
    if len(ranks or flags) > 1:
        objection = f"{table.named(ranks or flags)} could each be meant. Give --rank or --chosen."
    read = partial(_read, table, keys, items[0], marks, are_flags=not ranks)
    yield Proposal([*keys, items[0], *marks], read, objection, is_long=True)


def suggestion(table: Columns) -> str | None:
    """The options that would read the table, if some columns give each ballot an item once."""
    grid, roles = table.grid.rows(slice(_ROWS_TESTED)), table.roles
    named = roles["voter"] + roles["task"]
    rest = [j for j in table.free if len(set(table.sample.cells(j))) > 1][:_MOST_SEARCHED]
    words = [j for j in rest if not table.holds_ranks(j) and not _holds_flags(table, j)]
    forms = []
    for item in roles["item"] or table.titled(ITEM) or words[::-1] or rest[::-1]:
        for more in (keys for size in range(3) for keys in combinations(set(rest) - {item}, size)):
            if (keys := [*named, *sorted(more)]) and _has_each_item_once(grid, keys, item):
                steps = np.diff(grid.groups(keys))
                if not table.holds_ranks(item) or steps.min() >= 0:
                    forms.append((np.count_nonzero(steps), keys, item))
    if not forms:
        return None
    _, keys, item = min(forms, key=lambda form: form[0])  # a ballot's rows stand together
    ballot = grid.groups(keys)
    marks = roles["rank"] + roles["chosen"] + roles["worst"] or [
        j for j in rest if j not in (*words, item) and _varies(grid, j, ballot)
    ]
    marks.sort(key=lambda j: ((table.ranks[:, j] < 0).any(), j in table.titled(RANK, POSITION)))
    flags = [j for j in marks if _flags_one(table, j, keys)]
    flags.sort(key=lambda j: bool(_WORST.search(table.titles[j].casefold())))
    marks = [j for j in marks if j in flags or not _holds_flags(table, j)]
    keys.sort(key=lambda j: (j not in roles["voter"], np.count_nonzero(np.diff(grid.codes[:, j]))))
    is_person = len(keys) > 1 or keys[0] in roles["voter"] + table.titled(VOTER)
    chosen = [("voter" if is_person else "task", keys[0]), *(("task", j) for j in keys[1:])]
    chosen += [("item", item), *zip(("chosen", "worst"), flags, strict=False)]
    chosen += [("rank", j) for j in marks[-1:] if not flags]
    options = [table.option(role, [j]) for role, j in chosen]
    for j in () if flags else marks[-1:]:
        options += ["--best last"] * bool(
            is_backwards(table.titles[j]) or (table.ranks[:, j] < 0).any()
        )
        options += ["--partial subset"] * (keys[0] in table.titled(CONTEST))
    return f"If these are the roles, give {' '.join(options)}." if marks else None


def _has_each_item_once(grid: Grid, keys: list[int], item: int) -> bool:
    n, ballots = len(grid.lines), grid.groups(keys).max() + 1
    recurs = 2 * len(set(grid.codes[:, item].tolist())) <= n + 2
    return bool(2 * ballots <= n and recurs and grid.groups([*keys, item]).max() + 1 == n)


def _varies(grid: Grid, j: int, ballot: Integers) -> bool:
    return first_change(grid.codes[:, j], ballot) is not None


def _only_ranks(table: Columns, keys: list[int], item: int) -> list[int]:
    """The one other column that varies within a ballot, if it holds 1, 2, 3, … in some order."""
    ballot = table.grid.groups(keys)
    others = [j for j in table.unknown if j != item and _varies(table.grid, j, ballot)]
    if len(others) != 1 or _holds_flags(table, others[0]):
        return []
    values = table.grid.columns(others).read(lambda cell: rank(cell) or 0)[:, 0]
    own = _gathered(values, ballot, 0)[:_ROWS_TESTED]
    counts_rows = ((own == 0) | (own == np.arange(own.shape[1]) + 1)).all()
    is_told = not counts_rows or others[0] in table.titled(POSITION)
    return others if is_told and np.median(own.max(axis=1)) > 1 and are_proper(own) else []


def _flags_one(table: Columns, j: int, keys: list[int]) -> bool:
    """Whether the column flags one item of most ballots."""
    if not _holds_flags(table, j):
        return False
    grid = table.grid.rows(slice(_ROWS_TESTED))
    flags = [cell.casefold() in _YES for cell in grid.cells(j)]
    return bool((np.bincount(grid.groups(keys), flags) == 1).mean() >= MOST)


def _holds_flags(table: Columns, j: int) -> bool:
    return {cell.casefold() for cell in table.sample.cells(j)} <= _YES | _NO


def _gathered(values: Floats | Integers, ballot: Integers, blank: int) -> Floats:
    """A row for each ballot, with the values of its rows."""
    order = np.argsort(ballot, kind="stable")
    slot = np.empty_like(ballot)
    slot[order] = np.arange(len(ballot)) - np.searchsorted(ballot[order], ballot[order])
    shape = (int(ballot.max()) + 1, int(slot.max()) + 1)
    check_cells(*shape)
    rows: Floats = np.full(shape, blank, values.dtype)
    rows[ballot, slot] = values
    return rows


def _read(
    table: Columns, keys: list[int], item: int, marks: list[int], *, are_flags: bool
) -> Reading:
    grid, options = table.grid, table.options
    for columns, what in ((keys, "voter"), ([item], "item")):
        grid.refuse(grid.codes[:, columns] == 0, f"the {what} is empty. Fill it in.")
    found = read_items(grid.columns([item]), options.alternatives, ties=False)
    ballot = grid.groups(keys)
    items = _gathered(found.items[:, 0], ballot, EMPTY).astype(np.int16)
    found = found._replace(items=items, ballot_of=ballot)
    _refuse_repeats(table, keys, item, found)
    check_names(grid.rows(firsts(ballot)), found, options)  # while the unranked are still there
    if are_flags:
        signs = grid.columns(marks).read(_flag) @ [-1, 1][: len(marks)]
        place, how = 2 + signs, f"{table.named(marks)} flagging the best and any worst"
    else:
        place = _places(table, marks[0], ballot).astype(float)
        how = f"ranks under {table.named(marks)}"
    places = _gathered(place, ballot, 0).astype(np.int32)
    voter = (table.roles["voter"] or [j for j in keys if j in table.titled(VOTER)])[:1]
    has_sets = found.has_sets
    is_offer = are_flags or (table.ranks[:, marks] < 0).any()
    if has_sets and voter and len(keys) > 1:
        is_offer = is_offer or found.sets_of(grid.rows(firsts(ballot)).groups(voter)).max() > 1
    if has_sets and not (voter or is_offer or options.partial or options.are_top):
        raise InputError(f"Each {table.named(keys)} lists other alternatives. {WHICH_PARTIAL}")
    if is_offer or (has_sets and options.partial == "subset"):
        if places.max() == 2 and not (are_flags or options.best or place.all()):
            raise InputError(
                f"Under {table.named(marks)}, 1 and 2 may code the best and the worst. If so, give "
                "each a column of flags, for --chosen and --worst. For ranks, give --best first."
            )
        places[places == 0] = -1 if options.best == "last" else places.max() + 1
    items[places == 0] = EMPTY
    note = f"The rows were read in long form: a ballot for each {table.named(keys)}, with {how}."
    found.notes.insert(0, note)
    return found._replace(places=places, partial="subset" if is_offer else None)


def _refuse_repeats(table: Columns, keys: list[int], item: int, found: Reading) -> None:
    grid, again = table.grid, repeated(found.items)
    if again.any():
        rows = _gathered(np.arange(len(grid.lines)), grid.groups(keys), 0)[again]
        name = quoted(grid.labels[grid.codes[rows.min(), item]])
        raise grid.error(
            int(rows.min()),
            f"the alternative {name} is on this ballot twice. Keep one of its places, or name the "
            "column that tells a voter's ballots apart with --task, or pick the rows of one of its "
            f"labels with --question. {suggestion(table) or ''}".strip(),
        )


def _places(table: Columns, j: int, ballot: Integers) -> Integers:
    """With --best last the numbers are scores, among which 0 and -1 count like any other."""
    column, are_scores = table.grid.columns([j]), table.options.best == "last"
    places = read_ranks(column, are_scores=are_scores)[:, 0]
    is_zero = (places == 0) & (column.codes[:, 0] != 0)
    if ballot.max() > 0 and (np.bincount(ballot, is_zero) == 1).all():
        problem = "every voter has one rank of 0, which could be the best or unranked. Add 1 to all"
        column.refuse(is_zero[:, None], f"{problem}, leave it empty, or give --best last.")
    return places


def _flag(label: str) -> float:
    if label.casefold() not in _YES | _NO:
        raise InputError(f"{quoted(label)} is not a flag. Write 1 for chosen, and 0 for not.")
    return label.casefold() in _YES
