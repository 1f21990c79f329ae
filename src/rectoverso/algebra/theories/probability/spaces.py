"""Variables without a distribution, on a small finite space with random whole weights."""

from collections.abc import Iterator
from itertools import islice, pairwise, product
from math import prod
from typing import Any

from rectoverso.algebra.extension import Stage, evaluation, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal, Sort
from rectoverso.algebra.resolve.sorts import REAL
from rectoverso.algebra.sampling.arithmetic import Arithmetic, Undefined, Value, as_real, show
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
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.probability.fitting import fitted
from rectoverso.algebra.theories.probability.notation import (
    CONDITIONS,
    SPACE,
    Alike,
    Chance,
    Density,
    Independent,
    Moment,
    Outer,
    random_names,
)

MAX_VARIABLES = 7


class Average(Named):
    """A body, an event, the space, and variables to condition on. It binds the random names."""

    is_operator = is_abstract = True

    def _find_free(self) -> frozenset[str]:
        return (ex.free(*self.args[:2]) - set(self.name.split())) | ex.free(*self.args[2:])

    def shown(self) -> str:
        return f"𝔼({tex(self.args[0])})"


class Share(Average):
    """The probability of the outcomes at which the variables have their present values."""


class Variable(Named):
    """A random name, with its sort and then those that its weights depend on."""

    @property
    def model(self) -> str:
        """The variable whose distribution it has."""
        return self.name


class Copy(Variable):
    """One of a sample, distributed as the first."""

    @property
    def model(self) -> str:
        return ex.family(self.name) + "_1"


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
    """Its `Variable`s in order, then conditions on each outcome and equations between means."""

    is_opaque = True

    def _find_free(self) -> frozenset[str]:
        own = {variable.name for variable in ex.find(Variable, self)}
        return super()._find_free() - own - {SPACE.name}

    def candidates(self, draw: Draw) -> Iterator[Any]:
        for _ in range(1 if self.is_inexact else 4):
            tables = _Tables(self, draw)
            numbers = tables.fit() if self.is_inexact else tables.start
            if numbers is not None and (space := tables.space(numbers)).outcomes:
                yield space


class FittedSpace(FiniteSpace):
    is_inexact = True


class _Tables:
    """A table of weights for each variable given its parents, so that independence is exact."""

    def __init__(self, sort: FiniteSpace, draw: Draw) -> None:
        self.draw, self.is_fitted = draw, sort.is_inexact
        self.variables = [arg for arg in sort.args if isinstance(arg, Variable)]
        facts = sort.args[len(self.variables) :]
        self.gaps = [ex.sub(*fact.args) for fact in facts if SPACE.name in fact.free]
        self.conditions = [fact for fact in facts if SPACE.name not in fact.free]
        self.tests = list(map(draw.evaluator.compile, self.conditions))
        self.values: dict[str, list[Any]] = {}
        for variable in self.variables:
            self.values[variable.name] = self.values.get(variable.model) or self._values(variable)
        self.cells = list(product(*(range(len(own)) for own in self.values.values())))
        self.start: list[float] = []
        """The weights of each row, then the values that fitting may move."""
        self._rows: dict[tuple[Any, ...], slice] = {}
        self.places = list(zip(*map(self._places, self.variables), strict=True)) or [()]
        """For each outcome, where the weight of each variable stands among the numbers."""
        self.moved: dict[str, int] = {}
        for variable in self.variables if self.is_fitted else ():
            if variable.args[0] == REAL and variable.name not in ex.free(*self.conditions):
                self.moved[variable.name] = self.moved.get(variable.model, len(self.start))
                self.start += self.values[variable.name] * (variable.model == variable.name)

    def _values(self, variable: Variable) -> list[Any]:
        sort, name, model = variable.args[0], variable.name, self.draw.model
        assert isinstance(sort, Sort)
        own = [
            t for t, c in zip(self.tests, self.conditions, strict=True) if c.free <= {name, *model}
        ]
        values: list[Any] = []
        for _ in range(3 if len(self.variables) < 4 or sort.is_finite else 2):
            fresh = (value for value in sort.candidates(self.draw) if value not in values)
            values += islice((v for v in fresh if all(test(model | {name: v}) for test in own)), 1)
        return values

    def _places(self, variable: Variable) -> list[int]:
        names, size = list(self.values), len(self.values[variable.name])
        parents = [names.index(parent.name) for parent in variable.args[1:]]
        keys = [(variable.model, *[cell[at] for at in parents]) for cell in self.cells]
        rows, whole = self._rows, 13 if self.draw.region.is_generic else 2 * size
        for key in [key for key in dict.fromkeys(keys) if key not in rows]:
            rows[key] = slice(len(self.start), len(self.start) + size)
            cuts = [0, *sorted(self.draw.random.sample(range(1, whole), size - 1)), whole]
            self.start += [float(high - low) for low, high in pairwise(cuts)]
        own = names.index(variable.name)
        return [rows[key].start + cell[own] for key, cell in zip(keys, self.cells, strict=True)]

    def space(self, numbers: list[float]) -> Space:
        values = self.values | {
            n: numbers[at : at + len(self.values[n])] for n, at in self.moved.items()
        }
        shares = self._shares(numbers) if self.is_fitted else numbers
        weights = [prod([shares[at] for at in places]) for places in self.places]
        outcomes = (dict(zip(values, row, strict=True)) for row in product(*values.values()))
        weighted = zip(weights, outcomes, strict=True)
        return Space(values, [(w, o) for w, o in weighted if not self.tests or self._allows(o)])

    def _shares(self, numbers: list[float]) -> list[float]:
        """Squares stay positive as the numbers move, and rows no longer have one sum."""
        shares = [x * x for x in numbers]
        for row in self._rows.values():
            whole = sum(shares[row])
            shares[row] = [share / whole for share in shares[row]]
        return shares

    def _allows(self, outcome: Model) -> bool:
        return all(test(self.draw.model | outcome) for test in self.tests)

    def fit(self) -> list[float] | None:
        def gaps(numbers: list[float]) -> list[float]:
            self.draw.evaluator.steps, model = (
                0,
                self.draw.model | {SPACE.name: self.space(numbers)},
            )
            return [as_real(gap(model)) for gap in compiled]

        compiled = list(map(self.draw.evaluator.compile, self.gaps))
        return fitted(self.start, gaps)


@rewriting((Stage.MODELS, Moment))
def _on_a_finite_space(goal: Goal) -> Goal:
    if not goal.has(Moment):
        return goal
    moments, random = ex.find(Moment, *goal.sides, *goal.conditions), random_names(goal)
    goal = _checked(goal, moments, random)

    def rule(node: Moment) -> Expr:
        body = ex.indicator(node.body) if isinstance(node, Density) else node.body
        event = ex.all_of(*(part for part in node.given.args if isinstance(part, CONDITIONS)))
        known = (part for part in node.given.args if not isinstance(part, CONDITIONS))
        kind = Share if isinstance(node, Chance) else Average
        return kind(" ".join(sorted(random)), body, event, SPACE, *known)

    copies = ex.free(*ex.find(Alike, *goal.conditions))
    facts = ex.find(Independent, *goal.conditions)
    goal = goal.without(*facts).noting(*map(tex, facts))
    events = {node.args[0].name for node in ex.find(Holds, *moments)}
    sorts = {name: Event() if name in events else goal.sorts.get(name, REAL) for name in random}
    are_numbers = not any(sort.is_opaque for sort in sorts.values()) and len(random) < 4
    plain = [c for c in goal.conditions if c.free & random and not ex.contains(c, ex.Call)]
    means = [c for c in plain if c.name == "=" and ex.contains(c, Moment) and are_numbers]
    means = [c for c in means if not ex.rewrite(c, rule, Moment).free & random]
    idle = [
        c
        for c in means
        if not (ex.contains(c.args[0], Moment) or c.args[0].free & ex.free(*goal.sides))
    ]
    goal, means = goal.without(*idle), [c for c in means if c not in idle]
    pointwise = [c for c in plain if _is_pointwise(c)]
    stated = (*means, *(c for c in pointwise if c.name == "="))
    goal = goal.without(*stated).noting(*map(tex, stated)).rewrite(rule, Moment)
    kind = FittedSpace if means else FiniteSpace
    equations = (ex.rewrite(c, rule, Moment) for c in means)
    space = kind(*_network(sorts, facts, copies), *pointwise, *equations)
    values: dict[str, Sort] = {name: ValueOf(SPACE, name=name) for name in random}
    for test in ex.find(Compare, *moments):
        variable, value = test.args
        if test.name in "=≠" and variable.name in random and type(value) is Symbol:
            values.setdefault(value.name, ValueOf(SPACE, name=variable.name))
    return goal.with_sorts(values | {SPACE.name: space})


def _is_pointwise(fact: Expr) -> bool:
    if ex.contains(fact, Moment) or not isinstance(fact, (*CONDITIONS, ex.IsInteger)):
        return False
    is_equation = fact.name == "=" and not isinstance(fact.args[0], CONDITIONS)
    return not is_equation and all(evaluation.for_class(type(node)) for node in ex.walk(fact))


def _checked(goal: Goal, moments: list[Moment], random: frozenset[str]) -> Goal:
    if any(item.name[0].isupper() for item in ex.find(ex.Item, *moments)):
        raise Declined("this family of random variables is not understood")
    if len(random) > MAX_VARIABLES:
        raise Declined("it has too many random variables", "limit")
    for node in ex.find(ex.Binder, *goal.sides):
        is_calculus = isinstance(node, ex.Derivative | ex.Limit | ex.Integral | ex.Primitive)
        if is_calculus and node.name in ex.free(*ex.find(Compare, *ex.find(Moment, node))):
            raise Declined("this needs the distribution of its variables", "unstated")
    is_idle = any(not moment.free & random for moment in moments if type(moment) is not Chance)
    if is_idle or random <= set("abck"):
        goal = goal.doubting("it is not clear which symbols are random")
    if ex.find(Density, *moments):
        goal = goal.unprovable("it holds on every finite space that was tried")
    return goal


def _network(
    sorts: dict[str, Sort], facts: list[Independent], copies: frozenset[str]
) -> Iterator[Variable]:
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
        yield (Copy if name in copies else Variable)(name, sorts[name], *parents)


@evaluation(Average)
def _average(
    evaluator: Evaluator,
    node: Expr,
    body: Compiled,
    event: Compiled,
    space: Compiled,
    *known: Compiled,
) -> Compiled:
    cost = 4 + sum(arg.size for arg in node.args[1:]) + node.args[0].size // 2
    are_equal, is_sure = evaluator.are_equal, node.args[1] == ex.TRUE

    def average(model: Model) -> Any:
        observed = [variable(model) for variable in known]
        terms, weights, outcomes = [], [], space(model).outcomes
        evaluator.spend(cost * len(outcomes))
        for weight, outcome in outcomes:
            inner = model | outcome
            if known and not all(map(are_equal, (variable(inner) for variable in known), observed)):
                continue
            if is_sure or event(inner):
                terms.append(body(inner) * weight)
                weights.append(weight)
        if isinstance(node, Share):
            return sum(weights) / sum(weight for weight, _ in outcomes)
        if not weights:
            raise ZeroDivisionError  # as the definition of a conditional probability does
        return total(terms) / sum(weights)

    return remembering(node.free, average)


@computed(Outer)
def _outer(evaluator: Evaluator, left: Any, right: Any) -> Any:
    if isinstance(right, Value) and not hasattr(right, "transposed"):
        raise Undefined
    return left * (right.transposed() if isinstance(right, Value) else right)  # type: ignore[attr-defined]
