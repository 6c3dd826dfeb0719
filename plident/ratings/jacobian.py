"""A Boltzmann machine's Jacobian at a random point modulo a prime: a lower bound on its rank.

A row is the gradient of the score of one state of a block, less that of the observed state.
The features are binary fractions, so the log-linear columns are exact in floats. With each hidden
weight written as log(t)·GRID², exp(w·x) is a monomial in the t, and its logistic is rational.
"""

import numpy as np

from plident.algebra import modular
from plident.ratings.data import GRID, Floats, Ints
from plident.ratings.likelihood import Energy, all_states
from plident.ratings.rigidity import MAX_COLUMNS
from plident.ratings.terms.base import Term
from plident.ratings.terms.hidden import Hidden

MAX_RATINGS = 2_000


def modular_rank(energy: Energy) -> int:
    """The rank of some rows of the Jacobian, or 0 if the model is too large to write out."""
    data, blocks, columns = energy.data, energy.blocks(), len(energy.penalty)
    if columns > MAX_COLUMNS // 2 or len(data) > MAX_RATINGS:
        return 0
    rng, sizes = np.random.default_rng(0), np.bincount(blocks)
    wanted = 2 * columns // len(sizes) + 2 * data.k
    if data.k ** int(sizes.max()) <= 2 * wanted:
        states = all_states(blocks, data.k)
    else:
        states = rng.integers(data.k, size=(wanted, len(data)))
    members = [blocks == block for block in range(len(sizes))]
    parts = [
        _columns(term, np.vstack([data.levels, states]), members, rng) for term in energy.terms
    ]
    gradients = np.concatenate(parts, axis=2)
    rows = (gradients[1:] - gradients[0]).reshape(-1, columns) % modular.PRIME
    return modular.rank(rows.tolist())


def _columns(term: Term, states: Ints, members: list[Ints], rng: np.random.Generator) -> Ints:
    """The gradient for each state and each block, up to a factor a column."""
    if not isinstance(term, Hidden):
        backwards = (term.joint(np.zeros_like(term.penalty), state[None])[1] for state in states)
        return _whole(
            np.array([[back(own[None].astype(float)) for own in members] for back in backwards])
        )
    inputs = _whole((term.inputs(states) @ term.expand).toarray())
    inputs = inputs.reshape(len(states), -1, inputs.shape[1])
    points = rng.integers(1, modular.PRIME, size=(term.units, inputs.shape[2])).tolist()
    fields = [np.unique(term.data.cells[term.axis, own]) for own in members]
    return np.array(
        [
            [sum(np.outer(x, _chances(x, points)).ravel() for x in state[own]) for own in fields]
            for state in inputs
        ]
    )


def _chances(exponents: Ints, points: list[list[int]]) -> list[int]:
    chances = []
    for point in points:
        odds = 1
        for place in np.flatnonzero(exponents):
            odds = odds * pow(point[place], exponents[place], modular.PRIME) % modular.PRIME
        chances.append(odds * modular.inverse(1 + odds) % modular.PRIME)
    return chances


def _whole(values: Floats) -> Ints:
    return (values * GRID**2).astype(np.int64).astype(object)
