"""Seeded points that respect a problem's assumptions: ordinary ones, negatives, zeros and ties."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from random import Random
from typing import NamedTuple

from rectoverso.algebra.analysis import CANNOT_EVALUATE
from rectoverso.algebra.arithmetic import floats
from rectoverso.algebra.evaluation import LEVEL, Compiled, Evaluator, Values
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.tree import BINDERS, symbols, walk


class Kind(Enum):
    """How a point is drawn. The value is the range of a real, then of an integer."""

    SMALL = (0.08, 0.92, 2, 6)
    MEDIUM = (1.08, 3.9, 1, 7)
    NEGATIVE = (-2.9, -0.08, -5, -1)
    MIXED = (-3.9, 3.9, -4, 9)
    NEAR_ZERO = (-0.92, 0.92, 0, 4)
    LARGE = (4.1, 13.0, 8, 14)
    BEYOND = (1.1, 2.9, 1, 3)
    """In multiples of the largest number in the formula, of either sign."""
    WHOLE = (2, 6, 2, 6)
    SPECIAL = (-2, 2, -2, 2)
    ZERO = (0, 0, 0, 0)
    TIE = (1, 3, 1, 3)

    @property
    def is_generic(self) -> bool:
        """Whether a coincidence is as good as impossible at such a point."""
        return isinstance(self.value[0], float)


class Point(NamedTuple):
    kind: Kind
    values: Values


_FIRST_ROUND = [Kind.WHOLE, *(kind for kind in Kind if kind is not Kind.WHOLE)]
_LATER_ROUND = [Kind.SMALL, Kind.MIXED, Kind.MIXED, Kind.NEAR_ZERO, Kind.SPECIAL, Kind.SPECIAL]
_LATER_ROUND += [Kind.MEDIUM, Kind.NEGATIVE, Kind.WHOLE, Kind.TIE, Kind.BEYOND]


def points(problem: Problem) -> Iterator[Point]:
    sampler = _Sampler(problem)
    kinds = _FIRST_ROUND + _LATER_ROUND * (1 if problem.ops & {"integral", "limit"} else 4)
    if "expect" in problem.ops:  # equal constants are the plainest counterexample under 𝔼
        kinds = [Kind.TIE, *kinds]
    if "derivative" in problem.ops:  # a difference quotient means nothing at a kink
        kinds = [kind for kind in kinds if kind.is_generic]
    if problem.ops & BINDERS or sampler.largest < 4:
        kinds = [kind for kind in kinds if kind is not Kind.BEYOND]
    seen = []
    for kind in kinds:
        values = sampler.draw(kind)
        if values is not None and values not in seen:
            seen.append(values)
            yield Point(kind if sampler.names else Kind.SMALL, values)


def first_point(problem: Problem) -> Values:
    """One ordinary point, made without a generator, for the quick screen."""
    values: Values = {LEVEL: 2.0}
    for position, name in enumerate(sorted(symbols(*problem.sides))):
        value = 0.11 + (0.26 + position * 0.618034) % 1 * 0.8
        if name in problem.integers:
            values[name] = 5.0 if name == "n" else 2.0 + position % 3
        else:
            values[name] = complex(value, 1 - value) if name in problem.complexes else value
    return values


class _Sampler:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.random = Random(0)
        self.names = sorted(symbols(*problem.sides, *problem.conditions))
        evaluator = Evaluator(floats(problem.is_complex), problem.integers)
        # Each condition is tested as soon as the last of its symbols has a value.
        self.tests: dict[str, list[Compiled]] = {name: [] for name in ("", *self.names)}
        for condition in problem.conditions:
            self.tests[max(symbols(condition), default="")].append(evaluator.compile(condition))
        written = (node for node in walk(*problem.sides) if node.op == "number")
        self.largest = min(max((evaluator.compile(node)({}) for node in written), default=0), 1e9)
        self.landmarks: list[float] = []
        for node in walk(*problem.conditions, *problem.sides):
            for bound in node.args if node.op == "compare" else ():
                if not symbols(bound) and not any(part.op == "call" for part in walk(bound)):
                    with suppress(*CANNOT_EVALUATE):
                        self.landmarks += filter(_is_moderate, [evaluator.compile(bound)({}).real])

    def draw(self, kind: Kind) -> Values | None:
        for _ in range(8):
            values: Values = {LEVEL: 0.5 if kind is Kind.MIXED and self.has_calls else 2.0}
            if self._holds("", values) and all(self._assign(n, kind, values) for n in self.names):
                return values
        return None

    @property
    def has_calls(self) -> bool:
        return "call" in self.problem.ops

    def _holds(self, name: str, values: Values) -> bool:
        try:
            return all(test(values) for test in self.tests[name])
        except CANNOT_EVALUATE:
            return False

    def _assign(self, name: str, kind: Kind, values: Values) -> bool:
        is_integer = name in self.problem.integers
        earlier = [value.real for other, value in values.items() if other != LEVEL]
        for candidate in self._candidates(kind, is_integer, earlier):
            values[name] = float(round(candidate)) if is_integer else round(float(candidate), 6)
            if name in self.problem.complexes:
                values[name] = complex(
                    values[name], self._within(Kind.MIXED if kind.is_generic else kind)
                )
            if self._holds(name, values):
                return True
        return False

    def _within(self, kind: Kind, is_integer: bool = False) -> float:
        low, high = kind.value[2:] if is_integer else kind.value[:2]
        if is_integer or not kind.is_generic:
            return self.random.randint(int(low), int(high))
        # Hundredths that no 2 or 5 divides are rarely a root, a bound or each other.
        tenths = self.random.randint(round(low * 10), round(high * 10) - 1)
        return (tenths * 10 + self.random.choice((1, 3, 7, 9))) / 100

    def _candidates(self, kind: Kind, is_integer: bool, earlier: list[float]) -> Iterator[float]:
        choice: Callable[[list[float]], float] = self.random.choice
        marks = [*self.landmarks, *earlier] or [0.0]
        if kind is Kind.BEYOND and not is_integer:
            yield from (
                sign * self._within(kind) * self.largest + 0.013
                for sign in self.random.sample((1, -1), 2)
            )
        if kind is Kind.TIE and earlier:
            yield earlier[-1]
        if kind in (Kind.SPECIAL, Kind.LARGE) and self.landmarks and self.random.random() < 0.5:
            yield choice(self.landmarks) + (self._within(Kind.NEAR_ZERO) if kind.is_generic else 0)
        drawn = [self._within(kind, is_integer) for _ in range(3)]
        yield from sorted(drawn, key=lambda value: kind is Kind.WHOLE and value in earlier)
        for attempt in range(30):
            step = self._within(Kind.NEAR_ZERO if attempt % 2 else Kind.MIXED)
            if is_integer or (attempt < 4 and not kind.is_generic) or attempt > 25:
                yield choice(marks) + (round(step) if is_integer else 0)
            else:
                mark, other = choice(marks), choice(marks)
                yield mark + (step if attempt < 16 else (other - mark) * self._within(Kind.SMALL))


def _is_moderate(value: float) -> bool:
    return abs(value) < 1e12
