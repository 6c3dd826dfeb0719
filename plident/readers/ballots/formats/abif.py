"""The aggregated ballot information format: lines such as "12: Ash > Birch = Cedar".

"=A:[Ash]" gives a short name its long one, brackets quote a name, and "Ash/5" is a rating.
"""

import re

from plident.errors import InputError
from plident.model.numbers import quoted
from plident.readers.ballots.formats.lines import START, Order, lines_of, read_lines
from plident.readers.ballots.items import Reading
from plident.readers.cells import name_key
from plident.readers.source import Source

_BALLOT = re.compile(r"\s*\d+\s*(:(?!\d\d([:,;\s]|$))|\*)")  # and not a time of day
_DECLARED = re.compile(r'= ?["[]?([^:]+?)["\]]? ?: ?(?:\[([^\]]*)\]|"([^"]*)"|([^#]*)).*')
_CONDORCET = re.compile(r"^#/ ?(Candidates|Number of Seats|Implicit Ranking) ?:", re.M | re.I)
_ENTRY = re.compile(
    r' ?(?:\[([^\]]*)\]|"([^"]*)"|([^][>=,/#"]+?)) ?(?:/ ?(\d{1,9}) ?)?([>=,]|#.*|$)'
)
_OTHER = ("#", "{", "=")  # a comment, metadata or a name


def read_abif(source: Source) -> Reading | None:
    """The ballots, or None if the content is not ABIF."""
    if _CONDORCET.search(source.text[:START]):
        raise InputError(
            f"{source.name} is in the Condorcet Election Format, which plident does not read. "
            "Write each line as in ABIF, with its count first: 12: Ash > Cedar."
        )
    start = [line.strip() for line in source.text[:START].split("\n")[:2000]]
    start = [line for line in start if line and not line.startswith(_OTHER)]
    if 2 * sum(bool(_BALLOT.match(line)) for line in start) <= len(start):
        return None
    lines = lines_of(source.text)
    declared = [match for _, line in lines if (match := _DECLARED.fullmatch(line))]
    names = {match[1]: (match[2] or match[3] or match[4] or match[1]).strip() for match in declared}
    keys = {name_key(name): token for token, name in names.items()}
    keys |= {name_key(token): token for token in names}

    def parse(line: str) -> Order:
        count, order, *_ = *re.split("[:*]", line, maxsplit=1), ""
        places: dict[str, int] = {}  # a name that comes twice keeps its best place
        for token, place in _entries(order.strip()):
            key = token if token in names else keys.setdefault(name_key(token), token)
            names.setdefault(key, token)
            places.setdefault(key, place)
        return count.strip(), list(places), list(places.values())

    found = read_lines(source.name, (x for x in lines if not x[1].startswith(_OTHER)), parse, names)
    return found._replace(notes=["The file was read as ABIF.", *found.notes])


def _entries(order: str) -> list[tuple[str, int]]:
    """Each name with its place, best first. Names that commas separate go by their ratings."""
    entries, ratings, at = [], [], 0
    marks: list[str] = []
    while at < len(order) and order[at] != "#":
        match = _ENTRY.match(order, at)
        if match is None:
            raise InputError(f"{quoted(order[at:])} is not a name. Write a line such as 5: B > A.")
        entries.append(((match[1] or match[2] or match[3] or "").strip(), marks.count(">")))
        ratings.append(-int(match[4]) if match[4] else None)
        marks.append(match[5])
        at = match.end()
    if "," not in marks:
        return entries
    rated = [(name, r) for (name, _), r in zip(entries, ratings, strict=True) if r is not None]
    if len(rated) < len(entries):
        raise InputError("commas give no order in ABIF. Write > between places, or rate each name.")
    return sorted(rated, key=lambda entry: entry[1])
