"""Read, check, render, package: what the commands do, without printing or raising."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rectoverso.anki import packages
from rectoverso.anki.baseline import Baseline
from rectoverso.anki.changes import Changes
from rectoverso.anki.release import Release
from rectoverso.anki.searches import Searches
from rectoverso.compile.assembly import Assembly
from rectoverso.compile.compiled import CompiledFile, Verdict
from rectoverso.core import limits
from rectoverso.core.diagnostic import Diagnostic, InputError, Span, error, has_errors
from rectoverso.core.model import Deck, Note
from rectoverso.deckfile import edits
from rectoverso.driver.compilation import compile_project
from rectoverso.driver.scheduler import Progress
from rectoverso.workspace import files, project
from rectoverso.workspace.attachments import fingerprint
from rectoverso.workspace.project import Project, find_project

Paths = str | Path | Sequence[str | Path]
"""Deck files or folders; by default, `cards/`."""


class Report(NamedTuple):
    """What a command found and did. With any error, `build` has written nothing."""

    diagnostics: Sequence[Diagnostic]
    notes: Sequence[Note] = ()
    verdicts: Sequence[Verdict] = ()
    decks: Sequence[Deck] = ()
    """Only from `load`."""
    packages: Sequence[Path] = ()
    left_out: Sequence[Path] = ()
    """The project's deck files that were not asked for. With any, nothing counts as removed."""
    new_ids: Mapping[Path, int] = {}
    """How many ids were written into each deck file."""
    repairs: Mapping[Path, int] = {}
    """How many values `fix` rewrote in each deck file."""
    new_config: Path | None = None
    baseline: Baseline | None = None
    """None when there was no earlier package, so that every note is stamped now."""
    changes: Changes | None = None
    searches: Searches | None = None

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)


def load(paths: Paths = ()) -> Report:
    """Read deck files into `Report.decks`, without looking inside their texts."""
    from rectoverso.deckfile.reader import read_decks

    decks: list[Deck] = []
    diagnostics: list[Diagnostic] = []
    try:
        found = _find(paths)
    except InputError as failure:
        return Report([failure.diagnostic])
    for path in found.selected:
        try:
            file = read_decks(files.read_source(path), found.settings.defaults)
        except InputError as failure:
            diagnostics.append(failure.diagnostic)
        else:
            decks += file.decks
            diagnostics += file.diagnostics
    return Report(diagnostics, decks=decks)


def check(paths: Paths = (), *, verdicts: bool = False, progress: Progress | None = None) -> Report:
    """Find every problem. With `verdicts`, also try to prove each relation."""
    try:
        assembly = compile_project(
            _find(paths), "prove" if verdicts else "check", progress
        ).assembly
    except InputError as failure:
        return Report([failure.diagnostic])
    return Report(assembly.diagnostics, assembly.notes, assembly.verdicts)


def build(
    paths: Paths = (),
    output: str | Path = "build",
    *,
    previous: str | Path | None = None,
    locked: bool | None = None,
    progress: Progress | None = None,
) -> Report:
    """Check, then write packages into the folder `output`, or into the one `.apkg` that it names.

    `locked` forbids writing ids into the sources; by default it does so when CI is set.
    """
    if locked is None:
        locked = os.environ.get("CI", "").lower() not in ("", "0", "false")
    try:
        return _build(_find(paths), Path(output), previous, locked, progress)
    except InputError as failure:
        return Report([failure.diagnostic])


def diff(old: str | Path, paths: Paths = (), *, progress: Progress | None = None) -> Report:
    """Say what a learner who has the package `old` will see change."""
    try:
        found = _find(paths)
        baseline = Baseline(found.namespace or "", packages.at(Path(old)), as_imported=True)
        baseline.notes  # noqa: B018 (a damaged package fails here, and not while it is shown)
        assembly = compile_project(found, "check", progress).assembly
        if has_errors(assembly.diagnostics):
            return Report(assembly.diagnostics)
        release = Release(assembly.notes, baseline, assembly.guids, found.is_whole, _now())
    except InputError as failure:
        return Report([failure.diagnostic])
    return Report(
        release.changes.risks,
        assembly.notes,
        left_out=found.others,
        baseline=baseline,
        changes=release.changes,
        searches=release.searches,
    )


def fix(paths: Paths = (), *, progress: Progress | None = None) -> Report:
    """Repair what YAML would damage, then write the missing ids and the namespace."""
    try:
        found = _find(paths)
        _, compiled, assembly = compile_project(found, "outline", progress)
        repairs = {
            path: compiled[path].repairs for path in found.selected if compiled[path].repairs
        }
        if repairs:
            files.write_files(_edited(repairs, compiled))
            _, compiled, assembly = compile_project(found, "outline")
        # In a file with errors, a missing id may be a misspelt one.
        new_ids = {
            path: insertions
            for path, insertions in assembly.new_ids.items()
            if not has_errors(compiled[path].diagnostics)
        }
        config = {} if found.namespace else {found.root / project.CONFIG: project.new_config()[1]}
        files.write_files(config | _edited(new_ids, compiled))
        if new_ids and assembly.diagnostics:
            assembly = compile_project(
                found, "outline"
            ).assembly  # the new lines have shifted the places
    except InputError as failure:
        return Report([failure.diagnostic])
    return Report(
        assembly.diagnostics,
        new_ids=_counts(new_ids),
        repairs=_counts(repairs),
        new_config=next(iter(config), None),
    )


def _build(
    found: Project,
    output: Path,
    previous: str | Path | None,
    locked: bool,
    progress: Progress | None,
) -> Report:
    namespace, config = found.namespace, {}
    if namespace is None:
        namespace, config[found.root / project.CONFIG] = project.new_config()
    _, compiled, assembly = compile_project(found._replace(namespace=namespace), "check", progress)
    diagnostics = [*assembly.diagnostics, *(_unlocked(config, assembly) if locked else ())]
    if not assembly.notes and not diagnostics:
        diagnostics.append(
            error("no-decks", "there is no card here", files.span_of(found.paths[0]))
        )
    if has_errors(diagnostics):
        return Report(diagnostics, assembly.notes, assembly.verdicts)

    targets = packages.targets(found, assembly.notes, output)
    baseline = packages.baseline_for(namespace, targets, Path(previous) if previous else None)
    release = Release(assembly.notes, baseline, assembly.guids, found.is_whole, _now())
    built = {
        target: release.package(notes, namespace, assembly.decks, _media(notes, assembly))
        for target, notes in targets.items()
    }
    # Sources first: a package must never hold an identity that the sources could lose.
    files.write_files(config | _edited(assembly.new_ids, compiled) | built)

    if assembly.new_ids and (diagnostics or release.changes.risks):
        # The new lines have shifted the places.
        settled = compile_project(found._replace(namespace=namespace), "check").assembly
        diagnostics = settled.diagnostics
        release = Release(settled.notes, baseline, settled.guids, found.is_whole, _now())
    return Report(
        [*diagnostics, *release.changes.risks],
        assembly.notes,
        assembly.verdicts,
        packages=list(built),
        left_out=found.others,
        new_ids=_counts(assembly.new_ids),
        new_config=next(iter(config), None),
        baseline=baseline if baseline.paths else None,
        changes=release.changes,
        searches=release.searches,
    )


def _find(paths: Paths) -> Project:
    return find_project([paths] if isinstance(paths, str | Path) else paths)


def _now() -> int:
    written = os.environ.get("SOURCE_DATE_EPOCH")
    if not written:
        return int(time.time())
    if not (written.isascii() and written.isdigit() and len(written) <= 10):
        message = "SOURCE_DATE_EPOCH must be a whole number of seconds"
        raise InputError("bad-config", message, Span("SOURCE_DATE_EPOCH"))
    return int(written)


def _unlocked(config: Mapping[Path, bytes], assembly: Assembly) -> list[Diagnostic]:
    hint = "a locked build writes to no source: run `rectoverso fix`, and commit the result"
    problems = [
        error("locked", "this file is missing", files.span_of(path), hint) for path in config
    ]
    for path, insertions in assembly.new_ids.items():
        line = files.read_source(path).span(insertions[0].start)
        message = f"this file lacks {len(insertions)} of its ids, the first of them here"
        problems.append(error("locked", message, line, hint))
    return problems


def _media(notes: Sequence[Note], assembly: Assembly) -> dict[str, bytes]:
    names = {name for note in notes for name in note.media}
    return {
        name: files.read_bytes(Path(assembly.media[name]), limits.MEDIA_BYTES) for name in names
    }


def _edited(
    changes: Mapping[Path, Sequence[edits.Edit]], compiled: Mapping[Path, CompiledFile]
) -> dict[Path, bytes]:
    contents = {}
    for path, file_edits in changes.items():
        data = files.read_bytes(path)
        if fingerprint(data) != compiled[path].fingerprint:
            message = "this file was saved again meanwhile"
            raise InputError(
                "unwritable-file", message, files.span_of(path), "run the command again"
            )
        contents[path] = edits.apply(data, file_edits)
    return contents


def _counts(changes: Mapping[Path, Sequence[edits.Edit]]) -> dict[Path, int]:
    return {path: len(file_edits) for path, file_edits in changes.items()}
