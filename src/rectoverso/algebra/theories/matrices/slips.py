"""A slip, or a property of particular matrices? The grounds to accuse, and the edits that mend."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations, pairwise

from rectoverso.algebra import extension
from rectoverso.algebra.accusation import Accusation
from rectoverso.algebra.claims.roles import Claim
from rectoverso.algebra.findings import Reason
from rectoverso.algebra.repair import node_edits
from rectoverso.algebra.resolve.goal import Goal
from rectoverso.algebra.sampling.arithmetic import CANNOT_EVALUATE, paired
from rectoverso.algebra.sampling.evidence import Evidence
from rectoverso.algebra.sampling.trials import Tester
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, TWO, ZERO, Add, Expr, Mul, Neg, Power, Symbol
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.notation import Transpose, letter
from rectoverso.algebra.theories.matrices.readings import declared_names, is_a_property
from rectoverso.algebra.theories.matrices.sorts import Array, Size
from rectoverso.algebra.theories.probability.distributions import Distributed
from rectoverso.algebra.theories.probability.notation import Outer

_MAX_IDENTITY, _MAX_STEP = 70, 30
"""In nodes, of what is accused though nothing declares its names."""


@extension.accusing(Array, Size)
def _accusation(
    claim: Claim, stated: Expr, evidence: Evidence, search: Callable[..., Expr | None]
) -> Accusation | None:
    if len(stated.args) != 2 and (claim.states or isinstance(evidence.goal.sides[0], la.Misfit)):
        return None  # a problem whose parameters were taken for matrices
    failure = _Failure(claim, stated, evidence.goal)
    left, right = failure.left, failure.right
    if claim.line.part == "claim":
        return Accusation("wrong-result", stated)
    if isinstance(stated, Distributed):  # but that Qz has the law of z is a property of Q
        capitals = {name for name in stated.variable.free if letter(name).isupper()}
        is_general = capitals & failure.arrays <= right <= left
        return Accusation("wrong-result", stated) if is_general else None
    if failure.is_an_equation():
        return None
    if evidence.goal.sign != "=":
        repair = search() if left == right else None
        return Accusation("near-identity", stated, repair, needs_verify=True) if repair else None
    reason = failure.grounds()
    if not reason and not failure.may_be_mended(evidence):
        return None
    repair = search(_edits(stated, failure.sizes, is_sure=reason == "wrong-result"))
    if reason == "wrong-result":
        return Accusation(reason, stated, repair)
    if repair:
        return Accusation("near-identity", stated, repair, needs_verify=not right <= left)
    return reason and Accusation(reason, stated, needs_verify=True)


class _Failure:
    def __init__(self, claim: Claim, stated: Expr, goal: Goal) -> None:
        self.claim, self.stated, self.goal = claim, stated, goal
        self.arrays = {name for name, sort in goal.sorts.items() if isinstance(sort, Array)}
        self.sizes = {name for name, sort in goal.sorts.items() if isinstance(sort, Size)}
        self.is_misfit = isinstance(goal.sides[0], la.Misfit)
        self.sides = stated.args if self.is_misfit else goal.pairs[0]
        self.left, self.right = (
            {name for name in side.free if letter(name) != "I"} - self.sizes for side in self.sides
        )

    def is_an_equation(self) -> bool:
        is_scaled = self.claim.standing == "link" and self.claim.chain[:1] == (["0"],)
        if is_scaled or self.claim.standing == "restated" or len(self.right - self.left) > 2:
            return True
        # What is written out beside an unknown matrix says something of it.
        has_data = any(self.arrays.isdisjoint(g.free) for g in ex.find(la.Grid, *self.sides))
        return has_data and not self.claim.states and not ex.find(ex.Derivative, *self.sides)

    def grounds(self) -> Reason | None:
        """Why the relation must be meant for all matrices, whether or not an edit mends it."""
        left, right, first = self.left, self.right, self.goal.sides[0]
        is_asked = self.claim.standing == "asked"
        if self.is_misfit:
            return "wrong-result" if isinstance(first, la.SureMisfit) else None
        if any(map(ex.is_function, left)):
            if left != right or not ex.contains(first, ex.Derivative):
                return None
        elif right <= left and ex.contains(first, la.Gradient):
            return "wrong-result" if right or is_asked else None
        if not right or not right <= left or is_a_property(*self.sides):
            return None
        # A long step, or one about an estimate, often rests on an equation from elsewhere.
        is_declared = left <= declared_names(self.goal, self.claim)
        longest = _MAX_STEP if self.claim.standing == "link" else _MAX_IDENTITY
        is_particular = self.stated.size > longest or any(map(la.is_accented, left))
        if is_particular and not is_declared:
            return None
        if left != right:
            return "counterexample" if is_declared or self._drops_a_constant() else None
        if is_asked:
            return "wrong-result"
        if len(left) > 1 or not left <= self.stated.free:
            return "counterexample"
        # Of one matrix, A² = 3A - 2I may well be known.
        if is_declared and not all(map(_is_polynomial, self.sides)):
            return "counterexample"
        is_measured = all(ex.contains(s, la.Determinant, la.Trace, la.Norm) for s in self.sides)
        return "counterexample" if is_measured and self.claim.standing == "first" else None

    def may_be_mended(self, evidence: Evidence) -> bool:
        """Whether to search for an edit, which is slow."""
        if self.stated.args[1] == ZERO and len(ex.terms(self.stated.args[0])) > 2:
            return len(self.left) < 4  # as Jacobi's identity is written, and Cayley and Hamilton's
        stray = self.left ^ self.right
        if len(stray) > 2 or self.stated.size > _MAX_IDENTITY:
            return False
        if any(map(ex.is_function, self.left | self.right)):
            return not stray and ex.contains(self.stated, ex.Binder, la.Nabla)
        # A name that the left side depends on can only come back in place of a repeated one.
        written = [node.name for node in ex.find(Symbol, self.stated.args[1])]
        missing = (self.left - self.right) & self.arrays
        if (
            self.is_misfit
            or not missing
            or (len(missing) == 1 and len(set(written)) < len(written) <= 4)
        ):
            return True
        assert evidence.failure
        model, tester = evidence.failure.model, Tester(self.goal)
        moved = {name: model[name] * -1.5 for name in missing}
        with suppress(*CANNOT_EVALUATE):
            sides = (tester.sides(values)[0] for values in (model, model | moved))
            return all(abs(a - b) < 1e-6 * (1 + abs(a)) for a, b in paired(*sides))
        return False

    def _drops_a_constant(self) -> bool:
        """As 𝔼[Ax + b] = A 𝔼[x] does. Elsewhere, what is missing may be known to have no effect."""
        is_random = any(self.goal.sorts[name].is_opaque for name in self.right - self.arrays)
        centres = [mean.args[1] for mean in ex.find(la.NormalMean, *self.sides)]
        dropped = self.left - self.right - ex.free(*centres)  # a covariance has no mean in it
        is_random |= bool(centres) and ex.contains(self.sides[0], Outer)
        return is_random and all(letter(name) in "ABCDabcd" for name in dropped)


def _is_polynomial(node: Expr) -> bool:
    """In a matrix, its transpose and its inverse."""
    if isinstance(node, la.Marked) or (isinstance(node, Power) and type(node.exponent) is Neg):
        return isinstance(node.args[0], Symbol)
    is_plain = isinstance(node, Add | Mul | Neg | ex.Div | Power) or node.name == la.UNWRITTEN
    return (
        all(map(_is_polynomial, node.args))
        if is_plain
        else isinstance(node, Symbol | ex.Number | la.Filled)
    )


def _edits(stated: Expr, sizes: set[str], *, is_sure: bool) -> Iterator[Expr]:
    """Those that keep every name and leave something to say, the likeliest first."""
    written = [
        node
        for node in ex.walk(stated)
        if isinstance(node, Symbol | ex.Item) and not la.is_identity(node)
    ]
    seen, kept = {stated}, stated.free - sizes
    dots = [node for node in ex.walk(stated) if isinstance(node, la.Times | la.Inner)]
    turned = {node.operand for node in ex.find(Transpose, stated)}  # Aᵀ = A⁻¹ is a property

    def derivatives(node: Expr) -> set[Expr]:
        return {part for part in ex.walk(node) if isinstance(part, ex.Derivative | la.Nabla)}

    def reshaped(node: Expr) -> Iterator[Expr]:
        yield from _reordered(node)
        is_dotted = any(node is arg for dot in dots for arg in dot.args)
        yield from () if is_dotted else _remarked(node, inverts=is_sure or node not in turned)

    def others(node: Expr) -> Iterator[Expr]:
        yield from _rescaled(node, sizes)
        if node in written:
            alike = (n for n in written if letter(n.name).isupper() == letter(node.name).isupper())
            yield from (n for n in alike if letter(n.name) != letter(node.name))

    own = () if is_a_property(*stated.args) else _everywhere(stated, reshaped)
    asked = derivatives(stated)  # to differentiate something else would mend any equation
    for edited in chain(own, node_edits(stated), _everywhere(stated, others)):
        is_new = edited not in seen and edited.name == stated.name
        if (
            is_new
            and kept <= edited.free
            and derivatives(edited) <= asked
            and not _is_trivial(edited)
        ):
            seen.add(edited)
            yield edited


def _everywhere(root: Expr, edits: Callable[[Expr], Iterable[Expr]]) -> Iterator[Expr]:
    """Each result of editing one node, the rightmost first."""
    is_closed = isinstance(root, ex.Item | ex.Derivative | la.Nabla)
    count = 0 if is_closed else 1 if isinstance(root, ex.Binder) else len(root.args)
    for at in reversed(range(count)):
        for changed in _everywhere(root.args[at], edits):
            yield root.with_args(*root.args[:at], changed, *root.args[at + 1 :])
    yield from edits(root)


def _reordered(node: Expr) -> Iterator[Expr]:
    if isinstance(node, Mul | la.Infix):
        args = node.args
        if len(args) > 2:
            yield node.with_args(*reversed(args))
        for i, j in combinations(range(len(args)), 2):
            if args[i].free and args[j].free and len(args) < 7:
                yield node.with_args(*args[:i], args[j], *args[i + 1 : j], args[i], *args[j + 1 :])


def _remarked(node: Expr, *, inverts: bool) -> Iterator[Expr]:
    """A transpose or an inverse, dropped or added."""
    if isinstance(node, la.Marked):
        yield node.operand
    elif isinstance(node, Symbol | ex.Item | Power) and node.free and not la.is_identity(node):
        yield Transpose(node)

    if inverts and node.free and isinstance(node, Symbol | ex.Item | la.Determinant | Add | Mul):
        yield Power(node, Neg(ONE))
    if (
        inverts
        and type(node) is Mul
        and node.args[2:]
        and node.args[-2] == Transpose(node.args[-1])
    ):
        yield Mul(*node.args[:-2], Power(Mul(*node.args[-2:]), Neg(ONE)))  # σ²(XᵀX)⁻¹


def _rescaled(node: Expr, sizes: set[str]) -> Iterator[Expr]:
    """A missing factor of 2 or square, and a size: the cⁿ of det(cA), the p of tr H."""
    if isinstance(node, Add | ex.Compare):
        for at, term in enumerate(node.args):
            sign, size = (Neg, term.term) if isinstance(term, Neg) else (ex.mul, term)
            for scaled in (
                Mul(TWO, *(size.args if type(size) is Mul else [size])),
                ex.Div(size, TWO),
            ) * (term != ZERO):
                yield node.with_args(*node.args[:at], sign(scaled), *node.args[at + 1 :])
    if isinstance(node, la.Norm | la.Determinant):
        yield Power(node, TWO)
    if type(node) is Mul and any(isinstance(factor, la.Determinant) for factor in node.args[1:]):
        yield from (Mul(Power(node.args[0], Symbol(n)), *node.args[1:]) for n in sorted(sizes))
    if isinstance(node, Symbol) and node.name in sizes:
        yield from map(Symbol, sorted(sizes))


def _is_trivial(stated: Expr) -> bool:
    """Whether terms cancel, or a lone matrix meets its inverse, which would mend any property."""
    terms = Counter(_signed_terms(ex.sub(*stated.args), 1))
    if all(terms[-sign, term] == times for (sign, term), times in terms.items()):
        return True
    sums = (set(_signed_terms(node, 1)) for node in ex.find(Add, stated))
    if any((-sign, term) in terms for terms in sums for sign, term in terms):
        return True
    neighbours = (pair for node in ex.find(Mul, stated) for pair in pairwise(node.args))
    is_short = all(len(ex.find(Symbol, side)) <= 4 for side in stated.args)
    return is_short and any(
        Power(a, Neg(ONE)) == b or Power(b, Neg(ONE)) == a for a, b in neighbours
    )


def _signed_terms(node: Expr, sign: int) -> Iterator[tuple[int, Hashable]]:
    if isinstance(node, Add | Neg):
        for arg in node.args:
            yield from _signed_terms(arg, -sign if isinstance(node, Neg) else sign)
    elif node != ZERO:
        yield sign, tuple(_factors(node))


def _factors(node: Expr) -> Iterator[Expr]:
    if type(node) is Mul or (type(node) is la.Times and node.name == "·"):
        for arg in node.args:
            yield from _factors(arg)
    elif type(node) is Power and node.exponent.name in ("1", "2", "3"):
        yield from [*_factors(node.base)] * int(node.exponent.name)
    elif type(node) is Transpose and type(node.operand) is Transpose:
        yield from _factors(node.operand.operand)
    elif node != ONE and not la.is_identity(node):
        yield node


@extension.editing(la.Grid)
def _other_entries(node: la.Grid) -> Iterator[Expr]:
    for at, entry in enumerate(node.args):
        for other in (ZERO, ONE, ex.negated(entry)):
            yield node.with_args(*node.args[:at], other, *node.args[at + 1 :])
