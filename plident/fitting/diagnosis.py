"""What the ballots alone say about whether they can be fitted, and were read rightly."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from plident.errors import InputError
from plident.fitting import emm
from plident.fitting.likelihood import Likelihood
from plident.fitting.records import Records
from plident.fitting.settings import PAPERS_MODEL, Settings
from plident.model.ballots import Ballots, Flags, collect
from plident.model.dense import Dense
from plident.model.numbers import counted, listing
from plident.model.point import Point
from plident.model.pooling import mentions

_MOST_COMPARED = 200_000  # entries of the ballots on which both readings are fitted
_FAR_BETTER = 20.0  # in log-likelihood
_FAR_BETTER_PER_BALLOT = 0.02
_RARE = 10  # ballots
_MANY_RARE = 10
_RARE_SHARE = 0.1  # of all entries
_SET_ASIDE = {
    "subset": "Unobserved, as no ballot compares them: {}.",
    "top": "Set aside, as no ballot puts them above another: {}. Their best-fitting worth is 0, "
    "and the fit and the verdict are about the others. --prior 0.1 keeps them in.",
}


class Data(NamedTuple):
    """Ballots that are ready to fit."""

    ballots: Ballots  # without the alternatives in `unobserved`
    records: Records
    unobserved: tuple[str, ...]
    warnings: tuple[str, ...]


def prepare(ballots: Ballots, settings: Settings) -> Data:
    """Check the ballots. Without a prior, refuse those that have no finite estimate."""
    warnings, prior = [], settings.prior
    unobserved = _unobserved(ballots, prior)
    if unobserved:
        ballots = ballots.without(*unobserved)
        warnings.append(_SET_ASIDE[ballots.partial].format(listing(unobserved)))
    records = Records.of(ballots)
    _check_terms(records, settings)
    if problem := _separation(records.choices.victories(), ballots.alternatives):
        if not prior:
            raise InputError(
                f"{problem} So no finite estimate exists. Fit by EMM with a prior, such as "
                "--prior 0.1 (those gaps then come from the prior alone), or --drop alternatives."
            )
        warnings.append(f"{problem} Those gaps come from the prior alone.")
    doubts = (_other_reading(ballots), _rare_names(ballots))
    warnings += filter(None, doubts)
    return Data(ballots, records, unobserved, tuple(warnings))


def _check_terms(records: Records, settings: Settings) -> None:
    if records.regressors is not None and settings.keeps_papers_model:
        raise InputError(f"{PAPERS_MODEL} Use the default method for covariates.")
    if settings.lengths == "bloc" and records.lengths is None:
        raise InputError(
            "Blocs can have their own lengths only where each voter casts one ballot on all the "
            "alternatives, and none is struck out. Leave out --lengths bloc."
        )


def _unobserved(ballots: Ballots, prior: float) -> tuple[str, ...]:
    """Those on no ballot. Under top ballots they always lose, which a prior can make up for."""
    listed = set(ballots.listed)
    if ballots.partial == "top" and (prior or len(listed) < 2):
        return ()
    return tuple(name for name in ballots.alternatives if name not in listed)


def _rare_names(ballots: Ballots) -> str | None:
    """Advice to pool, if many names make up a small part of the ballots."""
    if ballots.partial != "top" or ballots.m <= _MANY_RARE:
        return None
    counts = mentions(ballots)
    rare = counts[counts < _RARE]
    if len(rare) < _MANY_RARE or rare.sum() > _RARE_SHARE * counts.sum():
        return None
    return (
        f"{len(rare):,} of the {ballots.m:,} alternatives are on under {_RARE} ballots each. Their "
        f"worths are mostly noise, and count against every bloc in BIC. --pool {_RARE} makes them "
        "one alternative."
    )


def _separation(victories: Flags, names: tuple[str, ...]) -> str | None:
    """Why the likelihood has no peak: the graph of victories is not strongly connected."""
    # Most elections have an alternative that has both beaten and lost to every other one.
    if ((victories & victories.T).sum(axis=1) == len(names) - 1).any():
        return None
    import networkx as nx

    def named(group: Iterable[int]) -> list[str]:
        return [names[i] for i in sorted(group)]

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(names)))
    graph.add_edges_from((winner, loser) for winner, loser in np.argwhere(victories).tolist())
    if nx.is_strongly_connected(graph):
        return None
    islands = sorted(nx.weakly_connected_components(graph), key=lambda g: (len(g), min(g)))
    if len(islands) > 1:
        return (
            f"The alternatives fall into {len(islands)} groups that are not connected: no ballot "
            f"compares {listing(named(islands[0]))} with any of the others."
        )
    tiers = nx.condensation(graph)
    members: dict[int, set[int]] = nx.get_node_attributes(tiers, "members")
    ends = [tier for tier, group in members.items() if 2 * len(group) <= len(names)]
    unbeaten = named(i for tier in ends if tiers.in_degree(tier) == 0 for i in members[tier])
    winless = named(i for tier in ends if tiers.out_degree(tier) == 0 for i in members[tier])
    facts = []
    if unbeaten:
        facts.append(_about(unbeaten, "is never beaten", "are never beaten by the others"))
    if winless:
        facts.append(_about(winless, "never beats another", "never beat the others"))
    if len(tiers) > 2:
        facts.append(f"No ballot reverses a result between any two of {len(tiers)} groups.")
    return " ".join(facts)


def _about(names: list[str], one: str, many: str) -> str:
    return f"{listing(names)} {one if len(names) == 1 else many}."


def _other_reading(ballots: Ballots) -> str | None:
    """Compare one component under both readings, if the rows allow both."""
    if ballots.rows is None or not ballots.is_complete.all():
        return None
    stride = 1 + ballots.orders.size // _MOST_COMPARED
    filled, counts = Dense.of(ballots.orders[::stride], ballots.m), ballots.counts[::stride]
    start = Point(np.ones(1), np.full((1, ballots.m), 1 / ballots.m))
    both = (filled.items, filled.places)
    readings = (collect(orders, None, counts, ballots.alternatives) for orders in both)
    this, other = (
        emm.accelerated(Likelihood(Records.of(reading)), start, iterations=200, tol=1e-6).objective
        for reading in readings
    )
    if other - this < max(_FAR_BETTER, _FAR_BETTER_PER_BALLOT * counts.sum()):
        return None
    rows = "ranking" if ballots.rows == "ordering" else "ordering"
    return (
        f"The rows fit far better as {rows}s: with one component, "
        f"{counted(int(counts.sum()), 'ballot')} have "
        f"a log-likelihood of {other:.2f}, against {this:.2f} as {ballots.rows}s. "
        f"Check the source, and try --rows {rows}."
    )
