"""Text that YAML would damage: the cause, what the author meant, and the repair."""

import re
from typing import NamedTuple

from rectoverso.core.diagnostic import Diagnostic, error
from rectoverso.core.source import Source
from rectoverso.deckfile.edits import LINE_BREAK, Edit, line_break
from rectoverso.tex.commands import KNOWN

COMMENT = re.compile(r"(?<![ \t])[ \t]{2,}+#.*$")
"""Two blanks before a `#` mark a comment that its author meant as one."""

_ESCAPE = re.compile(r"\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[a-zA-Z]+|.)|\$+", re.S)
_CODE_POINT = re.compile(r"\\[xuU][\da-fA-F]{2,8}")
_INDICATORS = {
    "[": "a list",
    "{": "a mapping",
    "*": "an alias",
    "&": "an anchor",
    "!": "a tag",
    "-": "a list",
    "|": "a block",
    ">": "a block",
    "#": "a comment",
}


class Damage(NamedTuple):
    meant: str
    diagnostic: Diagnostic
    repair: Edit


def misread_escape(quoted: str) -> re.Match[str] | None:
    """The first backslash of a double-quoted value that was meant for TeX and not for YAML."""
    escapes_commands = re.search(r"\\\\[a-zA-Z]{2}", quoted) is not None
    in_maths = False
    for found in _ESCAPE.finditer(quoted):
        text = found[0]
        if text[0] == "$":
            in_maths = not in_maths
        elif text[1] in '\\"/\r\n' or _CODE_POINT.fullmatch(text):
            continue
        elif text[1] in "nt" or (text == r"\r" and quoted.startswith(r"\n", found.end())):
            # Programs write these for line breaks and tabs, also right before a word.
            if text in KNOWN or (in_maths and len(text) > 3 and not escapes_commands):
                return found
        elif text != "\\ " or (in_maths and not escapes_commands):
            return found
    return None


def describe(source: Source, start: int, end: int, *, in_flow: bool = False) -> Damage:
    """Explain the value typed at `start:end`, which YAML refuses or reads as something else."""
    typed = source.text[start:end]
    comment = None if in_flow or "\n" in typed else COMMENT.search(typed)
    if comment:
        typed = typed[: comment.start()]
    code, message, offset, length = _cause(typed)
    column = start - source.line_start(start)
    meant = _unindent(_unquote(typed), column if _starts_its_line(source, start) else None)
    if in_flow:
        repair = Edit(start, end, "'" + meant.replace("'", "''") + "'")
    else:
        repair = _as_block(source, start, end, meant, comment[0] if comment else "")
    hint = "`rectoverso fix` rewrites the value so that it stays as you typed it"
    span = source.span(start + offset, start + offset + length)
    return Damage(meant, error(code, message, span, hint), repair)


def _cause(typed: str) -> tuple[str, str, int, int]:
    first = typed[0]
    if first == '"' and (escape := misread_escape(typed)):
        message = f"between double quotes, YAML takes {escape[0]} for an escape, not for TeX"
        return "yaml-quotes", message, escape.start(), len(escape[0])
    if first in "'\"":
        name = "apostrophe" if first == "'" else "double quote"
        inner = typed.find(first, 1)
        if inner < 0:
            return "yaml-quotes", f"YAML takes this {name} for a quote that is never closed", 0, 1
        return "yaml-quotes", f"YAML ends the quoted text at this {name}", inner, 1
    if first in "[{*&!|>#" or typed.startswith("- "):
        message = f"YAML takes a leading `{first}` for the start of {_INDICATORS[first]}"
        return "yaml-comment" if first == "#" else "yaml-indicator", message, 0, 1
    if found := re.search(r":(?=\s|$)|(?<=\s)#", typed):
        if found[0] == "#":
            return "yaml-comment", "YAML drops the text from this `#` on", found.start(), 1
        return "yaml-colon", "YAML takes this colon (`:`) for the end of a key", found.start(), 1
    return "yaml-indicator", f"YAML allows no `{first}` at the start of a value", 0, 1


def _unquote(typed: str) -> str:
    quote, inner = typed[0], typed[1:-1]
    if quote not in "'\"" or len(typed) < 2 or typed[-1] != quote:
        return typed
    if re.match(rf"[^{quote}]*[^\s\\{quote}]{quote}\s(?:.*\s)?{quote}", inner):
        return typed  # "a" and "b": the quotes belong to the text
    if quote == "'":
        return inner
    return re.sub(r'\\("|\\[()])|\\(\\[a-zA-Z]{2,})|\\.', _unescape, inner)


def _unescape(found: re.Match[str]) -> str:
    r"""Undo the escapes that the author did write; the `\\` between two rows stays."""
    return found[1] or (found[2] if found[2] in KNOWN else found[0])


def _unindent(text: str, column: int | None) -> str:
    import textwrap

    first, *rest = LINE_BREAK.split(text)
    if column is not None:
        return textwrap.dedent("\n".join((" " * column + first, *rest))).strip()
    return "\n".join((first, textwrap.dedent("\n".join(rest)))).strip()


def _starts_its_line(source: Source, start: int) -> bool:
    return not source.text[source.line_start(start) : start].strip()


def _as_block(source: Source, start: int, end: int, meant: str, comment: str) -> Edit:
    owner_end = start
    while owner_end and source.text[owner_end - 1].isspace():
        owner_end -= 1
    owner = source.text[source.line_start(owner_end) : owner_end]
    if "#" in owner:  # the bar would be lost in that comment, so it takes the value's place
        owner_end, column = start, start - source.line_start(start) + 1
    else:
        column = len(owner) - 1 if owner.endswith("-") else len(owner) - len(owner.lstrip("- "))
    indent = " " * (column + 2)
    new_line = line_break(source, start)
    lines = "".join(new_line + (line and indent + line) for line in meant.split("\n"))
    return Edit(owner_end, end, f" |{comment}{lines}")
