"""Users' text in LaTeX, where it must print as typed and never run."""

import re
import unicodedata

from plident.display import printable

LONG_WORD = 14  # a longer word may break anywhere, so that it cannot leave the page

_SPECIAL = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless\kern0pt{}",
    ">": r"\textgreater\kern0pt{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # At the start of a table row these would be read as arguments of the line break.
    **{char: f"{{{char}}}" for char in "[]*"},
}
_MAIN_FONT = re.compile("[ -\u0137\u0139-\u0148\u014a-\u0165\u0168-\u017e–—‘’“”…€]*")
_LIGATURE = re.compile(r"([-,])(?=\1)")


class TeX(str):
    """Ready LaTeX. A template prints it as it is, and escapes every other value."""

    __slots__ = ()


def escape(value: object) -> TeX:
    """LaTeX that prints the value's text."""
    if isinstance(value, TeX):
        return value
    if isinstance(value, int) and abs(value) < 10**30:
        return TeX(value)
    text = unicodedata.normalize("NFC", printable(str(value)))
    return TeX(" ".join(map(_word, text.split(" "))))


def _word(word: str) -> str:
    pieces = [_SPECIAL.get(char, char) for char in word]
    glue = r"\cut{}" if len(word) > LONG_WORD else ""
    # LuaTeX forms a ligature across an empty group, but not across a kern.
    escaped = _LIGATURE.sub(r"\1\\kern0pt{}", glue.join(pieces))
    return escaped if _MAIN_FONT.fullmatch(word) else rf"\glyphs{{{escaped}}}"
