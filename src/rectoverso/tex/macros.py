"""Expanding macros when compiling, because in Anki a definition leaks from card to card."""

from collections.abc import Sequence

from rectoverso.core import limits
from rectoverso.tex.commands import REGULAR
from rectoverso.tex.definitions import DEFINERS, PREDEFINED, Macro, Macros, define
from rectoverso.tex.tokens import Stream, TexError, Token, is_blank, tokenize

_DOUBLE_BRACKETS = {r"\llbracket": "[", r"\rrbracket": "]"}
_ARITIES = {name: len(c.arguments) for name, c in REGULAR.items() if "m" in c.arguments}
_ARITIES |= {"^": 1, "_": 1, r"\sqrt": 1}
_LOOK_BACK = 200


class Runaway(TexError):
    def __init__(self, call: Token) -> None:
        message = f"{call[0]} expands without end, or past the limit"
        super().__init__("runaway-macro", message, call, "does its definition call itself?")
        self.name = call[0]


def expand(tokens: Sequence[Token], macros: Macros) -> list[Token]:
    """Replace each macro by its meaning. Definitions among the tokens are added to `macros`.

    A token from a macro's body takes the place of the call; an argument keeps its own.
    """
    stream = Stream(tokens)
    unread = stream.unread
    output: list[Token] = []
    budget = limits.MACRO_TOKENS
    outermost = ("", -1)
    while unread:
        token = unread.pop()
        if token[0] in DEFINERS:
            define(token, stream, macros)
        elif (macro := macros.get(token[0])) is None:
            output.append(token)
        else:
            if token[1] != outermost[1]:
                outermost = token
            meaning = meaning_of(token, macro, stream, output)
            budget -= len(meaning) + 1
            if budget < 0:
                raise Runaway(outermost)
            if macro.is_final:
                output += meaning
            else:
                stream.push(meaning)
    return output


def runs_away(name: str, macros: Macros) -> bool:
    """Whether the fault lies in a macro's definition, rather than in the arguments of one call."""
    try:
        expand(tokenize(name + "{x}" * 9), dict(macros))
    except TexError as failure:
        return isinstance(failure, Runaway)
    return False


def meaning_of(call: Token, macro: Macro, stream: Stream, output: list[Token]) -> list[Token]:
    name, place = call
    body = macro.body
    if name in _DOUBLE_BRACKETS and macro is PREDEFINED[name] and (size := _size(output)):
        body = (_DOUBLE_BRACKETS[name], r"\!", size, _DOUBLE_BRACKETS[name])
    elif macro.fences:
        body = _fenced(*macro.fences, stream)
    arguments = _arguments(call, macro, stream)
    meaning: list[Token] = []
    for item in body:
        if isinstance(item, str):
            meaning.append((item, place))
        elif len(meaning) <= limits.MACRO_TOKENS:
            meaning += arguments[item]
    if len(meaning) > 1 and awaits_argument(output):
        return [("{", place), *meaning, ("}", place)]
    return meaning


def _arguments(call: Token, macro: Macro, stream: Stream) -> list[list[Token]]:
    if not all(map(stream.accept, macro.prefix)):
        raise TexError("bad-macro", f"{call[0]} must be followed by {''.join(macro.prefix)}", call)
    arguments: list[list[Token]] = []
    if macro.default is not None:
        option = stream.option()
        arguments.append([(text, call[1]) for text in macro.default] if option is None else option)
    for ending in macro.parameters[len(arguments) :]:
        arguments.append(stream.up_to(list(ending), call) if ending else stream.argument(call))
    return arguments


def _fenced(left: tuple[str, ...], right: tuple[str, ...], stream: Stream) -> tuple[str | int, ...]:
    if stream.accept("*"):
        return (r"\left", *left, 0, r"\right", *right)
    size = [text for text, _ in stream.option() or ()]
    return (*size, *left, 0, *size, *right)


def _size(output: list[Token]) -> str | None:
    r"""The `\left` or `\big` that has just been written, and wants a single delimiter."""
    last = next((text for text, _ in reversed(output) if not is_blank(text)), "")
    is_size = last in (r"\left", r"\right") or (last in REGULAR and REGULAR[last].arguments == "d")
    return last if is_size else None


def awaits_argument(output: list[Token]) -> bool:
    r"""Whether the next token is an argument, as in `\hat\E`, so that it must stay in one piece."""
    depth = given = 0
    for index in range(len(output) - 1, max(len(output) - _LOOK_BACK, 0) - 1, -1):
        text = output[index][0]
        depth += (text == "}") - (text == "{")
        if depth < 0:
            return False
        if not depth and not is_blank(text):
            if text in _ARITIES:
                return _ARITIES[text] > given
            if given:
                return False
            given += 1
    return False
