"""The mixture that a certificate is about, as exact numbers, and checks of its simple parts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from flint import fmpq, fmpz

from plident.certificate import limits
from plident.certificate.design import StatedDesign
from plident.certificate.parsing import require, within_limit
from plident.certificate.records import Indices, Numbers
from plident.checker.design import Design, one_ballot, read_design
from plident.errors import MalformedCertificate

_TOO_LONG = 10**limits.MAX_DIGITS

OnWork = Callable[[int], None]  # told the size of a slow step before it is taken, and may raise


def no_time_limit(_work: int) -> None:
    """Allow any step."""


@dataclass(frozen=True)
class Claim:
    """Distinct components as coprime positive integers, their weights, and what was asked."""

    weights: tuple[fmpq, ...]
    worths: tuple[tuple[int, ...], ...]
    design: Design
    on_work: OnWork = no_time_limit

    @property
    def places(self) -> int:
        """Those of all m alternatives that the design surely shows."""
        return self.design.places

    @property
    def m(self) -> int:
        return len(self.worths[0])

    @property
    def k(self) -> int:
        return len(self.worths)

    @property
    def is_full(self) -> bool:
        return self.places == self.m - 1

    def component(self, r: int) -> list[fmpq]:
        total = sum(self.worths[r])
        return [fmpq(worth, total) for worth in self.worths[r]]


def read_claim(
    weights: Numbers, components: Sequence[Numbers], stated: StatedDesign | None = None
) -> Claim:
    """Parse a mixture, and require that it is one. With no design, a voter ranks everything."""
    k, m = len(components), len(components[0]) if components else 0
    if problem := limits.size_problem(m, k):
        raise MalformedCertificate(problem)
    require(len(weights) == k, "The mixture does not have one weight for each component")
    require(all(len(row) == m for row in components), "The components differ in length")
    worths, digits = [], 0
    for row in components:
        worths.append(read_distribution(row))
        digits += m * len(str(sum(worths[-1])))
        within_limit(digits, limits.MAX_TOTAL_DIGITS, "The mixture's number of digits")
    require(len(set(worths)) == k, "Two components are equal")
    shares = read_distribution(weights)
    exact_weights = tuple(fmpq(share, sum(shares)) for share in shares)
    design = one_ballot(m, None) if stated is None else read_design(m, stated)
    return Claim(exact_weights, tuple(worths), design)


def ratios(worths: Sequence[int], sets: Iterable[Indices]) -> tuple[Indices, ...]:
    """The ratios of the worths inside each set, as coprime integers."""
    parts = ([worths[i] for i in members] for members in sets)
    return tuple(_coprime(part) for part in parts)


def _coprime(values: list[int]) -> Indices:
    common = gcd(*values)
    return tuple(value // common for value in values)


def number(text: str) -> fmpq:
    """The value of a string that matched the format's pattern for numbers."""
    numerator, slash, denominator = text.partition("/")
    if slash:
        require(int(denominator) != 0, "A number divides by zero")
        return fmpq(int(numerator), int(denominator))
    value = Fraction(text)
    return fmpq(value.numerator, value.denominator)


def require_prime(modulus: int) -> None:
    require(fmpz(modulus).is_prime(), f"The modulus {modulus} is not prime")


def require_distinct(indices: Sequence[int], count: int, subject: str) -> None:
    """Require different indices below `count`."""
    in_range = all(index < count for index in indices)
    require(in_range and len(set(indices)) == len(indices), f"{subject} repeats or is out of range")


def probability(worths: Sequence[int], outcome: Iterable[int]) -> fmpq:
    """The Plackett-Luce probability that a ranking starts with `outcome`."""
    result, remaining = fmpq(1), sum(worths)
    for alternative in outcome:
        result *= fmpq(worths[alternative], remaining)
        remaining -= worths[alternative]
    return result


def read_distribution(row: Numbers) -> tuple[int, ...]:
    """Positive numbers that sum to 1, times their common denominator."""
    values = [number(text) for text in row]
    require(all(value.p > 0 for value in values), "A weight or a worth is not positive")
    integers = as_integers(values)
    require(sum(values) == 1, "The weights or a component do not sum to 1")
    return integers


def as_integers(values: Sequence[fmpq]) -> tuple[int, ...]:
    """The numbers, times their common denominator."""
    scale = 1
    for denominator in {int(value.q) for value in values}:
        scale = lcm(scale, denominator)
        if scale >= _TOO_LONG:
            within_limit(limits.MAX_DIGITS + 1, limits.MAX_DIGITS, "A row's number of digits")
    return tuple(int(value.p) * (scale // int(value.q)) for value in values)
