"""Matrices for sympy: by their entries where sizes are numbers, and else as symbols."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from rectoverso.algebra.extension import translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.sorts import Array, Index, Size

if TYPE_CHECKING:
    from rectoverso.algebra.proof import Term
    from rectoverso.algebra.proof.translator import Translator

_SYMMETRIC = ("symmetric", "definite", "semidefinite", "diagonal", "projector")
_MAX_ENTRIES = 4
"""Of a matrix of symbols that sympy takes entry by entry. Vectors have any length."""


def _is_explicit(to: Translator) -> bool:
    arrays = (sort for sort in to.goal.sorts.values() if isinstance(sort, Array))
    return not any(isinstance(sort, Size) for sort in to.goal.sorts.values()) and all(
        ex.ONE in sort.args or int(to.translate(ex.Mul(*sort.args[:2]))) <= _MAX_ENTRIES
        for sort in arrays
    )


@translation(Size, Index)
def _size(to: Translator, _: Expr, name: str) -> Term:
    return to.sympy.Symbol(name, integer=True, positive=True)


@translation(Array)
def _array(to: Translator, sort: Array, name: str) -> Term:
    if sort.name == "complex":
        raise Declined("sympy is told only of real matrices")
    sympy, shape = to.sympy, to.arguments(sort)[:2]
    if _is_explicit(to):
        order = sorted if sort.name in _SYMMETRIC else list
        return sympy.ImmutableMatrix(
            *shape, lambda *at: sympy.Symbol(f"{name}{order(at)}", real=True)
        )
    to.reductions[Array] = partial(_reduced, to)
    return sympy.MatrixSymbol(name, *shape)


def _reduced(to: Translator, difference: Term) -> Term:
    """0 if the difference expands to it, with each trace in its first rotation."""
    sympy = to.sympy
    known = {}
    for name, sort in to.goal.sorts.items():
        if isinstance(sort, Array) and name in to.symbols:
            matrix = to.symbols[name]
            if sort.name in (*_SYMMETRIC, "skew"):
                known[matrix.T] = -matrix if sort.name == "skew" else matrix
            elif sort.name == "orthogonal" and matrix.is_square:
                known[matrix.T] = matrix.I

    def expanded(term: Term) -> Term:
        for _ in range(2):
            term = term.doit().subs(known).doit().expand()
        return term

    def rotated(product: Term) -> Term:
        forms = map(sympy.MatMul.make_args, (product, expanded(product.T)))
        turns = (
            expanded(sympy.Trace(sympy.MatMul(*factors[at:], *factors[:at])))
            for factors in forms
            for at in range(len(factors))
        )
        return min(turns, key=lambda turn: (len(str(turn)), str(turn)))

    difference = expanded(expanded(difference).replace(sympy.Trace, rotated))
    if difference == 0 or getattr(difference, "is_ZeroMatrix", False):
        return sympy.S.Zero
    raise Declined("the sides do not expand alike")


@translation(la.Grid)
def _grid(to: Translator, node: la.Grid) -> Term:
    rows = [[to.translate(cell) for cell in row] for row in node.rows]
    if not any(cell.is_Matrix for row in rows for cell in row):
        return to.sympy.ImmutableMatrix(rows)
    if not _is_explicit(to):
        raise Declined("sympy is not told of blocks")
    return to.sympy.ImmutableMatrix(
        to.sympy.BlockMatrix([[_matrix(to, c) for c in row] for row in rows])
    )


def _matrix(to: Translator, term: Term) -> Term:
    return term if term.is_Matrix else to.sympy.ImmutableMatrix([term])


@translation(la.Filled)
def _filled(to: Translator, node: Expr) -> Term:
    sympy, (rows, columns) = to.sympy, to.arguments(node)
    kind = sympy.ZeroMatrix if node.name == "0" else sympy.OneMatrix
    filled = sympy.Identity(rows) if node.name == "I" else kind(rows, columns)
    return filled.as_explicit() if _is_explicit(to) else filled


def _inner(to: Translator, left: Term, right: Term) -> Term:
    if not (left.is_Matrix and right.is_Matrix):
        raise Declined("sympy has made a number of a vector")
    return to.sympy.trace((left.H if _is_explicit(to) else left.T) * right)


@translation(la.Norm)
def _norm(to: Translator, node: la.Norm) -> Term:
    matrix = to.translate(node.operand)
    if not matrix.is_Matrix:
        return abs(matrix)
    if node.name == "F" or (1 in matrix.shape and node.name in ("", "2")):
        return to.sympy.sqrt(_inner(to, matrix, matrix))
    if not _is_explicit(to):
        raise Declined("sympy is not told of this norm")
    return (matrix.T if matrix.rows == 1 else matrix).norm(
        to.sympy.oo if node.name == "∞" else int(node.name or 2)
    )


@translation(la.Gradient)
def _gradient(to: Translator, node: la.Gradient) -> Term:
    point = to.translate(node.point)
    if not isinstance(node.point, ex.Symbol) or to.goal.sorts.get(node.point.name, Array()).name:
        raise Declined("sympy differentiates only at a matrix without a structure")
    body = to.under(node.name, point, node.body)
    if not _is_explicit(to):
        slope = body.doit().diff(point)
        if not isinstance(slope, to.sympy.MatrixExpr):
            raise Declined("sympy did not find the derivative")
        return slope
    if not body.is_Matrix:
        return point.applyfunc(body.diff)
    return to.sympy.ImmutableMatrix([list(body.diff(entry)) for entry in point])


@translation(la.OfMatrix)
def _function(to: Translator, node: Expr) -> Term:
    if node.name != "exp" or not _is_explicit(to):
        raise Declined("sympy is not told what this does to a matrix")
    return to.translate(node.args[0]).exp()


def _of_entries(method: str) -> Any:
    def rule(to: Translator, node: Expr) -> Term:
        if not _is_explicit(to):
            raise Declined("sympy needs the entries for this")
        first, *others = (_matrix(to, term) for term in to.arguments(node))
        if method == "rank" and first.free_symbols:
            raise Declined("sympy takes symbols to be generic")
        return to.sympy.sympify(getattr(first, method)(*others))

    return rule


for _kind, _method in {
    la.Adjoint: "adjoint",
    la.Cofactors: "cofactor_matrix",
    la.Cross: "cross",
    la.Hadamard: "multiply_elementwise",
    la.Rank: "rank",
    la.Stacked: "vec",
}.items():
    translation(_kind)(_of_entries(_method))
translation(la.Transpose)(lambda to, node: to.translate(node.operand).T)
translation(la.Determinant)(lambda to, node: to.sympy.det(to.translate(node.operand)))
translation(la.Trace)(lambda to, node: to.sympy.trace(to.translate(node.operand)))
translation(la.Inner)(lambda to, node: _inner(to, *to.arguments(node)))
