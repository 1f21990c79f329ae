"""A package, read as other people's input: Anki never gets the file, only the values kept here."""

import json
import re
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from . import limits
from .manifest import MANIFEST, Record, normalized, parse_manifest
from .wording import Refusal

STANDARD, CLOZE = 1798761600100, 1798761600200
"""The ids of the two note types."""
_SIZES = {STANDARD: (12, 2), CLOZE: (9, 1)}  # fields, templates
_MEDIA_NAME = re.compile(r"rv-[a-z0-9][a-z0-9.-]{0,100}")
_CLOCK_SLACK = 600
_MOST_ID = 2**53
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_VALUE_FAULTS = (ValueError, LookupError, TypeError, AttributeError, OverflowError, sqlite3.Error)


class Card(NamedTuple):
    id: int
    position: int


class Note(NamedTuple):
    id: int
    type: int
    stamp: int
    fields: list[str]
    tags: list[str]
    cards: dict[int, Card]
    """By ordinal."""


class Package(NamedTuple):
    namespace: str
    records: dict[str, Record]
    notes: dict[str, Note]
    """By GUID, for each record but the removed ones."""
    types: dict[int, dict[str, Any]]
    descriptions: dict[str, tuple[str, bool]]
    """Of each deck, parents included: its text, and whether that is Markdown."""
    media: dict[str, tuple[Path, str]]
    """Where each file lies: an archive, and its entry."""

    @property
    def title(self) -> str:
        return ", ".join(sorted(name for name in self.descriptions if "::" not in name))


def is_package(path: Path) -> bool:
    """Whether Rectoverso built this file."""
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except (OSError, ValueError, *_ZIP_FAULTS):
        return False


def read_package(path: Path) -> Package:
    with _opened(path) as archive:
        if MANIFEST not in archive.namelist():
            raise Refusal("not_a_package")
        if _unpacked_bytes(archive) > limits.PACKAGE_BYTES:
            raise Refusal("too_large")
        read = partial(_entry, archive)
        namespace, records = parse_manifest(read)
        media = {name: (path, entry) for entry, name in json.loads(read("media")).items()}
        if len(media) > limits.MEDIA_FILES:
            raise Refusal("too_large")
        _require(all(map(_MEDIA_NAME.fullmatch, media)))
        _require(len({entry for _, entry in media.values()}) == len(media))
        with _database(read("collection.anki2", limits.PACKAGE_BYTES)) as database:
            models, decks = map(json.loads, next(database.execute("SELECT models, decks FROM col")))
            types = {id: _note_type(id, models[str(id)]) for id in _SIZES if str(id) in models}
            notes = _notes(database)
        _require(notes.keys() == {guid for guid, r in records.items() if not r.is_removed})
        _require(all(note.type in types for note in notes.values()))
        descriptions = _descriptions({records[guid].deck for guid in notes}, decks.values())
        return Package(namespace, records, notes, types, descriptions, media)


def read_together(paths: Sequence[Path]) -> list[Package]:
    """Held to the size of one package."""
    total = 0
    for path in paths:
        with _opened(path) as archive:
            total += _unpacked_bytes(archive)
        if total > limits.PACKAGE_BYTES:
            raise Refusal("too_large")
    return [read_package(path) for path in paths]


def read_media(package: Package, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    by_archive: dict[Path, list[str]] = {}
    for name in names:
        by_archive.setdefault(package.media[name][0], []).append(name)
    for path, held in by_archive.items():
        with _opened(path) as archive:
            for name in held:
                yield name, _entry(archive, package.media[name][1], limits.PACKAGE_BYTES)


def by_project(packages: Iterable[Package]) -> list[Package]:
    """One package for each project, with the newest of each note."""
    joined: dict[str, Package] = {}
    for part in sorted(packages, key=_newest):
        whole = joined.setdefault(part.namespace, Package(part.namespace, {}, {}, {}, {}, {}))
        for guid, record in part.records.items():
            if record.version >= whole.records.get(guid, record).version:
                whole.records[guid] = record
                whole.notes.pop(guid, None)
                if not record.is_removed:
                    whole.notes[guid] = part.notes[guid]
        whole.types.update(part.types)
        whole.descriptions.update(part.descriptions)
        whole.media.update(part.media)
    return list(joined.values())


def is_future(seconds: int) -> bool:
    """Such a time comes from a wrong clock, and must not hold back the releases that follow."""
    return seconds > time.time() + _CLOCK_SLACK


def with_parents(deck: str) -> list[str]:
    parts = deck.split("::")
    return ["::".join(parts[: end + 1]) for end in range(len(parts))]


def _newest(package: Package) -> tuple[int, int]:
    return max((record.version for record in package.records.values()), default=(0, 0))


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except OSError as failure:
        raise Refusal("unreadable", reason=failure.strerror or failure) from failure
    except (*_ZIP_FAULTS, *_VALUE_FAULTS, StopIteration) as failure:
        raise Refusal("damaged" if is_package(path) else "not_a_package") from failure


def _unpacked_bytes(archive: zipfile.ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def _entry(archive: zipfile.ZipFile, name: str, limit: int = limits.MANIFEST_BYTES) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > limit:
        raise Refusal("too_large")
    # zipfile bounds what it unpacks only for these methods, and only when given a size.
    _require(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(entry) as file:
        return file.read(entry.file_size)


@contextmanager
def _database(data: bytes) -> Iterator[sqlite3.Connection]:
    with tempfile.TemporaryDirectory() as folder:  # Python 3.10 cannot open one from memory
        (path := Path(folder, "collection")).write_bytes(data)
        with closing(sqlite3.connect(path)) as database:
            # A view or a computed column could run for ever.
            for kind, sql in database.execute("SELECT type, sql FROM sqlite_master"):
                _require(kind in ("table", "index"))
                _require(not re.search(r"\b(AS|USING)\b", sql or "", re.IGNORECASE))
            yield database


def _notes(database: sqlite3.Connection) -> dict[str, Note]:
    cards: dict[int, dict[int, Card]] = {}
    for id, note, ordinal, due in database.execute("SELECT id, nid, ord, due FROM cards"):
        _require(0 < id < _MOST_ID and 0 < note < _MOST_ID and 0 <= due < 2**31)
        cards.setdefault(note, {})[int(ordinal)] = Card(int(id), int(due))
    notes, characters = {}, 0
    query = "SELECT id, guid, mid, mod, flds, tags FROM notes"
    for id, guid, type, stamp, text, tags in database.execute(query):
        # Rows can share their bytes, and so come to far more than the file.
        characters += len(guid) + len(text) + len(tags)
        if characters > limits.PACKAGE_BYTES:
            raise Refusal("too_large")
        fields, own = normalized(text).split("\x1f"), cards[id]
        field_count, templates = _SIZES[type]
        most = limits.CARDS_IN_A_NOTE if type == CLOZE else templates
        _require(len(fields) == field_count and 0 <= min(own) <= max(own) < most)
        _require(0 <= stamp < _MOST_ID)
        notes[guid] = Note(int(id), type, int(stamp), fields, str.split(tags), own)
    return notes


def _note_type(id: int, model: dict[str, Any]) -> dict[str, Any]:
    _require((len(model["flds"]), len(model["tmpls"])) == _SIZES[id])
    _require(int(model["id"]) == id and model["type"] == (id == CLOZE))
    _require(all({"name", "id"} <= part.keys() for part in (*model["flds"], *model["tmpls"])))
    return model | {"mod": int(model["mod"])}


def _descriptions(used: set[str], decks: Iterable[dict[str, Any]]) -> dict[str, tuple[str, bool]]:
    given = {deck["name"]: (str(deck["desc"]), bool(deck.get("md"))) for deck in decks}
    names: set[str] = set()
    for deck in used:
        _require(all(map(str.strip, deck.split("::"))))
        names.update(with_parents(deck))
        if len(names) > limits.DECKS:
            raise Refusal("too_large")
    return {name: given.get(name, ("", False)) for name in sorted(names)}


def _require(condition: bool) -> None:
    if not condition:
        raise Refusal("damaged")
