"""The checker against stored certificates, whole and tampered with."""

import copy
import json
from importlib.resources import files

import jsonschema
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import plident
from plident import FalseCertificate, MalformedCertificate
from plident.certificate.design import Drawn
from plident.certificate.evidence import Factor, Kruskal
from plident.certificate.format import NamedParameters
from plident.certificate.upgrade import upgraded
from plident.checker.cell import check_cell
from plident.checker.core import check_certificate, check_near_rival
from plident.exploration.atlas import plan, settle
from tests.checker.documents import PRIME, SAMPLES, changed, edited, mixture, refuse
from tests.conftest import ROOT
from tests.mixtures import TRAPS
from tests.schema import schema

UNIQUE = ["kruskal", "independence", "flattening", "pencil", "cubic"]


@pytest.mark.parametrize("name", SAMPLES)
def test_stored_certificates_of_format_1_still_check(name):
    assert plident.check(ROOT / f"tests/samples/certificate-1-{name}.json") is True


def test_the_schema_takes_each_kind_of_proof_in_its_newest_format():
    validator = jsonschema.Draft202012Validator(schema())
    for pattern in ("certificate-*", "cell-*", "proof-*"):
        for path in ROOT.glob(f"tests/samples/{pattern}"):
            validator.validate(json.loads(json.dumps(upgraded(json.loads(path.read_bytes())))))
    validator.validate(json.loads(plident.verify([1], [[1, 2]], sample_size=9).to_json()))
    validator.validate(json.loads(msgspec.json.encode(settle(plan(3)[3]).certificate)))
    validator.validate(json.loads((ROOT / "proofs/threshold.json").read_bytes()))
    assert not validator.is_valid(SAMPLES["single"] | {"format": 3})


def test_upgrading_leaves_its_argument_as_it_was():
    document = copy.deepcopy(SAMPLES["continuum"])
    assert upgraded(document)["format"] == 3 and document == SAMPLES["continuum"]


def hand_built():
    """A mixture with rivals, and a Kruskal proof in which −1 stands for alternative 4 again."""
    numbers = mixture([15, 140, 42], [(1, 1, 1, 1, e) for e in (2, 4, 6)])["mixture"]
    true = plident.verify([1, 2, 3], [(1, 2, 3, 4, 5, 6), (6, 1, 4, 2, 5, 3), (2, 9, 1, 7, 3, 4)])
    factors = (Factor(3, ((0, 1, 2), (0, 2, 1), (2, 0, 1))), Factor(2, ()), Factor(3, ()))
    return replace(
        true,
        mixture=msgspec.convert(numbers, NamedParameters),
        design=Drawn(5, 4, 1),
        evidence=Kruskal(((0, 1, 4), (2, -1)), PRIME, factors),
        generic=None,
    )


@pytest.mark.parametrize(
    "use",
    [
        lambda certificate, _: plident.check(certificate),
        lambda certificate, _: check_certificate(certificate),
        lambda certificate, _: check_near_rival(certificate),
        lambda certificate, _: certificate._repr_html_(),
        plident.report,
    ],
)
def test_a_hand_built_certificate_gets_the_bounds_of_its_fields(use, tmp_path):
    with pytest.raises(MalformedCertificate, match="blocks"):
        use(hand_built(), tmp_path / "report.tex")
    with pytest.raises(MalformedCertificate, match="cannot hold"):
        use(replace(hand_built(), top=1j), tmp_path / "report.tex")
    assert not list(tmp_path.iterdir())


def test_a_report_is_of_the_record_that_the_checker_read(tmp_path):
    undecided = plident.verify([3, 2], [[9, 7, 4, 2, 1], [1, 3, 8, 5, 6]], offer=2)
    plident.report(replace(undecided, verdict="undecided"), tmp_path / "report.tex")
    assert "No other mixture" not in (tmp_path / "report.tex").read_text(encoding="utf-8")


def test_a_hand_built_cell_gets_the_bounds_of_its_fields():
    with pytest.raises(MalformedCertificate, match="k_from"):
        check_cell(replace(settle(plan(3)[0]).certificate, k_from=-1))


def test_a_near_rival_is_checked_alone_too():
    near = json.loads((ROOT / "tests/samples/certificate-2-near.json").read_bytes())
    with pytest.raises(FalseCertificate, match="so far away"):
        check_near_rival(edited(near, {"near_rival.distance": 0.9}))


def test_the_shipped_schema_is_current():
    assert (
        json.loads(files("plident.certificate").joinpath("schema.json").read_text("utf-8"))
        == schema()
    )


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
    refuse(edited(SAMPLES[name], mixture(weights, components)))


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
        json.dumps(SAMPLES["single"] | {"format": 4}),
        json.dumps(SAMPLES["single"])[:-1] + ', "proof": ' + '{"proof":' * 600 + "1" + "}" * 601,
        json.dumps(SAMPLES["single"] | {"extra": 1}),
        json.dumps(changed("single", "mixture.weights.0", "1e999999999")),
        json.dumps(changed("single", "mixture.weights.0", "1\n")),
        json.dumps(changed("single", "mixture.components", [["1/9000"] * 9000])),
        json.dumps(changed("single", "evidence.method", "trust me")),
        json.dumps(changed("pencil", "evidence.bits", 10**9)),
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


STORED = [
    json.loads(path.read_text("utf-8")) for path in sorted(ROOT.glob("tests/samples/certificate-*"))
]


@settings(max_examples=400)
@given(st.data(), st.sampled_from([None, 0, 1, 2, 999, "0", "1", "-1", "1e-400", [], [0], [[]]]))
def test_no_damage_crashes_the_checker_or_changes_a_verdict(data, value):
    stored = STORED[data.draw(st.sampled_from(range(len(STORED))))]
    path = data.draw(st.sampled_from(list(paths(stored))))
    document = edited(stored, {path: value})
    if document == stored:
        return
    try:
        plident.check(document)
    except (FalseCertificate, MalformedCertificate):
        return
    assert not path.startswith(("verdict", "rival", "mixture.weights", "mixture.components"))
