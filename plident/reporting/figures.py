"""The figures of a fit. Each fits a journal's page, is in greys, and has no text below 7 points."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from plident.display import decimal
from plident.errors import InputError
from plident.files import PathLike, write_atomically
from plident.fitting.result import Result
from plident.model.ballots import Floats
from plident.reporting import goodness, term_tables
from plident.reporting.estimates import Estimates
from plident.reporting.labels import shortened
from plident.reporting.mixtures import profiles

WIDTH, _HEIGHT = 6.0, 8.2  # inches
_SIZE = 7.5  # points
_LINE = 0.125  # inches of a line of text
_LETTER = 0.066  # inches of a wide letter, on average
_NARROWEST = 0.62  # inches of a panel
_MOST_BLOCS = 24
_SAME_SCALE = 3.0  # the most that anything may reach, over a typical panel's longest bar
STYLE: Any = {
    **dict.fromkeys(("font.size", "axes.titlesize", "figure.labelsize"), _SIZE),
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.5),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # a name's $ is no formula
    "text.usetex": False,
}
_MARK: Any = {"linestyle": "", "marker": "D", "markersize": 2.4, "markeredgewidth": 0.5}


class _Bars(NamedTuple):
    """A panel for each title, with a bar for each label."""

    labels: Sequence[str]
    titles: Sequence[str]
    values: Floats  # panels × labels, as are the rest
    caption: list[str]
    bounds: Floats | None = None  # the lower ends above the upper
    marks: Floats | None = None
    subtitles: Sequence[str] = ()


def write_plot(path: PathLike, figure: Figure) -> list[str]:
    """Save a figure in the format of the path's ending. Returns warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        write_atomically(path, _picture(figure, Path(path).suffix[1:].lower(), dpi=300))
    if any("missing from" in str(warning.message) for warning in caught):
        return [f"The plot's font lacks some letters of the names in {path}."]
    return []


def figure_of(result: Result, kind: str) -> Figure:
    """Raises InputError if the fit has nothing of that kind."""
    if kind == "blocs":
        return blocs(Estimates.of_result(result))
    if kind not in kinds_of(result):
        raise InputError(f"This fit has no figure of {kind}, since {_LACKING[kind]}.")
    return _OTHERS[kind](result)


def kinds_of(result: Result) -> list[str]:
    parts = (True, len(result.models) > 1, result.goodness, result.lengths, result.covariates)
    return [kind for kind, part in zip(("blocs", *_OTHERS), parts, strict=True) if part]


def blocs(estimates: Estimates) -> Figure:
    """Each bloc's worths, with their intervals and the near rival."""
    point, rival = estimates.point, estimates.near_rival
    order = np.argsort(-point.weights @ point.worths, kind="stable")
    subtitles = [decimal(weight, 2) for weight in point.weights] if point.k > 1 else []
    for r, (low, high) in enumerate(estimates.weight_intervals):
        subtitles[r] += "\n(n/a)" if low is None else f"\n({low:.2f}, {high:.2f})"
    caption = [
        "Worth: the chance of coming first."
        + " Each bloc's weight is under its name." * (point.k > 1)
    ]
    if estimates.precision is not None:
        how = "from resampled voters" if estimates.kind == "resampled" else "that assume the model"
        caption.append(f"Lines and brackets are 95% intervals {how}.")
    marks = None
    if rival is not None and len(rival.weights) == point.k:
        marks = np.array([bloc.worths for bloc in profiles(rival)])[:, order]
        caption.append(f"Diamonds are the near rival, {rival.distance:g} away, which fits as well.")
    labels, bounds = [estimates.names[i] for i in order], estimates.bounds[:, :, 1 + order]
    return _drawn(
        _Bars(labels, estimates.titles, point.worths[:, order], caption, bounds, marks, subtitles)
    )


def _choice(result: Result) -> Figure:
    sizes = [model.k for model in result.models]
    series = {
        f"{name.upper()}, above its lowest": [getattr(model, name) for model in result.models]
        for name in dict.fromkeys((result.criterion, "icl"))
    }
    series = {name: list(np.subtract(x, min(x))) for name, x in series.items() if None not in x}
    series["entropy R²"] = [model.entropy_r2 for model in result.models]
    series["misplaced, %"] = [m.misplaced and 100 * m.misplaced for m in result.models]
    with rc_context(STYLE):
        figure = _figure(1.9)
        for panel, (title, values) in zip(
            figure.subplots(1, len(series)), series.items(), strict=True
        ):
            panel.plot(
                sizes, np.array(values, float), "o-", color="0.45", markersize=2.5, linewidth=0.8
            )
            chosen = np.array(values[sizes.index(result.k)], float)
            panel.plot(result.k, chosen, "o", color="black", markersize=5, clip_on=False)
            panel.set(title=title, xlabel="blocs, k", xlim=(sizes[0] - 0.5, sizes[-1] + 0.5))
            if title.endswith("lowest") and max(values) > 200:  # else the lowest would look alike
                panel.set_yscale("symlog", linthresh=10, linscale=0.5)
                panel.yaxis.set_major_formatter("{x:,.0f}")
            panel.set_ylim(bottom=0)
            panel.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        figure.supxlabel(f"The black dot is the k that {result.criterion.upper()} picks.")
    return figure


def _goodness(result: Result) -> Figure:
    assert result.goodness is not None
    cells, m = result.goodness.worst, len(result.alternatives)
    observed, expected = np.array([[[cell.observed, cell.expected] for cell in cells]]).transpose(
        2, 0, 1
    )
    unit = "ballots" if result.goodness.table == "first_choices" else "wins"
    caption = [
        f"Bars are the {unit} that were observed, and diamonds those that the model expects.",
        f"It {goodness.misplacing(result.goodness)}.",
    ]
    labels = [goodness.cell_name(cell, m) for cell in cells]
    return _drawn(_Bars(labels, ["The cells that fit worst"], observed, caption, marks=expected))


def _lengths(result: Result) -> Figure:
    assert result.lengths is not None
    labels = term_tables.class_names(result.lengths, len(result.alternatives))
    caption = ["The share of each bloc that ranks so many alternatives."]
    means = [f"mean {places:.1f}" for places in result.lengths.places]
    titles, values = Estimates.of_result(result).titles, np.array(result.lengths.probabilities)
    return _drawn(_Bars(labels, titles, values, caption, subtitles=means))


def _covariates(result: Result) -> Figure:
    assert result.covariates is not None
    effects = result.covariates.effects
    labels = [name for effect in effects for name in term_tables.value_names(effect)]
    table = np.hstack([[e.shares.estimates, e.shares.lower, e.shares.upper] for e in effects])
    values, bounds = table[0].T, table[1:].transpose(0, 2, 1)
    caption = ["Each bloc's share, if every voter had that value. Lines are 95% intervals."]
    return _drawn(_Bars(labels, Estimates.of_result(result).titles, values, caption, bounds))


_OTHERS: dict[str, Callable[[Result], Figure]] = {
    "k": _choice,
    "fit": _goodness,
    "lengths": _lengths,
    "covariates": _covariates,
}
_LACKING = {
    "k": "only one k was fitted. Give a range, or no k",
    "fit": "it has no test of fit",
    "lengths": "its blocs share their ballot lengths. Ask for lengths of bloc",
    "covariates": "it has no covariates. Name some",
}


def _drawn(bars: _Bars) -> Figure:
    k = min(len(bars.titles), _MOST_BLOCS)
    letters = min(max(map(len, bars.labels)), 44 if k == 1 else 34 if k <= 5 else 22)
    rows = ceil(k / int((WIDTH - letters * _LETTER) / _NARROWEST))
    columns = ceil(k / rows)
    panel_width = (WIDTH - letters * _LETTER) / columns
    titles = _wrapped(bars.titles, int(panel_width / _LETTER), 2)
    for r, subtitle in enumerate(bars.subtitles):
        titles[r] += f"\n{subtitle}"

    around = rows * _LINE * (3.5 + max(title.count("\n") for title in titles)) + 5 * _LINE
    room = (_HEIGHT - around) / rows
    m = min(len(bars.labels), int(room / (0.92 * _LINE)))
    labels = _wrapped(bars.labels, letters, int(np.clip(room / m / _LINE - 0.4, 1, 3)))[:m]
    pitch = min(room / m, _LINE * (1.5 + max(label.count("\n") for label in labels)))
    parts = (bars.values, bars.marks, None if bars.bounds is None else bars.bounds[1])
    reach = np.nanmax([x for x in parts if x is not None], axis=(0, 2))
    typical = np.median(bars.values.max(axis=1))
    is_one_scale = reach.max() < _SAME_SCALE * typical or len(reach) > 6
    caption = [*bars.caption, *["Each panel has its own scale."] * (not is_one_scale)]
    if m < len(bars.labels) or k < len(bars.titles):
        caption = [
            *caption,
            f"It shows {k} of {len(bars.titles)} panels, and {m} of {len(bars.labels)} rows.",
        ]
    text = textwrap.wrap(" ".join(caption), 105)

    with rc_context(STYLE):
        figure = _figure(around + rows * m * pitch + (len(text) - 4) * _LINE)
        panels = figure.subplots(
            rows, columns, sharex=is_one_scale, sharey=True, squeeze=False
        ).ravel()
        for r, panel in enumerate(panels):
            panel.set_visible(r < k)
            if r < k:
                _draw_panel(panel, bars, r, m)
                panel.set_title(titles[r], pad=3)
                panel.set_xlim(0, 1.04 * (reach.max() if is_one_scale else reach[r]))
                ticks = MaxNLocator(max(3, int(panel_width / 0.4)), steps=[1, 2, 5, 10])
                panel.xaxis.set(major_locator=ticks, major_formatter="{x:,g}")
        panels[0].set_yticks(range(m), labels)
        panels[0].set_ylim(m - 0.4, -0.6)
        figure.supxlabel("\n".join(text))
    return figure


def _draw_panel(panel: Axes, bars: _Bars, r: int, m: int) -> None:
    places = np.arange(m)
    panel.barh(places, bars.values[r, :m], height=0.7, color="0.72")
    if bars.bounds is not None:
        panel.hlines(places, *bars.bounds[:, r, :m], color="black", linewidth=0.8)
    if bars.marks is not None:
        below = 0.3 * (bars.bounds is not None)  # so that they hide no interval
        panel.plot(
            bars.marks[r, :m],
            places + below,
            color="black",
            markerfacecolor="white",
            clip_on=False,
            **_MARK,
        )
    panel.tick_params(axis="x", labelbottom=True, length=2, pad=2)
    panel.tick_params(axis="y", length=0, pad=4)


def _wrapped(names: Sequence[str], letters: int, lines: int) -> list[str]:
    """On at most so many lines. Only a name that would need more is shortened."""
    wrapped = [textwrap.wrap(name, letters) for name in shortened(names, letters * lines)]
    width = letters * lines
    while max(map(len, wrapped)) > lines:
        width -= 1
        cut = [textwrap.wrap(name, letters) for name in shortened(names, width)]
        wrapped = [old if len(old) <= lines else new for old, new in zip(wrapped, cut, strict=True)]
    return ["\n".join(name) for name in wrapped]


def _figure(height: float) -> Figure:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    # A notebook shows only pyplot's figures by itself.
    vars(figure)["_repr_png_"] = partial(_picture, figure, "png", dpi=130)
    return figure


def _picture(figure: Figure, kind: str, dpi: int) -> bytes:
    picture = io.BytesIO()
    with rc_context(STYLE):  # ticks are made as it is drawn
        figure.savefig(picture, format=kind, dpi=dpi)
    return picture.getvalue()
