"""`plident prove`: replay the proof of a theorem."""

import re

import click

from plident.cli import common
from plident.errors import InputError
from plident.files import ensure_writable, write_atomically
from plident.model.numbers import quoted
from plident.reporting.kinds import check_ending

_THEOREMS = ("theorem-1", "theorem-2", "theorem-3", "conjecture", "threshold")
_RUN = re.compile(r"a?(\d{1,3}|1000)(?:-a?(\d{1,3}|1000))?", re.ASCII | re.IGNORECASE)


@click.command("prove")
@click.argument("theorem", type=click.Choice(_THEOREMS, case_sensitive=False))
@click.option("--k", "-k", type=int, metavar="K", help="The number of components.")
@click.option("--m", "-m", type=int, metavar="M", help="The number of alternatives.")
@click.option(
    "--top", type=int, metavar="T", help="The threshold's ballots show only the first T places."
)
@click.option(
    "--components",
    "source",
    metavar="FILE",
    help="A parameter file, which needs no weights. Theorem 2 names the case of its four "
    "components, and Theorem 3 gives their true Kruskal ranks.",
)
@click.option("--partition", metavar="A/B/C", help="Theorem 3's blocks, such as 1-3/4,6/5,7.")
@common.json_option
@click.option("--certificate", metavar="F", help="Write the proof's record for `plident check`.")
@common.report_option
def command(
    theorem: str,
    k: int | None,
    m: int | None,
    top: int | None,
    source: str | None,
    partition: str | None,
    as_json: bool,
    certificate: str | None,
    report: str | None,
) -> None:
    """Replay a proof, and say which steps a machine checked.

    \b
    theorem-1   k components on m ≤ 2k − 1 alternatives are not identifiable
    theorem-2   2 components on m ≥ 4 alternatives are identifiable
    theorem-3   generic identifiability, by Kruskal's theorem
    conjecture  k components on m ≥ 2k alternatives are identifiable
    threshold   generic identifiability ends at k = (m − 1)!/(m − T)!

    The first three are from Zhao, Piech and Xia (2016). The last two are proved here, and not
    peer reviewed. The exit status is 3 if a step fails.
    """
    from plident.reporting.latex.proof import proof_report
    from plident.reporting.proof import show_proof
    from plident.theorems import records

    check_ending(report, "report")
    ensure_writable([certificate, report], [source])
    blocks = None if partition is None else _blocks(partition)
    components = None if source is None else _components(source)
    with common.status(f"Replaying {theorem}") as describe:
        proof = records.replay(theorem, k=k, m=m, top=top, partition=blocks, components=components)
        for step in proof.steps:
            describe(f"Step {proof.number(step.key)} is {step.status}")

    if certificate is not None:
        write_atomically(certificate, records.to_json(proof), [source])
    if as_json:
        common.emit_json(records.to_document(proof))
    else:
        show_proof(proof)
    if report is not None:
        with common.status("Writing the report"):
            common.save_report(report, proof_report(proof), [source])
    if not proof.holds:
        raise SystemExit(common.DISPROVED)


def _components(source: str) -> tuple[tuple[int, ...], ...]:
    from plident.readers.parameters import read_parameters

    mixture = read_parameters(source, weights_needed=False).mixture
    for note in mixture.notes:
        common.warn(note)
    return mixture.worths


def _blocks(text: str) -> list[list[int]]:
    """Blocks of alternatives counted from 0, from text such as "1-3/4,6/5,7"."""
    blocks = [block.replace(",", " ").split() for block in re.split("[/|;]", text)]
    return [[i for run in block for i in _run(run)] for block in blocks]


def _run(text: str) -> range:
    if match := _RUN.fullmatch(text):
        return range(int(match[1]) - 1, int(match[2] or match[1]))
    raise InputError(
        f"--partition: {quoted(text)} is not the number of an alternative or a range of them. "
        "Write three blocks like 1-3/4,6/5,7."
    )
