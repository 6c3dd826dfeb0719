"""The table of docs/reference/designs.md."""

import re

from plident import read_ballots
from tests.conftest import ROOT

PAGE = (ROOT / "docs/reference/designs.md").read_text(encoding="utf-8")
ROWS = (
    "A,C\nE,B",
    "A,C\nE,B",
    "A,B,C,B\nB,D,E,E",
    "A,B,C,B,A\nB,D,E,E,D",
    "1,A,C\n1,E,B\n1,A,D\n2,C,B",
)


def test_each_header_reads_as_the_design_of_its_options(tmp_path):
    designs = re.findall(r"\| `(--[^`]+)` \| `([^`]+)` \|", PAGE)
    for (options, header), rows in zip(designs, ROWS, strict=True):
        path = tmp_path / "ballots.csv"
        path.write_text(f"{header}\n{rows}\n", "utf-8")
        design = read_ballots(path).design
        shown = {name: int(value) for name, value in re.findall(r"--(\w+) (\d+)", options)}
        offer = shown.get("offer", design.m)
        expected = offer, shown.get("top", offer - 1), shown.get("repeats", 1)
        assert (len(design.kinds[0].offered), design.kinds[0].top, design.repeats) == expected
