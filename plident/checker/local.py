"""Local identifiability, proved or disproved by the rank of a Jacobian."""

from collections.abc import Sequence

from flint import nmod, nmod_mat

from plident.certificate import limits
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import Continuum, FullRank, LocalProof, Ties
from plident.checker.claim import Claim, require_prime
from plident.checker.design import Design
from plident.checker.events import require_shown
from plident.checker.words import Share, check_ties, shares_of
from plident.errors import FalseCertificate


def check_local(proof: LocalProof, claim: Claim) -> bool:
    """Whether the proof shows that there is no rival nearby (True) or a continuum (False)."""
    if isinstance(proof, FullRank):
        _check_full_rank(proof, claim)
    elif isinstance(proof, Continuum):
        _check_continuum(proof, claim)
    else:
        require_disconnected(claim.design)
    return isinstance(proof, FullRank)


def require_disconnected(design: Design) -> None:
    """Then no answer changes when one group's worths are scaled, in any one component."""
    require(len(design.groups(design.tasks)) > 1, "The tasks link all the alternatives")


def _check_full_rank(proof: FullRank, claim: Claim) -> None:
    require(proof.rank == len(proof.events) == claim.k * claim.m, "The rank is not k·m")
    require_shown(proof.events, claim.design, claim.k)
    shares = shares_of(Ties.untied(claim.m, claim.k, proof.events))
    _require_independent(shares, claim.worths, claim.places, proof.prime)


def _check_continuum(proof: Continuum, claim: Claim) -> None:
    """The implicit function theorem, for a Jacobian that is onto and has a kernel."""
    ties = proof.ties
    require(proof.rank == len(ties.events), "The rank is not the number of events")
    require(len(ties.components) * len(ties.groups) > proof.rank, "No parameter is to spare")
    shares = check_ties(ties, claim)
    if claim.design.cover == 1 and ties.is_one_ballot:
        return  # ψ(x) = x, so each component's Jacobian is the identity
    points = [[claim.worths[r][group[0]] for group in ties.groups] for r in ties.components]
    _require_independent(shares, points, ties.depth, proof.prime)


def _require_independent(
    shares: Sequence[Share], points: Sequence[Sequence[int]], places: int, prime: int
) -> None:
    """The gradient of ψ does not depend on the scale of x, so the weights play no part."""
    require_prime(prime)
    within_limit(sum(map(len, points)), limits.MAX_UNKNOWNS, "The Jacobian's size")
    within_limit(len(shares) * len(points) * places, limits.MAX_UNKNOWNS**2, "The Jacobian")
    residues = [[nmod(entry, prime) for entry in point] for point in points]
    try:
        rows = [[int(d) for x in residues for d in share(x)[1]] for share in shares]
    except ZeroDivisionError:
        raise FalseCertificate("A denominator vanishes modulo the prime.") from None
    require(nmod_mat(rows, prime).rank() == len(rows), "The Jacobian's rank is less than stated")
