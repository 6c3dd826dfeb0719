"""Ballots in PrefLib's format, with the header that its specification requires."""

from datetime import date
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from plident.display import printable
from plident.errors import InputError
from plident.model.ballots import EMPTY, Ballots, Flags, Integers, distinct_rows
from plident.model.sampling import Survey
from plident.readers.ballots.formats.preflib import NOT_OFFERED
from plident.reporting.ballots import csv_lines

# The types of orders that each ending allows.
PREFLIB_ENDINGS = {
    ".soc": ("soc",),
    ".soi": ("soc", "soi"),
    ".toc": ("soc", "toc"),
    ".toi": ("soc", "soi", "toc", "toi"),
}


class Orders(NamedTuple):
    """Distinct orders, best first and padded with EMPTY, with their counts."""

    names: tuple[str, ...]
    items: Integers
    tied: Flags  # whether an entry shares the place of the one before it
    counts: Integers
    partial: str = "top"

    @classmethod
    def drawn(cls, survey: Survey, names: tuple[str, ...]) -> "Orders":
        first, inverse = distinct_rows(2 * survey.orders + survey.tied)
        return cls(names, survey.orders[first], survey.tied[first], np.bincount(inverse))

    @classmethod
    def read(cls, ballots: Ballots) -> "Orders":
        """A top ballot that lacks one alternative gets it back, as its last."""
        items, tied, m = ballots.orders, ballots.tied, ballots.m
        if ballots.partial == "top" and (lacks_one := ballots.lengths == m - 1).any():
            last = m * (m - 1) // 2 - items.sum(axis=1)
            items = np.column_stack([items, np.where(lacks_one, last, EMPTY)])
            tied = np.pad(tied, ((0, 0), (0, 1)))
        return cls(ballots.alternatives, items, tied, ballots.counts, ballots.partial)

    def completed(self) -> "Orders":
        """With all that a top ballot leaves out tied for last."""
        (n, width), m = self.items.shape, len(self.names)
        places = np.full((n, m + 1), m, np.int16)  # EMPTY goes to the spare column
        np.put_along_axis(places, self.items, np.arange(width), axis=1)
        items = places[:, :m].argsort(axis=1, kind="stable")
        tied = np.arange(m) > (self.items != EMPTY).sum(axis=1, keepdims=True)
        tied[:, :width] |= self.tied[:, :m]
        return self._replace(items=items, tied=tied)

    @property
    def data_type(self) -> str:
        """Strict or tied orders, complete or incomplete: "soc", "soi", "toc" or "toi"."""
        is_complete = self.items.shape[1] == len(self.names) and (self.items != EMPTY).all()
        return f"{'t' if self.tied.any() else 's'}o{'c' if is_complete else 'i'}"


def as_preflib(orders: Orders, file: str, modification: str) -> str:
    """The text of the file with this name. `modification` is PrefLib's word for its origin."""
    kind, path, today = orders.data_type, PurePath(file or "ballots"), date.today().isoformat()
    if kind not in PREFLIB_ENDINGS.get(path.suffix.lower(), kind):
        raise InputError(
            f"These ballots leave places out or have ties, which a {path.suffix} file does not "
            f"allow. End the output in .{kind}."
        )
    header = [
        ("FILE NAME", file or f"ballots.{kind}"),
        ("TITLE", path.stem),
        ("DESCRIPTION", ""),
        ("DATA TYPE", kind),
        ("MODIFICATION TYPE", modification),
        ("RELATES TO", ""),
        ("RELATED FILES", ""),
        ("PUBLICATION DATE", today),
        ("MODIFICATION DATE", today),
        ("NUMBER ALTERNATIVES", len(orders.names)),
        ("NUMBER VOTERS", orders.counts.sum()),
        ("NUMBER UNIQUE ORDERS", len(orders.counts)),
        *((f"ALTERNATIVE NAME {i}", name) for i, name in enumerate(orders.names, 1)),
    ]
    if orders.partial == "subset":
        header.append(NOT_OFFERED)
    return "".join(f"# {key}: {printable(str(value))}\n" for key, value in header) + _body(orders)


def _body(orders: Orders) -> str:
    """The commonest order first."""
    m, common = len(orders.names), np.argsort(-orders.counts, kind="stable")
    goes_on = np.roll(orders.tied, -1, axis=1)
    braces = (goes_on & ~orders.tied) + 2 * (orders.tied & ~goes_on)
    cells = [form.format(i + 1) for form in ("{}", "{{{}", "{}}}") for i in range(m)]
    lines = "".join(csv_lines([(orders.items + m * braces)[common]], cells)).splitlines()
    counted = zip(orders.counts[common].tolist(), lines, strict=True)
    return "".join(f"{count}: {line.rstrip(',')}\n" for count, line in counted)
