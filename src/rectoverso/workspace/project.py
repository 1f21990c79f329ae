"""Which files make a project, and the namespace that sets its notes apart from all others."""

import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError
from rectoverso.workspace import files
from rectoverso.workspace.settings import Settings, read_settings

CONFIG = "rectoverso.toml"
DEFAULT_FOLDER = "cards"
_SUFFIXES = (".yaml", ".yml")
_MARKS_OF_ANOTHER_TREE = {CONFIG, "pyvenv.cfg"}
_QUESTION_KEY = re.compile(rb"""(?i)\b(?:recto|front|question|cloze)["'\s\xc2\xa0]{0,3}:""")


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
    others = tuple(filter(_looks_like_a_deck, rest))
    settings = _settings(root / CONFIG)
    return Project(root, settings.namespace, asked, selected, others, settings)


def new_config() -> tuple[str, bytes]:
    """A fresh namespace, and the file that records it."""
    namespace = os.urandom(10).hex()
    comment = "# Keep this file with the decks: with another namespace, Anki sees only new notes."
    return namespace, f'{comment}\nnamespace = "{namespace}"\n'.encode()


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
    return sorted(found, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str], Path]:
    """Chapter 2 comes before chapter 10, whatever the system and the locale."""
    parts = (unicodedata.normalize("NFKD", part).casefold() for part in path.with_suffix("").parts)
    return [re.sub("[0-9]+", lambda n: n[0].zfill(12), part) for part in parts], path


def _looks_like_a_deck(path: Path) -> bool:
    """A project's folder may hold other YAML, such as a website's settings."""
    with suppress(InputError):
        return _QUESTION_KEY.search(files.read_bytes(path).replace(b"\0", b"")) is not None
    return True


def _settings(config: Path) -> Settings:
    settings = read_settings(config)
    if settings.file and not settings.namespace:
        hint = 'restore the line namespace = "…" from version control'
        raise InputError("bad-config", "this file gives no namespace", files.span_of(config), hint)
    return settings


def _two_projects(path: Path) -> InputError:
    hint = f"a project is the folder of a {CONFIG}: give one project at a time"
    return InputError("two-projects", "this belongs to another project", files.span_of(path), hint)
