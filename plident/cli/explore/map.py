"""`plident explore map`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from plident.certificate.cell import MAX_NUMBER
from plident.cli.common import (
    emit_json,
    json_option,
    progress,
    report_option,
    save_report,
)
from plident.cli.explore.runs import (
    journal_option,
    journal_path,
    resumable,
    scheduler_option,
    top_option,
    workers_option,
)
from plident.errors import InputError
from plident.exploration import atlas, run_map
from plident.files import ensure_writable, write_atomically
from plident.reporting.kinds import check_ending
from plident.reporting.map import map_document, map_report, show_map


@click.command("map")
@click.option(
    "--max-m",
    type=click.IntRange(2, atlas.MAX_M),
    default=6,
    show_default=True,
    help="The most alternatives.",
)
@top_option
@json_option
@click.option("--certificates", metavar="FOLDER", help="Write each cell's certificate here.")
@report_option
@click.option("--plot", metavar="F.png|F.pdf|F.svg", help="Draw the map.")
@journal_option
@workers_option
@scheduler_option
def command(
    max_m: int,
    top: int | None,
    as_json: bool,
    certificates: str | None,
    report: str | None,
    plot: str | None,
    journal: str | None,
    **where: Any,
) -> None:
    """Say what is proved for each number m of alternatives and k of components."""
    path, jobs = journal_path("map", journal), atlas.plan(max_m, top)
    _check_outputs(path, certificates, report, plot)
    with resumable(path, jobs, keep=bool(journal)):
        with progress("map", len(jobs)) as advance:
            cells = run_map(max_m, top=top, journal=path, progress=lambda _: advance(), **where)
        if certificates:
            _write_certificates(Path(certificates), cells)
        if report:
            save_report(report, map_report(cells))
        if plot:
            from plident.reporting.map_plot import map_plot  # matplotlib is slow to import

            write_atomically(plot, map_plot(cells, Path(plot).suffix[1:].lower()))
    if as_json:
        emit_json(map_document(cells))
    else:
        show_map(cells)


def _check_outputs(journal: Path, folder: str | None, report: str | None, plot: str | None) -> None:
    """Refuse what could not be written, before the long work."""
    check_ending(plot or None, "plot")
    check_ending(report or None, "report")
    ensure_writable([journal, report, plot])
    if folder:
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"Cannot make the folder {folder}: {error.strerror}. Choose another name."
            raise InputError(message) from None


def _write_certificates(folder: Path, cells: Sequence[atlas.Cell]) -> None:
    for cell in cells:
        if cell.certificate is not None:
            content = msgspec.json.encode(cell.certificate) + b"\n"
            write_atomically(folder / _file_name(cell), content)


def _file_name(cell: atlas.Cell) -> str:
    """Such as m7-k4-719.json or m9-top3-k57-up.json. A k of many digits gives way to a word."""
    size = f"m{cell.m}" if cell.top is None else f"m{cell.m}-top{cell.top}"
    if max(cell.k_from, cell.k_to or 0) > MAX_NUMBER:
        return f"{size}-{cell.status}.json"
    end = "" if cell.k_to == cell.k_from else f"-{cell.k_to or 'up'}"
    return f"{size}-k{cell.k_from}{end}.json"
