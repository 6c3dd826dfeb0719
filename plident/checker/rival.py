"""A rival: another mixture, of at most k components, with the same distribution."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain

from flint import fmpq

from plident.certificate.parsing import require
from plident.certificate.proofs import Parameters, RivalProof
from plident.certificate.records import Indices
from plident.checker.claim import Claim, ratios, read_claim
from plident.checker.enclosure import check_enclosure
from plident.checker.local import check_local
from plident.checker.outcomes import require_zero


def check_rival(rival: Parameters, proof: RivalProof, claim: Claim) -> None:
    require(0 < len(rival.components) <= claim.k, "The rival has no components or too many")
    require(all(len(row) == claim.m for row in rival.components), "The rival has another m")
    if proof.enclosure is None:
        exact = replace(read_claim(rival.weights, rival.components), design=claim.design)
        extent = _check_exact(exact, proof, claim)
    else:
        require(proof.local is None, "An enclosed rival has no exact Jacobian")
        extent = check_enclosure(proof.enclosure, rival, claim)
    require(proof.extent == extent, f"The rival is not proved to be {proof.extent}")


def _check_exact(rival: Claim, proof: RivalProof, claim: Claim) -> str:
    everything = tuple(range(claim.m))
    require(_difference(claim, rival, [everything]), "The rival is the given mixture in disguise")
    # No answer compares two groups that the tasks do not link.
    if changed := _difference(claim, rival, claim.design.groups(claim.design.tasks)):
        require_zero(changed, claim.design)

    if proof.local is None:
        return "unknown"
    if not check_local(proof.local, rival):
        return "continuum"
    # With fewer components it could split one, so only rank k·m isolates it.
    return "isolated" if rival.k == claim.k else "unknown"


def _difference(claim: Claim, rival: Claim, groups: list[Indices]) -> dict[Indices, fmpq]:
    """The mixture minus the rival. Components are equal if their ratios in each group are."""
    order = [i for group in groups for i in group]
    difference: dict[Indices, fmpq] = defaultdict(fmpq)
    for sign, mixture in ((1, claim), (-1, rival)):
        for weight, row in zip(mixture.weights, mixture.worths, strict=True):
            scaled = dict(zip(order, chain(*ratios(row, groups)), strict=True))
            difference[tuple(scaled[i] for i in range(claim.m))] += sign * weight
    return {worths: weight for worths, weight in difference.items() if weight != 0}
