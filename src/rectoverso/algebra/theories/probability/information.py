"""Entropy, mutual information and divergence; and other names for what a mean can say."""

import re

from rectoverso.algebra import extension
from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Call, Div, Expr, Function, Mul, Neg, Symbol
from rectoverso.algebra.syntax.functions import OPEN_BASE, logarithm
from rectoverso.algebra.syntax.lexemes import WORD, is_letter, plain, spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import NAME, Reader
from rectoverso.algebra.syntax.statements import is_name, split_conditional, split_list
from rectoverso.algebra.theories.probability.distributions import Distributed, Law, read_law
from rectoverso.algebra.theories.probability.finite import Over
from rectoverso.algebra.theories.probability.notation import (
    VARIABLE_LETTERS,
    Chance,
    Covariance,
    Given,
    Moment,
    Probability,
    Variance,
    expectation,
)

_DEVIATIONS = ("σ", "SD", "sd")
_NAMES = frozenset({"D", "K", "KL", "F", *_DEVIATIONS, "Corr", "corr", "Cor", "cor"})


class Entropy(Moment):
    """Of one variable or several. It holds the base of its logarithm as its first argument."""

    def shown(self) -> str:
        return f"H({', '.join(map(tex, self.args[1:-1]))}{self.given})"


class Divergence(Expr):
    """Between two laws, then the base of its logarithm."""

    template = "KL({0} ‖ {1})"
    is_operator = True


def _variables(reader: Reader, texts: list[str]) -> list[Expr] | None:
    names = split_list(texts, ",", ";")
    are_random = all(is_name(name) and name[0].isupper() for name in names)
    return [reader.read(name) for name in names] if are_random else None


@extension.operand("H", "I", r"\mathbb{H}")
def _entropy(reader: Reader) -> Expr | None:
    letter = reader.take()
    if reader.next not in ("(", "[") or reader.notation.knows(letter):
        return None
    inside = reader.enclosed()
    subject, *known = (_variables(reader, part) for part in split_conditional(inside))
    if inside == ["p"] and letter != "I":
        return _surprise("p", "p")
    if inside == ["p", ",", "q"] and letter != "I":
        return _surprise("p", "q")
    if subject is None or None in known or not {"X", "Y", "Z"} & set(inside):
        return None
    given = known[0] or [] if known else []
    if letter != "I":
        return Entropy("H", OPEN_BASE, *subject, Given(*given))
    written = split_conditional(inside)[0]
    groups = [
        reader.read_list(part) for part in split_list(written, ";" if ";" in written else ",")
    ]
    if len(groups) != 2:
        return None
    return ex.sub(
        *(Entropy("H", OPEN_BASE, *groups[0], Given(*more, *given)) for more in ([], groups[1]))
    )


def _surprise(p: str, q: str) -> Expr:
    x = Symbol("x")
    return Neg(Over("x", Mul(Call(p, x), logarithm(Call(q, x), OPEN_BASE))))


@rewriting((Stage.OBJECTS, Entropy))
def _as_means(goal: Goal) -> Goal:
    def rule(node: Expr) -> Expr:
        if not isinstance(node, Entropy):
            return node
        base, *variables, given = node.args
        joint, known = (Chance("p", ex.ONE, Given(*more, *given.args)) for more in (variables, []))
        return expectation(logarithm(Div(known, joint), base))

    return goal.rewrite(rule)


@extension.operand(NAME)
def _by_name(reader: Reader) -> Expr | None:
    word = plain(reader.take()).strip(WORD + " ")
    if word not in _NAMES:
        return None
    word += reader.take() if (word, reader.next) == ("K", "L") else ""
    below = spelled(reader.enclosed()) if reader.accept("_") else ""
    if reader.next not in ("(", "[") or reader.notation.knows(word):
        return None
    inside = reader.enclosed()
    if "KL" in (word, below) or (word == "D" and "‖" in inside):
        return _divergence(reader, inside)
    if word == "F":
        is_law = len(below) == 1 and below.isupper() and not reader.notation.knows(f"F_{below}")
        below_it = ex.compare(Symbol(below), "≤", reader.read(inside)) if is_law else None
        return below_it and Probability("ℙ", below_it, Given())
    if below or not {"X", "Y", "Z"} & set(inside) or word in ("D", "K"):
        return None
    variables = reader.read_list(inside)
    deviations = [Function("sqrt", Variance("Var", x, Given())) for x in variables]
    if word in _DEVIATIONS:
        return deviations[0] if len(variables) == 1 else None
    return (
        Div(Covariance("Cov", *variables, Given()), Mul(*deviations))
        if len(variables) == 2
        else None
    )


@extension.operand(*"MGφϕ", first=True)
def _generating_function(reader: Reader) -> Expr | None:
    """M_X(t), G_X(s) and the characteristic function φ_X(t), unless a derivative is written."""
    letter = reader.take()
    below = reader.enclosed() if reader.accept("_") else []
    is_derived = any(re.search(r"'|\^\{\(", "".join(side)) for side in reader.notation.around)
    is_defined = any(ex.family(name) == letter for name in reader.notation.functions)
    if VARIABLE_LETTERS.isdisjoint(below) or reader.next != "(" or is_derived or is_defined:
        return None
    is_joint = "XY" in "".join(below) or reader.notation.shows(["T", r"\top", r"\langle"])
    if is_joint or len(variables := reader.read_list(below)) > 1:
        return None
    x, t = variables[0], reader.read(reader.enclosed())
    laws = ex.find(Law, *reader.notation.facts)
    if letter == "G":
        if not all(law.is_discrete for law in laws):
            reader.doubt("G may be a tail, and not a generating function")
        for count in map(Symbol, sorted(x.free & VARIABLE_LETTERS) if not laws else ()):
            reader.notation.facts += ex.IsInteger(count), ex.compare(count, "≥", ex.ZERO)
        return expectation(ex.Power(t, x))
    if letter != "M" and not reader.notation.shows("i"):
        reader.doubt(f"{letter} may be a density or a moment generating function")
    return expectation(ex.Power(ex.E, Mul(*[ex.IMAGINARY] * (letter != "M"), t, x)))


def _divergence(reader: Reader, inside: list[str]) -> Expr:
    parts = [part for part in split_list(inside, "‖", "|", r"\mid", r"\parallel", ",") if part]
    if len(parts) == 2 and all(len(part) == 1 and is_letter(part[0]) for part in parts):
        p, q = (part[0].lower() for part in parts)
        if {p, q} <= {"p", "q"}:
            return ex.sub(_surprise(p, q), _surprise(p, p))
    laws = [read_law(reader, part) for part in parts]
    if len(laws) != 2 or not all(isinstance(law, Law) for law in laws):
        raise Declined("a divergence is understood between p and q, or between named laws")
    if any(plain(name)[0] in "ΣΛI" for law in laws if law for name in law.free):
        raise Declined("the divergence of the laws of vectors is not understood")
    return Divergence(*filter(None, laws), OPEN_BASE)


@rewriting((Stage.NOTATION, Law))
def _against_densities(goal: Goal) -> Goal:
    """The entropy of a variable with a law, and the divergence of two laws."""
    laws = {f.variable: f for f in goal.conditions if isinstance(f, Distributed)}
    needs: list[Expr] = []

    def rule(node: Expr) -> Expr:
        if isinstance(node, Entropy) and node.free & ex.free(*laws):
            base, x, *others, given = node.args
            if others or given.args or x not in laws or laws[x].law.free & ex.free(*laws):
                raise Declined("only the entropy of one variable is found from its distribution")
            surprise = Div(Neg(_log(laws[x].law.density(x))), Function("log", base))
            return expectation(surprise) if x.free <= surprise.free else surprise
        if not isinstance(node, Divergence):
            return node
        (first, second), x = ex.find(Law, node), Symbol("x°")
        needs.extend(first.requirements() + second.requirements())
        ratio = ex.sub(_log(first.density(x)), _log(second.density(x)))
        kind = ex.Sum if first.is_discrete else ex.Integral
        mean = kind(x.name, Mul(first.density(x), ratio), *first.support())
        return Div(mean, Function("log", node.args[2]))

    return goal.map_sides(lambda side: ex.rewrite(side, rule)).assuming(*needs)


def _log(density: Expr) -> Expr:
    """Factor by factor, so that the tails do not underflow."""
    match density:
        case Mul(factors):
            return ex.Add(*map(_log, factors))
        case Div(above, below):
            return ex.sub(_log(above), _log(below))
        case ex.Power(ex.Constant("e"), exponent):
            return exponent
        case ex.Power(base, exponent):
            return Mul(exponent, _log(base))
    return Function("log", density)
