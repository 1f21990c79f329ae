"""What the chapters of a book share: its title, its language and its macros."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError
from rectoverso.deckfile.settings import read_settings
from rectoverso.importers import language, macros
from rectoverso.importers.collector import Collector
from rectoverso.importers.document import Document, Folder, read_text
from rectoverso.importers.settings import mapping, string
from rectoverso.workspace import files

if TYPE_CHECKING:
    from rectoverso.importers.chapters.references import Target

_PANDOC_MARKS = ("_quarto.yml", "_quarto.yaml", "_bookdown.yml", "_output.yml")
MARKS = ("_config.yml", "myst.yml", *_PANDOC_MARKS)

INCLUDE = re.compile(r"""\{\{<\s*+include\s++["']?([^<>"']+?)["']?\s*+>\}\}""")
_HEADERS = re.compile(
    r"include-(?:in-header|before(?:-body)?)|header-includes|in_header|before_body"
)
_PANDOC_CHAPTERS = (".qmd", ".rmd", ".md", ".ipynb")


class Book:
    def __init__(self, folder: Folder, collector: Collector) -> None:
        self._folder, self._collector = folder, collector
        self._is_pandoc = any(folder.holds(folder.path / name) for name in _PANDOC_MARKS)
        settings: dict[str, Any] = {}
        for path in filter(folder.holds, (folder.path / name for name in MARKS)):
            with collector.catching("warning"):
                settings |= read_settings(read_text(path))
        if self._is_pandoc and folder.holds(index := folder.path / "index.Rmd"):
            with collector.catching("warning"):
                settings = Document(index, folder, collector).settings | settings
        self._settings = settings
        sphinx = mapping(settings, "sphinx", "config")
        titles = (string(settings, *path, "title") for path in ((), ("book",), ("project",)))
        self.title = next(filter(None, titles), "")
        languages = (
            string(sphinx, "language"),
            string(settings, "language"),
            string(settings, "lang"),
        )
        self.lang = next(filter(None, map(language.code, languages)), "")
        self.substitutions = substitutions(mapping(settings, "parse") | sphinx)
        self._declared = mapping(settings, "project", "math")
        for name in filter(re.compile(r"mathjax\d?_config").fullmatch, sphinx):
            self._declared |= mapping(sphinx, name, "TeX", "Macros")
            self._declared |= mapping(sphinx, name, "tex", "macros")

    @cached_property
    def definitions(self) -> macros.Definitions:
        found = self.in_headers(self._settings, self._folder.path)
        if "book" not in self._settings:
            # bookdown joins its chapters into one, so each may use the macros of those before it.
            for path in self.chapters:
                found |= macros.in_text(self._text(path))
        return found | macros.in_settings(self._declared)

    @cached_property
    def chapters(self) -> list[Path]:
        """Those that Quarto or bookdown is told to render, with the files that they include."""
        book = mapping(self._settings, "book")
        listed = [book.get("chapters"), book.get("appendices"), self._settings.get("rmd_files")]
        paths = [self._folder.path / name for name in _all_strings(listed)]
        if self._is_pandoc and not paths and self._folder.holds(self._folder.path / "index.Rmd"):
            pattern = "**/*.Rmd" if "rmd_subdir" in self._settings else "*.Rmd"
            paths = sorted(self._folder.path.glob(pattern))
        chapters = list(dict.fromkeys(map(files.real, filter(self._folder.holds, paths))))
        for chapter in chapters:
            chapters += (
                p for p in self.included(self._text(chapter), chapter) if p not in chapters
            )
        return chapters

    @cached_property
    def targets(self) -> dict[str, "Target"]:
        """Of all its chapters, which are read for this only if a reference leaves its own."""
        from rectoverso.importers.chapters.markdown import parse_document
        from rectoverso.importers.chapters.references import targets_in

        targets: dict[str, Target] = {}
        for path in self.chapters:
            with suppress(InputError):
                targets |= targets_in(parse_document(Document(path, self._folder, Collector())))
        return targets

    def has_chapter(self, path: Path) -> bool:
        """Such a book's folder also holds old drafts, and what was rendered from it."""
        if not self._is_pandoc or path.suffix.lower() not in (*_PANDOC_CHAPTERS, ".tex"):
            return True
        return path in self.chapters if self.chapters else path.suffix.lower() in _PANDOC_CHAPTERS

    def included(self, text: str, path: Path) -> list[Path]:
        names = (found[1] for found in INCLUDE.finditer(text))
        paths = (top / n.lstrip("/") for n in names for top in (path.parent, self._folder.path))
        return list(dict.fromkeys(map(files.real, filter(self._folder.holds, paths))))

    def in_files(self, paths: list[Path]) -> macros.Definitions:
        return {name: tex for p in paths for name, tex in macros.in_text(self._text(p)).items()}

    def in_headers(self, settings: dict[str, Any], base: Path) -> macros.Definitions:
        """What is put at the top of each page. That of HTML wins, being meant for MathJax."""
        found: macros.Definitions = {}
        for _, written in sorted(_headers(settings, False), key=lambda header: header[0]):
            is_file = self._folder.holds(base / written)
            found |= self.in_files([base / written]) if is_file else macros.in_text(written)
        return found

    def _text(self, path: Path) -> str:
        with self._collector.catching("warning"):
            return read_text(path, limits.PREAMBLE_BYTES).text
        return ""


def substitutions(settings: dict[str, Any]) -> dict[str, str]:
    given = mapping(settings, "myst_substitutions") | mapping(settings, "substitutions")
    given |= mapping(settings, "myst", "substitutions")
    return {name: string(given, name)[:1000] for name in given}


def _headers(settings: dict[str, Any], is_html: bool) -> Iterator[tuple[bool, str]]:
    for key, value in settings.items():
        if _HEADERS.fullmatch(key):
            yield from ((is_html, written) for written in _all_strings(value))
        elif isinstance(value, dict):
            yield from _headers(value, is_html or bool(re.search("html|gitbook|bs4", key)))


def _all_strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _all_strings(item)
