"""Conversions between exact numbers and flint's high-precision balls."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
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


def significant(value: Fraction, digits: int) -> Decimal:
    """The value with this many significant digits."""
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def rounded(value: Fraction, digits: int) -> str:
    """The same as text, as a certificate stores it."""
    return str(significant(value, digits))
