"""The CPU time and memory of `plident prove`, against importing sympy.

python benchmarks/theorems.py
"""

import os
import subprocess
import sys

RUNS = 3
COMMANDS = (
    "theorem-1",
    "theorem-2",
    "theorem-3",
    "conjecture",
    "theorem-1 --k 5",
    "theorem-1 --k 8",
    "theorem-1 --k 50",
    "theorem-3 --m 100",
    "conjecture --k 30",
)


def measure(arguments: list[str]) -> tuple[float, float]:
    """The least CPU seconds of some runs of Python, and that run's peak megabytes."""

    def once() -> tuple[float, float]:
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{' '.join(arguments)} failed")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return usage.ru_utime + usage.ru_stime, kilobytes / 1024

    return min(once() for _ in range(RUNS))


def main() -> None:
    baseline, _ = measure(["-c", "import sympy"])
    print(f"import sympy: {baseline:.2f} CPU s")
    for command in COMMANDS:
        seconds, megabytes = measure(["-m", "plident", "prove", *command.split()])
        print(f"{command:20} {seconds:5.2f} CPU s {seconds / baseline:5.1f}x {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
