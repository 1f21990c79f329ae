"""Expressions up to the order of their terms and factors."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, ZERO, Add, Div, Expr, Mul, Neg, Number


def monomial(term: Expr) -> tuple[Fraction, Hashable]:
    """A term's one numerical coefficient, and the rest in an order that does not matter."""
    if isinstance(term, Neg):
        coefficient, rest = monomial(term.term)
        return -coefficient, rest
    if isinstance(term, Div) and isinstance(term.denominator, Number) and term.denominator.value:
        coefficient, rest = monomial(term.numerator)
        return coefficient / term.denominator.value, rest
    factors = list(term.args if isinstance(term, Mul) else (term,))
    number = next((factor for factor in factors if isinstance(factor, Number)), None)
    others = (_canonical(factor) for factor in factors if factor is not number and factor != ONE)
    return number.value if number else Fraction(1), frozenset(Counter(others).items())


def _canonical(node: Expr) -> Hashable:
    if isinstance(node, ex.Power) and node.exponent == ONE:
        return _canonical(node.base)
    if isinstance(node, ex.Compare) and node.name in ">≥":
        return _canonical(ex.compare(node.left, node.name, node.right))
    if isinstance(node, ex.And | ex.Or):
        parts = frozenset(map(_canonical, node.args))
        return next(iter(parts)) if len(parts) == 1 else (type(node).__name__, parts)
    if isinstance(node, Add | Mul | Neg):
        terms = _terms(node)
        (weight, factors), *others = list(terms) or [(Fraction(0), frozenset())]
        is_bare = (
            not others and weight == 1 and len(factors) == 1 and min(n for _, n in factors) == 1
        )
        return next(iter(factors))[0] if is_bare else frozenset(terms.items())
    return type(node).__name__, node.name, tuple(map(_canonical, node.args))


def _terms(node: Expr, sign: int = 1) -> Counter[tuple[Fraction, frozenset[tuple[Hashable, int]]]]:
    """The terms of a sum, less those that are each other's opposite."""
    found: Counter = Counter()  # type: ignore[type-arg]
    pending = [(sign, node)]
    while pending:
        sign, term = pending.pop()
        if isinstance(term, Mul) and ONE in term.args:
            pending.append((sign, ex.mul(*(factor for factor in term.args if factor != ONE))))
        elif isinstance(term, ex.Power) and term.exponent == ONE:
            pending.append((sign, term.base))
        elif isinstance(term, Add | Neg):
            pending += [(-sign if isinstance(term, Neg) else sign, arg) for arg in term.args]
        elif term != ZERO:
            weight, rest = monomial(term)
            opposite = (-sign * weight, rest)
            found.update({opposite: -1} if found[opposite] else {(sign * weight, rest): 1})
    return +found


def is_trivial(goal: Goal) -> bool:
    """Whether the sides are the same, but for the order of terms and factors."""
    return all(not _terms(ex.sub(left, right)) for left, right in goal.pairs)
