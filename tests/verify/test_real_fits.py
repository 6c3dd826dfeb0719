import json

import pytest

import plident
from tests.conftest import ROOT
from tests.oracle import assert_is_rival, gap

FORMS = [("P_map.csv", "W_map.csv"), ("jsonlite.json",), ("print.txt",), ("summary.txt",)]
METHODS = {
    "apa-k2": "kruskal",
    "apa-k3": "prefixes",
    "apa-k4": "flattening",
    "german-k2": "kruskal",
    "german-k3": "pencil",
    "german-misread-k3": "pencil",
    "cars-k3": "kruskal",
    "dublin-west-k8": "kruskal",
}


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form[0])
@pytest.mark.parametrize("fit", METHODS)
def test_every_form_of_a_real_fit_is_identifiable(cli, shared, fit, form):
    result = cli("verify", *(shared / "fits" / fit / name for name in form), "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["evidence"]["method"] == METHODS[fit]
    assert cli("check", "-", stdin=result.stdout).exit_code == 0


@pytest.mark.parametrize("fit", METHODS)
def test_the_forms_of_a_fit_agree_to_their_printed_digits(shared, fit):
    mixtures = [plident.read_mixture(*(shared / "fits" / fit / n for n in form)) for form in FORMS]
    numbers = [[float(x) for row in (m.weights, *m.components) for x in row] for m in mixtures]
    for other, tolerance in zip(numbers[1:], (2e-4, 1e-6, 2e-2), strict=True):
        assert other == pytest.approx(numbers[0], abs=tolerance)


def test_five_blocs_on_five_candidates_are_identifiable(cli, shared):
    assert cli("verify", shared / "fits/apa-k5.json").exit_code == 0


def test_a_fit_beyond_the_methods_is_undecided_with_what_is_known(shared):
    result = plident.verify(plident.read_mixture(shared / "fits/apa-k10.json"))
    assert (result.verdict, result.local, result.generic) == ("undecided", True, True)
    assert result.rival is None
    assert result.evidence.starts > 0


def test_the_example_with_a_nearly_coincident_rival():
    result = plident.verify(plident.read_mixture(ROOT / "examples/three-films-k2.json"))
    assert_is_rival(result)
    assert 0.004 < gap(result) < 0.006
    assert (result.local, result.generic, result.evidence.rival.extent) == (True, False, "isolated")
