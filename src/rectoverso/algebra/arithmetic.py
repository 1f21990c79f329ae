"""The two kinds of number that trees are evaluated in: quick floats, and mpmath's long ones."""

import cmath
import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from rectoverso.algebra.functions import FUNCTIONS

Number = Any
_LARGEST_ARGUMENT = 1e90
"""Beyond it, mpmath would compute with as many digits as the argument has."""
_TAME = frozenset({"log", "sqrt", "sign", "atan", "re", "im", "conj", "arg"})


class Undefined(Exception):
    """The expression has no value at this point."""


class Unsettled(Exception):
    """It may have a value, but a sum, an integral or a limit did not settle on one."""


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

    def convert(self, value: complex) -> Number:
        """A sampled value, as the short decimal that it was meant to be."""
        real = self.number(repr(value.real))
        return real + self.number(repr(value.imag)) * self.constants["i"] if value.imag else real

    def power(self, base: Number, exponent: Number) -> Number:
        if abs(exponent) > _LARGEST_ARGUMENT:
            raise OverflowError
        return self.real_unless_complex((base * 1.0) ** exponent)  # never Python's unbounded ints

    def real_unless_complex(self, value: Number) -> Number:
        if value.imag and not self.is_complex:
            raise Undefined
        return value


@cache
def floats(is_complex: bool) -> Arithmetic:
    def function(name: str) -> Callable[..., Number]:
        return (
            getattr(cmath, name)
            if is_complex and hasattr(cmath, name)
            else FUNCTIONS[name].in_floats
        )

    constants = {"e": math.e, "π": math.pi, "i": 1j, "∞": math.inf}
    return Arithmetic(15, float, constants, function, is_complex)


@cache
def _context(digits: int) -> Any:
    import mpmath

    return mpmath.MPContext()


def precise(digits: int, is_complex: bool) -> Arithmetic:
    context = _context(digits)
    context.dps = digits  # each time, since an interrupted function leaves its own precision behind

    def function(name: str) -> Callable[..., Number]:
        compute = getattr(context, name, FUNCTIONS[name].in_floats)

        def guarded(*arguments: Number) -> Number:
            if name == "fabs":
                return abs(*arguments)  # the one function that an infinite limit goes through
            if name not in _TAME and any(abs(value) > _LARGEST_ARGUMENT for value in arguments):
                raise OverflowError
            value = context.convert(compute(*arguments))
            if not context.isfinite(value):
                raise Undefined
            return arithmetic.real_unless_complex(value)

        return guarded

    constants = {"e": +context.e, "π": +context.pi, "i": context.j, "∞": context.inf}
    arithmetic = Arithmetic(digits, context.mpf, constants, function, is_complex)
    return arithmetic
