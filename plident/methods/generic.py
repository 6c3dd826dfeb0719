"""Whether the mixtures of a given size that have a rival are of measure zero."""

from collections.abc import Iterator
from contextlib import suppress
from math import perm
from random import Random

from plident.certificate import limits
from plident.certificate.proofs import (
    Disconnected,
    Excess,
    FullRank,
    GenericProof,
    KruskalBound,
    OpenSet,
    Tangency,
    Theorem,
    Threshold,
)
from plident.checker.generic import check_generic, has_excess, is_always, is_below_threshold
from plident.errors import FalseCertificate
from plident.methods.case import Budget, Case, Finding, OutOfTime, as_checked, parameters
from plident.methods.cubic import cubic
from plident.methods.jacobian import elimination_seconds, full_rank
from plident.methods.kruskal import shapes
from plident.model.design import Design
from plident.model.events import sample_ballots, sample_events
from plident.model.mixture import Mixture
from plident.model.words import event_work

CHEAP_UNKNOWNS = 600  # k·m, up to which the tangency test is preferred to the threshold theorem
_CHEAP_ALTERNATIVES = 60
_PRIME = 33_554_393  # small primes make elimination faster
_LARGEST_WORTH = 5_000  # so that no sum of worths reaches the prime

# About one in thirty mixtures with m = 3 and k = 2 has a rival. This is one of them.
_WITNESS = ((34, 43), ((49, 17, 25), (91, 6, 11)))


def prove_generic(
    design: Design, k: int, budget: Budget, cheap_unknowns: int = CHEAP_UNKNOWNS
) -> GenericProof | None:
    """A proof, either way, that the checker accepts. None if there is none within the limits.

    The tangency test rests on older and better-known work than the threshold theorem, so it is
    the proof wherever k·m is at most `cheap_unknowns`.
    """
    m, asked = design.m, as_checked(design)
    if k > 1 and design.places == m - 1 and (sizes := shapes(m, k)):
        return KruskalBound(sizes[0])
    if is_always(asked, k):
        return Theorem()
    if len(asked.groups(asked.tasks)) > 1:
        return Disconnected()
    if has_excess(asked, k):
        return Excess()
    if (m, k, design.cover) == (3, 2, 2):
        case = Case.of_ballots(Mixture(*_WITNESS), budget=budget)
        case.local = full_rank(case)
        return open_set(case, next(cubic(case)))
    if not is_below_threshold(asked, k):
        return _passed_tangency(design, k, budget) if k * m <= limits.MAX_UNKNOWNS else None
    with suppress(OutOfTime):
        if k * m <= cheap_unknowns and m <= _CHEAP_ALTERNATIVES:
            return _passed_tangency(design, k, budget) or Threshold()
    return Threshold()


def open_set(case: Case, finding: Finding) -> OpenSet | None:
    """In a square system, all near a regular mixture with a regular rival have rivals too."""
    mixture, proof = case.mixture, finding.evidence.rival
    if finding.rival is None or proof is None or proof.extent != "isolated":
        return None
    if not case.design.is_one_ballot or mixture.k * mixture.m != perm(mixture.m, case.places):
        return None
    if not isinstance(case.local, FullRank):
        return None
    return OpenSet(parameters(mixture), case.local, finding.rival, proof)


def _passed_tangency(design: Design, k: int, budget: Budget) -> Tangency | None:
    for proposal in _tangencies(design, k, budget):
        with suppress(FalseCertificate):  # a failed test proves nothing
            check_generic(proposal, as_checked(design), k)
            return proposal
    return None


def _tangencies(design: Design, k: int, budget: Budget) -> Iterator[Tangency]:
    """Random points and outcomes. There is nothing to search for: almost any will do."""
    m, random = design.m, Random(0)
    count = (k + 4) * m
    if count * m * m > limits.MAX_HESSIAN_WORK // 5:
        return
    points = tuple(tuple(random.sample(range(1, _LARGEST_WORTH + 1), m)) for _ in range(k))
    if k * m < perm(m, design.places):
        budget.check(needed=elimination_seconds(count, k * m))
        sample = sample_ballots(m, design.places, count, random)
        yield Tangency(_PRIME, points, sample, mixing=random.randint(2, 10**6))
    # A design's outcomes obey linear identities, so a small sample may span too little.
    for size in () if design.is_one_ballot else (count, 4 * count):
        events = sample_events(design, size, 2 * k, random)
        longest = max(m, 2 * k * max(task.top for task in design.kinds))
        is_affordable = (
            k * m < len(events) <= limits.MAX_TANGENCY_EVENTS
            and event_work(events, m) * m <= limits.MAX_HESSIAN_WORK // 20
            and len(events) * m * longest <= limits.MAX_HESSIAN_WORK
        )
        if is_affordable:
            budget.check(needed=elimination_seconds(len(events), k * m))
            yield Tangency(_PRIME, points, tuple(events), random.randint(2, 10**6))
