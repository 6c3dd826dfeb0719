"""The map and the hunt as whole runs, which the commands call too."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from plident.exploration import atlas, hunt
from plident.exploration.journal import Job, Journal, Result, resumed
from plident.files import PathLike
from plident.jobs import run
from plident.model.numbers import whole


def run_map(
    max_m: int = 6,
    *,
    top: int | None = None,
    journal: PathLike | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda _text: None,
) -> list[atlas.Cell]:
    """What is proved for each number of alternatives up to `max_m`, as ranges of k.

    Results are saved in the `journal`, if one is given, and those already there are not redone.
    `workers` local processes do the work, or else the Dask cluster at `scheduler`.

    >>> from plident import exploration
    >>> cells = exploration.run_map(3)
    >>> cells[-1].m, cells[-1].k_from, cells[-1].k_to, cells[-1].status.value
    (3, 3, None, 'almost_every_has_rivals')
    >>> plident.check(cells[-1].certificate)
    True
    """
    jobs = atlas.plan(whole(max_m, "max_m", 2, atlas.MAX_M), _top(top))
    return _results(atlas.settle, jobs, atlas.Cell, journal, workers, scheduler, progress)


def run_hunt(
    m: int,
    k: int,
    *,
    top: int | None = None,
    rounds: int = 20,
    seed: int = 0,
    journal: PathLike | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda _text: None,
) -> hunt.Hunt:
    """Search for up to 2k components whose distributions are dependent.

    Every hit is exact. The last four arguments are those of `run_map`.

    >>> from plident import exploration
    >>> pair = exploration.run_hunt(3, 2, rounds=1).families[0].example
    >>> plident.verify(pair.first.weights, pair.first.components).verdict.value
    'not_identifiable'
    """
    size = whole(m, "m", 2, hunt.MAX_M), whole(k, "k", 1, hunt.MAX_K), _top(top)
    jobs = hunt.trials(*size, whole(seed, "seed", 0), whole(rounds, "rounds", 1, hunt.MAX_ROUNDS))
    found = _results(hunt.attempt, jobs, hunt.Findings, journal, workers, scheduler, progress)
    return hunt.summary(jobs[-1], found)


def _top(top: int | None) -> int | None:
    return None if top is None else whole(top, "top", 1)


def _results(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    result_type: type[Result],
    journal: PathLike | None,
    workers: int,
    scheduler: str | None,
    progress: Callable[[str], None],
) -> list[Result]:
    workers = whole(workers, "workers", -1, 256) or -1
    if journal is None:
        stream = run(function, jobs, workers=workers, scheduler=scheduler)
    else:
        stream = resumed(function, jobs, result_type, Journal(Path(journal)), workers, scheduler)
    results = []
    with closing(stream):
        for result in stream:
            results.append(result)
            progress(f"{len(results):,} of {len(jobs):,}")
    return results
