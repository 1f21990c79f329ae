"""Decide what each name in a problem ranges over, and which assumptions bear on it."""

from rectoverso.algebra import bayes, rewriting
from rectoverso.algebra.context import Context, names
from rectoverso.algebra.display import show
from rectoverso.algebra.problems import Problem
from rectoverso.algebra.read_names import family
from rectoverso.algebra.tree import (
    BINDERS,
    IMAGINARY,
    PI,
    ZERO,
    E,
    Node,
    compare,
    operations,
    symbol,
    symbols,
    walk,
)

_OF_COMPLEXES = frozenset({"conj", "re", "im", "arg"})
_PLAIN_ALGEBRA = frozenset({"symbol", "number", "constant", "add", "neg", "mul", "div", "pow"})


def settle_names(problem: Problem, context: Context) -> None:
    sides = problem.sides
    conditions = [context.expand(condition) for condition in context.conditions]
    laws = {
        name: law._replace(arguments=tuple(map(context.expand, law.arguments)))
        for name, law in context.laws.items()
    }
    used = names(*sides)
    problem.laws = {name: law for name, law in laws.items() if name in used}
    for name, law in problem.laws.items():
        used |= names(*law.arguments)
        if "expect" not in problem.ops:
            conditions += bayes.in_support(symbol(name), law)
    conditions = _bearing_on(used, conditions)
    for name in sorted(used):
        if reason := context.tied.get(name) or context.tied.get(family(name)):
            problem.doubts.append(f"it may rest on {reason}")
    if context.doubts:
        doubted = names(*problem.written) & set(context.doubts)
        problem.doubts += [context.doubts[name] for name in sorted(doubted)]
    if problem.ops & {"call", "item"} or conditions or problem.laws:
        varying = rewriting.varying_names(sides, frozenset({problem.variable}))
        _doubt_unknown_functions(problem, context, conditions, varying)

        def flat(node: Node) -> Node:
            return rewriting.flattened(node, varying)

        problem.pairs = [(flat(left), flat(right)) for left, right in problem.pairs]
        problem.laws = {
            name: law._replace(arguments=tuple(map(flat, law.arguments)))
            for name, law in problem.laws.items()
        }
        conditions = list(map(flat, conditions))
        problem.ops = operations(*problem.sides)
    for condition in conditions:
        if operations(condition) & {
            "expect",
            "call",
            "dots",
            "matrix",
            "prime",
            "transpose",
            "det",
            "tr",
        }:
            problem.doubts.append(f"it may rest on {show(condition)}")
        elif condition.op == "whole" and condition.args[0].op == "symbol":
            problem.integers.add(condition.args[0].name)
        else:
            problem.conditions.append(condition)
    problem.independent = context.independent
    _assume_the_usual(problem, context)
    _assume_complexes(problem, context)
    _doubt_letters(problem, context)


def _bearing_on(used: set[str], conditions: list[Node]) -> list[Node]:
    """The conditions on the used names, and on the names that those bring in."""
    mentions = {condition: names(condition) for condition in conditions}
    families = {family(name) for name in used if "_" in name}
    while True:
        found = [
            condition
            for condition, mentioned in mentions.items()
            if not mentioned
            or mentioned & used
            or any(name[-2:] in ("_i", "_k") and family(name) in families for name in mentioned)
        ]
        reached = used.union(*(mentions[condition] for condition in found))
        if reached == used:
            return found
        used |= reached


def _doubt_unknown_functions(
    problem: Problem, context: Context, conditions: list[Node], varying: set[str]
) -> None:
    sides = problem.sides
    described = {family(name) for name in context.declared | names(*context.values.values())}
    constrained = {family(name) for name in names(*conditions) if name[-2:] in ("_i", "_k")}
    if not (conditions or context.values) and rewriting.telescopes(problem.pairs[0]):
        return
    for node in walk(*sides):
        letter = family(node.name)
        if node.op == "call" and not rewriting.derives_a_compound(problem.pairs[0]):
            problem.unknown_functions.append(node.name.rstrip("_"))
        elif node.op == "item" and (
            letter in constrained
            or (letter + "_" in varying and letter not in described)
            or any(index.args for index in node.args)
        ):
            problem.doubts.append(f"nothing says how the terms of {letter} are related")


def _assume_the_usual(problem: Problem, context: Context) -> None:
    """What a reader takes for granted: n and whatever counts are whole, and σ is positive."""
    free = symbols(*problem.sides, *problem.conditions)
    counts: set[str] = set()
    usual = {"n"}
    ordered: list[Node] = []
    for node in walk(*problem.sides):
        op = node.name if node.op == "function" else node.op
        if op in ("sum", "product"):
            counts |= _outside_rounding(*node.args[1:])
            if len(bounds := symbols(*node.args[1:])) > 1 and bounds <= free:
                ordered.append(compare(node.args[1], "≤", node.args[2]))
        elif op in ("factorial", "binomial"):
            counts |= _outside_rounding(node.args[-1])
            usual |= symbols(node) & set("mkpNK")
        elif op in ("gcd", "lcm", "entry_of_power"):
            counts |= symbols(node if node.op == "function" else node.args[0])
        elif op == "pow" and node.args[0] != E and node.args[1].op != "number":
            usual |= symbols(node.args[1]) & set("mkpN" if node.args[0].op == "neg" else "mk")
        elif node == PI or op in ("floor", "ceil"):
            usual |= set("mk")
    assumed = ((counts | (usual - context.reals)) & free) - problem.integers
    problem.integers |= assumed - set(problem.laws)
    bounded = {side.name for c in problem.conditions if c.name != "≠" for side in c.args}
    for name in sorted(assumed):
        # Whether an undeclared n may be 0 is not worth an accusation.
        if name not in bounded and (name in "nmN" or (name != "k" and name not in counts)):
            problem.conditions.append(compare(symbol(name), ">", ZERO))
        elif name in counts or name == "n":
            problem.conditions.append(compare(symbol(name), "≥", ZERO))
    deviations = sorted(name for name in free - context.declared if family(name) == "σ")
    problem.conditions += [compare(symbol(name), ">", ZERO) for name in deviations] + ordered


def _assume_complexes(problem: Problem, context: Context) -> None:
    """What is conjugated is complex, unless i is written out beside it; so is the z of |z|."""
    free = symbols(*problem.sides, *problem.conditions)
    problem.complexes = context.complexes & free
    for node in walk(*problem.sides) if problem.ops & _OF_COMPLEXES else ():
        if node.op == "function" and node.name in _OF_COMPLEXES and IMAGINARY not in walk(node):
            problem.complexes |= symbols(node) - context.declared
    is_lone_z = "z" in free - context.declared and "x" not in free
    if is_lone_z and (problem.complexes or "fabs" in problem.ops):
        problem.complexes.add("z")
    has_i = "constant" in problem.ops and IMAGINARY in walk(*problem.sides)
    problem.is_complex = has_i or bool(problem.complexes)


def _doubt_letters(problem: Problem, context: Context) -> None:
    """The e of ex = x is a neutral element, and the j of e^(jθ) an electrician's i."""
    free = symbols(*problem.sides)
    if "j" in free - context.declared - problem.integers and not problem.is_complex:
        problem.doubts.append("j may be the imaginary unit, or a cube root of 1")
    if "γ" in free - context.declared and "log" in problem.ops and problem.ops & BINDERS:
        problem.doubts.append("γ may be Euler's constant")
    if "constant" in problem.ops and problem.ops <= _PLAIN_ALGEBRA:
        with_e = [side for side in problem.written if E in walk(side)]
        is_raised = any(node.op == "pow" and node.args[0] == E for node in walk(*with_e))
        if with_e and not is_raised and (free or len(with_e) == 2):
            problem.doubts.append("e may be an unknown, or a neutral element")


def _outside_rounding(*nodes: Node) -> set[str]:
    rounded = [node for node in walk(*nodes) if node.name in ("floor", "ceil")]
    return symbols(*nodes) - symbols(*rounded)
