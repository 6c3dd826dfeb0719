"""The manual's commands and Python examples give what it shows, and its links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import click
import pytest

from plident.cli.main import main
from plident.methods.table import reaches
from tests.conftest import ROOT

OUTSIDE = (
    "README.md",
    "CHANGELOG.md",
    "examples/README.md",
    "proofs/README.md",
    "proofs/coq/README.md",
)
PAGES = {name: ROOT / name for name in OUTSIDE} | {
    path.relative_to(ROOT).as_posix(): path for path in sorted(ROOT.glob("docs/**/*.md"))
}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
ELSEWHERE = ("docs/reference/ballots.md",)  # which needs a file of its own
DECIMAL = re.compile(r"(\d+\.\d+)")


def pages_with(mark, leaving=()):
    names = [name for name, text in TEXTS.items() if mark in text and name not in leaving]
    return pytest.mark.parametrize("page", names)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def is_shown(passage, printed):
    """But for spacing, and for a last digit, which another processor may round otherwise."""
    parts = DECIMAL.split(" ".join(passage.split()))
    pattern = DECIMAL.pattern.join(map(re.escape, parts[::2]))

    def is_near(shown, found):
        return abs(float(shown) - float(found)) < 1.5 * 10 ** -len(shown.partition(".")[2])

    matches = re.finditer(pattern, " ".join(printed.split()))
    return any(all(map(is_near, parts[1::2], match.groups())) for match in matches)


@pages_with("```console", ELSEWHERE)
def test_each_command_prints_what_the_page_shows(cli, checkout, page):
    sessions = "".join(re.findall(r"```console\n(.*?)```", TEXTS[page], re.S))
    for step in re.split(r"^\$ ", sessions, flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat":
            printed = (checkout / arguments[0]).read_text(encoding="utf-8")
        else:
            result = cli(*arguments)
            assert result.exit_code in (0, 3, 4), result.stderr
            printed = result.output
        for passage in shown.split("…"):
            assert is_shown(passage, printed), f"{command}\n{passage}\n{printed}"


def test_the_commands_that_the_readme_lists_run(cli, checkout):
    commands = re.findall(r"^plident (.*?) *(?:#.*)?$", TEXTS["README.md"], re.M)
    statuses = [cli(*each.split()).exit_code for each in commands if "MIT" not in each]
    assert sorted(statuses) == [0] * (len(statuses) - 1) + [3]


@pages_with("\n>>> ")
def test_the_python_examples_give_what_they_print(checkout, page):
    failed, tried = doctest.testfile(str(PAGES[page]), module_relative=False, encoding="utf-8")
    assert tried and not failed


@pytest.mark.skipif("PLIDENT_RSCRIPT" not in os.environ, reason="`make r` runs this")
def test_the_page_for_r_prints_what_it_shows(checkout):
    code = "".join(re.findall(r"```r\n(.*?)```", TEXTS["docs/guide/r.md"], re.S))
    (checkout / "page.R").write_text(code, encoding="utf-8")
    result = subprocess.run(
        [os.environ["PLIDENT_RSCRIPT"], "page.R"],
        env=os.environ | {"RETICULATE_PYTHON": sys.executable},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == re.findall(r"^#> (.*)$", code, re.M)


def options_of(command):
    yield from (max(each.opts, key=len) for each in command.params if each.opts[0][0] == "-")
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from options_of(command.get_command(context, name))


def test_every_option_is_in_the_manual():
    manual = "".join(text for name, text in TEXTS.items() if name.startswith("docs/"))
    named = set(re.findall(r"--?[\w-]+", manual))
    named |= {option.replace("--no-", "--") for option in named}
    assert set(options_of(main)) - named == {"--version"}


def anchors(path):
    headings = re.findall(r"^#+ (.*)$", path.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pages_with("](")
def test_each_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([^)]*))?\)", TEXTS[page]):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_links_to_every_page():
    assert {name for name in PAGES if f"({name}" not in TEXTS["README.md"]} <= set(OUTSIDE)


def test_the_table_of_sizes_is_what_the_methods_reach():
    text = TEXTS["docs/theory/verdicts.md"]
    rows = re.findall(r"^\| (\d+) \| (\d+) \| (\d+) \| ([\d,]+) \|", text, re.M)
    assert len(rows) > 8
    for row in rows:
        m, *largest = (int(cell.replace(",", "")) for cell in row)
        for places, k in zip((2, min(3, m - 1), m - 1), largest, strict=True):
            assert reaches(m, k, places) and (k == 1000 or not reaches(m, k + 1, places))
