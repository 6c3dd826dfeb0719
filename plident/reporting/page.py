"""An answer as a list of blocks, which the terminal and a notebook each show in their own way."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text as RichText

from plident.display import html_rows, html_table, paragraph, printable
from plident.reporting.text import console, say, show_lines, show_table

WIDTH = 100  # columns of the short answer


class Text(NamedTuple):
    """A paragraph. `lead` opens it, in bold."""

    body: str
    lead: str = ""


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Sequence[int] = (0,)  # the columns that hold text. The others hold numbers


class Answers(NamedTuple):
    """Questions with their replies."""

    lines: Sequence[tuple[str, str]]


Block = Text | Table | Answers


def text(*sentences: str, lead: str = "") -> Text:
    return Text(" ".join(filter(None, sentences)), lead)


def reworded(block: Block, change: Callable[[str], str]) -> Block:
    match block:
        case Text(body, lead):
            return Text(change(body), lead)
        case Table(header, rows, left):
            return Table(list(map(change, header)), [list(map(change, row)) for row in rows], left)
    return Answers([(question, change(reply)) for question, reply in block.lines])


def show(blocks: Iterable[Block]) -> None:
    """Print them in full. In a pipe or a file a paragraph is one line."""
    for block in blocks:
        match block:
            case Text(body, lead):
                say(body, lead=lead)
            case Table(header, rows, left):
                show_table(header, rows, labels=max(left, default=-1) + 1)
            case Answers(lines):
                show_lines(lines)


def show_on_screen(blocks: Sequence[Block], *, stderr: bool = False) -> None:
    """Print them within `WIDTH` columns. On standard error they are warnings, with no gaps."""
    output = console(stderr=stderr)
    width = min(WIDTH, output.width) if output.is_terminal else WIDTH
    for line in _lines(blocks, width, stderr):
        output.print(line, soft_wrap=True)


def height(blocks: Sequence[Block], *, stderr: bool = False) -> int:
    """The lines that `show_on_screen` prints."""
    return len(_lines(blocks, WIDTH, stderr))


def as_html(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        match block:
            case Text(body, lead):
                parts.append(paragraph(body, lead=lead))
            case Table(header, rows, _):
                parts.append(html_table(header, rows))
            case Answers(lines):
                parts.append(f"<table>{html_rows(lines, 'left')}</table>")
    return "".join(parts)


def _lines(blocks: Sequence[Block], width: int, are_warnings: bool) -> list[RichText]:
    lines: list[RichText] = []
    output = console()
    output.width = width
    for block in blocks:
        lines += [RichText()] * (bool(lines) and not are_warnings)
        shown = _beside([block[::-1]], 1) if are_warnings else _rich(block)
        for segments in output.render_lines(shown, pad=False):
            lines.append(RichText.assemble(*((s.text, s.style or "") for s in segments)))
            lines[-1].rstrip()
    return lines


def _rich(block: Block) -> RenderableType:
    match block:
        case Text(body, lead):
            return RichText.assemble((printable(lead), "bold"), " " * bool(lead), printable(body))
        case Table(header, rows, left):
            table = RichTable(box=None, padding=(0, 1))
            for index, title in enumerate(header):
                side = "left" if index in left else "right"
                table.add_column(printable(title), justify=side, overflow="fold")  # type: ignore[arg-type]
            for row in rows:
                table.add_row(*map(printable, row))
            return table
    return Padding(_beside(block.lines, 3), (0, 0, 0, 2), expand=False)


def _beside(lines: Iterable[Sequence[Any]], gap: int) -> RichTable:
    """Each text beside its label."""
    grid = RichTable.grid(padding=(0, gap))
    grid.add_column(style="bold", no_wrap=True, max_width=20)
    grid.add_column(overflow="fold")
    for line in lines:
        grid.add_row(*map(printable, line))
    return grid
