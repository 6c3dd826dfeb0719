"""The generalised method of moments of Zhao, Piech and Xia (2016), for any m and k."""

from functools import lru_cache

import numpy as np
from scipy.optimize import leastsq

from plident.errors import InputError
from plident.fitting.emm import Run
from plident.fitting.moments import Moments
from plident.model.ballots import Floats
from plident.model.sampling import Point

MAX_WEIGHTED_MOMENTS = 2_000
_WIDEST_GAP = 200.0  # between log-parameters, so that none leaves the floats
_CONVERGED = (1, 2, 3, 4, 6, 7, 8)  # MINPACK's codes; 5 is too many evaluations


def match(
    moments: Moments, start: Point, *, iterations: int, tol: float, whitener: Floats | None = None
) -> Run:
    """Minimise the 2-norm of the moment conditions, times `whitener`, by Levenberg-Marquardt."""
    k = len(start.weights)
    origin = np.log(np.concatenate([start.weights, start.worths.ravel()]))
    # Only ratios matter, so the first weight and each first worth stay where they are.
    free = np.delete(np.arange(len(origin)), [0, *range(k, len(origin), moments.m)])

    def point_at(move: Floats) -> Point:
        logs = origin.copy()
        logs[free] += move
        return Point(_softmax(logs[:k]), _softmax(logs[k:].reshape(k, -1)))

    @lru_cache(maxsize=1)  # MINPACK asks for the residuals and then the Jacobian at one point
    def conditions(move: bytes) -> tuple[Floats, Floats]:
        probabilities, jacobian = moments.predict(point_at(np.frombuffer(move)))
        residuals, jacobian = probabilities - moments.frequencies, jacobian[:, free]
        if whitener is not None:
            residuals, jacobian = whitener @ residuals, whitener @ jacobian
        if (missing := len(free) - len(residuals)) > 0:  # it wants a row for each unknown
            return np.pad(residuals, (0, missing)), np.pad(jacobian, ((0, missing), (0, 0)))
        return residuals, jacobian

    with np.errstate(all="ignore"):  # the covariance that it adds, unasked, can overflow
        move, _, details, _, code = leastsq(
            lambda move: conditions(move.tobytes())[0].copy(),
            np.zeros(len(free)),
            Dfun=lambda move: conditions(move.tobytes())[1],
            full_output=True,
            ftol=tol,
            xtol=tol / 100,
            maxfev=iterations,
            factor=1.0,
            diag=np.ones(len(free)),
        )
    distance = float((details["fvec"] ** 2).sum())
    return Run(point_at(move), -distance, int(details["nfev"]), code in _CONVERGED)


def check_weighting(moments: Moments) -> None:
    """Refuse a covariance matrix that is too large to invert."""
    if len(moments.events) > MAX_WEIGHTED_MOMENTS:
        raise InputError(
            f"Two-step weighting takes up to {MAX_WEIGHTED_MOMENTS:,} moments, and this fit has "
            f"{len(moments.events):,}. Leave it off, or use EMM."
        )


def whitener_at(moments: Moments, point: Point) -> Floats:
    """The matrix that makes the moment conditions uncorrelated, with variance 1, at `point`."""
    covariance = moments.covariance_times(point, np.eye(len(moments.events)))
    variances, directions = np.linalg.eigh(covariance)
    # The moments obey linear identities, and an event that is never expected has no variance.
    kept = variances > 1e-9 * variances[-1]
    return np.asarray(directions[:, kept].T / np.sqrt(variances[kept])[:, None])


def _softmax(logs: Floats) -> Floats:
    values = np.exp(np.maximum(logs - logs.max(axis=-1, keepdims=True), -_WIDEST_GAP))
    return np.asarray(values / values.sum(axis=-1, keepdims=True))
