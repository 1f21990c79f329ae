"""What the algebra is asked, and what it answers. Plain values, so that answers can be cached."""

from collections.abc import Callable, Hashable
from typing import Any, Literal, NamedTuple

Role = Literal["recto", "verso", "cloze", "step", "hint", "bonus"]
Recall = Callable[[Hashable, Callable[[], Any]], Any]
"""Gives the answer to a question if it has one from before, and else computes it."""
Outcome = Literal["proved", "consistent", "refuted", "unchecked"]

TIMED_OUT = "time ran out"
"""Starts the detail of a finding that another run might decide, and that is not to be cached."""


class Passage(NamedTuple):
    """One text of a card, with its macros expanded and its clozes filled in."""

    role: Role
    formulas: tuple[str, ...]
    prose: tuple[str, ...]
    """The words before each formula, then those after the last."""


class Finding(NamedTuple):
    """The verdict on one relation."""

    passage: int
    formula: int
    offset: int
    """Where the relation's sign stands in that formula."""
    outcome: Outcome
    detail: str
    """The assumptions of a proof, the values of a counterexample, or why nothing was checked."""


class BadGiven(NamedTuple):
    """A statement of `given:` that could not be understood."""

    statement: int
    offset: int
    reason: str


class Examination(NamedTuple):
    findings: tuple[Finding, ...] = ()
    bad_givens: tuple[BadGiven, ...] = ()
