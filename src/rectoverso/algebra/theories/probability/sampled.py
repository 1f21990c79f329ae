"""Means over a sample X₁ … Xₙ, which is tried with two variables and with three."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from rectoverso.algebra.extension import Stage, editing, operand, rewriting
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Compare, Expr, Item, Sum, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.read_calculus import read_body
from rectoverso.algebra.syntax.reader import Reader
from rectoverso.algebra.theories.probability.distributions import Distributed
from rectoverso.algebra.theories.probability.notation import (
    Alike,
    Given,
    Independent,
    Moment,
    Probability,
    Variance,
    expectation,
)
from rectoverso.algebra.theories.samples import mean_of

SIZE = 3
_INDICES = ("i", "j", "k")
_MEANS = {bar: mean for letter in "XYZ" for bar, mean in mean_of(letter).items()}


@rewriting((Stage.NOTATION, Moment), first=True)
def _with_a_small_sample(goal: Goal) -> Goal:
    moments = ex.find(Moment, *goal.sides)
    if not ex.find(Item, *moments) and _MEANS.keys().isdisjoint(ex.find(Symbol, *moments)):
        return goal
    written = goal.map_sides(lambda side: ex.replace(side, _MEANS))
    sums = [
        node for node in ex.find(Sum, *written.sides) if (node.low, node.high) == (ONE, Symbol("n"))
    ]
    families = {item.name for item in ex.find(Item, *sums) if item.name[0] in "XYZ"}
    if len(families) != 1 or any(fact.is_law and fact.args[2].args for fact in goal.conditions):
        return goal
    right = goal.pairs[0][1]
    has_figures = len(ex.find(ex.Number, right)) > len(ex.find(ex.Power, right))
    is_linear = all(m.name == "𝔼" and m.body in _MEANS for m in moments)
    if has_figures and not is_linear and "n" not in ex.free(*goal.sides):
        written = written.doubting("it may rest on the size of the sample")
    sample = [Item(min(families), ex.integer(k + 1)) for k in range(SIZE)]
    usual = {
        "μ": expectation(sample[0]),
        "σ": ex.Function("sqrt", Variance("Var", sample[0], Given())),
    }
    if named := sorted(usual.keys() & ex.free(*written.sides) - ex.free(*goal.conditions)):
        written = written.map_sides(
            lambda side: ex.substitute(side, {name: usual[name] for name in named})
        )
        written = written.noting(*(f"{name} = {tex(usual[name])}" for name in named))
    facts = [c for c in goal.conditions if sample[0].key in c.free]
    general = [c for c in facts if c.free & set(_INDICES) or c.is_law]
    goal = written.without(*general, *(c for c in facts if isinstance(c, Described)))
    is_independent = any(fact.name == "independent" for fact in facts)
    is_alike = general or named or ex.free(*goal.sides) & set(_INDICES)
    if is_alike or is_independent:
        pairs = combinations(sample, 2)
        goal = goal.assuming(*(Independent(*pair, Given()) for pair in pairs))
        goal = goal if is_independent else goal.noting("an independent sample")
    if is_alike:
        goal = goal.assuming(
            Alike(*sample), *(c for fact in general for c in _of_one(fact, sample[0]))
        )
    if any(fact.is_law for fact in general) and not _is_quadratic(goal):
        goal = goal.doubting("only the mean and the variance of the sample's law are used")
    # With one size, any factor of 3 would pass for an n.
    largest, smaller = (goal.map(partial(_of_size, size)) for size in (SIZE, SIZE - 1))
    goal = largest._replace(pairs=largest.pairs + smaller.pairs)
    return goal.unprovable(f"it holds for samples of {SIZE - 1} and {SIZE}")


def _of_size(size: int, node: Expr) -> Expr:
    values: dict[str, Expr] = {"n": ex.integer(size), **dict.fromkeys(_INDICES, ONE)}
    return _unrolled(ex.substitute(node, values), size)


def _of_one(fact: Expr, first: Expr) -> list[Expr]:
    """A law as equations on the first two moments, which a finite space can meet."""
    if not isinstance(fact, Distributed):
        return [fact]
    twin = Symbol("W°")
    powers = ((first, twin), (ex.Power(first, ex.TWO), ex.Power(twin, ex.TWO)))
    equations = (Compare("=", expectation(own), expectation(other)) for own, other in powers)
    return [Distributed(twin, fact.law, Given()), *equations]


def _is_quadratic(goal: Goal) -> bool:
    for moment in ex.find(Moment, *goal.sides):
        powers = [power.exponent for power in ex.find(ex.Power, moment) if ex.contains(power, Item)]
        is_squared = bool(powers) and (moment.name != "𝔼" or set(powers) != {ex.TWO})
        if is_squared or isinstance(moment, Probability) or ex.contains(moment, ex.Function):
            return False
    return True


def _unrolled(node: Expr, size: int) -> Expr:
    if isinstance(node, Sum | ex.Product) and (node.low, node.high.name) == (ONE, str(size)):
        parts = (ex.substitute(node.body, {node.name: ex.integer(k + 1)}) for k in range(size))
        return (ex.add if isinstance(node, Sum) else ex.mul)(*(_unrolled(p, size) for p in parts))
    return node.map(partial(_unrolled, size=size))


@editing(Compare)
def _with_the_size(node: Compare) -> Iterator[Expr]:
    """A factor n that is missing or too many, and the bias of a variance."""
    inside = ex.free(*ex.find(Moment, node.left))
    if node.name == "=" and any(name[0] in "XYZȲ" and name not in "XYZ" for name in inside):
        n = Symbol("n")
        for right in (ex.Div(node.right, n), ex.Mul(n, node.right)):
            yield node.with_args(node.left, right)
        yield node.with_args(node.left, ex.Mul(ex.Div(ex.sub(n, ONE), n), node.right))


@operand(r"\sum")
def _over_pairs(reader: Reader) -> Expr | None:
    """Σ_{i < j} and Σ_{i ≠ j}, of covariances or means."""
    reader.take()
    match reader.scripts():
        case ["i", "<" | "≠" as sign, "j"], None:
            body = reader.binding("i", lambda: read_body(reader, "j"))
            kept = ex.Cases(body, Compare(sign, Symbol("i"), Symbol("j")), ex.ZERO, ex.TRUE)
            if ex.contains(body, Moment):
                return Sum("i", Sum("j", kept, ONE, Symbol("n")), ONE, Symbol("n"))
    return None
