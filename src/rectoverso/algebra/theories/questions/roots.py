"""Where a condition on some unknowns holds, in floats.

Newton's method starts from fixed points, so that it finds the same roots on every machine. A root
that it misses costs a refutation at worst. What it reports has been put back into the equation.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice, product
from typing import Any

from rectoverso.algebra.sampling.arithmetic import (
    CANNOT_EVALUATE,
    NO_VALUE,
    Undefined,
    Unsettled,
    Value,
    floats,
)
from rectoverso.algebra.sampling.evaluator import Evaluator, Exhausted
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr

Point = tuple[Any, ...]
Parameters = tuple[tuple[str, Any], ...]

_STARTS = (0, 1, 2, 3, 0.37, 1.63, 4.3, 5.6, 7.1, 9.7, 14.3, 31.7, 120.7, 1100.3)
_REAL_STARTS = (0.01, *dict.fromkeys(sign * x for x in _STARTS for sign in (1.0, -1.0)))
_COMPLEX_STARTS = tuple(r * 1j ** (k / 2 + 0.17 * r) for r in (0.6, 1.9, 6.3) for k in range(8))
_ITERATIONS = 60
_EQUAL = 1e-10
_SAME_POINT = 1e-6


class Equations:
    """The differences of some pairs of sides, as functions of a point."""

    def __init__(
        self, pairs: Sequence[Expr], unknowns: Sequence[str], model: Parameters, is_complex: bool
    ) -> None:
        has_i = ex.occurs(ex.IMAGINARY, *pairs) or complex in (type(value) for _, value in model)
        if has_i and not is_complex:
            raise Unsettled
        self.unknowns, self.model, self.is_complex = unknowns, dict(model), is_complex
        self.evaluator = Evaluator(floats(is_complex), integers=("n", "k"))
        self.sides = [tuple(map(self.evaluator.compile, pair.args)) for pair in pairs]
        self.poles = [self.evaluator.compile(node) for node in poles(*pairs)]
        self.radicands = [self.evaluator.compile(node) for node in radicands(*pairs)]
        self.cost = sum(pair.size for pair in pairs)
        exponents = (power.exponent for power in ex.find(ex.Power, *pairs))
        self.has_fractional_power = any(isinstance(e, ex.Div) and not e.free for e in exponents)

    def at(self, point: Point) -> dict[str, Any]:
        self.evaluator.spend(self.cost)
        return self.model | dict(zip(self.unknowns, point, strict=True))

    def values(self, point: Point) -> list[tuple[Any, Any]]:
        model = self.at(point)
        found = [(left(model), right(model)) for left, right in self.sides]
        for left, right in found:
            if isinstance(left, Value) or isinstance(right, Value):
                raise Unsettled
        return found

    def gaps(self, point: Point) -> list[Any]:
        return [left - right for left, right in self.values(point)]

    def size(self, point: Point) -> float:
        return float(max(map(abs, self.gaps(point))))

    def is_at_pole(self, point: Point) -> bool:
        """Rounding gives tan(π/2) a value, and (x² - 2)/(x - √2) one at √2."""
        return self._vanishes(self.poles, point)

    def _vanishes(self, functions: list[Callable[..., Any]], point: Point) -> bool:
        for function in functions:
            with suppress(*CANNOT_EVALUATE):
                here, beside = (abs(function(self.at(p))) for p in (point, _moved(point, 1e-3)))
                if here <= beside * 1e-4:
                    return True
        return False

    def is_root(self, point: Point) -> bool:
        try:
            values = self.values(point)
        except NO_VALUE:
            is_at_edge = self._vanishes(self.radicands, point) and not self.is_at_pole(point)
            if is_at_edge or self.has_fractional_power:  # by a hair; and (-8)^(2/3) may be 4
                raise Unsettled from None
            return False
        if self.is_at_pole(point):
            return False
        if all(abs(a - b) <= _EQUAL * max(1, abs(a), abs(b)) for a, b in values):
            return True
        for distance in (1e-6, -1e-6):  # where rounding errors are large, the slope is steep
            with suppress(*NO_VALUE):
                return self.size(point) <= 1e-4 * self.size(_moved(point, distance))
        return False

    def are_one_root(self, first: Point, second: Point) -> bool:
        """Floats see a multiple root as a small flat patch."""
        distance = _distance(first, second)
        if not _SAME_POINT < distance < 0.02:
            return distance <= _SAME_POINT
        between = tuple(a + 0.43 * (b - a) for a, b in zip(first, second, strict=True))
        with suppress(*CANNOT_EVALUATE):
            return self.is_root(between)
        return False

    def roots(self) -> list[Point]:
        found: list[Point] = []
        with suppress(Exhausted):
            for start in self._starts():
                with suppress(*CANNOT_EVALUATE):
                    root = self._tidied(self._newton(start, found))
                    is_new = not any(self.are_one_root(root, other) for other in found)
                    if is_new and self.is_root(root) and self._is_isolated(root):
                        found.append(root)
        return found

    def _starts(self) -> Iterator[Point]:
        if len(self.unknowns) == 1:
            return ((x,) for x in (_COMPLEX_STARTS if self.is_complex else _REAL_STARTS))
        grid = product((1.3, -2.1, 5.7, -0.4), repeat=len(self.unknowns))
        return (tuple(x + 0.31 * i for i, x in enumerate(point)) for point in islice(grid, 16))

    def _newton(self, point: Point, known: list[Point]) -> Point:
        gaps = self.gaps(point)
        for _ in range(_ITERATIONS):
            if not any(gaps):
                return point
            step, scale = self._step(point, gaps), max(1, *map(abs, point))
            length = max(map(abs, step))
            if length < 1e-13 * scale:
                return point
            shrink = min(1, (3 + 2 * scale) / length)
            for attempt in range(8):  # back into the domain
                moved = tuple(x - shrink * s for x, s in zip(point, step, strict=True))
                try:
                    point, gaps = moved, self.gaps(moved)
                    break
                except CANNOT_EVALUATE:
                    shrink /= 3 + attempt
            else:
                raise Undefined
            is_known = any(_distance(point, root) < 1e-3 for root in known)
            if is_known or scale > 1e9:
                raise Unsettled
        if length > 1e-4 * scale:
            raise Unsettled
        return point

    def _step(self, point: Point, gaps: list[Any]) -> list[Any]:
        """Solve the linearised equations by elimination."""
        columns = []
        for at, x in enumerate(point):
            h = 1e-7 * max(abs(x), 1e-3)
            beside = self.gaps((*point[:at], x + h, *point[at + 1 :]))
            columns.append([(b - g) / h for b, g in zip(beside, gaps, strict=True)])
        if len(gaps) == 1:
            return [gaps[0] / columns[0][0]]
        rows = [list(row) for row in zip(*columns, gaps, strict=True)]
        for at in range(len(point)):
            rows[at:] = sorted(rows[at:], key=lambda row: -abs(row[at]))
            pivot = [entry / rows[at][at] for entry in rows[at]]
            rows = [[a - row[at] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
            rows[at] = pivot
        return [row[-1] for row in rows[: len(point)]]

    def _tidied(self, point: Point) -> Point:
        """The round number that it is, which also finds a hole such as 0 in x ln x."""
        if self.is_complex:
            return point
        rounded = tuple(round(x, 3) + 0.0 for x in point)
        with suppress(*CANNOT_EVALUATE):
            if self.size(rounded) > max(self.size(point), 1e-13):
                return point
        is_near = _distance(point, rounded) < 1e-5 or self.are_one_root(point, rounded)
        return rounded if is_near else point

    def _is_isolated(self, root: Point) -> bool:
        """tanh x = 1 seems to hold from x = 19 on."""
        for distance in (0.03, -0.03):
            with suppress(*NO_VALUE):
                if self.size(_moved(root, distance)) < 1e-11:
                    return False
        return True


def _distance(first: Point, second: Point) -> float:
    """Relative, for large numbers."""
    return float(max([abs(a - b) / max(1, abs(a)) for a, b in zip(first, second, strict=True)]))


def _moved(point: Point, distance: float) -> Point:
    return tuple(x + distance * max(1, abs(x)) / (1 + 0.7 * at) for at, x in enumerate(point))


def poles(*nodes: Expr) -> list[Expr]:
    """What must not be 0."""
    found: list[Expr] = []
    for node in ex.walk(*nodes):
        match node:
            case ex.Div(_, divisor) | ex.Function("log", [divisor]) | ex.Power(divisor, ex.Neg()):
                found.append(divisor)
            case ex.Function("tan", [angle]):
                found.append(ex.Function("cos", angle))
    return _outside_binders(found, nodes)


def radicands(*nodes: Expr) -> list[Expr]:
    """What must not be negative."""
    found: list[Expr] = []
    for node in ex.walk(*nodes):
        match node:
            case ex.Function("sqrt", [inside]) | ex.Power(inside, ex.Div()):
                found.append(inside)
            case ex.Function("asin" | "acos", [inside]):
                found.append(ex.sub(ex.ONE, ex.Power(inside, ex.TWO)))
    return _outside_binders(found, nodes)


def _outside_binders(parts: Sequence[Expr], nodes: Sequence[Expr]) -> list[Expr]:
    """The n! of a series has no value of its own."""
    return [part for part in parts if part.free and part.free <= ex.free(*nodes)]


@lru_cache(maxsize=256)
def roots(
    pairs: tuple[Expr, ...], unknowns: tuple[str, ...], model: Parameters, is_complex: bool
) -> list[Point]:
    return (
        Equations(pairs, unknowns, model, is_complex).roots() if len(pairs) >= len(unknowns) else []
    )


class Condition:
    """Comparisons, joined by and, or and not, that can be tested exactly on their boundaries."""

    def __init__(
        self, node: Expr, unknowns: Sequence[str], model: Parameters, is_complex: bool
    ) -> None:
        self.node, self.unknowns, self.model = node, tuple(unknowns), model
        compared = ex.find(Compare, node)
        self.parts = {part: Equations([part], unknowns, model, is_complex) for part in compared}
        self.rest = Equations([], unknowns, model, is_complex)
        self._compiled = cache(self.rest.evaluator.compile)

    def holds(self, point: Point, *, may_tie: bool = True) -> bool:
        """It does not where it has no value. Without `may_tie`, e⁻³⁰ is more than 0."""
        try:
            return self._holds(self.node, point, may_tie)
        except NO_VALUE:
            return False

    def _holds(self, node: Expr, point: Point, may_tie: bool) -> bool:
        if isinstance(node, ex.And | ex.Or):
            combine = all if isinstance(node, ex.And) else any
            return combine(self._holds(part, point, may_tie) for part in node.args)
        if isinstance(node, ex.Not):
            return not self._holds(node.args[0], point, may_tie)
        if not isinstance(node, Compare):
            return bool(self._compiled(node)(self.rest.at(point)))
        equation = self.parts[node]
        if (may_tie or node.name in "=≠") and equation.is_root(point):
            return node.name in "=≤≥"
        ((left, right),) = equation.values(point)
        if equation.is_at_pole(point) or (node.name not in "=≠" and (left.imag or right.imag)):
            raise Undefined
        if node.name in "=≠" or math.isclose(left.real, right.real, rel_tol=1e-12):
            return node.name == "≠" or (node.name in "≤≥")
        return bool(left.real < right.real) == (node.name in "<≤")

    def boundaries(self) -> list[float]:
        """For one real unknown: where it may start or cease to hold."""
        edges = (Compare("=", node, ex.ZERO) for node in (*poles(self.node), *radicands(self.node)))
        found = []
        for part in dict.fromkeys((*self.parts, *edges)):
            ends = [side for side in part.args if self.unknowns[0] not in side.free]
            if ex.Symbol(self.unknowns[0]) in part.args and ends:
                found.append(self._compiled(ends[0])(dict(self.model)))
            elif self.unknowns[0] in part.free:
                found += [x for (x,) in roots((part,), self.unknowns, self.model, False)]
        return [x for x in found if isinstance(x, float | int) and math.isfinite(x)]
