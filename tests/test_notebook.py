"""Results as HTML tables and as DataFrames."""

import pickle
import sys
from xml.etree import ElementTree

import pytest

import plident
from tests.conftest import ROOT

NAMES = ["<b>A</b>", "B & $5", "C", "D"]
MIXTURE = plident.Mixture([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]], NAMES)
TOP3 = ROOT / "examples" / "ballots-top3.csv"


def page(thing):
    return ElementTree.fromstring(f"<div>{thing._repr_html_()}</div>")


def rows(thing):
    """Each row of every table, by its label."""
    lines = (["".join(cell.itertext()) for cell in row] for row in page(thing).iter("tr"))
    return {label: cells for label, *cells in reversed(list(lines))}


def test_a_mixture_shows_its_names_as_text():
    shown = rows(MIXTURE)
    assert (shown[""], shown["weight"]) == (["bloc 1", "bloc 2"], ["0.6000", "0.4000"])
    assert shown["<b>A</b>"] == ["0.4000", "0.1000"]
    assert rows(plident.PlackettLuceMixture.from_mixture(MIXTURE)) == shown


def test_verify_takes_a_mixtures_frame():
    assert plident.verify(MIXTURE.to_frame()).mixture == plident.verify(MIXTURE).mixture


def test_a_certificate_shows_its_answers_and_its_rival():
    certificate = plident.verify(MIXTURE, top=1)
    shown, frame = rows(certificate), certificate.to_frame()
    assert shown["These numbers"][0].startswith("A rival exists")
    assert shown[""] == list(frame) == ["bloc 1", "rival 1", "bloc 2", "rival 2"]
    firsts = (frame.iloc[1:] * frame.loc["weight"]).to_numpy()
    assert firsts[:, 0::2].sum(axis=1) == pytest.approx(firsts[:, 1::2].sum(axis=1))


def test_a_pickled_certificate_shows_the_same(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("weight,A,B,C\n0.61,0.00,0.33,0.67\n0.39,0.52,0.31,0.17\n", encoding="utf-8")
    certificate = plident.verify(plident.read_mixture(table))
    again = pickle.loads(pickle.dumps(certificate))
    assert isinstance(again, plident.Certificate)
    assert "Before rounding" in rows(again)
    assert again._repr_html_() == certificate._repr_html_()


def test_a_certificate_shows_its_near_rival():
    certificate = plident.verify(MIXTURE, sample_size=1000)
    weight = float(certificate.near_rival.weights[0])
    assert certificate.to_frame().loc["weight", "near rival 1"] == weight
    assert (
        f"differ by {certificate.near_rival.distance:.2g}" in rows(certificate)["1,000 ballots"][0]
    )


def test_a_fit_shows_its_blocs_and_its_verdict():
    model = plident.PlackettLuceMixture([1, 2], n_init=2, n_resamples=0, random_state=0)
    assert model._repr_html_() is None
    shown = rows(model.fit(TOP3))
    assert [shown[r][0] for r in "12"] == [f"{weight:.2f}" for weight in model.weights_]
    assert {"The model", "These numbers"} <= set(shown)
    assert "2" not in rows(model.set_params(n_components=1).fit(TOP3))


def test_a_fits_frame_is_its_csv_table(cli, tmp_path):
    pandas = pytest.importorskip("pandas")
    cli("fit", TOP3, "-k", 2, "--starts", 2, "--table", tmp_path / "table.csv")
    frame = plident.PlackettLuceMixture(2, n_init=2, random_state=0).fit(TOP3).to_frame()
    written = pandas.read_csv(tmp_path / "table.csv", dtype=dict(frame.dtypes))
    pandas.testing.assert_frame_equal(frame, written)


def test_a_plan_has_a_row_for_each_design():
    plan = plident.plan(m=3, k=2)
    assert plan.to_frame()["identifiable"].tolist() == [d.identifiable for d in plan.designs]
    assert set(plan.to_frame()["task"]) == set(rows(plan)) - {"task"}


def test_a_large_mixture_says_what_it_leaves_out():
    large = plident.Mixture([1] * 20, [range(r, r + 100) for r in range(1, 21)])
    text = "".join(page(large).itertext())
    assert "41 rows" in text and "4 columns" in text and large.to_frame().shape == (101, 20)


def test_only_a_frame_needs_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert "weight" in rows(MIXTURE)
    with pytest.raises(ImportError, match="pip install pandas"):
        MIXTURE.to_frame()


def test_a_figure_shows_itself():
    assert plident.plot(MIXTURE)._repr_png_().startswith(b"\x89PNG")
