"""What each method hands to the checker."""

from typing import Annotated, Literal

from msgspec import Meta

from plident.certificate.base import BaseEvidence
from plident.certificate.limits import MAX_BITS
from plident.certificate.pieces import AcrossTasks, Extension
from plident.certificate.proofs import Parameters
from plident.certificate.records import (
    Index,
    Indices,
    Integer,
    Modulus,
    Number,
    Numbers,
    Record,
    Triple,
)
from plident.certificate.spans import Span

Bits = Annotated[int, Meta(ge=64, le=MAX_BITS)]

# What became of one candidate solution of the pencil or the cubic.
Fate = Literal["given", "complex", "not_positive", "inconsistent", "differs", "open"]


class Single(BaseEvidence, frozen=True, tag="single"):
    """One component: its first-place probabilities are its worths."""


class Factor(Record, frozen=True):
    """A lower bound on a Kruskal rank, and the rankings that show it (rank 2 needs none)."""

    rank: Index
    rankings: tuple[Indices, ...]


class Kruskal(BaseEvidence, frozen=True, tag="kruskal"):
    """Two blocks, disjoint or the first inside the second, and the factors that they give."""

    blocks: tuple[Indices, Indices]
    prime: Modulus
    factors: tuple[Factor, Factor, Factor]


class Independence(BaseEvidence, frozen=True, tag="independence"):
    """For each component, the (alternative, constant) pairs of its separating function."""

    functions: tuple[tuple[tuple[Index, Number], ...], ...]


class Quartic(Record, frozen=True):
    """An equation on three worths: a coefficient for each of their orders, lexicographically."""

    triple: Triple
    coefficients: tuple[Integer, Integer, Integer, Integer, Integer, Integer]


class Chain(Record, frozen=True):
    """Start from one equation, then take its resultant with each (equation, in variable)."""

    start: Index
    steps: Annotated[tuple[tuple[Index, Index], ...], Meta(max_length=2)]


class Ratio(Record, frozen=True):
    """The only positive values of one worth, given those before it."""

    alternative: Index
    chains: tuple[Chain, ...]
    roots: Numbers


class Flattening(BaseEvidence, frozen=True, tag="flattening"):
    """Equations that every component of a rival meets, solved with the base's worth set to 1."""

    base: Index
    equations: Annotated[tuple[Quartic, ...], Meta(max_length=40)]
    ratios: tuple[Ratio, Ratio, Ratio, Ratio]
    strays: bool = False  # ties bring solutions that are no components


class Pencil(BaseEvidence, frozen=True, tag="pencil"):
    """The five planes that could hold a rival on this triple, told apart by a linear form."""

    triple: Triple
    form: Triple
    bits: Bits
    candidates: tuple[Fate, ...]


class Cubic(BaseEvidence, frozen=True, tag="cubic"):
    """The binary cubic Σ c_j·s^j·t^(3−j) in the direction (s, t, −s−t), and its distinct roots."""

    coefficients: tuple[Integer, Integer, Integer, Integer]
    bits: Bits
    candidates: tuple[Fate, ...]


# The methods that prove uniqueness from one ballot. Each also serves on a subset.
Uniqueness = Single | Kruskal | Independence | Flattening | Pencil | Cubic | Span


class Subset(Record, frozen=True, tag="subset", tag_field="piece"):
    """The mixture on some alternatives of a task is identifiable from its first `top` places."""

    task: Indices  # all that the task offers
    alternatives: Indices
    top: Annotated[int, Meta(ge=1, le=10**6)]
    evidence: Uniqueness


Piece = Subset | AcrossTasks | Extension


class Pieces(BaseEvidence, frozen=True, tag="pieces"):
    """Pieces that are glued in this order, and together fix every ratio of worths."""

    pieces: tuple[Piece, ...]


class Guarantee(BaseEvidence, frozen=True, tag="guarantee"):
    """The design identifies every mixture of this size, as `generic` proves."""


class Dimension(BaseEvidence, frozen=True, tag="dimension"):
    """A rival on the continuum that `local` proves."""


class Search(BaseEvidence, frozen=True, tag="search"):
    """A rival that was found numerically and then proved."""


class Kernel(BaseEvidence, frozen=True, tag="kernel"):
    """A rival with the same components, and these chances of each class of length."""

    probabilities: tuple[Numbers, ...]


class Unproved(BaseEvidence, frozen=True, tag="none"):
    """No verdict. These fields are evidence only, and the checker does not vouch for them."""

    timed_out: bool = False
    starts: Index = 0
    returned: Index = 0  # the starts that ended at the given mixture
    numerical_rival: Parameters | None = None
    residual: Number | None = None


Evidence = Uniqueness | Pieces | Guarantee | Dimension | Search | Kernel | Unproved
