"""What voters were asked, as a certificate states it. Alternatives are counted from 0."""

from typing import Annotated

from msgspec import Meta

from plident.certificate.limits import MAX_ALTERNATIVES, MAX_REPEATS
from plident.certificate.records import Index, Indices, Record


class Task(Record, frozen=True, omit_defaults=True):
    """Some alternatives, in increasing order, of which a ballot records the first `top` places.

    A ballot with a tie or a gap says more than that, but nothing past the place `reach`.
    `ties` holds the size of each further place, for sampling. No proof reads it.
    """

    offered: Indices
    top: Index
    reach: Index
    ties: Indices = ()


class Drawn(Record, frozen=True, tag="drawn", tag_field="kind"):
    """Each voter answers `repeats` tasks, drawn with replacement from all sets of one size."""

    offer: Annotated[int, Meta(ge=2, le=MAX_ALTERNATIVES)]
    top: Annotated[int, Meta(ge=1, le=MAX_ALTERNATIVES)]
    repeats: Annotated[int, Meta(ge=1, le=MAX_REPEATS)]


class Listed(Record, frozen=True, tag="listed", tag_field="kind"):
    """Each questionnaire lists the tasks of one voter, as positions in `tasks`.

    `voters` counts those who answered each. A proof reads only whether there are any.
    """

    tasks: Annotated[tuple[Task, ...], Meta(min_length=1)]
    questionnaires: Annotated[
        tuple[Annotated[Indices, Meta(min_length=1)], ...], Meta(min_length=1)
    ]
    voters: tuple[Annotated[int, Meta(ge=0)], ...]

    def as_answered(self) -> "Listed":
        """A questionnaire with no voters shows nothing for sure. A rival must still match it."""
        if all(self.voters):
            return self
        unanswered = [Task(task.offered, 0, task.reach) for task in self.tasks]
        positions: dict[Task, int] = {}
        questionnaires = []
        for listed, count in zip(self.questionnaires, self.voters, strict=True):
            tasks = self.tasks if count else unanswered
            moved = {i: positions.setdefault(tasks[i], len(positions)) for i in set(listed)}
            questionnaires.append(tuple(moved[i] for i in listed))
        return Listed(tuple(positions), tuple(questionnaires), self.voters)


StatedDesign = Drawn | Listed


class Answer(Record, frozen=True, array_like=True):
    """The first places among the alternatives on offer, which are all of them if None."""

    order: Indices
    offered: Indices | None = None


Event = tuple[Answer, ...]  # one voter gives all these answers, each to a task of its own
