"""Lengths, covariates and a noise bloc in words."""

from fractions import Fraction

from plident.certificate.design import Listed
from plident.certificate.format import Certificate, NamedParameters
from plident.checker.generic import is_always
from plident.checker.terms import always_passes
from plident.methods.case import as_checked
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.numbers import listing

Terms = Mixture | NamedParameters  # both have `lengths`, `covariates` and `noise`


def with_terms(terms: Terms) -> str:
    """Such as ", with covariates and a noise bloc,". Empty for a plain mixture."""
    present = {
        "each bloc's own lengths": terms.lengths is not None,
        "covariates": bool(terms.covariates),
        "a noise bloc": terms.noise is not None,
    }
    names = [name for name, is_present in present.items() if is_present]
    return f", with {listing(names)}," if names else ""


def left_out(terms: Terms) -> str:
    """What the reduced mixture ignores, such as "the shorter ballots and the covariates"."""
    present = {
        "the shorter ballots": terms.lengths is not None,
        "the covariates": bool(terms.covariates),
        "the noise bloc's equal worths": terms.noise is not None,
    }
    return listing([name for name, is_present in present.items() if is_present])


def is_every_identified(certificate: Certificate) -> bool:
    """Whether a theorem covers every mixture of this size, in the certificate's model."""
    stated = certificate.mixture
    design = as_checked(Design(len(stated.alternatives), certificate.design))
    return is_always(design, len(stated.weights)) and always_passes(stated, design)


def unseen_blocs(certificate: Certificate) -> list[int]:
    """The blocs that expect under one voter in the longest class, on which the proof rests."""
    stated, design = certificate.mixture, certificate.design
    if stated.lengths is None or not isinstance(design, Listed):
        return []
    voters, blocs = (
        sum(design.voters),
        zip(stated.weights, stated.lengths.probabilities, strict=True),
    )
    return [r for r, (a, row) in enumerate(blocs) if voters * Fraction(a) * Fraction(row[-1]) < 1]
