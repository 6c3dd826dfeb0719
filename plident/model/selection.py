"""Ballots with weights that count voters."""

from typing import Any

import numpy as np

from plident.errors import InputError
from plident.model.ballots import MAX_BALLOTS, Ballots, Floats
from plident.model.numbers import counted
from plident.model.voters import _check_size


def weighted(ballots: Ballots, sample_weight: Any) -> tuple[Ballots, Floats | None]:
    """Count each voter as often as their weight says.

    Whole weights become repeats. Fractional ones are returned too, as one for each row.
    """
    if sample_weight is None:
        return ballots, None
    weights = _weights(sample_weight, ballots)
    if ballots.voters is None and len(weights) != len(ballots.origin):
        ballots = ballots[:]
    is_whole = not (weights % 1).any()
    times = weights.astype(np.int64) if is_whole else (weights > 0).astype(np.int64)
    if ballots.voters is None:
        if weights @ ballots.row_counts > MAX_BALLOTS:
            raise InputError(f"The weights add up to over {MAX_BALLOTS:,} ballots. Scale them.")
        ballots = ballots._of_rows(np.arange(len(times)), times * ballots.row_counts, None)
        return ballots, None if is_whole else weights
    _check_size(int(times.sum()))
    picked = np.repeat(np.arange(len(times)), times)
    ballots = ballots[picked]
    assert ballots.voters is not None
    return ballots, None if is_whole else weights[picked][ballots.voters.of_row]


def _weights(given: Any, ballots: Ballots) -> Floats:
    """One for each voter if they are named, and else one for each row or each counted voter."""
    try:
        weights = np.asarray(given, float)
    except (TypeError, ValueError):
        raise InputError("sample_weight holds something that is no number. Give numbers.") from None
    if not ((weights >= 0) & (weights <= MAX_BALLOTS)).all() or not weights.any():
        raise InputError(f"Give sample_weight from 0 to {MAX_BALLOTS:,}, and some above 0.")
    rows, voters = len(ballots.origin), ballots.shape[0]
    if weights.shape not in ((rows,), (voters,)):
        raise InputError(
            f"sample_weight has the shape {weights.shape}, for {counted(rows, 'row')} from "
            f"{counted(voters, 'voter')}. Give one weight for each row, or for each voter. "
            "Cross-validation needs one for each voter."
        )
    if ballots.voters is None or len(weights) == voters:
        return weights
    ids, of_row = ballots.voters
    of_voter = np.zeros(voters)
    of_voter[of_row] = weights
    if (differs := of_voter[of_row] != weights).any():
        voter = ids[of_row[differs.argmax()]]
        raise InputError(f"The rows of the voter {voter} have different weights. Give them one.")
    return of_voter
