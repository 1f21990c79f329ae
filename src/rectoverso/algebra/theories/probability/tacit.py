"""The hypotheses that formula sheets leave unsaid, such as independence."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations

from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.extension import rereading
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Compare, Expr, Holds, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.probability.notation import (
    FIELDS,
    Covariance,
    Given,
    Independent,
    Moment,
    Probability,
    random_names,
    variable_of,
)


def _have_same_events(left: Expr, right: Expr) -> bool:
    """Whether both products are of the same events, as those of a model and its factors are."""
    events = [
        Counter(e for p in ex.factors(side) for e in ex.conjuncts(p.args[0]))
        for side in (left, right)
    ]
    return events[0] == events[1]


@rereading()
def _with_measurable_variables(goal: Goal, _: Claim) -> Iterator[Goal]:
    """A σ-algebra is tried as the variable that generates it, to which another may be added."""
    givens = ex.find(Given, *goal.sides)
    fields = {part for given in givens for part in given.args if part.name in FIELDS}
    events = {node.args[0].name: ex.indicator(node) for node in ex.find(Holds, *goal.sides)}
    for field in sorted(fields, key=tex):
        for name in sorted(random_names(goal) - {field.name}):
            known = events.get(name, Symbol(name))
            finer: dict[Expr, Expr] = {g: Given(*g.args, known) for g in givens if field in g.args}
            said = f"{name} {'⊂' if name in FIELDS else '∈'} {field.name}"
            said = said if name in {*FIELDS, *events} else f"{name} is {field.name}-measurable"
            yield goal.map_sides(partial(ex.replace, replacements=finer))._replace(
                tacit=f"if {said}"
            )


@rereading()
def _with_tacit_hypotheses(goal: Goal, _: Claim) -> Iterator[Goal]:
    if not goal.has(Moment):
        return
    names = [Symbol(name) for name in sorted(random_names(goal))]
    named, pairs = " and ".join(name.name for name in names), list(combinations(names, 2))
    # A relation that spells out a covariance or a conditioning does not take it to vanish.
    moments, (left, right) = ex.find(Moment, *goal.sides), goal.pairs[0]
    is_bare = isinstance(left, Moment) and (isinstance(right, Moment) or not right.free)
    others = ex.find(Moment, right) if isinstance(left, Probability) else moments
    is_spelt_out = any(type(m) is Covariance or m.given.args for m in others) and not is_bare
    listed = [
        t
        for t in ex.find(Compare, *moments)
        if t.name == "=" and t.left in names and not t.right.free
    ]
    if len({test.left for test in listed}) == 1 < len(set(listed)):
        yield goal.assuming(ex.Or(*dict.fromkeys(listed)))._replace(
            tacit=f"if {tex(listed[0].left)} takes no other value"
        )
    bounds = [
        t
        for t in ex.find(Compare, *moments)
        if t.name in "<≤" and len(t.free & {n.name for n in names}) == 1
    ]
    if bounds:
        apart = (Compare("≠", *test.args) for test in bounds)
        yield goal.assuming(*apart)._replace(tacit="for a continuous distribution")
    if goal.sign != "=":
        positive = (
            ex.compare(Symbol(name), ">", ex.ZERO) for name in sorted(ex.variables(*goal.sides))
        )
        yield goal.assuming(*positive)._replace(tacit="for positive values")
        return
    is_factorisation = all(
        isinstance(f, Probability) for side in (left, right) for f in ex.factors(side)
    )
    # A card that says how its variables are independent has said all there is to say.
    is_told = any(
        ex.free(*names) <= {spelling for n in fact.free for spelling in (n, variable_of(Symbol(n)))}
        for fact in goal.conditions
        if type(fact) is Independent
    )
    if not is_told:
        yield from _given_a_parameter(goal, names)
    is_factored = is_factorisation and _have_same_events(left, right)
    if pairs and not is_told and (not is_spelt_out or is_factored):
        independent = goal.assuming(*(Independent(a, b, Given()) for a, b in pairs))
        yield independent._replace(tacit=f"if {named} are independent")
    meets = any(m.given.args or isinstance(m.body, ex.And) for m in moments) and right != ex.ZERO
    is_independent = any(type(c) is Independent or c.name == "independent" for c in goal.conditions)
    if (
        pairs
        and not (meets or is_independent)
        and all(ex.occurs(Holds(name), *goal.sides) for name in names)
    ):
        disjoint = goal.assuming(*(ex.Not(ex.And(Holds(a), Holds(b))) for a, b in pairs))
        yield disjoint._replace(tacit=f"if {named} are disjoint")


def _given_a_parameter(goal: Goal, names: list[Symbol]) -> Iterator[Goal]:
    """Observations are independent given θ, as in p(ỹ | y) = ∫ p(ỹ | θ) p(θ | y) dθ."""
    parameter = Symbol(variable_of(Symbol("θ")))
    others = [name for name in names if name != parameter]
    if parameter in names and len(others) > 1:
        facts = (Independent(a, b, Given(parameter)) for a, b in combinations(others, 2))
        named = " and ".join(name.name for name in others)
        yield goal.assuming(*facts)._replace(tacit=f"if {named} are independent given θ")
