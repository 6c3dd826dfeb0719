"""Users' text in the terminal and in CSV, where it must stay text."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from plident.display import printable

_PIPE_WIDTH = 200  # so that a number in a file is never folded


def csv_text(text: str) -> str:
    """The text behind an apostrophe, if a spreadsheet would otherwise run it as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup or emoji codes in what it prints."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(*sentences: str, lead: str = "") -> None:
    """Print one paragraph. `lead` opens it, in bold."""
    body = printable(" ".join(sentence for sentence in sentences if sentence))
    paragraph = Text.assemble((lead, "bold"), " " if lead and body else "", body)
    output = console()
    # Only a terminal has a width; in a pipe or a file a paragraph is one line.
    output.print(paragraph, soft_wrap=not output.is_terminal)


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int = 1) -> None:
    """Print a table whose first `labels` columns are text and whose others are numbers."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for index, title in enumerate(header):
        is_label = index < labels
        table.add_column(printable(title), justify="left" if is_label else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    output = console()
    if not output.is_terminal:
        output.width = _PIPE_WIDTH
    output.print(table)


def show_lines(lines: Iterable[tuple[str, str]]) -> None:
    """Print labelled lines as an indented block, with an empty line above and below."""
    output, rows = console(), [tuple(map(printable, line)) for line in lines]
    if not output.is_terminal:
        width = max(len(label) for label, _ in rows)
        block = "\n".join(f"  {label:{width}}   {text}" for label, text in rows)
        output.print(f"\n{block}\n", soft_wrap=True)
        return
    grid = Table.grid(padding=(0, 3))
    grid.add_column(style="bold", no_wrap=True)
    for row in rows:
        grid.add_row(*row)
    output.print(Padding(grid, (1, 0, 1, 2), expand=False))
