"""What sympy makes of an expression, where numbers agree with it. It runs in a worker."""

from contextlib import suppress
from itertools import islice
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from rectoverso.algebra.compute.setting import Antiderivative, Style, Unworkable, undefined
from rectoverso.algebra.compute.typesetting import typeset
from rectoverso.algebra.extension import translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.proof import Term
from rectoverso.algebra.proof.prover import unless_sympy_fails
from rectoverso.algebra.proof.translator import Translator
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, NO_VALUE, Mismatch, entries
from rectoverso.algebra.sampling.evaluator import Model
from rectoverso.algebra.sampling.models import models
from rectoverso.algebra.sampling.trials import Tester
from rectoverso.algebra.syntax import expressions as ex

_UNFINISHED = (
    *(sympy.Sum, sympy.Product, sympy.Integral, sympy.Derivative, sympy.Limit, sympy.Subs),
    *(sympy.hyper, sympy.meijerg, sympy.RootSum, sympy.exp_polar, sympy.Dummy, AppliedUndef),
)
_MODELS_TRIED = 30
_MODELS_AGREED = 3
_TOLERANCE = 1e-6


def work_out(goal: Goal, style: Style) -> str:
    translator = Translator(goal)

    def translated() -> Term:
        try:
            return sympy.sympify(translator.translate(goal.sides[0]), strict=True)
        except Declined as refusal:
            if refusal.reason == "limit":
                raise Unworkable(str(refusal), code="limit") from None
            raise

    term = unless_sympy_fails(translated)
    if term is not None and term.has(sympy.nan, sympy.zoo, sympy.AccumBounds):
        raise undefined()
    if not isinstance(term, sympy.Expr | sympy.MatrixBase) or term.has(*_UNFINISHED):
        if unknown := min(filter(ex.is_function, goal.names), default=None):
            raise Unworkable(
                f"nothing says what {ex.family(unknown)} is", "define it under `given:`"
            )
        _confirm(None, translator, goal)
        has_digits = not (goal.names or ex.contains(goal.sides[0], ex.Limit))
        hint = r"for its digits, write \compute[3]{…}" * (has_digits and style.digits is None)
        raise Unworkable("sympy finds no closed form for this", hint)
    if needed := [proviso for proviso in translator.provisos if proviso != sympy.true]:
        raise Unworkable(f"this is only known if {needed[0]}", "say so under `given:`")
    if style.digits is not None and term.free_symbols:
        unknown = min(map(str, term.free_symbols))
        raise Unworkable(f"this cannot be rounded, since {unknown} has no value")
    if not ex.contains(goal.sides[0], Antiderivative) and not _confirm(term, translator, goal):
        raise Unworkable(f"sympy gives {term}, but no numerical value confirms it")
    return typeset(term, style, goal.sides[0])


def _confirm(term: Term | None, translator: Translator, goal: Goal) -> bool:
    """sympy is sometimes wrong, and it takes √-1 and ln(-1) for numbers. Raises Unworkable."""
    tester, agreed, missing, tried = Tester(goal), 0, 0, 0
    for _, model in islice(models(goal), _MODELS_TRIED):
        tried += 1
        try:
            expected = _numbers(tester, model, quickly=True)
            if term is not None and (found := _at(term, translator, model)):
                if not (_agree(found, expected) or _agree(found, _numbers(tester, model))):
                    return False
                agreed += 1
        except NO_VALUE:
            missing += 1
        except Mismatch as mismatch:
            raise undefined(str(mismatch)) from None
        except CANNOT_EVALUATE:
            pass
        if agreed == _MODELS_AGREED or (term is None and tried > missing):
            break
    if missing == tried:
        raise undefined()
    return agreed > 0


def _numbers(tester: Tester, model: Model, *, quickly: bool = False) -> list[Any]:
    if quickly:
        with suppress(*CANNOT_EVALUATE):
            return entries(tester.sides(model)[0])
    return entries(tester.sides(model, tester.precisions[0])[0])


def _at(term: Term, translator: Translator, model: Model) -> list[complex]:
    """Nothing where it is not a number."""
    values = {
        symbol: sympy.Rational(repr(float(model[name])))
        for name, symbol in translator.symbols.items()
        if name in model and symbol.is_Symbol and symbol.is_commutative
    }
    parts = list(term) if isinstance(term, sympy.MatrixBase) else [term]
    try:
        return [complex(part.evalf(20, subs=values)) for part in parts]
    except (TypeError, OverflowError):
        return []


def _agree(found: list[complex], expected: list[Any]) -> bool:
    return len(found) == len(expected) and all(
        a == b or abs(a - b) < _TOLERANCE * max(1, min(abs(a), abs(b)))
        for a, b in zip(found, map(complex, expected), strict=True)
    )


@translation(Antiderivative)
def _antiderivative(to: Translator, node: Antiderivative) -> Term:
    """Differentiating it is check enough. A logarithm gets the bars that real numbers need."""
    variable = to.symbol(node.name)
    integrand = to.translate(node.body)
    found = sympy.integrate(integrand, variable, manual=True)
    if found.has(sympy.Integral, sympy.Piecewise):
        found = sympy.integrate(integrand, variable)
    if found.has(*_UNFINISHED, sympy.I) or sympy.simplify(found.diff(variable) - integrand) != 0:
        return sympy.Integral(integrand, variable)

    def with_bars(argument: Term) -> Term:
        is_typed = integrand.has(sympy.log(argument))
        has_roots = (
            not argument.is_polynomial(variable)
            or sympy.solveset(argument <= 0, variable, sympy.S.Reals) != sympy.S.EmptySet
        )
        return sympy.log(sympy.Abs(argument) if has_roots and not is_typed else argument)

    return found.replace(sympy.log, with_bars).subs(variable, to.translate(node.args[1]))
