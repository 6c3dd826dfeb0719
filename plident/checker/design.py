"""The design that a certificate states: what it surely shows, and the most that it may show.

Uniqueness may rest on any part of what is surely shown. A rival must match all that may be.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product
from math import prod

from plident.certificate import limits
from plident.certificate.design import Drawn, Listed, StatedDesign, Task
from plident.certificate.parsing import require, within_limit
from plident.certificate.records import Indices
from plident.checker.links import Links

Question = tuple[Indices, int]  # the alternatives on offer, in order, and a number of places


@dataclass(frozen=True)
class Design:
    """A valid design on m alternatives. `read_design` makes one."""

    m: int
    stated: StatedDesign

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        """The distinct tasks or, if they are drawn, one that stands for all."""
        if isinstance(self.stated, Listed):
            return self.stated.tasks
        return (Task(tuple(range(self.stated.offer)), self.stated.top, self.stated.top),)

    @cached_property
    def repeats(self) -> int:
        if isinstance(self.stated, Listed):
            return max(map(len, self.stated.questionnaires))
        return self.stated.repeats

    @cached_property
    def places(self) -> int:
        """The places of all m alternatives that are surely shown. It may be 0."""
        return max((task.top for task in self.tasks if len(task.offered) == self.m), default=0)

    @cached_property
    def cover(self) -> int | None:
        """The places of one ballot that would show the whole design, if one would."""
        if self.repeats > 1:
            return None
        return max(task.reach + self.m - len(task.offered) for task in self.tasks)

    @property
    def top(self) -> int | None:
        """What a certificate's `top` must say."""
        if self.cover == self.places:
            return None if self.places == self.m - 1 else self.places
        most = max(task.top for task in self.tasks)
        is_full = any(task.top == most == len(task.offered) - 1 for task in self.tasks)
        return None if is_full or most == 0 else most

    @cached_property
    def widened(self) -> "Design":
        """The design in which every task surely shows all that it may."""
        if isinstance(self.stated, Drawn):
            return self
        tasks = tuple(Task(task.offered, task.reach, task.reach) for task in self.tasks)
        return Design(self.m, Listed(tasks, self.stated.questionnaires, ()))

    def groups(self, tasks: Iterable[Task]) -> list[Indices]:
        """The groups of alternatives that these of the design's tasks link."""
        links = Links(self.m)
        for task in tasks:
            links.join(range(self.m) if isinstance(self.stated, Drawn) else task.offered)
            if links.is_whole:
                break
        return links.split(range(self.m))

    def shows(self, questions: Sequence[Question]) -> bool:
        """Whether one voter answers all of these, each in a task of its own."""
        if isinstance(self.stated, Drawn):
            offer, top = self.stated.offer, self.stated.top
            fits = all(len(offered) == offer and places <= top for offered, places in questions)
            return fits and len(questions) <= self.repeats
        # Serve the longest first: the n-th question about a set needs n tasks that are as long.
        asked: Counter[Indices] = Counter()
        holders = []
        longest_first = sorted(Counter(questions).items(), key=lambda item: -item[0][1])
        for (offered, places), times in longest_first:
            asked[offered] += times
            holders.append(self._holders(offered, places, asked[offered]))
        return not holders or bool(set.intersection(*sorted(holders, key=len)))

    def shows_every(
        self, lists: Sequence[set[tuple[Question, ...]]], on_work: Callable[[int], None]
    ) -> bool:
        """Whether it shows every questionnaire that joins one entry of each list."""
        longest = sum(max(map(len, entries)) for entries in lists)
        if isinstance(self.stated, Drawn):
            return longest <= self.repeats and all(map(self.shows, chain(*lists)))
        count = prod(map(len, lists))
        within_limit(count, limits.MAX_JOINED, "The number of questionnaires")
        within_limit(count * longest, limits.MAX_EVENT_WORK, "The length of the questionnaires")
        on_work(count * longest * (1_000 + len(self.stated.questionnaires)))
        return all(self.shows(list(chain(*entries))) for entries in product(*lists))

    def _holders(self, offered: Indices, places: int, times: int) -> set[int]:
        """The questionnaires that ask so many times for at least so many places of this set."""
        key = offered, places, times
        if key not in self._known_holders:
            counts = Counter(q for q, top in self._uses.get(offered, ()) if top >= places)
            self._known_holders[key] = {q for q, count in counts.items() if count >= times}
        return self._known_holders[key]

    @cached_property
    def _known_holders(self) -> dict[tuple[Indices, int, int], set[int]]:
        return {}

    @cached_property
    def _uses(self) -> dict[Indices, list[tuple[int, int]]]:
        """For each set, the questionnaires that offer it, with the places that they record."""
        assert isinstance(self.stated, Listed)
        uses: dict[Indices, list[tuple[int, int]]] = defaultdict(list)
        of_task = [uses[task.offered] for task in self.tasks]
        for q, questionnaire in enumerate(self.stated.questionnaires):
            for index in questionnaire:
                of_task[index].append((q, self.tasks[index].top))
        return uses


def one_ballot(m: int, top: int | None) -> Design:
    """One ballot from each voter, with its first `top` places or all."""
    return Design(m, Drawn(m, m - 1 if top is None else min(top, m - 1), 1))


def read_design(m: int, stated: StatedDesign) -> Design:
    """Require that it is a design on m alternatives."""
    if isinstance(stated, Drawn):
        require(stated.top < stated.offer <= m, "The design's tasks do not fit the alternatives")
        return Design(m, stated)
    entries = sum(len(task.offered) for task in stated.tasks) + sum(map(len, stated.questionnaires))
    within_limit(entries, limits.MAX_DESIGN_ENTRIES, "The design's size")
    used = set(chain(*stated.questionnaires))
    require(used == set(range(len(stated.tasks))), "A task is missing, or in no questionnaire")
    is_counted = len(stated.voters) == len(stated.questionnaires)
    require(is_counted, "The design does not have one count of voters for each questionnaire")
    for task in stated.tasks:
        require_set(task.offered, m, "A task's offer")
        fits = max(task.top, 1) <= task.reach < len(task.offered)
        require(fits, "A task's places do not fit its offer")
        require(task.top + sum(task.ties) <= task.reach, "A task's ties go past its reach")
    return Design(m, stated.as_answered())


def require_set(indices: Indices, m: int, subject: str) -> None:
    """Require alternatives in increasing order."""
    is_a_set = list(indices) == sorted({index for index in indices if index < m})
    require(is_a_set, f"{subject} is not a set of alternatives in increasing order")
