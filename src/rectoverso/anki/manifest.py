"""What a package says of its own history, in two entries that Anki ignores."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from rectoverso.anki import lockfile, notetypes
from rectoverso.anki.ledger import Ledger, Stamp
from rectoverso.anki.reader import MANIFEST, StoredNote, StoredPackage
from rectoverso.anki.record import Cards, Past, Record
from rectoverso.core.diagnostic import InputError
from rectoverso.workspace import files
from rectoverso.workspace.project import LOCK

_OUR_TYPES = {kind.id: kind for kind in notetypes.NOTE_TYPES}


class Published(NamedTuple):
    path: Path
    namespace: str | None
    """None for a package that another program wrote, or that Anki exported."""
    ledger: Ledger
    unbuilt: frozenset[str] = frozenset()
    """The notes of other parts of the project, whose records format 1 carried along."""


def entries(namespace: str, release: int, lock: bytes) -> dict[str, bytes]:
    manifest = {"format": lockfile.FORMAT, "namespace": namespace, "release": release}
    return {MANIFEST: json.dumps(manifest).encode(), LOCK: lock}


def read_package(path: Path, lines: lockfile.Reader, only: str | None = None) -> Published | None:
    """None if `only` is a namespace, and the package is not of that one."""
    with closing(open_package(path)) as package:
        data = package.entry(MANIFEST)
        if data is None:
            return None if only is not None else Published(path, None, _from_collection(package))
        try:
            manifest = json.loads(data)
            namespace = str(manifest.get("namespace"))
            if only is not None and "namespace" in manifest and namespace != only:
                return None
            if manifest["format"] == 1:
                return _from_format_1(manifest, package)
            if manifest["format"] != lockfile.FORMAT:
                raise _unreadable(path, "a later version of Rectoverso made it")
            text = (package.entry(LOCK) or b"?").decode()
            return Published(path, namespace, lines.read(text).ledger)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
            raise _unreadable(path, "its manifest is damaged") from None


def open_package(path: Path) -> StoredPackage:
    try:
        return StoredPackage(path)
    except InputError as failure:
        raise _unreadable(path, failure.diagnostic.message.partition(": ")[2]) from failure


def _unreadable(path: Path, reason: str) -> InputError:
    hint = "name a package, or a folder that holds some"
    if files.is_file(path):
        hint = f"restore it, or move it away: {LOCK} holds the history too"
    message = f"cannot read this package: {reason}"
    return InputError("unreadable-package", message, files.span_of(path), hint)


def _from_format_1(manifest: dict[str, Any], package: StoredPackage) -> Published:
    """Its manifest has no ids, tags or checksums, but its collection does."""
    stored = {note.guid: note for note in package.collection.notes}
    records = {}
    for guid, row in (manifest["carried"] | manifest["notes"]).items():
        stamp, revision, digest, id, key, deck, ordinals, is_cloze, moved, removed, keys = row
        note = stored.get(guid)
        record = Record(
            str(id),
            str(deck),
            guid,
            int(stamp),
            0,
            int(revision),
            str(digest),
            notetypes.checksums(_content(note)) if note else "",
            str(key),
            note.id if note else 0,
            _cards(note) if note else tuple((int(ordinal), 0) for ordinal in ordinals),
            bool(is_cloze),
            bool(removed),
            tuple(sorted(note.tags)) if note else (),
            Past(("",) if moved else (), tuple(map(str, keys)), is_partial=bool(revision)),
        )
        records[guid] = lockfile.checked(record)
    types = {int(id): Stamp(int(t[0]), str(t[1])) for id, t in manifest["types"].items()}
    decks = {str(name): Stamp(0, "") for name in manifest["described"]}
    unbuilt = frozenset(guid for guid in manifest["carried"] if not records[guid].is_removed)
    return Published(
        package.path, str(manifest["namespace"]), Ledger(records, types, decks), unbuilt
    )


def _from_collection(package: StoredPackage) -> Ledger:
    notes = package.collection.notes
    types = {n.type.id: Stamp(n.type.stamp, "") for n in notes if n.type.id in _OUR_TYPES}
    return Ledger({note.guid: _foreign_record(note) for note in notes}, types, {})


def _foreign_record(note: StoredNote) -> Record:
    """Without tags or checksums: they may be a learner's, and must not pass for the author's."""
    content = _content(note)
    id, key = [*list(note.fields.values())[len(content) :], "", ""][:2] if content else ("", "")
    return Record(
        id,
        note.deck,
        note.guid,
        note.stamp,
        0,
        0,
        notetypes.digest(content, note.tags) if content else "",
        "",
        key if key.isalnum() else "",
        note.id,
        _cards(note),
        note.type.is_cloze,
        past=Past(is_partial=True),
    )


def _content(note: StoredNote) -> list[str]:
    kind = _OUR_TYPES.get(note.type.id)
    return list(note.fields.values())[: len(kind.content_fields)] if kind else []


def _cards(note: StoredNote) -> Cards:
    return tuple(zip(note.ordinals, note.card_ids, strict=True))
