"""Ballots from a file, an array, a list or a frame."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from plident.errors import InputError
from plident.model.ballots import Ballots, Covariate
from plident.notes import Doubt
from plident.readers.ballots.accounts import ballots_of
from plident.readers.ballots.body import grid_of
from plident.readers.ballots.formats.abif import read_abif
from plident.readers.ballots.formats.blt import read_blt
from plident.readers.ballots.formats.preflib import read_preflib
from plident.readers.ballots.options import ReadOptions, names_of
from plident.readers.ballots.tables import columns_in, read_grid
from plident.readers.ballots.voters import covariates_of_voters
from plident.readers.cells import cell_text, texts
from plident.readers.source import Source, opened

Column = str | int


def read_ballots(
    source: Any,
    *,
    rows: str | None = None,
    partial: str | None = None,
    best: str | None = None,
    alternatives: Iterable[object] | int | None = None,
    columns: Iterable[Column] | None = None,
    ignore: Iterable[Column] | None = None,
    question: str | None = None,
    voter: Column | Iterable[object] | None = None,
    count: Column | None = None,
    weights: Column | None = None,
    covariates: Iterable[Column] | None = None,
    task: Column | Iterable[Column] | None = None,
    item: Column | None = None,
    rank: Column | None = None,
    chosen: Column | None = None,
    worst: Column | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    _is_design: bool = False,
    _are_top: bool = False,
) -> Ballots:
    """Read ballots.

    source: the path of a PrefLib, BLT, ABIF, CSV, JSON Lines or xlsx file ("-" is standard input),
        a DataFrame, an Arrow table, an array, or a list of ballots, in which a list is a tie.
    rows: "ordering" if a row lists alternatives, best first, or "ranking" if it gives each
        alternative's place. Needed only for numbers under a header that does not tell.
    partial: "top" if what a ballot leaves out is worse than what it lists, or "subset" if it
        was not on offer. The default is "top", unless the table says what was on offer.
    best: "first", or "last" if the largest number or the last place is the best, as with scores.
    alternatives: their names, in the order of their numbers, or how many there are.
    columns, ignore: the columns that hold the ballots, with places best first; those to leave out.
    question: the one to read, where the table answers several.
    voter: the column that names who cast each row, or an id for each row. One voter's ballots
        share a bloc. False says that ids which repeat are not one voter's.
    count, weights: the column of how many voters cast each row; that of their survey weights.
    covariates: the columns that may predict a voter's bloc.
    task, item, rank: in long form, the columns of a voter's task, an alternative and its rank.
    chosen, worst: the columns that flag, name or point to the best and the worst of an offer.
    sheet, encoding: the sheet of a workbook; the encoding of text, such as "cp1251".

    A column is given by its title, or by its number from 1. The result's `notes` say how the
    input was read, and what was left unused.

    >>> plident.read_ballots([["B", "C", "A"], ["A", "B"]]).alternatives
    ('A', 'B', 'C')
    """
    roles = {"count": count, "weights": weights, "covariate": covariates, "ignore": ignore}
    roles |= {"task": task, "item": item, "rank": rank, "chosen": chosen, "worst": worst}
    options = ReadOptions(
        rows=rows,
        partial=partial,
        best=best,
        alternatives=names_of(alternatives),
        columns=texts(columns),
        question=None if question is None else str(question),
        roles={role: texts(names) for role, names in roles.items()},
        is_design=_is_design,
        are_top=_are_top,
    )
    return ballots_in(opened(source, sheet=sheet, encoding=encoding), _with_voter(options, voter))


def read_covariates(
    source: Any, names: Iterable[Column], voter: Any = None, encoding: str | None = None
) -> tuple[Covariate, ...]:
    """The covariates in a table with no ballots: a value for each row or, if named, each voter."""
    options = _with_voter(ReadOptions(roles={"covariate": texts(names)}), voter)
    grid, _ = grid_of(opened(source, encoding=encoding), options)
    return covariates_of_voters(columns_in(grid, options))


def has_ballots(source: Any, alternatives: Iterable[str], covariates: Iterable[str]) -> bool:
    """Whether a table's other columns name an alternative, in a title or a cell."""
    grid, _ = grid_of(opened(source), ReadOptions(roles={"covariate": texts(covariates)}))
    titles = grid.header or ()
    others = [j for j, title in enumerate(titles) if title not in covariates]
    codes = set(grid.codes[:, others].flat)
    text = "\n".join([*(titles[j] for j in others), *(grid.labels[code] for code in codes)])
    names = "|".join(map(re.escape, alternatives))
    return not titles or bool(re.search(rf"(?<![^\W_])({names})(?![^\W_])", text, re.IGNORECASE))


def ballots_in(source: Any, options: ReadOptions) -> Ballots:
    """The ballots in data, or in a `Source`, whose content tells its format."""
    is_text = isinstance(source, Source) and not source.is_workbook
    notes = [*source.notes] if is_text else []
    for read in (read_blt, read_preflib, read_abif) if is_text else ():
        if (found := read(source)) is not None:
            _refuse_options_for_tables(source.name, found.alternatives, options)
            return ballots_of(found._replace(notes=found.notes + notes), options)
    grid, skipped = grid_of(source, options)
    try:
        ballots = read_grid(grid, options)
    except InputError as error:  # the cause may be a sheet or a line that was passed over
        doubts = (note for note in notes + skipped if isinstance(note, Doubt))
        raise InputError(" ".join([str(error), *doubts])) from None
    return replace(ballots, notes=(*ballots.notes, *notes, *skipped))


def _with_voter(options: ReadOptions, voter: Any) -> ReadOptions:
    if isinstance(voter, Iterable) and not isinstance(voter, str):
        return replace(options, voter_ids=tuple(map(cell_text, voter)))
    if voter is False:
        return replace(options, no_voter=True)
    return replace(options, roles=options.roles | {"voter": texts(voter)})


def _refuse_options_for_tables(name: str, names: tuple[str, ...], options: ReadOptions) -> None:
    if options.rows == "ranking":
        raise InputError(f"{name} is in a format that holds orderings. Leave out --rows.")
    if options.alternatives not in (None, names):
        raise InputError(f"{name} lists its own alternatives. Leave out --alternatives.")
    if options.roles.get("voter") or options.voter_ids:
        raise InputError(f"{name} is in a format that names no voters. Leave out --voter.")
    if any(options.roles.values()) or options.columns or options.question:
        raise InputError(f"{name} is not a table, so it has no columns or questions. Name none.")
