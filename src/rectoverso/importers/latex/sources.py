"""The files of a course. A token's place is its offset in all the files read, put end to end."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError, Span
from rectoverso.core.source import Source
from rectoverso.importers.document import Folder, read_text
from rectoverso.workspace import files

SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".def", ".clo")
"""No other file is ever read as TeX."""

_LARGEST = 8 * 2**20
_PROJECT_MARKS = (".git", "rectoverso.toml", "latexmkrc", ".latexmkrc")
_FARTHEST_MAIN_FILE = 3
_COMMENT = re.compile(r"(?<!\\)%.*")
_DOCUMENT = re.compile(r"\\documentclass|\\(?:begin|end)\s*\{document\}")
_CLASS = re.compile(r"\\documentclass\s*+(?:\[[^\]]*+\])?\s*+\{([^{}]*+)\}")
_ROOT = re.compile(r"(?im)^%\s*!\s*TeX\s+root\s*=\s*(.*\S)")


class File(NamedTuple):
    path: Path
    source: Source
    origin: int
    code: str
    """Its text without comments, for what can be told before it is expanded."""

    @property
    def is_document(self) -> bool:
        return bool(_DOCUMENT.search(self.code))

    @property
    def document_class(self) -> str:
        found = _CLASS.search(self.code)
        return found[1] if found else ""

    @property
    def is_slides(self) -> bool:
        return "\\begin{frame}" in self.code or self.document_class == "beamer"

    def inputs(self, path: Path) -> bool:
        name = re.escape(path.stem)
        call = r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{[^{}]*\})\s*\{?[^{}\n]*?"
        return bool(re.search(rf"{call}(?<![\w-]){name}(?:\.tex)?[}}\s]", self.code))


class SourceMap:
    def __init__(self) -> None:
        self._files: list[File] = []
        self.open = cache(self._open)
        self._documents_in = cache(self._find_documents)
        self._folder = cache(Folder)

    def file_at(self, place: int) -> File:
        return self._files[bisect_right(self._files, place, key=lambda file: file.origin) - 1]

    def span(self, place: int) -> Span:
        """The rest of the line, from that place on."""
        file = self.file_at(place)
        start = place - file.origin
        return file.source.span(start, file.source.line_end(start))

    def project(self, path: Path, folder: Folder) -> Folder:
        """What a file may draw on: its repository, or the folder of a document that inputs it."""
        for above in _above(folder.path):
            if any((above / mark).exists() for mark in _PROJECT_MARKS):
                return self._folder(above, True)
        for above in list(_above(folder.path))[1 : 1 + _FARTHEST_MAIN_FILE]:
            if any(main.inputs(path) for main in self._documents_in(above)):
                return self._folder(above, True)
        return folder

    def main_file(self, part: File, project: Folder) -> File | None:
        """The document whose preamble serves a file that has none."""
        if declared := _ROOT.search(part.source.text[:2000]):
            path = part.path.parent / declared[1]
            if path.suffix.lower() in SUFFIXES and project.holds(path):
                return self.open(files.real(path))
        folders = (above for above in part.path.parents if above.is_relative_to(project.path))
        near = [main for above in folders for main in self._documents_in(above)]
        including = (main for main in near if main.inputs(part.path))
        return next(including, min(near, key=_remoteness, default=None))

    def _open(self, path: Path) -> File:
        source = read_text(path, _LARGEST)
        last = self._files[-1] if self._files else None
        origin = last.origin + len(last.source.text) + 1 if last else 0
        self._files.append(File(path, source, origin, _COMMENT.sub("", source.text)))
        return self._files[-1]

    def _find_documents(self, folder: Path) -> list[File]:
        found = []
        for path in sorted(folder.glob("*.tex")):
            try:
                if files.is_file(path) and files.within(folder, path):
                    found.append(self.open(files.real(path)))
            except InputError:
                continue  # It is reported if it is ever read for its own sake.
        return sorted((file for file in found if file.is_document), key=precedence)


def precedence(file: File) -> tuple[bool, bool, int, bool, int]:
    """A book comes before its chapters, its variants and its slides, which then add nothing."""
    is_book = re.search("book|report|reprt|memoir", file.document_class)
    depth = len(file.path.parts)
    return not file.is_document, file.is_slides, depth, not is_book, len(file.path.name)


def _remoteness(main: File) -> tuple[bool, int]:
    return "\\begin{document}" not in main.code, -len(main.path.parts)


def _above(folder: Path) -> Iterator[Path]:
    """A home folder is nobody's project, even if it is kept in git."""
    for above in (folder, *folder.parents):
        if Path.home().is_relative_to(above):
            return
        yield above
