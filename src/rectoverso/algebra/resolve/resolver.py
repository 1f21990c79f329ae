"""From what a card states to a goal that models can test."""

from collections.abc import Callable, Iterable
from functools import cache
from unicodedata import normalize

from rectoverso.algebra import extension
from rectoverso.algebra.extension import Stage
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.context import Context
from rectoverso.algebra.resolve.goal import Goal, Sort
from rectoverso.algebra.resolve.sorts import ANY_FUNCTION, COMPLEX, INTEGER, REAL, AnyFunction
from rectoverso.algebra.syntax.expressions import (
    TRUE,
    ZERO,
    Binder,
    Call,
    Cases,
    Compare,
    Expr,
    IsInteger,
    Item,
    Power,
    Symbol,
    classes_in,
    contains,
    family,
    find,
    free,
    has_abstract,
    is_function,
    replace,
    walk,
)
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import Notation
from rectoverso.algebra.syntax.sets import Member, NumberSet, Tuples, membership


def draft(stated: Expr, notation: Notation, context: Context) -> Goal:
    """The goal with its definitions written out, before any theory has rewritten it."""
    sign, sides = (
        (stated.name, stated.args) if isinstance(stated, Compare) else ("=", (stated, TRUE))
    )
    used: set[Expr] = set()
    left, right = (context.expand(side, used) for side in sides)
    facts = dict.fromkeys((*context.facts, *notation.facts))
    goal = Goal(sign, ((left, right),), declared=frozenset(context.declared))
    goal = goal.assuming(*_bearing_on(goal.sides, [_expanded(f, context) for f in facts]))
    names = goal.names | stated.free if context.doubts else ()
    doubted = [tex(item) for item in find(Item, stated)] if context.doubts else []
    doubted += [name for full in sorted(names) for name in (full, family(full))]
    values = sorted(f"{tex(name)} = {tex(context.values[name])}" for name in used)
    doubts = (context.doubts[name] for name in doubted if name in context.doubts)
    if isinstance(stated, Compare) and any(
        type(f) is Compare and {*f.args} == {left, right} for f in goal.conditions
    ):
        goal = goal.doubting("it may be the negation of a hypothesis")
    if context.cases & stated.free and not (contains(stated, Cases) or has_abstract(stated)):
        goal = goal.doubting("it may rest on which case is meant")
    return goal.noting(*notation.conventions, *values).doubting(*notation.doubts, *doubts)


def _expanded(fact: Expr, context: Context) -> Expr:
    if isinstance(fact, Compare) and fact.name == "=" and fact.left in context.values:
        return fact.with_args(fact.left.map(context.expand), context.expand(fact.right))
    return context.expand(fact)


def _bearing_on(sides: Iterable[Expr], facts: list[Expr]) -> list[Expr]:
    """The facts about the names of the sides, and about the names that those bring in."""
    mentions = {fact: {_letter(name) for name in fact.free if name != "·"} for fact in facts}
    used = set(map(_letter, free(*sides))) if facts else set()
    while True:
        found = [fact for fact, mentioned in mentions.items() if not mentioned or mentioned & used]
        reached = used.union(*(mentions[fact] for fact in found))
        if reached == used:
            return found
        used = reached


def _letter(name: str) -> str:
    """The same for Y, y, 𝐲, ȳ and y_i, any of which a fact about one may bear on."""
    return normalize("NFKD", name)[0].lower()


def resolve(goal: Goal) -> Goal:
    present = classes_in(*goal.sides, *goal.conditions)
    for bit, rule in _rules():
        if present & bit and (rewritten := rule(goal)) is not goal:
            goal, present = rewritten, classes_in(*rewritten.sides, *rewritten.conditions)
    return _finished(goal)


@cache
def _rules() -> list[tuple[int, Callable[[Goal], Goal]]]:
    """In their order, each with the bit of the class that it needs."""
    keyed = [
        (key if isinstance(key, tuple) else (key, Expr), rule)
        for key, rule in extension.rewriting.in_order
    ]
    return [(kind.bit, rule) for stage in Stage for (own, kind), rule in keyed if own is stage]


@extension.rewriting((Stage.NOTATION, Member))
def _with_memberships(goal: Goal) -> Goal:
    sorts: dict[str, Sort] = {}
    for fact in goal.conditions:
        match fact:
            case Member(Symbol() | Item() as element, NumberSet(name)) if name[0] in "RC":
                sorts[tex(element)] = COMPLEX if name[0] == "C" else REAL

    def rule(node: Member) -> Expr:
        return node if isinstance(node.set, Tuples) else membership(*node.args)

    return goal.rewrite(rule, Member).with_sorts(sorts)


def _varying(*roots: Expr) -> set[str]:
    """The families that are used at a bound variable."""
    uses = ((binder, item) for binder in find(Binder, *roots) for item in find(Item, binder.body))
    return {item.name for binder, item in uses if binder.name in item.free}


@extension.rewriting((Stage.SORTS, Item), first=True)
def _with_plain_items(goal: Goal) -> Goal:
    """Make x_1 and μ_n plain symbols, unless their family must stay a function of its index."""
    varying = _varying(*goal.sides, *goal.conditions)
    items = [item for item in find(Item, *goal.sides) if item.name not in varying]
    for condition in goal.conditions:  # x_i > 0 speaks of x_1 too
        for general in find(Item, condition):
            if general.args in ((Symbol("i"),), (Symbol("j"),), (Symbol("k"),)):
                alike = (item for item in items if item.name == general.name)
                goal = goal.assuming(*(replace(condition, {general: item}) for item in alike))

    def rule(node: Expr) -> Expr:
        return node if node.name in varying else Symbol(tex(node))

    declared = {tex(item) for item in items if item.key in goal.declared}
    return goal.rewrite(rule, Item)._replace(declared=goal.declared | declared)


@extension.rewriting((Stage.SORTS, IsInteger))
def _with_integers(goal: Goal) -> Goal:
    facts = [c for c in goal.conditions if isinstance(c, IsInteger) and type(c.args[0]) is Symbol]
    return goal.without(*facts).with_sorts({fact.args[0].name: INTEGER for fact in facts})


def _finished(goal: Goal) -> Goal:
    """Give every name a sort, and drop the facts that no model would be sure to respect."""
    if unknown := _without_value(*goal.sides):
        raise Declined(f"{tex(unknown)} is not understood here")
    used, sorts = free(*goal.sides), dict(goal.sorts)
    for fact in goal.conditions:
        match fact:
            case Compare(low, "<" | "≤", Call() as call) if low == ZERO and call.key not in sorts:
                sorts[call.key] = AnyFunction(name="positive")
                goal = goal.without(fact).noting(*[tex(fact)] * (call.key in used))
                continue
            case Compare(low, "<" | "≤", Symbol(name)) if low == ZERO and name not in used:
                sorts.setdefault(Call(name).key, AnyFunction(name="positive"))  # as in ρ ≥ 0
        is_general = any(is_function(name) and name not in goal.sorts for name in fact.free)
        is_equation = isinstance(fact, Compare) and fact.name == "=" and bool(fact.free)
        if is_general or is_equation or _without_value(fact):
            target = fact.args[0] if is_equation else TRUE
            subjects = (
                target.free if type(target) is Power else set(filter(is_function, target.free))
            )
            is_apart = has_abstract(fact) and not has_abstract(*goal.sides)
            is_relevant = (subjects or fact.free) & used and not (fact.is_remark or is_apart)
            goal = goal.without(fact).doubting(*[f"it may rest on {tex(fact)}"] * bool(is_relevant))
    names = set(goal.names)
    while more := free(*(sorts[name] for name in names if name in sorts)) - names:
        names |= more
    usual = {name: ANY_FUNCTION if is_function(name) else REAL for name in sorted(names)}
    return goal._replace(sorts={name: sorts.get(name, sort) for name, sort in usual.items()})


def _without_value(*nodes: Expr) -> Expr | None:
    rule_for = extension.evaluation.for_class
    return next((node for node in walk(*nodes) if not rule_for(type(node))), None)
