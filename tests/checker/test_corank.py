"""The corank rule, against whole Macaulay matrices and against known solutions."""

from itertools import combinations_with_replacement, product
from math import prod
from random import Random

import pytest
from flint import fmpz_mat, fmpz_mpoly_ctx

from plident import FalseCertificate, MalformedCertificate
from plident.algebra.modular import PRIME
from plident.certificate.spans import MAX_SMALL_PRIME
from plident.checker.spans.corank import System, corank, require_spanned
from plident.checker.spans.field import Field


def monomials(sizes, degrees):
    first, second = range(sizes[0]), range(sizes[0], sum(sizes))
    factors = map(combinations_with_replacement, (first, second), degrees)
    return [a + b for a, b in product(*factors)]


def whole_corank(sizes, equations, degrees):
    """Of the whole Macaulay matrix over the rationals, by multiplying polynomials."""
    ring = fmpz_mpoly_ctx.get(("x", sum(sizes)))

    def term(monomial):
        return prod(map(ring.gen, monomial), start=ring.constant(1))

    columns = [term(monomial).monoms()[0] for monomial in monomials(sizes, degrees)]
    rows = []
    for own, listed in equations.items():
        for equation in listed:
            polynomial = sum(c * term(monomial) for monomial, c in equation.items())
            for multiplier in monomials(sizes, [a - b for a, b in zip(degrees, own, strict=True)]):
                multiple = polynomial * term(multiplier)
                rows.append([multiple[powers] for powers in columns])
    return len(columns) - fmpz_mat(rows).rank()


@pytest.mark.parametrize("seed", range(40))
def test_raising_one_degree_at_a_time_gives_the_corank_of_the_whole_matrix(seed):
    random = Random(seed)
    sizes = random.randint(1, 3), random.randint(1, 4)

    def sparse(degrees):
        terms = monomials(sizes, degrees)
        return {monomial: random.choice((-2, -1, 1, 3)) for monomial in random.choices(terms, k=3)}

    kinds = [(1, 1), *random.sample([(2, 0), (0, 2), (1, 2)], random.randint(0, 2))]
    equations = {kind: [sparse(kind) for _ in range(random.randint(1, 3))] for kind in kinds}
    for degrees in ((2, 2), (2, 3), (3, 4)):
        found = corank(Field(PRIME), System(sizes, equations), degrees)
        assert found == whole_corank(sizes, equations, degrees)


@pytest.mark.parametrize("seed", range(40))
def test_raising_in_doubles_gives_the_corank_of_the_whole_matrix(seed):
    random = Random(seed)
    sizes = random.randint(1, 4), random.randint(1, 4)
    terms = monomials(sizes, (1, 1))
    listed = [
        {monomial: random.choice((-2, -1, 1, 3)) for monomial in random.choices(terms, k=3)}
        for _ in range(random.randint(1, sum(sizes)))
    ]
    for degrees in ((1, 2), (2, 3), (1, 5)):
        found = corank(Field(MAX_SMALL_PRIME), System(sizes, {(1, 1): listed}), degrees)
        assert found == whole_corank(sizes, {(1, 1): listed}, degrees)


def test_with_no_equation_every_monomial_is_left():
    assert corank(Field(7), System((2, 3), {(1, 1): []}), (1, 3)) == 2 * 10


def test_too_many_products_in_one_degree_are_refused():
    with pytest.raises(MalformedCertificate, match="number of products"):
        corank(Field(7), System((1, 84), {(1, 1): []}), (1, 2))


def quadrics_through(points):
    terms = list(combinations_with_replacement(range(len(points[0])), 2))
    kernel, nullity = fmpz_mat([[p[i] * p[j] for i, j in terms] for p in points]).nullspace()
    rows = kernel.transpose().tolist()[:nullity]
    return System((len(points[0]),), {(2,): [dict(zip(terms, row, strict=True)) for row in rows]})


POINTS = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1), (1, 2, 3, 5)]


@pytest.mark.parametrize("degree", [2, 3, 5])
def test_a_planted_solution_is_noticed_in_every_degree(degree):
    require_spanned(Field(PRIME), quadrics_through(POINTS), (degree,), 5, "quadrics")
    with pytest.raises(FalseCertificate, match="corank 6, and not 5"):
        planted = quadrics_through([*POINTS, (7, -1, 2, 4)])
        require_spanned(Field(PRIME), planted, (degree,), 5, "quadrics")


def test_more_known_vectors_than_the_kernel_holds_are_refused():
    with pytest.raises(FalseCertificate, match="corank 5, and not 6"):
        require_spanned(Field(PRIME), quadrics_through(POINTS), (2,), 6, "quadrics")


def test_an_unlucky_prime_only_raises_the_corank():
    system = System((2,), {(1,): [{(0,): 1, (1,): 2}, {(0,): 3, (1,): 13}]})
    assert [corank(Field(prime), system, (1,)) for prime in (5, 7)] == [0, 1]


def test_the_degree_must_hold_the_equations():
    with pytest.raises(FalseCertificate, match="degree is less than"):
        corank(Field(PRIME), quadrics_through(POINTS), (1,))


def test_the_modulus_must_be_prime():
    with pytest.raises(FalseCertificate, match="not prime"):
        Field(2**61 + 1)


def test_no_denominator_may_vanish():
    assert Field(7).ratio(3, 5) == 2
    with pytest.raises(FalseCertificate, match="denominator vanishes"):
        Field(7).ratio(14, 21)


def test_too_many_monomials_are_refused_before_they_are_listed():
    with pytest.raises(MalformedCertificate, match="number of monomials"):
        corank(Field(PRIME), System((200,), {(2,): []}), (2,))


def test_too_much_work_is_refused_before_it_is_done():
    field = Field(PRIME)
    matrix = field.identity(3_500, 3_500)
    with pytest.raises(MalformedCertificate, match="work of a span method"):
        field.rank(matrix)


@pytest.mark.parametrize("seed", range(20))
def test_stopping_early_never_gives_less_than_the_corank(seed):
    random, sizes = Random(seed), (3, 4)
    terms = monomials(sizes, (1, 1))
    listed = [{t: random.randint(1, 3) for t in random.sample(terms, 3)} for _ in range(6)]
    true = whole_corank(sizes, {(1, 1): listed}, (1, 4))
    for least in (0, true - 1, true, true + 3):
        found = corank(Field(MAX_SMALL_PRIME), System(sizes, {(1, 1): listed}), (1, 4), least)
        assert true <= found <= max(true, least)
