"""The one place that knows the older formats. It rewrites a document in the newest.

What is damaged is passed on as it is, for the parser to refuse.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert

from plident.certificate.format import NamedParameters
from plident.errors import MalformedCertificate

_NEWEST = {"certificate": 3, "cell": 3, "proof": 2}
_NESTED = {"evidence", "proof", "local", "generic", "rival", "rival_proof", "enclosure", "ties"}


class _OneBallot(Struct):
    """What a certificate of format 1 has in place of a design."""

    mixture: NamedParameters
    top: Annotated[int, Meta(ge=1)] | None


def upgraded(document: Any) -> Any:
    """A certificate, a cell or a proof record in its newest format. The argument is unchanged."""
    if not isinstance(document, dict) or type(version := document.get("format")) is not int:
        return document
    kind = str(document.get("kind", "certificate"))
    newest = _NEWEST.get(kind, version)
    if newest < version < 10**6:
        raise MalformedCertificate(f"This certificate has format {version}. Upgrade plident.")
    if not 1 <= version < newest:
        return document
    if (kind, version) == ("certificate", 1):
        document = _with_design(document)
    return _with_events(document) | {"format": newest}


def _with_design(document: dict[str, Any]) -> dict[str, Any]:
    """In format 1 each voter casts one ballot, which shows `top` places or all."""
    if document.get("design") is not None or document.get("near_rival") is not None:
        raise ValidationError("format 1 has no design and no near rival")
    old = convert(document, _OneBallot)
    m = max([2, *map(len, old.mixture.components[:1])])
    places = min(old.top or m, m - 1)
    design = {"kind": "drawn", "offer": m, "top": places, "repeats": 1}
    return document | {"design": design, "top": None if places == m - 1 else places}


def _with_events(node: Any) -> Any:
    """Formats 1 and 2 list the outcomes of one ballot apart from other events, as bare orders."""
    if not isinstance(node, dict):
        return node
    node = node | {key: _with_events(node[key]) for key in _NESTED & node.keys()}
    key = "outcomes" if "proof" in node else "words"
    match node.get(key), node.get("events", ()):
        case [*orders], [*events]:
            del node[key]
            node["events"] = [*([[order, None]] for order in orders), *events]
    return node
