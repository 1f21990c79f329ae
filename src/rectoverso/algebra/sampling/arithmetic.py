"""The numbers that expressions are evaluated in: floats, fractions, and mpmath's long ones."""

import cmath
import math
from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from rectoverso.algebra.syntax.functions import FUNCTIONS, REAL_ONLY

Number = Any
_LARGEST_ARGUMENT = 1e90
"""Beyond it, mpmath would compute with as many digits as the argument has."""
_MAX_BITS = 50_000
_OF_COMPLEXES = frozenset({"fabs", "re", "im", "conj", "arg"})
_TAME = _OF_COMPLEXES | {"log", "sqrt", "sign", "atan", "min", "max"}


class Undefined(Exception):
    """The expression has no value at this point."""


class Unsettled(Exception):
    """It may have a value, but a sum, an integral or a limit did not settle on one."""


class Mismatch(Exception):
    """Two objects cannot be compared or combined, such as matrices of different shapes."""


NO_VALUE = (Undefined, ValueError, ZeroDivisionError)
"""What evaluating raises where an expression is not defined."""
CANNOT_EVALUATE = (*NO_VALUE, OverflowError, Unsettled, Mismatch)


class Value:
    """What an expression stands for, if not a number. Python's operators are its arithmetic."""

    def converted(self, arithmetic: "Arithmetic") -> "Value":
        """The same, with its numbers in another arithmetic."""
        return self

    def entries(self) -> list[Number]:
        raise Mismatch("this is not a number")

    def paired_with(self, other: Any) -> list[tuple[Number, Number]]:
        """The numbers that must be equal for this to equal the other."""
        raise Mismatch("these cannot be compared")

    def applied(self, function: str, arithmetic: "Arithmetic") -> Any:
        """The value of one of `FUNCTIONS`."""
        raise Undefined

    def raised(self, exponent: Any, arithmetic: "Arithmetic") -> Any:
        raise Undefined


def paired(left: Any, right: Any) -> list[tuple[Number, Number]]:
    if isinstance(left, Value):
        return left.paired_with(right)
    if isinstance(right, Value):
        return [(a, b) for b, a in right.paired_with(left)]
    return [(left, right)]


def entries(value: Any) -> list[Number]:
    return value.entries() if isinstance(value, Value) else [value]


def as_real(value: Any) -> Number:
    if isinstance(value, Value) or (value.imag and abs(value.imag) > 1e-13 * abs(value)):
        raise Undefined
    return value.real


def is_infinite(value: Number) -> bool:
    return bool(abs(value) == math.inf)


def show(value: Any, digits: int = 6) -> str:
    if isinstance(value, Value):
        return str(value)
    if isinstance(value, bool):
        return str(value).lower()
    if value.imag and abs(value.imag) > abs(value.real) * 1e-20:
        real = show(value.real, digits) if abs(value.real) > abs(value) * 1e-20 else "0"
        return f"{real} + {show(value.imag, digits)}i".replace("+ -", "- ")
    value = value.real
    if is_infinite(value):
        return "∞" if value > 0 else "-∞"
    if isinstance(value, int | Fraction):
        rounded = Context(digits).divide(*Fraction(value).as_integer_ratio())
        return f"{rounded if value % 1 == 0 else rounded.normalize():g}"
    if isinstance(value, float):
        return f"{value + 0:.{digits}g}"
    return str(value.context.nstr(value, digits)).removesuffix(".0")


class Arithmetic(NamedTuple):
    digits: int
    number: Callable[[str], Number]
    constants: dict[str, Number]
    function: Callable[[str], Callable[..., Number]]
    is_complex: bool

    @property
    def is_quick(self) -> bool:
        return self.digits < 20

    @property
    def noise(self) -> float:
        """The relative gap below which two numbers are one, but for rounding."""
        return 1e-12 if self.is_quick else 10.0 ** (8 - self.digits)

    def convert(self, value: Any) -> Any:
        """A sampled value, as the short decimal or the fraction that it was meant to be."""
        if isinstance(value, Value):
            return value.converted(self)
        if isinstance(value, Fraction):
            return self.number(str(value.numerator)) / value.denominator
        if isinstance(value, bool):
            return value
        real = self.number(repr(value.real))
        return real + self.number(repr(value.imag)) * self.constants["i"] if value.imag else real

    def power(self, base: Any, exponent: Any) -> Any:
        if isinstance(base, Value):
            return base.raised(exponent, self)
        if isinstance(exponent, Value):
            return (exponent * self.function("log")(base)).applied("exp", self)
        if self is EXACT:
            bits = max(map(int.bit_length, Fraction(base).as_integer_ratio()))
            if exponent % 1 or abs(exponent) * bits > _MAX_BITS:
                raise Unsettled
            return Fraction(base) ** int(exponent)
        if abs(exponent) > _LARGEST_ARGUMENT:
            raise OverflowError
        return self.real_unless_complex((base * 1.0) ** exponent)  # never Python's unbounded ints

    def real_unless_complex(self, value: Number) -> Number:
        if value.imag and not self.is_complex:
            raise Undefined
        return value


def _exactly(name: str) -> Callable[..., Number]:
    def factorial(count: Fraction) -> int:
        if count % 1 or count > 3000:
            raise Unsettled
        return math.factorial(int(count))

    if name not in {*REAL_ONLY, "fabs", "factorial"} - {"erf"}:
        raise Unsettled
    return factorial if name == "factorial" else FUNCTIONS[name].in_floats


EXACT = Arithmetic(10**6, Fraction, {}, _exactly, is_complex=False)
"""Fractions, for as long as a calculation stays among them."""


@cache
def floats(is_complex: bool) -> Arithmetic:
    def function(name: str) -> Callable[..., Number]:
        compute = FUNCTIONS[name].in_floats
        if not is_complex or name in _OF_COMPLEXES:
            return compute
        if hasattr(cmath, name):
            return getattr(cmath, name)  # type: ignore[no-any-return]
        return lambda *arguments: compute(*map(as_real, arguments))

    constants = {"e": math.e, "π": math.pi, "i": 1j, "∞": math.inf}
    return Arithmetic(15, float, constants, function, is_complex)


@cache
def _context(digits: int) -> Any:
    import mpmath

    context = mpmath.MPContext()
    context.dps = digits
    return context


@cache
def precise(digits: int, is_complex: bool) -> Arithmetic:
    context = _context(digits)

    def function(name: str) -> Callable[..., Number]:
        compute = getattr(context, name, FUNCTIONS[name].in_floats)

        def guarded(*arguments: Number) -> Number:
            if name == "fabs":
                return abs(*arguments)  # the one function that an infinite limit goes through
            if name not in _TAME and any(abs(value) > _LARGEST_ARGUMENT for value in arguments):
                raise OverflowError
            reals = map(as_real, arguments) if name in REAL_ONLY else arguments
            value = context.convert(compute(*reals))
            if not context.isfinite(value):
                raise Undefined
            return arithmetic.real_unless_complex(value)

        return guarded

    constants = {"e": +context.e, "π": +context.pi, "i": context.j, "∞": context.inf}
    arithmetic = Arithmetic(digits, context.mpf, constants, function, is_complex)
    return arithmetic
