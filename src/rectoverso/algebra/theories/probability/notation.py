"""The nodes of probability, what they come to, and which names are random."""

import unicodedata
from collections.abc import Iterator
from itertools import combinations

from rectoverso.algebra.extension import Stage, editing, rewriting
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr, Holds, Named, Symbol, child
from rectoverso.algebra.syntax.lexemes import plain
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Member

CONDITIONS = (Compare, ex.And, ex.Or, ex.Not, Holds, Member)
VARIABLE_LETTERS = frozenset("XYZ")
FIELDS = frozenset("𝓐𝓑𝓕𝓖𝓗")
"""The usual names of σ-algebras."""
SPACE = Symbol("ℙ")
"""The name of the finite space in a model."""


class Given(Expr):
    """What is conditioned on: events, and variables."""

    def __str__(self) -> str:
        return " | " + ", ".join(map(tex, self.args)) if self.args else ""


class Moment(Named):
    """Its last argument is a `Given`."""

    is_operator = is_abstract = True
    body: Expr = child(0)
    given: Given = child(-1)

    def shown(self) -> str:
        return f"{self.name}({', '.join(map(tex, self.args[:-1]))}{self.given})"


class Expectation(Moment):
    def shown(self) -> str:
        """As the variance or the probability that it has been made of."""
        if isinstance(self.body, Outer):
            variables = dict.fromkeys(centred.args[0] for centred in self.body.args)
            return tex(Moment("Var" if len(variables) == 1 else "Cov", *variables, self.given))
        if isinstance(self.body, ex.Cases) and self.body == ex.indicator(self.body.args[1]):
            return tex(Moment("ℙ", self.body.args[1], self.given))
        return super().shown()


class Variance(Moment):
    pass


class Covariance(Moment):
    pass


class Probability(Moment):
    pass


class Density(Probability):
    """p(x | y) as ℙ(X = x | Y = y): on a finite space, a density is a probability."""

    def shown(self) -> str:
        def values(events: list[Expr]) -> str:
            return ", ".join(tex(event.args[-1] if event.args else event) for event in events)

        given = f" | {values(list(self.given.args))}" if self.given.args else ""
        return f"{self.name}({values(ex.conjuncts(self.body))}{given})"


class Chance(Moment):
    """The probability that the variables of its `Given` take the values that they have."""


class Independent(Expr):
    """Two variables or events, then a `Given`."""

    def shown(self) -> str:
        return f"{tex(self.args[0])} ⊥ {tex(self.args[1])}{self.args[2]}"


class Alike(Expr):
    """The fact that the variables of a sample have one distribution."""

    is_remark = True


class Measurable(Expr):
    """The fact that an event is in a σ-algebra, which a reading then finds if it is needed."""

    template = "{0} ∈ {1}"
    is_remark = True


class Outer(Expr):
    """A product whose second factor is transposed if it is a vector."""


def expectation(body: Expr, given: Given = Given()) -> Expectation:  # noqa: B008
    return Expectation("𝔼", body, given)


def covariance(first: Expr, second: Expr, given: Given = Given()) -> Expectation:  # noqa: B008
    return expectation(Outer(*(ex.sub(x, expectation(x, given)) for x in (first, second))), given)


def variable_of(value: Expr) -> str:
    """The X that x is a value of."""
    name = tex(value)
    return name[0].upper() + name[1:] if name[0].islower() else name + "°"


@rewriting((Stage.NOTATION, Described))
def _with_described_variables(goal: Goal) -> Goal:
    for fact in ex.find(Described, *goal.conditions):
        for first, second in combinations(fact.args, 2):
            if fact.name == "independent":
                goal = goal.assuming(Independent(first, second, Given()))
            elif fact.name == "disjoint":
                goal = goal.assuming(ex.Not(ex.And(Holds(first), Holds(second))))
    return goal


@rewriting((Stage.NOTATION, Moment))
def _with_usual_names(goal: Goal) -> Goal:
    """Beside a mean of X, p(x) and f(x) are its density, and μ and σ its mean and deviation."""
    capitals = {ex.family(n) for n in ex.free(*ex.find(Moment, *goal.sides))} & VARIABLE_LETTERS
    binders = {node.name for node in ex.find(ex.Binder, *goal.sides)}
    calls = [node for node in ex.find(ex.Call, *goal.sides) if node.name in ("p", "f")]
    meanings: dict[Expr, Expr] = {}
    for call in calls:
        names = {arg.name for other in calls if other.name == call.name for arg in other.args}
        if names <= binders and {name.upper() for name in names} <= capitals:
            events = (Compare("=", Symbol(variable_of(value)), value) for value in call.args)
            meanings[call] = Density(call.name, ex.all_of(*events), Given())
    if any(call.name == "F" for call in ex.find(ex.Call, *ex.find(Moment, *goal.sides))):
        goal = goal.doubting("F may be a distribution function")
    known = goal.declared | ex.free(*goal.conditions)
    is_plain = (
        len(capitals) == 1 and not goal.has(ex.Item) and not any(c.is_law for c in goal.conditions)
    )
    for x in map(Symbol, capitals & ex.free(*goal.sides) if is_plain else ()):
        usual = {"μ": expectation(x), "σ": ex.Function("sqrt", Variance("Var", x, Given()))}
        for name in sorted(usual.keys() & ex.free(*goal.sides) - known):
            meanings[Symbol(name)] = usual[name]
            goal = goal.noting(f"{name} = {tex(usual[name])}")
    return goal.map_sides(lambda side: ex.replace(side, meanings)) if meanings else goal


@rewriting((Stage.NOTATION, Density))
def _with_independent_values(goal: Goal) -> Goal:
    """y₁ ⊥ y₂ | θ speaks of the variables that p(y₁, y₂ | θ) is the density of."""
    events = ex.find(Compare, *ex.find(Density, *goal.sides))
    variables = {event.right: event.left for event in events}
    facts = ex.find(Independent, *goal.conditions)

    def rule(node: Expr) -> Expr:
        is_name = isinstance(node, Symbol | ex.Item)
        return variables.get(type(node)(plain(node.name), *node.args), node) if is_name else node  # type: ignore[arg-type]

    renamed = [
        fact.map(lambda part: part.map(rule) if isinstance(part, Given) else rule(part))
        for fact in facts
    ]
    # Words such as “independent given θ” only say the first half.
    conditional = {frozenset(fact.args[:2]) for fact in renamed if fact.args[2].args}
    kept = (f for f in renamed if f.args[2].args or frozenset(f.args[:2]) not in conditional)
    return goal.without(*facts).assuming(*kept)


@rewriting((Stage.NOTATION, Moment))
def _as_expectations(goal: Goal) -> Goal:
    def rule(node: Expr) -> Expr:
        if isinstance(node, Given):  # what p_k(x) = ℙ(Y = k | X = x) comes to at X
            return node.map(lambda e: e.args[0] if type(e) is Compare and e.left == e.right else e)
        if isinstance(node, (Variance, Covariance)):
            return covariance(node.args[0], node.args[-2], node.given)
        if type(node) is Probability:
            return expectation(ex.indicator(node.body), node.given)
        return node

    return goal.rewrite(rule)


def random_names(goal: Goal, known: frozenset[str] = frozenset()) -> frozenset[str]:
    """What is conditioned on, capitals and estimators; failing those, x and y, or anything."""
    moments = ex.find(Moment, *goal.sides, *goal.conditions)
    averaged = {name for moment in moments for name in ex.variables(moment)} - _bound(goal)
    sure = set(known) | ex.variables(*ex.find(Independent, *goal.conditions))
    sure |= {node.args[0].name for node in ex.find(Holds, *moments) if type(node.args[0]) is Symbol}
    for given in (moment.given for moment in moments):
        sure |= ex.variables(*(part for part in given.args if not isinstance(part, CONDITIONS)))
    for density in ex.find(Density, *moments):
        sure |= ex.variables(
            *(
                e.args[0] if e.args else e
                for e in (*ex.conjuncts(density.body), *density.given.args)
            )
        )
    # The A of 𝔼[Ax] = A 𝔼[x] is a fixed matrix, whatever its letter.
    outside = ex.free(*(ex.replace(side, dict.fromkeys(moments, ex.ZERO)) for side in goal.sides))
    averaged -= {name for name in outside & goal.sorts.keys() if goal.sorts[name].is_opaque}
    sizes = ex.free(*goal.sorts.values())
    averaged, sure = averaged - sizes, sure - sizes
    sure |= {name for name in averaged if _looks_random(name)} - (outside & set("εϵ"))
    sure |= {"θ" for m in moments if "θ" in m.body.free and not m.body.free & sure} - _bound(goal)
    likely = {name for name in averaged if plain(name)[0] in "xyz"}
    return frozenset(sure or likely or averaged)


def _bound(goal: Goal) -> set[str]:
    return {node.name for node in ex.find(ex.Binder, *goal.sides)} - goal.names


def _looks_random(name: str) -> bool:
    spelling = unicodedata.normalize("NFKD", ex.family(name))
    letter = spelling[:1]
    return "\u0302" in spelling or letter in "εϵ" or (letter.isupper() and letter not in "ABCIMKΣ")


@editing(Moment)
def _other_moments(node: Moment) -> Iterator[Expr]:
    if not isinstance(node, Probability):
        yield ex.Power(node, ex.TWO)
    if node.given.args:
        yield node.with_args(*node.args[:-1], Given())
    if isinstance(node, Expectation | Variance):
        yield Variance("Var", *node.args) if type(node) is Expectation else expectation(*node.args)  # type: ignore[arg-type]
    if isinstance(node, Probability) and len(node.given.args) == 1:
        yield node.with_args(node.given.args[0], Given(node.body))
