"""f ∝ g says that f/g is the same at any two values of one variable."""

from typing import Any

from rectoverso.algebra.extension import Stage, evaluation, rewriting, translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.sorts import INTEGER
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Div, Expr, Mul, Named, Symbol
from rectoverso.algebra.syntax.functions import JUMPING

_USUAL_VARIABLES = "θλμxtp"


class Varying(Expr):
    """The fact that ∝ is meant in this symbol."""

    is_remark = True


class Ratio(Named):
    """A quotient as a function of the named variable, at that variable or at its twin."""


@rewriting(Stage.MODELS)
def _as_ratios(goal: Goal) -> Goal:
    if goal.sign != "∝":
        return goal
    goal, name = _variable(goal)
    left, right = (_without_constants(side, name) for side in goal.pairs[0])
    twin, ratio = {name: Symbol(name + "′")}, Div(left, right)
    tests = [test for cases in ex.find(ex.Cases, ratio) for test in cases.args[1::2]]
    kinks = [f for f in ex.find(ex.Function, ratio) if f.name in ("fabs", "min", "max", *JUMPING)]
    if name in ex.free(*tests, *kinks):
        goal = goal.unprovable("the ratio was the same in every model, but it may jump elsewhere")
    if name in goal.sorts:
        goal = goal.with_sorts({name + "′": goal.sorts[name]})
    goal = goal.assuming(*(ex.substitute(condition, twin) for condition in goal.conditions))
    pair = Ratio(name, ratio), Ratio(name + "′", ex.substitute(ratio, twin))
    sentence = f"the ratio of the two sides is {{0}} at {name} but {{1}} at {name}′"
    return goal._replace(sign="=", pairs=(pair,), compared=sentence).noting(
        f"{name} as the variable"
    )


def _variable(goal: Goal) -> tuple[Goal, str]:
    left, right = goal.pairs[0]
    shared = ex.variables(left) & ex.variables(right)
    named = ex.free(*(fact for fact in goal.conditions if isinstance(fact, Varying)))
    for choice in (shared & named, shared):
        if len(choice) == 1:
            return goal, min(choice)
    unclear = "∝ does not say which symbol is the variable"
    for letter in _USUAL_VARIABLES:
        if letter in shared:
            is_sure = letter == "θ" or shared & set(_USUAL_VARIABLES) == {letter}
            return goal if is_sure else goal.doubting(unclear), letter
    raise Declined(unclear, "ambiguous")


def _without_constants(node: Expr, name: str) -> Expr:
    if name not in node.free and ex.contains(node, ex.Binder):
        return ONE  # a normalising integral is slow to find, and cancels
    return (
        node.map(lambda arg: _without_constants(arg, name)) if isinstance(node, Mul | Div) else node
    )


@evaluation(Ratio)
def _value(_: Evaluator, __: Expr, ratio: Compiled) -> Compiled:
    return ratio


@translation(Ratio)
def _logarithmic_derivative(to: Any, node: Expr) -> Any:
    """The ratio is constant if this vanishes; the twin's side only says that it should."""
    sympy, variable = to.sympy, to.symbol(node.name)

    def of(term: Any) -> Any:
        if not term.has(variable):
            return sympy.S.Zero
        if term.is_Mul:
            return sympy.Add(*map(of, term.args))
        base, exponent = term.as_base_exp()
        if exponent == 1:
            return term.diff(variable) / term
        return exponent.diff(variable) * sympy.log(base) + exponent * of(base)

    if node.name.endswith("′"):
        return sympy.S.Zero
    if to.goal.sorts[node.name] == INTEGER:
        return (
            to.translate(node.args[0]).subs(variable, variable + 1) / to.translate(node.args[0]) - 1
        )
    left, right = to.arguments(node.args[0])
    return of(left) - of(right)
