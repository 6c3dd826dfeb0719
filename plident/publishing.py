"""`plident.report` and `plident.plot`."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING

from plident.certificate.format import Certificate
from plident.certificate.limits import TIME_LIMIT
from plident.checker.core import check_certificate
from plident.errors import InputError
from plident.estimator import PlackettLuceMixture, results_of
from plident.files import PathLike, ensure_writable
from plident.fitting.fit import Fit, lowest_bic
from plident.model.mixture import Mixture
from plident.notes import Weighted
from plident.reporting.estimates import Estimates
from plident.reporting.fit import Summary
from plident.reporting.fit_plot import check_plot_path, fit_figure, write_plot
from plident.reporting.latex import check_report_path, verdict_report, write_report
from plident.reporting.latex.fit import fit_report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from plident.theorems.steps import Proof


def report(subject: "PlackettLuceMixture | Certificate | Proof", path: PathLike) -> None:
    """Write the report of a fitted estimator, a certificate or a replayed proof, as .tex or .pdf.

    An estimator's report has the verdict of its last `verify()`, which is called if need be.
    What went wrong with a PDF, such as there being no TeX, comes as a UserWarning.

    >>> plident.report(plident.verify([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]]), "verdict.tex")
    >>> model = plident.PlackettLuceMixture().fit([["A", "B"], ["B", "A"], ["A", "B"]])
    >>> plident.report(model, "fit.tex")
    """
    check_report_path(path)
    ensure_writable([path])
    if isinstance(subject, Certificate):
        checked = check_certificate(subject)  # the report says that it was checked
        source = verdict_report(checked, rounding=getattr(subject, "rounding", None))
    elif not isinstance(subject, PlackettLuceMixture):
        source = _proof_report(subject)
    else:
        fits, certificate = results_of(subject)
        if not fits:
            return report(subject.verify(), path)
        summary = _summary(fits, certificate or subject.verify())
        source = fit_report(summary, _program(summary, path))
    _warn(write_report(path, source))
    return None


def plot(
    subject: PlackettLuceMixture | Certificate | Mixture, path: PathLike | None = None
) -> "Figure":
    """Draw the blocs, with whatever is known of their intervals, near rival and BIC.

    Returns a matplotlib figure. With a path that ends in .png, .pdf or .svg it is saved too.

    >>> figure = plident.plot(plident.Mixture([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]]), "blocs.svg")
    >>> len(figure.axes)
    2
    """
    if path is not None:
        check_plot_path(path)
        ensure_writable([path])
    figure = _figure(subject)
    if path is not None:
        _warn(write_plot(path, figure))
    return figure


def _proof_report(subject: object) -> str:
    from plident.reporting.latex.proof import proof_report  # sympy is slow to import
    from plident.theorems import steps

    if not isinstance(subject, steps.Proof):
        raise InputError(
            "A report is of a fitted PlackettLuceMixture, or of what verify or replay returns."
        )
    return proof_report(subject)


def _figure(subject: object) -> "Figure":
    if isinstance(subject, Mixture):
        return fit_figure(Estimates.of_mixture(subject), {})
    if isinstance(subject, Certificate):
        mixture = Mixture.of(subject.mixture)
        return fit_figure(Estimates.of_mixture(mixture, None, subject.near_rival), {})
    if not isinstance(subject, PlackettLuceMixture):
        raise InputError("A plot is of a fitted PlackettLuceMixture, a Certificate or a Mixture.")
    fits, certificate = results_of(subject)
    if not fits:
        return _figure(subject.mixture_)
    return fit_figure(Estimates.of_fit(lowest_bic(fits), certificate), subject.bics_)


def _summary(fits: Sequence[Fit], certificate: Certificate) -> Summary:
    best = lowest_bic(fits)
    others = {fit.k: fit.judge(TIME_LIMIT, is_chosen=False) for fit in fits if fit is not best}
    return Summary(fits, best, best.precision, {**others, best.k: certificate})


def _program(summary: Summary, path: PathLike) -> list[str]:
    """The lines that make the report again, with the seed that was drawn if none was given."""
    settings, sizes = summary.best.settings, [int(fit.k) for fit in summary.fits]
    arguments = [str(sizes if len(sizes) > 1 else sizes[0])]
    for field in fields(settings):
        value = getattr(settings, field.name)
        if value != field.default and field.name not in ("seed", "n_jobs", "scheduler"):
            arguments.append(f"{field.name}={repr(value) if isinstance(value, str) else value}")
    arguments.append(f"random_state={settings.seed}")
    is_weighted = any(isinstance(note, Weighted) for note in summary.best.data.ballots.notes)
    lines = [
        f"model = plident.PlackettLuceMixture({', '.join(arguments)})",
        f"model.fit(ballots{', sample_weight=weights' if is_weighted else ''})",
    ]
    if summary.certificate.near_rival is None:
        lines.append("model.verify(near_rival=False)")
    return [*lines, f"plident.report(model, {os.path.basename(path)!r})"]


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
