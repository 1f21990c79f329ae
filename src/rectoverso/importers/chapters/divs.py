"""Blocks between `:::` lines: MyST's directives, and the divs of Quarto and bookdown."""

import re
from typing import NamedTuple

from markdown_it.rules_block import StateBlock

from rectoverso.importers.chapters import kinds

_FENCE = re.compile(r"(:{3,}+)\s*+(.*)|(`{3,}+|~{3,}+)([^`]*)")
_DIRECTIVE = re.compile(r"\{[a-zA-Z][\w:-]*+\}")
_ATTRIBUTE = re.compile(r"""([\w.-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|[^\s,]*)|([#.]?[\w:.-]++)""")
_HEADING_ATTRIBUTES = re.compile(r"\{\s*+((?:-|[#.][^\W\d]|[\w-]++=)[^{}$]*+)\}\s*+$")


class Attributes(NamedTuple):
    name: str
    """The kind of statement, `callout`, or nothing for a div that only lays its content out."""
    title: str
    label: str
    about: str


def attributes(written: str) -> Attributes:
    """Of `{#thm-a name="A"}` and `{.theorem #a}`, or of the chunk `{theorem, a, name="A"}`."""
    title, words = "", []
    for found in _ATTRIBUTE.finditer(written):
        if found[1] in ("name", "title"):
            title = (found[2] or found[3] or "").replace("\\\\", "\\")
        elif found[1] == "label":
            words.append(f"#{found[2] or found[3]}")
        elif found[4]:
            words.append(found[4])
    label = next((word[1:] for word in words if word[0] == "#"), "")
    classes = [word.lstrip(".") for word in words if word[0] != "#"]
    prefix, _, key = label.partition("-")
    name = next(filter(None, map(kinds.of_name, (*classes, prefix if key else ""))), "")
    if not name and any(word.startswith("callout") for word in classes):
        name = "callout"
    elif not name and prefix == "fig":
        name = "figure-md"
    if not label and len(words) > 1 and words[1][0] != ".":
        label = words[1]
    return Attributes(name, title, label, f"exr-{key}" if prefix == "sol" else "")


def without_attributes(heading: str) -> tuple[str, str]:
    """The title and the label of `Means {#sec-means .unnumbered}`."""
    found = _HEADING_ATTRIBUTES.search(heading)
    if not found:
        return heading, ""
    return heading[: found.start()].rstrip(), attributes(found[1]).label


def is_directive(info: str) -> bool:
    return bool(_DIRECTIVE.match(info.strip()))


def rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """For markdown-it, whose own plugin cannot nest fences of one length as Pandoc does."""
    opening = _fence(state, start)
    if not opening or not opening[1] or state.is_code_block(start):
        return False
    if silent:
        return True
    # A closing line that is left over must not swallow the rest of the chapter.
    last = _closing_line(state, opening, start, end) if opening[2] else start
    token = state.push("div", "", 0)
    token.info = opening[2].rstrip(": ") if not is_directive(opening[2]) else opening[2]
    token.content = state.getLines(start + 1, last, state.sCount[start], True)
    token.map, state.line = [start, last + 1], min(last + 1, end)
    return True


def _closing_line(state: StateBlock, opening: re.Match[str], start: int, end: int) -> int:
    lengths, code = [len(opening[1])], ""
    for line in range(start + 1, end):
        if not (fence := _fence(state, line)):
            continue
        if code:
            code = "" if fence[0].startswith(code) and not fence[4] else code
        elif fence[3]:
            code = fence[3]
        elif fence[2]:
            lengths.append(len(fence[1]))
        elif len(lengths) == 1 or (
            is_directive(opening[2]) and lengths[-1] < lengths[0] <= len(fence[1])
        ):
            return line
        else:
            lengths.pop()
    return end


def _fence(state: StateBlock, line: int) -> re.Match[str] | None:
    return _FENCE.fullmatch(state.src[state.bMarks[line] : state.eMarks[line]].strip())
