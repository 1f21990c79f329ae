"""Tell which goals are about vectors and matrices, and spell out their notation."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Expr, Item, Neg, Number, Symbol
from rectoverso.algebra.syntax.lexemes import plain
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.sets import Member, Tuples
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.derivatives import with_dependence
from rectoverso.algebra.theories.matrices.normal import is_of_vectors, with_normal_vectors
from rectoverso.algebra.theories.matrices.notation import is_styled, letter
from rectoverso.algebra.theories.probability.notation import Expectation, Moment, Outer

_USUAL_MATRICES = frozenset("ABCDMNPQ")


@rewriting(Stage.NOTATION)
def _with_linear_notation(goal: Goal) -> Goal:
    if not is_linear(goal):
        spaces = [f for f in goal.conditions if isinstance(f, Member) and type(f.set) is Tuples]
        return goal.without(*spaces) if spaces else goal
    goal = with_normal_vectors(_with_ranks_as_sizes(goal))
    nodes = ex.walk(*goal.sides)
    names = {node.name for node in nodes if isinstance(node, Symbol)}
    is_residual = any(ex.occurs(mark(ex.E), *goal.sides) for mark in (la.Transpose, la.Norm))
    is_complex = goal.has(la.Adjoint, la.Inner)
    is_differentiated = goal.has(ex.Derivative)
    whole = {node.args[0] for node in nodes if isinstance(node, (la.Marked, la.Norm))}
    declared = {fact.element.name for fact in goal.conditions if isinstance(fact, Member)}

    axes = _axes(nodes, names - declared)

    def rule(node: Expr) -> Expr:
        if node in axes:
            return axes[node]
        cells = node.args[0].args if isinstance(node, la.Determinant) else ()
        if len(cells) == 9 and cells[:3] == (*axes.values(),):
            return la.Cross(la.Grid("1", *cells[3:6]), la.Grid("1", *cells[6:]))
        if la.is_identity(node) and node.name not in declared:
            sizes = node.args[0].args if node.args and type(node.args[0]) is ex.Mul else node.args
            return la.Filled(*sizes[:1], name="I")
        if isinstance(node, Item) and node not in whole:
            return _as_entry(node, names, declared) or node
        if type(node) is la.Norm and node.name in ("", "2") and is_differentiated:
            return la.Norm(node.operand, name="F")  # as least squares mean it for a matrix
        if node == ex.E and is_residual:
            return Symbol("e")
        if isinstance(node, Symbol) and is_complex and la.is_barred(node.name):
            return (
                ex.Function("conj", Symbol(letter(node.name)))
                if letter(node.name) in names
                else node
            )
        return node

    goal = with_dependence(goal.rewrite(rule))
    return goal.assuming(la.LINEAR).doubting(*_doubts(nodes))


def _with_ranks_as_sizes(goal: Goal) -> Goal:
    """Where rank X = p has defined the p of X ∈ ℝⁿˣᵖ, a size is drawn and X is made to fit it."""
    for rank in dict.fromkeys(ex.find(la.Rank, *ex.find(Tuples, *goal.conditions))):
        size = Symbol(f"rank({tex(rank.operand)})")
        goal = goal.map(partial(ex.replace, replacements={rank: size}))
        goal = goal.assuming(ex.Not(ex.Compare("≠", rank, size)))
        goal = goal.unprovable("it holds for every matrix of that rank that was tried")
    return goal


def _axes(nodes: list[Expr], names: set[str]) -> dict[Expr, Expr]:
    """𝐢, 𝐣 and 𝐤, of space or of the plane. Alone, 𝐣 may be a current and 𝐤 a wave vector."""
    found = {letter(name): name for name in names if letter(name) in "ijk" and is_styled(name)}
    if "i" not in found and len(found) < 2:
        return {}
    is_solid = "k" in found or any(
        node.name in ("×", "∧") or (isinstance(node, la.Grid) and len(node.args) % 3 == 0)
        for node in nodes
    )
    axes = "ijk" if is_solid else "ij"
    return {
        Symbol(found.get(axis, "")): la.Grid("1", *(ONE if a == axis else ex.ZERO for a in axes))
        for axis in axes
    }


def _doubts(nodes: list[Expr]) -> Iterator[str]:
    items = {node for node in nodes if isinstance(node, Item)}
    if any(
        Item(i.name.lower(), *i.args) in items for i in items if i.name.isupper() and i.args[1:]
    ):
        yield "a capital with two indices may be a cofactor or a block"
    if any(
        type(n) is ex.Power and n.exponent.name in ("11", "12", "21", "22") and n.base.free
        for n in nodes
    ):
        yield "a superscript of two digits may name a block"
    if any(letter(item.name) == "e" for item in items):
        yield "e with an index may be a vector of a basis"
    lengths = ex.free(*(node for node in nodes if isinstance(node, la.Inner | la.Norm)))
    means = [node for node in nodes if isinstance(node, Moment)]
    if lengths & ex.free(*means) and not any(ex.contains(m, la.Inner, la.Norm) for m in means):
        yield "the inner product may be that of random variables"
    tensors = ex.free(*(node for node in nodes if isinstance(node, la.Kronecker)))
    if tensors and not any(is_styled(name) or letter(name).isupper() for name in tensors):
        yield "⊗ may be the product of a tensor algebra"
    pairs = (pair for node in nodes if type(node) is ex.Mul for pair in pairwise(node.args))
    if any(type(b) is la.Grid and type(a) is Symbol and a.name in "fghuφϕψ" for a, b in pairs):
        yield "a letter before a column may be a map"


def is_linear(goal: Goal) -> bool:
    """Sums and multiples are alike for numbers, so a bold letter alone needs no vectors."""
    if goal.has(la.Linear, la.Gradient):
        return True
    if any(map(is_of_vectors, (*goal.conditions, goal.pairs[0][0]))):
        return True
    said = (
        f.args[:1] if isinstance(f, Member) else f.args for f in goal.conditions if _declares(f)
    )
    declared = {node.name for names in said for node in names}
    outside = _outside_arguments(*goal.sides)
    names = {node.name for node in outside if isinstance(node, (Symbol, ex.Call))}
    if names & declared:
        return True
    if styled := set(filter(is_styled, names)):
        return any(
            sum(not styled.isdisjoint(n.name for n in _outside_arguments(arg)) for arg in node.args)
            > (type(node) is ex.Mul)
            for node in outside
            if isinstance(node, ex.Mul | ex.Power | ex.Function | ex.Derivative | Outer)
        )
    # Nobody inverts a product of numbers A and B, or has a number I beside them.
    capitals = names - {*"nkλI", "I_"}
    if not capitals or not capitals <= _USUAL_MATRICES - goal.declared:
        return False
    nodes = ex.walk(*goal.sides)
    if goal.has(ex.Div, ex.Function) or ex.Call in map(type, nodes):
        return False
    inverted = [n.base for n in nodes if type(n) is ex.Power and n.exponent == Neg(ONE)]
    identities = set(filter(la.is_identity, nodes))
    return len(identities) == 1 or any(len(capitals) > 1 or type(n) is ex.Mul for n in inverted)


def _declares(fact: Expr) -> bool:
    if isinstance(fact, Member):
        return isinstance(fact.set, Tuples)
    return isinstance(fact, Described) and fact.name in ("matrix", "vector", "definite")


def _outside_arguments(*roots: Expr) -> list[Expr]:
    """The 𝐱 of f(𝐱) or of p(𝐱 | 𝐲) may as well be a number."""
    nodes = list(roots)
    for node in nodes:
        if node.args and (not isinstance(node, (ex.Call, Moment)) or type(node) is Expectation):
            nodes += node.args
    return nodes


def _as_entry(item: Item, names: set[str], declared: set[str]) -> Expr | None:
    """The x_i of 𝐱 or x, and the a_{ij} of A. But x_0 and A_1 are other vectors and matrices."""
    family, indices = ex.family(item.name), item.args
    if len(indices) == 1 and len(indices[0].name) == 2 and indices[0].name.isdigit():
        indices = tuple(map(Number, indices[0].name))
    is_pair = len(indices) == 2
    initial = letter(family).upper() if is_pair else family
    spellings = (initial, initial + "\u20d7")
    owners = [name for name in sorted(names) if plain(name) in spellings]
    if len(owners) != 1 or len(indices) > 2:
        return None
    are_letters = all(isinstance(index, Symbol) and index.name in "ijkl" for index in indices)
    are_small = all(index.name in set("123456ijkl") for index in indices)
    is_apart = family.islower() if is_pair else owners[0] != family or family in declared
    return (
        la.Entry(Symbol(owners[0]), *indices) if are_letters or (are_small and is_apart) else None
    )


@rewriting(Stage.MODELS)
def _with_possible_matrices(goal: Goal) -> Goal:
    """Capitals that were sampled as numbers say little, if they are matrices after all."""
    names = ex.free(*goal.sides) - goal.declared - goal.sorts.keys()
    capitals = {name for name in names if name[0].isupper()}
    if not capitals:
        return goal
    nodes = ex.walk(*goal.sides)
    for node in nodes:
        if isinstance(node, ex.Div):
            capitals -= node.denominator.free
        elif type(node) is ex.Call:
            capitals -= ex.free(*node.args)
        elif isinstance(node, ex.Cases) or (
            type(node) is ex.Function and node.name not in ("exp", "fabs")
        ):
            capitals -= node.free
    bars = ex.free(*(node for node in nodes if node.name == "fabs"))
    if capitals & bars or any(name.startswith("I_") for name in capitals):
        goal = goal.doubting("its capitals may be matrices")
    if goal.sign == "=" and (len(capitals) > 1 or any(map(ex.is_function, capitals))):
        listed = ", ".join(sorted(name.replace("·", "t") for name in capitals))
        advice = rf"if they are numbers, write `{listed} \in \R` under `given:`"
        return goal.unprovable(f"it holds for numbers, but {listed} may be matrices: {advice}")
    return goal
