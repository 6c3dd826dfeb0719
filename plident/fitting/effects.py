"""What the covariates do: coefficients, each bloc's share at some values, and changes in BIC."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from plident import progress
from plident.fitting import emm
from plident.fitting.covariates import Coding, Regressors
from plident.fitting.fit import Fit, bic
from plident.fitting.intervals import middle
from plident.fitting.result import Covariates, Effect, Ranges, Rows
from plident.model.ballots import Floats
from plident.model.point import Point

_MOST_VOTERS = 2_000  # over whom a share is averaged
_MOST_VALUES = 5  # of a number, for each to be shown in place of the quartiles
_MOST_PEAKS = 3
_NEVER = 1e-8  # a voter's chance of a bloc, over that bloc's weight


def covariates_of(fit: Fit, resamples: Sequence[Point], rivals: Sequence[Point]) -> Covariates:
    regressors, counts = fit.data.records.regressors, fit.data.records.counts
    assert regressors is not None
    x = regressors.in_units

    def ranges(value: Callable[[Point], Floats]) -> Ranges:
        estimate, resampled = value(fit.point), np.array(list(map(value, resamples)))
        lower, upper = middle(estimate, resampled, list(map(value, rivals)))
        return Ranges(_rows(estimate, 12), _rows(lower), _rows(upper))

    some = _representatives(x, counts)
    effects = []
    for coding in regressors.codings:
        progress.tell(f"Fitting without {coding.name}")
        columns = regressors.columns_of(coding)
        values, settings = _values(coding, x[:, columns], counts)
        tables = np.repeat(some[0][None], len(values), axis=0)
        tables[:, :, columns] = settings[:, None]
        shares = ranges(lambda point, t=tables: np.array([some[1] @ point.chances(x) for x in t]))  # type: ignore[misc]
        effects.append(
            Effect(coding, values, shares, round(fit.bic - _bic_without(fit, coding), 2))
        )
    odds = ranges(_log_odds)
    names = ("intercept", *(title for coding in regressors.codings for title in coding.titles))
    return Covariates(
        names, odds.estimates, odds.lower, odds.upper, tuple(effects), is_separated(fit)
    )


def is_separated(fit: Fit) -> bool:
    """Whether some covariates rule out a bloc, so that coefficients run to infinity."""
    regressors = fit.data.records.regressors
    if regressors is None:
        return False
    return bool((fit.point.chances(regressors.in_units) < _NEVER * fit.point.weights).any())


def _log_odds(point: Point) -> Floats:
    assert point.coefficients is not None
    coefficients = point.coefficients.copy()
    coefficients[:, 0] += np.log(point.weights)
    return np.asarray(coefficients - coefficients[0])


def _representatives(x: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Rows of covariates with their shares: all, or as many as are needed, spread evenly."""
    if len(x) <= _MOST_VOTERS:
        return x, counts / counts.sum()
    order = np.lexsort(x.T)
    marks = (np.arange(_MOST_VOTERS) + 0.5) / _MOST_VOTERS * counts.sum()
    return x[order[counts[order].cumsum().searchsorted(marks)]], np.full(
        _MOST_VOTERS, 1 / _MOST_VOTERS
    )


def _values(coding: Coding, columns: Floats, counts: Floats) -> tuple[tuple[str, ...], Floats]:
    """A covariate's levels or quartiles, and its columns at each."""
    if coding.levels is not None:
        return coding.levels, np.eye(len(coding.levels))[:, 1:]
    numbers = np.round(columns[:, 0], 9 - int(np.log10(np.abs(columns).max())))
    if len(values := np.unique(numbers)) > _MOST_VALUES:
        quartiles = np.quantile(numbers, [0.25, 0.5, 0.75], weights=counts, method="inverted_cdf")
        values = np.unique(quartiles if np.ptp(quartiles) else [*quartiles, *values[[0, -1]]])
    digits = max(0, 2 - int(np.floor(np.log10(np.diff(values).min()))))
    values = values.round(digits) + 0.0
    return tuple(f"{value:.12g}" for value in values), values[:, None]


def _bic_without(fit: Fit, coding: Coding) -> float:
    """Of the best model without this covariate that a climb from one of the fit's peaks reaches."""
    records, settings = fit.data.records, fit.settings
    assert records.regressors is not None
    others = tuple(each for each in records.regressors.codings if each != coding)
    columns, full = records.regressors.columns_of(coding), records.regressors.in_units
    x = np.delete(full, columns, axis=1)
    regressors = Regressors.standardised(others, x, records.counts) if others else None
    smaller = fit.likelihood.on(replace(records, regressors=regressors))
    penalised = replace(smaller, prior=settings.prior)
    starts = [replace(run.point, coefficients=None) for run in fit.optima[:_MOST_PEAKS]]
    if others and (slopes := fit.point.coefficients) is not None:  # the nearest logit without it
        nearest = np.linalg.lstsq(x, full @ slopes.T)[0].T.astype(float)
        starts.append(replace(fit.point, coefficients=nearest))
    lifted = (smaller.lifted(start, 1) for start in starts)
    ends = (emm.accelerated(penalised, p, iterations=settings.max_iter, tol=1e-5) for p in lifted)
    return min(bic(smaller, end.point) for end in ends)


def _rows(table: Floats, digits: int = 6) -> Rows:
    return tuple(tuple(float(f"{value:.{digits}g}") for value in row) for row in table)
