"""The only maker of verdicts: from a claim, what models and sympy made of it, and the policy."""

from typing import NamedTuple

from rectoverso.algebra.accusation import Accusation
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.findings import Declined, Finding, Outcome, Place, Reason, Role
from rectoverso.algebra.proof.attempt import Proof, domain
from rectoverso.algebra.sampling.evidence import Evidence
from rectoverso.algebra.sampling.trials import Result
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.statements import is_call, is_name

_MAX_HINT = 70
_NO_CLAIM = {
    "definition": "it is a definition, or gives a value",
    "hypothesis": "it is a hypothesis",
    "equation": "it is an equation, or one of several alternatives",
}


class Inquiry(NamedTuple):
    """What was found out about a claim."""

    evidence: Evidence | None = None
    accusation: Accusation | None = None
    proof: Proof | None = None
    is_out_of_time: bool = False
    error: Exception | None = None


class _Verdict(NamedTuple):
    outcome: Outcome
    reason: Reason
    detail: str
    role: Role = "claim"
    hint: str = ""


def decide(claim: Claim | Place, inquiry: Inquiry, *, strict: bool) -> Finding:
    """A bare place stands for a formula that could not be cut into relations."""
    if inquiry.error and not isinstance(inquiry.error, Declined):
        detail = f"the checker failed on it ({inquiry.error!r}): please report this formula"
        verdict = _Verdict("unchecked", "internal-error", detail)
    elif isinstance(claim, Claim) and claim.is_marked:
        verdict = _Verdict("unchecked", "marked", r"it is marked \unchecked")
    elif isinstance(claim, Claim) and claim.role != "claim":
        verdict = _Verdict("unchecked", "no-claim", _NO_CLAIM[claim.role], claim.role)
    elif isinstance(inquiry.error, Declined):
        verdict = _Verdict("unchecked", inquiry.error.reason, str(inquiry.error))
    else:
        assert inquiry.evidence and isinstance(claim, Claim)
        if inquiry.evidence.failure:
            verdict = _on_failure(claim, inquiry.evidence, inquiry.accusation, strict)
        else:
            verdict = _on_success(inquiry.evidence, inquiry)
    outcome, reason, detail, role, hint = verdict
    if isinstance(claim, Claim) and claim.reading:
        detail = f"read as {claim.reading}; {detail}"
    return Finding(
        claim.place if isinstance(claim, Claim) else claim, role, outcome, reason, detail, hint
    )


def _on_failure(
    claim: Claim, evidence: Evidence, accusation: Accusation | None, strict: bool
) -> _Verdict:
    if evidence.goal.doubts:
        return _Verdict("unchecked", "unstated", evidence.goal.doubts[0])
    example = evidence.counterexample(is_answer=bool(claim.reading and claim.states))
    if accusation is None:
        left = claim.link.left
        role: Role = (
            "definition"
            if claim.link.sign.text == "=" and (is_name(left) or is_call(left))
            else "equation"
        )
        taken = "a definition" if role == "definition" else "an equation or a property"
        detail = f"it does not hold in general ({example}), so it is taken for {taken}"
        return _Verdict("unchecked", "no-identity", detail, role)
    if accusation.needs_verify and not strict:
        detail = f"it fails ({example}), which only verify: yes calls a mistake"
        return _Verdict("unchecked", "needs-verify", detail)
    hint = ""
    if repair := accusation.repair:
        hint = _suggestion(accusation.stated, repair, is_answer=claim.states is not None)
    elif evidence.holds_in_a_region:
        hint = "if it holds only under a condition, state that under `given:`"
    return _Verdict("refuted", accusation.reason, example, hint=hint)


def _suggestion(stated: Expr, repair: Expr, *, is_answer: bool) -> str:
    """The mended right side, or relation; of a long one, only the part that changes."""
    is_right = repair.name == stated.name and (is_answer or repair.args[:-1] == stated.args[:-1])
    old, new = (stated.args[-1], repair.args[-1]) if is_right else (stated, repair)
    whole = new
    while len(tex(new)) > _MAX_HINT and (type(old), len(old.args)) == (type(new), len(new.args)):
        changed = [(a, b) for a, b in zip(old.args, new.args, strict=True) if a != b]
        if len(changed) != 1:
            break
        old, new = changed[0]
    return f"did you mean `{tex(new)}`" + ("?" if new is whole else f" for `{tex(old)}`?")


def _on_success(evidence: Evidence, inquiry: Inquiry) -> _Verdict:
    goal, proof = evidence.goal, inquiry.proof
    if not evidence.holds:
        return _Verdict("unchecked", "no-value", _why_no_value(evidence))
    if goal.tacit:
        return _Verdict("consistent", "needs-condition", f"it holds {goal.tacit}")
    notes = ", with " + ", ".join(dict.fromkeys(goal.conventions)) if goal.conventions else ""
    if evidence.rounding:
        is_proved = evidence.is_exact and not goal.caveats
        detail = evidence.rounding + notes
        return (
            _Verdict("proved", "proof", detail)
            if is_proved
            else _Verdict("consistent", "rounded", detail)
        )
    if unmet := _unmet(evidence, proof):
        return _Verdict("consistent", "needs-condition", unmet)
    if proof:
        return _Verdict("proved", "proof", _assumptions(evidence, proof))
    count = len(evidence.having(Result.HOLDS))
    held = f"it holds in {count} models" if count > 1 else "it holds numerically"
    if inquiry.is_out_of_time:
        return _Verdict("consistent", "time", f"{held}{notes}, and time ran out on a proof")
    return _Verdict("consistent", "no-proof", f"{held}{notes}, but no proof was found")


def _why_no_value(evidence: Evidence) -> str:
    if evidence.having(Result.UNSETTLED):
        return "a sum, an integral or a limit in it did not settle on a value"
    return "in no model that was tried are both sides defined"


def _unmet(evidence: Evidence, proof: Proof | None) -> str | None:
    """Why no proof would cover all that the card says."""
    goal = evidence.goal
    if goal.caveats:
        return goal.caveats[0]
    if evidence.having(Result.DIVERGES) or (proof and not proof.covers_models):
        needed = f" ({', '.join(proof.conditions)})" if proof and proof.conditions else ""
        return f"it holds only where it converges{needed}: state that condition under `given:`"
    # An author who says “for x ≠ 0, ln x² = 2 ln x” has claimed it for negative x too.
    stated = goal.declared | ex.free(*(c for c in goal.conditions if c.name == "≠"))
    if narrowed := [tex(condition) for condition in domain(evidence) if condition.free & stated]:
        return f"it needs {', '.join(narrowed)}, which is more than is given"
    if evidence.having(Result.UNDEFINED, Result.POLE) and ex.free(*goal.sides) <= stated:
        return "it holds where both sides are defined, which is less than is given"
    return None


def _assumptions(evidence: Evidence, proof: Proof) -> str:
    """What a proof holds for, in words."""
    goal = evidence.goal
    groups: dict[str, list[str]] = {}
    for name, sort in goal.sorts.items():
        if sort.label:
            groups.setdefault(sort.label, []).append(name.removesuffix("(·)").rstrip("_"))
    ranges = " and ".join(f"{label} {', '.join(names)}" for label, names in groups.items())
    conditions = [*goal.conditions, *domain(evidence)]
    strict = [condition.args for condition in conditions if condition.name == "<"]
    implied = {ex.Compare("≤", *sides) for sides in strict}
    implied |= {
        ex.Compare("<", low, ex.Power(high, ex.TWO)) for low, high in strict if low == ex.ZERO
    }
    shown = [tex(c) for c in conditions if c.free and c not in implied]
    notes = ", ".join(dict.fromkeys([*shown, *proof.conditions, *goal.conventions]))
    text = (f"for {ranges}" if ranges else "exactly") + (f", with {notes}" if notes else "")
    is_partial = evidence.having(Result.UNDEFINED, Result.POLE)
    return text + (", where both sides are defined" if is_partial else "")
