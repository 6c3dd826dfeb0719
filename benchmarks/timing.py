"""The time and memory of whole commands, for the other benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import NamedTuple

VERDICTS = (0, 3, 4)  # exit statuses that are answers


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the process and the children that it waited for
    megabytes: float


def measure(*arguments: str) -> Cost:
    """Run Python in an empty folder, so that there is no journal to resume from."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in VERDICTS:
        sys.exit(f"python {' '.join(arguments)} failed")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def medians(commands: list[tuple[str, ...]], repeats: int) -> list[Cost]:
    """The commands take turns, so that a change in the machine's load reaches them all."""
    rounds = [[measure(*command) for command in commands] for _ in range(repeats)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]
