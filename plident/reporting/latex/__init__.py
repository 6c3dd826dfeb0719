"""Reports as self-contained LaTeX documents, and their compilation to PDF."""

from plident.reporting.latex.escaping import TeX
from plident.reporting.latex.output import write_report
from plident.reporting.latex.templating import render
from plident.reporting.latex.verdict import verdict_report

__all__ = ["TeX", "render", "verdict_report", "write_report"]
