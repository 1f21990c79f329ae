"""Seeded models that respect a goal's conditions: ordinary values, negatives, zeros and ties."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.sorts import Integer
from rectoverso.algebra.sampling.arithmetic import (
    CANNOT_EVALUATE,
    Arithmetic,
    Number,
    Value,
    as_real,
    floats,
)
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Exhausted, Model
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr


class Region(Enum):
    """Where values are drawn: the range of a real, then that of an integer."""

    SMALL = (0.08, 0.92, 2, 6)
    MEDIUM = (1.08, 3.9, 1, 7)
    WHOLE = (2, 6, 2, 6)
    NEGATIVE = (-2.9, -0.08, -5, -1)
    MIXED = (-3.9, 3.9, -4, 9)
    NEAR_ZERO = (-0.92, 0.92, 0, 4)
    LARGE = (4.1, 13.0, 8, 14)
    BEYOND = (1.1, 2.9, 1, 3)
    """In multiples of the largest constant in the formula, of either sign."""
    SPECIAL = (-2, 2, -2, 2)
    ZERO = (0, 0, 0, 0)
    TIE = (1, 3, 1, 3)

    def __init__(self, low: float, high: float, *integers: int) -> None:
        self.reals, self.integers = (low, high), integers
        self.is_generic = isinstance(low, float)
        """Whether a coincidence is as good as impossible there."""


_LATER = "SMALL MIXED MIXED NEAR_ZERO SPECIAL SPECIAL MEDIUM NEGATIVE WHOLE TIE BEYOND"
_FIRST_ROUND, _LATER_ROUND = list(Region), [Region[name] for name in _LATER.split()]


class StandIn(Value):
    """An unknown function: two waves above a level or, so that values tie, a table of 1 to 3."""

    def __init__(self, phase: int, level: float | None) -> None:
        self.phase, self.level = phase, level

    def __call__(self, arithmetic: Arithmetic, arguments: list[Number]) -> Number:
        arguments = arguments if arithmetic.is_complex else list(map(as_real, arguments))
        if self.level is None:
            key = self.phase, *(round(float(number.real) * 1e6) for number in arguments)
            return arithmetic.number(str(hash(key) // 7 % 3 + 1))
        return self.level + self.waves(arithmetic, arguments, 0)

    def waves(self, arithmetic: Arithmetic, arguments: list[Number], order: int) -> Number:
        """What varies, differentiated so many times in the last argument."""
        sin, turn, last = (
            arithmetic.function("sin"),
            arithmetic.constants["π"] * order / 2,
            len(arguments) - 1,
        )
        first = sum(number * (2 + k % 3) for k, number in enumerate(arguments)) / 2
        second = sum(number * (7 - k % 4 * 3) for k, number in enumerate(arguments)) / 10
        fast = sin(first + self.phase + turn) * (2 + last % 3) ** order / 2**order
        return (
            fast + sin(second + 2 * self.phase + turn) * (7 - last % 4 * 3) ** order / 10**order / 2
        )

    def __str__(self) -> str:
        return "a table of small integers" if self.level is None else "a smooth function"


def is_complex(goal: Goal) -> bool:
    is_sorted = any("complex" in (sort.label, sort.name) for sort in goal.sorts.values())
    return is_sorted or ex.occurs(ex.IMAGINARY, *goal.sides, *goal.conditions)


def evaluator_for(goal: Goal, arithmetic: Arithmetic) -> Evaluator:
    return Evaluator(
        arithmetic, (name for name, sort in goal.sorts.items() if isinstance(sort, Integer))
    )


def models(goal: Goal) -> Iterator[tuple[Region, Model]]:
    draw = Draw(goal)
    regions = _FIRST_ROUND + _LATER_ROUND * (1 if goal.has(ex.Integral, ex.Limit) else 3)
    if draw.is_inexact:
        regions = [Region.MEDIUM, Region.MIXED] * 2  # each is dear, and any may be the one meant
    seen: list[Model] = []
    for count, region in enumerate(regions if goal.sorts else regions[:1]):
        if not seen and count == (1 if draw.is_inexact else len(_FIRST_ROUND)):
            return  # the conditions are out of reach, and looking further is slow
        if not region.is_generic and goal.has(ex.Derivative):
            continue  # a difference quotient means nothing at a kink
        if region is Region.BEYOND and (draw.largest < 4 or goal.has(ex.Sum, ex.Integral)):
            continue
        model = draw.model_in(region)
        if model is not None and model not in seen:
            seen.append(model)
            yield region, model


def redrawn(goal: Goal, model: Model, name: str) -> list[Any]:
    """Other values for a name whose sort depends on the rest of the model."""
    draw, found = Draw(goal), list[Any]()
    draw.model, draw.region = {k: v for k, v in model.items() if k != name}, Region.MEDIUM
    for _ in range(3):
        with suppress(*CANNOT_EVALUATE, Exhausted):
            found += islice(goal.sorts[name].candidates(draw), 1)
    return found


class Draw:
    """Draws one name after another. A sort takes from it what its candidates are made of."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.random = Random(0)
        self.region = Region.SMALL
        self.is_inexact = any(sort.is_inexact for sort in goal.sorts.values())
        self.count = -1
        """How many models were begun before this one."""
        self.model: Model = {}
        """The names that have been drawn so far."""
        self.evaluator = evaluator_for(goal, floats(is_complex(goal)))
        self.order: list[str] = []
        for name in sorted(goal.sorts, key=lambda name: goal.sorts[name].is_opaque):
            self._place(name)
        # Each condition is tested as soon as the last of its names has a value.
        self._tests: dict[str, list[Compiled]] = {name: [] for name in ("", *self.order)}
        for condition in goal.conditions:
            last = max(condition.free, key=self.order.index, default="")
            self._tests[last].append(self.evaluator.compile(condition))

    def _place(self, name: str) -> None:
        if name not in self.order:
            for needed in sorted(self.goal.sorts[name].free):
                self._place(needed)
            self.order.append(name)

    def value(self, node: Expr, model: Model | None = None) -> Any:
        """The value of an expression in the names drawn so far."""
        return self.evaluator.compile(node)(self.model if model is None else model)

    def _constants(self, nodes: Iterator[Expr]) -> list[float]:
        found = []
        for node in nodes:
            if not node.free and not ex.contains(node, ex.Binder):
                with suppress(*CANNOT_EVALUATE):
                    found.append(self.value(node))
        return [value for value in found if isinstance(value, float) and abs(value) < 1e12]

    @cached_property
    def largest(self) -> float:
        nodes = (n for n in ex.walk(*self.goal.sides) if isinstance(n, ex.Number | ex.Power))
        return min(max(map(abs, self._constants(nodes)), default=0), 1e9)

    @cached_property
    def _landmarks(self) -> list[float]:
        comparisons = ex.find(ex.Compare, *self.goal.conditions, *self.goal.sides)
        return self._constants(bound for node in comparisons for bound in node.args)

    def model_in(self, region: Region) -> Model | None:
        self.region = region
        for _ in range(3 if self.is_inexact else 8):
            self.count += 1
            self.model, self.evaluator.steps = {}, 0
            if self._is_allowed("") and all(map(self._assign, self.order)):
                return self.model
        return None

    def _is_allowed(self, name: str) -> bool:
        try:
            return not (tests := self._tests[name]) or all(test(self.model) for test in tests)
        except (*CANNOT_EVALUATE, Exhausted):
            return False

    def _assign(self, name: str) -> bool:
        with suppress(*CANNOT_EVALUATE, Exhausted):
            for candidate in self.goal.sorts[name].candidates(self):
                self.model[name] = candidate
                if self._is_allowed(name):
                    return True
        return False

    def within(self, region: Region, is_integer: bool = False) -> float:
        low, high = region.integers if is_integer else region.reals
        if is_integer or not region.is_generic:
            return float(self.random.randint(int(low), int(high)))
        # Hundredths that no 2 or 5 divides are rarely a root, a bound or each other.
        tenths = self.random.randint(round(low * 10), round(high * 10) - 1)
        return (tenths * 10 + self.random.choice((1, 3, 7, 9))) / 100

    def signed(self) -> float:
        """A number of either sign, such as an entry of a matrix."""
        return self.within(Region.MIXED if self.region.is_generic else self.region)

    def function(self, *, is_positive: bool) -> StandIn:
        is_smooth = self.region.is_generic or self.goal.has(ex.Integral, ex.Limit, ex.Derivative)
        level = 0.25 if self.region is Region.MIXED and not is_positive else 2.0
        return StandIn(self.random.randrange(1000), level if is_smooth else None)

    def numbers(self, *, is_integer: bool) -> Iterator[float]:
        """First from the region, and then near the bounds and the values drawn before."""
        for number in self._numbers(is_integer):
            yield float(round(number)) if is_integer else round(number, 6)

    def _numbers(self, is_integer: bool) -> Iterator[float]:
        region, choice = self.region, self.random.choice
        earlier = [value for value in self.model.values() if isinstance(value, float)]
        if region is Region.BEYOND and not is_integer:
            for sign in self.random.sample((1, -1), 2):
                yield sign * self.within(region) * self.largest + 0.013
        if region is Region.TIE and earlier:
            yield earlier[-1]
        if region in (Region.SPECIAL, Region.LARGE) and self._landmarks and choice((0, 1)):
            yield choice(self._landmarks) + region.is_generic * self.within(Region.NEAR_ZERO)
        for attempt in range(6):
            drawn = self.within(region, is_integer)
            if drawn not in earlier or attempt > 2 or region in (Region.SPECIAL, Region.ZERO):
                yield drawn
        marks = [*self._landmarks, *earlier] or [0.0]
        for attempt in range(30):
            step = self.within(Region.NEAR_ZERO if attempt % 2 else Region.MIXED)
            if is_integer or (attempt < 4 and not region.is_generic) or attempt > 25:
                yield choice(marks) + (round(step) if is_integer else 0)
            else:
                mark, other = choice(marks), choice(marks)
                yield mark + (step if attempt < 16 else (other - mark) * self.within(Region.SMALL))
