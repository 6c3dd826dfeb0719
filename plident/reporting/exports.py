"""A fit's estimates, and who is in which bloc, as files for other programs."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from plident.display import printable
from plident.errors import InputError
from plident.files import PathLike, write_atomically
from plident.fitting.fit import Fit
from plident.model.ballots import Ballots, Integers
from plident.reporting.estimates import Estimates
from plident.reporting.text import csv_text

Columns = dict[str, Iterable[object]]


def check_export_paths(table: PathLike | None, memberships: PathLike | None) -> None:
    """Refuse a name that does not tell what the file holds."""
    if table is not None and Path(table).suffix.lower() not in (".tex", ".csv"):
        raise InputError(f"{table}: a table is LaTeX or CSV. End its name in .tex or .csv.")
    if memberships is not None and Path(memberships).suffix.lower() != ".csv":
        raise InputError(f"{memberships}: memberships are written as CSV. End the name in .csv.")


def write_table(path: PathLike, estimates: Estimates) -> None:
    """Write the estimates in the format of the path's ending."""
    if Path(path).suffix.lower() == ".tex":
        from plident.reporting.latex.estimates import floating_tables

        write_atomically(path, floating_tables(estimates))
        return
    records = list(estimates.records())
    rows = ([_text(x) if isinstance(x, str) else x for x in each.values()] for each in records)
    write_atomically(path, _as_csv(records[0], rows))


def write_memberships(path: PathLike, fit: Fit) -> None:
    """Write the chance of each bloc for each voter, or for each row if no voters are named."""
    columns, rows = _who(fit.data.ballots)
    shares = np.vstack([fit.likelihood.posterior(fit.point).shares(), fit.point.weights])
    records = fit.data.records.origin[rows]
    columns["bloc"] = (1 + shares.argmax(axis=1))[records].tolist()
    for r, chances in enumerate(shares.T, 1):
        columns[f"p_{r}"] = map("{:.6g}".format, chances[records])
    write_atomically(path, _as_csv(columns, zip(*columns.values(), strict=True)))


def _who(ballots: Ballots) -> tuple[Columns, Integers]:
    """The columns that say whom each line is about, and an input row for each line."""
    if ballots.voters is not None:
        ids, of_row = ballots.voters
        voters, rows = np.unique(of_row, return_index=True)
        return {"voter": (_text(ids[voter]) for voter in voters)}, rows
    rows = np.arange(len(ballots.origin))
    columns: Columns = {"row": range(1, len(rows) + 1)}
    if ballots.row_ids is not None:
        columns["id"] = map(_text, ballots.row_ids)
    else:
        texts = [*(_text(" > ".join(map(" = ".join, places))) for places, _ in ballots), ""]
        columns["ballot"] = (texts[i] for i in ballots.origin)
    if (ballots.row_counts != 1).any():
        columns["count"] = ballots.row_counts.tolist()
    return columns, rows


def _text(text: str) -> str:
    return csv_text(printable(text))


def _as_csv(header: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return stream.getvalue()
