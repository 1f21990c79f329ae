"""The cards of the Spaced Repetition plugin: `::`, `:::`, `?`, `??` and highlights."""

import re
from collections.abc import Iterator

from rectoverso.importers.obsidian.clozes import Clozes, form_of
from rectoverso.importers.obsidian.page import HASHTAG, Page, RawCard
from rectoverso.importers.obsidian.vault import Vault
from rectoverso.importers.settings import lookup, mapping, string, strings

_DEFAULT_TAG = "flashcards"
_SCHEDULE = re.compile(r"(?:> )?<!--SR:|> \[!sr\|")
_SEPARATORS = {
    "singleLineCardSeparator": "::",
    "singleLineReversedCardSeparator": ":::",
    "multilineCardSeparator": "?",
    "multilineReversedCardSeparator": "??",
    "multilineCardEndMarker": "",
}
# Older versions have a switch for each, and the first alone is on by default.
_SWITCHED_FORMS = {
    "convertHighlightsToClozes": "==[123;;]answer[;;hint]==",
    "convertBoldTextToClozes": "**[123;;]answer[;;hint]**",
    "convertCurlyBracketsToClozes": "{{[123;;]answer[;;hint]}}",
}


class Repetition:
    def __init__(self, vault: Vault) -> None:
        data = vault.plugin("obsidian-spaced-repetition")
        settings = mapping(data, "settings") or mapping(data)
        self.vault = vault
        self.roots = _tags(settings, "flashcardTags") or [_DEFAULT_TAG]
        self.ignored_tags = _tags(settings, "flashcardTagsToIgnore")
        self.ignored_paths = strings(settings, "noteFoldersToIgnore")
        self.by_folder = lookup(settings, "convertFoldersToDecks") is True
        self.shows_context = lookup(settings, "showContextInCards") is not False
        *self.inline, self.forward, self.both_ways, self.end = (
            string(settings, name) or default for name, default in _SEPARATORS.items()
        )
        switches = {"convertHighlightsToClozes": True} | settings
        patterns = [form for name, form in _SWITCHED_FORMS.items() if switches.get(name) is True]
        if "clozePatterns" in settings:
            patterns = strings(settings, "clozePatterns")
        self.clozes = Clozes(tuple(filter(None, map(form_of, patterns))))

    def _is_deck_tag(self, tag: str) -> bool:
        return _is_under(tag, self.roots)

    def cards(self, page: Page, is_wanted: bool) -> list[RawCard]:
        """None, unless the note has a deck's tag or was reviewed, or `is_wanted`."""
        document = page.document
        is_wanted = is_wanted or "<!--SR:" in document.text or self.by_folder
        if not is_wanted and not any(root in document.text.casefold() for root in self.roots):
            return []
        tags = [(-1, tag) for tag in page.tags()]
        tags += [(n, tag) for n in range(len(page.lines)) for tag in page.hashtags(n)]
        decks = [(number, tag) for number, tag in tags if self._is_deck_tag(tag)]
        is_ignored = any(_is_under(tag, self.ignored_tags) for _, tag in tags)
        if (
            not (decks or is_wanted)
            or is_ignored
            or self.vault.matches(document, self.ignored_paths)
        ):
            return []
        found = list(self._cards(page))
        # A tag on a card's own lines is for that card; any other is for the cards below it.
        used = {number for _, numbers in found for number in numbers}
        general = dict(reversed([(number, tag) for number, tag in decks if number not in used]))
        own = dict(reversed(decks))
        cards = []
        for card, numbers in found:
            above = max((number for number in general if number < card.line), default=None)
            tag = next((own[number] for number in numbers if number in own), "")
            tag = tag or (general[above] if above is not None else decks[0][1] if decks else "")
            cards.append(self._placed(card, page, tag))
        page.taken |= used
        return cards

    def _placed(self, card: RawCard, page: Page, tag: str) -> RawCard:
        levels = [] if self.by_folder else tag.split("/")
        deck = "::".join(levels[1:] if levels and levels[0].casefold() == _DEFAULT_TAG else levels)
        fields = [
            (name, HASHTAG.sub(lambda m: "" if self._is_deck_tag(m[1]) else m[0], value))
            for name, value in card.fields
        ]
        context = page.titles_above(card.line) if self.shows_context else []
        name = page.document.name
        # A name that is a date or a number tells nothing.
        if (
            self.shows_context
            and page.document.folder.is_collection
            and re.search(r"[^\W\d_]", name)
        ):
            context = [name, *context]
        return card._replace(fields=fields, deck=deck, context=context)

    def _cards(self, page: Page) -> Iterator[tuple[RawCard, list[int]]]:
        """Each card with its lines."""
        run: list[int] = []
        divider = None
        for number in range(len(page.lines) + 1):
            masked = page.masked_line(number).strip()
            sides = None if self._is_divider(page, number + 1) else page.sides(number, *self.inline)
            is_gap = not masked and (divider is None or number in page.taken)
            is_end = masked == self.end or _SCHEDULE.match(masked) or number == len(page.lines)
            if sides or is_gap or is_end:
                if divider is not None:
                    yield self._two_sided(page, run, divider)
                elif run and any(self.clozes.occur_in(page.masked_line(n)) for n in run):
                    yield self._cloze(page, run)
                run, divider = [], None
                if sides:
                    fields = [("recto", sides[0]), ("verso", sides[1])]
                    yield RawCard(number, fields, inverted=sides[2]), [number]
            elif divider is None and self._is_divider(page, number):
                divider = number if run else None
            elif divider is not None or not page.is_only_tags(number):
                run.append(number)

    def _two_sided(self, page: Page, run: list[int], divider: int) -> tuple[RawCard, list[int]]:
        line, question = page.question([number for number in run if number < divider])
        answer = page.text(number for number in run if number > divider)
        inverted = page.masked_line(divider).strip() == self.both_ways
        card = RawCard(line, [("recto", question), ("verso", answer)], inverted=inverted)
        return card, [number for number in run if number >= line]

    def _cloze(self, page: Page, run: list[int]) -> tuple[RawCard, list[int]]:
        while page.is_heading(run[0]) and not self.clozes.occur_in(page.masked_line(run[0])):
            run = run[1:]
        text = page.text(run) if len(run) > 1 else page.question(run)[1]
        return RawCard(run[0], [("cloze", text)], self.clozes), run

    def _is_divider(self, page: Page, number: int) -> bool:
        return page.masked_line(number).strip() in (self.forward, self.both_ways)


def _tags(settings: object, name: str) -> list[str]:
    return [tag.strip("#/").casefold() for tag in strings(settings, name)]


def _is_under(tag: str, roots: list[str]) -> bool:
    return any(f"{tag.casefold()}/".startswith(f"{root}/") for root in roots)
