"""Expectations, spelt out as sums and integrals that can be evaluated."""

from dataclasses import replace
from itertools import combinations

from rectoverso.algebra.bayes import in_support
from rectoverso.algebra.laws import Distribution
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.tree import (
    INFINITY,
    ONE,
    Declined,
    Node,
    add,
    bounded,
    compare,
    conjuncts,
    div,
    function,
    indicator,
    neg,
    number,
    rewrite,
    sub,
    substitute,
    symbol,
    symbols,
    walk,
    with_args,
)

OUTCOMES = ("ω₁", "ω₂", "ω₃")
"""A variable without a law is tried on a space of three equally likely outcomes."""
_USUAL_CONSTANTS = frozenset("abcdkmnpqrstαβγδλμνστθρ")


def random_names(problem: Problem) -> set[str]:
    """Capitals, x, y and estimators are random, and so is whatever is averaged on its own."""
    random = set(problem.laws)
    for node in walk(*problem.sides):
        if node.op == "expect":
            averaged = symbols(node)
            usual = {name for name in averaged if _looks_random(name) or name in problem.laws}
            usual -= {name for name in usual if name.islower() and name.upper() in averaged}
            random |= usual or averaged
    return random


def _looks_random(name: str) -> bool:
    return "(" in name or name.partition("_")[0] not in _USUAL_CONSTANTS


def with_plain_probabilities(problem: Problem) -> Problem:
    """Turn ℙ(X = k) into a mass and ℙ(a < X ≤ b) into an integral, where X has a law."""
    conditions = list(problem.conditions)

    def rule(node: Node) -> Node:
        if node.op != "expect" or node.args[0].op != "cases":
            return node
        event = node.args[0].args[1]
        random = symbols(event) & random_names(problem)
        if node.args[0] != indicator(event) or len(random) != 1 or min(random) not in problem.laws:
            return node
        return _probability(event, min(random), problem.laws[min(random)], conditions) or node

    pairs = [(rewrite(left, rule), rewrite(right, rule)) for left, right in problem.pairs]
    wholes = [c for c in conditions if c.op == "whole" and c.args[0].op == "symbol"]
    return replace(
        problem,
        pairs=pairs,
        conditions=[condition for condition in conditions if condition not in wholes],
        integers=problem.integers | symbols(*wholes),
        ops=problem.ops | {node.op for pair in pairs for node in walk(*pair)},
    )


def _probability(event: Node, name: str, law: Distribution, conditions: list[Node]) -> Node | None:
    variable, is_discrete = symbol(name), law.law.is_discrete
    lows: list[Node] = []
    highs: list[Node] = []
    needed: list[Node] = []
    for part in conjuncts(event):
        if part.op != "compare" or part.name == "≠" or part.args.count(variable) != 1:
            return None
        is_upper = part.args[0] == variable
        bound = part.args[is_upper]
        if name in symbols(bound):
            return None
        if part.name == "=":
            if part != event or not is_discrete:
                return None
            conditions += in_support(bound, law)
            return law.density(bound)
        if symbols(bound):
            needed += in_support(bound, law)
        elif is_discrete:
            needed.append(Node("whole", (bound,)))
        if is_discrete and part.name == "<":
            bound = sub(bound, ONE) if is_upper else add(bound, ONE)
        (highs if is_upper else lows).append(bound)
    conditions += needed
    low, high = law.support()
    lower, upper = _tightest("max", lows, low), _tightest("min", highs, high)
    if lows and highs:
        conditions.append(compare(lower, "≤", upper))
    return Node("sum" if is_discrete else "integral", (law.density(variable), lower, upper), name)


def _tightest(choice: str, bounds: list[Node], edge: Node) -> Node:
    # A bound with symbols is assumed to lie in the support; a number may well lie outside it.
    if not bounds or (edge not in (INFINITY, neg(INFINITY)) and not symbols(*bounds)):
        bounds = [*bounds, edge]
    return function(choice, *bounds) if len(bounds) > 1 else bounds[0]


def spelt_out(problem: Problem) -> Problem:
    """The same problem without 𝔼, for sampling."""
    random = random_names(problem)
    lawless = sorted(random - set(problem.laws))
    outcomes = [{name: symbol(f"{name}({w})") for name in lawless} for w in OUTCOMES]
    doubts = list(problem.doubts)
    links = [frozenset(pair) in problem.independent for pair in combinations(sorted(random), 2)]
    are_independent = all(links)

    def rule(node: Node) -> Node:
        if node.op != "expect":
            return node
        body = node.args[0]
        if body.op in ("add", "neg"):  # linearity needs no joint distribution
            return with_args(body, lambda term: rule(Node("expect", (term,))))
        if any(part.op == "call" for part in walk(body)):
            raise Declined("families of random variables are not understood")
        present = sorted(symbols(body) & random)
        if not are_independent and len(present) > 1 and set(present) & set(problem.laws):
            doubts.append("the joint distribution is not given")
        unknown = [name for name in present if name not in problem.laws]
        for group in [[name] for name in unknown] if are_independent or not unknown else [unknown]:
            copies = (substitute(body, {name: at[name] for name in group}) for at in outcomes)
            body = bounded(div(add(*copies), number(len(OUTCOMES))))
        for name in present:
            body = problem.laws[name].average(body, name) if name in problem.laws else body
        return bounded(body)

    pairs = [(rewrite(left, rule), rewrite(right, rule)) for left, right in problem.pairs]
    sides = [side for pair in pairs for side in pair]
    if symbols(*sides) & random or not all(map(_looks_random, lawless)):
        doubts.append("it is not clear which symbols are random")
    if any(links) and not are_independent:
        doubts.append("it may rest on independence")
    conditions = [substitute(c, values) for c in problem.conditions for values in outcomes]
    integers = {
        values.get(name, symbol(name)).name for name in problem.integers for values in outcomes
    }
    return replace(
        problem,
        pairs=pairs,
        doubts=doubts,
        conditions=list(dict.fromkeys(conditions)),
        integers=integers,
        ops=problem.ops | {node.op for node in walk(*sides)},
    )
