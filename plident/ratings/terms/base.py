"""What the trainers ask of a term."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from plident.ratings.data import Floats, Ints, Ratings

# A value, and the function from the derivative by that value to the derivative by the parameters.
Traced = tuple[Floats, Callable[[Floats], Floats]]
Conditional = Callable[[Floats], Traced]


class Term(ABC):
    """One summand of the score of all ratings, with a flat vector of parameters."""

    data: Ratings
    penalty: Floats  # the precision of each parameter's Gaussian prior
    axis: int | None = None  # the term couples the ratings of one user (or one item), or none

    def start(self, rng: np.random.Generator) -> Floats:
        return np.zeros_like(self.penalty)

    @abstractmethod
    def conditional(self, cells: Ints) -> Conditional:
        """The score of each level (rows) of each distinct cell, given all other known ratings."""

    @abstractmethod
    def joint(self, parameters: Floats, states: Ints) -> Traced:
        """The score of each state (a level for every rated cell), shared out among the cells."""


class NodeTerm(Term):
    """A term that scores each rating alone."""

    def joint(self, parameters: Floats, states: Ints) -> Traced:
        scores, backward = self.conditional(self.data.cells)(parameters)
        places = states * len(self.data) + np.arange(len(self.data))

        def gradient(weights: Floats) -> Floats:
            return backward(add_up(places, weights, scores.size).reshape(scores.shape))

        return scores.ravel()[places], gradient


def add_up(places: Ints, values: Floats, size: int) -> Floats:
    """The sum of the values at each place."""
    return np.asarray(np.bincount(places.ravel(), values.ravel(), size), dtype=float)


def add_columns(places: Ints, values: Floats, size: int) -> Floats:
    """The sum of the columns at each place."""
    return np.array([add_up(places, row, size) for row in values]).reshape(len(values), size)
