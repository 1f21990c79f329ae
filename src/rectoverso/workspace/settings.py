"""rectoverso.toml: the project's namespace, and what all its decks have in common."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from rectoverso.core.diagnostic import InputError, Span, did_you_mean
from rectoverso.core.model import Deck, Text
from rectoverso.core.source import Source
from rectoverso.deckfile import keys
from rectoverso.deckfile.damage import misread_escape
from rectoverso.workspace import files

_KEYS = ("namespace", "lang", "verify", "macros", "exclude")
_EXAMPLES = """as in lang = "fr", verify = true, exclude = ["draft"] or macros = '\\input{a.sty}'"""
_SINGLE_QUOTES = "TOML alters backslashes between double quotes: put LaTeX between ''' and '''"
_DOUBLE_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"', re.DOTALL)


class Settings(NamedTuple):
    namespace: str | None = None
    lang: str = "en"
    verify: bool | None = None
    macros: str = ""
    exclude: tuple[str, ...] = ()
    file: str = ""
    text: str = ""
    """The whole file, in which a faulty macro is shown."""

    @property
    def defaults(self) -> Deck:
        """What a deck has unless it says otherwise."""
        return Deck("", lang=self.lang, verify=self.verify)

    @property
    def preamble(self) -> Text | None:
        """The macros, which are read before each deck's own."""
        if not self.macros:
            return None
        source = Source(self.file, self.text)
        return Text(self.macros, source, _value_start(source, "macros"), len(self.text))

    def excludes(self, tags: Iterable[str]) -> bool:
        return bool(self.exclude) and any(is_tagged(tags, tag) for tag in self.exclude)


def is_tagged(tags: Iterable[str], wanted: str) -> bool:
    """As Anki's search for a tag: in any case, and with the tags below it."""
    prefix = f"{wanted.casefold()}::"
    return any(f"{tag.casefold()}::".startswith(prefix) for tag in tags)


def read_settings(path: Path) -> Settings:
    if not files.is_file(path):
        return Settings()
    source = files.read_source(path)
    values = _parse(source)
    for key, value in values.items():
        try:
            values[key] = _checked(key, value, source)
        except _Fault as fault:
            span = source.span(_key_start(source, key), len(source.text))
            raise InputError("bad-config", fault.args[0], span, fault.args[1]) from None
    return Settings(**values, file=source.name, text=source.text)


class _Fault(Exception):
    """A message and its hint."""


def _parse(source: Source) -> dict[str, Any]:
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as failure:
        reason, _, where = str(failure).partition(" (at ")
        span, character = Span(source.name), ""
        if place := re.match(r"line (\d+), column (\d+)", where):
            earlier = source.text.split("\n")[: int(place[1]) - 1]
            offset = sum(len(line) + 1 for line in earlier) + int(place[2]) - 1
            span, character = source.span(offset), source.text[offset : offset + 1]
        hint = _syntax_hint(reason, character)
        raise InputError("bad-config", f"this is not TOML: {reason}", span, hint) from None


def _syntax_hint(reason: str, character: str) -> str:
    if "'\\r'" in reason:
        return "save the file with the line endings LF or CRLF"
    if "\\" in reason:
        return _SINGLE_QUOTES
    if not character.isascii() and not character.isalpha():
        # A no-break space or a curly quote looks just like what TOML asks for.
        name = unicodedata.name(character, "unnamed").lower()
        return f"this is U+{ord(character):04X}, {name}: type ordinary spaces and straight quotes"
    return f"write one setting a line, {_EXAMPLES}"


def _checked(key: str, value: Any, source: Source) -> Any:
    match key, value:
        case "namespace", str() if value.strip():
            return unicodedata.normalize("NFC", value)
        case "namespace", _:
            raise _Fault("this is no namespace", "restore this line from version control")
        case "lang", str() if code := keys.language_code(value):
            return code
        case "verify", bool():
            return value
        case "verify", str() if keys.fold(value) in keys.FLAGS:
            return keys.FLAGS[keys.fold(value)]
        case "macros", str():
            quoted = _DOUBLE_QUOTED.match(source.text, _value_start(source, key) - 1)
            if quoted and misread_escape(quoted[0]):
                raise _Fault("a command has lost its backslash here", _SINGLE_QUOTES)
            return value
        case "exclude", str():
            return keys.split_tags(value)
        case "exclude", list() if all(isinstance(tag, str) for tag in value):
            return tuple(filter(None, map(keys.as_tag, value)))
        case _ if key in _KEYS:
            raise _Fault(f"`{key}` cannot take this value", f"write it {_EXAMPLES}")
    hint = did_you_mean(key, _KEYS) or f"the settings are {', '.join(_KEYS)}"
    raise _Fault(f"there is no setting `{key}`", hint)


def _key_start(source: Source, key: str) -> int:
    found = re.search(rf"""^[ \t]*([\["']*{re.escape(key)})""", source.text, re.MULTILINE)
    return found.start(1) if found else 0


def _value_start(source: Source, key: str) -> int:
    start = _key_start(source, key)
    opening = re.compile(r"""=\s*('''|\"{3}|['"])""").search(source.text, start)
    return opening.end() if opening else start
