"""How far the search for near rivals gets, how well its intervals cover, and what it costs.

python benchmarks/near_rivals.py distances   real fits as bare parameters, against a trial's figures
python benchmarks/near_rivals.py simulated   simulated deviances, against brute force
python benchmarks/near_rivals.py irish       the Irish poll with four blocs, for ten seeds
python benchmarks/near_rivals.py coverage    the weights' intervals, with a worth near 0
python benchmarks/near_rivals.py cost        `plident fit` with and without the near rival
python benchmarks/near_rivals.py million     the same, on a million ballots

`distances`, `irish` and `cost` need the real ballots and fits, in the folder that --data names.
"""

import argparse
import csv
import tempfile
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from timing import medians

import plident
from plident.fitting.distance import matched
from plident.model.ballots import collect
from plident.model.design import Design
from plident.model.point import Point
from plident.model.sampling import draw, draw_survey
from plident.reporting.ballots import as_csv

DATA = Path(__file__).resolve().parents[2] / "shared/data"
# The fit, its voters, the places on a ballot, and the distance that a separate trial found.
TRIAL = [
    ("apa-k2", 15_449, None, 0.014),
    ("apa-k4", 15_449, None, 0.041),
    ("apa-k4", 15_449, 3, 0.059),
    ("cars-k3", 435, None, 0.111),
    ("german-k3", 2_262, None, 0.141),
    ("german-k4", 2_262, None, 0.158),
]
TRUTHS = {
    "close": ([0.6, 0.4], [[0.6, 0.25, 0.149, 0.001], [0.2, 0.3, 0.3, 0.2]]),
    "apart": ([0.6, 0.4], [[0.5, 0.3, 0.197, 0.003], [0.1, 0.2, 0.3, 0.4]]),
    "three": (
        [0.5, 0.3, 0.2],
        [[0.4, 0.3, 0.15, 0.1, 0.05], [0.05, 0.1, 0.15, 0.3, 0.4], [0.1, 0.7, 0.1, 0.097, 0.003]],
    ),
}
FITS = [
    ("irish-1997.csv", "-k", "4", "--rows", "ranking"),
    ("car-configurator.csv", "-k", "3", "--rows", "ordering"),
    ("apa-1980.csv", "-k", "5", "--rows", "ordering"),
    ("burlington-2009.toi", "-k", "3"),
    ("dublin-west-2002.soi", "-k", "8"),
    ("minneapolis-write-ins.soi", "-k", "2"),
]


def beginnings(weights, components):
    """The chance of every beginning of a ranking, summed over all the rankings that have it."""
    weights, worths = np.array(weights, float), np.array(components, float)
    chances = Counter()
    for ranking in permutations(range(worths.shape[1])):
        rows = worths[:, ranking]
        chance = weights @ (rows / rows[:, ::-1].cumsum(axis=1)[:, ::-1]).prod(axis=1)
        for length in range(len(ranking) + 1):
            chances[ranking[:length]] += chance
    return chances


def expected_deviance(mixture, rival, n, top=None):
    p, q = (beginnings(each.weights, each.components) for each in (mixture, rival))
    ballots = [ballot for ballot in p if len(ballot) == (top or mixture.m)]
    return 2 * n * sum(p[ballot] * np.log(p[ballot] / q[ballot]) for ballot in ballots)


def distances(arguments):
    for name, n, top, trial in TRIAL:
        folder = arguments.data / "fits" / name
        mixture = plident.read_mixture(folder / "P_map.csv", folder / "W_map.csv")
        certificate = plident.verify(mixture, top=top, sample_size=n, time_limit=0)
        plident.check(certificate)
        rival = certificate.near_rival
        deviance = expected_deviance(mixture, rival, n, top)
        print(
            f"{name}, top {top or 'all'}: distance {rival.distance}, {rival.distance / trial:.0%} "
            f"of the trial's; deviance at most {rival.deviance}, by brute force {deviance:.4f}"
        )


def simulated(_arguments, n=2_000):
    ratios = []
    for seed in range(10):
        mixture = Point.random(8, 3, np.random.default_rng(seed)).exact(None)
        rival = plident.verify(mixture, sample_size=n).near_rival
        assert rival.basis == "simulation"
        ratios.append(expected_deviance(mixture, rival, n) / rival.deviance)
    print(f"The true deviance is {min(ratios):.3f} to {max(ratios):.3f} times the simulated one.")


def irish(arguments):
    path = arguments.data / "ballots" / "irish-1997.csv"
    with path.open(encoding="utf-8", newline="") as stream:
        rows = [list(map(int, row)) for row in list(csv.reader(stream))[1:]]
    cast = Counter(tuple(i for i in np.argsort(row).tolist() if row[i]) for row in rows)

    def log_likelihood(weights, components):
        chances = beginnings(weights, components)
        return sum(count * np.log(chances[ballot]) for ballot, count in cast.items())

    for seed in range(10):
        model = plident.PlackettLuceMixture(
            4, n_resamples=0, rows="ranking", random_state=seed
        ).fit(path)
        rival, best = model.verify().near_rival, log_likelihood(model.weights_, model.components_)
        deviance = 2 * (best - log_likelihood(rival.weights, rival.components))
        print(
            f"seed {seed}: log-likelihood {best:.3f}, distance {rival.distance}, "
            f"deviance {rival.deviance}, by brute force {deviance:.4f}"
        )


def coverage(arguments, n=500):
    for name, numbers in TRUTHS.items():
        truth, profile, wald, on_boundary = Point(*map(np.array, numbers)), [], [], 0
        k, m = truth.worths.shape
        for seed in range(arguments.trials):
            ballots = collect(
                draw(truth, n, np.random.default_rng(seed))[0], None, None, "abcde"[:m]
            )
            model = plident.PlackettLuceMixture(k, n_resamples=0, random_state=seed).fit(ballots)
            certificate = model.verify(time_limit=0)
            weights = matched(Point(model.weights_, model.components_), truth).weights
            low, high = np.array(certificate.near_rival.weight_intervals).T
            errors = np.array(certificate.precision["standard_errors"]["weights"], float)
            order = np.argsort(-weights)
            profile.append(((low <= weights) & (weights <= high))[order])
            wald.append((np.abs(weights - model.weights_) <= 1.96 * errors)[order])
            on_boundary += certificate.precision["on_boundary"]
        print(f"{name}: {on_boundary} of {arguments.trials} fits on the boundary")
        for kind, hits in (("profile", profile), ("± 1.96 standard errors", wald)):
            each = ", ".join(f"{share:.1%}" for share in np.mean(hits, axis=0))
            print(f"  {kind}: {np.mean(hits):.1%} ({each})", flush=True)


def compare(path, *options, repeats=3):
    fit = ("-m", "plident", "fit", str(path.resolve()), *options)
    costs = medians([(*fit, "--no-near-rival"), fit, ("-c", "import sympy")], repeats)
    without, with_it, sympy = (cost.cpu_seconds for cost in costs)
    print(
        f"{path.name} {' '.join(options[:2])}: {without:.2f} CPU s without, {with_it:.2f} with: "
        f"{with_it / without:.2f} times, or {(with_it - without) / sympy:.1f} imports of sympy "
        f"more. Peak {costs[0].megabytes:.0f} and {costs[1].megabytes:.0f} MB",
        flush=True,
    )


def cost(arguments):
    for name, *options in FITS:
        compare(arguments.data / "ballots" / name, *options)


def million(_arguments):
    rng = np.random.default_rng(0)
    truth = Point(np.array([0.4, 0.3, 0.2, 0.1]), rng.dirichlet([3] * 10, 4))
    survey = draw_survey(truth, Design.drawn(10), 10**6, rng)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        path.write_text("".join(as_csv(survey, list("ABCDEFGHIJ"))), encoding="utf-8")
        del survey
        compare(path, "-k", "4", repeats=1)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (distances, simulated, irish, coverage, cost, million)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=parts, help="all of them, if none is named")
    parser.add_argument("--data", type=Path, default=DATA, help="holds ballots/ and fits/")
    parser.add_argument("--trials", type=int, default=100, help="of each truth, for `coverage`")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for name in [arguments.part] if arguments.part else parts:
            if name not in ("distances", "irish", "cost") or arguments.data.is_dir():
                parts[name](arguments)
            else:
                print(f"Skipping `{name}`: give it --data.")
