"""Try the methods in turn, and return the first certificate that the checker accepts."""

import logging
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from plident import progress
from plident.certificate.evidence import Unproved
from plident.certificate.format import Certificate, Verdict
from plident.certificate.limits import TIME_LIMIT
from plident.certificate.proofs import FullRank, generic_truth
from plident.checker.claim import no_time_limit
from plident.checker.core import check_certificate
from plident.errors import FalseCertificate, MalformedCertificate
from plident.methods.case import Budget, Case, Finding, OutOfTime, TooSlow
from plident.methods.generic import open_set
from plident.methods.table import GENERIC, METHODS, Method
from plident.methods.terms import Whole, reduced
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.notes import Doubt, Skipped

refusals = logging.getLogger(__name__)
refusals.addHandler(logging.NullHandler())


def decide(
    mixture: Mixture,
    design: Design | None = None,
    *,
    time_limit: float = TIME_LIMIT,
    seed: int = 0,
    hints: Iterable[Mixture] = (),
    notes: Iterable[str] = (),
    is_thorough: bool = True,
) -> Certificate:
    """The checked verdict on a mixture. `hints` are mixtures that seem to be rivals.

    By default each voter ranks all the alternatives once. Unless `is_thorough`, what takes
    seconds is left out.
    """
    design = Design.drawn(mixture.m) if design is None else design
    mixture = mixture.under(design)
    budget = Budget(time_limit)
    case = Case(*reduced(mixture, design), budget, seed, list(hints), is_thorough)
    methods: Iterable[Method] = METHODS
    if mixture.has_terms:
        whole = Whole(mixture, design)
        case.lift, case.noise = whole.lifted, mixture.noise
        if mixture.lengths and not whole.shortest:  # then nothing about the longest class passes
            methods = (GENERIC, Method("kernel", whole.kernel))
    certificate = next(_proofs(case, methods), None)
    if certificate is None:
        certificate = certify(case, Finding(case.unproved))
    else:
        case.notes = [note for note in case.notes if not isinstance(note, Skipped)]
    return replace(certificate, notes=(*mixture.notes, *notes, *case.notes))


def _proofs(case: Case, methods: Iterable[Method]) -> Iterator[Certificate]:
    for method in methods:
        if not method.applies(case):
            continue
        progress.tell(f"Trying the {method.name} step")
        try:
            yield from accepted(case, method)
        except TooSlow:
            case.notes.append(
                Skipped(f"Left out the {method.name} step, which would outlast the time limit.")
            )
        except OutOfTime:
            case.unproved = replace(case.unproved, timed_out=True)
            return


def accepted(case: Case, method: Method) -> Iterator[Certificate]:
    """The method's proposals that the checker accepts. Each refusal is recorded."""
    for finding in method.propose(case):
        try:
            yield certify(case, finding)
        except (FalseCertificate, MalformedCertificate) as error:
            message = f"The checker refused a proof by the {method.name} method: {error}"
            # A rival is proposed from floats, at rising precision. Malformed means past a limit.
            is_guess = finding.is_guess or finding.rival is not None
            if is_guess or isinstance(error, MalformedCertificate):
                refusals.debug(message)
            else:
                refusals.error(message)
                case.notes.append(Doubt(f"{message} That is a fault in plident. Report it."))


def certify(case: Case, finding: Finding) -> Certificate:
    """The certificate of a finding. Raises unless the checker accepts it."""
    evidence = finding.evidence
    if finding.rival is not None:
        verdict = Verdict.NOT_IDENTIFIABLE
    else:
        verdict = Verdict.UNDECIDED if isinstance(evidence, Unproved) else Verdict.IDENTIFIABLE
    local_proof = None if verdict is Verdict.IDENTIFIABLE else evidence.local or case.local
    local = None if local_proof is None else isinstance(local_proof, FullRank)
    generic = evidence.generic or case.generic or open_set(case, finding)
    evidence = replace(evidence, local=local_proof, generic=generic)
    plain = Certificate(
        format=3,
        verdict=verdict,
        mixture=case.mixture.stated(),
        top=case.design.top,
        local=True if verdict is Verdict.IDENTIFIABLE else local,
        generic=generic_truth(generic),
        rival=finding.rival,
        evidence=evidence,
        notes=(),
        design=case.design.stated,
    )
    certificate = case.lift(plain)
    if certificate.verdict is not verdict:  # a rival that is now only evidence must still be one
        check_certificate(plain)
    check_certificate(certificate, case.budget.make_time_for if finding.is_guess else no_time_limit)
    return certificate
