"""The 20 moments of the paper's GMM, and the case of Theorem 2 that four components are in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import sympy

from plident.algebra.ranks import exact_rank
from plident.errors import FalseCertificate, InputError
from plident.theorems.matrices import (
    Component,
    Components,
    LabelledMatrix,
    as_components,
    probability,
    ranking_label,
)

FIRST = [(i,) for i in range(4)]
TOP_TWO = list(permutations(range(4), 2))
CYCLIC = [tuple((start + place) % 4 for place in range(4)) for start in range(4)]
MOMENTS = [*FIRST, *TOP_TWO, *CYCLIC]  # each is the event that a ranking starts like this


@dataclass(frozen=True)
class Case:
    """Where four components fall in the proof, and a minor that shows their independence."""

    key: str  # of the step that settles the case
    name: str
    alternatives: tuple[int, ...]  # four on which the components differ
    minor: LabelledMatrix
    determinant: sympy.Expr


def _moment_matrix(columns: Sequence[Component], alternatives: Sequence[int]) -> LabelledMatrix:
    """The 20 moments of the order among four alternatives, with a column for each component."""
    restricted = [[theta[i] for i in alternatives] for theta in columns]
    rows = [[probability(theta, moment) for theta in restricted] for moment in MOMENTS]
    labels = [ranking_label(alternatives[i] for i in moment) for moment in MOMENTS]
    labels = [label if label.count(">") == 3 else f"{label}>others" for label in labels]
    return LabelledMatrix(tuple(labels), sympy.ImmutableMatrix(rows))


def classify(components: Components) -> Case:
    """Name the case of four distinct components, and find a 4×4 minor that is not zero.

    >>> case = classify([(e, 1, 1, 1) for e in (1, 2, 3, 4)])
    >>> case.name
    'collinear, through a vertex and the centre'
    >>> case.minor.labels
    ('1>others', '2>others', '2>1>others', '2>3>4>1')
    """
    columns = as_components(components)
    if len(columns) != 4 or len(columns[0]) < 4:
        raise InputError(
            f"There are {len(columns)} distinct components of {len(columns[0])} alternatives. "
            "Theorem 2 is about 4 components of at least 4 alternatives."
        )
    if not all(worth.is_Rational for theta in columns for worth in theta):
        raise InputError("The case depends on the values. Give rational worths.")
    alternatives = _telling_alternatives(columns)
    moments = _moment_matrix(columns, alternatives)
    rows = list(exact_rank(moments).rows)
    if len(rows) < 4:
        raise FalseCertificate("These components have dependent moments, against Theorem 2.")
    minor = LabelledMatrix(tuple(moments.labels[i] for i in rows), moments.matrix[rows, :])
    key, name = _case(moments.matrix[:4, :])
    return Case(key, name, alternatives, minor, minor.matrix.det())


def _telling_alternatives(components: Sequence[Component]) -> tuple[int, ...]:
    """The first alternative, and three whose ratios to it tell the components apart."""
    chosen = [0]
    for first, second in combinations(components, 2):
        differing = [i for i in range(len(first)) if first[i] * second[0] != second[i] * first[0]]
        if not differing:
            raise InputError("Two components are equal. Theorem 2 needs four distinct ones.")
        if not set(differing) & set(chosen):
            chosen.append(differing[0])
    spare = [i for i in range(4) if i not in chosen]
    return tuple(sorted([*chosen, *spare][:4]))


def _case(points: sympy.ImmutableMatrix) -> tuple[str, str]:
    dimension = exact_rank(points).lower - 1
    if dimension == 3:
        return "cases/independent", "affinely independent"
    if dimension == 2:
        return "cases/coplanar", "coplanar and not collinear"
    if len(_good_poles(points[:, 0], points[:, 1] - points[:, 0])) > 1:
        return "cases/collinear/two-poles", "collinear, with two good poles"
    return "cases/collinear/one-pole", "collinear, through a vertex and the centre"


def _good_poles(point: sympy.Matrix, direction: sympy.Matrix) -> set[sympy.Expr]:
    """Where the line's coordinate i reaches 1, unless it does so at vertex i."""
    poles = {i: (1 - point[i]) / direction[i] for i in range(4) if direction[i] != 0}
    return {s for i, s in poles.items() if point + s * direction != sympy.eye(4)[:, i]}
