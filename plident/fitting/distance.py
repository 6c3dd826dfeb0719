"""The earth mover's distance between two mixtures, with half the L¹ distance of worths as cost."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment, linprog
from scipy.sparse import eye_array, kron, vstack
from scipy.spatial.distance import cdist

from plident.model.ballots import Floats
from plident.model.point import Point


class Transport(NamedTuple):
    """The cheapest way to move the given components' weights to the rival's."""

    distance: float
    prices: Floats  # of the given components, in the dual problem
    ascent: Floats  # the distance's gradient by the rival's weights, and then its worths


def transport(given: Point, rival: Point) -> Transport:
    """Both have k components."""
    k, costs = given.k, _costs(given, rival)
    each, ones = eye_array(k), np.ones((1, k))
    sums: Any = vstack([kron(each, ones), kron(ones, each)], format="csr")
    weights = np.concatenate([given.weights, rival.weights])
    # The last sum follows from the others, and rounding would make it contradict them. Presolve
    # takes a mass near the solver's tolerance for such a contradiction too.
    options: Any = {"presolve": False}
    solution: Any = linprog(costs.ravel(), A_eq=sums[:-1], b_eq=weights[:-1], options=options)
    if solution.success:
        prices, plan = solution.eqlin.marginals[:k], solution.x.reshape(k, k)
    else:  # any prices give a lower bound, which is all that is claimed
        prices, plan = np.zeros(k), (costs == costs.min(axis=0)) * rival.weights
    by_weight = (costs - prices[:, None]).min(axis=0)
    signs = np.sign(rival.worths[None] - given.worths[:, None])
    by_worth = np.einsum("rs,rsi->si", plan, signs) / 2
    distance = float(given.weights @ prices + rival.weights @ by_weight)
    return Transport(distance, prices, np.concatenate([by_weight, by_worth.ravel()]))


def matched(given: Point, rival: Point) -> Point:
    """The rival, with its components in the order of the given ones that they resemble."""
    # Squares, since with plain distances two that move one way could as well swap.
    costs = _costs(given, rival) ** 2
    if given.noise is not None:
        costs[given.noise] = np.inf
        costs[given.noise, given.noise] = 0
    return rival.blocs(linear_sum_assignment(costs)[1])


def _costs(given: Point, rival: Point) -> Floats:
    return np.asarray(cdist(given.worths, rival.worths, "cityblock") / 2)
