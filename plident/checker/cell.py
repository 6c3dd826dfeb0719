"""Re-prove a cell of the map.

One proof covers a range of k. Add any component, with any weight, to a mixture and to its
rival, and they are rivals still. So if the mixtures with a rival fill a set of positive measure,
or almost everything, at some k, they do at every larger k. Identifiability is therefore proved
at the top of its range, and its failure at the bottom.
"""

from plident.certificate.cell import CellCertificate, Status, ballots_name, k_range
from plident.certificate.parsing import convert, require
from plident.certificate.proofs import Excess, KruskalBound, OpenSet, Tangency, Theorem, Threshold
from plident.checker.design import one_ballot
from plident.checker.generic import check_generic

_PROOFS: dict[Status, tuple[type, ...]] = {
    Status.ALWAYS: (Theorem,),
    Status.GENERIC: (Theorem, KruskalBound, Tangency, Threshold),
    Status.OPEN_SET: (OpenSet,),
    Status.ALMOST_EVERY: (Excess,),
}
_CLAIMS = {
    Status.ALWAYS: "every mixture is identifiable",
    Status.GENERIC: "almost every mixture is identifiable",
    Status.OPEN_SET: "an open set of mixtures has rivals",
    Status.ALMOST_EVERY: "almost every mixture has rivals",
}


def check_cell(document: object) -> str:
    """What the document proves. Raises FalseCertificate or MalformedCertificate."""
    cell = convert(document, CellCertificate)
    k_from, k_to = int(cell.k_from), None if cell.k_to is None else int(cell.k_to)
    require(k_to is None or k_from <= k_to, "The range of k is empty")
    fits = isinstance(cell.proof, _PROOFS.get(cell.status, ()))
    require(fits, f"The proof is not of a kind that shows '{cell.status}'")
    k = k_from
    if cell.status in (Status.ALWAYS, Status.GENERIC):
        require(k_to is not None, "No proof of identifiability covers every k")
        k = k_to or k
    check_generic(cell.proof, one_ballot(cell.m, cell.top), k)
    return (
        f"On {ballots_name(cell.top)} of m = {cell.m} alternatives, with {k_range(k_from, k_to)}, "
        f"{_CLAIMS[cell.status]}."
    )
