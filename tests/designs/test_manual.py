"""The examples of docs/reference/designs.md."""

import re

from plident import read_ballots
from tests.conftest import ROOT

PAGE = ROOT / "docs/reference/designs.md"


def test_each_file_has_the_design_of_its_heading(tmp_path):
    found = []
    for table in re.findall(r"```csv\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S):
        path = tmp_path / "ballots.csv"
        path.write_text(table, "utf-8")
        design = read_ballots(path, voter="voter" if "voter" in table else None).design
        found.append((len(design.kinds[0].offered), design.kinds[0].top, design.repeats))
    assert found == [(4, 2, 1), (2, 1, 1), (3, 1, 1), (4, 3, 1), (2, 1, 3)]
