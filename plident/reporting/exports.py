"""A fit's estimates, and who is in which bloc, as files for other programs."""

import csv
import io
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from plident.display import printable
from plident.files import PathLike, write_atomically
from plident.model.ballots import Ballots, Floats, Integers
from plident.reporting.estimates import Estimates
from plident.reporting.labels import checked_bloc_names
from plident.reporting.text import csv_text

Columns = dict[str, Any]


def write_table(path: PathLike, estimates: Estimates) -> None:
    """Write the estimates in the format of the path's ending."""
    if Path(path).suffix.lower() == ".tex":
        from plident.reporting.latex.estimates import floating_tables

        write_atomically(path, floating_tables(estimates))
        return
    records = list(estimates.records())
    write_atomically(path, _as_csv(records[0], (each.values() for each in records)))


def write_memberships(path: PathLike, columns: Columns) -> None:
    short = {
        name: map("{:.6g}".format, x) if name.startswith("p_") else x for name, x in columns.items()
    }
    write_atomically(path, _as_csv(columns, zip(*short.values(), strict=True)))


def membership_columns(
    ballots: Ballots, rows: Integers, chances: Floats, bloc_names: Iterable[str] | None
) -> Columns:
    """Whom each of these input rows is about, the likeliest bloc, and the chance of each."""
    columns, likeliest = _who(ballots, rows), chances.argmax(axis=1)
    columns["bloc"] = 1 + likeliest
    if names := checked_bloc_names(bloc_names, chances.shape[1]):
        columns["bloc_name"] = [names[r] for r in likeliest]
    return columns | {f"p_{r}": column for r, column in enumerate(chances.T, 1)}


def _who(ballots: Ballots, rows: Integers) -> Columns:
    if ballots.voters is not None:
        ids, of_row = ballots.voters
        return {"voter": [ids[voter] for voter in of_row[rows]]}
    columns: Columns = {"row": 1 + rows}
    if ballots.row_ids is not None:
        columns["id"] = list(ballots.row_ids)
    else:
        texts = [*(" > ".join(map(" = ".join, places)) for places, _ in ballots), ""]
        columns["ballot"] = [texts[i] for i in ballots.origin]
    if (ballots.row_counts != 1).any():
        columns["count"] = ballots.row_counts
    return columns


@lru_cache(maxsize=10_000)
def _text(text: str) -> str:
    return csv_text(printable(text))


def _as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_text(x) if isinstance(x, str) else x for x in row] for row in rows)
    return stream.getvalue()
