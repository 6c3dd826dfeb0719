"""The model is not weakly defective at k points, so (m, k) is generically identifiable.

The model is the cone of ψ(x) = x[first] · ∏ x[next] / (the sum of what is left). Everything is
computed modulo a prime below 2³¹, so that products fit in 64 bits.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import nmod_mat
from numpy.typing import NDArray

from plident.certificate import limits
from plident.certificate.parsing import require, within_limit
from plident.certificate.proofs import Tangency
from plident.checker.claim import require_prime
from plident.checker.words import require_words

Array = NDArray[np.int64]


class _Jet(NamedTuple):
    """At one point, with a row for each outcome."""

    value: Array  # ψ
    own: Array  # 1/x, for the alternatives that are listed
    slope: Array  # the gradient of log ψ
    curvature: Array  # Σ 1/S² over the places up to each one


@lru_cache(maxsize=2)  # a proposal is checked when it is made, and again in its certificate
def check_tangency(proof: Tangency, m: int, k: int, places: int) -> None:
    prime, count = proof.prime, len(proof.outcomes)
    require_prime(prime)
    within_limit(prime, 2**31, "The tangency test's prime")
    within_limit(k * m, limits.MAX_TANGENCY_UNKNOWNS, "The tangency test's size")
    within_limit(count * m * m, 10**8, "The tangency test's Hessian")
    require(k * m < count <= k * m + 4 * m, "The tangency test has too few or too many outcomes")
    require(len(proof.points) == k, "The tangency test does not have k points")
    for point in proof.points:
        usable = len(point) == m and min(point) > 0 and sum(point) < prime
        require(usable, "A point is not positive with a sum below the prime")
    require_words(proof.outcomes, [1] * m, places)

    outcomes = np.array(proof.outcomes, dtype=np.int64)
    place = np.full((count, m), places - 1)  # who is unlisted is there until the last choice
    np.put_along_axis(place, outcomes, np.arange(places), axis=1)
    gradients = nmod_mat(k * m, count, prime)
    for r, point in enumerate(proof.points):
        jet = _jet(np.array(point, dtype=np.int64), outcomes, place, prime)
        for i, row in enumerate((jet.slope.T * jet.value % prime).tolist(), r * m):
            for column, entry in enumerate(row):
                gradients[i, column] = entry

    kernel, nullity = gradients.nullspace()
    require(nullity == count - k * m, "The gradients' rank is less than k·m")
    powers = [[pow(proof.mixing, j, prime) if j < nullity else 0] for j in range(count)]
    hyperplane = [int(entry) for entry in (kernel * nmod_mat(powers, prime)).entries()]
    hessian = _hessian(jet, hyperplane, place, prime)
    require(nmod_mat(hessian.tolist(), prime).rank() == m - 1, "The Hessian's rank is not m − 1")


def _jet(x: Array, outcomes: Array, place: Array, prime: int) -> _Jet:
    chosen = x[outcomes]
    left = x.sum() - np.cumsum(chosen, axis=1) + chosen
    inverses = _inverse(left, prime)
    inverses[:, 0] = 0  # ψ does not divide at the first place
    value = chosen[:, 0]
    for j in range(1, outcomes.shape[1]):
        value = value * chosen[:, j] % prime * inverses[:, j] % prime
    own = np.zeros_like(place)
    np.put_along_axis(own, outcomes, _inverse(x, prime)[outcomes], axis=1)
    slope = own - np.take_along_axis(np.cumsum(inverses, axis=1), place, axis=1)
    return _Jet(value, own, slope % prime, np.cumsum(inverses**2 % prime, axis=1))


def _hessian(jet: _Jet, hyperplane: list[int], place: Array, prime: int) -> Array:
    m = place.shape[1]
    total = np.zeros((m, m), dtype=np.int64)
    for row, coefficient in enumerate(hyperplane):
        shared = jet.curvature[row][np.minimum.outer(place[row], place[row])]
        second = np.outer(jet.slope[row], jet.slope[row]) - np.diag(jet.own[row] ** 2) + shared
        total = (total + second % prime * (coefficient * jet.value[row] % prime)) % prime
    return total


def _inverse(values: Array, prime: int) -> Array:
    distinct, positions = np.unique(values, return_inverse=True)
    inverses = np.array([pow(value, -1, prime) for value in distinct.tolist()], dtype=np.int64)
    return inverses[positions].reshape(values.shape)
