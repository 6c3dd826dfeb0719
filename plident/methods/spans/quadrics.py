"""Full rankings past Kruskal's range: choose the block and the tables of the proof by quadrics."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb, factorial
from random import Random
from typing import NamedTuple

from plident.algebra.modular import PRIME
from plident.certificate.spans import Quadrics
from plident.checker.spans.quadrics import check_block, check_minors
from plident.methods.case import Case, Finding
from plident.methods.spans.trial import passes

Block = tuple[int, ...]


class Plan(NamedTuple):
    size: int  # of the block
    degree: int
    most: int  # general components that this settles
    tries: int  # blocks whose minors are worth testing, when ties spoil the first


# The checker's limit of work sets the 64.
PLANS = (Plan(3, 2, 3, 56), Plan(4, 2, 15, 15), Plan(5, 2, 64, 2), Plan(4, 3, 18, 1))
MOST_MERGED = 6  # alternatives of the merged ranking, whose orders are all listed


def reaches(m: int, k: int, places: int) -> bool:
    """Whether this method decides almost every mixture of this size."""
    return places >= m - 1 and bool(_plans(m, k))


def quadrics(case: Case) -> Iterator[Finding]:
    """Prove uniqueness from the span of the components' distributions on one block."""
    m, k = case.mixture.m, case.mixture.k
    random = case.random()
    for plan in _plans(m, k):
        blocks = list(combinations(range(m), plan.size))
        random.shuffle(blocks)
        spanning = (block for block in blocks if passes(case, check_block, block))
        for block in islice(spanning, plan.tries):
            parts = _parts(block, k, random)
            if passes(case, check_minors, block, parts, plan.degree):
                yield Finding(Quadrics(block, parts, plan.degree, PRIME))
                return


def _plans(m: int, k: int) -> list[Plan]:
    def serves(plan: Plan) -> bool:
        merged = m - plan.size + 1
        return 2 <= merged <= MOST_MERGED and k <= min(plan.most, factorial(merged))

    return list(filter(serves, PLANS))


def _parts(block: Block, k: int, random: Random) -> tuple[Block, ...]:
    """All parts of a small block. Of a large one, enough for the rank with some to spare."""
    parts = [part for size in range(2, len(block)) for part in combinations(block, size)]
    random.shuffle(parts)
    taken, minors = [], 0
    for part in parts:
        taken.append(part)
        minors += comb(factorial(len(part)), 2) * comb(factorial(len(block) - len(part) + 1), 2)
        if minors >= 1.1 * comb(k, 2) + 400:
            break
    return tuple(sorted(taken))
