"""One changed coefficient fails, in a step and in a stored record."""

import json
import re
from copy import deepcopy
from pathlib import Path

import pytest
import sympy

from plident import FalseCertificate, MalformedCertificate
from plident.theorems import records, theorem1
from plident.theorems.steps import Status, Step, positive
from tests.theorems.helpers import proof_of

SAMPLE = Path(__file__).parent.parent / "samples" / "proof-1.json"
SMALL = {
    "theorem-1": {"k": 2},
    "theorem-2": {"components": tuple((1, 1, 1, e) for e in range(1, 5))},
    "theorem-3": {},
    "conjecture": {"k": 2},
    "threshold": {"m": 4, "top": 3},
}


def changes(value):
    """The value with each one of its numbers raised by 1, or each one of its symbols doubled."""
    if isinstance(value, sympy.MatrixBase):
        for index, entry in enumerate(value):
            for changed in changes(entry):
                entries = [*value[:index], changed, *value[index + 1 :]]
                yield sympy.ImmutableMatrix(*value.shape, entries)
    elif value.is_Atom:
        yield value + 1 if value.is_Number else 2 * value
    else:
        for index, argument in enumerate(value.args):
            for changed in changes(argument):
                yield value.func(*value.args[:index], changed, *value.args[index + 1 :])


@pytest.mark.parametrize("theorem", SMALL)
def test_a_changed_coefficient_fails_each_checked_step(theorem):
    proof = proof_of(theorem, **SMALL[theorem])
    assert proof.holds
    for step in proof.steps:
        for fact in step.facts:
            wrong = list(changes(fact.value))
            assert wrong and not any(map(fact.test, wrong)), (step.key, fact.subject)


def test_a_true_identity_with_an_unproved_sign_fails():
    x, y = sympy.symbols("x y", positive=True)
    assert Step("s", "", [positive("x", x + y, x + y)]).status is Status.CHECKED
    assert Step("s", "", [positive("x", x - y, x - y)]).status is Status.FAILED
    assert Step("s", "").status is Status.PROSE


def test_a_wrong_formula_in_the_source_gives_status_3(cli, monkeypatch, tmp_path):
    right = theorem1.equation_2
    monkeypatch.setattr(theorem1, "equation_2", lambda e, k: [2 * e, *right(e, k)[1:]])
    record, report = tmp_path / "proof.json", tmp_path / "proof.tex"
    result = cli("prove", "theorem-1", "--k", 2, "--certificate", record, "--report", report)
    assert result.exit_code == 3 and result.stdout.startswith("Not proved. Step 2 fails")
    source = report.read_text("utf-8")
    assert "{Equation (2).}{FAILED}" in source and "proves nothing" in source
    assert cli("check", record).exit_code == 3


@pytest.mark.parametrize("theorem", SMALL)
def test_every_changed_digit_of_a_record_is_refused(theorem, monkeypatch):
    proof = proof_of(theorem, **SMALL[theorem])
    document = records.to_document(proof)
    monkeypatch.setattr(records, "replay", lambda *_, **__: proof)
    monkeypatch.setattr(records, "to_document", lambda _: document)
    assert "Replayed" in records.recheck(document)
    steps = json.dumps(document["steps"], ensure_ascii=False)
    for digit in re.finditer(r"\d", steps):
        changed = f"{steps[: digit.start()]}{(int(digit[0]) + 1) % 10}{steps[digit.end() :]}"
        with pytest.raises(FalseCertificate, match="differs"):
            records.recheck(document | {"steps": json.loads(changed)})


def test_the_stored_sample_of_format_1_is_valid(cli):
    result = cli("check", SAMPLE)
    assert result.exit_code == 0 and result.stdout.startswith("Valid. Theorem 1.")


def test_the_stored_sample_of_format_2_is_valid():
    document = json.loads(SAMPLE.with_name("proof-2.json").read_text(encoding="utf-8"))
    assert records.recheck(document).endswith("3 argued in prose, 1 cited.")
    with pytest.raises(FalseCertificate, match="claim"):
        records.recheck(document | {"parameters": {"m": 4, "top": 3}})


@pytest.mark.parametrize(
    ("path", "value", "error"),
    [
        (("steps", 0, "status"), "checked", FalseCertificate),
        (("steps", 1, "facts"), [], FalseCertificate),
        (("steps", 2, "facts", 1, "value"), "1/3", FalseCertificate),
        (("steps",), [], FalseCertificate),
        (("claim",), "Every mixture is identifiable.", FalseCertificate),
        (("holds",), False, FalseCertificate),
        (("parameters", "m"), 2, FalseCertificate),
        (("parameters", "m"), 4, MalformedCertificate),
        (("parameters", "k"), 10**9, MalformedCertificate),
        (("parameters", "k"), "2", MalformedCertificate),
        (("parameters", "partition"), [[0]], MalformedCertificate),
        (("theorem",), "theorem-4", MalformedCertificate),
        (("format",), 3, MalformedCertificate),
        (("extra",), 1, MalformedCertificate),
    ],
)
def test_an_altered_record_is_refused(path, value, error):
    document = target = json.loads(SAMPLE.read_text(encoding="utf-8"))
    for key in path[:-1]:
        target = target[key]
    target[path[-1]] = value
    with pytest.raises(error):
        records.recheck(document)


def test_text_in_a_record_is_never_evaluated(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    document = records.to_document(proof_of("theorem-2", **SMALL["theorem-2"]))
    hostile = deepcopy(document)
    hostile["parameters"]["components"][0][0] = code
    with pytest.raises(MalformedCertificate):
        records.recheck(hostile)
    assert not list(tmp_path.iterdir())
