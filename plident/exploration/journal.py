"""Runs jobs and saves each result as it comes, so that an interrupted run can resume.

A journal is a text file. Its first line is HEADER, and each other line is a JSON array of a
job, its result and their checksum. A line that a kill cut short is skipped, and its job redone.
"""

import os
import zlib
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from plident.certificate.upgrade import upgraded
from plident.errors import InputError
from plident.files import write_atomically
from plident.jobs import run

Job = TypeVar("Job")
Result = TypeVar("Result")

HEADER = b'{"format":1,"kind":"journal"}'


@dataclass(frozen=True)
class Journal:
    """The saved results of jobs. A job holds all its inputs, so any run may share the file."""

    path: Path

    def read(self) -> dict[bytes, bytes]:
        """The JSON of each intact result, by the JSON of its job."""
        try:
            with self.path.open("rb") as stream:
                first = stream.readline(len(HEADER) + 2)
                if first and first.rstrip() != HEADER:
                    raise InputError(
                        f"{self.path} is not a journal of this version of plident, and is left "
                        "as it is. Give another name with --journal."
                    )
                return dict(filter(None, map(_entry, stream)))
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise self._unusable(error) from None

    def start(self) -> None:
        """Create the file if it holds nothing yet."""
        if self.path.exists() and self.path.stat().st_size > 0:
            return
        try:
            write_atomically(self.path, HEADER)
        except InputError as error:
            raise InputError(f"{error} The option is --journal.") from None

    def append(self, job: object, result: object) -> None:
        """Put one result on the disk."""
        self.start()
        body = msgspec.json.encode(job) + b"," + msgspec.json.encode(result)
        try:
            with self.path.open("ab") as stream:
                # The line break comes first, to end a line that was cut short.
                stream.write(b"\n[%b,%d]" % (body, zlib.crc32(body)))
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise self._unusable(error) from None

    def count(self, jobs: Sequence[object]) -> int:
        """How many of the jobs have a saved result."""
        return len(self.read().keys() & map(msgspec.json.encode, jobs))

    def remove_if_only(self, jobs: Sequence[object]) -> None:
        """Delete the file, unless it also holds the results of another run."""
        if self.count(jobs) == len(self.read()):
            self.path.unlink(missing_ok=True)

    def _unusable(self, error: OSError) -> InputError:
        return InputError(
            f"Cannot use the journal {self.path}: {error.strerror}. "
            "Give another place with --journal."
        )


def resumed(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    result_type: type[Result],
    journal: Journal,
    workers: int = 1,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(job)` for each job, in order, running only what the journal lacks."""
    saved = journal.read()
    journal.start()
    known = [saved.get(msgspec.json.encode(job)) for job in jobs]
    missing = [job for job, result in zip(jobs, known, strict=True) if result is None]
    with closing(run(function, missing, workers=workers, scheduler=scheduler)) as fresh:
        for job, text in zip(jobs, known, strict=True):
            if text is not None:
                yield _result(text, result_type)
                continue
            result = next(fresh)
            journal.append(job, result)
            yield result


def _result(text: bytes, result_type: type[Result]) -> Result:
    document = msgspec.json.decode(text)
    if isinstance(document, dict) and "certificate" in document:  # it has a format of its own
        document["certificate"] = upgraded(document["certificate"])
    return msgspec.convert(document, result_type)


def _entry(line: bytes) -> tuple[bytes, bytes] | None:
    try:
        job, result, checksum = msgspec.json.decode(line, type=tuple[msgspec.Raw, msgspec.Raw, int])
    except msgspec.DecodeError:
        return None
    key, value = bytes(job), bytes(result)
    return (key, value) if zlib.crc32(key + b"," + value) == checksum else None
