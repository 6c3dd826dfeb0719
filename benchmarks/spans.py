"""Counts and times what the span methods prove, and what is left undecided on round numbers.

Usage: python benchmarks/spans.py [rates] [times] [round] [older] [--trials N]
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from timing import medians
from verification import SYMPY, three_digits, verify_command

import plident
from plident.methods.case import Case
from plident.methods.ladder import accepted
from plident.methods.table import METHODS

Size = tuple[int, int, int | None]  # m, k and top

TOP_2 = {5: 2, 6: 3, 7: 3, 8: 3, 9: 3, 10: 3, 12: 4, 14: 4, 16: 4}
RATES: dict[str, list[Size]] = {
    "top 3, m = 5 to 16, every k ≤ m − 2": [
        (m, k, 3) for m in range(5, 17) for k in range(2, m - 1)
    ],
    "top 2": [(m, k, 2) for m, most in TOP_2.items() for k in range(2, most + 1)],
    "full rankings, m = 7, k = 15": [(7, 15, None)],
}
SLOW: Size = (9, 60, None)
TIMES: list[Size] = [
    (5, 3, 3),
    (10, 8, 3),
    (16, 14, 3),
    (6, 3, 2),
    (16, 4, 2),
    (7, 15, None),
    (1000, 20, 3),
    (1000, 2, 2),
]
ROUND_SIZES = ((4, 3), (5, 3), (5, 4), (5, 5))
ROUND_TRIALS = 15


def is_proved(size: Size, random: Random) -> bool:
    m, k, top = size
    certificate = plident.verify(**three_digits(m, k, random), top=top)
    return certificate.verdict == "identifiable" and plident.check(certificate.to_json())


def rates(trials: int) -> None:
    print("Random mixtures of 3-digit numbers that are identifiable and accepted by `check`:")
    random = Random(1)
    for name, sizes in RATES.items():
        repeats = max(trials, 100 // len(sizes))
        proved = [is_proved(size, random) for size in sizes for _ in range(repeats)]
        print(f"  {name:40} {sum(proved)} of {len(proved)}")
    proved = [is_proved(SLOW, random) for _ in range(max(1, trials // 5))]
    print(f"  {'full rankings, m = 9, k = 60':40} {sum(proved)} of {len(proved)}")


def times(_trials: int) -> None:
    print("Whole command over `import sympy`:")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mixture.json")
        for m, k, top in TIMES:
            path.write_text(json.dumps(three_digits(m, k, Random(0))), "utf-8")
            flags = () if top is None else ("--top", str(top))
            sympy, cost = medians([SYMPY, (*verify_command(path), *flags)], 3)
            print(
                f"  m = {m:4}, k = {k:2}, top {top or 'all':3} {cost.seconds:5.2f} s  "
                f"{cost.seconds / sympy.seconds:4.1f} times  "
                f"({cost.cpu_seconds / sympy.cpu_seconds:.1f} in CPU)  {cost.megabytes:4.0f} MB"
            )


def small(m: int, k: int, random: Random) -> list[list[int]]:
    """Worths from 1 to 3, so that most components have ties."""
    return [[random.randint(1, 3) for _ in range(m)] for _ in range(k)]


def tied(m: int, k: int, random: Random) -> list[list[int]]:
    """Worths from 1 to 5, with two alternatives tied in every component."""
    columns = [[random.randint(1, 5) for _ in range(k)] for _ in range(m - 1)]
    columns.append(columns[0])
    random.shuffle(columns)
    return [list(row) for row in zip(*columns, strict=True)]


def collinear(m: int, k: int, random: Random) -> list[list[int]]:
    """Points start + t·step of one line."""
    line = [(random.randint(1, 5), random.randint(0, 3)) for _ in range(m)]
    return [[start + t * step for start, step in line] for t in random.sample(range(7), k)]


def round_mixtures(family, m: int, k: int) -> Iterator[plident.Mixture]:
    """The same mixtures on every run, each with k different components."""
    random, count = Random(f"{family.__name__} {m} {k}"), 0
    while count < ROUND_TRIALS:
        mixture = plident.Mixture([random.randint(1, 5) for _ in range(k)], family(m, k, random))
        if mixture.k == k:
            count += 1
            yield mixture


def round_numbers(_trials: int) -> None:
    print(f"Methods that decide {ROUND_TRIALS} mixtures of small integers, on full rankings:")
    for m, k in ROUND_SIZES:
        for family in (small, tied, collinear):
            mixtures = round_mixtures(family, m, k)
            results = map(plident.verify, mixtures)
            methods = Counter(result.evidence.method for result in results)
            undecided = methods.pop("none", 0)
            print(f"  m = {m}, k = {k}, {family.__name__:9} {undecided:2} undecided", dict(methods))


def general(m: int, k: int, random: Random) -> list[list[int]]:
    return [[random.randint(1, 999) for _ in range(m)] for _ in range(k)]


def older(_trials: int) -> None:
    def proves(methods, mixture: plident.Mixture) -> bool:
        case = Case.of_ballots(mixture)
        return any(any(accepted(case, method)) for method in methods if method.applies(case))

    old = [method for method in METHODS if method.name in ("pencil", "flattening")]
    spans = ("prefixes", "quadrics", "unseen", "collinear", "peeling", "cubic")
    new = [method for method in METHODS if method.name in spans]
    print(f"Of {ROUND_TRIALS} mixtures, those that need the pencil or flattening:")
    for m, k in ROUND_SIZES:
        for family in (general, small, tied, collinear):
            mixtures = round_mixtures(family, m, k)
            lost = sum(not proves(new, each) and proves(old, each) for each in mixtures)
            print(f"  m = {m}, k = {k}, {family.__name__:9} {lost:2}")


def main() -> None:
    # The times come first, since a child's peak memory is never below its parent's.
    parts = {"times": times, "rates": rates, "round": round_numbers, "older": older}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default, all")
    parser.add_argument("--trials", type=int, default=5, help="mixtures of each size")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options.trials)


if __name__ == "__main__":
    main()
