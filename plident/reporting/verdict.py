"""A certificate in the terminal: the answer, any rival, and what it assumes."""

from plident.certificate.evidence import Unproved
from plident.certificate.format import Certificate, Verdict
from plident.certificate.proofs import Excess, FullRank, OpenSet, Theorem
from plident.methods.terms import reduced
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.numbers import counted
from plident.model.rounding import Rounding
from plident.notes import Shrunk
from plident.reporting.design import assumptions, ballots_in, design_in, support
from plident.reporting.mixtures import profiles, show_mixture
from plident.reporting.near import checked_claim, show_near_rival
from plident.reporting.rival import show_comparison, show_rival
from plident.reporting.statement import statement_of
from plident.reporting.terms import is_every_identified, left_out, with_terms
from plident.reporting.text import say, show_lines


def show_verdict(
    certificate: Certificate,
    design: Design,
    rounding: Rounding | None = None,
    *,
    table: bool = True,
) -> None:
    """Print the answer. A rival always gets its table, and a mixture alone if `table` is set.

    `design` is as it was given: the certificate keeps only the longest of mixed ballots.
    """
    for note in certificate.notes:
        if isinstance(note, Shrunk):
            say(note)
    statement, evidence = statement_of(certificate, rounding), certificate.evidence
    say(statement.gloss, lead=statement.headline)
    show_lines(statement.lines)
    if certificate.rival is not None:
        show_rival(certificate)
    elif isinstance(evidence, Unproved):
        _show_search(certificate, evidence)
    if certificate.near_rival is not None:
        show_near_rival(certificate)
    elif table and not (certificate.rival or getattr(evidence, "numerical_rival", None)):
        show_mixture(certificate.mixture)
    ballots = ballots_in(certificate)
    say(
        f"Assumes {ballots}. Takes the numbers as exact, and every worth as positive.",
        *support(design, certificate.mixture),
        *assumptions(design, certificate.mixture),
    )


def summary(certificate: Certificate) -> str:
    """What a certificate that was checked claims."""
    claim = _verdict_claim(certificate)
    return claim if certificate.near_rival is None else f"{claim} {checked_claim(certificate)}"


def _verdict_claim(certificate: Certificate) -> str:
    m, k = len(certificate.mixture.alternatives), len(certificate.mixture.weights)
    subject = f"mixture of {counted(k, 'component')} on {m} alternatives"
    ballots, terms = ballots_in(certificate), with_terms(certificate.mixture)
    if certificate.verdict is Verdict.UNDECIDED:
        claim = f"It gives no verdict on its {subject}{terms or ','} for {ballots}."
        return " ".join([claim, *_proved(certificate)])
    verdict = certificate.verdict.replace("_", " ")
    method = certificate.evidence.method
    claim = f"Its {subject}{terms} is {verdict} from {ballots} (method: {method})."
    if not certificate.mixture.covariates:
        return claim
    return " ".join([claim, *assumptions(design_in(certificate), certificate.mixture)])


def _show_search(certificate: Certificate, evidence: Unproved) -> None:
    mixture = certificate.mixture
    if evidence.numerical_rival is not None:
        say(
            f"Evidence, not proof: leave out {left_out(mixture)}, and another mixture agrees"
            if mixture.has_terms
            else "Evidence, not proof: the search found another mixture whose probabilities agree",
            f"to a relative error of {evidence.residual}. Treat this mixture as doubtful.",
            "The weights below are those among the longest ballots." if mixture.lengths else "",
        )
        plain = reduced(Mixture.of(mixture), design_in(certificate))[0].stated()
        show_comparison(mixture.alternatives, profiles(plain), profiles(evidence.numerical_rival))
    elif evidence.starts:
        say(
            f"Evidence, not proof: a search from {counted(evidence.starts, 'start')} found no",
            f"rival, and {evidence.returned} of them ended at this mixture.",
        )


def _proved(certificate: Certificate) -> list[str]:
    """Only what the certificate itself proves."""
    local, generic = certificate.evidence.local, certificate.evidence.generic
    facts = []
    if isinstance(local, FullRank):
        facts.append(f"Proved: no rival lies nearby (the Jacobian has full rank, {local.rank}).")
    elif local is not None:
        facts.append("Proved: a continuum of rivals passes through it, though none is shown.")
    if isinstance(generic, OpenSet):
        facts.append("Proved: an open set of mixtures of this size has rivals.")
    elif certificate.generic is False:
        share = "almost every" if isinstance(generic, Excess) else "every"
        facts.append(f"Proved: {share} mixture of this size has rivals.")
    elif certificate.generic:
        is_every = isinstance(generic, Theorem) and is_every_identified(certificate)
        share = "every" if is_every else "almost every"
        facts.append(f"Proved: {share} mixture of this size is identifiable.")
    return facts
