"""The functions that are understood: how each is spelt, and who computes it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from rectoverso.algebra.tree import ONE, Node, add, div, function, mul


class Function(NamedTuple):
    """The key of a function is its name in mpmath, and in `cmath` if it is there."""

    spellings: str
    in_floats: Callable[..., Any]
    in_sympy: str
    arity: int = 1
    """0 stands for two or more."""


def _binomial(top: float, bottom: float) -> float:
    if bottom != int(bottom) or bottom > 1000:
        raise ValueError
    return math.prod((top - i) / (i + 1) for i in range(int(bottom))) if bottom >= 0 else 0.0


def _on_integers(operation: Callable[..., int]) -> Callable[..., int]:
    def apply(*values: Any) -> int:
        if any(value != int(value) for value in values):
            raise ValueError
        return operation(*map(int, values))

    return apply


def _only_precisely(value: float) -> float:
    raise OverflowError


FUNCTIONS = {
    "sin": Function("sin", math.sin, "sin"),
    "cos": Function("cos", math.cos, "cos"),
    "tan": Function("tan tg", math.tan, "tan"),
    "asin": Function("arcsin asin", math.asin, "asin"),
    "acos": Function("arccos acos", math.acos, "acos"),
    "atan": Function("arctan atan arctg", math.atan, "atan"),
    "sinh": Function("sinh sh", math.sinh, "sinh"),
    "cosh": Function("cosh ch", math.cosh, "cosh"),
    "tanh": Function("tanh th", math.tanh, "tanh"),
    "asinh": Function("arsinh arcsinh asinh argsh argsinh", math.asinh, "asinh"),
    "acosh": Function("arcosh arccosh acosh argch argcosh", math.acosh, "acosh"),
    "atanh": Function("artanh arctanh atanh argth argtanh", math.atanh, "atanh"),
    "exp": Function("exp", math.exp, "exp"),
    "log": Function("ln", math.log, "log"),
    "sqrt": Function("", math.sqrt, "sqrt"),
    "fabs": Function("abs", abs, "Abs"),
    "floor": Function("floor", math.floor, "floor"),
    "ceil": Function("ceil", math.ceil, "ceiling"),
    "sign": Function("sgn sign signe", lambda x: (x > 0) - (x < 0), "sign"),
    "gamma": Function("", math.gamma, "gamma"),
    "factorial": Function("", lambda x: math.gamma(x + 1), "factorial"),
    "binomial": Function("", _binomial, "binomial", 2),
    "erf": Function("erf", math.erf, "erf"),
    "zeta": Function("", _only_precisely, "zeta"),
    "re": Function("re", lambda z: z.real, "re"),
    "im": Function("im", lambda z: z.imag, "im"),
    "conj": Function("", lambda z: z.conjugate(), "conjugate"),
    "arg": Function("arg", lambda z: math.atan2(z.imag, z.real), "arg"),
    "min": Function("min", min, "Min", 0),
    "max": Function("max", max, "Max", 0),
    "gcd": Function("gcd pgcd", _on_integers(math.gcd), "igcd", 0),
    "lcm": Function("lcm ppcm", _on_integers(math.lcm), "ilcm", 0),
}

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

OPEN_BASE = Node("constant", (), "base")
r"""The base of a bare `\log`, which is e, 10 or 2 depending on the author."""


def logarithm(argument: Node, base: Node) -> Node:
    return div(function("log", argument), function("log", base))


def beta(a: Node, b: Node) -> Node:
    return div(mul(function("gamma", a), function("gamma", b)), function("gamma", add(a, b)))


def apply_named(word: str, arguments: list[Node]) -> Node | None:
    """The function of that spelling, or None if it takes another number of arguments."""
    arity = FUNCTIONS[SPELLINGS[word]].arity if word in SPELLINGS else 1
    if len(arguments) != arity and (arity or len(arguments) < 2):
        return None
    if word in RECIPROCALS:
        return div(ONE, function(RECIPROCALS[word], *arguments))
    if word in COTANGENTS:
        return div(function("cos", *arguments), function("sin", *arguments))
    if word == "log":
        return logarithm(arguments[0], OPEN_BASE)
    return function(SPELLINGS[word], *arguments)
