"""Numbers, matrices and tables that stay on the page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from flint import fmpz

from plident.algebra.balls import significant
from plident.certificate.design import Answer, Event
from plident.reporting.latex.escaping import TeX, escape

MAX_NAME = 150
MAX_ROWS = 120
MAX_COLUMNS = 24
MATRIX_ROWS = 12
MATRIX_COLUMNS = 8
ROWS_ON_A_PAGE = 30  # a table of no more is never broken
LINE = 84  # digits that fit across the page in a table
ROUNDED = r"{\approx}"
_KEPT_ROWS = 3  # together, at each end of a table that is broken
_SIGNS = {"±": r"\pm", "≤": r"\le", "×": r"\times", "²": "^2", "-": "-", "−": "-"}
_SIGN = re.compile(r"([±≤×²−]|(?<![^\s(])-(?=\d))")
_POWER = re.compile(r"(\d)e(?:\+|(-))0*(\d+)")

Item = TypeVar("Item")
Number = int | Fraction | str  # a string is an integer, a decimal or a fraction


def as_fraction(value: Number | float) -> Fraction:
    """The value. Python itself refuses to read an integer of over 4,300 digits."""
    if isinstance(value, str) and value.removeprefix("-").isdecimal():
        return Fraction(int(fmpz(value)))
    return Fraction(value)


def decimal(value: Number | float, digits: int = 6) -> TeX:
    """The value to some significant digits, for math mode."""
    rounded = significant(as_fraction(value), digits)
    if rounded == 0 or -5 <= rounded.adjusted() < digits:
        return TeX(f"{rounded:f}")
    mantissa, exponent = f"{rounded:e}".split("e")
    return TeX(rf"{mantissa}{{\cdot}}10^{{{int(exponent)}}}")


def is_short(value: Number, width: int) -> bool:
    """Whether the value, as an integer or a fraction, has at most `width` characters."""
    exact = as_fraction(value)
    return max(abs(exact.numerator), exact.denominator) < 10**width and len(str(exact)) <= width


def number(value: Number) -> TeX:
    """The exact value if it has few digits, and else a rounded one behind ≈, for math mode."""
    exact = as_fraction(value)
    if exact.denominator > 1 and significant(exact, 6) == exact:
        return decimal(exact)
    if is_short(exact, 16):
        return TeX(exact)
    return TeX(f"{ROUNDED}{{{decimal(exact)}}}")


def digits(value: Number, limit: int = 240) -> TeX:
    """An exact integer or fraction that may break across lines, for inline math mode."""
    exact = as_fraction(value)
    parts = [exact.numerator] if exact.denominator == 1 else exact.as_integer_ratio()
    return TeX(r"/\cut{}".join(_integer(str(fmpz(part)), limit) for part in parts))


def name(text: object) -> TeX:
    """A user's name for something, cut short if it would fill the page."""
    whole = str(text)
    return escape(whole) if len(whole) <= MAX_NAME else TeX(escape(whole[:MAX_NAME]) + r"\dots{}")


def elided(items: Sequence[Item], limit: int) -> list[Item | None]:
    """The items or, past the limit, the first ones, None, and the last."""
    return list(items) if len(items) <= limit else [*items[: limit - 2], None, items[-1]]


def listed(items: Iterable[object], separator: str = ", ", limit: int = 24) -> TeX:
    """The items, escaped and joined by some LaTeX, with dots for the middle of a long list."""
    shown = elided(list(items), limit)
    return TeX(separator.join(r"\dots{}" if item is None else escape(item) for item in shown))


def subset(indices: Iterable[int]) -> TeX:
    """A set of alternatives, which are counted from 0 here and from 1 in print."""
    return TeX(r"\{" + listed((index + 1 for index in indices), r",\allowbreak ", 14) + r"\}")


def ranking(indices: Iterable[int], names: Sequence[object] = ()) -> TeX:
    """An order of alternatives, best first, by their numbers or by some short names."""
    return listed((names[i] if names else i + 1 for i in indices), r"{\succ}", 8)


def event(answers: Event) -> TeX:
    """One voter's answers. Behind each order stands what it beat, unless that is all the rest."""

    def one(answer: Answer) -> TeX:
        rest = [i for i in answer.offered or () if i not in answer.order]
        if len(rest) <= 1:
            return ranking([*answer.order, *rest])
        return TeX(rf"{ranking(answer.order)}{{\succ}}{subset(rest)}")

    return listed(map(one, answers), r"\wedge\allowbreak ", 4) if answers else TeX(r"\text{any}")


def matrix(rows: Sequence[Sequence[Number | None]]) -> TeX:
    """A matrix of numbers or TeX, with dots for None and for the middle of a big one.

    If any number is long, all are rounded, and ≈ stands in front.
    """
    width = min(len(rows[0]), MATRIX_COLUMNS)
    shown = [elided(row or [None] * width, MATRIX_COLUMNS) for row in elided(rows, MATRIX_ROWS)]
    numbers = [x for row in shown for x in row if x is not None and not isinstance(x, TeX)]
    is_rounded = not all(is_short(value, 12) for value in numbers)

    def entry(value: Number | None, dots: str) -> str:
        if value is None or isinstance(value, TeX):
            return value or dots
        return decimal(value, 4) if is_rounded else str(as_fraction(value))

    lines = [
        " & ".join(entry(value, r"\vdots" if row[0] is None else r"\cdots") for value in row)
        for row in shown
    ]
    gap = "[5pt]" if any(r"\frac" in line for line in lines) else ""
    body = f" \\\\{gap}\n".join(lines)
    return TeX(f"{ROUNDED * is_rounded}\\begin{{pmatrix}}\n{body}\n\\end{{pmatrix}}")


def equals(value: TeX) -> TeX:
    """A number or matrix behind =, or behind ≈ alone if it is rounded."""
    relation = r"\approx" if value.startswith(ROUNDED) else "="
    return TeX(f"{relation} {value.removeprefix(ROUNDED)}")


def table(
    header: Sequence[object],
    rows: Iterable[Sequence[object]],
    columns: str = "",
    rule_after: int | None = None,
) -> TeX:
    """By default a label is followed by numbers. `rule_after` counts the rows above a rule."""
    lines = [" & ".join(map(escape, cells)) + " \\\\\n" for cells in (header, *rows)]
    if rule_after is not None:
        lines[rule_after] += "\\midrule\n"
    return framed("".join(lines), columns or "l" + "r" * (len(header) - 1))


def framed(source: str, columns: str) -> TeX:
    """A table around some LaTeX rows, the header first. Only a long one may break across pages."""
    header, *rows, _ = source.split("\\\\\n")
    head, kinds = f"\\toprule\n{header}\\\\\n\\midrule", f"{{@{{}}{columns}@{{}}}}"
    folded = len(source) // LINE if "{" in columns else 0  # at most, in columns of a set width
    if max(len(rows), folded) <= ROWS_ON_A_PAGE:
        body = "".join(f"{row}\\\\\n" for row in rows)
        inside = f"\\begin{{tabular}}{kinds}\n{head}\n{body}\\bottomrule\n\\end{{tabular}}"
        return TeX(f"\\begin{{kept}}\n{inside}\n\\end{{kept}}\n")
    may_end_page = range(_KEPT_ROWS - 1, len(rows) - _KEPT_ROWS)
    body = "".join(f"{row}\\\\{'' if i in may_end_page else '*'}\n" for i, row in enumerate(rows))
    inside = f"{head}\\endhead\n\\bottomrule\\endfoot\n{body}"
    return TeX(f"{{\\small\\begin{{longtable}}{kinds}\n{inside}\\end{{longtable}}}}\n")


def mixture_table(
    weights: Sequence[Number],
    components: Sequence[Sequence[Number]],
    alternatives: Sequence[str] = (),
) -> TeX:
    """A mixture with a column for each component, in as many tables as the page needs."""
    m, k = len(components[0]), len(components)
    shown = range(min(m, MAX_ROWS))
    labels = [TeX("weight")] * bool(weights) + [_label(i, alternatives) for i in shown]
    columns = [
        [f"r={r + 1}", *map(number, [*weights[r : r + 1], *components[r][:MAX_ROWS]])]
        for r in range(min(k, MAX_COLUMNS))
    ]
    label_width = min(24, 7 + max((len(text) for text in alternatives[:MAX_ROWS]), default=0))
    tables = [
        _columns_table(labels, label_width, part) for part in _parts(columns, LINE - label_width)
    ]
    if m > MAX_ROWS or k > MAX_COLUMNS:
        tables.append(
            rf"\noindent Shown are the first {len(shown)} of {m} alternatives and the first "
            f"{len(columns)} of {k} components. The certificate holds them all."
        )
    return TeX("".join(tables))


def lengths_table(classes: Sequence[tuple[int, int]], rows: Sequence[Sequence[Number]]) -> TeX:
    """Each bloc's chance of each class of length, laid out as a mixture is."""
    labels = [TeX(f"length {a}" if a == b else f"length {a}--{b}") for a, b in classes[:MAX_ROWS]]
    numbered = enumerate(rows[:MAX_COLUMNS], 1)
    columns = [[f"r={r}", *map(number, row[:MAX_ROWS])] for r, row in numbered]
    return TeX("".join(_columns_table(labels, 14, part) for part in _parts(columns, LINE - 14)))


def _columns_table(labels: Sequence[TeX], width: int, columns: Sequence[Sequence[str]]) -> str:
    header, *rows = ([TeX(f"${cell}$") for cell in row] for row in zip(*columns, strict=True))
    body = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    return table(["", *header], body, f"L{{{width * 0.55:.1f}em}}" + "r" * len(columns))


def _parts(columns: Iterable[list[str]], room: int) -> Iterator[list[list[str]]]:
    part: list[list[str]] = []
    for column in columns:
        if part and sum(map(_width, [*part, column])) > room:
            yield part
            part = []
        part.append(column)
    yield part


def _width(column: Sequence[str]) -> int:
    """About how many digits wide a column of numbers is, with its margins."""
    plain = (cell.replace(ROUNDED, "").replace(r"{\cdot}", "") for cell in column)
    return max(map(len, plain)) + 3


def _label(index: int, alternatives: Sequence[str]) -> TeX:
    symbol = rf"$\theta_{{{index + 1}}}$"
    return TeX(f"{symbol} {name(alternatives[index])}" if alternatives else symbol)


def _integer(text: str, limit: int) -> str:
    if len(text) > limit:
        return rf"{text[:12]}\ldots\cut{{}}{text[-12:]}\cut{{}}_{{({len(text)}\text{{ digits}})}}"
    return r"\allowbreak{}".join(text[start : start + 10] for start in range(0, len(text), 10))


def math_cell(cell: str) -> TeX:
    """A number as the terminal prints it, set as mathematics."""
    math = _POWER.sub(r"\1{\\cdot}10^{\2\3}", " ".join(cell.split()))
    math = (
        math.replace("±", r"\pm")
        .replace("n/a", r"\mbox{n/a}")
        .replace(">", "{>}")
        .replace("<", "{<}")
    )
    return TeX(f"${math}$".replace(" to ", "$ to $").replace(" (", r"\;("))


def prose(sentences: Iterable[str]) -> TeX:
    """Sentences, with their signs in mathematics, so that any font can set them."""
    parts = _SIGN.split(" ".join(filter(None, sentences)))
    signs = (f"${_SIGNS[part]}$" if i % 2 else escape(part) for i, part in enumerate(parts))
    return TeX("".join(signs))
