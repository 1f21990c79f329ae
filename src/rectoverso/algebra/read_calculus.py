"""Read what binds a variable: sums, products, limits, integrals, derivatives and [F]_a^b."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from rectoverso.algebra.lexemes import group_end, is_letter
from rectoverso.algebra.read_names import MAX_ORDER
from rectoverso.algebra.statements import split_list
from rectoverso.algebra.tree import (
    INFINITY,
    ONE,
    ZERO,
    Declined,
    Node,
    add,
    contains,
    derivative,
    div,
    neg,
    sub,
    substitute,
    symbol,
    symbols,
    walk,
)

if TYPE_CHECKING:
    from rectoverso.algebra.reader import Reader

_UNKNOWN_RANGE = "the range of the sum or product is not understood"
_SIDES = {"+": ONE, "-": neg(ONE)}


def _binding(reader: Reader, variable: str, body: Callable[[], Node]) -> Node:
    outer, reader.bound = reader.bound, (*reader.bound, variable)
    node = reader.signed(body)
    reader.bound = outer
    return node


def series(reader: Reader) -> Node:
    op = "sum" if reader.take() == r"\sum" else "product"
    below, above = reader.scripts()
    if above is None and len(below or ()) <= 1:
        return _over_sample(reader, op, below[0] if below else "i")
    match below:
        case [*low, "≤", first, "<" | "≤" | "," as sign, second, "≤", high] if not above:
            return _over_pairs(
                reader, op, (first, sign, second), reader.read(low), reader.read([high])
            )
    variable, lower, upper = _range(reader, below or [], above)
    if neg(INFINITY) in (lower, upper) or lower == INFINITY:
        raise Declined(f"a {op} from or to -∞ is not understood")
    body = _binding(reader, variable, reader.product)
    if op == "product" and any(node.op == op and node.name == variable for node in walk(body)):
        raise Declined("where the first product ends is ambiguous: add parentheses")
    return Node(op, (body, lower, upper), variable)


def _over_pairs(reader: Reader, op: str, pair: tuple[str, str, str], low: Node, high: Node) -> Node:
    """1 ≤ i < j ≤ n, or 1 ≤ i, j ≤ n."""
    first, sign, second = pair
    if not (is_letter(first) and is_letter(second)):
        raise Declined(_UNKNOWN_RANGE)
    body = _binding(reader, second, lambda: _binding(reader, first, reader.product))
    ends = {"<": sub(symbol(second), ONE), "≤": symbol(second), ",": high}
    return Node(op, (Node(op, (body, low, ends[sign]), first), low, high), second)


def _over_sample(reader: Reader, op: str, index: str) -> Node:
    r"""`\sum y_i`, as statisticians write it."""
    body = _binding(reader, index, reader.product)
    if not any(node.op == "item" and symbol(index) in node.args for node in walk(body)):
        raise Declined(f"the {op} has no bounds")
    reader.notation.conventions.append(f"{index} from 1 to n")
    return Node(op, (body, ONE, symbol("n")), index)


def _range(reader: Reader, below: list[str], above: list[str] | None) -> tuple[str, Node, Node]:
    match below:
        case [variable, "=", *lower] if above and is_letter(variable):
            return variable, reader.read(lower), reader.read(above)
        case [variable, "≥" | ">" as sign, *lower] if not above and is_letter(variable):
            start = reader.read(lower)
            return variable, start if sign == "≥" else add(start, ONE), INFINITY
        case [variable, "∈", r"\mathbb{N}", *star] if not above and star in ([], [*"^{·}"]):
            return variable, ONE if star else ZERO, INFINITY
    match split_list(below, "≤"):
        case [lower, [variable], upper] if not above and is_letter(variable):
            return variable, reader.read(lower), reader.read(upper)
    raise Declined(_UNKNOWN_RANGE)


def limit(reader: Reader) -> Node:
    reader.take()
    below, above = reader.scripts()
    match split_list(below if below and not above else [], r"\\", ","):
        case [[variable, "→", *target]] if is_letter(variable):
            side = ZERO
        case [[variable, "→", *target], [same, "<" | ">" | "≠" as sign, *bound]] if (
            same == variable
        ):
            side = {">": ONE, "<": neg(ONE), "≠": ZERO}[sign if bound == target else "≠"]
        case _:
            raise Declined("the limit does not say what tends to what")
    if target[-4:-2] == ["^", "{"] and target[-2] in _SIDES:
        target, side = target[:-4], _SIDES[target[-2]]
    point = reader.read(target)
    # `\lim_{x \to 0} x + \cos x` reaches as far as its variable does.
    terms = [_binding(reader, variable, reader.product)]
    while reader.next in ("+", "-") and _next_term_uses(reader, variable):
        reader.doubt("how far the limit reaches is not written")
        terms.append(_binding(reader, variable, reader.product))
    body = add(*terms)
    if body.op == "sum" and (body.args[2], point) == (symbol(variable), INFINITY):
        series = body._replace(args=(*body.args[:2], INFINITY))
        if variable not in symbols(series):
            return series
    return Node("limit", (body, point, side), variable)


def _next_term_uses(reader: Reader, variable: str) -> bool:
    rest = reader.texts[reader.at :]
    return variable in rest and r"\lim" not in rest


def at_differential(reader: Reader) -> bool:
    return reader.open_integrals > 0 and reader.next == "d" and is_letter(reader.ahead(2)[1])


def integral(reader: Reader) -> Node:
    reader.take()
    below, above = reader.scripts()
    reader.open_integrals += 1
    variable = _differential_in_numerator(reader)
    if variable:
        body = reader.product()
    else:
        body = ONE if at_differential(reader) else reader.sum()
        if not at_differential(reader):
            raise Declined("the integral is not closed by a differential such as dx")
        reader.take()
        variable = reader.take()
    reader.open_integrals -= 1
    if reader.next in ("(", "_") or variable in "eiπ":
        raise Declined("integrals against a measure are not understood")
    if below is None and above is None:
        return Node("antiderivative", (body, symbol(variable)), variable)
    if below == [r"\mathbb{R}"] and above is None:
        return Node("integral", (body, neg(INFINITY), INFINITY), variable)
    if below is None or above is None:
        raise Declined("integrals over a set are not understood")
    return Node("integral", (body, reader.read(below), reader.read(above)), variable)


def _differential_in_numerator(reader: Reader) -> str | None:
    r"""Take the dx out of `\int \frac{x\,dx}{1 + x^2}`."""
    if reader.next != r"\frac":
        return None
    start = reader.at + 2
    end = group_end(reader.texts, start - 1) - 1
    match reader.texts[start:end]:
        case [*factors, "d", variable] if is_letter(variable):
            reader.texts[start:end] = factors or ["1"]
            return variable
    return None


def fraction(reader: Reader) -> Node:
    reader.take()
    above, below = reader.enclosed(), reader.enclosed()
    mark = above[0] if above else ""
    if mark in ("d", "∂") and below[:1] == [mark] and len(below) > 1 and is_letter(below[1]):
        return _derivative(reader, above[1:], below)
    return div(reader.read(above), reader.read(below))


def _derivative(reader: Reader, above: list[str], below: list[str]) -> Node:
    match below:
        case [_, variable, "^", "{", "n" | "k" | "p" as count, "}"] if above == below[2:]:
            body = reader.signed(reader.product)
            return Node("nth_derivative", (body, symbol(count)), variable)
    variables: list[str] = []
    for part in split_list(below, below[0])[1:]:
        match part:
            case [variable]:
                variables.append(variable)
            case [variable, "^", "{", "2" | "3" | "4" as order, "}"]:
                variables += [variable] * int(order)
            case _:
                raise Declined("this derivative is not understood")
    order_mark = ["^", "{", str(len(variables)), "}"] if len(variables) > 1 else []
    if above[: len(order_mark)] != order_mark or len(variables) > MAX_ORDER:
        raise Declined("the order of this derivative is not understood")
    operand = above[len(order_mark) :]
    closer = {"(": ")", "[": "]"}.get(reader.next) if not operand else None
    bracket_end = closer and group_end(reader.texts, reader.at, reader.next, closer)
    body = reader.read(operand) if operand else reader.signed(reader.product)
    if bracket_end and body.op in ("mul", "div") and reader.at > bracket_end:
        reader.doubt("how far the derivative reaches is not written")
    if body.op in ("symbol", "item") and body.name not in variables:
        # dy/dx means that y depends on x, which only a definition can spell out.
        parameters = reader.notation.functions.get(body.name) or sorted(set(variables))
        body = Node("call", tuple(map(symbol, parameters)), body.name)
    elif (
        below[0] == "d" and not operand and (hidden := symbols(body) & set("yuvfg") - {*variables})
    ):
        point = (symbol(variables[0]),)
        body = substitute(body, {name: Node("call", point, name) for name in hidden})
        reader.doubt(f"{min(hidden)} may or may not depend on {variables[0]}")
    for variable in variables:
        body = derivative(body, variable)
    return body


def has_both_scripts(reader: Reader) -> bool:
    return reader.next == "^" and reader.texts[group_end(reader.texts, reader.at + 1)] == "_"


def evaluated(reader: Reader, body: Node) -> Node:
    """The scripts of [F]_a^b or F|_{x=a}."""
    below, above = reader.scripts()
    if below and below[1:2] == ["="]:
        variable, below = below[0], below[2:]
    elif above is None:
        raise Declined("a subscript on a bracket is not understood")
    else:
        variable = _integration_variable(reader, symbols(body))
    if contains(body, "prime", "antiderivative"):
        raise Declined("a prime or a primitive cannot be evaluated at a point")

    def at(texts: list[str], side: Node) -> Node:
        point = reader.read(texts[2:] if texts[:2] == [variable, "="] else texts)
        if INFINITY in walk(point) or (point == ZERO and above and _has_logarithm(body)):
            return Node("limit", (body, point, side), variable)
        return substitute(body, {variable: point})

    if above is None:
        return at(below or [], ZERO)
    return sub(at(above, _SIDES["-"]), at(below or [], _SIDES["+"]))


def _has_logarithm(body: Node) -> bool:
    return any(node.name == "log" for node in walk(body))


def _integration_variable(reader: Reader, candidates: set[str]) -> str:
    differentials = {b for side in reader.notation.around for a, b in pairwise(side) if a == "d"}
    for choice in (candidates & differentials, candidates, candidates & set("xtu")):
        if len(choice) == 1:
            return min(choice)
    raise Declined("the brackets do not say which variable takes the bounds")


RULES = {r"\sum": series, r"\prod": series, r"\lim": limit, r"\int": integral, r"\frac": fraction}
