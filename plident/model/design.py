"""What each voter is asked.

A task offers some alternatives and records their first places. A questionnaire is the list of
tasks that one voter answers, independently given the voter's bloc. A design is the set of
questionnaires in use, each given to voters whatever their bloc.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import comb
from random import Random

from msgspec.structs import replace

from plident.certificate import limits
from plident.certificate.design import Drawn, Listed, StatedDesign, Task
from plident.errors import InputError

Questionnaire = tuple[Task, ...]


def task(offered: Iterable[int], top: int | None = None) -> Task:
    """The task that records the first `top` places of these alternatives, or all, and no more."""
    members = tuple(sorted(offered))
    places = len(members) - 1 if top is None else min(top, len(members) - 1)
    return Task(members, places, places)


def places_among(asked: Task, count: int) -> int:
    """The places that a task shows among `count` of its alternatives: the rest may lead."""
    return max(0, asked.top - (len(asked.offered) - count))


@dataclass(frozen=True)
class Design:
    """The questionnaires of a survey or an election on m alternatives."""

    m: int
    stated: StatedDesign

    def __post_init__(self) -> None:
        if isinstance(self.stated, Listed):
            object.__setattr__(self, "stated", self.stated.as_answered())

    @classmethod
    def drawn(
        cls, m: int, top: int | None = None, offer: int | None = None, repeats: int | None = None
    ) -> "Design":
        """Tasks drawn from all sets of `offer`. By default, one full ranking from each voter."""
        size = m if offer is None else offer
        if not 2 <= size <= m:
            raise InputError(f"A task cannot offer {size} of {m} alternatives. Offer 2 to {m}.")
        if repeats is not None and repeats > limits.MAX_REPEATS:
            raise InputError(
                f"{repeats:,} tasks a voter is past the limit of {limits.MAX_REPEATS:,}. "
                "Ask about fewer: what they identify, more do too."
            )
        return cls(m, Drawn(size, min(top or size, size - 1), repeats or 1))

    @classmethod
    def listed(cls, m: int, voters: Mapping[Questionnaire, int]) -> "Design":
        """These questionnaires, each with the number of its voters."""
        position: dict[Task, int] = {}
        counts: Counter[tuple[int, ...]] = Counter()
        for tasks, count in voters.items():
            counts[tuple(sorted(position.setdefault(t, len(position)) for t in tasks))] += count
        return cls(m, Listed(tuple(position), tuple(counts), tuple(counts.values())))

    @cached_property
    def kinds(self) -> tuple[Task, ...]:
        """The distinct tasks or, if they are drawn, one that stands for all."""
        if isinstance(self.stated, Drawn):
            return (task(range(self.stated.offer), self.stated.top),)
        return self.stated.tasks

    @cached_property
    def repeats(self) -> int:
        """The most tasks that one voter answers."""
        if isinstance(self.stated, Drawn):
            return self.stated.repeats
        return max(map(len, self.stated.questionnaires))

    @cached_property
    def places(self) -> int:
        """The most places of all m alternatives that some task shows. It may be 0."""
        return max((t.top for t in self.kinds if len(t.offered) == self.m), default=0)

    @cached_property
    def cover(self) -> int | None:
        """The fewest places of one ballot on all m alternatives that would show everything."""
        if self.repeats > 1:
            return None
        return max(t.reach + self.m - len(t.offered) for t in self.kinds)

    @property
    def is_one_ballot(self) -> bool:
        """Whether the design shows exactly what one top-T ballot from each voter does."""
        return self.cover == self.places

    @property
    def is_exact(self) -> bool:
        """Whether no ballot says more than its task's first places."""
        return all(t.reach == t.top for t in self.kinds)

    @property
    def top(self) -> int | None:
        """The most places that a task shows, or None if it thereby ranks all that it offers."""
        if self.is_one_ballot:
            return None if self.places == self.m - 1 else self.places
        most = max(t.top for t in self.kinds)
        if most == 0 or any(t.top == most == len(t.offered) - 1 for t in self.kinds):
            return None
        return most

    def simplest(self) -> "Design":
        """A design that shows the same, for proofs: ballots of mixed lengths become the longest."""
        return Design.drawn(self.m, self.places) if self.is_one_ballot else self

    def widened(self) -> "Design":
        """The design in which every task has a voter, and shows all that it may reach."""
        if self.is_exact:
            return self.simplest()
        wide: Counter[Questionnaire] = Counter()
        for tasks, count in self.voters().items():
            wide[tuple(task(t.offered, t.reach) for t in tasks)] += max(count, 1)
        return Design.listed(self.m, wide).simplest()

    def over(self, numbers: Sequence[int], m: int) -> "Design":
        """The same listed design on m alternatives, where its own have these numbers."""
        voters: Counter[Questionnaire] = Counter()
        for tasks, count in self.voters().items():
            offers = (tuple(sorted(numbers[i] for i in asked.offered)) for asked in tasks)
            moved = (replace(t, offered=x) for t, x in zip(tasks, offers, strict=True))
            voters[tuple(moved)] += count
        return Design.listed(m, voters)

    def among(self, kept: Sequence[int]) -> "Design":
        """What is left once the other alternatives are struck from the ballots. Renumbered."""
        number = {old: new for new, old in enumerate(kept)}

        def struck(asked: Task) -> Task:
            offered = tuple(sorted(number[i] for i in asked.offered if i in number))
            top = places_among(asked, len(offered))
            if len(offered) == len(asked.offered):
                return Task(offered, top, asked.reach, asked.ties)
            return Task(offered, top, min(asked.reach, len(offered) - 1))

        left: Counter[Questionnaire] = Counter()
        for tasks, count in self.voters().items():
            if informative := tuple(t for t in map(struck, tasks) if len(t.offered) > 1):
                left[informative] += count
        return Design.listed(len(kept), left)

    @cached_property
    def questionnaire_count(self) -> int:
        """How many `questionnaires` would give. Ask first: they may be too many to list."""
        if isinstance(self.stated, Listed):
            return len(self.stated.questionnaires)
        sets = min(comb(self.m, self.stated.offer), 10**18)  # past any limit either way
        return comb(sets + self.repeats - 1, self.repeats)

    def questionnaires(self) -> Iterator[Questionnaire]:
        """Every questionnaire, once."""
        stated = self.stated
        if isinstance(stated, Listed):
            return (tuple(stated.tasks[i] for i in listed) for listed in stated.questionnaires)
        tasks = (task(offer, stated.top) for offer in combinations(range(self.m), stated.offer))
        return combinations_with_replacement(tasks, stated.repeats)

    def voters(self) -> dict[Questionnaire, int]:
        """A listed design's questionnaires, each with the number of its voters."""
        assert isinstance(self.stated, Listed)
        return dict(zip(self.questionnaires(), self.stated.voters, strict=True))

    def random_questionnaire(self, random: Random, holding: int, most: int) -> Questionnaire:
        """Up to `most` tasks of one voter. The first offers `holding`, if any task does."""
        stated = self.stated
        if isinstance(stated, Drawn):
            others = random.sample(range(self.m - 1), stated.offer - 1)
            offers = [[holding, *(i + (i >= holding) for i in others)]]
            for _ in range(min(most, stated.repeats) - 1):
                offers.append(random.sample(range(self.m), stated.offer))
            return tuple(task(offer, stated.top) for offer in offers)
        first = random.choice(self._tasks_offering[holding] or range(len(stated.tasks)))
        rest = list(random.choice(self._questionnaires_with[first]))
        rest.remove(first)
        chosen = [first, *random.sample(rest, min(most - 1, len(rest)))]
        return tuple(stated.tasks[i] for i in chosen)

    @cached_property
    def _tasks_offering(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(self.m)]
        for index, asked in enumerate(self.kinds):
            for alternative in asked.offered if asked.top else ():
                found[alternative].append(index)
        return found

    @cached_property
    def _questionnaires_with(self) -> list[list[tuple[int, ...]]]:
        assert isinstance(self.stated, Listed)
        found: list[list[tuple[int, ...]]] = [[] for _ in self.kinds]
        for questionnaire in self.stated.questionnaires:
            for index in set(questionnaire):
                found[index].append(questionnaire)
        return found
