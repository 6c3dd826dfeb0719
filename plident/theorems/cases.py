"""The whole case analysis of Theorem 2, as a tree whose leaves are all checked.

R_ij = θ_j/(1 - θ_i) is the sum of two moments. On a line θ(s), call i good if θ_i varies and
the line misses vertex i. Its pole is the s at which θ_i = 1.
"""

from collections.abc import Callable, Sequence

import sympy

from plident.theorems.matrices import Component, probability
from plident.theorems.moments import CYCLIC
from plident.theorems.steps import Fact, Step, identity, positive
from plident.theorems.symbolic import as_value, determinant, equal, increasing, vandermonde

S = sympy.Symbol("s")
POINTS = sympy.symbols("s1:5")
A, B = sympy.symbols("a b")


def case_analysis() -> list[Step]:
    """The steps that show the 20 moments of any four distinct components to have rank 4."""
    return [
        Step("cases", "The 20 moments have rank 4, by the dimension that the components span."),
        *_lines(),
        *_independent(),
        *_coplanar(),
        *_collinear(),
    ]


def _ratio(theta: Component, i: int, j: int) -> sympy.Expr:
    """R_ij, from the two moments that it is the sum of."""
    return probability(theta, [j]) + probability(theta, [i, j])


def _simplex(*three: sympy.Expr) -> list[sympy.Expr]:
    return [*three, 1 - sum(three)]


def _minor(rows: Sequence[sympy.Expr]) -> sympy.Expr:
    """The determinant of some functions of s, at as many points."""
    return determinant([[sympy.S(row).subs(S, s) for s in POINTS[: len(rows)]] for row in rows])


def _product(factor: Callable[[sympy.Expr], sympy.Expr], count: int = 4) -> sympy.Expr:
    return sympy.Mul(*map(factor, POINTS[:count]))


def _lines() -> list[Step]:
    t = sympy.symbols("theta1:4")
    u, v1, v2 = sympy.symbols("u_2 v_1 v_2")
    # θ1 reaches 1 at s = a, where θ2 is u2. Every line on which θ1 varies has this form.
    line = _simplex(1 + v1 * (S - A), u + v2 * (S - A), t[2])
    d = sympy.symbols("d1:5", positive=True)
    gaps = [d[1], d[2], d[3], d[1] + d[2], d[2] + d[3], d[1] + d[2] + d[3]]
    return [
        Step("cases/lines", "On a line of components, some row is a constant plus a simple pole."),
        Step(
            "cases/lines/ratio",
            "Two moments add up to R_ij = θ_j/(1 − θ_i).",
            [identity("R_{12}", _ratio(_simplex(*t), 0, 1), t[1] / (1 - t[0]))],
        ),
        Step(
            "cases/lines/pole",
            "Where θ_i reaches 1, R_ij has a simple pole unless θ_j is 0 there.",
            [identity("R_{12}", _ratio(line, 0, 1), -v2 / v1 - u / (v1 * (S - A)))],
        ),
        Step(
            "cases/lines/vandermonde",
            "The Vandermonde product V of increasing points is positive.",
            [positive("V", vandermonde(increasing(4)), sympy.Mul(*gaps))],
        ),
    ]


def _independent() -> list[Step]:
    points = [_simplex(*sympy.symbols(f"e{r} b{r} c{r}")) for r in range(1, 5)]
    first_places = [[probability(theta, [i]) for theta in points] for i in range(4)]
    edges = [[theta[i] - points[3][i] for theta in points[:3]] for i in range(3)]
    volume = sympy.Determinant(sympy.ImmutableMatrix(edges))
    return [
        Step("cases/independent", "Affinely independent components."),
        Step(
            "cases/independent/volume",
            "The determinant of the first-place rows is that of the tetrahedron's edges.",
            [identity(r"\det(\theta_i^r)", determinant(first_places), volume)],
        ),
    ]


def _coplanar() -> list[Step]:
    t2, t3, n2, n3, n4 = sympy.symbols("theta2 theta3 n2 n3 n4")
    # The plane θ1 = n2·θ2 + n3·θ3 + n4·θ4 is any plane that misses vertex 1.
    t1 = (n2 * t2 + n3 * t3 + n4 * (1 - t2 - t3)) / (1 + n4)
    theta = _simplex(t1, t2, t3)
    ratios = sympy.Matrix([_ratio(theta, 0, j) for j in (1, 2, 3)])
    c1, c2, x, y = sympy.symbols("c1 c2 theta_1^1 theta_1^2")
    scaled = determinant([[c1, c2], [c1 / (1 - x), c2 / (1 - y)]])
    return [
        Step("cases/coplanar", "Coplanar components that are not collinear."),
        Step(
            "cases/coplanar/kernel",
            "If the plane misses vertex i, then θ_i/(1 − θ_i) is a combination of the rows R_ij.",
            [Fact("n", as_value([n2, n3, n4]), lambda n: equal(n.dot(ratios), t1 / (1 - t1)))],
        ),
        Step(
            "cases/coplanar/constant",
            "A dependency c is proportional to c/(1 − θ_i) only if θ_i is constant on its support.",
            [identity(r"c_1c_2'-c_2c_1'", scaled, c1 * c2 * (y - x) / ((1 - x) * (1 - y)))],
        ),
        Step(
            "cases/coplanar/three",
            "On three points of a line: det[1, s, 1/(s − a)] = V/∏(s − a).",
            [
                identity(
                    r"\det[1,s,\tfrac1{s-a}]",
                    _minor([1, S, 1 / (S - A)]),
                    vandermonde(POINTS[:3]) / _product(lambda s: s - A, 3),
                )
            ],
        ),
    ]


def _collinear() -> list[Step]:
    return [
        Step("cases/collinear", "Collinear components."),
        Step(
            "cases/collinear/two-poles",
            "With two good poles: det[1, s, 1/(s − a), 1/(s − b)] = (a − b)V/∏(s − a)(s − b).",
            [
                identity(
                    r"\det[1,s,\tfrac1{s-a},\tfrac1{s-b}]",
                    _minor([1, S, 1 / (S - A), 1 / (S - B)]),
                    (A - B) * vandermonde(POINTS) / _product(lambda s: (s - A) * (s - B)),
                )
            ],
        ),
        Step("cases/collinear/one-pole", "Otherwise all good indices share one pole."),
        _rising_and_falling(),
        _through_a_vertex(),
        _through_the_centre(),
    ]


def _pole(coordinate: sympy.Expr) -> sympy.Expr:
    """Where a linear function of s reaches 1."""
    return (1 - coordinate.subs(S, 0)) / coordinate.diff(S)


def _rising_and_falling() -> Step:
    t = sympy.symbols("theta1:5", positive=True)
    up, down = sympy.symbols("v w", positive=True)
    poles = _pole(t[0] / sum(t) + up * S), _pole(t[1] / sum(t) - down * S)
    stated = ((t[1] + t[2] + t[3]) / up + (t[0] + t[2] + t[3]) / down) / sum(t)
    return Step(
        "cases/collinear/one-pole/vertex",
        "A rising and a falling coordinate have different poles.",
        [positive("a-b", poles[0] - poles[1], stated)],
    )


def _through_a_vertex() -> Step:
    w1, w2 = sympy.symbols("w1 w2", positive=True)
    difference = _pole(w1 * (1 - S)) - _pole(w2 * (1 - S))
    return Step(
        "cases/collinear/one-pole/centre",
        "On a line θ_j = w_j(1 − s) through a vertex, two poles agree only if their w_j do.",
        [identity("a-b", difference, (w1 - w2) / (w1 * w2))],
    )


def _through_the_centre() -> Step:
    def moments(vertex: int) -> list[sympy.Expr]:
        theta = [S if i == vertex else (1 - S) / 3 for i in range(4)]
        cycle = CYCLIC[(vertex + 1) % 4]
        return [probability(theta, start) for start in [(), [vertex], (cycle[0], vertex), cycle]]

    rows = [1, S, S * (1 - S) / (S + 2), (1 - S) ** 3 / (3 * (S + 2) * (2 * S + 1))]
    return Step(
        "cases/collinear/one-pole/cyclic",
        "With every w_j = 1/3, a top-two and a cyclic moment give 54V/∏(s + 2)(2s + 1).",
        [
            *(identity(f"M_{vertex + 1}(s)", moments(vertex), rows) for vertex in range(4)),
            identity(
                r"\det M_v",
                _minor(rows),
                54 * vandermonde(POINTS) / _product(lambda s: (s + 2) * (2 * s + 1)),
            ),
        ],
    )
