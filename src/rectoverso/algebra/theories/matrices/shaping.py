"""The shape of each kind of expression, from those of its arguments."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, TWO, ZERO, Expr, Number
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.notation import Filled, Transpose
from rectoverso.algebra.theories.matrices.shapes import (
    SCALAR,
    Conflict,
    Inference,
    Typed,
    is_vector,
    length,
    rebuilt,
    shaping,
    turned_like,
)
from rectoverso.algebra.theories.probability.notation import Expectation, Outer


def _nonscalar(part: Typed) -> None:
    if part.shape == SCALAR and not ex.contains(part.node, la.Linear):
        raise Conflict(part)


def _scalar(*parts: Typed) -> None:
    for part in parts:
        if part.shape != SCALAR:
            raise Conflict(part)


def _combined(kind: type[Expr], *sizes: Expr) -> Expr:
    sizes = tuple(size for size in sizes if size != ONE or kind is ex.Add) or (ONE,)
    if all(isinstance(size, Number) for size in sizes):
        values = [int(size.name) for size in sizes]
        return Number(str(sum(values) if kind is ex.Add else reduce(int.__mul__, values)))
    return kind(*sizes) if len(sizes) > 1 else sizes[0]


@shaping(ex.Call)
def _call(to: Inference, node: ex.Call, *arguments: Typed) -> Typed:
    return Typed(rebuilt(node, *arguments), to.shape_of(node.key))


@shaping(ex.Add, ex.Neg, ex.PlusMinus)
def _sum(to: Inference, node: Expr, *terms: Typed) -> Typed:
    return Typed(rebuilt(node, *terms), to.alike(*terms))


@shaping(ex.Cases)
def _cases(to: Inference, node: Expr, *parts: Typed) -> Typed:
    return Typed(rebuilt(node, *parts), to.alike(*parts[::2]))


@shaping(ex.Compare)
def _comparison(to: Inference, node: Expr, left: Typed, right: Typed) -> Typed:
    if node.name not in "=≠":
        _scalar(left, right)
    return Typed(node.with_args(*to.sides(left, right)), SCALAR)


@shaping(ex.Mul)
def _product(to: Inference, _: Any, *factors: Typed) -> Typed:
    nodes: list[Expr] = []
    shape, last = SCALAR, factors[0]
    for factor in factors:
        nodes.append(factor.node)
        if factor.shape == SCALAR:
            continue
        if shape == SCALAR:
            shape = factor.shape
        elif not to.unify(shape[1], factor.shape[0]):
            # Two columns side by side may be an inner product, and two tables permutations.
            are_columns = shape[1] == ONE == factor.shape[1]
            are_tables = all(isinstance(part.node, la.Grid) for part in (last, factor))
            raise Conflict(last, factor, is_slip=not are_columns and not are_tables)
        elif (shape := (shape[0], factor.shape[1])) == SCALAR:
            nodes = [la.Trace(ex.Mul(*nodes), name=la.UNWRITTEN)]  # so that sympy too has a number
        last = factor
    return Typed(ex.mul(*nodes), shape)


@shaping(ex.Div)
def _quotient(_: Inference, node: Expr, above: Typed, below: Typed) -> Typed:
    _scalar(below)
    return Typed(rebuilt(node, above, below), above.shape)


@shaping(ex.Power)
def _power(to: Inference, node: Expr, base: Typed, exponent: Typed) -> Typed:
    if base.node == ex.E and exponent.shape != SCALAR:
        return _function(to, ex.Function("exp"), exponent)
    _scalar(exponent)
    if is_vector(base) and exponent.node == TWO and all(map(la.is_styled, base.node.free)):
        return Typed(la.Inner(base.node, base.node), SCALAR)
    if base.shape != SCALAR:
        to.square(base)
        to.exponents |= exponent.node.free
        if ex.contains(exponent.node, ex.Div):
            to.rooted.add(la.key(base.node))
    return Typed(rebuilt(node, base, exponent), base.shape)


@shaping(ex.Function)
def _function(to: Inference, node: Expr, first: Typed, *others: Typed) -> Typed:
    if first.shape == SCALAR or others:
        _scalar(first, *others)
    elif node.name == "fabs":
        measure = la.Norm if is_vector(first) else la.Determinant
        return _rule(measure)(to, measure(), first)
    elif node.name not in ("conj", "re", "im"):
        if node.name not in ("exp", "sin", "cos", "sinh", "cosh", "sqrt") or is_vector(first):
            raise Conflict(first)
        to.square(first)
        to.rooted |= {la.key(first.node)} if node.name == "sqrt" else set()
    if first.shape != SCALAR:
        return Typed(la.OfMatrix(node.name, first.node), first.shape)
    return Typed(rebuilt(node, first, *others), SCALAR)


def _rule(kind: type) -> Callable[..., Typed]:
    return shaping[kind][-1]


@shaping(ex.Sum, ex.Product)
def _series(
    to: Inference, node: ex.Ranged, body: Typed, low: Typed, high: Typed, *others: Typed
) -> Typed:
    if isinstance(node, ex.Product) and body.shape != SCALAR:
        to.square(body)
    if (size := to.indices.pop(node.name, None)) and not high.node.args:
        # A sum without bounds has been given n for one.
        is_tied = high.node.name not in to.indices and to.unify(size, high.node)
        if not is_tied and high.node == ex.Symbol("n"):
            high = Typed(size, SCALAR)
    return Typed(rebuilt(node, body, low, high, *others), body.shape)


@shaping(ex.Derivative)
def _derivative(
    to: Inference, node: ex.Derivative, body: Typed, point: Typed, order: Typed
) -> Typed:
    is_nabla = isinstance(node, la.Gradient)
    if point.shape == SCALAR:
        if is_nabla and point.node.free:
            raise Conflict(point)
        return Typed(ex.Derivative(node.name, body.node, point.node, order.node), body.shape)
    if order.node != ONE or not (body.shape == SCALAR or (is_vector(body) and is_vector(point))):
        raise Conflict(body, point)
    gradient = la.Gradient(node.name, body.node, point.node, ONE)
    shape = point.shape if body.shape == SCALAR else (length(point), length(body))
    if is_nabla and body.shape == SCALAR:
        return Typed(gradient, shape)
    if not ex.contains(body.node, la.Gradient):
        to.layouts.add(to.by_rows)
    return Typed(Transpose(gradient), shape[::-1]) if to.by_rows else Typed(gradient, shape)


@shaping(Filled)
def _filled(to: Inference, node: Expr, *sizes: Typed) -> Typed:
    rows = sizes[0].node if sizes else to.unknown()
    shape = rows, sizes[1].node if sizes[1:] else rows if node.name == "I" else ONE
    return Typed(node.with_args(*shape), shape)


@shaping(la.Grid)
def _grid(to: Inference, node: la.Grid, *cells: Typed) -> Typed:
    width = int(node.name)
    if all(cell.shape == SCALAR for cell in cells):
        return Typed(rebuilt(node, *cells), (Number(str(len(cells) // width)), Number(node.name)))
    if isinstance(node, la.Coordinates):
        _scalar(*cells)
    heights: dict[int, Typed] = {}
    widths: dict[int, Typed] = {}
    for at, cell in enumerate(cells):
        for axis, (firsts, line) in enumerate(
            zip((heights, widths), divmod(at, width), strict=True)
        ):
            first = cell if cell.node == ZERO else firsts.setdefault(line, cell)
            if not to.unify(first.shape[axis], cell.shape[axis]):
                raise Conflict(first, cell)
    rows = [
        heights[i].shape[0] if i in heights else to.unknown() for i in range(len(cells) // width)
    ]
    columns = [widths[j].shape[1] if j in widths else to.unknown() for j in range(width)]
    blocks = (
        Filled(rows[at // width], columns[at % width], name="0") if cell.node == ZERO else cell.node
        for at, cell in enumerate(cells)
    )
    return Typed(node.with_args(*blocks), (_combined(ex.Add, *rows), _combined(ex.Add, *columns)))


@shaping(la.Marked)
def _marked(_: Inference, node: Expr, operand: Typed) -> Typed:
    _nonscalar(operand)
    if operand.shape == SCALAR and isinstance(node, Transpose):
        return operand
    return Typed(rebuilt(node, operand), operand.shape[::-1])


@shaping(la.Determinant, la.Trace, la.Cofactors)
def _of_a_square(to: Inference, node: Expr, operand: Typed) -> Typed:
    _nonscalar(operand)
    if operand.shape == SCALAR:
        return operand
    to.square(operand)
    return Typed(
        rebuilt(node, operand), operand.shape if isinstance(node, la.Cofactors) else SCALAR
    )


@shaping(la.Norm, la.Rank)
def _measure(_: Inference, node: Expr, operand: Typed) -> Typed:
    _nonscalar(operand)
    return Typed(rebuilt(node, operand), SCALAR)


@shaping(la.Stacked)
def _stacked(_: Inference, node: Expr, operand: Typed) -> Typed:
    _nonscalar(operand)
    return Typed(rebuilt(node, operand), (_combined(ex.Mul, *operand.shape[::-1]), ONE))


@shaping(la.Diagonal)
def _diagonal(to: Inference, node: Expr, operand: Typed) -> Typed:
    shape = (length(operand),) * 2 if is_vector(operand) else (to.square(operand), ONE)
    return Typed(rebuilt(node, operand), shape)


@shaping(la.Inner, la.Cross, la.Hadamard)
def _pairwise(to: Inference, node: Expr, left: Typed, right: Typed) -> Typed:
    if is_vector(left) and is_vector(right):
        right = turned_like(right, left)
    shape = to.alike(left, right)
    if shape == SCALAR or (
        isinstance(node, la.Cross) and not (is_vector(left) and to.unify(length(left), Number("3")))
    ):
        raise Conflict(left, right)
    return Typed(rebuilt(node, left, right), SCALAR if isinstance(node, la.Inner) else shape)


@shaping(la.Times)
def _times(to: Inference, node: Expr, left: Typed, right: Typed) -> Typed:
    if is_vector(left) and is_vector(right) and left.shape.index(ONE) == right.shape.index(ONE):
        return _pairwise(to, la.Inner() if node.name == "·" else la.Cross(), left, right)
    if node.name == "∧":
        raise Conflict(left, right)
    return _product(to, node, left, right)


@shaping(la.Kronecker)
def _kronecker(_: Inference, node: Expr, left: Typed, right: Typed) -> Typed:
    _nonscalar(left)
    _nonscalar(right)
    rows, columns = (_combined(ex.Mul, *pair) for pair in zip(left.shape, right.shape, strict=True))
    return Typed(rebuilt(node, left, right), (rows, columns))


@shaping(la.Entry)
def _entry(to: Inference, node: Expr, matrix: Typed, *indices: Typed) -> Typed:
    sizes = [size for size in matrix.shape if size != ONE]
    if len(sizes) != len(indices):
        raise Conflict(matrix)
    for index, size in zip(indices, sizes, strict=True):
        name = index.node.name
        if isinstance(index.node, ex.Symbol) and not to.unify(
            to.indices.setdefault(name, size), size
        ):
            raise Declined(f"{name} runs over two sizes in {tex(node)}")
    return Typed(rebuilt(node, matrix, *indices), SCALAR)


@shaping(Expectation)
def _mean(_: Inference, node: Expr, body: Typed, given: Typed) -> Typed:
    return Typed(rebuilt(node, body, given), body.shape)


@shaping(la.NormalMean)
def _normal_mean(to: Inference, node: Expr, body: Typed, mean: Typed, spread: Typed) -> Typed:
    if mean.shape[1] != ONE or not to.unify(mean.shape[0], to.square(spread)):
        raise Conflict(mean, spread)
    return Typed(rebuilt(node, body, mean, spread), body.shape)


@shaping(Outer)
def _outer(_: Inference, node: Expr, left: Typed, right: Typed) -> Typed:
    if left.shape[1] != ONE or right.shape[1] != ONE:
        raise Conflict(left, right)
    return Typed(rebuilt(node, left, right), (left.shape[0], right.shape[0]))
