"""𝔼 in sympy: linear, exact where a law is given, and otherwise left standing."""

from itertools import combinations
from typing import Any

import sympy

from rectoverso.algebra import chance, closed_forms
from rectoverso.algebra.cases import SWITCHING, decided
from rectoverso.algebra.laws import Distribution
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.symbolic import Translator
from rectoverso.algebra.tree import symbol

Expr = Any


class Expectation:
    def __init__(self, problem: Problem, symbols: dict[str, Expr]) -> None:
        self.problem = problem
        self.symbols = symbols
        self.translator = Translator(symbols, self.of)
        names = chance.random_names(problem) if "expect" in problem.ops else set()
        self.random = [symbols[name] for name in sorted(names) if name in symbols]
        self.open: dict[Expr, Expr] = {}
        """For each product whose mean is unknown, the symbol that stands for that mean."""

    def of(self, body: Expr) -> Expr:
        body = body.replace(lambda part: part.is_Piecewise, _as_products)
        expanded = sympy.expand(body).replace(_is_power_of_indicator, lambda power: power.base)
        terms = sympy.Add.make_args(expanded)
        split = (term.as_independent(*self.random, as_Add=False) for term in terms)
        return sympy.Add(*(constant * self._of_product(varying) for constant, varying in split))

    def _of_product(self, product: Expr) -> Expr:
        present = [variable for variable in self.random if product.has(variable)]
        if not present:
            return product
        names = [variable.name for variable in present]
        if len(present) == 1 and names[0] in self.problem.laws:
            return self._under_law(product, present[0], self.problem.laws[names[0]])
        pairs = map(frozenset, combinations(names, 2))
        if len(present) == 2 and all(pair in self.problem.independent for pair in pairs):
            other, first = product.as_independent(present[0], as_Add=False)
            if not first.has(present[1]):
                return self._of_product(first) * self._of_product(other)
            if (mean := self._by_order(product, *present)) is not None:
                return mean
        return self.open.setdefault(product, sympy.Dummy("mean", real=True))

    def _by_order(self, product: Expr, x: Expr, y: Expr) -> Expr | None:
        """ℙ(X < Y) or 𝔼[max(X, Y)], for independent densities on one interval: cut at x = y."""
        first, second = (self.problem.laws.get(variable.name) for variable in (x, y))
        if not first or not second or first.law.is_discrete or second.law.is_discrete:
            return None
        below, above = (decided(product, x - y, sign) for sign in (-1, 1))
        if first.support() != second.support() or below.has(*SWITCHING) or above.has(*SWITCHING):
            return None
        translate, settled = self.translator.translate, self.translator.settled
        low, high = map(translate, first.support())
        density = translate(first.density(symbol(x.name)))
        halves = ((below, low, y), (above, y, high))
        inner = sum(settled(closed_forms.integral(f * density, x, a, b)) for f, a, b in halves)
        return self.of(inner)

    def _under_law(self, product: Expr, variable: Expr, distribution: Distribution) -> Expr:
        order, rate = sympy.S.Zero, sympy.S.Zero
        for factor in sympy.Mul.make_args(product):
            base, exponent = factor.as_base_exp()
            if base == variable and exponent.is_Integer and exponent > 0:
                order += exponent
            elif not base.has(variable) and not (exponent / variable).has(variable):
                rate += sympy.log(base) * exponent / variable
            else:
                break
        else:
            if (moment := self._moment(distribution, order, rate)) is not None:
                return moment
        translate = self.translator.translate
        body = product * translate(distribution.density(symbol(variable.name)))
        total = closed_forms.summation if distribution.law.is_discrete else closed_forms.integral
        return self.translator.settled(
            total(body, variable, *map(translate, distribution.support()))
        )

    def _moment(self, distribution: Distribution, order: Expr, rate: Expr) -> Expr | None:
        """𝔼[X^order e^(rate X)], from the law's table."""
        t = sympy.Dummy("t", real=True)
        formula = distribution.formula(distribution.law.moments, t=symbol("·t"), m=symbol("·m"))
        moments = Translator(self.symbols | {"·t": t, "·m": order}, self.of).translate(formula)
        if moments.has(t):
            return moments.diff(t, order).subs(t, rate)
        return sympy.expand_func(moments) if rate == 0 else None

    def pointwise(self, difference: Expr) -> Expr | None:
        """What must vanish for each outcome, for a linear combination of means to vanish."""
        means = list(self.open.values())
        if difference.has(*self.random):
            return None
        if any(difference.diff(mean).has(*means) for mean in means):
            return None
        return difference.xreplace({mean: product for product, mean in self.open.items()})


def _is_power_of_indicator(part: Expr) -> bool:
    is_power = part.is_Pow and part.exp.is_positive and part.base.is_Piecewise
    return bool(is_power and {branch.expr for branch in part.base.args} <= {0, 1})


def _as_products(cases: Expr) -> Expr:
    """Write 𝟙 of a union or an intersection through those of its parts, which 𝔼 can tell apart."""

    def of(event: Expr) -> Expr:
        if isinstance(event, sympy.And):
            return sympy.Mul(*map(of, event.args))
        if isinstance(event, sympy.Or):
            return 1 - sympy.Mul(*(1 - of(part) for part in event.args))
        if isinstance(event, sympy.Le | sympy.Ge | sympy.Ne):
            return 1 - of(event.negated)
        return sympy.Piecewise((1, event.canonical if event.is_Relational else event), (0, True))

    if len(cases.args) != 2 or cases.args[1].cond != sympy.true:
        return cases
    (value, event), (otherwise, _) = cases.args
    return otherwise + (value - otherwise) * of(event)
