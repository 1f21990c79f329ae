"""The value of each expression of linear algebra in a model."""

from collections.abc import Callable
from functools import partial
from operator import mul
from typing import Any

from rectoverso.algebra.extension import evaluation
from rectoverso.algebra.sampling import numerics
from rectoverso.algebra.sampling.arithmetic import Mismatch, Number, Undefined, Value, entries
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Model, computed
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.values import Matrix, as_matrix, assembled, column


def _of_matrices(kind: type[Expr]) -> Callable[[Callable[..., Any]], Any]:
    """A number counts as a matrix of one entry, on the way in and on the way out."""

    def register(compute: Callable[..., Any]) -> Callable[..., Any]:
        @computed(kind)
        def _(_: Evaluator, *values: Any) -> Any:
            result = compute(*map(as_matrix, values))
            is_number = isinstance(result, Matrix) and result.shape == (1, 1)
            return result.rows[0][0] if is_number else result

        return compute

    return register


_of_matrices(la.Transpose)(Matrix.transposed)
_of_matrices(la.Adjoint)(Matrix.adjoint)
_of_matrices(la.Pseudoinverse)(Matrix.pseudoinverse)
_of_matrices(la.Determinant)(Matrix.determinant)
_of_matrices(la.Trace)(Matrix.trace)
_of_matrices(la.Cofactors)(Matrix.cofactors)
_of_matrices(la.Stacked)(lambda matrix: column(matrix.transposed().entries()))
_of_matrices(la.Kronecker)(lambda a, b: assembled([b * entry for entry in row] for row in a.rows))
_of_matrices(la.Hadamard)(lambda a, b: a.with_entries(list(map(mul, a.entries(), b.entries()))))
computed(la.Rank)(lambda evaluator, a: evaluator.arithmetic.number(str(as_matrix(a).rank())))


@_of_matrices(la.Inner)
def _inner(left: Matrix, right: Matrix) -> Number:
    return sum(a.conjugate() * b for a, b in zip(left.entries(), right.entries(), strict=False))


@_of_matrices(la.Cross)
def _cross(left: Matrix, right: Matrix) -> Matrix:
    a, b = left.entries(), right.entries()
    return left.with_entries([a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)])


@_of_matrices(la.Diagonal)
def _diagonal(matrix: Matrix) -> Matrix:
    if 1 not in matrix.shape:
        return column(row[at] for at, row in enumerate(matrix.square()))
    values = matrix.entries()
    return Matrix((value * (i == j) for j in range(len(values))) for i, value in enumerate(values))


@computed(la.Entry)
def _entry(evaluator: Evaluator, value: Any, *indices: Number) -> Number:
    found = as_matrix(value).rows if len(indices) > 1 else entries(value)
    for index in map(evaluator.index, indices):
        if not 0 < index <= len(found):
            raise Undefined
        found = found[index - 1]
    return found


@evaluation(la.Norm)
def _norm(evaluator: Evaluator, node: Expr, operand: Compiled) -> Compiled:
    return lambda model: as_matrix(operand(model)).norm(node.name or "2", evaluator.arithmetic)


@evaluation(la.Grid)
def _grid(_: Evaluator, node: Expr, *cells: Compiled) -> Compiled:
    starts = range(0, len(cells), width := int(node.name))

    def value(model: Model) -> Matrix:
        values = [cell(model) for cell in cells]
        build = assembled if any(isinstance(cell, Value) for cell in values) else Matrix
        return build(values[at : at + width] for at in starts)

    return value


@evaluation(la.Filled)
def _filled(evaluator: Evaluator, node: Expr, height: Compiled, width: Compiled) -> Compiled:
    off, on = (
        evaluator.arithmetic.number(digit)
        for digit in ("01" if node.name == "I" else node.name * 2)
    )

    def value(model: Model) -> Matrix:
        rows, columns = (range(evaluator.index(size(model))) for size in (height, width))
        evaluator.spend(len(rows) * len(columns))
        if not rows or not columns:
            raise Undefined
        return Matrix([on if i == j else off for j in columns] for i in rows)

    return value


@evaluation(la.Gradient)
def _gradient(
    evaluator: Evaluator, node: la.Gradient, body: Compiled, point: Compiled, _: Any
) -> Compiled:
    over = evaluator.bind(node, body)

    def value(model: Model) -> Matrix:
        f, start = over(model), as_matrix(point(model))
        values = start.entries()

        def moved(at: int, entry: Number) -> Any:
            return f(start.with_entries([*values[:at], entry, *values[at + 1 :]]))

        slopes = [
            numerics.derivative(partial(moved, at), entry, 1, evaluator.arithmetic)
            for at, entry in enumerate(values)
        ]
        is_number = not isinstance(slopes[0], Value)
        return start.with_entries(slopes) if is_number else Matrix(map(entries, slopes))

    return value


@evaluation(la.Misfit)
def _misfit(_: Evaluator, node: Expr, *__: Compiled) -> Compiled:
    def value(_: Model) -> Any:
        raise Mismatch(node.name)

    return value
