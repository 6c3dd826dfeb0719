"""Probabilities in floats with their gradients, for outcomes without ties, in time linear in m.

Derivatives are by log-parameters: the k log-weights, then each component's m log-worths.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plident.certificate.design import Answer, Event
from plident.model.ballots import EMPTY, Flags, Floats, Integers
from plident.model.point import Point


class Dense(NamedTuple):
    """Answers, each filled up to all m alternatives. An event is one answer, or a run of them."""

    items: Integers  # in the order of the answer, and then the others
    places: Integers  # where each alternative stands in `items`
    listed: Flags  # for each entry of `items`
    offered: Flags  # likewise
    starts: Integers | None = None  # the first answer of each event, if some have several

    @classmethod
    def of(
        cls, orders: Integers, m: int, offered: Flags | None = None, starts: Integers | None = None
    ) -> "Dense":
        """From rows of alternatives, best first and padded with EMPTY.

        `offered` has a column for each alternative. By default all are on offer.
        """
        keys = np.full((len(orders), m + 1), m, np.int16)  # EMPTY is the last column
        np.put_along_axis(keys, orders, np.arange(orders.shape[1]), axis=1)
        items = np.argsort(keys[:, :m], axis=1, kind="stable")
        listed = np.arange(m) < (orders != EMPTY).sum(axis=1, keepdims=True)
        offered = np.ones_like(listed) if offered is None else np.take_along_axis(offered, items, 1)
        return cls(items, np.argsort(items, axis=1), listed, offered, starts)

    @classmethod
    def of_events(cls, events: Sequence[Event], m: int) -> "Dense":
        """An event of no answers is certain."""
        runs = [event or (Answer(()),) for event in events]
        answers = [answer for run in runs for answer in run]
        orders = np.full((len(answers), max(len(answer.order) for answer in answers)), EMPTY)
        offered = np.zeros((len(answers), m), bool)
        for row, answer in enumerate(answers):
            orders[row, : len(answer.order)] = answer.order
            offered[row, slice(None) if answer.offered is None else list(answer.offered)] = True
        starts = np.cumsum([0, *map(len, runs[:-1])]) if len(answers) > len(runs) else None
        return cls.of(orders, m, offered, starts)

    def by_component(self, worths: Floats) -> tuple[Floats, Floats]:
        """Log-probabilities (event × component) and their slopes (event × component × worth)."""
        logs, slopes = chain_scores(worths[:, self.items] * self.offered, self.listed)
        rows = np.arange(len(self.items))[:, None]
        slopes = slopes[:, rows, self.places].transpose(1, 0, 2)
        if self.starts is None:
            return logs, slopes
        return np.add.reduceat(logs, self.starts), np.add.reduceat(slopes, self.starts)

    def scores(self, point: Point) -> tuple[Floats, Floats]:
        """Each event's log-probability under the mixture, and a row with its gradient."""
        return mix(point.weights, *self.by_component(point.worths))


def chain_scores(ordered: Floats, listed: Flags) -> tuple[Floats, Floats]:
    """Log-probabilities (answer × component), and their slopes by the logs of `ordered`.

    That has the worths on offer, best first, as component × answer × place. `listed` says which
    places count, and may stop at the last that does.
    """
    top = listed.shape[1]
    leading, rest = ordered[..., :top], ordered[..., top:].sum(axis=2, keepdims=True)
    masses = np.where(listed, leading[..., ::-1].cumsum(axis=2)[..., ::-1] + rest, 1.0)
    exposure = (listed / masses).cumsum(axis=2)
    slopes = ordered * -exposure[..., -1:]
    slopes[..., :top] = listed - leading * exposure
    return np.log(np.where(listed, leading / masses, 1.0)).sum(axis=2).T, slopes


def mix(weights: Floats, logs: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The mixture's log-probabilities and scores, from those of the events in each component."""
    joint = logs + np.log(weights)
    total = np.logaddexp.reduce(joint, axis=1)
    shares = np.exp(joint - total[:, None])
    by_worth = (shares[:, :, None] * slopes).reshape(len(shares), -1)
    return total, np.concatenate([shares - weights, by_worth], axis=1)
