"""The kinds of output, which are known before anything slow is imported."""

from pathlib import Path

from plident.errors import InputError
from plident.files import PathLike

FIGURES = ("blocs", "k", "fit", "lengths", "covariates")
_ENDINGS = {
    "plot": ("a plot is a picture", (".png", ".pdf", ".svg")),
    "report": ("a report is LaTeX or PDF", (".tex", ".pdf")),
    "table": ("a table is LaTeX or CSV", (".tex", ".csv")),
    "memberships": ("memberships are written as CSV", (".csv",)),
}


def check_ending(path: PathLike | None, kind: str) -> None:
    """Refuse a name that does not tell what the file holds."""
    what, endings = _ENDINGS[kind]
    if path is not None and Path(path).suffix.lower() not in endings:
        raise InputError(f"{path}: {what}. End its name in {' or '.join(endings)}.")
