"""The named distributions, written in the TeX that the reader understands."""

import re
from functools import cache
from typing import NamedTuple

from rectoverso.algebra.lexemes import lex
from rectoverso.algebra.read_events import condition
from rectoverso.algebra.read_names import spelled
from rectoverso.algebra.reader import Notation, Reader, read
from rectoverso.algebra.tree import Declined, Node, conjuncts, mul, substitute, symbol


class Law(NamedTuple):
    names: str
    parameters: str
    requires: str
    low: str
    high: str
    density: str
    """At x."""
    moments: str
    """𝔼[e^(tX)], or if it is written in m, 𝔼[X^m]."""
    is_discrete: bool = False


_INFINITY = r"\infty"
LAWS = (
    Law("bernoulli bern ber b", "p", "0<p<1", "0", "1", "p^x (1-p)^{1-x}", "1-p+pe^t", True),
    Law(
        "binomial binomiale binom bin b",
        "np",
        r"n \in \mathbb{N}, 0<p<1",
        "0",
        "n",
        r"\binom{n}{x} p^x (1-p)^{n-x}",
        "(1-p+pe^t)^n",
        True,
    ),
    Law(
        "poisson poiss pois poi po p",
        "a",
        "a>0",
        "0",
        _INFINITY,
        r"\frac{a^x e^{-a}}{x!}",
        "e^{ae^t-a}",
        True,
    ),
    Law(
        "geometric géométrique geometrique geom géom geo g",
        "p",
        "0<p<1",
        "1",
        _INFINITY,
        "p (1-p)^{x-1}",
        r"\frac{pe^t}{1-(1-p)e^t}",
        True,
    ),
    Law(
        "uniform uniforme unif u",
        "ab",
        "a<b",
        "a",
        "b",
        r"\frac{1}{b-a}",
        r"\frac{b^{m+1}-a^{m+1}}{(m+1)(b-a)}",
    ),
    Law(
        "normal normale gaussian n",
        "av",
        "v>0",
        "-" + _INFINITY,
        _INFINITY,
        r"\frac{e^{-\frac{(x-a)^2}{2v}}}{\sqrt{2\pi v}}",
        "e^{at+vt^2/2}",
    ),
    Law("exponential exponentielle expo exp e", "a", "a>0", "0", _INFINITY, "ae^{-ax}", "a/(a-t)"),
    Law(
        "gamma gam ga γ",
        "ab",
        "a>0, b>0",
        "0",
        _INFINITY,
        r"\frac{b^a x^{a-1} e^{-bx}}{\Gamma(a)}",
        r"(1-t/b)^{-a}",
    ),
    Law(
        "beta bêta béta bet be",
        "ab",
        "a>0, b>0",
        "0",
        "1",
        r"\frac{x^{a-1} (1-x)^{b-1}}{B(a,b)}",
        r"\frac{B(a+m,b)}{B(a,b)}",
    ),
)
_DISCRETE_UNIFORM = Law(
    "uniform",
    "ab",
    r"a \in \mathbb{Z}, b \in \mathbb{Z}, a \le b",
    "a",
    "b",
    r"\frac{1}{b-a+1}",
    r"\sum_{k=a}^b \frac{k^m}{b-a+1}",
    True,
)


class Distribution(NamedTuple):
    """A law with its parameters."""

    law: Law
    arguments: tuple[Node, ...]

    def formula(self, tex: str, **values: Node) -> Node:
        """One of the law's own formulas, with the parameters filled in."""
        return substitute(_parsed(tex), self._parameters() | values)

    def density(self, at: Node) -> Node:
        return self.formula(self.law.density, x=at)

    def support(self) -> tuple[Node, Node]:
        return self.formula(self.law.low), self.formula(self.law.high)

    def average(self, body: Node, variable: str) -> Node:
        op = "sum" if self.law.is_discrete else "integral"
        return Node(op, (mul(body, self.density(symbol(variable))), *self.support()), variable)

    def requirements(self) -> list[Node]:
        requires = condition(Reader([], Notation([])), lex(self.law.requires).texts)
        return conjuncts(substitute(requires, self._parameters()))

    def _parameters(self) -> dict[str, Node]:
        return dict(zip(self.law.parameters, self.arguments, strict=True))


@cache
def _parsed(tex: str) -> Node:
    return read(lex(tex).texts, Notation([], variables=frozenset("abpv")))


def read_distribution(texts: list[str], notation: Notation) -> Distribution:
    start = next((i for i, text in enumerate(texts) if text in ("(", "[", r"\integers")), 0)
    if not start or texts[-1] not in ")]":
        raise Declined("this is not a distribution with its parameters")
    name = re.sub(r"\\math[a-z]+?(?=[A-Z])|\W|_", "", spelled(texts[:start]))
    name = name.replace("𝔼", "e").replace("ℙ", "p").lower()
    inside = texts[start + 1 : -1] if texts[start] == "(" else texts[start:]
    laws = [law for law in LAWS if name in law.names.split()]
    if inside[:1] == [r"\integers"] and laws and laws[0].names.startswith("uniform"):
        laws, inside = [_DISCRETE_UNIFORM], inside[1:]
    if inside[:1] == ["["] and inside[-1] == "]":
        inside = inside[1:-1]
    if not laws:
        raise Declined(f"the distribution {spelled(texts[:start])} is not known")
    arguments = tuple(Reader([], notation).read_list(inside))
    for law in laws:
        if len(law.parameters) == len(arguments):
            return Distribution(law, arguments)
    raise Declined(f"{spelled(texts[:start])} has the wrong number of parameters")
