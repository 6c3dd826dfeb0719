"""One vocabulary for the cells of every table: what is a blank, a number, a name or a place."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

MIDDLE, LAST = 10**7, 2 * 10**7  # places that come after every numbered one
TIE = "\x1f"  # joins the members of a set, or of a list in a list
NEXT = "\x1e"  # ends each member of a list
LISTED = re.compile(r"\[([^][]*)\]")  # as pandas saves a list
THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.'’\s]\d{3})+")
_BRACED = re.compile(r"\{(.*)\}", re.DOTALL)
_ARROW = re.compile("-?>+|[≻→]")
_EQUALS = re.compile("[=~∼]")

_BLANKS = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", *"-–—.?"})
_UNMARKED = frozenset(
    {"skipped", "undervote", "overvote", "unranked", "not ranked", "(blank)", "no answer", "--"}
)
_FAULT = re.compile(r"#(ref|value|div/0|num|null|spill|calc)!|#name\?", re.I)
_SUMMARY = re.compile(r"(grand ?)?(total|sum|average|mean|median)s?( rank)?")
_NUMBER = re.compile(r"[-+]?(\d{1,30}\.?\d{0,60}|\.\d{1,60})(e[-+]?\d\d?)?", re.A | re.I)
_DECIMAL_COMMA = re.compile(r"(<?\s*[-+−]?\d*),(\d+(?:[eE][-+]?\d+)?\s*%?)")

_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth"),
)
_ORDINAL = rf"\d{{1,6}}(?:st|nd|rd|th)|{'|'.join(_ORDINALS)}"
_NOUN = "rank|ranked|ranking|place|position|pos|choice|pref|preference|pick|order"
_BEST, _WORST = "top|best|most|highest", "last|bottom|worst|least|lowest"
_LIKED = "preferred|liked|important|favou?rite"
PLACE_PHRASE = rf"(?:{_NOUN}) ?\d{{1,6}}|(?:{_ORDINAL}|{_BEST}|{_WORST}) ?(?:{_NOUN})"
_NUMBERED_PLACE = re.compile(
    rf"(?:{_NOUN}) ?(\d{{1,6}})|({_ORDINAL})(?: ?(?:{_NOUN}|best)| (?:to )?({_WORST}))?", re.A
)
_NAMED_PLACE = re.compile(rf"(?:({_BEST})|({_WORST})|middle)(?: ?(?:{_NOUN}|{_LIKED}))?")
_GLOSSED = re.compile(rf"#(\d\d?)|(\d\d?)\W+(?:{_BEST}|{_WORST}|{_LIKED})\b.*", re.I | re.A)
_BACKWARDS = re.compile(
    rf"\b(1 (is |being |for |as )?(the |your )?({_WORST})|({_WORST})( \w+)? to (the )?({_BEST})"
    rf"|([2-9]|10) (is|being) (the |your )?({_BEST}|favou?rite)|({_WORST}) first"
    rf"|({_BEST}) (and|or) (the )?({_WORST})"
    r"|scores?|points|ratings?|stars)\b"
)


def is_blank(cell: str) -> bool:
    """Whether the cell says that its value is missing."""
    return cell.casefold() in _BLANKS


def is_unmarked(cell: str) -> bool:
    """Whether a ballot has nothing here: a blank, or a word for one from a cast vote record."""
    word = cell.casefold()
    return word in _BLANKS or word in _UNMARKED


def is_fault(cell: str) -> bool:
    """Whether the cell is what a spreadsheet shows for a formula that failed."""
    return bool(_FAULT.fullmatch(cell))


def is_summary(cell: str) -> bool:
    """Whether the cell labels a row of totals or of means."""
    return bool(_SUMMARY.fullmatch(plain(cell)))


def decimal_point(cell: str) -> str:
    """The cell, with a decimal comma turned into a point."""
    match = _DECIMAL_COMMA.fullmatch(cell) if "," in cell else None
    return f"{match[1]}.{match[2]}" if match else cell


def number(cell: str) -> float | None:
    """The value of a cell such as 2, 2.0, .5 or 2,5."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    cell = decimal_point(cell)
    return float(cell) if _NUMBER.fullmatch(cell) else None


def place(cell: str) -> int | None:
    """The place that a cell such as "rank_2", "2nd", "Second choice" or "worst" names."""
    words = plain(cell)
    if match := _NUMBERED_PLACE.fullmatch(words):
        numeral, ordinal, from_the_end = match.groups()
        n = _ORDINALS.index(ordinal) + 1 if ordinal in _ORDINALS else int(numeral or ordinal[:-2])
        return LAST + 1 - n if from_the_end else n
    if match := _NAMED_PLACE.fullmatch(words):
        return 1 if match[1] else LAST if match[2] else MIDDLE
    return None


def rank(cell: str) -> float | None:
    """The value of a number, of a numbered place, or of a cell such as "1 (best)"."""
    if (value := number(cell)) is not None:
        return value
    if glossed := _GLOSSED.fullmatch(cell):
        return int(glossed[1] or glossed[2])
    named = place(cell)
    return named if named is not None and named < MIDDLE else None


def is_backwards(text: str) -> bool:
    """Whether the words say that 1, or the first, is not the best."""
    return bool(_BACKWARDS.search(plain(text.replace("=", " is "))))


def plain(title: str) -> str:
    """The words of a title, in lower case and with one space between them."""
    return " ".join(re.findall(r"[^\W_]+", title.casefold()))


def name_key(name: str) -> str:
    """What two spellings of one name have in common. A spreadsheet may format a numeric code."""
    key = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
    if key.isdecimal() or THOUSANDS.fullmatch(key):
        return re.sub(r"\D", "", key).lstrip("0") or "0"
    return key


def is_consecutive(cells: Sequence[str]) -> bool:
    """Whether the cells are 1, 2, 3, … or 0, 1, 2, …"""
    return any(all(cell == str(n) for n, cell in enumerate(cells, first)) for first in (0, 1))


def texts(names: object) -> tuple[str, ...]:
    """The rows or columns that a caller named: none, one, or a list of them."""
    if isinstance(names, Iterable) and not isinstance(names, str):
        return tuple(map(str, names))
    return () if names is None else (str(names),)


def cell_text(cell: Any) -> str:
    """A Python value as a file would spell it."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, set | frozenset):
        return TIE.join(sorted(map(cell_text, cell)))
    if isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) > 0:
        return "".join(cell_text(member).replace(NEXT, TIE) + NEXT for member in cell)
    text = str(cell)
    return "" if cell is None or text in ("NaT", "nan", "<NA>", "--") else text.removesuffix(".0")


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
