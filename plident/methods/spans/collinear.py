"""Three collinear components on four alternatives: choose the triples that ties do not spoil."""

from collections.abc import Iterator
from itertools import combinations

from plident.algebra.modular import PRIME
from plident.certificate.spans import Collinear
from plident.checker.spans.collinear import check_triples, rival_quadrics
from plident.methods.case import Case, Finding
from plident.methods.spans.trial import passes


def collinear(case: Case) -> Iterator[Finding]:
    """Prove uniqueness where the pencil is degenerate on every triple."""
    triples = tuple(t for t in combinations(range(4), 3) if passes(case, rival_quadrics, t))
    if passes(case, check_triples, triples):
        yield Finding(Collinear(triples, PRIME))
