"""Five alternatives: the flattenings' quartics have few positive zeros, all independent."""

from collections.abc import Collection, Sequence
from itertools import permutations
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz, fmpz_mat

from plident.certificate import limits
from plident.certificate.evidence import Chain, Flattening, Quartic, Ratio
from plident.certificate.parsing import require, within_limit
from plident.checker.claim import Claim, number, require_distinct
from plident.checker.spans.field import Field
from plident.checker.spans.quadrics import distributions

_RING = fmpq_mpoly_ctx.get(("x", 5))
_PRIME = 2**61 - 1

Known = dict[int, fmpq]  # the worths that are known so far


def check_flattening(evidence: Flattening, claim: Claim) -> None:
    require(claim.m == 5, "Flattening needs 5 alternatives")
    require(claim.is_full, "Flattening needs full rankings")
    require(claim.k <= 5, "Flattening needs at most 5 components")
    order = [evidence.base, *(ratio.alternative for ratio in evidence.ratios)]
    require_distinct(order, 5, "A ratio's alternative")
    for position, ratio in enumerate(evidence.ratios, 2):
        _check_plan(ratio, evidence.equations, order[:position])
    equations = [_equation(quartic, claim) for quartic in evidence.equations]

    points: list[Known] = [{evidence.base: fmpq(1)}]
    cost = 0
    for ratio in evidence.ratios:
        step = len(points) * _cost(ratio, evidence.equations)
        cost += step
        within_limit(cost, limits.MAX_ELIMINATION_COST, "The elimination's cost")
        claim.on_work(1_000 * step)  # a unit of this cost takes a microsecond or more
        points = [longer for point in points for longer in _extend(point, ratio, equations)]
        within_limit(len(points), limits.MAX_ROOTS, "The number of partial solutions")
    survivors = {tuple(point[i] for i in range(5)) for point in points}
    components = {tuple(fmpq(w, row[evidence.base]) for w in row) for row in claim.worths}
    if evidence.strays:
        require(_are_independent(survivors), "The solutions' distributions are dependent")
    else:
        require(survivors == components, "The equations' solutions are not the components")


def _are_independent(points: Collection[Sequence[fmpq]]) -> bool:
    """Then two mixtures of these points that have one distribution are the same."""
    field = Field(_PRIME)
    worths = [[field.ratio(int(x.p), int(x.q)) for x in point] for point in points]
    return field.rank(field.matrix(distributions(field, worths), len(points))) == len(points)


def _check_plan(ratio: Ratio, quartics: Sequence[Quartic], solved: list[int]) -> None:
    """Require that each chain ends in the ratio's variable alone."""
    within_limit(len(ratio.chains), limits.MAX_CHAINS, "The number of chains")
    within_limit(len(ratio.roots), limits.MAX_ROOTS, "The number of roots")
    for chain in ratio.chains:
        variables = {variable for _, variable in chain.steps}
        require(variables <= set(range(5)) - set(solved), "A chain eliminates a known worth")
        for index in _equations_used(chain):
            require(index < len(quartics), "A chain names an equation that is missing")
            triple = quartics[index].triple
            require(solved[0] in triple, "A chain's equation lacks the base")
            require(set(triple) <= variables | set(solved), "A chain leaves a worth unknown")


def _equations_used(chain: Chain) -> list[int]:
    return [chain.start, *(index for index, _ in chain.steps)]


def _cost(ratio: Ratio, quartics: Sequence[Quartic]) -> int:
    """Of the ratio's chains at one point."""
    total = 0
    for chain in ratio.chains:
        used = (quartics[index] for index in _equations_used(chain))
        digits = max(len(text) for quartic in used for text in quartic.coefficients)
        total += limits.chain_cost(digits, len(chain.steps))
    return total


def _orders(worths: Sequence[Any]) -> list[Any]:
    """Quartics in three worths that are proportional to the probabilities of their orders."""
    return [a * b * (a + b) * (a + c) for a, b, c in permutations(worths)]


def _equation(quartic: Quartic, claim: Claim) -> fmpq_mpoly:
    """The quartic as a polynomial, once it is shown to hold for every component of any rival."""
    triple = quartic.triple
    require_distinct(triple, 5, "A triple's alternative")
    within_limit(max(map(len, quartic.coefficients)), limits.MAX_COEFFICIENT_DIGITS, "A quartic")
    others = [i for i in range(5) if i not in triple]
    inside = fmpz_mat([_orders([row[i] for i in triple]) for row in claim.worths])
    merged = [[sum(row[i] for i in triple), *(row[i] for i in others)] for row in claim.worths]
    outside = fmpz_mat([_orders(row) for row in merged])
    require(inside.rank() == claim.k, "A flattening's rank is less than k inside the triple")
    require(outside.rank() == claim.k, "A flattening's rank is less than k outside the triple")
    coefficients = [fmpz(text) for text in quartic.coefficients]
    require((inside * fmpz_mat(6, 1, coefficients)).is_zero(), "A component fails an equation")

    terms = zip(coefficients, _orders([_RING.gen(i) for i in triple]), strict=True)
    polynomial = sum((c * order for c, order in terms), _RING.constant(0))
    require(not polynomial.is_zero(), "An equation is zero")
    # A factor whose coefficients share a sign has no positive zero.
    result = _RING.constant(1)
    for factor, _ in polynomial.factor()[1]:
        if _changes_sign(factor.coeffs()):
            result *= factor
    return result


def _extend(point: Known, ratio: Ratio, equations: list[fmpq_mpoly]) -> list[Known]:
    """Every way to give the ratio's alternative a positive worth that meets the equations."""
    known = [_substitute(equation, point) for equation in equations]
    eliminant = fmpq_poly()
    for chain in ratio.chains:
        eliminant = eliminant.gcd(_eliminate(chain, known, ratio.alternative))
    require(not eliminant.is_zero(), "An elimination gives only zero polynomials")

    extended = []
    for root in {number(text) for text in ratio.roots}:
        require(root > 0, "A root is not positive")
        if eliminant(root) != 0:
            continue
        while eliminant(root) == 0:
            eliminant //= fmpq_poly([-root, 1])
        values = (_substitute(equation, {ratio.alternative: root}) for equation in known)
        if all(value.is_zero() for value in values if value.is_constant()):
            extended.append(point | {ratio.alternative: root})
    # Descartes' rule of signs, sharpened by Pólya's multiplier.
    rest = eliminant * fmpq_poly([1, 1]) ** 64
    require(not _changes_sign(rest.coeffs()), "An eliminant may have another positive root")
    return extended


def _eliminate(chain: Chain, equations: list[fmpq_mpoly], target: int) -> fmpq_poly:
    """A polynomial in the target that vanishes at every common zero of the chain."""
    result = equations[chain.start]
    for index, variable in chain.steps:
        other = equations[index]
        # A resultant in an absent variable would be 1, and would hide the common zeros.
        if result.degrees()[variable] <= 0:
            continue
        if other.degrees()[variable] <= 0:
            result = other
            continue
        result = result.resultant(other, variable)
    coefficients = [fmpq(0)] * (result.degrees()[target] + 1)
    for powers, coefficient in result.terms():
        require(sum(powers) == powers[target], "A chain does not eliminate every other worth")
        coefficients[powers[target]] = coefficient
    return fmpq_poly(coefficients)


def _substitute(polynomial: fmpq_mpoly, point: Known) -> fmpq_mpoly:
    return polynomial.subs({f"x{i}": value for i, value in point.items()})


def _changes_sign(coefficients: Sequence[fmpq]) -> bool:
    return any(c > 0 for c in coefficients) and any(c < 0 for c in coefficients)
