"""The tasks whose answer is one value, which must equal what the question comes to."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from rectoverso.algebra.asking.request import COMPUTING
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr, Symbol
from rectoverso.algebra.syntax.lexemes import WORD, spelled
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Member, read_set
from rectoverso.algebra.theories.congruences import Congruence
from rectoverso.algebra.theories.matrices.notation import Grid
from rectoverso.algebra.theories.questions.answer import Answer, choose
from rectoverso.algebra.theories.questions.question import (
    SIGNS_OF_MARKS,
    Question,
    Subject,
    is_operation,
    require,
)
from rectoverso.algebra.theories.questions.task import Asked, Check, Job, Work

_OPERATORS = {"primitive": r"\int", "limit": r"\lim", "determinant": WORD + "vmatrix"}
_NEAR_A_POINT = ("limit", "equivalent", "taylor")


class Operands(NamedTuple):
    """What a calculation is given. Each formula is read when it is asked for."""

    work: Work
    subjects: list[Subject]
    answer: Answer

    @property
    def question(self) -> Question:
        return self.work.question

    @property
    def body(self) -> Expr:
        require(len(self.subjects) == 1)
        return self.work.read(self.subjects[0].texts)

    @property
    def expanded(self) -> Expr:
        return self.work.expanded(self.body)

    @property
    def value(self) -> Expr:
        return self.work.read(self.answer.texts)

    @property
    def variable(self) -> str:
        return self.work.variable(self.body, self.subjects[0].parameters, self.answer.parameters)

    def assume_domain(self) -> None:
        if domain := self.question.domain:
            self.work.assume(Member(Symbol(self.variable), read_set(self.work.reader, domain)))
        marks = self.question.request.marks
        if "real" in marks and not self.question.point:  # “for the negative reals”
            for sign in (sign for mark, sign in SIGNS_OF_MARKS.items() if mark in marks):
                self.work.assume(ex.compare(Symbol(self.variable), sign, ex.ZERO))

    def equals(self, result: Expr, reading: str = "", value: Expr | None = None) -> Check:
        """Nothing is known of σ(x), and the author may have a certain function in mind."""
        functions = set(filter(ex.is_function, self.work.expanded(result).free))
        answered = self.work.expanded(value or self.value)
        if not functions and any(map(ex.is_function, answered.free)):
            self.work.reader.doubt("the answer has a function that the question does not")
        is_general = bool(functions)
        stated: Expr = Compare("≈" if self.answer.sign == "≈" else "=", result, value or self.value)
        if self.question.modulus:
            stated = self._modulo(*stated.args)
            reading = f"`{tex(result)}` modulo {spelled(self.question.modulus)}"
        return Check(reading or f"`{tex(result)}`", stated, "link" if is_general else "asked")

    def _modulo(self, result: Expr, value: Expr) -> Expr:
        require(not ex.contains(result, Grid))
        if isinstance(result, ex.Div):
            value, result = ex.Mul(result.denominator, value), result.numerator
        return Congruence(result, value, self.work.read(self.question.modulus))


Rule = Callable[[Operands], Check]


class Calculation(NamedTuple):
    label: str
    """A pattern for what an answer may be called, as `spelled` gives it."""
    rule: Rule
    is_own_label: bool
    """Whether an answer may also start with the question's formula, as f(x) = … does."""


CALCULATIONS: dict[str, Calculation] = {}
"""By the key of the table `tasks`."""


def calculation(*tasks: str, label: str, is_own_label: bool = False) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        CALCULATIONS.update(dict.fromkeys(tasks, Calculation(label, rule, is_own_label)))
        return rule

    return register


def jobs(asked: Asked) -> Iterator[Job]:
    question = asked.question
    tasks = question.request.tasks
    require(all(task in CALCULATIONS for task in tasks))
    is_counted = "order" in question.request.marks or {"derivative", "taylor"} & set(tasks)
    require(is_counted or not question.order)
    # “The slope of the normal” is not about a distribution, nor about a tangent.
    is_random = {"mean", "variance", "deviation", *COMPUTING}.issuperset(tasks)
    require(is_random or not question.law or "noun" in question.request.marks or question.formulas)
    for position, task in enumerate(tasks):
        subjects, task = _subjects(question, task)
        fits = partial(_fits, CALCULATIONS[task], subjects, len(tasks) == 1)
        offers, is_named = asked.offers, question.request.wording == "named"
        is_named |= question.is_blank or any(is_operation(subject.texts) for subject in subjects)
        if len(tasks) > 1 and any(fits(spelled(o.line.statement.sides[0])) for o in offers):
            offers, is_named = [offer for offer in offers if offer.line.statement.signs], False
        elif len(tasks) > 1:  # the answers come in the order of the questions
            require(len(offers) == len(tasks))
            offers = offers[position : position + 1]
        for answer in choose(offers, fits, is_named=is_named):
            require(answer.sign in "=≔≈↦" or task in _NEAR_A_POINT)
            sides = [subject.texts for subject in subjects]
            work = Work(asked, [answer.offer], sides, answer.texts)
            rule = partial(CALCULATIONS[task].rule, Operands(work, subjects, answer))
            yield Job(work, answer.offset, rule)


def _subjects(question: Question, task: str) -> tuple[list[Subject], str]:
    """In “the derivative f′(2)” and “the limit lim …”, the formula says all that the words do."""
    if task in COMPUTING:
        return question.subjects(), task
    label, formulas = CALCULATIONS[task].label, question.formulas
    is_owned = any("of" in lead for _, lead in question.operands)
    for side in formulas:
        is_label = task != "primitive" and re.fullmatch(label, spelled(side))
        if _OPERATORS.get(task) in side[:2] or (is_label and not is_owned and not formulas[1:]):
            return [Subject(side)], "value"
        if is_label and len(question.operands) > 1:  # “the derivative f′ of f”
            return question.subjects(without=side), task
    return question.subjects(), task


def _fits(task: Calculation, subjects: list[Subject], is_alone: bool, label: str) -> bool:
    names = [name for s in subjects for name in (spelled(s.texts), s.name) if name]
    if label in names or label.partition("(")[0] in names:
        return task.is_own_label
    is_applied = is_alone and any(name in label for name in names if len(name) > 1)
    return is_applied or re.fullmatch(task.label, label) is not None
