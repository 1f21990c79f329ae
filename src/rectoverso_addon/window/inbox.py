"""Answers `rectoverso sync`, through a folder beside Anki's profiles. No port is opened.

The command fills a folder with packages, and names it NAME.asked. The add-on renames it
NAME.taken, and writes the outcome into it. The command deletes it, which also withdraws it.
"""

import json
import time
from contextlib import suppress
from pathlib import Path

from aqt.qt import QFileSystemWatcher, qconnect
from aqt.utils import tooltip

from ..outcome import Outcome, details, summary
from ..package import read_package
from ..wording import Words, explain
from .updater import Job, Updater

_FOLDER = "rectoverso-inbox"
_FRESH_SECONDS = 300


class Inbox:
    def __init__(self, updater: Updater) -> None:
        self._updater = updater
        self._folder = Path(updater.window.pm.base, _FOLDER)
        self._folder.mkdir(exist_ok=True)
        self._watcher = QFileSystemWatcher([str(self._folder)], updater.window)
        qconnect(self._watcher.directoryChanged, lambda _: self.look())

    def look(self) -> None:
        if not self._updater.window.col:
            return
        for asked in sorted(self._folder.glob("*.asked")):
            with suppress(OSError):  # withdrawn meanwhile
                # An old one was left by a command that was killed.
                if asked.stat().st_mtime > time.time() - _FRESH_SECONDS:
                    self._take(asked.rename(asked.with_suffix(".taken")))

    def _take(self, folder: Path) -> None:
        english = Words()  # as the command line speaks

        def answer(is_ok: bool, text: str) -> None:
            outcome = {"ok": is_ok, "profile": self._updater.window.pm.name, "text": text}
            with suppress(OSError):
                (temporary := folder / "outcome.part").write_text(json.dumps(outcome))
                temporary.rename(temporary.with_suffix(".json"))

        def succeed(outcomes: list[Outcome]) -> None:
            text = f"{summary(outcomes, english)}\n\n{details(outcomes, english)}".rstrip()
            answer(not any(outcome.is_older for outcome in outcomes), text)
            if any(outcome.has_changes for outcome in outcomes):
                tooltip(self._updater.words("undo_name"), parent=self._updater.window)

        self._updater.submit(
            Job(
                lambda: [read_package(path) for path in sorted(folder.glob("*.apkg"))],
                succeed,
                lambda failure: answer(False, explain(failure, english)),
                is_wanted=folder.exists,
            )
        )
