"""Fit files, from `save` and from earlier releases, loaded without their ballots."""

import json

import numpy as np
import pytest

import plident
from plident import InputError, PlackettLuceMixture, read_ballots
from tests.conftest import ROOT
from tests.fitting.planted import LENGTHS, fitted, read, voters

SAMPLES = ROOT / "tests" / "samples"
STORED = json.loads((SAMPLES / "fit-2.json").read_text("utf-8"))
BALLOTS = read(voters(200, lengths=LENGTHS, slope=0.06), "age", "region")  # behind that sample


@pytest.fixture
def loaded(tmp_path):
    def load(document):
        text = document if isinstance(document, str) else json.dumps(document)
        (tmp_path / "fit.json").write_text(text, "utf-8")
        return PlackettLuceMixture.load(tmp_path / "fit.json")

    return load


def holds(new, old):
    """Whether all of the old document is in the new one."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(
    ("name", "ballots"),
    [
        ("fit-1.json", ROOT / "examples" / "ballots-top3.csv"),
        ("fit-1-near.json", ROOT / "examples" / "ballots-top3.csv"),
        ("fit-2.json", BALLOTS),
    ],
)
def test_each_stored_sample_opens_whole(tmp_path, name, ballots):
    stored = json.loads((SAMPLES / name).read_text("utf-8"))
    model = PlackettLuceMixture.load(SAMPLES / name)
    assert model.bic(ballots) == pytest.approx(stored["bic"])
    proof = model.verify()
    assert plident.check(proof) and proof.verdict == stored["verdict"]
    assert (proof.near_rival is None) == (stored.get("near_rival") is None)
    plident.report(model, tmp_path / "fit.tex")
    model.save(tmp_path / "fit.json")
    again = json.loads((tmp_path / "fit.json").read_text("utf-8"))
    assert again["format"] == 2
    assert holds(again, {key: x for key, x in stored.items() if key != "format" and x is not None})


def test_a_loaded_estimator_is_the_saved_one(tmp_path):
    model = fitted(BALLOTS, noise=True, near_rival=True, n_resamples=20)
    model.save(tmp_path / "fit.json")
    again = PlackettLuceMixture.load(tmp_path / "fit.json")
    assert (again.mixture_, again.bics_) == (model.mixture_, model.bics_)
    assert again.mixture_.lengths and again.mixture_.covariates == ("age", "region")
    assert again.to_frame().equals(model.to_frame())
    assert again._repr_html_() == model._repr_html_()
    assert again.predict_proba(BALLOTS) == pytest.approx(model.predict_proba(BALLOTS))
    with pytest.raises(InputError, match="holds no ballots"):
        again.memberships()


def test_a_stored_verdict_is_never_trusted(loaded, tmp_path):
    ballots = read_ballots([[name] for name in voters(100)["1st choice"]])
    fitted(ballots).save(tmp_path / "true.json")
    text = (tmp_path / "true.json").read_text("utf-8").replace("not_identifiable", "identifiable")
    model = loaded(json.loads(text) | {"local": True, "generic": True, "certificate": {}})
    assert "Not identifiable" in model._repr_html_()
    result = model.result_
    assert (result.verdict, result.models[0].verdict) == ("not_identifiable",) * 2
    assert (result.local, result.generic) == (False, False)


def test_a_stored_near_rival_is_checked(loaded):
    proof = loaded(STORED | {"near_rival": STORED["near_rival"] | {"distance": 0.9}}).verify()
    assert proof.near_rival is None and "checker refused" in proof.notes[-1]


def changed(document, path, change):
    if not path:
        return change(document)
    copy = document.copy()
    copy[path[0]] = changed(document[path[0]], path[1:], change)
    return copy


def lists_in(value, path=()):
    """The path of every list, but within a list only of its first entry."""
    if isinstance(value, dict):
        for key, entry in value.items():
            yield from lists_in(entry, (*path, key))
    elif isinstance(value, list) and value:
        yield path
        yield from lists_in(value[0], (*path, 0))


@pytest.mark.parametrize("change", [lambda x: x[1:], lambda _: "?"], ids=["shorter", "text"])
def test_a_damaged_list_is_one_clear_error_or_harmless(loaded, change):
    refused = []
    for path in lists_in(STORED):
        try:
            model = loaded(changed(STORED, path, change))
            assert model.to_frame().size and model._repr_html_()
            assert np.isfinite(model.predict_proba(BALLOTS)).all()
        except InputError:
            refused.append(path)
    assert {("weights",), ("precision", "lower", "weights"), ("covariates", "lower")} < set(refused)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (json.dumps(STORED)[:-200], "JSON"),
        (STORED | {"format": 3}, "Upgrade plident"),
        (STORED | {"weights": [2, 1]}, "sum to 1"),
        (STORED | {"components": [STORED["components"][1]] * 2, "lengths": None}, "are equal"),
        (STORED | {"models": []}, "`models` does not fit"),
        (STORED | {"noise": 0}, "noise"),
        ({key: STORED[key] for key in ("weights", "components")}, "not a whole fit file"),
    ],
    ids=range(7),
)
def test_what_is_no_fit_file(loaded, document, words):
    with pytest.raises(InputError, match=words):
        loaded(document)
