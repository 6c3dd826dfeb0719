"""Each bloc's own ballot lengths, as a certificate states them and proves things about them."""

from typing import Annotated

from msgspec import Meta

from plident.certificate.records import Index, Indices, Modulus, Numbers, Record


class StatedLengths(Record, frozen=True):
    """Classes, as the least and greatest places before any tie, and a row for each bloc."""

    classes: Annotated[tuple[tuple[Index, Index], ...], Meta(min_length=1)]
    probabilities: tuple[Numbers, ...]


class Shortest(Record, frozen=True):
    """k outcomes of the shortest class, on which the components have rank k modulo the prime."""

    prime: Modulus
    outcomes: tuple[Indices, ...]
