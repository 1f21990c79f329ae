"""Which files make a project, and the namespace that sets its notes apart from all others."""

import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError
from rectoverso.workspace import files
from rectoverso.workspace.files import Rewrite
from rectoverso.workspace.settings import Settings, read_settings

CONFIG = "rectoverso.toml"
IMPORT_RECORD = "imported.json"
LOCK = "rectoverso.lock"
DEFAULT_FOLDER = "cards"
_SUFFIXES = (".yaml", ".yml")
_MARKS_OF_ANOTHER_TREE = {CONFIG, "pyvenv.cfg"}
_KEY = rb"""(?i)\b(?:%b)["'\s\xc2\xa0]{0,3}:"""
_OUR_KEY = _KEY % b"recto|cloze"
_COMMON_KEY = _KEY % b"front|question"
_ID = _KEY % b"id" + rb"""[ \t"']*([^\s"',}]+)"""


class Project(NamedTuple):
    root: Path
    """The folder of rectoverso.toml, or the one that the first build will put it in."""
    namespace: str | None
    paths: tuple[Path, ...]
    """The files and folders that were asked for."""
    selected: tuple[Path, ...]
    """Their deck files."""
    others: tuple[Path, ...]
    """The rest of the project's deck files, among which ids must be unique too."""
    settings: Settings

    @property
    def is_whole(self) -> bool:
        return not self.others


def find_project(paths: Sequence[str | Path] = ()) -> Project:
    asked = tuple(dict.fromkeys(_located(Path(path)) for path in paths or [DEFAULT_FOLDER]))
    root = _root(asked)
    selected = tuple(dict.fromkeys(file for path in asked for file in _deck_files(path, root)))
    if not selected:
        hint = "a deck file's name ends in .yaml or .yml"
        raise InputError("no-decks", "there is no deck file here", files.span_of(asked[0]), hint)
    known = set(selected)
    rest = () if root in asked else (file for file in _walk(root, root) if file not in known)
    deck_folders = {file.parent for file in selected}
    others = tuple(file for file in rest if _is_a_deck(file, root, deck_folders))
    settings = read_settings(root / CONFIG)
    return Project(root, settings.namespace, asked, selected, others, settings)


def with_namespace(project: Project) -> tuple[Project, dict[Path, Rewrite]]:
    """A project that has none gets a fresh one, with the rewrite that would record it."""
    if project.namespace:
        return project, {}
    path = project.root / CONFIG
    before = files.read_if_present(path)
    if files.decode(CONFIG, before or b"").text != project.settings.text:
        raise files.saved_meanwhile(path)
    namespace, lines = new_namespace()
    return project._replace(namespace=namespace), {path: _appended(before, lines)}


def new_namespace() -> tuple[str, str]:
    """With the lines that record it."""
    namespace = os.urandom(10).hex()
    comment = "# Keep this file with the decks: with another namespace, Anki sees only new notes."
    return namespace, f'{comment}\nnamespace = "{namespace}"\n'


def merging(lock: Path) -> dict[Path, Rewrite]:
    """What makes git keep both sides' lines of a lock, even where they are neighbours."""
    path = lock.with_name(".gitattributes")
    before = files.read_if_present(path)
    is_there = LOCK.encode() in (before or b"")
    return {} if is_there else {path: _appended(before, f"{LOCK} merge=union\n")}


def root_above(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if files.is_file(up / CONFIG)), None)


def root_for(folder: Path) -> Path:
    """The project of a deck folder, also one that has no rectoverso.toml yet."""
    # Building cards/algebra first must not leave cards/analysis out of the project.
    default = files.real(Path(DEFAULT_FOLDER))
    return root_above(folder) or (default if folder.is_relative_to(default) else folder)


def _located(path: Path) -> Path:
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        hint = "name a deck file or a folder, or start one with `rectoverso init`"
        raise InputError("no-decks", "there is no such file or folder", files.span_of(path), hint)
    # A link to a file is not followed here, so that one leading out of the project is seen.
    return files.real(path) if path.is_dir() else files.real(path.parent) / path.name


def _root(paths: Sequence[Path]) -> Path:
    folders = [path if path.is_dir() else path.parent for path in paths]
    roots = list(map(root_above, folders))
    for path, root in zip(paths, roots, strict=True):
        if root != roots[0]:
            raise _two_projects(path)
    return roots[0] or root_for(Path(os.path.commonpath(folders)))


def _deck_files(path: Path, root: Path) -> list[Path]:
    return _walk(path, root, is_asked_for=True) if path.is_dir() else [path]


def _walk(top: Path, root: Path, is_asked_for: bool = False) -> list[Path]:
    """In what was asked for, no folder is passed over in silence: its cards would seem removed."""

    def fail(failure: OSError) -> None:
        if is_asked_for:
            with files.reporting("unreadable-file", "read this folder", Path(failure.filename)):
                raise failure

    found: list[Path] = []
    visited = set()
    for name, folders, names in os.walk(top, onerror=fail, followlinks=is_asked_for):
        folder = files.real(Path(name))
        if not folder.is_relative_to(root):
            message = "this link leads outside the project"
            raise InputError("outside-project", message, files.span_of(Path(name)))
        is_foreign = folder not in (top, root) and not _MARKS_OF_ANOTHER_TREE.isdisjoint(names)
        if is_foreign and is_asked_for and CONFIG in names:
            raise _two_projects(folder)
        if is_foreign or folder in visited:
            folders.clear()
            continue
        visited.add(folder)
        folders[:] = [f for f in folders if not f.startswith(".") and f != "node_modules"]
        found += [folder / n for n in names if n.lower().endswith(_SUFFIXES) and n[0] != "."]
    return sorted(found, key=natural_order)


def natural_order(path: Path) -> tuple[list[str], Path]:
    """Chapter 2 comes before chapter 10, whatever the system and the locale."""
    parts = (unicodedata.normalize("NFKD", part).casefold() for part in path.with_suffix("").parts)
    return [re.sub("[0-9]+", lambda n: n[0].zfill(12), part) for part in parts], path


def _is_a_deck(path: Path, root: Path, deck_folders: set[Path]) -> bool:
    """A project's folder may hold other YAML, such as a website's settings or its FAQ."""
    with suppress(InputError):
        data = files.read_bytes(path).replace(b"\0", b"")
        if re.search(_OUR_KEY, data):
            return True
        if not re.search(_COMMON_KEY, data):
            return False
        if path.parent in deck_folders or DEFAULT_FOLDER in path.parts[len(root.parts) - 1 :]:
            return True
        # Away from the other decks, such a file is one if it has cards that may have been built.
        lock = files.read_if_present(root / LOCK, limits.UNPACKED_BYTES)
        return any(lock is None or b'["%b"' % id in lock for id in re.findall(_ID, data))
    return True


def _appended(before: bytes | None, lines: str) -> Rewrite:
    start = before or b""
    if start and not start.endswith(b"\n"):
        lines = f"\n{lines}"
    return Rewrite(before, start + lines.replace("\n", "\r\n" if b"\r" in start else "\n").encode())


def _two_projects(path: Path) -> InputError:
    hint = f"a project is the folder of a {CONFIG}: give one project at a time"
    return InputError("two-projects", "this belongs to another project", files.span_of(path), hint)
