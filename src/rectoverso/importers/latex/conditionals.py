r"""`\if…\fi`, and the tests of ifthen, etoolbox and xparse. What cannot be decided is false."""

import re

from rectoverso.importers.latex.definitions import Scope
from rectoverso.importers.latex.lexer import word
from rectoverso.importers.latex.signatures import NO_VALUE, TRUE
from rectoverso.tex.commands import KNOWN
from rectoverso.tex.definitions import Macro
from rectoverso.tex.tokens import Stream, Token

_ARGUMENT_TEST = re.compile(r"\\If(NoValue|Value|Boolean|Blank)(TF|T|F)")
_EMPTINESS = (r"\ifstrempty", r"\ifblank", r"\notblank", r"\ifempty")
_WITH_BRACES = (*_EMPTINESS, r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifstrequal", r"\ifdef")
_SETTING = re.compile(r"\\([a-zA-Z@]+)(true|false)")
_MOST_UNCLOSED = 50
"""Each costs a search to the end of its file."""


class Conditionals:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._unclosed = 0
        self._flags = {"true": True, "pdf": True, "PDFTeX": True, "pdftex": True}

    def read(self, token: Token, stream: Stream) -> bool:
        """Leave the branch that holds in the stream, if the token has to do with a conditional."""
        name = token[0]
        if name == r"\newif":
            self._flags[word(stream.argument(token))[3:]] = False
        elif (setting := _SETTING.fullmatch(name)) and not name.startswith(r"\if"):
            self._flags[setting[1]] = setting[2] == "true"
        elif name in (r"\setboolean", r"\settoggle", r"\setbool"):
            flag, value = (word(stream.argument(token)) for _ in range(2))
            self._flags[flag] = value == "true"
        elif name == r"\else":
            self._branch(stream, (r"\fi",))
        elif name == r"\ifmmode":
            maths, end = self._branch(stream, (r"\else", r"\fi"))
            self._branch(stream, (r"\fi",)) if end == r"\else" else None
            stream.push([(r"\ensuremath", token[1]), ("{", token[1]), *maths, ("}", token[1])])
        elif name == r"\@ifstar":
            starred, plain = stream.argument(token), stream.argument(token)
            stream.push(starred if stream.accept("*") else plain)
        elif name in _WITH_BRACES or _ARGUMENT_TEST.fullmatch(name):
            self._choose(token, stream)
        elif self._opens(name, stream.peek()):
            if not self._holds(token, stream):
                self._branch(stream, (r"\else", r"\fi"))
        else:
            return name == r"\fi"
        return True

    def _opens(self, name: str, following: str) -> bool:
        if not name.startswith(r"\if") or name == r"\iff" or name in self._scope.macros:
            return False
        is_known = name[3:] in self._flags or name in (r"\iffalse", r"\ifx", r"\if")
        return is_known or (following != "{" and name not in _WITH_BRACES)

    def _holds(self, token: Token, stream: Stream) -> bool:
        if token[0] == r"\ifdefined":
            return self._is_defined(word(stream.argument(token)))
        if token[0] not in (r"\ifx", r"\if"):
            return self._flags.get(token[0][3:], False)
        if stream.accept(r"\relax") and stream.accept(r"\detokenize"):
            return not word(stream.argument(token)) and stream.accept(r"\relax")
        one, other = (stream.take()[0] if stream.peek() else "" for _ in range(2))
        return self._meaning(one) == self._meaning(other)

    def _meaning(self, name: str) -> object:
        meaning = self._scope.macros.get(name)
        if meaning:
            return meaning.body if isinstance(meaning, Macro) else meaning
        if name in (r"\empty", r"\@empty"):
            return ()
        return name if name in KNOWN or not name.startswith("\\") else None

    def _is_defined(self, name: str) -> bool:
        return name in self._scope.macros or name in KNOWN

    def _branch(self, stream: Stream, ends: tuple[str, ...]) -> tuple[list[Token], str]:
        taken: list[Token] = []
        depth = 0
        while stream.unread and self._unclosed < _MOST_UNCLOSED:
            name = (token := stream.unread.pop())[0]
            if name in ends and not depth:
                return taken, name
            if name.startswith(r"\if") and not (taken and taken[-1][0] == r"\newif"):
                depth += self._opens(name, stream.peek())
            depth -= name == r"\fi"
            taken.append(token)
        stream.push(taken)  # It was no conditional, after all.
        self._unclosed += 1
        return [], ""

    def _choose(self, token: Token, stream: Stream) -> None:
        name, given = token[0], word(stream.argument(token))
        branches = "TF"
        if test := _ARGUMENT_TEST.fullmatch(name):
            tests = {"NoValue": NO_VALUE, "Boolean": TRUE, "Blank": ""}
            holds = given == tests[test[1]] if test[1] in tests else given != NO_VALUE
            branches = test[2]
        elif name in _EMPTINESS:
            holds = bool(given) == (name == r"\notblank")
        elif name == r"\ifstrequal":
            holds = given == word(stream.argument(token))
        elif name == r"\ifdef":
            holds = self._is_defined(given)
        elif equal := re.fullmatch(r"\\equal\s*\{(.*?)\}\s*\{(.*)\}", given):
            holds = equal[1] == equal[2]
        else:
            flag = re.sub(r"^\\boolean\{(.*)\}$", r"\1", given)
            holds = given == r"\isempty{}" or self._flags.get(flag, False)
        arguments = {branch: stream.argument(token) for branch in branches}
        stream.push(arguments.get("T" if holds else "F", []))
