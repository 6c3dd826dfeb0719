"""From a numerical rival to a proof: exact if it is rational, and otherwise an enclosure."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import arb

from plident.algebra import newton
from plident.algebra.balls import ball, midpoint, rounded
from plident.certificate import limits
from plident.certificate.bits import working_precision
from plident.certificate.proofs import Enclosure, Parameters, RivalProof, Ties
from plident.errors import InputError
from plident.methods.case import Case, masses, parameters
from plident.methods.continuum import continua, spanning_events
from plident.methods.jacobian import full_rank, independent_events
from plident.model.events import random_event, sample_ballots, sample_events
from plident.model.mixture import Mixture, normalised
from plident.model.probability import mixture_probability
from plident.model.words import Equations, split

PRINTED_DIGITS = 40
_RADII = (50, 100, 200, 400, 800)  # as negative powers of ten; a worse condition needs a smaller

Proved = tuple[Parameters, RivalProof]


def proved_rivals(case: Case, guess: Sequence[Fraction]) -> Iterator[Proved]:
    """Proposals from a guess at weight × worth for each component and alternative."""
    return sharpened(case, untied(case), guess, fixed=())


def untied(case: Case) -> Ties:
    """All the components with no ties, and outcomes that span all others or an ample sample."""
    m, k, widened = case.mixture.m, case.mixture.k, case.design.widened()
    count = 2 * k * m + 4 * m
    if widened.is_one_ballot:
        return Ties.untied(m, k, sample_ballots(m, widened.places, count, case.random()))
    if system := spanning_events(case, below=k * m + 1):
        _, basis = independent_events(system[0], case.mixture.worths, case.budget)
        if len(basis) == k * m:  # a square system, in which a rival can be enclosed
            return Ties.untied(m, k, basis)
    return Ties.untied(m, k, sample_events(widened, 2 * count, 2 * k, case.random()))


def tied_system(mixture: Mixture, ties: Ties) -> tuple[newton.System, list[arb]]:
    """The equations for the tied components' part of the distribution, and the given solution."""
    equations = Equations([len(group) for group in ties.groups], ties.events)
    given = [
        ball(mixture.weights[r] * mixture.components[r][group[0]])
        for r in ties.components
        for group in ties.groups
    ]
    return newton.System(equations.evaluate, equations.evaluate(given)[0]), given


def sharpened(
    case: Case, ties: Ties, guess: Sequence[Fraction], fixed: Sequence[int]
) -> Iterator[Proved]:
    """Proposals of rising precision. The fixed entries of the guess must be short decimals."""
    free = [index for index in range(len(guess)) if index not in fixed]
    x = list(guess)
    has_all = len(x) == len(ties.components) * len(ties.groups)
    is_square = has_all and len(free) == len(ties.events)
    for digits in _RADII if is_square else _RADII[:2]:
        if not is_affordable(ties, digits):
            return
        with working_precision(8 * digits + 256):
            system, _ = tied_system(case.mixture, ties)
            start, tolerance = [ball(entry) for entry in x], arb(10) ** -(digits + 30)
            solution = newton.solve(system, start, free, tolerance, case.budget.check)
        if solution is None:
            continue
        for index in free:
            x[index] = midpoint(solution[index])
        rows = _rows(case.mixture, ties, x)
        if rival := _rational(case, ties, rows, 10 ** (digits * 3 // 4)):
            yield exact_rival(case, rival)
        if is_square:
            centre = tuple(rounded(entry, digits + 25) for entry in x)
            yield _enclosed(case, rows, Enclosure(ties, centre, tuple(fixed), digits))


def is_affordable(ties: Ties, digits: int = _RADII[0]) -> bool:
    """Whether the checker would take on an enclosure of this size."""
    cost = limits.enclosure_cost(len(ties.components), len(ties.groups), ties.depth, digits)
    return cost <= limits.MAX_ENCLOSURE_COST


def exact_rival(case: Case, rival: Mixture) -> Proved:
    """The rival, with what its own Jacobian says of the other rivals near it."""
    at_rival = replace(case, mixture=rival)
    if continuum := next(continua(at_rival), None):
        return parameters(rival), RivalProof("continuum", local=continuum)
    if rival.k == case.mixture.k and (regular := full_rank(at_rival)):
        return parameters(rival), RivalProof("isolated", local=regular)
    return parameters(rival), RivalProof("unknown")


def _rows(mixture: Mixture, ties: Ties, x: list[Fraction]) -> list[list[Fraction]]:
    """Weight × worth for the whole rival: x in place of the tied components."""
    group_of = {i: g for g, group in enumerate(ties.groups) for i in group}
    points = dict(zip(ties.components, split(x, len(ties.groups)), strict=False))
    return [
        [points[r][group_of[i]] for i in range(mixture.m)] if r in points else given
        for r, given in enumerate(masses(mixture))
        if r in points or r not in ties.components
    ]


def _rational(case: Case, ties: Ties, rows: list[list[Fraction]], bound: int) -> Mixture | None:
    """The nearest mixture with small denominators, if it gets one outcome exactly right."""
    mixture = case.mixture
    snapped = [
        [entry.limit_denominator(bound) for entry in row] if r in ties.components else row
        for r, row in enumerate(rows)
    ]
    if sum(map(sum, snapped)) != 1:
        return None
    with suppress(InputError):
        rival = Mixture(map(sum, snapped), snapped, mixture.alternatives)
        event = random_event(case.design.random_questionnaire(case.random(), 0, 3), case.random())
        if mixture_probability(rival, event) == mixture_probability(mixture, event):
            return rival
    return None


def _enclosed(case: Case, rows: list[list[Fraction]], enclosure: Enclosure) -> Proved:
    def printed(values: Sequence[Fraction]) -> tuple[str, ...]:
        return tuple(rounded(value, PRINTED_DIGITS) for value in values)

    weights = printed([sum(row, Fraction(0)) for row in rows])
    rival = Parameters(weights, tuple(printed(normalised(row)) for row in rows))
    if enclosure.fixed:
        return rival, RivalProof("continuum", enclosure)
    is_shown = case.design.is_one_ballot if enclosure.ties.is_one_ballot else case.design.is_exact
    return rival, RivalProof("isolated" if is_shown else "unknown", enclosure)
