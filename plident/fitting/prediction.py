"""What a mixture says of each voter: the chance of each bloc, and of their answers."""

from collections.abc import Sequence

import numpy as np

from plident.fitting.covariates import Coding, matrix
from plident.fitting.likelihood import Likelihood
from plident.model.ballots import EMPTY, Ballots, Covariate, Floats, Integers
from plident.model.point import Point


def from_covariates(point: Point, codings: Sequence[Coding], known: Sequence[Covariate]) -> Floats:
    """For each row, the chance of each bloc before any ballot is seen."""
    rows = np.arange(len(known[0].values) if known else 0)
    return point.chances(matrix(codings, known, rows))


def memberships(
    likelihood: Likelihood, point: Point, ballots: Ballots, rows: Integers, is_fitted: bool = False
) -> Floats:
    """For each of these input rows, the chance of each bloc given all about its voter.

    In the fitted input, a voter with no ballot and a level of their own gets the weights.
    """
    records, regressors = likelihood.records.origin[rows], likelihood.records.regressors
    chances = np.vstack([likelihood.posterior(point).shares(), point.weights])[records]
    if regressors is not None and (is_silent := records == EMPTY).any():
        for coding, covariate in zip(regressors.codings, ballots.covariates, strict=False):
            is_silent &= coding.knows(covariate)[rows] if is_fitted else True
        x = matrix(regressors.codings, ballots.covariates, rows[is_silent])
        chances[is_silent] = point.chances(x)
    return chances


def voter_rows(ballots: Ballots) -> Integers:
    """An input row of each voter or, if they are not named, every row."""
    if ballots.voters is None:
        return np.arange(len(ballots.origin))
    return np.unique(ballots.voters.of_row, return_index=True)[1]
