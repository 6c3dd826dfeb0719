"""All that is known of a fit. The command, the estimator and every view read it.

It holds no ballots. Less its certificate, it is the fit file.
"""

from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from plident.certificate.design import Drawn, StatedDesign
from plident.certificate.format import Certificate, Verdict
from plident.errors import InputError
from plident.fitting.covariates import Coding
from plident.fitting.precision import Precision
from plident.model.design import Design
from plident.model.point import Classes, Point

FORMAT = 2

Row = tuple[float, ...]
Rows = tuple[Row, ...]
Sentences = tuple[str, ...]


class Cell(Struct, frozen=True):
    """Ballots of one length that start so or, with no length, wins of `first` over `second`."""

    first: str | None  # None stands for any of the rarest names
    second: str | None
    length: int | None
    observed: float
    expected: float


class Goodness(Struct, frozen=True, kw_only=True):
    """The test of fit."""

    misplaced: float  # the share of the table that would have to move
    by_chance: float  # the same, for voters who follow the model
    p_value: float
    worst: tuple[Cell, ...]
    table: Literal["first_choices", "who_beat_whom"]
    ballots: int  # that were tested
    spread: float | None = None  # how much voters differ, over how much they would in the model


class Lengths(Struct, frozen=True):
    """How far each bloc ranks."""

    classes: Classes
    probabilities: Rows
    places: Row  # the mean of each bloc, with a last place that is implied
    bic_change: float | None  # from shared lengths, if those were fitted too


class Ranges(Struct, frozen=True):
    """Estimates, with the ends of their 95% intervals."""

    estimates: Rows
    lower: Rows
    upper: Rows


class Effect(Struct, frozen=True):
    """What one covariate does."""

    coding: Coding
    values: tuple[str, ...]  # its levels or its quartiles
    shares: Ranges  # a row for each value: each bloc's share, if every voter had that value
    bic_change: float  # from the model without it. Below 0, it earns its parameters


class Covariates(Struct, frozen=True):
    names: tuple[str, ...]  # of the coefficients, with the intercept first
    coefficients: Rows  # for each bloc, the log-odds against the first
    lower: Rows
    upper: Rows
    effects: tuple[Effect, ...]
    is_separated: bool


class Candidate(Struct, frozen=True):
    """The fit with one number of components."""

    k: int
    log_likelihood: float
    bic: float
    aic: float
    converged: bool
    verdict: Verdict | None = None  # the earliest fit files have it only for the chosen k
    icl: float | None = None
    entropy_r2: float | None = None
    misplaced: float | None = None
    lengths: Literal["shared", "bloc"] = "shared"
    starts_at_best: int | None = None


class Result(Struct, frozen=True, kw_only=True):
    """docs/reference/stored-formats.md explains each field."""

    format: Literal[2]
    alternatives: tuple[str, ...]
    weights: Annotated[Row, Meta(min_length=1)]
    components: Rows
    log_likelihood: float
    n: int
    voters: int
    verdict: Verdict
    local: bool | None
    generic: bool | None
    design: StatedDesign
    partial: Literal["top", "subset"]
    unobserved: tuple[str, ...]
    method: Literal["emm", "gmm"]
    moments: int | None
    two_step: bool
    prior: float
    seed: int
    starts: int
    starts_at_best: int
    iterations: int
    converged: bool
    bic: float
    aic: float
    models: tuple[Candidate, ...]
    precision: Precision | None
    near_rival: dict[str, Any] | None = None
    notes: Sentences
    warnings: Sentences
    criterion: Literal["bic", "icl", "aic"] = "bic"
    lengths: Lengths | None = None
    goodness: Goodness | None = None
    covariates: Covariates | None = None
    noise: int | None = None
    is_weighted: bool = False
    plain_steps: int | None = None  # the MM steps of plain EMM
    reading: Sentences = ()  # the notes on how the ballots were read
    doubts: Sentences = ()  # the warnings about that
    boundary: Sentences = ()  # the warnings that qualify the verdict
    bloc_names: tuple[str, ...] | None = None
    certificate: Certificate | None = None

    @classmethod
    def read(cls, text: str, name: str) -> "Result":
        """From a fit file of any format. It has no certificate yet."""
        try:
            document = _upgraded(msgspec.json.decode(text), name)
            result = msgspec.convert(document | {"certificate": None}, cls)
            result._check_sizes()
            return result
        except (msgspec.DecodeError, TypeError, KeyError, AttributeError, ValueError) as error:
            raise InputError(
                f"{name} is not a whole fit file: {str(error)[:200]}. Give one that `plident fit "
                "--output` wrote, or use read_mixture for its parameters alone."
            ) from None

    def _check_sizes(self) -> None:
        k, m = self.k, len(self.alternatives)
        parts: list[tuple[str, Any, tuple[int, ...]]] = [
            ("components", self.components, (k, m)),
            ("models", [each.k for each in self.models if each.k == k], (1,)),
            ("bloc_names", self.bloc_names, (k,)),
        ]
        if (known := self.precision) is not None:
            for each in filter(None, (known.standard_errors, known.lower, known.upper)):
                parts += [("precision", each.weights, (k,)), ("precision", each.components, (k, m))]
            parts.append(("precision", known.firm, (k,)))
        if self.lengths is not None:
            parts.append(("lengths", self.lengths.places, (k,)))
        if self.goodness is not None:
            parts.append(("goodness", self.goodness.worst[:1], (1,)))
        if (odds := self.covariates) is not None:
            shape = k, 1 + sum(len(effect.coding.titles) for effect in odds.effects)
            parts += [("covariates", x, shape) for x in (odds.coefficients, odds.lower, odds.upper)]
            parts.append(("covariates", odds.names, shape[1:]))
            for effect in odds.effects:
                shape = len(effect.values), k
                parts += [("covariates", x, shape) for x in msgspec.structs.astuple(effect.shares)]
        for key, value, size in parts:
            if value is not None and np.array(value, object).shape != size:
                raise ValueError(f"`{key}` does not fit {k} blocs on {m} alternatives")
        rows = np.array([sum(self.weights), *map(sum, self.components)])
        if min(self.weights + sum(self.components, ())) <= 0 or not np.allclose(rows, 1):
            raise ValueError("its weights or worths are not positive shares that sum to 1")

    @property
    def k(self) -> int:
        return len(self.weights)

    @property
    def asked(self) -> Design:
        return Design(len(self.alternatives), self.design)

    @property
    def proof(self) -> Certificate:
        assert self.certificate is not None
        return self.certificate

    @property
    def point(self) -> Point:
        weights, lengths, coefficients = np.array(self.weights), self.lengths, None
        if self.covariates is not None:
            coefficients = np.array(self.covariates.coefficients)
            coefficients[:, 0] -= np.log(weights)
        return Point(
            weights,
            np.array(self.components),
            None if lengths is None else np.array(lengths.probabilities),
            () if lengths is None else lengths.classes,
            coefficients,
            self.noise,
        )

    def to_builtins(self) -> dict[str, Any]:
        """The fit file, with two keys that repeat what its design says."""
        document = dict(msgspec.to_builtins(msgspec.structs.replace(self, certificate=None)))
        del document["certificate"]
        return document | {"top": self.asked.top, "observed": observed(self.asked)}


def observed(design: Design) -> str:
    """Anything but "rankings" tells a reader that knows no designs that `top` does not say all."""
    if design.is_one_ballot:
        return "rankings"
    if design.repeats > 1:
        return "repeats"
    if any(len(task.offered) < design.m for task in design.kinds):
        return "subsets"
    return "ties" if any(task.ties or not task.top for task in design.kinds) else "gaps"


def _upgraded(document: dict[str, Any], name: str) -> dict[str, Any]:
    """Format 1 left out a design that `top` describes, and had no intervals in `precision`."""
    if isinstance(document["format"], int) and document["format"] > FORMAT:
        raise InputError(f"{name} has format {document['format']}. Upgrade plident.")
    if document["format"] != 1:
        return document
    m, design = len(document["alternatives"]), document.get("design")
    if design is None and document.get("observed", "rankings") != "rankings":
        raise InputError(
            f"{name} was fitted to ballots with subsets, ties or gaps, and does not list them. "
            "Use read_mixture for its parameters, and name the ballots in verify(design=)."
        )
    warnings = document["warnings"]
    return {"local": None, "generic": None, **document} | {
        "format": FORMAT,
        "design": design or msgspec.to_builtins(Drawn(m, min(document["top"] or m, m - 1), 1)),
        "voters": document.get("voters", document["n"]),
        "precision": document["precision"] and {"unit": "ballot"} | document["precision"],
        "boundary": [
            text for text in warnings if text.startswith("The estimate lies on the bound")
        ],
    }
