"""What the labels and numerals in a table of parameters mean, and what the caller says."""

import re
from dataclasses import dataclass

from plident.model.numbers import is_numeral
from plident.readers.cells import decimal_point, is_blank, is_fault, name_key, plain

SHEET_OPTION = "--parameter-sheet"

_COMPONENT = r"(latent[ _])?(comp|component|block?|class|cluster|group|segment)"
_ALTERNATIVE = r"(alternative|item|candidate|option|party|name|label)"
_SUFFIX = r"s?([ _]?(id|no|name|number))?\.?"
_INDEX = rf"{_COMPONENT}{_SUFFIX}|index|id|no\.|row|unnamed: 0|level_0|#"

_OWNER = rf"(mix\w*|{_COMPONENT})[ _.-]?"
_WEIGHT = re.compile(
    rf"\**(({_OWNER})?(weight|proportion|share)s?|{_OWNER}(sizes?|probabilit(y|ies)))"
    r"(\s*\(?%\)?)?:?\**",
    re.I,
)
_INFINITE = re.compile(r"[-+]?(nan|inf|infinity)", re.I)

# The next two are matched with the plain words of a label.
ERROR = re.compile(
    r"(.+ )?(s ?e|s ?d|std( ?(err|dev)\w*)?|stde(rr|v)|standard (error|deviation)s?|err|errors?"
    r"|ci|(lower|upper) (ci|bound|limit|\d+)|lcl|ucl)( .+)?|(se|sd)\d+|lower|upper|tie\d+|sigma"
)
EXTRA = re.compile(
    r"(grand )?(total|sum)s?|overall|pooled|population|(weighted )?(mean|average)|all"
)

COMPONENT_LABEL = re.compile(rf"(g|{_COMPONENT})[ _.]?\d+", re.I)
INDEX_TITLE = re.compile(_INDEX, re.I)  # over a column that numbers the components
CORNER = re.compile(rf"{_INDEX}|{_ALTERNATIVE}{_SUFFIX}|", re.I)  # over any column of labels


@dataclass(frozen=True)
class TableOptions:
    """The keywords of `read_mixture` that say what the rows and columns are."""

    omit: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    weight_label: str | None = None
    log: bool = False
    reference: str | bool | None = None  # False if no alternative was left out
    weights_needed: bool = True  # if not, components that have none get equal weights

    def keeps(self, label: str) -> bool:
        """Whether the caller said that this row or column is an alternative or a component."""
        return name_key(label) in map(name_key, self.keep)

    def is_weights(self, label: str) -> bool:
        if self.weight_label is not None:
            return name_key(label) == name_key(self.weight_label)
        return is_weight_label(label) and not self.keeps(label)

    def may_be_extra(self, label: str) -> bool:
        is_labelled = ERROR.fullmatch(plain(label)) or EXTRA.fullmatch(plain(label))
        return bool(is_labelled) and not (self.keeps(label) or self.is_weights(label))


def is_weight_label(label: str) -> bool:
    return bool(_WEIGHT.fullmatch(label))


def is_number(cell: str) -> bool:
    return is_numeral(decimal_point(cell).removeprefix("<"))


def is_value(cell: str) -> bool:
    """A number, or a failed attempt at one, which must be reported and not taken for a label."""
    return is_number(cell) or is_blank(cell) or is_fault(cell) or bool(_INFINITE.fullmatch(cell))
