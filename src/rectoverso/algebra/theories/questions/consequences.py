"""A line that follows from the equation before it: 2x + 3 = 7 ⇒ 2x = 4."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from rectoverso.algebra import extension
from rectoverso.algebra.claims.cues import ROLES, words
from rectoverso.algebra.claims.outline import Line
from rectoverso.algebra.claims.roles import BLANKS, Claim, is_bound, letters
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.resolver import draft, resolve
from rectoverso.algebra.sampling.evidence import gather
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import Notation, Reader
from rectoverso.algebra.syntax.statements import ORDERS, is_call, is_name
from rectoverso.algebra.theories.questions.solution_sets import plain, signs_chosen
from rectoverso.algebra.theories.questions.solutions import (
    Equivalent,
    Implies,
    Meets,
    may_be_in_degrees,
)

_ARROWS = ("⇒", "⇔")
_NUMERICAL = (
    *(ex.Compare, ex.And, ex.Or, ex.Add, ex.Neg, ex.Mul, ex.Div, ex.Power, ex.Function),
    *(ex.Number, ex.Constant, Symbol),
)


class _Case(NamedTuple):
    """A relation, or several that “or” joins. Without lines, anything else."""

    lines: list[Line]
    link: str = ""
    """How it follows the one before: by an arrow, by a word such as “so”, or as the next step."""

    @property
    def letters(self) -> set[str]:
        return letters(*(side for line in self.lines for side in line.statement.sides))


class _Consequence:
    """What such a claim states, whichever reader asks."""

    def __init__(self, stated: Expr, branch: Expr | None) -> None:
        self.stated = stated
        self.branch = branch
        """That the line is one case of the question, where it may be."""

    def __call__(self, _: Reader) -> Expr:
        return self.stated


def with_consequences(scope: Scope, claims: list[Claim]) -> list[Claim]:
    answered = {claim.line[:3] for claim in claims if claim.states}
    passages = sorted({claim.line.passage for claim in claims})
    cases = [case for at in passages for case in _cases(scope, at)]
    asked = [line for line in scope.outline.question if line.statement.signs] if answered else []
    origin = _Case(asked if len(asked) == 1 and _is_relation(asked[0]) else [])
    cases.insert(0, origin)  # the first step goes on from the question
    for premise, conclusion in pairwise(cases):
        is_open = conclusion.link and answered.isdisjoint(o[:3] for o in conclusion.lines)
        if is_open and premise.letters and premise.letters == conclusion.letters:
            with suppress(Declined, RecursionError):
                if found := _consequence(scope, premise, conclusion, origin):
                    claims = [c for c in claims if c.line not in conclusion.lines] + [found]
    return claims


def _cases(scope: Scope, passage: int) -> list[_Case]:
    part, found = scope.outline.passages[passage].part, list[_Case]()
    for line in scope.outline.lines(passage) if part in ("verso", "step", "cloze") else ():
        said, gap = words(line.before), line.before.strip(" \n,")
        cues = ROLES.ending(line.before) if len(said) <= 2 else set()
        is_step = part == "step" and not found and not said
        link = gap if gap in _ARROWS else "so" if "then" in cues else "step" * is_step
        last = found[-1].lines[-1].statement if found and found[-1].lines else None
        is_listed = last and last.sides[0] == line.statement.sides[0] and not link and len(said) < 2
        if last and ("or" in cues or is_listed) and _is_relation(line):
            found[-1].lines.append(line)
        elif _is_relation(line) and (link or not found or len(said) > 1):
            found.append(_Case([line], link))
        else:  # or one of several hypotheses, or of a system
            found.append(_Case([]))
    return found


def _is_relation(line: Line) -> bool:
    statement = line.statement
    signs = [sign.text for sign in statement.signs]
    is_whole = all(side not in BLANKS for side in statement.sides) and not statement.unchecked
    return is_whole and (signs == ["="] or (bool(signs) and ORDERS.issuperset(signs)))


def _consequence(scope: Scope, premise: _Case, conclusion: _Case, origin: _Case) -> Claim | None:
    line, lines = conclusion.lines[0], (*premise.lines, *conclusion.lines)
    sides = [side for other in lines for side in other.statement.sides]
    reader = Reader(Notation(sides))
    before, after = (_condition(reader, case) for case in (premise, conclusion))
    names, has_order = sorted(before.free), line.statement.signs[0].text != "="
    is_numerical = all(type(node) in _NUMERICAL for node in ex.walk(before, after))
    are_values = all(is_name(case.lines[0].statement.sides[0]) for case in (premise, conclusion))
    if (
        not is_numerical
        or after.free != before.free
        or has_order != (premise.lines[0].statement.signs[0].text != "=")
        or not 0 < len(names) <= (1 if has_order else 6)
        or (are_values and conclusion.link not in _ARROWS)  # as of two cases
        or any(map(is_call, sides))
        or any(map(_is_identity, (before, after)))
    ):
        return None
    first = line.statement.sides[0]
    x = Symbol(first[0] if is_name(first) and first[0] in names else names[-1])
    is_alone, doubts = len(names) == 1, reader.notation.doubts
    kind = Equivalent if conclusion.link == "⇔" and is_alone else Implies
    others = (o for at in {0, line.passage} for o in scope.outline.lines(at) if o not in lines)
    if scope.outline.given or any(o.statement.signs and is_bound(o.statement) for o in others):
        kind = Implies if has_order else Meets
        doubts += ["it may rest on the card's conditions"] * has_order
    if not is_alone and conclusion.link not in _ARROWS:
        doubts.append("it may rest on more than the equation before it")
    doubts += ["the angles may be in degrees"] * may_be_in_degrees(before, after)
    is_count = has_order and x.name in "nkm"
    domain = ex.And(ex.IsInteger(x), ex.compare(x, ">", ex.ZERO)) if is_count else ex.TRUE
    shown = " or ".join(map(tex, before.args if isinstance(before, ex.Or) else [before]))
    is_branch = conclusion.link == "step" and origin.letters == conclusion.letters and not has_order
    branch = Meets(x.name, _condition(reader, origin), domain, after) if is_branch else None
    return Claim(
        line.place(line.statement.signs[0].offset),
        line,
        line.statement.links[0],
        standing="asked",
        doubts=tuple(doubts),
        reading=f"{'the same as' if kind is Equivalent else 'a consequence of'} `{shown}`",
        states=_Consequence(kind(x.name, before, domain, after), branch),
        needs_verify=not is_alone or has_order,
    )


def _condition(reader: Reader, case: _Case) -> Expr:
    stated = (ex.all_of(*map(reader.statement, line.statement.links)) for line in case.lines)
    found = [chosen for relation in stated for chosen in signs_chosen(plain(relation))]
    return ex.Or(*found) if len(found) > 1 else found[0]


def _is_identity(condition: Expr) -> bool:
    if condition.name != "=":
        return False
    return gather(resolve(draft(condition, Notation(), Context())), at_a_glance=True).holds


@extension.rereading()
def _for_the_solution_meant(goal: Goal, claim: Claim) -> Iterator[Goal]:
    """From x² = 4, whoever looks for a length goes on to x = 2."""
    (node, truth), *_ = goal.pairs
    if not isinstance(claim.states, _Consequence):
        return
    if branch := claim.states.branch:
        yield goal._replace(pairs=((branch, truth),), tacit="as one case of the question")
    problem, domain, answer = node.args
    reading: Expr
    is_equality = claim.link.sign.text == "="
    if type(node) is Implies and is_equality and is_name(claim.link.left):
        reading, tacit = Meets(node.name, *node.args), "for one of the solutions"
    elif type(node) is Equivalent and is_equality and node.name in "xyz":
        return
    else:
        positive = ex.And(domain, ex.compare(Symbol(node.name), ">", ex.ZERO))
        reading, tacit = node.with_args(problem, positive, answer), f"for positive {node.name}"
    yield goal._replace(pairs=((reading, truth),), tacit=tacit)
