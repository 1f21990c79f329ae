"""What the lines of a `plot` block ask for, as functions of one float."""

from collections.abc import Callable
from functools import cache
from math import inf, isnan, nan, sqrt
from typing import Literal, NamedTuple

from rectoverso.algebra.claims.outline import split
from rectoverso.algebra.compute.setting import Numeric, Unworkable, Variant, blaming, context_for
from rectoverso.algebra.lines import read_line
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Interval, Listed, Member
from rectoverso.algebra.theories.probability.distributions import Distributed, Law

Function = Callable[[float], float]
"""Gives nan where it has no value."""
Range = tuple[float, float]

_MOST_STEPS = 10_000_000
"""Of sums and integrals, for one curve."""
_WHAT_A_LINE_IS = r"write a range, x \in [0, 1]; a curve, y = x^2; or a bound, x \le 1"


class Curve(NamedTuple):
    line: int
    kind: Literal["function", "sequence", "density", "mass", "vertical"]
    variable: str
    function: Function
    name: str = ""
    domain: Range = (-inf, inf)
    """A sequence's indices, or a distribution's support."""
    bulk: Range | None = None
    """A range that holds nearly all of a distribution, if its moments give one."""


class Bound(NamedTuple):
    line: int
    curve: int
    holds: Callable[[float], bool]


class Graph(NamedTuple):
    curves: list[Curve]
    bounds: list[Bound]
    variable: str
    width: Range | None
    height: Range | None


def read_graph(lines: tuple[str, ...], given: tuple[str, ...], variant: Variant) -> Graph:
    with blaming():
        reader = _GraphReader(context_for(given, variant).copy())
    facts = []
    for index, line in enumerate(lines):
        with blaming(index):
            facts.append(reader.read(line))
    reader.variable = next((v for v in map(_range_of, facts) if v and v != "y"), "")
    for index, stated in enumerate(facts):
        with blaming(index):
            reader.add(
                index, stated, [fact for others in facts if others != stated for fact in others]
            )
    if not reader.curves:
        raise Unworkable("this plot has no curve", _WHAT_A_LINE_IS)
    letters = {ex.family(curve.variable) for curve in reader.curves}
    variable = ex.family(reader.variable) or (letters.pop() if len(letters) == 1 else "x")
    return Graph(reader.curves, reader.bounds, variable, reader.width, reader.height)


def _range_of(stated: list[Expr]) -> str:
    match stated:
        case [Member(ex.Symbol(name), Interval() | Listed())]:
            return str(name)
    return ""


class _GraphReader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.curves: list[Curve] = []
        self.bounds: list[Bound] = []
        self.variable = ""
        self.is_discrete = False
        self.width: Range | None = None
        self.height: Range | None = None

    def read(self, line: str) -> list[Expr]:
        """Functions and first terms are defined for the other lines too."""
        statement = split(line)[0]
        if [sign.text for sign in statement.signs] == ["↦"] and ":" not in statement.sides[0]:
            variable, body = map(self.context.reader(statement.sides).read, statement.sides)
            return [ex.Compare("=", ex.Call("", variable), body)]
        stated = read_line(line, self.context)
        for fact in stated:
            match fact:
                case ex.Compare(ex.Item(_, [index]), "=", _) if not index.free:
                    self.context.add(fact)
                case ex.Compare(ex.Call() as call, "=", _) if type(call) is ex.Call:
                    self.context.add(fact)
        return stated

    def add(self, line: int, stated: list[Expr], others: list[Expr]) -> None:
        is_condition = [
            isinstance(f, Member | ex.Not | ex.Or) or (isinstance(f, ex.Compare) and f.name != "=")
            for f in stated
        ]
        if stated and all(is_condition):
            self.condition(line, stated)
            return
        drawn = [curve for fact in stated if (curve := self.curve(line, fact, others))]
        if len(drawn) > 1 or any(is_condition) or not stated:
            raise Unworkable("a line of a plot says one thing", _WHAT_A_LINE_IS)
        self.curves += drawn

    def condition(self, line: int, stated: list[Expr]) -> None:
        name = _range_of(stated)
        ends = [part for part in stated[0].args[-1].args if not isinstance(part, ex.Dots)]
        if not name and len(stated) == 2 and stated[0].args[1] == stated[1].args[0]:
            is_rising = {fact.name for fact in stated} <= {"<", "≤"}
            if is_rising and (not self.curves or stated[0].args[1].name == "y"):
                name, ends = stated[0].args[1].name, [stated[0].args[0], stated[1].args[1]]
        if name == "y" and all(curve.variable != "y" for curve in self.curves):
            self.height = self.range(ends)
        elif name and not self.width:
            self.variable, self.width = name, self.range(ends)
            self.is_discrete = isinstance(stated[0].args[1], Listed)
        elif not self.curves:
            raise Unworkable("a bound shades under the curve before it, and there is none")
        else:
            holds = Numeric(ex.all_of(*stated), self.context)
            variable = self.curves[-1].variable
            self.check_names(holds, variable, variable.lower(), self.variable or "x")
            self.bounds.append(
                Bound(
                    line,
                    len(self.curves) - 1,
                    lambda x: holds(dict.fromkeys(holds.names, x)) is True,
                )
            )

    def range(self, ends: list[Expr]) -> Range:
        low, high = (self.number(end) for end in (ends[:1] + ends[-1:] or [ex.ZERO] * 2))
        if not (-1e15 < low < high < 1e15 and high - low > 1e-9 * max(abs(low), abs(high), 1e-90)):
            raise Unworkable("a range goes from a number to a greater one")
        return low, high

    def curve(self, line: int, fact: Expr, others: list[Expr]) -> Curve | None:
        match fact:
            case Distributed():
                return self.distribution(line, tex(fact.variable), fact.law)
            case ex.Compare(ex.Item(_, [index]) as term, "=", body):
                return self.sequence(line, term, body) if index.free else None
            case ex.Compare(ex.Call(name, [ex.Symbol(variable)]), "=", body):
                return self.function(line, body, variable, name)
            case ex.Compare(ex.Symbol(name), "=", body):
                if name == (self.variable or "x"):
                    place = self.number(body)
                    return Curve(line, "vertical", name, lambda _: place)
                if name != "y" and name in ex.free(*others):
                    self.context.add(fact)
                    return None
                return self.function(line, body, self.variable, "" if name == "y" else name)
            case ex.Compare():
                raise Unworkable("this is not a function of one variable", _WHAT_A_LINE_IS)
        return self.function(line, fact, self.variable, "")

    def function(self, line: int, body: Expr, variable: str, name: str) -> Curve:
        value = Numeric(body, self.context, [variable] * self.is_discrete)
        variable = variable or next(
            iter(sorted(value.names, key=lambda n: (n not in "xt", n))), "x"
        )
        self.check_names(value, variable)
        kind: Literal["sequence", "function"] = "sequence" if self.is_discrete else "function"
        return Curve(line, kind, variable, lambda x: _real(value, {variable: x}), name)

    def sequence(self, line: int, term: ex.Item, body: Expr) -> Curve:
        """By its general term, or by a recurrence and its first terms."""
        (index,), variable = term.args, min(term.args[0].free)
        earlier = {tex(item): item for item in ex.find(ex.Item, body) if item.name == term.name}
        value = Numeric(body, self.context, [variable])
        self.check_names(value, variable, *earlier)
        name = ex.family(term.name)
        shifts = {key: self.shift(item.args[0], variable) for key, item in earlier.items()}
        shift = self.shift(index, variable)
        if not earlier:
            return Curve(
                line,
                "sequence",
                variable,
                lambda n: _real(value, {variable: n - shift}),
                name,
                (0, inf),
            )
        first = {
            self.number(item.args[0]): self.number(item)
            for item in self.context.values
            if isinstance(item, ex.Item) and item.name == term.name and not item.args[0].free
        }
        if not first or max(shifts.values()) >= shift:
            raise Unworkable("a recurrence needs earlier terms", f"add a line {name}_0 = …")

        @cache
        def at(rank: float) -> float:
            if rank in first or not min(first) < rank < min(first) + 10_000:
                return first.get(rank, nan)
            before = {key: at(rank - shift + other) for key, other in shifts.items()}
            return (
                nan
                if any(map(isnan, before.values()))
                else _real(value, {variable: rank - shift, **before})
            )

        def in_order(rank: float) -> float:
            for before in range(int(min(first)), min(int(rank), int(min(first)) + 10_000)):
                at(before)
            return at(rank)

        return Curve(line, "sequence", variable, in_order, name, (min(first), inf))

    def shift(self, index: Expr, variable: str) -> float:
        at_zero, at_one = (
            self.number(ex.substitute(index, {variable: n})) for n in (ex.ZERO, ex.ONE)
        )
        if at_one - at_zero != 1:
            raise Unworkable(f"an index must be {variable} plus or minus a number")
        return at_zero

    def distribution(self, line: int, variable: str, law: Law) -> Curve:
        law = law.with_args(*map(self.context.expand, law.args))
        for parameter in law.args:
            self.number(parameter)
        for required in law.requirements():
            if not Numeric(required, self.context)({}):
                raise Unworkable(f"{tex(law)} is no distribution: a parameter is out of range")
        low, high = map(self.number, law.support())
        density = Numeric(law.density(ex.Symbol("·")), Context(), ["·"])

        def at(x: float) -> float:
            return _real(density, {"·": x}) if low <= x <= high else 0.0

        kind: Literal["mass", "density"] = "mass" if law.is_discrete else "density"
        return Curve(line, kind, variable, at, variable, (low, high), _bulk(law))

    def number(self, node: Expr) -> float:
        value = Numeric(node, self.context)
        self.check_names(value)
        if isnan(number := _real(value, {})):
            raise Unworkable(f"{tex(node)} is no real number")
        return number

    def check_names(self, value: Numeric, *known: str) -> None:
        if unknown := min(value.names - set(known), default=None):
            hint = "give it one under `vary` or `given`"
            raise Unworkable(
                f"{ex.family(unknown) if ex.is_function(unknown) else unknown} has no value", hint
            )


def _real(function: Numeric, values: dict[str, float]) -> float:
    value = function(values)
    if function.tester.steps > _MOST_STEPS:
        raise Unworkable("this curve takes too long to compute", code="limit")
    return float(value) if isinstance(value, int | float) else nan


def _bulk(law: Law) -> Range | None:
    """At 0, the logarithm of the generating function has derivatives the mean and the variance."""
    if not law.family.generator:
        return None
    step = ex.Number("0." + "0" * 14 + "1")
    above, below = (
        ex.Function("log", law.formula(law.family.generator, t=t)) for t in (step, ex.Neg(step))
    )
    moments = (
        ex.Div(ex.sub(above, below), ex.Mul(ex.TWO, step)),
        ex.Div(ex.Add(above, below), ex.Mul(step, step)),
    )
    try:
        mean, variance = (float(Numeric(m, Context()).tester.value(m, {})) for m in moments)
    except CANNOT_EVALUATE:
        return None
    return mean - 8 * sqrt(variance), mean + 8 * sqrt(variance)
