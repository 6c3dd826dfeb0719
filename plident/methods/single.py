"""One component."""

from collections.abc import Iterator

from plident.certificate.evidence import Single
from plident.methods.case import Case, Finding


def single(case: Case) -> Iterator[Finding]:
    """A single component is identifiable: its first-place probabilities are its worths."""
    if case.mixture.k == 1:
        yield Finding(Single())
