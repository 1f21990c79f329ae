"""The decks that the learner follows, checked at each start and on demand."""

import tempfile
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from aqt.qt import qconnect

from ..following import Fetched, Offline, Source, fetch, parse_address
from ..outcome import Outcome
from ..wording import Refusal, explain
from .dialogs import FollowDialog
from .updater import Job, Updater

# In the profile, which does not sync: nothing that reaches the collection can add an address.
_PROFILE_KEY = "rectoverso_followed"


class Follower:
    def __init__(self, updater: Updater) -> None:
        self._updater, self._window = updater, updater.window
        self._dialog: FollowDialog | None = None

    def manage(self) -> None:
        if self._dialog is None:
            words = self._updater.words
            self._dialog = FollowDialog(self._window, words, self._follow, self._unfollow)
            qconnect(self._dialog.finished, lambda _: setattr(self, "_dialog", None))
        self._show()
        self._dialog.show()
        self._dialog.raise_()

    def check(self) -> None:
        """Even a release that was applied already: the learner may have undone it."""
        if not (sources := self._sources()):
            self.manage()
        for source in sources.values():
            refuse = partial(self._updater.refuse, source.address)
            self._take(source._replace(etag="", digest=""), self._updater.report, refuse)

    def check_quietly(self) -> None:
        def report(outcomes: list[Outcome]) -> None:
            if any(each.has_changes or each.foreign or each.retyped for each in outcomes):
                self._updater.report(outcomes)

        def refuse(source: Source, failure: Exception) -> None:
            if not isinstance(failure, Offline):
                self._updater.refuse(source.address, failure)

        for source in self._sources().values():
            self._take(source, report, partial(refuse, source))

    def _follow(self, typed: str) -> None:
        def report(outcomes: list[Outcome]) -> None:
            if self._dialog:
                self._dialog.address.clear()
            self._updater.report(outcomes)

        def refuse(failure: Exception) -> None:
            if not self._show(explain(failure, self._updater.words)):
                self._updater.refuse(typed, failure)

        try:
            address = parse_address(typed)
        except Refusal as failure:
            refuse(failure)
        else:
            self._show(self._updater.words("fetching"))
            known = self._sources().get(address, Source(address))
            self._take(Source(address, projects=known.projects), report, refuse)

    def _unfollow(self, address: str) -> None:
        self._save({key: source for key, source in self._sources().items() if key != address})

    def _take(
        self,
        source: Source,
        report: Callable[[list[Outcome]], object],
        refuse: Callable[[Exception], object],
    ) -> None:
        profile, folder = self._window.pm.name, tempfile.TemporaryDirectory()

        def is_wanted() -> bool:
            """The learner may have switched profiles meanwhile, or stopped following."""
            if not self._window.col or self._window.pm.name != profile:
                return False
            return not source.projects or source.address in self._sources()

        def succeed(fetched: Fetched, outcomes: list[Outcome]) -> None:
            folder.cleanup()
            self._save(self._sources() | {source.address: fetched.source})
            report(outcomes)

        def fail(failure: Exception) -> None:
            folder.cleanup()
            if is_wanted():
                refuse(failure)

        def download() -> None:
            on_main = self._window.taskman.run_on_main
            try:
                fetched = fetch(source, Path(folder.name))
            except Exception as failure:
                on_main(partial(fail, failure))
                return
            if fetched:
                job = Job(
                    lambda: fetched.packages, partial(succeed, fetched), fail, False, is_wanted
                )
                on_main(partial(self._updater.submit, job))
            else:
                folder.cleanup()

        # Anki would wait for one of its own threads before it quits, however slow the server.
        threading.Thread(target=download, daemon=True).start()

    def _sources(self) -> dict[str, Source]:
        rows = (self._window.pm.profile or {}).get(_PROFILE_KEY, ())
        return {row["address"]: Source(**row) for row in rows}

    def _save(self, sources: dict[str, Source]) -> None:
        assert self._window.pm.profile is not None
        # Plain values: Anki pickles the profile, and must read it back without the add-on.
        self._window.pm.profile[_PROFILE_KEY] = [source._asdict() for source in sources.values()]
        self._window.pm.save()
        self._show()

    def _show(self, status: str = "") -> bool:
        """Return whether the dialog is open."""
        if self._dialog is None:
            return False
        self._dialog.show_state(list(self._sources().values()), status)
        return True
