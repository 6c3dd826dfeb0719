"""`plident plan` on the user's own questionnaires."""

import json
from itertools import combinations
from math import ceil

import pytest

import plident
from plident.model.design import task
from tests.fitting.brute import SEPARATED, letters
from tests.fitting.test_precision import brute_covariance

GUESS = {"weights": [6, 4], "components": SEPARATED.worths.tolist(), "alternatives": letters(4)}
TRIPLES = list(combinations(range(4), 3))


@pytest.fixture
def plan(cli, tmp_path):
    def run(versions, *options):
        rows = [
            [v, *("ABCD"[i] for i in offer)] for v, offers in versions.items() for offer in offers
        ]
        titles = ["version", *(f"option {i}" for i in range(1, len(rows[0])))]
        sheet = tmp_path / "sheet.csv"
        sheet.write_text("\n".join(",".join(map(str, row)) for row in [titles, *rows]), "utf-8")
        return cli("plan", "-", "--design", sheet, *options, stdin=json.dumps(GUESS))

    return run


def test_the_voters_for_a_margin_against_brute_force(plan):
    versions = {1: TRIPLES[:3], 2: TRIPLES[1:]}
    table = brute_covariance({tuple(map(task, offers)): 0.5 for offers in versions.values()})
    variance = max(*table.diagonal(), table[1:4, 1:4].sum(), table[4:, 4:].sum())
    for margin in (0.05, 0.02):
        (own,) = json.loads(plan(versions, "--margin", margin, "--json").stdout)["designs"]
        assert (own["verdict"], own["offer"], own["repeats"]) == ("identifiable", 3, 3)
        assert own["voters_needed"] == ceil(variance * (1.959964 / margin) ** 2)


def test_questionnaires_that_never_link_the_alternatives(plan):
    text = plan({1: [(0, 1), (1, 0)], 2: [(2, 3), (3, 2)]}).stdout
    assert "Not identifiable" in text and "No number would do" in text


@pytest.mark.parametrize("margin", [0, 1, "wide"])
def test_a_margin_is_between_0_and_1(cli, margin):
    assert cli("plan", "--m", 4, "--k", 2, "--margin", margin).exit_code == 2
    with pytest.raises(plident.InputError, match="margin"):
        plident.plan(GUESS, margin=margin)


def test_own_questionnaires_need_a_guess(cli):
    result = cli("plan", "--m", 4, "--k", 2, "--design", "sheet.csv")
    assert result.exit_code == 2 and "needs a guess" in result.stderr


def test_short_tasks_come_before_rankings_of_40():
    tops = [design.top for design in plident.plan(m=40, k=2).designs]
    assert tops[0] == 1 and set(tops[:-3]) <= {1, 2, 3, 4, 5} and tops[-1] == 39
