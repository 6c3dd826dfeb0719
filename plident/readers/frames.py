"""The columns of a table in memory: from pandas, Polars or Arrow, or a list of records."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from plident.errors import InputError
from plident.readers.source import MAX_BYTES, read_source

TIE = "\x1f"  # joins the members of a set, or of a list in a list
NEXT = "\x1e"  # ends each member of a list


def opened(
    data: Any, limit: int = MAX_BYTES, sheet: str | None = None, encoding: str | None = None
) -> Any:
    """The `Source` at a path, or else the data themselves."""
    if isinstance(data, str | os.PathLike):
        return read_source(data, limit, sheet, encoding)
    if sheet is not None or encoding is not None:
        raise InputError("Only a file has a sheet or an encoding. Leave out sheet= and encoding=.")
    return data


def is_frame(data: object) -> bool:
    """Whether this is a DataFrame or an Arrow table."""
    return hasattr(data, "columns")


def is_records(data: object) -> bool:
    return isinstance(data, Sequence) and {isinstance(row, Mapping) for row in data} == {True}


def columns_of(data: Any) -> list[tuple[str, Sequence[Any]]]:
    """Each title and its values. Taken as a whole, a frame with a missing cell becomes floats."""
    if hasattr(data, "column_names"):
        return [(name, data.column(j).to_pylist()) for j, name in enumerate(data.column_names)]
    if hasattr(data, "get_columns"):
        return [(column.name, column.to_list()) for column in data.get_columns()]
    if is_frame(data):
        return [(_title(key), _values(column)) for key, column in data.items()]
    keys = dict.fromkeys(key for record in data for key in record)
    return [(_title(key), [record.get(key) for record in data]) for key in keys]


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


def _title(key: object) -> str:
    return " - ".join(map(str, key)) if isinstance(key, tuple) else cell_text(key)


def _values(column: Any) -> Any:
    """As a Python float, a float32 would gain digits."""
    return column.to_numpy() if str(column.dtype) == "float32" else column.tolist()
