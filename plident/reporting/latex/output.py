"""Writes a report as LaTeX, or compiles it with the TeX on the PATH."""

import os
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from plident.files import PathLike, write_atomically

SECONDS = 180
MAX_PASSES = 4
INSTALL = (
    "Install TeX Live, MacTeX or MiKTeX. On Debian or Ubuntu: apt install "
    "texlive-latex-recommended texlive-luatex texlive-fonts-recommended lmodern fonts-dejavu-core"
)

_ROOM = "Make room there, or name another folder in TMPDIR."
_LEAST_ROOM = 1_000_000  # bytes
_LOST_GLYPH = re.compile(r"^Missing character: There is no (\S)", re.MULTILINE)
_OVERFULL = re.compile(r"^Overfull \\[hv]box \((\d+)\.\d+pt too", re.MULTILINE)
_RERUN = re.compile(r"Rerun to get cross-references|Table widths have changed")


class CompileError(Exception):
    """Why there is no PDF."""


def write_report(path: PathLike, source: str, inputs: Iterable[PathLike | None] = ()) -> list[str]:
    """Write the source, compiled if the path ends in .pdf, and return the warnings."""
    if Path(path).suffix.lower() == ".tex":
        write_atomically(path, source, inputs)
        return _doubtful_glyphs(source)
    try:
        pdf, warnings = compile_pdf(source)
    except CompileError as error:
        kept = _free_source_path(Path(path))
        write_atomically(kept, source, inputs)
        return [f"{path} was not written, and its LaTeX source is in {kept}. {error}"]
    write_atomically(path, pdf, inputs)
    return warnings


def find_engine(source: str = "") -> str | None:
    """The TeX program for a source. pdflatex is the fastest, but knows few alphabets."""
    engines = ["lualatex", "xelatex"]
    engines.insert(0 if source.isascii() else len(engines), "pdflatex")
    return next(filter(None, map(shutil.which, engines)), None)


def compile_pdf(source: str) -> tuple[bytes, list[str]]:
    """The PDF, and warnings about whatever does not appear on it as it should."""
    engine = find_engine(source)
    if engine is None:
        raise CompileError(f"There is no lualatex, xelatex or pdflatex on the PATH. {INSTALL}")
    try:
        with tempfile.TemporaryDirectory(prefix="plident-") as folder:
            Path(folder, "report.tex").write_text(source, encoding="utf-8")
            for _ in range(MAX_PASSES):
                log = _run(engine, folder)
                if not _RERUN.search(log):
                    break
            return Path(folder, "report.pdf").read_bytes(), _log_warnings(log)
    except OSError as error:
        raise CompileError(f"TeX's temporary folder failed: {error.strerror}. {_ROOM}") from None


def _run(engine: str, folder: str) -> str:
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    try:
        result = subprocess.run(
            [os.path.abspath(engine), *options, "report.tex"],
            cwd=folder,
            env={**os.environ, "max_print_line": "10000"},  # keeps each message on one line
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CompileError(f"TeX did not finish: {error}. Compile the source yourself.") from None
    written = Path(folder, "report.log")
    log = (written.read_bytes() if written.exists() else result.stdout).decode(errors="replace")
    if result.returncode or not Path(folder, "report.pdf").exists():
        if shutil.disk_usage(folder).free < _LEAST_ROOM:
            raise CompileError(f"The disk of TeX's temporary folder is full. {_ROOM}")
        cause = re.search(r"^! (.*)", log, re.MULTILINE)
        said = cause[1].rstrip(". ") if cause else f"exit status {result.returncode}"
        raise CompileError(f"{Path(engine).name} stopped: {said}. {INSTALL}")
    return log


def _log_warnings(log: str) -> list[str]:
    warnings = []
    if lost := _LOST_GLYPH.findall(log):
        warnings.append(
            f"The PDF has lost {_spelled(lost)}. Greek and Cyrillic need lualatex and the font "
            "DejaVu Serif. For other scripts, write the report as .tex and name a font there."
        )
    if (excess := max(map(int, _OVERFULL.findall(log)), default=0)) > 1:
        warnings.append(f"Something in the PDF reaches {excess} points into the margin.")
    if "There were undefined references" in log:
        warnings.append("A reference in the PDF is undefined, and prints as a question mark.")
    return warnings


def _doubtful_glyphs(source: str) -> list[str]:
    def covered(char: str) -> bool:
        if char.isalpha():
            return unicodedata.name(char, "").startswith(("LATIN", "GREEK", "CYRILLIC"))
        return char < "\u2400"

    doubtful = [char for char in dict.fromkeys(source) if char > "\xff" and not covered(char)]
    if not doubtful:
        return []
    return [f"The report's fonts may lack {_spelled(doubtful)}. Name another font in its preamble."]


def _spelled(chars: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(chars))
    shown = ", ".join(f"{char} (U+{ord(char):04X})" for char in distinct[:8])
    return shown if len(distinct) <= 8 else f"{shown} and {len(distinct) - 8} more characters"


def _free_source_path(pdf: Path) -> Path:
    """F.tex for F.pdf, unless that name is taken: the user did not ask for it to be replaced."""
    names = (f"{pdf.stem}-{number}.tex" if number > 1 else f"{pdf.stem}.tex" for number in count(1))
    return next(path for path in map(pdf.with_name, names) if not os.path.lexists(path))
