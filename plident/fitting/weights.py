"""Weights on voters, in the likelihood."""

from dataclasses import replace

import numpy as np

from plident.fitting.records import Records
from plident.model.ballots import EMPTY, Ballots, Floats
from plident.notes import Weighted


def reweighted(records: Records, ballots: Ballots, weights: Floats | None) -> Records:
    """The records of these ballots, with a fractional weight on each row's voter."""
    if weights is None:
        return records
    if ballots.voters is None:
        voters = ballots.row_counts.astype(float)
    else:  # each row stands for its part of one voter
        voters = 1 / np.bincount(ballots.voters.of_row)[ballots.voters.of_row]
    kept = records.origin != EMPTY
    counts = np.bincount(records.origin[kept], (weights * voters)[kept], len(records.counts))
    return replace(records, counts=counts.astype(float))


def weights_note(records: Records) -> Weighted:
    """What weights do to the uncertainty."""
    total = f"{records.counts.sum():,.1f}".removesuffix(".0")
    return Weighted(
        f"Weights count as voters, {total} in all, in BIC and in the intervals. "
        "Scale survey weights to add up to their effective sample size."
    )
