"""Examine a card: find its relations, judge each in its context, and keep to the policy."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from rectoverso.algebra.context import Context
from rectoverso.algebra.findings import TIMED_OUT, BadGiven, Examination, Finding, Passage
from rectoverso.algebra.hypotheses import Hypotheses
from rectoverso.algebra.outline import Outline, Relation
from rectoverso.algebra.policy import (
    NEEDS_VERIFY,
    Policy,
    has_shape_of_equation,
    is_named,
    is_plain_claim,
)
from rectoverso.algebra.problems import Problem, pose
from rectoverso.algebra.screening import may_hold_identity
from rectoverso.algebra.spot_check import seems_false
from rectoverso.algebra.statements import split_statements
from rectoverso.algebra.tree import Declined
from rectoverso.algebra.verdicts import Counterexample, Unrefuted, Verdict, try_numbers

T = TypeVar("T")
SECONDS_PER_STAGE = 2.5
"""For the numbers of one relation, and again for its proof."""
SECONDS_PER_CARD = 15.0
_NO_CONTEXT = Context()


def examine_card(
    passages: Sequence[Passage], given: Sequence[str], *, strict: bool, prove: bool
) -> Examination:
    context, bad_givens = _read_given(given)
    examiner = _Examiner(Outline(passages), context, strict, prove)
    findings = examiner.all_findings() if strict or prove else examiner.refutations()
    return Examination(tuple(findings), bad_givens)


def _read_given(given: Sequence[str]) -> tuple[Context, tuple[BadGiven, ...]]:
    context = Context() if given else _NO_CONTEXT
    bad: list[BadGiven] = []
    for index, line in enumerate(given):
        statement = None
        try:
            for statement in split_statements(line):
                if statement.signs or statement.sides[0]:
                    context.assume(statement)
        except Exception as error:
            bad.append(BadGiven(index, 0, _reason(error)))
            if statement:
                context.tie(statement)
    return context, tuple(bad)


def _reason(error: Exception) -> str:
    """Anything can go wrong in sympy or on a strange formula, and none of it may fail a build."""
    if isinstance(error, Declined):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply, or its definitions are circular"
    return f"it could not be worked out ({type(error).__name__})"


def _is_suspect(relation: Relation) -> bool:
    """The default check: is this offered as an identity, and false at a first point?"""
    if relation.sign.text in "∼∝≡≔≟" or (relation.is_first and is_named(relation.left)):
        return False
    try:
        readings = pose(relation, _NO_CONTEXT)
        return all(
            is_plain_claim(problem)
            and seems_false(problem)
            and not (relation.is_first and has_shape_of_equation(problem))
            for problem in readings
        )
    except Exception:
        return False


class _Examiner:
    def __init__(self, outline: Outline, given: Context, strict: bool, prove: bool) -> None:
        self.outline, self.given, self.strict, self.prove = outline, given, strict, prove
        self.seconds_left = SECONDS_PER_CARD

    @cached_property
    def policy(self) -> Policy:
        return Policy(Hypotheses(self.outline, self.given), strict=self.strict)

    def refutations(self) -> Iterator[Finding]:
        for index, formula in may_hold_identity(self.outline.passages):
            for relation in filter(_is_suspect, self.outline.relations(index, formula)):
                finding = self._finding(relation)
                if finding.outcome == "refuted" or finding.detail.startswith(TIMED_OUT):
                    yield finding

    def all_findings(self) -> Iterator[Finding]:
        for index, passage in enumerate(self.outline.passages):
            for formula in range(len(passage.formulas)):
                yield from map(self._finding, self.outline.relations(index, formula))
                if reason := self.outline.unreadable.get((index, formula)):
                    for offset in self.outline.sign_offsets(index, formula):
                        yield Finding(index, formula, offset, "unchecked", reason)

    def _finding(self, relation: Relation) -> Finding:
        from rectoverso.algebra.deadline import OutOfTime

        try:
            verdict = self._judge(relation)
        except OutOfTime:
            verdict = Verdict("unchecked", f"{TIMED_OUT} before it could be evaluated")
        except Exception as error:
            verdict = Verdict("unchecked", _reason(error))
        return Finding(*relation.place[:2], relation.sign.offset, *verdict)

    def _in_time(self, work: Callable[[], T]) -> T:
        from rectoverso.algebra.deadline import within

        start = time.process_time()
        try:
            return within(min(SECONDS_PER_STAGE, self.seconds_left), work)
        finally:
            self.seconds_left -= time.process_time() - start

    def _judge(self, relation: Relation) -> Verdict:
        context, results = self._in_time(lambda: self._on_numbers(relation))
        # The relation stands if any of its readings does.
        result = next((r for r in results if not isinstance(r, Counterexample)), results[0])
        if isinstance(result, Unrefuted):
            result = self._by_proof(result, relation) if self.prove else result.verdict
        if isinstance(result, Verdict):
            return result
        excuse = self.policy.excuse(relation, context, result)
        if not excuse and not self.strict and not self._is_screened(relation):
            excuse = NEEDS_VERIFY
        return Verdict("unchecked", excuse) if excuse else Verdict("refuted", result.detail)

    def _is_screened(self, relation: Relation) -> bool:
        """Listing the verdicts must not bring up a warning that a plain check would not."""
        return relation.place[:2] in may_hold_identity(self.outline.passages) and _is_suspect(
            relation
        )

    def _on_numbers(
        self, relation: Relation
    ) -> tuple[Context, list[Verdict | Counterexample | Unrefuted]]:
        reason = self.policy.not_a_claim(relation)
        # A hypothesis is still worth a proof, but not one from the hypotheses around it.
        context = self.given if reason else self.policy.hypotheses.context_for(relation)
        try:
            readings: list[Problem] = pose(relation, context)
            results = list(map(try_numbers, readings))
        except Declined as error:
            raise Declined(reason or str(error)) from None
        return context, results

    def _by_proof(self, unrefuted: Unrefuted, relation: Relation) -> Verdict | Counterexample:
        from rectoverso.algebra.deadline import OutOfTime
        from rectoverso.algebra.prover import attempt_proof

        may_be_matrices = self.policy.says("not numbers", relation)
        declared = self.given.declared
        try:
            return self._in_time(lambda: attempt_proof(unrefuted, declared, may_be_matrices))
        except OutOfTime:
            if unrefuted.verdict.outcome == "unchecked":
                raise
        except Exception:  # sympy fails in many ways, and each only means that there is no proof
            pass
        return unrefuted.verdict
