"""The checker against stored certificates, whole and tampered with."""

import copy
import json
from fractions import Fraction
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plident
from plident import FalseCertificate, MalformedCertificate, Mixture
from plident.certificate.format import schema
from tests.conftest import ROOT
from tests.mixtures import TRAPS

SAMPLES = {
    path.stem.removeprefix("certificate-1-"): json.loads(path.read_text())
    for path in sorted((ROOT / "tests/samples").glob("certificate-1-*.json"))
}
RIVALS = ["isolated", "continuum", "exact", "top-1", "top-2"]
UNIQUE = ["kruskal", "independence", "flattening", "pencil", "cubic"]


def changed(name, path, value):
    """The sample with the entry at a dotted path replaced, or mapped by a function."""
    document = node = copy.deepcopy(SAMPLES[name])
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in parents:
        node = node[key]
    node[last] = value(node[last]) if callable(value) else value
    assert document != SAMPLES[name]
    return document


def numbers(weights, components):
    mixture = Mixture(weights, components)
    rows = [list(map(str, row)) for row in mixture.components]
    return {"weights": list(map(str, mixture.weights)), "components": rows}


def with_mixture(name, weights, components):
    return changed(name, "mixture", lambda old: old | numbers(weights, components))


def nudged(by):
    return lambda text: str(Fraction(text) * (1 + Fraction(by)))


def refuse(document):
    with pytest.raises(FalseCertificate):
        plident.check(document)


@pytest.mark.parametrize("name", SAMPLES)
def test_stored_certificates_of_format_1_still_check(name):
    assert plident.check(ROOT / f"tests/samples/certificate-1-{name}.json") is True
    jsonschema.validate(SAMPLES[name], schema())


def test_the_shipped_schema_is_current():
    assert json.loads(files("plident.certificate").joinpath("schema.json").read_text()) == schema()


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("verdict", ["identifiable", "not_identifiable", "undecided"]),
        ("local", [True, False, None]),
        ("generic", [True, False, None]),
    ],
)
def test_no_claim_can_be_flipped(name, key, values):
    for value in values:
        if value != SAMPLES[name][key]:
            refuse(changed(name, key, value))


@pytest.mark.parametrize("name", UNIQUE)
def test_a_proof_does_not_hold_for_fewer_places(name):
    places = SAMPLES[name]["top"] or len(SAMPLES[name]["mixture"]["alternatives"]) - 1
    document = changed(name, "top", places - 1)
    document["generic"] = document["evidence"]["generic"] = None  # so that the method is tested
    refuse(document)


@pytest.mark.parametrize(("name", "top"), [("top-1", 2), ("top-2", 3), ("top-2", None)])
def test_a_rival_does_not_hold_for_more_places(name, top):
    document = changed(name, "top", top)
    document["generic"] = document["evidence"]["generic"] = None
    refuse(document)
    document["local"] = document["evidence"]["local"] = None
    document["evidence"]["method"] = "search"
    refuse(document)


@pytest.mark.parametrize(
    ("name", "weights", "components"),
    [
        ("single", [1, 1], [(1, 1, 2), (1, 1, 6)]),
        ("kruskal", [1] * 8, [(e, *[1] * 6) for e in range(2, 10)]),
        ("independence", [1] * 4, [(e, *[1] * 6) for e in range(2, 6)]),
        ("flattening", [1] * 5, [(e, *[1] * 4) for e in range(2, 7)]),
        ("pencil", *TRAPS["isolated rival"][:2]),
        ("pencil", [1, 2, 3], [(1, 1, 2, 2), (1, 1, 5, 5), (3, 3, 1, 1)]),
        ("cubic", [34, 43], [(49, 17, 25), (91, 6, 11)]),
        ("cubic", *TRAPS["tied pair"][:2]),
        ("isolated", *TRAPS["mirror images"][:2]),
        ("exact", [5, 4, 3], TRAPS["isolated rival"][1]),
        ("undecided", [1] * 4, [(e, 1, 1, 1) for e in range(2, 6)]),
    ],
)
def test_a_proof_does_not_hold_for_a_mixture_with_the_other_verdict(name, weights, components):
    refuse(with_mixture(name, weights, components))


def test_a_cubic_with_a_rival_cannot_hide_it():
    document = changed("isolated", "rival", None) | {"verdict": "identifiable"}
    document["evidence"] |= {"rival": None, "local": None}
    refuse(document)
    document["evidence"]["candidates"] = ["given", "not_positive", "not_positive"]
    refuse(document)


def shorter(items):
    return items[:-1]


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("kruskal", "mixture.weights.0", "0"),
        ("kruskal", "mixture.weights.0", "1/0"),
        ("kruskal", "mixture.components.0.0", "-1/2"),
        ("kruskal", "mixture.components", lambda rows: [rows[0], *rows[:-1]]),
        ("kruskal", "mixture.alternatives", shorter),
        ("kruskal", "evidence.prime", 2**61 + 1),
        ("kruskal", "evidence.prime", 2),
        ("kruskal", "evidence.blocks", [[0, 1, 2], [2, 3, 4]]),
        ("kruskal", "evidence.blocks", [[0, 1, 2], [0, 1, 2]]),
        ("kruskal", "evidence.blocks", [[0, 1, 1], [3, 4, 5]]),
        ("kruskal", "evidence.blocks", [[0, 1, 7], [3, 4, 5]]),
        ("kruskal", "evidence.factors.0.rank", 7),
        ("kruskal", "evidence.factors.0.rank", 5),
        ("kruskal", "evidence.factors.0.rankings", shorter),
        ("kruskal", "evidence.factors.0.rankings", lambda rows: [rows[0], *rows[:-1]]),
        ("kruskal", "evidence.generic.sizes", [4, 4, 2]),
        ("kruskal", "evidence.generic", {"proof": "theorem"}),
        ("independence", "evidence.functions", shorter),
        ("independence", "evidence.functions.0", shorter),
        ("independence", "evidence.functions.0.0.1", "1/3"),
        ("flattening", "evidence.equations.0.coefficients.0", "1"),
        ("flattening", "evidence.equations.0.coefficients", ["0"] * 6),
        ("flattening", "evidence.equations", lambda equations: equations[:2]),
        ("flattening", "evidence.ratios.0.chains", shorter),
        ("flattening", "evidence.ratios.0.chains", []),
        ("flattening", "evidence.ratios.0.chains.0.steps", shorter),
        ("flattening", "evidence.ratios.1.roots", shorter),
        ("flattening", "evidence.ratios.3.alternative", 0),
        ("flattening", "evidence.generic.prime", 33_554_395),
        ("flattening", "evidence.generic.points", lambda points: [points[0], *points[:-1]]),
        ("flattening", "evidence.generic.outcomes", lambda rows: rows[:25]),
        ("flattening", "evidence.generic.outcomes.0", [0, 0, 1, 2]),
        ("pencil", "evidence.candidates", shorter),
        ("pencil", "evidence.form", [0, 0, 0]),
        ("pencil", "evidence.triple", [0, 1, 1]),
        ("cubic", "evidence.coefficients.0", "7"),
        ("cubic", "evidence.candidates", shorter),
        ("cubic", "evidence.generic.rival.weights.0", "1/2"),
        ("undecided", "evidence.local.rank", 15),
        ("undecided", "evidence.local.prime", 91),
        ("undecided", "evidence.local.outcomes", lambda rows: [rows[0], *rows[:-1]]),
        ("undecided", "evidence.local", None),
        ("isolated", "rival.weights.0", nudged("1e-35")),
        ("isolated", "rival.components.1.2", nudged("1e-35")),
        ("isolated", "evidence.rival.enclosure.centre.0", nudged("1e-48")),
        ("isolated", "evidence.rival.enclosure.digits", 200),
        ("isolated", "evidence.rival.extent", "continuum"),
        ("isolated", "evidence.rival.enclosure", None),
        ("isolated", "evidence.rival", None),
        ("continuum", "evidence.rival.extent", "isolated"),
        ("continuum", "evidence.rival.enclosure.fixed", []),
        ("continuum", "evidence.local.rank", 4),
        ("continuum", "evidence.local.ties.components", [0, 1, 3]),
        ("continuum", "evidence.local.ties.groups", [[0, 2], [1, 3]]),
        (
            "continuum",
            "evidence.local",
            lambda p: p | {"rank": 4, "ties": p["ties"] | {"words": p["ties"]["words"][:4]}},
        ),
        ("continuum", "rival.weights.3", "1/2"),
        ("exact", "rival.weights", lambda weights: weights[1:] + weights[:1]),
        ("exact", "evidence.rival.extent", "continuum"),
        ("exact", "evidence.method", "dimension"),
    ],
)
def test_tampered_evidence_is_refused(name, path, value):
    refuse(changed(name, path, value))


@pytest.mark.parametrize("name", RIVALS)
def test_the_mixture_reordered_is_no_rival(name):
    mixture = SAMPLES[name]["mixture"]
    document = changed(
        name, "rival", {key: mixture[key][::-1] for key in ("weights", "components")}
    )
    document["evidence"]["rival"] = {"extent": "unknown"}
    with pytest.raises(FalseCertificate, match="disguise"):
        plident.check(document)


def test_an_enclosure_of_the_mixture_itself_is_no_rival():
    mixture = SAMPLES["isolated"]["mixture"]
    weights, rows = mixture["weights"][::-1], mixture["components"][::-1]
    centre = [
        str(Fraction(w) * Fraction(x)) for w, row in zip(weights, rows, strict=True) for x in row
    ]
    document = changed("isolated", "evidence.rival.enclosure.centre", centre)
    with pytest.raises(FalseCertificate, match="disguise"):
        plident.check(document | {"rival": {"weights": weights, "components": rows}})


def test_a_rival_may_not_have_more_components():
    document = with_mixture("top-1", [1], [(1, 1, 1)]) | {"local": None, "generic": None}
    document["rival"] = numbers([1, 1], [(1, 2, 3), (3, 2, 1)])
    document["evidence"] = {"method": "search", "rival": {"extent": "unknown"}}
    with pytest.raises(FalseCertificate, match="too many"):
        plident.check(document)


@pytest.mark.parametrize(
    "text",
    [
        "not json",
        "[]",
        "{}",
        '{"a":' * 100_000,
        '{"format": ' + "9" * 100_000 + "}",
        json.dumps(SAMPLES["single"])[:-1] + ', "verdict": "undecided"}',
        json.dumps(SAMPLES["single"] | {"format": 2}),
        json.dumps(SAMPLES["single"] | {"extra": 1}),
        json.dumps(changed("single", "mixture.weights.0", "1e999999999")),
        json.dumps(changed("single", "mixture.weights.0", "1\n")),
        json.dumps(changed("single", "mixture.components", [["1/9000"] * 9000])),
        json.dumps(changed("single", "evidence.method", "trust me")),
        json.dumps(changed("pencil", "evidence.bits", 10**9)),
        json.dumps(changed("flattening", "evidence.ratios.0.chains", lambda chains: chains * 99)),
        json.dumps(changed("isolated", "evidence.rival.enclosure.digits", 2000)),
        json.dumps(changed("flattening", "evidence.equations.0.coefficients.0", "7" * 5000)),
    ],
    ids=lambda text: f"{len(text)} characters",
)
def test_malformed_and_hostile_documents_exit_with_2(cli, text):
    result = cli("check", "-", stdin=text)
    assert result.exit_code == 2
    assert result.stderr.count("\n") == 1


def test_a_false_certificate_exits_with_3(cli):
    result = cli("check", "-", stdin=json.dumps(changed("kruskal", "evidence.prime", 15)))
    assert (result.exit_code, result.stdout) == (3, "")
    assert "not prime" in result.stderr


def paths(node, prefix=""):
    items = node.items() if isinstance(node, dict) else enumerate(node[:3])
    for key, value in items:
        yield f"{prefix}{key}"
        if isinstance(value, dict | list):
            yield from paths(value, f"{prefix}{key}.")


@settings(max_examples=400)
@given(st.data(), st.sampled_from([None, 0, 1, 2, 999, "0", "1", "-1", "1e-400", [], [0], [[]]]))
def test_no_damage_crashes_the_checker_or_changes_a_verdict(data, value):
    name = data.draw(st.sampled_from(list(SAMPLES)))
    path = data.draw(st.sampled_from(list(paths(SAMPLES[name]))))
    try:
        document = changed(name, path, value)
    except AssertionError:
        return  # the entry had that value already
    try:
        plident.check(document)
    except (FalseCertificate, MalformedCertificate):
        return
    assert not path.startswith(("verdict", "rival", "mixture.weights", "mixture.components"))
