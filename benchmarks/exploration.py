"""Times the map against `import sympy`, and two workers against one. Needs two idle cores.

Usage: python benchmarks/exploration.py [--skip-m7]
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import NamedTuple

REPEATS = 5
EXPLORE = ("-m", "plident", "explore")
HUNT = (*EXPLORE, "hunt", "--m", "6", "--k", "3", "--rounds", "50")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the process and the children that it waited for
    megabytes: float


def measure(*arguments: str) -> Cost:
    """Run Python in an empty folder, so that there is no journal to resume from."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"python {' '.join(arguments)} failed")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def medians(commands: list[tuple[str, ...]], repeats: int) -> list[Cost]:
    """The commands take turns, so that a change in the machine's load reaches them all."""
    rounds = [[measure(*command) for command in commands] for _ in range(repeats)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def main() -> None:
    map_6 = (*EXPLORE, "map", "--max-m", "6")
    sympy, default, serial = medians(
        [("-c", "import sympy"), map_6, (*map_6, "--workers", "1")], REPEATS
    )
    print(f"import sympy: {sympy.seconds:.2f} s, {sympy.cpu_seconds:.2f} CPU s")
    for name, cost in (("map --max-m 6", default), ("map --max-m 6 --workers 1", serial)):
        print(
            f"{name}: {cost.seconds:.2f} s, {cost.seconds / sympy.seconds:.1f} times as long "
            f"({cost.cpu_seconds / sympy.cpu_seconds:.1f} in CPU time; the target is under 10)"
        )

    one, two = medians([(*HUNT, "--workers", "1"), (*HUNT, "--workers", "2")], 3)
    print(
        f"hunt: {one.seconds:.1f} s on one worker and {two.seconds:.1f} s on two, "
        f"a speed-up of {one.seconds / two.seconds:.2f} "
        f"({one.cpu_seconds:.1f} and {two.cpu_seconds:.1f} CPU s)"
    )

    if "--skip-m7" not in sys.argv:
        cost = measure(*EXPLORE, "map", "--max-m", "7", "--workers", "1")
        print(
            f"map --max-m 7 --workers 1: {cost.seconds:.0f} s, {cost.cpu_seconds:.0f} CPU s, "
            f"{cost.megabytes:.0f} MB at the peak (the target is under 2,000)"
        )


if __name__ == "__main__":
    main()
