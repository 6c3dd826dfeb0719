"""The fits found, and their speed, memory and coverage. Times are CPU seconds on one thread.

python benchmarks/fitting.py [PART] [--data FOLDER]

best         the best known log-likelihoods of real ballots, for ten seeds
peer         Dublin West beside choix
write_ins    Minneapolis beside Dublin West
ties         ties of 8 beside ties of 4
scale        cost against the number of distinct ballots
million      `plident fit` on a million ballots, beside the last release
coverage     how often 95% intervals hold the truth

The first three need the real ballots that docs/measurements.md credits.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from reading import ROOT, checked_out
from threadpoolctl import threadpool_limits
from timing import measure, medians

from plident import PlackettLuceMixture, read_ballots
from plident.model.ballots import collect
from plident.model.design import Design
from plident.model.point import Point
from plident.model.sampling import draw, draw_survey
from plident.reporting.ballots import as_csv

DUBLIN, MINNEAPOLIS = "dublin-west-2002.soi", "minneapolis-write-ins.soi"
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
RUN = "import sys; sys.path.insert(0, sys.argv.pop(1)); from plident.cli.main import main; main()"
# Mild worths, so that most of a million rankings are distinct.
LARGE = Point(np.array([0.4, 0.3, 0.2, 0.1]), np.random.default_rng(0).dirichlet([3] * 10, 4))
NAMES = [f"option {i + 1}" for i in range(10)]
SEPARATED = Point(np.array([0.6, 0.4]), np.array([[0.6, 0.25, 0.1, 0.05], [0.05, 0.1, 0.3, 0.55]]))


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def fitted(path, k, seed=0):
    return PlackettLuceMixture(k, lengths="shared", random_state=seed).fit(read_ballots(path))


def command(path, k, *options):
    return "-c", RUN, str(ROOT), "fit", str(path), "-k", str(k), "--no-near-rival", *options


def best(data, seeds=10):
    for name, options, known in BEST_KNOWN:
        ballots = read_ballots(data / name, **options).without(*NEVER_WIN.get(name, ()))
        for k, target in known.items():
            models = (PlackettLuceMixture(k, random_state=seed) for seed in range(seeds))
            found = np.array([model.fit(ballots).log_likelihood_ for model in models])
            print(
                f"{name} {options or ''} k = {k}: {(found > target - 0.002).sum()} of {seeds} "
                f"seeds reach {target:.3f}; from {found.min():.3f} to {found.max():.3f}"
            )


def peer(data):
    import choix

    ballots = read_ballots(data / DUBLIN)
    choices = []
    for order, length, count in zip(ballots.orders, ballots.lengths, ballots.counts, strict=True):
        left = list(range(ballots.m))
        for winner in order[:length].tolist():
            left = [item for item in left if item != winner]
            choices += [(winner, left)] * count
    rounds = [  # in turns, so that a change in the machine's load reaches them all
        [
            timed(choix.ilsr_top1, ballots.m, choices),
            *(timed(fitted, data / DUBLIN, k, seed) for k in (1, 8)),
        ]
        for seed in range(3)
    ]
    baseline, *ours = np.median([[seconds for _, seconds in row] for row in rounds], axis=0)
    (logs, _), *fits = rounds[0]
    print(f"choix ilsr_top1, {len(choices):,} choices: {baseline:.2f} s")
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
        path.write_text(as_csv(survey, NAMES), encoding="utf-8")
        output = ("--output", str(result))
        release = ("-c", RUN, str(checked_out(Path(folder))), "fit", str(path), "-k", "4", *output)
        times = []
        for name, arguments in {"now": command(path, 4, *output), "release": release}.items():
            cost = measure(*arguments)
            found = json.loads(result.read_text(encoding="utf-8"))["log_likelihood"]
            print(f"{name}: {cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB, {found:.3f}")
            times.append(cost.cpu_seconds)
    print(f"a million ballots take {times[0] / times[1]:.2f} of the release's time")


def coverage(trials=1000, n=2000):
    truth = np.column_stack(SEPARATED)
    for options in ({}, {"method": "gmm"}, {"method": "gmm", "two_step": True}):
        hits = []
        for seed in range(trials):
            rankings = draw(SEPARATED, n, np.random.default_rng(seed))[0]
            model = PlackettLuceMixture(2, n_init=1, random_state=seed, **options)
            errors = model.fit(collect(rankings, None, None, "abcd")).precision()["standard_errors"]
            estimate = np.column_stack([model.weights_, model.components_])
            spread = np.column_stack([errors["weights"], errors["components"]])
            hits.append(np.abs(estimate - truth) < 1.96 * spread)
        each = np.mean(hits, axis=0)
        print(f"{options or 'EMM'}: {each.mean():.1%}, from {each.min():.1%} to {each.max():.1%}")


if __name__ == "__main__":
    on_real_data = (best, peer, write_ins)
    parts = {part.__name__: part for part in (*on_real_data, ties, scale, million, coverage)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=parts, help="all of them, if none is named")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/ballots")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # for the commands
    with threadpool_limits(1):
        for name in [arguments.part] if arguments.part else parts:
            if parts[name] not in on_real_data:
                parts[name]()
            elif arguments.data.is_dir():
                parts[name](arguments.data.resolve())
            else:
                print(f"Skipping `{name}`: give --data the folder of real ballots.")
