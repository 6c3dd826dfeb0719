"""Rebuild the reports in this folder, and the proof records in proofs/.

python reports/build.py [irish-1997.csv [irish-1997-voters.csv]]

The Irish ballots are not ours to include. Without them, those reports keep their stored sources.
"""

import json
import os
import sys
from pathlib import Path

import plident
from plident.certificate.parsing import convert
from plident.cli.answers import shell_lines
from plident.files import write_atomically
from plident.reporting.latex import verdict_report
from plident.reporting.latex.fit import fit_report
from plident.reporting.latex.output import CompileError, compile_pdf
from plident.reporting.latex.proof import proof_report
from plident.theorems.records import THEOREMS, replay, to_json

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ("apa-k4.csv", "three-films-k2.json")
IRISH = ROOT / "reports" / "irish-k4"
SURNAMES = {
    "Bano": "Banotti",
    "Roch": "Roche",
    "McAl": "McAleese",
    "Nall": "Nally",
    "Scal": "Scallon",
}
IRISH_CREDIT = (
    "The ballots are an opinion poll on the Irish presidential election of 1997, by Irish "
    "Marketing Surveys. Gormley and Murphy (2008) studied it, and our copy came from the R package "
    "ConsRankClass 1.0.1. The file has a column of places for each candidate, with 0 for unranked. "
    "The ballots are not part of plident, and this fit is ours, not the published one."
)


def sources() -> dict[Path, str]:
    """Each text file to write, by its path."""
    files = {}
    for theorem in THEOREMS:
        proof = replay(theorem)
        if not proof.holds:
            sys.exit(f"{theorem} does not replay. Run `plident prove {theorem}` to see why.")
        files[ROOT / "proofs" / f"{theorem}.json"] = to_json(proof)
        files[ROOT / "reports" / f"{theorem}.tex"] = proof_report(proof)
    for name in EXAMPLES:
        certificate = plident.verify(plident.read_mixture(ROOT / "examples" / name))
        files[ROOT / "reports" / f"{Path(name).stem}.json"] = certificate.to_json()
        files[ROOT / "reports" / f"{Path(name).stem}.tex"] = verdict_report(certificate)
    return files


def irish_sources(ballots: str) -> dict[Path, str]:
    """The report and the certificate that the command in the report makes."""
    model = plident.PlackettLuceMixture(4, rows="ranking", random_state=0).fit(ballots)
    return _fit_sources(model, IRISH, "irish-1997.csv -k 4 --rows ranking")


def irish_voters_sources(table: str) -> dict[Path, str]:
    """Likewise, with two covariates."""
    reading = {"rows": "ranking", "columns": SURNAMES, "covariates": ["age", "gov.sat"]}
    ballots = plident.read_ballots(table, **reading)
    ballots = ballots.renamed([SURNAMES[name] for name in ballots.alternatives])
    model = plident.PlackettLuceMixture(3, lengths="shared", random_state=0).fit(ballots)
    words = [
        "irish-1997-voters.csv -k 3 --lengths shared --covariate age --covariate gov.sat",
        f"--rows ranking --columns {','.join(SURNAMES)}",
        *(f"--rename {old}={new}" for old, new in SURNAMES.items()),
    ]
    credit = "Age is scaled to run from 0 to 1, and gov.sat is satisfaction with the government."
    return _fit_sources(model, IRISH.with_name("irish-covariates"), " ".join(words), credit)


def _fit_sources(
    model: plident.PlackettLuceMixture, stem: Path, arguments: str, *credit: str
) -> dict[Path, str]:
    command = shell_lines(f"plident fit {arguments} --report {stem.name}.pdf".split())
    source = fit_report(model.result_, command, credit=" ".join([IRISH_CREDIT, *credit]))
    return {
        stem.with_suffix(".tex"): source,
        stem.with_suffix(".json"): model.result_.proof.to_json(),
    }


def main() -> None:
    # With a fixed date, one TeX gives the same bytes each time, and git sees no change.
    os.environ |= {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1"}
    files = sources()
    for build, ballots in zip((irish_sources, irish_voters_sources), sys.argv[1:], strict=False):
        files |= build(ballots)
    for path, text in files.items():
        write_atomically(path, text)
    irish = convert(json.loads(IRISH.with_suffix(".json").read_bytes()), plident.Certificate)
    plident.plot(irish, IRISH.with_suffix(".png"))
    for path in sorted(ROOT.glob("reports/*.tex")):
        try:
            pdf, warnings = compile_pdf(path.read_text(encoding="utf-8"))
        except CompileError as error:
            sys.exit(f"The sources are rebuilt, but {path.name} has no new PDF. {error}")
        if warnings:
            sys.exit(f"{path.name}: {' '.join(warnings)}")
        write_atomically(path.with_suffix(".pdf"), pdf)
        print(f"Rebuilt reports/{path.stem}.pdf")


if __name__ == "__main__":
    main()
