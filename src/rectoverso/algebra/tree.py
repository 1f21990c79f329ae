"""The expression tree that formulas are read into, and the few operations that all stages share."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple


class Declined(Exception):
    """This cannot be checked without guessing. The message tells the card's author why."""


def reason_for(error: Exception) -> str:
    """Anything can go wrong on a strange formula, and none of it may fail a build."""
    if isinstance(error, Declined):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply, or its definitions are circular"
    return f"it could not be worked out ({type(error).__name__})"


class Node(NamedTuple):
    """One operation. By `op`, the fields hold:

    number                  name: its digits as written
    symbol, constant        name
    add, mul                any number of args
    neg, div, pow           the obvious args
    function                name: a key of `functions.FUNCTIONS`
    call, item              name: the author's own f or x_i; args: arguments or indices
    sum, product, integral  name: the bound variable; args: body, lower and upper bound
    derivative              name: the bound variable; args: body, the point
    limit                   name: the bound variable; args: body, the point, the side (-1, 0, 1)
    cases                   args: value, condition, value, condition…
    compare                 name: one of = ≠ < ≤; args: both sides
    and, or, not, whole     conditions; `whole` holds of an integer
    expect                  args: what is averaged
    entry_of_power          name: a position in a matrix; args: an exponent, then the entries

    The reader also makes antiderivative, nth_derivative, prime, either_sign, dots, matrix and
    transpose, which `posing` rewrites into the above.
    """

    op: str
    args: tuple["Node", ...] = ()
    name: str = ""


BINDERS = frozenset({"sum", "product", "integral", "derivative", "limit"})


def number(value: int | str) -> Node:
    return Node("number", (), str(value))


def symbol(name: str) -> Node:
    return Node("symbol", (), name)


ZERO, ONE, TWO = number(0), number(1), number(2)
E, PI, IMAGINARY, INFINITY = (Node("constant", (), name) for name in "eπi∞")
TRUE = Node("and")


def add(*terms: Node) -> Node:
    return terms[0] if len(terms) == 1 else Node("add", terms)


def mul(*factors: Node) -> Node:
    return factors[0] if len(factors) == 1 else Node("mul", factors)


def neg(term: Node) -> Node:
    return Node("neg", (term,))


def sub(left: Node, right: Node) -> Node:
    return add(left, neg(right))


def div(numerator: Node, denominator: Node) -> Node:
    return Node("div", (numerator, denominator))


def power(base: Node, exponent: Node) -> Node:
    return Node("pow", (base, exponent))


def function(name: str, *arguments: Node) -> Node:
    return Node("function", arguments, name)


def derivative(body: Node, variable: str) -> Node:
    return Node("derivative", (body, symbol(variable)), variable)


def compare(left: Node, sign: str, right: Node) -> Node:
    if sign in ">≥":
        return Node("compare", (right, left), "<" if sign == ">" else "≤")
    return Node("compare", (left, right), sign)


def all_of(*conditions: Node) -> Node:
    return conditions[0] if len(conditions) == 1 else Node("and", conditions)


def conjuncts(condition: Node) -> list[Node]:
    if condition.op != "and":
        return [condition]
    return [part for arg in condition.args for part in conjuncts(arg)]


def indicator(condition: Node) -> Node:
    return Node("cases", (ONE, condition, ZERO, TRUE))


def walk(*roots: Node) -> Iterator[Node]:
    stack = list(roots)
    while stack:
        node = stack.pop()
        yield node
        stack.extend(node.args)


def contains(node: Node, *ops: str) -> bool:
    return any(part.op in ops for part in walk(node))


def occurrences(node: Node) -> list[str]:
    """The name of each free symbol, as often as it is written."""
    if node.op == "symbol":
        return [node.name]
    names: list[str] = []
    for position, arg in enumerate(node.args):
        if position == 0 and node.op in BINDERS:
            names += [name for name in occurrences(arg) if name != node.name]
        elif arg.op != "number":
            names += occurrences(arg)
    return names


def symbols(*nodes: Node) -> set[str]:
    return {name for node in nodes for name in occurrences(node)}


def with_args(node: Node, change: Callable[[Node], Node]) -> Node:
    return Node(node.op, tuple(map(change, node.args)), node.name) if node.args else node


def rewrite(node: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply a rule to every node, leaves first."""
    return rule(with_args(node, lambda arg: rewrite(arg, rule)))


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace free symbols, renaming a bound variable that would capture a replacement."""
    if node.op == "symbol":
        return values.get(node.name, node)
    if node.op not in BINDERS:
        return with_args(node, lambda arg: substitute(arg, values))
    body, *bounds = node.args
    inner = {name: values[name] for name in symbols(body) - {node.name} if name in values}
    variable = node.name
    if variable in (incoming := symbols(*inner.values())):
        while variable in incoming | symbols(body):
            variable += "′"
        inner[node.name] = symbol(variable)
    args = substitute(body, inner), *(substitute(bound, values) for bound in bounds)
    return Node(node.op, args, variable)


MAX_NODES = 20_000


def bounded(node: Node) -> Node:
    """Refuse a tree that shared branches have made too large to walk."""
    for count, _ in enumerate(walk(node)):
        if count > MAX_NODES:
            raise Declined("the formula is too large once written out")
    return node


def operations(*nodes: Node) -> set[str]:
    """The kinds of node in the trees, with each function under its own name."""
    return {node.name if node.op == "function" else node.op for node in walk(*nodes)}
