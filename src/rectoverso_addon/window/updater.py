"""Runs updates in Anki's window, one at a time, and never during a sync or a question."""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import anki.lang
from anki.collection import Collection
from aqt import gui_hooks
from aqt.main import AnkiQt
from aqt.operations import CollectionOp
from aqt.qt import QTimer, qconnect

from ..outcome import Outcome, details, summary
from ..package import Package, read_package
from ..update import Result, update
from ..wording import Words, explain
from .dialogs import Report

_RETRY_MILLISECONDS = 100


class Job(NamedTuple):
    read: Callable[[], Sequence[Package]]
    """Called off the window's thread."""
    on_success: Callable[[list[Outcome]], object]
    on_failure: Callable[[Exception], object]
    adopt: bool = False
    is_wanted: Callable[[], bool] = lambda: True
    """Asked when its turn comes."""


class Updater:
    def __init__(self, window: AnkiQt) -> None:
        self.window = window
        self.words = Words(anki.lang.current_lang)
        self._jobs: deque[Job] = deque()
        self._is_running = self._is_syncing = False
        self._timer = QTimer(window)
        self._timer.setInterval(_RETRY_MILLISECONDS)
        qconnect(self._timer.timeout, self._start_next)
        gui_hooks.sync_will_start.append(lambda: self._set_syncing(True))
        gui_hooks.sync_did_finish.append(lambda: self._set_syncing(False))
        gui_hooks.profile_will_close.append(self._jobs.clear)

    def open(self, path: Path, adopt: bool = False) -> None:
        def report(outcomes: list[Outcome]) -> None:
            is_partial = any(outcome.foreign for outcome in outcomes)
            self.report(outcomes, (lambda: self.open(path, adopt=True)) if is_partial else None)

        def refuse(failure: Exception) -> None:
            self.refuse(path.name, failure)

        self.submit(Job(lambda: [read_package(path)], report, refuse, adopt))

    def submit(self, job: Job) -> None:
        # Even the first waits for the timer: at the start, Anki opens a file, then begins to sync.
        self._jobs.append(job)
        self._timer.start()

    def report(self, outcomes: list[Outcome], adopt: Callable[[], None] | None = None) -> None:
        text = summary(outcomes, self.words)
        if any(outcome.has_changes and not outcome.counts["media"] for outcome in outcomes):
            text += f"\n\n{self.words('undo_hint')}"
        Report(self.window, self.words, text, details(outcomes, self.words), adopt).show()

    def refuse(self, subject: str, failure: BaseException) -> None:
        reason, nothing = explain(failure, self.words), self.words("nothing_changed")
        Report(self.window, self.words, f"{subject[:300]}\n\n{reason}\n\n{nothing}").show()

    def _set_syncing(self, is_syncing: bool) -> None:
        self._is_syncing = is_syncing

    def _start_next(self) -> None:
        window = self.window
        if not self._jobs:
            self._timer.stop()
        elif not (self._is_running or self._is_syncing or window.progress.busy()):
            is_free = (
                window.col and window.interactiveState() and not window.app.activeModalWidget()
            )
            if is_free and (job := self._jobs.popleft()).is_wanted():
                self._start(job)

    def _start(self, job: Job) -> None:
        backups, name = Path(self.window.pm.backupFolder()), self.words("undo_name")

        def work(collection: Collection) -> Result:
            return update(collection, job.read(), backups, adopt=job.adopt, undo_name=name)

        def succeed(result: Result) -> None:
            self._is_running = False
            job.on_success(result.outcomes)

        def fail(failure: Exception) -> None:
            self._is_running = False
            job.on_failure(failure)

        self._is_running = True
        CollectionOp(self.window, work).success(succeed).failure(fail).run_in_background()
