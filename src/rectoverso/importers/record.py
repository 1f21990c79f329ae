"""What was imported before, so that a later import can tell an edited card from a new one.

The decks alone cannot say whether a card differs from its source because someone edited the
card or the source, nor that a draft was deleted on purpose.
"""

import json
import os
import re
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.model import Card
from rectoverso.importers.settings import read_json
from rectoverso.importers.texts import texts_of
from rectoverso.workspace import files
from rectoverso.workspace.attachments import fingerprint

EDITION = "2"
"""Raise it in a release whose readers make other text of the same source."""

_KEPT_CHARACTERS = 160
_SHEET = re.compile(r"\[[^\[\]]*+\]$")
"""A workbook's sheet is a source of its own, named `cards.xlsx[Sheet]`."""
_MARKUP = re.compile(r"</?(?:br|[biu])>|\*\*|[\s\\$]")


class Record(NamedTuple):
    id: str
    key: str
    """The GUID or the id that the source itself gave the card, if any."""
    file: str
    """The source's path from the project's folder. Release 1 kept only its last two parts."""
    deck: str
    digest: str
    question: str
    answer: str
    """Both are cut short: they only serve to recognise the card once its source has changed."""
    scope: str = ""
    """`file` if the key holds in its file alone, as the ids of a table's rows do."""
    edition: str = "1"
    """That of the readers that gave the digest."""
    reread: str = ""
    """`yes` if the card still has the text that earlier readers made of the same source."""


def describe(card: Card, key: str, file: str, deck: str, scope: str = "") -> Record:
    texts = [" ".join(value.split()) for value in texts_of(card)]
    digest = fingerprint(repr((texts, card.inverted, sorted(card.tags))).encode(errors="replace"))
    question, answer = map(_abridged, (texts[0], " ".join(texts[1:])))
    id = card.id.value if card.id else ""
    return Record(id, key, file, deck, digest[:16], question, answer, scope, EDITION)


def source_path(name: str, root: Path) -> str:
    """A record's `file`, for the name that reports give to a source."""
    path, home = Path(name).absolute(), Path("~").expanduser()
    if path.is_relative_to(home) and not root.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"  # records are shared, and logins are not
    with suppress(ValueError):  # it lies on another drive of Windows
        path = Path(os.path.relpath(path, root))
    return path.as_posix()


def relocated(records: Sequence[Record], sources: Set[str], root: Path) -> list[Record]:
    """A source that is gone becomes the one of the same name in a folder of the same name."""

    def ending(file: str) -> tuple[str, ...]:
        return Path(os.path.normpath(root / file)).parts[-2:]

    recorded = {record.file for record in records}
    namesakes: dict[tuple[str, ...], list[str]] = {}
    for file in sources - recorded:
        namesakes.setdefault(ending(file), []).append(file)
    moves = {
        file: found[0]
        for file in recorded - sources
        if len(found := namesakes.get(ending(file), [])) == 1
        and not files.is_file(root / Path(files.system_name(_SHEET.sub("", file))).expanduser())
    }
    return [r._replace(file=moves[r.file]) if r.file in moves else r for r in records]


def adds_nothing(new: Card, old: Card) -> bool:
    """Whether each of its texts is one of the old card's, but for markup."""

    def wordings(card: Card) -> set[str]:
        return {_MARKUP.sub("", text) for text in texts_of(card)}

    is_alike = (new.inverted, set(new.tags)) == (old.inverted, set(old.tags))
    return is_alike and wordings(new) <= wordings(old)


def read_records(path: Path, data: bytes) -> list[Record]:
    source = files.decode(files.display_name(path), data)
    try:
        records = [Record(**fields) for fields in read_json(source)]
        if all(isinstance(value, str) for record in records for value in record):
            return records
    except (TypeError, InputError):
        pass
    hint = "restore it from version control; or delete it, and deleted cards will come back"
    message = "this record of earlier imports is damaged"
    raise InputError("bad-settings", message, Span(source.name), hint)


def records_bytes(records: Iterable[Record]) -> bytes:
    """One line a card, so that version control can merge two imports."""
    lines = (json.dumps(record._asdict(), ensure_ascii=False) for record in records)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode(errors="replace")


def _abridged(text: str) -> str:
    """The end, because drafts start with their heading; a mark tells long texts apart."""
    if len(text) <= _KEPT_CHARACTERS:
        return text
    return f"{fingerprint(text.encode(errors='replace'))[:8]}…{text[-_KEPT_CHARACTERS:]}"
