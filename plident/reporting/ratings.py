"""The words and tables of `plident ratings`, from the documents that --json prints."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plident.model.numbers import counted
from plident.reporting.text import csv_text, printable, say, show_table

Document = Mapping[str, Any]

_SHOWN_IDS = 8
_DETERMINED = {
    "data": "is determined by the data (proved{locally}).",
    "prior": "is determined only by the prior (proved): the data leave it free.",
    "undecided": "is undecided: the bounds on the rank do not settle it.",
}


def as_csv(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    """A table whose text can steer neither a terminal nor a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    for row in rows:
        writer.writerow(
            csv_text(printable(cell)) if isinstance(cell, str) else f"{cell:.6g}" for cell in row
        )
    return text.getvalue()


def show_fit(fit: Document) -> None:
    say(
        f"Fitted the {fit['model']} to {counted(fit['ratings'], 'rating')} on {fit['levels']}",
        f"levels, by {counted(fit['users'], 'user')} of {counted(fit['items'], 'item')}.",
        f"It has {counted(fit['parameters'], 'parameter')} and {counted(fit['edges'], 'edge')}.",
    )
    if valid := fit["valid"]:
        say(
            f"Validation: RMSE {valid['rmse']:.4f}, MAE {valid['mae']:.4f}, log loss",
            f"{valid['log_loss']:.4f}. It set the ranking's offset to {fit['offset']:g}.",
        )
    say(f"Wrote {fit['output']}. The file holds the training ratings.")


def show_evaluation(result: Document) -> None:
    measures = {
        "rmse": "RMSE of the mean",
        "mae": "MAE of the median",
        "log_loss": "Log loss, in nats",
        "ndcg": "NDCG@10 of the energy ranking",
    }
    rows = [
        [name, f"{result[key]:.4f}"] for key, name in measures.items() if result[key] is not None
    ]
    show_table(["Measure", f"On {counted(result['ratings'], 'rating')}"], rows)
    if result["unseen"]:
        say(f"Ratings with an unseen user or item, which get the baseline: {result['unseen']:,}.")


def show_identification(report: Document) -> None:
    lower, upper, count = report["rank_at_least"], report["rank_at_most"], report["parameters"]
    where = "at almost all parameter values" if report["generic"] else "at all parameter values"
    if report["exact"]:
        say(
            f"This is proved, {where}.",
            f"So the data leave {count - lower:,} directions free, and only the prior fixes those.",
            lead=f"The rank is exactly {lower:,}, for {counted(count, 'parameter')}.",
        )
    else:
        say(
            f"This is only a lower bound, {where}. The proved upper bound is {upper:,}.",
            f"So the data leave from {count - upper:,} to {count - lower:,} directions free.",
            lead=f"The rank is at least {lower:,}, for {counted(count, 'parameter')}.",
        )
    say("These changes move no probability, however many ratings there are.", lead="Gauge.")
    for sentence in report["gauge"]:
        say("-", sentence)
    sparse = [_listed(report[f"sparse_{noun}s"], noun) for noun in ("user", "item")]
    needs = f"Each user and item needs {counted(report['ratings_needed'], 'rating')} or more."
    say(needs, *sparse, lead="Too few ratings.")
    locally = ", among nearby parameters" if report["generic"] else ""
    for cell in report["predictions"]:
        verdict = _DETERMINED[cell["determined_by"]].format(locally=locally)
        say(f"That of user {cell['user']} for item {cell['item']}", verdict, lead="Prediction.")
    say(report["assumption"])


def _listed(ids: Sequence[str], noun: str) -> str:
    if not ids:
        return f"No {noun} has fewer."
    more = ", and more (--json lists all)" if len(ids) > _SHOWN_IDS else ""
    verb = "has" if len(ids) == 1 else "have"
    return f"{counted(len(ids), noun)} {verb} fewer: {', '.join(ids[:_SHOWN_IDS])}{more}."
