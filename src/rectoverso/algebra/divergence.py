"""Tell a series or an integral that surely diverges from one that is only hard to evaluate."""

from dataclasses import replace

from rectoverso.algebra.analysis import CANNOT_EVALUATE, is_infinite
from rectoverso.algebra.arithmetic import Number
from rectoverso.algebra.evaluation import Values
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.spot_check import evaluate
from rectoverso.algebra.tree import (
    INFINITY,
    ONE,
    ZERO,
    Node,
    mul,
    neg,
    sub,
    substitute,
    symbol,
    walk,
)

_OSCILLATING = frozenset({"sin", "cos", "tan", "i", "floor", "ceil"})


def infinite_value(problem: Problem, side: Node, values: Values) -> Number | None:
    """±∞, if the side is a sum or an integral whose terms fall no faster than 1/x."""
    if side.op not in ("sum", "integral"):
        return None
    body, low, high = side.args
    if any(
        node.name in _OSCILLATING or node.op in ("call", "sum", "integral") for node in walk(body)
    ):
        return None
    ends = [(high, neg(ONE)), (low, ONE)] if side.op == "integral" else [(high, ZERO)]
    variable = symbol("n∞" if side.op == "sum" else "x∞")  # a limit in n is over the integers
    for end, approach in ends:
        is_far = INFINITY in walk(end)
        if is_far or side.op == "integral":
            distance = variable if is_far else sub(variable, end)
            weighted = mul(substitute(body, {side.name: variable}), distance)
            try:
                limit = Node("limit", (weighted, end, approach), variable.name)
                weight = evaluate(replace(problem, ops={"limit"}), limit, values)
            except CANNOT_EVALUATE:
                continue
            if is_infinite(weight) or abs(weight) > 1e-3:
                is_left_of_pole = (end is high) != is_far
                return float("inf") * (1 if (weight > 0) != is_left_of_pole else -1)
    return None
