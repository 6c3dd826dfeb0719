"""The `plident` command: finds a subcommand, and turns errors into exit statuses."""

import sys
from importlib import import_module
from typing import Any

import click

from plident.cli.common import BAD_INPUT, DISPROVED, INTERRUPTED
from plident.cli.streams import output_failure, prepare_streams
from plident.display import printable
from plident.errors import FalseCertificate, InputError
from plident.version import __version__

COMMANDS = ("verify", "check", "plan", "prove", "ballots", "fit", "sample", "explore", "ratings")


class Commands(click.Group):
    """Imports only the subcommand that runs, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"plident.cli.{cmd_name}").command
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        prepare_streams()
        try:
            return super().main(*args, **options)
        finally:
            if failure := output_failure():
                cause = f"Cannot write to standard output: {failure.strerror}."
                click.echo(f"Error: {cause} Make room, or send it elsewhere.", err=True)
                sys.exit(BAD_INPUT)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            message, exit_status = f"Error: {error}", BAD_INPUT
        except FalseCertificate as error:
            message, exit_status = f"Refused: {error}", DISPROVED
        except MemoryError:
            remedy = "Give a smaller input or fewer workers, or use a larger machine."
            message, exit_status = f"Error: The memory ran out. {remedy}", BAD_INPUT
        except KeyboardInterrupt:
            message, exit_status = "Interrupted.", INTERRUPTED
        click.echo(printable(message), err=True)
        raise click.exceptions.Exit(exit_status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="plident")
def main() -> None:
    """Prove whether a mixture of Plackett-Luce ranking models is identifiable."""
