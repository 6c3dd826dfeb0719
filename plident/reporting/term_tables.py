"""A fit's ballot lengths and covariates, as tables and in words."""

from collections.abc import Iterator

import numpy as np

from plident.fitting.result import Covariates, Effect, Lengths
from plident.model.numbers import listing
from plident.reporting.page import Table

SHARES_MEAN = (
    "A share is the part of the voters that a bloc would have if they all had that value, and kept "
    "their other covariates. A number is shown at its quartiles."
)
COEFFICIENTS_MEAN = (
    "A coefficient is the change in a bloc's log-odds against the first bloc, for one unit of a "
    "number, or for a level against the commonest one."
)


def class_names(lengths: Lengths, m: int) -> list[str]:
    """Ranking all but one is a full ranking."""

    def name(length: int) -> str:
        return "all" if length == m - 1 else str(length)

    return [name(a) if a == b else f"{a} to {name(b)}" for a, b in lengths.classes]


def lengths_table(lengths: Lengths, m: int) -> Table:
    """A row for each bloc."""
    rows = [
        [f"bloc {r}", *(f"{chance:.2f}" for chance in chances), f"{places:.1f}"]
        for r, (chances, places) in enumerate(
            zip(lengths.probabilities, lengths.places, strict=True), 1
        )
    ]
    return Table(["places ranked", *class_names(lengths, m), "mean"], rows)


def lengths_sentence(lengths: Lengths) -> str:
    sentence = "Each bloc has its own chance of each ballot length"
    if lengths.bic_change is None:
        return f"{sentence}."
    return (
        f"{sentence}, which lowers BIC by {-lengths.bic_change:,.0f} from that of shared lengths."
    )


def value_names(effect: Effect) -> list[str]:
    return [f"{effect.coding.name} = {value}" for value in effect.values]


def shares_tables(covariates: Covariates, most: int) -> Iterator[Table]:
    """A row for each value, and a column for each of at most so many blocs."""
    labels = [name for effect in covariates.effects for name in value_names(effect)]
    parts = ((e.shares.estimates, e.shares.lower, e.shares.upper) for e in covariates.effects)
    cells = [
        [f"{x:.2f} ({low:.2f}, {high:.2f})" for x, low, high in zip(*row, strict=True)]
        for part in parts
        for row in zip(*part, strict=True)
    ]
    return _by_bloc("share (95% interval)", labels, cells, 1, most)


def coefficient_tables(covariates: Covariates, most: int) -> Iterator[Table]:
    numbers = np.array([covariates.coefficients, covariates.lower, covariates.upper])[:, 1:].T
    cells = [[f"{x:.3g} ({low:.3g}, {high:.3g})" for x, low, high in row] for row in numbers]
    return _by_bloc("log-odds (95% interval)", list(covariates.names), cells, 2, most)


def earns(effect: Effect) -> str:
    verb = "Earns" if effect.bic_change < 0 else "Does not earn"
    return f"{verb} its parameters (BIC {effect.bic_change:+,.0f})."


def largest_shift(effect: Effect) -> str:
    shares = effect.shares
    estimates = np.array(shares.estimates)
    r = int(np.ptp(estimates, axis=0).argmax())
    start, end = (
        f"{estimates[i, r]:.2f} ({shares.lower[i][r]:.2f}, {shares.upper[i][r]:.2f}) at "
        f"{effect.values[i]}"
        for i in sorted((estimates[:, r].argmin(), estimates[:, r].argmax()))
    )
    return f"The share of bloc {r + 1} goes from {start} to {end}."


def which_matter(covariates: Covariates) -> str:
    """In one sentence."""
    if len(covariates.coefficients) == 1:
        return "With one bloc, the covariates have nothing to predict."
    names = [[e.coding.name for e in covariates.effects if (e.bic_change < 0) == x] for x in (1, 0)]
    earning, idle = (listing(group, len(group)) if group else "" for group in names)
    one, other = (len(group) == 1 for group in names)
    yes = f"{earning} {'earns its' if one else 'earn their'} parameters"
    if not idle:
        return f"By BIC, {yes}."
    no = f"{idle} {'does' if other else 'do'} not"
    return (
        f"By BIC, {yes}, and {no}."
        if earning
        else f"By BIC, {no} earn {'its' if other else 'their'} parameters."
    )


def _by_bloc(
    corner: str, labels: list[str], cells: list[list[str]], first: int, most: int
) -> Iterator[Table]:
    for start in range(0, len(cells[0]), most):
        rows = [
            [label, *row[start : start + most]] for label, row in zip(labels, cells, strict=True)
        ]
        yield Table([corner, *(f"bloc {first + start + i}" for i in range(len(rows[0]) - 1))], rows)
