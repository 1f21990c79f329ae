"""Which card a line of a deck file belongs to, also once the file has been edited."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rectoverso.compile.compiled import CompiledCard
from rectoverso.core.source import Source
from rectoverso.deckfile.edits import LINE_BREAK


class CardLines(NamedTuple):
    text: str = ""
    lines: Sequence[range] = ()
    """The numbers of each card's lines."""

    @classmethod
    def of(cls, source: Source, cards: Iterable[CompiledCard]) -> "CardLines":
        def lines(card: CompiledCard) -> range:
            end = card.start + len(source.text[card.start : card.end].rstrip())
            return range(source.line(card.start), source.line(end) + 1)

        return cls(source.text, list(map(lines, cards)))

    def card_at(self, line: int) -> int | None:
        index = bisect_right(self.lines, line, key=lambda lines: lines.start) - 1
        return index if index >= 0 and line in self.lines[index] else None

    def cards_after_edit(self, text: str, lines: Iterable[int]) -> list[int | None]:
        """The cards that lines of a later text, which cannot be read, are most likely in."""
        new = LINE_BREAK.split(text)
        edits = SequenceMatcher(None, LINE_BREAK.split(self.text), new).get_opcodes()

        def card_of(line: int) -> int | None:
            for _, old_start, old_end, new_start, new_end in edits:
                if new_start < line <= new_end:
                    owner = self.card_at(min(old_start + line - new_start, old_end))
                    added = new[new_start + old_end - old_start : line]
                    is_between_cards = owner != self.card_at(old_end + 1)
                    starts_a_card = any(each.lstrip().startswith("-") for each in added)
                    return None if is_between_cards and starts_a_card else owner
            return None

        return list(map(card_of, lines))
