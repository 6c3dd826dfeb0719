"""Generic identifiability of (m, k), proved or disproved."""

from math import factorial, perm

from plident.certificate.parsing import require
from plident.certificate.proofs import Excess, GenericProof, KruskalBound, OpenSet, Theorem
from plident.checker.claim import places_seen, read_claim
from plident.checker.local import check_local
from plident.checker.rival import check_rival


def check_generic(proof: GenericProof, m: int, k: int, top: int | None) -> bool:
    """Whether the proof shows that the mixtures with a rival have measure zero, or do not."""
    places = places_seen(m, top)
    match proof:
        case Theorem():
            require(m >= 2 * k and places >= 2 * k - 1, "The theorem needs m ≥ 2k, 2k − 1 places")
        case KruskalBound(sizes):
            require(places == m - 1, "Kruskal's bound needs full rankings")
            require(min(sizes) >= 2 and sum(sizes) == m + 2, "The factors' sizes do not fit m")
            ranks = (min(k, factorial(size)) for size in sizes)
            require(sum(ranks) >= 2 * k + 2, "Kruskal's bound does not reach k")
        case Excess():
            require(k * m > perm(m, places), "There are no more parameters than outcomes")
        case OpenSet():
            _check_open_set(proof, m, k, places)
        case _:
            from plident.checker.tangency import check_tangency  # numpy is slow to import

            check_tangency(proof, m, k, places)
    return not isinstance(proof, Excess | OpenSet)


def _check_open_set(proof: OpenSet, m: int, k: int, places: int) -> None:
    """At two regular points of a square system, two neighbourhoods have the same image."""
    require(k * m == perm(m, places), "An open set of rivals needs a square system")
    witness = read_claim(proof.mixture.weights, proof.mixture.components, places)
    require((witness.m, witness.k) == (m, k), "The witness has another m or k")
    require(proof.rival_proof.extent == "isolated", "The witness's rival is not regular")
    check_local(proof.local, witness)
    check_rival(proof.rival, proof.rival_proof, witness)
