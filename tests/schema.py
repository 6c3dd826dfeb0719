"""The JSON Schema of the stored proofs. `python -m tests.schema` writes schema.json again."""

import json
from importlib.resources import files

import msgspec

from plident.certificate.cell import CellCertificate
from plident.certificate.format import Certificate
from plident.theorems.records import ProofRecord

SHIPPED = files("plident.certificate") / "schema.json"


def schema():
    kinds, definitions = msgspec.json.schema_components([Certificate, CellCertificate, ProofRecord])
    for definition in definitions.values():
        if "description" in definition:  # a docstring, whose example is for Python alone
            definition["description"] = definition["description"].partition("\n\n>>>")[0]
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "description": "A certificate or a cell of format 3, or a proof record of format 2.",
        "oneOf": kinds,
        "$defs": definitions,
    }
    return json.loads(json.dumps(document))  # with lists for tuples


if __name__ == "__main__":
    SHIPPED.write_text(json.dumps(schema(), indent=1) + "\n", encoding="utf-8")
