r"""`claim:` says what the answer must satisfy, and `\answer` stands for it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rectoverso.algebra import extension
from rectoverso.algebra.claims.outline import Line
from rectoverso.algebra.claims.roles import Assumption, Claim, Description, is_bound
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr, Named
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import Link, Sign
from rectoverso.algebra.theories.questions.answer import (
    Answer,
    as_answer,
    lines_of,
    offers,
    whole_line,
)
from rectoverso.algebra.theories.questions.listing import runs
from rectoverso.algebra.theories.questions.question import Texts
from rectoverso.algebra.theories.questions.solution_sets import items, signs_chosen

ANSWER = r"\answer"


class Answered(Named):
    r"""`\answer`, named by its primes, with what it is applied to."""


class _Value(NamedTuple):
    """One of those that an answer lists."""

    answer: Answer
    texts: Texts
    sign: int
    """Which reading of ± it is."""


@extension.operand(ANSWER)
def _answered(reader: Reader) -> Expr:
    reader.take()
    primes = ""
    while reader.accept("'"):
        primes += "'"
    is_applied = reader.next == "(" and ANSWER in reader.notation.functions
    return Answered(primes, *(reader.read_list(reader.enclosed()) if is_applied else ()))


def with_stated(scope: Scope, claims: list[Claim]) -> list[Claim]:
    """Each relation of `claim:` is claimed of each value that the card answers with."""
    values = list(_values(scope))
    found = [claim for claim in claims if claim.line.part != "claim"]
    for line in scope.outline.lines(len(scope.outline.passages) - 1):
        statement = line.statement
        if _is_condition(line):
            continue
        for link in statement.links or [Link(statement.sides[0], Sign("=", statement.offset), [])]:
            is_about_it = values and ANSWER in link.left + link.right
            found += (
                Claim(
                    line.place(link.sign.offset),
                    line,
                    link,
                    standing="asked",
                    chain=(*statement.sides, value.texts if value else []),
                    assumptions=partial(_assumptions, scope, line, value),
                    states=partial(_pose, link, value),
                )
                for value in (values if is_about_it else [None])
            )
    return found


def _is_condition(line: Line) -> bool:
    """As the x > 0 after a relation, on the same line."""
    return line.rank > 0 and ANSWER not in line.statement.texts and is_bound(line.statement)


def _values(scope: Scope) -> Iterator[_Value]:
    """Of the verso, or else of the last step: its last formula, and those listed with it."""
    passages = scope.outline.passages
    for at in reversed(range(len(passages))):
        lines = (
            lines_of(scope.outline, at) if passages[at].part in ("verso", "step", "cloze") else []
        )
        for run in list(runs([offer for offer in offers(lines) if as_answer(offer)]))[-1:]:
            for answer in filter(None, map(as_answer, run)):
                for texts in items(answer.texts):
                    readings = 2 if {"±", "∓"}.intersection(texts) else 1
                    yield from (_Value(answer, texts, sign) for sign in range(readings))
            return


def _assumptions(scope: Scope, line: Line, value: _Value | None) -> list[Assumption | Description]:
    """The conditions on the claim's line, and what applies to the answer but does not name it."""
    beside = (o for o in scope.outline.lines(line.passage) if o.formula == line.formula)
    found: list[Assumption | Description] = [
        Assumption(other.statement) for other in beside if _is_condition(other)
    ]
    if value is None:
        return found
    asked = {other.statement for other in scope.outline.question}
    for assumption in scope.assumptions(whole_line(scope.outline, value.answer.line)):
        if isinstance(assumption, Description) or is_bound(assumption.statement):
            found.append(assumption)
        elif assumption.is_definition and assumption.statement.sides[0] != value.answer.label:
            statement = assumption.statement
            found += [assumption] * (statement in asked or statement.sides[0][0] in value.texts)
    return found


def _pose(link: Link, chosen: _Value | None, reader: Reader) -> Expr:
    if not link.right:
        raise Declined(r"a claim is a relation, such as `\answer = …`")
    if ANSWER not in link.left + link.right:
        return reader.statement(link)
    if chosen is None:
        raise Declined(r"`\answer` needs a formula or a number in the verso, or in the last step")
    answer, value = chosen.answer, signs_chosen(reader.read(chosen.texts))[chosen.sign]
    parameters = answer.parameters or sorted(value.free & set("xt"))[:1]
    if answer.parameters or (parameters and _is_applied(link)):
        reader.notation.functions[ANSWER] = tuple(parameters)

    def rule(node: Expr) -> Expr:
        if not isinstance(node, Answered):
            return node
        if node.name and len(parameters) != 1:
            raise Declined("the prime does not say which variable is meant", "ambiguous")
        order = ex.integer(len(node.name))
        result = ex.derivative(value, parameters[0], order) if node.name else value
        return ex.substitute(result, dict(zip(parameters, node.args, strict=False)))

    stated = ex.rewrite(reader.statement(link), rule)
    if not isinstance(stated, ex.Compare) or stated.name not in "=≈":
        return stated
    sides = stated.args[::-1] if link.left == [ANSWER] else stated.args  # the answer comes last
    return ex.Compare("≈" if answer.sign == "≈" else stated.name, *sides)


def _is_applied(link: Link) -> bool:
    r"""`\answer(0)` is a value, and `\answer (x + 1)` a product, unless the verso is a function."""
    texts = [text for text in (*link.left, "=", *link.right) if text != "'"]
    return any(
        texts[at : at + 2] + texts[at + 3 : at + 4] == [ANSWER, "(", ")"]
        for at in range(len(texts))
    )
