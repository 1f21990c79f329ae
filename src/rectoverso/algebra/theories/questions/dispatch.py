"""Add to a card's claims that its answer is right."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from rectoverso.algebra import extension
from rectoverso.algebra.asking import Asking, asking
from rectoverso.algebra.asking.request import COMPUTING
from rectoverso.algebra.claims.cues import ROLES
from rectoverso.algebra.claims.roles import Claim, letters
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.lexemes import is_number
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import Link, Sign, split_list
from rectoverso.algebra.theories.congruences import ring_modulus
from rectoverso.algebra.theories.questions import (
    calculations,
    equations,
    functional,
    progressions,
    propositions,
)
from rectoverso.algebra.theories.questions.answer import lines_of, offers
from rectoverso.algebra.theories.questions.claim import with_stated
from rectoverso.algebra.theories.questions.consequences import with_consequences
from rectoverso.algebra.theories.questions.question import NotAsked, Question, require
from rectoverso.algebra.theories.questions.task import Asked, Job, Work


@extension.claiming()
def _with_answers(scope: Scope, claims: list[Claim]) -> list[Claim]:
    passages = scope.outline.passages
    if passages[-1].part == "claim":  # it says better than any word what is asked
        claims = with_stated(scope, claims)
    elif found := asking(passages):
        with suppress(NotAsked, Declined, RecursionError):
            posed = [(job.work, new) for job in _jobs(_asked(scope, found)) if (new := _posed(job))]
            for work, new in posed:
                claims = _with_claim(claims, new, work)
    has_consequences = any(map(_may_follow, claims)) and not ring_modulus(scope.outline)
    return with_consequences(scope, claims) if has_consequences else claims


def _may_follow(claim: Claim) -> bool:
    before = claim.line.before
    is_step = claim.line.part == "step" and bool(claim.line.statement.sides[0])
    return is_step or "⇒" in before or "⇔" in before or "then" in ROLES.ending(before)


def _asked(scope: Scope, found: Asking) -> Asked:
    each = [list(offers(lines_of(scope.outline, at, found.start))) for at in found.passages]
    while len(each) > 1 and not each[-1]:
        each.pop()
    earlier = [offer for some in each[:-1] for offer in some]
    return Asked(scope, Question(found.request, scope.outline), each[-1], earlier)


def _jobs(asked: Asked) -> Iterator[Job]:
    question = asked.question
    tasks = set(question.request.tasks)
    if question.modulus:
        require(tasks <= {"inverse", *COMPUTING} and question.formulas)
        return calculations.jobs(asked)
    if tasks & propositions.TASKS:
        return propositions.jobs(asked)
    if tasks == {"eigenvalues"}:
        return equations.eigenvalue_jobs(asked)
    if progressions.KINDS & question.request.marks and not functional.unknown_function(question):
        return progressions.jobs(asked)
    # “Find x if 2x = 6” and “express uₙ” name an unknown, and no task.
    names = [side for side, _ in question.operands if tasks <= COMPUTING and not question.formulas]
    is_closed = tasks <= {"primitive", *COMPUTING} and not question.formulas
    unknown = functional.unknown_function(question)
    is_general = not any(map(is_number, names[-1] if names else ()))  # uₙ, and not u₃
    if unknown and is_general and (tasks == {"solve"} or names or is_closed):
        return functional.jobs(asked, *unknown)
    if unknown and unknown[1] and len(names) == 1 and names[0][0] == unknown[0]:
        return progressions.term_jobs(asked, unknown[0], names[0])
    is_unknown = (
        bool(names)
        and is_general
        and any(
            names[-1][0] in statement.texts and statement not in question.definitions.values()
            for statement in question.relations
            if statement.signs[0].text == "="
        )
    )
    if tasks == {"solve"} or is_unknown:
        return equations.jobs(asked)
    is_unworded = tasks <= COMPUTING and not question.formulas and equations.is_one(question)
    return equations.jobs(asked, is_unworded=True) if is_unworded else calculations.jobs(asked)


def _posed(job: Job) -> Claim | None:
    work, question, line = job.work, job.work.question, job.work.lines[-1]
    link = Link([text for side in work.sides for text in side], Sign("=", job.offset), work.answer)
    claim = Claim(line.place(job.offset), line, link, assumptions=work.assumptions.copy)
    try:
        reading, stated, standing = job.check()
    except NotAsked:
        return None
    except Declined as error:
        is_named = question.request.wording == "named"
        return claim._replace(states=partial(_decline, error)) if is_named else None
    vague = sorted(question.vague & letters(*work.sides) - {*question.definitions})
    doubts = [f"what the question says of {name} is not understood" for name in vague]
    return claim._replace(
        standing=standing,
        doubts=(*doubts, *question.doubts, *work.reader.notation.doubts),
        reading=reading,
        states=partial(_state, stated, work),
        needs_verify=question.request.wording == "foreign",
    )


def _state(stated: Expr, work: Work, reader: Reader) -> Expr:
    reader.notation.facts += work.reader.notation.facts
    reader.notation.conventions += work.reader.notation.conventions
    return stated


def _decline(error: Declined, _: Reader) -> Expr:
    raise error


def _with_claim(claims: list[Claim], new: Claim, work: Work) -> list[Claim]:
    """A doubt about the question must not excuse a relation that the answer writes out in full."""
    replaced = [claim for claim in claims if not claim.states and _is_replaced(claim, work)]
    is_weak = new.doubts or new.standing != "asked"
    is_written = any(claim.role == "claim" and claim.line.statement.sides[0] for claim in replaced)
    request = work.question.request
    if is_weak and is_written and not request.is_framed and "solve" not in request.tasks:
        return claims
    if COMPUTING.issuperset(request.tasks) and any(c.link[::2] == new.link[::2] for c in replaced):
        new = new._replace(reading="")  # it is read as it is written
    # That |x| = x is to be solved says that it is no identity, however often it holds.
    spent = work.question.spent
    kept = (claim for claim in claims if claim not in replaced)
    return [c._replace(role="equation") if c.line.statement in spent else c for c in kept] + [new]


def _is_replaced(claim: Claim, work: Work) -> bool:
    """The sign after an answer's label claims nothing of its own, nor do those of a solution."""
    statement = claim.line.statement
    is_first = not statement.signs or claim.link.sign is statement.signs[0]
    if any(claim.line[:3] == line[:3] for line in work.lines):
        label = statement.sides[0]
        # The first side of 1 + tan²x = 1/cos²x is a form of the answer, and no label.
        is_worked = split_list(label, "+", "-")[1:] or (label and not letters(label))
        is_a_form = statement.signs and label not in work.sides and is_worked
        return (is_first and not is_a_form) or claim.role != "claim" or "∨" in statement.texts
    # After “differentiate x²”, “= 2x” does not go on with x².
    is_computed = COMPUTING.issuperset(work.question.request.tasks)
    return is_first and not statement.sides[0] and claim.standing == "first" and not is_computed
