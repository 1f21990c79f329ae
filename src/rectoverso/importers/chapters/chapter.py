"""One chapter in Markdown as a deck of drafts."""

import re

from rectoverso.importers import language, macros
from rectoverso.importers.chapters import book, output
from rectoverso.importers.chapters.blocks import Block
from rectoverso.importers.chapters.drafts import Drafter
from rectoverso.importers.chapters.inline import InlineMarkup
from rectoverso.importers.chapters.markdown import parse_document
from rectoverso.importers.chapters.references import Target, targets_in
from rectoverso.importers.chapters.writer import Writer
from rectoverso.importers.collector import Candidate
from rectoverso.importers.document import Document
from rectoverso.importers.settings import mapping, string
from rectoverso.importers.texts import file_stem

_DIVISION = re.compile(r"\((?:PART|APPENDIX)\\?\*?\)")


def read(document: Document, its_book: book.Book) -> None:
    settings = document.settings
    definitions = its_book.definitions | its_book.in_headers(settings, document.path.parent)
    definitions |= its_book.in_files(its_book.included(document.text, document.path))
    definitions |= macros.in_settings(mapping(settings, "math"))
    blocks = _without_definitions(parse_document(document), definitions)
    lang = language.code(string(settings, "lang") or string(settings, "language"))
    lang = lang or its_book.lang or output.guess_language(blocks)

    own = targets_in(blocks)
    inline = InlineMarkup(document, set(own), its_book.substitutions | book.substitutions(settings))

    def find(label: str) -> Target | None:
        return own.get(label) or (its_book.targets.get(label) if label else None)

    drafter = Drafter(blocks, Writer(language.Phrasing(lang), find, inline.picture, inline.clean))
    heading = next((b for b in blocks if b.name == "h1" and not _DIVISION.match(b.text)), None)
    title = string(settings, "title") or (heading and drafter.title(heading)) or document.name
    drafter.run(title)

    cards = (card for _, card in drafter.drafts)
    deck = output.deck_for((its_book.title, title), lang, cards, definitions)
    stem = file_stem(document.path.relative_to(document.folder.path).with_suffix("").as_posix())
    for line, card in drafter.drafts:
        card = output.finished(card, document.citation)
        document.collector.add(Candidate(card, deck, document.span(line), stem))
    if drafter.drafts:
        output.report(blocks, drafter.passed_over, document.span, document.collector)


def _without_definitions(blocks: tuple[Block, ...], found: macros.Definitions) -> tuple[Block, ...]:
    kept = []
    for block in blocks:
        is_text = block.kind in ("maths", "paragraph")
        if is_text or block.kind == "cell":
            found |= macros.in_text(block.text)
        shown = macros.after_definitions(block.text) if is_text else block.text
        if shown or not block.text:
            children = _without_definitions(block.children, found)
            kept.append(block._replace(text=shown, children=children))
    return tuple(kept)
