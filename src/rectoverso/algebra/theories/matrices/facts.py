"""What the assumptions say of each name: its shape, and its structure."""

from collections import defaultdict

from rectoverso.algebra.findings import Declined
from rectoverso.algebra.resolve.goal import Described, Goal
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import (
    ONE,
    ZERO,
    Compare,
    Expr,
    Mul,
    Neg,
    Number,
    Power,
    Symbol,
)
from rectoverso.algebra.syntax.sets import Member, Tuples
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.shapes import Shape
from rectoverso.algebra.theories.probability.notation import Independent, Moment

_IN_A_SIZE = frozenset({Symbol, ex.Item, ex.Number, ex.Add, ex.Neg, ex.Mul, ex.Power})
SQUARE = frozenset({"square", "invertible", "symmetric", "skew", "diagonal", "idempotent"})
SQUARE |= {"definite", "semidefinite", "commuting"}
_WORDS = SQUARE | {"matrix", "vector", "orthogonal", "unit", "particular", "positive", "arbitrary"}
_IMPLIED = {
    "definite": {"semidefinite", "symmetric", "invertible", "positive"},
    "semidefinite": {"symmetric", "positive"},
    "projector": {"symmetric", "idempotent", "semidefinite"},
    "orthogonal": {"invertible", "unit"},
    "diagonal": {"symmetric"},
    "symmetric": {"invertible"},
}


class Facts:
    def __init__(self, goal: Goal) -> None:
        self.shapes: dict[str, Shape] = {}
        self.words: dict[str, set[str]] = defaultdict(set)
        self.partners: dict[str, Expr] = {}
        """What a name commutes with, or is orthogonal to."""
        self.readings = {
            f.name: {la.key(n) or n.name for n in f.args}
            for f in goal.conditions
            if type(f) is la.Reading
        }
        self._declared = goal.declared
        self._is_random = goal.has(Moment)
        self.used = [fact for fact in goal.conditions if self._learns(fact)]
        """The conditions that all this replaces."""
        for name in filter(ex.is_function, goal.names):  # what is said of A holds of A(t)
            if (bare := name.removesuffix("(·)")) not in ex.free(*goal.sides):
                self.words[name] |= self.words[bare]
                self.shapes |= {name: self.shapes[bare]} if bare in self.shapes else {}

    def structure(self, name: str) -> tuple[str, set[str]]:
        """The key among `STRUCTURES`, and the properties that it does not ensure."""
        words = self.words[name] - {"matrix", "vector", "square", "arbitrary"}
        if {"idempotent", "symmetric"} <= words:
            words.add("projector")
        words |= {"orthogonal"} if "unit" in words else set()
        words |= {"semidefinite"} if "positive" in words and "symmetric" in words else set()
        choices = sorted(words - {"particular", "positive", "unit"})
        best = min(choices, key=lambda word: len(words - _IMPLIED.get(word, set())), default="")
        return best, words - _IMPLIED.get(best, set()) - {best} - ({"complex"} if best else set())

    def _say(self, node: Expr, *words: str) -> bool:
        if name := la.key(node):
            self.words[name].update(words)
        return bool(name)

    def _pair(self, first: Expr, second: Expr, word: str) -> bool:
        earlier, later = sorted((first, second), key=la.key)
        if not isinstance(earlier, Symbol) or not isinstance(later, Symbol) or earlier == later:
            return False
        self._say(earlier, "square" if word == "commuting" else "vector")
        is_first = self.partners.setdefault(later.name, earlier) == earlier
        return self._say(later, word if is_first else "particular")

    def _learns(self, fact: Expr) -> bool:
        match fact:
            case la.Reading():
                return True
            case Member(element, Tuples() as space) if la.key(element) and len(space.args) < 4:
                field, rows, columns, *_ = *space.args, ONE
                if not _IN_A_SIZE.issuperset(map(type, ex.walk(rows, columns))):
                    raise Declined("the size of this matrix is not understood")
                self.shapes[la.key(element)] = rows, columns
                return self._say(element, *["complex"] * (field.name == "C"))
            case Described("commuting", [first, second]):
                return self._pair(first, second, "commuting")
            case Described("orthogonal", [a, b]) if la.letter(a.name).islower() or "⃗" in a.name:
                return self._pair(a, b, "perpendicular")
            case Described(word, names) if word in _WORDS:
                for name in names:
                    self._say(name, "particular" if word == "commuting" else word)
                return True
            case Independent() if not self._is_random:
                return self._pair(fact.args[0], fact.args[1], "perpendicular")
            case Compare(Number("0"), "<" | "≤" as sign, Symbol(name) as matrix) if name[
                0
            ].isupper():
                is_matrix = name in self.shapes or "matrix" in self.words[name] or name[0] == "Σ"
                if is_matrix and name in self._declared and "positive" not in self.words[name]:
                    return self._say(matrix, "definite" if sign == "<" else "semidefinite")
            case Compare(left, "=", right):
                return self._equates(left, right) or self._equates(right, left)
        return False

    def _equates(self, left: Expr, right: Expr) -> bool:
        is_identity = la.is_identity(right) or isinstance(right, la.Filled)
        if (matrix := _turned(left)) is not None:
            forms = {
                matrix: "symmetric",
                Neg(matrix): "skew",
                Power(matrix, Neg(ONE)): "orthogonal",
            }
            return right in forms and self._say(matrix, forms[right], "square")
        match left:
            case Power(la.Norm() as norm, _) if right == ONE:
                return self._equates(norm, right)
            case la.Norm("" | "2", [vector]) if right == ONE:
                return self._say(vector, "unit", "vector")
            case Power(matrix, Number("2")) if right == matrix:
                return self._say(matrix, "idempotent")
            case la.Inner(_, [a, b]) | la.Times("·", [a, b]) if right in (ZERO, ONE):
                return self._equates(Mul(la.Transpose(a), b), right)
            case Mul([a, b]) | la.Times("·", [a, b]):
                if a == b == right:
                    return self._say(a, "idempotent")
                if (
                    right.args == (b, a)
                    and type(right) is type(left)
                    and la.letter(la.key(a) or "a").isupper()
                ):
                    return self._pair(a, b, "commuting")
                if _turned(a) == b and (is_identity or right == ONE):
                    return self._say(b, "orthogonal" if is_identity else "unit")
                if _turned(b) == a and is_identity:
                    return self._say(a, "orthogonal", "square")
                if (
                    (vector := _turned(a))
                    and right == ZERO
                    and la.letter(vector.name + b.name + " ").islower()
                    and la.letter(b.name + " ").islower()
                ):
                    return self._pair(vector, b, "perpendicular")
        return False


def _turned(node: Expr) -> Expr | None:
    return node.operand if isinstance(node, la.Transpose | la.Adjoint) else None
