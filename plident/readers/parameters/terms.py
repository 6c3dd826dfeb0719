"""Further terms: the lengths, covariates and noise bloc of a fit, and those of other models."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import msgspec

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.cells import plain
from plident.readers.parameters.sheet import Sheet

_OTHER_MODELS = {
    r"\b(damp(en)?(ing|ed)?|benter)\b": "Benter's model, with dampening,",
    r"\b(mallows|dispersion)\b": "the Mallows model",
    r"\bref(erence)? orders?\b": "the extended Plackett-Luce model",
    r"\bintercept\b|^cons$": "a regression on covariates",
}


class _Lengths(msgspec.Struct):
    classes: list[tuple[int, int]]
    probabilities: list[list[Any]]


class _Coding(msgspec.Struct):
    name: str


class _Effect(msgspec.Struct):
    coding: _Coding


class _Covariates(msgspec.Struct):
    effects: list[_Effect]


class _Terms(msgspec.Struct):
    lengths: _Lengths | None = None
    covariates: _Covariates | list[str] | None = None  # a certificate has only their names
    noise: int | None = None


def terms_of(document: Mapping[Any, Any], name: str) -> dict[str, Any]:
    """The keywords of `Mixture` that these keys stand for. Numbers may be text."""
    keys = {str(key).lower(): value for key, value in document.items()}
    if keys.keys().isdisjoint({"components", "p_map"}):  # a table, whose blocs may have any name
        return {}
    try:
        terms = msgspec.convert(keys, _Terms, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{name}: the lengths, covariates or noise bloc cannot be read: {str(error)[:200]}. "
            "Write them as `plident fit --json` does."
        ) from None
    covariates = terms.covariates
    if isinstance(covariates, _Covariates):
        covariates = [effect.coding.name for effect in covariates.effects]
        if not covariates:
            raise InputError(f'{name}: "covariates" has no effects. List them, or write null.')
    lengths = terms.lengths and (terms.lengths.classes, terms.lengths.probabilities)
    return {"lengths": lengths, "covariates": covariates or (), "noise": terms.noise}


def refuse_terms_by_place(sheet: Sheet, name: str, size: int, remedy: str) -> None:
    """Raise an error if an unknown parameter has as many numbers as a ranking has places."""
    m, k = len(sheet.rows[0]), len(sheet.rows)
    if size == m or size == m - 1 != k:
        raise InputError(
            f"{sheet.name}: {quoted(name)} has a number for each place, so it may belong to "
            f"another model, such as Benter's. If it does not, {remedy}."
        )


def refuse_other_models(labels: Iterable[str], file: str, remedy: str = "") -> None:
    """Raise an error if one of the labels names a parameter of another model."""
    for label, (sign, model) in product(labels, _OTHER_MODELS.items()):
        if re.search(sign, plain(label)):
            raise InputError(
                f"{file}: {quoted(label)} belongs to another model. It seems that {model} was "
                f"fitted, and plident covers only mixtures of plain Plackett-Luce models.{remedy}"
            )
