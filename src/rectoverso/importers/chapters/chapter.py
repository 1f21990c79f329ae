"""One chapter in Markdown as a deck of drafts."""

import re

from rectoverso.importers import language, macros
from rectoverso.importers.chapters import book, delivery
from rectoverso.importers.chapters.blocks import Block
from rectoverso.importers.chapters.drafts import Drafter
from rectoverso.importers.chapters.markdown import parse_document
from rectoverso.importers.chapters.marks import Marks
from rectoverso.importers.chapters.references import Target, targets_in
from rectoverso.importers.chapters.text import Writer
from rectoverso.importers.document import Document
from rectoverso.importers.settings import mapping, string
from rectoverso.importers.texts import file_stem

_DIVISION = re.compile(r"\((?:PART|APPENDIX)\\?\*?\)")


def read(document: Document, whole: book.Book) -> None:
    settings = document.settings
    definitions = whole.definitions | whole.in_headers(settings, document.path.parent)
    definitions |= whole.in_files(whole.included(document.text, document.path))
    definitions |= macros.in_settings(mapping(settings, "math"))
    blocks = _without_definitions(parse_document(document), definitions)
    lang = language.code(string(settings, "lang") or string(settings, "language"))
    lang = lang or whole.lang or delivery.guess_language(blocks)

    own = targets_in(blocks)
    marks = Marks(document, set(own), whole.substitutions | book.substitutions(settings))

    def find(label: str) -> Target | None:
        return own.get(label) or (whole.targets.get(label) if label else None)

    drafter = Drafter(blocks, Writer(language.Phrasing(lang), find, marks.picture, marks.clean))
    heading = next((b for b in blocks if b.name == "h1" and not _DIVISION.match(b.text)), None)
    title = string(settings, "title") or (heading and drafter.title(heading)) or document.name
    drafter.run(title)

    cards = (card for _, card in drafter.drafts)
    deck = delivery.deck_for((whole.title, title), lang, cards, definitions)
    stem = file_stem(document.path.relative_to(document.folder.path).with_suffix("").as_posix())
    for line, card in drafter.drafts:
        card = delivery.finished(card, document.citation)
        document.harvest.add(card, deck, document.span(line), stem)
    if drafter.drafts:
        delivery.report(blocks, drafter.passed_over, document.span, document.harvest)


def _without_definitions(blocks: tuple[Block, ...], found: macros.Definitions) -> tuple[Block, ...]:
    kept = []
    for block in blocks:
        is_text = block.kind in ("maths", "paragraph")
        if is_text or block.kind == "cell":
            found |= macros.in_text(block.text)
        if not (is_text and macros.are_all_of(block.text)):
            kept.append(block._replace(children=_without_definitions(block.children, found)))
    return tuple(kept)
