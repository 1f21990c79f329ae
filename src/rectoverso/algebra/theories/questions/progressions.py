"""The general term of an arithmetic or a geometric sequence that words describe."""

import re
from collections.abc import Iterator
from functools import partial

from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr, Symbol
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.questions.answer import Answer, choose
from rectoverso.algebra.theories.questions.question import Texts, require
from rectoverso.algebra.theories.questions.task import Asked, Check, Job, Work

KINDS = frozenset({"arithmetic", "geometric"})
_TERM = re.compile(r"[a-z]_(\d)")


def jobs(asked: Asked) -> Iterator[Job]:
    """The first term is named, as in u₀ = 4, so that its index is known."""
    question = asked.question
    given = {spelled(s.sides[0]): s.sides[1] for s in question.relations if len(s.sides) == 2}
    terms = [(found[1], given[name]) for name in given if (found := _TERM.fullmatch(name))]
    steps = [side for side, lead in question.operands if "step" in lead]
    steps += (given[name] for name in "rqd" if name in given)
    require(len(terms) == len(steps) == 1 and all(side in steps for side in question.formulas))
    names = [spelled(side) for side, lead in question.operands if "step" not in lead]
    require(question.request.tasks == ("solve",) or any("_n" in name for name in names))
    for answer in choose(asked.offers, re.compile("[a-z]_n").fullmatch, is_named=False):
        work = Work(asked, [answer.offer], [terms[0][1], steps[0]], answer.texts)
        yield Job(work, answer.offset, partial(_general_term, work, *terms[0], steps[0], answer))


def _general_term(work: Work, index: str, first: Texts, step: Texts, answer: Answer) -> Check:
    count = ex.sub(Symbol("n"), ex.Number(index)) if index != "0" else Symbol("n")
    term: Expr = ex.Add(work.read(first), ex.Mul(count, work.read(step)))
    if "geometric" in work.question.request.marks:
        term = ex.Mul(work.read(first), ex.Power(work.read(step), count))
    value = work.read(answer.texts)
    require("n" in value.free and not ex.contains(work.expanded(value), ex.Item))
    return Check(f"the general term `{tex(term)}`", Compare("=", term, value))
