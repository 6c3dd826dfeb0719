"""Theorem 2: four distinct components have independent moments, so 2-PL is identifiable."""

from collections.abc import Iterable, Sequence
from itertools import permutations

import sympy

from plident.certificate.limits import MAX_ALTERNATIVES
from plident.errors import InputError
from plident.theorems.cases import case_analysis
from plident.theorems.matrices import (
    Component,
    as_components,
    as_parameter,
    probability,
    ranking_matrix,
)
from plident.theorems.moments import CYCLIC, FIRST, TOP_TWO, classify
from plident.theorems.steps import Fact, Proof, Step, Table, identity, nonzero
from plident.theorems.symbolic import Value, as_fraction, as_value, determinant, equal, vandermonde


def theorem_2(
    k: int = 2, m: int | None = None, components: Iterable[Iterable[object]] | None = None
) -> Proof:
    """Replay Theorem 2 for m ≥ 4 alternatives. Given four components, name their case too."""
    if k != 2:
        raise InputError(f"Theorem 2 is about k = 2. For k = {k}, prove the conjecture.")
    columns = None if components is None else as_components(components)
    if m is None:
        m = len(columns[0]) if columns else 4
    if not 4 <= m <= MAX_ALTERNATIVES:
        raise InputError(f"Theorem 2 needs m from 4 to {MAX_ALTERNATIVES:,}, not {m}.")
    parameters = {"m": m, "components": as_parameter(columns, m)}
    example, tables = _example(columns) if columns else ([], {})
    steps = [
        Step(
            "lemma-1",
            "Lemma 1: two different mixtures of two components with one distribution would give "
            "four distinct components whose columns of F are dependent.",
        ),
        Step("four", "Four distinct components stay distinct on some four alternatives."),
        _moments(),
        *_printed_case(),
        *case_analysis(),
        _zero_worths(),
        *example,
    ]
    claim = f"Theorem 2. Mixtures of 2 Plackett-Luce models on {m} alternatives are identifiable."
    return Proof("theorem-2", claim, parameters, steps, tables)


def _moments() -> Step:
    t = sympy.symbols("theta1:5")
    on_simplex = {t[3]: 1 - sum(t[:3])}

    def fact(subject: str, moments: Sequence[tuple[int, ...]], stated: list[sympy.Expr]) -> Fact:
        sums = [sum(probability(t, order) for order in _rankings_from(start)) for start in moments]
        found = as_value(sums).xreplace(on_simplex)

        def agrees(value: Value) -> bool:
            return equal(found, value.reshape(1, len(value)).xreplace(on_simplex))

        return Fact(subject, sympy.ImmutableMatrix(len(stated) // 4, 4, stated), agrees)

    top_two = [t[i] * t[j] / (1 - t[i]) for i, j in TOP_TWO]
    cyclic = [t[h] * t[i] * t[j] / ((1 - t[h]) * (t[j] + t[last])) for h, i, j, last in CYCLIC]
    return Step(
        "moments",
        "Each of the 20 moments is a sum of rows of F.",
        [
            fact(r"\Pr(i\text{ first})", FIRST, list(t)),
            fact(r"\Pr(i{\succ}j{\succ}\text{others})", TOP_TWO, top_two),
            fact(r"\Pr(\text{cyclic ranking})", CYCLIC, cyclic),
        ],
    )


def _rankings_from(start: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [order for order in permutations(range(4)) if order[: len(start)] == start]


def _printed_case() -> list[Step]:
    """Case 1.1 as the paper prints it: the worth b of a2 is p·e + q, where e is that of a1."""
    p, q, x, c = sympy.symbols("p q x c")
    e, t = sympy.symbols("e1:5"), sympy.symbols("t1:5")
    b = p * x + q
    theta = [x, b, c, 1 - x - b - c]
    moments = sympy.Matrix([probability(theta, start) for start in [(), (0,), (1, 0), (0, 1)]])
    basis = sympy.Matrix([1, x, 1 / (1 - b), 1 / (1 - x)])
    transform = sympy.ImmutableMatrix(
        [[1, 0, 0, 0], [0, 1, 0, 0], [-1 / p, -1, (1 - q) / p, 0], [-(p + q), -p, 0, p + q]]
    )
    g = sympy.Poly(sympy.cancel((1 - b) * (1 - x) * basis.dot(t)), x)
    coefficients = sympy.Matrix(g.all_coeffs()).jacobian(t)
    starred = [[row.xreplace({x: point}) for point in e] for row in basis]
    poles = sympy.prod((1 - p * point - q) * (1 - point) for point in e)
    return [
        Step("printed", "The paper's Case 1.1: b = p·e + q, with p ≠ 0, q ≠ 1 and p + q ≠ 0, 1."),
        Step(
            "printed/factorisation",
            "The four moments of the paper's Table 1 are T*·F*, and det T* = (1 − q)(p + q)/p.",
            [
                Fact("T^*", transform, lambda value: equal(value * basis, moments)),
                identity(r"\det T^*", transform.det(), (1 - q) * (p + q) / p),
            ],
        ),
        Step(
            "printed/degree",
            "The polynomial g has degree 3 and the coefficients C·t, with det C = p²(1 − p − q).",
            [
                identity(r"\deg g", g.degree(), 3),
                identity(r"\det C", coefficients.det(), p**2 * (1 - p - q)),
            ],
        ),
        Step("printed/roots", "A cubic that is not 0 cannot have four roots, so F* has rank 4."),
        Step(
            "printed/determinant",
            "Directly, det F* is a multiple of the Vandermonde product.",
            [
                identity(
                    r"\det F^*", determinant(starred), p**2 * (1 - p - q) * vandermonde(e) / poles
                )
            ],
        ),
    ]


def _zero_worths() -> Step:
    # With a4 always last, the other three are ranked as if it were not there.
    rankings = ranking_matrix([(2 * e, 5 - e, 5 - e) for e in range(1, 5)]).matrix
    weights = as_value([sympy.Rational(tenths, 10) for tenths in (2, -7, 8, -3)])
    return Step(
        "zero-worths",
        "If a worth may be 0, as in the paper's Definition 1, the theorem is false: the components "
        "(e, (1 − e)/2, (1 − e)/2, 0) at e = 1/5, 2/5, 3/5, 4/5 are dependent.",
        [Fact("c", weights, lambda value: any(value) and not any(rankings * value.T))],
    )


def _example(components: Sequence[Component]) -> tuple[list[Step], dict[str, Table]]:
    case = classify(components)
    rows = [[as_fraction(entry) for entry in row] for row in case.minor.matrix.tolist()]
    table = Table(
        "Four moments of the given components that form a minor other than 0",
        ("moment", *(f"component {r}" for r in range(1, 5))),
        [(label, *row) for label, row in zip(case.minor.labels, rows, strict=True)],
    )
    among = ", ".join(str(i + 1) for i in case.alternatives)
    step = Step(
        "given",
        f"On alternatives {among}, the given components are {case.name}. "
        "The minor M of four of their moments is not 0.",
        [nonzero(r"\det M", determinant(case.minor.matrix.tolist()), case.determinant)],
    )
    return [step], {"minor": table}
