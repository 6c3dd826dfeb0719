"""What the title of a column suggests. A title only proposes: the cells under it decide."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plident.readers.cells import PLACE_PHRASE, is_consecutive, place, plain

_ID = "( ?(id|no|number|name))?"
COUNT = re.compile(
    r"n|counts?|freq|frequency|times|num|number|multiplicity"
    r"|((n|num|number|number of|no of|of) ?)?(votes|voters|ballots)"
)
WEIGHT = re.compile(r"w|(.+ )?([a-z]*weights?|[a-z]*wgh?ts?|[a-z]{0,6}wts?|wt[a-z]+)\d*( .+)?")
VOTER = re.compile(
    r"id|(voter|respondent|response|resp|judge|assessor|rater|user|subject|participant|person"
    rf"|worker|annotator){_ID}"
)
VERSION = re.compile(rf"(version|questionnaire|block|form|survey){_ID}")  # of a sheet of tasks
CONTEST = re.compile(rf"chid|(task|set|choice set|trial|round|screen|race){_ID}")  # has an offer
TASK = re.compile(rf"{CONTEST.pattern}|(question|obs|session|ballot|cvr|cast vote record){_ID}")
ROW_ID = re.compile(r"|index|row|name|unnamed \d+")
BOOKKEEPING = re.compile(rf"{ROW_ID.pattern}|time ?stamp|date|precinct|comments?|notes?|remarks?")
ITEM = re.compile(rf"(item|alt|alternative|candidate|option|object|product|concept|choice){_ID}")
RANK = re.compile(r"rank|ranking")
POSITION = re.compile(r"place|position|order|preference")  # perhaps only where it was shown
OFFERED = re.compile(r"(offered|offer|shown) ?(\d+|[a-z])")
SHEET = re.compile(rf"(task|set){_ID}|({ITEM.pattern}) ?\d+|{OFFERED.pattern}")  # of sets on offer
WINNER = re.compile(
    r"(is )?(winner|winning|chosen|choice|selected|picked|preferred|better|won|answer)"
)
LOSER = re.compile(r"loser|losing|lost|rejected|dispreferred|worse")
KNOWN = (COUNT, WEIGHT, VOTER, TASK, BOOKKEEPING)  # titles of columns that hold no ballots

_PLACE_PHRASE = re.compile(rf"\b(?:{PLACE_PHRASE})\b", re.I)
_ASKED = re.compile(r"(.*\S)\s*\[([^\[\]]+)\]|(.+?)(?: [-–]|:) (.+)", re.S)
_LED = re.compile(r"(\d\d?)(?:[.ºª°]|[eè]r?e?|[eè]me) (\w+)")  # as in "2. Wahl" and "2e choix"
_STEM = re.compile(r"(.*?)[ _.]?(\d{1,6})|(.+)[_.]([^\W_]+)|(.+) (\w)")


class Place(NamedTuple):
    """The place that a column holds, in the answer to some question."""

    question: str
    number: int


def split_title(title: str) -> tuple[str, str]:
    """The question and the part of a title such as "Trees [Ash]", "Trees - Ash" or "c_1"."""
    if led := _LED.fullmatch(title):
        return led[2], led[1]
    match = _ASKED.fullmatch(title) or _STEM.fullmatch(title)
    if match is None:
        return "", title
    question, part = (group for group in match.groups() if group is not None)
    return question, part


def place_in(title: str) -> Place | None:
    """The place of a title such as "rank_2", "Chair [Second]" or "Your 2nd choice for mayor"."""
    if (number := place(title)) is not None:
        return Place("", number)
    question, part = split_title(title)
    if _ASKED.fullmatch(title) and (number := place(part)) is not None:
        return Place(question, number)
    words = title.replace("_", " ")
    if (match := _PLACE_PHRASE.search(words)) and (number := place(match[0])) is not None:
        rest = words[: match.start()] + words[match.end() :]
        return Place(" ".join(rest.split()).strip(" -–:"), number)
    return None


def names_places(titles: Sequence[str]) -> bool:
    """Whether the titles name several places, or are the first place alone."""
    places = [place for title in titles if (place := place_in(title))]
    return len({place.number for place in places}) > 1 or (len(titles) == 1 and places == [("", 1)])


def is_header(cells: Sequence[str]) -> bool:
    """Whether the cells name places, or a role such as the voter or the winner."""
    roles = (COUNT, VOTER, TASK, OFFERED, WINNER, LOSER)
    return names_places(cells) or (
        len(cells) > 1 and any(matches(x, *roles) for x in cells if x[1:])
    )


def is_numbered(titles: Sequence[str]) -> bool:
    """Whether the titles only count the columns, as V1, V2, V3 do."""
    questions, parts = zip(*map(split_title, titles), strict=True) if titles else ((), ())
    return len(set(questions)) == 1 and is_consecutive([p.lstrip("0") or "0" for p in parts])


def numbers_in(texts: Sequence[str]) -> list[int]:
    """The numbers of texts that differ in nothing else, as "Platz 2" and "Platz 1" do, or none."""
    parts = [re.split(r"(\d{1,6})", text) for text in texts]
    are_alike = len({(x[0], *x[2:]) for x in parts}) == 1 and all(len(x) > 1 for x in parts)
    return [int(x[1]) for x in parts] if are_alike else []


def without_question(titles: Sequence[str]) -> tuple[str, ...]:
    """The names in titles such as "Trees [Ash]", if all are parts of one question."""
    names = tuple(titles)
    while all(map(_ASKED.fullmatch, names)) and len({split_title(n)[0] for n in names}) == 1:
        names = tuple(split_title(name)[1] for name in names)
    return names


def matches(title: str, *kinds: re.Pattern[str]) -> bool:
    """Whether the title is of one of these kinds, whatever its case and punctuation."""
    return any(kind.fullmatch(plain(title)) for kind in kinds)
