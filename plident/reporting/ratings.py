"""The words and tables of `plident ratings`, from the documents that --json prints."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plident.display import printable
from plident.model.numbers import counted
from plident.reporting.text import csv_text, say, show_table

Document = Mapping[str, Any]

_SHOWN_IDS = 8
_ERRORS = {"rmse": "RMSE of the mean", "mae": "MAE of the median", "log_loss": "Log loss, in nats"}
_LISTS = {
    "ndcg": "NDCG@10",
    "hit_rate": "Share of users with a hit in the ten",
    "distinct_items": "Distinct items in all the tens",
    "set_f1": "F1 of a user's set",
}
_WAYS = {"energy": "Ranked by energy", "mean": "Ranked by mean", "set": "Chosen jointly"}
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


def show_selection(fit: Document) -> None:
    extras = ["the ratings' values"] if fit["levels"] > 1 else []
    if fit["item_features"]:
        extras.append(counted(fit["item_features"], "item feature"))
    say(
        f"Fitted the selection model to {counted(fit['ratings'], 'choice')}",
        f"by {counted(fit['users'], 'user')} of {counted(fit['items'], 'item')}.",
        f"It uses {' and '.join(extras) or 'only who chose what'}.",
    )
    if valid := fit["valid"]:
        hits = valid["ranking"]["hit_rate"]["value"]
        say(f"Validation: NDCG@10 {valid['ndcg']:.4f}, and a hit for {hits:.0%} of users.")
    say(f"Wrote {fit['output']}. The file holds the training data.")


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
    if fit["threshold"] is not None:
        say(f"Of all cuts for recommend --threshold, {fit['threshold']:.6g} had the best F1.")
    say(f"Wrote {fit['output']}. The file holds the training ratings.")


def show_evaluation(result: Document) -> None:
    if result["rmse"] is not None:
        rows = [[name, f"{result[key]:.4f}"] for key, name in _ERRORS.items()]
        show_table(["Measure", f"On {counted(result['ratings'], 'rating')}"], rows)
    if ranking := result["ranking"]:
        rows = [[name, *_estimate(**ranking[key])] for key, name in _LISTS.items()]
        users = counted(ranking["users"], "user")
        show_table([_WAYS[ranking["by"]], f"On {users}", "Standard error"], rows)
    if result["unseen"]:
        fate = "" if result["rmse"] is None else ", which get the baseline"
        say(f"Ratings with an unseen user or item{fate}: {result['unseen']:,}.")


def _estimate(value: float, error: float | None) -> list[str]:
    digits = 0 if isinstance(value, int) else 4
    return [f"{value:,.{digits}f}", "" if error is None else f"{error:,.{digits}f}"]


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
    if report["gauge"]:
        _show_gauge(report)
    locally = ", among nearby parameters" if report["generic"] else ""
    for cell in report["predictions"]:
        verdict = _DETERMINED[cell["determined_by"]].format(locally=locally)
        say(f"That of user {cell['user']} for item {cell['item']}", verdict, lead="Prediction.")
    for remark in [*report["remarks"], report["assumption"]]:
        say(remark)


def _show_gauge(report: Document) -> None:
    say("These changes move no probability, however many ratings there are.", lead="Gauge.")
    for sentence in report["gauge"]:
        say("-", sentence)
    sparse = [_listed(report[f"sparse_{noun}s"], noun) for noun in ("user", "item")]
    needs = f"Each user and item needs {counted(report['ratings_needed'], 'rating')} or more."
    say(needs, *sparse, lead="Too few ratings.")


def _listed(ids: Sequence[str], noun: str) -> str:
    if not ids:
        return f"No {noun} has fewer."
    more = ", and more (--json lists all)" if len(ids) > _SHOWN_IDS else ""
    verb = "has" if len(ids) == 1 else "have"
    return f"{counted(len(ids), noun)} {verb} fewer: {', '.join(ids[:_SHOWN_IDS])}{more}."
