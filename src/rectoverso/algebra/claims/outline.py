"""A card as a sequence of statements, each with the words on either side of it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from rectoverso.algebra.claims.cues import ROLES, SORTS
from rectoverso.algebra.findings import Declined, Part, Passage, Place
from rectoverso.algebra.syntax.statements import Statement, split_statements


class Line(NamedTuple):
    """A statement where it stands. Lines compare by their place on the card."""

    passage: int
    formula: int
    rank: int
    part: Part
    statement: Statement
    before: str
    """The words, and signs such as ⇒, since the statement before."""
    after: str

    def place(self, offset: int | None = None) -> Place:
        return Place(
            self.passage, self.formula, self.statement.offset if offset is None else offset
        )


_CONNECTIVES = {" ".join(phrase) for phrase in (*ROLES.kinds, *SORTS.kinds)} | {"i.i.d."}


def split(tex: str) -> list[Statement]:
    try:
        return split_statements(tex, _CONNECTIVES)
    except RecursionError:
        raise Declined("the formula is nested too deeply", "limit") from None


class Outline:
    """Passages are split only when asked for."""

    def __init__(self, passages: Sequence[Passage], given: Sequence[Statement] = ()) -> None:
        self.passages = passages
        self.given = given
        self.unreadable: dict[tuple[int, int], Declined] = {}
        """By passage and formula."""
        self._lines: dict[int, list[Line]] = {}

    def lines(self, passage: int) -> list[Line]:
        if passage not in self._lines:
            self._lines[passage] = self._split(passage)
        return self._lines[passage]

    @cached_property
    def question(self) -> list[Line]:
        return self.lines(0) if self.passages and self.passages[0].part == "recto" else []

    def _split(self, index: int) -> list[Line]:
        part, formulas, prose = self.passages[index]
        found: list[tuple[int, int, Statement]] = []
        gaps = [prose[0]]
        for formula, (tex, words) in enumerate(zip(formulas, prose[1:], strict=True)):
            try:
                statements = split(tex)
            except Declined as error:
                self.unreadable[index, formula], statements = error, []
            for rank, statement in enumerate(statements):
                gaps[-1] += " " + statement.lead
                if not statement.is_empty:
                    found.append((formula, rank, statement))
                    gaps.append("")
            if found and not gaps[-1] and words.lstrip().startswith("%"):
                found[-1][2].sides[-1].append("%")
            gaps[-1] += words
        return [
            Line(index, formula, rank, part, statement, before, after)
            for (formula, rank, statement), before, after in zip(
                found, gaps, gaps[1:], strict=False
            )
        ]
