"""Reports as self-contained LaTeX documents, and their compilation to PDF."""

from plident.reporting.latex.escaping import TeX
from plident.reporting.latex.output import check_report_path, write_report
from plident.reporting.latex.templating import render
from plident.reporting.latex.verdict import verdict_report

__all__ = ["TeX", "check_report_path", "render", "verdict_report", "write_report"]
