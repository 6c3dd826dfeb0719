"""The generalised method of moments of Zhao, Piech and Xia (2016), for any m and k."""

from functools import lru_cache

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import leastsq

from plident.errors import InputError
from plident.fitting.emm import Run
from plident.fitting.moments import Moments
from plident.model.ballots import Floats
from plident.model.point import Point

MAX_WEIGHTED_MOMENTS = 2_000
_WIDEST_GAP = 200.0  # between log-parameters, so that none leaves the floats
_CONVERGED = (1, 2, 3, 4, 6, 7, 8)  # MINPACK's codes; 5 is too many evaluations


def match(
    moments: Moments,
    start: Point,
    *,
    iterations: int,
    tol: float,
    ridge: float = 0,
    whitener: Floats | None = None,
) -> Run:
    """Minimise the 2-norm of the moment conditions, times `whitener`, by Levenberg-Marquardt.

    `ridge` times the squared spread of the log-parameters is added to the squared norm.
    """
    k, m = start.worths.shape
    origin = np.log(start.flat)
    # Only ratios matter, so the first weight and each first worth stay where they are.
    free = np.delete(np.arange(len(origin)), [0, *range(k, len(origin), m)])
    # These rows also give MINPACK the row for each unknown that it wants.
    spread = ridge**0.5 * block_diag(np.eye(k) - 1 / k, *[np.eye(m) - 1 / m] * k)

    def logs_at(move: Floats) -> Floats:
        logs: Floats = origin.copy()
        logs[free] += move
        return logs

    def point_at(logs: Floats) -> Point:
        return Point(_softmax(logs[:k]), _softmax(logs[k:].reshape(k, m)))

    @lru_cache(maxsize=1)  # MINPACK asks for the residuals and then the Jacobian at one point
    def conditions(move: bytes) -> tuple[Floats, Floats]:
        logs = logs_at(np.frombuffer(move))
        probabilities, jacobian = moments.predict(point_at(logs))
        residuals = probabilities - moments.frequencies
        if whitener is not None:
            residuals, jacobian = whitener @ residuals, whitener @ jacobian
        residuals = np.concatenate([residuals, spread @ logs])
        return residuals, np.concatenate([jacobian, spread])[:, free]

    with np.errstate(all="ignore"):  # the covariance that it adds, unasked, can overflow
        move, _, details, _, code = leastsq(  # type: ignore[call-overload]
            lambda move: conditions(move.tobytes())[0].copy(),
            np.zeros(len(free)),
            Dfun=lambda move: conditions(move.tobytes())[1],
            full_output=True,
            ftol=tol,
            xtol=tol / 100,
            maxfev=iterations,
            factor=1.0,  # short first steps, as far-off logarithms have no slope
            diag=np.ones(len(free)),
        )
    distance = float((details["fvec"] ** 2).sum())
    return Run(point_at(logs_at(move)), -distance, int(details["nfev"]), code in _CONVERGED)


def ridge_for(moments: Moments, k: int) -> float:
    """A faint pull away from the boundary, where the paper's consistency theorem does not hold.

    It costs about the paper's stopping tolerance, 1e-6, or less, and vanishes like 1/n.
    Without it, the exact minimum often spends a tiny, extreme component on noise.
    """
    return 0.0 if k == 1 else min(1e-7, 2e-4 / float(moments.sizes.max()))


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
