"""Commands and environments whose arguments are described as in `\\NewDocumentCommand`."""

from typing import NamedTuple

from rectoverso.importers.latex.lexer import optional, word
from rectoverso.tex.tokens import Stream, TexError, Token, is_blank

NO_VALUE = r"\NoValue"
TRUE = r"\BooleanTrue"

_DEFAULTED = "ODRG"


class Parameter(NamedTuple):
    opening: str
    """Nothing for a mandatory one."""
    closing: str = ""
    """Nothing for a star or another flag."""
    default: tuple[str, ...] = (NO_VALUE,)


class Template(NamedTuple):
    parameters: tuple[Parameter, ...]
    body: tuple[str, ...]
    ending: tuple[str, ...] = ()
    r"""What an environment's `\end` stands for."""

    def arguments(self, call: Token, stream: Stream) -> list[list[Token]]:
        given = [_argument(parameter, call, stream) for parameter in self.parameters]
        known = [argument or [] for argument in given]
        return [
            filled(parameter.default, known, call[1]) if argument is None else argument
            for parameter, argument in zip(self.parameters, given, strict=True)
        ]


def described(specification: list[Token], definer: Token) -> tuple[Parameter, ...]:
    """Of `s O{1} m`."""
    stream, parameters = Stream(specification), []
    while stream.peek():
        letter = stream.take()[0]
        if letter in "+!b":
            continue
        if letter in ("d", "D", "r", "R"):
            parameter = Parameter(word(stream.argument(definer)), word(stream.argument(definer)))
        elif letter == "t":
            parameter = Parameter(word(stream.argument(definer)))
        elif letter.lower() in _USUAL:
            parameter = _USUAL[letter.lower()]
        else:
            raise TexError("bad-macro", f"arguments of the type {letter} are not read", definer)
        if letter in _DEFAULTED:
            parameter = parameter._replace(default=texts(stream.argument(definer)))
        parameters.append(parameter)
    return tuple(parameters)


def counted(stream: Stream) -> tuple[Parameter, ...]:
    r"""Of the `[2][default]` that follows the name in `\newenvironment`."""
    count, default = word(optional(stream)), optional(stream)
    parameters = [_USUAL["m"]] * (int(count) if count in tuple("123456789") else 0)
    if parameters and default is not None:
        parameters[0] = _USUAL["o"]._replace(default=texts(default))
    return tuple(parameters)


def filled(body: tuple[str, ...], arguments: list[list[Token]], place: int) -> list[Token]:
    numbered = {str(number): argument for number, argument in enumerate(arguments, 1)}
    tokens: list[Token] = []
    unread = iter(body)
    for text in unread:
        if text == "#" and (text := next(unread, "#")) in numbered:
            tokens += numbered[text]
        else:
            tokens.append((text, place))
    return tokens


def texts(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(" " if is_blank(text) else text for text, _ in tokens)


def _argument(parameter: Parameter, call: Token, stream: Stream) -> list[Token] | None:
    opening, closing, _ = parameter
    if not opening:
        return stream.argument(call)
    if not closing:
        return [(TRUE, call[1])] if stream.accept(opening) else None
    if opening == "[":
        return optional(stream)
    return stream.up_to([closing], stream.take()) if stream.peek() == opening else None


_USUAL = {
    "m": Parameter(""),
    "o": Parameter("[", "]"),
    "g": Parameter("{", "}"),
    "s": Parameter("*"),
}
