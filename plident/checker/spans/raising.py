"""The corank rule's step from one degree to the next, for quotients of thousands of dimensions.

As in Janet's bases, each basis element is a product y·b, and is multiplied only by the variables
up to y. For a later x, x·(y·b) is y·(x·b). That leaves few products and few relations among them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plident.certificate.parsing import within_limit
from plident.checker.spans import doubles
from plident.checker.spans.doubles import Doubles, Solved
from plident.checker.spans.field import Field

MAX_PRODUCTS = 3_500  # that span one degree, which bounds the memory

Indices = NDArray[np.intp]


class _Quotient(NamedTuple):
    """One degree, spanned by products x·b, later variables first. The free ones are its basis."""

    variables: Indices  # the x of each product
    factors: Indices  # and its b, in the basis of the degree below
    relations: Solved
    times: Callable[[int], NDArray[np.floating]]  # a row for x times each basis element below

    def swapped(self, x: int, products: Indices) -> Iterator[tuple[int, NDArray[np.bool], Doubles]]:
        """For each y before x: which of these products are y·b, and their x·b."""
        for y in range(x):
            if (chosen := self.variables[products] == y).any():
                yield y, chosen, self.times(x)[self.factors[products[chosen]]].astype(float)


def raised_corank(
    field: Field, rows: Iterable[Sequence[int]], width: int, count: int, degree: int, least: int
) -> int:
    """From the Macaulay matrix of degree 1 in the last `count` variables, which change fastest."""
    variables, factors = _products([width // count] * count)
    matrix = np.array(list(field.counted(rows, width)), float).reshape(-1, count)
    # Any invertible change of variables keeps the corank. After a random one, few are in a basis.
    change = np.triu(np.random.RandomState(0).randint(field.prime, size=(count, count)), 1)
    matrix = doubles.multiplied(field, matrix, change.astype(float), plus=matrix)
    relations = doubles.solve(field, matrix.reshape(-1, width)[:, factors * count + variables])
    basis = relations.basis()
    quotient = _Quotient(variables, factors, relations, lambda x: basis[variables == x])
    for reached in range(2, degree + 1):
        quotient = _next(field, quotient, count, least if reached == degree else 0)
    return len(quotient.relations.free)


def _products(counts: list[int]) -> tuple[Indices, Indices]:
    """Each variable x times the first counts[x] elements of a basis."""
    within_limit(sum(counts), MAX_PRODUCTS, "The number of products in one degree")
    pairs = [(x, b) for x in reversed(range(len(counts))) for b in range(counts[x])]
    variables, factors = np.array(pairs, np.intp).reshape(-1, 2).T
    return variables, factors


def _next(field: Field, low: _Quotient, count: int, least: int) -> _Quotient:
    """The next degree. No more relations are taken once its dimension is down to `least`."""
    bound, free, values = low.relations
    counts = [int(np.sum(low.variables[free] >= x)) for x in range(count)]
    variables, factors = _products(counts)

    # A product y·b that is not in the basis can be multiplied by x in two ways, which must agree.
    relations = doubles.solve(field, np.zeros((0, len(variables))))
    for x in range(count):
        if len(relations.free) <= least:
            break
        for y, chosen, by_x in low.swapped(x, bound):
            terms = {x: doubles.reduced(field, -values[chosen]), y: by_x}
            relations = doubles.extended(field, relations, _in_products(field, low, counts, terms))

    @cache
    def times(x: int) -> NDArray[np.float32]:
        result = np.empty((len(free), len(relations.free)), np.float32)  # exact below 2²⁴
        if counts[x]:
            result[: counts[x]] = relations.basis()[variables == x]
        for y, chosen, by_x in low.swapped(x, free):
            forms = _in_products(field, low, counts, {y: by_x})
            result[chosen] = doubles.substituted(field, forms, relations)
        return result

    return _Quotient(variables, factors, relations, times)


def _in_products(
    field: Field, low: _Quotient, counts: list[int], terms: dict[int, Doubles]
) -> Doubles:
    """Σ x·terms[x] in the products that span the next degree, for rows of elements of `low`."""
    result = np.zeros((len(terms[max(terms)]), sum(counts)))
    while terms:
        x = max(terms)
        elements, first = terms.pop(x), sum(counts[x + 1 :])
        result[:, first : first + counts[x]] = elements[:, : counts[x]]
        for y, chosen, by_x in low.swapped(x, low.relations.free):
            on_y = elements.compress(chosen, axis=1)
            terms[y] = doubles.multiplied(field, on_y, by_x, plus=terms.get(y, 0))
    return result
