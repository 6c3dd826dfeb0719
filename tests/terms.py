"""Mixtures with lengths, covariates and a noise bloc, and their distributions by brute force."""

from fractions import Fraction

from plident import Mixture
from plident.certificate.design import Task
from plident.methods.ladder import decide
from plident.model.design import Design
from tests.oracle import distribution

OPPOSED = [(4, 3, 2, 1), (1, 2, 3, 4)]
C = [(1, 1, 1, 1, 1, 5), (1, 1, 1, 1, 2, 4), (1, 1, 1, 1, 3, 3)]


def ballots(m, *shapes, unseen=None):
    """100 voters for each shape: a length, or a length and the sizes of the places after it."""
    everything, voters = tuple(range(m)), {}
    for shape in shapes:
        top, *ties = shape if isinstance(shape, tuple) else (shape,)
        voters[(Task(everything, top, top + sum(ties), tuple(ties)),)] = 100
    if unseen:
        voters[(Task(everything, 0, unseen),)] = 0
    return Design.listed(m, voters)


def with_lengths(components, shortest=1, weights=None, chances=None, **terms):
    """By default the weights and chances are equal. The longest class ranks everything."""
    k, full = len(components), len(components[0]) - 1
    lengths = ([(shortest, shortest), (full, full)], chances or [(1, 1)] * k)
    return Mixture(weights or [1] * k, components, lengths=lengths, **terms)


def judged(components, shortest=1, **keywords):
    mixture = with_lengths(components, shortest, **keywords)
    return decide(mixture, ballots(mixture.m, shortest, mixture.m - 1))


def joint(weights, components, chances, places):
    """The probability of each class together with each order of that class's places."""
    table = {}
    for g, top in enumerate(places):
        masses = [Fraction(a) * Fraction(row[g]) for a, row in zip(weights, chances, strict=True)]
        share = sum(masses) / sum(map(Fraction, weights))
        table |= {(g, o): share * p for o, p in distribution(masses, components, top).items()}
    return table


def assert_is_rival_with_lengths(certificate, places):
    given, rival, chances = (
        certificate.mixture,
        certificate.rival,
        certificate.evidence.probabilities,
    )
    assert rival.components == given.components
    assert rival.weights != given.weights
    assert all(sum(map(Fraction, row)) == 1 and min(map(Fraction, row)) > 0 for row in chances)
    ours = joint(given.weights, given.components, given.lengths.probabilities, places)
    assert joint(rival.weights, rival.components, chances, places) == ours
