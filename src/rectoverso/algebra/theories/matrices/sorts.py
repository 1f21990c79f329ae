"""What the names of linear algebra range over: sizes, indices, and matrices with a structure."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from rectoverso.algebra.resolve.goal import Sort
from rectoverso.algebra.resolve.sorts import Integer
from rectoverso.algebra.sampling.arithmetic import Arithmetic, Number, Unsettled
from rectoverso.algebra.sampling.models import Draw, Region, StandIn
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.values import Matrix, as_matrix, identity

_MAX_SIZE = 16
_TENTHS = [count / 10 for count in range(-29, 30) if count % 5]
_OF_RANK = (la.Rank, la.Pseudoinverse)
"""What random matrices say little of, since they all have full rank."""


class Size(Integer):
    """Sizes differ if they can, since square matrices hide a missing transpose."""

    label = ""

    def candidates(self, draw: Draw) -> Iterator[Any]:
        sizes = [3.0, 2.0, 4.0]
        if draw.region is not Region.SMALL:
            draw.random.shuffle(sizes)
        taken = [draw.model[name] for name in draw.model if isinstance(draw.goal.sorts[name], Size)]
        return iter(sorted([*sizes, 5.0], key=taken.count))


class Index(Integer):
    """Up to its one argument."""

    def candidates(self, draw: Draw) -> Iterator[Any]:
        size = int(draw.value(self.args[0]))
        return map(float, draw.random.sample(range(1, size + 1), size))


class Array(Sort):
    """Rows, columns, and any name that it commutes with or is orthogonal to.

    Named by its structure: a key of `STRUCTURES`, if it has one.
    """

    is_opaque = True

    def shape(self, draw: Draw) -> tuple[int, int]:
        rows, columns = (int(draw.value(size)) for size in self.args[:2])
        if not 0 < min(rows, columns) <= max(rows, columns) <= _MAX_SIZE:
            raise Unsettled
        return rows, columns

    def candidates(self, draw: Draw) -> Iterator[Any]:
        shape, others = self.shape(draw), list(map(draw.value, self.args[2:]))
        for _ in range(12):
            matrix = STRUCTURES[self.name](draw, *shape, *others)
            if matrix and matrix.largest:
                yield matrix.map(_tidied)


class AnyMatrix(Array):
    label = "matrices"


class AnyVector(Array):
    label = "vectors"


class Field(StandIn):
    """A function whose values are matrices: an unknown function for each entry."""

    def __init__(self, functions: Matrix) -> None:
        self.functions, self.level = functions, functions.rows[0][0].level

    def __call__(self, arithmetic: Arithmetic, arguments: list[Number]) -> Matrix:
        return self.functions.map(lambda function: function(arithmetic, arguments))

    def waves(self, arithmetic: Arithmetic, arguments: list[Number], order: int = 0) -> Matrix:
        return self.functions.map(lambda function: function.waves(arithmetic, arguments, order))

    def __str__(self) -> str:
        return "a table of smooth functions"


class AnyField(Array):
    label = "any"

    def candidates(self, draw: Draw) -> Iterator[Any]:
        rows, columns = self.shape(draw)
        entries = [[draw.function(is_positive=False) for _ in range(columns)] for _ in range(rows)]
        yield Field(Matrix(entries))


def _tidied(entry: Number) -> Number:
    """As the short decimal that it stands for, since it is also read with many more digits."""
    return round(entry, 9) if isinstance(entry, float) else entry


def _random(draw: Draw, rows: int, columns: int) -> Matrix:
    pool = _TENTHS if draw.region.is_generic else (-2.0, -1.0, 0.0, 1.0, 1.0, 2.0, 3.0)
    return Matrix(draw.random.choices(pool, k=columns) for _ in range(rows))


def _whole(draw: Draw, rows: int, columns: int) -> Matrix:
    """In fractions, for the structures that no decimals have."""
    return _random(draw, rows, columns).map(lambda entry: Fraction(round(entry * 2)))


def _any(draw: Draw, rows: int, columns: int) -> Matrix:
    if not draw.region.is_generic and draw.goal.has(*_OF_RANK) and min(rows, columns) > 1:
        rank = draw.random.randrange(1, min(rows, columns))
        return as_matrix(_random(draw, rows, rank) * _random(draw, rank, columns))
    return _random(draw, rows, columns)


def _complex(draw: Draw, rows: int, columns: int) -> Matrix:
    return _any(draw, rows, columns).map(lambda entry: complex(entry, draw.random.choice(_TENTHS)))


def _invertible(draw: Draw, rows: int, columns: int) -> Matrix | None:
    matrix = _random(draw, rows, columns)
    return matrix if matrix.rank() == min(rows, columns) else None


def _mirrored(draw: Draw, size: int, sign: int) -> Matrix:
    matrix = _random(draw, size, size)
    return as_matrix(matrix + matrix.transposed() * sign)


def _semidefinite(draw: Draw, size: int, _: int) -> Matrix:
    root = _random(draw, size, size if draw.region.is_generic else max(size - 1, 1))
    return as_matrix(root * root.transposed())


def _diagonal(draw: Draw, size: int, _: int) -> Matrix:
    rows = _random(draw, size, size).rows
    return Matrix(
        (entry * (i == j) + 0.0 for j, entry in enumerate(row)) for i, row in enumerate(rows)
    )


def _orthogonal(draw: Draw, rows: int, columns: int) -> Matrix | None:
    """Orthonormal columns, from a product of reflections."""
    product = identity(rows) * Fraction(1)
    for _ in range(draw.random.choice((2, 3))):
        normal = _whole(draw, rows, 1)
        if normal.largest:
            product -= product * normal * normal.transposed() * 2 / (normal.transposed() * normal)
    return Matrix(row[:columns] for row in product.rows) if rows >= columns else None


def _idempotent(draw: Draw, size: int, *, is_symmetric: bool) -> Matrix | None:
    image = _whole(draw, size, draw.random.randint(1, max(size - 1, 1)))
    along = (image if is_symmetric else _whole(draw, *image.shape)).transposed()
    middle = as_matrix(along * image)
    return as_matrix(image * middle.inverse() * along) if middle.determinant() else None


def _commuting(draw: Draw, size: int, _: int, other: Matrix) -> Matrix:
    a, b = _whole(draw, 1, 2).entries()
    return as_matrix(identity(size) * a + other * b + other * other)


def _perpendicular(draw: Draw, rows: int, columns: int, other: Matrix) -> Matrix:
    vector = _whole(draw, rows, columns)
    own, shared = (
        sum(map(lambda a, b: a * b, other.entries(), v.entries())) for v in (other, vector)
    )
    return as_matrix(vector * own - other * shared)


STRUCTURES: dict[str, Callable[..., Matrix | None]] = {
    "": _any,
    "complex": _complex,
    "invertible": _invertible,
    "symmetric": lambda draw, size, _: _mirrored(draw, size, 1),
    "skew": lambda draw, size, _: _mirrored(draw, size, -1),
    "semidefinite": _semidefinite,
    "definite": lambda draw, size, _: _semidefinite(draw, size, size) + identity(size),
    "diagonal": _diagonal,
    "orthogonal": _orthogonal,
    "idempotent": lambda draw, size, _: _idempotent(draw, size, is_symmetric=False),
    "projector": lambda draw, size, _: _idempotent(draw, size, is_symmetric=True),
    "commuting": _commuting,
    "perpendicular": _perpendicular,
}
