"""What a certificate says, in whole sentences for an abstract."""

from plident.certificate.format import Certificate, Verdict
from plident.model.design import Design
from plident.model.numbers import counted
from plident.reporting import near
from plident.reporting.design import ballots_in
from plident.reporting.statement import caveats_of
from plident.reporting.terms import with_terms
from plident.version import __version__


def verdict_abstract(certificate: Certificate, given: Design | None) -> list[str]:
    m, k = len(certificate.mixture.alternatives), len(certificate.mixture.weights)
    return [
        f"We examined a mixture of {counted(k, 'Plackett-Luce model')} on {m:,} alternatives"
        f"{with_terms(certificate.mixture) or ','} using plident {__version__}.",
        *claim_sentences(certificate, ballots_in(certificate, given)),
        "The verdict takes the weights and worths as exact.",
        *sample_sentences(certificate),
    ]


def claim_sentences(certificate: Certificate, ballots: str) -> list[str]:
    k, rival = len(certificate.mixture.weights), certificate.rival
    if certificate.verdict is Verdict.UNDECIDED:
        sentences = [f"Whether the mixture is identifiable from {ballots} is undecided."]
        if certificate.local is not None:
            nearby = "no rival lies nearby" if certificate.local else "a continuum of rivals exists"
            sentences.append(f"It is proved that {nearby}.")
        return [*sentences, *_generic(certificate), *caveats_of(certificate)]
    if rival is None:
        others = "single bloc" if k == 1 else f"mixture of up to {k} blocs"
        others = f"such {others}" if certificate.mixture.has_terms else others
        claim = f"is identifiable: no other {others} gives"
    else:
        claim = (
            f"is not identifiable: another mixture, of {counted(len(rival.weights), 'bloc')}, gives"
        )
    return [
        f"The mixture {claim} the same probabilities to {ballots}.",
        "This was proved in exact arithmetic and checked by separate code, with methods that are "
        "not all peer reviewed.",
        *caveats_of(certificate),
    ]


def sample_sentences(certificate: Certificate) -> list[str]:
    """What so many voters leave open."""
    sentences = []
    if (rival := certificate.near_rival) is not None:
        sentences.append(
            f"With {near.voters_text(certificate, rival.voters)}, a mixture at a distance of "
            f"{rival.distance:.2g}, on a scale from 0 to 1, cannot be ruled out."
        )
    if firmness := near.firmness(certificate):
        sentences += [firmness, "A firm bloc is one that the ballots leave little room to change."]
    return sentences


def _generic(certificate: Certificate) -> list[str]:
    if certificate.generic is None:
        return []
    if certificate.generic:
        return ["Almost every mixture of this size is identifiable."]
    return ["The mixtures of this size that have rivals are not of measure zero."]
