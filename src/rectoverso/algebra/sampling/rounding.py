"""Decimals that may be rounded: those that ≈ shows, and those fed into a calculation."""

from contextlib import suppress
from typing import Any, NamedTuple

from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, as_real, entries, paired
from rectoverso.algebra.sampling.evaluator import Model
from rectoverso.algebra.sampling.trials import Tester, Trial
from rectoverso.algebra.syntax.expressions import (
    ONE,
    Add,
    Div,
    Expr,
    Mul,
    Neg,
    Number,
    Power,
    find,
    rewrite,
    sub,
)

_ROUNDED_FROM_DIGITS = 3
"""0.5 and 0.25 are taken as exact, while 1.96 may well be rounded."""
_HALF = Number("0.5")


class Shown(NamedTuple):
    """A side that is one number, perhaps with a sign, a power of ten or a percent sign."""

    side: Expr
    digits: Number


def _unit(digits: Number) -> Number:
    """One in the last place shown. The zeros that end 1200 are not taken as shown."""
    zeros = len(digits.name) - len(digits.name.rstrip("0") or "0")
    return Number(f"1e{-len(digits.decimals) or zeros}")


def _shown_number(side: Expr) -> Shown | None:
    match side:
        case Neg(inner) if shown := _shown_number(inner):
            return Shown(side, shown.digits)
        case (
            (Number() as digits)
            | Div(Number() as digits, Number("100"))
            | Mul([Number() as digits, Power(Number("10"), _)])
        ):
            return Shown(side, digits)
    return None


def shown_side(goal: Goal) -> tuple[Expr, Shown] | None:
    """A calculation, and the number that is given for it."""
    left, right = goal.pairs[0]
    for value, side in ((left, right), (right, left)):
        if len(goal.pairs) == 1 and (shown := _shown_number(side)):
            return value, shown
    return None


def _moved(side: Expr, digits: Number, units: Expr) -> Expr:
    moved = Add(digits, Mul(units, _unit(digits)))
    return rewrite(side, lambda node: moved if node is digits else node)


def fits(
    tester: Tester,
    value: Expr,
    shown: Shown,
    slack: Any = 0,
    model: Model | None = None,
    *,
    quickly: bool,
) -> bool:
    """Whether the value rounds to the shown number, or is cut off to it."""
    ends = (_moved(shown.side, shown.digits, units) for units in (Neg(_HALF), ONE))
    rounded, cut, exact = (
        as_real(tester.value(n, model or {}, quickly=quickly)) for n in (*ends, value)
    )
    outward = 1 if cut > rounded else -1
    hair = abs(cut - rounded) * (1e-9 if quickly else 1e-20)
    above, below = (exact - rounded) * outward, (cut - exact) * outward
    return bool(above >= -slack - hair and below > hair - slack)


def slack(tester: Tester, side: Expr, model: Model, *, quickly: bool) -> Any:
    """How far a side can move if its longer decimals were rounded."""
    total: Any = 0
    for digits in find(Number, side):
        significant = digits.name.replace(",", "").replace(".", "").lstrip("0")
        if digits.decimals and len(significant) >= _ROUNDED_FROM_DIGITS:
            change = tester.value(sub(_moved(side, digits, _HALF), side), model, quickly=quickly)
            total += max(map(abs, entries(change)))
    return total


def excuses(tester: Tester, failure: Trial, *, quickly: bool) -> bool:
    """Authors write 1/3 = 0.33, and 200/3 = 67."""
    goal = tester.goal
    if goal.sign not in "=≈" or failure.mismatch:
        return False
    found = None if failure.model and not tester.is_fitted else shown_side(goal)
    with suppress(*CANNOT_EVALUATE):
        gap = float(max(abs(left - right) for left, right in paired(*failure.sides)))
        if found and found[1].digits.decimals:
            margin = slack(tester, found[0], failure.model, quickly=quickly)
            return fits(tester, *found, margin, failure.model, quickly=quickly)
        if found and found[1].side is goal.pairs[0][1] and 0 < len(found[1].side.name) < 7:
            digits = found[1].digits
            is_measured = len(digits.name) > 1 or isinstance(found[0], Mul)  # not log 1010 = 3
            if is_measured and gap <= min(0.5, float(digits.value) / 100):
                return True
        slacks = (slack(tester, side, failure.model, quickly=quickly) for side in goal.sides)
        return bool(0 < gap <= sum(slacks))
    return False
