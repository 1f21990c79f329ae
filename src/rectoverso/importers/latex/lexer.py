"""A file as TeX sees it: without comments, and with each run of blanks a single token."""

import re

from rectoverso.tex.tokens import Stream, Token, is_blank, texts_of, tokenize

PAR = r"\par"
LISTING = "\ufdd5"
VERBATIM = "\ufdd6"
"""Each starts a token that holds code as it was typed: a block, or a few words."""

_NOT_PLAIN_TEX = re.compile(
    r"""\\[\\%]
    | (?P<comment> %.*+ (?:\n[ \t]*+(?!\n))? )
    | \\begin\s*\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}
      (?: (?:\[[^\]]*+\])? (?:\{\w++\})? ) (?P<listing>(?s:.*?)) (?:\\end\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline(?:\[[^\]\n]*+\])?) (?P<mark>[^\w\s{\[]) (?P<code>.{0,500}?) (?P=mark)
    | \\url\{(?P<address>[^{}\#\\\n]*+)\}
    | (?P<internal> \\(?:[a-zA-Z]++@|@[a-zA-Z@])[a-zA-Z@]*+ )
    | \\ExplSyntaxOn (?s:.*?) (?:\\ExplSyntaxOff|\Z)
    """,
    re.VERBOSE,
)
_LONGEST_OPTION = 1000


def lex(text: str, origin: int = 0) -> list[Token]:
    tokens: list[Token] = []
    done = 0
    for found in _NOT_PLAIN_TEX.finditer(text):
        if found[0] in ("\\\\", "\\%"):
            continue
        tokens += tokenize(text[done : found.start()], origin + done)
        done, place = found.end(), origin + found.start()
        if found["internal"]:
            tokens.append((found[0], place))
        elif found["name"] and not found["name"].startswith(("comment", "file")):
            tokens.append((LISTING + found["listing"].strip("\n"), place))
        elif code := found["code"] or found["address"]:
            tokens.append((VERBATIM + code, place))
    tokens += tokenize(text[done:], origin + done)
    return [_blank(token) if token[0][-1].isspace() else token for token in tokens]


def optional(stream: Stream) -> list[Token] | None:
    """An argument in brackets. The `[` of an interval, which nothing closes, is left to be read."""
    if stream.peek() != "[":
        return None
    depth = 0
    for text, _ in stream.unread[:-_LONGEST_OPTION:-1]:
        depth += (text == "{") - (text == "}")
        if depth < 0:
            break
        if text == "]" and not depth:
            return stream.option()
    return None


def word(tokens: list[Token] | None) -> str:
    return "".join(texts_of(tokens or ())).strip()


def placed(tex: str, place: int) -> list[Token]:
    """Tokens that stand for what is at one place."""
    return [(text, place) for text, _ in lex(tex)]


def _blank(token: Token) -> Token:
    text, place = token
    if text[0] == "\\":
        return "\\ ", place
    if not is_blank(text):
        return token
    lines = text.count("\n")
    return PAR if lines > 1 else "\n" if lines else " ", place
