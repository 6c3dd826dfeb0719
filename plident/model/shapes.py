"""The design that some ballots show: each one's task, and each voter's questionnaire."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from plident.certificate import limits
from plident.certificate.design import Task
from plident.model.design import Design, Questionnaire
from plident.model.orders import EMPTY, Integers, Orders, distinct_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def design_of(ballots: Orders, answers: "csr_array[np.int64] | None") -> Design:
    """The questionnaires that occur. Past the limit of size, a random part of them.

    What is left out is covered by a questionnaire with no voters that
    shows nothing for sure and may show anything. So no proof uses it, and a rival must match it.
    """
    first, shape_of = distinct_rows(_shapes(ballots))
    everything = tuple(range(ballots.m))

    @cache
    def task_of(shape: int) -> Task:
        return _task(ballots, int(first[shape]), everything)

    voters: Counter[Questionnaire] = Counter()
    room = limits.MAX_DESIGN_ENTRIES // 2
    for shapes, count in _questionnaires(ballots, answers, shape_of):
        known = task_of.cache_info().currsize
        tasks = tuple(map(task_of, shapes[: limits.MAX_REPEATS]))
        voters[tasks] += count
        new = task_of.cache_info().currsize - known
        room -= len(tasks) + new * max(len(asked.offered) for asked in tasks)
        if room < 0:
            most = 1 if answers is None else int(answers.sum(axis=1).max())
            voters[(Task(everything, 0, ballots.m - 1),) * most] += 0
            break
    return Design.listed(ballots.m, voters)


def _shapes(ballots: Orders) -> Integers:
    """A row for each distinct ballot. Two rows are equal if the ballots answer the same task."""
    if ballots.partial == "subset":
        offered = np.sort(ballots.orders, axis=1)
    else:
        offered = ballots.lengths.astype(np.int16)[:, None]
    return np.hstack([offered, np.packbits(ballots.tied, axis=1)])


def _questionnaires(
    ballots: Orders, answers: "csr_array[np.int64] | None", shape_of: Integers
) -> Iterator[tuple[list[int], int]]:
    """The shapes that go together, with their voters, in a random but fixed order."""
    rng = np.random.default_rng(0)
    if answers is None:
        counts = np.bincount(shape_of, ballots.counts)
        for shape in rng.permutation(len(counts)).tolist():
            yield [shape], int(counts[shape])
        return
    ends, rows, times = answers.indptr, answers.indices, answers.data
    # Sorted by a hash of their shapes, so that the order of the input rows does not matter.
    hashes = np.asarray(answers @ rng.integers(2**40, size=len(shape_of))[shape_of])
    for voter in rng.permutation(np.argsort(hashes)):
        own = slice(ends[voter], ends[voter + 1])
        yield sorted(np.repeat(shape_of[rows[own]], times[own]).tolist()), 1


def _task(ballots: Orders, row: int, everything: tuple[int, ...]) -> Task:
    order = [item for item in ballots.orders[row].tolist() if item != EMPTY]
    starts = [
        i for i, is_tied in enumerate(ballots.tied[row, : len(order)].tolist()) if not is_tied
    ]
    sizes = [end - start for start, end in pairwise([*starts, len(order)])]
    offered = everything
    if ballots.partial == "subset":
        offered = tuple(sorted(order))
        sizes.pop()  # the last place holds all that is left
    top = next((place for place, size in enumerate(sizes) if size > 1), len(sizes))
    return Task(offered, top, sum(sizes), tuple(sizes[top:]))
