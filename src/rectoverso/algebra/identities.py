"""Show that an expression is zero. The rewritings go from the cheapest to the dearest."""

from collections.abc import Callable, Iterator
from typing import Any

import sympy
from sympy.functions.elementary.hyperbolic import HyperbolicFunction, InverseHyperbolicFunction
from sympy.functions.elementary.trigonometric import (
    InverseTrigonometricFunction,
    TrigonometricFunction,
)

from rectoverso.algebra.induction import sum_by_induction

Expr = Any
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


def _numerator(expr: Expr) -> Expr:
    return sympy.expand(sympy.together(expr).as_numer_denom()[0])


def vanishes_plainly(expr: Expr) -> bool:
    return bool(expr == 0 or sympy.expand(expr) == 0 or _numerator(expr) == 0)


def vanishes(expr: Expr) -> bool:
    if expr.has(sympy.nan, sympy.zoo):
        return False
    if vanishes_plainly(expr) or sum_by_induction(expr, vanishes):
        return True
    return any(map(vanishes_plainly, _rewritings(expr)))


def _inside(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Change the arguments of roots, powers, logarithms and absolute values."""
    expr = expr.replace(
        lambda part: part.is_Pow and not part.exp.is_Integer,
        lambda part: change(part.base) ** sympy.expand(part.exp),
    )
    return expr.replace(
        lambda part: isinstance(part, sympy.log | sympy.Abs),
        lambda part: part.func(change(part.args[0])),
    )


def _rewritings(expr: Expr) -> Iterator[Expr]:
    if expr.has(*_FACTORIALS):
        gammas = expr.rewrite(sympy.gamma)
        yield sympy.expand_func(gammas.replace(sympy.gamma, lambda z: sympy.gamma(sympy.expand(z))))
        yield sympy.gammasimp(gammas)
    if expr.has(*_CIRCULAR):
        yield sympy.expand(expr.rewrite(_CIRCULAR, sympy.exp))
        yield sympy.expand_trig(expr)
        yield _in_smallest_angle(expr)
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
    if expr.is_number and expr.has(InverseTrigonometricFunction):
        yield _angle_or_zero(expr)
    yield sympy.simplify(expr)
    yield sympy.simplify(_inside(expr, sympy.simplify))


def _in_smallest_angle(expr: Expr) -> Expr:
    """Write sin(x/2ⁿ) through x/2ⁿ⁺¹: sympy only splits the multiples that it can see."""
    angles = {wave.args[0] for wave in expr.atoms(sympy.sin, sympy.cos) if wave.free_symbols}
    unit = sympy.Dummy(real=True)
    for smallest in sympy.ordered(angles):
        multiples = {angle: sympy.powsimp(sympy.expand(angle / smallest)) for angle in angles}
        if all(times.is_Integer and abs(times) < 9 for times in multiples.values()):
            return sympy.expand_trig(expr.xreplace({a: k * unit for a, k in multiples.items()}))
    return expr


def _angle_or_zero(angle: Expr) -> Expr:
    """An angle below 1 whose tangent is 0 is 0: this proves Machin's formula."""
    angle = angle * sympy.ilcm(
        1, 1, *(term.as_coeff_Mul()[0].q for term in sympy.Add.make_args(angle))
    )
    sine = sympy.expand_trig(sympy.sin(angle))
    return sympy.S.Zero if abs(angle.evalf()) < 1 and vanishes_plainly(sine) else angle


def vanishes_on_each_step(expr: Expr) -> bool:
    """Hermite's ⌊x⌋ + ⌊x + ½⌋ - ⌊2x⌋: try x = k + j/m and the open intervals between these."""
    parts = expr.atoms(sympy.floor, sympy.ceiling)
    if not parts or len(expr.free_symbols) != 1:
        return False
    (x,) = expr.free_symbols
    lines = [(part.args[0].diff(x), part.args[0].subs(x, 0)) for part in parts]
    if not all(slope.is_Integer and slope and start.is_Rational for slope, start in lines):
        return False
    steps = 2 * sympy.ilcm(1, *(abs(slope) * start.q for slope, start in lines))
    if steps > 100 or expr.xreplace({part: sympy.Dummy() for part in parts}).has(x):
        return False
    whole = sympy.Dummy(integer=True)
    shifted = (expr.subs(x, whole + sympy.Rational(j, steps)) for j in range(steps))
    return all(sympy.expand(_inside_rounding(case)) == 0 for case in shifted)


def _inside_rounding(expr: Expr) -> Expr:
    return expr.replace(
        lambda part: isinstance(part, sympy.floor | sympy.ceiling),
        lambda part: part.func(sympy.expand(part.args[0])),
    )


def is_constant_zero(expr: Expr, variable: Expr, domain: Expr) -> bool:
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
        (
            vanishes(_on_interval(slope, variable, piece))
            or vanishes(_signed(slope, variable, piece))
        )
        and any(vanishes(expr.subs(variable, point)) for point in _simple_points(piece))
        for piece in pieces
    )


def _signed(expr: Expr, variable: Expr, interval: Expr) -> Expr:
    """Drop the bars from what has no zero in the interval: |sin x| is sin x on [0, π]."""
    expr = _inside(expr, sympy.trigsimp)
    for part in expr.atoms(sympy.Abs) if interval.measure.is_finite else ():
        inner = part.args[0]
        is_wave = isinstance(inner, sympy.sin | sympy.cos)
        if is_wave and sympy.solveset(inner, variable, interval.interior) == sympy.EmptySet:
            middle = inner.subs(variable, (interval.start + interval.end) / 2)
            expr = expr.subs(part, sympy.sign(middle) * inner)
    return expr


def _simple_points(interval: Expr) -> list[Expr]:
    half = sympy.S.Half
    return [
        point for point in (0, 1, -1, half, -half, 2, -2, sympy.pi) if interval.contains(point)
    ][:2]


def _on_interval(expr: Expr, variable: Expr, interval: Expr) -> Expr:
    """The expression in a positive parameter that runs over the inside of the interval."""
    t = sympy.Dummy("t", positive=True)
    low, high = interval.start, interval.end
    if low.is_finite and high.is_finite:
        return expr.subs(variable, (low + high * t) / (1 + t))
    if low.is_finite or high.is_finite:
        return expr.subs(variable, low + t if low.is_finite else high - t)
    return expr
