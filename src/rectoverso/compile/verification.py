"""Putting a card's mathematics to the algebra, and deciding what its verdicts mean for a build."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from rectoverso import algebra
from rectoverso.algebra import asking
from rectoverso.algebra.findings import Finding, Part, Passage
from rectoverso.compile.compiled import Verdict
from rectoverso.compile.notes import RenderedCard
from rectoverso.core.diagnostic import Diagnostic, Severity, error
from rectoverso.core.memo import Memo
from rectoverso.core.model import Card, Deck
from rectoverso.markup.formulas import Placed
from rectoverso.markup.scanner import Maths
from rectoverso.markup.text import Rendered

_GIVEN_HINT = r"write one statement a line, such as `x > 0`, `f(x) = x^2` or `X \sim \text{Exp}(1)`"


class Verifier(NamedTuple):
    deck: Deck
    memo: Memo
    proves_all: bool

    def verify(self, card: Card, rendered: RenderedCard) -> tuple[list[Verdict], list[Diagnostic]]:
        demand = True if card.verify is None and rendered.claim else card.verify
        policy = self.deck.verify if demand is None else demand
        if policy is False:
            return [], []
        is_strict, proves = bool(policy), bool(policy) or self.proves_all
        texts = list(_with_parts(rendered, bool(card.cloze)))
        passages = _passages(texts, rendered.claim)
        given = rendered.given
        statements = [statement.formula.tex for statement in given]
        examination = algebra.examine(
            passages, statements, strict=is_strict, prove=proves, memo=self.memo
        )
        if not (demand or any(examination)):
            return [], []
        findings = examination.findings
        verdicts = [_verdict(finding, texts, passages, rendered.claim) for finding in findings]
        # The last sign of a chain may fail both its link and the question.
        refuted = {v.span: v for v in verdicts if v.outcome == "refuted"}
        problems = [_refutation(verdict, is_strict) for verdict in refuted.values()]
        problems += (
            _claim_unchecked(verdict)
            for finding, verdict in zip(findings, verdicts, strict=True)
            if finding.place.passage == len(texts) and verdict.outcome == "unchecked"
        )
        for index, offset, reason in examination.bad_givens:
            message = f"this cannot be assumed: {reason}"
            severity: Severity = "error" if is_strict else "warning"
            span = given[index].span(offset)
            problems.append(Diagnostic(severity, "bad-given", message, span, _GIVEN_HINT))
        is_idle = all(v.outcome == "unchecked" and v.reason != "marked" for v in verdicts)
        if demand and not problems and is_idle:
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


def _passages(texts: Sequence[tuple[Part, Rendered]], claim: list[Placed]) -> tuple[Passage, ...]:
    passages = list(starmap(_passage, texts))
    for at, passage in enumerate(passages):
        if passage.part == "verso":
            passages[at] = asking.with_formulas(passages[0], passage, is_claimed=bool(claim))
    if claim:
        lines = tuple(statement.formula.tex for statement in claim)
        passages.append(Passage("claim", lines, ("", *[". "] * len(lines))))
    return tuple(passages)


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
    finding: Finding,
    texts: Sequence[tuple[Part, Rendered]],
    passages: Sequence[Passage],
    claim: list[Placed],
) -> Verdict:
    (passage, formula, offset), role, outcome, reason, detail, hint = finding
    written, position = passages[passage].formulas, None
    if passage == len(texts):
        span = claim[formula].span(offset)
    elif formula >= len((rendered := texts[passage][1]).formulas):  # an answer in plain words
        span = rendered.text.span()
    else:
        maths = [piece for piece in rendered.pieces if isinstance(piece, Maths)][formula]
        span = Placed(rendered.formulas[formula], rendered.text, maths.tex_start).span(offset)
        shown = [bool(tex.strip()) for tex in written[: len(rendered.formulas)]]
        texts_before = sum(bool(text.html) for _, text in texts[:passage])
        position = texts_before, sum(shown[:formula]), sum(shown)
    return Verdict(span, "", outcome, detail, written[formula], position, role, reason, hint)


def _refutation(verdict: Verdict, is_strict: bool) -> Diagnostic:
    hint = verdict.hint or r"if it is wrong on purpose, or no identity, put it in `\unchecked{…}`"
    message = f"this does not hold: {verdict.detail}"
    return Diagnostic("error" if is_strict else "warning", "refuted", message, verdict.span, hint)


def _claim_unchecked(verdict: Verdict) -> Diagnostic:
    message = f"this `claim` could not be checked: {verdict.detail}"
    hint = "define its symbols under `given:`, or remove it"
    return error("nothing-checked", message, verdict.span, hint)


def _nothing_checked(card: Card, verdicts: list[Verdict]) -> Diagnostic:
    last = next((v for v in reversed(verdicts) if v.reason != "no-claim"), None)
    reason = last.detail if last else "it claims nothing"
    return error(
        "nothing-checked",
        f"this card has `verify: yes`, but nothing on it could be checked: {reason}",
        last.span if last else card.question.span(),
        "define its symbols under `given:`, say what must hold under `claim:`, or remove `verify`",
    )
