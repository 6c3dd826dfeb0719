import json
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plident.algebra.modular import PRIME, PRIMES
from plident.errors import InputError
from plident.exploration import span
from plident.exploration.independence import Product, span_of
from plident.exploration.pools import coprime
from tests.exploration import brute


@st.composite
def tied_components(draw):
    sizes = draw(st.sampled_from([(1, 1), (1, 2), (1, 1, 1), (2, 2), (1, 3), (1, 1, 2), (1,) * 4]))
    groups = draw(st.permutations([g for g, size in enumerate(sizes) for _ in range(size)]))
    worths = st.tuples(*[st.integers(1, 5)] * len(sizes))
    count = draw(st.integers(1, 12))
    rows = draw(st.lists(worths, min_size=count, max_size=count))
    return list(dict.fromkeys(coprime(row[g] for g in groups) for row in rows))


def value(function, basis, ranking):
    if not isinstance(function, Product):
        pairs = zip(basis, function.values, strict=True)
        return sum(Fraction(h) for start, h in pairs if ranking[: len(start)] == start)
    result, left = Fraction(1), list(ranking)
    for alternative, constant in function.factors:
        result *= (left[0] == alternative) - Fraction(constant)
        left = [other for other in left if other != alternative]
    return result


def assert_explained(points, top, result):
    if result.rank < len(points):
        first, second = result.dependency.first, result.dependency.second
        brute.assert_rivals(
            (first.weights, first.components), (second.weights, second.components), top
        )
        assert brute.rank(result.dependency.points, top) == len(result.dependency.points) - 1
        return
    assert len(result.functions) == len(points)
    chances = [brute.distribution([1], [point], top) for point in points]
    for (r, function), (s, chance) in product(enumerate(result.functions), enumerate(chances)):
        mean = sum(p * value(function, result.basis, ballot) for ballot, p in chance.items())
        own = Fraction(function.mean) if isinstance(function, Product) else 1
        assert own != 0
        assert mean == (own if r == s else 0)


@settings(max_examples=120)
@given(tied_components(), st.sampled_from([None, None, 1, 2]))
def test_the_rank_and_its_proof_agree_with_brute_force(points, top):
    result = span_of(points, top)
    assert result.rank == brute.rank(points, top)
    assert_explained(points, top, result)


def test_three_and_three_tied_alternatives_span_less_than_their_words():
    points = [(1, 1, 1, e, e, e) for e in range(1, 13)]
    assert span_of(points, None).rank == brute.rank(points) == 10


def test_one_component_equals_a_mixture_of_m():
    centre, step = (3, 5, 7, 11), 2
    star = [tuple(x + step * (i == j) for j, x in enumerate(centre)) for i in range(4)]
    pair = span_of([centre, *star], None).dependency
    assert pair.first.components == (centre,)
    assert list(map(Fraction, pair.second.weights)) == [Fraction(x, sum(centre)) for x in centre]


def test_many_alternatives_need_no_sum_over_all_rankings():
    points = [(e,) + (1,) * 20 for e in range(1, 25)]
    result = span_of(points, None)
    assert result.rank == 21
    assert len(result.dependency.first.weights) == len(result.dependency.second.weights) == 11


@pytest.mark.parametrize(
    "last",
    [[(1, 2, 3 + PRIME)], [(1, 2, prime - 3) for prime in PRIMES]],
    ids=["equal modulo the prime", "every prime divides a sum"],
)
def test_an_unlucky_prime_does_not_lower_the_rank(last):
    points = [(1, 2, 3), (2, 7, 1), (5, 3, 4), *last]
    assert span_of(points, None).rank == brute.rank(points) == len(points)


def test_a_dependency_that_is_too_long_leaves_the_rank(monkeypatch):
    monkeypatch.setattr(span, "MAX_BITS", 1)
    result = span_of([(1, 2), (1, 3), (1, 4)], None)
    assert (result.rank, result.dependency) == (2, None)


def test_too_many_components_are_refused():
    with pytest.raises(InputError, match="past the limit"):
        span_of([(e,) + (1,) * 300 for e in range(1, 400)], None)


def table(rows):
    return "[bold],B,C,D\n" + "".join(f"{row}\n" for row in rows)


def test_the_command_gives_equal_mixtures_that_verify_reads(cli):
    text = table(f"1,1,{e},{e}" for e in range(1, 7))
    document = json.loads(cli("explore", "independence", "-", "--json", stdin=text).stdout)
    assert (document["independent"], document["rank"]) == (False, 5)
    first, second = document["dependency"]
    brute.assert_rivals(*((side["weights"], side["components"]) for side in (first, second)))
    assert cli("verify", "-", stdin=json.dumps(first)).exit_code == 3


def test_short_ballots_can_lower_the_rank(cli):
    text = table(f"{e},1,1,1" for e in range(1, 5))
    full = cli("explore", "independence", "-", stdin=text).stdout
    assert full.startswith("Independent. F has rank 4")
    assert "[[bold]]" in full
    short = cli("explore", "independence", "-", "--top", 2, stdin=text).stdout
    assert short.startswith("Dependent. F has rank 3")
