"""A plan as a table, with a row for each kind of task and a column for each number of them."""

from itertools import groupby

from msgspec import to_builtins

from plident.fitting.planning import Option, Plan, Prospect
from plident.model.numbers import counted
from plident.reporting.design import task_name
from plident.reporting.text import say, show_table


def show_plan(plan: Plan) -> None:
    say(question(plan))
    show_table(*table(plan), labels=4)
    say(*legend(plan))


def records(plan: Plan) -> list[dict[str, object]]:
    """One for each design, for a DataFrame."""
    return [
        {"task": task_name(option.offer, option.top, plan.m), **to_builtins(option)}
        for option in plan.designs
    ]


def question(plan: Plan) -> str:
    size = f"{counted(plan.k, 'component')} on {plan.m:,} alternatives"
    return f"How often is a mixture of {size} identifiable?"


def table(plan: Plan) -> tuple[list[str], list[list[str]]]:
    times = sorted({option.repeats for option in plan.designs})
    header = ["task", *(f"{count:,} from each voter" for count in times)]
    by_task = groupby(plan.designs, key=lambda option: (option.offer, option.top))
    return header, [[task_name(*task, plan.m), *map(_cell, row)] for task, row in by_task]


def _cell(option: Option) -> str:
    words, needed = option.identifiable.replace("_", " "), option.voters_needed
    if needed is None:
        return words
    return f"{words} ({int(float(f'{needed:.2g}')):,})" if needed < 10**9 else f"{words} (> 10^9)"


def legend(plan: Plan) -> list[str]:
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
            "within ±0.05, at 95% confidence for each. With no figure, no number would do."
        )
    else:
        sentences.append("Give a guess at the mixture, as a file, for the voters that each needs.")
    sentences.append("`plident verify` asks about one design with --offer, --top and --repeats.")
    return sentences
