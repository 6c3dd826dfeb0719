"""Before any data exist: which of the usual designs identify k components, and at what cost."""

from collections.abc import Callable
from enum import StrEnum

from msgspec import Struct

from plident.certificate.limits import size_problem
from plident.certificate.proofs import Excess, generic_truth
from plident.checker.generic import is_always
from plident.errors import InputError
from plident.methods.case import Budget, as_checked
from plident.methods.generic import prove_generic
from plident.model.design import Design
from plident.model.mixture import Mixture

_MOST_DEPTHS = 12
_SOME_VOTERS = 10_000  # errors scale as 1/√n from here, and tiny numbers count as 0 for so many


class Prospect(StrEnum):
    """How often a design identifies a mixture of this size. All but the last are proved."""

    ALWAYS = "always"
    ALMOST_ALWAYS = "almost_always"
    ALMOST_NEVER = "almost_never"
    NOT_KNOWN = "not_known"


class Option(Struct, frozen=True):
    """One design, in the terms of `verify`, and what it promises."""

    offer: int
    top: int
    repeats: int
    identifiable: Prospect
    voters_needed: int | None  # for ±0.05 on each number of the guess, if any number will do


class Plan(Struct, frozen=True):
    """The usual designs for k components on m alternatives."""

    m: int
    k: int
    has_guess: bool
    designs: tuple[Option, ...]


def usual_designs(m: int, k: int) -> list[Design]:
    """Each kind of task, asked once, three times, and often enough for every mixture."""
    if problem := size_problem(m, k):
        raise InputError(problem)
    depths = {*range(1, min(m, _MOST_DEPTHS + 1)), min(2 * k - 1, m - 1), m - 1}
    subsets = [(2, 1), (3, 1), (4, 1), *((size, size - 1) for size in sorted({3, 4, 5, 2 * k}))]
    tasks = [(m, top) for top in sorted(depths)]
    tasks += [(offer, top) for offer, top in dict.fromkeys(subsets) if offer < m]
    times = (1, 3, max(5, 2 * k - 1))
    return [Design.drawn(m, top, offer, repeats) for offer, top in tasks for repeats in times]


def plan(m: int, k: int, guess: Mixture | None, progress: Callable[[str], None]) -> Plan:
    designs = usual_designs(m, k)
    options: list[Option] = []
    for design in designs:
        progress(f"Planning: {len(options):,} of {len(designs):,}")
        fewer = options[-1].identifiable if design.repeats > 1 else Prospect.NOT_KNOWN
        prospect = _prospect(design, k, fewer)
        needed = None
        if guess is not None and prospect is not Prospect.ALMOST_NEVER:
            needed = _voters_needed(guess, design)
        (task,) = design.kinds
        options.append(Option(len(task.offered), task.top, design.repeats, prospect, needed))
    return Plan(m, k, guess is not None, tuple(options))


def _prospect(design: Design, k: int, with_fewer_tasks: Prospect) -> Prospect:
    if is_always(as_checked(design), k):
        return Prospect.ALWAYS
    if with_fewer_tasks is Prospect.ALMOST_ALWAYS:
        return with_fewer_tasks
    proof = prove_generic(design, k, Budget(), cheap_unknowns=0)
    if generic_truth(proof):
        return Prospect.ALMOST_ALWAYS
    return Prospect.ALMOST_NEVER if isinstance(proof, Excess) else Prospect.NOT_KNOWN


def _voters_needed(guess: Mixture, design: Design) -> int | None:
    from plident.fitting import information  # scipy is slow to import

    if problem := information.size_problem(guess.m, guess.k):
        raise InputError(f"{problem} Give --m and --k in place of the guess.")
    return information.precision_of(guess, _SOME_VOTERS, design).ballots_needed
