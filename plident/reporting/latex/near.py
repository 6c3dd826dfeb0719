"""The report's section on the near rival."""

from collections.abc import Callable, Iterator
from math import ceil

from plident.certificate.format import Certificate
from plident.display import decimal
from plident.reporting import near
from plident.reporting.labels import shortened
from plident.reporting.latex import formats
from plident.reporting.latex.escaping import TeX
from plident.reporting.latex.templating import render
from plident.reporting.mixtures import Profile
from plident.reporting.page import reworded
from plident.reporting.rival import Pair, changes, decimals_for

_MOST_PAIRS = 4  # in one table
_LONG_NAME = 16


def near_section(certificate: Certificate, named: Callable[[str], str]) -> str:
    """Empty if the certificate has no near rival. `named` puts in the blocs' names."""
    if certificate.near_rival is None:
        return ""
    names, pairs = certificate.mixture.alternatives, near.pairs(certificate)
    decimals = decimals_for(pairs)
    return render(
        "near.tex.j2",
        near=certificate.near_rival,
        finding=near.finding(certificate),
        tables=list(_side_by_side(names, pairs, decimals, named)),
        hidden=len(names) - formats.MAX_ROWS,
        changes=map(named, changes(names, pairs, decimals)),
        voters=near.voters_to_tell(certificate),
        firmness=[named(near.firmness(certificate)), near.FIRM_MEANS, *near.caveats(certificate)],
        ranges=reworded(near.range_table(certificate), named),
    )


def _side_by_side(
    names: tuple[str, ...], pairs: list[Pair], decimals: int, named: Callable[[str], str]
) -> Iterator[TeX]:
    names = names[: formats.MAX_ROWS]
    labels = ["weight", *map(formats.name, names)]
    label = "L{11em}" if max(map(len, names)) > _LONG_NAME else "l"
    tables = ceil(len(pairs) / (_MOST_PAIRS if decimals <= 6 else 2))
    width = ceil(len(pairs) / tables)
    for first in range(0, len(pairs), width):
        header, columns = [""], []
        for r, bloc, match in pairs[first : first + width]:
            header += [shortened([named(f"bloc {r + 1}")], 12)[0], "rival"]
            columns += [_column(each, len(names), decimals) for each in (bloc, match)]
        rows = zip(labels, *columns, strict=True)
        yield formats.table(header, rows, label + r"@{\qquad}rr" * (len(columns) // 2), 1)


def _column(bloc: Profile | None, m: int, decimals: int) -> list[str]:
    if bloc is None:
        return [""] * (1 + m)
    values = (bloc.weight, *bloc.worths[:m])
    return [formats.math_cell(decimal(value, decimals)) for value in values]
