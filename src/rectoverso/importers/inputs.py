"""From the paths given to the files that count, each with the vault or the book that it is in."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from rectoverso.core.diagnostic import InputError
from rectoverso.importers.chapters import book, notebook
from rectoverso.importers.collector import Collector
from rectoverso.importers.document import Folder, files_under
from rectoverso.importers.obsidian import vault
from rectoverso.importers.tables import workbook
from rectoverso.workspace import files
from rectoverso.workspace.attachments import IMAGES, SOUNDS

Kind = Literal["obsidian", "myst", "qa", "apkg", "csv", "latex"]

_TEXTS = (".md", ".markdown", ".myst", ".qmd", ".rmd", ".txt")
SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "obsidian": _TEXTS,
    "qa": _TEXTS,
    "myst": (*_TEXTS, notebook.SUFFIX),
    "latex": (".tex", ".ltx"),
    "apkg": (".apkg", ".colpkg"),
    "csv": (".csv", ".tsv", ".txt", *workbook.SUFFIXES),
}
# Sources draw on these, which hold no cards of their own.
_COMPANIONS = (*IMAGES, *SOUNDS, ".sty", ".cls")


class Input(NamedTuple):
    path: Path
    folder: Folder
    is_named: bool
    """Given by its own name, and not found in a folder."""


class Inputs:
    def __init__(self, kind: Kind | None, collector: Collector) -> None:
        self.suffixes = SUFFIXES[kind] if kind else tuple(dict.fromkeys(sum(SUFFIXES.values(), ())))
        self.unread: list[Path] = []
        self._collector = collector
        self._folder, self._top = cache(Folder), cache(_top)

    def of(self, source: Path) -> Iterator[Input]:
        path = files.real(source)
        with files.reporting("unreadable-file", "read this", source):
            path.stat()
        if not path.is_dir():
            yield Input(path, self._folder(*self._top(path.parent, None)), is_named=True)
            return
        found = []
        for file in files_under(path):
            if file.suffix.lower() in self.suffixes or file.is_dir():
                found.append(file)
            elif file.suffix.lower() not in _COMPANIONS and file.name not in book.MARKS:
                self.unread.append(file)
        if not found:
            hint = f"the kinds of file are {' '.join(self.suffixes)}"
            raise InputError(
                "no-cards", "there is nothing to import here", files.span_of(path), hint
            )
        for file in found:
            if files.is_file(file) and files.within(path, file):
                yield Input(file, self._folder(*self._top(file.parent, path)), is_named=False)
            else:
                message = "this is a link that was not followed, or it cannot be read"
                self._collector.leave_out(message, files.span_of(file), "import it by its own name")


def _top(folder: Path, given: Path | None) -> tuple[Path, bool]:
    """The vault or the book that a folder is part of, or else the folder that was given."""
    for above in (folder, *folder.parents):
        if os.path.isdir(above / vault.MARK) or is_book(above):  # noqa: PTH112
            return above, True
    return given or folder, given is not None


def is_book(folder: Path) -> bool:
    return any(files.is_file(folder / name) for name in book.MARKS)
