"""The two note types.

Their ids, fields and templates live in learners' collections for years. Anki skips every existing
note if a field or a template is added, so only the text of templates and CSS may ever change.
"""

import hashlib
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rectoverso.core.model import Content
from rectoverso.core.resources import template


class Template(NamedTuple):
    name: str
    file: str

    def layout(self, side: str) -> str:
        """The `front` or the `back`, without the script."""
        return template(f"cards/{self.file}.{side}.html")

    @property
    def front(self) -> str:
        return self.layout("front") + _script()

    @property
    def back(self) -> str:
        return self.layout("back") + _script()


def _script() -> str:
    return f"<script>\n{template('cards/variants.js')}</script>\n"


class NoteType(NamedTuple):
    id: int
    name: str
    content_fields: tuple[str, ...]
    templates: tuple[Template, ...]
    is_cloze: bool

    @property
    def fields(self) -> tuple[str, ...]:
        """`Id` is for people to search by; `Key`, unique across projects, for exact searches."""
        return (*self.content_fields, "Id", "Key", "Spare 1", "Spare 2")

    @property
    def css(self) -> str:
        return template("cards/style.css")

    @property
    def digest(self) -> str:
        return digest([self.css, *(t.front + t.back for t in self.templates)], ())


STANDARD = NoteType(
    1798761600100,
    "Rectoverso",
    ("Recto", "Verso", "Bonus", "Inverted", "Hints", "Steps", "Source", "Language"),
    (Template("Recto → Verso", "forward"), Template("Verso → Recto", "reverse")),
    is_cloze=False,
)
CLOZE = NoteType(
    1798761600200,
    "Rectoverso Cloze",
    ("Text", "Bonus", "Hints", "Source", "Language"),
    (Template("Cloze", "cloze"),),
    is_cloze=True,
)
NOTE_TYPES = (STANDARD, CLOZE)


def type_of(content: Content) -> NoteType:
    return CLOZE if content.clozes else STANDARD


def content_fields(content: Content) -> tuple[str, ...]:
    recto, verso, bonus, hints, steps, source, lang, inverted, clozes, _ = content
    if clozes:
        return recto, bonus, hints, source, lang
    return recto, verso, bonus, "y" if inverted else "", hints, steps, source, lang


def fields(content: Content, id: str, key: str) -> tuple[str, ...]:
    # Any field of a cloze note can make a card, hence the colon.
    shown_id = id.replace("&", "&amp;").replace("<", "&lt;").replace("::", ":&#58;")
    return (*content_fields(content), shown_id, key, "", "")


def ordinals(content: Content) -> tuple[int, ...]:
    """Which cards the note has: a template's number or a cloze's, from 0."""
    if content.clozes:
        return tuple(number - 1 for number in content.clozes)
    return (0, 1) if content.inverted else (0,)


def digest(values: Sequence[str], tags: Iterable[str]) -> str:
    return hashlib.sha256("\x1f".join((*values, *sorted(tags))).encode()).hexdigest()[:16]


def checksums(values: Iterable[str]) -> str:
    """One for each field, by which the add-on tells an author's text from a learner's."""
    return ",".join([value and _checksum(value) for value in values])


def _checksum(value: str) -> str:
    # Anki stores text in this form.
    return f"{zlib.crc32(unicodedata.normalize('NFC', value).encode()) & 0xFFFFFF:06x}"


def guid(namespace: str, card_id: str, is_cloze: bool, step_id: str = "") -> str:
    """A note's identity, which no edit of its text, file or deck changes."""
    kind = "cloze" if is_cloze else "standard"
    identity = f"{namespace}\x1f{card_id}\x1f{kind}\x1f{step_id}"
    return hashlib.sha256(identity.encode()).hexdigest()[:20]
