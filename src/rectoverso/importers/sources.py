"""What kind of source each file is, and who reads it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rectoverso.core.diagnostic import InputError, error
from rectoverso.driver.scheduler import Progress
from rectoverso.importers import qa
from rectoverso.importers.chapters import book, notebook
from rectoverso.importers.document import Document, Folder
from rectoverso.importers.harvest import Harvest
from rectoverso.importers.inputs import SUFFIXES, Input, Inputs, Kind, is_book
from rectoverso.importers.obsidian import links, vault
from rectoverso.importers.obsidian.derivations import has_hints
from rectoverso.importers.obsidian.notes import NoteFile, Plugins
from rectoverso.importers.obsidian.notetypes import NoteTypes
from rectoverso.importers.tables import cards, workbook
from rectoverso.importers.tables.delimited import Delimited
from rectoverso.workspace import files

_MYST = re.compile(r"^(?:```+|:::+)\{[\w:-]+\}|^jupytext:", re.MULTILINE)
_ABOUT_THE_FOLDER = re.compile(
    r"(?i)readme|licen[sc]e|changelog|contributing|code.of.conduct|requirements.*"
)
_STEPS_A_FILE = 100


class Gathered(NamedTuple):
    harvest: Harvest
    without_cards: list[Path]
    unread: list[Path]
    """Both are files found in folders; these are of no kind that was to be read."""


def gather(sources: Sequence[Path], kind: Kind | None, progress: Progress | None) -> Gathered:
    harvest = Harvest()
    finder, inputs = Inputs(kind, harvest), dict[Path, Input]()
    for source in sources:
        with harvest.reporting():
            inputs |= {found.path: found for found in finder.of(source)}
    gatherer = _Gatherer(kind, harvest)
    readings = gatherer.prepare(list(inputs.values()))

    def advance(index: int, share: float) -> None:
        if progress:
            progress(int((index + share) * _STEPS_A_FILE), len(readings) * _STEPS_A_FILE)

    without_cards = []
    for index, (found, read) in enumerate(readings):
        before, has_failed = len(harvest.finds), True
        with harvest.reporting():
            read(partial(advance, index))
            has_failed = False
        if len(harvest.finds) == before and found.path not in gatherer.drawn_on:
            if not found.is_named:
                without_cards.append(found.path)
            elif not has_failed:
                hint = "if it is of another kind than was recognised, name that with --from"
                span = files.span_of(found.path)
                harvest.diagnostics.append(error("no-cards", "this file gave no card", span, hint))
        advance(index, 1)
    return Gathered(harvest, without_cards, finder.unread)


_Reading = Callable[[Callable[[float], None]], None]


def _nothing(advance: Callable[[float], None]) -> None:
    pass


class _Gatherer:
    def __init__(self, kind: Kind | None, harvest: Harvest) -> None:
        self.kind = kind
        self.harvest = harvest
        self._vault = cache(partial(vault.Vault, harvest=self.harvest))
        self._plugins = cache(lambda folder: Plugins(self._vault(folder)))
        self._book = cache(partial(book.Book, harvest=self.harvest))
        self._notes: dict[Folder, list[NoteFile]] = {}
        self._without_notes: dict[Path, NoteFile] = {}
        self.drawn_on: set[Path] = set()
        """LaTeX files that were read as part of another."""
        self._types = cache(self._note_types)

    def prepare(self, inputs: Sequence[Input]) -> list[tuple[Input, _Reading]]:
        """Nothing is read yet, because a vault's notes must all be found first."""
        readings: list[tuple[Input, _Reading]] = []
        latex = {}
        for found in inputs:
            is_latex = not self.kind and found.path.suffix.lower() in SUFFIXES["latex"]
            if not (found.is_named or self._book(found.folder).has_chapter(found.path)):
                readings.append((found, _nothing))
            elif is_latex or self.kind == "latex":
                latex[found.path] = found
            else:
                with self.harvest.reporting():
                    readings.append((found, self._reading(found)))
        return [*readings, *self._courses(latex)]

    def _courses(self, latex: dict[Path, Input]) -> Iterator[tuple[Input, _Reading]]:
        if latex:
            from rectoverso.importers.latex.course import Courses

            courses = Courses(self.harvest, self.drawn_on)
            for path in courses.in_order(list(latex)):
                yield latex[path], partial(courses.read, *latex[path])

    def _reading(self, found: Input) -> _Reading:
        path, folder, suffix = found.path, found.folder, found.path.suffix.lower()
        if self.kind == "apkg" or (not self.kind and suffix in SUFFIXES["apkg"]):
            from rectoverso.importers.anki import package

            return partial(package.read, path, self.harvest)
        if not self.kind and not any(suffix in known for known in SUFFIXES.values()):
            hint = "save it as Markdown or as a table; if it is one, name its kind with --from"
            raise InputError(
                "no-cards", "this is no kind of file to import", files.span_of(path), hint
            )
        if suffix in workbook.SUFFIXES:
            sheets = workbook.sheets(path, folder, self.harvest)
            return partial(self._tables, [Delimited(sheet, "\t") for sheet in sheets], found)
        opening = notebook.Notebook if suffix == notebook.SUFFIX else Document
        document = opening(path, folder, self.harvest)
        if vault.is_drawing(document):
            return _nothing
        if self.kind == "csv" or (not self.kind and _is_table(document)):
            return partial(self._tables, [Delimited(document)], found)
        if self.kind in (None, "obsidian") and suffix != notebook.SUFFIX:
            notes = NoteFile(
                document, self._plugins(folder), is_sure=bool(self.kind), is_named=found.is_named
            )
            has_proofs = has_hints(document) and not _MYST.search(document.text)
            if self.kind or notes.blocks or notes.marked or has_proofs:
                self._notes.setdefault(folder, []).append(notes)
                return lambda _: notes.read(self._types(folder))
            self._without_notes[path] = notes
        if self.kind == "qa" or (not self.kind and qa.is_deck(document)):
            return lambda _: qa.read(document)
        return lambda _: self._chapter(document, found.is_named)

    def _note_types(self, folder: Folder) -> NoteTypes:
        blocks = [block for file in self._notes[folder] for block in file.blocks]
        return NoteTypes(self._vault(folder).fields, blocks)

    def _tables(self, tables: Sequence[Delimited], found: Input, _: object) -> None:
        """Among a book's or a vault's files, a table is data unless it says that it has cards."""
        is_among_texts = (
            found.folder in self._notes
            or self._vault(found.folder).is_marked
            or is_book(found.folder.path)
        )
        for table in tables:
            if self.kind or found.is_named or not is_among_texts or table.names_its_columns():
                cards.read(table)

    def _chapter(self, document: Document, is_named: bool) -> None:
        from rectoverso.importers.chapters import chapter

        folder = document.folder
        if not (self.kind or is_named or _MYST.search(document.text)):
            if folder in self._notes or self._vault(folder).has_settings:
                # A vault's author has chosen what to make cards of, but may have mistyped a note.
                if notes := self._without_notes.get(document.path):
                    notes.report_strays()
                return
            if _ABOUT_THE_FOLDER.fullmatch(document.name):
                return
        home, finds = self._vault(folder), self.harvest.finds
        if type(document) is not Document or not links.is_from_a_vault(document, home):
            chapter.read(document, self._book(folder))
            return
        before = len(finds)
        chapter.read(links.Prose(document, home), self._book(folder))
        finds[before:] = (
            find._replace(deck=home.with_macros(find.deck)) for find in finds[before:]
        )


def _is_table(document: Document) -> bool:
    suffix = document.path.suffix.lower()
    return suffix in (".csv", ".tsv") or (suffix == ".txt" and Delimited(document).has_tabs())
