"""Exact probabilities of rankings and of their first places."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import perm

from plident.model.mixture import Mixture

Outcome = tuple[int, ...]  # the alternatives in the observed places, best first, counted from 0


def places_seen(m: int, top: int | None) -> int:
    """How many places carry information: the last one of a full ranking carries none."""
    return m - 1 if top is None else min(top, m - 1)


def outcomes(m: int, top: int | None = None) -> Iterator[Outcome]:
    """Every order of the informative places, in lexicographic order."""
    return permutations(range(m), places_seen(m, top))


def outcome_count(m: int, top: int | None = None) -> int:
    """The number of different ballots: m! for full rankings."""
    return perm(m, places_seen(m, top))


def probability(worths: Sequence[int | Fraction], outcome: Sequence[int]) -> Fraction:
    """The Plackett-Luce probability that a ranking starts with `outcome`."""
    remaining = sum(worths)
    result = Fraction(1)
    for alternative in outcome:
        result *= Fraction(worths[alternative], remaining)
        remaining -= worths[alternative]
    return result


def mixture_probability(mixture: Mixture, outcome: Sequence[int]) -> Fraction:
    """The probability that a ranking drawn from the mixture starts with `outcome`."""
    terms = zip(mixture.weights, mixture.worths, strict=True)
    return sum((weight * probability(worths, outcome) for weight, worths in terms), Fraction(0))
