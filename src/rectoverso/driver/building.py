"""From a compiled project to what a build writes: its namespace, its lock and its packages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rectoverso.anki import lockfile, packages
from rectoverso.anki.changes import Changes, compare
from rectoverso.anki.history import Baseline, History
from rectoverso.anki.release import Release
from rectoverso.core import ids, limits
from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.model import Note
from rectoverso.deckfile import edits
from rectoverso.driver.compilation import Compilation
from rectoverso.workspace import files, project
from rectoverso.workspace.attachments import content_of, fingerprint
from rectoverso.workspace.files import Rewrite

OUTPUT = Path("build")
_BEYOND_CHANCE = re.compile(r".*-.*-.*-.*|.*-[0-9a-f]{4}")
"""A slug that nobody would type: a whole sentence, or one that ends in a hash."""


class Plan:
    """What a build of a faultless project would write. It writes nothing itself."""

    def __init__(
        self,
        compilation: Compilation,
        output: Path = OUTPUT,
        previous: Sequence[Path] = (),
        nearby: Sequence[Path] = (),
        lines: lockfile.Reader | None = None,
    ) -> None:
        """Its history is the lock, `previous`, and its own packages in `output` and `nearby`."""
        found, _, assembly = self._compilation = compilation
        self._previous = previous
        self._is_folder = not packages.is_one_package(output)
        self.targets = packages.targets(found, assembly.notes, output, assembly.elsewhere.values())
        """The notes of each package."""
        beside = packages.in_folder(output if self._is_folder else output.parent)
        replaced = () if previous else filter(files.is_file, self.targets)
        named = [*previous, *replaced]
        self.history = History(found.root, found.namespace or "", named, [*beside, *nearby], lines)
        packages.refuse_strangers(self.history)
        self.history.keep_ids_of(previous)
        self.release = release_of(compilation, self.history)

    def packages(self) -> dict[Path, bytes]:
        return {path: self._package(notes) for path, notes in self.targets.items()}

    def stale(self) -> list[Path]:
        """Earlier packages that a learner must not import along with the new ones."""
        found, _, assembly = self._compilation
        if not (self._is_folder and found.is_whole and self.targets):
            return []
        earlier = packages.stale(found, self.history, assembly.notes, self.targets)
        return [path for path in earlier if path not in self._previous]

    def baseline(self) -> Baseline:
        history = self.history
        return history.as_imported(self._previous) if self._previous else history.last_built()

    def _package(self, notes: Sequence[Note]) -> bytes:
        media = self._compilation.assembly.media
        names = {name for note in notes for name in note.media}
        return self.release.package(notes, {name: content_of(media[name]) for name in names})


def prepare(found: project.Project, lines: lockfile.Reader) -> None:
    """What a plan needs that does not depend on the cards. The plan itself reports any fault."""
    import rectoverso.anki.writer  # noqa: F401

    with suppress(InputError, ValueError):
        lines.read(files.read_bytes(found.root / project.LOCK, limits.UNPACKED_BYTES).decode())


def no_cards(compilation: Compilation) -> InputError:
    """For a project that leaves no note to publish."""
    found, _, assembly = compilation
    message = "`exclude` holds back every card" if assembly.held_back else "there is no card"
    return InputError("no-decks", f"{message} here", files.span_of(found.paths[0]))


def release_of(compilation: Compilation, history: History) -> Release:
    found, _, assembly = compilation
    elsewhere = None if found.is_whole else assembly.elsewhere
    return Release(history, assembly.notes, assembly.decks, elsewhere)


def changes_since(baseline: Baseline, compilation: Compilation, release: Release) -> Changes:
    found, _, assembly = compilation
    return compare(baseline, assembly.notes, release.ledger.records, found.is_whole)


def lock_rewrites(history: History, release: Release) -> dict[Path, Rewrite]:
    """The lock, which is also guarded when it does not change."""
    before, after = history.lock_bytes, release.lock
    if before is None:
        return {history.lock_path: Rewrite(None, after), **project.merging(history.lock_path)}
    # Git may have converted the line breaks.
    is_same = before == after or before.replace(b"\r\n", b"\n") == after
    return {history.lock_path: Rewrite(before, before if is_same else after)}


def deck_rewrites(
    changes: Mapping[Path, Sequence[edits.Edit]], compilation: Compilation
) -> dict[Path, Rewrite]:
    rewrites = {}
    for path, file_edits in changes.items():
        data = files.read_bytes(path)
        if fingerprint(data) != compilation.compiled[path].fingerprint:
            raise files.saved_meanwhile(path)
        rewrites[path] = Rewrite(data, edits.apply(data, file_edits))
    return rewrites


def has_unrecorded_ids(compilation: Compilation) -> bool:
    """Whether cards may have been built before, though no lock says so."""
    return any(_files_with_unrecorded_ids(compilation))


def refuse_second_namespace(compilation: Compilation) -> None:
    """For a project without a namespace, whose ids may show that it has had one."""
    from rectoverso.deckfile.reader import read_decks

    for path in _files_with_unrecorded_ids(compilation):
        decks = read_decks(files.read_source(path)).decks
        for card in (card for deck in decks for card in deck.cards):
            id = card.id.value if card.id else ""
            if card.id and _BEYOND_CHANCE.fullmatch(id) and id == ids.slug(card.question.value):
                raise _lost_namespace(compilation.project, card.id.span())


def _lost_namespace(found: project.Project, id: Span) -> InputError:
    config = files.display_name(found.root / project.CONFIG)
    message = (
        "an earlier build wrote this id, but its namespace is lost: with another one, "
        "learners would get every note twice, without its reviews"
    )
    hint = (
        f"restore {config} (a package has the namespace too, in its rectoverso.json); "
        f'if nobody has these cards, write namespace = "{found.namespace}" in that file'
    )
    return InputError("namespace-changed", message, id, hint)


def _files_with_unrecorded_ids(compilation: Compilation) -> Iterator[Path]:
    root = compilation.project.root
    if not any(files.is_file(root / name) for name in (project.LOCK, project.IMPORT_RECORD)):
        for path, file in compilation.compiled.items():
            if any(not card.drafts[0].slot for deck in file.decks for card in deck.cards):
                yield path
