"""Strict parsing of stored certificates, and the two ways to refuse one."""

import json
from typing import Any, TypeVar

import msgspec

from plident.certificate.limits import MAX_BYTES
from plident.certificate.records import Record, as_document
from plident.certificate.upgrade import upgraded
from plident.errors import FalseCertificate, MalformedCertificate

T = TypeVar("T")

_REMEDY = "Use a file as plident wrote it, such as the output of `plident verify --json`."


def require(condition: object, failure: str) -> None:
    """Refuse the certificate as false, unless the condition holds."""
    if not condition:
        raise FalseCertificate(f"{failure}.")


def within_limit(size: int, limit: int, subject: str) -> None:
    """Refuse the certificate as malformed, if it asks for more work than the limit."""
    if size > limit:
        raise MalformedCertificate(f"{subject} is past the limit of {limit:,}. {_REMEDY}")


def parse_document(text: str) -> dict[str, Any]:
    """A JSON object in which no key repeats: readers would disagree about what that claims."""
    within_limit(len(text), MAX_BYTES, "The certificate's size")
    try:
        document = json.loads(text, object_pairs_hook=unique_keys)
    except (ValueError, RecursionError) as error:
        raise MalformedCertificate(f"This is not valid JSON: {error}. {_REMEDY}") from None
    if not isinstance(document, dict):
        raise MalformedCertificate(f"This is not a JSON object. {_REMEDY}")
    return document


def convert(document: object, kind: type[T]) -> T:
    """A document of any format, or a record, as a new record whose fields are within bounds.

    Making a record checks none of its bounds, so the checker takes only what this returns.
    """
    try:
        plain = as_document(document) if isinstance(document, Record) else document
        return msgspec.convert(upgraded(plain), kind)
    except (msgspec.ValidationError, UnicodeError, TypeError, RecursionError) as error:
        cause = str(error)[:300]
        raise MalformedCertificate(f"This is not a certificate: {cause}. {_REMEDY}") from None


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A hook for `json.loads` that raises ValueError where a key repeats."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key {key[:40]!r} is repeated")
        members[key] = value
    return members
