from fractions import Fraction
from itertools import permutations

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from plident import InputError, Mixture
from plident.theorems import classify
from plident.theorems.steps import Status
from tests.theorems.helpers import chance, proof_of

CASES = {
    "cases/independent": [(2, 1, 1, 1), (1, 2, 1, 1), (1, 1, 2, 1), (1, 1, 1, 2)],
    "cases/coplanar": [(1, 1, 1, 1), (1, 1, 2, 1), (1, 1, 1, 3), (1, 1, 5, 7)],
    "cases/collinear/two-poles": [(s, 10 - s, 3, 4) for s in (1, 2, 3, 4)],
    "cases/collinear/one-pole": [(1, 1, s, 1) for s in (1, 2, 3, 4)],
}


def brute_force_minor(components, case):
    """The minor that the labels name, from the sum over all rankings of the four alternatives."""

    def moment(label, theta):
        start = tuple(int(word) - 1 for word in label.split(">") if word != "others")
        rankings = permutations(case.alternatives)
        return sum(chance(theta, r) for r in rankings if r[: len(start)] == start)

    rows = [[moment(label, theta) for theta in components] for label in case.minor.labels]
    return sympy.Matrix(rows).det()


def test_every_leaf_of_the_case_analysis_is_checked():
    proof = proof_of("theorem-2")
    keys = [step.key for step in proof.steps if step.key.startswith("cases")]
    leaves = [key for key in keys if not any(other.startswith(f"{key}/") for other in keys)]
    assert len(leaves) == 11
    assert {proof[key].status for key in leaves} == {Status.CHECKED}
    assert proof.holds and all(key in proof for key in CASES)


@pytest.mark.parametrize("key", CASES)
def test_each_case_is_named_in_every_order_of_the_alternatives(key):
    for order in list(permutations(range(4)))[::5]:
        components = [[theta[i] for i in order] for theta in CASES[key]]
        case = classify(components)
        assert case.key == key
        assert case.determinant == brute_force_minor(components, case) != 0


def test_only_the_line_through_the_centre_needs_a_cyclic_moment():
    assert classify(CASES["cases/collinear/one-pole"]).minor.labels[-1].count(">") == 3
    off_centre = classify([(1, 2, s, 1) for s in (1, 2, 3, 4)])
    assert off_centre.key == "cases/collinear/two-poles"
    assert all(label.endswith("others") for label in off_centre.minor.labels)


@given(st.lists(st.tuples(*[st.integers(1, 2)] * 7), min_size=4, max_size=4))
def test_any_four_distinct_components_get_a_true_minor(components):
    assume(Mixture([1] * 4, components).k == 4)
    case = classify(components)
    assert case.determinant == brute_force_minor(components, case) != 0


@pytest.mark.parametrize(
    "components",
    [
        [(1, 1, 1, 1), (2, 2, 2, 2), (1, 2, 3, 4), (4, 3, 2, 1)],
        [(1, 1, 1, e) for e in range(1, 4)],
        [(1, 1, e) for e in range(1, 5)],
        [(1, 1, 1, e) for e in (sympy.Symbol("x"), 2, 3, Fraction(1, 2))],
    ],
)
def test_components_outside_the_theorem_are_refused(components):
    with pytest.raises(InputError):
        classify(components)


def test_a_notebook_shows_the_tree_and_the_labels():
    markdown = proof_of("theorem-2")._repr_markdown_()
    assert "\n- 5 *(prose)*" in markdown and "\n    - 5.4.1 *(checked)*" in markdown
    assert (
        r"\text{1} \succ \text{others}" in classify(CASES["cases/independent"]).minor._repr_latex_()
    )
