"""A plan as a table, with a row for each kind of task and a column for each number of them."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import to_builtins
from msgspec.structs import replace

from plident.fitting.planning import Option, Plan, Prospect
from plident.model.numbers import counted
from plident.reporting.design import task_name
from plident.reporting.page import Answers, Block, Table, text


def blocks(plan: Plan) -> Iterator[Block]:
    """Any questionnaires of the user's own, and the table of any usual ones."""
    if (own := plan.designs[0]).verdict is not None:
        whose = "Ballots like the fitted ones" if plan.designs[1:] else "Your questionnaires"
        name = task_name(own.offer, own.top, plan.m)
        name = f"the best and worst of {own.offer}" if own.is_best_worst else name
        asked = f" ask for {name}, up to {own.repeats:,} a voter" * (not plan.designs[1:])
        yield text(f"{whose}{asked}. For {_size(plan)}:")
        yield _own_answers(own, plan.margin)
        if not (plan := replace(plan, designs=plan.designs[1:])).designs:
            return
    yield text(f"How often is a mixture of {_size(plan)} identifiable?")
    yield _table(plan)
    yield text(*_legend(plan))


def _own_answers(option: Option, margin: float) -> Answers:
    often = f"{option.identifiable.replace('_', ' ').capitalize()}."
    if option.identifiable is not Prospect.NOT_KNOWN:
        often = f"{often[:-1]} identifiable. Proved, in part here and not peer reviewed."
    needed = "No number would do."
    if option.voters_needed is not None:
        needed = (
            f"About {_roughly(option.voters_needed)}, to know each weight and worth within "
            f"±{margin:g} at 95%, if the model is true."
        )
    verdict = f"{str(option.verdict).replace('_', ' ').capitalize()}."
    return Answers([("The guess", verdict), ("This size", often), ("Voters needed", needed)])


def records(plan: Plan) -> list[dict[str, object]]:
    """One for each design, for a DataFrame."""
    return [
        {"task": "yours" if option.verdict else task_name(option.offer, option.top, plan.m)}
        | to_builtins(option)
        for option in plan.designs
    ]


def _size(plan: Plan) -> str:
    return f"{counted(plan.k, 'component')} on {plan.m:,} alternatives"


def _table(plan: Plan) -> Table:
    times = sorted({option.repeats for option in plan.designs})
    header = ["task", *(f"{count:,} from each voter" for count in times)]
    by_task = groupby(plan.designs, key=lambda option: (option.offer, option.top))
    rows = [[task_name(*task, plan.m), *map(_cell, row)] for task, row in by_task]
    return Table(header, rows, range(len(header)))


def _roughly(count: int) -> str:
    return f"{int(float(f'{count:.2g}')):,}" if count < 10**9 else "> 10^9"


def _cell(option: Option) -> str:
    words, needed = option.identifiable.replace("_", " "), option.voters_needed
    return words if needed is None else f"{words} ({_roughly(needed)})"


def _legend(plan: Plan) -> list[str]:
    sentences = ["“Almost” leaves out a set of measure zero, such as mixtures with ties."]
    if any(option.identifiable is Prospect.NOT_KNOWN for option in plan.designs):
        sentences.append("Where it is not known, mixtures of both kinds may be common.")
    sentences.append(
        "That 2k − 1 tasks always do is a theorem of Vandermeulen and Scott (2015). "
        "The rest is proved, partly by theorems of ours that are not peer reviewed."
    )
    if plan.has_guess:
        sentences.append(
            "In brackets are the voters that it takes to know each weight and worth of the guess "
            f"within ±{plan.margin:g}, at 95% confidence for each. With no figure, no number would "
            "do. Every voter is taken to give all the places that are asked for."
        )
    else:
        sentences.append("Give a guess at the mixture, as a file, for the voters that each needs.")
    sentences.append("`plident verify` asks about one design with --offer, --top and --repeats.")
    return sentences
