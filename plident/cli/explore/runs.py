"""What the long explorations share: workers, and a journal to resume from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from plident.display import printable
from plident.exploration.journal import Journal
from plident.files import ensure_writable

top_option = click.option(
    "--top", type=click.IntRange(min=1), metavar="T", help="Ballots show only the first T places."
)
journal_option = click.option(
    "--journal",
    metavar="F",
    help="Save the results here, and keep the file. By default they go to a file in the "
    "current folder, which is removed at the end.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(-1, 256),
    default=-1,
    metavar="N",
    help="Local processes. The default, -1, is one for each core.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster."
)


def journal_path(name: str, given: str | None) -> Path:
    return Path(given or f"plident-{name}.journal")


@contextmanager
def resumable(path: Path, jobs: Sequence[object], *, keep: bool) -> Iterator[None]:
    """Tell of the results that are saved. The journal stays until the block has used them."""
    ensure_writable([path])
    journal = Journal(path)
    if saved := journal.count(jobs):
        _tell(f"Resuming: {saved} of {len(jobs)} results are in {path}.")
    try:
        yield
    except BaseException:
        if saved := journal.count(jobs):
            _tell(f"{saved} of {len(jobs)} results are in {path}. Run again to resume.")
            keep = True
        raise
    finally:
        if not keep:
            journal.remove_if_only(jobs)


def _tell(message: str) -> None:
    click.echo(printable(message), err=True)
