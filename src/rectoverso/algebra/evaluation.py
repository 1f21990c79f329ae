"""Turn a tree into a function from the values of its symbols to a number."""

import math
import operator
from collections.abc import Callable
from typing import Any

from rectoverso.algebra import analysis
from rectoverso.algebra.analysis import NO_VALUE
from rectoverso.algebra.arithmetic import Arithmetic, Number, Undefined, Unsettled
from rectoverso.algebra.tree import INFINITY, E, Node, contains, sub, symbols, walk

Values = dict[str, Any]
Compiled = Callable[[Values], Any]

LEVEL = "level of the stand-ins"
"""The key, among the values, of the constant that is added to every unknown function."""
_MAX_STEPS = 400_000
_MAX_TERMS = 20_000
_SWITCHING = frozenset({"floor", "ceil", "min", "max"})
_JUMPING = frozenset({"floor", "ceil", "sign", "factorial", "binomial", "gamma", "gcd", "lcm"})


def is_whole_limit(limit: Node) -> bool:
    """Whether it is the limit of a sequence, which only the name of its variable tells."""
    return limit.name[0] in "nkmNp"


def stand_in_phase(name: str) -> int:
    """An unknown f is tried as level + sin(x + phase), and the phase tells f from g."""
    return sum(map(ord, name)) % 44


class Evaluator:
    def __init__(self, arithmetic: Arithmetic, integers: set[str]) -> None:
        self.arithmetic = arithmetic
        self.integers = integers
        self.steps = 0

    def compile(self, node: Node) -> Compiled:
        op = node.op
        if op == "symbol":
            name = node.name
            return lambda values: values[name]
        if op == "number":
            value = self.arithmetic.number(node.name.replace(",", "."))
            return lambda _: value
        if op == "constant":
            constant = self.arithmetic.constants[node.name]
            return lambda _: constant
        if op in ("sum", "product", "limit"):
            is_whole = op != "limit" or is_whole_limit(node)
            self.integers = self.integers | {node.name} if is_whole else self.integers
        return _RULES[op](self, node, *map(self.compile, node.args))

    def _add(self, _: Node, *terms: Compiled) -> Compiled:
        if len(terms) == 2:
            a, b = terms
            return lambda values: a(values) + b(values)
        return lambda values: sum([term(values) for term in terms])

    def _mul(self, _: Node, *factors: Compiled) -> Compiled:
        if len(factors) == 2:
            a, b = factors
            return lambda values: a(values) * b(values)
        return lambda values: math.prod([factor(values) for factor in factors])

    def _neg(self, _: Node, term: Compiled) -> Compiled:
        return lambda values: -term(values)

    def _div(self, _: Node, numerator: Compiled, denominator: Compiled) -> Compiled:
        return lambda values: numerator(values) / denominator(values)

    def _pow(self, node: Node, base: Compiled, exponent: Compiled) -> Compiled:
        power = self.arithmetic.power
        if node.args[0] == E:
            exp = self.arithmetic.function("exp")
            return lambda values: exp(exponent(values))
        is_literal = node.args[1].op == "number"
        if is_literal or self.arithmetic.is_complex or symbols(node.args[1]) <= self.integers:
            return lambda values: power(base(values), exponent(values))

        def real_power(values: Values) -> Number:
            # x^a means e^(a ln x): that a sample of a happens to be whole must not admit x < 0.
            if (value := base(values)) < 0:
                raise Undefined
            return power(value, exponent(values))

        return real_power

    def _function(self, node: Node, *arguments: Compiled) -> Compiled:
        compute = self.arithmetic.function(node.name)
        if node.name in _JUMPING:
            number = self.arithmetic.constants["e"] * 0
            return lambda values: number + compute(*[self._snapped(a(values)) for a in arguments])
        if len(arguments) == 1:
            argument = arguments[0]
            return lambda values: compute(argument(values))
        return lambda values: compute(*[argument(values) for argument in arguments])

    def _snapped(self, value: Number) -> Number:
        """Rounding must not carry a whole number across a jump."""
        if value.imag or not abs(value) < 1e15:
            return value
        nearest = int(value.real + (0.5 if value.real > 0 else -0.5))
        is_whole = abs(value - nearest) <= self.arithmetic.noise * max(1, abs(nearest))
        return self.arithmetic.number(str(nearest)) if is_whole else value.real

    def _call(self, node: Node, *arguments: Compiled) -> Compiled:
        sin, phase = self.arithmetic.function("sin"), stand_in_phase(node.name)
        return lambda values: (
            values[LEVEL]
            + sin(
                phase
                + sum(weight * argument(values) for weight, argument in enumerate(arguments, 1))
            )
        )

    def _entry_of_power(self, node: Node, exponent: Compiled, *entries: Compiled) -> Compiled:
        size = math.isqrt(len(entries))
        row, column = divmod(int(node.name), size)

        def entry(values: Values) -> Number:
            matrix, count = [entry(values) for entry in entries], self._index(exponent(values))
            if not 0 <= count <= _MAX_TERMS:
                raise Unsettled
            line = [int(j == row) for j in range(size)]
            for _ in range(count):
                line = [sum(map(operator.mul, line, matrix[j::size])) for j in range(size)]
            return line[column]

        return entry

    def _cases(self, _: Node, *parts: Compiled) -> Compiled:
        def chosen(values: Values) -> Number:
            for value, condition in zip(parts[::2], parts[1::2], strict=True):
                if condition(values):
                    return value(values)
            raise Undefined

        return chosen

    def _compare(self, node: Node, left: Compiled, right: Compiled) -> Compiled:
        def holds(values: Values) -> bool:
            a, b = left(values), right(values)
            if a == b or abs(a - b) < self.arithmetic.noise * max(min(abs(a), abs(b)), 1e-3):
                return node.name in "=≤"
            return node.name == "≠" or (node.name != "=" and bool(as_real(a) < as_real(b)))

        return holds

    def _and(self, _: Node, *parts: Compiled) -> Compiled:
        return lambda values: all(part(values) for part in parts)

    def _or(self, _: Node, *parts: Compiled) -> Compiled:
        return lambda values: any(part(values) for part in parts)

    def _not(self, _: Node, part: Compiled) -> Compiled:
        return lambda values: not part(values)

    def _whole(self, _: Node, part: Compiled) -> Compiled:
        return lambda values: self._snapped(part(values)) % 1 == 0

    def _bind(self, node: Node, body: Compiled) -> Callable[[Values], analysis.Function]:
        """The body as a function of its bound variable. Loops count their work, to stay bounded."""
        name, cost = node.name, sum(1 for _ in walk(node.args[0]))
        zero = self.arithmetic.number("0")

        def over(values: Values) -> analysis.Function:
            inner = dict(values)

            def at(point: Number) -> Number:
                self.steps += cost
                if self.steps > _MAX_STEPS:
                    raise Unsettled
                inner[name] = zero + point
                return body(inner)

            return at

        return over

    def _index(self, value: Number) -> int:
        value = self._snapped(value)
        if not abs(value) < 1e15:
            raise Unsettled
        if value != int(value):
            raise Undefined
        return int(value)

    def _series(self, node: Node, body: Compiled, lower: Compiled, upper: Compiled) -> Compiled:
        over, arithmetic = self._bind(node, body), self.arithmetic
        is_regular = not contains(node.args[0], "cases", "call") and not any(
            part.name in _SWITCHING for part in walk(node.args[0])
        )

        def total(values: Values) -> Number:
            term, start, end = over(values), self._index(lower(values)), upper(values)
            if end == math.inf and is_regular:
                if node.op == "sum":
                    return analysis.series(term, start, arithmetic)
                log, exp = arithmetic.function("log"), arithmetic.function("exp")
                return exp(analysis.series(lambda k: log(term(k)), start, arithmetic))
            count = self._index(end) - start + 1
            if count < 0:
                raise Undefined  # authors disagree on what a reversed sum is
            if count > _MAX_TERMS:
                raise Unsettled
            terms = map(term, range(start, start + count))
            return sum(terms) if node.op == "sum" else math.prod(terms)

        return _remembering(node, total)

    def _integral(self, node: Node, body: Compiled, lower: Compiled, upper: Compiled) -> Compiled:
        over = self._bind(node, body)
        switches = [self._bind(node, self.compile(switch)) for switch in _switches(node)]

        def area(values: Values) -> Number:
            kinks = [kink for switch in switches if (kink := _root(switch(values))) is not None]
            ends = as_real(lower(values)), as_real(upper(values))
            return analysis.integral(over(values), *ends, kinks, self.arithmetic)

        return _remembering(node, area)

    def _derivative(self, node: Node, body: Compiled, point: Compiled) -> Compiled:
        over = self._bind(node, body)
        return lambda values: analysis.derivative(over(values), point(values), self.arithmetic)

    def _limit(self, node: Node, body: Compiled, point: Compiled, side: Compiled) -> Compiled:
        over, is_whole = self._bind(node, body), is_whole_limit(node)
        bounds = (p.args[2] for p in walk(node.args[0]) if p.op in ("sum", "product"))
        if node.args[1] == INFINITY and node.name in symbols(*bounds) and _settles_early(node):
            return lambda values: analysis.limit_of_sums(over(values), self.arithmetic)
        return lambda values: analysis.limit(
            over(values), point(values), int(side(values)), is_whole, self.arithmetic
        )


def _settles_early(limit: Node) -> bool:
    """Whether its first hundred terms show how it goes on: no switch, and no large constant."""
    return not any(
        part.op in ("cases", "call")
        or part.name in _SWITCHING
        or (part.op == "number" and float(part.name.replace(",", ".")) > 20)
        for part in walk(limit)
    )


def _remembering(node: Node, compute: Compiled) -> Compiled:
    """The mean inside a variance is the same for every term of the outer sum."""
    names = [*symbols(node), LEVEL]
    known: dict[tuple[Number, ...], Number] = {}

    def recall(values: Values) -> Number:
        key = tuple(map(values.get, names))
        if key not in known:
            known[key] = compute(values)
        return known[key]

    return recall


def as_real(value: Number) -> Number:
    if abs(value.imag) > 1e-13 * abs(value):
        raise Undefined
    return value.real


def _switches(integral: Node) -> list[Node]:
    """The expressions at whose zeros an integrand changes its formula."""
    found = []
    for node in walk(integral.args[0]):
        if node.op == "compare" or (node.name in ("min", "max") and len(node.args) == 2):
            found.append(sub(*node.args))
        elif node.op == "function" and node.name in ("fabs", "sign"):
            found.append(node.args[0])
    known = symbols(integral) | {integral.name}
    return [switch for switch in found if symbols(switch) <= known]


def _root(line: analysis.Function) -> Number | None:
    """Exact if the function is affine; otherwise a harmless extra cut."""
    try:
        return as_real(line(0) / (line(0) - line(1)))
    except NO_VALUE:
        return None


_RULES: dict[str, Callable[..., Compiled]] = {
    "add": Evaluator._add,
    "mul": Evaluator._mul,
    "neg": Evaluator._neg,
    "div": Evaluator._div,
    "pow": Evaluator._pow,
    "function": Evaluator._function,
    "call": Evaluator._call,
    "entry_of_power": Evaluator._entry_of_power,
    "cases": Evaluator._cases,
    "compare": Evaluator._compare,
    "and": Evaluator._and,
    "or": Evaluator._or,
    "not": Evaluator._not,
    "whole": Evaluator._whole,
    "sum": Evaluator._series,
    "product": Evaluator._series,
    "integral": Evaluator._integral,
    "derivative": Evaluator._derivative,
    "limit": Evaluator._limit,
}
