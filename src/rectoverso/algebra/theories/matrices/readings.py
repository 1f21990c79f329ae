"""Other readings of a relation that fails: another layout or norm, or a tacit structure."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from rectoverso.algebra.claims.roles import Assumption, Claim
from rectoverso.algebra.extension import rereading
from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import Expr, Mul, Neg, Power, Symbol
from rectoverso.algebra.syntax.printing import tex
from rectoverso.algebra.syntax.reader import Notation, Reader
from rectoverso.algebra.syntax.sets import Member, NumberSet, Tuples
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.notation import Reading, Transpose, letter
from rectoverso.algebra.theories.matrices.resolving import is_linear

_PRODUCTS = (Mul, la.Times, la.Inner)
_USUALLY_SYMMETRIC = "ΣΛΩΓSVKWPHQMRGL"
_USUALLY_ORTHOGONAL = "QUVPROW"
_USUALLY_IDEMPOTENT = "PHM"
_USUALLY_UNIT = "unq"
_OTHER_MEANINGS: dict[tuple[type[Expr], str], tuple[Callable[[Expr], Expr], str]] = {
    (la.Norm, ""): (partial(la.Norm, name="F"), "the Frobenius norm"),
    (la.Adjoint, "†"): (la.Pseudoinverse, "† as the pseudoinverse"),
    (la.Adjoint, "*"): (partial(ex.Function, "conj"), "* as the conjugate"),
}


def declared_names(goal: Goal, claim: Claim) -> set[str]:
    """By `given`, or as arbitrary. Beside a card's own declaration, words may have been missed."""
    assumed = (a.statement for a in claim.assumptions() if isinstance(a, Assumption))
    on_card = {text for statement in assumed for text in statement.sides[0]}
    arbitrary = ex.free(*(fact for fact in goal.conditions if fact.name == "arbitrary"))
    return {name for name in goal.declared if name[0] not in on_card} | arbitrary


def is_a_property(left: Expr, right: Expr) -> bool:
    """Whether it has the form of AB = BA, Aᵀ = -A, (AX)ᵀ = AX or ⟨Ax, y⟩ = ⟨x, Ay⟩."""

    def is_word(node: Expr) -> bool:
        if isinstance(node, la.Marked | Power):
            return isinstance(node.args[0], Symbol | ex.Item)
        is_product = isinstance(node, (*_PRODUCTS, Neg)) and node.name in ("", "·")
        if is_product or node.name == la.UNWRITTEN:
            return all(map(is_word, node.args))
        return isinstance(node, Symbol | ex.Item | ex.Number | la.Filled)

    if isinstance(left, la.Transpose | la.Adjoint) and left.operand == right and type(right) is Mul:
        return True
    return all(is_word(side) and len(ex.find(Symbol, side)) <= 3 for side in (left, right))


@rereading()
def _as_cross_products(goal: Goal, claim: Claim) -> Iterator[Goal]:
    """u × v = -(v × u), where nothing else says that u and v are vectors."""
    texts = {*claim.link.left, *claim.link.right}
    if "×" in texts and texts <= set("abcuvw×()+-0") and not goal.conditions and not claim.states:
        vectors = Described("vector", *map(Symbol, sorted(texts & set("abcuvw"))))
        with suppress(Declined):
            stated = Reader(Notation(claim.chain, facts=[vectors])).statement(claim.link)
            if stated.free == goal.names:
                reading = goal.assuming(vectors)._replace(tacit="for cross products")
                yield reading._replace(pairs=((stated.args[0], stated.args[1]),))


@rereading()
def _readings(goal: Goal, claim: Claim) -> Iterator[Goal]:
    if not is_linear(goal):
        return
    nodes = ex.walk(*goal.sides)
    declared = declared_names(goal, claim)
    variables = {node.name for node in nodes if isinstance(node, ex.Derivative | la.Nabla)}
    # By a declared square matrix, the other layout cannot be told from a dropped transpose.
    if variables and not any(letter(name).isupper() for name in variables & declared):
        yield goal.assuming(Reading("rows"))
    for written, (meant, note) in _OTHER_MEANINGS.items():
        if changes := {n: meant(n.args[0]) for n in nodes if (type(n), n.name) == written}:
            yield goal.map_sides(partial(_changed, changes)).noting(note)
    names = {node for node in nodes if isinstance(node, Symbol | ex.Item)}
    undeclared = [n for n in names if la.key(n) not in declared and not la.is_identity(n)]
    if len(undeclared) > 1 or not is_a_property(*goal.pairs[0]):  # QᵀQ = I defines
        yield from _with_tacit_structures(goal, sorted(undeclared, key=tex), nodes)


def _changed(changes: dict[Expr, Expr], side: Expr) -> Expr:
    return ex.replace(side, changes)


def _with_tacit_structures(goal: Goal, names: list[Expr], nodes: list[Expr]) -> Iterator[Goal]:
    """What the rest of a card or a course may have said, going by the usual letters."""

    def reading(words: str, chosen: list[Expr], tacit: str) -> Iterator[Goal]:
        if chosen:
            said = goal.assuming(*(Reading(word, *chosen) for word in words.split()))
            yield said._replace(tacit=f"for {tacit} {', '.join(map(tex, chosen))}")

    def among(letters: str) -> list[Expr]:
        return [node for node in names if letter(node.name) in letters]

    kinds = set(map(type, nodes))
    capitals = [node for node in names if letter(node.name).isupper()]
    turned = {_base(node.operand) for node in nodes if type(node) is Transpose}
    has_lengths = not kinds.isdisjoint((la.Norm, la.Inner, la.Times))
    forms = [n for n in capitals if letter(n.name) in _USUALLY_SYMMETRIC or _is_a_form(n, nodes)]
    symmetric = [node for node in forms if node not in turned or letter(node.name) in "ΣΛΩ"]
    yield from reading("symmetric", symmetric, "symmetric")
    if turned or la.Determinant in kinds:
        # Whoever inverts XᵀX, and not X, has a tall matrix in mind.
        tall = [n for n in capitals if Power(Mul(Transpose(n), n), Neg(ex.ONE)) in nodes]
        yield from reading("square", [n for n in capitals if n not in tall], "square")
        for width in sorted(goal.names & set("pdk")) if len(tall) == 1 else ():
            design = Member(tall[0], Tuples(NumberSet("R"), Symbol("n"), Symbol(width)))
            yield goal.assuming(design)._replace(tacit=f"for {tex(tall[0])} of size n × {width}")
    if turned or has_lengths:
        orthogonal = among(_USUALLY_ORTHOGONAL)
        for chosen in [orthogonal, *([node] for node in orthogonal if len(orthogonal) > 1)]:
            yield from reading("orthogonal", chosen, "orthogonal")
    projections = among(_USUALLY_IDEMPOTENT)
    yield from reading("idempotent symmetric", projections, "an orthogonal projection")
    yield from reading("unit", among(_USUALLY_UNIT), "a unit vector")
    if has_lengths and not turned and not among("uvwxyzβθ"):
        yield from reading("vectors", capitals, "vectors")
    if capitals and kinds & {la.Determinant, la.Trace} and kinds & {ex.Number, ex.Neg}:
        for size in "23":
            sized = goal.assuming(Reading("size", ex.Number(size)))
            yield sized._replace(tacit=f"for {size} × {size} matrices")
    has_products = not kinds.isdisjoint((Mul, la.Inner, la.Times, Transpose))
    if len(names) == 2 and la.Norm in kinds and not capitals and not has_products:
        yield goal.assuming(Described("orthogonal", *names))._replace(
            tacit="for orthogonal vectors"
        )


def _base(node: Expr) -> Expr:
    return node.base if type(node) is Power else node


def _is_a_form(matrix: Expr, nodes: list[Expr]) -> bool:
    """Whether it stands as the A of xᵀAy or ⟨Ax, y⟩, or is the variable of ∇ det A."""
    for node in nodes:
        if type(node) is Mul and any(type(factor) is Transpose for factor in node.args[:-2]):
            is_form = matrix in map(_base, node.args[1:-1]) and la.Trace(node) not in nodes
        elif isinstance(node, ex.Derivative):
            is_form = node.name == matrix.name and la.Determinant(matrix) in nodes
        else:
            is_form = isinstance(node, la.Inner | la.Times) and ex.occurs(matrix, node)
        if is_form:
            return True
    return False
