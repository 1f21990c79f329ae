"""Whether the rules of an earlier edition had already made a draft of a passage.

They cut a chapter elsewhere, so one of their drafts may hold several of today's, or start with one.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rectoverso.core.model import Card
from rectoverso.importers.record import Record
from rectoverso.importers.texts import texts_of

_HEADINGS = re.compile(r"^\*[^*]++\*\s+")
_LEAST_SHARE = 0.8
_FEWEST_PHRASES = 4

_Phrases = set[tuple[str, ...]]


class _Draft(NamedTuple):
    question: str
    asked: _Phrases
    whole: _Phrases
    """All of it if it is still in a deck; or else the ends that its record has kept."""


class EarlierDrafts:
    def __init__(self, drafts: Iterable[tuple[Record, Card | None]]) -> None:
        self._by_file: dict[str, list[_Draft]] = {}
        for record, card in drafts:
            question = _HEADINGS.sub("", record.question)
            whole = " ".join(texts_of(card)) if card else f"{question} {record.answer}"
            draft = _Draft(" ".join(_words(question)), _phrases(question), _phrases(whole))
            self._by_file.setdefault(record.file, []).append(draft)

    def cover(self, card: Card, file: str) -> bool:
        if file not in self._by_file:
            return False
        question, *others = texts_of(card._replace(bonus=None))
        answer = _phrases(" ".join(others) or question)
        start = " ".join(_words(_HEADINGS.sub("", question)))
        return any(
            _is_within(answer, old.whole)
            or _is_within(old.asked, answer)
            or (start.count(" ") > 1 and f"{old.question} ".startswith(f"{start} "))
            for old in self._by_file[file]
        )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"\{\{c\d+::", "", text.lower()))


def _phrases(text: str) -> _Phrases:
    words = _words(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def _is_within(part: _Phrases, whole: _Phrases) -> bool:
    return len(part) >= _FEWEST_PHRASES and len(part & whole) >= _LEAST_SHARE * len(part)
