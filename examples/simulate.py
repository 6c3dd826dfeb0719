"""Write the simulated ballots of the guides. No real person cast any of them.

python examples/simulate.py [FOLDER]
"""

import csv
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np


def ranked(rng, worths, offered):
    """A Plackett-Luce ranking: the order in which exponential clocks ring."""
    return sorted(offered, key=lambda name: rng.exponential() / worths[name])


def election(rng):
    """4,000 voters in two equal blocs. The first mostly names one tree, and the second all."""
    trees = ["Ash", "Birch", "Cedar", "Elm", "Oak"]
    worths = [(0.45, 0.25, 0.15, 0.1, 0.05), (0.25, 0.1, 0.1, 0.25, 0.3)]
    lengths = [(0.6, 0.2, 0.1, 0.1), (0.05, 0.1, 0.15, 0.7)]
    tally = Counter()
    for bloc in rng.integers(2, size=4000):
        order = ranked(rng, dict(zip(trees, worths[bloc], strict=True)), trees)
        tally[tuple(order[: rng.choice([1, 2, 3, 5], p=lengths[bloc])])] += 1
    yield ["count", *(f"rank_{place}" for place in range(1, 6))]
    for ballot, count in tally.most_common():
        yield [count, *ballot, *[""] * (5 - len(ballot))]


FEATURES = ["Battery", "Camera", "Price", "Repair", "Screen", "Size"]
TASKS = [[FEATURES[(start + step) % 6] for step in (0, 1, 2, 4)] for start in range(6)]
ITEMS = [f"item_{number}" for number in range(1, 5)]


def maxdiff_sheet(_rng):
    """The survey's one questionnaire, with no answers."""
    yield ["version", *ITEMS]
    yield from ([1, *task] for task in TASKS)


def maxdiff(rng):
    """200 respondents in two blocs. Age predicts the bloc, and region does not."""
    worths = [(5, 1, 8, 4, 1, 1), (2, 8, 1, 1, 6, 2)]
    yield ["id", "age", "region", *ITEMS, "best", "worst"]
    for voter in range(1, 201):
        age, region = rng.integers(18, 76), rng.choice(["north", "south"])
        bloc = int(rng.logistic() > 0.06 * (age - 38))
        for task in TASKS:
            order = ranked(rng, dict(zip(FEATURES, worths[bloc], strict=True)), task)
            yield [voter, age, region, *task, order[0], order[-1]]


def pairs(rng):
    """60 judges of 30 pairs each: 30 of one taste, 18 of another, and 12 who guess."""
    systems = ["Brief", "Chatty", "Formal", "Long", "Plain"]
    worths = [(16, 1, 4, 1, 8)] * 30 + [(1, 12, 2, 16, 1)] * 18 + [(1, 1, 1, 1, 1)] * 12
    yield ["judge", "model_a", "model_b", "winner"]
    for judge, own in enumerate(rng.permutation(worths), 1):
        for pair in rng.choice(list(combinations(systems, 2)), 30):
            winner = ranked(rng, dict(zip(systems, own, strict=True)), pair)[0]
            yield [judge, *rng.permutation(pair), winner]


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    for rows in (election, maxdiff, maxdiff_sheet, pairs):
        path = folder / f"{rows.__name__.replace('_', '-')}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows(np.random.default_rng(0)))
