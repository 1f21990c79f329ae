"""The add-on's place in Anki: the opening of packages, a menu, and the hooks."""

from contextlib import suppress
from pathlib import Path

import aqt
from aqt import gui_hooks
from aqt.import_export import importing
from aqt.main import AnkiQt
from aqt.qt import qconnect
from aqt.utils import getFile

from ..package import is_package
from .follower import Follower
from .inbox import Inbox
from .updater import Updater


def install() -> None:
    window = aqt.mw
    updater = Updater(window)
    follower, inbox = Follower(updater), Inbox(updater)
    _add_menu(window, updater, follower)
    gui_hooks.profile_did_open.append(follower.check_quietly)
    gui_hooks.profile_did_open.append(inbox.look)
    # Anki promises no such interface. Should it change, the menu still opens packages.
    with suppress(AttributeError, ValueError, TypeError):
        _receive_opened_packages(updater)


def _receive_opened_packages(updater: Updater) -> None:
    class Importer(importing.ApkgImporter):
        @staticmethod
        def do_import(mw: AnkiQt, path: str) -> None:
            if is_package(Path(path)):
                updater.open(Path(path))
            else:
                importing.ApkgImporter.do_import(mw, path)

    importing.IMPORTERS.insert(importing.IMPORTERS.index(importing.ApkgImporter), Importer)


def _add_menu(window: AnkiQt, updater: Updater, follower: Follower) -> None:
    def choose_package() -> None:
        if path := getFile(window, "Rectoverso", None, "Anki (*.apkg)", key="import"):
            updater.open(Path(str(path)))

    menu = window.form.menuTools.addMenu("Rectoverso")
    assert menu
    commands = {"open": choose_package, "follow": follower.manage, "check": follower.check}
    for key, command in commands.items():
        action = menu.addAction(updater.words(key))
        assert action
        action.setMenuRole(action.MenuRole.NoRole)  # macOS would move some by their words
        qconnect(action.triggered, lambda _, command=command: command())
