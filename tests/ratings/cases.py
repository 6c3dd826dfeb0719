"""Small models, and their scores written out cell by cell from the formulas."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy import special, stats

from plident.ratings import Model, Settings
from plident.ratings.data import ITEM, USER, index_ratings
from plident.ratings.terms.hidden import Hidden
from plident.ratings.terms.nodes import Levels
from plident.ratings.terms.pairs import Pairwise

SMALL = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 1)]
CONTENTS = {"0": {"a": 1, "b": 3.0}, "1": {"a": 1, "b": 1.0}, "2": {"b": 7.0}, "new": {"a": 1}}
PROFILES = {"0": {"c": 1}, "2": {"c": 1}}

VARIANTS = [
    {"model": "factorisation", "thresholds": "shared"},
    {"model": "factorisation", "thresholds": "both", "link": "probit"},
    {"model": "hybrid", "thresholds": "item"},
    {"model": "user-mrf", "feature": "indicator"},
    {"model": "item-mrf", "feature": "distance", "power": 1.5},
    {"model": "joint-mrf", "feature": "bilinear"},
    {"model": "rbm", "coding": "categorical"},
    {"model": "semi-rbm", "coding": "ordinal"},
    {"model": "joint-bm", "coding": "gaussian", "feature": "indicator"},
]


def variant_name(variant):
    return "-".join(map(str, variant.values()))


def random_model(cells=SMALL, k=3, *, described=False, spread=0.4, **choices):
    """Random parameters on complete graphs. The ratings cycle through the k levels."""
    users, items = zip(*cells, strict=True)
    table = users, items, np.arange(len(cells)) % k
    data = index_ratings(table, *((PROFILES, CONTENTS) if described else ({}, {})))
    data = replace(data, scale=np.arange(float(k)))
    settings = Settings(**{"factors": 2, "hidden": 2, **choices})
    edges = {
        axis: np.array(np.triu_indices(len(data.sides[1 - axis].rated), 1))
        for axis in settings.recipe.edges
    }
    count = len(Model(settings, data, edges, np.zeros(0)).energy.penalty)
    return Model(settings, data, edges, np.random.default_rng(1).normal(0, spread, count))


def score(model, ratings, parameters=None):
    """The unnormalised log probability of {(user, item): level}."""
    parameters = model.parameters if parameters is None else parameters
    total = 0.0
    for term, own in model.energy.split(parameters):
        if isinstance(term, Pairwise):
            total += _edges(model, term, own, ratings)
        elif isinstance(term, Hidden):
            total += _hidden(model.data, term, own, ratings)
        else:
            node = _level if isinstance(term, Levels) else _ordinal
            total += sum(node(model, term, own, cell)[level] for cell, level in ratings.items())
    return total


def observed(model):
    return dict(zip(map(tuple, model.data.cells.T), model.data.levels, strict=True))


def states(model):
    cells = list(observed(model))
    levels = product(range(model.data.k), repeat=len(cells))
    return [dict(zip(cells, state, strict=True)) for state in levels]


def conditional(model, cell, parameters=None):
    ratings = [{**observed(model), cell: level} for level in range(model.data.k)]
    return special.softmax([score(model, state, parameters) for state in ratings])


def _baseline(data, cell):
    return data.baseline(np.array(cell)[:, None])[0]


def _row(data, axis, table, cell):
    return data.sides[axis].design.toarray()[cell[axis]] @ table


def _level(model, term, own, cell):
    table = own.reshape(-1, model.data.k - 1)
    row = table[0] if term.owner is None else _row(model.data, term.owner, table, cell)
    return term._basis @ row


def _ordinal(model, term, own, cell):
    shared, blocks = term._split(own)
    user, item = (_row(model.data, axis, blocks[axis], cell) for axis in (USER, ITEM))
    cut = 1 + term.factors
    utility = user[0] + item[0] + user[1:cut] @ item[1:cut]
    gaps = np.exp(shared[1:] + sum(row[cut:] for row in (user, item) if len(row) > cut))
    thresholds = np.append(0, gaps.cumsum())
    thresholds += shared[0] - thresholds[term._middle]
    law = stats.logistic if model.settings.link == "logit" else stats.norm
    return np.log(np.diff([0, *law._cdf(thresholds - utility), 1]))


def _edges(model, term, own, ratings):
    data, total = model.data, 0.0
    for (low, high), weights in zip(term.edges.T, own.reshape(-1, term.width), strict=True):
        for owner in range(data.sides[term.axis].size):
            ends = [(owner, node) if term.axis == USER else (node, owner) for node in (low, high)]
            if all(end in ratings for end in ends):
                first, second = (ratings[end] for end in ends)
                x, y = data.positions[[first, second]]
                if model.settings.feature == "indicator":
                    total += weights[first * data.k + second]
                elif model.settings.feature == "distance":
                    total -= weights[0] * round(abs(x - y) ** model.settings.power * 4096) / 4096
                else:
                    total += (
                        weights[0] * (x - _baseline(data, ends[0])) * (y - _baseline(data, ends[1]))
                    )
    return total


def _hidden(data, term, own, ratings):
    table, total = own.reshape(-1, term.units), 0.0
    cut = data.sides[1 - term.axis].design.shape[1] * term.codes.shape[1]
    weights = table[:cut].reshape(-1, term.codes.shape[1] * term.units)
    units = np.array(list(product((0, 1), repeat=term.units)))
    for owner in {cell[term.axis] for cell in ratings}:
        field = np.append(1, data.sides[term.axis].features.toarray()[owner]) @ table[cut:]
        for cell in (cell for cell in ratings if cell[term.axis] == owner):
            code = term.codes[ratings[cell]] - term._expected(np.array(cell)[:, None])[0]
            field += code @ _row(data, 1 - term.axis, weights, cell).reshape(-1, term.units)
        total += np.log(np.exp(units @ field).sum())
    return total
