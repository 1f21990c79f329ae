"""The driver: a project compiled and linked, once or again at each save.

It polls, which needs nothing of the system and also works on network and container mounts.
"""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rectoverso.compile.assembly import Assembly, assemble
from rectoverso.compile.compiled import CompiledFile, Depth
from rectoverso.core.diagnostic import Diagnostic, InputError
from rectoverso.driver.scheduler import Chores, Progress, compile_files
from rectoverso.workspace.project import CONFIG, Project, find_project

_GLANCE_SECONDS = 0.05
"""Between two looks at the files that are known."""
_SEARCH_SECONDS = 1.0
"""Between two searches for new files, which cost more."""
_SETTLE_SECONDS = 0.02
"""An editor may empty a file, or move it away, just before writing it."""

_Stamp = tuple[int, ...]


class Compilation(NamedTuple):
    project: Project
    compiled: dict[Path, CompiledFile]
    assembly: Assembly


def compile_project(
    project: Project, depth: Depth, progress: Progress | None = None, chores: Chores | None = None
) -> Compilation:
    return Driver(project, depth, progress, chores).latest


class Driver:
    """Takes the selected files to `depth`, and the rest of the project as far as its ids."""

    def __init__(
        self,
        project: Project,
        depth: Depth,
        progress: Progress | None = None,
        chores: Chores | None = None,
    ) -> None:
        self._depth = depth
        self._stamps: dict[str, _Stamp | None] = {}
        """Of each file, as it was before it was last read; None when that is not known."""
        self._failure: Diagnostic | None = None
        self.latest = self._compile(project, None, progress, chores)

    def follow(
        self, paths: Sequence[Path], stop: threading.Event
    ) -> Iterator[Compilation | Diagnostic]:
        """What `refresh` gives after each save."""
        searched = time.monotonic()
        while not stop.wait(_GLANCE_SECONDS):
            if self._is_touched() or time.monotonic() - searched > _SEARCH_SECONDS:
                time.sleep(_SETTLE_SECONDS)
                if news := self.refresh(paths):
                    yield news
                searched = time.monotonic()

    def refresh(self, paths: Sequence[Path]) -> Compilation | Diagnostic | None:
        """The project anew, or why it cannot be read at all; None if nothing has changed."""
        known = self._failure
        try:
            project, self._failure = find_project(paths), None
        except InputError as failure:
            self._failure = failure.diagnostic
            return None if self._failure == known else self._failure
        earlier = self.latest
        if project != earlier.project or self._is_touched():
            self.latest = self._compile(project, earlier)
        return self.latest if known or self.latest != earlier else None

    def _is_touched(self) -> bool:
        return _stamps(self._stamps) != self._stamps

    def _compile(
        self,
        project: Project,
        earlier: Compilation | None,
        progress: Progress | None = None,
        chores: Chores | None = None,
    ) -> Compilation:
        depths: dict[Path, Depth] = dict.fromkeys(project.selected, self._depth)
        depths |= dict.fromkeys(project.others, "outline")
        config = str(project.root / CONFIG)
        stamps = _stamps([*self._stamps, *map(str, depths), config])
        touched = {name for name, stamp in stamps.items() if stamp != self._stamps.get(name)}
        is_same = earlier and earlier.project.settings == project.settings and config not in touched
        kept = {
            path: file
            for path, file in (earlier.compiled.items() if earlier and is_same else ())
            if touched.isdisjoint((str(path), *file.attachments))
        }
        due = {path: depth for path, depth in depths.items() if path not in kept}
        found = kept | compile_files(due, project, progress, chores)
        compiled = {path: found[path] for path in depths}
        # An attachment that was only just discovered may have changed since it was read. It has no
        # stamp, so the next glance looks at it again.
        self._stamps = {
            name: stamps.get(name)
            for path, file in compiled.items()
            for name in (config, str(path), *file.attachments)
        }
        return Compilation(project, compiled, assemble(project, compiled))


def _stamps(names: Iterable[str]) -> dict[str, _Stamp]:
    return {name: _stamp(name) for name in names}


def _stamp(name: str) -> _Stamp:
    try:
        status = os.stat(name)  # noqa: PTH116 (a Path would double the cost of a glance)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
