"""Take each claim of a card through the phases, in their order."""

import re
from collections.abc import Hashable, Iterator, Sequence, Set
from contextlib import suppress
from functools import partial
from itertools import islice

import rectoverso.algebra.theories  # noqa: F401 (their rules)
from rectoverso.algebra import extension, screening
from rectoverso.algebra.accusation import EQUALITIES, accusation, is_plainly_offered
from rectoverso.algebra.claims.collect import claims_of
from rectoverso.algebra.claims.outline import Outline, split
from rectoverso.algebra.claims.roles import Assumption, Claim, Description, letters
from rectoverso.algebra.claims.scope import Scope, descriptions
from rectoverso.algebra.decide import Inquiry, decide
from rectoverso.algebra.findings import (
    BadGiven,
    Declined,
    Examination,
    Finding,
    Passage,
    Place,
)
from rectoverso.algebra.proof.attempt import Proof, attempt
from rectoverso.algebra.repair import BUDGETS, nearest
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.resolver import draft, resolve
from rectoverso.algebra.sampling.evidence import Evidence, gather
from rectoverso.algebra.syntax.lexemes import group_end, plain
from rectoverso.algebra.syntax.statements import Statement
from rectoverso.core.memo import Memo

MAX_TIMEOUTS = 4
"""After so many on one card, no more proofs are tried."""
_SIGN = re.compile(r"[=<>]|\\(?:[lg]eq?|[lg]t|neq?|[lg]eqslant|approx|propto|sim)(?![a-zA-Z])")


class Checker:
    def __init__(
        self, passages: Sequence[Passage], given: Sequence[str], memo: Memo, *, strict: bool
    ) -> None:
        self.memo, self.strict = memo, strict
        self.given = Context()
        self.bad_givens: list[BadGiven] = []
        statements = [s for index, line in enumerate(given) for s in self._assume(index, line)]
        self.scope = Scope(Outline(passages, statements))
        self.timeouts = 0
        self._identities: dict[Statement, bool] = {}
        self._contexts: dict[Hashable, Context] = {}

    def _assume(self, index: int, line: str) -> Iterator[Statement]:
        statement = Statement()
        try:
            lines = Outline([Passage("recto", (line,), ("", ""))]).lines(0)
            described = list(descriptions(lines))
            for description in described:
                self.given.describe(*description)
            for statement in split(line):
                if statement.signs or not (statement.is_empty or described):
                    self.given.assume(statement)
                    yield statement
        except Exception as error:
            offset = statement.signs[0].offset if statement.signs else 0
            self.bad_givens.append(BadGiven(index, offset, str(_declined(error))))
            self.given.mention(statement)

    def examine(
        self, screened: Set[tuple[int, int]], *, lists_all: bool, proves: bool
    ) -> Examination:
        """`screened` holds the places of the formulas that the default check may accuse."""
        passages = self.scope.outline.passages
        read = range(len(passages)) if lists_all else {passage for passage, _ in screened}
        findings: list[Finding] = []
        try:
            claims = claims_of(self.scope, read)
        except Exception as error:
            places = (Place(at, 0, 0) for at, passage in enumerate(passages) if passage.formulas)
            claims, inquiry = [], Inquiry(error=_declined(error))
            findings += [decide(place, inquiry, strict=self.strict) for place in islice(places, 1)]
        for claim in claims:
            is_screened = claim.place[:2] in screened and claim.role == "claim"
            is_suspect = is_screened and self._is_suspect(claim)
            if lists_all or is_suspect:
                findings.append(self._finding(claim, is_suspect=is_suspect, proves=proves))
        if not lists_all:
            findings = [
                f for f in findings if f.outcome == "refuted" or f.reason == "internal-error"
            ]
        for (passage, formula), refusal in (
            self.scope.outline.unreadable.items() if lists_all else ()
        ):
            if sign := _SIGN.search(passages[passage].formulas[formula]):
                place = Place(passage, formula, sign.start())
                findings.append(decide(place, Inquiry(error=refusal), strict=self.strict))
        return Examination(tuple(sorted(findings)), tuple(self.bad_givens))

    def _is_suspect(self, claim: Claim) -> bool:
        """The default check glances at floats first, and looks closer only at what they accuse."""
        left, sign, right = claim.link
        if claim.needs_verify:
            return False
        if sign.text not in EQUALITIES and not claim.states and letters(left) != letters(right):
            return False  # it sets a bound
        is_asked = claim.states or claim.standing == "asked"
        formula = self.scope.outline.passages[claim.place.passage].formulas[claim.place.formula]
        is_alike = is_asked or screening.are_comparable(_bare(left), _bare(right), formula)
        if not (is_alike or self._has_context(claim)):
            return False
        inquiry = self._inquiry(claim, at_a_glance=True)
        if inquiry.error:
            return not isinstance(inquiry.error, Declined)
        return inquiry.accusation is not None and not inquiry.accusation.needs_verify

    def _has_context(self, claim: Claim) -> bool:
        """Whether a definition or a law may account for the letters that a side brings."""
        statements = [
            *self.scope.outline.given,
            *(line.statement for line in self.scope.outline.question),
        ]
        heads = {
            s.sides[0][0]
            for s in statements
            if s.signs and s.sides[0] and s.signs[0].text in "=≔↦∼"
        }
        return (claim.standing == "first" and "'" in claim.link.left[:2]) or not heads.isdisjoint(
            claim.link.left
        )

    def _finding(self, claim: Claim, *, is_suspect: bool, proves: bool) -> Finding:
        inquiry = self._inquiry(claim, proves=proves) if claim.role == "claim" else Inquiry()
        if claim.role == "hypothesis" and self._is_identity(claim.line.statement):
            quoted = claim._replace(role="claim", assumptions=list)
            found = self._inquiry(quoted, proves=proves)
            if not (found.evidence and found.evidence.failure):  # ⌈x⌉ = ⌊x⌋ + 1 only seemed one
                claim, inquiry = quoted, found
        if inquiry.accusation and not is_suspect:
            inquiry = inquiry._replace(accusation=inquiry.accusation._replace(needs_verify=True))
        try:
            return decide(claim, inquiry, strict=self.strict)
        except Exception as error:  # in putting the verdict into words
            return decide(claim, Inquiry(error=_declined(error)), strict=self.strict)

    def _inquiry(self, claim: Claim, *, at_a_glance: bool = False, proves: bool = False) -> Inquiry:
        if claim.is_marked:
            return Inquiry()
        try:
            if not (context := self._contexts.get(claim.assumptions)):  # a chain has but one
                context = self._contexts[claim.assumptions] = self._context(claim)
            reader = context.reader(list(claim.chain))
            stated = claim.states(reader) if claim.states else reader.statement(claim.link)
            drafting = partial(draft, notation=reader.notation, context=context)
            drafted = drafting(stated).doubting(*claim.doubts)
            if at_a_glance and not is_plainly_offered(claim, stated, drafted):
                return Inquiry()
            evidence = gather(resolve(drafted), at_a_glance=at_a_glance)
            if not evidence.failure:
                return self._with_proof(evidence) if proves else Inquiry(evidence)
            if other := _other_reading(drafted, claim, at_a_glance):
                return self._with_proof(other) if proves else Inquiry(other)
            if evidence.goal.doubts:
                return Inquiry(evidence)
            budget, is_posed = BUDGETS[self.strict], claim.states is not None
            search = partial(nearest, stated, evidence, drafting, budget, is_posed=is_posed)
            return Inquiry(
                evidence, accusation(claim, stated, drafted, evidence, search, at_a_glance)
            )
        except Exception as error:
            return Inquiry(error=_declined(error))

    def _with_proof(self, evidence: Evidence) -> Inquiry:
        goal = evidence.goal
        if evidence.is_exact:
            return Inquiry(evidence, proof=Proof())
        if not evidence.holds or evidence.rounding or goal.tacit or goal.caveats:
            return Inquiry(evidence)
        if self.timeouts < MAX_TIMEOUTS:
            with suppress(TimeoutError):  # the models are seeded, so they follow from the goal
                return Inquiry(
                    evidence, proof=self.memo.recall(goal.key, partial(attempt, evidence))
                )
        self.timeouts += 1
        return Inquiry(evidence, is_out_of_time=True)

    def _context(self, claim: Claim) -> Context:
        assumptions = claim.assumptions()
        context = self.given.copy() if assumptions else self.given
        for assumption in assumptions:
            if isinstance(assumption, Description):
                with suppress(Declined):
                    context.describe(*assumption)
            elif assumption.is_definition or not self._is_identity(assumption.statement):
                _adopt(assumption, context)
        context.drop_opposites()
        return context

    def _is_identity(self, statement: Statement) -> bool:
        """A true identity that a question quotes constrains nothing, and is worth a verdict."""
        if statement not in self._identities:
            self._identities[statement] = False
            with suppress(Exception):  # it then stays a hypothesis, which accuses nothing
                reader = self.given.reader(statement.sides)
                stated = map(reader.statement, statement.links)
                goals = (resolve(draft(link, reader.notation, self.given)) for link in stated)
                self._identities[statement] = {sign.text for sign in statement.signs} == {
                    "="
                } and all(gather(goal, at_a_glance=True).holds for goal in goals)
        return self._identities[statement]


def _bare(side: list[str]) -> list[str]:
    """The lexemes as the raw text shows them: without styles, braces or what is in subscripts."""
    bare: list[str] = []
    at = 0
    while "_" in side[at:]:
        mark = side.index("_", at) + 1
        bare += side[at:mark]
        at = group_end(side, mark) if side[mark : mark + 1] == ["{"] else mark
    return [plain(text) for text in bare + side[at:] if text not in "{}"]


def _adopt(assumption: Assumption, context: Context) -> None:
    statement, is_usable, is_definition = assumption
    if is_usable:
        with suppress(Declined):
            context.assume(statement, first_only=is_definition)
            return
    context.mention(statement, only_subject=is_definition)


def _other_reading(drafted: Goal, claim: Claim, at_a_glance: bool) -> Evidence | None:
    """A relation stands if any of its readings does."""
    for reading in (goal for rule in extension.rereading for goal in rule(drafted, claim)):
        with suppress(Declined):
            if (evidence := gather(resolve(reading), at_a_glance=at_a_glance)).holds:
                return evidence
    return None


def _declined(error: Exception) -> Exception:
    if isinstance(error, RecursionError):
        return Declined("it is nested too deeply, or its definitions are circular", "limit")
    return error
