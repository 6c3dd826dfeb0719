"""The plain types of which every stored format is made. Numbers are strings, so they stay exact."""

from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

Index = Annotated[int, Meta(ge=0, le=10**6)]
Modulus = Annotated[int, Meta(ge=2, le=2**63 - 1)]
Number = Annotated[
    str,
    Meta(pattern=r"^-?[0-9]+(/[0-9]+|(\.[0-9]+)?([eE][-+]?[0-9]{1,4})?)$(?!\n)", max_length=4_000),
]
Integer = Annotated[str, Meta(pattern=r"^-?[0-9]+$(?!\n)", max_length=40_000)]

Indices = tuple[Index, ...]
Triple = tuple[Index, Index, Index]
Numbers = tuple[Number, ...]


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every part of a certificate."""


def as_document(record: Record) -> dict[str, Any]:
    """The record as JSON values. Raises TypeError if it holds anything else."""
    return dict(to_builtins(record, enc_hook=_plain_text))


def _plain_text(value: object) -> str:
    if isinstance(value, str):  # a note, whose class is its kind
        return str(value)
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")
