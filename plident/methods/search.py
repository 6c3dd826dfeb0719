"""A seeded search for rivals. A hit is evidence, unless it turns out rational or is enclosed."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import cycle
from typing import TYPE_CHECKING

from flint import arb
from msgspec.structs import replace

from plident.algebra import newton
from plident.algebra.balls import ball, midpoint, rounded
from plident.certificate.bits import working_precision
from plident.certificate.evidence import Search
from plident.certificate.proofs import FullRank, Parameters, generic_truth
from plident.methods.case import Case, Finding, masses
from plident.methods.rivals import proved_rivals, tied_system, untied
from plident.model.mixture import Mixture, normalised
from plident.model.words import split

if TYPE_CHECKING:
    from plident.methods.descent import Descent

MAX_UNKNOWNS = 300
_MAX_UNKNOWNS_OF_TASKS = 120  # each task says little, so a descent needs many more of them
_ENOUGH_HITS = 5  # with this many that cannot be proved, more would add nothing
_SAME_HIT = 1e-4
_APART = 1e-6  # in a weight or a worth, for a refined hit to count as another mixture

Rows = Sequence[Sequence[float]]


def search(case: Case) -> Iterator[Finding]:
    """Try the hints, then fit the mixture's own distribution from random starts."""
    most = MAX_UNKNOWNS if case.design.widened().is_one_ballot else _MAX_UNKNOWNS_OF_TASKS
    if case.mixture.m * case.mixture.k > most:
        return
    for hint in case.hints:
        if hint.m == case.mixture.m and hint.k <= case.mixture.k:
            # A hint from a fit may be too rough for Newton's method alone.
            yield from _examine(case, _descent(case).run(_in_floats(hint)) or _in_floats(hint))
    for count, hit in enumerate(numerical_rivals(case, _start_sizes(case)), 1):
        yield from _examine(case, hit)
        if count >= _ENOUGH_HITS and case.unproved.numerical_rival:
            return


def numerical_rivals(case: Case, sizes: Sequence[int]) -> Iterator[Rows]:
    """The other mixtures at which descents end, from random starts with so many components."""
    descent, given = _descent(case), _in_floats(case.mixture)
    hits: list[Rows] = []
    for size in case.budget.limit(sizes):
        hit = descent.run(descent.random_start(size))
        case.unproved = replace(case.unproved, starts=case.unproved.starts + 1)
        if hit and _distance(hit, given) < _SAME_HIT:
            case.unproved = replace(case.unproved, returned=case.unproved.returned + 1)
        elif hit and all(_distance(hit, other) >= _SAME_HIT for other in hits):
            hits.append(hit)
            yield hit


def _descent(case: Case) -> "Descent":
    from plident.methods.descent import Descent  # numpy is slow to import

    return Descent(case, untied(case).events)


def _start_sizes(case: Case) -> list[int]:
    """The number of components of each start.

    There are few starts where a rival would be a coincidence: a regular, generic case with no
    ties. Every fifth is smaller, since a descent crawls towards a rival with fewer components.
    """
    mixture = case.mixture
    generic = generic_truth(case.generic)
    has_ties = any(len(set(row)) < mixture.m for row in mixture.worths)
    effort = 4 if generic and isinstance(case.local, FullRank) and not has_ties else 40
    count = min(100, max(2, effort * 50 // (mixture.k * mixture.m)))
    smaller = cycle(range(1, max(2, mixture.k)))
    return [next(smaller) if start % 5 == 4 else mixture.k for start in range(count)]


def _in_floats(mixture: Mixture) -> Rows:
    return [list(map(float, row)) for row in masses(mixture)]


def _distance(rows: Rows, given: Rows) -> float:
    """How far some row is from every given one."""
    return max(
        min(max(abs(a - b) for a, b in zip(row, old, strict=True)) for old in given) for row in rows
    )


def _examine(case: Case, hit: Rows) -> Iterator[Finding]:
    """Refine a hit. If it is another mixture, keep it as evidence and propose proofs of it."""
    refined = _refine(case, hit)
    if refined is None:
        return
    x, residual = refined
    rows = split(x, case.mixture.m)
    if _distance([list(map(float, row)) for row in rows], _in_floats(case.mixture)) < _APART:
        return
    if case.unproved.numerical_rival is None:
        weights = tuple(rounded(sum(row, Fraction(0)), 20) for row in rows)
        worths = tuple(tuple(rounded(worth, 20) for worth in normalised(row)) for row in rows)
        found = Parameters(weights, worths)
        case.unproved = replace(case.unproved, numerical_rival=found, residual=rounded(residual, 2))
    for rival, proof in proved_rivals(case, x):
        yield Finding(Search(rival=proof), rival)


def _refine(case: Case, hit: Rows) -> tuple[list[Fraction], Fraction] | None:
    """The hit in high precision and its largest relative error, if that is below 1e-30."""
    with working_precision(512):
        system, _ = tied_system(case.mixture, untied(case))
        start = [ball(Fraction(entry)) for row in hit for entry in row]
        everything = range(len(start))
        x = newton.solve(system, start, everything, arb(1e-25), case.budget.check, damped=True)
        if x is None:
            return None
        residual = newton.largest(system.linearise(x, everything)[0].entries())
    return ([midpoint(entry) for entry in x], midpoint(residual)) if residual < 1e-30 else None
