"""A deck's `macros:`, and the LaTeX preambles that it inputs. Only definitions count."""

from collections.abc import Callable

from rectoverso.core.diagnostic import Diagnostic, InputError, TextDiagnostic
from rectoverso.core.model import Text
from rectoverso.tex.definitions import DEFINERS, PREDEFINED, Macros, define
from rectoverso.tex.tokens import Stream, TexError, Token, texts_of, tokenize

Load = Callable[[str, Text], Text]
"""Gives the file that a text inputs under a name, or raises InputError."""


def read_preamble(
    text: Text | None, load: Load, common: Text | None = None
) -> tuple[Macros, list[Diagnostic]]:
    """The project's `common` macros come first, so that a deck may redefine them."""
    preamble = _Preamble(load)
    for part in filter(None, (common, text)):
        preamble.read(part)
    return preamble.macros, preamble.diagnostics


class _Preamble:
    _MOST_INPUTS = 100

    def __init__(self, load: Load) -> None:
        self.load = load
        self.macros = dict(PREDEFINED)
        self.diagnostics: list[Diagnostic] = []
        self.seen: set[str] = set()

    def read(self, text: Text) -> None:
        stream = Stream(tokenize(text.value))
        while stream.unread:
            token = stream.unread.pop()
            try:
                if token[0] in DEFINERS and not _is_internal(stream):
                    define(token, stream, self.macros)
                elif token[0] == r"\input":
                    self.input(token, stream, text)
                elif token[0] == r"\begin" and _word(stream.argument(token)) == "document":
                    return
                elif token[0] == r"\iffalse":
                    stream.up_to([r"\fi"], token)
                elif token[0] == "{":
                    stream.up_to(["}"], token)
            except TexError as failure:
                self.diagnostics.append(text.diagnose(failure.problem))

    def input(self, command: Token, stream: Stream, text: Text) -> None:
        if stream.peek() != "{":
            raise TexError("bad-macro", r"\input takes a file name in braces", command)
        name = _word(stream.argument(command))
        try:
            included = self.load(name, text)
        except InputError as failure:
            found = failure.diagnostic
            here = TextDiagnostic(found.code, found.message, command[1], len(name) + 8, found.hint)
            self.diagnostics.append(found if found.span.line else text.diagnose(here))
            return
        file = included.source.name if included.source else name
        if len(self.seen) == self._MOST_INPUTS:
            raise TexError("limit", f"a deck inputs at most {self._MOST_INPUTS} files", command)
        if file not in self.seen:
            self.seen.add(file)
            self.read(included)


def _word(tokens: list[Token]) -> str:
    return "".join(texts_of(tokens)).strip()


def _is_internal(stream: Stream) -> bool:
    """Whether the name being defined holds an `@`, which makes it of use to LaTeX alone."""
    name = texts_of(stream.unread[:-4:-1])
    return any(text.endswith("@") for text in name) or r"\csname" in name
