"""Give each name of a goal its sort, or say why its shapes do not fit."""

from itertools import count

from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal, Sort
from rectoverso.algebra.resolve.sorts import COMPLEX, INTEGER
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, ZERO, Expr, Number, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices import sorts
from rectoverso.algebra.theories.matrices.facts import SQUARE, Facts
from rectoverso.algebra.theories.matrices.guessing import Guesser
from rectoverso.algebra.theories.matrices.shapes import (
    SCALAR,
    Conflict,
    Inference,
    Shape,
    Typed,
    Unknown,
)


@rewriting((Stage.SORTS, la.Reading))
def _with_sorts(goal: Goal) -> Goal:
    if la.LINEAR not in goal.conditions:
        return goal
    facts = Facts(goal)
    described = {name for name, words in facts.words.items() if words & {"matrix", "vector"}}
    numbers = {name: sort for name, sort in goal.sorts.items() if name not in described}
    goal = goal.without(*facts.used)._replace(sorts=numbers)
    conflicts = []
    for inference, outcome in Guesser(goal, facts).attempts():
        if not isinstance(outcome, Conflict):
            return _sorted(goal._replace(pairs=tuple(outcome)), inference, facts)
        conflicts.append((inference, outcome))
    return _misfit(goal, facts, *conflicts[0])


def _sorted(goal: Goal, inference: Inference, facts: Facts) -> Goal:
    goal = _with_typed_conditions(goal, inference)
    arrays = _arrays(goal, inference, facts)
    nodes = ex.walk(*goal.sides, *goal.conditions)
    sizes = [size for shape in arrays.values() for size in shape]
    sizes += [size for node in nodes if isinstance(node, la.Filled) for size in node.args]
    # u₁v₁ + u₂v₂ is about vectors of the plane.
    indices = (i.name for n in nodes if isinstance(n, la.Entry) for i in n.args[1:] if not i.free)
    fixed = max(facts.readings.get("size") or indices, default="1")
    for size in sizes if fixed != "1" else ():
        inference.unify(Number(fixed), size)
    letters = _letters(goal, inference, sizes)

    def named(root: Expr) -> Expr:
        return ex.replace(inference.size(root), letters)

    found: dict[str, Sort] = dict.fromkeys(inference.exponents - goal.sorts.keys(), INTEGER)
    found |= dict.fromkeys(ex.free(*map(named, sizes)), sorts.Size())
    found |= {index: sorts.Index(named(size)) for index, size in inference.indices.items()}
    conjugated = ex.variables(*(node for node in nodes if node.name == "conj"))
    found |= dict.fromkeys(conjugated - arrays.keys() - goal.declared, COMPLEX)
    for name, shape in arrays.items():
        goal = _with_array(goal, name, (named(shape[0]), named(shape[1])), facts)
    is_random = ex.has_abstract(*goal.sides, *goal.conditions)
    if arrays and (is_random or any(map(ex.is_function, goal.names))):
        goal = goal.unprovable("it holds in every model that was tried")  # sympy's would commute
    layouts = ("numerator" if by_rows else "denominator" for by_rows in inference.layouts)
    return goal.map(named).with_sorts(found).noting(*(f"{word} layout" for word in layouts))


def _with_typed_conditions(goal: Goal, inference: Inference) -> Goal:
    typed, doubts = [], []
    for fact in goal.conditions:
        is_typed = isinstance(fact, ex.Compare) or ex.contains(fact, la.Linear)
        try:
            typed.append(inference.infer(fact).node if is_typed else fact)
        except Conflict:
            doubts.append(f"it may rest on {tex(fact)}")
    return goal._replace(conditions=tuple(typed)).doubting(*doubts)


def _arrays(goal: Goal, inference: Inference, facts: Facts) -> dict[str, Shape]:
    """The names that are no numbers. What this reading takes for granted is added to the facts."""
    shapes = {name: inference.shapes.get(name, SCALAR) for name in sorted(goal.names)}
    arrays = {name: shape for name, shape in shapes.items() if shape != SCALAR}
    for name in sorted(arrays.keys() & facts.partners.keys(), reverse=True):
        partner = facts.partners[name].name
        arrays[partner] = inference.shapes.setdefault(partner, arrays[name])
        if not all(map(inference.unify, arrays[partner], arrays[name])):
            raise Declined(f"{name} and {partner} have different shapes", "unstated")
    is_complex = any(isinstance(n, la.Adjoint) or n.name == "conj" for n in ex.walk(*goal.sides))
    for name, (rows, columns) in arrays.items():
        words, is_vector = facts.words[name], ONE in (rows, columns)
        tacit = {word for word, names in facts.readings.items() if name in names}
        if inference.size(rows) != inference.size(columns):
            tacit -= {"symmetric"}
        words |= tacit & ({"unit"} if is_vector else SQUARE | {"orthogonal"})
        if name in inference.rooted and "semidefinite" not in words:
            words.add("definite")
        if name not in facts.shapes and is_complex:
            words.add("complex")
        if name not in facts.shapes and "orthogonal" in words and not is_vector:
            words.add("square")
        if words & SQUARE and not inference.unify(rows, columns):
            raise Declined(f"{name} is not square", "unstated")
    return arrays


def _with_array(goal: Goal, name: str, shape: Shape, facts: Facts) -> Goal:
    structure, unmet = facts.structure(name)
    shown = name.removesuffix("(·)")
    kind: type[Sort] = sorts.AnyVector if ONE in shape else sorts.AnyMatrix
    kind = sorts.AnyField if ex.is_function(name) else kind
    partners = [facts.partners[name]] if structure in ("commuting", "perpendicular") else []
    if ONE not in shape and name not in facts.shapes:
        goal = goal.noting(f"{shown} of size {' × '.join(map(tex, shape))}")
    if structure:
        word = "of length 1" if structure == "orthogonal" and ONE in shape else structure
        goal = goal.noting(" with ".join([f"{shown} {word}", *map(tex, partners)]))
    if unmet or (structure and kind is sorts.AnyField):
        goal = goal.doubting(f"it may rest on what the card says of {shown}")
    return goal.with_sorts({name: kind(*shape, *partners, name=structure)})


def _letters(goal: Goal, inference: Inference, sizes: list[Expr]) -> dict[Expr, Expr]:
    """A letter for each unknown size: the n of det(cA) = cⁿ det A, or else one that is not used."""
    sizes = list(map(inference.size, sizes))
    unknowns = dict.fromkeys(unknown for size in sizes for unknown in ex.find(Unknown, size))
    nodes = ex.walk(*goal.sides)
    counts = (la.Determinant, la.Rank, la.Trace)
    if len(unknowns) == 1 and any(type(n) in counts and n.name != la.UNWRITTEN for n in nodes):
        for name in "nmpdN":
            if name in goal.names - ex.free(*sizes) and inference.shapes.get(name) == SCALAR:
                return dict.fromkeys(unknowns, Symbol(name))
    used = goal.names | ex.free(*sizes) | {n.name for n in nodes if isinstance(n, ex.Binder)}
    names = (f"{name}{number or ''}" for number in count() for name in "npqrsmd")
    return dict(zip(unknowns, (Symbol(name) for name in names if name not in used), strict=False))


def _misfit(goal: Goal, facts: Facts, inference: Inference, conflict: Conflict) -> Goal:
    """The relation fails in every model. It is a sure mistake only if no shape was guessed."""
    nodes = [part.node for part in conflict.parts]
    sizes = [inference.size(size) for part in conflict.parts for size in part.shape]
    letters = _letters(goal, inference, sizes)

    def described(part: Typed) -> str:
        written = ex.rewrite(part.node, lambda n: n.args[0] if n.name == la.UNWRITTEN else n)
        shape = " × ".join(tex(ex.replace(inference.size(size), letters)) for size in part.shape)
        return f"{tex(written)} is {'a number' if part.shape == SCALAR else shape}"

    message = "the shapes do not fit: " + " and ".join(map(described, conflict.parts))
    undeclared = ex.free(*nodes) - facts.shapes.keys()
    is_sure = all(inference.shapes.get(name, SCALAR) == SCALAR for name in undeclared)
    is_sure &= not any(isinstance(node, la.Coordinates | ex.Call) for node in ex.walk(*nodes))
    shown = sorted(ex.free(*(ex.replace(size, letters) for size in sizes)))
    if not conflict.is_slip or not (is_sure or shown):
        raise Declined(message)
    misfit = (la.SureMisfit if is_sure else la.Misfit)(*map(Symbol, shown), name=message)
    return goal._replace(
        pairs=((misfit, ZERO),), conditions=(), sorts=dict.fromkeys(shown, sorts.Size())
    )
