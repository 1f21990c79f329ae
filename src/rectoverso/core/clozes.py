"""Anki's cloze syntax, as authors type it and as fields store it."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeVar

from rectoverso.core import limits
from rectoverso.core.diagnostic import TextDiagnostic

T = TypeVar("T")

OPENING = r"\{\{c\d++(?:,\d++)*+::"
MOST_PROBLEMS = 20
# In a field no brace counts: the first `}}` closes.
_SIGN_IN_FIELD = re.compile(rf"{OPENING}|::|\}}(?=\}})")


class Mark(NamedTuple):
    """A piece of cloze syntax: `{{c1::` opens, `::` starts the hint, `}}` closes."""

    start: int
    end: int
    kind: Literal["open", "hint", "close"]
    numbers: tuple[int, ...]
    """In order. `{{c1,2::` is hidden on two cards."""
    in_code: bool = False

    @property
    def syntax(self) -> str:
        if self.kind == "open":
            return "{{c" + ",".join(map(str, self.numbers)) + "::"
        return "::" if self.kind == "hint" else "}}"


class Cloze(NamedTuple):
    numbers: tuple[int, ...]
    answer: str
    hint: str | None


def numbers_of(opening: str) -> tuple[int, ...]:
    return tuple(sorted({int(number[:9]) for number in opening[3:-2].split(",")}))


def fill(field: str, show: Callable[[Cloze], str]) -> str:
    """A stored field, with each cloze replaced by what `show` makes of it, innermost first."""
    pieces: list[str | Mark] = []
    done = 0
    for mark in ClozeReader([]).read_all(_SIGN_IN_FIELD, field, 0, len(field)):
        pieces += field[done : mark.start], mark
        done = mark.end

    def shown(opening: Mark, answer: list[str], hint: list[str] | None) -> list[str]:
        return [
            show(Cloze(opening.numbers, "".join(answer), hint if hint is None else "".join(hint)))
        ]

    return "".join(resolve([*pieces, field[done:]], shown))


def resolve(
    pieces: Iterable[T | Mark], show: Callable[[Mark, list[T], list[T] | None], list[T]]
) -> list[T]:
    """Replace each cloze by what `show` makes of its opening mark, its answer and its hint."""
    result: list[T] = []
    opened: list[tuple[Mark, int]] = []
    hint_start = None
    for piece in pieces:
        if not isinstance(piece, Mark):
            result.append(piece)
        elif piece.kind == "open":
            opened.append((piece, len(result)))
        elif piece.kind == "hint":
            hint_start = len(result)
        elif opened:
            opening, start = opened.pop()
            hint = None if hint_start is None else result[hint_start:]
            result[start:] = show(opening, result[start:hint_start], hint)
            hint_start = None
    return result


class ClozeReader:
    """Pairs cloze marks. It counts braces, so the `}}` of `e^{x^{2}}` closes no cloze."""

    def __init__(self, problems: list[TextDiagnostic], origin: int = 0) -> None:
        self._problems = problems
        self._origin = origin
        self._open: list[Mark] = []
        self._braces: list[int] = []
        self.in_hint = False

    def read(self, sign: re.Match[str], in_code: bool = False) -> Mark | None:
        text, start = sign[0], sign.start()
        if text.startswith("{{"):
            return self._opened(Mark(start, sign.end(), "open", numbers_of(text), in_code))
        # Code that a cloze hides whole has no say in it: `std::vector` starts no hint.
        if not self._open or (in_code and not self._open[-1].in_code):
            return None
        numbers = self._open[-1].numbers
        if text == "{":
            self._braces[-1] += 1
        elif text == "}" and self._braces[-1]:
            self._braces[-1] -= 1
        elif text == "}" and sign.string.startswith("}}", start):
            return self._closed(Mark(start, start + 2, "close", numbers, in_code), sign.string)
        elif text == "::" and not self._braces[-1] and not self.in_hint:
            self.in_hint = True
            self._check_not_empty(start, sign.string)
            return Mark(start, sign.end(), "hint", numbers, in_code)
        return None

    def read_all(
        self, signs: re.Pattern[str], text: str, start: int, end: int, in_code: bool = False
    ) -> list[Mark]:
        marks = []
        while sign := signs.search(text, start, end):
            mark = self.read(sign, in_code)
            start = mark.end if mark else sign.end()
            if mark:
                marks.append(mark)
        return marks

    def finish(self, hint: str) -> None:
        for mark in self._open:
            self._fail("unclosed-cloze", "this cloze is never closed", mark, hint)

    def _opened(self, mark: Mark) -> Mark:
        if mark.numbers[0] < 1 or mark.numbers[-1] > limits.CLOZE_NUMBER:
            self._fail("bad-cloze", f"cloze numbers go from 1 to {limits.CLOZE_NUMBER}", mark)
        elif self.in_hint:
            self._fail("bad-cloze", "a cloze cannot stand in the hint of another", mark)
        elif len(self._open) == limits.CLOZE_DEPTH:
            self._fail("limit", f"clozes nest at most {limits.CLOZE_DEPTH} deep", mark)
        self._open.append(mark)
        self._braces.append(0)
        return mark

    def _closed(self, mark: Mark, text: str) -> Mark:
        if not self.in_hint:
            self._check_not_empty(mark.start, text)
        self._open.pop()
        self._braces.pop()
        self.in_hint = False
        return mark

    def _check_not_empty(self, end: int, text: str) -> None:
        if not text[self._open[-1].end : end].strip():
            self._fail("bad-cloze", "this cloze hides nothing", self._open[-1])

    def _fail(self, code: str, message: str, mark: Mark, hint: str = "") -> None:
        length = mark.end - mark.start
        if len(self._problems) < MOST_PROBLEMS:
            self._problems.append(
                TextDiagnostic(code, message, self._origin + mark.start, length, hint)
            )
