"""The sorts that every theory builds on: numbers, and the author's own functions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rectoverso.algebra.resolve.goal import Sort

if TYPE_CHECKING:
    from rectoverso.algebra.sampling.models import Draw


class Real(Sort):
    label = "real"

    def candidates(self, draw: Draw) -> Iterator[Any]:
        return draw.numbers(is_integer=False)


class Integer(Sort):
    label = "integer"

    def candidates(self, draw: Draw) -> Iterator[Any]:
        return draw.numbers(is_integer=True)


class Complex(Sort):
    label = "complex"

    def candidates(self, draw: Draw) -> Iterator[Any]:
        return (complex(real, draw.signed()) for real in draw.numbers(is_integer=False))


class AnyFunction(Sort):
    """Named `positive` if its values are."""

    label = "any"
    is_opaque = True

    def candidates(self, draw: Draw) -> Iterator[Any]:
        return (draw.function(is_positive=bool(self.name)) for _ in range(6))


REAL, INTEGER, COMPLEX, ANY_FUNCTION = Real(), Integer(), Complex(), AnyFunction()
