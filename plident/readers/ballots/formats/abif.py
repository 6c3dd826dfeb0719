"""The aggregated ballot information format: lines such as "12: Ash > Birch = Cedar".

"=A:[Ash]" gives a short name its long one, brackets quote a name, and "Ash/5" is a rating.
"""

import re

from plident.errors import InputError
from plident.model.ballots import check_alternatives
from plident.model.numbers import quoted
from plident.readers.ballots.formats.lines import (
    START,
    Order,
    count_of,
    distinct,
    lines_of,
    read_lines,
)
from plident.readers.ballots.items import Reading, keep_best_places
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
    index = {name_key(name): i for i, name in enumerate(names.values())}
    index |= {name_key(token): i for i, token in enumerate(names)}
    exact = {token: i for i, token in enumerate(names)}  # "a" and "A" may both be declared

    def item(token: str) -> int:
        if token in exact:
            return exact[token]
        if name_key(token) not in index:
            index[name_key(token)], names[token] = len(names), token
            check_alternatives(max(2, len(names)))
        return index[name_key(token)]

    def parse(line: str) -> Order:
        count, order, *_ = *re.split("[:*]", line, maxsplit=1), ""
        entries = _entries(order.strip())
        tokens, places = [token for token, _ in entries], [place for _, place in entries]
        return count_of(count.strip(), "5: B > A"), list(map(item, tokens)), places

    orders = (line for line in lines if not line[1].startswith(_OTHER))
    found = read_lines(source.name, orders, parse)
    found = found._replace(alternatives=distinct(names), partial="top")
    found.notes.insert(0, "The file was read as ABIF.")
    keep_best_places(found)
    return found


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
