"""Splits of the alternatives for Kruskal's theorem: their generic and their true ranks."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, permutations
from math import comb, factorial

from plident.algebra import modular
from plident.algebra.ranks import exact_rank
from plident.errors import InputError
from plident.methods.kruskal import factor_parts
from plident.model.mixture import normalised
from plident.model.probability import probability
from plident.theorems.matrices import as_components, as_parameter

MAX_M = 1_000
MAX_LISTED = 6  # alternatives in a factor whose rankings are all listed
MAX_COLUMNS = 40
MAX_WORTHS = 4_000
MAX_SUBSETS = 20_000
MAX_RUNS = 8  # in the name of one block

Block = tuple[int, ...]
_orders = cache(factorial)


@dataclass(frozen=True)
class Split:
    """Three independent factors. Each ranks some parts: alternatives, or merged blocks of them."""

    factors: Sequence[Sequence[Block]]

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many parts each factor ranks."""
        return tuple(len(parts) for parts in self.factors)

    def __str__(self) -> str:
        def name(parts: Sequence[Block]) -> str:
            merged = [f"({_runs(part)})" for part in parts if len(part) > 1]
            single = _runs([part[0] for part in parts if len(part) == 1])
            return ",".join(filter(None, [*merged, single]))

        return " / ".join(map(name, self.factors))

    def generic_ranks(self, k: int) -> list[int]:
        """The terms min(k, n_i) of the Allman-Kruskal condition."""
        return [min(k, _orders(size)) for size in self.sizes]

    def reaches(self, k: int) -> bool:
        """Whether the Allman-Kruskal condition holds for k components."""
        return sum(self.generic_ranks(k)) >= 2 * k + 2

    def matrices(self, components: Iterable[Iterable[object]]) -> list["Factor"]:
        """The three factor matrices at these components."""
        m = len({i for parts in self.factors for part in parts for i in part})
        worths = as_parameter(as_components(components), m) or []
        if len(worths) > MAX_COLUMNS or len(worths) * m > MAX_WORTHS:
            raise InputError(
                f"True Kruskal ranks are found for up to {MAX_COLUMNS} components and "
                f"{MAX_WORTHS:,} worths. For more, `plident verify` proves lower bounds."
            )
        return [
            Factor([[sum(int(row[i]) for i in part) for part in parts] for row in worths])
            for parts in self.factors
        ]


class Factor:
    """A factor matrix, with a column for each component. A large one has only some rows."""

    def __init__(self, worths: Sequence[Sequence[int]]) -> None:
        self.k, size = len(worths), len(worths[0])
        self._has_twins = len(set(map(normalised, worths))) < self.k
        self._is_whole = size <= MAX_LISTED
        generator = random.Random(0)
        sample = (generator.sample(range(size), size) for _ in range(3 * self.k))
        rankings = list(permutations(range(size)) if self._is_whole else sample)
        self._columns = [[probability(theta, order) for order in rankings] for theta in worths]
        self._residues = [_residues(column) for column in self._columns]

    def kruskal_rank(self) -> int:
        """The largest r for which every r columns are independent."""
        return next(r for r in range(self.k, 0, -1) if self.all_independent(r))

    def all_independent(self, r: int) -> bool:
        """Whether every r columns are independent. There are none if r is above k."""
        if r > min(self.k, len(self._columns[0])) or (r > 1 and self._has_twins):
            return False
        for count, subset in enumerate(combinations(range(self.k), r)):
            if count == MAX_SUBSETS:
                raise InputError(
                    f"A Kruskal rank needs {comb(self.k, r):,} sets of columns, past the limit of "
                    f"{MAX_SUBSETS:,}. Use larger blocks or fewer components."
                )
            if not self._independent(subset):
                return False
        return True

    def _independent(self, subset: Sequence[int]) -> bool:
        if modular.rank([self._residues[r] for r in subset]) == len(subset):
            return True
        if not self._is_whole:
            raise InputError(
                f"The components may be dependent on a block of over {MAX_LISTED} alternatives, "
                "which has too many rankings to be sure. Use smaller blocks."
            )
        return exact_rank([self._columns[r] for r in subset]).value == len(subset)


def _runs(alternatives: Sequence[int]) -> str:
    """Such as "1-4,7", counted from 1."""
    runs = [
        list(run) for _, run in groupby(enumerate(alternatives), lambda pair: pair[1] - pair[0])
    ]
    ends = [(run[0][1] + 1, run[-1][1] + 1) for run in runs]
    texts = [f"{first}-{last}" if first < last else str(first) for first, last in ends]
    return ",".join(texts if len(texts) <= MAX_RUNS else [*texts[: MAX_RUNS - 2], "...", texts[-1]])


def _residues(column: Sequence[Fraction]) -> list[int]:
    try:
        return [modular.residue(entry) for entry in column]
    except ZeroDivisionError:
        return [0] * len(column)  # proves nothing, so the exact rank decides


def partition(blocks: Iterable[Iterable[int]], m: int) -> Split:
    """The split into three disjoint blocks of alternatives, which are counted from 0."""
    sets = [tuple(sorted(block)) for block in blocks]
    members = sorted(i for block in sets for i in block)
    if len(sets) != 3 or not all(sets) or members != list(range(m)):
        raise InputError(
            f"The blocks are not a partition of the {m} alternatives. "
            "Give three blocks, and put each alternative in exactly one."
        )
    return Split([[(i,) for i in block] for block in sets])


def paper_partition(m: int) -> Split:
    """The paper's blocks: two halves of the first m - 2 alternatives, and the last two."""
    half = (m - 2) // 2
    return partition([range(half), range(half, m - 2), range(m - 2, m)], m)


@cache
def best_split(m: int) -> Split:
    """The two blocks and merged ranking that reach the most components."""
    shapes = ((a, b, m + 2 - a - b) for a in range(2, m - 1) for b in range(2, min(a, m - a) + 1))
    a, b, _ = max(shapes, key=largest_k)
    return Split(factor_parts(tuple(range(a)), tuple(range(a, a + b)), m))


def largest_k(sizes: Sequence[int]) -> int:
    """The most components for which factors of these sizes meet the condition, or else 1."""
    least, middle, most = sorted(map(_orders, sizes))
    return 1 if least < 2 else min(least + middle - 2, (least + middle + most - 2) // 2)


def paper_bound(m: int) -> int | None:
    """The k of the paper's Theorem 3, which says nothing below 6 alternatives."""
    return _orders((m - 2) // 2) if m >= 6 else None
