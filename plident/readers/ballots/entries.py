"""The names in one cell, which may be a tie or a whole ballot."""

import re

from plident.readers.frames import NEXT, TIE

LISTED = re.compile(r"\[([^][]*)\]")  # as pandas saves a list
_BRACED = re.compile(r"\{(.*)\}", re.DOTALL)
_ARROW = re.compile("-?>+|[≻→]")
_EQUALS = re.compile("[=~∼]")


def spelled_out(ballot: str, mark: str = ";") -> list[str]:
    """The places of a ballot written as one text, such as "A > B = C" or "A;B;C"."""
    if NEXT in ballot:
        return ballot.split(NEXT)[:-1]
    if mark == "," and (listed := LISTED.fullmatch(ballot)):
        return [place.strip(" '\"") for place in listed[1].split(",")]
    places = _ARROW.split(ballot)
    if len(places) > 1 or mark == ">":
        return [_EQUALS.sub(TIE, place.strip()) for place in places]
    places = [ballot] if "{" in ballot else ballot.split(None if mark == " " else mark)
    return [place.strip() for place in places]


def tied(cell: str) -> list[str]:
    """The names that share one place, as in "{B,C}"."""
    braced = cell.startswith("{") and _BRACED.fullmatch(cell)
    entries = re.split("[,;]", braced[1]) if braced else cell.replace(NEXT, TIE).split(TIE)
    return [name for entry in entries if (name := entry.strip())]


def names_in(cell: str) -> list[str]:
    """Every name in a cell, however it is joined to the others."""
    return [name for place in spelled_out(cell) for name in tied(place.replace("|", TIE))]
