"""Drawn ballots as the text of a ballot file."""

from collections.abc import Iterator, Sequence

import numpy as np

from plident.display import printable
from plident.model.ballots import EMPTY, Integers
from plident.model.sampling import Survey
from plident.reporting.text import csv_text

VOTER = "voter"
_BATCH = 200_000  # cells


def as_csv(survey: Survey, names: Sequence[str], separator: str = ",") -> Iterator[str]:
    """In parts, a row for each ballot: its voter and offer, if need be, and then its places."""
    cells = [_cell(name) for name in names]
    places, ties = _places(survey, names)
    cells += ties
    titles, columns = _titles("rank", places), [places]
    offered, m = survey.offered, len(names)
    if offered is None and survey.voters is not None and (survey.orders != EMPTY).sum(1).min() < m:
        offered = np.broadcast_to(np.arange(m), (len(places), m))  # or they could be on subsets
    if offered is not None:
        titles, columns = [*_titles("offered", offered), *titles], [offered, places]
    if survey.voters is not None:
        titles, columns = [VOTER, *titles], [len(cells) + survey.voters[:, None], *columns]
        cells += map(str, range(1, survey.voters.max() + 2))
    yield separator.join(titles) + "\n"
    yield from csv_lines(columns, cells, separator)


def _places(survey: Survey, names: Sequence[str]) -> tuple[Integers, list[str]]:
    """A column for each place, and the text of each distinct tie. Ties are numbered last."""
    if not survey.tied.any():
        return survey.orders, []
    places = survey.orders.astype(np.int32)
    numbers: dict[tuple[int, ...], int] = {}
    for row in np.flatnonzero(survey.tied.any(axis=1)):
        groups = np.split(survey.orders[row], np.flatnonzero(~survey.tied[row])[1:])
        places[row] = EMPTY
        for place, group in enumerate(tuple(group.tolist()) for group in groups):
            is_tie = len(group) > 1
            places[row, place] = (
                numbers.setdefault(group, len(names) + len(numbers)) if is_tie else group[0]
            )
    return places[:, (places != EMPTY).any(axis=0)], [_cell(_braced(tie, names)) for tie in numbers]


def _titles(word: str, columns: Integers) -> list[str]:
    return [f"{word}_{j + 1}" for j in range(columns.shape[1])]


def _braced(tie: tuple[int, ...], names: Sequence[str]) -> str:
    return "{" + ",".join(names[i] for i in tie) + "}"


def csv_lines(columns: list[Integers], cells: Sequence[str], separator: str = ",") -> Iterator[str]:
    """In batches, a line for each row of the columns, whose numbers stand for these cells."""
    table = np.array([*cells, ""], dtype=object)  # EMPTY is the last
    step = _BATCH // sum(part.shape[1] for part in columns)
    for at in range(0, len(columns[0]), step):
        rows = table[np.hstack([part[at : at + step] for part in columns])].tolist()
        yield "".join(separator.join(row) + "\n" for row in rows)


def _cell(name: str) -> str:
    text = csv_text(printable(name))
    return text if text.isalnum() else '"' + text.replace('"', '""') + '"'
