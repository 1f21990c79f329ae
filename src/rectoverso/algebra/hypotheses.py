"""Which of a card's own statements are assumed rather than claimed, and where they apply."""

from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from rectoverso.algebra.context import Context
from rectoverso.algebra.outline import Outline, Place, Relation
from rectoverso.algebra.posing import pose
from rectoverso.algebra.read_names import spelled
from rectoverso.algebra.shapes import is_bound, is_definition, letters
from rectoverso.algebra.spot_check import seems_false
from rectoverso.algebra.statements import SIGNS, is_call
from rectoverso.algebra.tree import Declined
from rectoverso.algebra.wording import speaks_of

_MAX_HYPOTHESES = 40
_ALTERNATIVE = "it is one of several alternatives"


class Hypotheses:
    def __init__(self, outline: Outline, given: Context) -> None:
        self.outline = outline
        self.given = given
        self._assumed: dict[int, list[Place]] = {}

    @cached_property
    def given_names(self) -> set[str]:
        defined = {node.name for node in self.given.values} | set(self.given.formulas)
        return defined | set(self.given.laws)

    def why_assumed(self, place: Place) -> str | None:
        """Why a statement is a hypothesis by its position or its wording, if it is one."""
        statement, words = self.outline.at(place), self.outline.words_before(place)[-80:]
        if not statement.signs or not statement.sides[0]:
            return None
        if self._is_recto(place.passage) and not speaks_of("to prove", words):
            return "it is a hypothesis of the question"
        siblings = self.outline.statements(place.passage, place.formula)
        after = "".join(other.lead for other in siblings[place.statement + 1 :][:1])
        is_premise = "⇒" in after or "⇔" in after or any("∃" in other.lead for other in siblings)
        if is_premise or is_bound(statement) or speaks_of("condition", words):
            return "it is a condition"
        if speaks_of("alternative", words) or speaks_of("alternative", after):
            return _ALTERNATIVE
        return None

    def context_for(self, relation: Relation) -> Context:
        """`given:`, then the question, then the conditions beside the relation, then the rest."""
        context, place = self.given.copy(), relation.place
        own = self._attached(place)
        assumed = [p for p in self._assumptions(0) if p != place and self._is_recto(0)] + own
        settled = letters(*(side for p in own for side in self.outline.at(p).sides))
        for passage in range(place.passage, -1, -1):
            for other in reversed(self._assumptions(passage)):
                used = letters(*self.outline.at(other).sides)
                if other != place and other not in assumed and not used & settled:
                    assumed.append(other)
                    settled |= used if passage != place.passage else set()
        for other in assumed:
            is_near = other in own or self._is_recto(other.passage)
            self._adopt(other, context, is_near and len(assumed) < _MAX_HYPOTHESES)
        context.drop_opposites()
        self._tie_later_definitions(relation, context)
        return context

    def _is_recto(self, passage: int) -> bool:
        return self.outline.passages[passage].role == "recto"

    def _assumptions(self, passage: int) -> list[Place]:
        if passage not in self._assumed:
            places = self.outline.places(passage)
            self._assumed[passage] = [place for place in places if self._is_assumption(place)]
        return self._assumed[passage]

    def _is_assumption(self, place: Place) -> bool:
        statement = self.outline.at(place)
        if not statement.signs:  # a system of equations, in a cases environment
            side = statement.sides[0]
            return side[0] == r"\begin" and bool(SIGNS.intersection(side))
        if not all(statement.sides) or statement.sides[-1] in (["?"], ["…"]):
            return False
        if is_definition(statement) or is_bound(statement):
            return True
        return self.why_assumed(place) is not None and not self._is_identity(place)

    def _is_identity(self, place: Place) -> bool:
        """A true identity that the question quotes constrains nothing."""
        relations = [r for r in self.outline.relations(*place[:2]) if r.place == place]
        try:
            problems = [pose(relation, Context())[0] for relation in relations]
            return bool(problems) and all(
                problem.sign == "=" and "expect" not in problem.ops and not seems_false(problem)
                for problem in problems
            )
        except Declined:
            return False

    def _attached(self, place: Place) -> list[Place]:
        """The conditions next to a claim: “A if x > 0, B if x < 0”, or “if x > 0, A; if …”."""
        if self._is_recto(place.passage):
            return []
        assumptions = self._assumptions(place.passage)
        places = self.outline.places(place.passage)
        places = [other for other in places if self.outline.at(other).signs or other == place]
        index = places.index(place)
        before = list(takewhile(assumptions.__contains__, reversed(places[:index])))[::-1]
        after = list(takewhile(assumptions.__contains__, places[index + 1 :]))
        if len(before) + len(after) + 1 == len(places):
            return before + after
        return before if places[0] in assumptions else after

    def _adopt(self, place: Place, context: Context, is_near: bool) -> None:
        statement = self.outline.at(place)
        first, sign = statement.sides[0], statement.signs[0].text if statement.signs else ""
        subject = first[0] if is_call(first) else spelled(first)
        if sign == "→" or (sign in ("=", "≔", "∼") and subject in self.given_names):
            return
        # An equation from elsewhere in the card may belong to an example or to another case.
        is_usable = is_bound(statement) or is_near or (is_call(first) and first[-2].isalpha())
        if is_usable and self.why_assumed(place) != _ALTERNATIVE:
            with suppress(Declined):
                context.assume(statement)
                return
        is_circular = any(first[0] in side for side in statement.sides[1:])
        context.tie(statement, only_first=is_definition(statement) and not is_circular)

    def _tie_later_definitions(self, relation: Relation, context: Context) -> None:
        """A step may use a name that only the next one explains."""
        one_sided = letters(relation.left) ^ letters(relation.right)
        later = range(relation.place.passage + 1, len(self.outline.passages))
        for passage in later if one_sided else ():
            for statement in map(self.outline.at, self._assumptions(passage)):
                if is_definition(statement) and statement.sides[0][0] in one_sided:
                    context.tie(statement, only_first=True)
