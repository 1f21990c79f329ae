"""Trees to sympy objects. Nothing is parsed from text, so no card can make sympy run code."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from rectoverso.algebra import closed_forms
from rectoverso.algebra.evaluation import is_whole_limit
from rectoverso.algebra.functions import FUNCTIONS
from rectoverso.algebra.tree import BINDERS, Declined, Node

Expr = Any
_CONSTANTS = {"e": sympy.E, "π": sympy.pi, "i": sympy.I, "∞": sympy.oo}
_COMPARISONS = {"=": sympy.Eq, "≠": sympy.Ne, "<": sympy.Lt, "≤": sympy.Le}
_PLAIN: dict[str, Callable[..., Expr]] = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "neg": lambda term: -term,
    "div": lambda numerator, denominator: numerator / denominator,
    "cases": lambda *parts: sympy.Piecewise(*zip(parts[::2], parts[1::2], strict=True)),
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
}
_MAX_COUNT = 20_000
_MAX_BITS = 200_000


class Translator:
    """Sums, integrals, limits and derivatives are worked out on the way, where sympy can."""

    def __init__(self, symbols: dict[str, Expr], expect: Callable[[Expr], Expr]) -> None:
        self.symbols = symbols
        self.expect = expect
        self.provisos: list[Expr] = []
        """The conditions under which the sums and integrals converge to what they were given."""

    def translate(self, node: Node) -> Expr:
        if node.op == "symbol":
            return self.symbols[node.name]
        if node.op == "number":
            return sympy.Rational(*Fraction(node.name.replace(",", ".")).as_integer_ratio())
        if node.op == "constant":
            return _CONSTANTS[node.name]
        if node.op in BINDERS:
            return self._binder(node)
        args = [self.translate(arg) for arg in node.args]
        if node.op == "pow":
            return _power(*args)
        if node.op == "function":
            return _function(node.name, args)
        if node.op == "call":
            return sympy.Function(node.name, real=True)(*args)
        if node.op == "entry_of_power":
            _refuse_large(args[0])
            size = math.isqrt(len(args) - 1)
            return (sympy.Matrix(size, size, args[1:]) ** args[0])[int(node.name)]
        if node.op == "compare":
            return _COMPARISONS[node.name](*args)
        return self.expect(*args) if node.op == "expect" else _PLAIN[node.op](*args)

    def _binder(self, node: Node) -> Expr:
        bounds = [self.translate(arg) for arg in node.args[1:]]
        variable = _bound_symbol(node, bounds)
        outer, self.symbols = self.symbols, self.symbols | {node.name: variable}
        body = self.translate(node.args[0])
        self.symbols = outer
        if node.op == "derivative":
            slope = body.diff(variable).replace(sympy.DiracDelta, lambda *_: sympy.S.Zero)
            return slope.subs(variable, bounds[0])
        if node.op == "limit":
            return closed_forms.limit(body, variable, *bounds)
        if node.op == "integral":
            return self.settled(closed_forms.integral(body, variable, *bounds))
        _refuse_large(*bounds)
        if node.op == "sum":
            # A finite sum converges: what sympy shows for small parameters extends to all.
            total = closed_forms.summation(body, variable, *bounds)
            return self.settled(total, may_diverge=bounds[1] == sympy.oo)
        return closed_forms.product(body, variable, *bounds)

    def settled(self, result: Expr, *, may_diverge: bool = True) -> Expr:
        """Where sympy answers “this, if it converges”, take the answer and note the proviso."""

        def is_partial(part: Expr) -> bool:
            return bool(part.is_Piecewise and part.args[-1].expr.has(sympy.Sum, sympy.Integral))

        def first_branch(part: Expr) -> Expr:
            if may_diverge or isinstance(part.args[0].cond, sympy.Ne):
                self.provisos.append(part.args[0].cond)
            return part.args[0].expr

        return result.replace(is_partial, first_branch)


def _bound_symbol(node: Node, bounds: list[Expr]) -> Expr:
    first = bounds[0]
    if node.op in ("sum", "product"):
        signs = {"positive": first.is_positive or None, "nonnegative": first.is_nonnegative or None}
        return sympy.Dummy(node.name, integer=True, **{k: v for k, v in signs.items() if v})
    if node.op == "limit" and first == sympy.oo:
        is_whole = is_whole_limit(node)
        return sympy.Dummy(node.name, positive=True, **({"integer": True} if is_whole else {}))
    if node.op == "derivative" and first.is_Symbol:
        return sympy.Dummy(node.name, **first.assumptions0)
    if node.op == "integral" and all(bound.is_extended_nonnegative for bound in bounds):
        return sympy.Dummy(node.name, positive=True)
    return sympy.Dummy(node.name, real=True)


def _refuse_large(*counts: Expr) -> None:
    """A huge integer is computed in one step of C, which no deadline can interrupt."""
    if any(abs(part) > _MAX_COUNT for count in counts for part in count.atoms(sympy.Rational)):
        raise Declined("its numbers are too large to work out exactly")


def _power(base: Expr, exponent: Expr) -> Expr:
    _refuse_large(exponent)
    bits = max((max(abs(r.p), r.q).bit_length() for r in base.atoms(sympy.Rational)), default=1)
    if exponent.is_Rational and abs(exponent) * bits > _MAX_BITS:
        raise Declined("its numbers are too large to work out exactly")
    result = base**exponent
    _refuse_large(*(part.exp for part in result.atoms(sympy.Pow)))
    return result


def _function(name: str, args: list[Expr]) -> Expr:
    if name in ("factorial", "gamma", "binomial", "zeta", "exp"):
        _refuse_large(*args)
    result = getattr(sympy, FUNCTIONS[name].in_sympy)(*args)
    return sympy.Integer(result) if isinstance(result, int) else result
