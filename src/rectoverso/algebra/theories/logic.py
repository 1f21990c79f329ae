"""Sets and propositions. A set is the proposition that some element belongs to it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from rectoverso.algebra import extension
from rectoverso.algebra.accusation import Accusation
from rectoverso.algebra.claims.outline import Line
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.extension import Stage, editing, rewriting, translation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal, Sort
from rectoverso.algebra.sampling.evidence import Evidence
from rectoverso.algebra.sampling.models import Draw
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import FALSE, TRUE, And, Compare, Expr, Holds, Not, Or
from rectoverso.algebra.syntax.lexemes import WORD, group_end, is_letter, spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.sets import COMPLEMENTS, Member, read_set
from rectoverso.algebra.syntax.statements import Link, Sign, is_name, split_list
from rectoverso.algebra.theories.probability.notation import Given, Probability

MAX_NAMES = 5
_DIFFERENCES = ("Δ", r"\triangle", r"\oplus", r"\bigtriangleup")
_OF_SETS = frozenset({*"∪∩∖", r"\complement"})
_OF_PROPOSITIONS = frozenset("¬∧∨⇒⇔")
_SIZES = (r"\#", *(WORD + word for word in ("Card", "card")))
_CONNECTIVE = re.compile(r"\\(?:lnot|neg|lor|vee|land|wedge)(?![a-z])|[¬∨∧]")
_UNIVERSES = "EUXS"
_ELEMENT = ex.Symbol("x")


class Truth(Sort):
    """Named by its column in the truth table, whose rows the models go through."""

    is_opaque = is_finite = True

    def candidates(self, draw: Draw) -> Iterator[Any]:
        yield bool(draw.count >> int(self.name) & 1)


class Equivalence(Compare):
    """Two sets or propositions are the same."""


class Implication(Or):
    """¬P ∨ Q, where P ⇒ Q is written."""


def _implies(premise: Expr, conclusion: Expr) -> Expr:
    return Implication(Not(premise), conclusion)


def proposition(reader: Reader, texts: list[str]) -> Expr:
    if not texts:
        raise Declined("a set or a proposition is missing")
    texts = ["⇒" if text == "→" else text for text in texts]
    for signs in ("⇔", "⇒", "∪∨∩∧∖", _DIFFERENCES):
        present = [sign for sign in signs if len(split_list(texts, sign)) > 1]
        if len(present) > 1:
            raise Declined(f"{' and '.join(present)} together need parentheses", "ambiguous")
        for sign in present:
            first, *others = (proposition(reader, part) for part in split_list(texts, sign))
            if sign in "∪∨∩∧":
                return (Or if sign in "∪∨" else And)(first, *others)
            if len(others) > 1:
                raise Declined(f"a repeated {sign} needs parentheses", "ambiguous")
            if sign in "⇒∖":
                return _implies(first, *others) if sign == "⇒" else And(first, Not(*others))
            same = Or(And(first, *others), And(Not(first), Not(*others)))
            return same if sign == "⇔" else Not(same)
    if texts[0] in ("¬", r"\complement"):
        start = group_end(texts, 2) if texts[1:2] == ["_"] else 1
        return Not(proposition(reader, texts[start:]))
    if texts[-4:] in COMPLEMENTS:
        return Not(proposition(reader, texts[:-4]))
    if texts[-1] == "'" and any(")'" in "".join(side) for side in reader.notation.around):
        return Not(proposition(reader, texts[:-1]))
    if texts[0] == r"\bar" and group_end(texts, 1) == len(texts):
        return Not(proposition(reader, texts[2:-1]))
    if (texts[0], texts[-1]) in (("(", ")"), ("[", "]")) and not {",", ";"} & set(texts):
        return proposition(reader, texts[1:-1])
    if texts in (["∅"], ["Ω"]):
        return FALSE if texts == ["∅"] else TRUE
    if (is_name(texts) and is_letter(texts[0])) or texts == [r"\mathbb{U}"]:
        return Holds(ex.Symbol(spelled(texts)))
    return Member(_ELEMENT, read_set(reader, texts))


def is_compound(texts: list[str]) -> bool:
    """Whether it is made of sets or propositions. Without ¬, ∧ and ∨ may be min and max."""
    is_applied = any(a in "ℙPp" and b in "([_" for a, b in pairwise(texts))
    is_measured = is_applied or not {*"𝟙𝔼|", r"\lvert", *_SIZES}.isdisjoint(texts)
    return not is_measured and not (_OF_SETS | {"¬", r"\triangle"}).isdisjoint(texts)


def _is_about_sets(link: Link) -> bool:
    """Whether a sign of set theory stands outside any ℙ(…), |…| or subscript."""
    texts = {*link.left, *link.right}
    is_complement = link.left[-4:] in COMPLEMENTS and link.left.count("c") > 1
    is_logical = "¬" in texts or (link.sign.text == "≡" and not texts.isdisjoint("∧∨⇒⇔"))
    if not (is_complement or is_logical or texts & _OF_SETS):
        return False
    is_applied = any(a in "ℙP" and b in "([_" for a, b in pairwise(link.left + link.right))
    return not is_applied and texts.isdisjoint({*"𝟙𝔼|+·", r"\lvert", r"\mid", *_SIZES})


@extension.statement("=", "≡", "⊂", "⊃")
def _relation(reader: Reader, link: Link) -> Expr | None:
    sign = link.sign.text
    if (sign in "=≡" and not _is_about_sets(link)) or "ℙ" in link.left + link.right:
        return None
    if sign == "=" and is_name(link.left) and link.left[0] not in link.right:
        return None
    try:
        left, right = proposition(reader, link.left), proposition(reader, link.right)
    except Declined as error:
        if sign == "=" and error.reason == "notation":
            return None
        raise
    if sign in "⊂⊃":
        return _implies(left, right) if sign == "⊂" else _implies(right, left)
    return Equivalence("=", left, right)


@extension.operand("|", r"\lvert", *_SIZES)
def _size(reader: Reader) -> Expr | None:
    """Sizes add up as probabilities do, which is all that is tested of them."""
    if not reader.notation.shows("∪∩∖") or reader.notation.shows("ℙP×"):
        return None
    opener = reader.take()
    if opener in _SIZES:
        inside = reader.enclosed() if reader.next == "(" else [reader.take()]
    else:
        closer = "|" if opener == "|" else r"\rvert"
        start, reader.at = (
            reader.at,
            reader.texts.index(closer, reader.at) + 1
            if closer in reader.texts[reader.at :]
            else reader.at,
        )
        inside = reader.texts[start : reader.at - 1]
    event = proposition(reader, inside)
    return None if ex.contains(event, Member) else Probability("Card", event, Given())


@extension.claiming()
def _equivalences(scope: Scope, claims: list[Claim]) -> list[Claim]:
    """¬(P ∧ Q) ⇔ ¬P ∨ ¬Q, which its arrows have cut into several statements."""
    for index, passage in enumerate(scope.outline.passages):
        if passage.part != "recto" and any(map(_CONNECTIVE.search, passage.formulas)):
            for formula, lines in groupby(scope.outline.lines(index), lambda line: line.formula):
                if claim := _equivalence(list(lines)):
                    claims = [c for c in claims if c.place[:2] != (index, formula)] + [claim]
    return claims


def _equivalence(lines: list[Line]) -> Claim | None:
    written = (
        text for line in lines for text in (line.statement.lead.strip(), *line.statement.texts)
    )
    texts = list(filter(None, written))
    allowed = {*_OF_PROPOSITIONS, *"→≡()[]{}", r"\bar"}
    sides = split_list(texts, "≡" if "≡" in texts else "⇔")
    if len(sides) != 2 or not all(text in allowed or is_letter(text) for text in texts):
        return None
    signs = [sign.offset for line in lines for sign in line.statement.signs if sign.text == "≡"]
    line = next((line for line in lines if "⇔" in line.statement.lead), lines[0])
    link = Link(sides[0], Sign("≡", signs[0] if signs else line.statement.offset), sides[1])
    is_marked = any(other.statement.unchecked for other in lines)
    return Claim(line.place(link.sign.offset), line, link, chain=(*sides,), is_marked=is_marked)


@extension.accusing(Truth)
def _accusation(
    claim: Claim, stated: Expr, evidence: Evidence, nearest_identity: Callable[[], Expr | None]
) -> Accusation | None:
    """A ∩ B = A says something of A and B, while a law has the same names on both sides."""
    repair = nearest_identity()
    is_compound = all(len(ex.find(Holds, side)) > 1 for side in stated.args)
    is_law = (
        isinstance(stated, Equivalence) and is_compound and stated.left.free == stated.right.free
    )
    if repair and isinstance(repair, Equivalence):
        signs = "∩∪" if _OF_SETS & {*claim.link.left, *claim.link.right} else "∧∨"
        sides = (ex.Symbol(_written(side, signs)) for side in repair.args)
        equals = "=" if signs == "∩∪" else "⇔"
        before = Compare(equals, *(ex.Symbol(_written(side, signs)) for side in stated.args))
        return Accusation("near-identity", before, Compare(equals, *sides))
    if claim.standing == "asked":
        return Accusation("wrong-result", stated)
    return Accusation("counterexample", stated, needs_verify=True) if repair or is_law else None


def _written(node: Expr, signs: str) -> str:
    """In the signs of sets, or in those of logic."""
    parts = [_written(arg, signs) for arg in node.args]
    wrapped = [
        f"({text})" if len(arg.args) > 1 else text
        for arg, text in zip(node.args, parts, strict=True)
    ]
    if isinstance(node, Not) and isinstance(node.args[0], Not):
        return _written(node.args[0].args[0], signs)
    if isinstance(node, Implication) and isinstance(node.args[0], Not):
        premise = _written(node.args[0].args[0], signs)
        return f"({premise} ⇒ {wrapped[1]})"
    if isinstance(node, Not):
        return rf"\overline{{{parts[0]}}}" if signs == "∩∪" else "¬" + wrapped[0]
    if isinstance(node, And | Or) and parts:
        return f" {signs[isinstance(node, Or)]} ".join(wrapped)
    return tex(node)


@rewriting((Stage.SORTS, Holds))
def _with_truth_values(goal: Goal) -> Goal:
    if not isinstance(goal.pairs[0][0], And | Or | Not | Holds):
        return goal
    names = sorted({node.args[0].name for node in ex.find(Holds, *goal.sides, *goal.conditions)})
    if len(names) > MAX_NAMES:
        raise Declined("it has too many sets or propositions", "limit")
    return goal.with_sorts({name: Truth(name=str(column)) for column, name in enumerate(names)})


@extension.rereading()
def _in_a_universe(goal: Goal, _: Claim) -> Iterator[Goal]:
    """E ∖ A is the complement of A."""
    left, right = goal.pairs[0]
    for node in ex.find(Holds, left, right) if isinstance(left, And | Or | Not | Holds) else ():
        if not node.free <= left.free & right.free and tex(node)[-1] in _UNIVERSES:
            whole = goal.map(partial(ex.replace, replacements={node: TRUE}))
            yield whole._replace(tacit=f"if {tex(node)} is the whole set")


translation(Truth)(lambda to, _, name: to.sympy.Symbol(name, real=True))


@editing(Implication)
def _converse(node: Expr) -> Iterator[Expr]:
    if isinstance(node.args[0], Not):
        yield _implies(node.args[1], node.args[0].args[0])


@editing(Holds, Not)
def _negated(node: Expr) -> Iterator[Expr]:
    yield node.args[0] if isinstance(node, Not) else Not(node)
