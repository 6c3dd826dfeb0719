"""The real ballots that docs/measurements.md credits, and choix's time on Dublin West."""

import argparse
import os
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from plident import read_ballots

ROOT = Path(__file__).resolve().parent.parent
DUBLIN = "dublin-west-2002.soi"
OPTIONS = {
    "issues-maxdiff.csv": {
        "voter": "id",
        "task": "block",
        "item": "issue",
        "rank": "value",
        "best": "last",
    },
    "irish-1997.csv": {"rows": "ranking"},
    "german-goals.csv": {"rows": "ranking"},
    "beaches.csv": {"voter": "assessor"},
}


def ballots_of(data, name, **options):
    return read_ballots(data / name, **OPTIONS.get(name, {}), **options)


def timed(function, *arguments):
    """The result, and the CPU seconds that it took."""
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def choix_run(data):
    """A function that fits one Plackett-Luce model to Dublin West with choix."""
    import choix

    ballots, choices = ballots_of(data, DUBLIN), []
    for order, length, count in zip(ballots.orders, ballots.lengths, ballots.counts, strict=True):
        left = list(range(ballots.m))
        for winner in order[:length].tolist():
            left = [item for item in left if item != winner]
            choices += [(winner, left)] * count
    return lambda: choix.ilsr_top1(ballots.m, choices)


def main(description, on_real_data, others):
    """Run the part that is named, or all, on one thread."""
    parts = {part.__name__: part for part in (*on_real_data, *others)}
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=parts, help="all of them, if none is named")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/ballots")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # for the commands
    with threadpool_limits(1):
        for name in [arguments.part] if arguments.part else parts:
            if parts[name] in others:
                parts[name]()
            elif arguments.data.is_dir():
                parts[name](arguments.data.resolve())
            else:
                print(f"Skipping `{name}`: give --data the folder of real ballots.")
