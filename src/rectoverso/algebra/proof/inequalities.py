"""Show that an expression is positive, or at least not negative."""

from collections.abc import Iterator

import sympy

from rectoverso.algebra.proof import Term
from rectoverso.algebra.proof.identities import vanishes_plainly

_MAX_DERIVATIVES = 5


def has_sign(expr: Term, is_strict: bool, depth: int = 0) -> bool:
    if any(form.is_positive if is_strict else form.is_nonnegative for form in _forms(expr)):
        return True
    if len(expr.free_symbols) != 1 or depth > _MAX_DERIVATIVES:
        return False
    (variable,) = expr.free_symbols
    if variable.is_nonnegative:
        return _grows_from_zero(expr, variable, is_strict, depth) or _by_roots(expr, variable)
    t = sympy.Dummy("t", nonnegative=True)
    halves = (expr.subs(variable, t), expr.subs(variable, -t))
    return _by_roots(expr, variable) or all(has_sign(h, is_strict, depth) for h in halves)


def has_sign_at_extrema(expr: Term, variable: Term, domain: Term, is_strict: bool) -> bool:
    """A function that is smooth on an interval is least at an end or where its slope is zero."""
    if not all(isinstance(part, sympy.exp | sympy.log) for part in expr.atoms(sympy.Function)):
        return False
    domain = sympy.calculus.util.continuous_domain(expr, variable, domain)
    if not isinstance(domain, sympy.Interval):
        return False
    inside = domain.interior
    numerator, denominator = sympy.together(expr.diff(variable)).as_numer_denom()
    turns = sympy.solveset(numerator, variable, inside) | sympy.solveset(
        denominator, variable, inside
    )
    if not isinstance(turns, sympy.FiniteSet) and turns != sympy.EmptySet:
        return False
    attained = [expr.subs(variable, point) for point in (*turns, *(domain.boundary & domain))]
    ends = [sympy.limit(expr, variable, *end) for end in ((domain.start, "+"), (domain.end, "-"))]
    if is_strict and not (
        all(v.is_positive for v in attained) and any(v != 0 for v in attained + ends)
    ):
        return False
    return all(value.is_extended_nonnegative for value in attained + ends)


def _forms(expr: Term) -> Iterator[Term]:
    """Expressions whose being positive makes this one positive."""
    yield expr
    if vanishes_plainly(expr):
        yield sympy.S.Zero
    yield sympy.expand(expr)
    yield sympy.factor(expr)
    for rounded in expr.atoms(sympy.floor, sympy.ceiling):
        t = sympy.Dummy(nonnegative=True)
        fraction = t / (1 + t) * (-1 if isinstance(rounded, sympy.floor) else 1)
        yield sympy.factor(expr.subs(rounded, rounded.args[0] + fraction))
    waves = expr.atoms(sympy.sin, sympy.cos)
    weights = {wave: expr.coeff(wave) for wave in waves if wave.args[0].is_real}
    if weights and all(weight.is_Rational for weight in weights.values()):
        yield expr - sum(weight * wave + abs(weight) for wave, weight in weights.items())
    # √a - b has the sign of a - b², and squares undo the roots of AM-GM.
    squares = {
        x: sympy.Dummy(**x.assumptions0) ** 2
        for x in expr.free_symbols
        if x.is_nonnegative and not x.is_integer
    }
    yield sympy.factor(expr.subs(squares))
    yield _completed_squares(expr)
    positive = sympy.Add(*(term for term in sympy.Add.make_args(expr) if term.is_nonnegative))
    if positive not in (0, expr):
        yield sympy.factor(sympy.expand(positive**2 - (expr - positive) ** 2))


def _completed_squares(expr: Term) -> Term:
    """A quadratic as a sum of squares with constant weights, and a remainder."""
    rest, squares = sympy.expand(expr), []
    for variable in sorted(expr.free_symbols, key=sympy.default_sort_key):
        polynomial = rest.as_poly(variable)
        if polynomial is not None and polynomial.degree() == 2 and polynomial.LC().is_positive:
            a, b, c = polynomial.all_coeffs()
            squares.append(a * (variable + b / (2 * a)) ** 2)
            rest = sympy.expand(c - b**2 / (4 * a))
    return sympy.Add(*squares, rest)


def _by_roots(expr: Term, variable: Term) -> bool:
    """A polynomial without a real root keeps the sign that it has at 0."""
    polynomial = expr.as_poly(variable)
    if polynomial is None or not polynomial.domain.is_Exact or not polynomial.domain.is_Numerical:
        return False
    return bool(polynomial.count_roots() == 0 and polynomial.eval(0) > 0)


def _grows_from_zero(expr: Term, variable: Term, is_strict: bool, depth: int) -> bool:
    """It starts at 0 or above and never falls: e^x ≥ 1 + x, or sin x ≤ x."""
    smooth = (sympy.exp, sympy.sin, sympy.cos, sympy.atan, sympy.sinh, sympy.cosh, sympy.tanh)
    t = sympy.Dummy("t", positive=True)
    inside = expr.subs(variable, t)
    for part in inside.atoms(sympy.Function, sympy.Pow):
        is_polynomial = part.is_Pow and part.exp.is_Integer and part.exp > 0
        is_positive = (part.is_Pow or isinstance(part, sympy.log)) and part.args[0].is_positive
        if not (isinstance(part, smooth) or is_polynomial or is_positive):
            return False
    start = expr.subs(variable, 0)
    if not (start.is_finite and start.is_nonnegative):
        return False
    needs_strict_slope = is_strict and not start.is_positive
    if needs_strict_slope and not variable.is_positive:
        return False
    return has_sign(inside.diff(t), needs_strict_slope, depth + 1)
