"""𝔼 in sympy: linear, multiplicative over independent variables, and otherwise left standing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rectoverso.algebra.extension import translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.sorts import INTEGER, REAL
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.theories.probability.notation import SPACE
from rectoverso.algebra.theories.probability.spaces import Average, Event, ValueOf, Variable

if TYPE_CHECKING:
    from rectoverso.algebra.proof import Term


@translation(ValueOf)
def _symbol(to: Any, sort: ValueOf, name: str) -> Term:
    (own,) = (
        v.args[0] for v in ex.find(Variable, to.goal.sorts[SPACE.name]) if v.name == sort.name
    )
    if own not in (REAL, INTEGER, Event()):
        raise Declined("only numbers are averaged in a proof")
    return to.sympy.Symbol(name, real=True)


@translation(Average)
def _average(to: Any, node: Average) -> Term:
    body, event, _, *known = node.args
    if known or to.goal.sorts[SPACE.name].is_inexact:
        raise Declined("this is only tested in models")
    means = to.reductions.setdefault(Average, _Means(to, node.name.split()))
    if event == ex.TRUE:
        return means.of(to.translate(body))
    chance = to.translate(ex.indicator(event))
    return means.of(to.translate(body) * chance) / means.of(chance)


class _Means:
    def __init__(self, translator: Any, names: list[str]) -> None:
        self.sympy = translator.sympy
        self.random = [translator.symbol(name) for name in names]
        variables = ex.find(Variable, translator.goal.sorts[SPACE.name])
        is_unconstrained = len(translator.goal.sorts[SPACE.name].args) == len(variables) or all(
            len(c.free) == 1 for c in translator.goal.sorts[SPACE.name].args[len(variables) :]
        )
        # The space says no more than the card where it has two variables, or none with a parent.
        self.are_independent = (
            is_unconstrained and len(names) == 2 and not any(v.args[1:] for v in variables)
        )
        self.open: dict[Term, Term] = {}
        """For each product whose mean is unknown, the symbol that stands for that mean."""

    def of(self, body: Term) -> Term:
        sympy = self.sympy
        body = body.replace(lambda part: part.is_Piecewise, self._as_products)
        expanded = sympy.expand(body).replace(_is_power_of_indicator, lambda power: power.base)
        split = (
            term.as_independent(*self.random, as_Add=False)
            for term in sympy.Add.make_args(expanded)
        )
        return sympy.Add(*(constant * self._of_product(varying) for constant, varying in split))

    def _of_product(self, product: Term) -> Term:
        present = [variable for variable in self.random if product.has(variable)]
        if not present:
            return product
        if len(present) == 2 and self.are_independent:
            other, first = product.as_independent(present[0], as_Add=False)
            if not first.has(present[1]):
                return self._of_product(first) * self._of_product(other)
        return self.open.setdefault(product, self.sympy.Dummy("mean", real=True))

    def __call__(self, difference: Term) -> Term:
        """A linear combination of means has the sign that it has for each outcome."""
        means = list(self.open.values())
        if difference.has(*self.random) or any(difference.diff(m).has(*means) for m in means):
            return difference
        return difference.xreplace({mean: product for product, mean in self.open.items()})

    def _as_products(self, cases: Term) -> Term:
        """Write 𝟙 of a union or an intersection through those of its parts."""
        sympy = self.sympy

        def of(event: Term) -> Term:
            if isinstance(event, sympy.And):
                return sympy.Mul(*map(of, event.args))
            if isinstance(event, sympy.Or):
                return 1 - sympy.Mul(*(1 - of(part) for part in event.args))
            if isinstance(event, sympy.Le | sympy.Ge | sympy.Ne):
                return 1 - of(event.negated)
            return sympy.Piecewise(
                (1, event.canonical if event.is_Relational else event), (0, True)
            )

        if len(cases.args) != 2 or cases.args[1].cond != sympy.true:
            return cases
        (value, event), (otherwise, _) = cases.args
        return otherwise + (value - otherwise) * of(event)


def _is_power_of_indicator(part: Term) -> bool:
    is_power = part.is_Pow and part.exp.is_positive and part.base.is_Piecewise
    return bool(is_power and {branch.expr for branch in part.base.args} <= {0, 1})
