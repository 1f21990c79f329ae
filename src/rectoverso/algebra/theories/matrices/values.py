"""Matrices in a model, over whichever numbers its arithmetic has.

A vector is a column, and a row times a column is a plain number.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from rectoverso.algebra.sampling.arithmetic import (
    EXACT,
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
_MAX_ITERATIONS = 400
_SERIES = {
    "exp": (1, 1, 1, 1),
    "cos": (1, 0, -1, 0),
    "sin": (0, 1, 0, -1),
    "cosh": (1, 0, 1, 0),
    "sinh": (0, 1, 0, 1),
}
"""The derivatives at 0, which repeat."""


class Matrix(Value):
    def __init__(self, rows: Iterable[Iterable[Number]]) -> None:
        self.rows = [list(row) for row in rows]
        self.shape = len(self.rows), len(self.rows[0])

    def __str__(self) -> str:
        return "(" + "; ".join(" ".join(map(show, row)) for row in self.rows) + ")"

    def entries(self) -> list[Number]:
        return [entry for row in self.rows for entry in row]

    def with_entries(self, entries: list[Number]) -> Matrix:
        width = self.shape[1]
        return Matrix(entries[at : at + width] for at in range(0, len(entries), width))

    def map(self, change: Callable[[Number], Number]) -> Matrix:
        return Matrix(map(change, row) for row in self.rows)

    def converted(self, arithmetic: Arithmetic) -> Matrix:
        is_ready = arithmetic.is_quick and type(self.rows[0][0]) is float
        return self if is_ready else self.map(arithmetic.convert)

    @property
    def largest(self) -> Number:
        return max(map(abs, self.entries()))

    @property
    def negligible(self) -> Number:
        """What rounding may leave of a zero, beside the largest entry."""
        largest = self.largest
        if isinstance(largest, int | Fraction):
            return 0
        return largest * (1e-10 if isinstance(largest, float) else largest.context.eps**0.7)

    def _beside(self, other: Any) -> list[Number]:
        if not isinstance(other, Value) and (other == 0 or self.shape == (1, 1)):
            return [other] * (self.shape[0] * self.shape[1])
        if not isinstance(other, Matrix):
            raise Undefined
        if other.shape != self.shape:
            raise Mismatch("the two sides are not matrices of one shape")
        return other.entries()

    def paired_with(self, other: Any) -> list[tuple[Number, Number]]:
        pairs, noise = zip(self.entries(), self._beside(other), strict=True), self.negligible
        return [(a, a if abs(a - b) < noise else b) for a, b in pairs]

    def __add__(self, other: Any) -> Matrix:
        return self.with_entries(list(map(operator.add, self.entries(), self._beside(other))))

    __radd__ = __add__

    def __neg__(self) -> Matrix:
        return self.map(operator.neg)

    def __sub__(self, other: Any) -> Matrix:
        return self.__add__(-other)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Matrix):
            return Matrix([entry * other for entry in row] for row in self.rows)
        if self.shape[1] != other.shape[0]:
            raise Undefined
        columns = list(zip(*other.rows, strict=True))
        rows = [[sum(map(operator.mul, row, column)) for column in columns] for row in self.rows]
        return rows[0][0] if len(rows) == len(columns) == 1 else Matrix(rows)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __rtruediv__(self, other: Any) -> Matrix:
        raise Undefined

    def transposed(self) -> Matrix:
        return Matrix(zip(*self.rows, strict=True))

    def adjoint(self) -> Matrix:
        return self.transposed().map(lambda entry: entry.conjugate())

    def square(self) -> list[list[Number]]:
        if self.shape[0] != self.shape[1]:
            raise Undefined
        return self.rows

    def trace(self) -> Number:
        return sum(row[at] for at, row in enumerate(self.square()))

    def _reduced(self, beside: Matrix | None = None) -> tuple[list[list[Number]], list[int], Any]:
        """Gauss–Jordan: the rows, the columns of the pivots, and the pivots' signed product."""
        rows = [row + (beside.rows[at] if beside else []) for at, row in enumerate(self.rows)]
        columns: list[int] = []
        product: Number = 1
        negligible = self.negligible
        for column in range(self.shape[1]):
            top = len(columns)
            size, best = max(
                ((abs(rows[at][column]), at) for at in range(top, len(rows))), default=(0, 0)
            )
            if size > negligible:
                rows[top], rows[best] = rows[best], rows[top]
                pivot = rows[top][column]
                pivot = Fraction(pivot) if isinstance(pivot, int) else pivot
                product *= pivot if best == top else -pivot
                unit = [entry / pivot for entry in rows[top]]
                rows = [
                    [a - row[column] * b for a, b in zip(row, unit, strict=True)] for row in rows
                ]
                rows[top] = unit
                columns.append(column)
        return rows, columns, product

    def rank(self) -> int:
        return len(self._reduced()[1])

    def determinant(self) -> Number:
        _, columns, product = self._reduced()
        return product if len(columns) == len(self.square()) else 0 * self.rows[0][0]

    def inverse(self) -> Matrix:
        size = len(self.square())
        rows, columns, _ = self._reduced(identity(size))
        if len(columns) < size:
            raise ZeroDivisionError
        return Matrix(row[size:] for row in rows)

    def pseudoinverse(self) -> Matrix:
        """From the factors of full rank, which are the pivots' columns and the reduced rows."""
        rows, columns, _ = self._reduced()
        if not columns:
            return self.transposed()
        left = Matrix([row[at] for at in columns] for row in self.rows).adjoint()
        right = Matrix(rows[: len(columns)]).adjoint()
        return as_matrix(right * as_matrix(left * self * right).inverse() * left)

    def cofactors(self) -> Matrix:
        def cofactor(i: int, j: int) -> Number:
            rows = [row[:j] + row[j + 1 :] for row in self.rows[:i] + self.rows[i + 1 :]]
            return (-1) ** (i + j) * Matrix(rows).determinant() if rows else 1

        size = range(len(self.square()))
        return Matrix((cofactor(i, j) for j in size) for i in size)

    def raised(self, exponent: Any, arithmetic: Arithmetic) -> Matrix:
        if as_real(exponent) % 1:
            if exponent * 2 % 1:
                raise Undefined
            return self._root(arithmetic).raised(exponent * 2, arithmetic)
        if abs(exponent) > _MAX_POWER:
            raise Unsettled
        base = self.inverse() if exponent < 0 else self
        power = base if exponent else identity(len(self.square())) * arithmetic.number("1")
        for _ in range(abs(int(exponent)) - 1):
            power = as_matrix(power * base)
        return power

    def _root(self, arithmetic: Arithmetic) -> Matrix:
        """The iteration of Denman and Beavers, which settles for a positive definite matrix."""
        if arithmetic is not EXACT:
            root, inverse = self, identity(len(self.square())) * arithmetic.number("1")
            for _ in range(40):
                is_close = (root * root - self).largest < self.negligible
                root, inverse = (root + inverse.inverse()) * 0.5, (inverse + root.inverse()) * 0.5
                if is_close:
                    return as_matrix(root)
        raise Unsettled

    def applied(self, function: str, arithmetic: Arithmetic) -> Any:
        if function == "fabs":
            return self.norm("2", arithmetic) if 1 in self.shape else self.determinant()
        if 1 in self.shape or function in ("conj", "re", "im"):
            return self.map(arithmetic.function(function))
        if function == "sqrt":
            return self._root(arithmetic)
        if function not in _SERIES:
            raise Undefined
        total = term = self.raised(0, arithmetic)
        total *= _SERIES[function][0]
        for count in range(1, 0 if arithmetic is EXACT else _MAX_ITERATIONS):
            term = term * self / arithmetic.number(str(count))
            total += term * _SERIES[function][count % 4]
            if term.largest < arithmetic.noise * 1e-8:
                return as_matrix(total)
        raise Unsettled

    def norm(self, order: str, arithmetic: Arithmetic) -> Number:
        """Of order 1, 2, ∞ or F. But for F, that of a matrix is induced by that of vectors."""
        sizes = (self.transposed() if self.shape[0] == 1 else self).map(abs)
        if order in "1∞":
            return max(map(sum, (sizes.transposed() if order == "1" else sizes).rows))
        root = arithmetic.function("sqrt")
        if order == "F" or 1 in self.shape or not self.largest:
            return root(sum(size * size for size in sizes.entries()))
        # Squaring over and over leaves only the eigenspace of the largest singular value.
        gram = power = self.adjoint() * self
        for _ in range(24):
            power = power * power / power.largest**2
        return root(abs((gram * power).trace() / power.trace()))


def as_matrix(value: Any) -> Matrix:
    if isinstance(value, Matrix):
        return value
    if isinstance(value, Value):
        raise Undefined
    return Matrix([[value]])


def column(entries: Iterable[Number]) -> Matrix:
    return Matrix([entry] for entry in entries)


def identity(size: int) -> Matrix:
    return Matrix((int(i == j) for j in range(size)) for i in range(size))


def assembled(blocks: Iterable[Iterable[Any]]) -> Matrix:
    """One matrix from rows of blocks, each a matrix or a number."""
    bands = ([as_matrix(block).rows for block in band] for band in blocks)
    return Matrix(
        [entry for part in parts for entry in part]
        for band in bands
        for parts in zip(*band, strict=True)
    )
