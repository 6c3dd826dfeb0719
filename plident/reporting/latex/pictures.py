"""A figure as a LaTeX picture, so that a report stays one file and its labels are LaTeX's text.

matplotlib's own PGF output needs TeX to be installed, even to write the source.
"""

import warnings
from typing import Any

from matplotlib import rc_context
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Transform

from plident.reporting.figures import STYLE
from plident.reporting.latex.escaping import TeX
from plident.reporting.latex.formats import prose

_OPERATORS = {Path.MOVETO: "m", Path.LINETO: "l", Path.CURVE4: "c"}  # of PDF
_ANCHORS = {"left": (0, "l"), "center": (0.5, "c"), "right": (1, "r")}


def picture(figure: Figure) -> TeX:
    """It needs the macro \\draw of base.tex.j2."""
    figure.set_dpi(72)  # so that a pixel is a point
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # LaTeX sets the text, with its own fonts
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for text in figure.findobj(Text):
            text.set_gid(text.get_horizontalalignment())
        renderer = _Renderer(*figure.bbox.size)
        figure.draw(renderer)
    size = "({:.0f},{:.0f})".format(*figure.bbox.size)
    lines = [rf"{{\unitlength=1bp\sffamily\begin{{picture}}{size}", r"\put(0,0){\draw{"]
    return TeX("\n".join([*lines, *renderer.paths, "}}", *renderer.texts, r"\end{picture}}"]))


class _Renderer(RendererBase):
    """Knows only what our figures have: solid lines, fills and level text."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.size, self.anchor = (width, height), "left"
        self.paths: list[str] = []
        self.texts: list[str] = []

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size

    def open_group(self, s: str, gid: Any = None) -> None:
        self.anchor = gid or self.anchor

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        is_filled = rgbFace is not None and (*rgbFace, 1)[3] > 0
        is_stroked = gc.get_linewidth() > 0 and gc.get_rgb()[3] > 0
        steps = [
            "h"
            if code == Path.CLOSEPOLY
            else f"{' '.join(f'{x:.1f}' for x in xy)} {_OPERATORS[code]}"
            for xy, code in path.iter_segments(transform)
        ]
        if steps and (is_filled or is_stroked):
            fill = f"{rgbFace[0]:.2f} g " if is_filled else ""
            pen = f"{fill}{gc.get_rgb()[0]:.2f} G {gc.get_linewidth():.1f} w"
            self.paths.append(
                f"q {pen} {' '.join(steps)} {'SfB'[2 * is_filled - 1 + is_stroked]} Q"
            )

    def draw_text(self, gc: Any, x: float, y: float, s: str, prop: Any, *_: Any, **__: Any) -> None:
        share, side = _ANCHORS[self.anchor]
        x += share * self.get_text_width_height_descent(s, prop, ismath=False)[0]
        box = rf"\makebox[0pt][{side}]{{\fontsize{{8}}{{9}}\selectfont {prose([s])}}}"
        self.texts.append(rf"\put({x:.1f},{y:.1f}){{{box}}}")
