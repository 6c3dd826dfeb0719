"""Text, HTML and DataFrames: what an object in any layer needs to show itself."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from plident.errors import PlidentError

_MOST_ROWS = 60
_MOST_COLUMNS = 16
_BIDI_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

Blocs = Mapping[str, Sequence[float]]  # under each title, a weight and then the worths


class NoPandas(PlidentError, ImportError):
    """A DataFrame was asked for, and pandas is not there."""


def printable(text: str) -> str:
    """The text with control characters spelled out, so that none can steer the terminal."""
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def decimal(value: float, decimals: int = 3) -> str:
    """The value, never rounded to a zero that it is not."""
    return f"{value:.{decimals}f}" if value >= 0.95 * 10**-decimals else f"{value:.0e}"


def data_frame(data: object, index: Sequence[str] | None = None) -> Any:
    try:
        from pandas import DataFrame
    except ImportError:
        raise NoPandas("A DataFrame needs pandas. Run: pip install pandas") from None
    return DataFrame(data, index)


def blocs_frame(names: Sequence[str], blocs: Blocs) -> Any:
    return data_frame(blocs, ["weight", *names])


def blocs_html(names: Sequence[str], blocs: Blocs) -> str:
    titles = list(blocs)[:_MOST_COLUMNS]
    rows = zip(["weight", *names], *(blocs[title] for title in titles), strict=True)
    cells = [[label, *(decimal(x, 4) for x in row)] for label, *row in rows]
    return html_table(["", *titles], cells) + _left_out(len(blocs) - len(titles), "columns")


def html_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    titles = "".join(f"<th>{_text(title)}</th>" for title in header)
    body = html_rows(rows[:_MOST_ROWS], "right")
    table = f"<table><thead><tr>{titles}</tr></thead><tbody>{body}</tbody></table>"
    return table + _left_out(len(rows) - _MOST_ROWS, "rows")


def html_rows(rows: Iterable[Sequence[str]], side: str) -> str:
    lines = []
    for label, *cells in rows:
        rest = "".join(f'<td style="text-align: {side}">{_text(cell)}</td>' for cell in cells)
        lines.append(f'<tr><th style="text-align: left">{_text(label)}</th>{rest}</tr>')
    return "".join(lines)


def paragraph(*sentences: str, lead: str = "") -> str:
    bold = f"<strong>{_text(lead)}</strong> " if lead else ""
    return f"<p>{bold}{_text(' '.join(sentences))}</p>" if lead or sentences else ""


def _left_out(count: int, what: str) -> str:
    return paragraph(f"Another {count:,} {what} are in to_frame().") if count > 0 else ""


def _text(text: str) -> str:
    # MathJax pairs dollar signs only within one element.
    return escape(printable(text)).replace("$", "<span>$</span>")


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in _BIDI_CONTROLS
