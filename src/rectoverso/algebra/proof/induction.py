"""Proofs by induction on a symbol that runs over the integers from 0 or from 1."""

from collections.abc import Callable

import sympy

from rectoverso.algebra.proof import Term


def _counters(expr: Term) -> list[tuple[Term, int]]:
    counters = (x for x in sympy.ordered(expr.free_symbols) if x.is_integer and x.is_nonnegative)
    return [(n, 1 if n.is_positive else 0) for n in counters]


def sum_by_induction(difference: Term, vanishes: Callable[[Term], bool]) -> bool:
    """That a sum or a product which sympy left open has the closed form that the card gives."""
    open_sums = difference.atoms(sympy.Sum, sympy.Product)
    if len(open_sums) != 1:
        return False
    (total,) = open_sums
    weight = difference.coeff(total)
    rest = difference - weight * total
    (index, low, high), *others = total.limits
    for n, first in _counters(high):
        is_plain = weight.is_number and high.diff(n) == 1 and not (others or rest.has(total))
        if is_plain and not (total.function.has(n) or low.has(n)):
            term = total.function.subs(index, high + 1)
            carried = rest * term if isinstance(total, sympy.Product) else rest - weight * term
            step = rest.subs(n, n + 1) - carried
            return vanishes(difference.subs(n, first).doit()) and vanishes(step)
    return False
