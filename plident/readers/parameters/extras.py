"""Rows and columns that are no part of the mixture: errors, totals, summaries and the like.

One alternative too many can turn "not identifiable" into "identifiable". A label proposes that a
line is extra, and the sums decide. Where they do not, the table is refused.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import isclose

from plident.errors import InputError
from plident.model.numbers import listing, quoted
from plident.readers.cells import is_consecutive, name_key, plain
from plident.readers.parameters.labels import ERROR, INDEX_TITLE, TableOptions
from plident.readers.parameters.sheet import Line, Sheet, are_whole, line_of
from plident.readers.parameters.terms import refuse_other_models

_TELLING_DIGITS = 4  # that agree, over all components. Sums that are rounded need two more
_MOST_SEARCHED = 25  # columns at each end


def without_labelled_extras(sheet: Sheet, options: TableOptions) -> Sheet:
    """Leave out the lines whose labels the caller gave, or that are labelled as extras."""
    labels = {name_key(label) for side in sheet.sides for label in side.column_names}
    for option, names in (("--omit", options.omit), ("--keep", options.keep)):
        if missing := [quoted(name) for name in names if name_key(name) not in labels]:
            raise InputError(f"{sheet.name} has no numbers labelled {missing[0]}, for {option}.")
    omitted = set(map(name_key, options.omit))
    for _ in range(2):
        said = [j for j, label in enumerate(sheet.column_names) if name_key(label) in omitted]
        sheet = sheet.without_columns(said).transposed()
    others = (x for side in sheet.sides for x in side.column_names if not options.keeps(x))
    refuse_other_models(others, sheet.name, " If it is an alternative, name it with --keep.")
    suspects = [
        [j for j, label in enumerate(side.column_names) if options.may_be_extra(label)]
        for side in sheet.sides
    ]
    # Each direction is tested without what the other suspects.
    crossing = sheet.transposed().without_columns(suspects[1]).transposed()
    columns = _confirmed(crossing, suspects[0], options)
    rows = _confirmed(sheet.without_columns(columns).transposed(), suspects[1], options)
    why = "the label is that of an error or a summary"
    return _unused(_unused(sheet, columns, why).transposed(), rows, why).transposed()


def without_surplus(sheet: Sheet, options: TableOptions) -> Sheet:
    """Test the lines with other labels, in a sheet that has its weights. Only sums show them."""
    if len(sheet.weights or ()) != len(sheet.rows):
        return sheet  # which is an error of its own
    sheet = _without_components(sheet, options)
    titles = [(j, name) for j, name in enumerate(sheet.column_names) if not options.keeps(name)]
    indices = [j for j, name in titles if INDEX_TITLE.fullmatch(name) and _are_integers(sheet, j)]
    sheet = _without_alternatives(sheet.without_columns(indices), options)
    sums = {"weights": [line_of(sheet.weights)], "worths": [] if options.log else sheet.lines}
    scaled = [name for name, lines in sums.items() if not all(line.is_near for line in lines)]
    if scaled and len(sheet.rows) > 1:
        return sheet.doubting(
            f"The {' and the '.join(scaled)} do not sum to 1 or 100, so no sum shows that the "
            "table is whole and has nothing extra. --omit leaves out a row or column."
        )
    return sheet


def _confirmed(sheet: Sheet, suspects: list[int], options: TableOptions) -> list[int]:
    """The suspects that the sums do not need. Sweden may be "SE", and an oil company "Total"."""
    if not suspects:
        return suspects
    names = sheet.column_names
    weights = [j for j, label in enumerate(names) if options.is_weights(label)]
    is_weights = [options.is_weights(label) for label in sheet.transposed().column_names]
    # Across the components it is the weights that sum, and across the alternatives the worths.
    lines = [x for x, yes in zip(sheet.lines, is_weights, strict=True) if yes] or sheet.lines
    choices = [suspects, *([j for j in suspects if j != kept] for kept in suspects), []]
    rests = [[line.without([*weights, *extra]) for line in lines] for extra in choices]
    misses = [sum(line.miss for line in rest) + 1e-9 * at for at, rest in enumerate(rests)]
    if fitting := [at for at, rest in enumerate(rests) if are_whole(rest)]:
        return choices[min(fitting, key=misses.__getitem__)]
    for j in suspects:
        if not ERROR.fullmatch(words := plain(names[j])) or (len(words) < 6 and words.isalpha()):
            raise _doubtful(sheet, j, "it is labelled as an error or a summary, and no sum tells")
    return suspects


def _without_alternatives(sheet: Sheet, options: TableOptions) -> Sheet:
    """A few digits may sum to a whole by chance. That is a doubt if the weights do so too."""
    lines, why = sheet.lines, "the worths sum to a whole without it, and not with it"
    is_near, is_scaled = all(line.is_near for line in lines), line_of(sheet.weights).is_near
    for j, name in enumerate(sheet.column_labels or ()) if options.log else ():
        if all(_is_far(line, j) for line in lines) and not options.keeps(name):
            raise _doubtful(sheet, j, "it is far from the other log-worths, as a size would be")
    if options.log or (is_near and len(lines) == 1):
        return sheet
    if sets := _surplus(lines, sheet.column_names, options, fewest=2):
        rest = [line.without(sets[0]) for line in lines]
        digits = sum(max(x.places) for x in lines) + sum(2 for x in rest if sum(x.values) > 10)
        needed = _TELLING_DIGITS + 2 * any(not line.is_exact for line in rest)
        is_alone = len(sets) == 1 and len(sets[0]) <= len(rest[0].values)
        if digits >= needed and is_scaled and is_alone and not is_near:
            return _unused(sheet, sets[0], why)
        if digits >= _TELLING_DIGITS or (is_scaled and (len(lines) > 1 or rest[0].is_exact)):
            raise _doubtful(sheet, sets[0][0], why)
    for j, name in enumerate(sheet.column_labels or ()):
        if len(lines) > 1 and not (is_near or options.keeps(name)) and (role := _role(sheet, j)):
            raise _doubtful(sheet, j, role)
    return sheet


def _is_far(line: Line, j: int) -> bool:
    value, others = line.values[j], line.values[:j] + line.values[j + 1 :]
    return len(others) > 1 and abs(value) > 20 + 3 * max(map(abs, others))


def _role(sheet: Sheet, j: int) -> str | None:
    """What else a column may be, among worths on a scale of their own."""
    lines, weights, m = sheet.lines, line_of(sheet.weights).values, len(sheet.rows[0])
    column = [line.values[j] for line in lines]
    is_counter = m > 2 and is_consecutive([f"{x:g}" for x in column])
    if is_counter and sum(_are_integers(sheet, i) for i in range(m)) == 1:
        return "it seems to number the components"
    if m > 3 and all(isclose(2 * x.values[j], sum(x.values)) for x in lines):
        return "it is the sum of the other worths"
    is_large = m > 2 and all(x.values[j] > 0.75 * sum(x.values) for x in lines)
    sizes = zip(column, weights, strict=True)
    if is_large and all(isclose(x * sum(weights), w * sum(column), rel_tol=0.03) for x, w in sizes):
        return "it seems to give the sizes of the components"
    return None


def _without_components(sheet: Sheet, options: TableOptions) -> Sheet:
    """The mean of the others, with all their weight, is a summary. Another surplus is a doubt."""
    weights, lines, turned = line_of(sheet.weights), sheet.lines, sheet.transposed()
    for r, name in enumerate(turned.column_names) if len(lines) > 2 else ():
        shares = weights.without([r]).values
        is_total = isclose(sum(shares), weights.values[r], rel_tol=0.02) and not options.keeps(name)
        if is_total and _is_mean(lines[r], lines[:r] + lines[r + 1 :], shares):
            if weights.is_near:  # so it may be a component that has half of the weight
                return sheet
            kept = [cell for at, cell in enumerate(sheet.weights or []) if at != r]
            turned = _unused(turned, [r], "it is the weighted mean of the others")
            return replace(turned.transposed(), weights=kept)
    for extra in reversed(_surplus([weights], turned.column_names, options, fewest=1)):
        rest = [line for r, line in enumerate(lines) if r not in extra]
        is_odd = are_whole(rest) and not any(lines[r].is_near for r in extra)
        is_uneven = len(rest) > 1 and len(set(weights.values)) > 1 and not weights.is_near
        is_total = weights.values[extra[0]] in {1, 100} - set(weights.without(extra).values)
        if is_odd or (is_uneven and (is_total or are_whole(rest))):
            for cell in sheet.rows[extra[0]]:
                cell.number()  # a row that is damaged has that error
            raise _doubtful(turned, extra[0], "the weights sum to a whole only without it")
    return sheet


def _surplus(
    lines: Sequence[Line], names: list[str], options: TableOptions, fewest: int
) -> list[tuple[int, ...]]:
    """The sets of positions without which the lines sum to a whole, and not with them.

    They are one or two anywhere, any number at the ends, or one to three beside each that is kept.
    If some make the sums exact, only the smallest of those count. Those alone count where
    rounding could explain the sums, since small errors may hide in it.
    """
    is_near, width = all(line.is_near for line in lines), len(names)
    if is_near and any(line.is_exact for line in lines):
        return []
    ends = {*range(min(width, _MOST_SEARCHED)), width // 2}
    near_ends = sorted(ends | {width - 1 - j for j in ends})
    found = {*combinations(near_ends, 1), *combinations(near_ends if width < 30 else (), 2)}
    found |= {(*range(a), *range(width - b, width)) for a in ends for b in ends}
    steps = ((step, first) for step in (2, 3, 4) for first in range(step))
    found |= {tuple(j for j in range(width) if j < a or (j - a) % step) for step, a in steps}
    sets = sorted((x for x in found if 0 < len(x) <= width - fewest), key=lambda x: (len(x), x))
    sets = [extra for extra in sets if lines[0].without(extra).is_whole]
    sets = [extra for extra in sets if are_whole([line.without(extra) for line in lines])]
    exact = [extra for extra in sets if all(line.without(extra).is_exact for line in lines)]
    smallest = [extra for extra in exact if len(extra) == len(exact[0])]
    sets = smallest if is_near else smallest or sets
    return [extra for extra in sets if not any(options.keeps(names[j]) for j in extra)]


def _are_integers(sheet: Sheet, j: int) -> bool:
    return all(str(row[j].value).removesuffix(".0").isdigit() for row in sheet.rows)


def _is_mean(line: Line, others: list[Line], weights: list[float]) -> bool:
    slack = min(1.5 * 10.0 ** -max(line.places), 0.02 * sum(line.values)) + 1e-9
    columns = zip(line.values, *(other.values for other in others), strict=True)
    gaps = (sum(w * (y - x) for w, y in zip(weights, ys, strict=True)) for x, *ys in columns)
    return all(abs(gap) <= slack * sum(weights) for gap in gaps)


def _unused(sheet: Sheet, columns: Sequence[int], why: str) -> Sheet:
    """The sheet without these columns, and with a doubt that says so."""
    if not columns:
        return sheet
    names = listing([quoted(sheet.column_names[j]) for j in columns])
    note = f"Not used: {names}, since {why}. --keep takes a row or column back."
    return sheet.without_columns(columns).doubting(note)


def _doubtful(sheet: Sheet, j: int, why: str) -> InputError:
    name = quoted(sheet.column_names[j])
    return InputError(
        f"{sheet.rows[0][j].place}: {name} may be no part of the mixture, since {why}. "
        f"Give --omit {name} to leave it out, or --keep {name} to use it."
    )
