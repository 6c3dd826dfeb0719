"""What the words and numerals in a table of parameters mean."""

import re
from collections.abc import Sequence

from plident.model.numbers import is_numeral
from plident.readers.tables import decimal_point

_COMPONENT = r"(latent[ _])?(comp|component|block?|class|cluster|group|segment)"
_ALTERNATIVE = r"(alternative|item|candidate|option|party|name|label)"
_SUFFIX = r"s?([ _]?(id|no|name|number))?\.?"
_INDEX = rf"{_COMPONENT}{_SUFFIX}|index|id|no\.|row|unnamed: 0|level_0|#"

_WEIGHT = re.compile(
    r"\**((mix\w*|component|class|bloc)[ _.-]?)?(weight|proportion|share)s?(\s*\(?%\)?)?:?\**", re.I
)
_FAILED = re.compile(r"[-+]?(nan|inf|infinity)|n/?a|null|#[\w/]+[!?]?|[-–—?.]|", re.I)

TOTAL = re.compile(r"\**(grand )?(total|sum)s?:?\**", re.I)
REMARKS = re.compile(r"(note|comment|remark|description)s?", re.I)
COMPONENT_LABEL = re.compile(rf"(g|{_COMPONENT})[ _.]?\d+", re.I)
INDEX_TITLE = re.compile(_INDEX, re.I)  # over a column that numbers the components
CORNER = re.compile(rf"{_INDEX}|{_ALTERNATIVE}{_SUFFIX}|", re.I)  # over any column of labels


def is_weight_label(label: str) -> bool:
    return bool(_WEIGHT.fullmatch(label))


def is_number(cell: str) -> bool:
    return is_numeral(decimal_point(cell).removeprefix("<"))


def is_value(cell: str) -> bool:
    """A number, or a failed attempt at one, which must be reported and not taken for a label."""
    return is_number(cell) or bool(_FAILED.fullmatch(cell))


def counts(cells: Sequence[str]) -> bool:
    """Whether the cells are 1, 2, 3, … or 0, 1, 2, …"""
    return any(list(cells) == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def are_proportions(rows: Sequence[Sequence[str]]) -> bool:
    values = [decimal_point(cell) for row in rows for cell in row if is_number(cell)]
    return bool(values) and all(v.startswith(("0.", ".", "<")) or v.endswith("%") for v in values)
