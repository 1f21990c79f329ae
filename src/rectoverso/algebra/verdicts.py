"""What numbers, and then sympy, make of one problem."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rectoverso.algebra import chance, rounding
from rectoverso.algebra.analysis import CANNOT_EVALUATE, is_infinite
from rectoverso.algebra.arithmetic import Number
from rectoverso.algebra.display import show, show_apart, show_number
from rectoverso.algebra.divergence import infinite_value
from rectoverso.algebra.evaluation import LEVEL, Values, stand_in_phase
from rectoverso.algebra.findings import Outcome
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.sampling import Kind, Point
from rectoverso.algebra.spot_check import (
    Result,
    Survey,
    Trial,
    as_ratios,
    depends_on_one_sided_symbols,
    evaluate,
    is_approximate,
    survey,
)
from rectoverso.algebra.tree import (
    BINDERS,
    ONE,
    TWO,
    ZERO,
    Declined,
    Node,
    compare,
    contains,
    neg,
    power,
    symbols,
    walk,
)


class Verdict(NamedTuple):
    outcome: Outcome
    detail: str


_ONCE_ROUNDED = Verdict("consistent", "the two sides are equal once rounded")


class Counterexample(NamedTuple):
    """A confirmed failure, which the policy may still excuse."""

    problem: Problem
    detail: str
    holds_somewhere: bool = False
    is_a_tie: bool = False
    """Random variables without a law break it only where they are equal."""
    has_lawless_variables: bool = False
    one_sided_symbols: bool = False
    sides: tuple[Number, Number] = (math.nan, math.nan)

    @property
    def gap(self) -> float:
        return float(abs(self.sides[0] - self.sides[1]))

    @property
    def ratio(self) -> float:
        """The size of the larger side over that of the smaller."""
        small, large = sorted(map(abs, self.sides))
        return float(large / small) if small else math.inf


class Unrefuted(NamedTuple):
    """The problem as sympy is to see it, and how it fared on numbers."""

    problem: Problem
    survey: Survey

    @property
    def verdict(self) -> Verdict:
        if count := len(self.survey.having(Result.HOLDS)):
            where = f"at {count} points" if count > 1 else "numerically"
            return Verdict("consistent", f"it holds {where}, but no proof was found")
        return Verdict("unchecked", "neither numbers nor sympy could evaluate it")


def try_numbers(problem: Problem) -> Verdict | Counterexample | Unrefuted:
    if problem.laws and "expect" in problem.ops:
        problem = chance.with_plain_probabilities(problem)
    sampled = chance.spelt_out(problem) if "expect" in problem.ops else problem
    if problem.sign == "≈":
        return _approximation(sampled)
    if problem.sign == "∝":
        sampled = as_ratios(sampled)
    found = survey(sampled)
    if not found.trials:
        raise Declined("no values were found that satisfy the assumptions")
    if failures := found.having(Result.FAILS):
        if rounded := _equal_once_rounded(sampled, failures[0]):
            return rounded
        return counterexample(problem, sampled, found, failures[0])
    if not found.having(Result.HOLDS) and (failure := _divergent(sampled, found)):
        return counterexample(problem, sampled, found, failure)
    generic = {trial.result for trial in found.trials if trial.point.kind.is_generic}
    if generic == {Result.UNDEFINED} or not found.having(Result.HOLDS, Result.UNSETTLED):
        return _without_limit(problem)
    return Unrefuted(problem, found)


def _divergent(problem: Problem, found: Survey) -> Trial | None:
    """A finite value for what diverges at every point, and not just for some parameters."""
    if problem.sign != "=" or len(problem.pairs) > 1:
        return None
    for order in (1, -1):
        side, other = problem.pairs[0][::order]
        values = (infinite_value(problem, side, trial.point.values) for trial in found.trials)
        if not contains(other, *BINDERS) and (first := next(values)) and all(values):
            point = found.trials[0].point
            with suppress(*CANNOT_EVALUATE):
                if not is_infinite(claimed := evaluate(problem, other, point.values)):
                    return Trial(
                        point, Result.FAILS, (first, claimed) if order > 0 else (claimed, first)
                    )
    return None


def _without_limit(problem: Problem) -> Counterexample:
    """A limit whose two sides differ may be meant from one of them: it is wrong if both are."""
    limit, value = problem.pairs[0]
    if limit.op != "limit" or limit.args[2] != ZERO:
        raise Declined("at no point that was tried are both sides defined")
    one_sided = (limit._replace(args=(*limit.args[:2], side)) for side in (ONE, neg(ONE)))
    above, below = (try_numbers(replace(problem, pairs=[(side, value)])) for side in one_sided)
    if isinstance(above, Counterexample) and isinstance(below, Counterexample):
        return above
    raise Declined("the limits from above and from below differ")


def counterexample(
    problem: Problem, sampled: Problem, found: Survey, trial: Trial
) -> Counterexample:
    problem.doubts = sampled.doubts
    if "arg" in problem.ops and abs(math.sin(abs(trial.sides[0] - trial.sides[1]))) < 1e-9:
        problem.doubts.append("an argument is only defined up to whole turns")
    failing = [trial.point.kind for trial in found.having(Result.FAILS)]
    left, right = problem.pairs[0]
    is_alike = left.op == right.op == "expect" and symbols(left) == symbols(right)
    is_lawless = any(chance.OUTCOMES[0] in name for name in trial.point.values)
    return Counterexample(
        problem,
        _describe(sampled, trial),
        found.holds_somewhere,
        is_lawless
        and is_alike
        and found.holds_somewhere
        and not any(k.is_generic for k in failing),
        is_lawless,
        depends_on_one_sided_symbols(sampled),
        trial.sides,
    )


def _describe(problem: Problem, trial: Trial) -> str:
    left, right = show_apart(*trial.sides)
    if problem.compared == "ratio":
        name = problem.variable
        sides = f"the ratio of the two sides is {left} at {name} but {right} at {name}′"
    elif problem.compared == "order":
        sides = f"at the first order or from one to the next, the derivative is {left}, not {right}"
    elif problem.compared == "remainder":
        sides = f"the remainder, divided by the order that is claimed for it, tends to {left}"
    else:
        what = "side has the entry" if len(problem.pairs) > 2 else f"{problem.compared} is"
        sides = f"the left {what} {left} and the right {what} {right}"
    values = _describe_point(problem, trial.point.values)
    return f"with {values}, {sides}" if values else sides


def _describe_point(problem: Problem, values: Values) -> str:
    parts: dict[str, list[str]] = {}
    for name, value in values.items():
        if name != LEVEL:
            for outcome in chance.OUTCOMES:
                name = name.removesuffix(f"({outcome})")
            parts.setdefault(name, []).append(show_number(value, 12))
    shown = [
        f"{name} = {taken[0]}" if len(set(taken)) == 1 else f"{name} = ({', '.join(taken)})"
        for name, taken in parts.items()
    ]
    for name in sorted({node.name for node in walk(*problem.sides) if node.op == "call"}):
        label = name + "t" if name.endswith("_") else name + "(t)"
        shown.append(f"{label} = {show_number(values[LEVEL])} + sin(t + {stand_in_phase(name)})")
    varies = any(len(set(taken)) > 1 for taken in parts.values())
    return ", ".join(shown) + (" on three equally likely outcomes" if varies else "")


def _approximation(problem: Problem) -> Verdict | Counterexample:
    found = rounding.shown_side(problem)
    if found is None or symbols(*problem.sides) or "call" in problem.ops:
        raise Declined("≈ is only checked between a calculation and the digits that it gives")
    value, shown = found
    try:
        exact = evaluate(problem, value, {})
        if rounding.fits(problem, value, shown):
            outcome: Outcome = "consistent" if is_approximate(problem) else "proved"
            notes = "".join(f", with {note}" for note in dict.fromkeys(problem.conventions))
            return Verdict(
                outcome, f"to the digits shown: the value is {show_number(exact, 9)}{notes}"
            )
        if rounding.fits(problem, value, shown, rounding.slack(problem, value, {})):
            return Verdict("consistent", "it holds if the decimals that go in were rounded")
        sides = (
            evaluate(problem, problem.pairs[0][0], {}),
            evaluate(problem, problem.pairs[0][1], {}),
        )
    except CANNOT_EVALUATE:
        raise Declined("it could not be evaluated") from None
    trial = Trial(Point(Kind.SMALL, {}), Result.FAILS, sides)
    return Counterexample(problem, _describe(problem, trial), sides=sides)


def _equal_once_rounded(problem: Problem, trial: Trial) -> Verdict | None:
    """Authors write 1/3 = 0.33, and 200/3 = 67."""
    values, (left, right) = trial.point.values, trial.sides
    if problem.sign != "=":
        return None
    value, shown = problem.pairs[0]
    if len(values) == len(problem.pairs) == 1 and shown.name.isdigit() and len(shown.name) < 7:
        may_be_rounded = len(shown.name) > 1 or value.op == "mul"  # not log 1010 = 3
        if may_be_rounded and abs(left - right) <= min(0.5, abs(right) / 100):
            return _ONCE_ROUNDED
    if not rounding.has_decimals(*problem.sides):
        return None
    found = rounding.shown_side(problem) if len(values) == len(problem.pairs) == 1 else None
    try:
        if found and rounding.has_decimals(found[1].side):
            fits = rounding.fits(problem, *found, rounding.slack(problem, found[0], values))
        else:
            slack = sum(rounding.slack(problem, side, values) for side in problem.sides)
            fits = abs(trial.sides[0] - trial.sides[1]) <= slack
    except CANNOT_EVALUATE:
        raise Declined("it could not be evaluated") from None
    return _ONCE_ROUNDED if fits else None


def _worth_stating(conditions: list[Node]) -> list[str]:
    """Leave out n ≥ 0 beside n > 0, and σ² > 0 beside σ > 0."""
    strict = [condition.args for condition in conditions if condition.name == "<"]
    implied = {Node("compare", sides, "≤") for sides in strict}
    implied |= {compare(ZERO, "<", power(high, TWO)) for low, high in strict if low == ZERO}
    return [show(c) for c in conditions if symbols(c) and c not in implied]


def assumptions(problem: Problem, found: Survey, domain: list[Node], extra: list[str]) -> str:
    """What a proof holds for, in words."""
    random = chance.random_names(problem) if "expect" in problem.ops else set()
    free = symbols(*problem.sides, *problem.conditions)
    functions = {node.name.rstrip("_") for node in walk(*problem.sides) if node.op == "call"}
    groups = {
        "real": free - problem.integers - problem.complexes - random,
        "integer": free & problem.integers - random,
        "complex": free & problem.complexes,
        "random": free & random,
        "any": functions,
    }
    ranges = [f"{kind} {', '.join(sorted(group))}" for kind, group in groups.items() if group]
    conditions = _worth_stating(problem.conditions + domain)
    if problem.variable:
        conditions.append(f"{problem.variable} as the variable")
    conditions = list(dict.fromkeys([*conditions, *extra, *problem.conventions]))
    text = "for " + " and ".join(ranges) if ranges else "exactly"
    if conditions:
        text += ", with " + ", ".join(conditions)
    return text + (", where both sides are defined" if found.having(Result.UNDEFINED) else "")
