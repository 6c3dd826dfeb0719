"""Run the demo or the tests on any system, each in a virtual environment of its own."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent

# The environment's folder, what is installed in it, and the module that is run.
TASKS = {
    "demo": (".venv", ".", "plident fit examples/ballots-top3.csv"),
    "test": (".venv-dev", ".[test,lint]", "pytest --numprocesses=auto --maxprocesses=4"),
}
SETTINGS = {
    "OMP_NUM_THREADS": "1",  # the workers' own threads only get in each other's way
    "PYTHONWARNDEFAULTENCODING": "1",  # which the tests take as an error
}


def run(python: Path, *arguments: str, settings: dict[str, str] | None = None) -> None:
    environment = os.environ | (settings or {})
    if status := subprocess.call([python, "-m", *arguments], cwd=ROOT, env=environment):
        sys.exit(status)


def install(folder: Path, requirement: str) -> Path:
    """The environment's Python. It is installed again whenever pyproject.toml changes."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / ".installed"
    if not stamp.exists() or stamp.stat().st_mtime < (ROOT / "pyproject.toml").stat().st_mtime:
        print(f"Installing plident in {folder} ...", file=sys.stderr)
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        run(python, "pip", "install", "--quiet", "--disable-pip-version-check", "-e", requirement)
        stamp.touch()
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument(
        "--install-only", action="store_true", help="make the environment, and stop"
    )
    options = parser.parse_args()
    folder, requirement, command = TASKS[options.task]
    python = install(ROOT / folder, requirement)
    if not options.install_only:
        run(python, *command.split(), settings=SETTINGS if options.task == "test" else None)


if __name__ == "__main__":
    main()
