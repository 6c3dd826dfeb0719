"""Kruskal's theorem on two blocks of alternatives and their quotient."""

from collections.abc import Iterator
from itertools import count, cycle, islice, permutations, product
from math import factorial
from random import Random

from plident.algebra import modular
from plident.certificate import limits
from plident.certificate.evidence import Factor, Kruskal
from plident.checker.claim import ratios
from plident.methods.case import Budget, Case, Finding
from plident.methods.kruskal_ranks import cheapest_ranks, has_kruskal_rank, independent_outcomes
from plident.model.mixture import Mixture
from plident.model.probability import probability

ATTEMPTS = 400  # rounded tables have ties, so the first blocks may well fail

Block = tuple[int, ...]
Ranking = tuple[int, ...]
Basis = dict[Ranking, list[int]]  # independent rows of a factor matrix


def kruskal(case: Case) -> Iterator[Finding]:
    """Prove uniqueness from three independent factors whose Kruskal ranks sum to 2k + 2."""
    random = case.random()
    for blocks in case.budget.limit(_splits(case.mixture.m, case.mixture.k, random)):
        if factors := _factors(case.mixture, blocks, random, case.budget):
            yield Finding(Kruskal(blocks, modular.PRIME, factors))


def factor_parts(first: Block, second: Block, m: int) -> list[list[Block]]:
    """What each of the three factors ranks: merged blocks, then single alternatives."""
    inner: list[Block] = [(i,) for i in first]
    outer: list[Block] = [(i,) for i in second if i not in first]
    others = [(i,) for i in range(m) if i not in first and i not in second]
    if set(first) < set(second):
        return [inner, [first, *outer], [second, *others]]
    return [inner, outer, [first, second, *others]]


def generic_rank(size: int, k: int) -> int:
    """The Kruskal rank of k generic components on `size` alternatives."""
    return min(k, factorial(min(size, 12)))  # 12! is past any k


def shapes(m: int, k: int) -> list[tuple[int, int, int]]:
    """The factors' sizes that reach 2k + 2 generically, those with the least work first."""
    enough = next(size for size in count(2) if factorial(size) >= k)
    sizes = range(2, enough + 4)
    triples = [(a, b, m + 2 - a - b) for a, b in product(sizes, sizes) if a + b <= m]
    ranks = {triple: [generic_rank(size, k) for size in triple] for triple in triples}
    reaching = [triple for triple in triples if sum(ranks[triple]) >= 2 * k + 2]

    def work(triple: tuple[int, int, int]) -> tuple[bool, int]:
        first, second, _ = ranks[triple]
        needs_quotient = first + second < 2 * k
        return needs_quotient, triple[0] + triple[1]

    return sorted(reaching, key=work)


def _splits(m: int, k: int, random: Random) -> Iterator[tuple[Block, Block]]:
    """Blocks of each shape in turn, disjoint and then nested, in ever new orders."""
    order, seen = list(range(m)), set()
    plans = [(a, b, nested) for nested in (False, True) for a, b, _ in shapes(m, k)]
    for a, b, nested in islice(cycle(plans), ATTEMPTS):
        second = order[: a + b - 1] if nested else order[a : a + b]
        blocks = tuple(sorted(order[:a])), tuple(sorted(second))
        if blocks not in seen:
            seen.add(blocks)
            yield blocks
        random.shuffle(order)


def _factors(
    mixture: Mixture, blocks: tuple[Block, Block], random: Random, budget: Budget
) -> tuple[Factor, Factor, Factor] | None:
    k, tables = mixture.k, []
    for parts in factor_parts(*blocks, mixture.m):
        table = [[sum(row[i] for i in part) for part in parts] for row in mixture.worths]
        if not _distinct(table):
            return None
        tables.append(table)
    bases = [_basis(table, random, budget) for table in tables[:2]]
    # Two full ranks leave 2 for the quotient, which its distinct columns already have.
    are_full = all(len(basis) == k for basis in bases)
    bases.append({} if are_full else _basis(tables[2], random, budget))
    ranks = cheapest_ranks([len(basis) for basis in bases], k)
    if ranks is None:
        return None
    factors = []
    for rank, basis in zip(ranks, bases, strict=True):
        if rank == 2:  # distinct columns show that, with no rankings
            factors.append(Factor(rank, ()))
        elif has_kruskal_rank(list(basis.values()), rank, budget):
            factors.append(Factor(rank, tuple(basis)))
        else:
            return None
    first, second, third = factors
    return first, second, third


def _distinct(table: list[list[int]]) -> bool:
    """Whether no two rows are proportional."""
    return len({ratios(row, [tuple(range(len(row)))]) for row in table}) == len(table)


def _basis(table: list[list[int]], random: Random, budget: Budget) -> Basis:
    """As many independent rows of the factor matrix as a sample of rankings shows."""
    k, size = len(table), len(table[0])
    if k * k * size > limits.MAX_FACTOR_WORK:
        return {}
    if generic_rank(size, 3 * k) < 3 * k:
        rankings = list(permutations(range(size)))
    else:
        rankings = list({tuple(random.sample(range(size), size)): 0 for _ in range(2 * k + 4)})
    return independent_outcomes(table, budget.limit(rankings), probability)
