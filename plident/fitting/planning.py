"""Before any data exist: which of the usual designs identify k components, and at what cost."""

from enum import StrEnum

from msgspec import Struct

from plident import progress
from plident.certificate.format import Verdict
from plident.certificate.limits import size_problem
from plident.certificate.proofs import Disconnected, Excess, generic_truth
from plident.checker.generic import is_always
from plident.checker.terms import always_passes
from plident.errors import InputError
from plident.methods.case import Budget, as_checked
from plident.methods.generic import prove_generic
from plident.methods.ladder import decide
from plident.model.design import Design
from plident.model.mixture import Mixture

MARGIN = 0.05
_LONG_LIST = 12  # alternatives, past which a voter can hardly take in all at once
_MOST_PLACES = 5  # that a voter would gladly give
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
    voters_needed: int | None  # for the margin on each number of the guess, if any number will do
    # Only for the user's own questionnaires, of which the fields above give the largest:
    verdict: Verdict | None = None
    is_best_worst: bool = False


class Plan(Struct, frozen=True):
    """Some designs for k components on m alternatives."""

    m: int
    k: int
    has_guess: bool
    designs: tuple[Option, ...]
    margin: float = MARGIN


def usual_designs(m: int, k: int) -> list[Design]:
    """Each kind of task, asked once, three times, and often enough for every mixture.

    Those that voters could answer come first.
    """
    if problem := size_problem(m, k):
        raise InputError(problem)
    some = range(1, m) if m <= _LONG_LIST else (1, 2, 3, 5)
    tasks = [(m, top) for top in sorted({*some, min(2 * k - 1, m - 1), m - 1})]
    subsets = [(2, 1), (3, 1), (4, 1), *((size, size - 1) for size in sorted({3, 4, 5, 2 * k}))]
    tasks += [(offer, top) for offer, top in dict.fromkeys(subsets) if offer < m]
    if m > _LONG_LIST:
        tasks.sort(key=lambda task: (task[1] if task[1] > _MOST_PLACES else 0, task[0] == m))
    times = (1, 3, max(5, 2 * k - 1))
    return [Design.drawn(m, top, offer, repeats) for offer, top in tasks for repeats in times]


def plan(m: int, k: int, guess: Mixture | None, margin: float) -> Plan:
    """In the usual designs every voter gives all the places that are asked for."""
    designs = usual_designs(m, k)
    options: list[Option] = []
    prospect = Prospect.NOT_KNOWN
    for design in designs:
        progress.tell(f"Planning: {len(options):,} of {len(designs):,}")
        prospect = _prospect(design, k, prospect if design.repeats > 1 else Prospect.NOT_KNOWN)
        needed, (task,) = None, design.kinds
        if guess is not None and prospect is not Prospect.ALMOST_NEVER:
            needed = _voters_needed(guess, design, margin)
        shown = prospect if guess is None else _with_terms(prospect, guess)
        options.append(Option(len(task.offered), task.top, design.repeats, shown, needed))
    return Plan(m, k, guess is not None, tuple(options), margin)


def judged(guess: Mixture, design: Design, margin: float) -> Option:
    """The user's own questionnaires, with the verdict on the guess."""
    proof = decide(guess, design)
    prospect, generic = Prospect.NOT_KNOWN, proof.evidence.generic
    asked = as_checked(Design(guess.m, proof.design))
    if is_always(asked, guess.k) and always_passes(proof.mixture, asked):
        prospect = Prospect.ALWAYS
    elif proof.generic:
        prospect = Prospect.ALMOST_ALWAYS
    elif isinstance(generic, Excess | Disconnected):
        prospect = Prospect.ALMOST_NEVER
    is_hopeless = proof.verdict is Verdict.NOT_IDENTIFIABLE or proof.local is False
    needed = None if is_hopeless else _voters_needed(guess, design, margin)
    offer, top = max(len(t.offered) for t in design.kinds), max(t.top for t in design.kinds)
    is_best_worst = any(t.top == 1 and t.ties == (len(t.offered) - 2,) for t in design.kinds)
    return Option(offer, top, design.repeats, prospect, needed, proof.verdict, is_best_worst)


def _prospect(design: Design, k: int, with_fewer_tasks: Prospect) -> Prospect:
    if is_always(as_checked(design), k):
        return Prospect.ALWAYS
    if with_fewer_tasks is Prospect.ALMOST_ALWAYS:
        return with_fewer_tasks
    proof = prove_generic(design, k, Budget(), cheap_unknowns=0)
    if generic_truth(proof):
        return Prospect.ALMOST_ALWAYS
    return Prospect.ALMOST_NEVER if isinstance(proof, Excess) else Prospect.NOT_KNOWN


def _with_terms(prospect: Prospect, guess: Mixture) -> Prospect:
    """Covariates may tell rivals apart, and mixtures with a noise bloc have measure zero."""
    if guess.noise is not None and prospect is not Prospect.ALWAYS:
        return Prospect.NOT_KNOWN
    return (
        Prospect.NOT_KNOWN if guess.covariates and prospect is Prospect.ALMOST_NEVER else prospect
    )


def _voters_needed(guess: Mixture, design: Design, margin: float) -> int | None:
    from plident.fitting import information, precision  # scipy is slow to import

    if problem := information.size_problem(guess.m, guess.k):
        raise InputError(f"{problem} Give --m and --k in place of the guess.")
    found = information.precision_of(guess, _SOME_VOTERS, design)
    if found.ballots_needed is None:
        return None
    return precision.voters_for(margin, found.standard_errors.flat, _SOME_VOTERS)
