"""Events and their Jacobian, for components in which groups of alternatives are tied.

A component is a point x = weight × worths, with one entry for each group, and a word lists the
group in each observed place. A mixture gives each event the probability Σ ψ(x), where ψ(x) is
the sum of the component's worths times its probability of the event.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plident.certificate.design import Event
from plident.model.probability import probability

Word = tuple[int, ...]
Groups = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Equations:
    """The probabilities of some events, over any field: modulo a prime, or in balls."""

    sizes: Sequence[int]
    events: Sequence[Event]

    def evaluate(self, x: Sequence[Any]) -> tuple[list[Any], list[list[Any]]]:
        """The probabilities and their Jacobian, at the components laid end to end in x."""
        points = split(x, len(self.sizes))
        totals = [sum(n * entry for n, entry in zip(self.sizes, p, strict=True)) for p in points]
        values, jacobian = [], []
        for event in self.events:
            terms = [self._term(event, p, total) for p, total in zip(points, totals, strict=True)]
            values.append(sum(value for value, _ in terms))
            jacobian.append([entry for _, gradient in terms for entry in gradient])
        return values, jacobian

    def _term(self, event: Event, x: Sequence[Any], total: Any) -> tuple[Any, list[Any]]:
        """ψ and its gradient. An alternative's exposure is Σ 1/(what is left) while it is left."""
        value, rate = total, 1 / total
        slopes = [size * rate for size in self.sizes]
        for answer in event:
            offered = range(len(x)) if answer.offered is None else answer.offered
            unranked = {group: self.sizes[group] for group in offered}
            remaining = total if answer.offered is None else sum(x[i] for i in offered)
            value *= probability(x, answer.order, remaining)
            exposure: Any = 0
            for group in answer.order:
                exposure += 1 / remaining
                slopes[group] += 1 / x[group] - exposure
                remaining -= x[group]
                unranked[group] -= 1
            for group, count in unranked.items():
                slopes[group] -= count * exposure
        return value, [value * slope for slope in slopes]


def event_work(events: Sequence[Event], m: int) -> int:
    """The alternatives on offer, over all the answers."""
    return sum(len(answer.offered or range(m)) for event in events for answer in event)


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
