"""Fractions as TeX."""

from fractions import Fraction
from math import floor

from rectoverso.algebra.compute.setting import Unworkable

_MOST_DECIMALS = 12
MOST_DIGITS = 1000
_TOO_LARGE = 10**MOST_DIGITS


def exact(value: Fraction, mark: str, *, as_decimal: bool) -> str:
    """A decimal only if asked, and if it ends."""
    _check_size(value.numerator * value.denominator)
    ending = (n for n in range(_MOST_DECIMALS + 1) if (value * 10**n).denominator == 1)
    digits = next(ending, None) if as_decimal or value.denominator == 1 else None
    if digits is not None:
        return rounded(value, digits, mark)
    return "-" * (value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def rounded(value: Fraction, digits: int, mark: str) -> str:
    """A half goes away from zero, as at school."""
    _check_size(floor(value))
    units = floor(abs(value) * 10**digits + Fraction(1, 2))
    whole, decimals = divmod(units, 10**digits)
    text = f"{whole}.{decimals:0{digits}}" if digits else str(whole)
    return "-" * (value < 0 < units) + with_mark(text, mark)


def with_mark(number: str, mark: str) -> str:
    return number.replace(",", ".").replace(".", "{,}" if mark == "," else mark)


def _check_size(number: int) -> None:
    if abs(number) >= _TOO_LARGE:
        raise Unworkable(f"this has more than {MOST_DIGITS:,} digits", code="limit")
