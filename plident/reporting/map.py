"""The (m, k) map in the terminal, as JSON and in LaTeX."""

from collections.abc import Sequence
from itertools import groupby

import msgspec

from plident.certificate.cell import Status, ballots_name, stored_count
from plident.certificate.proofs import (
    Excess,
    GenericProof,
    KruskalBound,
    OpenSet,
    Tangency,
    Theorem,
    Threshold,
)
from plident.exploration.atlas import Cell, paper_bounds, proved_bounds, threshold
from plident.reporting.text import say, show_table

MAX_WRITTEN = 99_999  # a larger k is shown as a formula

LABELS = {
    Status.ALWAYS: "always identifiable",
    Status.GENERIC: "generically identifiable",
    Status.OPEN_SET: "an open set has rivals",
    Status.OPEN: "open",
    Status.ALMOST_EVERY: "almost every mixture has rivals",
}
_COLUMNS = {
    Status.ALWAYS: "always",
    Status.GENERIC: "generically",
    Status.OPEN_SET: "open set",
    Status.OPEN: "open",
    Status.ALMOST_EVERY: "almost never",
}
_MEANINGS = {
    Status.ALWAYS: "Every mixture is identifiable.",
    Status.GENERIC: "Almost every one is.",
    Status.OPEN_SET: "An open set of mixtures has rivals.",
    Status.OPEN: "Almost every mixture has finitely many rivals. Whether it has none is not known.",
    Status.ALMOST_EVERY: "Almost every mixture has a continuum of rivals.",
}


def top_of(cells: Sequence[Cell]) -> int | None:
    """The places that the map's ballots show. None if all are full rankings."""
    return cells[-1].top


def reason(cell: Cell) -> str:
    """Why the cell has its status, in a few words."""
    match _proof(cell):
        case Theorem():
            return "independence theorem"
        case KruskalBound(sizes):
            return f"Kruskal's bound {sizes}"
        case Tangency():
            return f"tangency test at k = {cell.k_to}"
        case Threshold():
            return "threshold theorem"
        case OpenSet():
            return "a regular rival"
        case Excess():
            return "too many parameters"
    return "no proof within limits"


def show_map(cells: Sequence[Cell]) -> None:
    """Print a row for each m, with a range of k under each status."""
    say(
        "For which k a mixture of k Plackett-Luce components is identifiable, "
        f"on {ballots_name(top_of(cells))} of m alternatives:"
    )
    header, rows = _table(cells)
    show_table(header, rows, labels=len(header))
    for status, column in _COLUMNS.items():
        if any(cell.status is status for cell in cells):
            proofs = [_generic_reasons(cells)] if status is Status.GENERIC else []
            say(_MEANINGS[status], *proofs, lead=f"{column}:")
    if top_of(cells) is None:
        say("The largest k that Zhao, Piech and Xia (2016) reach in either sense.", lead="paper:")
    say("The checker has accepted a certificate for every cell that is not open.")


def map_document(cells: Sequence[Cell]) -> dict[str, object]:
    """The map as JSON, with each cell's certificate."""
    return {
        "format": 3,
        "kind": "map",
        "top": top_of(cells),
        "bounds": [_bounds_entry(row) for row in _by_size(cells)],
        "cells": [_cell_entry(cell) for cell in cells],
    }


def map_report(cells: Sequence[Cell]) -> str:
    """The map as a LaTeX document."""
    from plident.reporting.latex import TeX, render

    header, rows = _table(cells)
    return render(
        "map.tex.j2",
        max_m=cells[-1].m,
        top=top_of(cells),
        ballots=ballots_name(top_of(cells)),
        header=header,
        rows=[[TeX(entry.replace("−", "$-$")) for entry in row] for row in rows],
        generic_reasons=_generic_reasons(cells),
    )


def _proof(cell: Cell) -> GenericProof | None:
    return None if cell.certificate is None else cell.certificate.proof


def _by_size(cells: Sequence[Cell]) -> list[list[Cell]]:
    return [list(row) for _, row in groupby(cells, key=lambda cell: cell.m)]


def _table(cells: Sequence[Cell]) -> tuple[list[str], list[list[str]]]:
    header, rows = ["m", *_COLUMNS.values()], []
    for row in _by_size(cells):
        ranges = [", ".join(_range(c) for c in row if c.status is status) for status in _COLUMNS]
        rows.append([str(row[0].m), *ranges])
    if top_of(cells) is not None:  # the paper is about full rankings
        return header, rows
    return [*header, "paper"], [[*row, _paper_reach(int(row[0]))] for row in rows]


def _range(cell: Cell) -> str:
    first = _count(cell.k_from, cell)
    if cell.k_to is None:
        return f"from {first}"
    return first if cell.k_to == cell.k_from else f"{first} to {_count(cell.k_to, cell)}"


def _count(k: int, cell: Cell) -> str:
    """The digits of k or, such as "99! − 1", its distance from the threshold."""
    if k <= MAX_WRITTEN:
        return str(k)
    formula = f"{cell.m - 1}!" if cell.top is None else f"{cell.m - 1}!/{cell.m - cell.top}!"
    offset = k - threshold(cell.m, cell.top)
    if offset == 0:
        return formula
    return f"{formula} + {offset}" if offset > 0 else f"{formula} − {-offset}"


def _paper_reach(m: int) -> str:
    k = paper_bounds(m).generic
    return str(k) if k <= MAX_WRITTEN else f"{(m - 2) // 2}!"


def _generic_reasons(cells: Sequence[Cell]) -> str:
    """Which proof covers which m, in a sentence for each."""
    sentences = []
    for name, run in groupby((c for c in cells if c.status is Status.GENERIC), key=_generic_proof):
        first, *rest = (cell.m for cell in run)
        sizes = f"{first} to {rest[-1]}" if rest else first
        sentences.append(f"For m = {sizes}, that is by the {name}.")
    return " ".join(sentences)


def _generic_proof(cell: Cell) -> str:
    return "tangency test" if isinstance(_proof(cell), Tangency) else reason(cell)


def _bounds_entry(row: Sequence[Cell]) -> dict[str, object]:
    m = row[0].m
    ours, paper = proved_bounds(row, m), paper_bounds(m)
    is_full = row[0].top is None
    return {
        "m": m,
        "always": ours.always,
        "paper_always": paper.always if is_full else None,
        "generic": stored_count(ours.generic),
        "paper_generic": stored_count(paper.generic) if is_full else None,
    }


def _cell_entry(cell: Cell) -> dict[str, object]:
    entry = {"reason": reason(cell), **msgspec.to_builtins(cell)}
    entry["k_from"] = stored_count(cell.k_from)
    if cell.k_to is not None:
        entry["k_to"] = stored_count(cell.k_to)
    return entry
