"""Estimates with their 95% intervals, for every table and figure. A ± is always a 95% margin."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, isnan

import msgspec
import numpy as np

from plident.certificate.format import Certificate
from plident.certificate.near import NearRival
from plident.display import decimal
from plident.fitting.precision import Z_95, Precision
from plident.fitting.result import Covariates, Result
from plident.model.ballots import Floats, Integers
from plident.model.mixture import Mixture
from plident.model.numbers import counted, listing
from plident.model.point import Point
from plident.reporting.labels import checked_bloc_names, renamed, with_blocs
from plident.reporting.page import Table
from plident.reporting.term_tables import value_names

Record = dict[str, str | int | float | None]

_LONGEST_LABEL = 24  # a longer name is folded
_GAP = 3  # characters between columns
_WIDE_GAP = 0.01  # the worth of all that lies below one, as a share of the worth just above it
_MOST_GROUPS = 6


@dataclass(frozen=True)
class Estimates:
    """A mixture, with whatever is known of its uncertainty."""

    names: Sequence[str]
    point: Point
    precision: Precision | None = None
    near_rival: NearRival | None = None
    bloc_names: Sequence[str] | None = None
    places: int | None = None  # the most that a ballot showed, if that hides the lower ones
    covariates: Covariates | None = None

    @classmethod
    def of_result(cls, result: Result) -> "Estimates":
        reach = max(task.reach for task in result.asked.kinds)
        is_cut = result.partial == "top" and reach < len(result.alternatives) - 1
        return cls(
            result.alternatives,
            result.point,
            result.precision,
            result.proof.near_rival,
            result.bloc_names,
            reach if is_cut else None,
            result.covariates,
        )

    @classmethod
    def of_mixture(
        cls, mixture: Mixture, names: Mapping[str, str] | None, bloc_names: Iterable[str] | None
    ) -> "Estimates":
        titles = checked_bloc_names(bloc_names, mixture.k)
        return cls(renamed(mixture.alternatives, names), Point.of(mixture), bloc_names=titles)

    @classmethod
    def of_certificate(cls, proof: Certificate, bloc_names: Iterable[str] | None) -> "Estimates":
        """The checker does not read `precision`, so one that is not as we write it is left out."""
        bare = cls.of_mixture(Mixture.of(proof.mixture), None, bloc_names)
        try:
            precision = msgspec.convert(proof.precision, Precision)
        except msgspec.ValidationError:
            return replace(bare, near_rival=proof.near_rival)
        return replace(bare, precision=precision, near_rival=proof.near_rival)

    @property
    def k(self) -> int:
        return self.point.k

    @property
    def titles(self) -> Sequence[str]:
        return self.bloc_names or [f"bloc {r + 1}" for r in range(self.k)]

    @property
    def kind(self) -> str | None:
        """Of the weights' intervals."""
        return None if self.precision is None else self.precision.interval

    @property
    def weight_intervals(self) -> list[tuple[float | None, float | None]]:
        """Empty if there are none, or only one bloc."""
        if self.precision is None or self.k == 1:
            return []
        return [(_figure(low), _figure(high)) for low, high in self.bounds[:, :, 0].T]

    @cached_property
    def bounds(self) -> Floats:
        """Lower and upper ends × blocs × the weight and the worths. NaN where there is none."""
        if self.precision is None:
            return np.full((2, self.k, 1 + self.point.m), np.nan)
        return np.array([self._by_bloc(ends) for ends in self.precision.bounds(self.point)])

    def tables(self, width: int) -> Iterator[Table]:
        """A column for each bloc, in as few tables as stay within so many characters."""
        labels = ["weight", *self.names]
        columns = [[self.titles[r], *self._column(r)] for r in range(self.k)]
        room = width - min(_LONGEST_LABEL, max(map(len, labels)))
        most = max(1, room // (_GAP + max(len(cell) for column in columns for cell in column)))
        for shown in np.array_split(np.arange(self.k), ceil(self.k / most)):
            header, *rows = zip(["", *labels], *(columns[r] for r in shown), strict=True)
            yield Table(header, rows)

    def legend(self) -> list[str]:
        """How to read the tables."""
        if (precision := self.precision) is None:
            return []
        if self.kind == "resampled":
            widened = ", widened to hold every near rival that was found" * bool(self.near_rival)
            sentences = [
                f"In brackets are 95% intervals from {precision.resamples:,} resamples of the "
                f"voters{widened}."
            ]
        else:
            sentences = self._assumed_legend(precision)
        if precision.singular:
            sentences.append("Numbers that the ballots do not determine have none (n/a).")
        return list(map(with_blocs(self.bloc_names), sentences))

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
            subject = with_blocs(self.bloc_names)(f"Bloc {r + 1}")
            sentences.append(
                "; then ".join([f"{subject} almost always starts with {listing(first)}", *later])
                + "."
            )
            has_brackets |= any(len(members) > 1 for members, _ in groups)
        if has_brackets:
            sentences.append("In brackets are the worths within each lower group.")
        return sentences

    def records(self) -> Iterator[Record]:
        """One for each weight and worth, and then any for the covariates."""
        values, of_worths = (
            self._by_bloc(self.point.flat),
            "wald" if self.kind == "profile" else self.kind,
        )
        for r in range(self.k):
            numbers = np.vstack([values[r], self._errors[r], self.bounds[:, r]]).T
            yield self._record(r, "weight", None, *numbers[0], kind=self.kind)
            worths = zip(self.names, numbers[1:], strict=True)
            records = [self._record(r, "worth", name, *row, kind=of_worths) for name, row in worths]
            for group, (members, shares) in enumerate(self.lower_groups(r), 1):
                for i, share in zip(members, shares, strict=True):
                    records[i].update(lower_group=group, worth_in_group=_figure(share))
            yield from records
        if self.covariates is not None:
            yield from self._covariate_records(self.covariates)

    def _covariate_records(self, covariates: Covariates) -> Iterator[Record]:
        kind = "resampled" if self.kind == "resampled" else "wald"
        odds = np.array([covariates.coefficients, covariates.lower, covariates.upper])
        parts = [("coefficient", list(covariates.names), odds.T)]
        for effect in covariates.effects:
            shares = np.array(msgspec.structs.astuple(effect.shares)).transpose(1, 2, 0)
            parts.append(("share", value_names(effect), shares))
        for parameter, labels, table in parts:
            for label, row in zip(labels, table, strict=True):
                for r, (value, low, high) in enumerate(row):
                    record = self._record(r, parameter, None, value, np.nan, low, high, kind=kind)
                    yield record | {"covariate": label}

    def _record(
        self, r: int, parameter: str, name: str | None, *numbers: float, kind: str | None
    ) -> Record:
        value, error, low, high = numbers
        record: Record = {
            "bloc": r + 1,
            "parameter": parameter,
            "alternative": name,
            "estimate": float(value),
            "standard_error": _figure(error),
            "lower_95": _figure(low),
            "upper_95": _figure(high),
            "interval": None if isnan(low) else kind,
            "lower_group": None,
            "worth_in_group": None,
        }
        if self.covariates is not None:
            record["covariate"] = None
        return record | {"bloc_name": self.bloc_names[r]} if self.bloc_names else record

    def _by_bloc(self, flat: Floats) -> Floats:
        return np.column_stack([flat[: self.k], flat[self.k :].reshape(self.k, -1)])

    @cached_property
    def _errors(self) -> Floats:
        if self.precision is None:
            return np.full(self.bounds.shape[1:], np.nan)
        return self._by_bloc(self.precision.standard_errors.flat)

    @cached_property
    def _decimals(self) -> int:
        errors = self._errors[:, 1:][self._errors[:, 1:] > 0]
        least = 0.002 if self.kind == "resampled" else 0.01  # an interval's cell is the wider
        return 4 if errors.size and Z_95 * np.median(errors) < least else 3

    def _assumed_legend(self, precision: Precision) -> list[str]:
        how = ", found by simulation" * precision.simulated
        sentences = [
            f"Each ± spans a 95% interval: 1.96 standard errors for "
            f"{counted(precision.n, precision.unit)}{how}."
        ]
        if self.kind == "profile":
            sentences.append("The intervals of the weights come from the profile likelihood.")
        sentences.append("These intervals assume the model, and are too narrow if it is wrong.")
        # Where the likelihood is far from the parabola that a ± supposes:
        shifts = () if self.near_rival is None else self.near_rival.worth_shifts
        widest = Z_95 * np.nan_to_num(self._errors[:, 1:]).max(axis=1)
        if doubtful := [f"bloc {r + 1}" for r, x in enumerate(shifts) if x > 1.5 * widest[r] > 0]:
            sentences.append(
                f"The ± of {listing(doubtful, self.k)} may be too narrow: near rivals move a worth "
                "there by over 1.5 times the widest."
            )
        if precision.on_boundary:
            sentences.append(
                "Numbers on the boundary have none (n/a), and each ± takes them as known."
            )
        return sentences

    def _column(self, r: int) -> list[str]:
        values = self._by_bloc(self.point.flat)[r]
        cells = [self._cell(value, r, i) for i, value in enumerate(values)]
        return cells if self.k > 1 else ["1", *cells[1:]]

    def _cell(self, value: float, r: int, i: int) -> str:
        digits, (low, high), error = self._decimals, self.bounds[:, r, i], self._errors[r, i]
        text = decimal(value, digits)
        if self.precision is None or (i and r == self.point.noise):
            return text
        if self.kind == "resampled" or (self.kind == "profile" and i == 0):
            text = f"<{10**-digits:.{digits}f}" if "e" in text else text
            return (
                f"{text} (n/a)" if isnan(low) else f"{text} ({low:.{digits}f}, {high:.{digits}f})"
            )
        margin = (
            "n/a" if isnan(error) else decimal(Z_95 * error, digits) if Z_95 * error < 1 else "> 1"
        )
        return f"{text} ± {margin.rjust(digits + 2)}"

    def _group_text(self, members: Integers, shares: Floats) -> str:
        if len(members) == 1:
            return self.names[int(members[0])]
        pairs = zip(members, shares, strict=True)
        return listing([f"{self.names[i]} ({decimal(share, 2)})" for i, share in pairs])


def _figure(value: float) -> float | None:
    return None if isnan(value) else float(f"{value:.6g}")
