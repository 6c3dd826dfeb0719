"""Full rankings with m = 6 and k = 7, 8: the flattening shows 6 of the k directions on a block.

The unknowns are a symmetric matrix D, which holds the k − 6 unseen ones, and a form ω that bounds
their number. docs/theory/unseen.md has the proof.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations
from math import comb

from flint import nmod_mat

from plident.certificate.parsing import require
from plident.certificate.spans import Unseen
from plident.checker.claim import Claim, ratios, require_distinct
from plident.checker.spans.corank import Equation, System, require_spanned
from plident.checker.spans.field import Field
from plident.checker.spans.quadrics import Table, check_minors, distributions, split

Vector = Sequence[int]  # with an entry for each order of the block

_ORDERS = [order[::-1] for order in permutations(range(4))]  # as `distributions` lists them
_ENTRIES = list(combinations_with_replacement(range(len(_ORDERS)), 2))  # of D
_SEEN = 6


def check_unseen(evidence: Unseen, claim: Claim) -> None:
    block, field = evidence.block, Field(evidence.prime, claim.on_work)
    require(claim.is_full, "Unseen directions need full rankings")
    require((claim.m, claim.k) in ((6, 7), (6, 8)), "Unseen directions need m = 6 and k = 7 or 8")
    require(len(block) == 4, "Unseen directions need a block of 4")
    require_distinct(block, claim.m, "A block's alternative")
    inner, merged = split(claim, block, range(claim.m))
    different = {ratios(row, [(0, 1, 2)]) for row in merged}
    require(len(different) == claim.k, "Two components are equal once the block is merged")
    check_minors(field, claim, block, _parts(block), 2)

    weights = [field.ratio(int(weight.p), int(weight.q)) for weight in claim.weights]
    masses = (
        [w * x for w, x in zip(weights, row, strict=True)] for row in distributions(field, merged)
    )
    by_order = field.matrix(distributions(field, inner), claim.k).transpose()
    check_only_span(field, field.product(field.matrix(masses, claim.k), by_order), claim.k)


def check_only_span(field: Field, table: nmod_mat, k: int) -> None:
    """Every D of a rival's span is one of ours. The table has a row for each merged ranking."""
    # This rank is the largest possible, so the normals are those of the rational table.
    require(field.rank(table) == _SEEN, "The flattening has rank less than 6")
    seen, normals = _rows(table), _rows(field.kernel(table).transpose())
    linear = [*(_form(u, v) for u, v in combinations_with_replacement(normals, 2)), *minors()]
    basis = field.kernel(field.matrix(linear, len(_ENTRIES)))
    unseen = [  # X = normals·D·seenᵀ, whose entries are linear forms in D's coordinates
        _rows(field.product(field.matrix((_form(u, v) for v in seen), len(_ENTRIES)), basis))
        for u in normals
    ]
    rank, ours = k - _SEEN, 13 - k  # X's greatest rank, and the least dimension of our D
    system = System(
        (basis.ncols(), comb(_SEEN, rank)), {(1, 1): _wedges(unseen, basis.ncols(), rank)}
    )
    known = ours * comb(_SEEN, rank) - rank * comb(_SEEN, rank + 1)
    require_spanned(field, system, (1, 1), known, "equations of the unseen directions")


def minors() -> Iterator[list[int]]:
    """The 2×2 minors of the merging tables, as forms that vanish on x·xᵀ for a component's x."""
    for part in _parts(range(4)):
        cells: dict[tuple[int, ...], dict[tuple[int, ...], list[int]]] = defaultdict(dict)
        for n, order in enumerate(_ORDERS):
            inner = tuple(i for i in order if i in part)
            merged = tuple(-1 if i in part else i for i in order if i not in inner[1:])
            cells[inner].setdefault(merged, [0] * len(_ORDERS))[n] = 1
        for upper, lower in combinations(cells.values(), 2):
            for a, b in combinations(upper, 2):
                terms = zip(_form(upper[a], lower[b]), _form(upper[b], lower[a]), strict=True)
                yield [one - other for one, other in terms]


def _wedges(unseen: list[Table], size: int, rank: int) -> Iterator[Equation]:
    """x∧ω = 0 for each row x of X. Some ω ≠ 0 solves these if X has at most this rank."""
    omega = {part: n for n, part in enumerate(combinations(range(_SEEN), rank), start=size)}
    for row in unseen:
        for columns in combinations(range(_SEEN), rank + 1):
            yield {
                (n, omega[columns[:place] + columns[place + 1 :]]): (-1) ** place * c
                for place, column in enumerate(columns)
                for n, c in enumerate(row[column])
            }


def _parts(block: Sequence[int]) -> list[tuple[int, ...]]:
    return [*combinations(block, 2), *combinations(block, 3)]


def _form(u: Vector, v: Vector) -> list[int]:
    """uᵀ·D·v, where the unknowns are D's upper triangle, with its diagonal halved."""
    return [u[i] * v[j] + u[j] * v[i] for i, j in _ENTRIES]


def _rows(matrix: nmod_mat) -> Table:
    return [[int(entry) for entry in row] for row in matrix.tolist()]
