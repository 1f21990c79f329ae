"""What has the form of a definition, and yet can be wrong."""

from contextlib import suppress

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Assumption, Claim, subject
from rectoverso.algebra.claims.scope import Scope
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.resolver import draft, resolve
from rectoverso.algebra.syntax.expressions import Compare, Expr
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.syntax.statements import Statement
from rectoverso.algebra.theories.matrices.notation import SureMisfit


@extension.claiming()
def _with_definitions(scope: Scope, claims: list[Claim]) -> list[Claim]:
    return [_revised(scope, claim) if claim.role == "definition" else claim for claim in claims]


def _revised(scope: Scope, claim: Claim) -> Claim:
    left, _, right = claim.link
    if left[0] in "HJ𝐇𝐉" and left[1:3] == ["_", "{"] and left[4] == "}":
        is_defined = left[3] in scope.given_subjects | scope.defined_before(claim.line)
        return claim._replace(role="claim") if is_defined else claim
    if not {"^", r"\det", r"\tr"}.isdisjoint(right) and _is_misshapen(scope, claim):
        return claim._replace(role="claim", states=lambda reader: _with_itself(reader, right))
    return claim


def _with_itself(reader: Reader, side: list[str]) -> Expr:
    value = reader.read(side)
    return Compare("=", value, value)


def _is_misshapen(scope: Scope, claim: Claim) -> bool:
    """As β = (XXᵀ)⁻¹Xᵀy is, for an X of n rows and p columns."""
    stated = (*scope.outline.given, *(line.statement for line in scope.outline.question))
    if not any(_declares_a_shape(statement) for statement in stated):
        return False
    context = Context()
    assumed = (a.statement for a in claim.assumptions() if isinstance(a, Assumption))
    with suppress(Declined):
        for statement in (*scope.outline.given, *assumed):
            if _declares_a_shape(statement) or subject(statement) in set("nmpd"):
                context.assume(statement)
        reader = context.reader(list(claim.chain))
        goal = resolve(draft(_with_itself(reader, claim.link.right), reader.notation, context))
        return isinstance(goal.pairs[0][0], SureMisfit) and not goal.doubts
    return False


def _declares_a_shape(statement: Statement) -> bool:
    return [sign.text for sign in statement.signs] == ["∈"] and not {"×", ","}.isdisjoint(
        statement.sides[1]
    )
