"""The shape of each part of a relation, once each name is a number, a vector or a matrix.

Sizes are expressions. Those that nothing states are unknowns, which products and sums tie together.
"""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from rectoverso.algebra.extension import Hook
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, ZERO, Expr
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.notation import Filled, Transpose

Shape = tuple[Expr, Expr]
SCALAR: Shape = ONE, ONE


class Kind(Enum):
    NUMBER = auto()
    COLUMN = auto()
    ROW = auto()
    MATRIX = auto()


class Unknown(ex.Named):
    """A size."""


class Typed(NamedTuple):
    node: Expr
    shape: Shape


class Conflict(Exception):
    """These parts do not fit together."""

    def __init__(self, *parts: Typed, is_slip: bool = False) -> None:
        self.parts = parts
        self.is_slip = is_slip
        """Whether no abuse of notation, such as adding a number to each entry, accounts for it."""


shaping: Hook[Callable[..., Typed]] = Hook()
"""By class: from the inference, the node and its typed arguments, the node as it is evaluated."""


class Inference:
    def __init__(
        self, kind_of: Callable[[str], Kind], declared: Mapping[str, Shape], *, by_rows: bool
    ) -> None:
        self.kind_of = kind_of
        self.shapes = dict(declared)
        self.by_rows = by_rows
        """Whether derivatives are in numerator layout."""
        self.layouts: set[bool] = set()
        """Those that made a difference."""
        self.indices: dict[str, Expr] = {}
        """The size that each index runs over."""
        self.exponents: set[str] = set()
        self.rooted: set[str] = set()
        self._sizes: dict[Expr, Expr] = {}
        self._count = 0

    def unknown(self) -> Expr:
        self._count += 1
        return Unknown(str(self._count))

    def size(self, size: Expr) -> Expr:
        while size in self._sizes:
            size = self._sizes[size]
        return size.map(self.size)

    def unify(self, first: Expr, second: Expr) -> bool:
        first, second = self.size(first), self.size(second)
        if first == second:
            return True
        for unknown, other in ((second, first), (first, second)):
            if isinstance(unknown, Unknown):
                if is_free := other != ONE and not ex.occurs(unknown, other):
                    self._sizes[unknown] = other
                return is_free
        if type(first) is not type(second) or not first.args or len(first.args) != len(second.args):
            return False
        return first.args == second.args[::-1] or all(map(self.unify, first.args, second.args))

    def shape_of(self, name: str) -> Shape:
        if name not in self.shapes:
            kind = self.kind_of(name)
            self.shapes[name] = (
                self.unknown() if kind in (Kind.COLUMN, Kind.MATRIX) else ONE,
                self.unknown() if kind in (Kind.ROW, Kind.MATRIX) else ONE,
            )
        return self.shapes[name]

    def infer(self, node: Expr) -> Typed:
        if isinstance(node, ex.Symbol):
            return Typed(node, self.shape_of(node.name))
        if isinstance(node, ex.Binder):
            return self._binder(node)
        parts = list(map(self.infer, node.args))
        if rule := shaping.for_class(type(node)):
            return rule(self, node, *parts)
        return Typed(rebuilt(node, *parts), SCALAR)

    def _binder(self, node: ex.Binder) -> Typed:
        others = list(map(self.infer, node.args[1:]))
        outer = self.shapes.get(node.name)
        is_shaped = isinstance(node, ex.Derivative | la.NormalMean)
        self.shapes[node.name] = others[0].shape if is_shaped else SCALAR
        try:
            body = self.infer(node.body)
        finally:
            del self.shapes[node.name]
            self.shapes.update({node.name: outer} if outer else {})
        rule = shaping.for_class(type(node))
        return (
            rule(self, node, body, *others)
            if rule
            else Typed(rebuilt(node, body, *others), body.shape)
        )

    def alike(self, *parts: Typed) -> Shape:
        """The one shape of the terms of a sum, among which 0 has any."""
        first, *others = [part for part in parts if part.node != ZERO] or parts
        for other in others:
            if not all(map(self.unify, first.shape, other.shape)):
                is_broadcast = ONE in (*first.shape, *other.shape)
                raise Conflict(first, other, is_slip=not is_broadcast)
        return first.shape

    def square(self, part: Typed) -> Expr:
        if part.shape == SCALAR or not self.unify(*part.shape):
            # Of a lone matrix, words may have said that it is square.
            raise Conflict(part, is_slip=ONE not in part.shape and bool(part.node.args))
        return part.shape[0]

    def sides(self, left: Typed, right: Typed) -> tuple[Expr, Expr]:
        for side, other in ((left, right), (right, left)):
            if side.node == ZERO and other.shape != SCALAR:
                zero = Filled(*other.shape, name="0")
                return (zero, right.node) if side is left else (left.node, zero)
        is_loose = any(
            ex.contains(s.node, la.Coordinates, la.Gradient, ex.Derivative) for s in (left, right)
        )
        if is_loose and is_vector(left) and is_vector(right):
            right = turned_like(right, left)
        if not all(map(self.unify, left.shape, right.shape)):
            are_vectors = (
                is_vector(left)
                and is_vector(right)
                and left.shape.index(ONE) != right.shape.index(ONE)
            )
            is_plain = any(
                side.shape == SCALAR and not ex.contains(side.node, la.Linear)
                for side in (left, right)
            )
            is_turned = are_vectors and not ex.free(left.node, right.node)
            is_rewritten = all(isinstance(side.node, la.Grid) for side in (left, right))
            raise Conflict(left, right, is_slip=not (is_plain or is_turned or is_rewritten))
        return left.node, right.node


def rebuilt(node: Expr, *parts: Typed) -> Expr:
    return node.with_args(*(part.node for part in parts))


def is_vector(part: Typed) -> bool:
    return part.shape.count(ONE) == 1


def length(part: Typed) -> Expr:
    return part.shape[part.shape[0] == ONE]


def turned_like(part: Typed, other: Typed) -> Typed:
    is_alike = (part.shape[0] == ONE) == (other.shape[0] == ONE)
    return part if is_alike else Typed(Transpose(part.node), part.shape[::-1])
