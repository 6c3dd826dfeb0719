"""Sums over all m! rankings, sharing no code with plident."""

from collections import Counter
from fractions import Fraction
from itertools import permutations


def distribution(weights, components, top=None):
    result = Counter()
    for weight, component in zip(weights, components, strict=True):
        worths = [Fraction(worth) for worth in component]
        for ranking in permutations(range(len(worths))):
            chance = Fraction(weight)
            for place, alternative in enumerate(ranking):
                chance *= worths[alternative] / sum(worths[a] for a in ranking[place:])
            result[ranking[:top]] += chance
    return dict(result)


def rank(components, top=None):
    rows = [list(distribution([1], [component], top).values()) for component in components]
    count = 0
    while rows:
        pivot = rows.pop()
        column = next((j for j, entry in enumerate(pivot) if entry), None)
        if column is not None:
            count += 1
            scales = [row[column] / pivot[column] for row in rows]
            rows = [
                [x - scale * y for x, y in zip(row, pivot, strict=True)]
                for row, scale in zip(rows, scales, strict=True)
            ]
    return count


def assert_rivals(first, second, top=None):
    """Both are pairs of weights and components."""
    for weights, _ in (first, second):
        assert all(Fraction(weight) > 0 for weight in weights)
        assert sum(map(Fraction, weights)) == 1
    assert not set(map(tuple, first[1])) & set(map(tuple, second[1]))
    assert distribution(*first, top) == distribution(*second, top)
