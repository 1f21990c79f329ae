"""What compiling one deck file gives: plain data, which is cached and sent between processes."""

import io
import pickle
from typing import Any, Literal, NamedTuple

from rectoverso.algebra.findings import Outcome, Reason, Role
from rectoverso.core.diagnostic import Diagnostic, Span
from rectoverso.core.model import Content, Slot
from rectoverso.deckfile.edits import Edit
from rectoverso.workspace.attachments import Medium

Depth = Literal["outline", "check", "prove"]
"""How far a file is taken: to its ids alone, through every check, or to a verdict on each claim."""


class Draft(NamedTuple):
    """A note before the project has given it an identity."""

    id: str
    """The card's or the drilled step's own id; if it has none, the slug proposed for it."""
    slot: Slot | None
    """Where to write the id, if it is only proposed."""
    guid: str
    """Only for an imported note."""
    offset: int
    """Of the id in the file or, without one, of the question."""
    content: Content
    digest: str
    checksums: str


class Verdict(NamedTuple):
    span: Span
    """The sign of the relation."""
    card: str
    outcome: Outcome
    detail: str
    formula: str
    """The whole formula, with macros expanded and clozes filled in."""
    position: tuple[int, int, int] | None = None
    """On the card as it is shown: the rank of its text in reading order, the rank of its formula
    in that text, and how many formulas that text has."""
    role: Role = "claim"
    reason: Reason = "proof"
    hint: str = ""
    """For a refutation, what the author may have meant."""


class CompiledCard(NamedTuple):
    drafts: tuple[Draft, ...]
    """The card's own note, then those of its drilled steps."""
    is_cloze: bool
    line: int
    question_offset: int
    media: tuple[str, ...]
    allow: tuple[str, ...]
    verdicts: tuple[Verdict, ...]
    start: int
    end: int
    """`start:end` is the card's mapping in its file."""


class CompiledDeck(NamedTuple):
    name: str
    lang: str
    description: str
    cards: list[CompiledCard]


class CompiledFile(NamedTuple):
    name: str
    fingerprint: str
    decks: list[CompiledDeck]
    diagnostics: list[Diagnostic]
    repairs: tuple[Edit, ...]
    media: dict[str, Medium]
    """Each by its name in the package."""
    attachments: dict[str, str]
    """The fingerprint of every other file that the result depends on; empty for a missing one."""


def pack(file: CompiledFile) -> bytes:
    """Once, for both the cache and the way back from a worker."""
    pickler = pickle.Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = dict.fromkeys((CompiledCard, Draft, Content), _as_a_tuple)
    pickler.dump(file)
    return buffer.getvalue()


def unpack(data: bytes) -> CompiledFile:
    file: CompiledFile = pickle.loads(data)
    return file


def _as_a_tuple(value: tuple[Any, ...]) -> tuple[Any, ...]:
    """It then loads without a call of its class, which is a third of the time of loading."""
    return tuple.__new__, (type(value), value[:])
