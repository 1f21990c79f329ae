"""All that is known of earlier builds: the project's lock, and the packages at hand."""

import os
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

from rectoverso.anki import lockfile
from rectoverso.anki.ledger import Ledger, Stamp, merge, with_ids_of
from rectoverso.anki.manifest import Published, open_package, read_package
from rectoverso.anki.reader import StoredNote
from rectoverso.anki.record import Record
from rectoverso.core import limits
from rectoverso.core.diagnostic import Diagnostic, InputError, Span, warning
from rectoverso.workspace import files
from rectoverso.workspace.project import CONFIG, LOCK

_CLOCK_TOLERANCE = 600
"""Seconds: more than clocks drift, and less than any wrong time zone."""


class Baseline:
    """What changes are counted from, with the packages that hold its text."""

    def __init__(self, records: dict[str, Record], packages: Sequence[Published]) -> None:
        self.records = records
        self.paths = [package.path for package in packages]

    @cached_property
    def notes(self) -> dict[str, StoredNote]:
        notes: dict[str, StoredNote] = {}
        for path in self.paths:
            with closing(open_package(path)) as package:
                for note in package.collection.notes:
                    if note.stamp >= notes.get(note.guid, note).stamp:
                        notes[note.guid] = note
        return notes


class History:
    def __init__(
        self,
        root: Path,
        namespace: str,
        named: Iterable[Path] = (),
        nearby: Iterable[Path] = (),
        lines: lockfile.Reader | None = None,
    ) -> None:
        """`named` packages count whoever made them; `nearby` ones, only if this project did."""
        self.namespace = namespace
        self.warnings: list[Diagnostic] = []
        self._horizon = int(time.time()) + _CLOCK_TOLERANCE
        self.now = self._now()
        self.lock_path = root / LOCK
        self.lock_bytes = files.read_if_present(self.lock_path, limits.UNPACKED_BYTES)
        lines = lines or lockfile.Reader()
        lock = self._read_lock(lines)
        wanted = dict.fromkeys(nearby, namespace) | dict.fromkeys(named, None)
        found = (read_package(path, lines, only) for path, only in wanted.items())
        self.packages = [package for package in found if package]
        self.ledger = self._merge(lock)
        own = [lock, *(p.ledger for p in self.packages if p.namespace == namespace)]
        self.foreign = {
            guid
            for package in self.packages
            if package.namespace != namespace
            for guid in package.ledger.records
            if not any(guid in ledger.records for ledger in own)
        }
        """The GUIDs that are not known to be this project's, and are never offered for deletion."""
        self.published: set[str] = set()
        """The GUIDs whose ids learners are known to have."""

    def keep_ids_of(self, paths: Collection[Path]) -> None:
        """Format 1 had no lasting ids, and those of a clock that was ahead are not kept."""
        records = self.ledger.records
        for package in self._among(paths):
            for guid, record in package.ledger.records.items():
                if record.revised and _time(record) <= self._horizon:
                    records[guid] = with_ids_of(record, records[guid])
                    self.published.add(guid)

    def as_imported(self, paths: Collection[Path]) -> Baseline:
        """What a learner has got from these packages."""
        packages = self._among(paths)
        ledgers = (
            Ledger({g: r for g, r in p.ledger.records.items() if g not in p.unbuilt}, {}, {})
            for p in packages
        )
        return Baseline(merge(ledgers).records, packages)

    def last_built(self) -> Baseline:
        """The lock, without what `fix` or another author has added to it since the last package."""
        if not self.packages:
            return Baseline(self.ledger.records, ())
        built = merge(package.ledger for package in self.packages)
        release = built.release
        earlier = {g: r for g, r in self.ledger.records.items() if r.revised <= release}
        return Baseline(built.records | earlier, self.packages)

    def _among(self, paths: Collection[Path]) -> list[Published]:
        wanted = set(paths)
        return [package for package in self.packages if package.path in wanted]

    def _read_lock(self, lines: lockfile.Reader) -> Ledger:
        source = files.decode(files.display_name(self.lock_path), self.lock_bytes or b"")
        try:
            lock = lines.read(source.text)
        except lockfile.BadLine as failure:
            span = Span(source.name, failure.number, 1)
            hint = "restore it from version control, or upgrade Rectoverso"
            raise InputError("bad-lock", f"cannot read this file: {failure}", span, hint) from None
        for theirs, line in lock.namespaces.items():
            if theirs != self.namespace:
                raise InputError(
                    "namespace-changed",
                    f"these decks were built under a namespace that {CONFIG} does not give",
                    Span(source.name, line, 1),
                    f'put namespace = "{theirs}" back in {CONFIG}; '
                    f"for another project, whose notes are all new to Anki, delete {LOCK}",
                )
        return lock.ledger

    def _merge(self, lock: Ledger) -> Ledger:
        """With the times of a clock that was ahead brought back.

        Such a note would stay newer than anything that a learner does to it, so that each import
        would erase their tags.
        """
        horizon = self._horizon
        sources = [(self.lock_path, lock), *((p.path, p.ledger) for p in self.packages)]
        ahead = [(path, ledger) for path, ledger in sources if ledger.release > horizon]
        if not ahead:
            return merge(ledger for _, ledger in sources)
        sound = merge(_until(horizon, ledger) for _, ledger in sources)
        now = max(self.now, sound.release) + 1
        for path, ledger in ahead:
            # A package that lingers must not undo the repair at each build.
            late = {
                guid: _brought_back(record, horizon, now)
                for guid, record in ledger.records.items()
                if _time(record) > horizon and (path == self.lock_path or guid not in sound.records)
            }
            decks = {name: Stamp(0, "") for name in ledger.decks}
            sound = merge([sound, Ledger(late, {}, decks)])
            if late:
                date = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(min(ledger.release, 2**34)))
                message = f"a clock that was ahead dated notes {date}; they are dated now instead"
                hint = "if it is this machine's clock that is wrong, set it and restore this file"
                self.warnings.append(warning("clock-ahead", message, files.span_of(path), hint))
        return sound

    def _now(self) -> int:
        now, written = int(time.time()), os.environ.get("SOURCE_DATE_EPOCH")
        span = Span("SOURCE_DATE_EPOCH")
        if not written:
            return now
        if not (written.isascii() and written.isdigit() and len(written) <= 10):
            message = "SOURCE_DATE_EPOCH must be a whole number of seconds"
            raise InputError("bad-config", message, span)
        if int(written) <= self._horizon:
            return int(written)
        message = "this time is ahead of the clock, which is used instead"
        hint = "notes that are dated in the future lose their learners' tags at each import"
        self.warnings.append(warning("clock-ahead", message, span, hint))
        return now


def _time(record: Record) -> int:
    return max(record.stamp, record.revised)


def _until(horizon: int, ledger: Ledger) -> Ledger:
    return Ledger(
        {guid: record for guid, record in ledger.records.items() if _time(record) <= horizon},
        {id: stamp for id, stamp in ledger.types.items() if stamp.time <= horizon},
        {name: stamp for name, stamp in ledger.decks.items() if stamp.time <= horizon},
    )


def _brought_back(record: Record, horizon: int, now: int) -> Record:
    def sound(id: int) -> int:
        return id if id <= horizon * 1000 else 0

    return record.revise(
        now,
        stamp=record.stamp if record.stamp <= horizon else now,
        note_id=sound(record.note_id),
        cards=tuple((ordinal, sound(id)) for ordinal, id in record.cards),
        past=record.past._replace(cards=tuple(c for c in record.past.cards if sound(c[1]))),
    )
