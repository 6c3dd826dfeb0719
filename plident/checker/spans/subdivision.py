"""Full rankings of five: no box of worths holds a rival's component (docs/theory/subdivision.md).

Each invertible table gives an equation N(θ) = γ·D(θ) for a component θ of weight 1/γ.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise, permutations
from math import prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mpoly_ctx
from numpy.typing import NDArray

from plident.certificate.parsing import require, within_limit
from plident.certificate.records import Indices
from plident.certificate.spans import MAX_HALVINGS, MAX_SPAN_WORK, Subdivision
from plident.checker.claim import Claim
from plident.checker.spans.bernstein import (
    CUBE,
    SHAPE,
    Floats,
    Patch,
    Sides,
    patch_on,
    position,
    slopes,
)

ORDERS = tuple(permutations(range(5)))
BOX_WORK = 400_000
REFRESH_WORK = 100_000_000
_BITS = 128  # of an inverse table, after the point
_MAX_ENTRY_BITS = 300  # and before it, so that no float overflows


class Equation(NamedTuple):
    powers: NDArray[np.int64]  # a row for each monomial in the five worths
    coefficients: NDArray[Any]  # a row for N and one for D, times 2^_BITS


class System:
    """The equations of a mixture that is padded to six components, and those six solutions."""

    def __init__(self, claim: Claim, padding: Sequence[Indices]) -> None:
        require(claim.m == 5 and claim.is_full, "Subdivision needs full rankings of 5 alternatives")
        require(claim.k + len(padding) == 6, "The padded mixture does not have 6 components")
        self.worths = (*claim.worths, *padding)
        masses = (*claim.weights, *[fmpq(1)] * len(padding))
        self.gammas = [sum(masses) / mass for mass in masses]
        self.equations: list[Equation] = []
        for triple in combinations(range(5), 3):
            claim.on_work(sum(max(row).bit_length() for row in self.worths) ** 2)
            if inverse := self._inverse_table(triple):
                self.equations.append(_equation(triple, inverse))
        require(len(self.equations) >= 5, "Fewer than 5 tables are invertible")

    def _inverse_table(self, triple: Indices) -> fmpq_mat | None:
        """(A·diag(α)·Bᵀ)⁻¹, or None."""
        inner, merged = zip(*(_numerators(row, triple) for row in self.worths), strict=True)
        a, b, middle = fmpq_mat(list(inner)), fmpq_mat(list(merged)), fmpq_mat(6, 6)
        if a.det() == 0 or b.det() == 0:
            return None
        for r, gamma in enumerate(self.gammas):
            middle[r, r] = gamma * sum(inner[r]) * sum(merged[r])
        return b.inv() * middle * a.inv().transpose()

    def patch(self, order: Indices, sides: Sides) -> Patch:
        """Every N and then every D, where the worths in this order are 1, t₁, t₁·t₂ and so on."""
        kind = float if sides == CUBE else object  # on the cube, rounding comes first
        rows = np.zeros((2, len(self.equations), prod(SHAPE)), kind)
        for index, (powers, coefficients) in enumerate(self.equations):
            of_t = np.array([powers[:, order[j:]].sum(axis=1) for j in range(1, 5)])
            cancelled = of_t - of_t.min(axis=1, keepdims=True)
            rows[:, index, np.ravel_multi_index(tuple(cancelled), SHAPE)] = coefficients
        return patch_on(sides, rows.reshape(-1, prod(SHAPE)), _BITS)

    def gammas_in(self, order: Indices, sides: Sides) -> list[float]:
        """Those of the components in the closed box."""

        def is_inside(row: Indices) -> bool:
            steps = zip(pairwise(order), map(position, sides), strict=True)
            return all(
                low * row[i] <= parts * row[j] <= (low + 1) * row[i]
                for (i, j), (low, parts) in steps
            )

        pairs = zip(self.worths, self.gammas, strict=True)
        return [int(gamma.p) / int(gamma.q) for row, gamma in pairs if is_inside(row)]


def check_subdivision(evidence: Subdivision, claim: Claim) -> None:
    require(
        len(evidence.trees) == len(ORDERS), "There is not one tree for each order of the worths"
    )
    work = sum(work_of(node) for tree in evidence.trees for node in tree)
    within_limit(work, MAX_SPAN_WORK, "The work of a subdivision")
    system = System(claim, evidence.padding)
    for order, tree in zip(ORDERS, evidence.trees, strict=False):
        claim.on_work(sum(map(work_of, tree)))
        check_tree(tree, system, order)


def work_of(node: str) -> int:
    return REFRESH_WORK if node == "refresh" else BOX_WORK


def check_tree(tree: Sequence[str], system: System, order: Indices) -> None:
    """Each node speaks of the last box that is still open."""
    boxes = [(CUBE, system.patch(order, CUBE))]
    for node in tree:
        require(boxes, "A tree goes on after its last box")
        sides, patch = boxes.pop()
        within_limit(depth(sides), MAX_HALVINGS, "The depth of a tree")
        word, *numbers = node.split()
        if word == "halve":
            boxes += halves(sides, patch, int(numbers[0]))
        elif word == "refresh":
            boxes.append((sides, system.patch(order, sides)))
        else:
            _check_leaf(word, np.array(numbers, float), patch, system.gammas_in(order, sides))
    require(not boxes, "A tree leaves a box open")


def depth(sides: Sides) -> int:
    return sum(side.bit_length() - 1 for side in sides)


def halves(sides: Sides, patch: Patch, axis: int) -> list[tuple[Sides, Patch]]:
    """The upper half and then the lower, which a stack gives back first."""
    return [
        ((*sides[:axis], 2 * sides[axis] + which, *sides[axis + 1 :]), patch.half(axis, which))
        for which in (1, 0)
    ]


def _check_leaf(word: str, numbers: Floats, patch: Patch, gammas: list[float]) -> None:
    count = len(patch.values) // 2
    expected = 2 + count if word == "empty" else 5 * count
    require(len(numbers) == expected, "A leaf has too many numbers or too few")
    if word == "empty":
        require(not gammas, "A box that is called empty holds a component")
        require(is_empty(patch, numbers), "A box is not shown to be empty")
    else:
        require(gammas, "A box lacks the component that is to be alone in it")
        require(is_alone(patch, numbers, gammas[0]), "A component is not shown to be alone")


def is_empty(patch: Patch, numbers: Floats) -> bool:
    """A solution has low ≤ γ ≤ high. But some sum of the N − γ·D is positive at both ends."""
    low, high, factors = numbers[0], numbers[1], numbers[np.newaxis, 2:]
    each = np.eye(factors.size)

    def has_positive(rows: Floats, gamma: float) -> bool:
        values, errors = patch.combined(np.hstack([rows, -gamma * rows]))
        return bool((values.min(axis=1) > errors).any())

    is_crossed = has_positive(factors, low) and has_positive(factors, high)
    return is_crossed and (low <= 1 or has_positive(each, low)) and has_positive(-each, high)


def is_alone(patch: Patch, numbers: Floats, gamma: float) -> bool:
    """In the Jacobian of five sums of the equations, the diagonal dominates each column."""
    rows = numbers.reshape(5, -1)
    values, errors = patch.combined(np.hstack([rows, -gamma * rows]))
    columns = [(slopes(values, axis), 2 * errors) for axis in range(4)]
    columns.append(patch.combined(np.hstack([0 * rows, rows])))
    for j, (entries, error) in enumerate(columns):
        others = np.delete(np.abs(entries).max(axis=1) + error, j)
        if not entries[j].min() - error[j] > 1.01 * others.sum():
            return False
    return True


def _numerators(worths: Sequence[Any], triple: Indices) -> list[list[Any]]:
    """Multiples of the distributions of the order in the triple, and of the merged ranking."""
    inner = [worths[i] for i in triple]
    merged = [sum(inner), *(worths[i] for i in range(5) if i not in triple)]
    return [[x * y * (x + y) * (x + z) for x, y, z in permutations(w)] for w in (inner, merged)]


def _equation(triple: Indices, inverse: fmpq_mat) -> Equation:
    """N = bᵀ·inverse·a and D = Σa·Σb. No term of D cancels, so it has every monomial of N."""
    entries = [[(entry * 2**_BITS).floor() for entry in row] for row in inverse.tolist()]
    largest = max(entry.bit_length() for row in entries for entry in row)
    within_limit(largest - _BITS, _MAX_ENTRY_BITS, "The number of bits in an inverse table")
    a, b = _numerators(fmpz_mpoly_ctx.get(("x", 5)).gens(), triple)
    numerator: Any = sum(b[i] * sum(entries[i][j] * a[j] for j in range(6)) for i in range(6))
    denominator = sum(a) * sum(b) * 2**_BITS
    powers = denominator.monoms()
    rows = [[int(side[monomial]) for monomial in powers] for side in (numerator, denominator)]
    return Equation(np.array(powers, np.int64), np.array(rows, object))
