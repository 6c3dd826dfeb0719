"""The probability of an outcome over any exact field: fractions, residues, balls or symbols."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import perm, prod
from typing import Any

from plident.certificate.design import Answer, Event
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


def probability(worths: Sequence[Any], outcome: Sequence[int], total: Any = None) -> Any:
    """The Plackett-Luce probability that a ranking starts with `outcome`.

    `total` is the worth of all that is on offer, which by default is everything.
    Integer worths give a Fraction. A residue that vanishes raises ZeroDivisionError.
    """
    remaining = sum(worths) if total is None else total
    numerator = denominator = 1
    for alternative in outcome:
        numerator *= worths[alternative]
        denominator *= remaining
        remaining -= worths[alternative]
    if isinstance(numerator, int) and isinstance(denominator, int):
        return Fraction(numerator, denominator)
    return numerator / denominator


def event_probability(worths: Sequence[Any], event: Event) -> Any:
    """The probability that a voter with these worths gives all the answers."""
    return prod(probability(worths, answer.order, _on_offer(worths, answer)) for answer in event)


def mixture_probability(mixture: Mixture, event: Event) -> Fraction:
    """The probability that a voter drawn from the mixture gives all the answers."""
    terms = zip(mixture.weights, mixture.worths, strict=True)
    return sum((weight * event_probability(worths, event) for weight, worths in terms), Fraction(0))


def _on_offer(worths: Sequence[Any], answer: Answer) -> Any:
    return sum(worths) if answer.offered is None else sum(worths[i] for i in answer.offered)
