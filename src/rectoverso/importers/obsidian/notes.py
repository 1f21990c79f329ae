"""The notes of a vault's files as cards."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import takewhile

from rectoverso.core.model import Card, Deck
from rectoverso.importers import fields
from rectoverso.importers.document import Document, clean
from rectoverso.importers.harvest import deck_name, text
from rectoverso.importers.obsidian.blocks import ID, Block, bare, find_blocks, outside
from rectoverso.importers.obsidian.derivations import draft_derivations
from rectoverso.importers.obsidian.markup import Clozes, take_hashtags, to_markdown
from rectoverso.importers.obsidian.notetypes import Note, NoteTypes
from rectoverso.importers.obsidian.vault import Vault

_TAGS = re.compile(r"\s*Tags ?:(.*)")
_INLINE_ENDING = re.compile(r"(?<!\S)(?=Tags: )|(?<!<!--)(?=(?:<!--|\b)ID: \d)")
_NUMBERED_CURLY = re.compile(r"(?<![{\\\w])\{c?\d+[:|]")
_COMMENT = re.compile(r"\s*<!--.*-->\s*")


class NoteFile:
    """Its blocks are found first, because those of the whole vault tell what the fields are."""

    def __init__(self, document: Document, vault: Vault) -> None:
        self.document = document
        self.vault = vault
        self.syntax = vault.syntax(document)
        self.blocks = find_blocks(document, self.syntax)
        self._outside = outside(document, self.blocks)
        self._default_deck = vault.deck(document)
        self._decks = list(self._settings(self.syntax.deck))
        written = [vault.tags(document), *(tags for _, tags in self._settings(self.syntax.tags))]
        self._tags = tuple(tag for tags in written for tag in fields.tags_in(tags))

    def read(self, types: NoteTypes) -> None:
        document = self.document
        frozen = dict(self._frozen(types))
        cards = [(block.start, self._card(block, types, frozen)) for block in self.blocks]
        cards += draft_derivations(
            document, self._outside, lambda part, line: to_markdown(part, document, line, Clozes())
        )
        for line, card in sorted(cards, key=lambda placed: placed[0]):
            if card:
                card = card._replace(
                    tags=tuple(dict.fromkeys(self._tags + card.tags)),
                    source=card.source or document.citation,
                )
                document.harvest.add(card, self._deck(line), document.span(line))
        self.report_strays()

    def _card(
        self, block: Block, types: NoteTypes, frozen: dict[str, dict[str, str]]
    ) -> Card | None:
        document = self.document
        lines, id, tags = _without_ending(block)
        if any(bare(line) == self.syntax.delete for line in lines):
            document.leave_out(f"this note is marked {self.syntax.delete}", block.start)
            return None
        note_type, written = types.read(block._replace(lines=lines))
        written = _with_frozen(written, frozen.get(note_type, {}))
        clozes = self._clozes(note_type, written)
        named = []
        for index, (name, value) in enumerate(written):
            hides = clozes if index == 0 or fields.role(name) == "cloze" else Clozes()
            markdown = value and to_markdown(value, document, block.start, hides)
            if "#" in markdown and self.vault.switch("Add Obsidian Tags"):
                markdown, hashtags = take_hashtags(markdown)
                tags += hashtags
            named.append((name, markdown))
        start = Card(id=text(id), inverted=fields.is_reversed_type(note_type), tags=tuple(tags))
        card = fields.card_from(named, start, document.harvest, document.span(block.start))
        if card and not note_type:
            message = "this note names no type, so its fields alone decided what card it is"
            document.warn("guessed", message, block.start, "put the type on the note's first line")
        return card

    def _clozes(self, note_type: str, written: list[tuple[str, str]]) -> Clozes:
        if not fields.is_cloze_type(note_type) and (note_type or len(written) > 1):
            return Clozes()
        # Beside clozes written out in full, braces and highlights may well be just that.
        first = written[0][1] if written else ""
        is_only_form = not fields.CLOZE.search(first)
        curly = self.vault.switch("CurlyCloze")
        highlights = self.vault.switch("CurlyCloze - Highlights to Clozes")
        return Clozes(
            bool(curly or is_only_form or _NUMBERED_CURLY.search(first)),
            bool(highlights) or (is_only_form and not curly),
        )

    def _deck(self, line: int) -> Deck:
        """That of the nearest line above that names one, or else of the first."""
        name = self._decks[max(bisect(self._decks, (line, "")) - 1, 0)][1] if self._decks else ""
        return Deck(deck_name(name or self._default_deck), lang="", macros=self.vault.macros)

    def _settings(self, marker: str) -> Iterator[tuple[int, str]]:
        """Each value given under this name, with its line."""
        lines = self.document.lines
        if marker.casefold() in self.document.front_matter.casefold():
            for key, value in self.document.settings.items():
                if key.casefold() == marker.casefold() and value:
                    yield (
                        0,
                        clean(
                            " ".join(map(str, value) if isinstance(value, list) else [str(value)])
                        ),
                    )
        pattern = re.compile(rf"(?:<!--|%%)?\s*{re.escape(marker)}\s?(?::(.*?))?(?:-->?|%%)?")
        for number in self._outside:
            if marker in lines[number] and (found := pattern.fullmatch(bare(lines[number]))):
                following = bare("".join(lines[number + 1 : number + 2]))
                value = (found[1] or "").strip() or following
                if value and value != self.syntax.begin:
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

    def report_strays(self) -> None:
        syntax, lines = self.syntax, self.document.lines
        reported = -2
        for number in self._outside:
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
                message = f"this id belongs to a note without {syntax.begin} and {syntax.end}"
                hint = "export such notes from Anki as a package, and import that"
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
