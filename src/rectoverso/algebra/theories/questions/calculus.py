"""Derivatives, tangents, gradients, primitives and limits that words ask for."""

from collections.abc import Sequence

from rectoverso.algebra.claims.roles import letters
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Compare, Expr, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.read_calculus import read_approach
from rectoverso.algebra.syntax.sets import Interval, read_set
from rectoverso.algebra.theories.calculus import FUNCTION_LETTERS
from rectoverso.algebra.theories.matrices.notation import Gradient, Grid, Linear, Nabla
from rectoverso.algebra.theories.questions.calculations import Operands, calculation
from rectoverso.algebra.theories.questions.linear import column
from rectoverso.algebra.theories.questions.question import Texts, require
from rectoverso.algebra.theories.questions.task import Check, entries

_DERIVED = r"[^uv]('+|\^\(.\))(\(.*\)|:.)?|\(.*\)'+|\\frac[d∂].*|f_[a-z].*"


@calculation("derivative", label=_DERIVED)
def _derivative(given: Operands) -> Check:
    question, work, body = given.question, given.work, given.body
    order = work.read(question.order) if question.order else ONE
    if _is_rule(given):
        require(order == ONE)
        return given.equals(ex.Prime(body))
    primes = given.answer.label.count("'")
    require(not primes or order == ex.integer(primes))
    _require_function(given)
    given.assume_domain()
    point = entries(work.read(question.point)) if question.point else [Symbol(given.variable)]
    if len(names := given.subjects[0].parameters) == len(point) > 1:
        slope = ex.derivative(given.expanded, given.variable, order)
        return given.equals(ex.substitute(slope, dict(zip(names, point, strict=True))))
    return given.equals(ex.Derivative(given.variable, body, point[0], order))


def _is_rule(given: Operands) -> bool:
    """Whether u and v stand for any functions, as in (uv)′ = u′v + uv′."""
    names = ex.variables(given.body, given.value)
    return any(name[-1] == "'" and name.rstrip("'") in FUNCTION_LETTERS for name in names)


def _require_function(given: Operands) -> None:
    """“The derivative of f” is about an f that the card does not give."""
    body = given.body
    require(not isinstance(body, Symbol) or body.name == given.variable)
    require(not isinstance(body, Grid) or given.subjects[0].parameters)


@calculation("tangent", label=r"(.*:)?y|[tT]\(.\)")
def _tangent(given: Operands) -> Check:
    require(given.question.point)
    variable, body = given.variable, given.expanded
    point = entries(given.work.read(given.question.point))[0]
    rise = ex.Mul(ex.Derivative(variable, body, point, ONE), ex.sub(Symbol(variable), point))
    line = ex.Add(ex.substitute(body, {variable: point}), rise)
    return given.equals(line, f"the tangent to `{tex(body)}` at {tex(point)}")


@calculation("gradient", label=r"(∇|grad).*")
def _gradient(given: Operands) -> Check:
    if not ex.contains(given.value, Grid) and ex.contains(given.expanded, Linear):
        require(not given.question.point)
        name = given.question.variable or "".join(given.subjects[0].parameters)
        slope: Expr = Nabla(given.expanded, name="grad")
        if len(name) == 1:
            slope = Gradient(name, given.expanded, Symbol(name), ONE)
        elif len(given.expanded.free - set("ABQabc")) > 1:
            given.work.reader.doubt("it does not say which variable the gradient is in")
        return given.equals(slope, f"the gradient of `{tex(given.body)}`")
    if not ex.contains(given.value, Grid):  # in Britain, the slope of a curve
        require(len(ex.variables(given.expanded)) == 1)
        return _derivative(given)
    body, value = given.expanded, column(given.value)
    names = given.subjects[0].parameters or "xyz"[: len(value.args)]
    require(ex.variables(body) & set(names))
    slopes: Expr = Grid("1", *(ex.derivative(body, name) for name in names))
    if given.question.point:
        point = entries(given.work.read(given.question.point))
        slopes = ex.substitute(slopes, dict(zip(names, point, strict=False)))
    return given.equals(slopes, f"the gradient of `{tex(body)}`", value)


@calculation("primitive", label=r"[A-Z](\(.\)|:.)?|\\int.*")
def _primitive(given: Operands) -> Check:
    question, work, body = given.question, given.work, given.body
    if _is_rule(given):
        return Check(f"a primitive of `{tex(body)}`", Compare("=", body, ex.Prime(given.value)))
    _require_function(given)
    variable, bounds = given.variable, list(map(work.read, question.bounds))
    is_function = variable in given.value.free
    if question.domain and not is_function:
        interval = read_set(work.reader, question.domain)
        require(isinstance(interval, Interval) or interval.name == "R")
        bounds = list(interval.args) or [ex.Neg(ex.INFINITY), ex.INFINITY]
    if len(bounds) == 2:
        return given.equals(ex.Integral(variable, body, *bounds))
    require(is_function and not bounds)
    given.assume_domain()
    if known := _known_value(given):
        point, value = map(work.read, known)
        area = ex.Integral(variable, body, point, Symbol(variable))
        return given.equals(area if value == ex.ZERO else ex.Add(value, area))
    return given.equals(ex.Primitive(variable, body, Symbol(variable)))


@calculation("area", label=r"[AS]|\\int.*")
def _area(given: Operands) -> Check:
    return given.equals(ex.Integral(given.variable, ex.Function("fabs", given.body), *_ends(given)))


@calculation("average", label="[μm]|f\u0304")
def _average(given: Operands) -> Check:
    low, high = _ends(given)
    return given.equals(
        ex.Div(ex.Integral(given.variable, given.body, low, high), ex.sub(high, low))
    )


def _ends(given: Operands) -> Sequence[Expr]:
    question, work = given.question, given.work
    interval = read_set(work.reader, question.domain) if question.domain else None
    ends = interval.args if isinstance(interval, Interval) else [*map(work.read, question.bounds)]
    require(len(ends) == 2)
    return ends


def _known_value(given: Operands) -> tuple[Texts, Texts] | None:
    """The 0 and the 1 of F(0) = 1, or of “that vanishes at”."""
    for statement in given.question.relations:
        match statement.sides:
            case [[name, "(", *point, ")"], value] if name.isupper() and not letters(point):
                return point, value
    return (given.question.point, ["0"]) if given.question.point else None


@calculation("limit", label=r"[Llℓ]|\\lim.*")
def _limit(given: Operands) -> Check:
    body = given.body
    require(not isinstance(body, Symbol | ex.Item))
    if isinstance(body, ex.Sum) and body.high == ex.INFINITY and not given.question.point:
        return given.equals(body)
    variable = "n" if "n" in body.free and not given.question.point else given.variable
    return given.equals(ex.Limit(variable, body, *approach(given, variable)))


def approach(given: Operands, variable: str, usual: Texts | None = None) -> tuple[Expr, Expr]:
    """The point and the side."""
    marks = given.question.request.marks
    written = given.question.point or (["∞"] if variable == "n" else usual or [])
    require(written)
    point, side = read_approach(given.work.reader, written)
    return point, ONE if "right" in marks else ex.Neg(ONE) if "left" in marks else side
