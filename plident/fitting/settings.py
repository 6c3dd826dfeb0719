"""How to fit, and where the climbs run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from numbers import Real
from typing import Any, Literal, TypeVar

from threadpoolctl import ThreadpoolController

from plident import jobs, progress
from plident.errors import InputError
from plident.fitting.moments import MOMENT_SETS
from plident.model.numbers import quoted, whole

METHODS = ("emm", "gmm")
LENGTHS = ("auto", "shared", "bloc")
CRITERIA = ("bic", "icl", "aic")
FEWEST_RESAMPLES = 20
MAX_RESAMPLES = 20_000
MAX_STARTS = 10_000
MAX_ITERATIONS = 10**9
MAX_WORKERS = 1024
_RANGES = {
    "n_resamples": (0, MAX_RESAMPLES),
    "n_init": (1, MAX_STARTS),
    "max_iter": (1, MAX_ITERATIONS),
    "mm_steps": (1, MAX_ITERATIONS),
    "n_jobs": (-MAX_WORKERS, MAX_WORKERS),
}
PAPERS_MODEL = "GMM and plain EMM fit only the weights and the worths."

Start = TypeVar("Start")
End = TypeVar("End")


@dataclass(frozen=True)
class Settings:
    """How to fit. `PlackettLuceMixture` explains each field, under the same name."""

    method: str = "emm"
    n_init: int = 20
    max_iter: int = 5_000
    tol: float = 1e-7
    prior: float = 0.0
    accelerate: bool = True
    mm_steps: int = 1
    moments: str = "auto"
    two_step: bool = False
    ridge: bool = True
    lengths: str = "auto"
    noise: bool = False
    criterion: Literal["bic", "icl", "aic"] = "bic"
    n_resamples: int = 200
    n_jobs: int = 1
    scheduler: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        _check_choice("method", self.method, METHODS)
        _check_choice("moments", self.moments, MOMENT_SETS)
        _check_choice("lengths", self.lengths, LENGTHS)
        _check_choice("criterion", self.criterion, CRITERIA)
        for name, (least, most) in _RANGES.items():
            object.__setattr__(self, name, whole(getattr(self, name), name, least, most))
        if 0 < self.n_resamples < FEWEST_RESAMPLES:
            raise InputError(
                f"{self.n_resamples} resamples are too few for a 95% interval. Give at least "
                f"{FEWEST_RESAMPLES}, or 0 for intervals that assume the model."
            )
        if self.n_jobs == 0:
            raise InputError("The number of workers is 0. Give 1 or more, or -1 for every core.")
        for name, value in (("tol", self.tol), ("prior", self.prior)):
            if not isinstance(value, Real) or not 0 <= float(value) <= 1e9:
                raise InputError(f"{name} is {quoted(value)}. Give a number from 0 to 1e9.")
        self._check_combinations()

    def _check_combinations(self) -> None:
        if self.keeps_papers_model and (self.noise or self.lengths == "bloc"):
            raise InputError(f"{PAPERS_MODEL} Use the default method for lengths or a noise bloc.")
        if self.method == "gmm" and (self.prior or not self.accelerate):
            raise InputError("A prior and plain iterations belong to EMM. Leave them out for GMM.")
        if self.method == "emm" and (self.two_step or not self.ridge or self.moments != "auto"):
            raise InputError("Moments, two steps and the ridge belong to GMM. Use the method gmm.")
        if self.accelerate and self.mm_steps != 1:
            raise InputError("The number of MM steps belongs to plain EMM. Ask for the plain form.")

    @property
    def keeps_papers_model(self) -> bool:
        return self.method == "gmm" or not self.accelerate

    @property
    def may_fit_lengths(self) -> bool:
        return self.lengths != "shared" and not self.keeps_papers_model

    def starts(self, k: int) -> int:
        """How many starts a fit makes. With one component the likelihood has one peak."""
        return 1 if k == 1 and self.method == "emm" else self.n_init


def climb_all(
    climb: Callable[[Start], End], starts: Sequence[Start], settings: Settings, label: str = "start"
) -> list[End]:
    """Climb from each start, on the workers if there are several starts."""
    if not starts:
        return []
    workers = settings.n_jobs if len(starts) > 1 else 1
    job, ends = partial(_on_one_thread, climb), []
    progress.tell(f"{label} 1 of {len(starts)}")
    for end in jobs.run(job, starts, workers=workers, scheduler=settings.scheduler):
        ends.append(end)
        progress.tell(f"{label} {min(len(ends) + 1, len(starts))} of {len(starts)}")
    return ends


def _check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} is {quoted(value)}. Choose from {', '.join(choices)}.")


def _on_one_thread(climb: Callable[[Start], End], start: Start) -> End:
    with _thread_pools().limit(limits=1):  # so that every worker rounds alike
        return climb(start)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()  # looking for them takes longer than a small climb
