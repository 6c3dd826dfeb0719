"""Tables of estimates, for our reports and for the user's own paper."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plident.reporting import term_tables
from plident.reporting.estimates import Estimates
from plident.reporting.labels import with_blocs
from plident.reporting.latex import formats
from plident.reporting.latex.escaping import TeX
from plident.reporting.latex.templating import render
from plident.reporting.page import Table, reworded

_REPORT_WIDTH = 116  # in characters
_PAPER_WIDTH = 90
_LONG_LABEL = 24
_NUMBER = re.compile(r"[-+(<]?[0-9][-+0-9.,e ()±>n/a]*")
_PREAMBLE_OF_OURS = re.compile(r"\\cut\{\}|\\glyphs(?=\{)")


class _Parts(NamedTuple):
    header: list[TeX]
    rows: list[list[TeX]]
    columns: TeX


def report_tables(estimates: Estimates) -> TeX:
    """For a document on base.tex.j2."""
    return TeX("".join(report_table(table, 1) for table in estimates.tables(_REPORT_WIDTH)))


def report_table(table: Table, rule_after: int | None = None) -> TeX:
    return formats.table(*_parts(table), rule_after)


def covariate_tables(estimates: Estimates, most: int = 4) -> Iterator[tuple[str, Table]]:
    """Each with what its numbers mean. A table has at most so many blocs."""
    if (covariates := estimates.covariates) is None:
        return
    for meaning, tables in (
        (term_tables.SHARES_MEAN, term_tables.shares_tables(covariates, most)),
        (term_tables.COEFFICIENTS_MEAN, term_tables.coefficient_tables(covariates, most - 1)),
    ):
        for number, table in enumerate(tables):
            named = reworded(table, with_blocs(estimates.bloc_names))
            assert isinstance(named, Table)
            yield meaning if number == 0 else "The same, for further blocs.", named


def floating_tables(estimates: Estimates) -> str:
    """With captions, for any document that loads booktabs."""
    blocs, floats = list(estimates.tables(_PAPER_WIDTH)), []
    for number, table in enumerate(blocs):
        shown = " to ".join(dict.fromkeys([table.header[1], table.header[-1]]))
        caption = [f"The weights and worths of {shown if len(blocs) > 1 else 'the blocs'}."]
        caption += [*estimates.legend(), *estimates.lower_preferences()] * (number == 0)
        label = f"blocs-{number + 1}" if number else "blocs"
        floats.append((formats.prose(caption), label, 1, *_parts(table)))
    for number, (meaning, table) in enumerate(covariate_tables(estimates, 3), 1):
        floats.append((formats.prose([meaning]), f"covariates-{number}", 0, *_parts(table)))
    is_long = any(len(rows) > formats.ROWS_ON_A_PAGE for *_, rows, _ in floats)
    return _PREAMBLE_OF_OURS.sub("", render("estimates.tex.j2", tables=floats, is_long=is_long))


def _parts(table: Table) -> _Parts:
    def cell(text: str) -> TeX:
        return formats.math_cell(text) if _NUMBER.fullmatch(text) else formats.prose([text])

    is_long = max(len(row[0]) for row in table.rows) > _LONG_LABEL
    label, ragged = ("p{12em}", r"\raggedright{}") if is_long else ("l", "")
    rows = [[TeX(ragged + formats.name(row[0])), *map(cell, row[1:])] for row in table.rows]
    header = [formats.prose([title]) for title in table.header]
    return _Parts(header, rows, TeX(label + "c" * (len(header) - 1)))
