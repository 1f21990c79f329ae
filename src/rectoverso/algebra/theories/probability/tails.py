"""Sums and integrals of a tail such as ℙ(X > t), which on a finite space is a step function."""

import math
from collections.abc import Iterator
from typing import Any

from rectoverso.algebra.extension import evaluation
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.resolve.sorts import INTEGER
from rectoverso.algebra.sampling import numerics
from rectoverso.algebra.sampling.arithmetic import Unsettled, as_real
from rectoverso.algebra.sampling.evaluator import Compiled, Evaluator, Model, remembering, total
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ZERO, Compare, Expr, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.probability.notation import SPACE, Moment, random_names

_MAX_TERMS = 400


class Tail(ex.Ranged):
    is_abstract = True


class TailSum(Tail):
    template = ex.Sum.template


class TailIntegral(Tail):
    template = ex.Integral.template


def is_tail(node: Expr) -> bool:
    """Whether its variable bounds a random one, and never is a value of one."""
    if not isinstance(node, ex.Binder):
        return False
    signs = {t.name for t in ex.find(Compare, *ex.find(Moment, node)) if node.name in t.free}
    return bool(signs) and signs <= {"<", "≤"}


def as_tail(node: Expr) -> Tail:
    return (TailSum if isinstance(node, ex.Sum) else TailIntegral)(node.name, *node.args[:3])


def _thresholds(node: Tail) -> Iterator[Expr]:
    """The values of its variable at which the body may jump."""
    inner = {binder.name for binder in ex.find(ex.Binder, node.body)}
    for test in (test for test in ex.find(Compare, node.body) if node.name in test.free):
        other, own = sorted(test.args, key=lambda side: node.name in side.free)
        if own not in (Symbol(node.name), ex.Neg(Symbol(node.name))) or other.free & (
            inner | {node.name}
        ):
            raise Declined(f"where {tex(test)} starts to hold is not understood")
        yield ex.Neg(other) if isinstance(own, ex.Neg) else other


@evaluation(Tail)
def _by_steps(
    evaluator: Evaluator, node: Tail, body: Compiled, low: Compiled, high: Compiled
) -> Compiled:
    over, arithmetic = evaluator.bind(node, body), evaluator.arithmetic
    thresholds = list(map(evaluator.compile, _thresholds(node)))

    def value(model: Model) -> Any:
        f, outcomes = over(model), model[SPACE.name].outcomes
        jumps = [as_real(at(model | outcome)) for at in thresholds for _, outcome in outcomes]
        ends = [as_real(low(model)), as_real(high(model))]
        for side, direction in enumerate((-1, 1)):
            if ends[side] == direction * math.inf:  # past the last jump, nothing may be left
                finite = [x for x in (*jumps, *ends) if abs(x) != math.inf]
                ends[side] = direction * (int(max(direction * x for x in finite)) + 1)
                if not all(evaluator.are_equal(f(ends[side] + direction * k), 0) for k in (1, 2)):
                    raise Unsettled
        if isinstance(node, TailIntegral):
            return numerics.integral(f, ends[0], ends[1], jumps, arithmetic)
        first, last = map(evaluator.index, ends)
        if not -1 <= last - first < _MAX_TERMS:
            raise Unsettled
        return total(list(map(f, range(first, last + 1))))

    return remembering(node.free, value)


def with_usual_values(goal: Goal) -> Goal:
    """A tail from 0 is that of a variable that is not negative; one that is summed, of a count."""
    tails, names = ex.find(Tail, *goal.sides), sorted(random_names(goal))
    is_two_sided = any(
        ex.contains(part, ex.Neg) for t in tails for part in (t.low, *_thresholds(t))
    )
    if goal.sign != "=" or is_two_sided or not tails:
        return goal
    usual = goal.by_convention(*(ex.compare(Symbol(name), "≥", ZERO) for name in names))
    if any(isinstance(tail, TailSum) for tail in tails):
        counts = {name: INTEGER for name in names if name not in goal.sorts}
        usual = usual.with_sorts(counts).noting(*(f"{name} whole" for name in counts))
    return usual.noting(*(tex(fact) for fact in usual.conditions if fact not in goal.conditions))
