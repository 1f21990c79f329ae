"""A chapter's macros, wherever its tools let them be defined, as a deck's `macros:`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from rectoverso.core.diagnostic import InputError
from rectoverso.core.source import Source
from rectoverso.deckfile.settings import read_settings
from rectoverso.importers import prose
from rectoverso.importers.settings import lookup
from rectoverso.importers.texts import clean
from rectoverso.tex.definitions import DEFINERS, Macros, define
from rectoverso.tex.tokens import Stream, TexError, is_blank, tokenize

Definitions = dict[str, str]
"""Each macro's definition in TeX, by its name."""

_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)")
_DEFINER = re.compile(rf"(?:{'|'.join(map(re.escape, sorted(DEFINERS)))})(?![a-zA-Z])")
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
            found |= _in_tex(clean(prose.new_command(name, body, default)))
    return found


def are_all_of(text: str) -> bool:
    """Whether a paragraph or a formula is there to define macros, and shows nothing."""
    return bool(_DEFINER.match(re.sub(r"^(?:\s|\$|\\[(\[]|<[^<>]*+>)*+", "", text)))


def needed(texts: Iterable[str], definitions: Definitions) -> str:
    """The definitions that the texts use, or that those use."""
    names: set[str] = set()
    unread = list(texts) if definitions else []
    while unread:
        new = (definitions.keys() & _COMMAND.findall(unread.pop())) - names
        names |= new
        unread += (definitions[name] for name in new)
    return "\n".join(tex for name, tex in definitions.items() if name in names)


def _in_tex(tex: str) -> Iterator[tuple[str, str]]:
    stream = Stream(tokenize(tex))
    while stream.unread:
        token = stream.unread.pop()
        if token[0] in DEFINERS:
            with suppress(TexError):
                defined: Macros = {}
                define(token, stream, defined)
                end = stream.unread[-1][1] if stream.unread else len(tex)
                words = (" " if is_blank(t) else t for t, _ in tokenize(tex[token[1] : end]))
                if "@" not in (written := "".join(words).strip()):
                    yield from ((name, written) for name in defined)


def _as_yaml(token: re.Match[str]) -> str:
    if token[3] or token[0].startswith("//"):
        return ": " if token[3] else ""
    unescaped = re.sub(r"\\(.)", r"\1", token[1] or token[2] or "")
    return "'" + unescaped.replace("'", "''") + "'"
