"""Fits of voters with several ballots, and the cost of standard errors, in CPU time on one thread.

python benchmarks/voters.py recovery    BIC's choice and the intervals, for 300 voters of 20 pairs
python benchmarks/voters.py errors      standard errors of large designs, beside a plain one
"""

import time
from collections import Counter

import numpy as np
from real import main

from plident import PlackettLuceMixture
from plident.certificate.design import Task
from plident.fitting.information import precision_of
from plident.model.ballots import Voters, collect
from plident.model.design import Design
from plident.model.point import Point
from plident.model.sampling import draw_survey

NAMES = tuple("ABCDEF")
TRUTH = Point(np.array([0.6, 0.4]), np.array([[8, 5, 3, 2, 1, 1], [1, 2, 2, 4, 3, 8]]) / 20)


def pairs(seed, voters=300, repeats=20):
    design = Design.drawn(len(NAMES), offer=2, repeats=repeats)
    survey = draw_survey(TRUTH, design, voters, np.random.default_rng(seed))
    ballots = collect(survey.orders, None, None, NAMES, "subset")
    return ballots.by_voter(Voters(tuple(map(str, range(voters))), survey.voters))


def recovery(trials=100, compared=30):
    chosen, hits = Counter(), []
    for seed in range(trials):
        ballots = pairs(seed)
        model = PlackettLuceMixture(2, n_init=3, random_state=seed).fit(ballots)
        model.verify(time_limit=0)
        lower, upper = model.result_.precision.bounds(model.result_.point)
        hits.append((lower <= TRUTH.flat) & (TRUTH.flat <= upper))
        if seed < compared:
            fits = [PlackettLuceMixture(k, n_init=5, random_state=seed) for k in (1, 2, 3, 4)]
            chosen[min(fits, key=lambda each: each.fit(ballots).bic(ballots)).n_components] += 1
    each = np.mean(hits, axis=0)
    print(f"BIC chose k = 2, of 1 to 4, in {chosen[2]} of {compared} samples")
    print(
        f"95% intervals held the truth {each.mean():.1%} of the time in {trials} samples, "
        f"from {each.min():.1%} to {each.max():.1%} by parameter"
    )


def errors():
    def seconds(design):
        point = Point.random(design.m, 3, np.random.default_rng(0))
        mixture = point.exact(tuple(map(str, range(design.m))))
        began = time.process_time()
        precision_of(mixture, 1000, design)
        return time.process_time() - began

    def with_tie(size):
        return Design.listed(20, {(Task(tuple(range(20)), 1, 19, (size, *[1] * (18 - size))),): 1})

    baseline = seconds(Design.drawn(20))
    print(f"k = 3, one ranking of 20: {baseline:.2f} s")
    for name, design in {
        "with a tie of 4": with_tie(4),
        "with a tie of 8": with_tie(8),
        "20 pairs of 20": Design.drawn(20, offer=2, repeats=20),
        "10,000 pairs of 20": Design.drawn(20, offer=2, repeats=10_000),
        "10,000 rankings of 6 of 100": Design.drawn(100, offer=6, repeats=10_000),
    }.items():
        print(f"{name}: {seconds(design) / baseline:.1f} times that")


if __name__ == "__main__":
    main(__doc__, (), (recovery, errors))
