"""A table in LaTeX, as a paper's source has it."""

import re
import unicodedata

from plident.errors import InputError
from plident.readers.source import Source
from plident.readers.tables import Row, Table

_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_BEGIN = re.compile(rf"\\begin\{{(?:tabular[x*y]?|longtable|array)\}}(?:\[\w\]|{_GROUP})*")
_END = re.compile(r"\\end\{(?:tabular|longtable|array)")
_BARE_ROW = re.compile(r"&.*\\\\\s*(\\hline\s*)?$", re.M)
_COMMENT = re.compile(r"(\\.)|%.*")
_ROW_END = re.compile(r"\\\\(?:\[[^\]\n]*\])?|\\tabularnewline")
_RULE = re.compile(
    r"\\(?:hline|(?:top|mid|bottom|cmid)rule|cline|addlinespace|rowcolor|noalign|cellcolor)"
    rf"(?:\[[^\]]*\]|\([lr]+\))*(?:{_GROUP})?|\\(?:multirow\{{\d+\}}|textcolor|phantom|hspace){_GROUP}"
)
_SPAN = re.compile(rf"\\multicolumn\{{(\d{{1,3}})\}}{_GROUP}")
_ACCENTS = {"'": "\u0301", "`": "\u0300", '"': "\u0308", "^": "\u0302", "~": "\u0303"}
_ACCENTS |= {"c": "\u0327", "v": "\u030c", "u": "\u0306", "H": "\u030b", "r": "\u030a"}
_ACCENT = re.compile(r"""\\(['`"^~]|[cvuHr]\b) ?\{?\\?([A-Za-z])""")
_SYMBOLS = {"pm": "±", "pi": "π", "alpha": "α", "omega": "ω", "theta": "θ", "textless": "<"}
_SYMBOLS |= {"cdot": ".", "le": "<", "leq": "<", "dagger": "†"}
_FRACTION = re.compile(r"^(\D*)\\[dts]?frac\{(\d+)\}\{(\d+)\}(?=\D*$)")
_MARKUP = re.compile(r"\\([A-Za-z]+)|\\([%&_#$])|\\.|[{}$]|[_^](?=\{?(?:[(*]|\\pm|\\dagger))|(~)")
_STYLE = re.compile(
    r"(text|math)?(bf|it|rm|sf|tt|sc|normal)(series|shape)?|text|emph|underline|bm|boldsymbol"
    r"|(wide)?(hat|tilde)|bar|num|mbox|makecell|tiny|small|(script|footnote)size|q?quad"
)


def latex_table(source: Source) -> Table | None:
    """The cells of the file's one table. None if the file is not LaTeX."""
    if source.is_workbook or not (_BEGIN.search(source.text) or _BARE_ROW.search(source.text)):
        return None
    text = _COMMENT.sub(r"\1", source.text)
    begins = list(_BEGIN.finditer(text))
    if len(begins) > 1:
        raise InputError(f"{source.name} has {len(begins)} LaTeX tables. Give a file with one.")
    start = begins[0].end() if begins else 0
    rows, line = [], text.count("\n", 0, start) + 1
    for raw in _ROW_END.split(_END.split(text[start:])[0]):
        bare = _RULE.sub("", raw)
        cells = [cell for written in re.split(r"(?<!\\)&", bare) for cell in _cells(written)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line + bare[: len(bare) - len(bare.lstrip())].count("\n"), cells))
        line += raw.count("\n")
    if not rows:
        raise InputError(f"{source.name} has a LaTeX table with no cells. Paste the whole table.")
    return Table(source.name, rows, "&")


def _cells(written: str) -> list[str]:
    """The text of a cell, and an empty cell for each further column that it spans."""
    span = _SPAN.search(written)
    text = _ACCENT.sub(lambda match: match[2] + _ACCENTS[match[1]], _SPAN.sub("", written))
    text = _MARKUP.sub(_shown, _FRACTION.sub(r"\1\2/\3", text))
    cell = " ".join(unicodedata.normalize("NFC", text).split())
    return [cell, *[""] * (int(span[1]) - 1 if span else 0)]


def _shown(markup: re.Match[str]) -> str:
    """A command that we do not know stays, lest the digits around it join into a number."""
    command, escaped, tie = markup.groups()
    if command and not _STYLE.fullmatch(command):
        return _SYMBOLS.get(command, markup[0])
    return escaped or (" " if tie else "")
