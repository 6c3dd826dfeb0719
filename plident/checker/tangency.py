"""The model is not weakly defective at k points, so k components are generically identifiable.

The model is the cone of ψ(x) = Σx · Pr(event), and each ψ is a product of sums of x over sets,
divided by another. Everything is computed modulo a prime below 2³¹, so that products fit in 64
bits.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from flint import nmod_mat
from numpy.typing import NDArray

from plident.certificate import limits
from plident.certificate.design import Event
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import Tangency
from plident.checker.claim import require_prime
from plident.checker.design import Design
from plident.checker.events import on_offer, require_shown

Array = NDArray[np.int64]


@lru_cache(maxsize=2)  # a proposal is checked when it is made, and again in its certificate
def check_tangency(proof: Tangency, design: Design, k: int) -> None:
    m, prime, events = design.m, proof.prime, proof.events
    _check_sizes(proof, events, m, k)
    require_shown(events, design, 1)

    model, count = _Model(events, m, prime), len(events)
    gradients = nmod_mat(k * m, count, prime)
    for r, point in enumerate(proof.points):
        values, slopes = model.jet(point)
        for i, row in enumerate((slopes.T * values % prime).tolist(), r * m):
            for column, entry in enumerate(row):
                gradients[i, column] = entry

    kernel, nullity = gradients.nullspace()
    require(nullity == count - k * m, "The gradients' rank is less than k·m")
    powers = [[pow(proof.mixing, j, prime) if j < nullity else 0] for j in range(count)]
    hyperplane = [int(entry) for entry in (kernel * nmod_mat(powers, prime)).entries()]
    hessian = model.hessian(proof.points[-1], np.array(hyperplane, dtype=np.int64))
    require(hessian.rank() == m - 1, "The Hessian's rank is not m − 1")


def _check_sizes(proof: Tangency, events: Sequence[Event], m: int, k: int) -> None:
    require_prime(proof.prime)
    within_limit(proof.prime, 2**31, "The tangency test's prime")
    within_limit(k * m, limits.MAX_TANGENCY_UNKNOWNS, "The tangency test's size")
    longest = max((sum(len(answer.order) for answer in event) for event in events), default=0)
    work = len(events) * m * max(m, longest)
    within_limit(work, limits.MAX_HESSIAN_WORK, "The tangency test's Hessian")
    # Every event is padded to the longest, and evaluated at each point.
    factors = len(events) * longest
    within_limit(factors, limits.MAX_EVENT_WORK, "The tangency test's number of factors")
    within_limit(factors * k * m, 20 * limits.MAX_HESSIAN_WORK, "The gradients' cost")
    fits = k * m < len(events) <= limits.MAX_TANGENCY_EVENTS
    require(fits, "The tangency test has too few or too many outcomes")
    require(len(proof.points) == k, "The tangency test does not have k points")
    for point in proof.points:
        usable = len(point) == m and min(point) > 0 and sum(point) < proof.prime
        require(usable, "A point is not positive with a sum below the prime")


class _Model:
    """The sets that occur, and for each event those whose sums are above and below the line."""

    def __init__(self, events: Sequence[Event], m: int, prime: int) -> None:
        number = {0: 0}  # sets as bit masks. The empty one pads, and counts as the sum 1
        above, below = [], []
        for event in events:
            chosen, left = [2**m - 1], []
            for answer in event:
                remaining = sum(1 << i for i in on_offer(answer, m))
                for i in answer.order:
                    chosen.append(1 << i)
                    left.append(remaining)
                    remaining -= 1 << i
            above.append([number.setdefault(mask, len(number)) for mask in chosen])
            below.append([number.setdefault(mask, len(number)) for mask in left])
        within_limit(len(number) * m, limits.MAX_HESSIAN_WORK // 5, "The tangency test's sets")
        self.sets = np.array([[mask >> i & 1 for i in range(m)] for mask in number], np.int64)
        # A row for the first factor of every event, one for the second, and so on.
        self.above = np.array(list(zip_longest(*above, fillvalue=0)), np.int64)
        self.below = np.array(list(zip_longest(*below, fillvalue=0)), np.int64)
        self.prime = prime

    def jet(self, point: Sequence[int]) -> tuple[Array, Array]:
        """Each event's ψ, and a row with the gradient of log ψ."""
        sums, inverses = self._sums(point)
        rates = self.sets * inverses[:, None]
        values = np.ones(self.above.shape[1], np.int64)
        slopes = np.zeros((len(values), len(point)), np.int64)
        for rows, factors, sign in ((self.above, sums, 1), (self.below, inverses, -1)):
            for row in rows:
                values = values * factors[row] % self.prime
                slopes += sign * rates[row]
        return values, slopes % self.prime

    def hessian(self, point: Sequence[int], hyperplane: Array) -> nmod_mat:
        """Of Σ c·ψ. That of ψ is ψ times (slope·slopeᵀ + the Hessian of log ψ)."""
        prime, (values, slopes) = self.prime, self.jet(point)
        terms = hyperplane * values % prime
        bends = np.zeros(len(self.sets), np.int64)
        for rows, sign in ((self.above, -1), (self.below, 1)):
            for row in rows:
                np.add.at(bends, row, sign * terms)
        bends = bends % prime * (self._sums(point)[1] ** 2 % prime) % prime
        curved = (self.sets.T * bends) @ self.sets
        weighted = nmod_mat((slopes.T * terms % prime).tolist(), prime)
        return weighted * nmod_mat(slopes.tolist(), prime) + nmod_mat(curved.tolist(), prime)

    def _sums(self, point: Sequence[int]) -> tuple[Array, Array]:
        """The sum over each set, and its inverse."""
        sums = np.maximum(self.sets @ np.array(point, np.int64), 1)
        distinct, positions = np.unique(sums, return_inverse=True)
        inverses = [pow(value, -1, self.prime) for value in distinct.tolist()]
        return sums, np.array(inverses, np.int64)[positions]
