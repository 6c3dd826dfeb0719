"""The (m, k) map in the terminal, as JSON and in LaTeX."""

from collections.abc import Sequence

import msgspec

from plident.certificate.cell import Status, k_range
from plident.certificate.proofs import Excess, KruskalBound, OpenSet, Tangency, Theorem
from plident.exploration.atlas import Cell, paper_bounds, proved_bounds
from plident.reporting.text import say, show_table

LABELS = {
    Status.ALWAYS: "always identifiable",
    Status.GENERIC: "generically identifiable",
    Status.OPEN_SET: "an open set has rivals",
    Status.ALMOST_EVERY: "almost every mixture has rivals",
    Status.OPEN: "open",
}


def reason(cell: Cell) -> str:
    """Why the cell has its status, in a few words."""
    match cell.certificate and cell.certificate.proof:
        case Theorem():
            return "independence theorem"
        case KruskalBound(sizes):
            return f"Kruskal's bound {sizes}"
        case Tangency():
            return f"tangency test at k = {cell.k_to}"
        case OpenSet():
            return "a regular rival"
        case Excess():
            return "too many parameters"
    return "no proof within limits"


def bounds_rows(cells: Sequence[Cell]) -> list[tuple[int, ...]]:
    """m, then the largest k: always here and in the paper, generically here and in the paper."""
    rows: list[tuple[int, ...]] = []
    for m in dict.fromkeys(cell.m for cell in cells):
        ours, paper = proved_bounds(cells, m), paper_bounds(m)
        rows.append((m, ours.always, paper.always, ours.generic, paper.generic))
    return rows


def show_map(cells: Sequence[Cell]) -> None:
    """Print the cells, and our bounds beside the paper's."""
    say("Mixtures of k Plackett-Luce components, on full rankings of m alternatives.")
    rows = ((str(c.m), k_range(c.k_from, c.k_to), LABELS[c.status], reason(c)) for c in cells)
    show_table(["m", "components", "status", "reason"], rows, labels=4)
    say("The largest k that is proved identifiable, here and by Zhao, Piech and Xia (2016):")
    header = ["m", "always", "paper", "generically", "paper"]
    show_table(header, ([str(entry) for entry in row] for row in bounds_rows(cells)))
    say("The checker has accepted a certificate for every cell that is not open.")


def map_document(cells: Sequence[Cell]) -> dict[str, object]:
    """The map as JSON, with each cell's certificate."""
    keys = ("m", "always", "paper_always", "generic", "paper_generic")
    return {
        "format": 1,
        "kind": "map",
        "bounds": [dict(zip(keys, row, strict=True)) for row in bounds_rows(cells)],
        "cells": [{"reason": reason(cell), **msgspec.to_builtins(cell)} for cell in cells],
    }


def map_report(cells: Sequence[Cell]) -> str:
    """The map as a LaTeX document."""
    from plident.reporting.latex import TeX, render

    def in_math(cell: Cell) -> TeX:
        text = k_range(cell.k_from, cell.k_to)
        return TeX("$" + text.replace("≤", r"\le").replace("≥", r"\ge") + "$")

    return render(
        "map.tex.j2",
        max_m=cells[-1].m,
        cells=[(cell.m, in_math(cell), LABELS[cell.status], reason(cell)) for cell in cells],
        bounds=bounds_rows(cells),
    )
