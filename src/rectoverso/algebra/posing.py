"""Read a relation, write out its definitions, and make a problem of it."""

from dataclasses import replace
from itertools import pairwise

from rectoverso.algebra import bayes, rewriting
from rectoverso.algebra.context import Context
from rectoverso.algebra.ellipsis import filled_in
from rectoverso.algebra.functions import OPEN_BASE
from rectoverso.algebra.laws import Distribution, read_distribution
from rectoverso.algebra.lexemes import is_letter
from rectoverso.algebra.outline import Relation
from rectoverso.algebra.problems import Pair, Problem
from rectoverso.algebra.ranges import settle_names
from rectoverso.algebra.read_events import CONDITIONING, split_conditional
from rectoverso.algebra.read_names import spelled
from rectoverso.algebra.reader import Notation, read
from rectoverso.algebra.tree import (
    TWO,
    ZERO,
    Declined,
    E,
    Node,
    compare,
    number,
    operations,
    rewrite,
    symbol,
    symbols,
    walk,
)

_USUAL_VARIABLES = "θλμxtp"


def pose(relation: Relation, context: Context) -> list[Problem]:
    """One problem for each way to read the relation, the likeliest first."""
    sign = relation.sign.text
    if sign in "≡≔≟":
        reasons = {"≡": "≡ has too many meanings", "≔": "it is a definition"}
        raise Declined(reasons.get(sign, "the sign is struck out, questioned or qualified"))
    if context.laws:
        context = context.copy()
    notation = context.notation(relation.chain)
    problem = _read_sides(relation, context, notation)
    pair = context.expand(problem.written[0]), context.expand(problem.written[1])
    problem.uses_definitions = pair != problem.written
    _rewrite(problem, pair, relation, context)
    settle_names(problem, context)
    return _readings(problem)


def _read_sides(relation: Relation, context: Context, notation: Notation) -> Problem:
    sign, left, right = relation.sign.text, relation.left, relation.right
    if not left or not right:
        raise Declined("a side of the relation is missing")
    density = None
    if sign == "∼":
        density = bayes.implied_density(split_conditional(left), context)
        if density is None:
            raise Declined("only a posterior whose prior and likelihood are given can be checked")
        claimed = read_distribution(right, notation)
        prior = context.laws.get(density.variable)
        if density.is_normalised or not prior or _extent(claimed) != _extent(prior):
            raise Declined("this is not a posterior with the support of its prior")
        sign, written = "∝", (density.tree, claimed.density(symbol(density.variable)))
    else:
        if context.laws and (parts := bayes.density_parts(left)):
            density = bayes.implied_density(parts, context)
        if density and sign != "∝" and not density.is_normalised:
            raise Declined(CONDITIONING)
        written = density.tree if density else read(left, notation), read(right, notation)
    problem = Problem(sign, written, [], notation.doubts, notation.conventions)
    if sign == "∝":
        problem.variable = density.variable if density else _variable(problem, relation, context)
        problem.compared = "ratio"
    return problem


def _extent(distribution: Distribution) -> tuple[bool, Node, Node]:
    return distribution.law.is_discrete, *distribution.support()


def _variable(problem: Problem, relation: Relation, context: Context) -> str:
    shared = symbols(problem.written[0]) & symbols(problem.written[1])
    named = {spelled(part) for part in bayes.density_parts(relation.head) or ()}
    for choice in (shared & set(context.laws), shared & named, shared):
        if len(choice) == 1:
            return min(choice)
    for letter in _USUAL_VARIABLES:
        if letter in shared:
            if letter != "θ" and shared & set(_USUAL_VARIABLES) != {letter}:
                problem.doubts.append("∝ does not say which symbol is the variable")
            return letter
    raise Declined("∝ does not say which symbol is the variable")


def _rewrite(problem: Problem, pair: Pair, relation: Relation, context: Context) -> None:
    as_read, ops = pair, operations(*pair)
    if "dots" in ops:
        pair = filled_in(pair[0]), filled_in(pair[1])
    if "prime" in ops:
        pair = rewriting.with_primes(pair)
    if variable := _primitive_variable(pair, ops, relation.head):
        if problem.sign != "=":
            raise Declined("primitives are only compared with =")
        left, right = (rewriting.differentiated(side, variable) for side in pair)
        pair, problem.compared = (left, right), "side's derivative"
        problem.conventions.append("any constant of integration")
    if "call" in ops and problem.sign == "=" and (expansion := rewriting.remainder_limit(pair)):
        pair, problem.sign, where = expansion
        problem.compared = "remainder"
        problem.conventions.append(where)
    problem.pairs = rewriting.both_signs(pair) if "either_sign" in ops else [pair]
    if "nth_derivative" in ops:
        problem.pairs, problem.compared = rewriting.by_induction(pair, context.conditions), "order"
        order = pair[0].args[1]
        problem.integers.add(order.name)
        if order.name not in symbols(*context.conditions):
            problem.conditions.append(compare(order, ">", ZERO))
    if ops & {"matrix", "transpose", "det", "tr"}:
        problem.pairs = [entry for pair in problem.pairs for entry in rewriting.entrywise(pair)]
    if len(problem.pairs) > 1 and problem.sign != "=":
        raise Declined("matrices, ± and derivatives of order n are only compared with =")
    problem.ops = ops if problem.pairs[0] is as_read else operations(*problem.sides)


def _primitive_variable(pair: Pair, ops: set[str], head: list[str]) -> str | None:
    if "antiderivative" in ops:
        return next(node.name for node in walk(*pair) if node.op == "antiderivative")
    # After a primitive, the rest of a chain also holds only up to a constant.
    if r"\int" in head and any(a == r"\int" and b not in "_^" for a, b in pairwise(head)):
        return next((b for a, b in pairwise(head) if a == "d" and is_letter(b)), None)
    return None


def _readings(problem: Problem) -> list[Problem]:
    r"""`\log` has three usual bases, and 1,500 is one and a half in French."""
    readings = [problem]
    leaves = {node for node in walk(*problem.sides) if not node.args}
    if OPEN_BASE in leaves:
        bases = (E, number(10), TWO)
        readings = [_read_as(problem, {OPEN_BASE: b}, f"log in base {b.name}") for b in bases]
    thousands = {
        leaf: number(leaf.name.replace(",", ""))
        for leaf in leaves
        if leaf.op == "number" and leaf.name[-4:-3] == "," and leaf.name[0] != "0"
    }
    if thousands:
        readings += [
            _read_as(reading, thousands, "commas between thousands") for reading in readings
        ]
    return readings


def _read_as(problem: Problem, meanings: dict[Node, Node], convention: str) -> Problem:
    def meant(side: Node) -> Node:
        return rewrite(side, lambda node: node if node.args else meanings.get(node, node))

    pairs = [(meant(left), meant(right)) for left, right in problem.pairs]
    conditions = list(map(meant, problem.conditions))
    conventions = [*problem.conventions, convention]
    return replace(problem, pairs=pairs, conditions=conditions, conventions=conventions)
