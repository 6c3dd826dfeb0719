"""Four components on four alternatives: only ours have projectors that fit the distribution.

The projectors of independent components span a 3-space of the 4×4 matrices modulo I. The unknown
is its Plücker vector ω, which meets linear equations and the Plücker quadrics.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations, product
from math import gcd
from typing import Any

import numpy as np
from flint import fmpq_mat, fmpz_mat, nmod_mat
from numpy.typing import NDArray

from plident.certificate.parsing import require
from plident.certificate.spans import Projectors
from plident.checker.claim import Claim, probability
from plident.checker.spans import doubles
from plident.checker.spans.corank import System, next_degree, require_spanned
from plident.checker.spans.field import Field
from plident.checker.spans.prefixes import Factors, skew_equations

Array = NDArray[Any]  # of Python's integers, or of residues in doubles

_UNITS = np.eye(4, dtype=int).astype(object)
_ONES = _UNITS.sum(axis=0)
_COORDINATES = np.eye(15, dtype=int).astype(object)
_TRIPLES = np.array(list(combinations(range(15), 3)))
_KNOWN = 91 + 11 + 5  # cubes from the surface and of the points, and one for each tangent
_MOST_VARIABLES = 120  # the linear equations leave 115, unless the mixture is special
_PAIRS = 9  # each gives 13 linear forms, so together they reach all the variables
_QUADRICS = 1_000  # at a time; a pair has 958 independent ones
_MULTIPLIERS = 9
_EXACT_WORK = 400  # of checking the known solutions, for each squared bit of a coefficient


def check_projectors(evidence: Projectors, claim: Claim) -> None:
    require((claim.m, claim.k) == (4, 4), "Projectors need 4 alternatives and 4 components")
    require(claim.is_full, "Projectors need full rankings")
    field = Field(evidence.prime, claim.on_work)
    require(fmpz_mat(claim.worths).det() != 0, "The worths are not independent")
    skew = System((6,), {(1,): skew_equations(Factors(field, claim, 3))})
    require_spanned(field, skew, (1,), 0, "skew equations")  # so a rival's worths have rank 3 or 4
    first, equations = linear_equations(claim)
    field.spend(_EXACT_WORK * np.abs(equations).max().bit_length() ** 2)
    _check_known(field, claim, first, equations)
    found = cubic_corank(field, equations)
    require(found == _KNOWN, f"The projectors' equations have corank {found}, and not {_KNOWN}")


def wedge(a: Array, b: Array, c: Array) -> Array:
    """The 3×3 minors of three vectors, along the last axis."""
    i, j, k = _TRIPLES.T
    turns = ((i, j, k), (j, k, i), (k, i, j))
    minors = (a[..., x] * (b[..., y] * c[..., z] - b[..., z] * c[..., y]) for x, y, z in turns)
    return np.asarray(sum(minors))


def projectors(worths: Sequence[Any]) -> list[Array]:
    """Multiples of three of the Y_r = c_r·θ_rᵀ. All four sum to I."""
    duals = (_kernel([*worths[:r], *worths[r + 1 :]])[0] for r in range(3))
    return [_modulo_identity(np.outer(c, worths[r])) for r, c in enumerate(duals)]


def nilpotents(normal: Array) -> list[Array]:
    """A basis of F(n), the matrices n·yᵀ with n·y = 0."""
    return [_modulo_identity(np.outer(normal, y)) for y in _kernel([normal])]


def linear_equations(claim: Claim) -> tuple[Array, Array]:
    """The first places z, and linear forms that vanish on the ω of any mixture like the claim's."""
    rankings = np.array(list(permutations(range(4))))
    orders = rankings.tolist()
    table = fmpq_mat([[probability(row, order) for order in orders] for row in claim.worths])
    chances = (fmpq_mat([claim.weights]) * table).numer_denom()[0].entries()
    # For each place, a row for each ranking, with its probability under the alternative there.
    leader, second = (
        _UNITS[rankings[:, place]] * np.array([[int(p)] for p in chances], object)
        for place in (0, 1)
    )
    first, places, rows = leader.sum(axis=0), rankings.argsort(), [_commuting()]

    def add(i: int, u: Array, total: Array, slack: Array) -> None:
        """These two traceless matrices are dependent on the span, so their wedge contracts it."""
        one, other = np.outer(u, total) - np.outer(first, _UNITS[i]), np.outer(slack, total)
        rows.append(wedge(_COORDINATES, one.ravel()[:15], other.ravel()[:15]))

    for i in range(4):
        add(i, second[places[:, i] == 0].sum(axis=0), _ONES - _UNITS[i], _UNITS[i])
    for i, j in combinations(range(4), 2):
        ahead = leader[places[:, i] < places[:, j]].sum(axis=0)
        add(i, ahead, _UNITS[i] + _UNITS[j], _UNITS[i] - _UNITS[j])
    return first, np.array([_primitive(row) for row in np.vstack(rows)])


@cache
def _commuting() -> Array:
    """Σ [Y₁, Y₂] ⊗ Y₃ = 0, over the cyclic orders."""
    basis = np.eye(16, dtype=int).reshape(16, 4, 4)
    forms = np.zeros((16, 15, len(_TRIPLES)), int)
    for column, (i, j, k) in enumerate(_TRIPLES):
        for a, b, c in ((i, j, k), (j, k, i), (k, i, j)):
            forms[:, c, column] += (basis[a] @ basis[b] - basis[b] @ basis[a]).ravel()
    return forms.reshape(-1, len(_TRIPLES)).astype(object)


def _check_known(field: Field, claim: Claim, first: Array, equations: Array) -> None:
    """Eleven points, five tangents and the surface V give 107 independent kernel vectors."""
    exact = fmpz_mat(equations.tolist())
    vertices = [[_UNITS[j] - (j != i) * _UNITS[i] for j in range(4)] for i in range(4)]
    known = [wedge(*projectors(worths)) for worths in (claim.worths, list(_UNITS), *vertices)]
    for normal in (*_UNITS, _ONES):
        a, b, c = nilpotents(normal)
        moves = np.vstack([wedge(_COORDINATES, x, y) for x, y in ((a, b), (b, c), (c, a))])
        known += [wedge(a, b, c), _tangent(exact, moves, wedge(a, b, c))]
    # F(n) is quartic in n, so on the plane n·z = 0 it spans at most 15 dimensions.
    plane = np.array(_kernel([first]))
    lattice = (point for point in product(range(5), repeat=3) if sum(point) == 4)
    known += [wedge(*nilpotents(np.array(point, object) @ plane)) for point in lattice]

    rows = [_primitive(row).tolist() for row in known]
    values = exact * fmpz_mat(rows).transpose()
    require(values.is_zero(), "A known point fails the linear equations")
    rank = field.rank(field.matrix(rows, len(_TRIPLES)))
    require(rank == 11 + 5 + 15, "The known solutions are not independent")


def _tangent(equations: fmpz_mat, moves: Array, point: Array) -> Array:
    """A combination of the moves that meets the equations, and is not along the point if any is."""
    allowed = _kernel((equations * fmpz_mat(moves.tolist()).transpose()).tolist())
    tangents = (combination @ moves for combination in allowed)
    return next((t for t in tangents if fmpz_mat([t.tolist(), point.tolist()]).rank() == 2), point)


def cubic_corank(field: Field, equations: Array) -> int:
    """At least the corank in degree 3, since only some of the true relations are used."""
    random = np.random.RandomState(0)  # any choices are sound, and almost any are enough
    variables = doubles.kernel(field, (equations % field.prime).astype(float))
    size = variables.shape[1]
    require(size <= _MOST_VARIABLES, "The linear equations leave too many variables")
    products = _quadratic_classes(field, variables, random)
    require(products.shape[2] <= _MOST_VARIABLES, "The quadrics leave too many dimensions")

    # If a few linear forms x generate degree 2, then the x·(degree 2) span degree 3.
    forms = random.randint(field.prime, size=(_MULTIPLIERS, size)).astype(float)
    maps = doubles.multiplied(field, forms, products).transpose(1, 0, 2)
    unreached = doubles.kernel(field, np.vstack(list(maps)))
    require(unreached.size == 0, "The multipliers do not generate the quadratic forms")
    exact = [field.matrix(each.astype(int).tolist(), products.shape[2]) for each in maps]
    return int(next_degree(field, exact)[0].ncols())


def _quadratic_classes(field: Field, variables: Array, random: np.random.RandomState) -> Array:
    """The class of each product of two new variables, modulo some Plücker quadrics.

    These are Σ ± ω(a, b, x_s)·ω(the other three x). The forms ω(a, b, ·) of a few pairs are made
    the variables, so each pair brings in few products, and removes most of them again.
    """
    a, b, *x = random.randint(2**10, size=(6, _QUADRICS, 15)).astype(float)  # so minors are exact
    leading = np.vstack([wedge(a[n], b[n], np.eye(15)) for n in range(_PAIRS)])
    variables = _in_echelon(field, leading, variables)

    def linear(minors: Array) -> Array:
        return doubles.multiplied(field, doubles.reduced(field, minors), variables)

    right = np.stack([linear((-1) ** s * wedge(*x[:s], *x[s + 1 :])) for s in range(4)], axis=1)
    vectors, classes = np.stack(x, axis=1), np.zeros((0, 0))
    for forms in np.split(linear(leading), _PAIRS):
        classes = _modulo(field, classes, doubles.multiplied(field, vectors, forms), right)
    # Quadrics with a pair of their own each, for any relation that those few pairs miss.
    rest = slice(_PAIRS, _PAIRS + _MOST_VARIABLES)
    left = np.stack([linear(wedge(a[rest], b[rest], each[rest])) for each in x], axis=1)
    return np.asarray(_modulo(field, classes, left, right[rest])[_numbers(variables.shape[1])])


def _in_echelon(field: Field, leading: Array, variables: Array) -> Array:
    """A basis of the same columns, whose coordinates are the first independent leading forms."""
    forms = doubles.multiplied(field, doubles.reduced(field, leading), variables)
    rows = np.vstack([forms, variables]).T.astype(int).tolist()
    echelon, _ = nmod_mat(rows, field.prime).rref()
    return np.array([list(map(int, row)) for row in echelon.tolist()], float).T[len(forms) :]


def _numbers(size: int) -> Array:
    """Of the products of two variables: those with the first, then with the second, and so on."""
    i, j = np.triu_indices(size)
    numbers = np.empty((size, size), int)
    numbers[i, j] = numbers[j, i] = np.arange(len(i))
    return numbers


def _modulo(field: Field, classes: Array, left: Array, right: Array) -> Array:
    """The classes of the first products, modulo each Σ_s left_s·right_s too. New ones may join."""
    used = np.flatnonzero(left.any(axis=(0, 1)))
    numbers = _numbers(left.shape[2])
    width = numbers[used].max(initial=len(classes) - 1) + 1
    count = min(len(left), classes.shape[1] + width - len(classes))  # more would add nothing
    quadrics = np.zeros((width, count))
    for i in used:  # each sum has at most eight products
        quadrics[numbers[i]] += np.einsum("qs,qsj->jq", left[:count, :, i], right[:count])
    on_old, on_new = np.vsplit(quadrics, [len(classes)])
    met = on_old.any(axis=1)
    on_classes = doubles.multiplied(field, doubles.reduced(field, on_old[met]).T, classes[met])
    kernel = doubles.kernel(field, np.hstack([on_classes, doubles.reduced(field, on_new).T]))
    old, new = np.vsplit(kernel, [classes.shape[1]])
    return np.vstack([doubles.multiplied(field, classes, old), new])


def _modulo_identity(matrix: Array) -> Array:
    return np.asarray((matrix - matrix[3, 3] * _UNITS).ravel()[:15])


def _kernel(rows: Sequence[Any]) -> list[Array]:
    """Over the rationals, as vectors of coprime integers."""
    basis, nullity = fmpz_mat([list(row) for row in rows]).nullspace()
    return [_primitive(column) for column in basis.transpose().tolist()[:nullity]]


def _primitive(vector: Any) -> Array:
    entries = [int(entry) for entry in vector]
    common = gcd(*entries) or 1
    return np.array([entry // common for entry in entries], object)
