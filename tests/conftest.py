import logging
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from plident import read_ballots, read_mixture
from plident.cli.main import main
from plident.methods import ladder

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data, which belongs to others and is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the real data sets are not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def cli():
    """Run `plident` in this process. The result has exit_code, stdout and stderr.

    Each warning is put back on one line, unless `as_printed`.
    """

    def run(*arguments, stdin=None, as_printed=False):
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)
        if not as_printed:
            result.stderr_bytes = result.stderr_bytes.replace(b"\n" + b" " * 9, b" ")
        return result

    return run


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        path = tmp_path / "votes.txt"
        path.write_bytes(text.encode())
        return read_ballots(path, **options)

    return from_text


@pytest.fixture
def parameters(tmp_path):
    def from_text(text, **options):
        (tmp_path / "fit").write_bytes(text.encode())
        return read_mixture(tmp_path / "fit", **options)

    return from_text


@pytest.fixture(autouse=True)
def refusals():
    """Fail on a proof that the checker refused. Else a broken method would only look undecided."""
    found = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: found.append(record.getMessage())
    ladder.refusals.addHandler(handler)
    yield found
    ladder.refusals.removeHandler(handler)
    assert found == []
