"""What the readers gather from their sources, before any of it meets the project."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import NamedTuple

from rectoverso.core import limits
from rectoverso.core.diagnostic import Diagnostic, InputError, Severity, Span, warning
from rectoverso.core.model import Card, Deck
from rectoverso.deckfile.values import LEARNERS_TAGS
from rectoverso.importers.repair import Unrepairable, repaired
from rectoverso.importers.texts import file_stem, texts_of
from rectoverso.workspace.attachments import fingerprint

MEDIA_FOLDER = "media"
DRAFT_TAG = "draft"

_NAMED_BY_CONTENT = re.compile(r"rv-[0-9a-f]{24}")


class Sibling(NamedTuple):
    """A further card of an Anki note, whose GUID has gone to the first."""

    guid: str
    ordinal: int
    is_reverse: bool


class Candidate(NamedTuple):
    card: Card
    deck: Deck
    """Without cards. An empty `lang` is guessed from them."""
    span: Span
    file_stem: str = ""
    """The name of a new deck file; by default, that of the deck."""
    has_local_id: bool = False
    """Other files may give its id to other cards, as tables that number their rows do."""
    sibling: Sibling | None = None
    since: str = "1"
    """The edition of the readers that first read its syntax."""
    built: str = ""
    """For a note that Rectoverso built, the digest of its fields."""
    loss: str = ""
    """What the card lacks, to be reported if it is added."""


class Collector:
    def __init__(self) -> None:
        self.candidates: list[Candidate] = []
        self.diagnostics: list[Diagnostic] = []
        self.attachments: dict[str, bytes] = {}
        """By the path under which the cards refer to them."""

    def add(self, candidate: Candidate) -> None:
        card, span, signs = candidate.card, candidate.span, list[str]()
        try:
            card = repaired(card, signs) if _fits(card) else card
        except Unrepairable as fault:
            self.leave_out(f"this card has {fault}", span, "mend it, and import again")
            return
        if not _fits(card):
            self.leave_out("this card is longer than a deck file allows", span, "split it")
            return
        if signs:
            message = f"this card has a `{signs[0]}` that pairs with nothing; it shows as text"
            self.warn("guessed", message, span, "if it is a formula or a cloze, mend the card")
        tags = tuple(tag for tag in card.tags if tag.lower() not in LEARNERS_TAGS)
        self.candidates.append(candidate._replace(card=card._replace(tags=tags)))

    def leave_out(self, message: str, span: Span, hint: str = "") -> None:
        self.warn("left-out", message, span, hint)

    def warn(self, code: str, message: str, span: Span, hint: str = "") -> None:
        self.diagnostics.append(warning(code, message, span, hint))

    @contextmanager
    def catching(self, severity: Severity | None = None) -> Iterator[None]:
        """Report an InputError and go on, so that one bad file does not keep the others out."""
        try:
            yield
        except InputError as failure:
            found = failure.diagnostic
            self.diagnostics.append(found._replace(severity=severity or found.severity))

    def attach(self, name: str, data: bytes) -> str:
        """The file's path beside the deck. Its content is in its name, so it replaces no other."""
        path = attachment_path(name)
        if not _NAMED_BY_CONTENT.fullmatch(path.stem):
            path = path.with_stem(f"{path.stem}-{fingerprint(data)[:8]}")
        self.attachments.setdefault(str(path), data)
        return str(path)


def _fits(card: Card) -> bool:
    names = (name.value for name in (card.id, card.guid, card.source) if name)
    longest = max(map(len, (*texts_of(card), *names, *card.tags)))
    return len(card.steps) <= limits.STEPS and longest <= limits.TEXT_CHARACTERS


def attachment_path(name: str) -> PurePosixPath:
    written = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    suffix = re.sub("[^.a-z0-9]", "", written.suffix.lower())[:6]
    return PurePosixPath(MEDIA_FOLDER, file_stem(written.stem) + suffix)
