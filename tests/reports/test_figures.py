"""Each figure fits a journal's page, in greys, with nothing cut off, overlapping or tiny."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import plident
from plident import InputError, PlackettLuceMixture, read_ballots
from plident.model.point import Point
from plident.reporting.figures import STYLE
from tests.fitting.planted import LENGTHS, fitted, read, voters

LONG = "The Right Honourable Member for the Outer Isles, number {} (Independent)"


@pytest.fixture(scope="module")
def model():
    return fitted(read(voters(150, lengths=LENGTHS, slope=0.06), "age", "region"), [1, 2, 3])


def assert_fit_to_print(figure, monkeypatch):
    drawn, draw, canvas = {}, Text.draw, FigureCanvasAgg(figure)

    def recording(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn[text] = text.get_window_extent(renderer)

    with rc_context(STYLE):
        canvas.draw()  # lays it out
        monkeypatch.setattr(Text, "draw", recording)
        figure.set_layout_engine("none")
        canvas.draw()
    width, height = figure.get_size_inches()
    assert width <= 6.5 and height <= 8.5
    assert np.ptp(np.asarray(canvas.buffer_rgba())[..., :3], axis=2).max() == 0
    for text, box in drawn.items():
        assert text.get_fontsize() >= 7, text
        assert (box.min >= 0).all() and (box.max <= figure.bbox.max).all(), text
    for (one, first), (other, second) in combinations(drawn.items(), 2):
        assert not first.padded(-1).overlaps(second.padded(-1)), (one, other)


@pytest.mark.parametrize("kind", ["blocs", "k", "fit", "lengths", "covariates"])
def test_each_figure_of_a_fit(model, monkeypatch, kind):
    names = {name: LONG.format(name) for name in "ABCD"}
    titles = [f"A bloc with a long name, {r}" for r in range(model.n_components_)]
    assert_fit_to_print(plident.plot(model, kind=kind, names=names, bloc_names=titles), monkeypatch)


@pytest.mark.parametrize(("m", "k"), [(2, 1), (59, 3), (7, 9), (200, 2)])
def test_any_size_with_distinct_labels(monkeypatch, m, k):
    names = tuple(map(LONG.format, range(m)))
    figure = plident.plot(Point.random(m, k, np.random.default_rng(0)).exact(names))
    labels = [label.get_text() for label in figure.axes[0].get_yticklabels()]
    assert len(set(labels)) == len(labels) >= min(m, 59)
    assert (len(labels) < m) == (f"of {m} rows" in " ".join(figure.get_supxlabel().split()))
    assert_fit_to_print(figure, monkeypatch)


def test_the_bars_are_the_fits_numbers(model):
    result = model.result_
    shares = np.vstack([effect.shares.estimates for effect in result.covariates.effects]).T
    worst = [[cell.observed for cell in result.goodness.worst]]
    parts = {"lengths": result.lengths.probabilities, "covariates": shares, "fit": worst}
    for kind, expected in parts.items():
        bars = [
            [bar.get_width() for bar in each.patches]
            for each in plident.plot(model, kind=kind).axes
        ]
        assert np.array(bars) == pytest.approx(np.array(expected))


def test_a_perfect_fit_shows_only_cells_that_can_occur():
    perfect = fitted(read_ballots([["A", "B"], ["B", "A"]] * 5), 1)
    assert [bar.get_width() for bar in plident.plot(perfect, kind="fit").axes[0].patches] == [5, 5]


@pytest.mark.parametrize("kind", ["k", "lengths", "covariates", "pie"])
def test_a_figure_that_the_fit_does_not_have(kind):
    with pytest.raises(InputError, match=kind):
        plident.plot(PlackettLuceMixture(n_resamples=0).fit(["A>B", "B>A"]), kind=kind)
