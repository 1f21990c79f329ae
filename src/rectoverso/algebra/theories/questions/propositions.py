"""What is asked of sets and propositions: a simpler form, a negation, a contrapositive."""

from collections.abc import Iterator
from functools import partial

from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.lexer import lex
from rectoverso.algebra.theories.logic import Equivalence, proposition
from rectoverso.algebra.theories.questions.calculations import Operands
from rectoverso.algebra.theories.questions.question import Texts, is_set, require
from rectoverso.algebra.theories.questions.solution_sets import plain
from rectoverso.algebra.theories.questions.solutions import Equivalent
from rectoverso.algebra.theories.questions.task import Asked, Check, Job, Work

TASKS = frozenset({"negation", "contrapositive"})


def simplified(given: Operands) -> Check:
    question, written = given.question, given.subjects[0].texts
    sets = {name: s.sides[1] for name, s in question.definitions.items() if is_set(s.sides[1])}
    texts = [part for text in written for part in sets.get(text, [text])]
    asked, answered = (
        plain(proposition(given.work.reader, t)) for t in (texts, given.answer.texts)
    )
    reading = f"`{spelled(written)}`"
    if ex.contains(asked, ex.Holds):
        require(answered.free <= asked.free - {*question.definitions})
        is_asked = question.request.wording == "named" or question.is_blank
        return Check(reading, Equivalence("=", asked, answered), "asked" if is_asked else "first")
    require(ex.free(asked, answered) <= {"x"})
    return Check(reading, Equivalent("x", asked, ex.TRUE, answered))


def jobs(asked: Asked) -> Iterator[Job]:
    """Each side of the card is one formula, whose arrows must not part it."""
    last = require(asked.offers)[-1]
    passages = asked.scope.outline.passages
    formulas = (*passages[0].formulas, *passages[last.line.passage].formulas)
    require(len(formulas) == 2 and len(passages[0].formulas) == 1)
    subject, answer = (lex(formula).texts for formula in formulas)
    require({"⇔", "≡", "∀", "∃"}.isdisjoint(answer))
    work = Work(asked, asked.offers, [subject], answer)
    yield Job(work, last.line.statement.offset, partial(_transformed, work, subject))


def _transformed(work: Work, subject: Texts) -> Check:
    (task, *others), reader = work.question.request.tasks, work.reader
    asked, answered = proposition(reader, subject), proposition(reader, work.answer)
    require(not others and asked.free == answered.free)
    stated = Equivalence("=", ex.Not(asked) if task == "negation" else asked, answered)
    return Check(f"the {task} of `{spelled(subject)}`", stated)
