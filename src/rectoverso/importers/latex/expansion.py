"""A document's tokens, once its inputs are read, its macros expanded and its tests decided."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from rectoverso.core import limits
from rectoverso.importers.latex import signatures
from rectoverso.importers.latex.conditionals import Conditionals
from rectoverso.importers.latex.definitions import Meaning, Scope
from rectoverso.importers.latex.lexer import PAR, optional, placed, word
from rectoverso.importers.latex.signatures import NO_VALUE, Template
from rectoverso.tex.macros import meaning_of
from rectoverso.tex.tokens import Stream, TexError, Token, is_word

DRAWING = r"\drawing@"
"""Stands for a figure that was not read."""

Warn = Callable[[str, int], None]

_INPUTS = (r"\input", r"\include", r"\subfile", r"\InputIfFileExists", r"\@input")
_IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty"}
_PACKAGES |= dict.fromkeys((r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions"), ".cls")
_SILENT = (r"\protect", r"\relax", r"\noexpand", r"\global", r"\long", r"\unless", NO_VALUE)
_MOST_EXPANDED = 5_000_000


class Inputs(Protocol):
    def follow(self, name: str, place: int, read: Callable[[list[Token]], None]) -> None:
        """Have the file that is input under this name read, if it may be."""

    def enter(self, folder: str, is_relative: bool) -> None: ...

    def leave(self) -> None: ...


class ExpansionLimit(Exception):
    """Macros have expanded to more than a document may hold."""

    def __init__(self, place: int) -> None:
        super().__init__(f"macros expand to more than {_MOST_EXPANDED:,} tokens here")
        self.place = place


class Expander:
    def __init__(self, warn: Warn, inputs: Inputs | None = None, keeps_macros: bool = True) -> None:
        self.scope = Scope()
        self.output: list[Token] = []
        self.title: list[Token] = []
        self.in_preamble = False
        self.stops_at_document = False
        self._warn = warn
        self._keeps_macros = keeps_macros
        self._inputs = inputs
        self._conditionals = Conditionals(self.scope)
        self._spent: Counter[int] = Counter()
        self._budget = _MOST_EXPANDED
        self._endings: list[tuple[str, list[Token]]] = []

    def read(self, tokens: list[Token]) -> None:
        stream = Stream(tokens)
        unread, output = stream.unread, self.output
        while unread:
            token = unread.pop()
            try:
                if token[0][0] == "\\":
                    self._command(token, stream)
                elif not self.in_preamble:
                    output.append(token)
                elif token[0] == "{":
                    stream.up_to(["}"], token)  # an argument of a command that sets the layout
            except TexError as failure:
                if not unread:
                    problem = failure.problem
                    self._warn(f"{problem.message}, so the file ends here", problem.offset)

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """A name or a title, which is needed at once. Its macros have no arguments to speak of."""
        stream = Stream(tokens)
        result: list[Token] = []
        while stream.unread:
            token = stream.unread.pop()
            if (meaning := self.scope.macros.get(token[0])) and token[0] not in self.scope.kept:
                self._expand(token, meaning, stream, result)
            else:
                result.append(token)
        return result

    def _command(self, token: Token, stream: Stream) -> None:
        name = token[0]
        if meaning := self.scope.macros.get(name):
            if isinstance(meaning, Template) or not (
                self._keeps_macros and self.scope.keeps(name, meaning)
            ):
                self._expand(token, meaning, stream, self.output)
            elif not self.in_preamble:
                self.output.append(token)
                arguments = [stream.argument(token) for _ in meaning.parameters]
                stream.push([t for tokens in arguments for t in _braced(tokens, token[1])])
        elif name in (r"\begin", r"\end"):
            self._environment(token, self._name(token, stream), stream)
        elif name in _INPUTS or name in _IMPORTS or name in _PACKAGES:
            self._input(token, stream)
        elif name in (r"\expandafter", r"\csname"):
            self._built_name(token, stream)
        elif name == r"\title":
            optional(stream)
            self.title = self.title or self.expanded(stream.argument(token))
        elif name == r"\mathpalette":
            # It hands a macro the style in force, which that macro can do without.
            stream.push([*stream.argument(token), *_braced([], token[1])])
        elif name == r"\AtBeginDocument":
            stream.push(stream.argument(token))
        elif name == r"\endinput":
            stream.unread.clear()
        elif not (
            name in _SILENT
            or self._conditionals.read(token, stream)
            or self.scope.read(token, stream)
            or self.in_preamble
        ):
            self.output.append(token)

    def _expand(self, call: Token, meaning: Meaning, stream: Stream, output: list[Token]) -> None:
        if isinstance(meaning, Template):
            tokens = signatures.filled(meaning.body, meaning.arguments(call, stream), call[1])
        else:
            tokens = meaning_of(call, meaning, stream, output)
        if not self._affords(call, tokens):
            self.scope.macros.pop(call[0], None)
            while stream.unread and stream.unread[-1][1] == call[1]:
                stream.unread.pop()
        elif isinstance(meaning, Template) or not meaning.is_final:
            stream.push(tokens)
        elif not self.in_preamble:
            output += tokens

    def _affords(self, call: Token, tokens: list[Token]) -> bool:
        """A macro's tokens take the place of its call, so all that it leads to is counted there."""
        self._budget -= len(tokens) + 1
        if self._budget < 0:
            raise ExpansionLimit(call[1])
        self._spent[call[1]] += len(tokens) + 1
        if self._spent[call[1]] <= limits.MACRO_TOKENS:
            return True
        if not self.in_preamble:
            self._warn("a macro expands without end here, or past the limit", call[1])
            self.output += placed(f"${call[0]}$", call[1])
        return False

    def _name(self, command: Token, stream: Stream) -> str:
        tokens = stream.argument(command)
        # The blank in `\input{\folder file}` only ends a macro's name.
        ends = {i + 1 for i, (text, _) in enumerate(tokens) if is_word(text)}
        kept = [t for i, t in enumerate(tokens) if not (i in ends and t[0].isspace())]
        return word(self.expanded(kept))

    def _built_name(self, token: Token, stream: Stream) -> None:
        first = [stream.take()] if token[0] == r"\expandafter" and stream.peek() else []
        if not first or stream.accept(r"\csname"):
            name = word(self.expanded(stream.up_to([r"\endcsname"], token)))
            first.append((f"\\{name}" if name else r"\relax", token[1]))
        stream.push(first)

    def _environment(self, token: Token, name: str, stream: Stream) -> None:
        scope, place, begins = self.scope, token[1], token[0] == r"\begin"
        if name == "document":
            self.in_preamble = False
            self.output.append((PAR, place))
            if self.stops_at_document or not begins:
                stream.unread.clear()
        elif begins and name in scope.listings and not scope.statement(name):
            _skip_environment(name, stream)
        elif not (template := scope.environments.get(name)) or scope.statement(name):
            scope.enter() if begins else scope.leave()
            if not self.in_preamble:
                self.output.append((f"{token[0]}{{{name}}}", place))
        elif begins:
            arguments = template.arguments(token, stream)
            self._endings.append((name, signatures.filled(template.ending, arguments, place)))
            opening = signatures.filled(template.body, arguments, place)
            if self._affords(token, opening):
                stream.push(opening)
        elif self._endings and self._endings[-1][0] == name:
            stream.push(self._endings.pop()[1])

    def _input(self, token: Token, stream: Stream) -> None:
        command, place = token
        stream.accept("*")
        optional(stream)
        name = self._name(token, stream) if stream.peek() == "{" else _bare_name(stream)
        self.in_preamble |= command == r"\documentclass"
        if not self._inputs:
            return
        if command in _PACKAGES:
            for package in name.split(","):
                suffix = "" if Path(package).suffix == ".tex" else _PACKAGES[command]
                self._inputs.follow("".join(package.split()) + suffix, place, self._read_package)
        elif command in _IMPORTS:
            self._inputs.enter(name, command.startswith(r"\sub"))
            try:
                self._inputs.follow(self._name(token, stream), place, self.read)
            finally:
                self._inputs.leave()
        else:
            was_in_preamble = self.in_preamble
            self._inputs.follow(name, place, self.read)
            if self.stops_at_document and was_in_preamble and not self.in_preamble:
                stream.unread.clear()

    def _read_package(self, tokens: list[Token]) -> None:
        was_in_preamble, self.in_preamble = self.in_preamble, True
        self.read(tokens)
        self.in_preamble = was_in_preamble


def _braced(tokens: list[Token], place: int) -> list[Token]:
    return [("{", place), *tokens, ("}", place)]


def _bare_name(stream: Stream) -> str:
    r"""As in `\input chapter1`."""
    letters = [stream.take()] if stream.peek() else []
    while stream.unread and not (
        stream.unread[-1][0].isspace() or stream.unread[-1][0][0] in "\\}"
    ):
        letters.append(stream.unread.pop())
    return word(letters)


def _skip_environment(name: str, stream: Stream) -> None:
    while stream.unread:
        if (token := stream.unread.pop())[0] == r"\end" and word(stream.argument(token)) == name:
            return
