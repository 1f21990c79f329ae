"""Matrices that are written out, and the letters that may stand for one."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from rectoverso.algebra import extension
from rectoverso.algebra.extension import Stage, evaluation, rewriting, translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.sampling.arithmetic import Undefined, Value
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Model, computed
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, ZERO, Expr, Item, Named, Symbol
from rectoverso.algebra.syntax.lexemes import WORD
from rectoverso.algebra.syntax.read_functions import environment
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import Member
from rectoverso.algebra.theories.matrices.values import Matrix

MAX_ROWS = 6
_ENVIRONMENTS = ("matrix", "pmatrix", "bmatrix", "vmatrix", "smallmatrix", "array")
_TRANSPOSES = (["T"], [r"\top"], [r"\intercal"], [WORD + "t"])


class Grid(Named):
    """A matrix by its entries, named by its width."""


class Transpose(Expr):
    template = r"({0})^\top"


class Determinant(Expr):
    template = r"\det({0})"
    is_operator = True


class Trace(Expr):
    template = r"\operatorname{{tr}}({0})"
    is_operator = True


@extension.operand(r"\begin")
def _grid(reader: Reader) -> Expr | None:
    name, rows = environment(reader)
    if name not in _ENVIRONMENTS:
        return None
    if len({len(row) for row in rows}) != 1 or max(len(rows), len(rows[0])) > MAX_ROWS:
        raise Declined("the matrix is ragged or too large")
    is_alone = not all(r"\begin" in side for side in reader.notation.around)
    if (len(rows), len(rows[0])) == (2, 1) and is_alone:
        reader.doubt("a column of two may be a binomial coefficient")
    grid = Grid(str(len(rows[0])), *(reader.read(cell) for row in rows for cell in row))
    return Determinant(grid) if name == "vmatrix" else grid


@extension.operand(r"\det", r"\tr")
def _of_matrix(reader: Reader) -> Expr:
    return (Determinant if reader.take() == r"\det" else Trace)(reader.operand())


@extension.superscript()
def _transpose(_: Reader, base: Expr, exponent: list[str]) -> Expr | None:
    return Transpose(base) if exponent in _TRANSPOSES and type(base) is not ex.Constant else None


@rewriting((Stage.NOTATION, Grid))
def _with_identities(goal: Goal) -> Goal:
    widths = {int(grid.name) for grid in ex.find(Grid, *goal.sides)} - {1}
    if len(widths) != 1:
        return goal
    size = range(min(widths))
    identity = Grid(str(len(size)), *(ONE if i == j else ZERO for i in size for j in size))

    def rule(node: Expr) -> Expr:
        return identity if isinstance(node, Symbol | Item) and ex.family(node.name) == "I" else node

    return goal.map_sides(lambda side: ex.rewrite(side, rule))


@rewriting(Stage.MODELS)
def _with_possible_matrices(goal: Goal) -> Goal:
    """Letters are sampled as numbers, which says little if they are matrices."""
    names = ex.free(*goal.sides)
    said = [f for f in goal.conditions if type(f) is Member or f.name in ("matrix", "vector")]
    is_styled = any(_is_bold(name) for name in names - goal.sorts.keys())
    operands = (
        op.args[0] for op in ex.walk(*goal.sides) if type(op) in (Transpose, Determinant, Trace)
    )
    is_abstract = any(not ex.contains(operand, Grid) for operand in operands)
    if (
        is_styled
        or is_abstract
        or any(isinstance(f, Described | Member) and f.free & names for f in said)
    ):
        raise Declined("vectors and matrices are only understood when written out")
    capitals = {name for name in names - goal.declared - goal.sorts.keys() if name[0].isupper()}
    if not capitals:
        return goal
    for node in ex.walk(*goal.sides):
        if isinstance(node, ex.Div):
            capitals -= node.denominator.free
        elif type(node) is ex.Call:
            capitals -= ex.free(*node.args)
        elif isinstance(node, ex.Cases) or (
            type(node) is ex.Function and node.name not in ("exp", "fabs")
        ):
            capitals -= node.free
    bars = ex.free(*(node for node in ex.find(ex.Function, *goal.sides) if node.name == "fabs"))
    has_grid = any(ex.contains(side, Grid) for side in goal.sides)
    if (
        capitals & bars
        or any(name.startswith("I_") for name in capitals)
        or (capitals and has_grid)
    ):
        goal = goal.doubting("its capitals may be matrices")
    if goal.sign == "=" and (len(capitals) > 1 or any(map(ex.is_function, capitals))):
        listed = ", ".join(sorted(name.replace("·", "t") for name in capitals))
        advice = rf"if they are numbers, write `{listed} \in \R` under `given:`"
        return goal.unprovable(f"it holds for numbers, but {listed} may be matrices: {advice}")
    return goal


def _is_bold(name: str) -> bool:
    style = unicodedata.name(name[0])
    return ("BOLD" in style and "SCRIPT" not in style) or "\u20d7" in name


@extension.editing(Grid)
def _other_entries(node: Grid) -> Iterator[Expr]:
    for at, entry in enumerate(node.args):
        for other in (ZERO, ONE, entry.args[0] if isinstance(entry, ex.Neg) else ex.Neg(entry)):
            yield node.with_args(*node.args[:at], other, *node.args[at + 1 :])


@evaluation(Grid)
def _matrix(_: Evaluator, node: Expr, *entries: Compiled) -> Compiled:
    starts = range(0, len(entries), width := int(node.name))

    def value(model: Model) -> Matrix:
        values = [entry(model) for entry in entries]
        if any(isinstance(entry, Value) for entry in values):
            raise Undefined
        return Matrix(values[at : at + width] for at in starts)

    return value


def _checked(value: Any) -> Matrix:
    if not isinstance(value, Matrix):
        raise Undefined
    return value


computed(Transpose)(lambda _, matrix: _checked(matrix).transposed())
computed(Determinant)(lambda _, matrix: _checked(matrix).determinant())
computed(Trace)(lambda _, matrix: sum(row[i] for i, row in enumerate(_checked(matrix).square())))
translation(Grid)(
    lambda to, node: to.sympy.ImmutableMatrix(to.arguments(node)).reshape(
        len(node.args) // int(node.name), int(node.name)
    )
)
translation(Transpose)(lambda to, node: to.translate(node.args[0]).T)
translation(Determinant)(lambda to, node: to.translate(node.args[0]).det())
translation(Trace)(lambda to, node: to.translate(node.args[0]).trace())
