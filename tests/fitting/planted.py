"""Voters with lengths, covariates and survey weights, drawn and scored without plident."""

from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import softmax

from plident import PlackettLuceMixture, read_ballots
from tests.fitting.brute import letters

WORTHS = np.array([[0.6, 0.25, 0.1, 0.05], [0.05, 0.1, 0.3, 0.55]])
LENGTHS = np.array([[0.6, 0.25, 0.15], [0.1, 0.2, 0.7]])  # of 1, 2 and 3 places
PLACES = ["1st choice", "2nd choice", "3rd choice"]


def voters(n, seed=0, worths=WORTHS, lengths=None, slope=0.0):
    """A row for each voter. The log-odds of each later bloc rise by `slope` a year of age."""
    rng, (k, m) = np.random.default_rng(seed), worths.shape
    age = rng.integers(18, 80, n)
    odds = np.outer(slope * (age - 50) - 0.5, np.arange(k))
    blocs = (odds + rng.gumbel(size=(n, k))).argmax(axis=1)
    orders = np.argsort(rng.exponential(size=(n, m)) / worths[blocs], axis=1)
    names = np.array(letters(m), object)[orders[:, : len(PLACES)]]
    if lengths is not None:
        shown = np.array([rng.choice(len(PLACES), p=lengths[r]) for r in blocs])
        names[np.arange(len(PLACES)) > shown[:, None]] = ""
    table = pd.DataFrame(names, columns=PLACES)
    table.insert(0, "id", [f"v{i:04}" for i in range(n)])
    region = rng.choice(["east", "north", "west"], n, p=[0.2, 0.5, 0.3])
    return table.assign(age=age, region=region, wt=rng.choice([0.5, 1.0, 2.5], n), bloc=blocs)


def read(table, *covariates, weights=None, **options):
    kept = ["id", *PLACES, *covariates, *[weights] * bool(weights)]
    return read_ballots(table[kept], covariates=covariates, weights=weights, **options)


def fitted(ballots, k=2, **parameters):
    """With few starts, and neither resamples nor a near rival unless they are asked for."""
    near_rival = parameters.pop("near_rival", False)
    parameters = {"n_init": 2, "n_resamples": 0, "random_state": 0} | parameters
    model = PlackettLuceMixture(k, **parameters).fit(ballots)
    model.verify(near_rival=near_rival)
    return model


def starts(table):
    """Each voter's first places, as numbers."""
    return [tuple(ord(x) - 65 for x in row if x) for row in table[PLACES].to_numpy()]


def by_bloc(table, worths):
    """Each voter's chance of their ballot in each bloc, summed over the full rankings."""
    rankings = list(permutations(range(len(worths[0]))))
    rows = np.asarray(worths)[:, rankings]
    full = (rows / rows[..., ::-1].cumsum(axis=2)[..., ::-1]).prod(axis=2).T
    cast = starts(table)
    sums = {s: full[[r[: len(s)] == s for r in rankings]].sum(axis=0) for s in set(cast)}
    return np.array([sums[s] for s in cast])


def logit(coefficients, *columns):
    x = np.column_stack([np.ones(len(columns[0])), *columns])
    return softmax(x @ np.transpose(coefficients), axis=1)
