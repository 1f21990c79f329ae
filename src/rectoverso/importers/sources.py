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
from rectoverso.importers.collector import Collector
from rectoverso.importers.document import Document, Folder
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


class Contents(NamedTuple):
    collector: Collector
    without_cards: list[Path]
    unread: list[Path]
    """Both are files found in folders; these are of no kind that was to be read."""


def read_sources(sources: Sequence[Path], kind: Kind | None, progress: Progress | None) -> Contents:
    collector = Collector()
    finder, inputs = Inputs(kind, collector), dict[Path, Input]()
    for source in sources:
        with collector.catching():
            inputs |= {found.path: found for found in finder.of(source)}
    dispatcher = _Dispatcher(kind, collector)
    jobs = dispatcher.prepare(list(inputs.values()))

    def advance(index: int, share: float) -> None:
        if progress:
            progress(int((index + share) * _STEPS_A_FILE), len(jobs) * _STEPS_A_FILE)

    without_cards = []
    for index, (found, read) in enumerate(jobs):
        before, has_failed = len(collector.candidates), True
        with collector.catching():
            read(partial(advance, index))
            has_failed = False
        if len(collector.candidates) == before and found.path not in dispatcher.included:
            if not found.is_named:
                without_cards.append(found.path)
            elif not has_failed:
                hint = "if it is of another kind than was recognised, name that with --from"
                empty = error("no-cards", "this file gave no card", files.span_of(found.path), hint)
                collector.diagnostics.append(empty)
        advance(index, 1)
    return Contents(collector, without_cards, finder.unread)


_Job = Callable[[Callable[[float], None]], None]


def _nothing(advance: Callable[[float], None]) -> None:
    pass


class _Dispatcher:
    def __init__(self, kind: Kind | None, collector: Collector) -> None:
        self.kind = kind
        self.collector = collector
        self._vault = cache(partial(vault.Vault, collector=self.collector))
        self._plugins = cache(lambda folder: Plugins(self._vault(folder)))
        self._book = cache(partial(book.Book, collector=self.collector))
        self._notes: dict[Folder, list[NoteFile]] = {}
        self._without_notes: dict[Path, NoteFile] = {}
        self.included: set[Path] = set()
        """LaTeX files that were read as part of another."""
        self._types = cache(self._note_types)

    def prepare(self, inputs: Sequence[Input]) -> list[tuple[Input, _Job]]:
        """Nothing is read yet, because a vault's notes must all be found first."""
        jobs: list[tuple[Input, _Job]] = []
        latex = {}
        for found in inputs:
            is_latex = not self.kind and found.path.suffix.lower() in SUFFIXES["latex"]
            if not (found.is_named or self._book(found.folder).has_chapter(found.path)):
                jobs.append((found, _nothing))
            elif is_latex or self.kind == "latex":
                latex[found.path] = found
            else:
                with self.collector.catching():
                    jobs.append((found, self._job(found)))
        return [*jobs, *self._courses(latex)]

    def _courses(self, latex: dict[Path, Input]) -> Iterator[tuple[Input, _Job]]:
        if latex:
            from rectoverso.importers.latex.course import Courses

            courses = Courses(self.collector, self.included)
            for path in courses.in_order(list(latex)):
                yield latex[path], partial(courses.read, *latex[path])

    def _job(self, found: Input) -> _Job:
        path, folder, suffix = found.path, found.folder, found.path.suffix.lower()
        if self.kind == "apkg" or (not self.kind and suffix in SUFFIXES["apkg"]):
            from rectoverso.importers.anki import package

            return partial(package.read, path, self.collector)
        if not self.kind and not any(suffix in known for known in SUFFIXES.values()):
            hint = "save it as Markdown or as a table; if it is one, name its kind with --from"
            raise InputError(
                "no-cards", "this is no kind of file to import", files.span_of(path), hint
            )
        if suffix in workbook.SUFFIXES:
            sheets = workbook.sheets(path, folder, self.collector)
            return partial(self._tables, [Delimited(sheet, "\t") for sheet in sheets], found)
        opening = notebook.Notebook if suffix == notebook.SUFFIX else Document
        document = opening(path, folder, self.collector)
        if vault.is_drawing(document):
            return _nothing
        if self.kind == "csv" or (not self.kind and _is_table(document)):
            return partial(self._tables, [Delimited(document)], found)
        if self.kind in (None, "obsidian") and suffix != notebook.SUFFIX:
            notes = NoteFile(
                document, self._plugins(folder), is_sure=bool(self.kind), is_named=found.is_named
            )
            has_proofs = has_hints(document) and not _MYST.search(document.text)
            if self.kind or notes.blocks or notes.raw_cards or has_proofs:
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
                    notes.report_stray_markers()
                return
            if _ABOUT_THE_FOLDER.fullmatch(document.name):
                return
        its_vault, candidates = self._vault(folder), self.collector.candidates
        if type(document) is not Document or not links.is_from_a_vault(document, its_vault):
            chapter.read(document, self._book(folder))
            return
        before = len(candidates)
        chapter.read(links.ResolvedNote(document, its_vault), self._book(folder))
        candidates[before:] = (
            each._replace(deck=its_vault.with_macros(each.deck)) for each in candidates[before:]
        )


def _is_table(document: Document) -> bool:
    suffix = document.path.suffix.lower()
    return suffix in (".csv", ".tsv") or (suffix == ".txt" and Delimited(document).has_tabs())
