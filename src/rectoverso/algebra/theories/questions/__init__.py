"""Answers, checked against their questions.

`asking` has found what the words ask for. Here `question` and `answer` say which formula plays
which part, and a task states what must hold of the two: one of the `calculations`, `equations`,
`functional` or `progressions`. `posing` claims it, as `claim` and `consequences` do theirs.

Each is imported by the first card that needs it, since most cards need none.
"""

from rectoverso.algebra import extension
from rectoverso.algebra.asking import asking
from rectoverso.algebra.claims.cues import ROLES
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.claims.scope import Scope


@extension.posing()
def _with_answers(scope: Scope, claims: list[Claim]) -> list[Claim]:
    passages = scope.outline.passages
    if passages[-1].part == "claim":  # it says better than any word what is asked
        from rectoverso.algebra.theories.questions.claim import with_stated

        claims = with_stated(scope, claims)
    elif found := asking(passages):
        from rectoverso.algebra.theories.questions.posing import with_answer

        claims = with_answer(scope, found, claims)
    if any(map(_may_follow, claims)):
        from rectoverso.algebra.theories.questions.consequences import with_consequences

        claims = with_consequences(scope, claims)
    return claims


def _may_follow(claim: Claim) -> bool:
    before = claim.line.before
    is_step = claim.line.part == "step" and bool(claim.line.statement.sides[0])
    return is_step or "⇒" in before or "⇔" in before or "then" in ROLES.ending(before)
