"""The lengths, covariates and noise bloc that a fit file or a certificate states."""

from collections.abc import Mapping
from typing import Any

import msgspec

from plident.errors import InputError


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
