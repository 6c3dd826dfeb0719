"""What reports/ and proofs/ hold is what the code gives today. `make reports` rebuilds it."""

import json
import re
from hashlib import sha256
from pathlib import Path

import pytest

import plident
from plident.certificate.parsing import convert, parse_document
from plident.reporting.latex import verdict_report
from plident.reporting.latex.proof import proof_report
from plident.theorems.records import THEOREMS, to_json
from tests.reports.test_fits import command_in
from tests.theorems.helpers import proof_of

ROOT = Path(__file__).parent.parent.parent
STALE = "stale: run `make reports`"


def stored(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("theorem", THEOREMS)
def test_records_and_sources_of_the_theorems_are_fresh(theorem):
    proof = proof_of(theorem)
    assert proof.holds
    assert stored(f"proofs/{theorem}.json") == to_json(proof), STALE
    assert stored(f"reports/{theorem}.tex") == proof_report(proof), STALE


@pytest.mark.parametrize("theorem", THEOREMS)
def test_a_report_shows_every_step_with_its_true_status(theorem):
    proof = proof_of(theorem)
    shown = re.findall(r"^\\step\{([\d.]+)\}.*\{(.*)\}$", proof_report(proof), re.MULTILINE)
    labels = {
        "checked": "checked by machine",
        "prose": "argued in prose",
        "cited": "cited, not proved here",
    }
    assert shown == [(proof.number(step.key), labels[step.status]) for step in proof.steps]


@pytest.mark.parametrize(
    ("example", "verdict"),
    [("apa-k4.csv", "identifiable"), ("three-films-k2.json", "not_identifiable")],
)
def test_reports_of_the_examples_are_fresh(example, verdict):
    # The search may differ in its last digits between machines, so the certificate is stored.
    name = f"reports/{Path(example).stem}"
    certificate = convert(parse_document(stored(f"{name}.json")), plident.Certificate)
    plident.check(certificate)
    numbers = certificate.mixture
    judged = plident.Mixture(numbers.weights, numbers.components, numbers.alternatives)
    assert judged == plident.read_mixture(ROOT / "examples" / example), STALE
    assert certificate.verdict == verdict
    assert stored(f"{name}.tex") == verdict_report(certificate), STALE


@pytest.mark.parametrize("path", sorted(ROOT.glob("reports/*.tex")), ids=lambda path: path.name)
def test_each_stored_source_compiles_cleanly(tex, path):
    pdf, warnings = tex(path.read_text(encoding="utf-8"))
    assert pdf.startswith(b"%PDF") and warnings == []
    assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_the_irish_report_is_of_a_true_certificate_with_a_distant_near_rival():
    text = stored("reports/irish-k4.json")
    assert plident.check(text)
    assert sha256(text.encode()).hexdigest() in stored("reports/irish-k4.tex")
    assert json.loads(text)["near_rival"]["distance"] >= 0.16


def test_the_irish_report_with_covariates_is_of_a_true_certificate():
    text, source = (stored(f"reports/irish-covariates.{ending}") for ending in ("json", "tex"))
    assert plident.check(text) and json.loads(text)["mixture"]["covariates"] == ["age", "gov.sat"]
    assert sha256(text.encode()).hexdigest() in source and "Irish Marketing Surveys" in source


def test_the_irish_reports_command_gives_its_estimates(cli, shared, tmp_path):
    source, path = stored("reports/irish-k4.tex"), tmp_path / "irish.tex"
    *words, _ = command_in(source).split()[1:]
    cli(*(shared / "ballots" / word if word.endswith(".csv") else word for word in words), path)
    for line in ("Log-likelihood \\S+", "\nweight & .*", "\nMcAleese & .*"):
        again = re.search(line, path.read_text(encoding="utf-8"))
        assert again[0] == re.search(line, source)[0], "stale: run reports/build.py on the ballots"
