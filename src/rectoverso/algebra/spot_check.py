"""Try a problem on numbers: floats first, and two higher precisions before any accusation."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from rectoverso.algebra import analysis
from rectoverso.algebra.analysis import CANNOT_EVALUATE, NO_VALUE, is_infinite
from rectoverso.algebra.arithmetic import Arithmetic, Number, Undefined, Unsettled, floats, precise
from rectoverso.algebra.evaluation import Evaluator, Values, as_real
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.sampling import Kind, Point, first_point, points
from rectoverso.algebra.tree import INFINITY, Node, div, substitute, symbol, symbols, walk

_MAX_OVERFLOWS = 10
"""So many points that floats cannot reach are tried with more digits, which is slow."""


class Result(Enum):
    HOLDS = auto()
    FAILS = auto()
    UNDEFINED = auto()
    UNSETTLED = auto()


class Trial(NamedTuple):
    point: Point
    result: Result
    sides: tuple[Number, Number] = (0, 0)
    """The values of the pair that fails."""


@dataclass(slots=True)
class Survey:
    integers: set[str]
    trials: list[Trial] = field(default_factory=list)

    def having(self, *results: Result) -> list[Trial]:
        return [trial for trial in self.trials if trial.result in results]

    @property
    def holds_somewhere(self) -> bool:
        """Whether it holds on a whole region or on the integers, and not just by coincidence."""
        holding = [
            kind
            for (kind, values), *_ in self.having(Result.HOLDS)
            if all(abs(values.get(name, 3)) > 2 for name in self.integers)  # n = 1 suits most typos
        ]
        failing = [trial.point.kind for trial in self.having(Result.FAILS)]
        on_integers = Kind.WHOLE in holding and Kind.WHOLE not in failing
        return on_integers or any(kind.is_generic for kind in holding)


def as_ratios(problem: Problem) -> Problem:
    """f ∝ g says that f/g is the same at two values of the variable."""
    other = {problem.variable: symbol(problem.variable + "′")}
    ratio = div(*problem.pairs[0])
    conditions = problem.conditions + [substitute(c, other) for c in problem.conditions]
    integers = problem.integers | (
        symbols(*other.values()) if problem.variable in problem.integers else set()
    )
    pairs = [(ratio, substitute(ratio, other))]
    return replace(problem, sign="=", pairs=pairs, conditions=conditions, integers=integers)


def is_approximate(problem: Problem) -> bool:
    """Whether evaluating it takes a numerical method, rather than only rounding."""
    if problem.ops & {"integral", "derivative", "limit"}:
        return True
    return bool(problem.ops & {"sum", "product"}) and INFINITY in walk(*problem.sides)


def seems_false(problem: Problem) -> bool:
    """The quick screen: one point, in floats."""
    point = Point(Kind.SMALL, first_point(problem))
    bench = _Bench(problem)
    try:
        result = bench.quickly(point).result
    except OverflowError:
        return not is_approximate(problem) and not problem.ops & {"sum", "product"}
    if result is Result.UNDEFINED and len(point.values) > 1:
        shifted = {name: value + 2 for name, value in point.values.items()}
        return bench.attempt(Point(Kind.MEDIUM, shifted), quick_only=True).result is Result.FAILS
    return result is Result.FAILS


def depends_on_one_sided_symbols(problem: Problem) -> bool:
    """In sin²x + cos²x = 2, x stands on one side only, but that side does not depend on it."""
    lefts, rights = (symbols(*sides) for sides in zip(*problem.pairs, strict=True))
    values = first_point(problem)
    moved = dict(values)
    for position, name in enumerate(sorted(lefts ^ rights), 1):
        moved[name] += position if name in problem.integers else position * 0.013
    try:
        for side in problem.sides if moved != values else ():
            before, after = (evaluate(problem, side, at, quickly=True) for at in (values, moved))
            if abs(after - before) > 1e-10 * abs(before) + 1e-13:
                return True
    except CANNOT_EVALUATE:
        return True
    return False


def survey(problem: Problem) -> Survey:
    bench, found = _Bench(problem), Survey(problem.integers)
    for point in points(problem):
        # One confirmed failure is enough; later ones only tell where else it fails.
        has_failed = bool(found.having(Result.FAILS))
        if has_failed and problem.doubts:
            break
        found.trials.append(bench.attempt(point, quick_only=has_failed))
    return found


def evaluate(problem: Problem, node: Node, values: Values, *, quickly: bool = False) -> Number:
    is_complex = problem.is_complex
    arithmetic = floats(is_complex) if quickly else precise(_digits(problem)[0], is_complex)
    converted = {name: arithmetic.convert(value) for name, value in values.items()}
    return Evaluator(arithmetic, problem.integers).compile(node)(converted)


def _digits(problem: Problem) -> tuple[int, int]:
    if "limit" in problem.ops:
        return 250, 300  # (sin x - x + x³/6)/x⁵ at 10⁻²⁰ cancels a hundred of them
    if "integral" in problem.ops:
        return 35, 45
    return 60, 90


def holds(sign: str, left: Number, right: Number, margin: Number) -> bool:
    if left == right or abs(left - right) <= margin:
        return sign in "=≤≥"
    if sign in "=≠":
        return sign == "≠"
    return bool(as_real(left) < as_real(right)) == (sign in "<≤")


class _Bench:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.is_approximate = is_approximate(problem)
        self.overflows = 0
        self.evaluator = Evaluator(floats(problem.is_complex), problem.integers)
        self.compiled = [tuple(map(self.evaluator.compile, pair)) for pair in problem.pairs]

    def attempt(self, point: Point, *, quick_only: bool) -> Trial:
        try:
            trial = self.quickly(point)
        except OverflowError:
            trial = Trial(point, Result.UNSETTLED)
            self.overflows += 1
            quick_only |= self.overflows > _MAX_OVERFLOWS
        else:
            has_symbols = len(point.values) > 1
            if has_symbols and trial.result in (Result.HOLDS, Result.UNDEFINED):
                return trial
            if has_symbols and trial.result is Result.UNSETTLED and "integral" in self.problem.ops:
                return trial
        if quick_only:
            return trial
        confirmed = self._precisely(point)
        is_worse = confirmed.result is Result.UNSETTLED and trial.result is Result.HOLDS
        return trial if is_worse else confirmed

    def quickly(self, point: Point) -> Trial:
        self.evaluator.steps = 0
        try:
            for left, right in self.compiled:
                sides = left(point.values), right(point.values)
                if any(side != side or is_infinite(side) for side in sides):
                    if sides[0] == sides[1] and "limit" in self.problem.ops:
                        continue
                    raise OverflowError
                margin = self._margin(sides, self.evaluator.arithmetic)
                if not holds(self.problem.sign, *sides, margin):
                    return Trial(point, Result.FAILS, sides)
        except NO_VALUE:
            return Trial(point, Result.UNDEFINED)
        except Unsettled:
            return Trial(point, Result.UNSETTLED)
        return Trial(point, Result.HOLDS)

    def _margin(self, sides: tuple[Number, Number], arithmetic: Arithmetic) -> Number:
        size = min(map(abs, sides))
        if is_infinite(size):
            return 0
        if self.is_approximate:
            slack = 300 if "limit" in self.problem.ops and arithmetic.is_quick else 30
            return analysis.accuracy(arithmetic) * slack * max(size, 1)
        return arithmetic.noise * (size or 1)

    def _precisely(self, point: Point) -> Trial:
        try:
            for pair in self.problem.pairs:
                low, high = (self._sides(pair, point, digits) for digits in _digits(self.problem))
                trial = self._compare(point, low, high)
                if trial.result is not Result.HOLDS:
                    return trial
        except NO_VALUE:
            return Trial(point, Result.UNDEFINED)
        except (Unsettled, OverflowError):
            return Trial(point, Result.UNSETTLED)
        return Trial(point, Result.HOLDS)

    def _sides(self, pair: tuple[Node, Node], point: Point, digits: int) -> tuple[Number, Number]:
        arithmetic = precise(digits, self.problem.is_complex)
        values = {name: arithmetic.convert(value) for name, value in point.values.items()}
        evaluator = Evaluator(arithmetic, self.problem.integers)
        zero = arithmetic.number("0")
        left, right = (zero + evaluator.compile(side)(values) for side in pair)
        if left != left or right != right:
            raise Undefined
        return left, right

    def _compare(
        self, point: Point, low: tuple[Number, Number], high: tuple[Number, Number]
    ) -> Trial:
        """A real gap stays the same when digits are added; one made by rounding does not."""
        sign = self.problem.sign
        margin = self._margin(high, precise(_digits(self.problem)[0], self.problem.is_complex))
        if any(map(is_infinite, (*low, *high))):
            is_stable = list(map(is_infinite, low)) == list(map(is_infinite, high))
        else:
            gap = high[0] - high[1]
            is_stable = abs(gap) <= margin or abs(gap - (low[0] - low[1])) <= abs(gap) * 1e-4
            if not is_stable and abs(gap) < 1e-40:
                is_stable, margin = True, abs(gap)
        if not is_stable:
            return Trial(point, Result.UNDEFINED)
        if holds(sign, *high, margin):
            return Trial(point, Result.HOLDS)
        # A tie refutes < or ≠ only if it is exact, and not e⁻¹⁰⁰ lost beside 1.
        is_tie = high[0] == high[1] or abs(high[0] - high[1]) <= margin
        if (
            is_tie
            and not is_infinite(high[0])
            and (self.is_approximate or (point.kind.is_generic and len(point.values) > 1))
        ):
            return Trial(point, Result.UNSETTLED)
        return Trial(point, Result.FAILS, high)
