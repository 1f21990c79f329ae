"""A LaTeX document, with all that it inputs, as a deck of drafts for each chapter."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rectoverso.core import limits
from rectoverso.core.diagnostic import InputError
from rectoverso.core.model import Card
from rectoverso.importers.chapters import output, sentences
from rectoverso.importers.chapters.blocks import Block
from rectoverso.importers.chapters.drafts import Drafter
from rectoverso.importers.chapters.references import targets_in
from rectoverso.importers.chapters.writer import Writer
from rectoverso.importers.collector import Candidate, Collector
from rectoverso.importers.document import Folder
from rectoverso.importers.language import Phrasing
from rectoverso.importers.latex import sources, tree
from rectoverso.importers.latex.expansion import DRAWING, Expander, ExpansionLimit
from rectoverso.importers.latex.lexer import lex
from rectoverso.importers.latex.reader import Reader
from rectoverso.importers.latex.render_check import RenderCheck
from rectoverso.importers.latex.sources import File, SourceMap
from rectoverso.importers.texts import citation, clean, file_stem
from rectoverso.tex.tokens import Token
from rectoverso.workspace import files
from rectoverso.workspace.attachments import IMAGES

_DRAWINGS = (".tikz", ".pgf", ".pdf_tex", ".pdf_t", ".pstex_t", ".pstricks", ".eepic")
_DEEPEST_INPUT = 20
_MOST_INPUTS = 5000


class Courses:
    """The LaTeX files of one import. Each gives its cards once, whichever documents input it."""

    def __init__(self, collector: Collector, included: set[Path]) -> None:
        self.collector = collector
        self.source_map = SourceMap()
        self.included = included
        """The files that were read as part of a document."""
        self.with_cards: set[Path] = set()
        self.preambles: dict[Path, list[Token]] = {}

    def in_order(self, paths: Sequence[Path]) -> list[Path]:
        def precedence(path: Path) -> tuple[int, ...]:
            try:
                return sources.precedence(self.source_map.open(path))
            except InputError:
                return ()

        return sorted(paths, key=precedence)

    def read(
        self, path: Path, folder: Folder, is_named: bool, advance: Callable[[float], None]
    ) -> None:
        if path in self.included:
            return
        file = self.source_map.open(path)
        if file.is_slides and not is_named and path.parent in {p.parent for p in self.with_cards}:
            return  # They say again what the course beside them says.
        _Course(self, file, self.source_map.project(path, folder)).read(advance)


class _Course:
    def __init__(self, courses: Courses, file: File, project: Folder) -> None:
        self._courses = courses
        self._collector, self._source_map = courses.collector, courses.source_map
        self._file = file
        self._project = project
        self._expander = Expander(self._warn, self)
        main = None if file.is_document else self._source_map.main_file(file, project)
        self._main = main or file
        self._folders = [self._main.path.parent]
        self._open: list[Path] = []
        self._loaded: set[Path] = set()
        self._inputs_left = _MOST_INPUTS

    def read(self, advance: Callable[[float], None]) -> None:
        expander = self._expander
        try:
            if self._main is not self._file:
                expander.in_preamble = expander.stops_at_document = True
                self._read_file(self._main, expander.read)
                expander.stops_at_document = False
                expander.output.clear()
            expander.in_preamble = "\\begin{document}" in self._file.code
            self._read_file(self._file, expander.read)
        except ExpansionLimit as failure:
            raise InputError("limit", str(failure), self._source_map.span(failure.place)) from None
        advance(0.3)
        reader = Reader(expander.scope)
        title = sentences.plain(reader.line(tree.build(expander.title, self._warn)))
        blocks = reader.blocks(tree.build(expander.output, self._warn))
        advance(0.6)
        self._add_decks(title, blocks)

    def follow(self, name: str, place: int, read: Callable[[list[Token]], None]) -> None:
        is_package = name.endswith((".sty", ".cls"))
        here = self._source_map.file_at(place).path.parent
        names = [name] if is_package else [f"{name}.tex", name]
        tops = (*reversed(self._folders), here, self._project.path)
        paths = [top / name for top in tops for name in names if files.is_file(top / name)]
        if not paths and self._project.is_collection:
            paths = self._project.named(names[0])
        path = next(map(files.real, filter(self._project.holds, paths)), None)
        if Path(name).suffix.lower() in _DRAWINGS:
            read([(DRAWING, place)])
        elif path is None:
            if paths:
                self._warn(f"{name} lies outside {files.display_name(self._project.path)}", place)
            elif "/" in name or not is_package:
                self._warn(f"there is no file {name}", place)
        elif path.suffix.lower() not in sources.SUFFIXES:
            self._warn(f"{name} is not named as a file of TeX is", place)
        elif path in self._open or len(self._open) > _DEEPEST_INPUT or not self._inputs_left:
            if not is_package:
                self._warn(f"{name} inputs itself, or is one input too many", place)
        elif path not in self._loaded and path not in self._courses.with_cards:
            self._inputs_left -= 1
            self._loaded |= {path} if is_package else set()
            self._courses.included.add(path)
            self._read_file(self._source_map.open(path), read)

    def enter(self, folder: str, is_relative: bool) -> None:
        self._folders.append(self._folders[-1 if is_relative else 0] / folder)

    def leave(self) -> None:
        self._folders.pop()

    def _read_file(self, file: File, read: Callable[[list[Token]], None]) -> None:
        tokens = self._courses.preambles.get(file.path) or lex(file.source.text, file.origin)
        if self._expander.in_preamble and "\\begin{document}" not in file.code:
            self._courses.preambles[file.path] = tokens
        self._open.append(file.path)
        read(tokens)
        self._open.pop()

    def _warn(self, message: str, place: int) -> None:
        self._collector.leave_out(
            message, self._source_map.span(place), "mend it, and import again"
        )

    def _picture(self, name: str, place: int) -> str:
        """LaTeX finds the suffix for itself, and may look in folders that we do not know of."""
        stem = name.removesuffix(Path(name).suffix) if name.endswith((".pdf", ".eps")) else name
        names = [stem] if stem.lower().endswith(IMAGES) else [stem + suffix for suffix in IMAGES]
        tops = (self._main.path.parent, self._source_map.file_at(place).path.parent)
        paths = [top / name for top in tops for name in names]
        if self._project.is_collection:
            paths += [path for name in names for path in self._project.named(name)]
        for path in filter(self._project.holds, paths):
            if files.real(path).suffix.lower() in IMAGES:
                return self._collector.attach(path.name, files.read_bytes(path, limits.MEDIA_BYTES))
        message = f"there is no {name} as SVG, PNG or JPEG"
        span = self._source_map.span(place)
        self._collector.warn("missing-media", message, span, "the card does without it")
        return ""

    def _add_decks(self, title: str, blocks: Sequence[Block]) -> None:
        lang = output.guess_language(blocks)
        writer = Writer(Phrasing(lang), targets_in(blocks).get, self._picture)
        definitions = self._expander.scope.kept_definitions()
        render_check = RenderCheck(self._expander.scope.kept, self._collector)
        name = clean(self._file.path.stem)
        chapters = list(_chapters(blocks))
        for number, (heading, chapter) in enumerate(chapters):
            drafter = Drafter(chapter, writer)
            own = drafter.title(heading) if heading else ""
            # Every lecture of a course that has one preamble has one title.
            own = own or (name if self._main is not self._file or not title else "")
            drafter.run(own or title)
            cards = [
                (place, kept)
                for place, card in drafter.drafts
                if (
                    kept := render_check.checked(
                        self._finished(card, place), self._source_map.span(place)
                    )
                )
            ]
            titles = list(dict.fromkeys(filter(None, (title, own))))
            deck = output.deck_for(titles, lang, (card for _, card in cards), definitions)
            stem = file_stem(f"{name} {number} {own}" if len(chapters) > 2 else own or title)
            for place, card in cards:
                self._collector.add(Candidate(card, deck, self._source_map.span(place), stem))
                self._courses.with_cards.add(self._source_map.file_at(place).path)
            if cards:
                output.report(chapter, drafter.passed_over, self._source_map.span, self._collector)

    def _finished(self, card: Card, place: int) -> Card:
        path, top = self._source_map.file_at(place).path, self._project.path
        inside = path.relative_to(top if path.is_relative_to(top) else path.parent)
        return output.finished(card, citation(inside))


def _chapters(blocks: Sequence[Block]) -> Iterator[tuple[Block | None, Sequence[Block]]]:
    """What comes before the first, then each chapter. A lone section is as good as one."""
    starts = [index for index, block in enumerate(blocks) if block.name == "h1"]
    sections = [index for index, block in enumerate(blocks) if block.name == "h2"]
    starts = starts or sections * (len(sections) == 1)
    yield None, blocks[: starts[0]] if starts else blocks
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        yield blocks[start], blocks[start:end]
