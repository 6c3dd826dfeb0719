"""Covariates as the columns of a regression: a constant, numbers, and indicators of levels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from plident.errors import InputError
from plident.model.ballots import Covariate, Flags, Floats, Integers
from plident.model.numbers import listing, quoted

MAX_COLUMNS = 200
_COLLINEAR = 1e-7  # the part of a column's spread that the columns before it leave unexplained


class Coding(Struct, frozen=True):
    """How one covariate becomes columns."""

    name: str
    levels: tuple[str, ...] | None  # None for a number. The first is the base, and has no column

    @classmethod
    def of(cls, covariate: Covariate, rows: Integers, counts: Floats) -> "Coding":
        """From the levels that occur in these rows. The commonest is the base."""
        if covariate.levels is None:
            return cls(covariate.name, None)
        voters = np.bincount(covariate.values[rows].astype(int), counts)
        base = int(voters.round(6).argmax())
        others = [i for i in np.flatnonzero(voters).tolist() if i != base]
        return cls(covariate.name, tuple(covariate.levels[i] for i in (base, *others)))

    @property
    def titles(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name}={level}" for level in self.levels[1:]]

    def knows(self, covariate: Covariate) -> Flags:
        """Which rows of the fitted input have a value that a fitted voter has too."""
        if self.levels is None or covariate.levels is None:
            return np.ones(len(covariate.values), bool)
        return np.asarray(np.isin(covariate.levels, self.levels)[covariate.values.astype(int)])

    def columns(self, covariate: Covariate, rows: Integers) -> Floats:
        values = covariate.values[rows]
        if self.levels is None:
            if covariate.levels is not None:
                raise InputError(f"The covariate {quoted(self.name)} holds text. Give numbers.")
            return values[:, None]
        codes, inverse = np.unique(values, return_inverse=True)
        texts = [
            f"{c:.15g}" if covariate.levels is None else covariate.levels[int(c)] for c in codes
        ]
        if unseen := [text for text in texts if text not in self.levels]:
            raise InputError(
                f"No fitted voter has {quoted(unseen[0])} for {quoted(self.name)}, so the model "
                f"says nothing of that level. Use {listing(self.levels)}."
            )
        return np.eye(len(self.levels))[list(map(self.levels.index, texts)), 1:][inverse]


class Regressors(NamedTuple):
    """A row for each record. In the user's units they are `standard @ root`."""

    codings: tuple[Coding, ...]
    standard: Floats
    root: Floats  # upper triangular

    @classmethod
    def to_fit(
        cls, covariates: Sequence[Covariate], rows: Integers, counts: Floats
    ) -> "Regressors":
        """Uncorrelated, with variance 1. Refuses columns that could not all have a coefficient."""
        codings = tuple(Coding.of(covariate, rows, counts) for covariate in covariates)
        for coding, covariate in zip(codings, covariates, strict=True):
            if np.ptp(covariate.values[rows]) == 0:
                raise InputError(
                    f"Every voter has the same {quoted(coding.name)}, so it predicts nothing. "
                    "Leave that covariate out."
                )
        if (width := sum(len(coding.titles) for coding in codings)) > MAX_COLUMNS:
            raise InputError(
                f"The covariates need {width:,} columns, which is past the limit of {MAX_COLUMNS}. "
                "Merge rare levels, or leave some covariates out."
            )
        return cls.standardised(codings, matrix(codings, covariates, rows), counts)

    @classmethod
    def standardised(cls, codings: tuple[Coding, ...], x: Floats, counts: Floats) -> "Regressors":
        shares = counts / counts.sum()
        padding = np.zeros((x.shape[1], x.shape[1]))  # for fewer records than columns
        root = np.asarray(np.linalg.qr(np.vstack([x * np.sqrt(shares)[:, None], padding]), "r"))
        spread = np.linalg.norm(root[1:], axis=0)
        if len(lost := np.flatnonzero(np.abs(root.diagonal()) <= _COLLINEAR * spread)):
            raise _collinear(["", *(t for c in codings for t in c.titles)], root, int(lost[0]))
        return cls(codings, np.linalg.solve(root.T, x.T).T.copy(), root)

    @classmethod
    def coded(
        cls, codings: tuple[Coding, ...], covariates: Sequence[Covariate], rows: Integers
    ) -> "Regressors":
        """Of new voters, for a model that was fitted with these codings."""
        x = matrix(codings, covariates, rows)
        return cls(codings, x, np.eye(x.shape[1]))

    @property
    def in_units(self) -> Floats:
        return np.asarray(self.standard @ self.root)

    def columns_of(self, coding: Coding) -> Integers:
        owners = [each.name for each in self.codings for _ in each.titles]
        return 1 + np.flatnonzero([name == coding.name for name in owners])


def matrix(codings: Sequence[Coding], covariates: Sequence[Covariate], rows: Integers) -> Floats:
    """The constant, and then the columns of each coding."""
    by_name = {covariate.name: covariate for covariate in covariates}
    if missing := [coding.name for coding in codings if coding.name not in by_name]:
        raise InputError(
            f"The model predicts blocs from {listing(missing)}, which these voters lack. "
            "Give a table with those columns, or name them in read_ballots(covariates=)."
        )
    parts = [coding.columns(by_name[coding.name], rows) for coding in codings]
    return np.hstack([np.ones((len(rows), 1)), *parts])


def _collinear(titles: list[str], root: Floats, column: int) -> InputError:
    multiples = np.linalg.solve(root[:column, :column], root[:column, column])
    parts = np.abs(multiples) * np.linalg.norm(root[1:, :column], axis=0)
    others = [quoted(titles[i]) for i in np.flatnonzero(parts > 1e-6 * parts.max())]
    return InputError(
        f"The covariate {quoted(titles[column])} follows from {listing(others or ['a constant'])}, "
        "so their effects cannot be told apart. Leave one of them out."
    )
