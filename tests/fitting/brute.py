"""Probabilities by summing over all m! rankings, and small helpers to make ballots."""

from itertools import combinations, permutations, product
from math import prod

import numpy as np

from plident import Mixture, PlackettLuceMixture
from plident.fitting.likelihood import Likelihood
from plident.fitting.records import Records
from plident.model.ballots import collect
from plident.model.point import Point
from plident.model.sampling import draw

SEPARATED = Point(np.array([0.6, 0.4]), np.array([[0.6, 0.25, 0.1, 0.05], [0.05, 0.1, 0.3, 0.55]]))


def chance(point, ranking):
    rows = point.worths[:, list(ranking)]
    ratios = rows / rows[:, ::-1].cumsum(axis=1)[:, ::-1]
    return float(point.weights @ ratios.prod(axis=1))


def agrees(ranking, places, partial):
    """Whether a full ranking could lie behind a ballot, given as a list of tied groups."""
    groups = [list(group) for group in places]
    if partial == "top":
        groups.append([i for i in ranking if not any(i in group for group in groups)])
    pairs = ((a, b) for high, low in combinations(groups, 2) for a in high for b in low)
    return all(ranking.index(a) < ranking.index(b) for a, b in pairs)


def ballot_chance(point, places, partial="top"):
    rankings = permutations(range(point.worths.shape[1]))
    return sum(chance(point, ranking) for ranking in rankings if agrees(ranking, places, partial))


def answers_to(asked):
    """Every answer to a task, as all its places. The last holds what is left."""
    ends = np.cumsum([1] * asked.top + list(asked.ties))
    splits = (np.split(order, ends) for order in permutations(asked.offered))
    return sorted({tuple(tuple(sorted(group.tolist())) for group in split) for split in splits})


def voter_chance(point, answers):
    """The chance that one voter gives all these answers."""
    blocs = (Point(np.ones(1), row[None]) for row in point.worths)
    each = [prod(ballot_chance(bloc, places, "subset") for places in answers) for bloc in blocs]
    return float(point.weights @ each)


def compared(given, other, questionnaires):
    """KL and the log of the affinity, over questionnaires as (share, tasks)."""
    divergence = log_affinity = 0
    for share, tasks in questionnaires:
        said = list(product(*map(answers_to, tasks)))
        p, q = (np.array([voter_chance(each, all_) for all_ in said]) for each in (given, other))
        divergence += share * p @ np.log(p / q)
        log_affinity += share * np.log(np.sqrt(p * q).sum())
    return divergence, log_affinity


def letters(m):
    return tuple("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:m])


def named(places):
    return [[letters(26)[i] for i in group] for group in places]


def drawn(point, n, seed=0, top=None):
    orders = draw(point, n, np.random.default_rng(seed), top)[0]
    return collect(orders, None, None, letters(point.worths.shape[1]))


def likelihood_of(ballots, prior=0):
    return Likelihood(Records.of(ballots), prior)


def in_proportion(point, n=10**9):
    """Every full ranking, as often as it is expected."""
    m = point.worths.shape[1]
    rankings = list(permutations(range(m)))
    counts = np.array([round(n * chance(point, ranking)) for ranking in rankings])
    return collect(np.array(rankings), None, counts, letters(m))


def known(*worths, **parameters):
    """An estimator that holds one component."""
    mixture = Mixture([1], [worths], letters(len(worths)))
    return PlackettLuceMixture.from_mixture(mixture, **parameters)


def contents(ballots):
    """Such as {"A>B=C": 2}."""
    return {">".join(map("=".join, places)): count for places, count in ballots}
