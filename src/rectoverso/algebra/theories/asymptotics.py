"""What holds near a point: f → ℓ, f ∼ g, and remainders o(g) and O(g)."""

from collections.abc import Iterator

from rectoverso.algebra import extension
from rectoverso.algebra.claims.cues import ROLES, words
from rectoverso.algebra.claims.roles import Assumption, Claim, Description
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Compare,
    Div,
    Expr,
    Function,
    Limit,
    Named,
    Symbol,
    child,
)
from rectoverso.algebra.syntax.lexemes import is_letter
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.read_calculus import read_approach
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import Link, Sign, Statement

_ANY = "·"
"""In place of the variable, where only the point is named."""
_LANDAU = {"o": "o", "O": "O", "𝓞": "O", "𝓸": "o"}


class Approach(Expr):
    """A variable, the point that it tends to, and the side."""

    template = "{0} → {1}"
    is_remark = True
    variable: Expr = child(0)
    point: Expr = child(1)


class Remainder(Named):
    """Named o or O."""

    template = "{name}({0})"
    is_operator = True


def _approach(reader: Reader, texts: list[str]) -> Approach:
    has_variable = texts[1:2] == ["→"]
    point, side = read_approach(reader, texts[2:] if has_variable else texts)
    return Approach(Symbol(texts[0] if has_variable else _ANY), point, side)


@extension.operand(*_LANDAU)
def _remainder(reader: Reader) -> Expr | None:
    letter = reader.take()
    below = reader.enclosed() if reader.accept("_") else None
    if (
        reader.next != "("
        or reader.notation.knows(letter)
        or (below and len(below) == 1 and is_letter(below[0]))
    ):
        return None
    if below:
        reader.notation.facts.append(_approach(reader, below))
    return Remainder(_LANDAU[letter], reader.read(reader.enclosed()))


@extension.statement("=", "∼", "→")
def _near_a_point(reader: Reader, link: Link) -> Expr | None:
    left, sign, right = link
    if (
        sign.text == "→"
        and len(left) == 1
        and not sign.note
        and (is_letter(left[0]) or left == [_ANY])
    ):
        return _approach(reader, [*left, "→", *right])
    if sign.note:
        reader.notation.facts.append(_approach(reader, list(sign.note)))
    return None if sign.text == "=" else Compare(sign.text, reader.read(left), reader.read(right))


@extension.claiming()
def _with_named_points(scope: Scope, claims: list[Claim]) -> list[Claim]:
    """“near $0$” and “at infinity” say where the claims of a card are meant."""
    if not any(_is_local(claim.link) for claim in claims):
        return claims
    revised = []
    for claim in claims:
        points = [p for at in sorted({0, claim.line.passage}) for p in _named_points(scope, at)]
        if points and _is_local(claim.link):
            stated = Statement()
            stated.sides, stated.signs = [[_ANY], points[-1]], [Sign("→", 0)]
            assumptions: list[Assumption | Description] = [*claim.assumptions(), Assumption(stated)]
            claim = claim._replace(assumptions=assumptions.copy)
        revised.append(claim)
    return revised


def _is_local(link: Link) -> bool:
    return link.sign.text in "∼→" or not _LANDAU.keys().isdisjoint(link.right)


def _named_points(scope: Scope, passage: int) -> Iterator[list[str]]:
    for prose in scope.outline.passages[passage].prose:
        if any("infinity" in kinds for _, kinds in ROLES.within(words(prose))):
            yield ["∞"]
    for line in scope.outline.lines(passage):
        side = line.statement.sides[0]
        if not line.statement.signs and (side[-1] == "∞" or "near" in ROLES.ending(line.before)):
            yield side


@rewriting((Stage.RELATION, Remainder))
def _with_remainders(goal: Goal) -> Goal:
    """f = P + o(g) says that (f - P)/g tends to 0, and O(g) that it stays finite."""
    left, right = goal.pairs[0]
    if not (remainders := ex.find(Remainder, right)):
        return goal
    if goal.sign != "=" or len(goal.pairs) > 1:
        raise Declined("a remainder is only understood after =")
    # Each remainder stands for its own scale times something small: it is tried at two of those.
    scale = remainders[-1].args[0]
    approach = _approach_in(goal, scale if scale.free else left)
    is_big = any(remainder.name == "O" for remainder in remainders)
    exact = [_with_factor(side, ZERO) for side in (left, right)]
    spread = ex.sub(_with_factor(right, ONE), exact[1])
    sentence = "the remainder, divided by the order that is claimed for it, tends to {0}"
    goal = _near(goal, approach)._replace(compared=sentence)
    if ex.contains(left, Remainder):
        goal = goal.unprovable("the terms agree, but the remainders were not compared")
    quotient = Div(ex.sub(*exact), scale if remainders[0] in ex.terms(right) else spread)
    name, (_, point, side) = approach.variable.name, approach.args
    if not is_big:
        return goal._replace(pairs=((Limit(name, quotient, point, side), ZERO),))
    side = ONE if side == ZERO and not ex.occurs(INFINITY, point) else side
    size = Function("fabs", Limit(name, quotient, point, side))
    return goal._replace(sign="<", pairs=((size, INFINITY),))


def _with_factor(side: Expr, factor: Expr) -> Expr:
    def rule(node: Expr) -> Expr:
        return node if not isinstance(node, Remainder) else ZERO if factor == ZERO else node.args[0]

    return ex.rewrite(side, rule)


@rewriting(Stage.RELATION)
def _with_limits(goal: Goal) -> Goal:
    if goal.sign not in "∼→":
        return goal
    left, right = goal.pairs[0]
    approach = _approach_in(goal, left)
    name, (_, point, side) = approach.variable.name, approach.args
    if name not in left.free or not right.free <= left.free:
        goal = goal.doubting(f"its symbols may depend on {name}")
    if goal.sign == "→":
        pair, sentence = (Limit(name, left, point, side), right), "the limit is {0}, not {1}"
    else:
        pair = Limit(name, Div(left, right), point, side), ONE
        sentence = "the ratio of the two sides tends to {0}"
    return _near(goal, approach)._replace(sign="=", pairs=(pair,), compared=sentence)


def _near(goal: Goal, approach: Approach) -> Goal:
    local = [c for c in goal.conditions if isinstance(c, Approach) or approach.variable in c.args]
    return goal.without(*local).noting(tex(approach))


def _approach_in(goal: Goal, scale: Expr) -> Approach:
    """The approach that the card states, or else the one that the scale suggests."""
    names = ex.variables(*goal.sides)
    stated = [c for c in goal.conditions if isinstance(c, Approach)]
    if named := [approach for approach in stated if approach.variable.name in names]:
        return named[-1]
    choices = (
        ex.variables(scale) & set(letters) for letters in ("x", "htuε", "n", ex.variables(scale))
    )
    name = next((min(choice) for choice in choices if len(choice) == 1), None)
    if name is None:
        raise Declined("it does not say which symbol tends to what", "ambiguous")
    if points := [approach for approach in stated if approach.variable.name == _ANY]:
        return Approach(Symbol(name), *points[-1].args[1:])
    match scale.base if isinstance(scale, ex.Power) else scale:
        case _ if name == "n":
            point: Expr = INFINITY
        case _ if goal.sign == "→":
            raise Declined("it does not say what tends to what", "ambiguous")
        case Div(ex.Number(), _) if goal.sign == "=":
            point = INFINITY
        case Add([Symbol(), shift]) if goal.sign == "=" and name not in shift.free:
            point = ex.negated(shift)
        case _:
            point = ZERO
    return Approach(Symbol(name), point, ZERO)


@extension.rereading()
def _at_other_points(goal: Goal, _: Claim) -> Iterator[Goal]:
    right = goal.pairs[0][1]
    # Far from 0, anything is o(x⁵): terms before such a remainder are meant near 0.
    scales = [
        node
        for node in ex.find(Remainder, right)
        if node is right or not isinstance(node.args[0], ex.Power)
    ]
    is_local = goal.sign == "∼" or scales
    if is_local and not any(isinstance(fact, Approach) for fact in goal.conditions):
        for point in (INFINITY, ZERO, ONE):
            yield goal.assuming(Approach(Symbol(_ANY), point, ZERO))._replace(
                tacit=f"near {tex(point)}"
            )
