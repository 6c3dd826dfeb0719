"""Reading a million ballots in each layout, beside Python's csv module on the same file.

    python benchmarks/reading.py [--ballots N] [--repeats R]

The baseline only splits each line into cells. Both figures include starting Python.
"""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from timing import medians

NAMES = np.array(["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Oak", "Pine"], object)
READ = "import sys, plident; plident.read_ballots(sys.argv[1])"
SPLIT = "import sys, csv; list(csv.reader(open(sys.argv[1], encoding='utf-8')))"


def layouts(n: int) -> dict[str, Iterable[str]]:
    """The lines of each file."""
    orders = np.random.default_rng(0).random((n, len(NAMES))).argsort(axis=1)
    numbers = np.array([str(i + 1) for i in range(len(NAMES))], object)
    places = ",".join(f"rank_{number}" for number in numbers)

    def lines(
        header: str, form: str, cells: np.ndarray, rows: np.ndarray, mark: str = ","
    ) -> Iterable[str]:
        yield header
        yield from (form.format(mark.join(cells[row]), v=v) for v, row in enumerate(rows))

    long = (
        f"{v},{NAMES[i]},{at}" for v, row in enumerate(orders[:, :2]) for at, i in enumerate(row, 1)
    )
    return {
        "orderings of names": lines(places, "{}", NAMES, orders),
        "rankings, with ids": lines(f"id,{','.join(NAMES)}", "v{v},{}", numbers, orders),
        "one text": lines("ballot", "{}", NAMES, orders, " > "),
        "long form, top 2": (line for part in (["voter,item,rank"], long) for line in part),
        "PrefLib": lines("# DATA TYPE: soc\n# NUMBER ALTERNATIVES: 8", "1: {}", numbers, orders),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ballots", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    print("| Layout | CPU s | csv | Ratio | MB | csv |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ballots")
        for name, lines in layouts(options.ballots).items():
            with path.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in lines)
            commands = [("-c", program, str(path)) for program in (READ, SPLIT)]
            now, then = medians(commands, options.repeats)
            times = f"{now.cpu_seconds:.1f} | {then.cpu_seconds:.1f}"
            ratio = now.cpu_seconds / then.cpu_seconds
            print(
                f"| {name} | {times} | {ratio:.2f} | {now.megabytes:.0f} | {then.megabytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
