"""The cards of the Flashcards plugin: a question tagged `#card`, `::`, `:::` and clozes."""

import re
from collections.abc import Iterator

from rectoverso.importers.obsidian.clozes import CURLY, HIGHLIGHT, Clozes
from rectoverso.importers.obsidian.page import HASHTAG, Page, RawCard, anki_tags
from rectoverso.importers.obsidian.vault import Vault
from rectoverso.importers.settings import lookup, string

_OWN_ID = re.compile(r"(?<!\S)\^(\d{13})[ \t]*+$", re.MULTILINE)
# Obsidian_to_Anki reads the same two forms, through regular expressions that most users share.
_ID = re.compile(rf"{_OWN_ID.pattern}|<!--ID: ?(\d{{1,20}})-->", re.MULTILINE)
_LAST_TAGS = re.compile(rf"(?:{HASHTAG.pattern}[^\S\n]*+){{1,20}}+$")
_CLOZES = Clozes((CURLY, HIGHLIGHT), share_a_card=True)


class Flashcards:
    def __init__(self, vault: Vault) -> None:
        settings = vault.plugin("flashcards-obsidian")
        tag = re.escape(string(settings, "flashcardsTag").lstrip("#")) or "card|flashcard"
        self.tag = re.compile(rf"(?<!\S)#({tag})(?:[/-](reverse|spaced))?(?![\w/-])", re.I)
        self.inline = (
            string(settings, "inlineSeparator") or "::",
            string(settings, "inlineSeparatorReverse") or ":::",
        )
        self.shows_context = lookup(settings, "contextAwareMode") is not False

    def tagged(self, page: Page) -> list[RawCard]:
        """None if no tag has both a question and an answer: it is then a tag like any other."""
        if not self.tag.search(page.document.text):
            return []
        found = list(self._tagged(page))
        if not any(all(value.strip() for _, value in card.fields) for card, _ in found):
            return []
        page.taken.update(number for _, numbers in found for number in numbers)
        return [self._placed(card, page) for card, _ in found]

    def untagged(self, page: Page, has_tagged: bool) -> list[RawCard]:
        """In a note that shows no sign of the plugin, `::` is Dataview's and a highlight is one."""
        text = page.document.text
        is_its_note = has_tagged or bool(
            page.document.setting("cards-deck") or _OWN_ID.search(text)
        )
        cards = []
        for number, following in enumerate([*page.lines[1:], ""]):
            if number in page.taken or not (is_its_note or "<!--ID" in following):
                continue
            masked, below = (
                page.masked_line(number),
                _ID.fullmatch(page.masked_line(number + 1).strip()),
            )
            if sides := page.sides(number, *self.inline):
                card = RawCard(
                    number, [("recto", sides[0]), ("verso", sides[1])], inverted=sides[2]
                )
            elif is_its_note and _CLOZES.occur_in(masked):
                card = RawCard(number, [("cloze", page.question([number])[1])], _CLOZES)
            else:
                continue
            *first, (name, last) = card.fields
            id = _id(masked) or _id(below[0] if below else "")
            last, tags = _without_last_tags(_ID.sub("", last))
            page.taken |= {number, number + bool(below)}
            cards.append(
                self._placed(card._replace(fields=[*first, (name, last)], id=id, tags=tags), page)
            )
        return cards

    def _tagged(self, page: Page) -> Iterator[tuple[RawCard, range]]:
        marks = {
            number: mark
            for number in range(len(page.lines))
            if (mark := self.tag.search(page.masked_line(number)))
            and not HASHTAG.sub("", page.masked_line(number)[mark.end() :]).strip()
        }
        done = 0
        for number, mark in marks.items():
            start = number
            while (
                start > done and page.masked_line(start - 1).strip() and not page.is_heading(start)
            ):
                start -= 1
            line, question = page.question(range(start, number + 1))
            question = _without_last_tags(question)[0]
            answer = range(0) if mark[2] == "spaced" else self._answer(page, number, marks)
            done = max(answer.stop, number + 1)
            written = page.text(answer)
            tags = anki_tags(t for t in page.hashtags(number) if not self.tag.match(f"#{t}"))
            fields = [("recto", question), ("verso", _ID.sub("", written))]
            card = RawCard(line, fields, inverted=mark[2] == "reverse", id=_id(written), tags=tags)
            yield card, range(line, done)

    def _answer(self, page: Page, number: int, marks: dict[int, re.Match[str]]) -> range:
        """The paragraph that follows, up to its id or to the next question."""
        start = number + 1
        while start < len(page.lines) and not page.lines[start].strip():
            start += 1
        end = start
        while page.masked_line(end).strip() and end not in marks and not page.is_heading(end):
            end += 1
            if _ID.search(page.masked_line(end - 1)):
                break
        return range(start, end)

    def _placed(self, card: RawCard, page: Page) -> RawCard:
        return card._replace(
            tags=[*anki_tags(page.tags()), *card.tags],
            deck="".join(page.document.setting("cards-deck")[:1]),
            context=page.titles_above(card.line) if self.shows_context else (),
        )


def _id(text: str) -> str:
    return found[1] or found[2] if (found := _ID.search(text)) else ""


def _without_last_tags(text: str) -> tuple[str, list[str]]:
    if not (found := _LAST_TAGS.search(text := text.rstrip())):
        return text, []
    return text[: found.start()], anki_tags(HASHTAG.findall(found[0]))
