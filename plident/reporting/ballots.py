"""Drawn rankings as the text of a ballot file."""

from collections.abc import Sequence

import numpy as np

from plident.model.ballots import Integers, distinct_rows
from plident.reporting.text import csv_text, printable

_BATCH = 50_000


def as_csv(orders: Integers, names: Sequence[str]) -> str:
    """A row of names for each ballot, best first."""
    header = ",".join(f"rank_{place + 1}" for place in range(orders.shape[1]))
    return f"{header}\n{_lines(orders, [_cell(name) for name in names])}"


def as_preflib(orders: Integers, names: Sequence[str]) -> str:
    """A line for each distinct ballot, the commonest first."""
    first, inverse = distinct_rows(orders)
    counts = np.bincount(inverse)
    common = np.argsort(-counts, kind="stable")
    lines = _lines(orders[first[common]], [str(i + 1) for i in range(len(names))]).splitlines()
    header = [
        f"DATA TYPE: {'soc' if orders.shape[1] == len(names) else 'soi'}",
        "MODIFICATION TYPE: synthetic",
        f"NUMBER ALTERNATIVES: {len(names)}",
        f"NUMBER VOTERS: {len(orders)}",
        f"NUMBER UNIQUE ORDERS: {len(first)}",
        *(f"ALTERNATIVE NAME {i}: {printable(name)}" for i, name in enumerate(names, 1)),
    ]
    body = (f"{count}: {line}\n" for count, line in zip(counts[common], lines, strict=True))
    return "".join([*(f"# {line}\n" for line in header), *body])


def _lines(orders: Integers, cells: Sequence[str]) -> str:
    table = np.array(cells, dtype=object)
    batches = (table[orders[at : at + _BATCH]].tolist() for at in range(0, len(orders), _BATCH))
    return "".join("".join(",".join(row) + "\n" for row in batch) for batch in batches)


def _cell(name: str) -> str:
    text = csv_text(printable(name))
    return text if text.isalnum() else '"' + text.replace('"', '""') + '"'
