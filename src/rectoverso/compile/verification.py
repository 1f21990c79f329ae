"""Putting a card's mathematics to the algebra, and deciding what its verdicts mean for a build."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from rectoverso import algebra
from rectoverso.algebra.findings import Examination, Finding, Part, Passage
from rectoverso.compile.compiled import Verdict
from rectoverso.compile.notes import RenderedCard
from rectoverso.core.diagnostic import Diagnostic, Severity, error
from rectoverso.core.memo import Memo
from rectoverso.core.model import Card, Deck
from rectoverso.markup.formulas import Placed
from rectoverso.markup.scanner import Maths
from rectoverso.markup.text import Rendered


class Verifier(NamedTuple):
    deck: Deck
    memo: Memo
    proves_all: bool

    def verify(self, card: Card, rendered: RenderedCard) -> tuple[list[Verdict], list[Diagnostic]]:
        policy = self.deck.verify if card.verify is None else card.verify
        if policy is False:
            return [], []
        is_strict, proves = bool(policy), bool(policy) or self.proves_all
        texts = list(_with_parts(rendered, bool(card.cloze)))
        passages = tuple(starmap(_passage, texts))
        is_asked = card.verify or (proves and any(text.formulas for _, text in texts))
        if not (is_asked or rendered.given or algebra.worth_reading(passages)):
            return [], []
        given = rendered.given
        statements = tuple(statement.formula.tex for statement in given)
        examination: Examination = self.memo.recall(
            (passages, statements, is_strict, proves),
            lambda: algebra.examine(
                passages, statements, strict=is_strict, prove=proves, recall=self.memo.recall
            ),
            is_lasting=lambda done: all(finding.reason != "time" for finding in done.findings),
        )
        verdicts = [_verdict(finding, texts, passages) for finding in examination.findings]
        problems = [_refutation(v, is_strict) for v in verdicts if v.outcome == "refuted"]
        for index, offset, reason in examination.bad_givens:
            message = f"this statement is not understood: {reason}"
            severity: Severity = "error" if is_strict else "warning"
            problems.append(Diagnostic(severity, "bad-given", message, given[index].span(offset)))
        if card.verify and not problems and all(v.outcome == "unchecked" for v in verdicts):
            problems.append(_nothing_checked(card, verdicts))
        return verdicts, problems


def _with_parts(card: RenderedCard, is_cloze: bool) -> Iterator[tuple[Part, Rendered]]:
    yield "cloze" if is_cloze else "recto", card.question
    for hint in card.hints:
        yield "hint", hint
    for step in card.steps:
        if step.hint:
            yield "hint", step.hint
        if step.step:
            yield "step", step.step
    if card.verso:
        yield "verso", card.verso
    if card.bonus:
        yield "bonus", card.bonus


def _passage(part: Part, rendered: Rendered) -> Passage:
    """The text with its clozes filled in. A formula in a cloze's hint claims nothing."""
    value, compiled = rendered.text.value, iter(rendered.formulas)
    if not rendered.pieces:
        return Passage(part, (), (value,))
    formulas, prose = [], [""]
    done, in_hint = 0, False
    for piece in rendered.pieces:
        if not in_hint:
            prose[-1] += value[done : piece.start]
        if isinstance(piece, Maths):
            tex = next(compiled).tex
            formulas.append("" if in_hint else tex)
            prose.append("")
        else:
            in_hint = piece.kind == "hint"
        done = piece.end
    prose[-1] += value[done:]
    return Passage(part, tuple(formulas), tuple(prose))


def _verdict(
    finding: Finding, texts: Sequence[tuple[Part, Rendered]], passages: Sequence[Passage]
) -> Verdict:
    rendered = texts[finding.place.passage][1]
    maths = [piece for piece in rendered.pieces if isinstance(piece, Maths)][finding.place.formula]
    formula = rendered.formulas[finding.place.formula]
    span = Placed(formula, rendered.text, maths.tex_start).span(finding.place.offset)
    shown = [bool(tex.strip()) for tex in passages[finding.place.passage].formulas]
    texts_before = sum(bool(text.html) for _, text in texts[: finding.place.passage])
    position = texts_before, sum(shown[: finding.place.formula]), sum(shown)
    _, role, outcome, reason, detail, hint = finding
    return Verdict(span, "", outcome, detail, formula.tex, position, role, reason, hint)


def _refutation(verdict: Verdict, is_strict: bool) -> Diagnostic:
    hint = verdict.hint or r"if it is wrong on purpose, or no identity, put it in `\unchecked{…}`"
    message = f"this does not hold: {verdict.detail}"
    return Diagnostic("error" if is_strict else "warning", "refuted", message, verdict.span, hint)


def _nothing_checked(card: Card, verdicts: list[Verdict]) -> Diagnostic:
    last = next((v for v in reversed(verdicts) if v.reason != "no-claim"), None)
    reason = last.detail if last else "it claims nothing"
    return error(
        "nothing-checked",
        f"this card has `verify: yes`, but nothing on it could be checked: {reason}",
        last.span if last else card.question.span(),
        "define its symbols under `given:`, say what must hold under `claim:`, or remove `verify`",
    )
