"""Following a project's files, and compiling again only those that a save has touched.

It polls, which needs nothing of the system and also works on network and container mounts.
"""

import os
import threading
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from rectoverso.compile.assembly import assemble
from rectoverso.compile.compiled import CompiledFile
from rectoverso.core.diagnostic import Diagnostic, InputError
from rectoverso.driver.compilation import Compilation, depths_for
from rectoverso.driver.scheduler import Progress, compile_files
from rectoverso.preview.catalogue import Catalogue
from rectoverso.workspace.project import Project, find_project

_GLANCE_SECONDS = 0.05
"""Between two looks at the files that are known."""
_SEARCH_SECONDS = 1.0
"""Between two searches for new files, which cost more."""
_SETTLE_SECONDS = 0.02
"""An editor may empty a file, or move it away, just before writing it."""

_Stamp = tuple[int, ...]


class Watcher:
    def __init__(self, paths: Sequence[Path], progress: Progress | None = None) -> None:
        self.project = find_project(paths)
        self.catalogue = Catalogue()
        self._paths = paths
        self._compiled: dict[Path, CompiledFile] = {}
        self._stamps: dict[str, _Stamp | None] = {}
        """Of each file, as it was before it was last read; None when that is not known."""
        self._failure: Diagnostic | None = None
        self._news = threading.Condition()
        self._compile(self.project, progress)

    def follow(self, stop: threading.Event) -> None:
        searched = time.monotonic()
        while not stop.wait(_GLANCE_SECONDS):
            if self._is_touched() or time.monotonic() - searched > _SEARCH_SECONDS:
                time.sleep(_SETTLE_SECONDS)
                self.refresh()
                searched = time.monotonic()

    def refresh(self) -> None:
        try:
            project = find_project(self._paths)
        except InputError as failure:
            if failure.diagnostic != self._failure:
                self._failure = failure.diagnostic
                self._publish(self.catalogue.failed(failure.diagnostic))
            return
        if self._failure or project != self.project or self._is_touched():
            self._failure = None
            self._compile(project)

    def after(self, revision: int, seconds: float) -> Catalogue:
        """The catalogue, as soon as it is newer than `revision` or the time is up."""
        with self._news:
            self._news.wait_for(lambda: self.catalogue.revision > revision, seconds)
            return self.catalogue

    def _is_touched(self) -> bool:
        return _stamps(self._stamps) != self._stamps

    def _compile(self, project: Project, progress: Progress | None = None) -> None:
        depths = depths_for(project, "check")
        stamps = _stamps([*self._stamps, *map(str, depths)])
        touched = {name for name, stamp in stamps.items() if stamp != self._stamps.get(name)}
        kept = {
            path: file
            for path, file in self._compiled.items()
            if project.root == self.project.root
            and touched.isdisjoint((str(path), *file.attachments))
        }
        due = {path: depth for path, depth in depths.items() if path not in kept}
        compiled = kept | compile_files(due, project.root, progress)
        self.project = project
        self._compiled = {path: compiled[path] for path in depths}
        # An attachment that was only just discovered may have changed since it was read. It has no
        # stamp, so the next glance looks at it again.
        self._stamps = {
            name: stamps.get(name)
            for path, file in self._compiled.items()
            for name in (str(path), *file.attachments)
        }
        compilation = Compilation(project, self._compiled, assemble(project, self._compiled))
        self._publish(self.catalogue.updated(compilation))

    def _publish(self, catalogue: Catalogue) -> None:
        with self._news:
            self.catalogue = catalogue
            self._news.notify_all()


def _stamps(names: Iterable[str]) -> dict[str, _Stamp]:
    return {name: _stamp(name) for name in names}


def _stamp(name: str) -> _Stamp:
    try:
        status = os.stat(name)  # noqa: PTH116 (a Path would double the cost of a glance)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
