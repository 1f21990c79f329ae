"""The catalogue of a project that is being edited, for the pages that wait on it."""

import threading
from collections.abc import Sequence
from pathlib import Path

from rectoverso.core.diagnostic import Diagnostic
from rectoverso.driver.compilation import Compilation, Driver
from rectoverso.driver.scheduler import Progress
from rectoverso.preview.catalogue import Catalogue
from rectoverso.workspace.project import Project, find_project


class Watcher:
    def __init__(self, paths: Sequence[Path], progress: Progress | None = None) -> None:
        self._paths = paths
        self._driver = Driver(find_project(paths), "check", progress)
        self._news = threading.Condition()
        self.catalogue = Catalogue().updated(self._driver.latest)

    @property
    def project(self) -> Project:
        return self._driver.latest.project

    def follow(self, stop: threading.Event) -> None:
        for news in self._driver.follow(self._paths, stop):
            self._publish(news)

    def refresh(self) -> None:
        if news := self._driver.refresh(self._paths):
            self._publish(news)

    def after(self, revision: int, seconds: float) -> Catalogue:
        """The catalogue, as soon as it is newer than `revision` or the time is up."""
        with self._news:
            self._news.wait_for(lambda: self.catalogue.revision > revision, seconds)
            return self.catalogue

    def _publish(self, news: Compilation | Diagnostic) -> None:
        known = self.catalogue
        catalogue = known.failed(news) if isinstance(news, Diagnostic) else known.updated(news)
        with self._news:
            self.catalogue = catalogue
            self._news.notify_all()
