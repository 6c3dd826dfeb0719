"""A proof as a list of steps, each checked by the machine, argued in prose or cited."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

import sympy

from plident.algebra.balls import significant
from plident.theorems.symbolic import Value, as_value, equal


class Status(StrEnum):
    """Who vouches for a step."""

    CHECKED = "checked"
    FAILED = "failed"
    PROSE = "prose"
    CITED = "cited"


_WORDS = {
    Status.CHECKED: "checked by machine",
    Status.PROSE: "argued in prose",
    Status.CITED: "cited",
    Status.FAILED: "failed",
}


@dataclass(frozen=True)
class Fact:
    """The claim `subject = value`, where the subject is LaTeX, and the test of that value."""

    subject: str
    value: Value
    test: Callable[[Value], bool] = field(repr=False)
    sign: str = ""  # LaTeX for what is also claimed of the value, such as "> 0"

    @cached_property
    def holds(self) -> bool:
        """Whether the value passes its test."""
        return bool(self.test(self.value))


def identity(subject: str, derived: object, stated: object) -> Fact:
    """What is derived from the model equals what is stated, for all values of the symbols."""
    found = as_value(derived)
    return Fact(subject, as_value(stated), lambda value: equal(found, value))


def positive(subject: str, derived: object, stated: object) -> Fact:
    """An identity whose stated side is positive by the signs of its symbols."""
    same = identity(subject, derived, stated)
    return Fact(subject, same.value, lambda value: same.test(value) and value.is_positive, "> 0")


def nonzero(subject: str, derived: object, stated: object) -> Fact:
    """An identity whose stated side cannot vanish."""
    same = identity(subject, derived, stated)
    return Fact(subject, same.value, lambda value: same.test(value) and value.is_nonzero, r"\ne 0")


def short(value: int | Fraction) -> str:
    """The number if it is short, and else six digits of it behind ≈."""
    if max(abs(value.numerator), value.denominator) < 10**12:
        return str(value)
    return f"≈{significant(Fraction(value), 6):g}"


@dataclass(frozen=True)
class Step:
    """One statement. With facts, it says no more than they do; without, it is prose or cited."""

    key: str  # a path such as "cases/collinear/two-poles" places the step in a tree
    statement: str
    facts: Sequence[Fact] = ()
    source: str | None = None  # the citation key of the work that proves it

    @property
    def status(self) -> Status:
        """Checked only if there are facts and every one holds."""
        if self.source is not None:
            return Status.CITED
        if not self.facts:
            return Status.PROSE
        return Status.CHECKED if all(fact.holds for fact in self.facts) else Status.FAILED

    @property
    def depth(self) -> int:
        """How many steps lie above this one in the tree."""
        return self.key.count("/")


@dataclass(frozen=True)
class Table:
    """Figures from the checked steps, laid out for a reader."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | Fraction]]


@dataclass(frozen=True)
class Proof:
    """A claim, and the steps that prove it if none of them fails."""

    theorem: str
    claim: str
    parameters: Mapping[str, object]  # as JSON values: all that a replay needs
    steps: Sequence[Step]
    tables: Mapping[str, Table] = field(default_factory=dict)
    details: Mapping[str, object] = field(default_factory=dict)  # what else a report shows

    @property
    def failures(self) -> list[Step]:
        """The steps whose check fails."""
        return [step for step in self.steps if step.status is Status.FAILED]

    @property
    def holds(self) -> bool:
        """Whether every machine check passes."""
        return not self.failures

    def __getitem__(self, key: str) -> Step:
        return {step.key: step for step in self.steps}[key]

    def __contains__(self, key: str) -> bool:
        return any(step.key == key for step in self.steps)

    def number(self, key: str) -> str:
        """The step's place in the tree, such as "4.2.1"."""
        parent = key.rpartition("/")[0]
        siblings = [step.key for step in self.steps if step.key.rpartition("/")[0] == parent]
        place = str(siblings.index(key) + 1)
        return f"{self.number(parent)}.{place}" if parent else place

    def summary(self) -> str:
        """How many steps have each status."""
        counts = Counter(step.status for step in self.steps)
        parts = [f"{counts[status]} {words}" for status, words in _WORDS.items() if counts[status]]
        return f"{len(self.steps)} steps: {', '.join(parts)}"

    def _repr_markdown_(self) -> str:
        lines = [f"**{self.claim}**", ""]
        for step in self.steps:
            indent = "  " * step.depth
            lines.append(f"{indent}- {self.number(step.key)} *({step.status})* {step.statement}")
            lines += [
                f"{indent}  - ${fact.subject} = {sympy.latex(fact.value)}{fact.sign}$"
                for fact in step.facts
            ]
        return "\n".join(lines)
