"""Re-prove a certificate: every claim in it must be what its evidence concludes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec

from plident.certificate import limits
from plident.certificate.base import BaseEvidence
from plident.certificate.evidence import (
    Cubic,
    Dimension,
    Flattening,
    Guarantee,
    Independence,
    Kernel,
    Kruskal,
    Pencil,
    Pieces,
    Search,
    Single,
    Unproved,
)
from plident.certificate.format import Certificate, Verdict
from plident.certificate.parsing import convert, require, within_limit
from plident.certificate.proofs import Continuum, Disconnected, Tangency, Theorem
from plident.certificate.spans import (
    Collinear,
    Peeling,
    Prefixes,
    Projectors,
    Quadrics,
    Subdivision,
    Unseen,
)
from plident.checker.claim import Claim, OnWork, no_time_limit, read_claim
from plident.checker.cubic import check_cubic
from plident.checker.flattening import check_flattening
from plident.checker.generic import check_generic, is_always
from plident.checker.independence import check_independence
from plident.checker.kruskal import check_kruskal
from plident.checker.local import check_local
from plident.checker.near import check_near
from plident.checker.pencil import check_pencil
from plident.checker.pieces import check_pieces
from plident.checker.rival import check_rival
from plident.checker.spans.collinear import check_collinear
from plident.checker.spans.peeling import check_peeling
from plident.checker.spans.prefixes import check_prefixes
from plident.checker.spans.quadrics import check_quadrics
from plident.checker.spans.unseen import check_unseen
from plident.checker.terms import check_terms, reduce


def _check_single(_evidence: Single, claim: Claim) -> None:
    require(claim.k == 1, "The mixture has more than one component")
    require(is_always(claim.design, 1), "The first places do not link all the alternatives")


def _check_guarantee(evidence: Guarantee, _claim: Claim) -> None:
    require(isinstance(evidence.generic, Theorem), "The theorem's proof is missing")


def _check_projectors(evidence: Projectors, claim: Claim) -> None:
    from plident.checker.spans.projectors import check_projectors  # numpy is slow to import

    check_projectors(evidence, claim)


def _check_subdivision(evidence: Subdivision, claim: Claim) -> None:
    from plident.checker.spans.subdivision import check_subdivision  # numpy is slow to import

    check_subdivision(evidence, claim)


def _check_pieces(evidence: Pieces, claim: Claim) -> None:
    check_pieces(evidence, claim, check_piece)


def check_piece(evidence: BaseEvidence, claim: Claim) -> None:
    """Check a proof of uniqueness for the mixture on a subset."""
    is_bare = (evidence.local, evidence.generic, evidence.rival) == (None, None, None)
    require(is_bare, "A piece may prove nothing but uniqueness")
    _UNIQUENESS[type(evidence)](evidence, claim)


_UNIQUENESS: dict[type, Callable[[Any, Claim], None]] = {
    Single: _check_single,
    Kruskal: check_kruskal,
    Independence: check_independence,
    Flattening: check_flattening,
    Pencil: check_pencil,
    Cubic: check_cubic,
    Prefixes: check_prefixes,
    Quadrics: check_quadrics,
    Collinear: check_collinear,
    Projectors: _check_projectors,
    Peeling: check_peeling,
    Unseen: check_unseen,
    Subdivision: _check_subdivision,
    Pieces: _check_pieces,
    Guarantee: _check_guarantee,
}


def check_certificate(document: object, on_work: OnWork = no_time_limit) -> Certificate:
    """The entrance to the checker, for JSON values or a record. Returns the record it proved.

    Raises FalseCertificate or MalformedCertificate.
    """
    certificate, whole = _read(document)
    claim = reduce(certificate.mixture, whole)
    names, evidence = certificate.mixture.alternatives, certificate.evidence
    require(len(set(names)) == len(names) == claim.m, "The alternatives are not named once each")
    _check_consistency(certificate)
    check_terms(certificate, whole)

    local = None if evidence.local is None else check_local(evidence.local, claim)
    if certificate.verdict is Verdict.IDENTIFIABLE:
        require(local is not False, "An identifiable mixture has no continuum of rivals")
        local = True
    elif isinstance(evidence, Kernel):
        local = False
    require(certificate.local is local, "`local` is not what the evidence proves")
    if check_method := _UNIQUENESS.get(type(evidence)):
        check_method(evidence, replace(claim, on_work=on_work))
    if certificate.rival and evidence.rival and not isinstance(evidence, Kernel):
        check_rival(certificate.rival, evidence.rival, claim)
    if certificate.near_rival is not None:
        check_near(certificate.near_rival, whole, certificate.mixture)

    if isinstance(evidence.generic, Tangency):
        within_limit(claim.k * claim.m, limits.MAX_UNKNOWNS, "The tangency test's size")
    generic = None
    if evidence.generic is not None:
        generic = check_generic(evidence.generic, claim.design, claim.k)
    require(certificate.generic is generic, "`generic` is not what the evidence proves")
    if isinstance(document, Certificate):  # its notes keep their kinds
        return msgspec.structs.replace(certificate, notes=document.notes)
    return certificate


def check_near_rival(document: object) -> None:
    """Check only the near rival, of a certificate whose verdict has been checked."""
    certificate, claim = _read(document)
    if certificate.near_rival is not None:
        check_near(certificate.near_rival, claim, certificate.mixture)


def _read(document: object) -> tuple[Certificate, Claim]:
    certificate = convert(document, Certificate)
    mixture = certificate.mixture
    claim = read_claim(mixture.weights, mixture.components, certificate.design)
    require(certificate.top == claim.design.top, "`top` is not that of the design")
    return certificate, claim


def _check_consistency(certificate: Certificate) -> None:
    """Require that the evidence is of a kind that could prove the verdict."""
    evidence = certificate.evidence
    has_rival = evidence.rival is not None
    require(has_rival == (certificate.rival is not None), "A rival and its proof go together")
    if has_rival:
        gives_rivals = isinstance(evidence, Cubic | Dimension | Search | Kernel)
        require(gives_rivals, "This method gives no rival")
        verdict = Verdict.NOT_IDENTIFIABLE
    elif isinstance(evidence, Unproved):
        verdict = Verdict.UNDECIDED
    else:
        require(type(evidence) in _UNIQUENESS, "The rival is missing")
        verdict = Verdict.IDENTIFIABLE
    require(certificate.verdict is verdict, f"The evidence is not for '{certificate.verdict}'")
    if isinstance(evidence, Dimension):
        is_continuum = isinstance(evidence.local, Continuum | Disconnected)
        require(is_continuum, "The continuum's proof is missing")
