"""Use assumptions, and split into cases, by changing variables so that sympy sees the signs.

Where d > 0 and d is linear in x, x is replaced by its solution of d = t, with t a new positive
symbol. That covers the case and perhaps more, so whatever is proved afterwards holds in it.
"""

from collections.abc import Callable
from typing import NamedTuple

import sympy

from rectoverso.algebra.proof import Term

SWITCHING = (sympy.Abs, sympy.sign, sympy.Min, sympy.Max, sympy.Piecewise)
_MAX_DEPTH = 6


class Fact(NamedTuple):
    """`quantity` is positive, or if not `is_strict`, at least 0."""

    quantity: Term
    is_strict: bool


def _solved(quantity: Term, value: Term) -> dict[Term, Term] | None:
    """Make the quantity equal to the value, giving up as little knowledge as possible."""
    options: list[tuple[bool, int, dict[Term, Term]]] = []
    for variable in sorted(quantity.free_symbols, key=sympy.default_sort_key):
        slope = quantity.diff(variable)
        if slope.is_number and slope.is_real and slope != 0 and not quantity.has(*SWITCHING):
            solution = sympy.expand(variable + (value - quantity) / slope)
            is_signed = bool(variable.is_nonnegative or variable.is_nonpositive)
            keeps_sign = (
                solution.is_nonnegative if variable.is_nonnegative else solution.is_nonpositive
            )
            options.append((is_signed and not keeps_sign, len(options), {variable: solution}))
    return min(options)[2] if options else None


def _slack(quantity: Term, is_strict: bool) -> Term:
    kind = {"positive": True} if is_strict else {"nonnegative": True}
    return sympy.Dummy("t", **kind, **({"integer": True} if quantity.is_integer else {}))


def with_facts(expr: Term, facts: list[Fact]) -> Term:
    """The expression in new variables, in which the facts hold by construction."""
    quantities = [fact.quantity for fact in facts]
    for index, fact in enumerate(facts):
        quantity = sympy.expand(quantities[index])
        if quantity.is_positive or (quantity.is_nonnegative and not fact.is_strict):
            continue
        change = _below_bound(quantity, fact.is_strict) or _solved(
            quantity, _slack(quantity, fact.is_strict)
        )
        if change:
            expr = expr.subs(change)
            quantities = [other.subs(change) for other in quantities]
    return expr


def _below_bound(quantity: Term, is_strict: bool) -> dict[Term, Term] | None:
    """0 < x < c is x = c/(1 + t)."""
    if len(quantity.free_symbols) != 1:
        return None
    (variable,) = quantity.free_symbols
    bound = quantity + variable
    if not (bound.is_number and bound.is_positive) or variable.is_integer:
        return None
    if variable.is_positive:
        return {variable: bound / (1 + _slack(variable, is_strict))}
    if variable.is_nonnegative and is_strict:
        slack = _slack(variable, is_strict=False)
        return {variable: bound * slack / (1 + slack)}
    return None


def _switch(expr: Term) -> Term | None:
    """A quantity on whose sign the innermost |…|, min, max or case depends."""
    for part in sympy.postorder_traversal(expr):
        if isinstance(part, sympy.Abs | sympy.sign) and part.args[0].is_extended_real is not False:
            if not part.args[0].has(sympy.I):
                return part.args[0]
        elif isinstance(part, sympy.Min | sympy.Max):
            return part.args[0] - part.args[1]
        elif isinstance(part, sympy.core.relational.Relational):
            return part.lhs - part.rhs
    return None


def decided(expr: Term, quantity: Term, sign: int) -> Term:
    """Resolve each switch on this very quantity."""

    def sign_of(other: Term) -> int | None:
        if other == quantity or sympy.expand(other - quantity) == 0:
            return sign
        return -sign if sympy.expand(other + quantity) == 0 else None

    def resolve(part: Term) -> Term:
        if isinstance(part, sympy.Abs | sympy.sign):
            if (known := sign_of(part.args[0])) is not None:
                return known * part.args[0] if isinstance(part, sympy.Abs) else sympy.Integer(known)
        elif isinstance(part, sympy.Min | sympy.Max):
            first, second, *others = part.args
            if (known := sign_of(first - second)) is not None:
                return part.func(
                    first if (known > 0) == isinstance(part, sympy.Max) else second, *others
                )
        elif (known := sign_of(part.lhs - part.rhs)) is not None:
            return part.func(known, 0)
        return part

    kinds = (*SWITCHING[:-1], sympy.core.relational.Relational)
    return expr.replace(lambda part: isinstance(part, kinds), resolve)


def in_every_case(expr: Term, holds: Callable[[Term], bool], depth: int = 0) -> bool:
    """Split into <, = and > at each switch. A case in which the expression is undefined is void."""
    quantity = _switch(expr)
    if quantity is not None:  # the sign of a product is best told factor by factor
        factors = (
            factor.as_base_exp()[0] for factor in sympy.Mul.make_args(sympy.factor(quantity))
        )
        open_factors = [f for f in factors if not (f.is_positive or f.is_negative)]
        if len(open_factors) > 1 and all(_solved(f, sympy.S.Zero) for f in open_factors):
            quantity = open_factors[0]
    if quantity is None or depth == _MAX_DEPTH:
        return (depth > 0 and expr.has(sympy.nan, sympy.zoo) and expr.is_number) or holds(expr)
    known = sympy.factor(quantity)
    possible = {1: known.is_positive, 0: known.is_zero, -1: known.is_negative}
    for sign in (sign for sign, verdict in possible.items() if verdict is not False):
        case = decided(expr, quantity, sign)
        if change := _solved(quantity, sign * _slack(quantity, is_strict=True)):
            case = case.subs(change)
        if not in_every_case(case, holds, depth + 1):
            return False
    return True
