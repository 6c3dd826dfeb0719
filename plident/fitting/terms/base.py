"""What a term of the likelihood provides.

A term owns a block of the parameters, with a column for each bloc. Its logarithm for a record is
a sum over features of that record, such as the choices in it. Between its rows and its columns a
block may have an axis of resamples, which are then all evaluated at once.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from plident.model.ballots import Floats
from plident.model.point import Point

# Both are positive and shaped like the block. The gradient is the first less the second, and
# the M step adds the logarithm of their ratio.
Tallies = tuple[Floats, Floats]


class Factor(NamedTuple):
    """A term at some parameters."""

    logs: Floats  # of each feature, in each bloc
    # From the voters of each bloc summed by feature, and the voters of each record:
    tallies: Callable[[Floats, Floats], Tallies]
    shift: Floats | None = None  # of each record's logarithm, in all blocs alike
    log_prior: Floats | float = 0.0


class Term(Protocol):
    @property
    def rows(self) -> int:
        """Of its block."""

    @property
    def features(self) -> csr_array:
        """How much of each feature each record has."""

    def free_parameters(self, k: int) -> int:
        """What it adds to the count for BIC."""

    def pack(self, point: Point) -> Floats:
        """Its block at this point."""

    def unpack(self, block: Floats, point: Point) -> Point:
        """The point, with this term's part taken from the block."""

    def normalise(self, block: Floats) -> None:
        """Fix, in place, what the likelihood does not depend on."""

    def lifted(self, point: Point, voters: float) -> Point:
        """With nothing so near 0 that it would not happen once among so many voters."""

    def at(self, block: Floats) -> Factor: ...

    def scores(self, block: Floats, posteriors: Floats) -> Floats:
        """The gradient of each record's log-probability, as records × rows × blocs."""


class Membership(Term, Protocol):
    """The term that gives a voter's chance of each bloc."""

    def weight_slopes(self, block: Floats) -> Floats:
        """The gradient of each bloc's overall weight, as blocs × rows × blocs."""


def normalise_logs(logs: Floats, axis: int) -> None:
    """Shift logarithms, in place, so that their exponentials sum to 1 along the axis."""
    logs -= np.logaddexp.reduce(logs, axis=axis, keepdims=True)
