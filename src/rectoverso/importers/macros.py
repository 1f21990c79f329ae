"""A source's macros, wherever its tools let them be defined, as a deck's `macros:`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from rectoverso.core.diagnostic import InputError
from rectoverso.core.source import Source
from rectoverso.deckfile.settings import read_settings
from rectoverso.importers.settings import lookup
from rectoverso.importers.texts import clean
from rectoverso.tex.definitions import DEFINERS, Macros, define
from rectoverso.tex.tokens import Stream, TexError, is_blank, split, tokenize

Definitions = dict[str, str]
"""Each macro's definition in TeX, by its name."""

_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)")
_DEFINER = re.compile(rf"(?:{'|'.join(map(re.escape, sorted(DEFINERS)))})(?![a-zA-Z])")
_UNSEEN = re.compile(r"(?:\s|\$|\\[()\[\]]|<[^<>]*+>|%.*)++")
_IN_A_SCRIPT = re.compile(
    r"""(?i:macros)["']?\s*+:\s*+(\{(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[^{}"'])*+\})"""
)
_SCRIPT_TOKEN = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'|//.*|(:)""")


def in_text(text: str) -> Definitions:
    """Those of a preamble, of a formula, or of a script that sets MathJax up."""
    found: Definitions = {}
    for table in _IN_A_SCRIPT.finditer(text):
        with suppress(InputError):
            found |= in_settings(read_settings(Source("", _SCRIPT_TOKEN.sub(_as_yaml, table[1]))))
    return found | dict(_in_tex(text)) if _DEFINER.search(text) else found


def in_settings(declared: Mapping[str, Any]) -> Definitions:
    """MathJax gives a body, or a list of a body, a count and a default; mystmd may give a table."""
    found: Definitions = {}
    for written, value in declared.items():
        name = "\\" + written.removeprefix("\\")
        body, *rest = (
            value if isinstance(value, list) and value else [lookup(value, "macro") or value]
        )
        if isinstance(body, str):
            default = rest[1] if len(rest) > 1 and isinstance(rest[1], str) else None
            found |= _in_tex(clean(new_command(name, body, default)))
    return found


def after_definitions(text: str) -> str:
    """What a paragraph or a formula shows, without the definitions that it opens with."""
    first = start = _past_unseen(text, 0)
    if not _DEFINER.match(text, first):
        return text
    end = first
    for name, written in split_definitions(text):
        if name and text.startswith(written, start):
            end = start + len(written)
            start = _past_unseen(text, end)
    if start == len(text):
        return ""
    opener = "".join(re.findall(r"\$|\\[(\[]", text[:first]))
    closer, rest = opener.replace("(", ")").replace("[", "]"), text[end:].lstrip()
    return rest.removeprefix(closer).lstrip() if rest.startswith(closer) else opener + rest


def needed(texts: Iterable[str], definitions: Definitions) -> str:
    """The definitions that the texts use, or that those use."""
    names: set[str] = set()
    unread = list(texts) if definitions else []
    while unread:
        new = (definitions.keys() & _COMMAND.findall(unread.pop())) - names
        names |= new
        unread += (definitions[name] for name in new)
    return "\n".join(tex for name, tex in definitions.items() if name in names)


def new_command(name: str, body: str, default: str | None = None) -> str:
    """A macro's definition in TeX, with as many arguments as its body uses."""
    count = max(re.findall(r"#(\d)", body), default="")
    options = "".join(f"[{option}]" for option in (count, default) if count and option is not None)
    return f"\\newcommand{{{name}}}{options}{{{body.strip()}}}"


def split_definitions(tex: str) -> Iterator[tuple[str, str]]:
    """Each definition as it is written, after its name. Anything else has an empty name."""
    stream = Stream(tokenize(tex))
    while stream.unread:
        token, defined = stream.unread.pop(), Macros()
        if token[0] in DEFINERS:
            with suppress(TexError):
                define(token, stream, defined)
        if not is_blank(token[0]):
            end = stream.unread[-1][1] if stream.unread else None
            yield next(iter(defined), ""), tex[token[1] : end]


def _past_unseen(text: str, start: int) -> int:
    unseen = _UNSEEN.match(text, start)
    return unseen.end() if unseen else start


def _in_tex(tex: str) -> Iterator[tuple[str, str]]:
    for name, written in split_definitions(tex):
        if name:
            line = "".join(" " if is_blank(token) else token for token in split(written)).strip()
            if "@" not in line:
                yield name, line


def _as_yaml(token: re.Match[str]) -> str:
    if token[3] or token[0].startswith("//"):
        return ": " if token[3] else ""
    unescaped = re.sub(r"\\(.)", r"\1", token[1] or token[2] or "")
    return "'" + unescaped.replace("'", "''") + "'"
