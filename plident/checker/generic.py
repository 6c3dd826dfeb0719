"""Generic identifiability of k components under a design, proved or disproved."""

from dataclasses import replace
from math import factorial, perm

from plident.certificate.design import Drawn, Task
from plident.certificate.parsing import require
from plident.certificate.proofs import (
    Disconnected,
    Excess,
    GenericProof,
    KruskalBound,
    OpenSet,
    Theorem,
    Threshold,
    generic_truth,
)
from plident.checker.bounds import dimension_bound
from plident.checker.claim import read_claim
from plident.checker.design import Design, one_ballot
from plident.checker.local import check_local, require_disconnected
from plident.checker.rival import check_rival


def check_generic(proof: GenericProof, design: Design, k: int) -> bool:
    """Whether the proof shows that the mixtures with a rival have measure zero, or do not."""
    m = design.m
    match proof:
        case Theorem():
            require(is_always(design, k), "The theorem needs m ≥ 2k, 2k − 1 places")
        case Threshold():
            require(is_below_threshold(design, k), "The threshold theorem does not reach k")
        case KruskalBound(sizes):
            require(design.places == m - 1, "Kruskal's bound needs full rankings")
            require(min(sizes) >= 2 and sum(sizes) == m + 2, "The factors' sizes do not fit m")
            ranks = (min(k, factorial(size)) for size in sizes)
            require(sum(ranks) >= 2 * k + 2, "Kruskal's bound does not reach k")
        case Excess():
            require(has_excess(design, k), "There are no more parameters than outcomes")
        case Disconnected():
            require_disconnected(design)
        case OpenSet():
            _check_open_set(proof, design, k)
        case _:
            from plident.checker.tangency import check_tangency  # numpy is slow to import

            check_tangency(proof, design, k)
    return bool(generic_truth(proof))


def is_always(design: Design, k: int) -> bool:
    """Whether a theorem makes every mixture of k components identifiable."""
    if k == 1:
        return len(design.groups(task for task in design.tasks if task.top)) == 1
    if isinstance(design.stated, Drawn):
        return max(design.stated.top, design.repeats) >= 2 * k - 1
    return design.places >= 2 * k - 1


def is_below_threshold(design: Design, k: int) -> bool:
    """Whether tasks that each identify almost every mixture on their offer link everything.

    Almost every mixture has distinct weights, which glue those pieces.
    """

    def identifies(task: Task) -> bool:
        # The threshold at least doubles with each place, so more of them change nothing.
        places = min(task.top, k.bit_length() + 1)
        return places >= 2 and k < perm(len(task.offered) - 1, places - 1)

    return len(design.groups(filter(identifies, design.tasks))) == 1


def has_excess(design: Design, k: int) -> bool:
    """Whether k components have more parameters than the outcomes span dimensions."""
    if design.cover is not None and k * design.m > perm(design.m, design.cover):
        return True
    bound = dimension_bound(design)
    return bound is not None and k * design.m > bound


def _check_open_set(proof: OpenSet, design: Design, k: int) -> None:
    """At two regular points of a square system, two neighbourhoods have the same image."""
    m, places = design.m, design.cover
    is_square = places is not None and k * m == perm(m, places)
    require(is_square, "An open set of rivals needs a square system")
    witness = read_claim(proof.mixture.weights, proof.mixture.components)
    require((witness.m, witness.k) == (m, k), "The witness has another m or k")
    witness = replace(witness, design=one_ballot(m, places))
    require(proof.rival_proof.extent == "isolated", "The witness's rival is not regular")
    check_local(proof.local, witness)
    check_rival(proof.rival, proof.rival_proof, witness)
