"""What a course has defined so far: macros, environments and kinds of theorem."""

import re
from typing import NamedTuple

from rectoverso.importers.chapters import kinds
from rectoverso.importers.latex import signatures, vocabulary
from rectoverso.importers.latex.lexer import optional, word
from rectoverso.importers.latex.signatures import Parameter, Template, texts
from rectoverso.importers.macros import Definitions
from rectoverso.tex.commands import KNOWN
from rectoverso.tex.definitions import DEFINERS, PREDEFINED, Macro, Macros, define
from rectoverso.tex.tokens import Stream, Token, is_word, join

Meaning = Macro | Template

_ALIASES = {r"\edef": r"\def", r"\xdef": r"\def", r"\newrobustcmd": r"\newcommand"}
_ALIASES |= {r"\renewrobustcmd": r"\newcommand"}
_DOCUMENT_COMMAND = re.compile(r"\\(?:New|Renew|Declare|Provide)(?:Expandable)?DocumentCommand")
_ENVIRONMENT = re.compile(r"\\(?:re)?newenvironment|\\(?:New|Renew|Declare)DocumentEnvironment")
_THEOREM = re.compile(
    r"\\(?:(?:sp)?newtheorem|newmdtheoremenv|new(?:shaded|framed|boxed)theorem|declaretheorem"
    r"|(?:re)?newtcbtheorem|(?:New|Declare)Tcb[tT]heorem)"
)
_BOX = re.compile(r"\\(?:re)?newtcolorbox|\\(?:New|Declare)TColorBox|\\newmdenv|\\NewEnviron")


class Statement(NamedTuple):
    """An environment that sets a theorem, a proof or the like apart."""

    kind: str
    """Nothing if it is none of those that we know."""
    parameters: tuple[Parameter, ...] | None = None
    r"""None for a title in brackets, as after `\newtheorem`."""
    heading: tuple[str, ...] = ()
    """Its own name, if it has one: `Zorn's lemma`."""


class Scope:
    def __init__(self) -> None:
        self.macros: dict[str, Meaning] = {}
        self.environments: dict[str, Template] = {}
        self.statements: dict[str, Statement] = {}
        self.listings: set[str] = set()
        self.kept: Macros = {}
        """Macros that stay in the formulas as their author wrote them, and go into the deck."""
        self._hidden: list[dict[str, Meaning | None]] = []

    def enter(self) -> None:
        self._hidden.append({})

    def leave(self) -> None:
        """What an environment defines, as drawings do their coordinates, ends with it."""
        for name, meaning in self._hidden.pop().items() if self._hidden else ():
            self.macros.pop(name, None)
            self.macros |= {name: meaning} if meaning else {}

    def statement(self, name: str) -> Statement | None:
        if name in self.statements or name in self.environments:
            return self.statements.get(name)
        kind = kinds.of_name(name)
        return Statement(kind) if kind and name not in vocabulary.ENVIRONMENTS else None

    def keeps(self, name: str, macro: Macro) -> bool:
        """Whether a deck can define the macro just as the course does."""
        if name not in self.kept and name not in KNOWN and self._is_plain(name, macro):
            self.kept[name] = macro
        return self.kept.get(name) is macro

    def kept_definitions(self) -> Definitions:
        return {name: _written(name, macro) for name, macro in self.kept.items()}

    def read(self, definer: Token, stream: Stream) -> bool:
        """Take in the definition that a token starts, if it starts one."""
        command = _ALIASES.get(definer[0], definer[0])
        if command in DEFINERS:
            self._macro((command, definer[1]), stream)
        elif _DOCUMENT_COMMAND.fullmatch(command):
            name, specification, body = (stream.argument(definer) for _ in range(3))
            self._set(
                word(name), Template(signatures.described(specification, definer), texts(body))
            )
        elif _ENVIRONMENT.fullmatch(command) or _BOX.fullmatch(command):
            self._environment(definer, stream)
        elif _THEOREM.fullmatch(command):
            self._theorem(definer, stream)
        elif command == r"\WithSuffix":
            stream.argument(definer)  # It defines a starred form, which must not replace the plain.
        elif command in (r"\lstnewenvironment", r"\DefineVerbatimEnvironment", r"\excludecomment"):
            self.listings.add(word(stream.argument(definer)))
        else:
            return False
        return True

    def _macro(self, definer: Token, stream: Stream) -> None:
        defined: Macros = {}
        define(definer, stream, defined)
        for name, macro in defined.items():
            if macro.is_final:
                self._set(name, self.macros.get("".join(map(str, macro.body)), macro))
            elif definer[0] != r"\providecommand" or name not in self.macros:
                self._set(name, macro, is_global=definer[0] == r"\gdef")

    def _set(self, name: str, meaning: Meaning, is_global: bool = False) -> None:
        # A course that restyles \section or \emph still means a section, or emphasis.
        if name in vocabulary.STRUCTURE or name in DEFINERS:
            return
        if kinds.of_name(name) == "solution" and len(meaning.parameters) == 1 and len(name) > 4:
            # Its own definition may well hide it, in the students' version.
            meaning = Macro((r"\begin", *"{solution}", 0, r"\end", *"{solution}"), ((),))
        if self._hidden and not is_global:
            self._hidden[-1].setdefault(name, self.macros.get(name))
        self.macros[name] = meaning

    def _environment(self, definer: Token, stream: Stream) -> None:
        command = definer[0]
        stream.accept("*")
        settings = optional(stream) or []
        name = word(stream.argument(definer))
        if "Document" in command or "TColorBox" in command:
            parameters = signatures.described(stream.argument(definer), definer)
        else:
            parameters = signatures.counted(stream)
        opening = settings if command == r"\newmdenv" else stream.argument(definer)
        is_box = bool(_BOX.fullmatch(command))
        ending = [] if is_box else stream.argument(definer)
        if name in vocabulary.ENVIRONMENTS:
            return
        if kind := self._kind(name, opening):
            self.statements[name] = Statement(kind, parameters or None)
        else:
            self.environments[name] = Template(
                parameters, () if is_box else texts(opening), texts(ending)
            )

    def _kind(self, name: str, opening: list[Token]) -> str:
        """By its name in full, by the environment that it opens, or by what it prints."""
        code = join(opening)
        inner = (self.statement(name) for name in re.findall(r"\\begin\s*\{([^{}]*)\}", code))
        printed = kinds.mentioned(_printed(re.sub(r"\\\w*counter\{[^{}]*\}|\w+ *=", " ", code)))
        found = (kinds.of_word(name), *(s.kind for s in inner if s), *printed, kinds.of_name(name))
        return next(filter(None, found), "")

    def _theorem(self, definer: Token, stream: Stream) -> None:
        stream.accept("*")
        settings = optional(stream)
        name = word(stream.argument(definer))
        settings = optional(stream) or settings
        parameters = None
        if definer[0] == r"\declaretheorem":
            given = re.search(r"\b(?:name|title|heading) *= *([^,]*)", join(settings or []))
            heading = given[1] if given else name
            written: tuple[str, ...] = tuple(heading)
        else:
            written = texts(tokens := stream.argument(definer))
            heading = join(tokens)
        if "tcb" in definer[0].lower():
            parameters = (Parameter("[", "]"), Parameter("{", "}"), Parameter("{", "}"))
        printed = _printed(heading)
        mentioned = kinds.mentioned(printed)
        # A "Définition-proposition" has a proof.
        kind = next((kind for kind in mentioned if kind != "definition"), "".join(mentioned[:1]))
        kind = kind or ("" if printed.strip() else kinds.of_name(name))
        is_named = kind and len(re.findall(r"\w{3,}", printed)) > len(mentioned)
        self.statements[name] = Statement(kind, parameters, written if is_named else ())

    def _is_plain(self, name: str, macro: Macro) -> bool:
        commands = [text for text in macro.body if isinstance(text, str) and text[0] in "\\$"]
        return bool(
            commands
            and is_word(name)
            and not (macro.is_final or macro.fences or macro.prefix or any(macro.parameters))
            and macro.default is None
            and all(c in KNOWN or c in PREDEFINED for c in commands)
            and not any(c in self.macros or c in vocabulary.NOT_FOR_A_DECK for c in commands)
            and name not in commands
        )


def _printed(tex: str) -> str:
    """The words of some TeX, roughly: enough to tell `Th\\'eor\\`eme`."""
    return re.sub(r"\\[a-zA-Z@]+", " ", re.sub(r"\\['`^\"] ?(?:\{(\w)\})?", r"\1", tex))


def _written(name: str, macro: Macro) -> str:
    body = join([(text if isinstance(text, str) else f"#{text + 1}", 0) for text in macro.body])
    count = f"[{len(macro.parameters)}]" if macro.parameters else ""
    return f"\\newcommand{{{name}}}{count}{{{body}}}"
