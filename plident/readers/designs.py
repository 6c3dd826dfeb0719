"""A design from what a caller asked for, or from what a fit or a certificate stored."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import msgspec

from plident.certificate.design import Listed, StatedDesign, Task
from plident.errors import InputError
from plident.model.design import Design, task
from plident.model.numbers import quoted
from plident.notes import Unanswered

if TYPE_CHECKING:
    from plident.model.ballots import Ballots


def read_design(source: Any, names: tuple[str, ...], **drawn: Any) -> Design:
    """The design of `Ballots`, of a table of them, or of a sheet of sets, over these names."""
    from plident.model.ballots import Ballots  # numpy is slow to import
    from plident.readers.ballots import read_ballots

    ballots = source if isinstance(source, Ballots) else read_ballots(source, _is_design=True)
    return asked_design(names, ballots, **drawn)


def asked_design(
    names: tuple[str, ...],
    ballots: "Ballots | None",
    top: int | None = None,
    offer: int | None = None,
    repeats: int | None = None,
    best_worst: bool = False,
) -> Design:
    """The design of these ballots over the named alternatives, or else one of drawn tasks."""
    is_sheet = ballots is not None and any(isinstance(note, Unanswered) for note in ballots.notes)
    if best_worst and (top or not is_sheet):
        raise InputError("--best-worst is for a --design with no answers. Give one, and no --top.")
    if ballots is None:
        return Design.drawn(len(names), top, offer, repeats)
    if offer or ((top or repeats) and not (is_sheet and (ballots.voters is None or not repeats))):
        raise InputError(
            "The ballots of --design say what was asked. Leave out --top, --offer and --repeats."
        )
    given = ballots.design.voters()
    if is_sheet and ballots.voters is None and repeats != 1 and ballots.n > 1:
        if repeats != ballots.n:
            raise InputError(
                f"The sheet of --design has {ballots.n:,} tasks and no voters or versions. Give "
                f"--repeats {ballots.n} if each voter answers all, or --repeats 1 if only one."
            )
        given = {tuple(asked for (asked,) in Counter(given).elements()): 1}
    if is_sheet:
        given = {tuple(_asked(t, top, best_worst) for t in tasks): n for tasks, n in given.items()}
    return Design.listed(ballots.m, given).over(_matched(ballots, names), len(names))


def _asked(offer: Task, top: int | None, best_worst: bool) -> Task:
    """The best and the worst of three or fewer are a whole ranking."""
    size = len(offer.offered)
    if best_worst and size > 3:
        return Task(offer.offered, 1, size - 1, (size - 2,))
    return task(offer.offered, top)


def stored_design(document: Any, m: int, name: str) -> Design:
    """The design under the key "design" of a JSON file, whose numbers may be text."""
    remedy = "Restore the file, or say what was asked with --top, --offer, --repeats or --design."
    try:
        stated: StatedDesign = msgspec.convert(document, StatedDesign, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f'{name}: "design" is damaged: {str(error)[:200]}. {remedy}') from None
    if not isinstance(stated, Listed):
        return Design.drawn(m, stated.top, stated.offer, stated.repeats)
    used = {index for questionnaire in stated.questionnaires for index in questionnaire}
    is_whole = used == set(range(len(stated.tasks)))
    is_counted = len(stated.voters) == len(stated.questionnaires) and any(stated.voters)
    if not (is_whole and is_counted and all(_fits(asked, m) for asked in stated.tasks)):
        raise InputError(f'{name}: "design" does not fit the {m} alternatives. {remedy}')
    return Design(m, stated)


def _fits(asked: Task, m: int) -> bool:
    is_a_set = list(asked.offered) == sorted({i for i in asked.offered if i < m})
    places = max(asked.top + sum(asked.ties), 1)
    return is_a_set and all(asked.ties) and places <= asked.reach < len(asked.offered)


def _matched(ballots: "Ballots", names: tuple[str, ...]) -> list[int]:
    """Where each of the ballots' alternatives stands in the mixture."""
    position = {name: i for i, name in enumerate(names)}
    if names == tuple(f"a{i + 1}" for i in range(len(names))):  # unnamed: ballots may count them
        position |= {str(i + 1): i for i in range(len(names))}
    for name in ballots.alternatives:
        if name not in position:
            raise InputError(
                f"The design's ballots have the alternative {quoted(name)}, and the mixture has "
                "not. Name them alike in both, or strike it out with --drop."
            )
    numbers = [position[name] for name in ballots.alternatives]
    if ballots.partial == "top" and len(set(numbers)) < len(names):
        missing = next(name for i, name in enumerate(names) if i not in numbers)
        raise InputError(
            f"The design's ballots do not have the alternative {quoted(missing)}. If it was on "
            "offer, list all with --alternatives. If it was not, give --partial subset."
        )
    return numbers
