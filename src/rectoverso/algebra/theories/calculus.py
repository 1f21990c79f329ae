"""Primes and primitives, which only make sense for a relation as a whole."""

from collections.abc import Container, Iterator
from itertools import pairwise

from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.extension import Stage, operand, rereading, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import (
    ZERO,
    Add,
    Call,
    Div,
    Expr,
    Mul,
    Neg,
    Prime,
    Primitive,
    Symbol,
    derivative,
)
from rectoverso.algebra.syntax.functions import JUMPING
from rectoverso.algebra.syntax.lexemes import is_letter
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import split_list

FUNCTION_LETTERS = frozenset("uvwfgh")
_MAX_POWER_OF_A_LOG = 5


@operand("(", first=True)
def _combined(reader: Reader) -> Expr | None:
    """(f ∘ g)(x) and (fg)′(x)."""
    if reader.texts[reader.at + 1] not in FUNCTION_LETTERS or ")" not in reader.texts[reader.at :]:
        return None
    inside, order = reader.enclosed(), 0
    while reader.accept("'"):
        order += 1
    parts = split_list(inside, r"\circ")
    is_composed = len(parts) > 1 and all(len(part) == 1 for part in parts)
    if reader.next != "(" or not (is_composed or (order and set(inside) <= {*"fghuv+-/"})):
        return None
    point, variable = reader.read(reader.enclosed()), Symbol("·")
    body: Expr = variable
    for (letter,) in reversed(parts) if is_composed else ():
        body = Call(letter, body)
    if not is_composed:
        body = ex.substitute(reader.read(inside), {f: Call(f, variable) for f in FUNCTION_LETTERS})
    return (
        ex.Derivative("·", body, point, ex.integer(order))
        if order
        else ex.substitute(body, {"·": point})
    )


@rewriting((Stage.NOTATION, Prime))
def _with_primes(goal: Goal) -> Goal:
    """(sin x)' is a derivative in x; in (uv)' = u'v + uv', u and v are functions of x."""
    if not (primed := ex.find(Prime, *goal.sides)):
        return goal
    functions = {name.rstrip("'") for name in ex.variables(*goal.sides)} & FUNCTION_LETTERS
    candidates = {name for name in ex.variables(*primed) if name.rstrip("'") not in functions}
    choices = (
        candidates & {"x"},
        candidates & set("tzθ"),
        {"x"} if functions or candidates <= set("abck") else candidates,
    )
    variable = next((min(choice) for choice in choices if len(choice) == 1), None)
    if variable is None or (not functions and variable[0].isupper() and variable != "X"):
        raise Declined("the prime does not say which variable is meant", "ambiguous")

    if any(
        arg.name in ("f", "g") and not arg.args for c in ex.find(Call, *primed) for arg in c.args
    ):
        goal = goal.doubting("a function of f may be an operator")

    def rule(node: Expr) -> Expr:
        if isinstance(node, Prime):
            return derivative(node.args[0], variable)
        return as_function(node, functions, variable)

    return goal.map_sides(lambda side: ex.rewrite(side, rule))


def as_function(node: Expr, functions: Container[str], variable: str) -> Expr:
    """u as u(x), and u″ as its second derivative."""
    if not isinstance(node, Symbol) or (name := node.name.rstrip("'")) not in functions:
        return node
    applied, order = Call(name, Symbol(variable)), node.name.count("'")
    return derivative(applied, variable, ex.integer(order)) if order else applied


@rewriting((Stage.NOTATION, ex.Limit))
def _with_slow_limits(goal: Goal) -> Goal:
    """(ln x)¹⁰⁰ / x falls only beyond any number that is tried."""
    for power in ex.find(ex.Power, *ex.find(ex.Limit, *goal.sides)):
        sizes = (number.value for number in ex.find(ex.Number, power.exponent))
        if ex.applies(power.base, "log") and any(size > _MAX_POWER_OF_A_LOG for size in sizes):
            raise Declined("this limit is approached too slowly to be tested", "no-value")
    return goal


@rewriting((Stage.RELATION, Primitive))
def _without_primitives(goal: Goal) -> Goal:
    if not (primitives := ex.find(Primitive, *goal.sides)):
        return goal
    if goal.sign != "=":
        raise Declined("primitives are only compared with =")
    return up_to_a_constant(goal, primitives[0].name)


def up_to_a_constant(goal: Goal, variable: str) -> Goal:
    if any(_may_jump(side, variable) for side in goal.sides):
        goal = goal.unprovable("the derivatives agree, but a side may jump, as no primitive does")
    sentence = "the left side's derivative is {0} and the right side's is {1}"
    goal = goal.map_sides(lambda side: _differentiated(side, variable))
    return goal._replace(compared=sentence).noting("any constant of integration")


def _may_jump(node: Expr, variable: str) -> bool:
    """Whether it can step where its derivative shows nothing, as arctan(1/x) does at 0."""
    if isinstance(node, Primitive) or variable not in node.free:
        return False
    if isinstance(node, ex.Cases) or (isinstance(node, ex.Function) and node.name in JUMPING):
        return True
    divides = any(variable in part.denominator.free for part in ex.find(Div, node))
    inverts = any(isinstance(power.exponent, Neg) for power in ex.find(ex.Power, node))
    if node.name == "atan" and (divides or inverts or ex.applies(node, "tan")):
        return True
    if (
        isinstance(node, Div | Mul)
        and divides
        and ex.applies(node, "fabs")
        and not ex.applies(node, "log")
    ):
        return True
    return any(_may_jump(arg, variable) for arg in node.args)


def _differentiated(node: Expr, variable: str) -> Expr:
    """The derivative of a side with primitives, which loses any constant of integration."""
    if not isinstance(node, Add) and not ex.contains(node, Primitive):
        return derivative(node, variable) if variable in node.free else ZERO
    varying = [arg for arg in node.args if variable in arg.free]
    if isinstance(node, Primitive):
        if node.name == variable and not ex.contains(node.body, Primitive):
            return node.body
    elif isinstance(node, Add | Neg):
        return node.map(lambda arg: _differentiated(arg, variable))
    elif len(varying) == 1 and (
        type(node) is Mul or (type(node) is Div and node.args[0] in varying)
    ):
        return node.map(lambda arg: _differentiated(arg, variable) if arg in varying else arg)
    raise Declined("these primitives cannot be compared by differentiating")


@rereading()
def _readings(goal: Goal, claim: Claim) -> Iterator[Goal]:
    head, (left, right) = claim.chain[0] if claim.chain else [], goal.pairs[0]
    if isinstance(left, ex.Limit) and left.side == ZERO and not ex.occurs(ex.INFINITY, left.point):
        for side, tacit in ((ex.ONE, "from above only"), (Neg(ex.ONE), "from below only")):
            one_sided = left.with_args(left.body, left.point, side)
            yield goal._replace(pairs=((one_sided, right),), tacit=tacit)
    if any(a == r"\int" and b not in "_^" for a, b in pairwise(head)):
        # After a primitive, the rest of a chain may also hold only up to a constant.
        for variable in [b for a, b in pairwise(head) if a == "d" and is_letter(b)][:1]:
            # An integral against a measure is no primitive.
            if not (ex.find(Primitive, left, right) or ex.has_abstract(left, right)):
                yield up_to_a_constant(goal, variable)._replace(tacit="up to a constant")
