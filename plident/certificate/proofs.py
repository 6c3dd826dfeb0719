"""The proofs that a certificate can carry beside its method: local, generic and of a rival.

Alternatives, components and groups are counted from 0.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from plident.certificate.design import Event
from plident.certificate.records import Index, Indices, Modulus, Numbers, Record


class Parameters(Record, frozen=True):
    """Weights and components, each summing to 1."""

    weights: Numbers
    components: tuple[Numbers, ...]


class FullRank(Record, frozen=True, tag="full_rank", tag_field="proof"):
    """Locally identifiable: the Jacobian of these outcomes has rank k·m modulo the prime."""

    prime: Modulus
    rank: Index
    events: tuple[Event, ...]


class Ties(Record, frozen=True):
    """Some components, the groups of alternatives that tie in them, and a basis of events.

    The events are those of one ballot that shows the whole design, with groups in place of
    alternatives. With no ties, they may instead be events of the design itself.
    """

    components: Indices
    groups: tuple[Indices, ...]
    events: tuple[Event, ...]

    @classmethod
    def untied(cls, m: int, k: int, events: Iterable[Event]) -> "Ties":
        """All k components, with each alternative in a group of its own."""
        return cls(tuple(range(k)), tuple((i,) for i in range(m)), tuple(events))

    @property
    def is_one_ballot(self) -> bool:
        """Whether each event is the first places of one ballot that offers everything."""
        return all(len(event) == 1 and event[0].offered is None for event in self.events)

    @property
    def depth(self) -> int:
        """The most places in one event."""
        return max((sum(len(answer.order) for answer in event) for event in self.events), default=0)


class Continuum(Record, frozen=True, tag="continuum", tag_field="proof"):
    """Not locally identifiable: the Jacobian is onto, and there are parameters to spare."""

    prime: Modulus
    rank: Index
    ties: Ties


class Disconnected(Record, frozen=True, tag="disconnected", tag_field="proof"):
    """Every mixture has a continuum of rivals: the tasks do not link all the alternatives."""


LocalProof = FullRank | Continuum | Disconnected


class Enclosure(Record, frozen=True):
    """A box that holds a rival, by Krawczyk's test.

    `centre` has weight × worth for each of the components and groups in `ties`, row by row.
    The entries in `fixed` are exact, and the others have the relative radius 10^-digits.
    """

    ties: Ties
    centre: Numbers
    fixed: Indices
    digits: Annotated[int, Meta(ge=45, le=800)]


class RivalProof(Record, frozen=True):
    """Why the rival is one. With no enclosure it is exact, and `local` is about the rival."""

    extent: Literal["isolated", "continuum", "unknown"]
    enclosure: Enclosure | None = None
    local: LocalProof | None = None


class Theorem(Record, frozen=True, tag="theorem", tag_field="proof"):
    """Every mixture is identifiable: 2k − 1 places of a task are seen, or 2k − 1 drawn tasks."""


class Threshold(Record, frozen=True, tag="threshold", tag_field="proof"):
    """Generically identifiable: k < (m − 1)!/(m − T)!, for tasks that link all alternatives."""


class KruskalBound(Record, frozen=True, tag="kruskal_bound", tag_field="proof"):
    """Generically identifiable: Σ min(k, size!) ≥ 2k + 2 for three sizes that sum to m + 2."""

    sizes: tuple[Index, Index, Index]


class Tangency(Record, frozen=True, tag="tangency", tag_field="proof"):
    """Generically identifiable: a hyperplane tangent at k points touches in isolated points.

    The hyperplane combines a basis of the gradients' kernel with the powers of `mixing`.
    """

    prime: Modulus
    points: tuple[Indices, ...]
    events: tuple[Event, ...]
    mixing: Index


class Excess(Record, frozen=True, tag="excess", tag_field="proof"):
    """Almost every mixture has rivals: k·m is more than the dimension that the outcomes span."""


class OpenSet(Record, frozen=True, tag="open_set", tag_field="proof"):
    """An open set has rivals: k·m is the number of outcomes, and two regular points agree."""

    mixture: Parameters
    local: FullRank
    rival: Parameters
    rival_proof: RivalProof


GenericProof = Theorem | Threshold | KruskalBound | Tangency | Excess | OpenSet | Disconnected


def generic_truth(proof: GenericProof | None) -> bool | None:
    """What a proof of this kind, if valid, says of generic identifiability."""
    return None if proof is None else not isinstance(proof, Excess | OpenSet | Disconnected)
