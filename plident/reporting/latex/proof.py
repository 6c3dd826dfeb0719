"""The report of a replayed proof."""

from fractions import Fraction

import sympy

from plident.reporting.latex import formats
from plident.reporting.latex.escaping import TeX, escape
from plident.reporting.latex.templating import render
from plident.theorems.steps import Fact, Proof, Table
from plident.theorems.symbolic import as_fraction


def proof_report(proof: Proof) -> str:
    """The whole document. Each step's number and status come from the proof, not the template."""
    return render(
        f"{proof.theorem}.tex.j2",
        proof=proof,
        command=_command(proof),
        equation=_equation,
        figures=_table,
        **proof.parameters,
        **proof.details,
    )


def _command(proof: Proof) -> str:
    words = ["plident prove", proof.theorem]
    given = {name: value for name, value in proof.parameters.items() if value is not None}
    words += [f"--{name} {given[name]}" for name in ("k", "m") if name in given]
    if "partition" in given:
        words.append("--partition A/B/C")
    if "components" in given:
        words.append("--components FILE")
    return " ".join(words)


def _equation(fact: Fact) -> TeX:
    if isinstance(fact.value, sympy.MatrixBase):
        value = formats.matrix([[_entry(entry) for entry in row] for row in fact.value.tolist()])
    else:
        value = _entry(fact.value)
    relation = "" if value.startswith(r"{\approx}") else "="
    return TeX(f"{fact.subject} {relation} {value} {fact.sign}".rstrip())


def _entry(value: sympy.Expr) -> TeX:
    if value.is_Rational:
        return formats.number(as_fraction(value), 24)
    return TeX(sympy.latex(value, mat_delim="(", mat_str="matrix"))


def _table(table: Table, columns: str = "") -> TeX:
    return formats.table(table.header, [list(map(_cell, row)) for row in table.rows], columns)


def _cell(value: str | int | Fraction) -> TeX:
    if not isinstance(value, str):
        return TeX(f"${formats.number(value)}$")
    parts = (formats.listed(part.split(">"), r"$\succ$") for part in value.split("≈"))
    return TeX(r"$\approx$".join(map(escape, parts)))
