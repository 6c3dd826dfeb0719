"""How many outcomes a search for a near rival can afford to list or to simulate."""

from math import ceil

import numpy as np

from plident.certificate.limits import MAX_NEAR_RIVAL_WORK
from plident.fitting import expected
from plident.model.ballots import Floats
from plident.model.design import Design
from plident.model.tasks import Questionnaires

_SAMPLE_WORK = 400_000  # of one evaluation on simulated voters
_MOST_DRAWS = 6_000
_FEWEST_DRAWS = 500
_CHOICES_PER_WORTH = 20


def can_list(design: Design, k: int) -> bool:
    """Whether the checker would sum over the outcomes."""
    entries = k * max(len(asked.offered) for asked in design.kinds)
    return design.is_exact and expected.can_list(design, MAX_NEAR_RIVAL_WORK // entries)


def voter_cost(design: Design) -> float:
    """The work that one simulated voter adds to an evaluation, for each component."""
    sizes = np.array([len(asked.offered) for asked in design.kinds])
    return _per_voter(design, _choices(design) * (1 + sizes / 8) + design.m / 100)


def affordable_draws(design: Design, k: int) -> int:
    return min(_MOST_DRAWS, int(_SAMPLE_WORK / (k * voter_cost(design))))


def fewest_draws(design: Design, k: int) -> int:
    """With fewer, a search would mostly find the gaps in the sample."""
    choices = max(1, _per_voter(design, _choices(design)))
    return max(_FEWEST_DRAWS, ceil(_CHOICES_PER_WORTH * k * design.m / choices))


def _choices(design: Design) -> Floats:
    """In each kind of task. A tie counts once for each of its states."""
    return np.array([asked.top + sum(2**size - 1 for size in asked.ties) for asked in design.kinds])


def _per_voter(design: Design, of_kind: Floats) -> float:
    lists = Questionnaires.of(design)
    return float(np.add.reduceat(of_kind[lists.kinds], lists.starts) @ lists.shares)
