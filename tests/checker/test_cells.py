"""Each reason to refuse a cell of the map."""

import json
from math import factorial

import pytest

import plident
from plident.certificate import limits
from plident.certificate.cell import Status
from plident.checker.cell import check_cell
from tests.checker.documents import refuse, refuse_size
from tests.conftest import ROOT

CELLS = {
    path.stem.removeprefix("cell-"): json.loads(path.read_text(encoding="utf-8"))
    for path in (ROOT / "tests/samples").glob("cell-*.json")
}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_stored_samples_stay_valid(version):
    documents = [document for document in CELLS.values() if document["format"] == version]
    assert {document["status"] for document in documents} == set(Status) - {Status.OPEN}
    for document in documents:
        assert f"m = {document['m']} alternatives" in check_cell(document)


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("always", {"k_from": 3}, "The range of k is empty"),
        ("always", {"k_to": None}, "No proof of identifiability covers every k"),
        ("always", {"k_to": 3}, "The theorem needs m ≥ 2k"),
        ("always", {"m": 3}, "The theorem needs m ≥ 2k"),
        ("2-always", {"top": 2}, "The theorem needs m ≥ 2k"),
        ("generic", {"k_to": 6}, "too few or too many outcomes"),
        ("generic", {"m": 5}, "too few or too many outcomes"),
        ("generic", {"format": 2, "top": 2}, ""),
        ("2-threshold", {"k_to": str(factorial(24))}, "does not reach k"),
        ("2-threshold", {"top": 23}, "does not reach k"),
        ("2-threshold", {"m": 24}, "does not reach k"),
        ("2-threshold", {"k_from": "9" + "0" * 23}, "The range of k is empty"),
        ("open-set", {"k_from": 1}, "needs a square system"),
        ("2-open-set", {"top": None}, "needs a square system"),
        ("almost-every", {"k_from": 6}, "no more parameters than outcomes"),
        ("almost-every", {"m": 5}, "no more parameters than outcomes"),
        ("2-almost-every", {"top": 4}, "no more parameters than outcomes"),
    ],
)
def test_a_larger_claim_is_false(name, changes, reason):
    refuse(CELLS[name] | changes, reason)


@pytest.mark.parametrize("name", sorted(CELLS))
def test_a_proof_shows_no_other_status(name):
    shown = {CELLS[name]["status"]}
    if Status.ALWAYS in shown:
        shown.add(Status.GENERIC)
    for status in set(Status) - shown:
        refuse(CELLS[name] | {"status": status.value}, f"not of a kind that shows '{status}'")


@pytest.mark.parametrize(
    "changes",
    [{"format": 4}, {"m": 1}, {"m": 10**9}, {"top": 0}, {"proof": {}}]
    + [{"k_from": k} for k in (0, "0", "-1", "1e3", "1\n", "٣", "9" * 5_000, 10**19)],
)
def test_a_malformed_cell_is_refused(changes):
    with pytest.raises(plident.MalformedCertificate):
        plident.check(CELLS["2-threshold"] | changes)


def test_a_large_cell_is_refused():
    changes = {"k_to": limits.MAX_TANGENCY_UNKNOWNS}
    refuse_size(CELLS["generic"] | changes, "The tangency test's size")
