"""Theorem 3: generic identifiability by Kruskal's theorem, with the paper's two gaps closed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import permutations

from plident.algebra.ranks import exact_rank
from plident.errors import InputError
from plident.theorems import lemmas, partitions
from plident.theorems.matrices import (
    Component,
    as_components,
    as_parameter,
    integer_worths,
    ranking_matrix,
)
from plident.theorems.partitions import Split, best_split, largest_k, paper_bound, paper_partition
from plident.theorems.steps import Fact, Proof, Step, Table, identity, short
from plident.theorems.symbolic import Value, as_value

MAX_K = 10**15
EXAMPLE_K, EXAMPLE_M = 8, 12  # up to here, true ranks are shown without being asked for
NAMES = {"paper": "the paper's partition", "given": "the given partition", "best": "the best split"}


def theorem_3(
    k: int | None = None,
    m: int | None = None,
    partition: Sequence[Sequence[int]] | None = None,
    components: Iterable[Iterable[object]] | None = None,
) -> Proof:
    """Replay Theorem 3, by default for 6 alternatives and as many components as the paper allows.

    The proof goes through `partition` if it is given. The true Kruskal ranks are those at
    `components`.
    """
    columns = None if components is None else as_components(components)
    if m is None:
        m = len(columns[0]) if columns else sum(map(len, partition)) if partition else 6
    count = _component_count(k, m, columns)
    splits = {"paper": paper_partition(m)} if m >= 6 else {}
    if partition is not None:
        splits["given"] = partitions.partition(partition, m)
    splits["best"] = best_split(m)
    reaching = next((name for name in splits if splits[name].reaches(count)), "best")
    used = "given" if "given" in splits else reaching
    parameters = {
        "k": k,
        "m": m,
        "partition": None if partition is None else [sorted(block) for block in partition],
        "components": as_parameter(columns, m),
    }
    tables = {}
    if columns is None and count <= EXAMPLE_K and m <= EXAMPLE_M:
        columns = as_components(_example(count, m))
        tables["parameter"] = _parameter_table(columns)
    true_ranks = [_true_ranks(splits, columns)] if columns else []
    tables |= {"splits": _splits_table(splits, count, true_ranks), "bounds": _bounds_table(m)}
    steps = [
        Step("tensor", "Three independent factors make a mixture a sum of k rank-one tensors."),
        lemmas.disjoint_blocks(5),
        _masses_gap(),
        lemmas.merging(5),
        Step(
            "any-m",
            "Both lemmas hold for every m. Two blocks and the merged ranking are independent, and "
            "together they determine the component.",
        ),
        _spanning(),
        Step(
            "generic",
            "The distributions on a block of a alternatives span all a! dimensions, so k generic "
            "ones have Kruskal rank min(k, a!).",
        ),
        _condition(used, splits[used], count),
        Step("kruskal", "Where the condition holds, Kruskal's theorem makes the mixture unique."),
        *true_ranks,
        _bounds(m),
    ]
    claim = (
        f"Theorem 3. Mixtures of {short(count)} Plackett-Luce models on {m} alternatives are "
        "generically identifiable."
    )
    worths = [integer_worths(theta) for theta in columns or []]
    details = {"count": count, "sizes": splits[used].sizes, "worths": worths}
    return Proof("theorem-3", claim, parameters, steps, tables, details)


def _component_count(k: int | None, m: int, components: Sequence[Component] | None) -> int:
    if not 4 <= m <= partitions.MAX_M:
        raise InputError(f"Theorem 3 is replayed for m from 4 to {partitions.MAX_M:,}, not {m}.")
    if components and k not in (None, len(components)):
        raise InputError(f"There are {len(components)} components, but k is {k}. Leave k out.")
    if components:
        k = len(components)
    if k is not None and not 2 <= k <= MAX_K:
        raise InputError(f"Theorem 3 is replayed for k from 2 to 10^15, not {k}.")
    return k or paper_bound(m) or 2


def _example(k: int, m: int) -> list[Component]:
    """Components without a pattern, and the same on every machine."""
    return [[pow(5, (r * m + i) ** 2, 97) + r for i in range(m)] for r in range(k)]


def _masses_gap() -> Step:
    given = (1, 2, 3, 5, 7, 11)

    def pairs(theta: Sequence[int]) -> list[object]:
        return [ranking_matrix([theta[i : i + 2]]).matrix for i in (0, 2, 4)]

    def is_unseen(other: Value) -> bool:
        return pairs(list(other)) == pairs(given) and exact_rank([given, list(other)]).value == 2

    return Step(
        "masses",
        "Disjoint blocks alone are not enough: (1, 2, 3, 5, 7, 11) and (2, 4, 3, 5, 7, 11) give "
        "one tensor on 12|34|56.",
        [Fact(r"\theta'", as_value([2, 4, 3, 5, 7, 11]), is_unseen)],
    )


@cache
def _spanning() -> Step:
    def rank(size: int) -> int:
        points = permutations([10**power for power in range(size)])
        return exact_rank(ranking_matrix(points).matrix).lower

    return Step(
        "span",
        "For a = 2, 3, 4, the a! rearrangements of (1, 10, 100, …) have independent distributions.",
        [identity(r"(\operatorname{rank}F_a)_{a=2,3,4}", [rank(a) for a in (2, 3, 4)], [2, 6, 24])],
    )


def _condition(name: str, split: Split, k: int) -> Step:
    ranks = split.generic_ranks(k)

    def is_met(value: Value) -> bool:
        return list(value) == ranks and sum(value) >= 2 * k + 2

    return Step(
        "condition",
        f"With {NAMES[name]}, of sizes {_joined(split.sizes)}, Σ min(k, n_i) = {short(sum(ranks))} "
        f"is at least 2k + 2 = {short(2 * k + 2)}.",
        [Fact(r"\bigl(\min(k,n_i)\bigr)_i", as_value(ranks), is_met)],
    )


def _true_ranks(splits: Mapping[str, Split], components: Sequence[Component]) -> Step:
    def fact(name: str) -> Fact:
        factors = splits[name].matrices(components)

        def is_exact(ranks: Value) -> bool:
            return all(
                factor.all_independent(int(r)) and not factor.all_independent(int(r) + 1)
                for factor, r in zip(factors, ranks, strict=True)
            )

        ranks = [factor.kruskal_rank() for factor in factors]
        return Fact(rf"\kappa_{{\text{{{name}}}}}", as_value(ranks), is_exact)

    return Step(
        "ranks",
        "At one parameter, the true Kruskal ranks of the factors are those in the table.",
        [fact(name) for name in splits],
    )


def _table_sizes(m: int) -> list[int]:
    return sorted({*range(4, 13), m})


def _bounds(m: int) -> Step:
    splits = [best_split(size) for size in _table_sizes(m)]

    def are_sharp(bounds: Value) -> bool:
        pairs = zip(splits, map(int, bounds), strict=True)
        return all(split.reaches(k) and not split.reaches(k + 1) for split, k in pairs)

    return Step(
        "bounds",
        "With the merged ranking, the condition holds up to the k in the table and no further.",
        [Fact(r"k_{\max}", as_value([largest_k(split.sizes) for split in splits]), are_sharp)],
    )


def _splits_table(splits: Mapping[str, Split], k: int, true_ranks: Sequence[Step]) -> Table:
    def verdict(ranks: Sequence[int]) -> str:
        total = " + ".join(short(rank) for rank in ranks)
        return f"{total}: {'met' if sum(ranks) >= 2 * k + 2 else 'not met'}"

    header = ["split", "factors", "generic ranks"]
    rows = [[name, str(split), verdict(split.generic_ranks(k))] for name, split in splits.items()]
    for step in true_ranks:
        header.append("true ranks")
        for row, fact in zip(rows, step.facts, strict=True):
            row.append(verdict([int(rank) for rank in fact.value]))
    return Table(f"The Allman-Kruskal condition, which needs {short(2 * k + 2)}", header, rows)


def _bounds_table(m: int) -> Table:
    shapes = {size: best_split(size).sizes for size in _table_sizes(m)}
    rows = [
        (size, paper_bound(size) or "none", largest_k(shape), _joined(shape))
        for size, shape in shapes.items()
    ]
    header = ("m", "the paper's k", "our k", "our factors' sizes")
    return Table("The most components that Kruskal's theorem reaches", header, rows)


def _parameter_table(components: Sequence[Component]) -> Table:
    rows = [(r, _joined(theta)) for r, theta in enumerate(components, 1)]
    return Table("The parameter for the true ranks", ("component", "worths"), rows)


def _joined(numbers: Iterable[object]) -> str:
    return ", ".join(map(str, numbers))
