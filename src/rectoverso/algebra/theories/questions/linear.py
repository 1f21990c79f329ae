"""What words ask of a matrix or of vectors that are written out."""

from collections.abc import Callable
from functools import partial

from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, TWO, ZERO, Compare, Expr, Function, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.matrices.notation import Determinant, Grid, Rank, Trace, Transpose
from rectoverso.algebra.theories.questions.calculations import Operands, calculation
from rectoverso.algebra.theories.questions.question import require
from rectoverso.algebra.theories.questions.task import Check

_FAR = ex.Number("1000000")


class Inverse(ex.Binder):
    """Of its body as a function. Then come that function's variable, and the answer's."""


def _of_matrix(name: str, operation: Callable[[Expr], Expr], given: Operands) -> Check:
    require(not given.question.domain)
    if ex.contains(given.expanded, Grid):
        if name == "rank" and given.expanded.free:
            given.work.reader.doubt("the rank may be meant for most values of the letters")
        return given.equals(operation(given.body), f"the {name} of the matrix")
    require(_is_compound(given.expanded))
    return given.equals(operation(given.body))._replace(standing="first")


def _is_compound(matrix: Expr) -> bool:
    """Such as AB. Of a lone Q, a card may know that it is orthogonal."""
    return not isinstance(matrix, Symbol) and any(map(str.isupper, ex.variables(matrix)))


for _task, _operation, _label in (
    ("determinant", Determinant, r"\\det.*|\|.\||[ΔD]"),
    ("rank", Rank, r"\\?(r|rg|rk|[rR]an[gk]o?)(\(.*\)|.)?"),
    ("trace", Trace, r"(\\tr|[sS]pur).*"),
    ("transpose", Transpose, r".\^.*|.*\^t.|\(.*\)\^([Tt]|\\top)"),
):
    calculation(_task, label=_label)(partial(_of_matrix, _task, _operation))


@calculation("inverse", label=r".*\^-1(\(.\)|:.)?")
def _inverse(given: Operands) -> Check:
    """Of a matrix, of a number, or of a function, which must undo the answer."""
    body = given.expanded
    if ex.contains(body, Grid) or _is_compound(body):
        return _of_matrix("inverse", lambda matrix: ex.Power(matrix, ex.Neg(ONE)), given)
    require(not given.question.domain)
    if not body.free:
        return given.equals(ex.Div(ONE, body))
    parameters, names = given.subjects[0].parameters, given.value.free & set("xyt")
    require(len(parameters) == len(names) == 1)
    inverse = Inverse(parameters[0], body, Symbol(parameters[0]), Symbol(min(names)))
    return Check(f"the inverse function of `{tex(body)}`", Compare("=", inverse, given.value))


@rewriting((Stage.NOTATION, Inverse))
def _undone(goal: Goal) -> Goal:
    """The answer need only undo the values that the function takes."""
    inverse, answer = goal.pairs[0]
    image, x, y = inverse.args
    back = ex.substitute(answer, {y.name: image})
    if any(x.name in fact.free and fact.name != "≠" for fact in goal.conditions):
        goal = goal.unprovable(
            "it undoes the function, but whether within its domain is not tested"
        )
    sentence = "the function is {1}, which the answer takes to a point where it is {0}"
    return goal._replace(pairs=((ex.substitute(image, {x.name: back}), image),), compared=sentence)


def size(matrix: Expr) -> int:
    return int(ex.find(Grid, matrix)[0].name)


def characteristic(matrix: Expr, variable: Expr) -> Expr:
    """det(λI - A)"""
    indices = range(size(matrix))
    diagonal = (variable if i == j else ZERO for i in indices for j in indices)
    return Determinant(ex.sub(Grid(str(len(indices)), *diagonal), matrix))


@calculation("characteristic", label=r"[χpP](_.)?(\(.\))?|\\det.*")
def _characteristic(given: Operands) -> Check:
    """Some write det(A - λI), so the sign is that of the answer for large λ."""
    matrix = given.expanded
    names = given.value.free - matrix.free
    require(ex.contains(matrix, Grid) and len(names) == 1 and "λ" not in matrix.free)
    value = ex.substitute(given.value, {min(names): Symbol("λ")})
    polynomial = characteristic(matrix, Symbol("λ"))
    if size(matrix) % 2:
        polynomial = ex.Mul(Function("sign", ex.substitute(value, {"λ": _FAR})), polynomial)
    return given.equals(polynomial, "the characteristic polynomial, in λ", value)


@calculation("eigenvector", label="[uvx𝐮𝐯𝐱X](.|_.)?")
def _eigenvector(given: Operands) -> Check:
    """For the eigenvalue that the question gives, or else for any."""
    matrix, *values = (given.work.expanded(given.work.read(s.texts)) for s in given.subjects)
    vector, named = column(given.value), given.work.expanded(Symbol("λ"))
    require(isinstance(matrix, Grid) and size(matrix) == len(vector.args) and not vector.free)
    image = ex.Mul(matrix, vector)
    quotient = ex.Div(ex.Mul(Transpose(vector), image), ex.Mul(Transpose(vector), vector))
    factor = next((value for value in (*values, named) if not value.free), quotient)
    return Check("an eigenvector", Compare("=", image, ex.Mul(factor, vector)))


def column(vector: Expr) -> Grid:
    """A row will do as well, and so will a list in parentheses."""
    vector = vector.args[0] if isinstance(vector, Transpose) else vector
    require(isinstance(vector, Grid) and vector.name in ("1", str(len(vector.args))))
    return Grid("1", *vector.args)


def _vectors(given: Operands, count: int) -> list[tuple[Expr, ...]]:
    found = [column(given.work.read(subject.texts)).args for subject in given.subjects]
    require(len(found) == count and len(set(map(len, found))) == 1)
    return found


def norm(given: Operands) -> Check:
    squares = (ex.Power(Function("fabs", entry), TWO) for entry in _vectors(given, 1)[0])
    return given.equals(Function("sqrt", ex.add(*squares)), "the norm")


@calculation("dot", label=r".*·.*|\\langle.*")
def _dot(given: Operands) -> Check:
    first, second = _vectors(given, 2)
    require(not ex.occurs(ex.IMAGINARY, *first, *second))  # either one may be conjugated
    return given.equals(ex.add(*map(ex.Mul, first, second)), "the dot product")


@calculation("cross", label=r".*[×∧].*")
def _cross(given: Operands) -> Check:
    a, b = _vectors(given, 2)
    require(len(a) == 3)
    minors = (ex.sub(ex.Mul(a[i - 2], b[i - 1]), ex.Mul(a[i - 1], b[i - 2])) for i in range(3))
    return given.equals(Grid("1", *minors), "the cross product", column(given.value))
