"""Sums over data x₁ … xₙ: their mean, and weights that add up."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Compare, Div, Expr, Item, Mul, Sum, Symbol
from rectoverso.algebra.syntax.printing import tex

_SIZE = Symbol("n")


@lru_cache
def mean_of(letter: str, high: Expr = _SIZE) -> Mapping[Expr, Expr]:
    """What x̄ and x̄ₙ stand for."""
    name = unicodedata.normalize("NFC", letter + "\u0304")
    mean = Div(Sum("i", Item(letter + "_", Symbol("i")), ONE, high), high)
    return {Symbol(name): mean, Item(name + "_", high): mean}


@rewriting((Stage.NOTATION, Sum))
def _with_means(goal: Goal) -> Goal:
    """A bar over the letter of a family that is summed from 1 is its mean."""
    summed = dict.fromkeys(
        (ex.family(item.name), total.high)
        for total in ex.find(Sum, *goal.sides)
        if total.low == ONE and isinstance(total.high, Symbol)
        for item in ex.find(Item, total.body)
        if item.args == (Symbol(total.name),)
    )
    means = {bar: mean for family in summed for bar, mean in mean_of(*family).items()}
    if not (used := sorted(tex(bar) for bar in means if ex.occurs(bar, *goal.sides))):
        return goal
    return goal.map(lambda node: ex.replace(node, means)).noting(
        *(f"{x} as the mean" for x in used)
    )


@rewriting((Stage.NOTATION, Sum))
def _with_normalised_weights(goal: Goal) -> Goal:
    """Σ wᵢ = 1 is made true by dividing any weights by their sum."""
    for fact in goal.conditions:
        match fact:
            case Compare(Sum(index, [Item(name, [Symbol(same)]), *_]) as total, "=", value) if (
                index == same and not value.free and value != ex.ZERO
            ):
                scale = Div(value, total)

                def rule(node: Expr, name: str = name, scale: Expr = scale) -> Expr:
                    return (
                        Mul(node, scale) if isinstance(node, Item) and node.name == name else node
                    )

                goal = goal.without(fact).map_sides(lambda side: ex.rewrite(side, rule))
                goal = goal.noting(tex(fact))
    return goal
