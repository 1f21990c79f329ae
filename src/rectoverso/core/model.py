"""Decks as their authors write them, and notes as Anki receives them. All of it is frozen."""

import re
from typing import NamedTuple

from rectoverso.core.diagnostic import Diagnostic, Span, TextDiagnostic
from rectoverso.core.source import Source

BLANK_FIELD = re.compile(r"(?:\s|</?(?:br|div) ?/?>)*+", re.IGNORECASE | re.ASCII)
"""Matches the whole of a field that Anki calls empty."""


class Text(NamedTuple):
    """A value with the place it was read from. Text that a program made has no source."""

    value: str
    source: Source | None = None
    start: int = 0
    end: int = 0

    def span(self, offset: int = 0, length: int | None = None) -> Span:
        """The place in the file of a part of the value; by default, of all of it."""
        if self.source is None:
            return Span("")
        offsets = self.source.align(self.value, self.start, self.end)
        size = len(self.value)
        last = size if length is None else min(offset + length, size)
        return self.source.span(offsets[min(offset, size)], offsets[max(last - 1, 0)] + 1)

    def diagnose(self, problem: TextDiagnostic, origin: int = 0) -> Diagnostic:
        """Place a problem that was found in the part of the value that starts at `origin`."""
        span = self.span(origin + problem.offset, problem.length)
        return Diagnostic(problem.severity, problem.code, problem.message, span, problem.hint)


class Slot(NamedTuple):
    """Where a missing id can be inserted into its file, and what must surround it there."""

    offset: int
    before: str
    after: str


class Step(NamedTuple):
    hint: Text | None = None
    step: Text | None = None
    id: Text | None = None
    guid: Text | None = None
    slot: Slot | None = None


class Card(NamedTuple):
    """Either `recto` with `verso` or `steps`, or else `cloze`."""

    recto: Text | None = None
    verso: Text | None = None
    cloze: Text | None = None
    bonus: Text | None = None
    hints: tuple[Text, ...] = ()
    steps: tuple[Step, ...] = ()
    inverted: bool = False
    drill: bool = False
    tags: tuple[str, ...] = ()
    source: Text | None = None
    verify: bool | None = None
    """None leaves the choice to the deck."""
    given: tuple[Text, ...] = ()
    claim: tuple[Text, ...] = ()
    vary: tuple[Text, ...] = ()
    variants: Text | None = None
    allow: tuple[str, ...] = ()
    id: Text | None = None
    guid: Text | None = None
    """The GUID of an imported note, which replaces the one derived from the id."""
    slot: Slot | None = None
    start: int = 0
    end: int = 0
    """`start:end` is the card's mapping in its file, without the dash before it."""

    @property
    def question(self) -> Text:
        return self.recto or self.cloze or Text("")


class Deck(NamedTuple):
    name: str
    """With `::` between a deck and its subdeck."""
    cards: tuple[Card, ...] = ()
    lang: str = "en"
    description: Text | None = None
    tags: tuple[str, ...] = ()
    macros: Text | None = None
    verify: bool | None = None


class Content(NamedTuple):
    """What a note shows, as HTML fields. A cloze note holds its text in `recto`."""

    recto: str
    verso: str = ""
    bonus: str = ""
    hints: str = ""
    """What the learner may open, one item after another, on the question side."""
    steps: str = ""
    """The whole derivation, for the answer side."""
    source: str = ""
    lang: str = "en"
    inverted: bool = False
    clozes: tuple[int, ...] = ()
    """The cloze numbers, in order; none in a standard note."""
    tags: tuple[str, ...] = ()


class DeckInfo(NamedTuple):
    """What a package says of a deck, besides its notes."""

    lang: str
    description: str
    """As HTML."""


class Note(NamedTuple):
    guid: str
    id: str
    """The card's id; for a drilled step, `card/step`."""
    deck: str
    content: Content
    digest: str
    """Changes exactly when the content does."""
    checksums: str
    """Of each field of the content."""
    media: tuple[str, ...]
    """The names, in the package, of the media that the note uses."""
    file: str
    line: int
