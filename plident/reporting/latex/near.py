"""The report's section on the near rival."""

from collections.abc import Iterator
from math import ceil

from plident.certificate.format import Certificate
from plident.display import decimal
from plident.reporting import near
from plident.reporting.latex import formats
from plident.reporting.latex.escaping import TeX
from plident.reporting.latex.templating import render
from plident.reporting.mixtures import Profile
from plident.reporting.rival import Pair, changes, decimals_for

_MOST_PAIRS = 4  # in one table
_LONG_NAME = 16


def near_section(certificate: Certificate) -> str:
    """Empty if the certificate has no near rival."""
    if certificate.near_rival is None:
        return ""
    names, pairs = certificate.mixture.alternatives, near.pairs(certificate)
    decimals = decimals_for(pairs)
    return render(
        "near.tex.j2",
        near=certificate.near_rival,
        finding=near.finding(certificate),
        tables=list(_side_by_side(names, pairs, decimals)),
        hidden=len(names) - formats.MAX_ROWS,
        changes=changes(names, pairs, decimals),
        voters=near.voters_to_tell(certificate),
        firmness=[near.firmness(certificate), near.FIRM_MEANS, *near.caveats(certificate)],
        ranges=near.range_table(certificate),
    )


def _side_by_side(names: tuple[str, ...], pairs: list[Pair], decimals: int) -> Iterator[TeX]:
    names = names[: formats.MAX_ROWS]
    labels = ["weight", *map(formats.name, names)]
    label = "L{9em}" if max(map(len, names)) > _LONG_NAME else "l"
    tables = ceil(len(pairs) / (_MOST_PAIRS if decimals <= 6 else 2))
    width = ceil(len(pairs) / tables)
    for first in range(0, len(pairs), width):
        header, columns = [""], []
        for r, bloc, match in pairs[first : first + width]:
            header += [f"bloc {r + 1}", f"rival {r + 1}"]
            columns += [_column(each, len(names), decimals) for each in (bloc, match)]
        rows = zip(labels, *columns, strict=True)
        yield formats.table(header, rows, label + r"@{\qquad}rr" * (len(columns) // 2), 1)


def _column(bloc: Profile | None, m: int, decimals: int) -> list[str]:
    if bloc is None:
        return [""] * (1 + m)
    values = (bloc.weight, *bloc.worths[:m])
    return [formats.math_cell(decimal(value, decimals)) for value in values]
