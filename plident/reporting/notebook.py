"""Certificates and fits as HTML for a notebook, and as DataFrames."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from plident.certificate.format import Certificate
from plident.display import (
    Blocs,
    blocs_html,
    data_frame,
    html_rows,
    html_table,
    paragraph,
)
from plident.model.mixture import Mixture
from plident.model.rounding import Rounding
from plident.reporting import near
from plident.reporting.mixtures import profiles
from plident.reporting.rival import Pair, matched
from plident.reporting.statement import statement_of

if TYPE_CHECKING:
    from plident.fitting.fit import Fit

_WIDTH = 130  # in characters


def certificate_html(certificate: Certificate, rounding: Rounding | None) -> str:
    columns = with_rivals(certificate)
    parts = [_answers(certificate, rounding), blocs_html(certificate.mixture.alternatives, columns)]
    if certificate.near_rival is not None:
        parts += [
            paragraph(near.finding(certificate), near.voters_to_tell(certificate)),
            html_table(*near.range_table(certificate)),
            paragraph(near.FIRM_MEANS, *near.caveats(certificate)),
        ]
    return "".join(parts) + paragraph(*certificate.notes)


def fit_html(fits: Sequence["Fit"], certificate: Certificate | None) -> str:
    """`certificate` is that of the chosen fit, if it was judged."""
    from plident.fitting.fit import choice_warnings, lowest_bic
    from plident.reporting.estimates import Estimates
    from plident.reporting.fit import comparison, doubts_about, fit_sentences

    best = lowest_bic(fits)
    estimates = Estimates.of_fit(best, certificate)
    parts = [paragraph(*fit_sentences(fits))]
    parts += [html_table(*text) for text in estimates.tables(_WIDTH)]
    parts.append(paragraph(*estimates.legend(), *estimates.lower_preferences()))
    if len(fits) > 1:
        parts.append(html_table(*comparison(fits)))
    warnings = [*doubts_about(best.data.ballots), *best.warnings, *choice_warnings(fits)]
    parts += [paragraph(warning, lead="Warning.") for warning in warnings]
    if certificate is None:
        return "".join(parts) + paragraph("Call verify() to learn whether it is identifiable.")
    return "".join(parts) + _answers(certificate)


def fit_frame(mixture: Mixture, fit: "Fit | None", certificate: Certificate | None) -> Any:
    """There is no fit if the estimator was given its mixture."""
    from plident.reporting.estimates import Estimates

    estimates = Estimates.of_mixture(mixture) if fit is None else Estimates.of_fit(fit, certificate)
    numbers = ["standard_error", "lower_95", "upper_95", "worth_in_group"]
    kinds = {**dict.fromkeys(numbers, float), "lower_group": "Int64"}
    return data_frame(estimates.records()).astype(kinds)


def with_rivals(certificate: Certificate) -> Blocs:
    """Each bloc, and beside it its match in the rival and in the near rival."""
    given = profiles(certificate.mixture)
    rivals: dict[str, list[Pair]] = {}
    if certificate.rival is not None:
        rivals["rival"] = matched(given, profiles(certificate.rival))
    if certificate.near_rival is not None:
        rivals["near rival"] = near.pairs(certificate)
    columns = {}
    for r, bloc in enumerate(given):
        columns[f"bloc {r + 1}"] = bloc
        for kind, pairs in rivals.items():
            if match := pairs[r][2]:
                columns[f"{kind} {r + 1}"] = match
    return {title: [bloc.weight, *bloc.worths] for title, bloc in columns.items()}


def _answers(certificate: Certificate, rounding: Rounding | None = None) -> str:
    statement = statement_of(certificate, rounding)
    lead = paragraph(statement.gloss, lead=statement.headline)
    return f"{lead}<table>{html_rows(statement.lines, 'left')}</table>"
