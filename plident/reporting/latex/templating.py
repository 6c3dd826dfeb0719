"""Fills the LaTeX templates, which write values as << x >> and statements as <% ... %>."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from plident.model.numbers import counted
from plident.reporting.latex import formats
from plident.reporting.latex.escaping import TeX, escape
from plident.reporting.latex.references import bibliography
from plident.version import __version__

_REFERENCES = "\n%% references\n"  # no user's text holds a line break or a bare %


def render(template_name: str, **context: object) -> str:
    """The template's LaTeX. Every value is escaped, unless it is TeX or passes the tex filter."""
    source = _environment().get_template(template_name).render(context)
    return TeX(source.replace(_REFERENCES, f"\n{bibliography(source)}"))


def render_block(template_name: str, block: str, **context: object) -> str:
    """One block of a template, without the document around it."""
    template = _environment().get_template(template_name)
    return "".join(template.blocks[block](template.new_context(context)))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("plident.reporting.latex"),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        finalize=escape,
    )
    environment.filters.update(
        tex=TeX,
        counted=counted,
        decimal=formats.decimal,
        digits=formats.digits,
        equals=formats.equals,
        elided=formats.elided,
        event=formats.event,
        framed=formats.framed,
        from_one=lambda index: index + 1,
        listed=formats.listed,
        matrix=formats.matrix,
        name=formats.name,
        number=formats.number,
        ranking=formats.ranking,
        subset=formats.subset,
    )
    environment.globals.update(
        version=__version__,
        table=formats.table,
        mixture_table=formats.mixture_table,
        lengths_table=formats.lengths_table,
        zip=zip,
    )
    return environment
