"""Exact numbers from the ways in which people write them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import NamedTuple, cast

from plident.errors import InputError

MAX_LENGTH = 2000
MAX_EXPONENT = 400

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?\s*(%?)", re.ASCII)
_FRACTION = re.compile(r"([+-]?\d+)\s*/\s*(\d+)", re.ASCII)


class Printed(NamedTuple):
    """A number, and the decimal places that it was printed to (None for a fraction)."""

    value: Fraction
    places: int | None


def exact(number: object) -> Fraction:
    """The number as a fraction. A float means its shortest decimal, so 0.31 is 31/100."""
    return number if isinstance(number, Fraction) else printed(number).value


def printed(number: object) -> Printed:
    """Read an integer, float, Fraction, Decimal or string such as 0.31, 31% or 1/3."""
    if isinstance(number, str):
        return _parse(number)
    if isinstance(number, bool) or not isinstance(number, Real | Decimal):
        raise InputError(f"{quoted(number)} is not a number. Write a decimal or a fraction.")
    if isinstance(number, Rational):
        value = Fraction(int(number.numerator), int(number.denominator))
        return Printed(value, 0 if value.denominator == 1 else None)
    return _parse(str(number))


def whole(value: object, name: str, least: int, most: int | None = None) -> int:
    """The argument of this name, which must be a whole number in the range. R passes 2 as 2.0."""
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if is_whole and not isinstance(value, bool):
        number = int(cast(float, value))
        if least <= number and (most is None or number <= most):
            return number
    allowed = f"at least {least}" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} is {quoted(value)}. Give a whole number, {allowed}.")


def is_numeral(text: str) -> bool:
    """Whether the text is spelled like a number, whatever its size."""
    text = _plain(text)
    return bool(_DECIMAL.fullmatch(text) or _FRACTION.fullmatch(text))


def quoted(value: object) -> str:
    """A user's value, short enough for an error message."""
    text = repr(value)
    return text if len(text) <= 40 else f"{text[:36]}..."


def counted(count: int, noun: str) -> str:
    """Such as "1 component" or "1,200 ballots"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Sequence[str], most: int = 8) -> str:
    """Such as "A, B and C"."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def _plain(text: str) -> str:
    return text.strip().replace("\N{MINUS SIGN}", "-")


def _parse(text: str) -> Printed:
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quoted(text)} has over {MAX_LENGTH} characters. Round it.")
    text = _plain(text)
    if match := _DECIMAL.fullmatch(text):
        return _decimal(text, *match.groups(""))
    if match := _FRACTION.fullmatch(text):
        if int(match[2]) == 0:
            raise InputError(f"{quoted(text)} divides by zero. Write a finite number.")
        return Printed(Fraction(int(match[1]), int(match[2])), None)
    if not text:
        raise InputError("the cell is empty. Fill in its number.")
    raise InputError(f"{quoted(text)} is not a finite number. Write a decimal or a fraction.")


def _decimal(text: str, sign: str, whole: str, tail: str, exponent: str, percent: str) -> Printed:
    power = int(exponent or 0)
    if abs(power) > MAX_EXPONENT:
        raise InputError(f"{quoted(text)} has an exponent beyond ±{MAX_EXPONENT}. Rescale it.")
    places = len(tail) - power + (2 if percent else 0)
    digits = int(sign + whole + tail)
    if places < 0:
        return Printed(Fraction(digits * 10**-places), 0)
    return Printed(Fraction(digits, 10**places), places)
