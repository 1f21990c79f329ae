"""One chapter as a deck of drafts."""

import re

from rectoverso.core.model import Deck
from rectoverso.importers import language, prose
from rectoverso.importers.chapters import book
from rectoverso.importers.chapters.blocks import Block, parse, walk
from rectoverso.importers.chapters.drafts import Drafter
from rectoverso.importers.chapters.text import Writer
from rectoverso.importers.document import Document, table, word
from rectoverso.importers.harvest import DRAFT_TAG, deck_name, file_stem, text
from rectoverso.tex.definitions import DEFINERS
from rectoverso.tex.tokens import split

_COMMENT = re.compile(rf"^[ \t]*+{prose.COMMENT.pattern}", re.DOTALL | re.MULTILINE)
_NOUNS = {"maths": "formula", "directive": "box", "cell": "code", "code": "code"}


def read(document: Document, whole: book.Book) -> None:
    body = "\n".join(document.lines[document.first_line :])
    body = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body)
    own_macros: list[str] = []
    blocks = _without_definitions(parse(body, document.first_line), own_macros)
    settings = document.settings
    words = " ".join(block.text for block in walk(blocks) if block.kind == "paragraph")
    lang = language.code(word(settings, "lang") or word(settings, "language"))
    lang = lang or whole.lang or language.guess(words)

    writer = Writer(document, blocks, whole.substitutions | book.substitutions(settings))
    drafter = Drafter(writer, language.Phrasing(lang))
    heading = next((block for block in blocks if block.name == "h1"), None)
    title = word(settings, "title") or (heading and drafter.title(heading)) or document.name
    drafter.chapter(title, blocks)

    defined = [*whole.macros, *book.definitions(table(settings, "math")), *own_macros]
    name = deck_name(whole.title, _without_tex(title) or document.name)
    deck = Deck(name, lang=lang, macros=text("\n".join(defined)))
    stem = file_stem(document.path.relative_to(document.folder.path).with_suffix("").as_posix())
    for line, card in drafter.drafts:
        card = card._replace(tags=(DRAFT_TAG,), source=document.citation)
        document.harvest.add(card, deck, document.span(line), stem)
    if drafter.drafts and drafter.passed_over:
        _report(document, drafter.passed_over)


def _without_definitions(blocks: tuple[Block, ...], macros: list[str]) -> tuple[Block, ...]:
    kept = []
    for block in blocks:
        if definitions := _definitions(block):
            macros.append(definitions)
        else:
            kept.append(block._replace(children=_without_definitions(block.children, macros)))
    return tuple(kept)


def _definitions(block: Block) -> str:
    """A notebook defines its macros in a formula that shows nothing."""
    if block.kind not in ("maths", "paragraph") or "\\" not in block.text:
        return ""
    texs = [block.text] if block.kind == "maths" else [m.tex for m in prose.formulas(block.text)]
    starts = (split(tex.strip()[:30])[:1] for tex in texs)
    return "\n".join(texs).strip() if texs and all(DEFINERS.intersection(s) for s in starts) else ""


def _without_tex(title: str) -> str:
    """A deck's name is plain text."""
    styles = re.compile(r"\\(?:math|text|bold|operator)[a-z]*|[{}]")
    title = prose.with_formulas(title, lambda maths: styles.sub("", maths.tex))
    return title.replace("`", "").replace("\\", "").replace("::", ":")


def _report(document: Document, passed_over: list[Block]) -> None:
    lines: dict[str, list[str]] = {}
    for block in passed_over:
        number = str(document.span(block.line).line)
        lines.setdefault(_NOUNS.get(block.kind, block.kind), []).append(number)
    places = "; ".join(f"{noun} at {', '.join(numbers)}" for noun, numbers in lines.items())
    message = f"some of this chapter gave no card, by line: {places}"
    document.leave_out(message, passed_over[0].line, "write the cards that you want from it")
