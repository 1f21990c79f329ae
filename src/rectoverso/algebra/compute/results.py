r"""The result of a `\compute`. Arithmetic needs no sympy, and neither do most rounded results."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from rectoverso.algebra.claims.outline import split
from rectoverso.algebra.compute import numerals
from rectoverso.algebra.compute.setting import (
    Antiderivative,
    Style,
    Unworkable,
    Variant,
    blaming,
    context_for,
    goal_of,
    is_restated,
    typed_names,
    undefined,
)
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.lines import read_line
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling import numerics
from rectoverso.algebra.sampling.arithmetic import (
    CANNOT_EVALUATE,
    EXACT,
    NO_VALUE,
    Arithmetic,
    Value,
    floats,
)
from rectoverso.algebra.sampling.trials import Tester
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.core import limits, workers

_SAFETY = 3
_WORKING = "rectoverso.algebra.compute.working"


def compute(
    tex: str, digits: int | None, given: tuple[str, ...], variant: Variant, mark: str
) -> str:
    """Raises Unworkable."""
    with blaming(variant=variant):
        context = context_for(given, variant)
        match read_line(tex, context.copy()):
            case [node] if not isinstance(node, ex.Compare):
                return result(node, context, Style(digits, mark, typed_names((tex, *given))))
        raise Unworkable(r"\compute takes one expression", "leave any `=` outside it")


def is_undefined(tex: str) -> bool:
    """Whether a formula divides by 0, or holds a number such as √-1, whatever its letters are."""
    with suppress(Declined, Unworkable, RecursionError):
        for statement in split(tex):
            reader = Context().reader(statement.sides)
            for node in ex.walk(*map(reader.read, filter(None, statement.sides))):
                part = ex.Div(ex.ONE, node.denominator) if isinstance(node, ex.Div) else node
                is_partial = isinstance(part, ex.Div | ex.Function | ex.Power)
                if is_partial and not part.free and _has_no_value(part):
                    return True
    return False


@lru_cache(maxsize=4096)
def _has_no_value(node: Expr) -> bool:
    if ex.has_operator(node):
        return False
    try:
        Tester(goal_of(node, Context())).sides({})
    except CANNOT_EVALUATE as failure:
        return isinstance(failure, NO_VALUE)
    return False


def result(node: Expr, context: Context, style: Style) -> str:
    def finding(part: Expr) -> Expr:
        return Antiderivative(part.name, *part.args) if isinstance(part, ex.Primitive) else part

    node = context.expand(node)
    goal = goal_of(ex.rewrite(node, finding), context)
    if is_restated(goal):
        raise Unworkable("this is a statement, which has no value")
    if goal.tacit:
        raise Unworkable(f"this can only be worked out {goal.tacit}", "say so under `given:`")
    # Whoever writes 0.3 expects 0.09 for its square.
    typed = ex.find(ex.Number, goal.sides[0])
    style = style._replace(as_decimal=any(number.decimals for number in typed))
    if not goal.names and (number := _number(goal, style)):
        return number
    try:
        return workers.run(
            _symbolic, goal, style, seconds=limits.COMPUTE_SECONDS, imports=[_WORKING]
        )
    except (TimeoutError, workers.WorkerLost):
        message = f"sympy did not work this out within {limits.COMPUTE_SECONDS} s"
        raise Unworkable(message, r"for its digits, write \compute[3]{…}", code="limit") from None


def _symbolic(goal: Goal, style: Style) -> str:
    from rectoverso.algebra.compute.working import work_out

    return work_out(goal, style)


def _number(goal: Goal, style: Style) -> str | None:
    tester = Tester(goal)
    with suppress(*CANNOT_EVALUATE):
        if not all(tester.value(condition, {}, quickly=True) for condition in goal.conditions):
            raise undefined()
    if not tester.is_approximate and not goal.has(ex.Constant):
        with suppress(*CANNOT_EVALUATE):
            if type(value := tester.sides({}, EXACT)[0]) in (int, Fraction):
                return _written(Fraction(value), style)
    if style.digits is None or goal.has(ex.Limit):
        return None
    for arithmetic in (floats(tester.is_complex), tester.precisions[0])[
        not tester.is_approximate :
    ]:
        try:
            if number := _rounded(tester, arithmetic, style.digits, style.mark):
                return number
        except NO_VALUE:
            if not arithmetic.is_quick:
                raise undefined() from None
        except CANNOT_EVALUATE:
            pass
    return None


def _rounded(tester: Tester, arithmetic: Arithmetic, digits: int, mark: str) -> str | None:
    """Nothing if the method's error could change a digit, as it can at an exact half."""
    value = tester.sides({}, arithmetic)[0]
    if isinstance(value, bool | Value) or value.imag or not abs(value) < 1e30:
        return None
    accuracy = _SAFETY * numerics.accuracy(arithmetic) if tester.is_approximate else 1e-40
    middle, error = Fraction(str(value.real)), Fraction(float(accuracy * max(abs(value), 1)))
    low, high = (numerals.rounded(middle + off, digits, mark) for off in (-error, error))
    return low if low == high else None


def _written(value: Fraction, style: Style) -> str:
    if style.digits is None:
        return numerals.exact(value, style.mark, as_decimal=style.as_decimal)
    return numerals.rounded(value, style.digits, style.mark)
