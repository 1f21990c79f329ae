"""From the paths given to cards: which files count, what kind each is, and who reads it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from rectoverso.core.diagnostic import InputError
from rectoverso.driver.scheduler import Progress
from rectoverso.importers import qa, table
from rectoverso.importers.chapters import book, notebook
from rectoverso.importers.document import Document, Folder, files_under
from rectoverso.importers.harvest import Harvest
from rectoverso.importers.obsidian import vault
from rectoverso.importers.obsidian.blocks import has_notes
from rectoverso.importers.obsidian.derivations import has_hints
from rectoverso.importers.obsidian.notes import NoteFile
from rectoverso.importers.obsidian.notetypes import NoteTypes
from rectoverso.workspace import files

Kind = Literal["obsidian", "myst", "qa", "apkg", "csv"]

_TEXTS = (".md", ".markdown", ".myst", ".qmd", ".rmd", ".txt")
_SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "obsidian": _TEXTS,
    "qa": _TEXTS,
    "myst": (*_TEXTS, notebook.SUFFIX),
    "apkg": (".apkg", ".colpkg"),
    "csv": (".csv", ".tsv", ".txt"),
}
_MYST = re.compile(r"^(?:```+|:::+)\{[\w:-]+\}|^jupytext:", re.MULTILINE)
_ABOUT_THE_FOLDER = re.compile(
    r"(?i)readme|licen[sc]e|changelog|contributing|code.of.conduct|requirements.*"
)
_STEPS_A_FILE = 100


class _Input(NamedTuple):
    path: Path
    folder: Folder
    is_named: bool
    """Given by its own name, and not found in a folder."""


def gather(
    sources: Sequence[Path], kind: Kind | None, progress: Progress | None
) -> tuple[Harvest, list[Path]]:
    """What the sources hold, and the files found in folders that gave no card."""
    gatherer = _Gatherer(kind)
    inputs = {found.path: found for source in sources for found in gatherer.inputs(source)}
    readings = gatherer.prepare(list(inputs.values()))
    harvest, barren = gatherer.harvest, []
    for index, (found, read) in enumerate(readings):

        def advance(share: float, index: int = index) -> None:
            if progress:
                progress(int((index + share) * _STEPS_A_FILE), len(readings) * _STEPS_A_FILE)

        before = len(harvest.finds)
        with gatherer.reporting():
            read(advance)
            if len(harvest.finds) == before and found.is_named:
                hint = "if it is of another kind than was recognised, name that with --from"
                raise InputError(
                    "no-cards", "this file gave no card", files.span_of(found.path), hint
                )
        barren += [found.path] * (len(harvest.finds) == before and not found.is_named)
        advance(1)
    return harvest, barren


_Reading = Callable[[Callable[[float], None]], None]


class _Gatherer:
    def __init__(self, kind: Kind | None) -> None:
        self.kind = kind
        self.harvest = Harvest()
        self._folder, self._top = cache(Folder), cache(_top)
        self._vault = cache(partial(vault.Vault, harvest=self.harvest))
        self._book = cache(partial(book.Book, harvest=self.harvest))
        self._notes: dict[Folder, list[NoteFile]] = {}
        self._types = cache(self._note_types)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """One bad file does not keep the others out."""
        try:
            yield
        except InputError as failure:
            self.harvest.diagnostics.append(failure.diagnostic)

    def inputs(self, source: Path) -> Iterator[_Input]:
        path = files.real(source)
        with self.reporting():
            with files.reporting("unreadable-file", "read this", source):
                path.stat()
            if not path.is_dir():
                yield _Input(path, self._folder_of(path, None), is_named=True)
                return
            suffixes = _SUFFIXES[self.kind] if self.kind else sum(_SUFFIXES.values(), ())
            found = [
                file
                for file in files_under(path)
                if file.suffix.lower() in suffixes or file.is_dir()
            ]
            if not found:
                hint = f"the kinds of file are {' '.join(dict.fromkeys(suffixes))}"
                raise InputError(
                    "no-cards", "there is nothing to import here", files.span_of(path), hint
                )
            for file in found:
                if files.is_file(file) and files.within(path, file):
                    yield _Input(file, self._folder_of(file, path), is_named=False)
                else:
                    message = "this is a link that was not followed, or it cannot be read"
                    self.harvest.leave_out(
                        message, files.span_of(file), "import it by its own name"
                    )

    def prepare(self, inputs: Sequence[_Input]) -> list[tuple[_Input, _Reading]]:
        """Nothing is read yet, because a vault's notes must all be found first."""
        readings = []
        for found in inputs:
            with self.reporting():
                readings.append((found, self._reading(found)))
        return readings

    def _folder_of(self, file: Path, given: Path | None) -> Folder:
        return self._folder(*self._top(file.parent, given))

    def _reading(self, found: _Input) -> _Reading:
        path, folder, suffix = found.path, found.folder, found.path.suffix.lower()
        if self.kind == "apkg" or (not self.kind and suffix in _SUFFIXES["apkg"]):
            from rectoverso.importers.anki import package

            return partial(package.read, path, self.harvest)
        if not self.kind and not any(suffix in known for known in _SUFFIXES.values()):
            hint = "name its kind with --from; save a spreadsheet as CSV first"
            raise InputError(
                "no-cards", "this is no kind of file to import", files.span_of(path), hint
            )
        opening = notebook.Notebook if suffix == notebook.SUFFIX else Document
        document = opening(path, folder, self.harvest)
        kind = self.kind or self._recognise(document)
        if kind == "obsidian":
            note_file = NoteFile(document, self._vault(folder))
            self._notes.setdefault(folder, []).append(note_file)
            return lambda _: note_file.read(self._types(folder))
        if kind == "qa":
            return lambda _: qa.read(document)
        if kind == "csv":
            return lambda _: self._table(document, found.is_named)
        return lambda _: self._chapter(document, found.is_named)

    def _recognise(self, document: Document) -> Kind:
        suffix = document.path.suffix.lower()
        if suffix in (".csv", ".tsv") or (suffix == ".txt" and table.is_export(document)):
            return "csv"
        syntax = self._vault(document.folder).syntax(document)
        if has_notes(document, syntax) or (has_hints(document) and not _MYST.search(document.text)):
            return "obsidian"
        return "qa" if qa.is_deck(document) else "myst"

    def _note_types(self, folder: Folder) -> NoteTypes:
        blocks = [block for file in self._notes[folder] for block in file.blocks]
        return NoteTypes(self._vault(folder).fields, blocks)

    def _table(self, document: Document, is_named: bool) -> None:
        """Among a book's or a vault's files, a table is data unless it says that it has cards."""
        is_among_texts = document.folder in self._notes or _is_book(document.folder.path)
        if self.kind or is_named or not is_among_texts or table.names_its_columns(document):
            table.read(document)

    def _chapter(self, document: Document, is_named: bool) -> None:
        from rectoverso.importers.chapters import chapter

        folder = document.folder
        if not (self.kind or is_named or _MYST.search(document.text)):
            if folder in self._notes or self._vault(folder).has_settings:
                # A vault's author has chosen what to make cards of, but may have mistyped a note.
                NoteFile(document, self._vault(folder)).report_strays()
                return
            if _ABOUT_THE_FOLDER.fullmatch(document.name):
                return
        chapter.read(document, self._book(folder))


def _top(folder: Path, given: Path | None) -> tuple[Path, bool]:
    """The vault or the book that a folder is part of, or else the folder that was given."""
    for above in (folder, *folder.parents):
        if os.path.isdir(above / vault.MARK) or _is_book(above):  # noqa: PTH112
            return above, True
    return given or folder, given is not None


def _is_book(folder: Path) -> bool:
    return any(files.is_file(folder / name) for name in book.MARKS)
