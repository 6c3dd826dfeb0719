"""The (m, k) map as a picture."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from plident.certificate.cell import Status
from plident.exploration.atlas import Cell, paper_bounds
from plident.reporting.map import LABELS

_COLOURS = {
    Status.ALWAYS: "#4393c3",
    Status.GENERIC: "#c6dff0",
    Status.OPEN_SET: "#b2182b",
    Status.ALMOST_EVERY: "#fbd5bd",
    Status.OPEN: "#9a9a9a",
}
_HALF_WIDTH = 0.46


def map_plot(cells: Sequence[Cell], image_format: str) -> bytes:
    """A column of statuses for each m, with the paper's bounds drawn over them."""
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    ceiling = 3 * max(cell.k_from for cell in cells)
    for cell in cells:
        _draw_cell(axes, cell, ceiling)
    sizes = sorted({cell.m for cell in cells})
    _draw_paper(axes, sizes)
    axes.set(yscale="log", ylim=(0.7, ceiling), xticks=sizes)
    axes.set(xlabel="alternatives, m", ylabel="components, k")
    axes.set_title("Mixtures of Plackett-Luce models, on full rankings")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_minor_locator(NullLocator())
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(zip(labels, handles, strict=True))
    order = [label for label in dict.fromkeys([*LABELS.values(), *labels]) if label in entries]
    figure.legend([entries[label] for label in order], order, loc="outside right center")
    image = BytesIO()
    figure.savefig(image, format=image_format, dpi=150)
    return image.getvalue()


def _draw_cell(axes: Axes, cell: Cell, ceiling: float) -> None:
    colour, label = _COLOURS[cell.status], LABELS[cell.status]
    top = ceiling if cell.k_to is None else cell.k_to + 0.5
    sides = [cell.m - _HALF_WIDTH, cell.m + _HALF_WIDTH]
    # On a log scale one large k has no height, so it gets an edge to be seen by.
    is_thin = cell.k_from == cell.k_to and cell.status in (Status.OPEN_SET, Status.OPEN)
    style: dict[str, Any] = {"linewidth": 2.5 * is_thin, "zorder": 1 + 0.5 * is_thin}
    axes.fill_between(sides, cell.k_from - 0.5, top, color=colour, label=label, **style)
    if cell.status is Status.GENERIC:
        text = str(cell.k_to)
        offset: dict[str, Any] = {"xytext": (0, -5), "textcoords": "offset points"}
        axes.annotate(text, (cell.m, top), ha="center", va="top", fontsize=8, **offset)


def _draw_paper(axes: Axes, sizes: Sequence[int]) -> None:
    edges = [sizes[0] - 0.5, *(m + 0.5 for m in sizes)]
    always, generic = zip(*map(paper_bounds, sizes), strict=True)
    lines = (("always", always, "-", 1), ("generically", generic, ":", 3))
    for name, bounds, dashes, width in lines:
        axes.stairs(
            [k + 0.5 for k in bounds],
            edges,
            baseline=None,
            color="black",
            linestyle=dashes,
            linewidth=width,
            label=f"2016 paper: {name} identifiable",
            zorder=3,
        )
