"""Judge one relation at a time: numbers, then sympy, then the policy, each within its time."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rectoverso.algebra.context import Context
from rectoverso.algebra.deadline import OutOfTime, within
from rectoverso.algebra.findings import TIMED_OUT, Finding, Recall
from rectoverso.algebra.hypotheses import Hypotheses
from rectoverso.algebra.outline import Outline, Relation
from rectoverso.algebra.policy import NEEDS_VERIFY, Policy
from rectoverso.algebra.posing import pose
from rectoverso.algebra.shapes import is_bound
from rectoverso.algebra.tree import Declined, reason_for
from rectoverso.algebra.verdicts import Counterexample, Unrefuted, Verdict, try_numbers

T = TypeVar("T")
SECONDS_PER_STAGE = 3.0
"""For the numbers of one relation, and again for its proof."""
SECONDS_PER_CARD = 15.0


class Judge:
    def __init__(
        self,
        outline: Outline,
        given: Context,
        suspects: list[Relation],
        recall: Recall,
        *,
        strict: bool,
        prove: bool,
    ) -> None:
        self.given, self.strict, self.prove = given, strict, prove
        self.recall = recall
        self.suspected = {(relation.place, relation.sign) for relation in suspects}
        self.hypotheses = Hypotheses(outline, given)
        self.policy = Policy(self.hypotheses, strict=strict)
        self.seconds_left = SECONDS_PER_CARD

    def finding(self, relation: Relation) -> Finding:
        try:
            verdict = self._verdict(relation)
        except OutOfTime:
            verdict = Verdict("unchecked", f"{TIMED_OUT} before it could be evaluated")
        except Exception as error:
            verdict = Verdict("unchecked", reason_for(error))
        return Finding(*relation.place[:2], relation.sign.offset, *verdict)

    def _in_time(self, work: Callable[[], T]) -> T:
        start = time.process_time()
        try:
            return within(min(SECONDS_PER_STAGE, self.seconds_left), work)
        finally:
            self.seconds_left -= time.process_time() - start

    def _verdict(self, relation: Relation) -> Verdict:
        context, result = self._in_time(lambda: self._by_numbers(relation))
        if isinstance(result, Unrefuted):
            result = self._by_proof(relation, context, result) if self.prove else result.verdict
        if isinstance(result, Verdict):
            return result
        excuse = self.policy.excuse(relation, context, result)
        # Listing the verdicts must not bring up a warning that a plain check would not.
        if not (excuse or self.strict or (relation.place, relation.sign) in self.suspected):
            excuse = NEEDS_VERIFY
        return Verdict("unchecked", excuse) if excuse else Verdict("refuted", result.detail)

    def _by_numbers(
        self, relation: Relation
    ) -> tuple[Context, Verdict | Counterexample | Unrefuted]:
        reason = self.policy.not_a_claim(relation)
        # A hypothesis is still worth a proof, but not one from the hypotheses around it.
        context = self.given if reason else self.hypotheses.context_for(relation)
        if reason and (not self.prove or is_bound(self.hypotheses.outline.at(relation.place))):
            raise Declined(reason)
        failures = []
        try:
            # The relation stands if any of its readings does.
            for problem in pose(relation, context):
                result = try_numbers(problem)
                if not isinstance(result, Counterexample):
                    return context, result
                failures.append(result)
        except Declined as error:
            raise Declined(reason or str(error)) from None
        return context, failures[0]

    def _by_proof(
        self, relation: Relation, context: Context, unrefuted: Unrefuted
    ) -> Verdict | Counterexample:
        def prove() -> Verdict | Counterexample:
            from rectoverso.algebra.prover import attempt_proof

            return self._in_time(
                lambda: attempt_proof(unrefuted, context.declared, may_be_matrices)
            )

        def proved_verdict() -> Verdict | None:
            # A counterexample holds mpmath's numbers, which cannot be stored.
            return result if isinstance(result := prove(), Verdict) else None

        may_be_matrices = self.policy.says("not numbers", relation)
        # The survey is seeded, so it follows from the problem.
        question = unrefuted.problem.frozen(), frozenset(context.declared), may_be_matrices
        try:
            with suppress(Exception):  # sympy fails in many ways, and each only means no proof
                return self.recall(question, proved_verdict) or prove()
        except OutOfTime:
            if unrefuted.verdict.outcome == "unchecked":
                raise
        return unrefuted.verdict
