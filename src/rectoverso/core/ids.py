"""New ids: slugs of the question, so that two machines choose the same ones."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

_MOST_CHARACTERS = 36
_NOISE = re.compile(r"\{\{c\d+::|\]\([^()]*\)|\\(?:left|right|math[a-z]+|text[a-z]*|d?frac)\b")
_SAYS_MORE_THAN_WORDS = re.compile(r"[^a-z0-9\s.,:;?!'’«»\"-]")


def slug(question: str) -> str:
    decomposed = unicodedata.normalize("NFKD", question.casefold().replace("œ", "oe"))
    plain = re.sub("[\u0300-\u036f]", "", decomposed)
    words = "-".join(re.findall("[a-z0-9]+", _NOISE.sub(" ", plain)))
    if words and len(words) <= _MOST_CHARACTERS and not _SAYS_MORE_THAN_WORDS.search(plain):
        return words
    # Questions that differ only in what the slug leaves out must not share it: a new card
    # would inherit the history of a removed one.
    mark = hashlib.sha256(" ".join(question.split()).encode()).hexdigest()[:4]
    whole_words = f"{words}-"[: _MOST_CHARACTERS - len(mark)].rpartition("-")[0]
    return f"{whole_words or 'card'}-{mark}"


class Taken:
    """The ids in use."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._ids = set(ids)
        self._next_numbers: dict[str, int] = {}

    def claim(self, base: str) -> str:
        """Take `base`, or the first of `base-2`, `base-3`… that is free."""
        id = base
        while id in self._ids:
            number = self._next_numbers.get(base, 2)
            id, self._next_numbers[base] = f"{base}-{number}", number + 1
        self._ids.add(id)
        return id
