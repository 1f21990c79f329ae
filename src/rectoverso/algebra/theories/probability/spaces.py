"""Variables without a distribution, on a small finite space with random whole weights."""

from collections.abc import Iterator
from itertools import combinations, product
from math import prod
from typing import Any

from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.extension import Stage, evaluation, rereading, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal, Sort
from rectoverso.algebra.resolve.sorts import REAL
from rectoverso.algebra.sampling.arithmetic import Arithmetic, Undefined, Value, show
from rectoverso.algebra.sampling.evaluator import (
    Compiled,
    Evaluator,
    Model,
    computed,
    remembering,
    total,
)
from rectoverso.algebra.sampling.models import Draw
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Constant, Expr, Holds, Named, Symbol
from rectoverso.algebra.theories.probability.notation import (
    CONDITIONS,
    Covariance,
    Density,
    Given,
    Independent,
    Moment,
    Outer,
    random_names,
)

SPACE = Symbol("Ω")
MAX_VARIABLES = 7


class Average(Named):
    """A body, an event, the space, and variables to condition on. It binds the random names."""

    is_operator = True

    def _find_free(self) -> frozenset[str]:
        return (ex.free(*self.args[:2]) - set(self.name.split())) | ex.free(*self.args[2:])


class Variable(Named):
    """A random name, with its sort and then those that its weights depend on."""


class Event(Sort):
    def candidates(self, draw: Draw) -> Iterator[Any]:
        return iter((0.0, 1.0))


class ValueOf(Sort):
    """One of the values of the named variable."""

    label = "random"

    def candidates(self, draw: Draw) -> Iterator[Any]:
        values = draw.model[SPACE.name].values[self.name]
        return iter(draw.random.sample(values, len(values)))


class Space(Value):
    def __init__(self, values: dict[str, list[Any]], outcomes: list[tuple[Any, Model]]) -> None:
        self.values, self.outcomes = values, outcomes

    def converted(self, arithmetic: Arithmetic) -> "Space":
        if arithmetic.is_quick:
            return self
        values = {name: list(map(arithmetic.convert, own)) for name, own in self.values.items()}

        def at(outcome: Model) -> Model:
            return {name: values[name][self.values[name].index(v)] for name, v in outcome.items()}

        return Space(values, [(arithmetic.convert(weight), at(o)) for weight, o in self.outcomes])

    def __str__(self) -> str:
        if len(self.outcomes) > 9:
            return f"a space of {len(self.outcomes)} outcomes"
        whole = sum(weight for weight, _ in self.outcomes)
        chances = (
            f"({', '.join(map(show, outcome.values()))}): {show(weight / whole, 3)}"
            for weight, outcome in self.outcomes
        )
        return f"the law of ({', '.join(self.values)}) with {', '.join(chances)}"


class FiniteSpace(Sort):
    """Its `Variable`s in order, then the conditions that each outcome must meet."""

    is_opaque = True

    def _find_free(self) -> frozenset[str]:
        return super()._find_free() - {variable.name for variable in ex.find(Variable, self)}

    def candidates(self, draw: Draw) -> Iterator[Any]:
        variables = [arg for arg in self.args if isinstance(arg, Variable)]
        conditions = self.args[len(variables) :]
        size = 3 if len(variables) < 4 else 2
        for _ in range(4):
            values = {v.name: _values(draw, v, conditions, size) for v in variables}
            outcomes = [dict(zip(values, row, strict=True)) for row in product(*values.values())]
            tests = [draw.evaluator.compile(condition) for condition in conditions]
            weighted = zip(_weights(draw, variables, outcomes), outcomes, strict=True)
            if kept := [(w, o) for w, o in weighted if all(test(draw.model | o) for test in tests)]:
                yield Space(values, kept)


def _values(draw: Draw, variable: Variable, conditions: tuple[Expr, ...], size: int) -> list[Any]:
    sort, name = variable.args[0], variable.name
    assert isinstance(sort, Sort)
    own = [draw.evaluator.compile(c) for c in conditions if c.free <= {name, *draw.model}]
    values: list[Any] = []
    for _ in range(size):
        for value in sort.candidates(draw):
            if value not in values and all(test(draw.model | {name: value}) for test in own):
                values.append(value)
                break
    return values


def _weights(draw: Draw, variables: list[Variable], outcomes: list[Model]) -> list[float]:
    """A product of conditional tables whose rows have one sum, so that independence is exact."""
    rows: dict[tuple[Any, ...], dict[Any, int]] = {}

    def weight(variable: Variable, outcome: Model) -> int:
        key = variable.name, *(outcome[parent.name] for parent in variable.args[1:])
        if key not in rows:
            values = list(dict.fromkeys(other[variable.name] for other in outcomes))
            whole = 13 if draw.region.is_generic else 2 * len(values)
            cuts = [0, *sorted(draw.random.sample(range(1, whole), len(values) - 1)), whole]
            rows[key] = {value: cuts[at + 1] - cuts[at] for at, value in enumerate(values)}
        return rows[key][outcome[variable.name]]

    return [float(prod(weight(v, outcome) for v in variables)) for outcome in outcomes]


@rewriting((Stage.MODELS, Moment))
def _on_a_finite_space(goal: Goal) -> Goal:
    moments = ex.find(Moment, *goal.sides, *goal.conditions)
    if not ex.find(Moment, *goal.sides):
        return goal
    random = random_names(goal)
    if any(
        ex.is_function(name) and name[0].isupper() and "_" in name for name in ex.free(*moments)
    ):
        raise Declined("families of random variables are not understood")
    if any(not moment.free & random for moment in moments):
        goal = goal.doubting("it is not clear which symbols are random")
    for node in ex.find(ex.Binder, *goal.sides):
        is_calculus = not isinstance(node, ex.Sum | ex.Product) or ex.INFINITY in node.args
        if is_calculus and any(
            node.name in test.free for m in ex.find(Moment, node) for test in ex.find(Compare, m)
        ):
            raise Declined("this needs the distribution of its variables", "unstated")
    if len(random) > MAX_VARIABLES:
        raise Declined("it has too many random variables", "limit")
    facts = ex.find(Independent, *goal.conditions)
    events = {node.args[0].name for node in ex.find(Holds, *moments)}
    sorts = {name: Event() if name in events else goal.sorts.get(name, REAL) for name in random}
    pointwise = [
        c
        for c in goal.conditions
        if c.free & random and c not in facts and not ex.contains(c, Moment)
    ]
    usable = [
        c
        for c in pointwise
        if isinstance(c, (*CONDITIONS, ex.IsInteger))
        and c.name != "="
        and not ex.contains(c, ex.Call)
    ]
    space = FiniteSpace(*_network(sorts, facts), *usable)
    values: dict[str, Sort] = {name: ValueOf(SPACE, name=name) for name in random}
    for test in ex.find(Compare, *moments):
        variable, value = test.args
        if test.name in "=≠" and variable.name in random and type(value) is Symbol:
            values.setdefault(value.name, ValueOf(SPACE, name=variable.name))

    def rule(node: Expr) -> Expr:
        if not isinstance(node, Moment):
            return node
        body = ex.indicator(node.body) if isinstance(node, Density) else node.body
        event = ex.all_of(*(part for part in node.given.args if isinstance(part, CONDITIONS)))
        known = (part for part in node.given.args if not isinstance(part, CONDITIONS))
        return Average(" ".join(sorted(random)), body, event, SPACE, *known)

    if ex.find(Density, *moments):
        goal = goal.unprovable("it holds on every finite space that was tried")
    goal = goal.without(*facts).map(lambda node: ex.rewrite(node, rule))
    goal = goal.noting(*(fact.shown() for fact in facts))
    return goal.with_sorts(values | {SPACE.name: space})


def _network(sorts: dict[str, Sort], facts: list[Independent]) -> Iterator[Variable]:
    """Each variable depends on those before it, but for those that it is independent of."""
    conditioned = ex.free(*(fact.args[2] for fact in facts))
    apart = ex.free(*(side for fact in facts for side in fact.args[:2]))
    free_standing = ex.free(*(fact for fact in facts if not fact.args[2].args))
    order = sorted(
        sorts, key=lambda n: (n not in free_standing, n not in conditioned, n not in apart, n)
    )
    for position, name in enumerate(order):
        parents = (
            Constant(other)
            for other in order[:position]
            if not any(ex.free(*fact.args[:2]) == {name, other} for fact in facts)
        )
        yield Variable(name, sorts[name], *parents)


@evaluation(Average)
def _average(
    evaluator: Evaluator,
    node: Expr,
    body: Compiled,
    event: Compiled,
    space: Compiled,
    *known: Compiled,
) -> Compiled:
    cost = len(ex.walk(node))

    def average(model: Model) -> Any:
        observed = [variable(model) for variable in known]
        terms, weights = [], []
        for weight, outcome in space(model).outcomes:
            evaluator.spend(cost // 4 + 1)
            inner = model | outcome
            pairs = zip(known, observed, strict=True)
            if all(evaluator.are_equal(v(inner), seen) for v, seen in pairs) and event(inner):
                terms.append(body(inner) * weight)
                weights.append(weight)
        if not weights:
            raise ZeroDivisionError  # as the definition of a conditional probability does
        return total(terms) / sum(weights)

    return remembering(node.free, average)


@computed(Outer)
def _outer(evaluator: Evaluator, left: Any, right: Any) -> Any:
    if isinstance(right, Value) and not hasattr(right, "transposed"):
        raise Undefined
    return left * (right.transposed() if isinstance(right, Value) else right)  # type: ignore[attr-defined]


@rereading()
def _with_tacit_hypotheses(goal: Goal, _: Claim) -> Iterator[Goal]:
    if not ex.find(Moment, *goal.sides) or ex.find(Independent, *goal.conditions):
        return
    names = [Symbol(name) for name in sorted(random_names(goal))]
    listed, pairs = " and ".join(name.name for name in names), list(combinations(names, 2))
    # A relation that spells out a covariance or a conditioning does not take it to vanish.
    moments, (left, right) = ex.find(Moment, *goal.sides), goal.pairs[0]
    is_bare = isinstance(left, Moment) and (isinstance(right, Moment) or not right.free)
    is_spelt_out = any(type(m) is Covariance or m.given.args for m in moments) and not is_bare
    if goal.sign != "=":
        positive = (
            ex.compare(Symbol(name), ">", ex.ZERO) for name in sorted(ex.variables(*goal.sides))
        )
        yield goal.assuming(*positive)._replace(tacit="for positive values")
    if pairs and not is_spelt_out:
        independent = goal.assuming(*(Independent(a, b, Given()) for a, b in pairs))
        yield independent._replace(tacit=f"if {listed} are independent")
    meets = any(m.given.args or isinstance(m.body, ex.And) for m in moments) and right != ex.ZERO
    if pairs and not meets and all(Holds(name) in ex.walk(*goal.sides) for name in names):
        disjoint = goal.assuming(*(ex.Not(ex.And(Holds(a), Holds(b))) for a, b in pairs))
        yield disjoint._replace(tacit=f"if {listed} are disjoint")
