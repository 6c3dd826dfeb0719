"""Local identifiability: a Jacobian of rank k·m, modulo a prime."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import nmod

from plident.algebra import modular
from plident.certificate import limits
from plident.certificate.design import Event
from plident.certificate.proofs import FullRank
from plident.checker.generic import has_excess
from plident.methods.case import Budget, Case
from plident.model.events import sample_ballots, sample_events
from plident.model.probability import outcome_count
from plident.model.words import Equations, event_work


def full_rank(case: Case) -> FullRank | None:
    """k·m outcomes with independent gradients, if a sample of outcomes has them."""
    m, unknowns = case.mixture.m, case.mixture.m * case.mixture.k
    if unknowns > limits.MAX_UNKNOWNS or has_excess(case.asked, case.mixture.k):
        return None
    for sample in _samples(case):
        equations = Equations([1] * m, sample)
        prime, basis = independent_events(equations, case.mixture.worths, case.budget)
        if len(basis) == unknowns:
            return FullRank(prime, unknowns, basis)
    return None


def _samples(case: Case) -> Iterator[Sequence[Event]]:
    """Outcomes of the longest ballot on all the alternatives, and then of the whole design."""
    m, k, places = case.mixture.m, case.mixture.k, case.places
    # Short ballots say little each, and ties make some alike, so small cases take more.
    count = (k + 4) * m + (k * m if k * m < 500 else 0)
    if k * m <= outcome_count(m, places) and k * k * m * places <= limits.MAX_UNKNOWNS**2:
        yield sample_ballots(m, places, count, case.random())
    if case.design.is_one_ballot:
        return
    for size in (count, 3 * count) if k * m < 500 else (count,):
        sample = sample_events(case.design, size, 2 * k, case.random())
        if len(sample) >= k * m and k * event_work(sample, m) <= limits.MAX_EVENT_WORK:
            yield sample


def independent_events(
    equations: Equations, points: Sequence[Sequence[int]], budget: Budget
) -> tuple[int, tuple[Event, ...]]:
    """A prime, and the events of a basis of the Jacobian's rows modulo that prime."""
    unknowns = len(points) * len(equations.sizes)
    budget.check(needed=elimination_seconds(len(equations.events), unknowns))
    for prime in modular.PRIMES:
        with suppress(ZeroDivisionError):
            _, rows = equations.evaluate(
                [nmod(entry, prime) for point in points for entry in point]
            )
            return prime, tuple(equations.events[i] for i in modular.independent_rows(rows, prime))
    return modular.PRIME, ()


def elimination_seconds(rows: int, columns: int) -> float:
    """A rough estimate of the time to fill and reduce a matrix modulo a prime."""
    return rows * columns * (1e-6 + 5e-10 * min(rows, columns))
