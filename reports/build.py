"""Rebuild the reports in this folder, and the proof records in proofs/.

python reports/build.py [irish-1997.csv]

The Irish ballots are not ours to include. Without them, that report keeps its stored source.
"""

import json
import os
import sys
from pathlib import Path

import plident
from plident.certificate.parsing import convert
from plident.estimator import results_of
from plident.files import write_atomically
from plident.reporting.fit import Summary
from plident.reporting.latex import verdict_report
from plident.reporting.latex.fit import fit_report, shell_lines
from plident.reporting.latex.output import CompileError, compile_pdf
from plident.reporting.latex.proof import proof_report
from plident.theorems.records import THEOREMS, replay, to_json

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ("apa-k4.csv", "three-films-k2.json")
IRISH = ROOT / "reports" / "irish-k4"
IRISH_COMMAND = "plident fit irish-1997.csv -k 4 --rows ranking --report irish-k4.pdf"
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
    """The report and the certificate of IRISH_COMMAND."""
    model = plident.PlackettLuceMixture(4, rows="ranking", random_state=0).fit(ballots)
    certificate = model.verify()
    (fit,), _ = results_of(model)
    summary = Summary([fit], fit, fit.precision, {4: certificate})
    source = fit_report(summary, shell_lines(IRISH_COMMAND.split()), IRISH_CREDIT)
    return {IRISH.with_suffix(".tex"): source, IRISH.with_suffix(".json"): certificate.to_json()}


def main() -> None:
    # With a fixed date, one TeX gives the same bytes each time, and git sees no change.
    os.environ |= {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1"}
    files = sources() | (irish_sources(sys.argv[1]) if sys.argv[1:] else {})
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
