"""What the long explorations share: workers, progress and a journal to resume from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import click

from plident.cli.common import progress
from plident.display import printable
from plident.exploration.journal import Journal, resumed
from plident.files import ensure_writable

Job = TypeVar("Job")
Result = TypeVar("Result")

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
    metavar="N",
    help="Local processes. The default, -1, is one for each core.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster."
)


@dataclass(frozen=True)
class Run:
    """Where the jobs of a run are done, and where their results are saved."""

    name: str
    journal: str | None
    workers: int | None
    scheduler: str | None

    @property
    def path(self) -> Path:
        """The journal's place."""
        return Path(self.journal or f"plident-{self.name}.journal")

    @contextmanager
    def results(
        self, function: Callable[[Job], Result], jobs: Sequence[Job], result_type: type[Result]
    ) -> Iterator[list[Result]]:
        """Every job's result. The default journal stays until the block has used them."""
        ensure_writable([self.path])
        journal = Journal(self.path)
        if saved := journal.count(jobs):
            self._tell(f"Resuming: {saved} of {len(jobs)} results are in {self.path}.")
        journal.start()
        workers = self.workers or -1
        stream = resumed(function, jobs, result_type, journal, workers, self.scheduler)
        try:
            done = []
            with closing(stream), progress(self.name, len(jobs)) as advance:
                for result in stream:
                    done.append(result)
                    advance()
            yield done
        except BaseException:
            if saved := journal.count(jobs):
                self._tell(
                    f"{saved} of {len(jobs)} results are in {self.path}. Run again to resume."
                )
            elif self.journal is None:
                journal.remove_if_only(jobs)
            raise
        if self.journal is None:
            journal.remove_if_only(jobs)

    @staticmethod
    def _tell(message: str) -> None:
        click.echo(printable(message), err=True)
