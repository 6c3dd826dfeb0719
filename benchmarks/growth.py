"""Large commands, and how their cost grows. Times are CPU seconds on one thread.

python benchmarks/growth.py [large|tenfold ...]

large      a plan, a sample and two fits on many alternatives, beside `import sympy`
tenfold    each command with ten times the voters, alternatives, ballots a voter or resamples
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import Cost, measure

USUAL = {"voters": 2_000, "alternatives": 8, "ballots a voter": 3, "resamples": 200}
BEARS_ON = {
    "sample": ("voters", "alternatives", "ballots a voter"),
    "fit": tuple(USUAL),
    "verify": ("voters", "alternatives", "ballots a voter"),
    "plan": ("alternatives",),
}


def plident(*arguments) -> Cost:
    return measure("-m", "plident", *map(str, arguments))


def mixture(folder: Path, m: int, k: int) -> Path:
    """Normal log-worths. With a wider spread, one of thousands would never lose a pair."""
    rng, path = np.random.default_rng(0), folder / f"mixture-{m}-{k}.json"
    parts = {
        "alternatives": [f"p{i + 1}" for i in range(m)],
        "weights": rng.dirichlet([5] * k).round(3).tolist(),
        "components": np.exp(rng.normal(scale=0.7, size=(k, m))).round(4).tolist(),
    }
    path.write_text(json.dumps(parts), encoding="utf-8")
    return path


def large(folder: Path) -> None:
    few, many, pairs = folder / "few.csv", folder / "many.csv", ("--offer", 2, "--output")
    plident("sample", mixture(folder, 2_000, 1), "-n", 100_000, *pairs, few)
    sample = ("sample", mixture(folder, 5_000, 1), "-n", 200_000, *pairs, many)
    for name, arguments in {
        "plan, m = 60, k = 5": ("plan", mixture(folder, 60, 5)),
        "sample, 200,000 pairs of 5,000": sample,
        "fit, 100,000 pairs of 2,000": ("fit", few, "-k", 1),
        "fit, 200,000 pairs of 5,000": ("fit", many, "-k", 1),
    }.items():
        before = measure("-c", "import sympy")
        cost, after = plident(*arguments), measure("-c", "import sympy")
        ratio = 2 * cost.cpu_seconds / (before.cpu_seconds + after.cpu_seconds)
        print(f"{name}: {ratio:.1f} times, {cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB")


def commands(folder: Path, sizes: dict[str, int]) -> dict[str, tuple]:
    """Three blocs, whose voters rank sets of four."""
    voters, m, repeats, resamples = sizes.values()
    truth, ballots = mixture(folder, m, 3), folder / f"{voters}-{m}-{repeats}.csv"
    design = ("--offer", 4, "--repeats", repeats)
    return {
        "sample": (truth, "-n", voters, *design, "--output", ballots),
        "fit": (ballots, "-k", 3, "--voter", "voter", "--resamples", resamples),
        "verify": (truth, *design, "--sample-size", voters),
        "plan": (truth,),
    }


def tenfold(folder: Path) -> None:
    for name, quantities in BEARS_ON.items():
        usual = plident(name, *commands(folder, USUAL)[name])
        print(f"{name}: {usual.cpu_seconds:.1f} s, {usual.megabytes:.0f} MB")
        for quantity in quantities:
            cost = plident(name, *commands(folder, USUAL | {quantity: 10 * USUAL[quantity]})[name])
            ratio = cost.cpu_seconds / usual.cpu_seconds
            print(f"  ten times the {quantity}: {ratio:.1f} times, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    parts = {"large": large, "tenfold": tenfold}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        for part in sys.argv[1:] or parts:
            parts[part](Path(temporary))
