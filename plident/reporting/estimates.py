"""Estimates with their uncertainty, for every table and plot. A ± is always a 95% margin."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, isnan

import numpy as np

from plident.certificate.format import Certificate
from plident.certificate.near import NearRival
from plident.display import decimal
from plident.fitting.fit import Fit
from plident.fitting.precision import Z_95, Precision
from plident.model.ballots import Floats, Integers
from plident.model.mixture import Mixture
from plident.model.numbers import counted, listing
from plident.model.point import Point

TableText = tuple[list[str], list[list[str]]]
Record = dict[str, str | int | float | None]

_LONGEST_LABEL = 24  # a longer name is folded
_GAP = 3  # characters between columns
_WIDE_GAP = 0.01  # the worth of all that lies below one, as a share of the worth just above it
_MOST_GROUPS = 6
_INTERVAL = "95% interval"


@dataclass(frozen=True)
class Estimates:
    """A mixture, with whatever is known of its uncertainty."""

    names: Sequence[str]
    point: Point
    precision: Precision | None = None
    near_rival: NearRival | None = None
    places: int | None = None  # the most that a ballot showed, if that hides the lower ones

    @classmethod
    def of_fit(cls, fit: Fit, certificate: Certificate | None) -> "Estimates":
        """With the near rival of its certificate or, before it has one, with its own."""
        ballots = fit.data.ballots
        near_rival = fit.near_rival if certificate is None else certificate.near_rival
        is_cut = ballots.partial == "top" and ballots.lengths.max() < ballots.m - 1
        places = int(ballots.lengths.max()) if is_cut else None
        return cls(ballots.alternatives, fit.point, fit.precision, near_rival, places)

    @classmethod
    def of_mixture(
        cls,
        mixture: Mixture,
        precision: Precision | None = None,
        near_rival: NearRival | None = None,
    ) -> "Estimates":
        return cls(mixture.alternatives, Point.of(mixture), precision, near_rival)

    @property
    def k(self) -> int:
        return len(self.point.weights)

    @property
    def intervals(self) -> Sequence[tuple[float, float]]:
        """The profile intervals of the weights, if there are any."""
        return () if self.near_rival is None or self.k == 1 else self.near_rival.weight_intervals

    def tables(self, width: int) -> Iterator[TableText]:
        """A column for each bloc, in as few tables as stay within so many characters."""
        labels = ["weight", *([_INTERVAL] if self.intervals else []), *self.names]
        columns = [self._column(r) for r in range(self.k)]
        room = width - min(_LONGEST_LABEL, max(map(len, labels)))
        most = max(1, room // (_GAP + max(len(cell) for column in columns for cell in column)))
        for shown in np.array_split(np.arange(self.k), ceil(self.k / most)):
            rows = zip(labels, *(columns[r] for r in shown), strict=True)
            yield ["", *(f"bloc {r + 1}" for r in shown)], [list(row) for row in rows]

    def legend(self) -> list[str]:
        """How to read the tables."""
        if self.precision is None:
            return []
        voters = counted(self.precision.n, self.precision.unit)
        how = ", found by simulation" if self.precision.simulated else ""
        sentences = [f"Each ± spans a 95% interval: 1.96 standard errors for {voters}{how}."]
        if self.intervals:
            sentences.append("The intervals of the weights come from the profile likelihood.")
        if doubtful := self._understated():
            sentences.append(
                f"The ± of {listing(doubtful)} may be too narrow: near rivals move a worth there "
                "by over 1.5 times the widest."
            )
        if self.precision.on_boundary:
            sentences.append(
                "Numbers on the boundary have none (n/a), and each ± takes them as known."
            )
        if self.precision.singular:
            sentences.append("Numbers that the ballots do not determine have none (n/a).")
        return sentences

    def weight_text(self, r: int) -> str:
        """Bloc r's weight with its interval, on one line."""
        cells = self._column(r)
        return f"{cells[0]} ({cells[1]})" if self.intervals else cells[0]

    def worth_bounds(self, r: int) -> tuple[Floats, Floats]:
        """The ends of the intervals of bloc r's worths. They are NaN where there is none."""
        return _bounds(self.point.worths[r], self._errors[1][r])

    def lower_groups(self, r: int) -> list[tuple[Integers, Floats]]:
        """The groups that bloc r seldom ranks above others, as far as ballots could show them.

        Each has its members, best first, and their shares of the group's worth.
        """
        if self.precision is not None and self.precision.n * self.point.weights[r] < 0.5:
            return []  # nobody is in this bloc
        worths = self.point.worths[r]
        order = np.argsort(-worths, kind="stable")
        below = worths[order][::-1].cumsum()[::-1]
        starts = 1 + np.flatnonzero(below[1:] < _WIDE_GAP * worths[order][:-1])
        groups = zip(starts, np.split(order, starts)[1:], strict=True)
        seen = (group for start, group in groups if self.places is None or start < self.places)
        return [(group, worths[group] / worths[group].sum()) for group in seen]

    def lower_preferences(self) -> list[str]:
        """In words, for each bloc at or near the boundary whose tiny worths hide an order."""
        sentences, has_brackets = [], False
        for r in range(self.k):
            groups = self.lower_groups(r)
            if sum(len(members) for members, _ in groups) < 2:
                continue
            order = np.argsort(-self.point.worths[r], kind="stable").tolist()
            first = [self.names[i] for i in order[: order.index(groups[0][0][0])]]
            later = [self._group_text(*group) for group in groups[:_MOST_GROUPS]]
            later += ["the rest"] if len(groups) > _MOST_GROUPS else []
            sentences.append(
                f"Bloc {r + 1} almost always starts with {listing(first)}; "
                f"then {'; then '.join(later)}."
            )
            has_brackets |= any(len(members) > 1 for members, _ in groups)
        if has_brackets:
            sentences.append("In brackets are the worths within each lower group.")
        return sentences

    def records(self) -> Iterator[Record]:
        """One for each weight and worth, for a CSV file or a DataFrame."""
        weight_errors, worth_errors = self._errors
        intervals = self.intervals or list(
            zip(*_bounds(self.point.weights, weight_errors), strict=True)
        )
        for r, (weight, worths) in enumerate(
            zip(self.point.weights, self.point.worths, strict=True)
        ):
            kind = "profile" if self.intervals else "wald"
            yield _record(r, None, weight, weight_errors[r], *intervals[r], kind)
            low, high = self.worth_bounds(r)
            records = [
                _record(r, name, worths[i], worth_errors[r, i], low[i], high[i], "wald")
                for i, name in enumerate(self.names)
            ]
            for group, (members, shares) in enumerate(self.lower_groups(r), 1):
                for i, share in zip(members, shares, strict=True):
                    records[i].update(lower_group=group, worth_in_group=_figure(share))
            yield from records

    @cached_property
    def _errors(self) -> tuple[Floats, Floats]:
        if self.precision is None:
            return np.full(self.k, np.nan), np.full(self.point.worths.shape, np.nan)
        return self.precision.weight_errors, self.precision.worth_errors

    @cached_property
    def _decimals(self) -> int:
        errors = self._errors[1][np.isfinite(self._errors[1])]
        return 4 if errors.size and Z_95 * np.median(errors) < 0.01 else 3

    def _understated(self) -> list[str]:
        """The blocs in which the likelihood is far from the parabola that a ± supposes."""
        shifts = () if self.near_rival is None else self.near_rival.worth_shifts
        widest = Z_95 * np.nan_to_num(self._errors[1]).max(axis=1)
        return [f"bloc {r + 1}" for r, shift in enumerate(shifts) if shift > 1.5 * widest[r] > 0]

    def _column(self, r: int) -> list[str]:
        weight, decimals = self.point.weights[r], self._decimals
        worths = zip(self.point.worths[r], self._errors[1][r], strict=True)
        cells = [self._cell(worth, error) for worth, error in worths]
        if self.intervals:
            interval = " to ".join(f"{end:.3f}" for end in self.intervals[r])
            return [decimal(weight, decimals), interval, *cells]
        return ["1" if self.k == 1 else self._cell(weight, self._errors[0][r]), *cells]

    def _cell(self, value: float, error: float) -> str:
        text = decimal(value, self._decimals)
        if self.precision is None:
            return text
        if isnan(error):
            margin = "n/a"
        else:
            margin = decimal(Z_95 * error, self._decimals) if Z_95 * error < 1 else "> 1"
        return f"{text} ± {margin.rjust(self._decimals + 2)}"

    def _group_text(self, members: Integers, shares: Floats) -> str:
        if len(members) == 1:
            return self.names[int(members[0])]
        pairs = zip(members, shares, strict=True)
        return listing([f"{self.names[i]} ({decimal(share, 2)})" for i, share in pairs])


def _bounds(values: Floats, errors: Floats) -> tuple[Floats, Floats]:
    return (values - Z_95 * errors).clip(0, 1), (values + Z_95 * errors).clip(0, 1)


def _record(
    r: int, name: str | None, value: float, error: float, low: float, high: float, kind: str
) -> Record:
    return {
        "bloc": r + 1,
        "parameter": "weight" if name is None else "worth",
        "alternative": name,
        "estimate": float(value),
        "standard_error": _figure(error),
        "lower_95": _figure(low),
        "upper_95": _figure(high),
        "interval": None if isnan(low) else kind,
        "lower_group": None,
        "worth_in_group": None,
    }


def _figure(value: float) -> float | None:
    return None if isnan(value) else float(f"{value:.6g}")
