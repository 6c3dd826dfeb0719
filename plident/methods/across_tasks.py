"""Kruskal's theorem across the tasks of one voter, who answers them independently."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations, product
from math import comb
from random import Random

from plident.algebra import modular
from plident.certificate import limits
from plident.certificate.design import Drawn, Event, Task
from plident.certificate.pieces import AcrossTasks, Stack
from plident.checker.claim import ratios
from plident.methods.case import Case
from plident.methods.kruskal_ranks import cheapest_ranks, has_kruskal_rank, independent_outcomes
from plident.model.design import Questionnaire
from plident.model.events import random_event
from plident.model.probability import event_probability

Group = Sequence[Questionnaire]  # a voter answers any one of these, with one of each other group
Split = tuple[Group, Group, Group]

_DRAWN_ATTEMPTS = 6
_LONGEST_STACKED = 6  # a longer questionnaire has enough tasks of its own
_MOST_INDEXED = 20_000


def splits(case: Case, random: Random) -> Iterator[Split]:
    """Three groups of tasks, such that the design has every way to join one of each."""
    design = case.design
    if design.repeats < 3:
        return
    if isinstance(design.stated, Drawn):
        for attempt in range(_DRAWN_ATTEMPTS):
            yield _drawn(case, random, is_even=attempt % 2 == 1)
        return
    answered = ([task for task in tasks if task.top] for tasks in design.questionnaires())
    longest = sorted((tasks for tasks in answered if len(tasks) >= 3), key=len, reverse=True)
    completions = _completions([tasks for tasks in longest if len(tasks) <= _LONGEST_STACKED])
    for tasks in longest:
        for is_even in (False, True):
            random.shuffle(tasks)
            a, b, c = _group_sizes(len(tasks), case.mixture.k + case.mixture.m, is_even)
            yield [tuple(tasks[:a])], [tuple(tasks[a : a + b])], [tuple(tasks[a + b : a + b + c])]
        if len(tasks) <= _LONGEST_STACKED and case.mixture.k > 2:
            yield _stacked(tasks[:3], completions, case.mixture.k)


def across_tasks(case: Case, split: Split, random: Random) -> AcrossTasks | None:
    """The piece, if the three factors' Kruskal ranks reach 2k + 2."""
    k, worths = case.mixture.k, case.mixture.worths
    if k == 1:
        return None
    # One event for each questionnaire, so that the piece fixes the ratios in all their tasks.
    covers = [[random_event(t, random) for t in case.budget.limit(group)] for group in split]
    for group in split:
        sets = {task.offered for tasks in group for task in tasks}
        if len({ratios(row, sets) for row in worths}) < k:
            return None
    bases = [_basis(case, group, random) for group in split]
    ranks = cheapest_ranks([len(basis) for basis in bases], k)
    if ranks is None:
        return None
    stacks = []
    for rank, basis, cover in zip(ranks, bases, covers, strict=True):
        events = tuple(dict.fromkeys([*(basis if rank > 2 else ()), *cover]))
        if rank > 2 and comb(k, rank) * rank * len(events) > limits.MAX_STACK_WORK:
            return None
        if rank > 2 and not has_kruskal_rank(list(basis.values()), rank, case.budget):
            return None
        stacks.append(Stack(rank, events))
    first, second, third = stacks
    return AcrossTasks(modular.PRIME, (first, second, third))


def _group_sizes(tasks: int, most: int, is_even: bool) -> tuple[int, int, int]:
    """Two groups of rank k need only a third that tells the components apart."""
    last = tasks // 3 if is_even else max(1, tasks // 5)
    rest = tasks - last
    return min(most, rest - rest // 2), min(most, rest // 2), min(most, last)


def _drawn(case: Case, random: Random, is_even: bool) -> Split:
    """Any tasks may go together. The last group also links all the alternatives."""
    design, k = case.design, case.mixture.k

    def group(size: int) -> list[Questionnaire]:
        leads = (random.randrange(design.m) for _ in case.budget.limit(range(2 * k + 4)))
        return [design.random_questionnaire(random, lead, size) for lead in leads]

    first, second, third = map(group, _group_sizes(design.repeats, k, is_even))
    shape = design.kinds[0]
    size = len(shape.offered)
    starts = (min(start, design.m - size) for start in range(0, design.m - 1, size - 1))
    chained = [(Task(tuple(range(at, at + size)), shape.top, shape.top),) for at in starts]
    return first, second, third + chained


def _completions(questionnaires: list[list[Task]]) -> dict[tuple[Task, Task], dict[Task, None]]:
    """For two tasks, those that some voter answered with them."""
    found: dict[tuple[Task, Task], dict[Task, None]] = defaultdict(dict)
    triples = chain.from_iterable(permutations(tasks, 3) for tasks in questionnaires)
    for a, b, c in islice(triples, 6 * _MOST_INDEXED):
        found[a, b][c] = None
    return found


def _stacked(
    seed: list[Task], completions: dict[tuple[Task, Task], dict[Task, None]], k: int
) -> Split:
    """Grow three lists of single tasks in turn, while every way to join them was asked."""
    lists = [[task] for task in seed]
    for turn in range(3 * min(k, 10)):
        own, *others = lists[turn % 3 :] + lists[: turn % 3]
        options = [completions[a, b] for a, b in product(*others)]
        fitting = (t for t in options[0] if t not in own and all(t in more for more in options))
        own.extend(islice(fitting, 1))
    first, second, third = ([(task,) for task in tasks] for tasks in lists)
    return first, second, third


def _basis(case: Case, group: Group, random: Random) -> dict[Event, list[int]]:
    """As many independent rows of the group's factor as a sample of its outcomes shows."""
    turns = case.budget.limit(range(3 * case.mixture.k + 8))
    events = {random_event(group[turn % len(group)], random): None for turn in turns}
    return independent_outcomes(case.mixture.worths, case.budget.limit(events), event_probability)
