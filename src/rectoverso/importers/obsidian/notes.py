"""The notes of a vault's files as cards."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import takewhile

from rectoverso.core.model import Card, Deck
from rectoverso.importers import fields, prose
from rectoverso.importers.collector import Candidate
from rectoverso.importers.document import Document
from rectoverso.importers.obsidian.blocks import ID, Block, bare, find_blocks, has_notes, outside
from rectoverso.importers.obsidian.clozes import CURLY, HIGHLIGHT, NO_CLOZES, Clozes
from rectoverso.importers.obsidian.derivations import draft_derivations
from rectoverso.importers.obsidian.expressions import Expressions
from rectoverso.importers.obsidian.flashcards import Flashcards
from rectoverso.importers.obsidian.markup import take_hashtags, to_markdown
from rectoverso.importers.obsidian.notetypes import Note, NoteTypes
from rectoverso.importers.obsidian.page import Page, RawCard
from rectoverso.importers.obsidian.repetition import Repetition
from rectoverso.importers.obsidian.vault import Vault
from rectoverso.importers.texts import deck_name, text

_TAGS = re.compile(r"\s*Tags\s?:(.*)")
_INLINE_ENDING = re.compile(r"(?<!\S)(?=Tags: )|(?<!<!--)(?=(?:<!--|\b)ID: \d)")
_NUMBERED_CURLY = re.compile(r"(?<![{\\\w])\{c?\d+[:|]")
_COMMENT = re.compile(r"\s*<!--.*-->\s*")


class Plugins:
    """Those whose cards have no frame, as one vault has set them up."""

    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self._expressions = Expressions(vault)
        self._flashcards = Flashcards(vault)
        self._repetition = Repetition(vault)

    def cards(self, page: Page, is_wanted: bool) -> list[RawCard]:
        """The surest signs come first, and each card takes its lines off the page."""
        if not is_wanted and self.vault.matches(page.document, self.vault.template_folders):
            return []
        cards = self._expressions.cards(page)
        is_shared = any(self._flashcards.tag.match(f"#{tag}") for tag in self._repetition.roots)
        tagged = [] if is_shared else self._flashcards.tagged(page)
        cards += tagged + self._repetition.cards(page, is_wanted=False)
        cards += self._flashcards.untagged(page, has_tagged=bool(tagged))
        return cards or (self._repetition.cards(page, is_wanted) if is_wanted else [])


class NoteFile:
    """Its blocks are found first, because those of the whole vault tell what the fields are."""

    def __init__(
        self, document: Document, plugins: Plugins, *, is_sure: bool = False, is_named: bool = False
    ) -> None:
        """With both flags, the user has said that this very file holds cards."""
        self.document = document
        self.vault = vault = plugins.vault
        self.syntax = vault.syntax(document)
        has_blocks = is_sure or has_notes(document, self.syntax)
        self.blocks = find_blocks(document, self.syntax) if has_blocks else []
        self._outside = outside(document, self.blocks)
        self._contexts: dict[tuple[str, ...], str] = {}
        self._setting_lines: set[int] = set()
        self._decks = list(self._settings(self.syntax.deck))
        written = [vault.tags(document), *(tags for _, tags in self._settings(self.syntax.tags))]
        self._tags = tuple(tag for tags in written for tag in fields.tags_in(tags))
        framed = (number for block in self.blocks for number in range(block.start, block.end))
        page = Page(document, {*framed, *self._setting_lines})
        self.raw_cards = plugins.cards(page, is_sure and is_named and not self.blocks)
        if self.raw_cards:
            self._outside = [number for number in self._outside if number not in page.taken]

    def read(self, types: NoteTypes) -> None:
        document, default_deck = self.document, self.vault.deck(self.document)
        frozen = dict(self._frozen(types))
        framed = filter(None, (self._from_block(block, types, frozen) for block in self.blocks))
        cards = [(m.line, m.deck, "1", self._card(m)) for m in framed]
        cards += ((m.line, m.deck, "2", self._card(m)) for m in self.raw_cards)
        drafts = draft_derivations(document, self._outside, self._markdown)
        cards += ((line, "", "1", card) for line, card in drafts)
        for line, deck, since, card in sorted(cards, key=lambda placed: placed[0]):
            if card:
                card = card._replace(
                    tags=tuple(dict.fromkeys(self._tags + card.tags)),
                    source=card.source or document.citation,
                )
                name = deck_name(deck or self._deck(line) or default_deck)
                own = self.vault.with_macros(Deck(name, lang=""))
                document.collector.add(Candidate(card, own, document.span(line), since=since))
        self.report_stray_markers()

    def _markdown(self, written: str, line: int, clozes: Clozes = NO_CLOZES) -> str:
        return written and to_markdown(written, self.document, self.vault, line, clozes)

    def _from_block(
        self, block: Block, types: NoteTypes, frozen: dict[str, dict[str, str]]
    ) -> RawCard | None:
        document = self.document
        lines, id, tags = _without_ending(block)
        if any(bare(line) == self.syntax.delete for line in lines):
            document.leave_out(f"this note is marked {self.syntax.delete}", block.start)
            return None
        note_type, written = types.read(block._replace(lines=lines))
        written = _with_frozen(written, frozen.get(note_type, {}))
        if not note_type and (
            len(written) > 1 or self._clozes("", written).occur_in("".join(lines))
        ):
            message = "this note names no type, so its fields alone decided what card it is"
            document.warn("guessed", message, block.start, "put the type on the note's first line")
        clozes = self._clozes(note_type, written)
        return RawCard(block.start, written, clozes, fields.is_reversed_type(note_type), id, tags)

    def _card(self, raw: RawCard) -> Card | None:
        named, tags = [], list(raw.tags)
        for index, (name, value) in enumerate(raw.fields):
            clozes = raw.clozes if index == 0 or fields.role(name) == "cloze" else NO_CLOZES
            markdown = self._markdown(value, raw.line, clozes)
            if "#" in markdown and self.vault.switch("Add Obsidian Tags"):
                markdown, hashtags = take_hashtags(markdown)
                tags += hashtags
            if markdown and index == 0 and raw.context:
                titles = (x for x in raw.context if x.casefold() != value.strip().casefold())
                markdown = self._context(tuple(titles)) + markdown
            named.append((name, markdown))
        start = Card(id=text(raw.id), inverted=raw.inverted, tags=tuple(tags))
        return fields.card_from(named, start, self.document.collector, self.document.span(raw.line))

    def _context(self, titles: tuple[str, ...]) -> str:
        """A paragraph in italics, as drafts start with. A first heading often repeats the name."""
        if titles not in self._contexts:
            distinct = {title.casefold(): title for title in titles if title and "![" not in title}
            masked = prose.Masked(self._markdown(" › ".join(distinct.values()), 0))
            trail = masked.restore(masked.text.replace("*", "")).strip()
            self._contexts[titles] = f"*{trail}*\n\n" if trail else ""
        return self._contexts[titles]

    def _clozes(self, note_type: str, written: list[tuple[str, str]]) -> Clozes:
        if not fields.is_cloze_type(note_type) and (note_type or len(written) > 1):
            return NO_CLOZES
        # Beside clozes written out in full, braces and highlights may well be just that.
        first = written[0][1] if written else ""
        is_only_form = not fields.CLOZE.search(first)
        curly = self.vault.switch("CurlyCloze")
        highlights = self.vault.switch("CurlyCloze - Highlights to Clozes")
        forms = {
            CURLY: curly or is_only_form or _NUMBERED_CURLY.search(first),
            HIGHLIGHT: highlights or (is_only_form and not curly),
        }
        return Clozes(tuple(form for form, hides in forms.items() if hides))

    def _deck(self, line: int) -> str:
        """That of the nearest line above that names one, or else of the first."""
        return self._decks[max(bisect(self._decks, (line, "")) - 1, 0)][1] if self._decks else ""

    def _settings(self, marker: str) -> Iterator[tuple[int, str]]:
        """Each value given under this name, with its line."""
        lines = self.document.lines
        if values := self.document.setting(marker):
            yield 0, " ".join(values)
        pattern = re.compile(rf"(?:<!--|%%)?\s*{re.escape(marker)}\s?(?::(.*?))?(?:-->?|%%)?")
        for number in self._outside:
            if marker in lines[number] and (found := pattern.fullmatch(bare(lines[number]))):
                following = bare("".join(lines[number + 1 : number + 2]))
                value = (found[1] or "").strip() or following
                if value and value != self.syntax.begin:
                    self._setting_lines |= {number, number + (value == following)}
                    yield number, value

    def _frozen(self, types: NoteTypes) -> Iterator[tuple[str, dict[str, str]]]:
        """Text that the file adds to a field of all its notes of one type."""
        lines, opening = self.document.lines, f"{self.syntax.frozen} - "
        places = {bare(lines[n]): n for n in self._outside if bare(lines[n]).startswith(opening)}
        for heading, number in places.items():
            note_type = heading.removeprefix(opening).removesuffix(":")
            following = map(bare, lines[number + 1 : number + 100])
            body = list(takewhile(lambda line: line and line != self.syntax.begin, following))
            yield note_type, dict(types.fields(Note(note_type, body), Block(number, number, body)))

    def report_stray_markers(self) -> None:
        syntax, lines = self.syntax, self.document.lines
        signs = re.compile(
            "|".join(map(re.escape, (bare(syntax.end), syntax.delete, syntax.begin_inline, "ID:")))
        )
        reported = -2
        for number in (number for number in self._outside if signs.search(lines[number])):
            line = bare(lines[number])
            following = "".join(lines[number + 1 : number + 2])
            if line == bare(syntax.end):
                message = f"this {syntax.end} closes a note that has no {syntax.begin}"
                hint = f"put {syntax.begin} on a line of its own above the note, and import again"
            elif line == syntax.delete:
                message, hint = f"this note is marked {syntax.delete}", ""
            elif re.search(rf"(?<!\w){re.escape(syntax.begin_inline)} ?\[", line):
                message = f"this note has no {syntax.end_inline} on its line"
                hint = "add it, and import again"
            elif (
                ID.search(lines[number]) and number > reported + 1 and bare(following) != syntax.end
            ):
                message = "this id follows no complete note"
                hint = "keep the plugin's settings in the vault, or import a package from Anki"
            else:
                continue
            self.document.leave_out(message, reported := number, hint)


def _without_ending(block: Block) -> tuple[list[str], str, list[str]]:
    """The note's lines, then the id and the tags that ended them."""
    lines, id, tags = list(block.lines), "", list[str]()
    if block.is_inline:
        lines[-1:] = _INLINE_ENDING.split(lines[-1])
    while lines:
        if not id and (found := ID.search(lines[-1])):
            id, lines[-1] = found[1], lines[-1][: found.start()]
        elif found := _TAGS.match(lines[-1]):
            tags += fields.tags_in(found[1])
            lines.pop()
        elif not lines[-1].strip() or _COMMENT.fullmatch(lines[-1]):
            lines.pop()
        else:
            break
    return lines, id, tags


def _with_frozen(written: list[tuple[str, str]], frozen: dict[str, str]) -> list[tuple[str, str]]:
    values = dict(written)
    for name, addition in frozen.items():
        is_first = name not in values and (not name or fields.role(name) in ("recto", "cloze"))
        name = next(iter(values), name) if is_first else name
        if addition:
            addition = re.sub(r"^<br ?/?>", "", addition)
            values[name] = f"{values.get(name, '')}\n{addition}".strip()
    return list(values.items())
