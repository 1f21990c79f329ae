"""Show that an expression is zero. The rewritings go from the cheapest to the dearest."""

from collections.abc import Callable, Iterator

import sympy
from sympy.functions.elementary.hyperbolic import HyperbolicFunction, InverseHyperbolicFunction
from sympy.functions.elementary.trigonometric import (
    TrigonometricFunction,
)

from rectoverso.algebra.proof import Term
from rectoverso.algebra.proof.induction import sum_by_induction

_CIRCULAR = (TrigonometricFunction, HyperbolicFunction)
_CONTINUOUS = (
    sympy.sin,
    sympy.cos,
    sympy.asin,
    sympy.acos,
    sympy.atan,
    sympy.log,
    InverseHyperbolicFunction,
)
_FACTORIALS = (sympy.gamma, sympy.factorial, sympy.binomial, sympy.RisingFactorial)


def _numerator(expr: Term) -> Term:
    return sympy.expand(sympy.together(expr).as_numer_denom()[0])


def vanishes_plainly(expr: Term) -> bool:
    return bool(expr == 0 or sympy.expand(expr) == 0 or _numerator(expr) == 0)


def vanishes(expr: Term) -> bool:
    if expr.has(sympy.nan, sympy.zoo):
        return False
    if vanishes_plainly(expr) or sum_by_induction(expr, vanishes):
        return True
    return any(map(vanishes_plainly, _rewritings(expr)))


def _inside(expr: Term, change: Callable[[Term], Term]) -> Term:
    """Change the arguments of roots, powers, logarithms and absolute values."""
    expr = expr.replace(
        lambda part: part.is_Pow and not part.exp.is_Integer,
        lambda part: change(part.base) ** sympy.expand(part.exp),
    )
    return expr.replace(
        lambda part: isinstance(part, sympy.log | sympy.Abs),
        lambda part: part.func(change(part.args[0])),
    )


def _rewritings(expr: Term) -> Iterator[Term]:
    if expr.has(*_FACTORIALS):
        gammas = expr.rewrite(sympy.gamma)
        yield sympy.expand_func(gammas.replace(sympy.gamma, lambda z: sympy.gamma(sympy.expand(z))))
        yield sympy.gammasimp(gammas)
    if expr.has(*_CIRCULAR):
        yield sympy.expand(expr.rewrite(_CIRCULAR, sympy.exp))
        yield sympy.expand_trig(expr)
    if expr.has(sympy.ceiling):
        yield expr.replace(sympy.ceiling, lambda x: -sympy.floor(-x))
    if expr.has(InverseHyperbolicFunction):
        expr = expr.rewrite(InverseHyperbolicFunction, sympy.log)
    factored = _inside(expr, sympy.factor)
    yield factored
    yield sympy.powsimp(sympy.powdenest(sympy.expand_power_base(factored)))
    yield expr.replace(
        lambda part: part.is_Pow and part.base.is_positive and not part.exp.is_number,
        lambda part: sympy.exp(part.exp * sympy.expand_log(sympy.log(part.base), factor=True)),
    )
    if expr.has(sympy.I):
        yield sympy.expand_complex(expr)
    if expr.has(sympy.log):
        yield _inside(sympy.logcombine(sympy.expand_log(factored, factor=True)), sympy.cancel)
    if expr.is_number and expr.is_algebraic:
        unknown = sympy.Dummy()
        yield sympy.minimal_polynomial(expr, unknown) - unknown
    yield sympy.simplify(expr)
    yield sympy.simplify(_inside(expr, sympy.simplify))


def is_constant_zero(expr: Term, variable: Term, domain: Term) -> bool:
    """Zero derivative on an interval, and zero at one point: arcsin x + arccos x - π/2."""
    if not all(isinstance(part, _CONTINUOUS) for part in expr.atoms(sympy.Function)):
        return False
    for part in expr.atoms(sympy.asin, sympy.acos, sympy.atanh, sympy.acosh):
        inner = part.args[0]
        is_wave = isinstance(inner, sympy.sin | sympy.cos)
        if inner.has(variable) and not is_wave and not (1 - inner**2).simplify().is_nonnegative:
            inside = inner >= 1 if isinstance(part, sympy.acosh) else inner**2 <= 1
            domain &= sympy.solveset(inside, variable, sympy.S.Reals)
    domain = sympy.calculus.util.continuous_domain(expr, variable, domain)
    pieces = domain.args if isinstance(domain, sympy.Union) else (domain,)
    if not all(isinstance(piece, sympy.Interval) for piece in pieces):
        return False
    slope = expr.diff(variable)
    return all(
        vanishes(_on_interval(slope, variable, piece))
        and any(vanishes(expr.subs(variable, point)) for point in _simple_points(piece))
        for piece in pieces
    )


def _simple_points(interval: Term) -> list[Term]:
    half = sympy.S.Half
    return [
        point for point in (0, 1, -1, half, -half, 2, -2, sympy.pi) if interval.contains(point)
    ][:2]


def _on_interval(expr: Term, variable: Term, interval: Term) -> Term:
    """The expression in a positive parameter that runs over the inside of the interval."""
    t = sympy.Dummy("t", positive=True)
    low, high = interval.start, interval.end
    if low.is_finite and high.is_finite:
        return expr.subs(variable, (low + high * t) / (1 + t))
    if low.is_finite or high.is_finite:
        return expr.subs(variable, low + t if low.is_finite else high - t)
    return expr
