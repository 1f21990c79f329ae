"""Which of a card's own statements and words are assumed, and where each applies."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from rectoverso.algebra.claims.cues import ROLES, SORTS, Words, words
from rectoverso.algebra.claims.outline import Line, Outline
from rectoverso.algebra.claims.roles import (
    BLANKS,
    Assumption,
    Description,
    is_bound,
    letters,
    role_of,
    subject,
)
from rectoverso.algebra.findings import Role
from rectoverso.algebra.syntax.lexemes import spelled
from rectoverso.algebra.syntax.statements import SIGNS, is_call, is_name, name_end

_MAX_ASSUMPTIONS = 40
_CLAUSE_END = re.compile(r"(?<!\bi)(?<!\bi\.d)[.;:?!⇒⇔]|,(?=.*,)")


class Scope:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._roles: dict[int, dict[Line, Role]] = {}
        self._descriptions: dict[int, list[Description]] = {}

    def roles(self, passage: int) -> dict[Line, Role]:
        if passage not in self._roles:
            roles: dict[Line, Role] = {}
            previous: Role | None = None
            is_existential = False
            for line in self.outline.lines(passage):
                is_existential = "∃" in line.before or (is_existential and line.rank > 0)
                roles[line] = "equation" if is_existential else role_of(line, previous)
                previous = roles[line] if line.statement.signs else None
            self._roles[passage] = roles
        return self._roles[passage]

    @cached_property
    def given_subjects(self) -> set[str]:
        return set(filter(None, map(subject, self.outline.given)))

    def defined_before(self, line: Line) -> set[str]:
        """The names that the card has defined by then, or in a condition beside the line."""
        earlier = (
            other
            for passage in range(line.passage + 1)
            for other, role in self.roles(passage).items()
            if role == "definition" and other != line and (other < line or _is_posed(other))
        )
        return {name for other in earlier if (name := subject(other.statement))}

    def assumptions(self, line: Line) -> list[Assumption | Description]:
        """The question, then the conditions beside the line, then the rest from near to far."""
        own = self._attached(line)
        chosen = [other for other in self._assumed(0) if other.part == "recto" and other != line]
        chosen += own
        settled = letters(*(side for other in own for side in other.statement.sides))
        for passage in range(line.passage, -1, -1):
            defined: set[str] = set()
            for other in reversed(self._assumed(passage)):
                used = letters(*other.statement.sides)
                is_definition = self.roles(passage)[other] == "definition"
                if other != line and other not in chosen and (is_definition or not used & settled):
                    chosen.append(other)
                    defined |= set() if is_definition or passage == line.passage else used
            settled |= defined
        found: list[Assumption | Description] = [*self._as_assumptions(chosen, own, line)]
        for passage in sorted({0, line.passage}):
            if passage not in self._descriptions:
                self._descriptions[passage] = list(descriptions(self.outline.lines(passage)))
            found += self._descriptions[passage]
        return found + list(self._explained_later(line))

    def _as_assumptions(
        self, chosen: list[Line], own: list[Line], line: Line
    ) -> Iterator[Assumption]:
        subjects = [subject(other.statement) for other in chosen]
        defined = self.given_subjects.union(filter(None, subjects))
        asked = {
            name
            for other, name in zip(chosen, subjects, strict=True)
            if name and other.part == "recto"
        }
        # The Y = 180 of a variable with a law is an observation, and no definition.
        stated = (*self.outline.given, *(other.statement for other in chosen))
        laws = (s.sides[0] for s in stated if [sign.text for sign in s.signs] == ["∼"])
        settled = self.given_subjects | {spelled(side[: name_end(side)]) for side in laws}
        for other, name in zip(chosen, subjects, strict=True):
            is_implied = name and (
                name in asked or (name[-1] == "'" and name.rstrip("'") in defined)
            )
            if name in settled or (is_implied and other.part != "recto" and not _is_posed(other)):
                continue  # it is claimed, against the definition that comes first
            is_near = other in own or other.part == "recto"
            is_only = name is not None and subjects.count(name) == 1
            is_usable = self._is_usable(other, line, is_near, is_only)
            is_usable &= len(chosen) < _MAX_ASSUMPTIONS and not other.statement.unchecked
            yield Assumption(other.statement, is_usable, name is not None)

    def _is_usable(self, other: Line, line: Line, is_near: bool, is_only: bool) -> bool:
        if self.roles(other.passage)[other] == "equation":
            return False
        if is_near or is_bound(other.statement):
            return True
        # A value from elsewhere on the card may belong to an example or to another case.
        is_working = other.part != "hint" and other < line
        is_formula = bool(letters(other.statement.sides[-1])) or len(other.statement.signs) > 1
        return is_only and (is_call(other.statement.sides[0]) or (is_working and is_formula))

    def _assumed(self, passage: int) -> list[Line]:
        return [line for line, role in self.roles(passage).items() if _is_assumed(line, role)]

    def _attached(self, line: Line) -> list[Line]:
        """The conditions next to a claim: “A if x > 0, B if x < 0”, or “if x > 0, A; if …”."""
        if line.part == "recto":
            return []
        assumed = self._assumed(line.passage)
        lines = [o for o in self.outline.lines(line.passage) if o.statement.signs or o == line]
        index = lines.index(line)
        before = list(takewhile(assumed.__contains__, reversed(lines[:index])))[::-1]
        after = list(takewhile(assumed.__contains__, lines[index + 1 :]))
        # What follows “so” is a consequence, such as the solution of an equation.
        after = list(takewhile(lambda other: not _is_consequence(other), after))
        is_alone = all(other in assumed or other == line for other in lines)
        return before + after if is_alone else before if lines[0] in assumed else after

    def _explained_later(self, line: Line) -> Iterator[Assumption]:
        """A step may use a name that only the next one explains."""
        sides = [letters(side) for side in line.statement.sides]
        one_sided = set.union(*sides) - set.intersection(*sides)
        for passage in range(line.passage + 1, len(self.outline.passages)) if one_sided else ():
            for other, role in self.roles(passage).items():
                if role == "definition" and other.statement.sides[0][0] in one_sided:
                    yield Assumption(other.statement, is_usable=False, is_definition=True)


def _is_posed(line: Line) -> bool:
    return "condition" in ROLES.ending(line.before)


def _is_consequence(line: Line) -> bool:
    return "⇒" in line.before or "then" in ROLES.ending(line.before)


def _is_assumed(line: Line, role: Role) -> bool:
    statement = line.statement
    if not statement.signs:  # a system of equations, or a premise in parentheses
        is_compound = statement.sides[0][0] == r"\begin" or line.after.strip().startswith("⇒")
        return is_compound and bool(SIGNS.intersection(statement.sides[0]))
    if statement.signs[0].text == "↦" and role != "definition":
        return False
    return role != "claim" and all(side not in BLANKS for side in statement.sides)


def descriptions(lines: list[Line]) -> Iterator[Description]:
    """The sorts that words give to the name, or the list of names, right beside them."""
    names: list[list[str]] = []
    first = 0
    for position, line in enumerate(lines):
        side = line.statement.sides[0]
        is_named = is_name(side) or (is_call(side) and not line.statement.signs)
        first = first if names else position
        if is_named:
            names.append(side[: name_end(side)])
        gap = words(line.after)
        is_listed = not gap or (len(gap) == 1 and "and" in ROLES.starting(line.after))
        if line is lines[-1] or not is_listed or _CLAUSE_END.search(line.after):
            after = (
                _first_clause(line.after, precedes_formula=line is not lines[-1]) if names else ""
            )
            if not names and "matrix" in _sorts_in(line.after[:60]):  # “(A + B)² for matrices”
                names = [[text] for text in sorted(letters(side)) if text.isupper()]
                after = line.after
            if names:
                before = _last_clause(lines[first].before, follows_formula=first > 0)
                for sort in sorted(_sorts_in(before) | _sorts_in(after)):
                    yield Description(sort, tuple(names))
            names = []


def _first_clause(text: str, *, precedes_formula: bool) -> str:
    clause, *others = _CLAUSE_END.split(text)
    found = words(clause)
    return " ".join(
        found[: min(_joints(found), default=None)] if precedes_formula and not others else found
    )


def _last_clause(text: str, *, follows_formula: bool) -> str:
    *others, clause = _CLAUSE_END.split(text)
    found = words(clause)
    start = max(_joints(found), default=len(found) if follows_formula and not others else 0)
    return " ".join(found[max(start, len(found) - 3) :])


def _joints(found: Words) -> list[int]:
    return [at for at, kinds in ROLES.within(found) if kinds & {"and", "or", "then", "condition"}]


def _sorts_in(clause: str) -> set[str]:
    found = words(clause)
    if not (sorts := dict(SORTS.within(found))):
        return set()
    denials = [at for at, kinds in ROLES.within(found) if "not" in kinds and at not in sorts]
    return {kind for at, kinds in sorts.items() if at < min(denials, default=99) for kind in kinds}
