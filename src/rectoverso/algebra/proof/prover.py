"""Ask sympy for a proof of what no model has refuted. A proof never accuses."""

import re
from collections.abc import Callable
from traceback import walk_tb
from typing import TypeVar

import sympy
from sympy.core.function import AppliedUndef

import rectoverso.algebra.theories  # noqa: F401 (their rules, in a worker that was spawned)
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.proof import Term
from rectoverso.algebra.proof.cases import Fact, in_every_case, with_facts
from rectoverso.algebra.proof.identities import is_constant_zero, vanishes, vanishes_plainly
from rectoverso.algebra.proof.inequalities import has_sign, has_sign_at_extrema
from rectoverso.algebra.proof.translator import RELATIONS, Translator
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.evaluator import Model
from rectoverso.algebra.syntax.expressions import Compare, Or

T = TypeVar("T")
_ABS = re.compile(r"Abs\(([^()]*)\)")
_OPERATORS = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Derivative, sympy.Subs)


def prove(goal: Goal, models: list[Model]) -> tuple[tuple[str, ...], bool] | None:
    """The conditions that a proof needs, and whether all the models meet them."""

    def conditions() -> tuple[tuple[str, ...], bool] | None:
        prover = _Prover(goal)
        if not prover.succeeds():
            return None
        needed = [p for p in dict.fromkeys(prover.translator.provisos) if p != sympy.true]
        are_met = all(prover.at(p, model) == sympy.true for p in needed for model in models)
        return tuple(_ABS.sub(r"|\1|", str(p)).replace("**", "^") for p in needed), are_met

    return unless_sympy_fails(conditions)


def unless_sympy_fails(work: Callable[[], T]) -> T | None:
    """sympy gives up by raising, in many ways. An error of our own is not hidden among them."""
    try:
        return work()
    except (Declined, RecursionError):
        return None
    except Exception as error:
        *_, (frame, _) = walk_tb(error.__traceback__)
        if frame.f_globals["__name__"].startswith(("sympy", "mpmath", "fractions")):
            return None
        raise


class _Prover:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.translator = Translator(goal)

    def succeeds(self) -> bool:
        pairs = [tuple(map(self.translator.translate, pair)) for pair in self.goal.pairs]
        return all(self._relates(*pair) for pair in pairs)

    def _relates(self, left: Term, right: Term) -> bool:
        sign = self.goal.sign
        if isinstance(left, sympy.MatrixBase) or isinstance(right, sympy.MatrixBase):
            left, right = (
                side if isinstance(side, sympy.MatrixBase) else other * 0 if side == 0 else [side]
                for side, other in ((left, right), (right, left))
            )
            return len(left) == len(right) and all(map(self._relates, left, right))
        if not isinstance(left, sympy.Expr) or not isinstance(right, sympy.Expr):
            return sign == "=" and not sympy.satisfiable(sympy.Xor(left, right))
        if left.has(sympy.nan, sympy.zoo) or right.has(sympy.nan, sympy.zoo):
            return False
        if left.is_infinite or right.is_infinite:
            return bool(sympy.Rel(left, right, RELATIONS[sign]) == sympy.true)
        difference = left - right if sign in ">≥" else right - left
        if sign == "=" and _is_magnitude(left) and _is_magnitude(right):
            difference = right**2 - left**2
        for reduce in self.translator.reductions.values() if sign != "≠" else ():
            difference = reduce(difference)
        return self._shows(difference, sign)

    def _shows(self, difference: Term, sign: str) -> bool:
        """That the difference is zero, non-zero or positive, as the sign demands."""
        if sign in "=≤≥" and vanishes_plainly(difference):
            return True
        if not difference.has(*_OPERATORS):  # f(x) is then just some number
            unknowns = sympy.ordered(difference.atoms(AppliedUndef))
            difference = difference.xreplace({value: sympy.Dummy(real=True) for value in unknowns})

        def settles(expr: Term) -> bool:
            if sign == "≠":
                return has_sign(expr, is_strict=True) or has_sign(-expr, is_strict=True)
            return vanishes(expr) if sign == "=" else has_sign(expr, is_strict=sign in "<>")

        facts = self._facts()
        return all(
            in_every_case(case, settles)
            or ((shifted := with_facts(case, facts)) != case and in_every_case(shifted, settles))
            or (sign == "=" and _by_parity(case))
            or self._by_derivative(case, sign)
            for case in self._listed_cases(difference)
        )

    def _facts(self) -> list[Fact]:
        facts = []
        for condition in self.goal.conditions:
            if isinstance(condition, Compare) and condition.name in "<≤":
                low, high = self.translator.arguments(condition)
                ends = (low.args[0], -low.args[0]) if isinstance(low, sympy.Abs) else (low,)
                facts += [Fact(high - end, condition.name == "<") for end in ends if end.is_real]
        return facts

    def _listed_cases(self, expr: Term) -> list[Term]:
        """One case for each value of a symbol such as σ ∈ {-1, 1}."""
        found = [expr]
        for condition in self.goal.conditions:
            if isinstance(condition, Or) and all(part.name == "=" for part in condition.args):
                choices = [self.translator.arguments(part) for part in condition.args]
                found = [case.subs(*choice) for case in found for choice in choices]
        return found

    def _by_derivative(self, expr: Term, sign: str) -> bool:
        if len(expr.free_symbols) != 1 or sign == "≠" or expr.has(*_OPERATORS, AppliedUndef):
            return False
        (variable,) = expr.free_symbols
        plain = sympy.Dummy(real=True)
        domain = sympy.S.Reals
        for condition in self.goal.conditions:
            if isinstance(condition, Compare) and condition.free == {variable.name}:
                domain &= self.translator.under(variable.name, plain, condition).as_set()
        expr = expr.subs(variable, plain)
        if sign == "=":
            return is_constant_zero(expr, plain, domain)
        return has_sign_at_extrema(expr, plain, domain, is_strict=sign in "<>")

    def at(self, expr: Term, model: Model) -> Term:
        exact: dict[Term, Term] = {}
        for name in model.keys() & self.translator.symbols.keys():
            parts, value = self.translator.symbols[name].as_real_imag(), model[name]
            for part, number in zip(parts, (value.real, value.imag), strict=True):
                exact |= {part: sympy.Rational(repr(number))} if part.is_Symbol else {}
        return expr.subs(exact)


def _by_parity(expr: Term) -> bool:
    integers = sorted((x for x in expr.free_symbols if x.is_integer), key=str)
    if not integers or not expr.has(sympy.floor, sympy.ceiling, sympy.sin, sympy.cos):
        return False
    half = sympy.Dummy(integer=True)
    return all(vanishes(expr.subs(integers[0], 2 * half + rest)) for rest in (0, 1))


def _is_magnitude(expr: Term) -> bool:
    """Whether it is made of absolute values and real roots, and so is told by its square."""
    return (
        not expr.is_number
        and not (expr.has(sympy.I) and expr.as_coeff_Mul()[1].is_Mul)  # √z √w need not be √(zw)
        and all(
            isinstance(factor, sympy.Abs)
            or (factor.is_number and factor.is_positive)
            or (factor.is_Pow and factor.exp == sympy.S.Half)
            for factor in sympy.Mul.make_args(expr)
        )
    )
