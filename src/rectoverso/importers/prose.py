"""Rewriting other people's Markdown as a deck's, without touching its formulas or its code."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from rectoverso.markup import placeholders
from rectoverso.markup.scanner import Maths, scan

_FENCE = re.compile(r"[ \t>]*+(`{3,}+(?!.*`)|~{3,}+)(.*)")
_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3}+)(?!`)(?:[^`\n]|(?!\1(?!`))`++){1,2000}+\1(?!`)")
COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)
_ACTIVE = re.compile(
    r"[\\*`$]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:])|~(?=~)|&(?=#?\w+;)"
    r"|<(?=/?(?i:b|i|u|br ?/?|sub|sup|mark|kbd)>|[^\s<>]*[:@][^\s<>]*>)"
)
_STARTS_A_BLOCK = re.compile(r"^ *+(?:\d{1,9}(?=[.)](?!\S))|(?=>|(?:#{1,6}|\+|-+|=+)(?!\S)))", re.M)
_OTHER_BLOCK = re.compile(r"[ \t>]*+(?:$|#{1,6} |(?:[-_*=] *+){3,}$|\|)")
_LIST_ITEM = re.compile(r"[ \t>]*+(?:[-+*]|\d{1,9}[.)])\s")


class Masked:
    """A text whose formulas and code have been swapped for placeholders."""

    def __init__(self, text: str) -> None:
        self._hidden: list[str] = []
        self._blocks: set[str] = set()
        self.text = self.mask(text)

    def mask(self, text: str) -> str:
        """Also for further text, which is to be restored with the first."""
        masked = with_formulas(text, lambda m: self.hide(text[m.start : m.end], m.display))
        if "`" in text or "~~~" in text:
            masked = _CODE_SPAN.sub(lambda code: self.hide(code[0]), self._without_fences(masked))
        return masked

    def hide(self, original: str, is_block: bool = False) -> str:
        placeholder = placeholders.for_formula(len(self._hidden))
        self._hidden.append(self.restore(original))
        if is_block:
            self._blocks.add(placeholder)
        return placeholder

    def restore(self, text: str) -> str:
        return placeholders.PLACEHOLDER.sub(lambda found: self._hidden[int(found[1])], text)

    def with_hard_breaks(self, text: str) -> str:
        """For sources in which every new line shows as one."""
        lines = [line.rstrip(" \t") for line in text.split("\n")]
        for index, (line, following) in enumerate(pairwise(list(lines))):
            if self._runs_on(line, following):
                lines[index] = f"{line}<br>"
        return "\n".join(lines)

    def _runs_on(self, line: str, following: str) -> bool:
        start = following.lstrip(" \t>")
        return not (
            line.endswith(("<br>", "\\"))
            or _OTHER_BLOCK.match(line)
            or _OTHER_BLOCK.match(following)
            or _LIST_ITEM.match(following)
            or ("|" in line and "|" in following)
            or (following.startswith(">") and not line.startswith(">"))
            or line[line.rfind("\ufdd0") :] in self._blocks
            or start[: start.find("\ufdd1") + 1] in self._blocks
        )

    def _without_fences(self, text: str) -> str:
        lines = text.split("\n")
        kept: list[str] = []
        done = 0
        for start, end in fences(lines):
            kept += *lines[done:start], self.hide("\n".join(lines[start:end]), is_block=True)
            done = end
        return "\n".join(kept + lines[done:])


def formulas(text: str) -> list[Maths]:
    return [piece for piece in scan(text).pieces if isinstance(piece, Maths)]


def with_formulas(text: str, replacement: Callable[[Maths], str | None]) -> str:
    """Replace each formula, with its delimiters, but for those whose replacement is None."""
    pieces: list[str] = []
    done = 0
    for maths in formulas(text):
        if (new := replacement(maths)) is not None:
            pieces += text[done : maths.start], new
            done = maths.end
    return "".join(pieces) + text[done:]


def fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def fences(lines: Iterable[str]) -> Iterator[tuple[int, int]]:
    """For each closed block of code, its first line and the line after its last."""
    start, opening = 0, ""
    for index, line in enumerate(lines):
        if not (fence := _FENCE.match(line)):
            continue
        if not opening:
            start, opening = index, fence[1]
        elif fence[1].startswith(opening) and not fence[2].strip():
            yield start, index + 1
            opening = ""


def fenced_lines(lines: Iterable[str]) -> set[int]:
    return {index for start, end in fences(lines) for index in range(start, end)}


def escape(text: str) -> str:
    """Text that must show as it is, in the middle of a line."""
    return _ACTIVE.sub(r"\\\g<0>", text)


def escape_line_starts(text: str) -> str:
    return _STARTS_A_BLOCK.sub(r"\g<0>\\", text)
