r"""Reading `\newcommand` and its kin."""

from typing import NamedTuple

from rectoverso.tex.commands import KNOWN
from rectoverso.tex.tokens import Stream, TexError, Token, is_blank, split, texts_of


class Macro(NamedTuple):
    body: tuple[str | int, ...]
    """Tokens, and the numbers of parameters from 0."""
    parameters: tuple[tuple[str, ...], ...] = ()
    r"""For each parameter, the tokens that end it in a `\def`; usually none."""
    default: tuple[str, ...] | None = None
    """Makes the first parameter optional."""
    prefix: tuple[str, ...] = ()
    r"""What a `\def` requires between its name and its first parameter."""
    is_final: bool = False
    r"""Made by `\let` from one of MathJax's commands, whatever that name has come to mean."""
    fences: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    r"""The two sides of a `\DeclarePairedDelimiter`."""


Macros = dict[str, Macro]

_NEW_COMMAND = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEF = (r"\def", r"\gdef")
DEFINERS = frozenset(
    (*_NEW_COMMAND, *_DEF, r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter")
)

PREDEFINED: Macros = {
    name: Macro(tuple(split(body)))
    for name, body in {
        **{rf"\{letter}": rf"\mathbb{{{letter}}}" for letter in "RNZQC"},
        r"\mathds": r"\mathbb",
        r"\mathbbm": r"\mathbb",
        r"\bm": r"\boldsymbol",
        r"\llbracket": r"\mathopen{[\![}",
        r"\rrbracket": r"\mathclose{]\!]}",
        r"\xspace": "",
    }.items()
} | {r"\ensuremath": Macro((0,), ((),))}


def define(definer: Token, stream: Stream, macros: Macros) -> None:
    """Read the definition that `definer` starts, and add it to `macros`."""
    kind = definer[0]
    is_starred = stream.accept("*")
    name = _name(definer, stream)
    if kind in _NEW_COMMAND:
        macro = _new_command(definer, stream)
        is_own = name in macros and macros[name] is not PREDEFINED.get(name)
        if kind == r"\providecommand" and (is_own or name in KNOWN):
            return
    elif kind in _DEF:
        macro = _def(definer, stream)
    elif kind == r"\let":
        stream.accept("=")
        meaning = tuple(texts_of(stream.argument(definer)))
        macro = macros.get("".join(meaning)) or Macro(meaning, is_final=True)
    elif kind == r"\DeclareMathOperator":
        operator = (r"\operatorname", "*") if is_starred else (r"\operatorname",)
        macro = Macro((*operator, "{", *_body(stream.argument(definer), 0), "}"))
    else:
        left, right = (tuple(texts_of(stream.argument(definer))) for _ in range(2))
        macro = Macro((), ((),), fences=(left, right))
    macros[name] = macro


def _name(definer: Token, stream: Stream) -> str:
    written = [text for text, _ in stream.argument(definer) if not is_blank(text)]
    if len(written) != 1 or written[0][0] != "\\":
        hint = r"a name is a backslash and letters only, as in \newcommand{\E}{\mathbb{E}}"
        raise TexError("bad-macro", f"{definer[0]} must be followed by a name", definer, hint)
    return written[0]


def _new_command(definer: Token, stream: Stream) -> Macro:
    option = stream.option()
    count = "0" if option is None else "".join(texts_of(option)).strip()
    if len(count) != 1 or count not in "0123456789":
        raise TexError("bad-macro", "a macro takes from 0 to 9 arguments", definer)
    default = stream.option() if int(count) else None
    body = _body(stream.argument(definer), int(count))
    return Macro(body, ((),) * int(count), None if default is None else tuple(texts_of(default)))


def _def(definer: Token, stream: Stream) -> Macro:
    endings: list[list[str]] = [[]]
    while stream.peek() not in ("{", ""):
        token = stream.take()
        if token[0] != "#":
            endings[-1].append(token[0])
        elif stream.accept(str(len(endings))):
            endings.append([])
        else:
            raise TexError("bad-macro", "parameters are numbered in order, from #1", token)
    prefix, *parameters = map(tuple, endings)
    body = _body(stream.argument(definer), len(parameters))
    return Macro(body, tuple(parameters), prefix=prefix)


def _body(tokens: list[Token], count: int) -> tuple[str | int, ...]:
    body: list[str | int] = []
    unread = tokens[::-1]
    while unread:
        text, _ = token = unread.pop()
        following = unread[-1][0] if unread else ""
        if text[0] == "%":
            del unread[-1:]  # a comment takes its line break with it
        elif text == "#" and following == "#":
            body.append(unread.pop()[0])
        elif text == "#" and len(following) == 1 and following in "123456789"[:count]:
            body.append(int(unread.pop()[0]) - 1)
        elif text == "#" and not _is_colour(unread):
            hint = r"declare its arguments, as in \newcommand{\f}[2]{…}"
            raise TexError("bad-macro", f"this macro has no argument #{following}", token, hint)
        else:
            body.append(" " if text.isspace() else text)
    return tuple(body)


def _is_colour(unread: list[Token]) -> bool:
    digits = "".join(texts_of(unread[:-8:-1])).partition("}")[0]
    return len(digits) in (3, 6) and all(digit in "0123456789abcdefABCDEF" for digit in digits)
