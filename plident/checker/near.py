"""A near rival: its distance and, over all outcomes, its deviance and Le Cam's bound."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb, factorial, perm, prod

from flint import arb, fmpq

from plident.certificate import limits
from plident.certificate.bits import working_precision
from plident.certificate.design import Drawn, Task
from plident.certificate.format import NamedParameters
from plident.certificate.near import NearRival
from plident.certificate.parsing import require, within_limit
from plident.checker.claim import Claim, number, read_claim
from plident.checker.design import Design, read_design
from plident.checker.terms import has_noise

_BITS = 192
_DEEPEST = 20  # places or tasks that are past the limit already, so counting need go no deeper


def check_near(near: NearRival, claim: Claim, stated: NamedParameters) -> None:
    rival = read_claim(near.weights, near.components)
    require(rival.k <= claim.k and rival.m == claim.m, "The near rival has another size")
    within_limit(claim.k**2 * claim.m, limits.MAX_TRANSPORT_WORK, "The near rival's size")
    counts = {len(near.prices), len(near.weight_intervals), len(near.worth_shifts)}
    require(counts == {claim.k}, "The near rival does not describe each component once")
    _check_terms(near, rival, stated)
    if near.design is not None:
        require(stated.lengths is None, "With lengths, the near rival has no design of its own")
        design = read_design(claim.m, near.design)
        shown = {design.cover, design.places, claim.design.cover, claim.design.places}
        require(len(shown) == 1, "The near rival's design is not the certificate's")
        claim = replace(claim, design=design)
    with working_precision(_BITS):
        prices = [arb(number(price)) for price in near.prices]
        is_far = near.distance == 0 or _least_distance(claim, rival, prices) >= near.distance
        require(is_far, "The near rival is not proved to be so far away")
        if near.basis == "outcomes":
            divergence, log_affinity = _compare(claim, rival)
            is_near = 2 * near.voters * divergence <= near.deviance
            require(is_near, "The near rival's deviance is more than stated")
            # Le Cam: on n voters, the two error rates sum to at least 1 − √(1 − ρ^(2n)).
            overlap = (2 * (near.voters_needed - 1) * log_affinity).exp()
            require(overlap > fmpq(19, 100), "Le Cam's bound does not ask for so many voters")


def _check_terms(near: NearRival, rival: Claim, stated: NamedParameters) -> None:
    """The outcomes that are listed here leave out the lengths and covariates, which say more."""
    if stated.lengths is not None or stated.covariates:
        require(near.basis != "outcomes", "The near rival's outcomes are not those of the model")
    require(stated.noise is None or has_noise(rival), "The near rival has no noise bloc")
    if near.lengths is not None:
        classes = () if stated.lengths is None else stated.lengths.classes
        fits = [len(row) for row in near.lengths] == [len(classes)] * rival.k
        require(classes and fits, "The near rival's lengths do not fit the classes")


def _least_distance(claim: Claim, rival: Claim, prices: Sequence[arb]) -> arb:
    """By weak duality, any prices of the given components bound the cost of transport."""
    given = [list(map(arb, claim.component(r))) for r in range(claim.k)]
    total = sum(
        (price * weight for price, weight in zip(prices, claim.weights, strict=True)), arb()
    )
    for s, weight in enumerate(rival.weights):
        worths = list(map(arb, rival.component(s)))
        costs = (sum(abs(a - b) for a, b in zip(row, worths, strict=True)) / 2 for row in given)
        total += weight * min((cost - p).lower() for cost, p in zip(costs, prices, strict=True))
    return total


def _compare(claim: Claim, rival: Claim) -> tuple[arb, arb]:
    """KL(P ‖ Q) and log ρ for an average voter."""
    components = [list(map(arb, row)) for row in (*claim.worths, *rival.worths)]
    weights = list(map(arb, (*claim.weights, *rival.weights)))
    divergence = log_affinity = arb()
    for share, tasks in _questionnaires(claim.design, claim.k):
        affinity = arb()
        for answers in product(*(_answers(task, components) for task in tasks)):
            terms = [prod(column, start=arb(1)) for column in zip(weights, *answers, strict=True)]
            p, q = sum(terms[: claim.k], arb()), sum(terms[claim.k :], arb())
            divergence += share * p * (p / q).log()
            affinity += (p * q).sqrt()
        log_affinity += share * affinity.log()
    return divergence, log_affinity


def _questionnaires(design: Design, k: int) -> list[tuple[arb, Sequence[Task]]]:
    """Those that have voters, each with its share of them."""
    found, work, most = [], 0, limits.MAX_NEAR_RIVAL_WORK
    for share, tasks in _shares(design):
        is_whole = all(task.top == task.reach for task in tasks)
        require(is_whole, "The outcomes of a ballot with a tie or a gap are not listed")
        outcomes = prod(perm(len(t.offered), min(t.top, _DEEPEST)) for t in tasks[:_DEEPEST])
        work += outcomes * k * sum(len(task.offered) for task in tasks)
        within_limit(work, most, "The work of listing the near rival's outcomes")
        found.append((share, tasks))
    require(found, "The near rival's design has no voters")
    return found


def _shares(design: Design) -> Iterator[tuple[arb, Sequence[Task]]]:
    stated = design.stated
    if not isinstance(stated, Drawn):
        total = sum(stated.voters)
        for listed, count in zip(stated.questionnaires, stated.voters, strict=True):
            if count:
                yield arb(count) / total, [stated.tasks[i] for i in listed]
        return
    sets = comb(design.m, stated.offer)
    within_limit(sets * stated.offer, limits.MAX_NEAR_RIVAL_WORK, "The number of sets on offer")
    offers = combinations(range(design.m), stated.offer)
    pool = [Task(offer, stated.top, stated.top) for offer in offers]
    each = factorial(stated.repeats) / arb(sets) ** stated.repeats
    for tasks in combinations_with_replacement(pool, stated.repeats):
        yield each / prod(map(factorial, Counter(tasks).values())), tasks


def _answers(task: Task, components: list[list[arb]]) -> Iterator[list[arb]]:
    """The probability of each answer, in each component."""
    for order in permutations(task.offered, task.top):
        passed_over = set(task.offered).difference(order)
        chances = []
        for worths in components:
            # Sums grow from the last place up, since a subtraction would widen a ball.
            total, chance = sum((worths[i] for i in passed_over), arb()), arb(1)
            for i in reversed(order):
                total += worths[i]
                chance *= worths[i] / total
            chances.append(chance)
        yield chances
