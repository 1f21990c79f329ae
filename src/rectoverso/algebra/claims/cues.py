"""The closed lists of words that the checker knows, in every language at once.

Words pose and never excuse: they give a role or a sort to the formula right beside them.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

Words = tuple[str, ...]
_WORD = re.compile(r"[^\W\d_²³]+")


@lru_cache(maxsize=256)
def words(text: str) -> Words:
    return tuple(_WORD.findall(text.lower()))


class Cues:
    """Phrases, each with the keys that list it in one table of a folder's files."""

    def __init__(self, folder: Path, table: str) -> None:
        self.kinds: dict[Words, set[str]] = {}
        for path in sorted(folder.glob("*.toml")):
            for kind, phrases in _read(path).get(table, {}).items():
                for phrase in phrases:
                    self.kinds.setdefault(words(phrase), set()).add(kind)
        self.longest = max(map(len, self.kinds), default=0)
        self._first_words = {word for phrase in self.kinds for word in phrase[:1]}

    def ending(self, text: str) -> set[str]:
        """The kinds of the longest phrase that the text ends with, in the same sentence."""
        text = text[-80:].rstrip(" \n:(*_~")
        found = words(text) if text[-1:].isalpha() else ()
        for start in range(max(len(found) - self.longest, 0), len(found)):
            if kinds := self.kinds.get(found[start:]):
                return kinds
        return set()

    def starting(self, text: str) -> set[str]:
        text = text[:80].lstrip(" \n,(*_~")
        return self._at(words(text), 0)[1] if text[:1].isalpha() else set()

    def within(self, found: Words) -> Iterator[tuple[int, set[str]]]:
        """The position and the kinds of each phrase, the longest one where they overlap."""
        position = 0
        while position < len(found):
            is_known = found[position] in self._first_words
            size, kinds = self._at(found, position) if is_known else (1, set())
            if kinds:
                yield position, kinds
            position += size

    def _at(self, found: Words, position: int) -> tuple[int, set[str]]:
        for size in range(min(self.longest, len(found) - position), 0, -1):
            if kinds := self.kinds.get(found[position : position + size]):
                return size, kinds
        return 1, set()


@cache
def _read(path: Path) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


ROLES, SORTS = (Cues(Path(__file__).with_name("words"), table) for table in ("roles", "sorts"))
