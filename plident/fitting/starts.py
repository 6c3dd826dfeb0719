"""Where climbs begin: at random, one bloc up from a smaller fit, or a move away from the best."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from plident.fitting import emm
from plident.fitting.likelihood import Likelihood
from plident.model.point import Point, scaled

_MILD = 5.0  # the concentration of worths that are nearly equal
_NEW_WEIGHT = 0.05
_SPLIT = 0.5  # the spread of the log-worths of a bloc's two halves
_SOFTEN = 0.01
_RESAMPLED = 0.3  # a reweighted voter's weight has a variance of 1 over this
_RESAMPLED_STEPS = 9


def mild(m: int, k: int, rng: Generator) -> Point:
    """Equal blocs that differ little. These tend to end at large blocs."""
    return Point(np.full(k, 1 / k), rng.dirichlet(np.full(m, _MILD), k))


def varied(m: int, k: int, count: int, rng: Generator) -> list[Point]:
    """Every third start is mild. The others are dispersed, and find small blocs far more often."""
    return [_dispersed(m, k, rng) if i % 3 else mild(m, k, rng) for i in range(count)]


def grown(smaller: Point, k: int, count: int, rng: Generator) -> list[Point]:
    """Starts with k blocs that split a smaller fit's blocs in turn, or add new ones."""
    found = []
    for i in range(count):
        point = softened(smaller)
        while (size := point.k) < k:
            point = _added(point, rng) if i % 2 else _split(point, i // 2 % size, rng)
        found.append(point)
    return found


def padded(smaller: Point, k: int) -> Point:
    """The same distribution with k blocs, of which some are copies of the first."""
    copies = k - smaller.k + 1
    blocs = np.append(np.zeros(copies - 1, int), np.arange(smaller.k))
    return smaller.blocs(blocs).rescaled(smaller.weights[blocs] / np.where(blocs, 1, copies))


def moved(best: Point, likelihood: Likelihood, count: int, rng: Generator) -> list[Point]:
    """Starts that keep most of a fit: they replace one bloc, or follow reweighted voters."""
    best, found = softened(best), []
    for i in range(count):
        free = best.k - (best.noise is not None)  # a noise bloc stays last
        rest = best.blocs([*rng.permutation(free)[1:], *range(free, best.k)]).rescaled()
        if i % 3 == 0:
            found.append(_added(rest, rng))
        elif i % 3 == 1:
            found.append(_split(rest, 0, rng))
        else:
            found.append(_reweighted(best, likelihood, rng))
    return found


def softened(point: Point) -> Point:
    """A step towards the average bloc, as a climb cannot leave the boundary."""
    if point.lengths is not None:
        point = replace(
            point, lengths=scaled(point.lengths + _SOFTEN * point.weights @ point.lengths)
        )
    average = point.weights @ point.worths
    return point.rescaled(point.weights + _SOFTEN / point.k, point.worths + _SOFTEN * average)


def _dispersed(m: int, k: int, rng: Generator) -> Point:
    point = Point.random(m, k, rng)
    return point.rescaled(point.weights**1.5 + _SOFTEN / k)


def _added(point: Point, rng: Generator) -> Point:
    worths = np.sqrt(point.weights @ point.worths) * rng.exponential(size=point.m)
    larger = point.blocs([0, *range(point.k)])
    larger.weights[0], larger.worths[0] = _NEW_WEIGHT, worths
    for rows in (larger.lengths, larger.coefficients):
        if rows is not None:
            rows[0] = point.weights @ rows[1:]
    return larger.rescaled()


def _split(point: Point, bloc: int, rng: Generator) -> Point:
    larger, halves = point.blocs([bloc, *range(point.k)]), [bloc + 1, 0]
    larger.weights[halves] /= 2
    larger.worths[halves] *= np.exp(np.outer([_SPLIT, -_SPLIT], rng.normal(size=point.m)))
    return larger.rescaled()


def _reweighted(point: Point, likelihood: Likelihood, rng: Generator) -> Point:
    """Bootstrap restarting. It frees voters whose own ballots hold them in the wrong bloc."""
    counts = likelihood.records.counts
    resampled = likelihood.counting(rng.gamma(counts * _RESAMPLED) / _RESAMPLED + _SOFTEN * counts)
    return softened(emm.accelerated(resampled, point, iterations=_RESAMPLED_STEPS, tol=0).point)
