"""The report of a fit: the estimates and the answers first, and the proof in an appendix."""

from collections.abc import Mapping, Sequence

from plident.certificate.format import Certificate
from plident.fitting.result import Result
from plident.reporting import figures, goodness, term_tables
from plident.reporting import fit as words
from plident.reporting.estimates import Estimates
from plident.reporting.labels import with_blocs
from plident.reporting.latex.abstract import fit_abstract
from plident.reporting.latex.estimates import covariate_tables, report_table, report_tables
from plident.reporting.latex.formats import prose
from plident.reporting.latex.pictures import picture
from plident.reporting.latex.verdict import verdict_report
from plident.reporting.precision import precision_sentences


def fit_report(
    result: Result,
    command: Sequence[str],
    names: Mapping[str, str] | None = None,
    bloc_names: Sequence[str] | None = None,
    credit: str = "",
) -> str:
    """The whole document. `command` has the lines that make it again; `credit` is for the data."""
    certificate: Certificate = result.proof
    result = words.labelled(result, names, bloc_names)
    estimates, named = Estimates.of_result(result), with_blocs(result.bloc_names)

    def said(*sentences: str) -> str:
        return prose(list(map(named, sentences)))

    precision = precision_sentences(result.precision) if result.precision else []
    context = {
        "result": result,
        "abstract": prose([*fit_abstract(result)]),
        "pictures": {k: picture(figures.figure_of(result, k)) for k in figures.kinds_of(result)},
        "legend": prose(estimates.legend()),
        "tables": report_tables(estimates),
        "lower": estimates.lower_preferences(),
        "precision": said(*precision),
        "answers": [(question, said(reply)) for question, reply in words.answers(result, 2)],
        "assumptions": said(*words.assumption_sentences(result)),
        "reading": said(words.size_sentence(result), *result.reading),
        "fitting": said(*words.fit_sentences(result)),
        "comparison": report_table(words.comparison(result)),
        "warnings": list(map(said, result.warnings)),
        "credit": credit,
    }
    if result.goodness is not None:
        context["goodness"] = said(*goodness.method_sentences(result))
    if result.lengths is not None:
        context["lengths"] = said(term_tables.lengths_sentence(result.lengths))
    if result.covariates is not None:
        effects = (
            f"For {e.coding.name}, BIC changes by {e.bic_change:.1f}."
            for e in result.covariates.effects
        )
        context["covariates"] = said(term_tables.which_matter(result.covariates), *effects)
        context["covariate_tables"] = [
            (prose([meaning]), report_table(table))
            for meaning, table in covariate_tables(estimates)
        ]
    return verdict_report(
        certificate, command, context, given=result.asked, names=names, bloc_names=result.bloc_names
    )
