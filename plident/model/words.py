"""Outcomes and their Jacobian, for components in which groups of alternatives are tied.

A component is a point x = weight × worths, with one entry for each group, and a word lists the
group in each observed place. A mixture gives each outcome with that word the probability
Σ ψ(x), where ψ(x) = x[first] · ∏ x[next] / (the sum of what is left).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Word = tuple[int, ...]
Groups = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Equations:
    """The probabilities of some words, over any field: modulo a prime, or in balls."""

    sizes: Sequence[int]
    words: Sequence[Word]

    def evaluate(self, x: Sequence[Any]) -> tuple[list[Any], list[list[Any]]]:
        """The probabilities and their Jacobian, at the components laid end to end in x."""
        points = split(x, len(self.sizes))
        totals = [sum(n * entry for n, entry in zip(self.sizes, p, strict=True)) for p in points]
        values, jacobian = [], []
        for word in self.words:
            terms = [self._term(word, p, total) for p, total in zip(points, totals, strict=True)]
            values.append(sum(value for value, _ in terms))
            jacobian.append([entry for _, gradient in terms for entry in gradient])
        return values, jacobian

    def _term(self, word: Word, x: Sequence[Any], remaining: Any) -> tuple[Any, list[Any]]:
        value, exposure = 1, 0
        unranked, slopes = list(self.sizes), [0] * len(x)
        for place, group in enumerate(word):
            value *= x[group]
            if place > 0:
                value, exposure = value / remaining, exposure + 1 / remaining
            slopes[group] += 1 / x[group] - exposure
            remaining -= x[group]
            unranked[group] -= 1
        return value, [value * (s - n * exposure) for s, n in zip(slopes, unranked, strict=True)]


def split(x: Sequence[Any], length: int) -> list[Sequence[Any]]:
    """The components that are laid end to end in x."""
    return [x[start : start + length] for start in range(0, len(x), length)]


def tie_groups(rows: Sequence[Sequence[object]]) -> Groups:
    """The groups of alternatives that are tied in every one of the rows."""
    groups: dict[tuple[object, ...], list[int]] = {}
    for i, column in enumerate(zip(*rows, strict=True)):
        groups.setdefault(column, []).append(i)
    return tuple(map(tuple, groups.values()))


def words_of(sizes: Sequence[int], places: int, limit: int) -> list[Word] | None:
    """Every word, or None if there are more than `limit`."""
    words: list[Word] = [()]
    for _ in range(places):
        longer: list[Word] = []
        for word in words:
            longer += [(*word, g) for g, size in enumerate(sizes) if word.count(g) < size]
            if len(longer) > limit:
                return None
        words = longer
    return words
