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
from rectoverso.algebra.resolve.sorts import INTEGER
from rectoverso.algebra.sampling.evidence import Evidence, is_telling
from rectoverso.algebra.sampling.trials import Result
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr
from rectoverso.algebra.syntax.lexemes import plain

EQUALITIES = "=≈≡∼→∝"
_MAX_STEPS_FOR_A_HINT = 150_000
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
    if claim.standing == "asked" or ex.contains(left, ex.Primitive, ex.Prime):
        return True
    unwritten = {_rests_on_the_unwritten(left), _rests_on_the_unwritten(right)}
    is_over_data = ex.contains(left, ex.Item) and ex.contains(left, ex.Binder)
    if not is_over_data and not any(unwritten):
        identities = (n for n in ex.find(ex.Named, right) if n.name in ("I", "𝐈", "I_", "𝐈_"))
        return right.free <= ex.free(left, *identities, *drafted.conditions)
    facts = (f for f in drafted.conditions if f.is_law or (f.name == "=" and f.args[0].is_abstract))
    if left.free & ex.free(*(fact.args[0] for fact in facts)):
        return True
    is_nested = left.free <= right.free or right.free <= left.free
    return len(unwritten) == 1 and is_nested and stated.size <= _MAX_NODES_BY_DEFAULT


def _rests_on_the_unwritten(side: Expr) -> bool:
    return ex.has_abstract(side) or ex.Call in map(type, ex.find(ex.Call, side))


def accusation(
    claim: Claim,
    stated: Expr,
    drafted: Goal,
    evidence: Evidence,
    nearest_identity: Callable[..., Expr | None],
    at_a_glance: bool,
) -> Accusation | None:
    """The grounds for calling a relation that fails a mistake, if there are any."""
    goal = evidence.goal
    if not goal.sorts:
        return _on_numbers(claim, stated, drafted, goal)
    if drafted.sign == "≠":
        return None  # it says that the sides differ in general, or for other objects than numbers
    for sort in goal.sorts.values():
        if rule := extension.accusing.for_class(type(sort)):
            found: Accusation | None = rule(claim, stated, evidence, nearest_identity)
            return found
    if claim.standing == "link" and claim.chain[:1] == (["0"],):
        return None  # a chain that starts from 0 is an equation, whose sides may be scaled
    if _is_a_word(stated):
        return None
    failure = _Failure(claim, stated, drafted, evidence)
    # An answer that fails for ordinary values rests on no tacit condition, such as x > 0.
    is_wrong = claim.states and all(trial.result is Result.FAILS for trial in evidence.trials[:2])
    holds_somewhere = evidence.holds_in_a_region and not is_wrong
    # An inequality comes with conditions, unless it is the wrong way round for all values.
    holding = [trial for trial in evidence.having(Result.HOLDS) if is_telling(goal, trial)]
    is_reversed = drafted.sign not in EQUALITIES and not holding
    is_slight = holds_somewhere or not (drafted.sign in EQUALITIES or is_reversed)
    if reason := failure.grounds():
        is_weak = failure.needs_an_edit(reason)
        if at_a_glance and (is_slight or not is_weak):
            return Accusation(reason, stated, None, is_slight)
        repair = nearest_identity() if is_weak or evidence.steps < _MAX_STEPS_FOR_A_HINT else None
        return Accusation(reason, stated, repair, is_slight or (is_weak and not repair))
    stray = failure.stray_names()
    is_slight |= bool(stray) or stated.size > _MAX_NODES_BY_DEFAULT
    is_general = drafted.sign in EQUALITIES or stray <= goal.declared or claim.standing == "link"
    is_discrete = bool(failure.opaque) or ex.contains(stated, ex.Cases) or ex.applies(stated, "gcd")
    is_reversed &= bool(failure.opaque)
    if is_discrete and any(map(_is_bare_number, stated.args)) and not is_reversed:
        return None  # it gives the value of something that the card has in mind
    if (
        not (is_general or is_reversed)
        or len(stray) > _MAX_STRAY_NAMES
        or (at_a_glance and is_slight)
    ):
        return None
    repair = nearest_identity()
    return Accusation("near-identity", stated, repair, is_slight) if repair else None


def _on_numbers(claim: Claim, stated: Expr, drafted: Goal, goal: Goal) -> Accusation | None:
    are_bare = all(map(_is_bare_number, drafted.pairs[0]))
    if are_bare and claim.standing != "asked" and (drafted.sign in "=≈" or stated.free):
        return None  # as a contradiction is, or another value for a name
    is_arithmetic = not ex.has_operator(*goal.sides)
    return Accusation("false-arithmetic" if is_arithmetic else "wrong-result", stated)


class _Failure:
    """A relation that fails, and the names that each of its sides depends on."""

    def __init__(self, claim: Claim, stated: Expr, drafted: Goal, evidence: Evidence) -> None:
        self.claim, self.stated, self.evidence = claim, stated, evidence
        self.goal, self.sign = evidence.goal, drafted.sign
        self.left, self.right = drafted.pairs[0]
        self.on_left, self.on_right = evidence.dependence()
        self.is_balanced = self.on_left == self.on_right
        self.opaque = {n for n in self.on_left | self.on_right if self.goal.sorts[n].is_opaque}

    def stray_names(self) -> set[str]:
        stray = self.on_left ^ self.on_right
        if self.opaque:  # a space hides which names a side depends on
            left, right = self.left.free, self.right.free
            stray |= min(left - right, right - left, key=len)
        return stray

    def grounds(self) -> Reason | None:
        """Why the relation must be meant for all values, whether or not an edit mends it."""
        claim, goal = self.claim, self.goal
        indices = {node.name for node in ex.find(ex.Binder, self.left)}
        brought = self.on_right - self.on_left - ex.free(*(a for a, _ in goal.pairs)) - indices
        if claim.standing == "restated" or (brought and not goal.compared):
            return None
        is_determined = not self.opaque or (claim.states and self.opaque <= self.on_right)
        if claim.standing == "asked" and is_determined:
            return "wrong-result"
        if self.opaque:
            return self._as_a_rule()
        is_call = isinstance(self.stated.args[0], ex.Call) and self.stated.args[0] != self.left
        is_worked_out = is_call or ex.has_operator(self.left, self.right)
        is_constant = not self.on_left and not self.on_right
        if goal.compared or is_constant or (is_worked_out and self.on_left and self.on_right):
            return "wrong-result"
        if self.is_balanced and claim.standing == "link":
            return "broken-chain"
        return "counterexample" if self._is_for_all() and not _is_linear(self.stated) else None

    def _is_for_all(self) -> bool:
        is_declared = self.on_left | self.on_right <= self.goal.declared
        if self.sign != "=":
            return self.is_balanced or is_declared
        # An equation has few solutions, and seldom the same several unknowns on each side.
        # An algebraic one may yet be that of a number, or in x and y that of a curve.
        is_locus = len(self.on_left) == 1 or self.on_left == {"x", "y"}
        is_locus &= not ex.contains(self.stated, ex.Function)
        has_several = self.is_balanced and not is_locus and (len(self.on_left) > 1 or is_declared)
        is_about_integers = INTEGER in self.goal.sorts.values() and not self.is_balanced
        is_a_case = isinstance(self.stated.args[0], ex.Symbol | ex.Item) or is_about_integers
        return has_several or (self.evidence.holds_in_a_region and not is_a_case)

    def _as_a_rule(self) -> Reason | None:
        """Whether it is claimed of all functions or variables, and is no property of some."""
        first = self.goal.pairs[0][0]
        is_derivative = isinstance(first, ex.Derivative) and type(first.body) is not ex.Derivative
        if is_derivative and any(ex.contains(part, ex.Call) for part in first.args[0].args):
            return "wrong-result" if self.is_balanced else None  # as (uv)′ = … is
        # A property relates two means, or needs a function, as Jensen's inequality does.
        nodes = ex.walk(self.left, self.right)
        count = sum(node.is_abstract for node in nodes)
        is_same = self.left.free == self.right.free
        is_rule = count > 2 if self.sign in EQUALITIES else count > 1 and is_same
        # A step may use what is known of the variables, unless definitions spell that out.
        is_open = self.claim.standing == "link" and self.stated.args == (self.left, self.right)
        functions = (self.goal.sorts[name] for name in self.opaque if ex.is_function(name))
        is_plain = not is_open and all(sort.is_finite for sort in functions)
        return "counterexample" if self.is_balanced and is_rule and is_plain else None

    def needs_an_edit(self, reason: Reason) -> bool:
        """Whether the default check warns on these grounds only if an edit mends the relation."""
        names = self.stated.free - self.goal.declared
        has_capital = any(plain(name)[0].isupper() for name in names)
        if reason != "counterexample":
            # An answer that has lost a name may be for one value of it, which words give.
            is_lost = bool(self.on_left - self.on_right) and not self.goal.compared
            is_lost &= self.left == self.stated.args[0]
            is_lost &= not any(map(_may_drop_a_name, ex.walk(self.left)))
            return has_capital if reason == "broken-chain" else is_lost
        if self.opaque:  # densities and long steps belong to some model
            is_alike = self.left.free == self.right.free and self.sign == "="
            measures = {node.name for node in ex.walk(self.stated) if node.is_abstract}
            is_of_one_law = measures == {"ℙ"} and sum(map(str.isupper, self.stated.free)) == 1
            is_rule = is_alike and self.claim.standing == "first" and not is_of_one_law
            return not is_rule or bool(self.goal.caveats)
        # Indices and accents mark the quantities of a model.
        are_letters = all(len(name) == 1 and name.isalpha() for name in names)
        is_sum = ex.contains(self.stated, ex.Add, ex.Function)
        return has_capital or not (are_letters and is_sum and self.sign == "=")


def _may_drop_a_name(node: Expr) -> bool:
    return node.is_abstract or (node.is_operator and not isinstance(node, ex.Sum | ex.Product))


def _is_a_word(stated: Expr) -> bool:
    """Whether it only multiplies and inverts letters, as a relation in a group does."""
    nodes = ex.walk(*stated.args)
    kinds = ex.Symbol | ex.Mul | ex.Neg | ex.Power
    return all(isinstance(node, kinds) or node == ex.ONE for node in nodes) and all(
        power.exponent == ex.Neg(ex.ONE) for power in ex.find(ex.Power, stated)
    )


def _is_bare_number(side: Expr) -> bool:
    size = side.term if isinstance(side, ex.Neg) else side
    return isinstance(size, ex.Number) or size == ex.INFINITY


def _is_linear(stated: Expr) -> bool:
    for node in ex.walk(stated):
        varying = [arg for arg in node.args if arg.free]
        if isinstance(node, ex.Mul | ex.Div):
            if len(varying) > 1 or (isinstance(node, ex.Div) and node.denominator.free):
                return False
        elif varying and isinstance(
            node, ex.Power | ex.Function | ex.Binder | ex.Cases | ex.And | ex.Or
        ):
            return False
    return not ex.has_abstract(stated)
