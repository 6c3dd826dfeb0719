"""A proof as a stored JSON record, and the check that a record is what a replay gives.

Nothing in a record is evaluated. Its parameters start a replay, and the rest is compared as text.
"""

import json
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

import msgspec
import sympy
from msgspec import Meta

from plident.certificate.parsing import convert, require
from plident.certificate.records import Index, Record
from plident.errors import InputError, MalformedCertificate
from plident.model.numbers import quoted
from plident.theorems.conjecture import conjecture
from plident.theorems.steps import Fact, Proof, Status
from plident.theorems.theorem1 import theorem_1
from plident.theorems.theorem2 import theorem_2
from plident.theorems.theorem3 import theorem_3
from plident.theorems.threshold import threshold

# Each theorem's replay, and the parameters that it takes.
THEOREMS: Mapping[str, tuple[Callable[..., Proof], set[str]]] = {
    "theorem-1": (theorem_1, {"k", "m"}),
    "theorem-2": (theorem_2, {"k", "m", "components"}),
    "theorem-3": (theorem_3, {"k", "m", "partition", "components"}),
    "conjecture": (conjecture, {"k", "m"}),
    "threshold": (threshold, {"m", "top"}),
}

Worths = Annotated[list[Annotated[str, Meta(max_length=200)]], Meta(max_length=5_000)]
Block = Annotated[list[Index], Meta(max_length=1_000)]


class Arguments(Record, frozen=True, omit_defaults=True):
    """The arguments of the replay."""

    k: Annotated[int, Meta(ge=0, le=10**15)] | None = None
    m: Index | None = None
    top: Index | None = None
    partition: Annotated[list[Block], Meta(max_length=3)] | None = None
    components: Annotated[list[Worths], Meta(max_length=40)] | None = None


class StoredFact(Record, frozen=True, omit_defaults=True):
    """`subject` is LaTeX. `value` is an expression, or a matrix of them, as sympy prints it."""

    subject: str
    value: str | list[list[str]]
    sign: str = ""


class StoredStep(Record, frozen=True):
    """One step, with who vouches for it."""

    key: str
    status: Status
    statement: str
    facts: list[StoredFact]


class ProofRecord(Record, frozen=True):
    """A replayed proof. `holds` is true if every machine check passed."""

    format: Literal[2]
    kind: Literal["proof"]
    theorem: Literal["theorem-1", "theorem-2", "theorem-3", "conjecture", "threshold"]
    parameters: Arguments
    claim: str
    holds: bool
    steps: list[StoredStep]


def replay(theorem: str, **parameters: object) -> Proof:
    """The proof of a theorem by its name. A parameter that is None keeps its default.

    >>> proof = replay("threshold", m=4, top=2)
    >>> proof.holds, proof.summary()
    (True, '8 steps: 4 checked by machine, 3 argued in prose, 1 cited')
    """
    if theorem not in THEOREMS:
        raise InputError(f"There is no proof {quoted(theorem)}. Choose from {', '.join(THEOREMS)}.")
    function, accepted = THEOREMS[theorem]
    given = {name: value for name, value in parameters.items() if value is not None}
    if unwanted := sorted(given.keys() - accepted):
        raise InputError(f"{theorem} takes no {unwanted[0]}. Leave it out.")
    return function(**given)


def to_document(proof: Proof) -> dict[str, Any]:
    """The proof's record, as JSON values."""
    steps = [
        StoredStep(step.key, step.status, step.statement, [_stored(fact) for fact in step.facts])
        for step in proof.steps
    ]
    parameters = {name: value for name, value in proof.parameters.items() if value is not None}
    return {
        "format": 2,
        "kind": "proof",
        "theorem": proof.theorem,
        "parameters": parameters,
        "claim": proof.claim,
        "holds": proof.holds,
        "steps": msgspec.to_builtins(steps),
    }


def to_json(proof: Proof) -> str:
    """The proof's record as a file holds it."""
    return json.dumps(to_document(proof), indent=1, ensure_ascii=False) + "\n"


def recheck(document: object) -> str:
    """Replay a record's proof, and summarise it. Raises unless the two agree and it holds."""
    record = convert(document, ProofRecord)
    try:
        proof = replay(record.theorem, **msgspec.structs.asdict(record.parameters))
    except InputError as error:
        raise MalformedCertificate(f"The proof's parameters are unusable: {error}") from None
    fresh = convert(to_document(proof), ProofRecord)
    require(record.claim == fresh.claim, "The claim is not the one that these steps prove")
    require(len(record.steps) == len(fresh.steps), "A step is missing or was added")
    for stored, step in zip(record.steps, fresh.steps, strict=True):
        name = f"Step {proof.number(step.key)} ({step.key})"
        require(step.status is not Status.FAILED, f"{name} fails")
        require(stored == step, f"{name} differs from its replay")
    require(record.holds, "The record says that the proof fails, but it holds")
    return f"{proof.claim} Replayed {proof.summary()}."


def _stored(fact: Fact) -> StoredFact:
    if isinstance(fact.value, sympy.MatrixBase):
        rows = [[str(entry) for entry in row] for row in fact.value.tolist()]
        return StoredFact(fact.subject, rows, fact.sign)
    return StoredFact(fact.subject, str(fact.value), fact.sign)
