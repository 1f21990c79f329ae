"""What the checker is asked, and what it answers. Plain values, so that answers can be cached."""

from typing import Literal, NamedTuple

Part = Literal["recto", "verso", "cloze", "step", "hint", "bonus", "claim"]
Role = Literal["claim", "definition", "hypothesis", "equation"]
Outcome = Literal["proved", "consistent", "refuted", "unchecked"]
Reason = Literal[
    # proved
    "proof",
    # consistent
    "no-proof",
    "rounded",
    "needs-condition",
    "time",
    # refuted
    "false-arithmetic",
    "wrong-result",
    "broken-chain",
    "near-identity",
    "counterexample",
    # unchecked
    "no-claim",
    "no-identity",
    "marked",
    "notation",
    "ambiguous",
    "unstated",
    "no-value",
    "limit",
    "needs-verify",
    "internal-error",
]


class Declined(Exception):
    """This cannot be checked without guessing. The message tells the card's author why."""

    def __init__(self, message: str, reason: Reason = "notation") -> None:
        super().__init__(message)
        self.reason: Reason = reason


class Passage(NamedTuple):
    """One text of a card, with its macros expanded and its clozes filled in."""

    part: Part
    formulas: tuple[str, ...]
    prose: tuple[str, ...]
    """The words before each formula, then those after the last."""


class Place(NamedTuple):
    passage: int
    formula: int
    offset: int
    """Where the sign of a relation stands in that formula."""


class Finding(NamedTuple):
    """The verdict on one relation."""

    place: Place
    role: Role
    outcome: Outcome
    reason: Reason
    detail: str
    """The assumptions of a proof, the values of a counterexample, or why nothing was checked."""
    hint: str = ""
    """For a refutation, what the author may have meant."""


class BadGiven(NamedTuple):
    """A statement of `given:` that could not be understood."""

    statement: int
    offset: int
    message: str


class Examination(NamedTuple):
    findings: tuple[Finding, ...] = ()
    bad_givens: tuple[BadGiven, ...] = ()
