"""Conversions between exact numbers and flint's high-precision balls."""

from decimal import Context, Decimal
from fractions import Fraction

from flint import arb, fmpq


def rational(value: int | Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def ball(value: int | Fraction) -> arb:
    """The value at the working precision."""
    return arb(rational(value))


def midpoint(value: arb) -> Fraction:
    """The exact centre of a finite ball."""
    mantissa, exponent = value.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def rounded(value: Fraction, digits: int) -> str:
    """The value as a decimal with this many significant digits."""
    return str(Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator)))
