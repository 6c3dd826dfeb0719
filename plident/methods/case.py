"""What a method is given, and what it hands back."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import inf
from random import Random
from typing import NamedTuple, TypeVar

from plident.algebra.balls import rational
from plident.certificate.evidence import Evidence, Unproved
from plident.certificate.format import Certificate
from plident.certificate.proofs import GenericProof, LocalProof, Parameters
from plident.checker import design as checked
from plident.checker.claim import Claim
from plident.model.design import Design
from plident.model.mixture import Mixture, as_text

T = TypeVar("T")

_SECONDS_A_UNIT = 1e-9  # of the checker's work


class OutOfTime(Exception):
    """The budget is spent."""


class TooSlow(OutOfTime):
    """One step would outlast the budget. Quicker ones may still be tried."""


class Budget:
    """A time limit, which long work consults between its steps."""

    def __init__(self, seconds: float = inf) -> None:
        self._deadline = time.monotonic() + seconds

    def check(self, needed: float = 0) -> None:
        """Raise unless there is time, and `needed` seconds for a step that cannot be stopped."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        if left < needed:
            raise TooSlow

    def make_time_for(self, work: int) -> None:
        """The same, for a step of the checker."""
        self.check(needed=work * _SECONDS_A_UNIT)

    def limit(self, items: Iterable[T]) -> Iterator[T]:
        """The items, for as long as there is time."""
        for item in items:
            self.check()
            yield item


@dataclass
class Case:
    """One question, and what is known about it so far."""

    mixture: Mixture
    design: Design
    budget: Budget = field(default_factory=Budget)
    seed: int = 0
    hints: list[Mixture] = field(default_factory=list)  # mixtures that may be near a rival
    is_thorough: bool = True  # whether to try what takes seconds
    local: LocalProof | None = None
    generic: GenericProof | None = None
    unproved: Unproved = field(default_factory=Unproved)
    notes: list[str] = field(default_factory=list)  # on proofs that were refused or left out
    noise: int | None = None  # a component that a rival should leave as it is, if it can
    # From the mixture's certificate to that of the model which was reduced to it.
    lift: Callable[[Certificate], Certificate] = lambda certificate: certificate

    @classmethod
    def of_ballots(
        cls, mixture: Mixture, top: int | None = None, budget: Budget | None = None
    ) -> "Case":
        """Each voter casts one ballot, which shows `top` places or all."""
        return cls(mixture, Design.drawn(mixture.m, top), budget or Budget())

    def about(self, mixture: Mixture, design: Design) -> "Case":
        """Another question, within the same time."""
        return Case(mixture, design, self.budget, self.seed, [], self.is_thorough)

    @cached_property
    def asked(self) -> checked.Design:
        """The design as the checker sees it, for the questions on which it is the authority."""
        return as_checked(self.design)

    @property
    def claim(self) -> Claim:
        """The mixture as the checker sees it."""
        weights = tuple(map(rational, self.mixture.weights))
        return Claim(weights, self.mixture.worths, self.asked, self.budget.make_time_for)

    @property
    def places(self) -> int:
        """Those of all m alternatives that the design surely shows."""
        return self.design.places

    def random(self) -> Random:
        """A fresh generator, so that no method's draws depend on the methods before it."""
        return Random(self.seed)


class Finding(NamedTuple):
    """A proposed proof. It counts only once the checker accepts it."""

    evidence: Evidence
    rival: Parameters | None = None
    is_guess: bool = False  # too slow to test twice, so the checker's one run is the test


def as_checked(design: Design) -> checked.Design:
    return checked.Design(design.m, design.stated)


def parameters(mixture: Mixture) -> Parameters:
    """The mixture's numbers as a certificate stores them."""
    return Parameters(tuple(map(str, mixture.weights)), as_text(mixture.components))


def masses(mixture: Mixture) -> list[list[Fraction]]:
    """Weight × worth for each component and alternative: the unknowns of a search."""
    pairs = zip(mixture.weights, mixture.components, strict=True)
    return [[weight * worth for worth in row] for weight, row in pairs]
