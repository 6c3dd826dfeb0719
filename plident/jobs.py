"""Run independent jobs in this process, on local workers or on a Dask cluster."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import cache, partial
from threading import Thread
from typing import Any, TypeVar

from plident.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
_QUEUED_PER_THREAD = 4


def run(
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    *,
    workers: int,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(job)` for each job, in the order of the jobs, as the results come.

    `workers` is a number of local processes, or -1 for one on each core, -2 for one fewer and so
    on. With `scheduler`, the address of a Dask scheduler, the cluster's workers run the jobs
    instead. The jobs of a worker that dies run again, so `function` must have no side effects.
    Jobs are drawn only as they are needed, and closing the generator cancels the rest.
    """
    if scheduler is not None:
        yield from _on_cluster(function, jobs, scheduler)
    elif workers == 1:
        yield from map(function, jobs)
    else:
        yield from _on_processes(function, jobs, workers)


def _on_processes(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[Result, None, None]:
    from joblib import Parallel, delayed

    watch = {"initializer": _end_with_parent, "initargs": _lifeline()[:1]}
    # The backend is named, since a caller may have set one that cannot yield results as they come.
    parallel = Parallel(n_jobs=workers, backend="loky", return_as="generator", **watch)
    results = parallel(delayed(function)(job) for job in jobs)
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it outside the filter)
            yield result
    finally:
        with warnings.catch_warnings():
            # Stopping early is the caller's choice, and joblib warns about it.
            warnings.simplefilter("ignore", UserWarning)
            results.close()


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe on which nothing is sent. It closes when this process ends, even if it is killed."""
    from multiprocessing import Pipe

    return Pipe(duplex=False)


def _end_with_parent(lifeline: Any) -> None:
    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    Thread(target=wait, daemon=True).start()


def _on_cluster(
    function: Callable[[Job], Result], jobs: Iterable[Job], scheduler: str
) -> Generator[Result, None, None]:
    with _connect(scheduler) as client:
        window = _QUEUED_PER_THREAD * _threads(client, scheduler)
        pending: deque[Any] = deque()
        for job in jobs:
            # Inside a partial, Dask does not mistake a job's strings or tuples for its own keys.
            pending.append(client.submit(partial(function, job), pure=False))
            if len(pending) >= window:
                yield _result(pending.popleft(), scheduler)
        while pending:
            yield _result(pending.popleft(), scheduler)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "Running on a cluster needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from None
    connect: Callable[..., Any] = Client
    try:
        return connect(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None


def _threads(client: Any, scheduler: str) -> int:
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
    except TimeoutError:
        raise InputError(
            f"The Dask scheduler at {scheduler} has no workers. "
            f"Start some with `dask worker {scheduler}`."
        ) from None
    return max(1, int(sum(client.nthreads().values())))


def _result(future: Any, scheduler: str) -> Any:
    from distributed import CancelledError, KilledWorker

    try:
        return future.result()
    except KilledWorker:
        raise InputError(
            f"Every worker of {scheduler} that took one of the jobs died. Check that the "
            "workers have enough memory and the same version of plident."
        ) from None
    except CancelledError:
        raise InputError(
            f"The Dask scheduler at {scheduler} went away. Restart it and run this again."
        ) from None
