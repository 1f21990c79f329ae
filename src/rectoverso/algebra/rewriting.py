"""Rewrite notation that only makes sense for a relation as a whole into plain trees."""

from rectoverso.algebra import matrices
from rectoverso.algebra.context import names
from rectoverso.algebra.display import show
from rectoverso.algebra.problems import Pair
from rectoverso.algebra.read_names import family
from rectoverso.algebra.tree import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Declined,
    Node,
    add,
    contains,
    derivative,
    div,
    function,
    neg,
    number,
    rewrite,
    sub,
    substitute,
    symbol,
    symbols,
    walk,
    with_args,
)

_FUNCTION_LETTERS = frozenset("uvwfgh")


def with_primes(pair: Pair) -> Pair:
    """(sin x)' is a derivative in x; in (uv)' = u'v + uv', u and v are functions of x."""
    primed = [node.args[0] for node in walk(*pair) if node.op == "prime"]
    functions = {name.rstrip("'") for name in symbols(*pair)} & _FUNCTION_LETTERS
    candidates = {name for name in symbols(*primed) if name.rstrip("'") not in functions}
    choices = (candidates & {"x"}, candidates & set("tzθ"), {"x"} if functions else candidates)
    variable = next((min(choice) for choice in choices if len(choice) == 1), None)
    if variable is None or contains(add(*primed), "matrix"):
        raise Declined("the prime does not say which variable is meant")

    def rule(node: Node) -> Node:
        if node.op == "prime":
            return derivative(node.args[0], variable)
        if node.op == "symbol" and (name := node.name.rstrip("'")) in functions:
            applied = Node("call", (symbol(variable),), name)
            for _ in range(node.name.count("'")):
                applied = derivative(applied, variable)
            return applied
        return node

    return rewrite(pair[0], rule), rewrite(pair[1], rule)


def differentiated(node: Node, variable: str) -> Node:
    """The derivative of a side with primitives, which loses any constant of integration."""
    if node.op != "add" and not contains(node, "antiderivative"):
        return derivative(node, variable) if variable in symbols(node) else ZERO
    varying = [arg for arg in node.args if variable in symbols(arg)]
    if node.op == "antiderivative":
        if node.name == variable and not contains(node.args[0], node.op):
            return node.args[0]
    elif node.op in ("add", "neg"):
        return with_args(node, lambda arg: differentiated(arg, variable))
    elif len(varying) == 1 and (node.op == "mul" or (node.op == "div" and node.args[0] in varying)):
        return with_args(node, lambda arg: differentiated(arg, variable) if arg in varying else arg)
    raise Declined("these primitives cannot be compared by differentiating")


def by_induction(pair: Pair, conditions: list[Node]) -> list[Pair]:
    """dⁿf/dxⁿ = g(n) says that g is right at the first order, and that g(n)′ is g(n + 1)."""
    left, right = pair
    if left.op != "nth_derivative" or contains(add(left.args[0], right), left.op):
        raise Declined("a derivative of order n is only understood as the whole left side")
    body, order = left.args
    if order.name in symbols(body) or symbols(body) & set("yuvfg") - {left.name}:
        raise Declined("a derivative of order n is only understood of a function that is written")
    starts = []
    for condition in conditions:
        match condition:
            case Node("compare", [Node("number", _, "0" | "1" | "2" | "3" as low), high], sign) if (
                high == order and sign in "<≤"
            ):
                starts.append(int(low) + (sign == "<"))
            case _ if condition.op != "whole" and order.name in symbols(condition):
                raise Declined(f"the order {order.name} may only be bounded from below")
    first = max(starts, default=1)
    for _ in range(first):
        body = derivative(body, left.name)
    at_first, at_next = (
        substitute(right, {order.name: n}) for n in (number(first), add(order, ONE))
    )
    return [(body, at_first), (derivative(right, left.name), at_next)]


def both_signs(pair: Pair) -> list[Pair]:
    if not all(contains(side, "either_sign") for side in pair):
        raise Declined("± on one side only gives two values")

    def chosen(side: Node, op: str) -> Node:
        return rewrite(
            side, lambda node: node._replace(op=op) if node.op == "either_sign" else node
        )

    return [(chosen(pair[0], op), chosen(pair[1], op)) for op in ("add", "neg")]


def entrywise(pair: Pair) -> list[Pair]:
    left, right = matrices.work_out(pair)
    if right == ZERO and left.op == "matrix":
        right = left._replace(args=(ZERO,) * len(left.args))
    if matrices.shape(left) != matrices.shape(right):
        raise Declined("the two sides are not matrices of one shape")
    return list(zip(left.args, right.args, strict=True)) if left.op == "matrix" else [(left, right)]


def remainder_limit(pair: Pair) -> tuple[Pair, str, str] | None:
    """f = P + o(g) says that (f - P)/g tends to 0, and O(g) that it stays finite.

    Returns that relation, its sign, and where the limit is taken.
    """
    left, right = pair
    remainders = [node for node in walk(*pair) if node.op == "call" and node.name in ("o", "O")]
    if len(remainders) != 1 or right.op != "add":
        return None
    if right.args[-1] not in (remainders[0], neg(remainders[0])):
        return None
    match remainders[0].args:
        case [Node("pow", [Node("symbol") as base, _]) | (Node("symbol") as base) as scale]:
            point = INFINITY if base.name == "n" else ZERO
        case [Node("div", [Node("number"), Node("pow", [base, _]) | base]) as scale]:
            point = INFINITY
        case _:
            return None
    if base.op != "symbol":
        return None
    quotient = div(sub(left, add(*right.args[:-1])), scale)
    size = function(
        "fabs", Node("limit", (quotient, point, ZERO if point == INFINITY else ONE), base.name)
    )
    where = f"{base.name} → {show(point)}"
    if remainders[0].name == "O":
        return (size, INFINITY), "<", where
    return (Node("limit", (quotient, point, ZERO), base.name), ZERO), "=", where


def varying_names(nodes: list[Node], bound: frozenset[str] = frozenset()) -> set[str]:
    """The functions and indexed families that are used at a bound variable."""
    found: set[str] = set()
    for node in nodes:
        if node.op in ("call", "item") and symbols(node) & bound:
            found.add(_callee(node))
        if node.op in BINDERS:
            found |= varying_names([node.args[0]], bound | {node.name})
        found |= varying_names(list(node.args[node.op in BINDERS :]), bound)
    return found


def _callee(node: Node) -> str:
    return node.name if node.op == "call" else family(node.name) + "_"


def flattened(node: Node, varying: set[str]) -> Node:
    """Make x_1 and f(a) plain symbols, unless x or f must stay a function."""

    def rule(part: Node) -> Node:
        if part.op not in ("call", "item"):
            return part
        if part.args and _callee(part) in varying:
            return Node("call", part.args, _callee(part))
        return symbol(show(part))

    return rewrite(node, rule)


def telescopes(pair: Pair) -> bool:
    """Whether this is Σ(uₖ₊₁ - uₖ) = … or ∫f′ = …, which is claimed of all u or f."""
    left, right = pair
    if left.op not in ("sum", "integral") or contains(right, *BINDERS):
        return False
    body = left.args[0]
    if left.op == "integral":
        is_difference = body.op == "derivative" and body.args[0].op == "call"
    else:
        terms = [term.args[0] if term.op == "neg" else term for term in body.args]
        is_difference = body.op == "add" and [term.op for term in terms] == ["item", "item"]
    inside, outside = ({_callee(n) for n in walk(s) if n.op in ("call", "item")} for s in pair)
    return is_difference and len(inside) == 1 and inside == outside


def derives_a_compound(pair: Pair) -> bool:
    """Whether this is a rule such as (uv)' = …, which is claimed of all functions."""
    return names(pair[0]) == names(pair[1]) and any(
        node.op == "derivative"
        and node.args[0].op != "derivative"
        and any(contains(arg, "call") for arg in node.args[0].args)
        for node in walk(pair[0])
    )
