"""Gibbs sampling of the rated cells, and the contrastive divergence that it gives."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from plident.ratings.data import Floats, Ints
from plident.ratings.likelihood import Energy
from plident.ratings.terms.base import NodeTerm
from plident.ratings.terms.hidden import Hidden
from plident.ratings.terms.pairs import Pairs, Pairwise


class Gibbs:
    """Draws the hidden units, and then one class of mutually unconnected cells after another."""

    def __init__(self, energy: Energy, rng: np.random.Generator) -> None:
        self._energy, self._rng = energy, rng
        cells = energy.data.cells
        pairs = {term: term.rated_pairs for term in energy.terms if isinstance(term, Pairwise)}
        colours = _colours(list(pairs.values()), cells.shape[1])
        self._classes = _classes(colours, colours.max() + 1)
        self._pairs = {term: self._by_class(pairs[term], colours) for term in pairs}

    def _by_class(self, pairs: Pairs, colours: Ints) -> list[Pairs]:
        chosen = _classes(colours[pairs.target], len(self._classes))
        return [
            Pairs(
                pairs.targets[:, members],
                np.searchsorted(members, pairs.target[rows]),
                pairs.other[rows],
                pairs.arc[rows],
            )
            for members, rows in zip(self._classes, chosen, strict=True)
        ]

    def sweep(self, parameters: Floats, levels: Ints) -> Ints:
        data, levels = self._energy.data, levels.copy()
        # Gumbel noise turns each draw into a choice of the largest score.
        noisy = self._rng.gumbel(size=(data.k, len(data)))
        edges = []
        for term, own in self._energy.split(parameters):
            if isinstance(term, NodeTerm):
                noisy += term.conditional(data.cells)(own)[0]
            elif isinstance(term, Hidden):
                noisy += term.draw_field(own, levels, self._rng)
            elif isinstance(term, Pairwise):
                edges.append((term, own))
        for colour, members in enumerate(self._classes):
            scores = noisy[:, members]
            for term, own in edges:
                scores += term.operator(self._pairs[term][colour], levels)(own)[0]
            levels[members] = scores.argmax(axis=0)
        return levels


def contrastive_divergence(
    energy: Energy, sweeps: int, persistent: bool, rng: np.random.Generator
) -> Callable[[Floats], Floats]:
    """An estimate of the gradient of −log P, from a chain that starts at the data or runs on."""
    gibbs, observed = Gibbs(energy, rng), energy.data.levels
    signs = np.outer([-1.0, 1.0], np.ones(len(observed)))
    chain = observed

    def gradient(parameters: Floats) -> Floats:
        nonlocal chain
        chain = chain if persistent else observed
        for _ in range(sweeps):
            chain = gibbs.sweep(parameters, chain)
        return energy.joint(parameters, np.array([observed, chain]))[1](signs)

    return gradient


def _colours(joins: list[Pairs], count: int) -> Ints:
    """A greedy colouring of the cells. There are too many pairs for a networkx graph."""
    graph = sparse.csr_array((count, count), dtype=bool)
    for pairs in joins:
        entries = np.ones(len(pairs.arc), dtype=bool), (pairs.target, pairs.other)
        graph = graph + sparse.csr_array(entries, shape=graph.shape)
    colours = np.zeros(count, dtype=np.intp)
    for cell in np.flatnonzero(np.diff(graph.indptr)):
        taken = colours[graph.indices[graph.indptr[cell] : graph.indptr[cell + 1]]]
        colours[cell] = np.bincount(taken, minlength=taken.max() + 2).argmin()  # the first unused
    return colours


def _classes(colours: Ints, count: int) -> list[Ints]:
    sizes = np.bincount(colours, minlength=count)
    return list(np.split(np.argsort(colours, kind="stable"), sizes.cumsum()[:-1]))
