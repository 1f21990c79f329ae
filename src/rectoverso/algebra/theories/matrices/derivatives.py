"""Gradients, Jacobians and Hessians; divergence and curl; and the names that vary under them."""

from collections.abc import Callable

from rectoverso.algebra import extension
from rectoverso.algebra.extension import Stage, rewriting
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Call, Derivative, Expr, Symbol
from rectoverso.algebra.syntax.lexemes import WORD, is_letter, spelled
from rectoverso.algebra.syntax.reader import BRACKETS, Reader
from rectoverso.algebra.syntax.spellings import ACCENTS
from rectoverso.algebra.syntax.statements import name_end, split_list
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.notation import Gradient, Grid, Nabla, Transpose
from rectoverso.algebra.theories.matrices.reading import is_about_matrices

_WORDS = {"grad": "grad", "div": "div", "rot": "curl", "curl": "curl", "Hess": "hessian"}
_TRANSPOSED = (["^", "{", "T", "}"], ["^", "{", r"\top", "}"], ["^", "{", r"\intercal", "}"], ["'"])
_SPACE = tuple(map(Symbol, "xyz"))
_CONSTANTS = frozenset("abckmnαβλμ")
_USUAL_VARIABLES = ("wθβ", "x", "XW")


@extension.operand(r"\frac", first=True)
def _by_a_vector(reader: Reader) -> Expr | None:
    """∂f/∂x, ∂f/∂xᵀ and ∂²f/∂x∂xᵀ."""
    if reader.texts[reader.at + 2] not in ("d", "∂") or not is_about_matrices(reader):
        return None
    reader.take()
    above, below = reader.enclosed(), reader.enclosed()
    if below[:1] != above[:1] or len(below) < 2:
        return None
    steps = []
    for part in split_list(below, below[0])[1:]:
        name, rest = part[: name_end(part)], part[name_end(part) :]
        if not name or "_" in name or (rest and rest not in _TRANSPOSED and rest != [*"^{2}"]):
            return None
        steps += [(spelled(name), rest in _TRANSPOSED)] * (2 if rest == [*"^{2}"] else 1)
    order = ["^", "{", str(len(steps)), "}"] if len(steps) > 1 else []
    if above[1 : len(order) + 1] != order:
        return None
    operand = above[len(order) + 1 :]
    body = reader.read(operand) if operand else reader.signed(reader.product)
    body = _applied(reader, body)
    for variable, _ in reversed(steps):
        body = ex.derivative(body, variable)
    return Transpose(body) if len(steps) == 1 and steps[0][1] else body


def _applied(reader: Reader, body: Expr) -> Expr:
    """The bare name of a defined function, at its own parameters."""
    parameters = reader.notation.functions.get(body.name) if isinstance(body, Symbol) else None
    return Call(body.name, *map(Symbol, parameters)) if parameters else body


@extension.operand("∇", "∂", *(WORD + word for word in _WORDS))
def _nabla(reader: Reader) -> Expr | None:
    if reader.next == "∂" and not (
        reader.ahead(2)[1] == "_" and la.is_styled(reader.ahead(4)[3] or " ")
    ):
        return None
    kind = _WORDS.get(reader.take()[1:], "grad")
    below, above = reader.scripts()
    if above:
        if above != ["2"] or kind != "grad":
            return None
        kind = "hessian"
    elif reader.next in ("·", "×", "∧"):
        kind = "div" if reader.take() == "·" else "curl"
    if below and kind in ("grad", "hessian"):
        if name_end(below) != len(below) or "_" in below:
            raise Declined("the variable of this gradient is not understood")
        body = reader.operand() if _is_call(reader) else reader.signed(reader.product)
        body, name = _applied(reader, body), spelled(below)
        for _ in range(1 + (kind == "hessian")):
            body = Gradient(name, body, Symbol(name), ONE)
        return body
    is_one_name = is_letter(reader.next) and reader.ahead(2)[1] != "^"
    if is_one_name or _is_call(reader) or reader.next in ("∇", *ACCENTS):
        body = _applied(reader, reader.operand())
    else:
        body = reader.operand() if _is_closed(reader) else reader.signed(reader.product)
    is_in_space = kind == "hessian" and body.args in (_SPACE, _SPACE[:2])  # it may be a Laplacian
    is_applied = type(body) is Call and not is_in_space
    return _at_its_arguments(kind, body) if is_applied else Nabla(body, name=kind)


def _is_call(reader: Reader) -> bool:
    name, following = reader.ahead(2)
    is_function = la.letter(name or " ") in "fghlLJFRφϕ" or name in reader.notation.functions
    return is_function and following in ("(", "_")


def _is_closed(reader: Reader) -> bool:
    """Whether a bracket comes next that is the whole operand, as in ∇(fg) · v."""
    if reader.next not in BRACKETS:
        return False
    start = reader.at
    reader.enclosed()
    is_whole, reader.at = reader.next not in ("^", "(") and not is_letter(reader.next), start
    return is_whole


@extension.operand(*"HJ𝐇𝐉")
def _of_a_defined_function(reader: Reader) -> Expr | None:
    """H_f, Hf(x, y) and J_f(1, 2)."""
    name = reader.take()
    if reader.next == "_" and reader.ahead(4)[3] == "}":
        reader.take()
        function = reader.enclosed()[0]
    else:
        function = reader.next and reader.take()
    parameters = reader.notation.functions.get(function)
    if not parameters or reader.notation.knows(name) or reader.notation.knows(name + "_"):
        return None
    point = reader.read_list(reader.enclosed()) if reader.next == "(" else map(Symbol, parameters)
    call = Call(function, *point)
    if la.letter(name) == "H":
        return _at_its_arguments("hessian", call)
    return Transpose(_at_its_arguments("grad", call))


def _at_its_arguments(kind: str, call: Expr) -> Expr:
    """∇f(1, 2) differentiates f first, and then takes the values."""
    if len(call.args) == 1 and isinstance(call.args[0], Symbol):  # f may be defined by x₁ and x₂
        return _in_variables(kind, call, [call.args[0].name])
    names = [f"·{at}" for at in range(len(call.args))]
    general = _in_variables(kind, call.with_args(*map(Symbol, names)), names)
    return ex.substitute(general, dict(zip(names, call.args, strict=True)))


def _in_variables(kind: str, body: Expr, names: list[str]) -> Expr:
    """In one variable, which is a vector, or in several that are numbers."""

    def gradient(node: Expr) -> Expr:
        if len(names) == 1:
            return Gradient(names[0], node, Symbol(names[0]), ONE)
        return Transpose(Grid(str(len(names)), *(ex.derivative(node, name) for name in names)))

    if kind == "laplacian":
        return ex.add(*(ex.derivative(ex.derivative(body, name), name) for name in names))
    if kind == "curl":
        axes = (Grid("1", *(ex.integer(int(i == j)) for j in range(3))) for i in range(3))
        if len(names) != 3:
            raise Declined("a curl takes three coordinates")
        return ex.add(*map(la.Cross, axes, (ex.derivative(body, name) for name in names)))
    after: dict[str, Callable[[Expr], Expr]] = {"div": la.Trace, "hessian": gradient}
    return after[kind](gradient(body)) if kind in after else gradient(body)


@rewriting((Stage.NOTATION, Nabla))
def _with_variables(goal: Goal) -> Goal:
    """Under ∇, letters are fields on space, unless there are coordinates or a usual variable."""
    nablas = ex.find(Nabla, *goal.sides)
    if not nablas:
        return goal
    inside = ex.variables(*nablas)
    is_abstract = any(
        isinstance(node, la.Marked | la.Norm | la.Inner | la.Trace | la.Determinant)
        and not ex.contains(node, Grid)
        for node in ex.walk(*nablas)
    )
    usual = ([n for n in sorted(inside) if la.letter(n) in group] for group in _USUAL_VARIABLES)
    choices = [choice for choice in usual if choice]
    if choices and (is_abstract or la.is_styled(choices[0][0])):
        names = choices[0][:1]
        goal = goal.noting(f"∇ in {names[0]}")
        if len(choices[0]) > 1 or any(la.letter(name) == "x" for name in inside - {*names}):
            goal = goal.doubting("it does not say which variable ∇ is in")
    elif inside & set("xyz"):
        is_flat = "z" not in ex.variables(*goal.sides) and all(n.name != "curl" for n in nablas)
        is_flat &= not any(len(grid.args) == 3 for grid in ex.find(Grid, *goal.sides))
        names = list("xy" if is_flat else "xyz")
        if inside - set("xyz") - _CONSTANTS:
            goal = goal.doubting("it does not say what depends on x, y and z")
    else:
        names = list("xyz")
        if goal.has(Derivative):
            goal = goal.doubting("it does not say which variables ∇ is in")
        goal = _depending(goal, dict.fromkeys(inside - _CONSTANTS, _SPACE))
    is_laplacian = len(names) > 1 and not ex.contains(goal.pairs[0][1], Grid, Transpose)

    def rule(node: Expr) -> Expr:
        if not isinstance(node, Nabla):
            return node
        kind = "laplacian" if node.name == "hessian" and is_laplacian else node.name
        return _in_variables(kind, node.operand, names)

    return goal.map_sides(lambda side: ex.rewrite(side, rule))


def _depending(goal: Goal, arguments: dict[str, tuple[Symbol, ...]]) -> Goal:
    calls = {name: Call(name, *point) for name, point in arguments.items()}

    def rule(node: Expr) -> Expr:
        return calls.get(node.name, node) if isinstance(node, Symbol) else node

    return goal.rewrite(rule) if calls else goal


def with_dependence(goal: Goal) -> Goal:
    """Where ∂Y/∂x is written, Y is a function of x throughout."""
    derivatives = ex.find(Derivative, *goal.sides)
    variables: dict[str, set[str]] = {}
    for node in derivatives:
        is_own = type(node.body) is Call and node.body.args == (Symbol(node.name),)
        if node.body.name != node.name and (is_own or isinstance(node.body, Symbol)):
            variables.setdefault(node.body.name, set()).add(node.name)
    if any(len(names) > 1 for names in variables.values()):
        raise Declined("it does not say how its variables depend on each other", "unstated")
    if variables and any("'" in name for name in goal.names):
        goal = goal.doubting("a prime beside ∂ or ∇ does not say which variable is meant")
    if any(ex.occurs(Symbol(name), *goal.sides) for name in variables):
        goal = _depending(goal, {name: (Symbol(min(of)),) for name, of in variables.items()})
    for node in ex.find(Derivative, *goal.sides) if derivatives else ():
        if node.name not in node.body.free and not ex.contains(node.body, Grid):
            return goal.doubting(f"it does not say what depends on {node.name}")
    return goal
