"""A near rival: another mixture that so many voters cannot tell from the given one."""

from typing import Annotated, Literal

from msgspec import Meta

from plident.certificate.design import StatedDesign
from plident.certificate.records import Numbers, Record

MOST_DEVIANCE = 3.84  # the 95% point of chi-squared on one degree of freedom
MOST_VOTERS = 10**15

Share = Annotated[float, Meta(ge=0, le=1)]
Voters = Annotated[int, Meta(ge=1, le=MOST_VOTERS)]

# Where the deviance comes from: a fit's ballots, a sum over all outcomes, or simulated voters.
Basis = Literal["ballots", "outcomes", "simulation"]


class NearRival(Record, frozen=True, omit_defaults=True):
    """The farthest one that was found. Its component r is matched with the mixture's.

    The checker proves that it is at least `distance` away. On the basis "outcomes" it also proves
    that the deviance is at most `deviance`, and `voters_needed`. The rest is evidence only.
    """

    weights: Numbers
    components: tuple[Numbers, ...]
    distance: Share  # the earth mover's, rounded down
    deviance: Annotated[float, Meta(ge=0, le=MOST_DEVIANCE)]  # rounded up
    basis: Basis
    voters: Voters
    voters_needed: Voters  # with fewer, no test keeps both error rates below 5%
    # Over all the near rivals that were found, for each of the mixture's components:
    weight_intervals: tuple[tuple[Share, Share], ...]  # the 95% profile interval, from inside
    worth_shifts: tuple[Share, ...]  # the largest change in one of its worths
    is_finished: bool  # False if the search ran out of work
    prices: Numbers  # of the mixture's components, in the dual of the transport problem
    design: StatedDesign | None = None  # with its mixed lengths, if the certificate's has lost them
    lengths: tuple[Numbers, ...] | None = None  # each bloc's chance of each class
