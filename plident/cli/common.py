"""Options and output that the commands share."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from threading import Event, Thread

import click

from plident.certificate.limits import TIME_LIMIT
from plident.display import printable
from plident.progress import listening
from plident.reporting.text import console

BAD_INPUT = 2
DISPROVED = 3
UNDECIDED = 4
INTERRUPTED = 130
LOG_SECONDS = 15.0


def _a_number(_context: click.Context, _option: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("give a number of seconds.")
    return value


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    metavar="N",
    help="Seed of the random choices.",
)
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    default=TIME_LIMIT,
    show_default=True,
    metavar="S",
    callback=_a_number,
    help="Seconds to look for a proof. After that the answer is undecided.",
)
near_rival_option = click.option(
    "--near-rival/--no-near-rival",
    default=True,
    help="Whether to seek the most different blocs that the ballots cannot rule out.",
)
report_option = click.option(
    "--report", metavar="F.tex|F.pdf", help="Write a LaTeX report, or compile it to PDF."
)


def save_report(path: str, source: str, inputs: Sequence[str | None] = ()) -> None:
    """Write LaTeX, or compile it, and warn of what went wrong with a PDF."""
    from plident.reporting.latex import write_report

    for warning in write_report(path, source, inputs):
        warn(warning)


def warn(message: str) -> None:
    """Print a warning on standard error."""
    click.echo(f"Warning: {printable(message)}", err=True)


def emit_json(document: object) -> None:
    """Print a JSON document on standard output."""
    click.echo(json.dumps(document, indent=2, allow_nan=False))


@contextmanager
def status(description: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner on a terminal, or lines in a log. Yields a function that changes its text.

    It also shows what the library tells of its progress.
    """
    if not sys.stderr.isatty():
        with _logged(description) as update, listening(update):
            yield update
        return
    with console(stderr=True).status(description) as spinner, listening(spinner.update):
        yield spinner.update


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal, or lines in a log. Yields a function to call after each step."""
    if not sys.stderr.isatty():
        done = count(1)
        with _logged(f"{description}: 0 of {total:,}") as update:
            yield lambda: update(f"{description}: {next(done):,} of {total:,}")
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)


@contextmanager
def _logged(text: str) -> Iterator[Callable[[str], None]]:
    """Print the latest text now and then, so that short work prints nothing."""
    began, ended = time.monotonic(), Event()

    def update(latest: str) -> None:
        nonlocal text
        text = latest

    def keep_printing() -> None:
        while not ended.wait(LOG_SECONDS):
            click.echo(f"{printable(text)} ({time.monotonic() - began:,.0f} s)", err=True)

    printer = Thread(target=keep_printing, daemon=True)
    printer.start()
    try:
        yield update
    finally:
        ended.set()
        printer.join()
