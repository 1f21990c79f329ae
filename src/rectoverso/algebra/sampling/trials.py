"""One goal in one model: floats first, and two higher precisions to confirm a failure."""

from contextlib import suppress
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling import numerics
from rectoverso.algebra.sampling.arithmetic import (
    CANNOT_EVALUATE,
    EXACT,
    Arithmetic,
    Mismatch,
    Number,
    Undefined,
    Unsettled,
    as_real,
    floats,
    is_infinite,
    paired,
    precise,
)
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Exhausted, Model
from rectoverso.algebra.sampling.models import Region, evaluator_for, is_complex
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr

_COST_OF_DIGITS = 8
"""How many steps in floats take as long as one in mpmath."""


class Result(Enum):
    HOLDS = auto()
    FAILS = auto()
    POLE = auto()
    """A side divides by zero."""
    UNDEFINED = auto()
    DIVERGES = auto()
    """A series or an integral is infinite, and the other side is not."""
    UNSETTLED = auto()


class Trial(NamedTuple):
    region: Region
    model: Model
    result: Result
    sides: tuple[Any, Any] = (0, 0)
    """The values of the pair that fails, or else of the first."""
    mismatch: str = ""


def holds(sign: str, left: Number, right: Number, margin: Number) -> bool:
    if left == right or abs(left - right) <= margin:
        return sign in "=≤≥≈"
    if sign in "=≠≈":
        return sign == "≠"
    return bool(as_real(left) < as_real(right)) == (sign in "<≤")


class Tester:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.is_complex = is_complex(goal)
        self.steps = 0
        """The work so far, in all models."""
        self._compiled: dict[int, tuple[Evaluator, list[Compiled]]] = {}

    @cached_property
    def may_diverge(self) -> bool:
        ranges = ex.find(ex.Ranged, *self.goal.sides)
        return any(isinstance(node, ex.Integral) or ex.INFINITY in node.args for node in ranges)

    @cached_property
    def is_approximate(self) -> bool:
        """Whether evaluating takes a numerical method, rather than only rounding."""
        return self.may_diverge or self.is_fitted or self.goal.has(ex.Derivative, ex.Limit)

    @cached_property
    def is_fitted(self) -> bool:
        return any(sort.is_inexact for sort in self.goal.sorts.values())

    @property
    def precisions(self) -> tuple[Arithmetic, Arithmetic]:
        # (sin x - x + x³/6)/x⁵ at 10⁻²⁰ cancels a hundred digits.
        digits = (250, 300) if self.goal.has(ex.Limit) else (60, 90)
        if self.goal.has(ex.Integral):
            digits = (60, 70) if self.goal.has(ex.Limit, ex.Derivative) else (35, 45)
        return precise(digits[0], self.is_complex), precise(digits[1], self.is_complex)

    def value(self, node: Expr, model: Model, *, quickly: bool = False) -> Any:
        arithmetic = floats(self.is_complex) if quickly else self.precisions[0]
        converted = {name: arithmetic.convert(value) for name, value in model.items()}
        try:
            return evaluator_for(self.goal, arithmetic).compile(node)(converted)
        except Exhausted:
            raise Unsettled from None

    def sides(self, model: Model, arithmetic: Arithmetic | None = None) -> list[Any]:
        """The value of each side of each pair."""
        arithmetic = arithmetic or floats(self.is_complex)
        if arithmetic.digits not in self._compiled:
            evaluator = evaluator_for(self.goal, arithmetic)
            compiled = list(map(evaluator.compile, self.goal.sides))
            self._compiled[arithmetic.digits] = evaluator, compiled
        evaluator, compiled = self._compiled[arithmetic.digits]
        evaluator.steps = 0
        converted = {
            name: value
            if type(value) is float and arithmetic.is_quick
            else arithmetic.convert(value)
            for name, value in model.items()
        }
        try:
            return [side(converted) for side in compiled]
        except Exhausted:
            raise Unsettled from None
        finally:
            self.steps += evaluator.steps * (1 if arithmetic.is_quick else _COST_OF_DIGITS)

    def trial(self, region: Region, model: Model, *, quickly: bool) -> Trial:
        try:
            result, sides = self._in_floats(model) if quickly else self._precisely(region, model)
        except ZeroDivisionError:
            return Trial(region, model, Result.POLE)
        except (Undefined, ValueError):
            return Trial(region, model, Result.UNDEFINED)
        except (Unsettled, OverflowError):
            return Trial(region, model, Result.UNSETTLED)
        except Mismatch as mismatch:
            return Trial(region, model, Result.FAILS, mismatch=str(mismatch))
        return Trial(region, model, result, sides)

    def exact_trial(self) -> Trial | None:
        """For a calculation on fractions alone, which settles it either way."""
        if self.goal.sorts or self.is_approximate or self.goal.has(ex.Constant):
            return None
        with suppress(*CANNOT_EVALUATE):
            values = self.sides({}, EXACT)
            for sides in zip(values[::2], values[1::2], strict=True):
                for pair in paired(*sides):
                    if not all(isinstance(number, int | Fraction) for number in pair):
                        return None
                    if not holds(self.goal.sign, *pair, 0):
                        return Trial(Region.SMALL, {}, Result.FAILS, sides)
            return Trial(Region.SMALL, {}, Result.HOLDS)
        return None

    def _in_floats(self, model: Model) -> tuple[Result, tuple[Any, Any]]:
        values, arithmetic = self.sides(model), floats(self.is_complex)
        for sides in zip(values[::2], values[1::2], strict=True):
            for left, right in paired(*sides):
                is_wild = left != left or right != right or is_infinite(left) or is_infinite(right)
                if is_wild and not (left == right and self.goal.has(ex.Limit)):
                    raise OverflowError
                if not holds(self.goal.sign, left, right, self._margin(left, right, arithmetic)):
                    return Result.FAILS, sides
        return Result.HOLDS, (values[0], values[1])

    def _margin(self, left: Number, right: Number, arithmetic: Arithmetic) -> Number:
        size = min(abs(left), abs(right))
        if is_infinite(size):
            return 0
        if self.is_approximate:
            slack = 300 if self.goal.has(ex.Limit) and arithmetic.is_quick else 30
            return numerics.accuracy(arithmetic) * slack * max(size, 1)
        is_zero = size < 1e-14 if arithmetic.is_quick else not size
        return arithmetic.noise * (1 if is_zero else size)

    def _precisely(self, region: Region, model: Model) -> tuple[Result, tuple[Any, Any]]:
        low = self.sides(model, self.precisions[0])
        # The error of a quadrature is the same at any precision, and is within the margin.
        is_quadrature = self.may_diverge and not self.goal.has(ex.Limit, ex.Derivative)
        high = low if is_quadrature else self.sides(model, self.precisions[1])
        for at in range(0, len(high), 2):
            for rough, fine in zip(
                paired(*low[at : at + 2]), paired(*high[at : at + 2]), strict=True
            ):
                result = self._compare(rough, fine, region.is_generic and bool(model))
                if result is not Result.HOLDS:
                    return result, (high[at], high[at + 1])
        return Result.HOLDS, (0, 0)

    def _compare(
        self, low: tuple[Number, Number], high: tuple[Number, Number], is_generic: bool
    ) -> Result:
        """A real gap stays the same when digits are added; one made by rounding does not."""
        if any(value != value for value in high):
            return Result.UNDEFINED
        margin = self._margin(*high, self.precisions[0])
        if any(map(is_infinite, (*low, *high))):
            is_stable = list(map(is_infinite, low)) == list(map(is_infinite, high))
        else:
            gap = high[0] - high[1]
            is_stable = abs(gap) <= margin or abs(gap - (low[0] - low[1])) <= abs(gap) * 1e-4
            if not is_stable and abs(gap) < 1e-40:
                is_stable, margin = True, abs(gap)
        if not is_stable:
            return Result.POLE
        if holds(self.goal.sign, *high, margin):
            return Result.HOLDS
        if any(map(is_infinite, high)):
            return Result.DIVERGES if self.may_diverge else Result.FAILS
        # A tie refutes < or ≠ only if it is exact, and not e⁻¹⁰⁰ lost beside 1.
        is_tie = abs(high[0] - high[1]) <= margin
        return Result.UNSETTLED if is_tie and (self.is_approximate or is_generic) else Result.FAILS
