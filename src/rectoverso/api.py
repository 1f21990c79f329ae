"""Read, check, render, package: what the commands do, without printing or raising."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rectoverso.anki import lockfile, packages
from rectoverso.anki.changes import Changes
from rectoverso.anki.history import Baseline, History
from rectoverso.anki.searches import Searches
from rectoverso.compile.assembly import Assembly
from rectoverso.compile.compiled import Verdict
from rectoverso.core.diagnostic import Diagnostic, InputError, error, has_errors
from rectoverso.core.model import Deck, Note
from rectoverso.deckfile import edits
from rectoverso.driver import building
from rectoverso.driver.compilation import Compilation, compile_project
from rectoverso.driver.scheduler import Progress
from rectoverso.workspace import files, project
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
    held_back: Sequence[Note] = ()
    """The notes that `build` left out, because the project excludes their tags."""
    packages: Sequence[Path] = ()
    stale_packages: Sequence[Path] = ()
    """Those that `build` deleted from the output folder."""
    left_out: Sequence[Path] = ()
    """The project's deck files that were not asked for. With any, nothing counts as removed."""
    new_ids: Mapping[Path, int] = {}
    """How many ids were written into each deck file."""
    repairs: Mapping[Path, int] = {}
    """How many values `fix` rewrote in each deck file."""
    new_config: Path | None = None
    lock_files: Sequence[Path] = ()
    """The lock if it was written and, beside a new one, the file that lets git merge it."""
    is_lock_behind: bool = False
    """Whether it lacks what a locked build has stamped, or what errors kept `fix` from stamping."""
    is_history_missing: bool = False
    """Whether cards had ids, although nothing at hand records an earlier build."""
    baseline: Baseline | None = None
    """None when nothing was built before, so that every note is stamped now."""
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
    return Report(assembly.diagnostics, assembly.notes + assembly.held_back, assembly.verdicts)


def build(
    paths: Paths = (),
    output: str | Path = "build",
    *,
    previous: str | Path | None = None,
    locked: bool | None = None,
    progress: Progress | None = None,
) -> Report:
    """Check, then write packages into the folder `output`, or into the one `.apkg` that it names.

    `locked` forbids writing ids and the lock; by default it does so when CI is set, or when the
    project is read-only.
    """
    try:
        found, earlier = _find(paths), packages.at(Path(previous)) if previous else []
        if locked is None:
            is_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
            locked = is_ci or not os.access(found.root, os.W_OK)
        return _build(found, Path(output), earlier, locked, progress)
    except InputError as failure:
        return Report([failure.diagnostic])


def diff(old: str | Path, paths: Paths = (), *, progress: Progress | None = None) -> Report:
    """Say what a learner who has the package `old` will see change."""
    try:
        found, earlier = _find(paths), packages.at(Path(old))
        history = History(found.root, found.namespace or "", earlier)
        baseline = history.as_imported(earlier)
        baseline.notes  # noqa: B018 (a damaged package fails here, and not while it is shown)
        compilation = compile_project(found, "check", progress)
        if has_errors(compilation.assembly.diagnostics):
            return Report(compilation.assembly.diagnostics)
        release = building.release_of(compilation, history)
        changes = building.changes_since(baseline, compilation, release)
    except InputError as failure:
        return Report([failure.diagnostic])
    return Report(
        changes.risks,
        compilation.assembly.notes,
        left_out=found.others,
        baseline=baseline,
        changes=changes,
        searches=release.searches,
    )


def fix(paths: Paths = (), *, progress: Progress | None = None) -> Report:
    """Repair what YAML would damage, then write the missing ids, the namespace and the lock."""
    try:
        return _fix(_find(paths), progress)
    except InputError as failure:
        return Report([failure.diagnostic])


def _build(
    found: Project, output: Path, previous: list[Path], locked: bool, progress: Progress | None
) -> Report:
    found, config = project.with_namespace(found)
    lines = lockfile.Reader()
    compilation = compile_project(found, "check", progress, lambda: building.prepare(found, lines))
    assembly = compilation.assembly
    diagnostics = [*assembly.diagnostics, *(_unlocked(list(config), assembly) if locked else ())]
    if not assembly.notes and not has_errors(diagnostics):
        diagnostics.append(building.no_cards(compilation).diagnostic)
    if has_errors(diagnostics):
        return Report(diagnostics, assembly.notes, assembly.verdicts)

    # The lock of another first build, which ran meanwhile, must not pass for a lost namespace.
    for path, rewrite in config.items():
        files.check_unchanged(path, rewrite)
    plan = building.Plan(compilation, output, previous, lines=lines)
    history, release, baseline = plan.history, plan.release, plan.baseline()
    if config:
        building.refuse_second_namespace(compilation)
    is_history_missing = not history.packages and building.has_unrecorded_ids(compilation)
    changes = building.changes_since(baseline, compilation, release)
    lock = building.lock_rewrites(history, release)
    outdated = _outdated(lock)
    sources = (
        {} if locked else config | building.deck_rewrites(assembly.new_ids, compilation) | lock
    )
    files.write_sources(found.root, sources, plan.packages())
    try:
        stale = packages.remove(plan.stale(), plan.targets)
    except InputError as failure:
        stale = []
        history.warnings.append(failure.diagnostic._replace(severity="warning"))

    if assembly.new_ids and (diagnostics or changes.risks):
        # The new lines have shifted the places.
        settled = compile_project(found, "check")
        diagnostics = settled.assembly.diagnostics
        changes = changes._replace(risks=building.changes_since(baseline, settled, release).risks)
    return Report(
        [*diagnostics, *changes.risks, *history.warnings],
        assembly.notes,
        assembly.verdicts,
        held_back=assembly.held_back,
        packages=list(plan.targets),
        stale_packages=stale,
        left_out=found.others,
        new_ids=_counts(assembly.new_ids),
        new_config=next(iter(config), None),
        lock_files=[] if locked else outdated,
        is_lock_behind=locked and bool(outdated) and _adds_lines(lock[history.lock_path]),
        is_history_missing=is_history_missing,
        baseline=baseline if baseline.records else None,
        changes=changes,
        searches=release.searches,
    )


def _fix(found: Project, progress: Progress | None) -> Report:
    found, config = project.with_namespace(found)
    history = History(found.root, found.namespace or "", (), packages.in_folder(building.OUTPUT))
    compilation = compile_project(found, "outline", progress)
    if config:
        building.refuse_second_namespace(compilation)
    is_history_missing = not history.packages and building.has_unrecorded_ids(compilation)
    compiled = compilation.compiled
    repairs = {path: compiled[path].repairs for path in found.selected if compiled[path].repairs}
    if repairs:
        files.write_sources(found.root, building.deck_rewrites(repairs, compilation))
        compilation = compile_project(found, "outline")
    # In a file with errors, a missing id may be a misspelt one.
    new_ids = {
        path: insertions
        for path, insertions in compilation.assembly.new_ids.items()
        if not has_errors(compilation.compiled[path].diagnostics)
    }
    files.write_sources(found.root, config | building.deck_rewrites(new_ids, compilation))
    if new_ids and compilation.assembly.diagnostics:
        compilation = compile_project(found, "outline")  # the new lines have shifted the places
    report = Report(
        compilation.assembly.diagnostics,
        new_ids=_counts(new_ids),
        repairs=_counts(repairs),
        new_config=next(iter(config), None),
        is_history_missing=is_history_missing,
    )
    return (
        _record(report, compile_project(found, "check", progress), history) if report.ok else report
    )


def _record(report: Report, compilation: Compilation, history: History) -> Report:
    """Bring the lock up to date. It records only what `build` would accept."""
    assembly = compilation.assembly
    if has_errors(assembly.diagnostics) or assembly.new_ids:
        return report._replace(is_lock_behind=True)
    release = building.release_of(compilation, history)
    risks = building.changes_since(history.last_built(), compilation, release).risks
    lock = building.lock_rewrites(history, release)
    files.write_sources(compilation.project.root, lock)
    return report._replace(
        diagnostics=[*report.diagnostics, *risks, *history.warnings],
        lock_files=_outdated(lock),
    )


def _adds_lines(lock: files.Rewrite) -> bool:
    """A merge may leave the lock out of order, which loses nothing."""
    before, after = lock
    return not set((before or b"").splitlines()).issuperset(after.splitlines())


def _find(paths: Paths) -> Project:
    return find_project([paths] if isinstance(paths, str | Path) else paths)


def _unlocked(configs: Sequence[Path], assembly: Assembly) -> list[Diagnostic]:
    hint = "a locked build writes to no source: run `rectoverso fix`, and commit the result"
    message = "the project has no namespace"
    problems = [error("locked", message, files.span_of(path), hint) for path in configs]
    for path, insertions in assembly.new_ids.items():
        line = files.read_source(path).span(insertions[0].start)
        message = f"this file lacks {len(insertions)} of its ids, the first of them here"
        problems.append(error("locked", message, line, hint))
    return problems


def _outdated(rewrites: Mapping[Path, files.Rewrite]) -> list[Path]:
    return [path for path, (before, after) in rewrites.items() if before != after]


def _counts(changes: Mapping[Path, Sequence[edits.Edit]]) -> dict[Path, int]:
    return {path: len(file_edits) for path, file_edits in changes.items()}
