"""The fits found, and their speed and memory. Times are CPU seconds on one thread.

python benchmarks/fitting.py [PART] [--data FOLDER]

best         the best known log-likelihoods of real ballots, for ten seeds
peer         Dublin West beside choix
defaults     whole commands at their defaults, beside choix on Dublin West
write_ins    Minneapolis beside Dublin West
ties         ties of 8 beside ties of 4
scale        cost against the number of distinct ballots
million      `plident fit` on a million ballots, beside the search alone

The first four need the real ballots that docs/measurements.md credits.
"""

import json
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from inference import with_covariates
from real import DUBLIN, choix_run, main, timed
from timing import measure, medians

from plident import PlackettLuceMixture, read_ballots
from plident.model.ballots import collect
from plident.model.design import Design
from plident.model.point import Point
from plident.model.sampling import draw, draw_survey
from plident.reporting.ballots import as_csv

MINNEAPOLIS = "minneapolis-write-ins.soi"
SUBSET = {"partial": "subset"}
BEST_KNOWN = [
    (
        "apa-1980.csv",
        {},
        {1: -51598.306, 2: -50377.769, 3: -50283.76, 4: -50205.579, 5: -50177.531},
    ),
    ("german-goals.csv", {"rows": "ranking"}, {3: -6281.361}),
    ("car-configurator.csv", {}, {3: -2615.537}),
    ("irish-1997.csv", {"rows": "ranking"}, {4: -4192.792}),
    (DUBLIN, {}, {1: -224071.813, 4: -207939.97, 8: -205288.978}),
    ("apa-1980.csv", SUBSET, {1: -32914.725}),
    ("car-configurator.csv", SUBSET, {1: -2479.531}),
    ("nascar-2002.csv", SUBSET, {1: -4191.097}),
    ("beans.csv", {}, {1: -1497.733}),
    ("beaches.csv", {"voter": "assessor"}, {1: -697.556, 2: -637.734, 3: -603.489}),
]
NEVER_WIN = {"nascar-2002.csv": ("84", "85", "86", "87")}
# Mild worths, so that most of a million rankings are distinct.
LARGE = Point(np.array([0.4, 0.3, 0.2, 0.1]), np.random.default_rng(0).dirichlet([3] * 10, 4))
NAMES = [f"option {i + 1}" for i in range(10)]


def fitted(path, k, seed=0):
    return PlackettLuceMixture(k, lengths="shared", random_state=seed).fit(read_ballots(path))


def command(path, k, *options):
    """The search and the verdict alone."""
    bare = ("--lengths", "shared", "--resamples", "0", "--no-near-rival")
    return "-m", "plident", "fit", str(path), "-k", str(k), *bare, *options


def best(data, seeds=10):
    for name, options, known in BEST_KNOWN:
        ballots = read_ballots(data / name, **options).without(*NEVER_WIN.get(name, ()))
        for k, target in known.items():
            models = (
                PlackettLuceMixture(k, lengths="shared", random_state=s) for s in range(seeds)
            )
            found = np.array([model.fit(ballots).log_likelihood_ for model in models])
            print(
                f"{name} {options or ''} k = {k}: {(found > target - 0.002).sum()} of {seeds} "
                f"seeds reach {target:.3f}; from {found.min():.3f} to {found.max():.3f}"
            )


def peer(data):
    by_choix = choix_run(data)
    rounds = [  # in turns, so that a change in the machine's load reaches them all
        [
            timed(by_choix),
            *(timed(fitted, data / DUBLIN, k, seed) for k in (1, 8)),
        ]
        for seed in range(3)
    ]
    baseline, *ours = np.median([[seconds for _, seconds in row] for row in rounds], axis=0)
    (logs, _), *fits = rounds[0]
    print(f"choix ilsr_top1: {baseline:.2f} s")
    for (model, _), seconds in zip(fits, ours, strict=True):
        print(
            f"plident k = {model.n_components}, reading included: {seconds:.2f} s, "
            f"{seconds / baseline:.3f} of that, log-likelihood {model.log_likelihood_:.3f}"
        )
    gap = np.abs(fits[0][0].components_[0] - np.exp(logs) / np.exp(logs).sum()).max()
    print(f"largest difference from choix's worths: {gap:.1e}")


def write_ins(data):
    cases = [(data / MINNEAPOLIS, 2), (data / DUBLIN, 8)]
    rounds = [[timed(fitted, *case, seed)[1] for case in cases] for seed in range(3)]
    whole = [cost.cpu_seconds for cost in medians([command(*case) for case in cases], 3)]
    for what, (ours, dublin) in {
        "fit": map(median, zip(*rounds, strict=True)),
        "command": whole,
    }.items():
        print(
            f"the {what}: Minneapolis, k = 2, {ours:.2f} s; Dublin West, k = 8, {dublin:.2f} s; "
            f"ratio {ours / dublin:.2f}"
        )


def with_tie(size, n=30, m=20):
    """Random rankings in PrefLib's form, with a tie after the first place."""
    for order in np.random.default_rng(0).random((n, m)).argsort(axis=1) + 1:
        first, *rest = map(str, order)
        yield f"1: {first},{{{','.join(rest[:size])}}},{','.join(rest[size:])}\n"


def ties():
    with tempfile.TemporaryDirectory() as folder:
        paths = {size: Path(folder, f"{size}.toc") for size in (4, 8)}
        for size, path in paths.items():
            path.write_text("".join(with_tie(size)), encoding="utf-8")
        for k in (1, 2, 4):
            small, large = (
                measure(*command(path, k, "--time-limit", "0")) for path in paths.values()
            )
            print(
                f"k = {k}: ties of 8 take {large.cpu_seconds:.1f} s and {large.megabytes:.0f} MB, "
                f"{large.cpu_seconds / small.cpu_seconds:.1f} and "
                f"{large.megabytes / small.megabytes:.1f} times what ties of 4 do"
            )


def scale():
    for n in (10_000, 100_000, 1_000_000):
        ballots = collect(draw(LARGE, n, np.random.default_rng(0))[0], None, None, NAMES)
        model, seconds = timed(PlackettLuceMixture(4, n_init=1, random_state=0).fit, ballots)
        distinct = len(ballots.counts)
        print(
            f"{distinct:,} distinct ballots, one start: {seconds:.2f} s, {model.n_iter_} "
            f"iterations, {1e6 * seconds / distinct:.1f} µs for each distinct ballot"
        )


def million():
    with tempfile.TemporaryDirectory() as folder:
        path, result = Path(folder, "ballots.csv"), Path(folder, "fit.json")
        survey = draw_survey(LARGE, Design.drawn(10), 10**6, np.random.default_rng(0))
        path.write_text("".join(as_csv(survey, NAMES)), encoding="utf-8")
        whole = ("-m", "plident", "fit", str(path), "-k", "4")
        for name, arguments in {"search alone": command(path, 4), "defaults": whole}.items():
            cost = measure(*arguments, "--output", str(result))
            found = json.loads(result.read_text(encoding="utf-8"))["log_likelihood"]
            print(f"{name}: {cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB, {found:.3f}")


def with_a_covariate(folder, n):
    ballots, x = with_covariates(n, np.random.default_rng(0))
    orders = [",".join(name for (name,) in places) for places, _ in ballots]
    rows = (f"{orders[i]},{age:.6f}\n" for i, age in zip(ballots.origin, x[:, 1], strict=True))
    path, header = Path(folder, f"{n}.csv"), [f"rank_{place}" for place in range(1, 7)]
    path.write_text(",".join([*header, "age\n"]) + "".join(rows), encoding="utf-8")
    return path, "-k", "3", "--covariate", "age"


def defaults(data):
    by_choix = choix_run(data)
    with tempfile.TemporaryDirectory() as folder:
        for name, (path, *options) in {
            "Dublin West, k = 8": (data / DUBLIN, "-k", "8"),
            "Edinburgh, no -k": (data / "edinburgh-2022.blt",),
            "10,000 voters with a covariate": with_a_covariate(folder, 10_000),
            "100,000 voters with a covariate": with_a_covariate(folder, 100_000),
        }.items():
            baseline, cost = (
                timed(by_choix)[1],
                measure("-m", "plident", "fit", str(path), *options),
            )
            print(
                f"{name}: {cost.cpu_seconds:.1f} s and {cost.megabytes:.0f} MB, "
                f"{cost.cpu_seconds / baseline:.1f} times choix's {baseline:.1f} s"
            )


if __name__ == "__main__":
    main(__doc__, (best, peer, defaults, write_ins), (ties, scale, million))
