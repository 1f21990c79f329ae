"""Which names are numbers, vectors and matrices: the likeliest guess under which the shapes fit."""

import heapq
from collections.abc import Iterator
from itertools import count

from rectoverso.algebra.resolve.goal import Goal, Pair
from rectoverso.algebra.syntax import expressions as ex
from rectoverso.algebra.syntax.expressions import ONE, Expr, Neg
from rectoverso.algebra.theories.matrices import notation as la
from rectoverso.algebra.theories.matrices.facts import SQUARE, Facts
from rectoverso.algebra.theories.matrices.notation import is_styled, letter
from rectoverso.algebra.theories.matrices.shapes import Conflict, Inference, Kind

_MAX_GUESSES = 40
_USUAL_VECTORS = frozenset("uvwxyzabeβθμεϵ")
_LAYOUT = "∂"
"""Among the names that a guess revises, it stands for the layout of derivatives."""
NUMBER, COLUMN, ROW, MATRIX = Kind
Choices = list[tuple[int, Kind]]
"""What a name may be, the likeliest first, each with how unlikely it is."""


class Guesser:
    def __init__(self, goal: Goal, facts: Facts) -> None:
        self.goal, self.facts = goal, facts
        nodes = ex.walk(*goal.sides)

        def operands(*kinds: type[Expr]) -> set[str]:
            return {la.key(node.args[0]) for node in nodes if isinstance(node, kinds)} - {""}

        self.marked = operands(la.Marked, la.Norm)
        self.squares = operands(la.Determinant, la.Trace, la.Rank)
        self.cells = ex.free(*(node for node in nodes if isinstance(node, la.Grid)))
        inverted = {n.args[0].name for n in nodes if type(n) is ex.Power and n.args[1] == Neg(ONE)}
        self.has_blocks = not self.cells.isdisjoint(self.marked | self.squares | inverted)
        self.has_style = any(map(is_styled, goal.names))
        self.has_transpose = any(isinstance(node, la.Transpose) for node in nodes)
        self.signs = {node.name or node.mark for node in nodes if isinstance(node, la.Infix)}

    def attempts(self) -> Iterator[tuple[Inference, list[Pair] | Conflict]]:
        """Guesses from the likeliest on. Each revises a name where an earlier one did not fit."""
        order = count()
        pending: list[tuple[int, int, dict[str, int]]] = [(0, 0, {})]
        seen: list[dict[str, int]] = []
        while pending and len(seen) < _MAX_GUESSES:
            cost, _, revised = heapq.heappop(pending)
            if revised in seen:
                continue
            seen.append(revised)
            to = self._inference(revised)
            try:
                yield to, [to.sides(*map(to.infer, pair)) for pair in self.goal.pairs]
            except Conflict as conflict:
                yield to, conflict
                names = sorted(ex.free(*(part.node for part in conflict.parts)))
                for name in [_LAYOUT] * (to.layouts == {False}) + names:
                    at = revised.get(name, 0)
                    costs = [0, 1] if name == _LAYOUT else [c for c, _ in self._choices(name)]
                    if at + 1 < len(costs):
                        step = costs[at + 1] - costs[at]
                        heapq.heappush(
                            pending, (cost + step, next(order), revised | {name: at + 1})
                        )

    def _inference(self, revised: dict[str, int]) -> Inference:
        return Inference(
            lambda name: self._choices(name)[revised.get(name, 0)][1],
            {n: shape[::-1] if n in revised else shape for n, shape in self.facts.shapes.items()},
            by_rows="rows" in self.facts.readings or _LAYOUT in revised,
        )

    def _choices(self, name: str) -> Choices:
        words, first = self.facts.words[name], letter(name)
        if shape := self.facts.shapes.get(name):  # the π of πP = π is a row of ℝⁿ
            may_be_row = shape[1] == ONE and not self.has_transpose
            return [(0, COLUMN), (3, ROW)] if may_be_row else [(0, MATRIX)]
        if words & (SQUARE | {"matrix"}):
            return [(0, MATRIX)]
        if words & {"vector", "unit", "perpendicular"}:
            return [(0, COLUMN), (3, ROW)]
        is_marked = name in self.marked or is_styled(name)
        if name in self.goal.sorts and (name in self.goal.declared or not is_marked):
            return [(0, NUMBER)]
        is_vector = "\u20d7" in name or name in self.facts.readings.get("vectors", ())
        if first.isupper() and not is_vector:
            return self._of_a_capital(name)
        if is_vector or is_styled(name):
            return [(0, COLUMN), (3, ROW), (6, NUMBER)]
        if name in self.squares:
            return [(0, MATRIX)]
        if name in self.marked:
            return [(0, COLUMN), (3, ROW)]
        is_number = name in self.cells or name in self.goal.declared or ex.is_function(name)
        is_usual = first in _USUAL_VECTORS or (first in "cd" and self.signs)
        if is_usual and not is_number and not self.has_style:
            return [(0, COLUMN), (2 if first in "uvwxyzβ" else 1, NUMBER), (4, ROW)]
        return [(0, NUMBER), (2, COLUMN), (5, ROW)]

    def _of_a_capital(self, name: str) -> Choices:
        is_bare = name not in self.marked and name not in self.squares
        if is_bare and not is_styled(name):
            if (name in self.cells and not self.has_blocks) or name in self.goal.declared:
                return [(0, NUMBER), (1, MATRIX), (3, COLUMN)]
            if ex.is_function(name) and letter(name) in "LJ":  # a loss
                return [(0, NUMBER), (2, MATRIX)]
        if self.signs & {"×", "∧"} and not self.squares:
            return [(0, COLUMN), (2, MATRIX), (3, NUMBER)]
        vector = (1 if letter(name) in "XYZUV" else 2, COLUMN)
        return [(0, MATRIX), vector, *[(2 if name in "NKT" else 4, NUMBER)] * is_bare]
