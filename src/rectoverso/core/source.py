"""A file's text, and the way back from an offset in it to a line and a column."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from rectoverso.core.diagnostic import Span

_EXCERPT_REACH = 120
_VISIBLE = re.compile(r"\S")
_WORDS = re.compile(r"\S(?: ?\S){0,80}")
_LONGEST_ESCAPE = len(r"\U0001d53c") + 2


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self._alignments: dict[int, list[int]] = {}

    @cached_property
    def _line_starts(self) -> list[int]:
        lines = self.text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        return list(accumulate([len(line) + 1 for line in lines[:-1]], initial=0))

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, offset: int) -> int:
        return self._line_starts[self.line(offset) - 1]

    def line_end(self, offset: int) -> int:
        """The offset of the line break that follows, or of the end of the file."""
        starts = self._line_starts
        if (line := bisect_right(starts, offset)) == len(starts):
            return len(self.text)
        return starts[line] - (2 if self.text.endswith("\r\n", 0, starts[line]) else 1)

    def span(self, start: int, end: int = 0) -> Span:
        line_start, line_end = self.line_start(start), self.line_end(start)
        first = max(line_start, start - _EXCERPT_REACH)
        last = min(line_end, start + _EXCERPT_REACH)
        return Span(
            self.name,
            self.line(start),
            start - line_start + 1,
            max(1, min(end, last) - start),
            self.text[first:last],
            first - line_start + 1,
        )

    def align(self, value: str, start: int, end: int) -> list[int]:
        """The offset in the file of each character of a value that was read from `start:end`.

        Reading a value drops indentation, quotes and escapes but never reorders, so each visible
        character is the next one like it in the file.
        """
        if start not in self._alignments:
            offsets: list[int] = []
            cursor = start
            while len(offsets) < len(value):
                if not (words := _WORDS.match(value, len(offsets))):
                    offsets.append(cursor)
                    continue
                if visible := _VISIBLE.search(self.text, cursor, end):
                    cursor = visible.start()
                if self.text.startswith(words[0], cursor, end):
                    offsets += range(cursor, cursor := cursor + len(words[0]))
                    continue
                cursor = max(cursor, self.text.find(words[0][0], cursor, cursor + _LONGEST_ESCAPE))
                offsets.append(min(cursor, end))
                cursor += 1
            self._alignments[start] = [*offsets, min(cursor, end)]
        return self._alignments[start]
