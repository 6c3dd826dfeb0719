"""The BLT format of programs that count single transferable votes, and its Scottish CSV form.

Candidates and seats; any who withdrew; each ballot, as "12 1 2=3 0"; a 0; the names; a title.
"""

import csv
import re

from plident.errors import InputError
from plident.model.numbers import listing, quoted
from plident.model.orders import check_alternatives
from plident.notes import Doubt
from plident.readers.ballots.formats.lines import START, Line, Order, lines_of, read_lines
from plident.readers.ballots.items import Reading
from plident.readers.source import Source
from plident.readers.tables import words

_OPENING = re.compile(r'(\s*#.*\n|\s*/\*(?s:.*?)\*/)*\s*"?\d{1,9}"?([ \t,;]+)"?\d+"?[ \t,;]*[#/\n]')
_END = re.compile(r"(^|\s0\s)[ \t]*0[ \t,;]*(#.*)?\s+[^\d\s]", re.M)
_CANDIDATE = re.compile(r'^"?Candidate \d+"? ?([,;\t]).*', re.M | re.I)
_COMMENT = re.compile(r'("[^"\n]*"|^#\s?ALTERNATIVE\sNAME.*)|/\*(?s:.*?)\*/|#.*', re.M)
_NAMED = re.compile(r"^# ?ALTERNATIVE NAME \d+ ?: ?")
_PARTY = re.compile(r"(.+?) ?\((.+)\)")


def read_blt(source: Source) -> Reading | None:
    """The ballots, or None if the content is not BLT."""
    if not _OPENING.match(source.text[:START]):
        return None
    if candidates := list(_CANDIDATE.finditer(source.text)):
        rows = [next(csv.reader([row[0]], delimiter=row[1])) for row in candidates]
        people = [[cell.strip() for cell in row[1:3] if cell.strip()] for row in rows]
        head, *lines = lines_of(re.sub('[,;"]', " ", source.text[: candidates[0].start()]))
        m = int(head[1].split()[0])
        return _read(source.name, m, people, [line for line in lines if line[1] != "0"])
    if not _END.search(source.text):
        return None
    lines = lines_of(_COMMENT.sub(lambda m: m[1] or "\n" * m[0].count("\n"), source.text))
    m, (ballots, rest) = int(re.findall(r"\d+", lines[0][1])[0]), _ballots(lines[1:])
    return _read(source.name, m, _people(list(filter(None, rest)), m), ballots)


def _ballots(lines: list[Line]) -> tuple[list[Line], list[str]]:
    """The ballots, and the text after the last. A 0 ends a ballot, and a new line does not."""
    ballots, own = list[Line](), list[str]()
    for at, (number, line) in enumerate(lines):
        for i, token in enumerate(tokens := line.split(), 1):
            if token == "0" and not own and not "".join(tokens[i : i + 1]).isdigit():
                return ballots, [" ".join(tokens[i:]), *(text for _, text in lines[at + 1 :])]
            if (token == "0" and own) or (not own and re.fullmatch(r"-\d+", token)):
                ballots.append((number, " ".join(own or [token])))
                own = []
            else:
                own.append(token)
    return ballots, []


def _people(lines: list[str], m: int) -> list[list[str]]:
    """Each candidate's name and any party: on a line each, or several names in quotation marks."""
    if len(lines) < m:
        return [[name] for line in lines for name in words(line)]
    lines = [_NAMED.sub("", line) for line in lines[:m]]
    texts = [line.split('"') if line.startswith('"') else [line] for line in lines]
    people = [[part.strip() for part in parts if part.strip()] or ["?"] for parts in texts]
    if not any(len(person) > 1 for person in people):
        matches = [match for person in people if (match := _PARTY.fullmatch(person[0]))]
        return [list(match.groups()) for match in matches] if len(matches) == m else people
    # Some councils put the party first, as one word.
    is_turned = all(" " in x[-1] for x in people) and 2 * sum(" " in x[0] for x in people) < m
    return [person[::-1] for person in people] if is_turned else people


def _read(file: str, m: int, people: list[list[str]], ballots: list[Line]) -> Reading:
    check_alternatives(m)
    if len(people) < m or not all(people):
        raise InputError(
            f"{file} names {len(people)} of its {m} candidates. Check that it is whole."
        )
    names = {str(i): person[0] for i, person in enumerate(people[:m], 1)}
    notes = ["The file was read as BLT."]
    if any(len(person) > 1 for person in people[:m]):
        parties = (_PARTY.sub(r"\2", person[-1]) if person[1:] else "none" for person in people[:m])
        notes.append(f"Parties, in the file's order: {'; '.join(parties)}.")
    if gone := [quoted(names.get(text[1:], text)) for _, text in ballots if text[0] == "-"]:
        notes.append(Doubt(f"Kept {listing(gone)}, who withdrew. --drop strikes a candidate out."))

    def parse(line: str) -> Order:
        count, *places = re.sub(r"^\([^()]*\) ?", "", line).split() or ["1"]
        if line[0] == "(" and count != "1":
            raise InputError("a ballot with an id has the weight 1. Write a 1 after each id.")
        marked = [place for place in places if place not in ("0", "-")]  # a skipped place
        entries = [(key, at) for at, place in enumerate(marked) for key in place.split("=")]
        return count, [key for key, _ in entries], [at for _, at in entries]

    found = read_lines(file, (ballot for ballot in ballots if ballot[1][0] != "-"), parse, names)
    return found._replace(notes=notes + found.notes)
