"""Where a table's header is, and where its ballots start."""

from collections import Counter
from collections.abc import Iterable, Iterator

from plident.readers.ballots.entries import names_in
from plident.readers.ballots.titles import COUNT, ROLE, WINNER, is_numbered, matches, names_places
from plident.readers.cells import is_consecutive, is_unmarked, name_key, number, plain, rank

_MOST_TITLE_ROWS = 20

Cells = list[str]


def find_heading(rows: list[Cells], named: Iterable[str]) -> tuple[int, list[Cells], int]:
    """Where the header starts, its one or two rows of titles, and where the ballots start."""
    at = _known_header(rows, named)
    if at is None:
        start = _first_ballot(rows)
        at = start - 1 - (start > 1 and _is_for_machines(rows[start - 1]))
        if at < 0 or len(rows[at]) < max(2, len(rows[start]) - 1):
            return start, [], start
        if at and _restates(rows[at - 1], rows[at]):
            at -= 1
    end = at + 1
    if end < len(rows) and _restates(rows[at], rows[end]):
        end += 1
    return at, rows[at:end], end + (end < len(rows) and _is_for_machines(rows[end]))


def _known_header(rows: list[Cells], named: Iterable[str]) -> int | None:
    """The first row with titles that we know or that the caller named, and that is no ballot."""
    keys = {name_key(title) for title in named if number(title) is None}

    def is_named(cells: Cells, _below: Cells) -> bool:
        return any(name_key(cell) in keys for cell in cells)

    for has_titles in (is_named, lambda cells, _: names_places(cells), _names_roles):
        for at, cells in enumerate(rows[:_MOST_TITLE_ROWS]):
            below = rows[at + 1] if at + 1 < len(rows) else []
            if has_titles(cells, below) and not _comes_again(cells, rows):
                return at
    return None


def _names_roles(cells: Cells, below: Cells) -> bool:
    if len(cells) < max(2, len(below)):
        return False
    counts = [j for j, cell in enumerate(cells) if matches(cell, COUNT)]
    if any(number(below[j]) is not None if j < len(below) else len(cells[j]) > 1 for j in counts):
        return True  # "N" with no number under it may be an alternative
    return any(matches(cell, *ROLE) for cell in cells)


def _comes_again(cells: Cells, rows: list[Cells]) -> bool:
    """Whether a row's words come again in other rows, as the words of a ballot do."""
    words = {cell for cell in cells if cell and number(cell) is None}
    lower = [row for row in rows[2:] or rows if row != cells]  # the second may be titles too
    again = words & {cell for row in lower for cell in row}
    has_winner = any(matches(word, WINNER) for word in words - again)
    return bool(again) and not has_winner  # which may be given by the title of its column


def _restates(upper: Cells, lower: Cells) -> bool:
    """Whether the lower row titles the same columns again, as "Start Date" does "StartDate"."""
    if len(upper) != len(lower) or any(number(cell) is not None for cell in lower):
        return False
    above, below = ([plain(cell).replace(" ", "") for cell in row] for row in (upper, lower))
    return any(title and title == again for title, again in zip(above, below, strict=True))


def _is_for_machines(cells: Cells) -> bool:
    return "ImportId" in cells[0]


def _first_ballot(rows: list[Cells]) -> int:
    """The first row with numbers where the rest have numbers, or else with names that recur."""
    votes = Counter[int]()
    for row in rows[len(rows) // 2 :]:
        for j, cell in enumerate(row):
            votes[j] += 0 if is_unmarked(cell) else -1 if rank(cell) is None else 1
    words = [list(_words(row, votes)) for row in rows]
    times = Counter(name for row in words for _, name in row)
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        cells = (cell for j, cell in enumerate(row) if _is_numeric(cell, votes[j]))
        values = [rank(c) for c in cells if rank(c) is not None or times[name_key(c)] < 2]
        recurs = any(times[name] > 1 for _, name in words[at])
        is_title = rank(row[0]) is None and words[at] and not recurs and 2 * len(row) <= len(votes)
        if values and 2 * values.count(None) < len(values) and not is_title:
            return at + _names_columns_by_number(rows[at:])
        if recurs and not values:
            places = {j for row in words for j, name in row if times[name] > 1}
            names = [name for row in words[at:] for j, name in row if j in places]
            return at if len(names) >= 2 * len(set(names)) else 0
    return 0


def _is_numeric(cell: str, votes: int) -> bool:
    """Whether a filled cell is in a column of numbers. One that is empty below takes its word."""
    return not is_unmarked(cell) and (votes > 0 or (votes == 0 and number(cell) is not None))


def _words(cells: Cells, votes: Counter[int]) -> Iterator[tuple[int, str]]:
    """The names outside the columns of numbers, each with its column."""
    for j, cell in enumerate(cells):
        if not _is_numeric(cell, votes[j]) and not is_unmarked(cell):
            yield from ((j, name_key(name)) for name in names_in(cell))


def _names_columns_by_number(rows: list[Cells]) -> bool:
    """Whether the first row is a header such as ",0,1,2", or "200,203,206" above ranks."""
    first, width = rows[0], len(rows[0])
    if len(rows) < 2:
        return False
    is_corner = not first[0] or not (is_unmarked(first[0]) or first[0].isdigit())
    if is_corner and is_numbered(first[1:]):
        return is_consecutive([row[0] for row in rows[1:]])
    below = (number(cell) or 0 for row in rows[1:] for cell in row)
    return all((number(cell) or 0) > width for cell in first) and max(below) <= width
