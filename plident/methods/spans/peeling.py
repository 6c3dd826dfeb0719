"""Top-3 ballots with k = m − 1. The proof leaves only a degree and a prime to choose."""

from collections.abc import Iterator

from plident.algebra import modular
from plident.certificate.spans import MAX_SMALL_PRIME, Peeling
from plident.checker.spans.field import Field
from plident.checker.spans.peeling import peeling_equations
from plident.errors import FalseCertificate
from plident.methods.case import Case, Finding

PRIMES = (MAX_SMALL_PRIME, 1_048_571, 1_048_559)


def peeling(case: Case) -> Iterator[Finding]:
    """Prove uniqueness from the first three places, by isolating each component of a rival."""
    m, k = case.mixture.m, case.mixture.k
    if modular.rank(case.mixture.worths) < k:
        return
    if prime := next((prime for prime in PRIMES if _divides_nothing(prime, case)), None):
        # General mixtures need degree m − 2. One more serves some with ties.
        for degree in range(max(3, m - 2), m):
            yield Finding(Peeling(degree, prime), is_guess=True)


def _divides_nothing(prime: int, case: Case) -> bool:
    """Whether every denominator of the equations survives modulo the prime."""
    try:
        list(peeling_equations(Field(prime), case.claim))
    except FalseCertificate:
        return False
    return True
