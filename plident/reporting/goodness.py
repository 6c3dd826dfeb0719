"""The test of fit, in words."""

from plident.fitting.result import Cell, Goodness, Result
from plident.reporting.page import Table

_LEVEL = 0.05
_BAD = 0.03  # misplaced beyond chance
_BAD_SPREAD = 1.25
ABOUT_THE_MODEL = "The verdict is about the model, not the voters."


def is_rejected(goodness: Goodness) -> bool:
    return goodness.p_value <= _LEVEL


def grade(goodness: Goodness) -> str:
    if not is_rejected(goodness):
        return "fits"
    is_bad = goodness.misplaced - goodness.by_chance > _BAD or (goodness.spread or 1) > _BAD_SPREAD
    return "fits badly" if is_bad else "fits roughly"


def misplacing(goodness: Goodness) -> str:
    """Such as "misplaces 5.2% of the ballots, and chance would misplace 3.3% (p = 0.002)"."""
    what = "ballots" if goodness.table == "first_choices" else "comparisons"
    return (
        f"misplaces {goodness.misplaced:.1%} of the {what}, and chance would misplace "
        f"{goodness.by_chance:.1%} (p = {goodness.p_value:.{3 if is_rejected(goodness) else 2}f})"
    )


def spread_sentence(goodness: Goodness) -> str:
    if goodness.spread is None or goodness.spread < 1.05 or not is_rejected(goodness):
        return ""
    return f"Voters differ {goodness.spread:.1f} times as much as the blocs explain."


def in_brief(result: Result, with_worst: bool = True) -> str:
    """The reply to whether the model fits."""
    goodness = result.goodness
    if goodness is None:
        return "Not tested: the ballots are too long to simulate, or the fit file has no test."
    sentences = [f"{grade(goodness).capitalize()}. It {misplacing(goodness)}."]
    if is_rejected(goodness):
        worst = cell_sentence(goodness.worst[0], len(result.alternatives)) if with_worst else ""
        sentences += [spread_sentence(goodness) or worst, ABOUT_THE_MODEL]
    return " ".join(filter(None, sentences))


def method_sentences(result: Result) -> list[str]:
    goodness = result.goodness
    assert goodness is not None
    table = "length × first choice × second choice"
    if goodness.table == "who_beat_whom":
        table = "who beat whom"
    sentences = [
        f"The test compares the table of {table} with that of simulated voters who follow the "
        "fit, by the Freeman-Tukey statistic. Its p-value is conservative."
    ]
    if goodness.spread is not None:
        sentences.insert(1, "It also compares how much voters differ in their numbers of wins.")
    if goodness.ballots < result.n:
        sentences.append(
            f"It used {goodness.ballots:,} of the ballots, from voters taken at random."
        )
    return sentences


def cell_name(cell: Cell, m: int) -> str:
    first, second = (name or "a rare name" for name in (cell.first, cell.second))
    if cell.length is None:
        return f"{first} over {second}"
    if cell.length == 1:
        return f"{first} alone" if m > 2 else f"{first} first"
    if cell.length == m - 1:
        return f"{first}, then {second}, in a full ranking"
    return f"{first}, then {second}, " + (
        "and no more" if cell.length == 2 else f"in {cell.length} places"
    )


def cell_sentence(cell: Cell, m: int) -> str:
    unit = "win" if cell.length is None else "ballot"
    observed = f"{cell.observed:,.0f} {unit}{'s' * (round(cell.observed) != 1)}"
    return f"{cell_name(cell, m)}: {observed}, and the model expects {_count(cell.expected)}."


def worst_table(result: Result) -> Table:
    assert result.goodness is not None
    m = len(result.alternatives)
    rows = [
        [cell_name(cell, m), f"{cell.observed:,.0f}", _count(cell.expected)]
        for cell in result.goodness.worst
    ]
    return Table(["worst cells", "observed", "expected"], rows)


def _count(expected: float) -> str:
    return f"{expected:,.0f}" if expected >= 9.95 else f"{expected:.1f}"
