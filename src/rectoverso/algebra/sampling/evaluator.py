"""Turn an expression into a function from a model to a value."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from rectoverso.algebra.extension import evaluation
from rectoverso.algebra.sampling import numerics
from rectoverso.algebra.sampling.arithmetic import (
    Arithmetic,
    Number,
    Undefined,
    Unsettled,
    Value,
    as_real,
    entries,
    paired,
)
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.functions import JUMPING

Model = dict[str, Any]
"""A value for each free name."""
Compiled = Callable[[Model], Any]

MAX_STEPS = 300_000
"""For one model. Work is counted and not timed, so that it ends alike on every machine."""
MAX_TERMS = 20_000
_ON_INTEGERS = frozenset({*JUMPING, "factorial", "binomial", "gamma", "gcd", "lcm"})
_SWITCHING = ("floor", "ceil", "min", "max")


class Exhausted(Exception):
    """The budget of steps has run out."""


class Evaluator:
    def __init__(self, arithmetic: Arithmetic, integers: Iterable[str] = ()) -> None:
        self.arithmetic = arithmetic
        self.integers = set(integers)
        self.steps = 0

    def compile(self, node: Expr) -> Compiled:
        if isinstance(node, ex.Binder) and node.is_over_integers:
            self.integers.add(node.name)
        rule = evaluation.for_class(type(node))
        assert rule, node
        return rule(self, node, *map(self.compile, node.args))

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise Exhausted

    def bind(self, node: ex.Binder, body: Compiled) -> Callable[[Model], numerics.Function]:
        """The body as a function of its bound variable."""
        name, cost = node.name, node.body.size
        zero = self.arithmetic.number("0")

        def over(model: Model) -> numerics.Function:
            inner = dict(model)

            def at(point: Any) -> Any:
                self.spend(cost)
                inner[name] = point if isinstance(point, Value) else zero + point
                return body(inner)

            return at

        return over

    def snapped(self, value: Number) -> Number:
        """Rounding must not carry a whole number across a jump."""
        if isinstance(value, Value):
            raise Undefined
        if value.imag or not abs(value) < 1e15:
            return value
        nearest = int(value.real + (0.5 if value.real > 0 else -0.5))
        is_whole = value == nearest or abs(value - nearest) < self.arithmetic.noise * max(
            1, abs(nearest)
        )
        return self.arithmetic.number(str(nearest)) if is_whole else value.real

    def index(self, value: Number) -> int:
        value = as_real(self.snapped(value))
        if not abs(value) < 1e15:
            raise Unsettled
        if value != int(value):
            raise Undefined
        return int(value)

    def are_equal(self, left: Any, right: Any) -> bool:
        noise = self.arithmetic.noise
        for a, b in paired(left, right):
            if not (a == b or abs(a - b) < noise * max(min(abs(a), abs(b)), 1e-3)):
                return False
        return True


def computed(kind: type[Expr]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Register a function of the evaluator and of the values of a node's arguments."""

    def register(compute: Callable[..., Any]) -> Callable[..., Any]:
        @evaluation(kind)
        def rule(evaluator: Evaluator, _: Expr, *args: Compiled) -> Compiled:
            return lambda model: compute(evaluator, *[arg(model) for arg in args])

        return compute

    return register


def remembering(names: Iterable[str], compute: Compiled) -> Compiled:
    """The mean inside a variance is the same for every term of the outer sum."""
    names = list(names)
    known: dict[tuple[Any, ...], Any] = {}

    def recall(model: Model) -> Any:
        key = tuple(map(model.get, names))
        if key not in known:
            known[key] = compute(model)
        return known[key]

    return recall


def total(values: list[Any]) -> Any:
    return sum(values[1:], values[0]) if values else 0


@evaluation(ex.Symbol)
def _symbol(_: Evaluator, node: Expr) -> Compiled:
    name = node.name
    return lambda model: model[name]


@evaluation(ex.Number, ex.Constant)
def _literal(evaluator: Evaluator, node: Expr) -> Compiled:
    arithmetic = evaluator.arithmetic
    value = arithmetic.constants.get(node.name) or arithmetic.number(node.name.replace(",", "."))
    return lambda _: value


@evaluation(ex.Add)
def _add(_: Evaluator, __: Expr, first: Compiled, *others: Compiled) -> Compiled:
    if len(others) == 1:
        second = others[0]
        return lambda model: first(model) + second(model)
    return lambda model: sum([term(model) for term in others], first(model))


@evaluation(ex.Mul)
def _mul(_: Evaluator, __: Expr, first: Compiled, *others: Compiled) -> Compiled:
    if len(others) == 1:
        second = others[0]
        return lambda model: first(model) * second(model)
    return lambda model: math.prod([factor(model) for factor in others], start=first(model))


@evaluation(ex.Neg)
def _neg(_: Evaluator, __: Expr, term: Compiled) -> Compiled:
    return lambda model: -term(model)


@evaluation(ex.Div)
def _div(_: Evaluator, __: Expr, numerator: Compiled, denominator: Compiled) -> Compiled:
    return lambda model: numerator(model) / denominator(model)


@evaluation(ex.Power)
def _power(evaluator: Evaluator, node: ex.Power, base: Compiled, exponent: Compiled) -> Compiled:
    arithmetic = evaluator.arithmetic
    power = arithmetic.power
    if node.base == ex.E:
        return _function(evaluator, ex.Function("exp"), exponent)
    if arithmetic.is_complex or node.exponent.free <= evaluator.integers:
        return lambda model: power(base(model), exponent(model))

    def real_power(model: Model) -> Any:
        # x^a means e^(a ln x): that a sample of a happens to be whole must not admit x < 0.
        if not isinstance(value := base(model), Value) and value < 0:
            raise Undefined
        return power(value, exponent(model))

    return real_power


@evaluation(ex.Function)
def _function(evaluator: Evaluator, node: Expr, *arguments: Compiled) -> Compiled:
    name, arithmetic = node.name, evaluator.arithmetic
    compute, first = arithmetic.function(name), arguments[0]
    if name in _ON_INTEGERS:
        zero, snapped = arithmetic.number("0"), evaluator.snapped
        return lambda model: zero + compute(*[snapped(argument(model)) for argument in arguments])
    if len(arguments) > 1:
        return lambda model: compute(*[as_real(argument(model)) for argument in arguments])

    def applied(model: Model) -> Any:
        value = first(model)
        return value.applied(name, arithmetic) if isinstance(value, Value) else compute(value)

    return applied


@evaluation(ex.Call, ex.Item)
def _call(evaluator: Evaluator, node: ex.Call, *arguments: Compiled) -> Compiled:
    key, arithmetic = node.key, evaluator.arithmetic
    return lambda model: model[key](
        arithmetic, [number for argument in arguments for number in entries(argument(model))]
    )


@evaluation(ex.Cases)
def _cases(_: Evaluator, __: Expr, *parts: Compiled) -> Compiled:
    branches = list(zip(parts[::2], parts[1::2], strict=True))

    def chosen(model: Model) -> Any:
        for value, condition in branches:
            if condition(model):
                return value(model)
        raise Undefined

    return chosen


@evaluation(ex.Compare)
def _compare(evaluator: Evaluator, node: Expr, left: Compiled, right: Compiled) -> Compiled:
    sign = node.name

    def holds(model: Model) -> bool:
        a, b = left(model), right(model)
        if evaluator.are_equal(a, b):
            return sign in "=≤≥≈"
        return sign == "≠" or (sign in "<≤>≥" and bool(as_real(a) < as_real(b)) == (sign in "<≤"))

    return holds


@evaluation(ex.And, ex.Or)
def _connective(_: Evaluator, node: Expr, *parts: Compiled) -> Compiled:
    combine = all if isinstance(node, ex.And) else any
    return lambda model: combine(part(model) for part in parts)


computed(ex.Not)(lambda _, truth: not truth)
computed(ex.IsInteger)(lambda evaluator, value: as_real(evaluator.snapped(value)) % 1 == 0)
computed(ex.Holds)(lambda _, value: bool(as_real(value) > 0))


@evaluation(ex.Sum, ex.Product)
def _series(
    evaluator: Evaluator, node: ex.Ranged, body: Compiled, low: Compiled, high: Compiled, *_: Any
) -> Compiled:
    over, arithmetic, is_sum = (
        evaluator.bind(node, body),
        evaluator.arithmetic,
        isinstance(node, ex.Sum),
    )
    is_regular = not _is_irregular(node.body)

    def value(model: Model) -> Any:
        term, start, end = over(model), evaluator.index(low(model)), high(model)
        if end == math.inf and is_regular:
            if is_sum:
                return numerics.series(lambda k: _scalar(term(k)), start, arithmetic)
            log, exp = arithmetic.function("log"), arithmetic.function("exp")
            return exp(numerics.series(lambda k: log(_scalar(term(k))), start, arithmetic))
        count = evaluator.index(end) - start + 1
        if count < 0:
            raise Undefined  # authors disagree on what a reversed sum is
        if count > MAX_TERMS:
            raise Unsettled
        terms = list(map(term, range(start, start + count)))
        return total(terms) if is_sum else math.prod(terms)

    return remembering(node.free, value)


def _scalar(value: Any) -> Number:
    if isinstance(value, Value):
        raise Unsettled
    return value


def _is_irregular(node: Expr) -> bool:
    """Whether its first terms may not show how it goes on."""
    return ex.contains(node, ex.Cases, ex.Call) or ex.applies(node, *_SWITCHING)


@evaluation(ex.Integral)
def _integral(
    evaluator: Evaluator, node: ex.Integral, body: Compiled, low: Compiled, high: Compiled, *_: Any
) -> Compiled:
    over = evaluator.bind(node, body)
    switches = [evaluator.bind(node, evaluator.compile(switch)) for switch in _switches(node)]

    def area(model: Model) -> Number:
        ends, f = (as_real(low(model)), as_real(high(model))), over(model)
        kinks = [x for switch in switches for x in numerics.zeros(switch(model), *sorted(ends))]
        return numerics.integral(lambda x: _scalar(f(x)), *ends, kinks, evaluator.arithmetic)

    return remembering(node.free, area)


def _switches(integral: ex.Integral) -> list[Expr]:
    """The expressions at whose zeros an integrand changes its formula."""
    found = []
    for node in ex.walk(integral.body):
        match node:
            case ex.Compare(left, _, right) | ex.Function("min" | "max", [left, right]):
                found.append(ex.sub(left, right))
            case ex.Function("fabs" | "sign", [argument]):
                found.append(argument)
            case ex.Function("floor" | "ceil", [argument]):
                found.append(ex.Function("sin", ex.Mul(ex.PI, argument)))
    known = integral.free | {integral.name}
    return [switch for switch in found if integral.name in switch.free and switch.free <= known]


@evaluation(ex.Derivative)
def _derivative(
    evaluator: Evaluator, node: ex.Derivative, body: Compiled, point: Compiled, order: Compiled
) -> Compiled:
    over, arithmetic = evaluator.bind(node, body), evaluator.arithmetic
    if isinstance(call := node.body, ex.Call) and call.args == (ex.Symbol(node.name),):

        def exactly(model: Model) -> Any:  # of any order, as Taylor's formula needs
            function, at, times = (
                model[call.key],
                [_scalar(point(model))],
                evaluator.index(order(model)),
            )
            if times < 0 or not getattr(function, "level", None):
                raise Undefined
            return function.waves(arithmetic, at, times) if times else function(arithmetic, at)

        return exactly
    return lambda model: numerics.derivative(
        over(model), _scalar(point(model)), evaluator.index(order(model)), arithmetic
    )


def _needs_more_digits(_: Model) -> Any:
    raise OverflowError


@evaluation(ex.Limit)
def _limit(
    evaluator: Evaluator, node: ex.Limit, body: Compiled, point: Compiled, side: Compiled
) -> Compiled:
    over, arithmetic = (
        evaluator.bind(node, lambda model: _scalar(body(model))),
        evaluator.arithmetic,
    )
    lengths = (
        part.high for part in ex.find(ex.Ranged, node.body) if not isinstance(part, ex.Integral)
    )
    is_modest = all(number.value <= 20 for number in ex.find(ex.Number, node))
    is_of_sums = node.point == ex.INFINITY and node.name in ex.free(*lengths)
    order = node.body.args[-1].args[-1:] if isinstance(node.body, ex.Div) else ()
    if arithmetic.is_quick and any(n.name.isdigit() and int(n.name) > 3 for n in order):
        return _needs_more_digits  # what is divided by x⁴ has cancelled to nothing in floats
    if is_of_sums and is_modest and not _is_irregular(node):
        return lambda model: numerics.limit_of_sums(over(model), arithmetic)
    return lambda model: numerics.limit(
        over(model), as_real(point(model)), int(side(model)), node.is_over_integers, arithmetic
    )
