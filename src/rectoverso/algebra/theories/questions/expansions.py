"""Taylor expansions and equivalents, as relations near a point."""

from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import INFINITY, ONE, ZERO, Compare, Expr, Symbol
from rectoverso.algebra.syntax.lexemes import SIGNS
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.statements import split_at
from rectoverso.algebra.theories.asymptotics import Approach, Remainder
from rectoverso.algebra.theories.questions.calculations import Operands, calculation
from rectoverso.algebra.theories.questions.calculus import approach
from rectoverso.algebra.theories.questions.question import Texts, require
from rectoverso.algebra.theories.questions.task import Check, Work

_LABEL = r"[TPLfy](_.)?(\(.\))?"
_NEAR = ex.Number("0.3")
"""The power series that people learn converge within this distance."""


def is_cut_short(texts: Texts) -> bool:
    """Whether it ends with dots or a remainder."""
    last = split_at(texts, SIGNS)[-1][1:]
    return last == ["…"] or (last[:1] in (["o"], ["O"], ["𝓞"]) and len(last) > 3)


@calculation("taylor", label=_LABEL, is_own_label=True)
def taylor(given: Operands) -> Check:
    work, body, variable = given.work, given.body, given.variable
    require(not isinstance(body, Symbol | ex.Call))
    terms = split_at(given.answer.texts, SIGNS)
    shown = next((at for at, term in enumerate(terms) if _is_tail(term[1:])), len(terms))
    value = work.read([text for term in terms[:shown] for text in term] or ["0"])
    centre, side = approach(given, variable, ["0"])
    centre = centre if given.question.point else _centre(value, variable) or centre
    reading = f"the expansion of `{tex(body)}` at {tex(centre)}"
    if variable not in value.free and (steps := value.free & set("hu")):
        body = ex.substitute(given.expanded, {variable: ex.Add(centre, Symbol(min(steps)))})
        variable, centre = min(steps), ZERO
    x, is_far = Symbol(variable), ex.occurs(INFINITY, centre)
    scale = ex.Div(ONE, x) if is_far else x if centre == ZERO else ex.sub(x, centre)
    if any(series.high == INFINITY for series in ex.find(ex.Sum, value)):
        work.assume(ex.compare(ex.Function("fabs", scale), "<", _NEAR))
    elif not ex.contains(value, Remainder):
        order = _order(work, value, variable, is_far, is_whole=shown == len(terms))
        value = ex.Add(*ex.terms(value), Remainder("o", ex.Power(scale, order)))
        work.assume(Approach(x, centre, side))
    elif given.question.point:
        work.assume(Approach(x, centre, side))
    return Check(reading, Compare("=", body, value))


def _is_tail(term: Texts) -> bool:
    return term[:1] in (["…"], ["R"]) or "ε" in term or "ϵ" in term


def _centre(value: Expr, variable: str) -> Expr | None:
    """The 1 of an answer in powers of x - 1."""
    for node in ex.walk(*value.args):
        match node:
            case ex.Add([Symbol(name), shift]) if name == variable and name not in shift.free:
                return ex.negated(shift)
    return None


def _order(work: Work, value: Expr, variable: str, is_far: bool, *, is_whole: bool) -> Expr:
    """What the question asks for, or the last power shown if that is higher."""
    asked = work.question.order if is_whole else []
    sums = ex.find(ex.Sum, value)
    if asked and (sums or not asked[0].isdigit()):
        return work.read(asked)
    if sums:
        return sums[0].high
    parts = (part.denominator for part in ex.find(ex.Div, value)) if is_far else ex.terms(value)
    degrees = [degree(part, variable) for part in parts]
    require(asked or None not in degrees)
    return ex.integer(max([int(asked[0]) if asked else 0, *filter(None, degrees)]))


def degree(node: Expr, variable: str) -> int | None:
    """Of a polynomial as it is written, and None for anything else."""
    if variable not in node.free or isinstance(node, Symbol):
        return int(variable in node.free)
    degrees = [found for arg in node.args if (found := degree(arg, variable)) is not None]
    match node if len(degrees) == len(node.args) else None:
        case ex.Power(_, ex.Number(digits)) if digits.isdigit():
            return degrees[0] * int(digits)
        case ex.Div() if not degrees[1]:
            return degrees[0]
        case ex.Add() | ex.Neg():
            return max(degrees)
        case ex.Mul():
            return sum(degrees)
    return None


@calculation("equivalent", label=_LABEL, is_own_label=True)
def _equivalent(given: Operands) -> Check:
    body = given.body
    require(not isinstance(body, Symbol | ex.Call))
    variable = "n" if "n" in body.free and "x" not in body.free else given.variable
    notes = (list(sign.note) for sign in given.answer.line.statement.signs if sign.note)
    noted = next((note[2:] if "→" in note else note for note in notes), None)
    point, side = approach(given, variable, noted)
    given.work.assume(Approach(Symbol(variable), point, side))
    return Check(f"an equivalent of `{tex(body)}` at {tex(point)}", Compare("∼", body, given.value))
