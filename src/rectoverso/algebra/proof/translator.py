"""Expressions to sympy objects. Nothing is parsed from text, so no card can make sympy run code."""

from collections.abc import Callable
from typing import Any

import sympy

from rectoverso.algebra.extension import translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.proof import Term, closed_forms
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.sorts import COMPLEX, INTEGER, REAL
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.functions import FUNCTIONS

_CONSTANTS = {"e": sympy.E, "π": sympy.pi, "i": sympy.I, "∞": sympy.oo}
RELATIONS = {"=": "==", "≠": "!=", "<": "<", "≤": "<=", ">": ">", "≥": ">="}
_PLAIN: dict[type[Expr], Callable[..., Term]] = {
    ex.Add: sympy.Add,
    ex.Mul: lambda first, *others: sympy.prod(others, first),
    ex.Neg: lambda term: -term,
    ex.Div: lambda numerator, denominator: numerator / denominator,
    ex.Cases: lambda *parts: sympy.Piecewise(*zip(parts[::2], parts[1::2], strict=True)),
    ex.And: sympy.And,
    ex.Or: sympy.Or,
    ex.Not: sympy.Not,
    ex.Holds: lambda value: value > 0,
    ex.IsInteger: lambda value: sympy.Eq(value, sympy.floor(value)),
}
_MAX_COUNT = 20_000
_MAX_BITS = 200_000


class Translator:
    """Sums, integrals, limits and derivatives are worked out on the way, where sympy can."""

    sympy = sympy
    """For the rules of theories, which are loaded where sympy must not be."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.symbols: dict[str, Term] = {}
        self.provisos: list[Term] = []
        """The conditions under which the sums and integrals converge to what they were given."""
        self.reductions: dict[Any, Callable[[Term], Term]] = {}
        """Theories' tactics: from a difference of two sides, one whose sign implies its own."""

    def translate(self, node: Expr) -> Term:
        rule = translation.for_class(type(node))
        if rule is None:
            raise Declined(f"sympy is not told what {type(node).__name__} is")
        return rule(self, node)

    def arguments(self, node: Expr) -> list[Term]:
        return [self.translate(arg) for arg in node.args]

    def symbol(self, name: str) -> Term:
        if name not in self.symbols:
            self.symbols[name] = self._new_symbol(name)
        return self.symbols[name]

    def _new_symbol(self, name: str) -> Term:
        sort = self.goal.sorts.get(name, REAL)
        if sort == COMPLEX:
            return sympy.Dummy(real=True) + sympy.I * sympy.Dummy(real=True)
        if sort not in (REAL, INTEGER):  # its rule also takes the name
            rule = translation.for_class(type(sort))
            if rule is None:
                raise Declined(f"sympy is not told what {name} is")
            return rule(self, sort, name)
        known = {"integer" if sort == INTEGER else "real": True}
        for condition in self.goal.conditions:
            if isinstance(condition, ex.Compare) and ex.Symbol(name) in condition.args:
                known |= self._sign_from(condition, ex.Symbol(name))
        return sympy.Symbol(name, **known)

    def _sign_from(self, condition: ex.Compare, variable: Expr) -> dict[str, bool]:
        """What a comparison with a constant says of the sign of a symbol."""
        is_above = condition.right == variable
        other = condition.args[not is_above]
        if other.free or condition.name == "=":
            return {}
        if condition.name == "≠":
            return {"nonzero": True} if other == ex.ZERO else {}
        bound = self.translate(other) * (1 if is_above else -1)
        if bound.is_positive or (bound.is_zero and condition.name == "<"):
            return {"positive" if is_above else "negative": True}
        return {"nonnegative" if is_above else "nonpositive": True} if bound.is_zero else {}

    def under(self, name: str, variable: Term, body: Expr) -> Term:
        """Translate a body in which a name is bound."""
        outer = self.symbols.pop(name, None)
        self.symbols[name] = variable
        try:
            return self.translate(body)
        finally:
            del self.symbols[name]
            self.symbols.update({} if outer is None else {name: outer})

    def settled(self, result: Term, *, may_diverge: bool = True) -> Term:
        """Where sympy answers “this, if it converges”, take the answer and note the proviso."""

        def is_partial(part: Term) -> bool:
            return bool(part.is_Piecewise and part.args[-1].expr.has(sympy.Sum, sympy.Integral))

        def first_branch(part: Term) -> Term:
            if may_diverge or isinstance(part.args[0].cond, sympy.Ne):
                self.provisos.append(part.args[0].cond)
            return part.args[0].expr

        return result.replace(is_partial, first_branch)


for _kind, _make in _PLAIN.items():
    translation(_kind)(lambda to, node, make=_make: make(*to.arguments(node)))
translation(ex.Symbol)(lambda to, node: to.symbol(node.name))
translation(ex.Number)(lambda _, node: sympy.Rational(*node.value.as_integer_ratio()))
translation(ex.Constant)(lambda _, node: _CONSTANTS[node.name])
translation(ex.Compare)(lambda to, node: sympy.Rel(*to.arguments(node), RELATIONS[node.name]))


@translation(ex.Call)
def _call(to: Translator, node: ex.Call) -> Term:
    return sympy.Function(node.name, real=True)(*to.arguments(node))


@translation(ex.Power)
def _power(to: Translator, node: Expr) -> Term:
    base, exponent = to.arguments(node)
    _refuse_large(exponent)
    bits = max((max(abs(r.p), r.q).bit_length() for r in base.atoms(sympy.Rational)), default=1)
    if exponent.is_Rational and abs(exponent) * bits > _MAX_BITS:
        raise Declined("its numbers are too large to work out exactly", "limit")
    return base**exponent


@translation(ex.Function)
def _function(to: Translator, node: Expr) -> Term:
    arguments = to.arguments(node)
    if node.name in ("gcd", "lcm") and not all(argument.is_Integer for argument in arguments):
        raise Declined("sympy would take these integers for polynomials")
    if node.name in ("factorial", "gamma", "binomial", "zeta", "exp"):
        _refuse_large(*arguments)
    return getattr(sympy, FUNCTIONS[node.name].in_sympy)(*arguments)


def _refuse_large(*counts: Term) -> None:
    if any(abs(part) > _MAX_COUNT for count in counts for part in count.atoms(sympy.Rational)):
        raise Declined("its numbers are too large to work out exactly", "limit")


@translation(ex.Derivative)
def _derivative(to: Translator, node: ex.Derivative) -> Term:
    point, order = to.translate(node.point), to.translate(node.order)
    if point.is_Symbol and node.point == ex.Symbol(node.name):
        variable = point  # a new dummy would miss all that sympy has cached
    else:
        variable = sympy.Dummy(
            node.name, **(point.assumptions0 if point.is_Symbol else {"real": True})
        )
    slope = to.under(node.name, variable, node.body).diff((variable, order))
    return slope.replace(sympy.DiracDelta, lambda *_: sympy.S.Zero).subs(variable, point)


@translation(ex.Limit)
def _limit(to: Translator, node: ex.Limit) -> Term:
    point, side = to.translate(node.point), to.translate(node.side)
    known = (
        {"positive": True, "integer": node.is_over_integers or None} if point == sympy.oo else {}
    )
    variable = sympy.Dummy(node.name, real=True, **known)
    return closed_forms.limit(to.under(node.name, variable, node.body), variable, point, side)


@translation(ex.Integral)
def _integral(to: Translator, node: ex.Integral) -> Term:
    low, high = to.translate(node.low), to.translate(node.high)
    is_positive = low.is_extended_nonnegative and high.is_extended_nonnegative
    variable = sympy.Dummy(node.name, real=True, positive=is_positive or None)
    body = to.under(node.name, variable, node.body)
    return to.settled(closed_forms.integral(body, variable, low, high))


@translation(ex.Sum, ex.Product)
def _series(to: Translator, node: ex.Ranged) -> Term:
    low, high = to.translate(node.low), to.translate(node.high)
    _refuse_large(low, high)
    signs = {"positive": low.is_positive or None, "nonnegative": low.is_nonnegative or None}
    index = sympy.Dummy(node.name, integer=True, **signs)
    body = to.under(node.name, index, node.body)
    if body.is_Matrix and not (high - low).is_Integer:
        raise Declined("sympy has no closed form for a series of matrices")
    if isinstance(node, ex.Product):
        return closed_forms.product(body, index, low, high)
    # A finite sum converges: what sympy shows for small parameters extends to all.
    return to.settled(closed_forms.summation(body, index, low, high), may_diverge=high == sympy.oo)
