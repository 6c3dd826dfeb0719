"""Local identifiability: a Jacobian of rank k·m, modulo a prime."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from flint import nmod

from plident.algebra import modular
from plident.certificate import limits
from plident.certificate.proofs import FullRank
from plident.methods.case import Budget, Case
from plident.model.probability import Outcome, outcome_count, outcomes
from plident.model.words import Equations, Word


def full_rank(case: Case) -> FullRank | None:
    """k·m outcomes with independent gradients, if a sample of outcomes has them."""
    m, unknowns = case.mixture.m, case.mixture.m * case.mixture.k
    work = unknowns * case.mixture.k * case.places
    if unknowns > min(limits.MAX_UNKNOWNS, outcome_count(m, case.top)):
        return None
    if work > limits.MAX_UNKNOWNS**2:
        return None
    # Short ballots say little each, and ties make some alike, so small cases take more.
    count = unknowns + 4 * m + (unknowns if unknowns < 500 else 0)
    sample = sample_outcomes(m, case.places, count, case.random())
    prime, basis = independent_words(Equations([1] * m, sample), case.mixture.worths, case.budget)
    return FullRank(prime, unknowns, basis) if len(basis) == unknowns else None


def independent_words(
    equations: Equations, points: Sequence[Sequence[int]], budget: Budget
) -> tuple[int, tuple[Word, ...]]:
    """A prime, and the words of a basis of the Jacobian's rows modulo that prime."""
    unknowns = len(points) * len(equations.sizes)
    budget.check(needed=elimination_seconds(len(equations.words), unknowns))
    for prime in modular.PRIMES:
        with suppress(ZeroDivisionError):
            _, rows = equations.evaluate(
                [nmod(entry, prime) for point in points for entry in point]
            )
            return prime, tuple(equations.words[i] for i in modular.independent_rows(rows, prime))
    return modular.PRIME, ()


def elimination_seconds(rows: int, columns: int) -> float:
    """A rough estimate of the time to fill and reduce a matrix modulo a prime."""
    return rows * columns * (1e-6 + 5e-10 * min(rows, columns))


def sample_outcomes(m: int, places: int, count: int, random: Random) -> list[Outcome]:
    """`count` different outcomes, or all if there are no more. Each alternative leads some."""
    total = outcome_count(m, places)
    if total <= 2 * count:
        return sorted(random.sample(list(outcomes(m, places)), min(count, total)))
    sample: dict[Outcome, None] = {}
    while len(sample) < count:
        first = len(sample) % m
        rest = (i + (i >= first) for i in random.sample(range(m - 1), places - 1))
        sample[(first, *rest)] = None
    return list(sample)
