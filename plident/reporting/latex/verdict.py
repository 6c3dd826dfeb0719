"""The report of a certificate: the claim, the parameter, and the proof that the checker ran."""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from plident.certificate.base import BaseEvidence
from plident.certificate.design import Drawn
from plident.certificate.evidence import Subset
from plident.certificate.format import Certificate
from plident.certificate.proofs import Parameters
from plident.certificate.records import Record
from plident.checker.bounds import dimension_bound
from plident.methods.case import as_checked
from plident.methods.terms import reduced
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.probability import outcome_count
from plident.model.rounding import Rounding
from plident.reporting import terms
from plident.reporting.design import assumptions, ballots_in, design_in, support
from plident.reporting.labels import with_blocs, with_names
from plident.reporting.latex import exhibits
from plident.reporting.latex.claims import verdict_abstract
from plident.reporting.latex.escaping import TeX, escape
from plident.reporting.latex.formats import prose
from plident.reporting.latex.near import near_section
from plident.reporting.latex.templating import render, render_block
from plident.reporting.mixtures import profiles
from plident.reporting.rival import matched
from plident.reporting.statement import statement_of


def verdict_report(
    certificate: Certificate,
    command: Sequence[str] = (),
    fit: Mapping[str, object] | None = None,
    *,
    given: Design | None = None,
    rounding: Rounding | None = None,
    names: Mapping[str, str] | None = None,
    bloc_names: Sequence[str] | None = None,
) -> str:
    """The whole document for a checked certificate. `fit` is what fit.tex.j2 opens it with.

    `given` is the design before its mixed lengths became the longest, and `rounding` the table's.
    `command` has the lines that made the report.
    """
    digest = sha256(certificate.to_json().encode()).hexdigest()
    certificate, named = with_names(certificate, names), with_blocs(bloc_names)
    mixture, design = Mixture.of(certificate.mixture), design_in(certificate)
    plain, plain_design = reduced(mixture, design) if mixture.lengths else (mixture, design)
    return render(
        f"method-{certificate.evidence.method}.tex.j2",
        certificate=certificate,
        statement=statement_of(certificate, rounding, given),
        ballots=ballots_in(certificate),
        assumptions=[*support(given or design, mixture), *assumptions(given or design, mixture)],
        options=TeX(_options(design) + " --noise" * (mixture.noise is not None)),
        bound=dimension_bound(as_checked(design)),
        rival=certificate.rival and _beside(certificate, certificate.rival),
        proof_on_subset=lambda piece: _proof_on_subset(piece, plain),
        plain=plain,
        plain_design=plain_design,
        terms=terms,
        digest=digest,
        command=[TeX(escape(line).replace(" ", "\\ ")) for line in command],
        abstract=prose(map(named, verdict_abstract(certificate, given))),
        bloc_names=bloc_names,
        named=named,
        fit=fit,
        near_section=near_section(certificate, named),
        **_subject(certificate.evidence, mixture, design),
    )


def _subject(evidence: BaseEvidence, mixture: Mixture, design: Design) -> dict[str, object]:
    """What the proof of any method may speak of."""
    return {
        "evidence": evidence,
        "mixture": mixture,
        "m": mixture.m,
        "k": mixture.k,
        "design": design,
        "top": design.top,
        "places": design.places,
        "outcome_count": outcome_count(mixture.m, design.places),
        "exhibits": exhibits,
        "kind": _kind,
    }


def _proof_on_subset(piece: Subset, mixture: Mixture) -> TeX:
    """The proof of its method for the restricted mixture, two levels of headings down."""
    members = piece.alternatives
    rows = [[row[i] for i in members] for row in mixture.worths]
    part = Mixture(mixture.weights, rows, [mixture.alternatives[i] for i in members])
    subject = _subject(piece.evidence, part, Design.drawn(part.m, piece.top))
    proof = render_block(f"method-{piece.evidence.method}.tex.j2", "proof", **subject)
    proof = proof.replace(r"\subsection*{", r"\subsubsection*{")
    return TeX(proof.replace(r"\section{", r"\subsubsection*{"))


def _options(design: Design) -> TeX:
    """The options of `plident verify` that ask about this design."""
    if not isinstance(design.stated, Drawn):
        return TeX(" --design BALLOTS" + (" --voter COLUMN" if design.repeats > 1 else ""))
    offer = design.stated.offer
    values = {
        "offer": offer if offer < design.m else None,
        "top": design.top,
        "repeats": design.repeats if design.repeats > 1 else None,
    }
    return TeX("".join(f" --{name} {value}" for name, value in values.items() if value))


def _kind(proof: Record | None) -> str | None:
    """A proof's name, as in JSON."""
    return None if proof is None else str(proof.__struct_config__.tag)


def _beside(certificate: Certificate, rival: Parameters) -> Parameters:
    """The rival, with its components in the order of the given ones that they resemble."""
    blocs = profiles(rival)
    matches = [new for _, _, new in matched(profiles(certificate.mixture), blocs)]
    order = sorted(range(len(blocs)), key=lambda s: matches.index(blocs[s]))
    return Parameters(
        tuple(rival.weights[s] for s in order), tuple(rival.components[s] for s in order)
    )
