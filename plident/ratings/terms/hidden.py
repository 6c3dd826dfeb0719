"""The binary hidden units of a Boltzmann machine, summed out: Σ_h log(1 + exp(w_h·x))."""

from functools import cached_property

import numpy as np
from scipy import sparse, special

from plident.ratings.data import Floats, Ints, Ratings, on_grid
from plident.ratings.terms.base import Conditional, Term, Traced, add_columns
from plident.ratings.terms.nodes import prior_weights

_PIECE = 2**16  # entries of a level × cell × unit array that stay in the cache


class Hidden(Term):
    """Hidden units for each user (or, with `axis` ITEM, each item), with shared weights.

    The input x of a field holds the code of each of its ratings, less the code that the baseline
    expects, and then a constant and the features of its owner. `expand` maps the parameters,
    a column for each unit, to the weights of those inputs.
    """

    def __init__(self, data: Ratings, axis: int, units: int, coding: str, penalty: float) -> None:
        self.data, self.units = data, units
        self.axis: int = axis
        self.codes = _codes(data, coding)
        owners, nodes = data.sides[axis], data.sides[1 - axis]
        width = self.codes.shape[1]
        biases = sparse.hstack([sparse.csr_array(np.ones((owners.size, 1))), owners.features])
        weights = sparse.kron(nodes.design, sparse.eye_array(width))
        self.expand = sparse.csr_array(sparse.block_diag([weights, biases]))
        self._cut = nodes.size * width
        priors = penalty * prior_weights(data, 1 - axis).repeat(width), np.ones(biases.shape[1])
        self.penalty = np.concatenate(priors).repeat(units)

    def start(self, rng: np.random.Generator) -> Floats:
        return rng.normal(0, 0.02, len(self.penalty))

    def inputs(self, states: Ints) -> sparse.csr_array:
        """The input of each field, for one state after another."""
        size, width = self.data.sides[self.axis].size, self.codes.shape[1]
        fields = np.arange(len(states))[:, None] * size + self.data.cells[self.axis]
        columns = self.data.cells[1 - self.axis, :, None] * width + np.arange(width)
        arrays = np.broadcast_arrays(self.codes[states] - self._centres, fields[..., None], columns)
        values, rows, columns = (array.ravel() for array in arrays)
        codes = sparse.coo_array((values, (rows, columns)), shape=(len(states) * size, self._cut))
        owners = sparse.vstack([sparse.eye_array(size)] * len(states))
        return sparse.csr_array(sparse.hstack([codes, owners]))

    def joint(self, parameters: Floats, states: Ints) -> Traced:
        inputs, fields = self.inputs(states), self.data.cells[self.axis]
        activations = inputs @ self._weights(parameters)
        share = 1 / self.data.counts(self.axis)[fields]
        free = np.logaddexp(0, activations).sum(axis=1).reshape(len(states), -1)

        def gradient(weights: Floats) -> Floats:
            by_field = add_columns(fields, weights * share, free.shape[1]).reshape(-1, 1)
            return np.ravel(self.expand.T @ (inputs.T @ (by_field * special.expit(activations))))

        return free[:, fields] * share, gradient

    def draw_field(self, parameters: Floats, levels: Ints, rng: np.random.Generator) -> Floats:
        """Draw the units given these levels, and score the rated cells given the units."""
        weights, cells = self._weights(parameters), self.data.cells
        chances = special.expit(self.inputs(levels[None]) @ weights)
        units = (rng.random(chances.shape) < chances).astype(float)
        return self._field(weights, cells, units[cells[self.axis]])

    def mean_field(self, cells: Ints, parameters: Floats) -> Floats:
        """Scores with each unit replaced by its mean given the other ratings."""
        weights = self._weights(parameters)
        activations = (self._rated_inputs @ weights)[cells[self.axis]]
        counted = self._references(cells) - self._expected(cells)
        for code, own in zip(counted.T, self._by_node(weights).swapaxes(0, 1), strict=True):
            activations -= code[:, None] * own[cells[1 - self.axis]]
        return self._field(weights, cells, special.expit(activations))

    def conditional(self, cells: Ints) -> Conditional:
        references = self._references(cells)
        return lambda parameters: self._scores(cells, references, parameters)

    def _scores(self, cells: Ints, references: Floats, parameters: Floats) -> Traced:
        weights, count = self._weights(parameters), cells.shape[1]
        by_node, activations = self._by_node(weights), self._rated_inputs @ weights
        fields, nodes = cells[self.axis], cells[1 - self.axis]
        step = 1 + _PIECE // (self.data.k * self.units)
        pieces = [slice(first, first + step) for first in range(0, count, step)]

        def odds(piece: slice) -> tuple[Floats, Floats]:
            """The change of code that each level makes, and then the odds of each unit."""
            changes = self.codes - references[piece, None]
            moved = changes @ by_node[nodes[piece]] + activations[fields[piece], None]
            return changes, np.exp(np.minimum(moved, 700, out=moved), out=moved)

        def gradient(slopes: Floats) -> Floats:
            by_activation = np.empty((count, self.units))
            by_weight = np.zeros_like(weights)
            for piece in pieces:
                changes, chances = odds(piece)
                chances /= 1 + chances
                slope = slopes.T[piece, None]
                by_activation[piece] = (slope @ chances)[:, 0]
                np.add.at(self._by_node(by_weight), nodes[piece], (changes.mT * slope) @ chances)
            by_field = add_columns(fields, by_activation.T, len(activations)).T
            return np.ravel(self.expand.T @ (by_weight + self._rated_inputs.T @ by_field))

        scores = np.empty((self.data.k, count))
        for piece in pieces:
            scores[:, piece] = (np.log(1 + odds(piece)[1]) @ np.ones(self.units)).T
        return scores, gradient

    def _references(self, cells: Ints) -> Floats:
        """The code at which each cell stands in its field's input: an unrated one adds nothing."""
        levels = self.data.levels_at(cells)
        return np.where(levels[:, None] < 0, self._expected(cells), self.codes[levels])

    def _expected(self, cells: Ints) -> Floats:
        offsets = self.data.positions - self.data.baseline(cells)[:, None]
        return on_grid(special.softmax(-(offsets**2) / 1.4, axis=1) @ self.codes)

    def _field(self, weights: Floats, cells: Ints, units: Floats) -> Floats:
        by_code = self._by_node(weights).swapaxes(0, 1)
        pulls = np.array([np.vecdot(own[cells[1 - self.axis]], units) for own in by_code])
        return np.asarray(self.codes @ pulls)

    def _weights(self, parameters: Floats) -> Floats:
        return np.asarray(self.expand @ parameters.reshape(-1, self.units))

    def _by_node(self, weights: Floats) -> Floats:
        return weights[: self._cut].reshape(-1, self.codes.shape[1], self.units)

    @cached_property
    def _centres(self) -> Floats:
        return self._expected(self.data.cells)

    @cached_property
    def _rated_inputs(self) -> sparse.csr_array:
        return self.inputs(self.data.levels[None])


def _codes(data: Ratings, coding: str) -> Floats:
    """A row of features for each level."""
    if coding == "gaussian":
        return data.positions[:, None]
    if coding == "ordinal":  # whether the rating is above each level
        # A share of the position in each column makes the prior favour equal steps.
        steps = np.tri(data.k, data.k - 1, -1) + data.positions[:, None]
        return on_grid(steps * 0.8 / np.sqrt(data.k - 1))
    return np.eye(data.k)[:, 1:]
