"""The Fisher information from simulated answers, for designs with too many outcomes to list.

A voter's information is the sum of what each answer adds to those before it. So each simulated
voter gets a history of true answers, and at points of it a probe: one more answer, drawn so
that small components and small worths occur too, and weighed to make up for that.
Long histories cost more and vary less, so each later stage of a questionnaire has fewer voters.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

import numpy as np

from plident.certificate.design import Drawn
from plident.fitting.ties import batches, tie_scores
from plident.model.ballots import EMPTY, Flags, Floats, Integers
from plident.model.dense import chain_scores
from plident.model.design import Design
from plident.model.point import Point, scaled
from plident.model.tasks import Questionnaires, Tasks

_STAGE_ENDS = (8, 64, 512, 4_096)
_MOST_IN_ALL = 50_000  # draws of all stages together
_FEWEST_VOTERS = 24
_SETTLED = 50.0  # log-odds for one bloc
_AT_RANDOM = 0.25  # the share of probes that are answered at random
_FAVOURED = 0.3  # and of those whose set is given a favourite of the voter's bloc
_BATCH = 150_000  # answers times parameters, to stay in the processor's cache
_SMALLEST_BATCH = 200

# A table of answers is shaped answers × components × (m + 1). It has the slopes by the log-worths,
# and in its last column the log-probability, or in a score the slope by the log-weight.


def simulated_information(point: Point, design: Design, draws: int) -> Floats:
    """An unbiased estimate of one voter's information, from about `draws` tasks in each stage."""
    (k, m), rng, lists = point.worths.shape, np.random.default_rng(0), Questionnaires.of(design)
    squares, batch = np.zeros((k * (m + 1), k * (m + 1))), _batch_size(point)
    lists, longest = lists.shuffled(rng), int(lists.lengths.max())
    ends = [*(end for end in _STAGE_ENDS if 2 * end <= longest), longest]
    draws = min(draws, _MOST_IN_ALL // len(ends))
    for first, last in pairwise([0, *ends]):
        shares = lists.shares * (lists.lengths > first)
        length = np.average(lists.lengths.clip(max=last), weights=shares)
        voters = k * ceil(max(_FEWEST_VOTERS, draws / length) / k)
        kinds = _questionnaires(lists, _in_proportion(shares, voters, rng), last)
        blocs = np.arange(voters) % k
        rate = min(1.0, draws / (voters * (length - first)))
        is_probed = (kinds != EMPTY) & (np.arange(last) >= first) & (rng.random(kinds.shape) < rate)
        for start in range(0, voters, batch):
            some = slice(start, start + batch)
            for scores in _follow(point, design, kinds[some], is_probed[some], blocs[some], rng):
                squares += shares.sum() / (voters * rate) * (scores.T @ scores)
    places = np.arange(len(squares)).reshape(k, m + 1)
    order = np.append(places[:, m], places[:, :m])
    return squares[np.ix_(order, order)]


def _batch_size(point: Point) -> int:
    """How many answers to work on at once."""
    return max(_SMALLEST_BATCH, _BATCH // point.flat.size)


def _in_proportion(shares: Floats, count: int, rng: np.random.Generator) -> Integers:
    """Systematic sampling, which misses no share above 1 / count."""
    ends = shares.cumsum()
    marks = (np.arange(count) + rng.random()) / count * ends[-1]
    return rng.permutation(np.searchsorted(ends, marks))


def _questionnaires(lists: Questionnaires, chosen: Integers, width: int) -> Integers:
    """A row with the first tasks of each chosen questionnaire, padded with EMPTY."""
    steps = np.arange(width)
    kinds = lists.kinds.take(lists.starts[chosen, None] + steps, mode="clip")
    return np.where(steps < lists.lengths[chosen, None], kinds, EMPTY)


def _follow(
    point: Point,
    design: Design,
    kinds: Integers,
    is_probed: Flags,
    blocs: Integers,
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """Take voters through their tasks, and probe at some."""
    (k, m), (voters, width) = point.worths.shape, kinds.shape
    has_more = np.pad(kinds[:, 1:] != EMPTY, ((0, 0), (0, 1)))
    so_far, step = np.zeros((voters, k, m + 1)), _batch_size(point) // voters
    for start in range(0, width, step):
        block, probed = kinds[:, start : start + step].T, is_probed[:, start : start + step].T
        goes_on = has_more[:, start : start + step].T & _is_in_doubt(point, so_far)
        histories = np.zeros((len(block) + 1, *so_far.shape))  # before each task, and after all
        histories[0] = so_far
        if goes_on.any():
            tasks, rows = Tasks.of(design, block[goes_on], rng), np.flatnonzero(goes_on)
            orders, logs, slopes = _answer(tasks, point.worths, blocs[rows % voters], rng)
            terms = histories[1:].reshape(-1, k, m + 1)
            _add(terms, rows, orders, slopes)
            terms[rows, :, m] = logs
        for before, after in pairwise(histories):  # cumsum is slow along a first axis
            after += before
        so_far = histories[-1]
        if probed.any():
            own = blocs[probed.nonzero()[1]]
            tasks, odds = _probing_tasks(point, design, block[probed], own, rng)
            yield _probe(point, tasks, odds, own, histories[:-1][probed], rng)


def _is_in_doubt(point: Point, histories: Floats) -> Flags:
    """Whether each voter's bloc is still open. Once it is not, a longer history changes nothing."""
    joint = histories[..., -1] + np.log(point.weights)
    return np.asarray((joint > joint.max(axis=1, keepdims=True) - _SETTLED).sum(axis=1) > 1)


def _probing_tasks(
    point: Point, design: Design, kinds: Integers, blocs: Integers, rng: np.random.Generator
) -> tuple[Tasks, Floats]:
    """Tasks, and how many times likelier than in the design each would be for each bloc.

    The largest worths have the largest errors, so drawn sets offer them more often.
    """
    tasks, (k, m) = Tasks.of(design, kinds, rng), point.worths.shape
    if not isinstance(design.stated, Drawn) or design.stated.offer == m:
        return tasks, np.ones((len(kinds), k))
    chances, offered = scaled(point.worths**2), tasks.offered
    rows = np.flatnonzero(rng.random(len(kinds)) < _FAVOURED)
    favourites = (chances.cumsum(axis=1)[blocs[rows], :-1] < rng.random((len(rows), 1))).sum(axis=1)
    is_new = (offered[rows] != favourites[:, None]).all(axis=1)
    offered[rows[is_new], rng.integers(offered.shape[1], size=is_new.sum())] = favourites[is_new]
    return tasks, 1 - _FAVOURED + _FAVOURED * m * chances.T[offered].mean(axis=1)


def _probe(
    point: Point,
    tasks: Tasks,
    odds: Floats,
    blocs: Integers,
    histories: Floats,
    rng: np.random.Generator,
) -> Floats:
    """What one more answer adds to each history's score, times the root of the weight of both."""
    (k, m), count = point.worths.shape, len(histories)
    sources = np.vstack([point.worths, np.full(m, 1 / m)])
    is_random = rng.random(count) < _AT_RANDOM
    orders, logs, slopes = _answer(tasks, sources, np.where(is_random, k, blocs), rng)
    joint = histories[..., m] + np.log(point.weights)
    (_, before), (total, after) = _posteriors(joint), _posteriors(joint + logs[:, :k])
    either = np.logaddexp(logs[:, :k] + np.log(1 - _AT_RANDOM), logs[:, k:] + np.log(_AT_RANDOM))
    drawn, _ = _posteriors(histories[..., m] + either + np.log(odds / k))
    roots = np.exp((total - drawn) / 2)[:, None]
    shifts = roots * (after - before)
    scores = histories * shifts[..., None]
    _add(scores, np.arange(count), orders, slopes[:k] * (roots * after).T[..., None])
    scores[..., m] = shifts
    return scores.reshape(count, -1)


def _posteriors(joint: Floats) -> tuple[Floats, Floats]:
    """From logarithms: that of each row's sum, and each entry's share of the sum."""
    columns = joint.T.copy()  # numpy is slow along a short last axis
    highest = columns.max(axis=0)
    terms = np.exp(columns - highest)
    totals = terms.sum(axis=0)
    return highest + np.log(totals), (terms / totals).T


def _add(table: Floats, rows: Integers, orders: Integers, slopes: Floats) -> None:
    """Add slopes, as `_answer` gives them, to these rows of a table of answers."""
    _, k, width = table.shape
    cells = k * width * rows[:, None] + orders  # EMPTY has the slope 0, so it may go anywhere
    for r in range(k):
        np.add.at(table.reshape(-1), (cells + r * width).ravel(), slopes[r].ravel())


def _answer(
    tasks: Tasks, worths: Floats, blocs: Integers, rng: np.random.Generator
) -> tuple[Integers, Floats, Floats]:
    """A random ranking by each bloc, with the `chain_scores` of what its task records."""
    orders = tasks.rankings(worths, blocs, rng)
    ordered = np.append(worths, np.zeros((len(worths), 1)), axis=1).take(orders, axis=1)
    top = max(1, tasks.recorded.any(axis=0).sum())
    tied = tasks.tied[:, :top]
    in_tie = tied | np.roll(tied, -1, axis=1)
    logs, slopes = chain_scores(ordered, tasks.recorded[:, :top] & ~in_tie)
    for place, size, rows in _ties(tied, in_tie, len(worths)):
        tie_logs, tie_slopes = tie_scores(ordered[:, rows, place:].T, size)
        logs[rows] += tie_logs
        slopes[:, rows, place:] += tie_slopes.T
    return orders, logs, slopes


def _ties(tied: Flags, in_tie: Flags, k: int) -> Iterator[tuple[int, int, Integers]]:
    """Batches of the rows that have a tie of one size at one place."""
    rows, places = (in_tie & ~tied).nonzero()
    sizes = (in_tie & ~np.roll(tied, -1, axis=1)).nonzero()[1] + 1 - places
    for place, size in sorted(set(zip(places.tolist(), sizes.tolist(), strict=True))):
        alike = rows[(places == place) & (sizes == size)]
        for some in batches(len(alike), size, k):
            yield place, size, alike[some]
