"""Tell an equation to solve from a mistyped identity, where no word of the card does."""

from contextlib import suppress
from functools import partial

from rectoverso.algebra.analysis import CANNOT_EVALUATE
from rectoverso.algebra.context import Context
from rectoverso.algebra.outline import Outline, Relation
from rectoverso.algebra.posing import pose
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.screening import may_hold_identity
from rectoverso.algebra.shapes import computes, is_named, letters
from rectoverso.algebra.spot_check import evaluate, seems_false
from rectoverso.algebra.tree import ZERO, Declined, Node, occurrences, rewrite, symbols, walk

_ARITHMETIC = frozenset({"symbol", "number", "add", "neg", "mul", "div"})


def is_crossing_of_lines(problem: Problem) -> bool:
    """x + 1 = 2(x - 1): a slip changes the slope or the constant, but seldom both."""
    unknowns = symbols(*problem.sides)
    if problem.sign != "=" or len(unknowns) != 1 or not problem.ops <= _ARITHMETIC:
        return False
    left, right = problem.pairs[0]
    points = [dict.fromkeys(unknowns, x) for x in (0.0, 1.0, 7.0)]
    try:
        at_zero, at_one, at_seven = (
            evaluate(problem, left, at, quickly=True) - evaluate(problem, right, at, quickly=True)
            for at in points
        )
    except CANNOT_EVALUATE:
        return False
    slope = at_one - at_zero
    return bool(abs(at_zero + 7 * slope - at_seven) < 1e-9 < min(abs(slope), abs(at_zero)))


def sets_to_a_constant(problem: Problem) -> bool:
    """1.05ⁿ = 2 or det(A - λI) = 0: one unknown, and no identity that could make it vanish."""
    left, right = problem.pairs[0]
    found = occurrences(left)
    if len(problem.pairs) > 1 or len(set(found)) != 1 or symbols(right) or problem.uses_definitions:
        return False
    if not computes(left) and len(found) == 1:
        return True
    exponents = [node.args[1] for node in walk(left) if node.op == "pow"]
    calculus = {"derivative", "integral", "limit"} if len(found) == 1 else {"derivative"}
    is_rational = problem.ops <= _ARITHMETIC | {"pow"} | calculus
    return is_rational and all(exponent.op == "number" for exponent in exponents)


def is_linear_system(problem: Problem) -> bool:
    """Av = b or Av = 3v, where v lists the unknowns and the right side does not spread them."""
    left, right = problem.written
    unknowns = symbols(left)
    for vector in left.args if left.op == "mul" else ():
        if vector.op == "matrix" and len(unknowns) == len(vector.args) > 1:
            hidden = rewrite(right, partial(_without, vector))
            if {entry.name for entry in vector.args} == unknowns and not unknowns & symbols(hidden):
                return True
    return False


def _without(part: Node, node: Node) -> Node:
    return ZERO if node == part else node


def is_one_of_several(relation: Relation, outline: Outline) -> bool:
    """Whether another line in the same unknowns fails too, as each line of a solution does."""
    unknowns = letters(relation.left, relation.right)
    for passage, formula in may_hold_identity(outline.passages):
        for other in outline.relations(passage, formula):
            is_alike = other.sign.text == "=" and letters(other.left, other.right) == unknowns
            is_repeated = (other.left, other.right) == (relation.left, relation.right)
            if is_alike and other.is_first and not is_repeated and not is_named(other.left):
                with suppress(Declined):
                    if all(map(seems_false, pose(other, Context()))):
                        return True
    return False
