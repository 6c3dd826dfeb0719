"""The methods that search for nothing. The checker does all their work."""

from collections.abc import Iterator
from itertools import combinations

from plident.algebra.modular import PRIME
from plident.certificate.evidence import Guarantee, Single
from plident.certificate.proofs import Theorem
from plident.certificate.spans import MAX_SMALL_PRIME, Projectors, Unseen
from plident.checker.generic import is_always
from plident.methods.case import Case, Finding


def single(case: Case) -> Iterator[Finding]:
    """First places give the ratios of a single component's worths inside each offer."""
    if is_always(case.asked, 1):
        yield Finding(Single())


def guarantee(case: Case) -> Iterator[Finding]:
    """For ties so thorough that no random choice of tasks tells the components apart."""
    if is_always(case.asked, case.mixture.k):
        yield Finding(Guarantee(generic=Theorem()))


def unseen(_case: Case) -> Iterator[Finding]:
    """Prove uniqueness with one or two more components than the flattening has columns."""
    for block in combinations(range(6), 4):
        yield Finding(Unseen(block, PRIME), is_guess=True)


def projectors(_case: Case) -> Iterator[Finding]:
    """Prove uniqueness from the span of the projectors onto the components."""
    yield Finding(Projectors(MAX_SMALL_PRIME), is_guess=True)
