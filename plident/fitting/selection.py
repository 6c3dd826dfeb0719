"""The fits with several numbers of components, and the one to keep."""

from collections.abc import Sequence

from plident.fitting.diagnosis import Data
from plident.fitting.fit import MAX_SHARES, Fit, check_size, fit
from plident.fitting.settings import Settings

MOST_TRIED = 20  # components, if their number is not given
MOST_WORK = 8_000_000  # distinct ballots, choices or choice sets, times components
PATIENCE = 2  # numbers in a row that fail to beat the best so far


def fit_each(data: Data, sizes: Sequence[int] | None, settings: Settings) -> list[Fit]:
    """Fit these numbers of components or else 1, 2, 3, …, each starting from the one before."""
    for k in sizes or ():
        check_size(data, k)
    fits: list[Fit] = []
    for k in sorted(set(sizes or range(1, largest_tried(data) + 1))):
        fits.append(fit(data, k, settings, fits[-1].point if fits else None))
        if sizes is None and k - chosen(fits).k >= PATIENCE:
            break
    return fits


def largest_tried(data: Data) -> int:
    size = data.records.choices.size
    return max(1, min(MOST_TRIED, max(MOST_WORK // size, 1 + PATIENCE), MAX_SHARES // size))


def chosen(fits: Sequence[Fit]) -> Fit:
    """That with the lowest criterion."""
    return min(fits, key=lambda each: float(getattr(each, each.settings.criterion)))
