"""The named distributions, written in the TeX that the reader understands."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr, IsInteger, Named, child
from rectoverso.algebra.syntax.lexemes import plain, spelled
from rectoverso.algebra.syntax.lexer import lex
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import Notation, Reader
from rectoverso.algebra.syntax.sets import Member, between, membership, read_condition
from rectoverso.algebra.syntax.statements import Link, split_conditional
from rectoverso.algebra.theories.probability.notation import Given
from rectoverso.algebra.theories.probability.reading import read_given


class Family(NamedTuple):
    names: str
    parameters: str
    requires: str
    low: str
    high: str
    density: str
    """At x."""
    generator: str = ""
    """𝔼[e^(tX)] near t = 0, which gives the moments where sympy's sums and integrals are slow."""
    is_discrete: bool = False


_OO, _N = r"\infty", r"n \in \mathbb{N}"
FAMILIES = {
    "Bernoulli": Family("bern ber b", "p", "0<p<1", "0", "1", "p^x (1-p)^{1-x}", "1-p+pe^t", True),
    "Binomial": Family(
        "binomiale binom bin bi b",
        "np",
        _N + ", 0<p<1",
        "0",
        "n",
        r"\binom{n}{x} p^x (1-p)^{n-x}",
        "(1-p+pe^t)^n",
        True,
    ),
    "Poisson": Family(
        "poiss pois poi po p", "a", "a>0", "0", _OO, r"\frac{a^x e^{-a}}{x!}", "e^{ae^t-a}", True
    ),
    "Geometric": Family(
        "géométrique geometrique geom géom geo g",
        "p",
        "0<p<1",
        "1",
        _OO,
        "p (1-p)^{x-1}",
        r"\frac{pe^t}{1-(1-p)e^t}",
        True,
    ),
    "GeometricFromZero": Family(
        "", "p", "0<p<1", "0", _OO, "p (1-p)^x", r"\frac{p}{1-(1-p)e^t}", True
    ),
    "Uniform": Family("uniforme unif u", "ab", "a<b", "a", "b", r"\frac{1}{b-a}"),
    "DiscreteUniform": Family(
        "",
        "ab",
        r"a \in \mathbb{Z}, b \in \mathbb{Z}, a \le b",
        "a",
        "b",
        r"\frac{1}{b-a+1}",
        "",
        True,
    ),
    "Normal": Family(
        "normale gaussian n",
        "av",
        "v>0",
        "-" + _OO,
        _OO,
        r"\frac{e^{-\frac{(x-a)^2}{2v}}}{\sqrt{2\pi v}}",
        "e^{at+vt^2/2}",
    ),
    "Exponential": Family("exponentielle expo exp e", "a", "a>0", "0", _OO, "ae^{-ax}", "a/(a-t)"),
    "Gamma": Family(
        "gam ga γ",
        "ab",
        "a>0, b>0",
        "0",
        _OO,
        r"\frac{b^a x^{a-1} e^{-bx}}{\Gamma(a)}",
        "(1-t/b)^{-a}",
    ),
    "ChiSquared": Family(
        "χ2 chi2",
        "n",
        _N + ", n>0",
        "0",
        _OO,
        r"\frac{x^{n/2-1} e^{-x/2}}{2^{n/2} \Gamma(n/2)}",
        "(1-2t)^{-n/2}",
    ),
    "Beta": Family(
        "bêta béta bet be", "ab", "a>0, b>0", "0", "1", r"\frac{x^{a-1} (1-x)^{b-1}}{B(a,b)}"
    ),
}


class Law(Named):
    """One of `FAMILIES`, with its parameters."""

    @property
    def family(self) -> Family:
        return FAMILIES[self.name]

    @property
    def is_discrete(self) -> bool:
        return self.family.is_discrete

    def formula(self, text: str, **values: Expr) -> Expr:
        """One of the family's own formulas, with the parameters filled in."""
        parameters = dict(zip(self.family.parameters, self.args, strict=True))
        return ex.substitute(_parsed(text), parameters | values)

    def density(self, at: Expr) -> Expr:
        return self.formula(self.family.density, x=at)

    def support(self) -> tuple[Expr, Expr]:
        return self.formula(self.family.low), self.formula(self.family.high)

    def supports(self, value: Expr) -> list[Expr]:
        low, high = self.support()
        if self.is_discrete:
            return [IsInteger(value), *between(low, value, high, "≤", "≤")]
        return between(low, value, high, "<", "<")

    def requirements(self) -> list[Expr]:
        parts = (self.formula(text) for text in self.family.requires.split(", "))
        return [condition for part in parts for condition in ex.conjuncts(part)]


@cache
def _parsed(text: str) -> Expr:
    reader, texts = Reader(Notation(variables="abpv")), lex(text).texts
    if not {"<", ">", "≤", "∈"} & set(texts):
        return reader.read(texts)
    condition = read_condition(reader, texts)
    return membership(*condition.args) if isinstance(condition, Member) else condition


class Distributed(Expr):
    is_law = True
    variable: Expr = child(0)
    law: Law = child(1)
    given: Given = child(2)

    def shown(self) -> str:
        return f"{tex(self.variable)}{self.given} ~ {tex(self.law)}"


def read_law(reader: Reader, texts: list[str]) -> Law | None:
    if texts[0] == "χ" and "_" in texts:  # χ²ₙ
        at = texts.index("_")
        texts = ["χ", "2", "(", *texts[at + 2 : texts.index("}", at)], ")"]
    start = next((at for at, text in enumerate(texts) if text in ("(", "[", r"\integers")), 0)
    if not start or texts[-1] not in ")]":
        return None
    name = re.sub(r"^N_.$", "N", plain(spelled(texts[:start])))  # with its dimension
    name = re.sub(r"\W|_", "", name).lower()
    inside = texts[start + 1 : -1] if texts[start] == "(" else texts[start:]
    keys = [key for key, family in FAMILIES.items() if name in (key.lower(), *family.names.split())]
    if keys == ["Uniform"] and inside[:1] in ([r"\integers"], [r"\{"]):
        listed = [text for text in inside if text not in (r"\integers", "…")][1:-1]
        ends = (
            reader.read_list(
                [*listed[: listed.index(",")], *listed[len(listed) - 1 - listed[::-1].index(",") :]]
            )
            if "," in listed
            else []
        )
        return (
            Law("DiscreteUniform", *ends)
            if ends and (inside[0] != r"\{" or "…" in inside)
            else None
        )
    if inside[:1] in (["["], ["]"]) and inside[-1] in "[]":
        inside = inside[1:-1]
    arguments = reader.read_list(inside) if keys else []
    return next(
        (Law(k, *arguments) for k in keys if len(FAMILIES[k].parameters) == len(arguments)), None
    )


@extension.statement("∼", first=True)
def _distributed(reader: Reader, link: Link) -> Expr | None:
    subject, *known = split_conditional(link.left)
    is_random = known or any(text.isupper() for text in subject) or len(subject) == 1
    law = read_law(reader, link.right) if is_random or link.right[0][0] != "\\" else None
    if law is None:
        if is_random and not link.sign.note and (known or "n" not in subject):
            raise Declined(f"the distribution {spelled(link.right)} is not known")
        return None
    reader.notation.variables |= {arg.name for arg in law.args if isinstance(arg, ex.Symbol)}
    return Distributed(reader.read(subject), law, read_given(reader, known))


@rewriting((Stage.NOTATION, Law))
def _with_usual_letters(goal: Goal) -> Goal:
    """Beside a law, q is 1 - p and Φ is the distribution function of 𝓝(0, 1)."""
    laws, p = ex.find(Law, *goal.conditions), ex.Symbol("p")
    is_open = "q" in ex.free(*goal.sides) - ex.free(*goal.conditions)
    if is_open and any(law.is_discrete and p in law.args for law in laws):
        complement = partial(ex.substitute, values={"q": ex.sub(ex.ONE, p)})
        goal = goal.map_sides(complement).noting("q = 1 - p")

    # The Φ(x) of another variable may be its own distribution function, or its characteristic one.
    calls = [f for f in ex.find(ex.Call, *goal.sides) if f.name == "Φ" and len(f.args) == 1]
    standard, x = Law("Normal", ex.ZERO, ex.ONE), ex.Symbol("x°")
    is_scaled = any(law.name == "Normal" for law in laws) and all(f.args[0].args for f in calls)
    if (standard in laws or is_scaled) and not ex.occurs(ex.IMAGINARY, *goal.sides):
        areas: dict[Expr, Expr] = {
            f: ex.Integral(x.name, standard.density(x), ex.Neg(ex.INFINITY), *f.args) for f in calls
        }
        goal = goal.map_sides(partial(ex.replace, replacements=areas))
    return goal


def _in_another_convention(law: Law) -> tuple[Law, str] | None:
    """What other books mean by the same notation. None of them has λ for a scale."""
    *others, last = law.args
    letters = {ex.family(name) for name in last.free}
    if law.name == "Geometric":
        return Law("GeometricFromZero", last), "if the failures are counted, from 0"
    if law.name == "Uniform" and (law.free or others == [ex.ONE]):
        return Law("DiscreteUniform", *law.args), "for the uniform distribution on the integers"
    is_scale = letters & set("βθμτ") if law.name == "Exponential" else law.name == "Gamma"
    if is_scale and "λ" not in letters:
        return law.with_args(
            *others, ex.Div(ex.ONE, last)
        ), f"if {tex(last)} is a scale, not a rate"
    is_squared = isinstance(last, ex.Power) or any(
        power.exponent == ex.TWO for part in last.args for power in ex.find(ex.Power, part)
    )
    is_deviation = last.name == "sqrt" or not (is_squared or (letters and not letters & set("σs")))
    if law.name == "Normal" and is_deviation:
        return law.with_args(*others, ex.Power(last, ex.TWO)), (
            "if the second parameter is the standard deviation"
        )
    return None


@extension.rereading()
def _in_other_conventions(goal: Goal, _: Claim) -> Iterator[Goal]:
    """A card keeps to one convention for a family."""
    laws = ex.find(Law, *goal.conditions, *goal.sides)
    for family in sorted({law.name for law in laws}):
        others = {law: _in_another_convention(law) for law in laws if law.name == family}
        if all(others.values()):
            meant: dict[Expr, Expr] = {law: other[0] for law, other in others.items() if other}
            tacit = next(other[1] for other in others.values() if other)
            yield goal.map(partial(ex.replace, replacements=meant))._replace(tacit=tacit)
