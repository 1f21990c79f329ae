"""Sums, integrals and limits in closed form, with short cuts for what sympy finds hard or slow."""

from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.proof import Term

_INDEX = sympy.Dummy("index", integer=True)
"""One index for all open sums, so that equal ones look equal."""


def limit(body: Term, variable: Term, point: Term, side: Term) -> Term:
    if body.has(sympy.harmonic):
        body = body.rewrite(sympy.polygamma)
    if body.has(sympy.Sum, sympy.Product, sympy.Integral, AppliedUndef):
        raise Declined("the limit has no closed form")
    if variable.is_integer and any(power.base.is_negative for power in body.atoms(sympy.Pow)):
        found = sympy.limit_seq(body, variable)
    elif variable.is_integer:
        real = sympy.Dummy(positive=True)
        found = sympy.limit(body.subs(variable, real), real, point)
    elif point.is_infinite or side:
        found = sympy.limit(body, variable, point, "-" if side < 0 else "+")
    else:
        found, from_below = (sympy.limit(body, variable, point, sign) for sign in "+-")
        is_one_sided = body.subs(variable, point - sympy.Rational(1, 997)).is_real is False
        if found != from_below and not is_one_sided:
            raise Declined("the limits from the two sides differ")
    if found is None or found.has(sympy.Limit, sympy.AccumBounds):
        raise Declined("the limit has no closed form")
    return found


def integral(body: Term, variable: Term, low: Term, high: Term) -> Term:
    if body.has(AppliedUndef):
        return _by_linearity(sympy.Integral, body, variable, low, high)
    if body.is_polynomial(variable) and body.is_commutative and low.is_finite and high.is_finite:
        primitive = sympy.Poly(body, variable).integrate().as_expr()
        return primitive.subs(variable, high) - primitive.subs(variable, low)
    whole = sympy.Integral(body, (variable, low, high))
    terms = [body]
    if high == sympy.oo and body.has(sympy.exp) and body.has(sympy.sin, sympy.cos):
        terms = sympy.Add.make_args(sympy.expand(body.rewrite(sympy.exp)))  # a Laplace transform
    known = [euler for term in terms if (euler := _euler_integral(term, variable, low, high))]
    if len(known) == len(terms):
        values, conditions = zip(*known, strict=True)
        return sympy.Piecewise((sympy.Add(*values), sympy.And(*conditions)), (whole, True))
    return whole.doit()


def _euler_integral(body: Term, t: Term, low: Term, high: Term) -> tuple[Term, Term] | None:
    """The integrals that define B and Γ, with the condition of their convergence."""
    if low != 0 or high not in (1, sympy.oo):
        return None
    constant, varying = sympy.expand_power_base(body).as_independent(t, as_Add=False)
    a = b = sympy.S.One
    rate = sympy.S.Zero
    for factor in sympy.Mul.make_args(varying):
        base, exponent = factor.as_base_exp()
        if base == t and not exponent.has(t):
            a += exponent
        elif base == 1 - t and high == 1 and not exponent.has(t):
            b += exponent
        elif base == sympy.E and high != 1 and not (slope := sympy.cancel(exponent / t)).has(t):
            rate -= slope
        else:
            return None
    if high == 1:
        return constant * sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b), (a > 0) & (b > 0)
    if sympy.re(rate).is_zero:
        return None
    return constant * sympy.gamma(a) / rate**a, (a > 0) & (sympy.re(rate) > 0)


def summation(body: Term, index: Term, low: Term, high: Term) -> Term:
    if body.has(AppliedUndef) and not (high - low).is_Integer:
        return _by_linearity(sympy.Sum, body, index, low, high)
    whole = sympy.Sum(body, (index, low, high))
    weight = body.as_coefficient(sympy.binomial(high, index)) if low == 0 else None
    if weight is not None and (ratio := _common_ratio(weight, index)) is not None:
        return weight.subs(index, 0) * (1 + ratio) ** high
    if isinstance(body, sympy.exp) and (ratio := _common_ratio(body, index)) is not None:
        first = body.subs(index, low)
        if high == sympy.oo:
            return sympy.Piecewise((first / (1 - ratio), abs(ratio) < 1), (whole, True))
        after = body.subs(index, high + 1)
        return sympy.Piecewise(((first - after) / (1 - ratio), sympy.Ne(ratio, 1)), (whole, True))
    return whole.doit()


def _common_ratio(term: Term, index: Term) -> Term | None:
    """The r of c·rᵏ, where r is a number or an exponential, and so surely not 0."""
    base, exponent = term.as_independent(index, as_Add=False)[1].as_base_exp()
    slope = exponent.diff(index)
    is_geometric = base.is_number and base.is_positive and not slope.has(index)
    return base**slope if is_geometric else None


def product(body: Term, index: Term, low: Term, high: Term) -> Term:
    if not body.has(AppliedUndef) or (high - low).is_Integer:
        return sympy.Product(body, (index, low, high)).doit()
    factors = []
    for factor in sympy.Mul.make_args(body):
        base, exponent = factor.as_base_exp()
        if not base.has(index):
            factors.append(base ** summation(exponent, index, low, high))
            continue
        if not exponent.is_Integer:
            base, exponent = factor, 1
        factors.append(sympy.Product(base.subs(index, _INDEX), (_INDEX, low, high)) ** exponent)
    return sympy.Mul(*factors)


def _by_linearity(kind: Any, body: Term, variable: Term, low: Term, high: Term) -> Term:
    """Split a sum or an integral of unknown functions into its simplest open ones."""
    terms = []
    for term in sympy.Add.make_args(sympy.expand(body)):
        constant, varying = term.as_independent(variable, as_Add=False)
        if not varying.has(AppliedUndef):
            terms.append(constant * kind(varying, (variable, low, high)).doit())
        elif kind is sympy.Sum and not varying.has(_INDEX):
            terms.append(constant * kind(varying.subs(variable, _INDEX), (_INDEX, low, high)))
        else:
            terms.append(constant * kind(varying, (variable, low, high)).as_dummy())
    return sympy.Add(*terms)
