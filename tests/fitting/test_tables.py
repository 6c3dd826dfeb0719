"""What a fit writes for a paper: its tables, memberships and intervals."""

import csv
import json
import re

import numpy as np
import pytest

import plident
from plident.fitting.information import precision_of
from plident.model.design import Design
from plident.model.point import Point
from plident.model.sampling import draw
from plident.reporting.estimates import Estimates
from tests.conftest import ROOT
from tests.fitting.brute import SEPARATED, chance

FULL = ROOT / "examples" / "ballots.soc"
QUICK = ("-k", 2, "--starts", 2, "--no-near-rival", "--resamples", 0)
ORDERS = draw(SEPARATED, 120, np.random.default_rng(0))[0]
BOUNDARY = plident.Mixture([1, 1], [[4, 3, 2, 1], ["1e-9", 1, "3e-9", "1e-20"]], "ABCD")


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def fitted(cli, folder, lines, *options):
    """The mixture and the memberships of a file of ballots."""
    files = ("--memberships", folder / "who.csv", "--json")
    fit = json.loads(cli("fit", "-", *QUICK, *files, *options, stdin="\n".join(lines)).stdout)
    return Point(np.array(fit["weights"]), np.array(fit["components"])), rows_of(folder / "who.csv")


def bayes(point, orders):
    joint = [
        weight * np.prod([chance(Point(np.ones(1), worths[None]), order) for order in orders])
        for weight, worths in zip(point.weights, point.worths, strict=True)
    ]
    return np.divide(joint, sum(joint))


def chances(row):
    return [float(row["p_1"]), float(row["p_2"])]


def cells(order):
    return ",".join("ABCD"[i] for i in order)


def test_each_row_has_its_id_and_its_chances(cli, tmp_path):
    lines = [f"=r{i},{cells(order)}" for i, order in enumerate(ORDERS)]
    point, rows = fitted(cli, tmp_path, ["id,first,second,third,fourth", *lines, "silent,,,,"])
    assert [row["id"] for row in rows] == [*(f"'=r{i}" for i in range(120)), "silent"]
    for row, orders in zip(rows, [*ORDERS[:, None], []], strict=True):
        assert chances(row) == pytest.approx(bayes(point, orders), rel=1e-5)
        assert int(row["bloc"]) == 1 + np.argmax(chances(row))


def test_each_voter_has_one_line(cli, tmp_path):
    lines = [f"v{7 * i % 50},{cells(order)}" for i, order in enumerate(ORDERS)]
    header = "person,first,second,third,fourth"
    point, rows = fitted(cli, tmp_path, [header, *lines], "--voter", "person")
    assert [row["voter"] for row in rows] == [f"v{7 * i % 50}" for i in range(50)]
    for i, row in enumerate(rows):
        assert chances(row) == pytest.approx(bayes(point, ORDERS[i::50]), rel=1e-5)


def test_rows_without_ids_show_their_ballots_and_counts(cli, tmp_path):
    orders, counts = np.unique(ORDERS, axis=0, return_counts=True)
    lines = [f"{count},{cells(order)}" for order, count in zip(orders, counts, strict=True)]
    point, rows = fitted(cli, tmp_path, ["count,first,second,third,fourth", *lines])
    assert [row["ballot"].replace(" > ", ",") for row in rows] == list(map(cells, orders))
    mean = np.average(list(map(chances, rows)), 0, [int(row["count"]) for row in rows])
    assert mean == pytest.approx(point.weights, abs=1e-4)  # as at any peak of the likelihood


def test_every_table_and_the_plot_give_the_same_intervals(cli, tmp_path):
    options = ("-k", 2, "--starts", 2, "--resamples", 20, "--output", tmp_path / "fit.json")
    text = cli("fit", FULL, *options, "--table", tmp_path / "table.csv", "--details").stdout
    cli("fit", FULL, *options, "--table", tmp_path / "table.tex")
    fit = json.loads((tmp_path / "fit.json").read_text(encoding="utf-8"))
    latex = (
        (tmp_path / "table.tex").read_text(encoding="utf-8").replace("$", "").replace(r"\;", " ")
    )
    name, ends = fit["alternatives"][0], [fit["precision"][end] for end in ("lower", "upper")]
    of_weight = [end["weights"][0] for end in ends]
    of_worth = [end["components"][0][0] for end in ends]

    for label, (low, high) in (("weight", of_weight), (name, of_worth)):
        for shown in (text, latex):
            assert re.search(rf"{label}[ &]+\S+ \({low:.3f}, {high:.3f}\)", shown)
    for row, expected in zip(rows_of(tmp_path / "table.csv"), (of_weight, of_worth), strict=False):
        assert [float(row["lower_95"]), float(row["upper_95"])] == expected
        assert row["interval"] == "resampled"

    panel = plident.plot(plident.PlackettLuceMixture.load(tmp_path / "fit.json")).axes[0]
    row = [label.get_text() for label in panel.get_yticklabels()].index(name)
    assert panel.collections[0].get_segments()[row][:, 0].tolist() == of_worth
    assert "({:.2f}, {:.2f})".format(*of_weight) in panel.get_title()


def test_without_resamples_the_intervals_assume_the_model(cli, tmp_path):
    files = ("--output", tmp_path / "fit.json", "--table", tmp_path / "table.csv")
    text = cli("fit", FULL, "-k", 2, "--starts", 2, "--resamples", 0, *files, "--details").stdout
    fit = json.loads((tmp_path / "fit.json").read_text(encoding="utf-8"))
    worth, error = fit["components"][0][0], fit["precision"]["standard_errors"]["components"][0][0]
    cell = re.search(rf"{fit['alternatives'][0]} +(\S+) ± (\S+)", text)
    assert list(map(float, cell.groups())) == pytest.approx([worth, 1.96 * error], abs=6e-4)
    assert "These intervals assume the model" in text
    weight, first = rows_of(tmp_path / "table.csv")[:2]
    assert [weight[key] for key in ("lower_95", "upper_95", "interval")] == [
        *map(str, (*fit["near_rival"]["weight_intervals"][0], "profile"))
    ]
    assert float(first["upper_95"]) == pytest.approx(worth + 1.96 * error, abs=1e-5)


def test_a_boundary_bloc_shows_its_lower_preferences():
    estimates = Estimates("ABCD", Point.of(BOUNDARY), precision_of(BOUNDARY, 500, Design.drawn(4)))
    assert estimates.lower_preferences()[0] == (
        "Bloc 2 almost always starts with B; then C (0.75) and A (0.25); then D."
    )
    lower = {r["alternative"]: r["worth_in_group"] for r in estimates.records() if r["lower_group"]}
    assert lower == {"A": 0.25, "C": 0.75, "D": 1}


def test_a_fit_to_full_rankings_names_a_blocs_last_place(cli):
    ballots = "first,second,third\n" + "A,B,C\n" * 30
    text = cli("fit", "-", "-k", 1, "--prior", 0.001, "--details", stdin=ballots).stdout
    assert "almost always starts with A; then B; then C." in text


def test_no_lower_preference_is_shown_that_the_ballots_could_not_reach():
    groups = [Estimates("ABCD", Point.of(BOUNDARY), places=n).lower_groups(1) for n in (1, 3, 4)]
    assert list(map(len, groups)) == [0, 1, 2]


def test_many_blocs_are_shared_out_among_tables_that_fit():
    estimates = Estimates("ABCD", Point.random(4, 11, np.random.default_rng(0)))
    tables = list(estimates.tables(50))
    assert [title for table in tables for title in table.header[1:]] == [
        f"bloc {r}" for r in range(1, 12)
    ]
    assert max(len("   ".join(row)) for table in tables for row in table.rows) <= 50


def test_the_files_are_written_before_anything_is_printed(cli, tmp_path, monkeypatch):
    names = {"output": "f.json", "certificate": "c.json", "table": "t.tex", "plot": "p.svg"}
    names |= {"memberships": "m.csv", "report": "r.tex"}
    present = []
    monkeypatch.setattr(
        "plident.cli.answers.show_screen", lambda _: present.extend(tmp_path.iterdir())
    )
    cli("fit", FULL, *QUICK, *(f"--{key}={tmp_path / name}" for key, name in names.items()))
    assert {path.name for path in present} == set(names.values())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--table", "t.xlsx"], ".tex or .csv"),
        (["--memberships", "m.json"], "End its name in .csv"),
        (["--table", "x.csv", "--memberships", "x.csv"], "two outputs"),
    ],
)
def test_bad_names(cli, tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    result = cli("fit", FULL, *QUICK, *options)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert words in result.stderr
