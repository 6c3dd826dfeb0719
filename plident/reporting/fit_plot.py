"""The fitted components with their error bars, and the BIC curve."""

import io
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from plident.display import decimal, printable
from plident.errors import InputError
from plident.files import PathLike, write_atomically
from plident.model.ballots import Floats, Integers
from plident.reporting.estimates import Estimates
from plident.reporting.mixtures import profiles

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

FORMATS = (".png", ".pdf", ".svg")
_COLUMNS = 4
_MOST_ALTERNATIVES = 40
_MOST_COMPONENTS = 24
_LONGEST_NAME = 32
_RIVAL_MARK: dict[str, Any] = {
    "linestyle": "",
    "marker": "D",
    "markersize": 5,
    "color": "black",
    "markerfacecolor": "white",
    "clip_on": False,
}


def check_plot_path(path: PathLike) -> None:
    """Refuse a name that does not tell the format."""
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"{path} is no name for a plot. End it in {', '.join(FORMATS)}.")


def write_plot(path: PathLike, figure: "Figure") -> list[str]:
    """Save a figure in the format of the path's ending. Returns warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        write_atomically(path, _picture(figure, Path(path).suffix[1:].lower(), dpi=150))
    if any("missing from" in str(warning.message) for warning in caught):
        return [f"The plot's font lacks some letters of the names in {path}."]
    return []


def fit_figure(estimates: Estimates, bics: Mapping[int, float]) -> "Figure":
    """The blocs and, if several k were tried, the BIC of each."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    k, m = min(estimates.k, _MOST_COMPONENTS), min(len(estimates.names), _MOST_ALTERNATIVES)
    rows = ceil(k / _COLUMNS)
    columns = ceil(k / rows)
    panels: dict[Callable[[SubFigure], None], float] = {}  # with their heights
    text = 0.0 if estimates.near_rival is None else 0.2  # one more line, above and below
    panels[partial(_draw_blocs, estimates, rows, columns)] = (
        0.7 + text + rows * (0.9 + text + 0.25 * m)
    )
    if len(bics) > 1:
        panels[partial(_draw_bic, bics)] = 2.6
    heights = list(panels.values())
    with rc_context({"text.parse_math": False, "text.usetex": False}):  # a name's $ is no formula
        figure = Figure(figsize=(max(7, 2 + 2.4 * columns), sum(heights)), layout="constrained")
        parts = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        for draw, part in zip(panels, parts, strict=True):
            draw(part)
    # A notebook shows only pyplot's figures by itself.
    vars(figure)["_repr_png_"] = partial(_picture, figure, "png", dpi=100)
    return figure


def _picture(figure: "Figure", kind: str, dpi: int) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=kind, dpi=dpi)
    return picture.getvalue()


def _draw_blocs(estimates: Estimates, rows: int, columns: int, part: "SubFigure") -> None:
    k, m = min(estimates.k, _MOST_COMPONENTS), len(estimates.names)
    overall = estimates.point.weights @ estimates.point.worths
    shown = np.argsort(-overall, kind="stable")[:_MOST_ALTERNATIVES]
    panels = part.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for r, panel in enumerate(panels):
        if r < k:
            _draw_bloc(panel, estimates, r, shown)
        else:
            panel.set_visible(False)
    names = [_short(estimates.names[i]) for i in shown]
    for panel in panels[::columns]:
        panel.set_yticks(range(len(shown)), names)
    panels[0].set(ylim=(len(shown) - 0.4, -0.6), xlim=(0, min(1, panels[0].get_xlim()[1])))
    lines = ["worth (the chance of coming first)"]
    if estimates.precision is not None or estimates.intervals:
        lines[0] += "; all intervals are 95%"
    if (rival := estimates.near_rival) is not None:
        lines.append(
            f"◇ the near rival, {rival.distance:g} away, which the ballots cannot rule out"
        )
    if any(_lower_shares(estimates, r).any() for r in range(k)):
        lines.append("hollow: the worth within a group that the bloc ranks below the others")
    if len(shown) < m or k < estimates.k:
        lines.append(f"{k} of {estimates.k} blocs, and the largest {len(shown)} of {m} worths")
    part.supxlabel("\n".join(lines), fontsize="medium")


def _draw_bloc(panel: "Axes", estimates: Estimates, r: int, shown: Integers) -> None:
    worths, colour = estimates.point.worths[r, shown], f"C{r % 10}"
    low, high = (ends[shown] for ends in estimates.worth_bounds(r))
    title = f"bloc {r + 1}\nweight {' '.join(estimates.weight_text(r).split())}"
    if estimates.precision is not None and estimates.precision.singular and np.isnan(low).any():
        title += "\nno interval: not determined"
    panel.barh(range(len(shown)), worths, xerr=[worths - low, high - worths], color=colour)
    lower = _lower_shares(estimates, r)[shown]
    panel.barh(np.flatnonzero(lower), lower[lower > 0], height=0.5, fill=False, edgecolor=colour)
    if estimates.near_rival is not None and r < len(estimates.near_rival.weights):
        match = profiles(estimates.near_rival)[r]
        places = np.arange(len(shown)) + 0.24  # beside the error bars
        panel.plot(np.array(match.worths)[shown], places, **_RIVAL_MARK)
        title += f"\n◇ {decimal(match.weight)} in the near rival" * (estimates.k > 1)
    panel.set_title(title, fontsize="medium")
    panel.tick_params(labelbottom=True)
    panel.spines[["top", "right"]].set_visible(False)


def _lower_shares(estimates: Estimates, r: int) -> Floats:
    """Each alternative's worth within its lower group, or 0 if it shares none with others."""
    shares = np.zeros(len(estimates.names))
    for members, within in estimates.lower_groups(r):
        if len(members) > 1:
            shares[members] = within
    return shares


def _draw_bic(bics: Mapping[int, float], part: "SubFigure") -> None:
    panel, best = part.subplots(), min(bics, key=bics.__getitem__)
    panel.plot(list(bics), list(bics.values()), "o-", color="0.3")
    panel.plot(best, bics[best], "o", color="C3", markersize=10)
    panel.set(xlabel="components, k", ylabel="BIC", title=f"BIC is lowest at k = {best}")
    panel.locator_params(axis="x", integer=True)
    panel.ticklabel_format(axis="y", style="plain", useOffset=False)
    panel.spines[["top", "right"]].set_visible(False)


def _short(name: str) -> str:
    text = printable(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"
