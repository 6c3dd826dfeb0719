"""From cells to an exact mixture: printed zeros, bounds and log-worths."""

from dataclasses import replace
from decimal import Context
from fractions import Fraction
from math import exp
from typing import Any

from plident.algebra.balls import significant
from plident.certificate.limits import size_problem
from plident.errors import InputError
from plident.model.mixture import Mixture
from plident.model.numbers import Printed, listing, quoted
from plident.model.rounding import Rounding
from plident.notes import ZerosReplaced
from plident.readers.parameters.labels import TableOptions
from plident.readers.parameters.sheet import Cell, Line, Sheet

LOG_DIGITS = 30
MAX_ROUNDED_PLACES = 8  # a table with more was written by a program, and not rounded for print
MAX_LOG_RANGE = 1_500


def mixture_of(sheet: Sheet, options: TableOptions, **terms: Any) -> Mixture:
    """The mixture of a sheet that has weights. `terms` are keywords of `Mixture`."""
    log = options.log
    if options.reference and not log:
        raise InputError("--reference names an alternative whose log-worth is 0. Give --log too.")
    sheet = _with_reference(sheet, options) if log else _without_zeros(sheet)
    if problem := size_problem(len(sheet.rows[0]) if sheet.rows else 0, len(sheet.rows)):
        raise InputError(f"{sheet.name}: {problem}")
    numbers = [[cell.number() for cell in row] for row in sheet.rows]
    for cells in (*sheet.rows, sheet.weights or []):
        _refuse_stray_percent(cells)
    weights, notes = _weights(sheet.weights or [])
    rows, worth_notes = _from_logs(sheet, numbers) if log else _positive(sheet, numbers)
    names = sheet.column_labels and [n or f"a{i}" for i, n in enumerate(sheet.column_labels, 1)]
    rounding = None if log else _rounding(sheet, numbers)
    notes = [*notes, *worth_notes, *sheet.notes]
    try:
        return Mixture(weights, rows, names, notes=notes, rounding=rounding, **terms)
    except InputError as error:
        raise InputError(f"{sheet.name}: {error}") from None


def _with_reference(sheet: Sheet, options: TableOptions) -> Sheet:
    """Logit programs leave out the alternative that they hold at 0."""
    if isinstance(name := options.reference, str):
        rows = [[Cell(0, sheet.name), *row] for row in sheet.rows]
        labels = [name, *(sheet.column_labels or [""] * len(sheet.column_names))]
        return replace(sheet, rows=rows, column_labels=labels)
    has_zeros = any(not any(column.values) for column in sheet.transposed().lines)
    if name is not False and not has_zeros and not all(map(_is_anchored, sheet.lines)):
        raise InputError(
            f"{sheet.name}: no alternative is 0 and the log-worths are not centred, so a "
            "reference alternative may have been left out, as logit programs do. Name it with "
            f"--reference, or give --no-reference if there are only {len(sheet.rows[0])}."
        )
    return sheet


def _is_anchored(line: Line) -> bool:
    """Whether the log-worths are centred, or those of shares, or have 0 as their best or worst."""
    values, slack = line.values, len(line.values) * 10.0 ** -max(*line.places, 1) / 2
    are_shares = max(values) <= 0 and abs(sum(map(exp, values)) - 1) <= slack
    return are_shares or 0 in (min(values), max(values)) or not abs(sum(values)) > slack


def _without_zeros(sheet: Sheet) -> Sheet:
    """An alternative of worth 0 in each of several components is in no ranking."""
    columns = enumerate(zip(*sheet.rows, strict=True) if len(sheet.rows) > 1 else ())
    zeros = [j for j, cells in columns if not any(cell.number().value for cell in cells)]
    if not zeros or len(zeros) > len(sheet.rows[0]) - 2:
        return sheet
    names = sheet.column_labels or [f"a{j + 1}" for j in range(len(sheet.rows[0]))]
    note = f"Set aside {listing([quoted(names[j]) for j in zeros])}: 0 in every component."
    return replace(sheet, column_labels=names).without_columns(zeros).doubting(note)


def _refuse_stray_percent(cells: list[Cell]) -> None:
    """A paper may put the sign on the first percentage alone."""
    bare = [cell for cell in cells if not (isinstance(cell.value, str) and "%" in cell.value)]
    for cell in bare if len(bare) < len(cells) else ():
        if cell.number().value > 1:
            raise InputError(f"{cell.place}: others have a % sign. Give it to all, or to none.")


def _rounding(sheet: Sheet, numbers: list[list[Printed]]) -> Rounding | None:
    """What the table may stand for, if its worths are decimals. Other numbers are exact."""
    weights = [cell.number() for cell in sheet.weights or []]
    worth_slack = _slack([number for row in numbers for number in row])
    if not worth_slack:
        return None
    if any(cell.is_bound for row in sheet.rows for cell in row):
        worth_slack *= 2  # "<0.01" may be anything down to 0
    worths = tuple(tuple(number.value for number in row) for row in numbers)
    weight_slack = _slack(weights) * (2 if any(c.is_bound for c in sheet.weights or []) else 1)
    return Rounding(tuple(number.value for number in weights), worths, weight_slack, worth_slack)


def _slack(numbers: list[Printed]) -> Fraction:
    """Half of the last decimal place, or 0 if the numbers are not rounded decimals."""
    places = max((number.places or 0 for number in numbers), default=0)
    return Fraction(1, 2 * 10**places) if 0 < places <= MAX_ROUNDED_PLACES else Fraction(0)


def _weights(cells: list[Cell]) -> tuple[list[Fraction], list[str]]:
    numbers = [cell.number() for cell in cells]
    weights, notes = [], []
    for r, (cell, number) in enumerate(zip(cells, numbers, strict=True), 1):
        if number.value < 0:
            raise InputError(f"{cell.place}: a weight is negative. Give the component's share.")
        weight = _quarter([numbers], cell) if cell.is_bound else number.value
        weights.append(weight)
        if cell.is_bound:
            notes.append(f"Weight {r}, printed as {cell.value}, was read as {float(weight):g}.")
    return weights, notes


def _positive(sheet: Sheet, numbers: list[list[Printed]]) -> tuple[list[list[Fraction]], list[str]]:
    rows = [[number.value for number in row] for row in numbers]
    vanished = []
    for r, row in enumerate(sheet.rows):
        for i, cell in enumerate(row):
            if rows[r][i].numerator < 0:
                raise InputError(
                    f"{cell.place}: the worth {quoted(cell.value)} is negative. If these are "
                    "log-worths, pass --log (log=True in Python)."
                )
            if rows[r][i].numerator == 0 or cell.is_bound:
                vanished.append((r, i))
    if not vanished:
        return rows, []
    _check_not_blank(sheet, rows)
    small = _quarter(numbers, sheet.rows[vanished[0][0]][vanished[0][1]])
    tiny = [min(small, sum(row, Fraction(0)) / 400 or small) for row in rows]
    for r, i in vanished:
        rows[r][i] = tiny[r]
    listed = listing([f"worth {i + 1} of component {r + 1}" for r, i in vanished], 6)
    note = ZerosReplaced(
        f"A worth printed as zero or a bound was read as {significant(tiny[vanished[0][0]], 2)}, "
        f"the less of a quarter of the last decimal place and 0.25% of its row: {listed}."
    )
    return rows, [note]


def _check_not_blank(sheet: Sheet, rows: list[list[Fraction]]) -> None:
    for cells, row, weight in zip(sheet.rows, rows, sheet.weights or [], strict=False):
        if not any(row) and weight.number().value:
            raise InputError(
                f"{cells[0].place}: every worth of this component is 0. Give positive worths, or "
                "pass --log if these are log-worths."
            )


def _quarter(numbers: list[list[Printed]], cell: Cell) -> Fraction:
    """A quarter of the last decimal place: the middle of what rounds to zero."""
    places = [number.places for row in numbers for number in row]
    if None in places:
        raise InputError(
            f"{cell.place}: among fractions, {quoted(cell.value)} has no last decimal place to "
            "stand for. Give a positive number."
        )
    return Fraction(1, 4 * 10 ** max(place or 0 for place in places))


def _from_logs(
    sheet: Sheet, numbers: list[list[Printed]]
) -> tuple[list[list[Fraction]], list[str]]:
    context, rows = Context(prec=LOG_DIGITS), []
    for cells, row in zip(sheet.rows, numbers, strict=True):
        largest = max(number.value for number in row)
        for cell, number in zip(cells, row, strict=True):
            if cell.is_bound or largest - number.value > MAX_LOG_RANGE:
                raise InputError(
                    f"{cell.place}: {quoted(cell.value)} is not a log-worth within "
                    f"{MAX_LOG_RANGE:,} of its component's largest. Give one that is."
                )
        gaps = (significant(number.value - largest, 2 * LOG_DIGITS) for number in row)
        rows.append([Fraction(context.exp(gap)) for gap in gaps])
    return rows, [
        "Log-worths were shifted so that each component's largest is 0, then exponentiated and "
        f"rounded to {LOG_DIGITS} significant digits. The verdict is about those numbers."
    ]
