"""What `fit` and `verify` share: labels, the short answer, and the command as it was typed."""

import shlex
from collections.abc import Iterable, Sequence
from itertools import pairwise

import click

from plident.cli.common import warn
from plident.cli.reading import Command, listed_names, with_options
from plident.errors import InputError
from plident.model.numbers import quoted
from plident.reporting import page, screen
from plident.reporting.labels import with_blocs

_LINE = 76  # characters of a command in a report


class Remembering(click.Command):
    """Keeps its arguments as they were typed, for the report."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = ["plident", str(self.name), *args]
        return super().parse_args(ctx, args)


def answer_options(command: Command) -> Command:
    """Add --details, --rename and --bloc-names."""
    options = [
        click.option("--details", is_flag=True, help="Print the long answer."),
        click.option(
            "--rename",
            multiple=True,
            metavar="OLD=NEW",
            help="Show an alternative under another name. May be repeated.",
        ),
        click.option(
            "--bloc-names",
            metavar="A,B,C",
            callback=lambda _context, _option, text: text and listed_names(text),
            help="A name for each bloc, in the order of the output.",
        ),
    ]
    return with_options(options, command)


def new_names(pairs: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """From each OLD=NEW. Either side may hold "=" too."""
    changes = {}
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--rename {quoted(pair)} gives no new name. Write OLD=NEW.")
        old = max((name for name in names if pair.startswith(f"{name}=")), key=len, default=None)
        old = pair.partition("=")[0] if old is None else old
        changes[old.strip()] = pair[len(old) + 1 :].strip()
    return changes


def show_doubts(doubts: Sequence[str], in_full: bool) -> None:
    """Before the long work, which they may make pointless."""
    if in_full:
        for doubt in doubts:
            warn(doubt)
    else:
        page.show_on_screen(screen.early(doubts), stderr=True)


def show_screen(answer: screen.Screen) -> None:
    page.show_on_screen(answer.warnings, stderr=True)
    page.show_on_screen(answer.blocks)


def show_in_full(
    blocks: Iterable[page.Block], warnings: Iterable[str], bloc_names: Sequence[str] | None
) -> None:
    named = with_blocs(bloc_names)
    for warning in warnings:
        warn(named(warning))
    page.show(page.reworded(block, named) for block in blocks)


def typed_command() -> list[str]:
    return shell_lines(click.get_current_context().meta["typed"])


def shell_lines(words: Sequence[str]) -> list[str]:
    """A command for a POSIX shell, on lines that fit the page."""
    lines: list[str] = []
    for word in _with_their_values(words):
        if lines and len(f"{lines[-1]} {word}") <= _LINE:
            lines[-1] += f" {word}"
        else:
            lines.append(f"    {word}" if lines else word)
    return [*(f"{line} \\" for line in lines[:-1]), lines[-1]]


def _with_their_values(words: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for before, word in pairwise(["", *words]):
        if before.startswith("-") and not word.startswith("-"):
            joined[-1] += f" {shlex.quote(word)}"
        else:
            joined.append(shlex.quote(word))
    return joined
