"""The notes that the custom regular expressions of Obsidian_to_Anki find."""

import re
from bisect import bisect
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from rectoverso.core import limits, workers
from rectoverso.importers import fields, prose
from rectoverso.importers.obsidian.clozes import CURLY, HIGHLIGHT, NO_CLOZES, Clozes
from rectoverso.importers.obsidian.page import OPAQUE, Page, RawCard
from rectoverso.importers.obsidian.vault import TO_ANKI, Vault
from rectoverso.importers.settings import mapping, string, strings
from rectoverso.importers.texts import clean
from rectoverso.workspace import files

_TAGS = r"Tags: (?P<_tags>.*)"
_ID = r"\n?(?:<!--)?ID: (?P<_id>\d{1,20}).*"
_JAVASCRIPT = re.compile(r"\\k<(\w+)>|\\.|(\[\^\])", re.DOTALL)
_MOST_TIMEOUTS = 3


class _Match(NamedTuple):
    start: int
    end: int
    groups: list[str]
    tags: str
    id: str


class Expressions:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        settings = mapping(vault.plugin(TO_ANKI), "settings")
        self.patterns = {
            clean(name).strip(): clean(pattern)
            for name, pattern in mapping(settings, "CUSTOM_REGEXPS").items()
            if string(pattern)
        }
        self.scanned = string(settings, "Defaults", "Scan Directory")
        self.ignored = strings(settings, "IGNORED_FILE_GLOBS")
        forms = {CURLY: "CurlyCloze", HIGHLIGHT: "CurlyCloze - Highlights to Clozes"}
        self.clozes = Clozes(tuple(form for form, name in forms.items() if vault.switch(name)))
        self._timeouts: Counter[str] = Counter()

    def cards(self, page: Page) -> list[RawCard]:
        document, vault = page.document, self.vault
        is_scanned = not self.scanned or vault.matches(document, [self.scanned])
        if not self.patterns or not is_scanned or vault.matches(document, self.ignored):
            return []
        text = "\n".join("" if n in page.taken else line for n, line in enumerate(page.lines))
        lines = text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        # What a later match may not overlap, and what no match may lie within.
        used = bytearray(len(text) + 1)
        masked = "\n".join(page.masked_line(n)[: len(x)].ljust(len(x)) for n, x in enumerate(lines))
        cards = []
        for note_type in list(self.patterns):
            for found in self._matches(note_type, text, page):
                start = found.end - len(text[found.start : found.end].lstrip())
                end = found.start + len(text[found.start : found.end].rstrip())
                is_free = masked[start:end].strip(f"{OPAQUE} \n") and used.find(1, start, end) < 0
                first, last = bisect(starts, start) - 1, bisect(starts, end - 1) - 1
                if is_free and (card := self._card(note_type, found, first)):
                    used[start:end] = b"\1" * (end - start)
                    page.taken.update(range(first, last + 1))
                    cards.append(card)
        return cards

    def _card(self, note_type: str, found: _Match, line: int) -> RawCard | None:
        is_cloze = fields.is_cloze_type(note_type)
        clozes = self.clozes if is_cloze else NO_CLOZES
        if is_cloze and not any(
            clozes.occur_in(prose.Masked(g).text) or fields.CLOZE.search(g) for g in found.groups
        ):
            return None
        names = self.vault.fields.get(note_type) or ["recto", *[""] * len(found.groups)]
        named = list(zip(names, found.groups, strict=False))
        inverted = fields.is_reversed_type(note_type)
        return RawCard(line, named, clozes, inverted, found.id, fields.tags_in(found.tags))

    def _matches(self, note_type: str, text: str, page: Page) -> list[_Match]:
        seconds, collector = limits.EXPRESSION_SECONDS, page.document.collector
        try:
            return workers.run(
                _search, self.patterns[note_type], text, seconds=seconds, imports=["regex"]
            )
        except (TimeoutError, workers.WorkerLost):
            message = f"the regular expression for {note_type} ran past {seconds} s on this note"
            page.document.leave_out(message, 0, "simplify it, or split the note")
            self._timeouts[note_type] += 1
            if self._timeouts[note_type] < _MOST_TIMEOUTS:
                return []
            fault = "is too slow, and was not tried on the remaining notes"
        except ValueError as failure:
            fault = f"cannot be read: {failure}"
        del self.patterns[note_type]
        place = files.span_of(self.vault.settings_path(TO_ANKI))
        hint = "mend it, or export its notes from Anki as a package and import that"
        collector.leave_out(f"the regular expression for {note_type} {fault}", place, hint)
        return []


def _search(pattern: str, text: str) -> list[_Match]:
    """In the plugin's order: with tags and an id, with an id, with tags, with neither."""
    import regex  # unlike `re`, it looks behind by any length, as JavaScript does

    pattern = _JAVASCRIPT.sub(
        lambda m: f"(?P={m[1]})" if m[1] else r"[\s\S]" if m[2] else m[0], pattern
    )
    endings = [_TAGS + _ID, _ID, _TAGS, ""]
    needs = [("Tags: ", "ID: "), ("ID: ",), ("Tags: ",), ()]
    matches = []
    try:
        count = regex.compile(pattern).groups
        for ending, signs in zip(endings, needs, strict=True):
            if all(sign in text for sign in signs):
                for found in regex.finditer(pattern + ending, text, regex.MULTILINE | regex.ASCII):
                    groups = [group or "" for group in found.groups()[:count]]
                    named = found.groupdict("")
                    matches.append(
                        _Match(*found.span(), groups, named.get("_tags", ""), named.get("_id", ""))
                    )
    except (regex.error, RecursionError, MemoryError) as failure:
        raise ValueError(str(failure)) from None
    return matches
