"""A card as a sequence of statements, and the relations that they assert."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rectoverso.algebra.findings import Finding, Passage
from rectoverso.algebra.statements import CLAIMS, Sign, Statement, is_name, split_statements
from rectoverso.algebra.tree import reason_for

_BLANKS: tuple[list[str], ...] = ([], ["?"], ["…"], [r"\square"])
_SIGN = re.compile(r"[=<>]|\\(?:[lg]eq?|[lg]t|neq?|[lg]eqslant|approx|propto|sim)(?![a-zA-Z])")


class Place(NamedTuple):
    passage: int
    formula: int
    statement: int


class Relation(NamedTuple):
    place: Place
    sign: Sign
    left: list[str]
    right: list[str]
    head: list[str]
    """The first side of the chain, which an earlier formula may have begun."""
    chain: list[list[str]]
    is_first: bool
    continues: Place | None = None
    """Where the left side stands, if that is in an earlier formula."""
    is_sure: bool = True
    """False if several earlier formulas could be the one that is continued."""


class Outline:
    """Formulas are split only when asked for: most cards need none of it."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self._unreadable: dict[tuple[int, int], str] = {}
        self._statements: dict[tuple[int, int], list[Statement]] = {}
        self._heads: dict[Place, list[str]] = {}

    def statements(self, passage: int, formula: int) -> list[Statement]:
        key = passage, formula
        if key not in self._statements:
            try:
                self._statements[key] = split_statements(self.passages[passage].formulas[formula])
            except Exception as error:
                self._statements[key] = []
                self._unreadable[key] = reason_for(error)
        return self._statements[key]

    def at(self, place: Place) -> Statement:
        return self.statements(place.passage, place.formula)[place.statement]

    def places(self, passage: int) -> list[Place]:
        return [
            Place(passage, formula, index)
            for formula in range(len(self.passages[passage].formulas))
            for index, statement in enumerate(self.statements(passage, formula))
            if statement.signs or statement.sides[0]
        ]

    def words_before(self, place: Place) -> str:
        lead = self.at(place).lead
        prose = self.passages[place.passage].prose
        return lead if place.statement else "".join(prose[place.formula : place.formula + 1]) + lead

    def unread(self, passage: int, formula: int) -> list[Finding]:
        """One finding, at what seems to be the first sign, if the formula could not be split."""
        reason = self._unreadable.get((passage, formula))
        sign = _SIGN.search(self.passages[passage].formulas[formula]) if reason else None
        return (
            [Finding(passage, formula, sign.start(), "unchecked", reason)]
            if reason and sign
            else []
        )

    def relations(self, passage: int, formula: int) -> Iterator[Relation]:
        for index, statement in enumerate(self.statements(passage, formula)):
            place = Place(passage, formula, index)
            sides, signs = statement.sides, statement.signs
            if not signs:
                if sides[0] and (answer := self._answer_to_blank(place)):
                    yield answer
                continue
            earlier, is_sure = (None, True) if sides[0] else self._continued(place)
            head = sides[0]
            if earlier:
                before = [side for side in self.at(earlier).sides if side not in _BLANKS]
                head = self._heads.setdefault(place, self._heads.get(earlier, before[0]))
                sides = [before[-1], *sides[1:]]
            for position, sign in enumerate(signs):
                left, right = sides[position : position + 2]
                if sign.text in CLAIMS and right not in _BLANKS:
                    around = sides[max(0, position - 4) : position + 5]
                    is_first = not position and not earlier
                    link = (None, True) if position else (earlier, is_sure)
                    yield Relation(place, sign, left, right, head, around, is_first, *link)

    def _answer_to_blank(self, place: Place) -> Relation | None:
        """A recto that ends with `=` is completed by a verso that is one bare formula."""
        recto, verso = self.passages[0], self.passages[place.passage]
        if (recto.role, verso.role) != ("recto", "verso") or "".join(verso.prose).strip(" .\n"):
            return None
        if len(self.places(place.passage)) != 1 or not (asked := self.places(0)):
            return None
        sides, signs = self.at(asked[-1]).sides, self.at(asked[-1]).signs
        if not signs or sides[-1] not in _BLANKS or signs[-1].text not in CLAIMS:
            return None
        chain = [sides[-2], self.at(place).sides[0]]
        sign = Sign(signs[-1].text, 0)
        return Relation(place, sign, chain[0], chain[1], sides[0], chain, False, asked[-1])

    def _continued(self, place: Place) -> tuple[Place | None, bool]:
        """The nearest earlier expression, passing over hints, conditions and mere mentions."""
        for passage in range(place.passage, -1, -1):
            role = self.passages[passage].role
            if role == "hint" and passage != place.passage:
                continue
            candidates = [p for p in self.places(passage) if p < place and self._may_continue(p)]
            chains = [p for p in candidates if not self._is_aside(p)]
            if candidates:
                found = (chains or candidates)[-1]
                is_rival = len(chains) > 1 and (role == "recto" or not self.at(found).signs)
                return found, not is_rival and (bool(chains) or len(candidates) == 1)
        return None, True

    def _may_continue(self, place: Place) -> bool:
        statement = self.at(place)
        if all(side in _BLANKS for side in statement.sides):
            return False
        if not statement.signs:
            side = statement.sides[0]
            is_mention = len(side) == 1 or is_name(side)
            return not is_mention or len(self.places(place.passage)) == 1
        signs = {sign.text for sign in statement.signs}
        is_condition = len(statement.signs) <= 2 and 0 < len(statement.sides[0]) < 6
        return bool(signs & set("=≈∝≔")) or (signs <= CLAIMS and not is_condition)

    def _is_aside(self, place: Place) -> bool:
        """A definition that follows the expression it is for, as in “… where u = x²”."""
        statement = self.at(place)
        is_definition = len(statement.signs) == 1 and is_name(statement.sides[0])
        return is_definition and statement.sides[1] not in _BLANKS
