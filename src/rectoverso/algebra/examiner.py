"""Examine a card. What only a suspect or a full listing needs is imported only then."""

from collections.abc import Sequence

from rectoverso.algebra.context import Context
from rectoverso.algebra.findings import TIMED_OUT, BadGiven, Examination, Finding, Passage, Recall
from rectoverso.algebra.outline import Outline
from rectoverso.algebra.statements import split_statements
from rectoverso.algebra.suspects import suspects
from rectoverso.algebra.tree import reason_for


def examine_card(
    passages: Sequence[Passage], given: Sequence[str], *, strict: bool, prove: bool, recall: Recall
) -> Examination:
    context, bad_givens = _read_given(given)
    outline = Outline(passages)
    suspected = [] if strict else list(suspects(outline))
    if not (strict or prove or suspected):
        return Examination((), bad_givens)

    from rectoverso.algebra.judge import Judge

    judge = Judge(outline, context, suspected, recall, strict=strict, prove=prove)
    if not (strict or prove):
        judged = map(judge.finding, suspected)
        kept = (f for f in judged if f.outcome == "refuted" or f.detail.startswith(TIMED_OUT))
        return Examination(tuple(kept), bad_givens)
    findings: list[Finding] = []
    for index, passage in enumerate(passages):
        for formula in range(len(passage.formulas)):
            findings += map(judge.finding, outline.relations(index, formula))
            findings += outline.unread(index, formula)
    return Examination(tuple(findings), bad_givens)


def _read_given(given: Sequence[str]) -> tuple[Context, tuple[BadGiven, ...]]:
    context = Context()
    bad: list[BadGiven] = []
    for index, line in enumerate(given):
        statement = None
        try:
            for statement in split_statements(line):
                if statement.signs or statement.sides[0]:
                    context.assume(statement)
        except Exception as error:
            offset = statement.signs[0].offset if statement and statement.signs else 0
            bad.append(BadGiven(index, offset, reason_for(error)))
            if statement:
                context.tie(statement)
    return context, tuple(bad)
