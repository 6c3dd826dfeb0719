"""Rebuild the reports in this folder, and the proof records in proofs/.

python reports/build.py
"""

import os
import sys
from pathlib import Path

import plident
from plident.files import write_atomically
from plident.reporting.latex import verdict_report
from plident.reporting.latex.output import CompileError, compile_pdf
from plident.reporting.latex.proof import proof_report
from plident.theorems.records import THEOREMS, replay, to_json

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ("apa-k4.csv", "three-films-k2.json")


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


def main() -> None:
    # With a fixed date, one TeX gives the same bytes each time, and git sees no change.
    os.environ |= {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1"}
    files = sources()
    for path, text in files.items():
        write_atomically(path, text)
    for path in (path for path in files if path.suffix == ".tex"):
        try:
            pdf, warnings = compile_pdf(files[path])
        except CompileError as error:
            sys.exit(f"The sources are rebuilt, but {path.name} has no new PDF. {error}")
        if warnings:
            sys.exit(f"{path.name}: {' '.join(warnings)}")
        write_atomically(path.with_suffix(".pdf"), pdf)
        print(f"Rebuilt reports/{path.stem}.pdf")


if __name__ == "__main__":
    main()
