"""Matrices in a model, over whichever numbers its arithmetic has."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

from rectoverso.algebra.sampling.arithmetic import (
    Arithmetic,
    Mismatch,
    Number,
    Undefined,
    Unsettled,
    Value,
    as_real,
    show,
)

_MAX_POWER = 200


class Matrix(Value):
    def __init__(self, rows: Iterable[Iterable[Number]]) -> None:
        self.rows = [list(row) for row in rows]
        self.shape = len(self.rows), len(self.rows[0])

    def __str__(self) -> str:
        return "(" + "; ".join(" ".join(map(show, row)) for row in self.rows) + ")"

    def entries(self) -> list[Number]:
        return [entry for row in self.rows for entry in row]

    def converted(self, arithmetic: Arithmetic) -> Matrix:
        return Matrix(map(arithmetic.convert, row) for row in self.rows)

    def paired_with(self, other: Any) -> list[tuple[Number, Number]]:
        if not isinstance(other, Value) and (other == 0 or self.shape == (1, 1)):
            return [(entry, other) for entry in self.entries()]
        if not isinstance(other, Matrix):
            raise Undefined
        if other.shape != self.shape:
            raise Mismatch("the two sides are not matrices of one shape")
        return list(zip(self.entries(), other.entries(), strict=True))

    def __add__(self, other: Any) -> Matrix:
        sums, width = [a + b for a, b in self.paired_with(other)], self.shape[1]
        return Matrix(sums[at : at + width] for at in range(0, len(sums), width))

    __radd__ = __add__

    def __neg__(self) -> Matrix:
        return self * -1

    def __mul__(self, other: Any) -> Matrix:
        if not isinstance(other, Matrix):
            return Matrix((entry * other for entry in row) for row in self.rows)
        if self.shape[1] != other.shape[0]:
            raise Undefined
        columns = other.transposed().rows
        return Matrix((sum(map(operator.mul, row, c)) for c in columns) for row in self.rows)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __rtruediv__(self, other: Any) -> Matrix:
        raise Undefined

    def transposed(self) -> Matrix:
        return Matrix(zip(*self.rows, strict=True))

    def square(self) -> list[list[Number]]:
        if self.shape[0] != self.shape[1]:
            raise Undefined
        return self.rows

    def determinant(self) -> Number:
        rows = self.square()
        if len(rows) == 1:
            return rows[0][0]
        return sum(entry * self._cofactor(0, j) for j, entry in enumerate(rows[0]))

    def _cofactor(self, i: int, j: int) -> Number:
        rows = [row[:j] + row[j + 1 :] for row in self.rows[:i] + self.rows[i + 1 :]]
        return (-1) ** (i + j) * Matrix(rows).determinant() if rows else 1

    def raised(self, exponent: Any, arithmetic: Arithmetic) -> Matrix:
        size, base = range(len(self.square())), self
        if as_real(exponent) % 1:
            raise Undefined
        if abs(exponent) > _MAX_POWER:
            raise Unsettled
        if exponent < 0:
            base = Matrix((self._cofactor(j, i) for j in size) for i in size) / self.determinant()
        power = identity(len(size))
        for _ in range(abs(int(exponent))):
            power *= base
        return power

    def applied(self, function: str, arithmetic: Arithmetic) -> Any:
        if function == "fabs":
            return self.determinant()
        raise Undefined


def identity(size: int) -> Matrix:
    return Matrix((int(i == j) for j in range(size)) for i in range(size))
