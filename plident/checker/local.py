"""Local identifiability, proved or disproved by the rank of a Jacobian."""

from collections.abc import Sequence

from flint import nmod, nmod_mat

from plident.certificate import limits
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import Continuum, FullRank, LocalProof
from plident.checker.claim import Claim, require_prime
from plident.checker.words import Word, check_ties, require_words, share
from plident.errors import FalseCertificate


def check_local(proof: LocalProof, claim: Claim) -> bool:
    """Whether the proof shows that there is no rival nearby (True) or a continuum (False)."""
    require_prime(proof.prime)
    if isinstance(proof, FullRank):
        _check_full_rank(proof, claim)
        return True
    _check_continuum(proof, claim)
    return False


def _check_full_rank(proof: FullRank, claim: Claim) -> None:
    require(proof.rank == len(proof.outcomes) == claim.k * claim.m, "The rank is not k·m")
    sizes = [1] * claim.m
    require_words(proof.outcomes, sizes, claim.places)
    _require_independent(proof.outcomes, sizes, claim.worths, proof.prime)


def _check_continuum(proof: Continuum, claim: Claim) -> None:
    """The implicit function theorem, for a Jacobian that is onto and has a kernel."""
    ties = proof.ties
    require(proof.rank == len(ties.words), "The rank is not the number of words")
    require(len(ties.components) * len(ties.groups) > proof.rank, "No parameter is to spare")
    sizes = check_ties(ties, claim)
    if claim.places == 1:
        return  # ψ(x) = x, so each component's Jacobian is the identity
    points = [[claim.worths[r][group[0]] for group in ties.groups] for r in ties.components]
    _require_independent(ties.words, sizes, points, proof.prime)


def _require_independent(
    words: Sequence[Word], sizes: list[int], points: Sequence[Sequence[int]], prime: int
) -> None:
    """The gradient of ψ does not depend on the scale of x, so the weights play no part."""
    within_limit(len(points) * len(sizes), limits.MAX_UNKNOWNS, "The Jacobian's size")
    within_limit(len(words) * len(points) * len(words[0]), limits.MAX_UNKNOWNS**2, "The Jacobian")
    residues = [[nmod(entry, prime) for entry in point] for point in points]
    try:
        rows = [[int(d) for x in residues for d in share(word, sizes, x)[1]] for word in words]
    except ZeroDivisionError:
        raise FalseCertificate("A denominator vanishes modulo the prime.") from None
    require(nmod_mat(rows, prime).rank() == len(words), "The Jacobian's rank is less than stated")
