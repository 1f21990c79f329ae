"""Decimals that may be rounded: those that ≈ shows, and those fed into a calculation."""

from typing import NamedTuple

from rectoverso.algebra.arithmetic import Number
from rectoverso.algebra.evaluation import Values
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.spot_check import evaluate
from rectoverso.algebra.tree import Node, add, mul, neg, number, rewrite, sub, walk

_ROUNDED_FROM_DIGITS = 3
"""0.5 and 0.25 are taken as exact, while 1.96 may well be rounded."""


class Shown(NamedTuple):
    """A side that is one number, perhaps with a sign, a power of ten or a percent sign."""

    side: Node
    digits: Node


def _decimals(digits: Node) -> str:
    return digits.name.replace(",", ".").partition(".")[2]


def _unit(digits: Node) -> Node:
    """One in the last place shown. The zeros that end 1200 are not taken as shown."""
    if decimals := _decimals(digits):
        return number(f"1e-{len(decimals)}")
    return number(f"1e{len(digits.name) - len(digits.name.rstrip('0') or '0')}")


def _shown_number(side: Node) -> Shown | None:
    match side:
        case Node("number"):
            return Shown(side, side)
        case Node("neg", [inner]) if shown := _shown_number(inner):
            return Shown(side, shown.digits)
        case Node("div", [Node("number") as digits, Node("number", _, "100")]):
            return Shown(side, digits)
        case Node("mul", [Node("number") as digits, Node("pow", [Node("number"), _])]):
            return Shown(side, digits)
    return None


def shown_side(problem: Problem) -> tuple[Node, Shown] | None:
    """A calculation, and the number that is given for it."""
    left, right = problem.pairs[0]
    for value, side in ((left, right), (right, left)):
        if shown := _shown_number(side):
            return value, shown
    return None


def has_decimals(*nodes: Node) -> bool:
    return any(node.op == "number" and _decimals(node) for node in walk(*nodes))


def _moved(side: Node, digits: Node, units: Node) -> Node:
    moved = add(digits, mul(units, _unit(digits)))
    return rewrite(side, lambda node: moved if node is digits else node)


def fits(
    problem: Problem, value: Node, shown: Shown, slack: Number = 0, *, quickly: bool = False
) -> bool:
    """Whether the value rounds to the shown number, or is cut off to it."""
    ends = (_moved(shown.side, shown.digits, units) for units in (neg(number("0.5")), number(1)))
    rounded, cut, exact = (evaluate(problem, node, {}, quickly=quickly) for node in (*ends, value))
    if exact.imag:
        return False
    outward = 1 if cut > rounded else -1
    hair = abs(cut - rounded) * 1e-20
    above, below = (exact.real - rounded) * outward, (cut - exact.real) * outward
    return bool(above >= -slack - hair and below > hair - slack)


def slack(problem: Problem, side: Node, values: Values) -> Number:
    """How far a side can move if its longer decimals were rounded."""
    total: Number = 0
    for digits in walk(side):
        significant = digits.name.replace(",", "").replace(".", "").lstrip("0")
        if has_decimals(digits) and not digits.args and len(significant) >= _ROUNDED_FROM_DIGITS:
            change = sub(_moved(side, digits, number("0.5")), side)
            total += abs(evaluate(problem, change, values))
    return total
