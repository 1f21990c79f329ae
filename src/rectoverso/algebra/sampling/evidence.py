"""What a goal's models say of it."""

import math
from fractions import Fraction
from itertools import starmap
from typing import Any, NamedTuple

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.sorts import INTEGER
from rectoverso.algebra.sampling import rounding
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, Value, paired, show
from rectoverso.algebra.sampling.evaluator import Model
from rectoverso.algebra.sampling.models import Region, StandIn, models, redrawn
from rectoverso.algebra.sampling.trials import Result, Tester, Trial
from rectoverso.algebra.syntax import expressions as ex

MAX_STEPS = 1_500_000
"""For all the models of one goal."""
_GLANCE = 20_000
_STEPS_PER_MODEL = 300
_MAX_RETRIES = 6
"""So many models in which floats settle nothing are tried with more digits, which is slow."""
_SIDES = "the left side is {0} and the right side is {1}"
_ANSWER = "that is {0} and the answer is {1}"


class Evidence(NamedTuple):
    goal: Goal
    trials: tuple[Trial, ...]
    failure: Trial | None = None
    rounding: str = ""
    """How the sides agree, if only to the digits that are shown."""
    is_exact: bool = False
    """Whether it is a calculation that arithmetic alone has settled, and that needs no proof."""
    steps: int = 0

    def having(self, *results: Result) -> list[Trial]:
        return [trial for trial in self.trials if trial.result in results]

    @property
    def holds(self) -> bool:
        return not self.failure and bool(self.rounding or self.having(Result.HOLDS))

    @property
    def holds_in_a_region(self) -> bool:
        """Whether a goal that fails also holds on a whole range, and not just by coincidence."""
        integers = [name for name, sort in self.goal.sorts.items() if sort == INTEGER]
        count = sum(
            is_telling(self.goal, trial) and all(abs(trial.model[name]) > 2 for name in integers)
            for trial in self.having(Result.HOLDS)  # n = 1 suits most slips
        )
        return count > (2 if len(integers) == len(self.goal.sorts) else 1)

    def dependence(self) -> tuple[set[str], set[str]]:
        """The names that the left side depends on, and the right. sin²x + cos²x depends on none."""
        goal, tester = self.goal, Tester(self.goal)
        written = [ex.free(*side) for side in zip(*goal.pairs, strict=True)]
        left, right = map(set, written)
        defined = [t.model for t in self.having(Result.HOLDS, Result.FAILS) if t.region.is_generic]
        for name in left ^ right if len(defined) > 1 else ():
            side, sort = int(name in right), goal.sorts[name]
            values = (
                redrawn(goal, defined[0], name) if sort.free else [m[name] for m in defined[1:4]]
            )
            if _is_constant(tester, side, defined[0], name, values):
                (right if side else left).symmetric_difference_update(
                    {name} | sort.free - written[side]
                )
        return left, right

    def counterexample(self, *, is_answer: bool) -> str:
        assert self.failure
        sentence = self.goal.compared or (_ANSWER if is_answer else _SIDES)
        sides = self.failure.mismatch or _compared(sentence, *self.failure.sides)
        values = describe(self.failure.model)
        return f"with {values}, {sides}" if values else sides


def is_telling(goal: Goal, trial: Trial) -> bool:
    """Whether a model in which a goal holds is ordinary, and no 0 = 0 or tie of an inequality."""
    left, right = trial.sides
    if not isinstance(left, float) or not isinstance(right, float):
        return trial.region.is_generic
    is_tie = goal.sign in "≤≥" and math.isclose(left, right)
    is_zero = left == right == 0 and goal.pairs[0][1] != ex.ZERO
    # Near 0, the margin of a numerical method hides the difference between sin x and sinh x.
    is_rough = goal.sign == "=" and abs(left - right) > max(1e-9, 1e-5 * abs(left))
    return trial.region.is_generic and not (is_tie or is_zero or is_rough)


def _is_constant(tester: Tester, side: int, model: Model, name: str, values: list[Any]) -> bool:
    """Whether a side stays the same when one name takes other values."""
    tolerance = 1e-5 if tester.is_approximate else 1e-10
    try:
        base = tester.sides(model)[side::2]
        moved = [tester.sides(model | {name: v})[side::2] for v in values if v != model[name]]
        pairs = [
            p for sides in moved for both in zip(base, sides, strict=True) for p in paired(*both)
        ]
    except CANNOT_EVALUATE:
        return False
    return bool(pairs) and all(abs(a - b) <= tolerance * (abs(a) + 1e-3) for a, b in pairs)


def gather(goal: Goal, *, at_a_glance: bool = False) -> Evidence:
    """At a glance, only floats and the first few models are tried, and nothing is confirmed."""
    tester = Tester(goal)
    if goal.sign == "≈" and not tester.is_fitted:
        return _approximation(tester, quickly=at_a_glance)
    exact = None if goal.conditions else tester.exact_trial()
    trials = [exact] if exact else _trials(tester, at_a_glance)
    if not trials:
        raise Declined("no values were found that satisfy the assumptions", "no-value")
    evidence = Evidence(goal, tuple(trials), steps=tester.steps + _STEPS_PER_MODEL * len(trials))
    failure = next(iter(evidence.having(Result.FAILS)), None)
    if failure and rounding.excuses(tester, failure, quickly=at_a_glance):
        return evidence._replace(rounding="the two sides are equal once rounded")
    if not failure and not evidence.having(Result.HOLDS):
        failure = next(iter(evidence.having(Result.DIVERGES)), None)
    return evidence._replace(failure=failure, is_exact=bool(exact))


def _trials(tester: Tester, at_a_glance: bool) -> list[Trial]:
    goal = tester.goal
    trials: list[Trial] = []
    failure, retries = None, 0
    is_finite = any(sort.is_finite for sort in goal.sorts.values())
    for region, model in models(goal):
        trial = tester.trial(region, model, quickly=True)
        is_open = trial.result is Result.UNSETTLED and retries < _MAX_RETRIES
        is_suspect = trial.result is Result.FAILS or is_open or not (model or tester.may_diverge)
        # One confirmed failure is enough; later ones only tell where else it fails.
        if is_suspect and not failure and (not at_a_glance or (is_open and _is_cheap(tester))):
            retries += is_open
            confirmed = tester.trial(region, model, quickly=False)
            if confirmed.result is not Result.UNSETTLED or trial.result is not Result.HOLDS:
                trial = confirmed
        trials.append(trial)
        failure = failure or (trial if trial.result is Result.FAILS else None)
        is_enough = len(trials) > 2
        if trial.result is Result.HOLDS and not failure:
            is_enough = not is_finite and (is_telling(goal, trial) or len(trials) > 4)
        if (
            tester.steps > (_GLANCE if at_a_glance else MAX_STEPS)
            or (failure and (goal.doubts or goal.tacit))
            or (at_a_glance and is_enough)
        ):
            break
    return trials


def _is_cheap(tester: Tester) -> bool:
    needs_digits = tester.goal.has(ex.Derivative, ex.Limit) and not tester.may_diverge
    return (needs_digits or not tester.goal.sorts) and tester.steps <= 2_000


def _approximation(tester: Tester, *, quickly: bool) -> Evidence:
    goal = tester.goal
    found = rounding.shown_side(goal)
    if found is None or ex.free(*goal.sides):
        raise Declined("≈ is only checked between a calculation and its digits", "no-identity")
    value, shown = found
    try:
        exact = tester.value(value, {}, quickly=quickly)
        if rounding.fits(tester, value, shown, quickly=quickly):
            words = f"to the digits shown: the value is {show(exact, 9)}"
            return Evidence(goal, (), rounding=words, is_exact=not tester.is_approximate)
        slack = rounding.slack(tester, value, {}, quickly=quickly)
        if rounding.fits(tester, value, shown, slack, quickly=quickly):
            return Evidence(goal, (), rounding="it holds if the decimals that go in were rounded")
        left, right = (tester.value(side, {}, quickly=quickly) for side in goal.pairs[0])
    except CANNOT_EVALUATE:
        raise Declined("it could not be evaluated", "no-value") from None
    failure = Trial(Region.SMALL, {}, Result.FAILS, (left, right))
    return Evidence(goal, (failure,), failure)


def describe(model: Model) -> str:
    def shown(name: str, value: Any) -> str:
        if not ex.is_function(name):
            return f"{name} = {show(value, 12)}"
        is_data = name.endswith("_(·)") and isinstance(value, StandIn)
        return (
            f"drawn values of {ex.family(name)}_i" if is_data else f"{ex.family(name)} as {value}"
        )

    return ", ".join(starmap(shown, model.items()))


def _compared(sentence: str, left: Any, right: Any) -> str:
    """The sentence with both values, with as many digits as it takes to tell them apart."""
    if not isinstance(left, Value | bool) and not isinstance(right, Value | bool):
        small, large = sorted((abs(left), abs(right)))
        if large < 1e10 and small < large * 1e-20:
            left, right = (0, right) if abs(left) == small else (left, 0)
    for digits in (6, 12, 24, 60):
        if (shown := (show(left, digits), show(right, digits)))[0] != shown[1]:
            return sentence.format(*shown)
    if isinstance(left, int | Fraction) and isinstance(right, int | Fraction) and left != right:
        return f"the two sides differ by {show(abs(left - right))}"
    return sentence.format(show(left), show(right))
