"""Top-T ballots with k ≤ m − 2: choose the sets that the proof by prefixes needs."""

from collections.abc import Iterator
from itertools import count
from math import comb, perm
from random import Random

from plident.algebra import modular
from plident.certificate.spans import Prefixes
from plident.checker.spans.prefixes import check_only_components, check_same_span
from plident.methods.case import Case, Finding
from plident.methods.spans.trial import passes

# These keep a proof within the checker's limit of work.
MOST_COMPONENTS = 45
MOST_SKEW_ALTERNATIVES = 60
MOST_RAISING_WORK = 5 * 10**9

CHAINS = 12  # rounded tables have ties, so the first sets may well fail

Chain = tuple[tuple[int, ...], ...]


def reaches(m: int, k: int, places: int) -> bool:
    """Whether this method decides almost every mixture of this size."""
    if places < 2 or k > min(m - 2, MOST_COMPONENTS):
        return False
    return places >= 3 or (m >= 2 * k and bool(_degrees(k, equations=m)))


def prefixes(case: Case) -> Iterator[Finding]:
    """Prove uniqueness from the first two to four places."""
    m, k = case.mixture.m, case.mixture.k
    if modular.rank(case.mixture.worths) < k:
        return
    random = case.random()
    for places in sorted({min(case.places, 3), min(case.places, 4)}):
        chains = _chains(m, k, places, random)
        chain = next((c for c in chains if passes(case, check_same_span, places, c)), None)
        if chain is None:
            continue
        for inside, degree in _equation_plans(m, k, places, random):
            if passes(case, check_only_components, places, inside, degree):
                yield Finding(Prefixes(places, chain, inside, degree, modular.PRIME))
                return


def _prefix_count(size: int, places: int) -> int:
    """Of `size` alternatives, without the empty prefix."""
    return sum(perm(size, length) for length in range(1, places))


def _chains(m: int, k: int, places: int, random: Random) -> Iterator[Chain]:
    """Sets from a pool that leaves k alternatives outside, and at last no sets: skew matrices."""
    least = next(size for size in count(1) if 1 + _prefix_count(size, places) >= k)
    order = list(range(m))
    for attempt in range(CHAINS):
        size = least + attempt % 2
        pool = sorted(order[: min(2 * size, m - k)])
        spare = len(pool) - size
        if spare > 0:
            starts = reversed(range(0, len(pool), spare))
            yield tuple((*pool[:start], *pool[start + spare :]) for start in starts)
        random.shuffle(order)
    if places >= 3 and m <= MOST_SKEW_ALTERNATIVES:
        yield ()


def _equation_plans(
    m: int, k: int, places: int, random: Random
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Alternatives whose prefixes give enough equations, and then more of them, with a degree."""
    enough = next(size for size in count(k + 1) if _prefix_count(size, places) >= k * k)
    first = tuple(range(min(m, enough)))
    more = tuple(sorted(random.sample(range(m), min(m, enough + 12))))
    for inside in dict.fromkeys((first, more)):
        for degree in _degrees(k, _prefix_count(len(inside), places)):
            yield inside, degree


def _degrees(k: int, equations: int) -> list[int]:
    """The degree at which general equations leave k dimensions, and the next, if affordable."""

    def left(degree: int) -> int:
        return k * comb(k + degree - 1, degree) - equations * comb(k + degree - 2, degree - 1)

    least = next(degree for degree in count(1) if left(degree) <= k)
    widest = max((left(degree) for degree in range(1, least)), default=k)
    if 3 * (k * widest) ** 3 > MOST_RAISING_WORK:
        return []
    return [least, least + 1] if k <= 8 else [least]
