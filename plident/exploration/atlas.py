"""The map: what is proved about k components on ballots of m alternatives."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import factorial
from typing import NamedTuple

import msgspec
from msgspec import Struct

from plident.certificate.cell import CellCertificate, Status, stored_count
from plident.certificate.proofs import GenericProof, Theorem
from plident.checker.cell import check_cell
from plident.errors import FalseCertificate
from plident.methods.case import Budget
from plident.methods.generic import prove_generic
from plident.model.design import Design
from plident.model.probability import outcome_count, places_seen

MAX_M = 100
TANGENCY_UNKNOWNS = 720  # k·m, up to which the tangency test is preferred to the theorem
MAX_FOLDED_OUTCOMES = 120  # a witness of an open set has as many unknowns


class Cell(Struct, frozen=True, omit_defaults=True):
    """A status for each k from `k_from` to `k_to`, or without end. Uncertified, it is a job.

    A journal finds a job by its JSON, which for full rankings has `certificate` and no `top`.
    """

    m: int
    k_from: int
    k_to: int | None
    status: Status
    certificate: CellCertificate | None
    top: int | None = None


class Bounds(NamedTuple):
    """The largest k that is proved identifiable: always, and generically."""

    always: int
    generic: int


def threshold(m: int, top: int | None) -> int:
    """The k at which there are as many parameters as outcomes."""
    return outcome_count(m, top) // m


def plan(max_m: int, top: int | None = None) -> list[Cell]:
    """The cells to prove. For each m they cover every k once."""
    return [cell for m in range(2, max_m + 1) for cell in _row(m, places_seen(m, top))]


def settle(cell: Cell) -> Cell:
    """The cell with a certificate that the checker has accepted or, failing that, as open."""
    for proof in _proposals(cell):
        certificate = _certificate(cell, proof)
        with suppress(FalseCertificate):
            check_cell(certificate)
            return msgspec.structs.replace(cell, certificate=certificate)
    return msgspec.structs.replace(cell, status=Status.OPEN)


def proved_bounds(cells: Iterable[Cell], m: int) -> Bounds:
    """How far these cells reach for m alternatives."""
    ends = {cell.status: cell.k_to or 0 for cell in cells if cell.m == m}
    always = ends.get(Status.ALWAYS, 0)
    return Bounds(always, ends.get(Status.GENERIC, always))


def paper_bounds(m: int) -> Bounds:
    """How far Theorems 2 and 3 of Zhao, Piech and Xia (2016) reach. k = 1 is classical."""
    always = 2 if m >= 4 else 1
    return Bounds(always, factorial((m - 2) // 2) if m >= 6 else always)


def _row(m: int, places: int) -> Iterator[Cell]:
    top = None if places == m - 1 else places
    always, square = (places + 1) // 2, threshold(m, top)
    yield Cell(m, 1, always, Status.ALWAYS, None, top)
    if always + 1 < square:
        yield Cell(m, always + 1, square - 1, Status.GENERIC, None, top)
    if always < square:
        status = Status.OPEN_SET if square * m <= MAX_FOLDED_OUTCOMES else Status.OPEN
        yield Cell(m, square, square, status, None, top)
    yield Cell(m, square + 1, None, Status.ALMOST_EVERY, None, top)


def _certificate(cell: Cell, proof: GenericProof) -> CellCertificate:
    ends = stored_count(cell.k_from), None if cell.k_to is None else stored_count(cell.k_to)
    return CellCertificate(3, "cell", cell.m, *ends, cell.status, proof, cell.top)


def _proposals(cell: Cell) -> Iterator[GenericProof]:
    match cell.status:
        case Status.ALWAYS:
            yield Theorem()
        case Status.OPEN_SET:
            from plident.exploration.folds import open_sets  # numpy is slow to import

            yield from open_sets(cell.m, cell.top)
        case Status.GENERIC | Status.ALMOST_EVERY:
            design, k = Design.drawn(cell.m, cell.top), cell.k_to or cell.k_from
            if proof := prove_generic(design, k, Budget(), TANGENCY_UNKNOWNS):
                yield proof
