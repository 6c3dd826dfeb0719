"""The certificate: a claim about one mixture, and all that the checker needs to re-prove it."""

import json
from enum import StrEnum
from typing import Annotated, Any, Literal

import msgspec

from plident.certificate.design import StatedDesign
from plident.certificate.evidence import Evidence, Flattening
from plident.certificate.near import NearRival
from plident.certificate.proofs import Parameters, Threshold
from plident.certificate.records import Numbers, Record

# What a reader of format 1 knows, for one ballot from each voter.
_FIRST_METHODS = {"single", "kruskal", "independence", "flattening", "pencil", "cubic"}
_FIRST_METHODS |= {"dimension", "search", "none"}


class Verdict(StrEnum):
    """The three answers. The first two are proved.

    >>> plident.Verdict.UNDECIDED == "undecided"
    True
    """

    IDENTIFIABLE = "identifiable"
    NOT_IDENTIFIABLE = "not_identifiable"
    UNDECIDED = "undecided"


class NamedParameters(Record, frozen=True):
    """The mixture that was judged, with the keys of a parameter file."""

    alternatives: tuple[str, ...]
    weights: Numbers
    components: tuple[Numbers, ...]


class Certificate(Record, frozen=True, omit_defaults=True):
    """A verdict with its proof. `local` and `generic` are None where nothing is proved."""

    format: Literal[1, 2]
    verdict: Verdict
    mixture: NamedParameters
    top: Annotated[int, msgspec.Meta(ge=1)] | None
    local: bool | None
    generic: bool | None
    rival: Parameters | None
    evidence: Evidence
    notes: tuple[str, ...]
    precision: dict[str, Any] | None = None  # standard errors: estimates, which are not checked
    design: StatedDesign | None = None  # format 1 has none: each voter casts one top-T ballot
    near_rival: NearRival | None = None  # it has no bearing on the verdict

    def __post_init__(self) -> None:
        if (self.format == 1) != (self.design is None):
            raise ValueError("format 2 states a design, and format 1 does not")
        if self.format == 1 and self.near_rival is not None:
            raise ValueError("format 1 has no near rival")

    def to_builtins(self) -> dict[str, Any]:
        """The certificate as JSON values. Notes lose their kinds."""
        plain = msgspec.structs.replace(self, notes=tuple(map(str, self.notes)))
        return dict(msgspec.to_builtins(plain))

    def to_json(self) -> str:
        """The certificate as a JSON document, which `plident check` reads."""
        members = (
            f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in self.to_builtins().items()
        )
        return "{\n" + ",\n".join(members) + "\n}\n"

    def __repr__(self) -> str:
        m, k = len(self.mixture.alternatives), len(self.mixture.weights)
        return f"<Certificate: {self.verdict}, m={m}, k={k}, method={self.evidence.method}>"


def fits_format_1(evidence: Evidence) -> bool:
    """Whether the first format can hold this evidence about one ballot from each voter."""
    if isinstance(evidence, Flattening) and evidence.strays is not msgspec.UNSET:
        return False
    return evidence.method in _FIRST_METHODS and not isinstance(evidence.generic, Threshold)


def schema() -> dict[str, Any]:
    """The JSON Schema that ships as schema.json."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    document = dict(json.loads(json.dumps(dialect | msgspec.json.schema(Certificate))))  # no tuples
    for definition in document["$defs"].values():
        if "description" in definition:  # a docstring, whose example is for Python alone
            definition["description"] = definition["description"].partition("\n\n>>>")[0]
    return document
