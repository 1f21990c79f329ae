"""The packages that learners already have, read for their ledger and, on demand, their text."""

from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from pathlib import Path

from rectoverso.anki import notetypes
from rectoverso.anki.ledger import MANIFEST, Ledger, Record, TypeRecord, merge, parse_manifest
from rectoverso.anki.reader import StoredNote, StoredPackage
from rectoverso.core.diagnostic import InputError
from rectoverso.workspace import files

_OUR_TYPES = {kind.id: kind for kind in notetypes.NOTE_TYPES}
_HINT = "restore it, or move it away to start afresh, which resets the tags that learners added"


class Baseline:
    def __init__(
        self,
        namespace: str,
        named: Iterable[Path],
        nearby: Iterable[Path] = (),
        as_imported: bool = False,
    ) -> None:
        """`named` packages count whoever made them; `nearby` ones, only if this project did.

        `as_imported` keeps to what a learner gets from them, without the parts left unbuilt.
        """
        self.paths: list[Path] = []
        self.strangers: dict[Path, str] = {}
        """The namespace of each named package that has another one."""
        own, foreign = [], []
        for path, is_named in (dict.fromkeys(nearby, False) | dict.fromkeys(named, True)).items():
            with closing(_open(path)) as package:
                data = package.entry(MANIFEST)
                if data is None:
                    foreign += [_from_collection(package)] if is_named else []
                else:
                    try:
                        theirs, ledger, carried = parse_manifest(data)
                    except ValueError as failure:
                        raise _unreadable(path, f"cannot read this package: {failure}") from None
                    if theirs == namespace:
                        kept = {g: r for g, r in carried.items() if r.is_removed or not as_imported}
                        own.append(ledger._replace(records=kept | ledger.records))
                    elif is_named:
                        foreign.append(ledger)
                        self.strangers[path] = theirs
                    else:
                        continue
            if is_named or data is not None:
                self.paths.append(path)
        self.ledger = merge([*own, *foreign])
        self.own = {guid for ledger in own for guid in ledger.records}
        """The GUIDs known to be this project's. No other note is ever offered for deletion."""

    @cached_property
    def notes(self) -> dict[str, StoredNote]:
        notes: dict[str, StoredNote] = {}
        for path in self.paths:
            with closing(_open(path)) as package:
                for note in package.collection.notes:
                    if note.stamp >= notes.get(note.guid, note).stamp:
                        notes[note.guid] = note
        return notes


def _open(path: Path) -> StoredPackage:
    try:
        return StoredPackage(path)
    except InputError as failure:
        raise _unreadable(path, failure.diagnostic.message) from failure


def _unreadable(path: Path, message: str) -> InputError:
    hint = _HINT if files.is_file(path) else "name a package, or a folder that holds some"
    return InputError("unreadable-package", message, files.span_of(path), hint)


def _from_collection(package: StoredPackage) -> Ledger:
    """For a package that another program wrote, or that Anki exported."""
    notes = package.collection.notes
    types = {n.type.id: TypeRecord(n.type.stamp, "") for n in notes if n.type.id in _OUR_TYPES}
    return Ledger({note.guid: _record(note) for note in notes}, types)


def _record(note: StoredNote) -> Record:
    values = list(note.fields.values())
    size = len(kind.content_fields) if (kind := _OUR_TYPES.get(note.type.id)) else 0
    id, key = [*values[size:], "", ""][:2] if kind else ("", "")
    digest = notetypes.digest(values[:size], note.tags) if kind else ""
    key = key if key.isalnum() else ""
    return Record(note.stamp, 0, digest, id, key, note.deck, note.ordinals, note.type.is_cloze)
