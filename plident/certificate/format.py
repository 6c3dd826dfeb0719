"""The certificate: a claim about one mixture, and all that the checker needs to re-prove it."""

import json
from enum import StrEnum
from typing import Annotated, Any, Literal

import msgspec

from plident.certificate.design import StatedDesign
from plident.certificate.evidence import Evidence
from plident.certificate.near import NearRival
from plident.certificate.proofs import Parameters
from plident.certificate.records import Index, Numbers, Record, as_document
from plident.certificate.terms import Shortest, StatedLengths


class Verdict(StrEnum):
    """The three answers. The first two are proved.

    >>> plident.Verdict.UNDECIDED == "undecided"
    True
    """

    IDENTIFIABLE = "identifiable"
    NOT_IDENTIFIABLE = "not_identifiable"
    UNDECIDED = "undecided"


class NamedParameters(Record, frozen=True, omit_defaults=True):
    """The mixture that was judged, with the keys of a parameter file."""

    alternatives: tuple[str, ...]
    weights: Numbers
    components: tuple[Numbers, ...]
    lengths: StatedLengths | None = None
    covariates: tuple[str, ...] = ()  # their names. The weights are then means over the voters
    noise: Index | None = None  # the bloc that ranks at random

    @property
    def has_terms(self) -> bool:
        """Whether the model has lengths, covariates or a noise bloc."""
        return self.lengths is not None or bool(self.covariates) or self.noise is not None


class Certificate(Record, frozen=True, omit_defaults=True):
    """A verdict with its proof. `local` and `generic` are None where nothing is proved."""

    format: Literal[3]
    verdict: Verdict
    mixture: NamedParameters
    top: Annotated[int, msgspec.Meta(ge=1)] | None  # repeats what the design says, and must agree
    design: StatedDesign
    local: bool | None
    generic: bool | None
    rival: Parameters | None
    evidence: Evidence
    notes: tuple[str, ...]
    shortest: Shortest | None = None  # with lengths, it fixes the weights in every class
    precision: dict[str, Any] | None = None  # standard errors: estimates, which are not checked
    near_rival: NearRival | None = None  # it has no bearing on the verdict

    def to_builtins(self) -> dict[str, Any]:
        """The certificate as JSON values. Notes lose their kinds."""
        return as_document(self)

    def to_json(self) -> str:
        """The certificate as a JSON document, which `plident check` reads."""
        members = (
            f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in self.to_builtins().items()
        )
        return "{\n" + ",\n".join(members) + "\n}\n"

    def __repr__(self) -> str:
        m, k = len(self.mixture.alternatives), len(self.mixture.weights)
        return f"<Certificate: {self.verdict}, m={m}, k={k}, method={self.evidence.method}>"
