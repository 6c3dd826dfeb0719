"""The certificate of a cell of the map: a claim about m alternatives and a range of k."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta

from plident.certificate.limits import MAX_ALTERNATIVES
from plident.certificate.proofs import GenericProof
from plident.certificate.records import Record

MAX_NUMBER = 10**18  # a larger k is stored as a string, which no JSON reader rounds

Count = (
    Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
    | Annotated[str, Meta(pattern=r"^[1-9][0-9]*$(?!\n)", max_length=4_000)]
)


class Status(StrEnum):
    """What is known about the mixtures of k components, on ballots of m alternatives."""

    ALWAYS = "always_identifiable"
    GENERIC = "generically_identifiable"
    OPEN_SET = "open_set_has_rivals"
    ALMOST_EVERY = "almost_every_has_rivals"
    OPEN = "open"  # nothing is claimed, so there is no certificate


class CellCertificate(Record, frozen=True, omit_defaults=True):
    """The status holds for each k from `k_from` to `k_to`. A `k_to` of None means no end.

    Ballots show the first `top` places, or full rankings if it is None.
    """

    format: Literal[3]
    kind: Literal["cell"]
    m: Annotated[int, Meta(ge=2, le=MAX_ALTERNATIVES)]
    k_from: Count
    k_to: Count | None
    status: Status
    proof: GenericProof
    top: Annotated[int, Meta(ge=1, le=MAX_ALTERNATIVES)] | None = None


def stored_count(k: int) -> Count:
    """A number of components as JSON holds it."""
    return k if k <= MAX_NUMBER else str(k)


def ballots_name(top: int | None) -> str:
    """Such as "full rankings" or "top-3 ballots"."""
    return "full rankings" if top is None else f"top-{top} ballots"


def k_range(k_from: int, k_to: int | None) -> str:
    """Such as "k = 2", "3 ≤ k ≤ 5" or "k ≥ 7"."""
    if k_to is None:
        return f"k ≥ {k_from}"
    return f"k = {k_to}" if k_from == k_to else f"{k_from} ≤ k ≤ {k_to}"
