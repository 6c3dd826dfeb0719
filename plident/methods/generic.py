"""Whether the mixtures of a given size that have a rival are of measure zero."""

from random import Random

from plident.certificate import limits
from plident.certificate.proofs import (
    Excess,
    FullRank,
    GenericProof,
    KruskalBound,
    OpenSet,
    Tangency,
    Theorem,
)
from plident.checker.generic import check_generic
from plident.errors import FalseCertificate
from plident.methods.case import Budget, Case, Finding, parameters
from plident.methods.cubic import cubic
from plident.methods.jacobian import elimination_seconds, full_rank, sample_outcomes
from plident.methods.kruskal import shapes
from plident.model.mixture import Mixture
from plident.model.probability import outcome_count, places_seen

_PRIME = 33_554_393  # small primes make elimination faster
_LARGEST_WORTH = 5_000  # so that no sum of worths reaches the prime

# About one in thirty mixtures with m = 3 and k = 2 has a rival. This is one of them.
_WITNESS = ((34, 43), ((49, 17, 25), (91, 6, 11)))


def prove_generic(
    m: int,
    k: int,
    top: int | None,
    budget: Budget,
    max_unknowns: int = limits.MAX_TANGENCY_UNKNOWNS,
) -> GenericProof | None:
    """A proof, either way, that the checker accepts. None if there is none within the limits."""
    places, count = places_seen(m, top), outcome_count(m, top)
    if k > 1 and places == m - 1 and (sizes := shapes(m, k)):
        return KruskalBound(sizes[0])
    if m >= 2 * k and places >= 2 * k - 1:
        return Theorem()
    if k * m > count:
        return Excess()
    if (m, k, places) == (3, 2, 2):
        case = Case(Mixture(*_WITNESS), budget=budget)
        case.local = full_rank(case)
        proposal: GenericProof | None = open_set(case, next(cubic(case)))
    elif k * m < count and k * m <= max_unknowns and (k + 4) * m**3 <= 10**8:
        budget.check(needed=elimination_seconds((k + 4) * m, k * m))
        proposal = _tangency(m, k, places)
    else:
        return None
    return proposal if proposal and _accepted(proposal, m, k, top) else None


def open_set(case: Case, finding: Finding) -> OpenSet | None:
    """In a square system, all near a regular mixture with a regular rival have rivals too."""
    mixture, proof = case.mixture, finding.evidence.rival
    if finding.rival is None or proof is None or proof.extent != "isolated":
        return None
    if mixture.k * mixture.m != outcome_count(mixture.m, case.top):
        return None
    if not isinstance(case.local, FullRank):
        return None
    return OpenSet(parameters(mixture), case.local, finding.rival, proof)


def _tangency(m: int, k: int, places: int) -> Tangency:
    """Random points and outcomes. There is nothing to search for: almost any will do."""
    random = Random(0)
    points = tuple(tuple(random.sample(range(1, _LARGEST_WORTH + 1), m)) for _ in range(k))
    sample = sample_outcomes(m, places, (k + 4) * m, random)
    return Tangency(_PRIME, points, tuple(sample), mixing=random.randint(2, 10**6))


def _accepted(proof: GenericProof, m: int, k: int, top: int | None) -> bool:
    try:
        check_generic(proof, m, k, top)
    except FalseCertificate:
        return False
    return True
