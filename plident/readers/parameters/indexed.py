"""Parameters under indexed names: theta[1,2] as Stan prints them, or p_12 as PLMIX does."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

from plident.errors import InputError
from plident.model.numbers import listing, quoted
from plident.readers.cells import decimal_point, number, plain
from plident.readers.parameters.labels import SHEET_OPTION, TableOptions, is_number, is_value
from plident.readers.parameters.sheet import Cell, Sheet, line_of
from plident.readers.parameters.terms import refuse_other_models, refuse_terms_by_place
from plident.readers.source import Source
from plident.readers.tables import Row, read_table

_BRACKETS = re.compile(r"\[(\d+), ?(\d+)\]")
_NAME = re.compile(r"([^\W\d]\w*?)(?:\[|\.|_)(\d{1,6})(?:[._,] ?(\d{1,6}))?\]?")
_SIGN = re.compile(
    r"\w\[\d+(, ?\d+)?\]|[a-z]\.\d+\.\d|\bp_1_?1\b|^ *(g_|w_1 *(w_2|$))", re.I | re.M
)
_ESTIMATES = ("mean", "estimate", "value", "map", "mle", "median")
_UNMIXED = 1.1  # R-hat, by the rule of Gelman and Rubin

Family = dict[tuple[int, ...], Cell]
Named = Iterator[tuple[str, Cell]]


def indexed_sheet(source: Source, options: TableOptions) -> Sheet | None:
    """The weights and worths among the named parameters. None if they have no such names."""
    if not source.is_workbook:
        if not _SIGN.search(source.text):
            return None
        source = Source(source.name, _BRACKETS.sub(r"[\1_\2]", source.text).encode())
    file, rows, _, notes, _ = read_table(source, SHEET_OPTION)
    printed = list(_printed(file, rows))
    named = [*_across(file, rows), *printed] or list(_listed(file, rows))
    families = {name: f for name, f in _families(named).items() if name not in options.omit}
    if not any(len(min(f)) == 2 for f in families.values()):
        vectors = [name for name in families if any(x.startswith(f"{name}[") for x, _ in named)]
        if not (
            whole := [name for name in vectors if line_of([*families[name].values()]).is_whole]
        ):
            return None
        name = _only(file, whole, "worths")  # of a model with one component
        families = {name: {(1, *index): cell for index, cell in families[name].items()}}
    refuse_other_models((name for name, _ in named), file)
    worths, weights = _roles(file, families, options)
    sheet = _matrix(file, worths, families[worths])
    if printed:
        sheet = replace(sheet, column_labels=[f"p_{j + 1}" for j in range(len(sheet.rows[0]))])
    if weights is not None:
        cells = [cell for _, cell in sorted(families[weights].items())]
        sides = [side for side in sheet.sides[: 2 - bool(printed)] if len(side.rows) == len(cells)]
        sheet = replace(max(sides, key=lambda side: side.sums, default=sheet), weights=cells)
    sheet = replace(sheet, notes=notes)
    for name, family in families.items():
        if name not in (worths, weights) and len(min(family)) == 1:
            refuse_terms_by_place(sheet, name, len(family), f"give --omit {quoted(name)}")
    if weights is not None and not (options.log or printed or sheet.sums):
        sheet = sheet.doubting(
            f"The worths under {quoted(worths)} do not sum to 1 or 100. Check that none is cut "
            "off and, if they are square, that the first index is the component."
        )
    stems = dict.fromkeys(match[1] if (match := _NAME.fullmatch(n)) else n for n, _ in named)
    unused = [quoted(stem) for stem in stems if stem not in (worths, weights, "", *options.omit)]
    return sheet.doubting(f"Not used: the parameters {listing(unused)}.") if unused else sheet


def _cell(file: str, line: int, value: str) -> Cell:
    return Cell(decimal_point(value), f"{file}, row {line}")


def _listed(file: str, rows: list[Row]) -> Named:
    """A row for each parameter. Its estimate is under "mean" or the like, or else comes first."""
    header: list[str] = []
    for line, cells in rows:
        name, *values = cells[int(len(cells) > 2 and cells[0].isdigit()) :]  # past a row's number
        is_named = _NAME.fullmatch(name) or (header and name.isidentifier())
        if is_named and values and all(map(is_value, values)):
            under = dict(zip(map(plain, header[::-1]), values[::-1], strict=False))
            known = [under[title] for title in _ESTIMATES if title in under]
            if len(values) > 1 and not (known and len(header) >= len(values)):
                return
            rhat = next((under[x] for x in ("rhat", "r hat", "psrf") if x in under), "")
            if (number(rhat) or 0) > _UNMIXED or rhat.lower() == "inf":
                raise InputError(
                    f"{file}, row {line}: Rhat is {rhat}, far above 1, so the chains have not "
                    "mixed and a mean may average over switched labels. Relabel the draws, or "
                    "summarise one chain."
                )
            yield name, _cell(file, line, (known or values)[0])
        elif set(map(plain, cells)) & set(_ESTIMATES):
            header = cells


def _across(file: str, rows: list[Row]) -> Named:
    """A row of names over a row of numbers, perhaps several times, as R wraps a vector."""
    for at, (names, values) in enumerate(pairwise(rows)):
        are_names = any(map(_NAME.fullmatch, names.cells)) and not any(map(is_number, names.cells))
        if are_names and len(values.cells) == len(names.cells) and is_value(values.cells[0] or "0"):
            pairs = [
                (x, _cell(file, values.line, v))
                for x, v in zip(names.cells, values.cells, strict=True)
            ]
            is_indexed = any(len(index) == 2 for f in _families(pairs).values() for index in f)
            if is_indexed and any(is_number(row.cells[-1]) for row in rows[at + 2 : at + 3]):
                raise InputError(
                    f"{file}, row {rows[at + 2].line}: these seem to be draws of a sampler, whose "
                    "components may switch labels. Give one estimate of each parameter."
                )
            if all(map(is_value, values.cells[1:])):
                yield from pairs


def _printed(file: str, rows: list[Row]) -> Named:
    """PLMIX's matrix as R prints it: blocks of rows g_1, g_2, … under p_1, p_2, …"""
    header: list[str] = []
    for line, (label, *values) in rows:
        if all(re.fullmatch(r"p_\d+", name) for name in (label, *values)):
            header = [label, *values]
        elif header and re.fullmatch(r"g_\d+", label):
            for name, value in zip(header, values, strict=False):
                yield f"p[{label[2:]}_{name[2:]}]", _cell(file, line, value)
        else:
            header = []


def _families(named: list[tuple[str, Cell]]) -> dict[str, Family]:
    families: dict[str, Family] = defaultdict(dict)
    names = {name for name, _ in named}
    is_plmix = "p_11" in names and not names & {"p_1", "p_2"}
    for name, cell in named:
        if match := _NAME.fullmatch(name):
            stem, first, second = match.groups()
            if is_plmix and stem == "p" and second is None and len(first) > 1:
                first, second = first[0], first[1:]  # the component, and then the alternative
            index = (int(first),) if second is None else (int(first), int(second))
            if families[stem].setdefault(index, cell) is not cell:
                raise InputError(f"{cell.place}: {quoted(name)} comes twice. Paste one fit, once.")
    return families


def _roles(file: str, families: dict[str, Family], options: TableOptions) -> tuple[str, str | None]:
    """The names of the worths and of the weights. Among several, those that sum to a whole."""
    matrices = {name: _matrix(file, name, f) for name, f in families.items() if len(min(f)) == 2}
    summing = [name for name, sheet in matrices.items() if any(side.sums for side in sheet.sides)]
    worths = _only(file, summing or list(matrices), "worths")
    sizes = {len(side.rows) for side in matrices[worths].sides}
    vectors = [name for name, f in families.items() if name not in matrices and len(f) in sizes]
    named = [name for name in vectors if name in (options.weight_label, "w")]
    vectors = named or [x for x in vectors if line_of(list(families[x].values())).is_whole]
    return worths, _only(file, vectors, "weights") if vectors else None


def _matrix(file: str, name: str, family: Family) -> Sheet:
    rows, columns = (sorted({index[axis] for index in family}) for axis in (0, -1))
    for index in product(rows, columns):
        if index not in family:
            raise InputError(f"{file} lacks {name}{list(index)}, so it is cut off. Paste it whole.")
    return Sheet(file, [[family[r, i] for i in columns] for r in rows])


def _only(file: str, names: list[str], role: str) -> str:
    if len(names) > 1:
        raise InputError(
            f"{file}: {listing([quoted(name) for name in names])} could each be the {role}. "
            "Leave out all but one with --omit."
        )
    return names[0]
