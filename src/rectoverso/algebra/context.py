"""What may be assumed: the statements of `given:`, and the hypotheses that a card states itself."""

import unicodedata
from dataclasses import dataclass, field, fields
from itertools import combinations, pairwise
from typing import NamedTuple

from rectoverso.algebra.laws import Distribution, read_distribution
from rectoverso.algebra.lexemes import is_letter
from rectoverso.algebra.read_events import membership, number_set, split_conditional
from rectoverso.algebra.read_names import CONSTANTS, family, spelled
from rectoverso.algebra.reader import Notation, Reader, read
from rectoverso.algebra.statements import COMPARISONS, Statement, is_call, is_name
from rectoverso.algebra.tree import (
    BINDERS,
    ZERO,
    Declined,
    Node,
    add,
    bounded,
    compare,
    conjuncts,
    contains,
    div,
    mul,
    neg,
    sub,
    substitute,
    symbol,
    symbols,
    walk,
    with_args,
)

_MAX_EXPANSIONS = 2_000


class Formula(NamedTuple):
    """The definition of a function or a sequence."""

    parameters: tuple[str, ...]
    body: Node


class Likelihood(NamedTuple):
    """`Y | θ ~ …`, or `Y_i | θ ~ …` for a sample of n."""

    variable: str
    distribution: Distribution


def names(*nodes: Node) -> set[str]:
    """The author's own names in a tree: free symbols, indexed symbols and functions."""
    found: set[str] = set()
    for node in nodes:
        if node.op in ("symbol", "item", "call"):
            found.add(node.name)
        if node.op in BINDERS:
            found |= (names(node.args[0]) - {node.name}) | names(*node.args[1:])
        elif node.op != "item":
            found |= names(*node.args)
    return found


@dataclass(slots=True)
class Context:
    conditions: list[Node] = field(default_factory=list)
    values: dict[Node, Node] = field(default_factory=dict)
    """What stands for what: a symbol, or something larger such as τ² or ℙ(A)."""
    formulas: dict[str, Formula] = field(default_factory=dict)
    laws: dict[str, Distribution] = field(default_factory=dict)
    likelihoods: dict[str, Likelihood] = field(default_factory=dict)
    """By the name of the parameter that they are conditioned on."""
    independent: set[frozenset[str]] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    """The names that are known to be numbers."""
    reals: set[str] = field(default_factory=set)
    complexes: set[str] = field(default_factory=set)
    tied: dict[str, str] = field(default_factory=dict)
    """Names under a constraint that samples would not respect, each with that constraint."""
    doubts: dict[str, str] = field(default_factory=dict)
    """Names whose definition has another reading, each with the reason."""

    def copy(self) -> "Context":
        return Context(*(getattr(self, part.name).copy() for part in fields(self)))

    def notation(self, around: list[list[str]]) -> Notation:
        defined = {node.name for node in self.values if node.op in ("symbol", "item")}
        functions = {name: formula.parameters for name, formula in self.formulas.items()}
        return Notation(around, functions, frozenset(self.declared | defined))

    def assume(self, statement: Statement) -> None:
        sides, signs = statement.sides, [sign.text for sign in statement.signs]
        if not signs or not all(sides):
            raise Declined("this is not an assumption, a definition or a distribution")
        if signs == ["↦"] and sides[0][-2:-1] == [":"]:
            sides, signs = [[*sides[0][:-2], "(", sides[0][-1], ")"], sides[1]], ["="]
        if set(signs) == {"⊥"}:
            variables = [spelled(side) for side in sides]
            self.independent.update(map(frozenset, combinations(variables, 2)))
        elif signs == ["∼"]:
            self._distribute(*sides)
        else:
            for (left, right), sign in zip(pairwise(sides), signs, strict=True):
                self._relate(left, sign, right, self.notation(sides))

    def tie(self, statement: Statement, *, only_first: bool = False) -> None:
        """Remember that a statement which cannot be used still constrains its letters."""
        texts = list(statement.sides[0])
        for sign, side in zip(statement.signs, statement.sides[1:], strict=True):
            texts += sign.text, *side
        first = statement.sides[0]
        if only_first and is_name(first):
            tied = [spelled(first)]
        else:
            tied = first[:1] if only_first and is_call(first) else list(filter(is_letter, texts))
        for name in tied:
            self.tied.setdefault(name, spelled(texts))

    def drop_opposites(self) -> None:
        """A card that mentions both x > 0 and x < 0 lists cases, and assumes neither."""
        ordered = {c.args: c for c in self.conditions if c.op == "compare" and c.name in "<≤"}
        for (low, high), condition in ordered.items():
            opposite = ordered.get((high, low))
            if opposite and "<" in (condition.name, opposite.name):
                self.conditions = [other for other in self.conditions if other != condition]
                self.tied |= dict.fromkeys(names(condition), "which case is meant")

    def _relate(self, left: list[str], sign: str, right: list[str], notation: Notation) -> None:
        if sign in "=≔":
            self._equate(left, right, notation)
            return
        if sign == "∈":
            if is_name(left):
                notation.variables |= {spelled(left)}
            element = read(left, notation)
            condition = membership(Reader([], notation), element, right)
            if contains(condition, "call") and not contains(element, "call"):
                raise Declined(f"the set {spelled(right)} is not known")
            if number_set(right) == "C":
                self.complexes |= names(element)
            elif not contains(condition, "whole"):
                self.reals |= names(element)
            self.declared |= names(element) - {n.name for n in walk(element) if n.op == "call"}
        elif sign in COMPARISONS:
            condition = compare(read(left, notation), sign, read(right, notation))
            if sign != "≠":
                self.declared |= {side.name for side in condition.args if side.op == "symbol"}
        else:
            raise Declined(f"a statement with {sign} cannot be assumed")
        self.conditions += conjuncts(condition)

    def _equate(self, left: list[str], right: list[str], notation: Notation) -> None:
        if is_call(left) and left[0] not in CONSTANTS:
            notation.functions[spelled(left[: left.index("(")])] = ()
        elif is_name(left) and left[0] not in CONSTANTS:
            notation.variables |= {spelled(left)}
        target, value = read(left, notation), read(right, notation)
        if contains(value, "either_sign", "antiderivative"):
            raise Declined("this does not give one value")
        if notation.doubts:
            self.doubts |= dict.fromkeys(names(target), notation.doubts[0])
        if self._define_formula(target, value):
            return
        known = set(self.values)
        for one, other in ((target, value), (value, target)):
            if isolated := _isolate(one, other, known):
                target, value = isolated
                break
        else:
            if target in known or target in walk(value) or not names(target):
                raise Declined("this equation does not define any of its symbols")
        self.values[target] = value
        if target.op not in ("symbol", "item"):
            self.tied |= dict.fromkeys(names(target), f"{spelled(left)} = {spelled(right)}")
        elif any(index.op not in ("symbol", "number") for index in target.args):
            self.tied[family(target.name)] = f"{spelled(left)} = {spelled(right)}"

    def _define_formula(self, target: Node, body: Node) -> bool:
        if target.op not in ("call", "item") or not target.args:
            return False
        parameters = tuple(arg.name for arg in target.args if arg.op == "symbol")
        name = target.name if target.op == "call" else family(target.name) + "_"
        if len(set(parameters)) < len(target.args):
            return False
        if target.op == "item":
            # μ_n = μ_0 + … is one symbol; u_n = 2^n is a sequence.
            alike = any(family(other) == family(name) for other in names(body))
            if alike or not set(parameters) <= symbols(body):
                return False
        # The g of R(g) = 𝔼[g(X)], or the x of x̄, is part of a name that substitution cannot enter.
        inner = (
            n
            for n in walk(body)
            if n.op == "call" or (n.op == "symbol" and n.name not in parameters)
        )
        if any(set(parameters) & set(unicodedata.normalize("NFD", node.name)) for node in inner):
            raise Declined(f"the parameter of {family(name)} is not a plain number")
        if name in self.formulas or name in names(body):
            raise Declined(f"{family(name)} is defined twice, or in terms of itself")
        self.formulas[name] = Formula(parameters, body)
        return True

    def _distribute(self, left: list[str], right: list[str]) -> None:
        variable, *known = split_conditional(left)
        if not is_name(variable) or not all(map(is_name, known)) or len(known) > 1:
            raise Declined("a distribution is given as X ~ … or as Y | θ ~ …")
        distribution = read_distribution(right, self.notation([left, right]))
        name = spelled(variable)
        if name in names(*distribution.arguments):
            raise Declined(f"the distribution of {name} depends on {name}")
        # A sample Y_i whose law mentions θ is a likelihood, even without `| θ`.
        parents = {*map(spelled, known)} or names(*distribution.arguments) & set(self.laws)
        if parents:
            self.likelihoods[min(parents)] = Likelihood(name, distribution)
            self.tied[name] = f"{spelled(left)} ~ {spelled(right)}"
        else:
            self.laws[name] = distribution
        self.declared |= {name, *(arg.name for arg in distribution.arguments if arg.op == "symbol")}
        self.conditions += distribution.requirements()

    def expand(self, node: Node) -> Node:
        """Write out every definition."""
        if not self.values and not self.formulas:
            return node
        return bounded(_Expansion(self).of(node, frozenset()))


def _isolate(side: Node, other: Node, known: set[Node]) -> tuple[Node, Node] | None:
    """Solve side = other for a name, or the square of one, by undoing sums and safe products."""
    if side.op in ("symbol", "item") or (
        side.op == "pow" and side.args[0].op in ("symbol", "item")
    ):
        is_simple = side.op != "pow" or side.args[1].name == "2"
        is_new = side not in known and not names(side) & names(other)
        return (side, other) if is_simple and is_new else None
    if side.op == "neg":
        return _isolate(side.args[0], neg(other), known)
    for position in reversed(range(len(side.args))):
        rest = side.args[:position] + side.args[position + 1 :]
        is_nonzero = other.op == "number" and other != ZERO
        if side.op == "add":
            undone = sub(other, add(*rest))
        elif side.op == "mul" and (is_nonzero or not names(*rest)):
            undone = div(other, mul(*rest))
        elif side.op == "div":
            undone = div(rest[0], other) if position else mul(other, *rest)
        else:
            continue
        if isolated := _isolate(side.args[position], undone, known):
            return isolated
    return None


class _Expansion:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.count = 0

    def of(self, node: Node, bound: frozenset[str]) -> Node:
        if node.op in BINDERS or node.op == "antiderivative":
            return self._binder(node, bound)
        values = self.context.values
        if node in values and not symbols(node) & bound:
            return self._again(values[node], bound)
        if node.op == "symbol" and node.name[:1] in "yfguv" and node.name.endswith("'"):
            unprimed = self.of(symbol(node.name[:-1]), bound)
            if unprimed.op != "symbol" and names(unprimed) and not contains(unprimed, "matrix"):
                return Node("prime", (unprimed,))
        if node.op == "call" and (value := values.get(symbol(node.name))):
            return self._again(value, bound) if symbols(node) <= names(value) else node
        name = family(node.name) + "_" if node.op == "item" else node.name
        formula = self.context.formulas.get(name) if node.op in ("call", "item") else None
        if formula and len(formula.parameters) == len(node.args):
            arguments = dict(zip(formula.parameters, node.args, strict=True))
            return self._again(bounded(substitute(formula.body, arguments)), bound)
        return with_args(node, lambda arg: self.of(arg, bound))

    def _again(self, node: Node, bound: frozenset[str]) -> Node:
        self.count += 1
        if self.count > _MAX_EXPANSIONS:
            raise Declined("the definitions are circular or too large")
        return self.of(node, bound)

    def _binder(self, node: Node, bound: frozenset[str]) -> Node:
        body, *others = node.args
        variable = node.name
        if node.op in ("derivative", "antiderivative"):
            value = self.context.values.get(symbol(variable))
            if value and names(value):
                raise Declined("a change of variable is not followed")
        elif node.op in ("sum", "product") and any(
            variable in symbols(value) and target in walk(body)
            for target, value in self.context.values.items()
        ):
            raise Declined(f"a definition uses {variable}, which is also an index")
        args = self.of(body, bound | {variable}), *(self.of(arg, bound) for arg in others)
        return Node(node.op, args, variable)
