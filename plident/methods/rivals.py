"""From a numerical rival to a proof: exact if it is rational, and otherwise an enclosure."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import arb, ctx

from plident.algebra import newton
from plident.algebra.balls import ball, midpoint, rounded
from plident.certificate import limits
from plident.certificate.proofs import Enclosure, Parameters, RivalProof, Ties
from plident.errors import InputError
from plident.methods.case import Case, masses, parameters
from plident.methods.continuum import continua
from plident.methods.jacobian import full_rank, sample_outcomes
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
    """All the components with no ties, and all the outcomes or an ample sample."""
    m, k = case.mixture.m, case.mixture.k
    sample = sample_outcomes(m, case.places, 2 * k * m + 4 * m, case.random())
    return Ties(tuple(range(k)), tuple((i,) for i in range(m)), tuple(sample))


def tied_system(mixture: Mixture, ties: Ties) -> tuple[newton.System, list[arb]]:
    """The equations for the tied components' part of the distribution, and the given solution."""
    equations = Equations([len(group) for group in ties.groups], ties.words)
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
    is_square = len(free) == len(ties.words) and len(x) == len(ties.components) * len(ties.groups)
    for digits in _RADII if is_square else _RADII[:2]:
        if not is_affordable(case, ties, digits):
            return
        with ctx.workprec(8 * digits + 256):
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


def is_affordable(case: Case, ties: Ties, digits: int = _RADII[0]) -> bool:
    """Whether the checker would take on an enclosure of this size."""
    cost = limits.enclosure_cost(len(ties.components), len(ties.groups), case.places, digits)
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
        outcome = range(case.places)
        if mixture_probability(rival, outcome) == mixture_probability(mixture, outcome):
            return rival
    return None


def _enclosed(case: Case, rows: list[list[Fraction]], enclosure: Enclosure) -> Proved:
    def printed(values: Sequence[Fraction]) -> tuple[str, ...]:
        return tuple(rounded(value, PRINTED_DIGITS) for value in values)

    weights = printed([sum(row, Fraction(0)) for row in rows])
    rival = Parameters(weights, tuple(printed(normalised(row)) for row in rows))
    if enclosure.fixed:
        return rival, RivalProof("continuum", enclosure)
    return rival, RivalProof("isolated", enclosure)
