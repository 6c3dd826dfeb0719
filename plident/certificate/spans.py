"""What the span methods hand to the checker: choices only. docs/theory/spans.md has the proofs."""

from typing import Annotated

from msgspec import Meta

from plident.certificate.base import BaseEvidence
from plident.certificate.records import Indices, Modulus, Triple

MAX_SPAN_WORK = 40 * 10**9  # multiplications modulo the prime, each under a nanosecond
MAX_MONOMIALS = 10_000  # columns of a Macaulay matrix
MAX_SMALL_PRIME = 1_048_573  # the largest below 2²⁰, for which arithmetic in doubles is exact
MAX_HALVINGS = 200  # from the cube to one box

Degree = Annotated[int, Meta(ge=1, le=20)]
Sets = Annotated[tuple[Indices, ...], Meta(max_length=100)]


class Prefixes(BaseEvidence, frozen=True, tag="prefixes"):
    """A rival's worths span our space, and only our components in it meet the prefix equations.

    The first is shown by the `chain` of good sets or, if that is empty, by skew matrices. The
    equations are those of the prefixes of `inside`, multiplied up to `degree` in the worths.
    """

    places: Annotated[int, Meta(ge=2, le=8)]
    chain: Sets
    inside: Indices
    degree: Degree
    prime: Modulus


class Quadrics(BaseEvidence, frozen=True, tag="quadrics"):
    """Only our components, in their span on the `block`, make the tables of `parts` rank 1."""

    block: Annotated[Indices, Meta(max_length=8)]
    parts: Sets
    degree: Degree
    prime: Modulus


class Collinear(BaseEvidence, frozen=True, tag="collinear"):
    """On each of these triples a rival spans one known plane, and no component lies in them all."""

    triples: Annotated[tuple[Triple, ...], Meta(max_length=4)]
    prime: Modulus


class Projectors(BaseEvidence, frozen=True, tag="projectors"):
    """The span of a rival's projectors is one of a few known ones, of which only ours is valid."""

    prime: Modulus


class Peeling(BaseEvidence, frozen=True, tag="peeling"):
    """Only our components can be left alone by a skew matrix, as is seen in this `degree`."""

    degree: Annotated[int, Meta(ge=3, le=20)]
    prime: Modulus


class Unseen(BaseEvidence, frozen=True, tag="unseen"):
    """Only our span on the `block` extends what the flattening shows, and holds only ours."""

    block: Annotated[Indices, Meta(max_length=4)]
    prime: Modulus


Worth = Annotated[int, Meta(ge=1, le=10**6)]
# The checker's bounds of rounding rest on the range of these numbers.
_FLOAT = r"-?[0-9]{1,17}(\.[0-9]{1,20})?(e[-+][0-9]{2})?"
Node = Annotated[
    str, Meta(pattern=rf"^(halve [0-3]|refresh|(empty|alone)( {_FLOAT}){{1,50}})$(?!\n)")
]


class Subdivision(BaseEvidence, frozen=True, tag="subdivision"):
    """With the `padding` there are six components. Each order of the worths has a tree of boxes."""

    padding: tuple[Annotated[tuple[Worth, ...], Meta(min_length=5, max_length=5)], ...]
    trees: tuple[tuple[Node, ...], ...]


Span = Prefixes | Quadrics | Collinear | Projectors | Peeling | Unseen | Subdivision
