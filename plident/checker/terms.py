"""Lengths, covariates and a noise bloc: the plain mixture to which they reduce, and what passes.

docs/theory/verdicts.md has the proofs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import perm

from flint import fmpq, nmod, nmod_mat

from plident.certificate import limits
from plident.certificate.design import Listed, Task
from plident.certificate.evidence import Kernel
from plident.certificate.format import Certificate, NamedParameters
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import (
    FullRank,
    GenericProof,
    Parameters,
    RivalProof,
    Theorem,
    generic_truth,
)
from plident.certificate.records import Numbers
from plident.certificate.terms import Shortest
from plident.checker.claim import (
    Claim,
    as_integers,
    read_claim,
    read_distribution,
    require_distinct,
    require_prime,
)
from plident.checker.design import Design, one_ballot
from plident.checker.outcomes import require_zero
from plident.errors import FalseCertificate


@dataclass(frozen=True)
class LengthClass:
    """What the ballots of one class show."""

    places: int  # that its longest ballots surely show
    reach: int  # the last place of which any may say anything


def reduce(stated: NamedParameters, claim: Claim) -> Claim:
    """Require that the terms are valid, and return the plain mixture of the longest class."""
    if stated.noise is not None:
        is_noise = stated.noise < claim.k and _is_uniform(claim.worths[stated.noise])
        require(is_noise, "The noise bloc does not have equal worths")
    if stated.lengths is None:
        return claim
    classes = length_classes(stated, claim.design)
    longest = as_integers(_masses(claim, stated.lengths.probabilities, len(classes))[-1])
    total = sum(longest)
    weights = tuple(fmpq(mass, total) for mass in longest)
    return replace(claim, weights=weights, design=one_ballot(claim.m, claim.places))


def length_classes(stated: NamedParameters, design: Design) -> list[LengthClass]:
    """Require that the classes share out the ballots, from the shortest to the longest."""
    assert stated.lengths is not None
    listed, bounds = design.stated, stated.lengths.classes
    if not isinstance(listed, Listed) or design.repeats > 1 or not design.places:
        raise FalseCertificate("Lengths need a listed design, with one ballot from each voter.")
    is_whole = all(len(task.offered) == design.m for task in design.tasks)
    require(is_whole, "Lengths need ballots that offer every alternative")
    ends = [end for least, greatest in bounds for end in (least, greatest + 1)]
    require(ends == sorted(ends) and ends[-1] <= design.m, "The classes are not in order")

    class_of = {top: g for g, (low, high) in enumerate(bounds) for top in range(low, high + 1)}
    cast: list[list[Task]] = [[] for _ in bounds]
    unseen = 0  # a questionnaire with no voters may stand for ballots of any class
    for (index,), voters in zip(listed.questionnaires, listed.voters, strict=True):
        task = listed.tasks[index]
        if voters:
            require(task.top in class_of, "A ballot's length is in no class")
            cast[class_of[task.top]].append(task)
        else:
            unseen = max(unseen, task.reach)
    require(all(cast), "A class has no voters")
    return [LengthClass(max(t.top for t in ts), max(unseen, *(t.reach for t in ts))) for ts in cast]


def always_passes(stated: NamedParameters, design: Design) -> bool:
    """Whether any k distinct components are independent in the shortest class, if there is one."""
    k = len(stated.weights)
    return stated.lengths is None or length_classes(stated, design)[0].places >= k - 1


def generic_passes(proof: GenericProof, stated: NamedParameters, design: Design) -> bool:
    """Whether a proof about the reduced mixtures of this size is one about the model's."""
    if stated.noise is not None:  # such mixtures have measure zero among all
        return isinstance(proof, Theorem) and always_passes(stated, design)
    if stated.lengths is not None:
        outcomes = perm(design.m, length_classes(stated, design)[0].places)
        return bool(generic_truth(proof)) and outcomes >= len(stated.weights)
    return bool(generic_truth(proof))


def check_terms(certificate: Certificate, whole: Claim) -> None:
    """Require that all that the evidence says of the reduced mixture holds of the whole model."""
    stated, evidence = certificate.mixture, certificate.evidence
    if stated.lengths is None:
        is_plain = certificate.shortest is None and not isinstance(evidence, Kernel)
        require(is_plain, "The evidence is about lengths, and the model has none")
    elif certificate.shortest is not None:
        _check_shortest(certificate.shortest, length_classes(stated, whole.design)[0], whole)
    else:
        require(not certificate.local, "The proof about the shortest class is missing")
    if not stated.has_terms:
        return
    require(isinstance(evidence.local, FullRank | None), "The continuum may leave the model")
    if evidence.generic is not None:
        passes = generic_passes(evidence.generic, stated, whole.design)
        require(passes, "The proof about mixtures of this size does not cover the model")
    if certificate.rival is None or evidence.rival is None:
        return
    require(not stated.covariates, "Covariates may tell the rival apart")
    if isinstance(evidence, Kernel):
        _check_kernel(evidence, certificate.rival, stated, whole)
    else:
        require(stated.lengths is None, "Shorter ballots may tell the rival apart")
        require(keeps_noise(certificate.rival, evidence.rival, stated), "The rival has no noise")
        is_free = evidence.rival.enclosure is None and evidence.rival.extent == "continuum"
        require(not is_free, "The rival's continuum may leave the model")


def keeps_noise(rival: Parameters, proof: RivalProof, stated: NamedParameters) -> bool:
    """An enclosed rival's digits cannot show equal worths, so it must leave our noise alone."""
    if proof.enclosure is not None:
        return stated.noise not in proof.enclosure.ties.components
    return has_noise(read_claim(rival.weights, rival.components))


def has_noise(claim: Claim) -> bool:
    return any(map(_is_uniform, claim.worths))


def _is_uniform(worths: Sequence[int]) -> bool:
    return len(set(worths)) == 1


def _masses(claim: Claim, probabilities: Sequence[Numbers], count: int) -> list[list[fmpq]]:
    """α_r·λ_r(g), with a row for each class g. All are positive."""
    fits = len(probabilities) == claim.k and all(len(row) == count for row in probabilities)
    require(fits, "The lengths do not have one probability for each bloc and class")
    rows = []
    for weight, row in zip(claim.weights, map(read_distribution, probabilities), strict=True):
        total = sum(row)
        rows.append([weight * fmpq(chance, total) for chance in row])
    return [list(column) for column in zip(*rows, strict=True)]


def _check_shortest(proof: Shortest, shortest: LengthClass, claim: Claim) -> None:
    """Every other class shows these places too, so the rank fixes the weights in each."""
    require_prime(proof.prime)
    work = claim.k * sum(1 + len(outcome) for outcome in proof.outcomes)
    within_limit(work, limits.MAX_FACTOR_WORK, "The size of the shortest class's outcomes")
    for outcome in proof.outcomes:
        require_distinct(outcome, claim.m, "An outcome's alternative")
        require(len(outcome) <= shortest.places, "The shortest class does not show an outcome")
    try:
        rows = [_residues(worths, proof) for worths in claim.worths]
    except ZeroDivisionError:
        raise FalseCertificate("A denominator vanishes modulo the prime.") from None
    is_independent = nmod_mat(rows, proof.prime).rank() == claim.k
    require(is_independent, "The components are not independent in the shortest class")


def _residues(worths: Sequence[int], proof: Shortest) -> list[int]:
    """The probability of each outcome, modulo the prime."""
    total, residues = sum(worths), []
    for outcome in proof.outcomes:
        chance, remaining = nmod(1, proof.prime), total
        for alternative in outcome:
            chance *= worths[alternative] / nmod(remaining, proof.prime)
            remaining -= worths[alternative]
        residues.append(int(chance))
    return residues


def _check_kernel(kernel: Kernel, rival: Parameters, stated: NamedParameters, claim: Claim) -> None:
    """The same components, in other shares of some classes. All shares between are rivals too."""
    assert stated.lengths is not None
    require(kernel.rival == RivalProof("continuum"), "The rival is not stated to be on a continuum")
    other = read_claim(rival.weights, rival.components)
    require(other.worths == claim.worths, "The rival has other components")
    classes = length_classes(stated, claim.design)
    ours = _masses(claim, stated.lengths.probabilities, len(classes))
    theirs = _masses(other, kernel.probabilities, len(classes))
    moved = [g for g in range(len(classes)) if ours[g] != theirs[g]]
    require(len(moved) == 1, "The rival does not differ in just one class")
    g = moved[0]
    columns = zip(claim.worths, ours[g], theirs[g], strict=True)
    signed = {worths: old - new for worths, old, new in columns if old != new}
    require_zero(signed, one_ballot(claim.m, classes[g].reach))
