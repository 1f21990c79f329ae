"""When a counterexample accuses a card, and when it only shows that no identity was meant.

Most equalities in notes are definitions, equations or laws of some model. No word of the card is
read here: a relation is accused on what it computes, or on being one edit away from an identity.
"""

from collections.abc import Callable
from typing import NamedTuple

from rectoverso.algebra import extension
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.findings import Reason
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.evidence import Evidence
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.lexemes import plain

_MAX_STRAY_NAMES = 2
"""One edit brings no more names to a side."""
_MAX_NODES_BY_DEFAULT = 48
"""Of a relation that only the search for an edit could accuse, which is slow."""


class Accusation(NamedTuple):
    reason: Reason
    stated: Expr
    repair: Expr | None = None
    needs_verify: bool = False
    """Whether the grounds are too slight to warn an author who did not ask."""


def is_plainly_offered(claim: Claim, stated: Expr, drafted: Goal) -> bool:
    """Whether the default check tests a relation: a slip leaves the same names on both sides."""
    if drafted.doubts:
        return False
    left, right = drafted.pairs[0]
    if claim.standing == "asked" or ex.contains(left, ex.Primitive):
        return True
    nodes = ex.walk(left, right)
    if not any(node.is_abstract or type(node) is ex.Call for node in nodes) and not (
        ex.contains(left, ex.Item) and ex.contains(left, ex.Binder)
    ):
        return right.free <= left.free.union(*(fact.free for fact in drafted.conditions))
    subjects = (
        f.args[0]
        for f in drafted.conditions
        if f.is_law or (f.name == "=" and f.args[0].is_abstract)
    )
    if left.free & ex.free(*subjects):
        return True
    kinds = [
        {
            getattr(node, "key", "")
            for node in ex.walk(side)
            if node.is_abstract or isinstance(node, ex.Call)
        }
        for side in (left, right)
    ]
    is_nested = left.free <= right.free or right.free <= left.free
    is_short = len(ex.walk(stated)) <= _MAX_NODES_BY_DEFAULT
    return is_nested and is_short and kinds[0] == kinds[1]


def accusation(
    claim: Claim,
    stated: Expr,
    drafted: Goal,
    evidence: Evidence,
    nearest_identity: Callable[..., Expr | None],
    at_a_glance: bool,
) -> Accusation | None:
    """The grounds for calling a relation that fails a mistake, if there are any."""
    goal, (left, right) = evidence.goal, drafted.pairs[0]
    is_equality = drafted.sign in "=≈∼→"
    if not goal.sorts:
        is_bare = _is_bare_number(left) and _is_bare_number(right)
        if is_bare and claim.standing != "asked" and (is_equality or stated.free):
            return None  # as a contradiction is, or another value for a name
        is_arithmetic = not any(node.is_operator for node in ex.walk(*goal.sides))
        return Accusation("false-arithmetic" if is_arithmetic else "wrong-result", stated)
    if drafted.sign == "≠" and evidence.holds_in_a_region:
        return None  # it says that the sides differ in general
    if claim.standing == "link" and claim.chain[:1] == (["0"],):
        return None  # a chain that starts from 0 is an equation, whose sides may be scaled
    for sort in goal.sorts.values():
        if rule := extension.accusing.for_class(type(sort)):
            return rule(claim, stated, evidence, nearest_identity)  # type: ignore[no-any-return]
    on_left, on_right = evidence.dependence()
    is_slight = evidence.holds_in_a_region or not is_equality
    is_opaque = any(goal.sorts[name].is_opaque for name in on_left | on_right)
    if reason := _grounds(claim, stated, drafted, evidence, on_left, on_right, is_opaque):
        has_capital = any(plain(name)[0].isupper() for name in stated.free - goal.declared)
        is_weak = reason == "counterexample" or (reason == "broken-chain" and has_capital)
        if at_a_glance and (is_slight or not is_weak):
            return Accusation(reason, stated, None, is_slight)
        repair = nearest_identity()
        return Accusation(reason, stated, repair, is_slight or (is_weak and not repair))
    stray = on_left ^ on_right
    if is_opaque:  # a space or a matrix hides which names a side depends on
        stray |= min(left.free - right.free, right.free - left.free, key=len)
    is_slight |= bool(stray) or len(ex.walk(stated)) > _MAX_NODES_BY_DEFAULT
    is_general = (is_equality or stray <= goal.declared) and len(stray) <= _MAX_STRAY_NAMES
    if is_general and not (at_a_glance and is_slight) and (repair := nearest_identity()):
        return Accusation("near-identity", stated, repair, is_slight)
    return None


def _grounds(
    claim: Claim,
    stated: Expr,
    drafted: Goal,
    evidence: Evidence,
    on_left: set[str],
    on_right: set[str],
    is_opaque: bool,
) -> Reason | None:
    """Why the relation must be meant for all values, whether or not an edit mends it."""
    goal, (left, right) = evidence.goal, drafted.pairs[0]
    indices = {node.name for node in ex.find(ex.Binder, left)}
    brings_names = bool(on_right - on_left - ex.free(*(a for a, _ in goal.pairs)) - indices)
    is_determined = not any(goal.sorts[name].is_opaque for name in on_left - on_right)
    if claim.standing == "restated" or (brings_names and not goal.compared):
        return None
    if claim.standing == "asked" and (not is_opaque or (claim.pose and is_determined)):
        return "wrong-result"
    is_balanced = on_left == on_right
    if is_opaque:
        if is_balanced and _derives_a_compound(goal):
            return "wrong-result"
        # A property of some variables relates two means, or needs a function, as Jensen's does.
        count = sum(node.is_abstract for node in ex.walk(left, right))
        is_rule = count > 2 if drafted.sign == "=" else count > 1 and left.free == right.free
        is_plain = not any(map(ex.is_function, goal.sorts)) and claim.standing != "link"
        return "counterexample" if is_balanced and is_rule and is_plain else None
    is_worked_out = any(node.is_operator for node in ex.walk(left, right))
    is_defined = isinstance(stated.args[0], ex.Call) and stated.args[0] != left
    if goal.compared or ((is_worked_out or is_defined) and (is_balanced or (on_right and on_left))):
        return "wrong-result"
    if is_balanced and claim.standing == "link":
        return "broken-chain"
    if not on_left and not on_right:
        return "wrong-result"
    is_declared = on_left | on_right <= goal.declared
    if (
        drafted.sign == "="
    ):  # an equation has few solutions, and seldom several unknowns on each side
        is_general = evidence.holds_in_a_region or (
            is_balanced and (len(on_left) > 1 or is_declared)
        )
    else:
        is_general = is_balanced or is_declared
    return "counterexample" if is_general and not _is_linear(stated) else None


def _derives_a_compound(goal: Goal) -> bool:
    """Whether it is a rule such as (uv)′ = …, which is claimed of all functions."""
    left = goal.pairs[0][0]
    is_compound = isinstance(left, ex.Derivative) and not isinstance(left.body, ex.Derivative)
    return is_compound and any(ex.contains(part, ex.Call) for part in left.args[0].args)


def _is_bare_number(side: Expr) -> bool:
    size = side.term if isinstance(side, ex.Neg) else side
    return isinstance(size, ex.Number) or size == ex.INFINITY


def _is_linear(stated: Expr) -> bool:
    return all(
        isinstance(node, ex.Compare | ex.Add | ex.Neg | ex.Symbol)
        or not node.free
        or (isinstance(node, ex.Mul) and sum(bool(arg.free) for arg in node.args) == 1)
        for node in ex.walk(stated)
    )
