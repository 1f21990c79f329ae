"""A relation in its context, made into a problem that numbers and sympy can both work on."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from rectoverso.algebra import bayes, rewriting
from rectoverso.algebra.context import Context, names
from rectoverso.algebra.display import show
from rectoverso.algebra.ellipsis import filled_in
from rectoverso.algebra.functions import OPEN_BASE
from rectoverso.algebra.laws import Distribution, read_distribution
from rectoverso.algebra.lexemes import is_letter
from rectoverso.algebra.outline import Relation
from rectoverso.algebra.read_events import CONDITIONING, split_conditional
from rectoverso.algebra.read_names import family, spelled
from rectoverso.algebra.reader import Notation, read
from rectoverso.algebra.rewriting import Pair
from rectoverso.algebra.tree import (
    IMAGINARY,
    PI,
    TWO,
    ZERO,
    Declined,
    E,
    Node,
    compare,
    number,
    rewrite,
    symbol,
    symbols,
    walk,
)

_USUAL_VARIABLES = "θλμxtp"


@dataclass(slots=True)
class Problem:
    sign: str
    written: Pair
    """The two sides as they were read, before any definition was used."""
    pairs: list[Pair]
    """The relation holds if it does for each pair: matrices and ± give several."""
    doubts: list[str]
    conventions: list[str]
    unknown_functions: list[str] = field(default_factory=list)
    """Those that the card may have particular ones in mind for."""
    variable: str = ""
    """For ∝, the one symbol that the ratio may not depend on."""
    conditions: list[Node] = field(default_factory=list)
    integers: set[str] = field(default_factory=set)
    complexes: set[str] = field(default_factory=set)
    laws: dict[str, Distribution] = field(default_factory=dict)
    independent: set[frozenset[str]] = field(default_factory=set)
    compared: str = "side"
    """What a counterexample gives the values of."""
    ops: set[str] = field(default_factory=set)
    is_complex: bool = False
    uses_definitions: bool = False

    @property
    def sides(self) -> list[Node]:
        return [side for pair in self.pairs for side in pair]


def pose(relation: Relation, context: Context) -> list[Problem]:
    """One problem for each way to read the relation, the likeliest first."""
    sign = relation.sign.text
    if sign in "≡≔≟":
        reasons = {"≡": "≡ has too many meanings", "≔": "it is a definition"}
        raise Declined(reasons.get(sign, "the sign is marked as a question or a condition"))
    if context.laws:
        context = context.copy()
    notation = context.notation(relation.chain)
    problem = _read_sides(relation, context, notation)
    pair = context.expand(problem.written[0]), context.expand(problem.written[1])
    problem.uses_definitions = pair != problem.written
    _rewrite(problem, pair, relation)
    _settle_names(problem, context)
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


def _ops(nodes: list[Node] | Pair) -> set[str]:
    return {node.name if node.op == "function" else node.op for node in walk(*nodes)}


def _rewrite(problem: Problem, pair: Pair, relation: Relation) -> None:
    ops = written_ops = _ops(pair)
    if "dots" in ops:
        pair = filled_in(pair[0]), filled_in(pair[1])
    if "prime" in ops:
        pair = rewriting.with_primes(pair)
    if variable := _primitive_variable(pair if "antiderivative" in ops else (), relation):
        if problem.sign != "=":
            raise Declined("primitives are only compared with =")
        pair = (
            rewriting.differentiated(pair[0], variable),
            rewriting.differentiated(pair[1], variable),
        )
        problem.compared = "side's derivative"
        problem.conventions.append("any constant of integration")
        ops = set()
    if "call" in ops and problem.sign == "=" and (expansion := rewriting.remainder_limit(pair)):
        pair, problem.sign, where = expansion
        problem.compared = "remainder"
        problem.conventions.append(where)
        ops = set()
    problem.pairs = rewriting.both_signs(pair) if "either_sign" in written_ops else [pair]
    if written_ops & {"matrix", "transpose", "det", "tr"}:
        problem.pairs = [entry for pair in problem.pairs for entry in rewriting.entrywise(pair)]
    if len(problem.pairs) > 1 and problem.sign != "=":
        raise Declined("matrices and ± are only compared with =")
    is_unchanged = ops and not ops & {"dots", "prime", "matrix"}
    problem.ops = ops if is_unchanged else _ops(problem.sides)


def _primitive_variable(pair: Pair | tuple[()], relation: Relation) -> str | None:
    """After a primitive, the rest of a chain also holds only up to a constant."""
    for node in walk(*pair):
        if node.op == "antiderivative":
            return node.name
    head = relation.head
    if r"\int" in head and any(a == r"\int" and b not in "_^" for a, b in pairwise(head)):
        return next((b for a, b in pairwise(head) if a == "d" and is_letter(b)), None)
    return None


def _settle_names(problem: Problem, context: Context) -> None:
    """Decide what each name ranges over, and which assumptions bear on them."""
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
        problem.ops = _ops(problem.sides)
    for condition in conditions:
        if _ops([condition]) & {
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
    _apply_conventions(problem, context)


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


def _apply_conventions(problem: Problem, context: Context) -> None:
    """What a reader takes for granted: n counts, σ is positive, a conjugated z is complex."""
    sides = problem.sides
    free = symbols(*sides, *problem.conditions)
    counts: set[str] = set()
    indices: set[str] = set()
    for node in walk(*sides):
        op = node.name if node.op == "function" else node.op
        if op in ("sum", "product"):
            counts |= _outside_rounding(*node.args[1:])
        elif op in ("factorial", "binomial"):
            counts |= _outside_rounding(node.args[-1])
            indices |= symbols(node) & set("mkpNK")
        elif op == "entry_of_power":
            counts |= symbols(node.args[0])
        elif op in ("gcd", "lcm"):
            counts |= symbols(node)
        elif op == "pow" and node.args[0] != E and node.args[1].op != "number":
            indices |= symbols(node.args[1]) & set("mkpN" if node.args[0].op == "neg" else "mk")
        elif op in ("conj", "re", "im", "arg") and IMAGINARY not in walk(node):
            problem.complexes |= symbols(node) - context.declared
        elif node == IMAGINARY:
            problem.is_complex = True
        elif node == PI or op in ("floor", "ceil"):
            indices |= set("mk")
    problem.complexes |= context.complexes & free
    if "z" in free - context.declared and (problem.complexes or "fabs" in problem.ops):
        problem.complexes |= {"z"} if "x" not in free else set()
    problem.is_complex |= bool(problem.complexes)
    assumed = (counts | indices | {"n"}) & free - problem.integers - (context.reals - counts)
    problem.integers |= assumed - set(problem.laws)
    for name in sorted(assumed):
        if name in counts or name != "k":
            lowest = "≥" if name in counts and name not in "nmN" else ">"
            if not any(symbol(name) in condition.args for condition in problem.conditions):
                problem.conditions.append(compare(symbol(name), lowest, ZERO))
            elif name in counts or name == "n":
                problem.conditions.append(compare(symbol(name), "≥", ZERO))
    deviations = sorted(name for name in free - context.declared if family(name) == "σ")
    problem.conditions += [compare(symbol(name), ">", ZERO) for name in deviations]


def _outside_rounding(*nodes: Node) -> set[str]:
    rounded = [node for node in walk(*nodes) if node.name in ("floor", "ceil")]
    return symbols(*nodes) - symbols(*rounded)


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
