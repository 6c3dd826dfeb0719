"""The records that a design would bring: every outcome if they can be listed, or else a sample.

Each comes as a likelihood whose counts are the numbers of voters who are expected to give a record.
"""

from collections import Counter
from dataclasses import replace
from itertools import chain, permutations
from math import comb, factorial, perm, prod
from typing import NamedTuple

import numpy as np

from plident.certificate.design import Drawn
from plident.fitting.likelihood import Likelihood
from plident.fitting.records import Records
from plident.model.ballots import EMPTY, Integers, Voters, collect
from plident.model.design import Design, Questionnaire
from plident.model.point import Point, scaled
from plident.model.sampling import Survey, draw_survey


class Expected(NamedTuple):
    """What n voters from some mixture are expected to say."""

    likelihood: Likelihood
    groups: Integers  # each record's questionnaire. Simulated records all have 0


def can_list(design: Design, most: int) -> bool:
    """Whether there are no ties, and at most so many answers in all that a voter could say."""
    stated = design.stated
    if isinstance(stated, Drawn):
        if stated.repeats >= most.bit_length():  # each task at least doubles the outcomes
            return False
        outcomes: int = perm(stated.offer, stated.top) ** stated.repeats
        return design.questionnaire_count * outcomes * stated.repeats <= most
    shares = _shares(design)
    for tasks in shares:
        most -= len(tasks) * prod(perm(len(asked.offered), asked.top) for asked in tasks)
        if most < 0 or any(asked.ties for asked in tasks):
            return False
    return any(asked.top for asked in chain.from_iterable(shares))


def listed(point: Point, design: Design, n: float) -> Expected:
    """All that a voter could say."""
    shares = _shares(design)
    survey, groups = _every_answer(list(shares), design.m)
    records, of_voter = _records(survey, design.m)
    of_record = np.zeros(len(records) + 1, int)  # the last is for voters who say nothing
    of_record[of_voter] = groups
    asked = np.bincount(of_voter + 1, n * np.array(list(shares.values()))[groups])
    likelihood = Likelihood.of(records, point)
    counts = asked[1:].astype(float) * np.exp(likelihood.posterior(point).logs)
    return Expected(likelihood.counting(counts), of_record[:-1])


def simulated(
    point: Point, other: Point, design: Design, n: float, draws: int, rng: np.random.Generator
) -> Expected:
    """Half of the voters come from `other`, so that what only it finds likely is seen too."""
    both = point.beside(other)
    likelihood = Likelihood.of(_records(draw_survey(both, design, draws, rng), design.m)[0], point)
    each = np.exp(likelihood.posterior(point).logs - likelihood.posterior(both).logs)
    counts = n / draws * likelihood.records.counts * each
    return Expected(likelihood.counting(counts), np.zeros(len(counts), int))


def blurred(point: Point) -> Point:
    """A source of simulated voters in which small blocs and small worths occur too."""
    if point.lengths is not None:
        point = replace(point, lengths=scaled(point.lengths + 0.05))
    return point.rescaled(np.ones(point.k), 0.95 * point.worths + 0.05 / point.m)


def _shares(design: Design) -> dict[Questionnaire, float]:
    """The share of the voters who get each questionnaire, if any do."""
    stated = design.stated
    if not isinstance(stated, Drawn):
        total = sum(stated.voters)
        return {tasks: count / total for tasks, count in design.voters().items() if count}
    each = factorial(stated.repeats) / comb(design.m, stated.offer) ** stated.repeats
    return {
        tasks: each / prod(map(factorial, Counter(tasks).values()))
        for tasks in design.questionnaires()
    }


def _every_answer(questionnaires: list[Questionnaire], m: int) -> tuple[Survey, Integers]:
    """One voter for each way to answer each questionnaire, and which one each has answered."""
    tasks = list(dict.fromkeys(chain.from_iterable(questionnaires)))
    counts = {asked: perm(len(asked.offered), asked.top) for asked in tasks}
    starts = dict(zip(tasks, np.cumsum([0, *counts.values()]).tolist(), strict=False))
    orders = np.full((sum(counts.values()), max(1, *(t.top for t in tasks))), EMPTY, np.int16)
    offer = max(len(asked.offered) for asked in tasks)
    has_subsets = any(len(asked.offered) < m for asked in tasks)
    offers = np.full((len(orders), offer * has_subsets), EMPTY, np.int16)
    for asked, start in starts.items():
        rows = slice(start, start + counts[asked])
        entries = np.fromiter(chain.from_iterable(permutations(asked.offered, asked.top)), int)
        orders[rows, : asked.top] = entries.reshape(counts[asked], asked.top)
        if has_subsets:
            offers[rows, : len(asked.offered)] = asked.offered
    said = [  # for each questionnaire, a row of answers for each voter
        np.indices([counts[t] for t in each]).reshape(len(each), -1).T + [starts[t] for t in each]
        for each in questionnaires
    ]
    groups = np.repeat(np.arange(len(said)), [len(answers) for answers in said])
    lengths = np.array([len(each) for each in questionnaires])[groups]
    voters = np.repeat(np.arange(len(groups)), lengths) if lengths.max() > 1 else None
    every = np.concatenate(said, axis=None)
    untied, offered = np.zeros(orders[every].shape, bool), offers[every] if has_subsets else None
    return Survey(orders[every], untied, offered, voters, np.empty(0, int)), groups


def _records(survey: Survey, m: int) -> tuple[Records, Integers]:
    """The survey as a fit would see it, and each voter's record."""
    items, partial = survey.orders, "top"
    places: Integers = np.cumsum(~survey.tied, axis=1, dtype=np.int16)
    if survey.offered is not None:  # what was passed over shares the last place
        is_chosen = np.zeros((len(items), m + 1), bool)
        np.put_along_axis(is_chosen, items, True, axis=1)
        rest = np.where(np.take_along_axis(is_chosen, survey.offered, 1), EMPTY, survey.offered)
        items, partial = np.hstack([items, rest]), "subset"
        places = np.hstack([places, np.full(rest.shape, m + 1)])
    ballots = collect(items, places, None, map(str, range(m)), partial)
    if survey.voters is None:
        return Records.of(ballots), ballots.origin
    firsts = np.unique(survey.voters, return_index=True)[1]
    records = Records.of(ballots.by_voter(Voters(("",) * len(firsts), survey.voters)))
    return records, records.origin[firsts]
