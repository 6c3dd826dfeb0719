"""Parameter files. The content shows the format, whatever the file is called."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from plident.certificate.parsing import unique_keys
from plident.errors import InputError
from plident.files import PathLike
from plident.model.design import Design
from plident.model.mixture import Mixture
from plident.model.numbers import quoted
from plident.readers.cells import texts
from plident.readers.designs import stored_design
from plident.readers.parameters.errors import without_errors
from plident.readers.parameters.indexed import indexed_sheet
from plident.readers.parameters.labels import SHEET_OPTION, TableOptions
from plident.readers.parameters.latex import latex_table
from plident.readers.parameters.layout import sheet_of
from plident.readers.parameters.objects import document_sheet, weights_sheet, with_unknown_keys
from plident.readers.parameters.orientation import oriented
from plident.readers.parameters.sheet import Sheet
from plident.readers.parameters.terms import terms_of
from plident.readers.parameters.worths import mixture_of
from plident.readers.source import Source, read_source
from plident.readers.tables import read_table

MAX_BYTES = 64_000_000
MAX_CELLS = 600_000

_JSON = re.compile(r'\s*(\{\s*["\'}]|\[\s*[-\d\[{"\]])')
_FENCE = re.compile(r"^```\w*$|^(#>|##(?= +[wpg]_\d| +\d))", re.M)
_R_ROW = re.compile(r"\[(\d+),\]")
_R_COLUMN = re.compile(r"\[,(\d+)\]")
_R_VECTOR = re.compile(r"^\s*\[\d+\] +", re.M)


class ParameterFile(NamedTuple):
    """A mixture, and what its file says of the ballots that it was fitted to."""

    mixture: Mixture
    name: str = ""
    top: int | None = None
    stated: object = None  # under the key "design"
    is_one_ballot: bool = True

    def design(self) -> Design:
        """The design that the file names. By default, one full ranking from each voter."""
        if self.stated is not None:
            return stored_design(self.stated, self.mixture.m, self.name)
        if not self.is_one_ballot:
            raise InputError(
                f"{self.name} was fitted to ballots with subsets, ties or gaps, and does not list "
                "them. Name their file with --design, or ask about the first T places with --top T."
            )
        return Design.drawn(self.mixture.m, self.top)


def read_mixture(
    path: PathLike,
    weights: PathLike | None = None,
    *,
    log: bool = False,
    omit: Iterable[str] | None = None,
    keep: Iterable[str] | None = None,
    weight_label: str | None = None,
    reference: str | bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Mixture:
    """Read a mixture from JSON, a table, a workbook, LaTeX, or what R or Stan printed.

    path: the file. "-" is standard input.
    weights: a second file, for a table that has none.
    log: whether the worths are logarithms.
    omit: the labels of rows and columns to leave out.
    keep: the labels of those that are alternatives or components, whatever they look like.
    weight_label: the label of the row or column of weights.
    reference: with `log`, the alternative that was left out because it is 0, or False if none was.
    sheet, encoding: the sheet of a workbook; the encoding of text, such as "cp1251".

    The result's `notes` say what was changed, and what was left unused.

    >>> from pathlib import Path
    >>> _ = Path("fit.csv").write_text("weight,A,B\\n0.6,0.9,0.1\\n0.4,0.2,0.8", encoding="utf-8")
    >>> plident.read_mixture("fit.csv").alternatives
    ('A', 'B')
    """
    named = {"omit": omit, "keep": keep, "weight_label": weight_label, "reference": reference}
    return read_parameters(path, weights, log=log, sheet=sheet, encoding=encoding, **named).mixture


def read_parameters(
    path: PathLike, weights: PathLike | None = None, **keywords: Any
) -> ParameterFile:
    """As `read_mixture`. With `weights_needed=False`, components that have none get equal ones."""
    sheet, encoding = keywords.pop("sheet", None), keywords.pop("encoding", None)
    omit, keep = texts(keywords.pop("omit", None)), texts(keywords.pop("keep", None))
    options = TableOptions(omit, keep, **keywords)
    original = read_source(path, MAX_BYTES, sheet, encoding)
    source = _unwrapped(original)
    separate = None if weights is None else _weights(weights, encoding)
    if _is_json(source):
        return _from_json(source, separate, options)
    found = indexed_sheet(source, options)
    if found is None or found.weights is None:
        found = oriented(found or _table(source), separate, options)
    elif separate is not None:
        raise InputError(f"{source.name} has weights of its own. Give the weights only once.")
    return ParameterFile(mixture_of(replace(found, notes=found.notes + original.notes), options))


def _unwrapped(source: Source) -> Source:
    """Without what Markdown, knitr, R and Stata print around a table."""
    if source.is_workbook:
        return source
    text = _FENCE.sub("", source.text)
    if _R_VECTOR.match(text):  # R prints a vector as "[1] 0.6 0.4"
        text = " ".join(_R_VECTOR.sub("", text).split())
    if text.lstrip().startswith("[,1]"):  # and a matrix with "[,1]" and "[1,]" as its labels
        text = _R_ROW.sub(r"r\1", _R_COLUMN.sub(r"c\1", text))
    if "-+-" in text:  # Stata sets a bar between the labels and the numbers
        text = text.replace("|", " ")
    return Source(source.name, text.encode())


def _table(source: Source) -> Sheet:
    table = latex_table(source) or read_table(source, SHEET_OPTION)
    if len(table.rows) * max(len(row.cells) for row in table.rows) > MAX_CELLS:
        raise InputError(
            f"{source.name} has over {MAX_CELLS:,} cells, which is past the limit for a mixture. "
            "If it holds ballots, use `plident fit`."
        )
    return sheet_of(without_errors(table))


def _weights(path: PathLike, encoding: str | None) -> Sheet:
    if not _is_json(source := _unwrapped(read_source(path, MAX_BYTES, None, encoding))):
        return _table(source)
    document = _parse(source)
    if isinstance(document, dict):
        document = document.get("weights", document.get("W_map", document))
    return weights_sheet(document, source.name)


def _is_json(source: Source) -> bool:
    return not source.is_workbook and bool(
        _JSON.match(source.text) or '"components":' in source.text
    )


def _parse(source: Source) -> Any:
    """Numbers stay text, so that they are exact and a huge exponent is never expanded."""
    try:
        return json.loads(
            source.text,
            parse_float=str,
            parse_int=str,
            parse_constant=str,
            object_pairs_hook=unique_keys,
        )
    except json.JSONDecodeError as error:
        place = f"{source.name}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: {error.msg}. Correct the JSON there.") from None
    except ValueError as error:
        raise InputError(f"{source.name}: {error}. Keep one.") from None
    except RecursionError:
        raise InputError(f"{source.name} is nested too deeply. Give lists of numbers.") from None


def _from_json(source: Source, weights: Sheet | None, options: TableOptions) -> ParameterFile:
    document = _parse(source)
    if not isinstance(document, dict):
        document = {"components": document}  # bare rows, or the records of a table
    known = ("1", "2", "3") if "evidence" in document else ("1", "2")  # a certificate, or a fit
    if document.get("format", "1") not in known and str(document["format"]).isdigit():
        raise InputError(f"{source.name} has format {quoted(document['format'])}. Upgrade plident.")
    top = document.get("top")
    if top is not None and not re.fullmatch(r"[1-9][0-9]{0,5}", str(top)):
        raise InputError(
            f'{source.name}: "top" is {quoted(top)}. Give a number of places, or null.'
        )
    # A certificate holds its mixture under one key.
    keys = document["mixture"] if isinstance(document.get("mixture"), dict) else document
    sheet = document_sheet(keys, source.name, options, weights)
    sheet = sheet if keys is document else with_unknown_keys(sheet, document)
    mixture = mixture_of(sheet, options, **terms_of(document | keys, source.name))
    is_one_ballot = document.get("observed", "rankings") == "rankings"
    stated = document.get("design")
    return ParameterFile(mixture, source.name, top and int(top), stated, is_one_ballot)
