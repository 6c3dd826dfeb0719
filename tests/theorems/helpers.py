"""Brute force that shares no code with plident, and replays that the tests share."""

from fractions import Fraction
from functools import cache
from itertools import permutations

from plident.theorems import replay

proof_of = cache(replay)


def chance(theta, ranking):
    result = Fraction(1)
    for place, alternative in enumerate(ranking):
        if place < len(ranking) - 1:  # the last is certain, even if its worth is 0
            result *= Fraction(theta[alternative]) / sum(theta[i] for i in ranking[place:])
    return result


def distribution(weights, components):
    rankings = permutations(range(len(components[0])))
    pairs = list(zip(weights, components, strict=True))
    return [sum(weight * chance(theta, ranking) for weight, theta in pairs) for ranking in rankings]


def same_distribution(first, second):
    one, other = (distribution(side.weights, side.components) for side in (first, second))
    return one == other
