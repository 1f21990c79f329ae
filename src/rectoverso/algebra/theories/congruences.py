"""Congruences and remainders."""

import re
from collections.abc import Iterator
from typing import Any

from rectoverso.algebra import extension
from rectoverso.algebra.claims.outline import Outline
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.extension import Stage, rewriting, translation
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.arithmetic import EXACT, as_real
from rectoverso.algebra.sampling.evaluator import Evaluator, computed
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import PI, ZERO, Compare, Expr, IsInteger, Symbol
from rectoverso.algebra.syntax.lexemes import WORD, spelled
from rectoverso.algebra.syntax.lexer import lex
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import Link

_RING = re.compile(r"Z\}?\s*/\s*(\d+|[np])|\\mathbb\s*\{?F\}?_\{?(\d+|p)")
_PRIME = Symbol("p")
_PRIMES = (2, 3, 5, 7, 11, 13)


class Residue(Expr):
    template = r"({0}) \bmod {1}"


class Congruence(Expr):
    """Two sides and the modulus."""

    settings = 1

    def shown(self) -> str:
        return "{} ≡ {} \\pmod{{{}}}".format(*map(tex, self.args))

    def as_condition(self) -> Expr:
        return IsInteger(ex.Div(ex.sub(*self.args[:2]), self.args[2]))


def _is_mod(text: str) -> bool:
    return text in (r"\pmod", r"\mod", r"\bmod") or text.strip(WORD + " ") in ("mod", "modulo")


def with_modulus(texts: list[str], sign: str) -> tuple[list[str], list[str]] | None:
    r"""Part b from n in `b \pmod n`, `b (mod n)` or `b [n]`."""
    for at, text in enumerate(texts) if "mod" in "".join(texts) else ():
        if at and _is_mod(text) and (text != r"\bmod" or sign == "≡" or texts[at - 1] == "("):
            is_inside = texts[at - 1] == "(" and texts[-1] == ")"
            return texts[: at - is_inside], texts[at + 1 : len(texts) - is_inside]
    if texts[-1] == "]" and "[" in texts[1:] and (sign == "≡" or texts[-2] == "π"):
        at = len(texts) - 1 - texts[::-1].index("[")
        return texts[:at], texts[at + 1 : -1]
    return None


@extension.statement("≡", "=")
def _congruence(reader: Reader, link: Link) -> Expr | None:
    sign = link.sign.text
    # In a chain, the modulus stands once, at the end.
    later = reader.notation.around[-1:] if sign == "≡" else []
    found = next(filter(None, (with_modulus(s, sign) for s in (link.right, *later) if s)), None)
    if not found:
        return None
    sides = ((with_modulus(side, sign) or (side,))[0] for side in (link.left, link.right))
    return Congruence(*map(reader.read, (*sides, found[1])))


@extension.infix(r"\bmod")
def _remainder(_: Reader, dividend: Expr, divisor: Expr) -> Expr:
    return Residue(dividend, divisor)


@rewriting((Stage.NOTATION, Congruence))
def _as_residues(goal: Goal) -> Goal:
    claimed = goal.pairs[0][0]
    if isinstance(claimed, Congruence):
        *sides, modulus = claimed.args
        if any(
            part.denominator.free or not ex.occurs(PI, modulus) for part in ex.find(ex.Div, *sides)
        ) or any(isinstance(power.exponent, ex.Neg) for power in ex.find(ex.Power, *sides)):
            goal = goal.doubting("a quotient may be meant as an inverse modulo it")
        left, right = (Residue(side, modulus) for side in sides)
        goal = goal._replace(pairs=((left, right),))
        if not ex.occurs(PI, modulus):
            goal = goal.assuming(
                *(IsInteger(Symbol(name)) for name in sorted(ex.variables(claimed)))
            )
            exponents = ex.variables(*(power.exponent for power in ex.find(ex.Power, claimed)))
            goal = goal.by_convention(
                *(ex.compare(Symbol(n), ">", ZERO) for n in sorted(exponents))
            )
        if modulus.free:
            goal = goal.assuming(ex.compare(modulus, ">", ex.ONE))
            goal = (
                goal if modulus == _PRIME else goal.doubting("it may rest on what the modulus is")
            )
        if modulus == _PRIME:
            goal = goal.assuming(ex.Or(*(Compare("=", modulus, ex.integer(p)) for p in _PRIMES)))
            goal = goal.unprovable("it holds for the first primes p")
    facts = (f.as_condition() if isinstance(f, Congruence) else f for f in goal.conditions)
    return goal._replace(conditions=tuple(facts))


@extension.rereading()
def _for_units(goal: Goal, _: Claim) -> Iterator[Goal]:
    claimed = goal.pairs[0][0]
    if isinstance(claimed, Congruence) and (names := sorted(ex.variables(claimed) & set("abx"))):
        gcds = (ex.Function("gcd", Symbol(name), claimed.args[2]) for name in names)
        units = goal.assuming(*(ex.compare(gcd, "<", ex.TWO) for gcd in gcds))
        yield units._replace(tacit=f"for {', '.join(names)} prime to the modulus")


def ring_modulus(outline: Outline) -> list[str]:
    """The n of a question that names ℤ/nℤ or 𝔽ₙ."""
    formulas = (tex for passage in outline.passages[:1] for tex in passage.formulas)
    ring = next(filter(None, map(_RING.search, formulas)), None)
    return lex(ring[1] or ring[2]).texts if ring else []


@extension.claiming()
def _in_a_ring_of_residues(scope: Scope, claims: list[Claim]) -> list[Claim]:
    """There, = is a congruence."""
    if not (modulus := ring_modulus(scope.outline)):
        return claims

    def revised(claim: Claim) -> Claim:
        if claim.states or claim.link.sign.text != "=" or with_modulus(claim.link.right, "="):
            return claim
        link = claim.link._replace(right=[*claim.link.right, r"\pmod", *modulus])
        return claim._replace(link=link, reading=f"a congruence modulo {spelled(modulus)}")

    return list(map(revised, claims))


@computed(Residue)
def _residue(evaluator: Evaluator, value: Any, modulus: Any) -> Any:
    arithmetic, value = evaluator.arithmetic, as_real(value)
    if arithmetic is not EXACT and abs(value) > 10 ** (arithmetic.digits - 5):
        raise OverflowError
    turns = evaluator.snapped(value / as_real(modulus))
    return 0 * value if turns % 1 == 0 else value % modulus


translation(Residue)(lambda to, node: to.sympy.Mod(*to.arguments(node)))
