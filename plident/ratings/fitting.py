"""From a table of ratings to a model: the graph, the factorisation, and then the rest."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from plident.errors import InputError
from plident.ratings.data import (
    NOUNS,
    Columns,
    Descriptions,
    Ints,
    Ratings,
    index_ratings,
)
from plident.ratings.graphs import from_networkx, nearest_neighbours
from plident.ratings.likelihood import Energy
from plident.ratings.model import Model, build_terms
from plident.ratings.ranking import held_out, tune_ranking
from plident.ratings.settings import Settings
from plident.ratings.terms.nodes import Frozen
from plident.ratings.terms.ordinal import Ordinal
from plident.ratings.terms.pairs import Pairwise
from plident.ratings.training import Watcher, lasso, train

if TYPE_CHECKING:
    import networkx as nx

Progress = Callable[[str], None]


def fit(
    ratings: Columns,
    settings: Settings | None = None,
    *,
    valid: Columns | None = None,
    profiles: Descriptions | None = None,
    contents: Descriptions | None = None,
    graphs: Mapping[str, "nx.Graph[str]"] | None = None,
    progress: Progress = lambda _text: None,
) -> Model:
    """Fit a model to the columns (users, items, ratings). The last of a repeated pair counts.

    `valid` holds other ratings, which fix the offset and the threshold of the ranking. `profiles`
    and `contents` map ids to named numbers. `graphs` maps "item" or "user" to a networkx graph
    that takes the place of the nearest neighbours.
    """
    settings = settings or Settings()
    data = index_ratings(ratings, profiles or {}, contents or {})
    held = None if valid is None else held_out(data, valid)
    progress("Finding neighbours")
    edges = _candidate_edges(settings, data, graphs or {})
    terms = build_terms(settings, data, edges)
    first, fixed = terms[0], np.zeros(0)
    if isinstance(first, Ordinal) and edges:
        # Without edges the pseudo-likelihood is the likelihood, so no other trainer does better.
        alone = replace(settings, trainer="pseudo")
        fixed = train(Energy([first]), alone, _reporter("Factorising", progress))
        terms[0] = Frozen(first, fixed)
    if settings.structure == "l1" and edges:
        edges = _select_edges(Energy(terms), settings, _reporter("Selecting edges", progress))
        terms[1:] = build_terms(settings, data, edges)[1:]
    parameters = train(Energy(terms), settings, _reporter("Training", progress))
    model = Model(settings, data, edges, np.append(fixed, parameters))
    return model if held is None else tune_ranking(model, held, progress)


def _candidate_edges(
    settings: Settings, data: Ratings, graphs: Mapping[str, "nx.Graph[str]"]
) -> dict[int, Ints]:
    axes = {NOUNS[1 - axis]: axis for axis in settings.recipe.edges}
    for nodes in graphs.keys() - axes.keys():
        raise InputError(f"The {settings.model} has no {nodes} graph. The joint-mrf has both.")
    neighbours = settings.neighbours or (5 if settings.feature == "indicator" else 50)
    return {
        axis: from_networkx(graphs[nodes], data, 1 - axis)
        if nodes in graphs
        else nearest_neighbours(data, 1 - axis, neighbours, signed=settings.structure == "l1")
        for nodes, axis in axes.items()
    }


def _select_edges(energy: Energy, settings: Settings, watch: Watcher) -> dict[int, Ints]:
    """The edges that keep a weight under an L1 penalty."""
    on_edges = [np.full(len(term.penalty), isinstance(term, Pairwise)) for term in energy.terms]
    parameters = lasso(energy, np.flatnonzero(np.concatenate(on_edges)), settings, watch)
    return {
        term.axis: term.edges[:, own.reshape(-1, term.width).any(axis=1)]
        for term, own in energy.split(parameters)
        if isinstance(term, Pairwise)
    }


def _reporter(stage: str, progress: Progress) -> Watcher:
    steps = count(1)
    return lambda _parameters: progress(f"{stage}: iteration {next(steps)}")
