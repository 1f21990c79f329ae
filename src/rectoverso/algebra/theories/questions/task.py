"""What every task has to hand: a question, the offers of its verso, and a way to read both."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rectoverso.algebra.claims.outline import Line
from rectoverso.algebra.claims.roles import Assumption, Description, Standing, letters, subject
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.functions import NAMED
from rectoverso.algebra.syntax.lexemes import group_end
from rectoverso.algebra.theories.matrices.notation import Grid
from rectoverso.algebra.theories.questions.answer import Offer, whole_line
from rectoverso.algebra.theories.questions.question import Question, Texts

_USUAL_VARIABLES = ("x", "t", "z", "θ", "y", "u", "s", "r", "h", "X")


class Asked(NamedTuple):
    scope: Scope
    question: Question
    offers: Sequence[Offer]
    """Of the verso, or else of the last step."""
    earlier: Sequence[Offer]
    """Of the steps before."""


class Check(NamedTuple):
    """What must hold for an answer to be right."""

    reading: str
    stated: Expr
    standing: Standing = "asked"


class Work:
    """The reading of one answer, which may be spread over several offers."""

    def __init__(
        self, asked: Asked, offers: Sequence[Offer], sides: Sequence[Texts], answer: Texts
    ) -> None:
        self.question, self.sides, self.answer = asked.question, list(sides), answer
        self.lines: list[Line] = [offer.line for offer in offers]
        outline = asked.scope.outline
        around = asked.scope.assumptions(whole_line(outline, self.lines[-1]))
        self.assumptions = [
            assumption
            for assumption in around
            if isinstance(assumption, Description) or self._applies(assumption, outline.question)
        ]
        self.context = Context()
        usable = (a for a in self.assumptions if isinstance(a, Assumption) and a.is_usable)
        for statement in (*outline.given, *(assumption.statement for assumption in usable)):
            with suppress(Declined):  # the checker reports it, or doubts what rests on it
                self.context.assume(statement, first_only=subject(statement) is not None)
        # The ∖ of a set of solutions must not turn the |x| of the question into a cardinal.
        self.reader = self.context.reader(
            [*sides, [] if "∖" in answer or "∪" in answer else answer]
        )

    def _applies(self, assumption: Assumption, recto: list[Line]) -> bool:
        """The verso may restrict the answer or explain its letters, but not change the question."""
        statement, question = assumption.statement, self.question
        if statement in question.relations:
            return statement not in question.spent
        if any(line.statement is statement for line in (*recto, *self.lines)):
            return False
        if not assumption.is_definition:
            is_condition = all(sign.text != "=" for sign in statement.signs)
            return is_condition and letters(statement.sides[0]) <= letters(*self.sides, self.answer)
        asked = letters(*self.sides, *(side for r in question.relations for side in r.sides))
        return statement.sides[0][0] in letters(self.answer) - asked

    def read(self, texts: Texts) -> Expr:
        texts = _with_arguments(texts)
        is_enclosed = texts[0] == "(" and group_end(texts, 0, "(", ")") == len(texts)
        if is_enclosed and len(listed := self.reader.read_list(texts[1:-1])) > 1:
            return Grid("1", *listed)
        return self.reader.read(texts)

    def expanded(self, node: Expr) -> Expr:
        return self.context.expand(node)

    def assume(self, fact: Expr) -> None:
        self.reader.notation.facts.append(fact)

    def variable(self, body: Expr, *named: Iterable[str]) -> str:
        """The one that the card names, or else the one that a reader would take."""
        if self.question.variable:
            return self.question.variable
        names = ex.variables(self.expanded(body))
        usual = [name for name in _USUAL_VARIABLES if name in names]
        for choice in map(list, named):
            if len(choice) == 1 and (choice[0] in names or not usual):
                return choice[0]
        is_rivalled = len(names) > 1 and bool(usual) and usual[0] in "yu"
        if usual[:2] == ["x", "y"] or is_rivalled or (not usual and names - {"n"}):
            self.reader.doubt("the question does not say which letter is the variable")
        return usual[0] if usual else "n" if names == {"n"} else "x"


def _with_arguments(texts: Texts) -> Texts:
    """The derivative of tan is 1 + tan²."""
    for at in reversed([at for at, text in enumerate(texts) if text[1:] in NAMED]):
        end = group_end(texts, at + 2) if texts[at + 1 : at + 2] == ["^"] else at + 1
        if texts[end : end + 1] in ([], ["+"], ["}"], [")"]):
            texts = [*texts[:end], "x", *texts[end:]]
    return texts


class Job(NamedTuple):
    work: Work
    offset: int
    """Of the sign that brings the answer."""
    check: Callable[[], Check]
    """May raise `Declined` or `NotAsked`."""


def entries(node: Expr) -> Sequence[Expr]:
    """Of (1, 2), or else the one value."""
    return node.args if isinstance(node, Grid) else (node,)
