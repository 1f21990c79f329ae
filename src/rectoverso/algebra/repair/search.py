"""The search among edits, within a budget of steps."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain

from rectoverso.algebra.extension import editing
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.repair.edits import OTHER_SIGNS, letter_edits, node_edits
from rectoverso.algebra.repair.fitting import fitted_edits
from rectoverso.algebra.repair.forms import is_trivial
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.resolver import resolve
from rectoverso.algebra.sampling.evidence import Evidence, gather
from rectoverso.algebra.sampling.trials import Result, Tester
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr

BUDGETS = {True: 900_000, False: 60_000}
"""The steps that one search may take, under `verify: yes` and by default."""
_STEPS_PER_NODE = 25
"""What it costs to resolve an edited relation."""


def nearest(
    stated: Expr,
    evidence: Evidence,
    draft: Callable[[Expr], Goal],
    budget: int,
    chosen: Iterable[Expr] | None = None,
    *,
    is_posed: bool = False,
) -> Expr | None:
    """The statement after the edit, if one makes it hold without making it trivial.

    A theory whose products do not commute gives its `chosen` edits, less the trivial ones.
    """
    edits: Iterable[Expr] = chosen or chain(
        fitted_edits(stated, draft), node_edits(stated), letter_edits(stated)
    )
    if stated.name in OTHER_SIGNS:  # many an edit makes an inequality true
        edits = [edit for rule in editing[ex.Compare] for edit in rule(stated)]
    if is_posed:  # only the answer may be mended, and not the question
        edits = (edit for edit in edits if edit.args[:-1] == stated.args[:-1])
    assert evidence.failure
    as_stated = Tester(evidence.goal)
    if as_stated.is_fitted:  # each edit would need new models, which are dear
        return None
    region, model, *_, mismatch = evidence.failure
    # Where floats cannot see the failure, they cannot see it mended either.
    is_seen = as_stated.trial(region, model, quickly=True).result is Result.FAILS
    promising = {Result.HOLDS} if is_seen else {Result.HOLDS, Result.UNSETTLED}
    fallback = None
    for edited in edits:
        if (budget := budget - _STEPS_PER_NODE * edited.size) < 0:
            break
        with suppress(Declined):
            drafted = draft(edited)
            tester = Tester(goal := resolve(drafted))
            old = evidence.goal.sorts
            if any(n in old and old[n].is_opaque != s.is_opaque for n, s in goal.sorts.items()):
                continue  # a matrix has become a number
            if goal.doubts and not mismatch:  # a mismatch is found before any doubt is
                continue  # the edit brought it, as when a variable leaves its mean
            if goal.sorts.items() <= evidence.goal.sorts.items() and goal.sign != "≈":
                result = tester.trial(region, model, quickly=True).result
                budget -= tester.steps
                if result not in promising:
                    continue
            if chosen or not is_trivial(drafted):
                found = gather(goal, at_a_glance=True)
                found = gather(goal) if found.holds else found
                budget -= found.steps
                if found.holds and (goal.sign == "≈" or not found.rounding):
                    if _clumsiness(edited) <= _clumsiness(stated):
                        return edited
                    fallback = min(fallback or edited, edited, key=_clumsiness)
    return fallback


def _clumsiness(relation: Expr) -> tuple[bool, int, int]:
    """A good hint does not repeat the left side, and adds few symbols."""
    repeats = bool(relation.args[0].args) and ex.occurs(relation.args[0], relation.args[-1])
    leaves = [node for node in ex.walk(relation) if not node.args]
    return repeats, sum(type(leaf) is ex.Symbol for leaf in leaves), len(leaves)
