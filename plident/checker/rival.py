"""A rival: another mixture, of at most k components, with the same distribution."""

from collections import defaultdict
from itertools import islice

from flint import fmpq

from plident.certificate import limits
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import Parameters, RivalProof
from plident.checker.claim import Claim, read_claim
from plident.checker.enclosure import check_enclosure
from plident.checker.local import check_local
from plident.checker.words import all_words


def check_rival(rival: Parameters, proof: RivalProof, claim: Claim) -> None:
    require(0 < len(rival.components) <= claim.k, "The rival has no components or too many")
    require(all(len(row) == claim.m for row in rival.components), "The rival has another m")
    if proof.enclosure is None:
        extent = _check_exact(
            read_claim(rival.weights, rival.components, claim.places), proof, claim
        )
    else:
        require(proof.local is None, "An enclosed rival has no exact Jacobian")
        extent = check_enclosure(proof.enclosure, rival, claim)
    require(proof.extent == extent, f"The rival is not proved to be {proof.extent}")


def _check_exact(rival: Claim, proof: RivalProof, claim: Claim) -> str:
    difference: dict[tuple[int, ...], fmpq] = defaultdict(fmpq)
    for sign, mixture in ((1, claim), (-1, rival)):
        for weight, worths in zip(mixture.weights, mixture.worths, strict=True):
            difference[worths] += sign * weight
    changed = {worths: weight for worths, weight in difference.items() if weight != 0}
    require(changed, "The rival is the given mixture in disguise")
    _require_zero(changed, claim.places)

    if proof.local is None:
        return "unknown"
    if not check_local(proof.local, rival):
        return "continuum"
    # With fewer components it could split one, so only rank k·m isolates it.
    return "isolated" if rival.k == claim.k else "unknown"


def _require_zero(signed: dict[tuple[int, ...], fmpq], places: int) -> None:
    """Require that a signed mixture gives 0 to every outcome. Tied alternatives count once."""
    columns: dict[tuple[int, ...], int] = defaultdict(int)
    for column in zip(*signed, strict=True):
        columns[column] += 1
    totals = [sum(worths) for worths in signed]
    work = places * sum(20 + len(str(total)) for total in totals)
    within_limit(work, limits.MAX_EXACT_WORK // 100, "The length of the rival's numbers")
    groups, most = list(columns), limits.MAX_EXACT_WORK // work
    count = 0
    for word in islice(all_words(list(columns.values()), places), most + 1):
        result = fmpq(0)
        for r, (term, remaining) in enumerate(zip(signed.values(), totals, strict=True)):
            for group in word:
                term *= fmpq(groups[group][r], remaining)
                remaining -= groups[group][r]
            result += term
        require(result == 0, "The rival's probabilities differ from the mixture's")
        count += 1
    within_limit(count, most, "The number of outcomes to compare")
