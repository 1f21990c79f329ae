"""Anki on this machine, and the handing of packages to its add-on.

rectoverso_addon/window/inbox.py is the other side, and describes the exchange.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError
from rectoverso.workspace import files

_FLATPAK = "net.ankiweb.Anki"
_ADDON = Path("addons21", "rectoverso")
_INBOX = "rectoverso-inbox"
# In seconds: for an open Anki to notice, for a closed one to start, and for the update.
_TO_NOTICE, _TO_START, _TO_FINISH = 1.5, 60, 300


class Answer(NamedTuple):
    ok: bool
    profile: str
    text: str


def data_folder() -> Path:
    """Where Anki keeps its profiles and add-ons, or would."""
    if chosen := os.environ.get("ANKI_BASE"):
        return Path(chosen)
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "Anki2")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Anki2"
    usual = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "Anki2")
    flatpak = Path.home() / ".var/app" / _FLATPAK / "data/Anki2"
    return max((usual, flatpak), key=lambda folder: (has_addon(folder), has_anki(folder)))


def has_anki(folder: Path) -> bool:
    return files.is_file(folder / "prefs21.db")


def has_addon(folder: Path) -> bool:
    """Installed, and not switched off."""
    with suppress(OSError, ValueError):
        if json.loads((folder / _ADDON / "meta.json").read_bytes()).get("disabled"):
            return False
    return files.is_file(folder / _ADDON / "__init__.py")


def hand_over(folder: Path, packages: Sequence[Path], say: Callable[[str], None]) -> Answer:
    """Starts Anki if it is closed. However this ends, it leaves no request behind."""
    inbox = folder / _INBOX
    with files.reporting("unwritable-file", "write into this folder", inbox):
        inbox.mkdir(exist_ok=True)
        temporary = Path(tempfile.mkdtemp(dir=inbox))
        asked, taken = temporary.with_suffix(".asked"), temporary.with_suffix(".taken")
        try:
            # Copies, since Anki in a sandbox may see no other folder.
            for number, package in enumerate(packages):
                shutil.copyfile(package, temporary / f"{number}.apkg")
            temporary.rename(asked)
            if not _wait(taken, _TO_NOTICE):
                say("Starting Anki…" if _start(folder) else "Waiting for you to open Anki…")
                hint = "open your profile in it; after installing the add-on, restart it"
                _expect(taken, _TO_START, "Anki did not answer", hint)
            outcome = taken / "outcome.json"
            if not _wait(outcome, 5):
                say("Waiting for Anki, which is busy or has a dialog open…")
                _expect(outcome, _TO_FINISH, "Anki did not finish", "close its dialogs")
            return Answer(**json.loads(outcome.read_bytes()))
        finally:
            for path in (temporary, asked, taken):
                shutil.rmtree(path, ignore_errors=True)


def _wait(path: Path, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return path.exists()


def _expect(path: Path, seconds: float, message: str, hint: str) -> None:
    if not _wait(path, seconds):
        raise InputError("no-anki", message, files.span_of(data_folder()), hint)


def _start(folder: Path) -> bool:
    """An Anki that is already open only comes to the front."""
    if _FLATPAK in folder.parts:
        command = ["flatpak", "run", _FLATPAK]
    elif program := shutil.which("anki"):
        command = [program]
    elif sys.platform == "darwin":
        command = ["open", "-a", "Anki"]
    elif sys.platform == "win32":
        command = [str(Path(os.environ["LOCALAPPDATA"], "Programs", "Anki", "anki.exe"))]
    else:
        return False
    quiet = subprocess.DEVNULL
    try:
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError:
        return False
    return True
