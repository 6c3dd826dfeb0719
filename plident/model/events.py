"""The outcomes that a design shows, listed or sampled."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations_with_replacement, islice, permutations, product
from math import comb, perm
from random import Random

from plident.certificate.design import Answer, Event, Task
from plident.model.design import Design, Questionnaire
from plident.model.probability import Outcome, outcome_count, outcomes

CERTAIN: Event = ()


def event_of(outcome: Outcome) -> Event:
    """The event that a ranking of all the alternatives starts so."""
    return (Answer(outcome),)


def sample_outcomes(m: int, places: int, count: int, random: Random) -> list[Outcome]:
    """`count` different outcomes, or all if there are no more. Each alternative leads some."""
    total = outcome_count(m, places)
    if total <= 2 * count:
        return sorted(random.sample(list(outcomes(m, places)), min(count, total)))
    sample: dict[Outcome, None] = {}
    while len(sample) < count:
        first = len(sample) % m
        rest = (i + (i >= first) for i in random.sample(range(m - 1), places - 1))
        sample[(first, *rest)] = None
    return list(sample)


def sample_ballots(m: int, places: int, count: int, random: Random) -> tuple[Event, ...]:
    """The same, as events."""
    return tuple(map(event_of, sample_outcomes(m, places, count, random)))


def sample_events(design: Design, count: int, most_answers: int, random: Random) -> list[Event]:
    """Every event if there are at most `count`, and else that many, of few answers each."""
    if design.repeats <= most_answers and (every := all_events(design, count)) is not None:
        return every
    sample = {CERTAIN: None}
    for turn in range(4 * count):
        size = random.randint(1, min(most_answers, design.repeats))
        tasks = design.random_questionnaire(random, turn % design.m, size)
        sample[random_event(tasks, random)] = None
        if len(sample) == count:
            break
    return list(sample)


def random_event(tasks: Questionnaire, random: Random) -> Event:
    """Uniform answers to the tasks that show anything."""
    answers = (Answer(tuple(random.sample(t.offered, t.top)), t.offered) for t in tasks if t.top)
    return tuple(sorted(answers, key=lambda answer: (answer.offered, answer.order)))


def all_events(design: Design, limit: int) -> list[Event] | None:
    """Every outcome of every questionnaire, or None if there are more than `limit`."""
    if design.questionnaire_count > limit:
        return None
    if any(_outcome_count(tasks) > limit for tasks in design.questionnaires()):
        return None
    events = list(islice(chain.from_iterable(map(_outcomes, design.questionnaires())), limit + 1))
    return list(dict.fromkeys(events)) if len(events) <= limit else None


def _outcome_count(tasks: Questionnaire) -> int:
    count = 1
    for task, times in Counter(tasks).items():
        count *= comb(perm(len(task.offered), task.top) + times - 1, times)
    return count


def _outcomes(tasks: Questionnaire) -> Iterator[Event]:
    """The order of the answers to one task says nothing."""

    def answers(task: Task) -> list[Answer]:
        return [Answer(order, task.offered) for order in permutations(task.offered, task.top)]

    repeated = Counter(task for task in tasks if task.top).items()
    choices = [combinations_with_replacement(answers(task), times) for task, times in repeated]
    return (tuple(chain(*chosen)) for chosen in product(*choices))
