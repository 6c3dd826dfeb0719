from itertools import combinations, permutations
from math import factorial

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from plident import InputError
from plident.algebra.modular import PRIME
from plident.methods.kruskal import shapes
from plident.theorems import replay
from plident.theorems.partitions import (
    Factor,
    best_split,
    largest_k,
    paper_bound,
    paper_partition,
    partition,
)
from tests.theorems.helpers import chance, proof_of


def true_ranks(split, components):
    return [factor.kruskal_rank() for factor in split.matrices(components)]


@pytest.mark.parametrize("m", range(6, 14))
def test_the_papers_partition_reaches_its_bound_and_no_more(m):
    split, k = paper_partition(m), factorial((m - 2) // 2)
    assert split.sizes == ((m - 2) // 2, (m - 1) // 2, 2)
    assert paper_bound(m) == largest_k(split.sizes) == k
    assert split.reaches(k) and not split.reaches(k + 1)


def test_the_best_split_reaches_as_far_as_verify_does():
    bounds = [largest_k(best_split(m).sizes) for m in range(4, 11)]
    assert bounds == [2, 2, 6, 8, 24, 26, 120]
    assert all(shapes(m, k) and not shapes(m, k + 1) for m, k in enumerate(bounds, 4))


@given(st.lists(st.tuples(*[st.integers(1, 3)] * 3), min_size=2, max_size=5))
def test_true_kruskal_ranks_follow_the_definition(worths):
    columns = [[chance(theta, r) for r in permutations(range(3))] for theta in worths]
    independent = [
        r
        for r in range(1, len(columns) + 1)
        if all(sympy.Matrix(subset).rank() == r for subset in combinations(columns, r))
    ]
    assert Factor(worths).kruskal_rank() == max(independent)


def test_a_kruskal_rank_can_be_below_the_rank():
    assert Factor([(1, 1, 1), (1, 1, 2), (1, 1, 3), (1, 1, 4), (1, 2, 3)]).kruskal_rank() == 3


def test_the_prime_cannot_lower_a_true_rank():
    assert Factor([(1, 2), (1 + PRIME, 2)]).kruskal_rank() == 2
    assert Factor([(1, PRIME - 1), (1, 2)]).kruskal_rank() == 2


def test_true_ranks_fall_at_a_tie_and_need_no_listing_of_large_blocks():
    tied = [(1, 2, 3, 5, 7, 11), (2, 4, 5, 3, 1, 1)]
    assert true_ranks(partition([[0, 1], [2, 3], [4, 5]], 6), tied) == [1, 2, 2]
    wide = [[r**2 + i for i in range(40)] for r in range(1, 4)]
    assert true_ranks(best_split(40), wide) == [3, 2, 3]


def test_the_merged_block_proves_what_the_papers_partition_cannot():
    proof = proof_of("theorem-3", m=7, k=8)
    assert proof.holds and "the best split" in proof["condition"].statement
    assert [row[2] for row in proof.tables["splits"].rows] == [
        "2 + 6 + 2: not met",
        "6 + 6 + 6: met",
    ]


def test_a_partition_that_misses_the_condition_fails_that_step_alone():
    proof = replay("theorem-3", k=2, partition=[[0], [1, 2], [3, 4, 5]])
    assert [step.key for step in proof.failures] == ["condition"]


def test_a_long_partition_has_a_short_name():
    split = partition([range(0, 996, 2), range(1, 996, 2), range(996, 999)], 999)
    assert str(split) == "1,3,5,7,9,11,...,995 / 2,4,6,8,10,12,...,996 / 997-999"


@pytest.mark.parametrize(
    "blocks", [[[0, 1], [1, 2], [3, 4, 5]], [[0, 1], [2, 3, 4, 5]], [[0, 1], [2, 3, 4, 5], []]]
)
def test_blocks_must_partition_the_alternatives(blocks):
    with pytest.raises(InputError, match="not a partition"):
        partition(blocks, 6)
