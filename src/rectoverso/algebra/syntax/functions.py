"""The functions that are understood: how each is spelt, and who computes it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from rectoverso.algebra.syntax.expressions import ONE, Add, Constant, Div, Expr, Function, Mul


class Entry(NamedTuple):
    """The key of a function is its name in mpmath, and in `cmath` if it is there."""

    spellings: str
    in_floats: Callable[..., Any]
    in_sympy: str
    arity: int = 1
    """0 stands for two or more."""
    shown: str = ""
    """Its TeX, if that is not its first spelling and parentheses."""

    @property
    def template(self) -> str:
        return self.shown or "\\" + self.spellings.partition(" ")[0] + "({all})"


def _binomial(top: float, bottom: float) -> float:
    if bottom != int(bottom) or bottom > 1000:
        raise ValueError
    return math.prod((top - i) / (i + 1) for i in range(int(bottom))) if bottom >= 0 else 0


def _on_integers(operation: Callable[..., int]) -> Callable[..., int]:
    def apply(*values: Any) -> int:
        if any(value != int(value) for value in values):
            raise ValueError
        return operation(*map(int, values))

    return apply


def _only_precisely(value: float) -> float:
    raise OverflowError


FUNCTIONS = {
    "sin": Entry("sin sen", math.sin, "sin"),
    "cos": Entry("cos", math.cos, "cos"),
    "tan": Entry("tan tg", math.tan, "tan"),
    "asin": Entry("arcsin asin arcsen", math.asin, "asin"),
    "acos": Entry("arccos acos", math.acos, "acos"),
    "atan": Entry("arctan atan arctg", math.atan, "atan"),
    "sinh": Entry("sinh sh", math.sinh, "sinh"),
    "cosh": Entry("cosh ch", math.cosh, "cosh"),
    "tanh": Entry("tanh th", math.tanh, "tanh"),
    "asinh": Entry("arsinh arcsinh asinh argsh argsinh", math.asinh, "asinh"),
    "acosh": Entry("arcosh arccosh acosh argch argcosh", math.acosh, "acosh"),
    "atanh": Entry("artanh arctanh atanh argth argtanh", math.atanh, "atanh"),
    "exp": Entry("exp", math.exp, "exp"),
    "log": Entry("ln", math.log, "log"),
    "sqrt": Entry("", math.sqrt, "sqrt", shown=r"\sqrt{{{0}}}"),
    "fabs": Entry("abs", abs, "Abs", shown="|{0}|"),
    "floor": Entry("floor", math.floor, "floor", shown=r"\lfloor {0} \rfloor"),
    "ceil": Entry("ceil", math.ceil, "ceiling", shown=r"\lceil {0} \rceil"),
    "sign": Entry("sgn sign signe", lambda x: (x > 0) - (x < 0), "sign"),
    "gamma": Entry("", math.gamma, "gamma", shown="Γ({0})"),
    "factorial": Entry("", lambda x: math.gamma(x + 1), "factorial"),
    "binomial": Entry("", _binomial, "binomial", 2, r"\binom{{{0}}}{{{1}}}"),
    "erf": Entry("erf", math.erf, "erf"),
    "zeta": Entry("", _only_precisely, "zeta", shown="ζ({0})"),
    "re": Entry("re", lambda z: z.real, "re"),
    "im": Entry("im", lambda z: z.imag, "im"),
    "conj": Entry("", lambda z: z.conjugate(), "conjugate", shown=r"\overline{{{0}}}"),
    "arg": Entry("arg", lambda z: math.atan2(z.imag, z.real), "arg"),
    "min": Entry("min", min, "Min", 0),
    "max": Entry("max", max, "Max", 0),
    "gcd": Entry("gcd pgcd ggt mcd", _on_integers(math.gcd), "gcd", 0),
    "lcm": Entry("lcm ppcm kgv mcm", _on_integers(math.lcm), "lcm", 0),
}
REAL_ONLY = frozenset({"floor", "ceil", "sign", "min", "max", "gcd", "lcm", "erf", "binomial"})
JUMPING = ("floor", "ceil", "sign")

RECIPROCALS = {
    "sec": "cos",
    "csc": "sin",
    "cosec": "sin",
    "sech": "cosh",
    "csch": "sinh",
    "coth": "tanh",
}
COTANGENTS = ("cot", "cotan", "cotg")
SPELLINGS = {word: name for name, entry in FUNCTIONS.items() for word in entry.spellings.split()}
NAMED = frozenset({*SPELLINGS, *RECIPROCALS, *COTANGENTS, "log"})
"""Every word that is applied like `sin`."""

OPEN_BASE = Constant("base")
r"""The base of a bare `\log`, which is e, 10 or 2 depending on the author."""


def logarithm(argument: Expr, base: Expr) -> Expr:
    return Div(Function("log", argument), Function("log", base))


def beta(a: Expr, b: Expr) -> Expr:
    return Div(Mul(Function("gamma", a), Function("gamma", b)), Function("gamma", Add(a, b)))


def apply_named(word: str, arguments: list[Expr]) -> Expr | None:
    """The function of that spelling, or None if it takes another number of arguments."""
    arity = FUNCTIONS[SPELLINGS[word]].arity if word in SPELLINGS else 1
    if len(arguments) != arity and (arity or len(arguments) < 2):
        return None
    if word in RECIPROCALS:
        return Div(ONE, Function(RECIPROCALS[word], *arguments))
    if word in COTANGENTS:
        return Div(Function("cos", *arguments), Function("sin", *arguments))
    if word == "log":
        return logarithm(arguments[0], OPEN_BASE)
    return Function(SPELLINGS[word], *arguments)
