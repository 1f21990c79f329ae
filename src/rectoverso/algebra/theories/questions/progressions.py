"""The general term of a progression that words describe, and one term of a recurrence."""

import re
from collections.abc import Iterator
from functools import partial

from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr, Symbol
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.statements import Statement
from rectoverso.algebra.theories.questions.answer import Answer, choose
from rectoverso.algebra.theories.questions.functional import shift
from rectoverso.algebra.theories.questions.question import Texts, require
from rectoverso.algebra.theories.questions.task import Asked, Check, Job, Work

KINDS = frozenset({"arithmetic", "geometric"})
_MAX_STEPS = 12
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


def term_jobs(asked: Asked, letter: str, name: Texts) -> Iterator[Job]:
    """u₃, from u₀ and a recurrence."""
    question = asked.question
    statements = [s for s in question.relations if s.sides[0][0] == letter and len(s.sides) == 2]
    question.spent.update(statements)
    for answer in choose(asked.offers, spelled(name).__eq__, is_named=True):
        work = Work(
            asked, [answer.offer], [side for s in statements for side in s.sides], answer.texts
        )
        yield Job(work, answer.offset, partial(_term, work, statements, name, answer))


def _term(work: Work, statements: list[Statement], name: Texts, answer: Answer) -> Check:
    pairs = [(work.read(s.sides[0]), work.read(s.sides[1])) for s in statements]
    wanted, rules = work.read(name), [pair for pair in pairs if ex.variables(pair[0])]
    require(len(rules) == 1 and all(type(t) is ex.Item for t in (wanted, *dict(pairs))))
    (head, body), known = rules[0], {t: value for t, value in pairs if not ex.variables(t)}
    index, last = min(ex.variables(head)), wanted.args[0].name
    require(last.isdigit() and int(last) <= _MAX_STEPS)
    for n in range(int(last) + 1):

        def at(item: Expr, n: int = n) -> Expr:
            return item.with_args(ex.integer(n + shift(item.args[0]) - shift(head.args[0])))

        earlier: dict[Expr, Expr] = {
            item: known.get(at(item), item) for item in ex.find(ex.Item, body)
        }
        if all(item != value for item, value in earlier.items()):
            count = ex.integer(n - shift(head.args[0]))
            value = ex.substitute(ex.replace(body, earlier), {index: count})
            known.setdefault(at(head), value)
    sign = "≈" if answer.sign == "≈" else "="
    stated = Compare(sign, require(known.get(wanted)), work.read(answer.texts))
    return Check(f"`{tex(wanted)}`, by the recurrence", stated)


def _general_term(work: Work, index: str, first: Texts, step: Texts, answer: Answer) -> Check:
    count = ex.sub(Symbol("n"), ex.Number(index)) if index != "0" else Symbol("n")
    term: Expr = ex.Add(work.read(first), ex.Mul(count, work.read(step)))
    if "geometric" in work.question.request.marks:
        term = ex.Mul(work.read(first), ex.Power(work.read(step), count))
    value = work.read(answer.texts)
    require("n" in value.free and not ex.contains(work.expanded(value), ex.Item))
    return Check(f"the general term `{tex(term)}`", Compare("=", term, value))
