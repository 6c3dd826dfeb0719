"""The report of a fit: the estimates and the answers first, and the proof in an appendix."""

import shlex
from collections.abc import Sequence
from itertools import pairwise

from plident.display import decimal
from plident.model.numbers import listing
from plident.reporting.fit import (
    Summary,
    assumption_sentences,
    ballot_sentences,
    comparison,
    fit_sentences,
    method_name,
)
from plident.reporting.latex.escaping import TeX, escape
from plident.reporting.latex.estimates import prose, report_tables
from plident.reporting.latex.formats import table
from plident.reporting.latex.verdict import verdict_report
from plident.reporting.precision import precision_sentences

_LINE = 76  # characters of a command


def fit_report(summary: Summary, command: Sequence[str], credit: str = "") -> str:
    """The whole document. `command` has the lines that make it again; `credit` is for the data."""
    fit, estimates = summary.best, summary.estimates
    ballots, precision = fit.data.ballots, estimates.precision
    sizes = [each.k for each in summary.fits]
    is_range = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    context = {
        "k": fit.k,
        "ballots": ballots,
        "method": fit.settings.method,
        "method_name": method_name(fit),
        "starts": fit.starts,
        "tried": f"{sizes[0]} to {sizes[-1]}" if is_range else listing(list(map(str, sizes))),
        "weights": listing([decimal(weight, 2) for weight in fit.point.weights]),
        "assumptions": assumption_sentences(fit),
        "tables": report_tables(estimates),
        "legend": prose(estimates.legend()),
        "lower": estimates.lower_preferences(),
        "precision": prose(precision_sentences(precision) if precision else []),
        "reading": ballot_sentences(fit),
        "fitting": prose(fit_sentences(summary.fits)),
        "comparison": _comparison(summary) if len(sizes) > 1 else None,
        "warnings": summary.warnings,
        "command": [TeX(escape(line).replace(" ", "\\ ")) for line in command],
        "credit": credit,
    }
    return verdict_report(summary.certificate, context, given=ballots.design)


def shell_lines(words: Sequence[str]) -> list[str]:
    """A command for a POSIX shell, on lines that fit the page."""
    lines: list[str] = []
    for word in _with_their_values(words):
        if lines and len(f"{lines[-1]} {word}") <= _LINE:
            lines[-1] += f" {word}"
        else:
            lines.append(f"    {word}" if lines else word)
    return [*(f"{line} \\" for line in lines[:-1]), lines[-1]]


def _with_their_values(words: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for before, word in pairwise(["", *words]):
        if before.startswith("-") and not word.startswith("-"):
            joined[-1] += f" {shlex.quote(word)}"
        else:
            joined.append(shlex.quote(word))
    return joined


def _comparison(summary: Summary) -> TeX:
    header, rows = comparison(summary.fits, summary.certificates)
    cells = [[prose([cell]) for cell in row] for row in rows]
    return table([TeX("$k$"), *header[1:]], cells, "rrrrrl")
