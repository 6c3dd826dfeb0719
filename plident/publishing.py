"""`plident.report` and `plident.plot`."""

import os
import warnings
from collections.abc import Iterable, Mapping
from copy import copy
from typing import TYPE_CHECKING

from plident.certificate.format import Certificate
from plident.checker.core import check_certificate
from plident.errors import InputError
from plident.estimator import PlackettLuceMixture, has_result
from plident.files import PathLike, ensure_writable
from plident.model.mixture import Mixture
from plident.model.numbers import listing, quoted
from plident.reporting.estimates import Estimates
from plident.reporting.fit import labelled
from plident.reporting.kinds import FIGURES, check_ending
from plident.reporting.labels import checked_bloc_names, with_names
from plident.reporting.latex import verdict_report, write_report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from plident.theorems.steps import Proof


def report(
    subject: "PlackettLuceMixture | Certificate | Proof",
    path: PathLike,
    *,
    names: Mapping[str, str] | None = None,
    bloc_names: Iterable[str] | None = None,
) -> None:
    """Write the report of a fitted estimator, a certificate or a replayed proof, as .tex or .pdf.

    An estimator's report has the verdict of its last `verify()`, which is called if need be.
    `names` maps alternatives to new names, and `bloc_names` has one for each bloc.
    What went wrong with a PDF, such as there being no TeX, comes as a UserWarning.

    >>> plident.report(plident.verify([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]]), "verdict.tex")
    >>> model = plident.PlackettLuceMixture().fit([["A", "B"], ["B", "A"], ["A", "B"]])
    >>> plident.report(model, "fit.tex")
    """
    check_ending(path, "report")
    ensure_writable([path])
    if isinstance(subject, PlackettLuceMixture) and has_result(subject):
        from plident.reporting.latex.fit import fit_report  # matplotlib is slow to import

        titles = checked_bloc_names(bloc_names, subject.n_components_)
        source = fit_report(subject.result_, _program(subject, path), names, titles)
    elif isinstance(subject, PlackettLuceMixture | Certificate):
        given = subject if isinstance(subject, Certificate) else subject.verify()
        checked = check_certificate(given)  # the report says that it was checked
        titles = checked_bloc_names(bloc_names, len(checked.mixture.weights))
        asked, rounding = (getattr(given, name, None) for name in ("given", "rounding"))
        source = verdict_report(
            checked, given=asked, rounding=rounding, names=names, bloc_names=titles
        )
    else:
        source = _proof_report(subject)
    _warn(write_report(path, source))


def plot(
    subject: PlackettLuceMixture | Certificate | Mixture,
    path: PathLike | None = None,
    *,
    kind: str = "blocs",
    names: Mapping[str, str] | None = None,
    bloc_names: Iterable[str] | None = None,
) -> "Figure":
    """Draw the blocs, with whatever is known of their intervals and near rival.

    For a fitted estimator, `kind` may instead be "k", "fit", "lengths" or "covariates". `names`
    and `bloc_names` are as for `report`. Returns a matplotlib figure. With a path that ends in
    .png, .pdf or .svg it is saved too.

    >>> figure = plident.plot(plident.Mixture([3, 2], [[4, 3, 2, 1], [1, 2, 3, 4]]), "blocs.svg")
    >>> len(figure.axes)
    2
    """
    from plident.reporting import figures

    if kind not in FIGURES:
        raise InputError(f"kind is {quoted(kind)}. Choose from {listing(FIGURES)}.")
    if path is not None:
        check_ending(path, "plot")
        ensure_writable([path])
    if isinstance(subject, PlackettLuceMixture) and has_result(subject):
        figure = figures.figure_of(labelled(subject.result_, names, bloc_names), kind)
    elif kind != "blocs":
        raise InputError(f"The figure of {kind} needs a fitted PlackettLuceMixture. Give one.")
    else:
        figure = figures.blocs(_estimates(subject, names, bloc_names))
    if path is not None:
        _warn(figures.write_plot(path, figure))
    return figure


def _proof_report(subject: object) -> str:
    from plident.reporting.latex.proof import proof_report  # sympy is slow to import
    from plident.theorems import steps

    if not isinstance(subject, steps.Proof):
        raise InputError(
            "A report is of a fitted PlackettLuceMixture, or of what verify or replay returns."
        )
    return proof_report(subject)


def _estimates(
    subject: object, names: Mapping[str, str] | None, bloc_names: Iterable[str] | None
) -> Estimates:
    if isinstance(subject, Certificate):
        return Estimates.of_certificate(with_names(subject, names), bloc_names)
    mixture = subject.mixture_ if isinstance(subject, PlackettLuceMixture) else subject
    if not isinstance(mixture, Mixture):
        raise InputError("A plot is of a fitted PlackettLuceMixture, a Certificate or a Mixture.")
    return Estimates.of_mixture(mixture, names, bloc_names)


def _program(model: PlackettLuceMixture, path: PathLike) -> list[str]:
    """The lines that make the report again, with the seed that was drawn if none was given."""
    result, sizes = model.result_, [each.k for each in model.result_.models]
    same = copy(model).set_params(random_state=result.seed, n_jobs=None, scheduler=None)
    if not isinstance(model.n_components, str):
        same.n_components = sizes if len(sizes) > 1 else sizes[0]
    lines = [f"model = plident.{same!r}".replace("n_components=", ""), "model.fit(ballots)"]
    if result.is_weighted:
        lines[1] = "model.fit(ballots.weighted(weights))"
    if has_result(model, with_ballots=False):
        lines = ['model = plident.PlackettLuceMixture.load("FIT FILE")']
    if result.proof.near_rival is None:
        lines.append("model.verify(near_rival=False)")
    return [*lines, f"plident.report(model, {os.path.basename(path)!r})"]


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
