"""Try the methods in turn, and return the first certificate that the checker accepts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from plident.certificate import limits
from plident.certificate.evidence import Unproved
from plident.certificate.format import Certificate, NamedParameters, Verdict
from plident.certificate.proofs import FullRank, generic_truth
from plident.checker.core import check_certificate
from plident.errors import FalseCertificate, MalformedCertificate
from plident.methods.case import Budget, Case, Finding, OutOfTime, parameters
from plident.methods.continuum import continua
from plident.methods.cubic import cubic
from plident.methods.dimension import dimension
from plident.methods.flattening import flattening
from plident.methods.generic import open_set, prove_generic
from plident.methods.independence import independence
from plident.methods.jacobian import full_rank
from plident.methods.kruskal import kruskal
from plident.methods.pencil import pencil
from plident.methods.search import search
from plident.methods.single import single
from plident.model.mixture import Mixture

TIME_LIMIT = 60.0

Method = Callable[[Case], Iterator[Finding]]

# Kruskal's theorem is published and the independence theorem is not, so it goes first.
THEOREMS: Sequence[Method] = (single, kruskal, independence)
# These start from the local proof. Where that is a continuum, only `dimension` can succeed.
SPECIAL: Sequence[Method] = (dimension, flattening, pencil, cubic, search)


def decide(
    mixture: Mixture,
    *,
    top: int | None = None,
    time_limit: float = TIME_LIMIT,
    seed: int = 0,
    hints: Iterable[Mixture] = (),
    notes: Iterable[str] = (),
    on_step: Callable[[str], None] = lambda _name: None,
) -> Certificate:
    """The checked verdict on a mixture. `hints` are mixtures that seem to be rivals."""
    if top is not None and top >= mixture.m - 1:
        top = None
    case = Case(mixture, top, Budget(time_limit), seed, list(hints))
    certificate = next(_proofs(case, on_step), None)
    if certificate is None:
        certificate = certify(case, Finding(case.unproved))
    return replace(certificate, notes=(*mixture.notes, *notes))


def _proofs(case: Case, on_step: Callable[[str], None]) -> Iterator[Certificate]:
    m, k = case.mixture.m, case.mixture.k

    def attempt(methods: Sequence[Method]) -> Iterator[Certificate]:
        for method in methods:
            on_step(f"Trying the {method.__name__} method")
            yield from accepted(case, method)

    try:
        on_step("Proving generic identifiability")
        case.generic = prove_generic(m, k, case.top, case.budget, limits.MAX_UNKNOWNS)
        yield from attempt(THEOREMS)
        on_step("Proving local identifiability")
        case.local = full_rank(case) or next(continua(case), None)
        yield from attempt(SPECIAL)
    except OutOfTime:
        case.unproved = replace(case.unproved, timed_out=True)


def accepted(case: Case, method: Method) -> Iterator[Certificate]:
    """The method's proposals that the checker accepts. An enclosure may need several tries."""
    for finding in method(case):
        with suppress(FalseCertificate, MalformedCertificate):
            yield certify(case, finding)


def certify(case: Case, finding: Finding) -> Certificate:
    """The certificate of a finding. Raises unless the checker accepts it."""
    evidence = finding.evidence
    if finding.rival is not None:
        verdict = Verdict.NOT_IDENTIFIABLE
    else:
        verdict = Verdict.UNDECIDED if isinstance(evidence, Unproved) else Verdict.IDENTIFIABLE
    is_unique = verdict is Verdict.IDENTIFIABLE
    local = None if is_unique else evidence.local or case.local
    generic = case.generic or open_set(case, finding)
    numbers = parameters(case.mixture)
    certificate = Certificate(
        format=1,
        verdict=verdict,
        mixture=NamedParameters(case.mixture.alternatives, numbers.weights, numbers.components),
        top=case.top,
        local=is_unique or (None if local is None else isinstance(local, FullRank)),
        generic=generic_truth(generic),
        rival=finding.rival,
        evidence=replace(evidence, local=local, generic=generic),
        notes=(),
    )
    check_certificate(certificate)
    return certificate
