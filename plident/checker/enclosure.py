"""Krawczyk's test: a box holds an exact rival, and the printed digits are that rival's."""

from collections.abc import Sequence

from flint import arb, arb_mat, fmpq

from plident.certificate import limits
from plident.certificate.bits import working_precision
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import Enclosure, Parameters, Ties
from plident.checker.claim import Claim, number, require_distinct
from plident.checker.words import Share, check_ties
from plident.errors import FalseCertificate

_PRINTED = fmpq(1, 10**39)  # the relative error of 40 significant digits, with room to spare


def check_enclosure(enclosure: Enclosure, rival: Parameters, claim: Claim) -> str:
    """Prove the rival, and return its extent."""
    ties, digits = enclosure.ties, enclosure.digits
    unknowns = len(ties.components) * len(ties.groups)
    cost = limits.enclosure_cost(len(ties.components), len(ties.groups), ties.depth, digits)
    within_limit(cost, limits.MAX_ENCLOSURE_COST, "The enclosure's cost")
    require(len(enclosure.centre) == unknowns, "The centre has the wrong length")
    require_distinct(enclosure.fixed, unknowns, "A fixed entry")
    free = sorted(set(range(unknowns)) - set(enclosure.fixed))
    require(0 < len(free) == len(ties.events), "The enclosure's system is not square")
    shares = check_ties(ties, claim)
    exact_centre = [number(text) for text in enclosure.centre]
    require(all(entry > 0 for entry in exact_centre), "The rival is not positive")

    with working_precision(8 * digits + 256):
        centre = [arb(entry) for entry in exact_centre]
        box = list(centre)
        for index in free:
            box[index] *= arb(1, arb(10) ** -digits)
        _krawczyk(ties, shares, centre, box, free, digits, claim)
        _compare(ties, box, rival, claim)
    if enclosure.fixed:
        return "continuum"  # the test succeeds for all nearby values of the fixed entries too
    # A rival that is alone on outcomes that the design may not show need not be alone on it.
    design = claim.design
    if ties.is_one_ballot:
        is_shown = design.cover == design.places
    else:
        is_shown = all(task.top == task.reach for task in design.tasks)
    return "isolated" if is_shown and unknowns == claim.k * claim.m else "unknown"


def _system(ties: Ties, shares: list[Share], x: list[arb]) -> tuple[arb_mat, list[list[arb]]]:
    """The outcomes' probabilities as a column, and their Jacobian."""
    width = len(ties.groups)
    points = [x[start : start + width] for start in range(0, len(x), width)]
    terms = [[share(point) for point in points] for share in shares]
    values = arb_mat([[sum(value for value, _ in row)] for row in terms])
    return values, [[d for _, gradient in row for d in gradient] for row in terms]


def _krawczyk(
    ties: Ties,
    shares: list[Share],
    centre: list[arb],
    box: list[arb],
    free: list[int],
    digits: int,
    claim: Claim,
) -> None:
    """Require that x − Y·F(x) maps the box into its interior, and so has one fixed point there."""
    given = []
    for r in ties.components:
        component = claim.component(r)
        given += [arb(claim.weights[r] * component[group[0]]) for group in ties.groups]
    residual = _system(ties, shares, centre)[0] - _system(ties, shares, given)[0]
    # In relative coordinates the box is the cube of radius 10^-digits around 0.
    rows = _system(ties, shares, box)[1]
    jacobian = arb_mat([[row[index] * centre[index] for index in free] for row in rows])
    identity = jacobian**0
    try:
        inverse = jacobian.mid().solve(identity, algorithm="approx").mid()
    except ZeroDivisionError:
        raise FalseCertificate("The rival's Jacobian is singular.") from None
    radius = arb(10) ** -digits
    cube = arb_mat([[arb(0, radius)] for _ in free])
    image = (identity - inverse * jacobian) * cube - inverse * residual
    require(all(abs(entry) < radius for entry in image.entries()), "Krawczyk's test fails")


def _compare(ties: Ties, box: list[arb], rival: Parameters, claim: Claim) -> None:
    """Require that the box is another mixture, and the one that is printed."""
    given = [[arb(worth) for worth in claim.component(r)] for r in range(claim.k)]
    weights, components = [arb(weight) for weight in claim.weights], list(given)
    group_of = {i: g for g, group in enumerate(ties.groups) for i in group}
    for position, r in enumerate(ties.components):
        masses = [box[position * len(ties.groups) + group_of[i]] for i in range(claim.m)]
        weights[r] = sum(masses, arb(0))
        components[r] = [mass / weights[r] for mass in masses]

    is_new = (all(_differ(components[r], row) for row in given) for r in ties.components)
    require(any(is_new), "The rival is the given mixture in disguise")
    require(len(rival.weights) == len(rival.components) == claim.k, "The rival is incomplete")
    for balls, texts in zip(
        [weights, *components], [rival.weights, *rival.components], strict=True
    ):
        errors = (
            abs(arb(number(text)) / ball - 1) for ball, text in zip(balls, texts, strict=True)
        )
        require(all(error < _PRINTED for error in errors), "The printed rival is outside its box")


def _differ(first: Sequence[arb], second: Sequence[arb]) -> bool:
    return any(not a.overlaps(b) for a, b in zip(first, second, strict=True))
