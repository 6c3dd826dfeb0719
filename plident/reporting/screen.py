"""What makes an answer fit on one screen: a line for each bloc, and a limit on the rest."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from plident.display import decimal
from plident.model.numbers import counted
from plident.reporting.labels import shortened, with_blocs
from plident.reporting.mixtures import Profile
from plident.reporting.page import WIDTH, Block, Table, Text, as_html, height, reworded

LINES = 30  # and one for each bloc
_MOST_EARLY_LINES = 8
_FAVOURITES = 3
_NAME_WIDTH, _TITLE_WIDTH = 24, 16  # of an alternative, and of a bloc
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)'\"]{2}\.) (?=[A-Z-])")


class Screen(NamedTuple):
    blocks: list[Block]
    warnings: list[Block]


def blocs_table(
    names: Sequence[str],
    blocs: Sequence[Profile],
    titles: Sequence[str] | None,
    noise: int | None,
    intervals: Sequence[str] = (),
    after: Sequence[tuple[str, Sequence[str]]] = (),
) -> Table:
    """Each bloc's weight and favourites. `after` has further columns, with their headers."""
    numbers = [str(r) for r in range(1, len(blocs) + 1)]
    columns = [("bloc", shortened(titles, _TITLE_WIDTH) if titles else numbers)]
    columns.append(("weight", [decimal(bloc.weight, 2) for bloc in blocs]))
    columns += [("95% interval", list(intervals))] * bool(intervals)
    taken = sum(2 + max(map(cell_len, [title, *cells])) for title, cells in (*columns, *after))
    room = WIDTH - taken - 2
    short = shortened(names, min(_NAME_WIDTH, room - 6))
    favourites = [
        "ranks at random" if r == noise else _favourites(short, bloc.worths, room)
        for r, bloc in enumerate(blocs)
    ]
    header, cells = zip(*columns, ("favourites", favourites), *after, strict=True)
    left = [i for i, title in enumerate(header) if title in ("bloc", "favourites", "")]
    return Table(header, list(zip(*cells, strict=True)), left)


def interval_text(low: float | None, high: float | None, decimals: int = 2) -> str:
    if low is None or high is None:
        return "not determined"
    return f"{low:.{decimals}f} to {high:.{decimals}f}"


def early(doubts: Sequence[str]) -> list[Block]:
    """The warnings about how a file was read, which are printed before the long work."""
    return _warnings_within(doubts, _MOST_EARLY_LINES)


def on_one_screen(
    forms: Sequence[Callable[[], list[Block]]],
    k: int,
    doubts: Sequence[str],
    warnings: Sequence[str],
    bloc_names: Sequence[str] | None,
) -> Screen:
    """The first form of the answer that leaves room for the start of each warning.

    The forms grow ever shorter. `doubts` have been printed, and count too.
    """
    named = with_blocs(bloc_names and shortened(bloc_names, _TITLE_WIDTH))
    room, warnings = LINES + k - height(early(doubts), stderr=True), list(map(named, warnings))
    needed = height(_as_warnings(list(map(first_sentence, warnings))), stderr=True)
    for form in forms:
        blocks = [reworded(block, named) for block in form()]
        if (left := room - height(blocks)) >= needed:
            break
    return Screen(blocks, _warnings_within(warnings, left))


def in_a_notebook(answer: Screen, warnings: Sequence[str]) -> str:
    """As HTML, with every warning in full, and without the last line's pointer to --details."""
    return as_html([*answer.blocks[:-1], *_as_warnings(warnings)])


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, maxsplit=1)[0]


def within(sentences: Sequence[str], lines: int) -> list[str]:
    """Each of the sentences in turn, if it still fits on so many lines."""
    kept: list[str] = []
    for sentence in sentences:
        if height([Text(" ".join([*kept, sentence]))]) <= lines:
            kept.append(sentence)
    return kept


def _warnings_within(warnings: Sequence[str], lines: int) -> list[Block]:
    """From the last one up, each is cut to its first sentence, then to a line, and then counted."""
    shown = list(warnings)
    for cut in (first_sentence, lambda text: shortened([text], WIDTH - 9)[0]):
        for index in reversed(range(len(shown))):
            if height(_as_warnings(shown), stderr=True) <= lines:
                return _as_warnings(shown)
            shown[index] = cut(shown[index])
    if len(shown) > max(lines, 1):
        rest = len(shown) - max(lines - 1, 0)
        shown[-rest:] = [f"--details shows {counted(rest, 'more warning')}."]
    return _as_warnings(shown)


def _as_warnings(warnings: Sequence[str]) -> list[Block]:
    return [Text(warning, "Warning:") for warning in warnings]


def _favourites(names: Sequence[str], worths: Sequence[float], room: int) -> str:
    best = sorted(range(len(worths)), key=lambda i: -worths[i])[:_FAVOURITES]
    parts = [
        f"{names[i]} {decimal(worths[i], 2)}" for i in best if worths[i] >= 0.005 or i == best[0]
    ]
    while len(parts) > 1 and cell_len(", ".join(parts)) > room:
        parts.pop()
    return ", ".join(parts)
