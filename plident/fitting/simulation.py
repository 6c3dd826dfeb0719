"""The scores of simulated answers, for designs with too many outcomes to list.

A voter's information is the sum of what each answer adds to those before it. So each simulated
voter gets a history of true answers, and at points of it a probe: one more answer, drawn so
that small components and small worths occur too, and weighed to make up for that.
Long histories cost more and vary less, so each later stage of a questionnaire has fewer voters.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

import numpy as np

from plident.fitting.ties import batches, tie_scores
from plident.model.ballots import EMPTY, Flags, Floats, Integers
from plident.model.dense import Dense, mix
from plident.model.design import Design
from plident.model.point import Point
from plident.model.tasks import Questionnaires, Tasks

_STAGE_ENDS = (8, 64, 512, 4_096)
_MOST_IN_ALL = 50_000  # draws of all stages together
_FEWEST_VOTERS = 24
_SETTLED = 50.0  # log-odds for one bloc
_BATCH = 100_000  # answers times parameters, to stay in the processor's cache
_SMALLEST_BATCH = 200

Scores = tuple[Floats, Floats]  # weights, and rows whose weighted squares sum to the information


def batch_size(point: Point) -> int:
    """How many answers to work on at once."""
    return max(_SMALLEST_BATCH, _BATCH // (point.weights.size + point.worths.size))


def simulated_scores(
    point: Point, design: Design, lists: Questionnaires, draws: int
) -> Iterator[Scores]:
    """An unbiased estimate of one voter's information, from about `draws` tasks in each stage."""
    rng, k = np.random.default_rng(0), len(point.weights)
    lists, longest = lists.shuffled(rng), int(lists.lengths.max())
    ends = [*(end for end in _STAGE_ENDS if end < longest), longest]
    draws = min(draws, _MOST_IN_ALL // len(ends))
    for first, last in pairwise([0, *ends]):
        shares = lists.shares * (lists.lengths > first)
        length = np.average(lists.lengths.clip(max=last), weights=shares)
        voters = k * ceil(max(_FEWEST_VOTERS, draws / length) / k)
        kinds = _questionnaires(lists, _in_proportion(shares, voters, rng), last)
        blocs = np.arange(voters) % k
        rate = min(1.0, draws / (voters * (length - first)))
        is_probed = (kinds != EMPTY) & (np.arange(last) >= first) & (rng.random(kinds.shape) < rate)
        for start in range(0, voters, batch_size(point)):
            some = slice(start, start + batch_size(point))
            parts = _follow(point, design, kinds[some], is_probed[some], blocs[some], rng)
            for chances, scores in parts:
                yield chances * shares.sum() / (voters * rate), scores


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
) -> Iterator[Scores]:
    """Take voters through their tasks, and probe at some."""
    (k, m), (voters, width) = point.worths.shape, kinds.shape
    has_more = np.pad(kinds[:, 1:] != EMPTY, ((0, 0), (0, 1)))
    so_far = np.zeros((voters, k, 1 + m))  # each component's log-probability, and then its slopes
    step = batch_size(point) // voters
    for start in range(0, width, step):
        block, probed = kinds[:, start : start + step], is_probed[:, start : start + step]
        goes_on = has_more[:, start : start + step] & _is_in_doubt(point, so_far)[:, None]
        histories = np.broadcast_to(so_far[:, None], (*block.shape, k, 1 + m))
        if goes_on.any():
            tasks, terms = Tasks.of(design, block[goes_on], rng), np.zeros(histories.shape)
            terms[goes_on] = _answer(tasks, point.worths, blocs[goes_on.nonzero()[0]], rng)
            ends = histories + terms.cumsum(axis=1)
            histories = np.concatenate([so_far[:, None], ends[:, :-1]], axis=1)
            so_far = ends[:, -1]
        if probed.any():
            yield _probe(point, Tasks.of(design, block[probed], rng), histories[probed], rng)


def _is_in_doubt(point: Point, histories: Floats) -> Flags:
    """Whether each voter's bloc is still open. Once it is not, a longer history changes nothing."""
    joint = histories[..., 0] + np.log(point.weights)
    return np.asarray((joint > joint.max(axis=1, keepdims=True) - _SETTLED).sum(axis=1) > 1)


def _probe(point: Point, tasks: Tasks, before: Floats, rng: np.random.Generator) -> Scores:
    """What one more answer adds to each history's score, and the weight of both."""
    k, m = point.worths.shape
    sources = np.vstack([point.worths, np.full(m, 1 / m)])
    probes = _answer(tasks, sources, rng.integers(k + 1, size=len(before)), rng)
    after = before + probes[:, :k]
    logs, scores = mix(point.weights, after[..., 0], after[..., 1:])
    scores -= mix(point.weights, before[..., 0], before[..., 1:])[1]
    return np.exp(logs - _log_mean(before[..., 0]) - _log_mean(probes[..., 0])), scores


def _log_mean(logs: Floats) -> Floats:
    return np.asarray(np.logaddexp.reduce(logs, axis=1) - np.log(logs.shape[1]))


def _answer(tasks: Tasks, worths: Floats, blocs: Integers, rng: np.random.Generator) -> Floats:
    """For a random answer of each bloc: each component's log-probability, and then its slopes."""
    orders = tasks.rankings(np.log(worths)[blocs], rng)
    dense = Dense.of(orders, worths.shape[1], tasks.offered)
    in_tie = tasks.tied | np.roll(tasks.tied, -1, axis=1)
    logs, slopes = dense._replace(listed=tasks.recorded & ~in_tie).by_component(worths)
    for place, size, rows in _ties(tasks.tied, in_tie, len(worths)):
        left = dense.items[rows, place:].T
        on_offer = dense.offered[rows, place:].T[..., None]
        tie_logs, tie_slopes = tie_scores(worths.T[left] * on_offer, size)
        logs[rows] += tie_logs
        slopes[rows, :, left] += tie_slopes
    return np.concatenate([logs[..., None], slopes], axis=2)


def _ties(tied: Flags, in_tie: Flags, k: int) -> Iterator[tuple[int, int, Integers]]:
    """Batches of the rows that have a tie of one size at one place."""
    rows, places = (in_tie & ~tied).nonzero()
    sizes = (in_tie & ~np.roll(tied, -1, axis=1)).nonzero()[1] + 1 - places
    for place, size in sorted(set(zip(places.tolist(), sizes.tolist(), strict=True))):
        alike = rows[(places == place) & (sizes == size)]
        for some in batches(len(alike), size, k):
            yield place, size, alike[some]
