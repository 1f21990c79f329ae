"""Will Anki draw this formula? And if not, which token is to blame?"""

import re
from collections.abc import Callable, Iterable

from rectoverso.core import limits
from rectoverso.core.diagnostic import TextDiagnostic, did_you_mean
from rectoverso.tex import commands
from rectoverso.tex.mathjax import Rejection
from rectoverso.tex.quick import EXCUSED, surely_fine
from rectoverso.tex.tokens import Token, is_blank, spaced, texts_of, too_deep

Judge = Callable[[str], Rejection | None]

# Matched on the text, not the tokens: MathJax reads inside what we take for a comment.
_UNSAFE = re.compile(r"\\href(?![a-zA-Z]|\s*\{https?://)|\\mmlToken")
_HUGE_COUNT = re.compile(r"\\begin\s*\{x*align(?:ed)?at\*?\s*\}\s*(?:\[[^\]]*\]\s*)?\{\s*\d{4}")
_CLOSER_OF = {"{": "}", r"\left": r"\right", r"\begin": r"\end"}
_UNPAIRED = re.compile(r"Missing(?!Open|Script|Arg|Or)|Extra(?!Middle|Align)|EnvMissingEnd")
_HINTS = {
    "Misplaced": r"write \& for the sign; columns need an environment such as aligned",
    "CantUseHash1": r"write \# for the sign",
    "MissingOrUnrecognizedDelim": r"a brace is written \{, and no delimiter is written as a dot",
    "DoubleExponent": "group with braces, as in {x^a}^b or x^{ab}",
    "DoubleSubscripts": "group with braces, as in {x_a}_b or x_{ab}",
}
_PICTURE = "save the drawing as SVG or PNG, and write ![what it shows](figure.svg)"
# What to do about the parts of LaTeX that are no mathematics to MathJax.
_INSTEAD = {
    name: advice
    for names, advice in {
        r"tikzcd xy \xymatrix": rf"write the diagram with \begin{{CD}}, or {_PICTURE}",
        r"tikzpicture pspicture picture circuitikz forest \tikz \chemfig \tkzTabInit": _PICTURE,
        r"axis \addplot": f"draw the curves with a `plot` block, or {_PICTURE}",
        r"figure \includegraphics": "outside the formula, write ![what it shows](figure.svg)",
        "tabular tabularx table": r"write a Markdown table, or \begin{array} for mathematics",
        r"itemize enumerate description \item": "write a Markdown list: `- ` before each item",
        "verbatim lstlisting minted": "put the code between two lines of ```",
        "center quote theorem definition lemma proof": "keep only the text inside it",
    }.items()
    for name in names.split()
}


def fault(
    tokens: list[Token], excused: frozenset[Token], macros: Iterable[str], judge: Judge
) -> TextDiagnostic | None:
    if surely_fine([EXCUSED if token in excused else token[0] for token in tokens]):
        return None
    tokens = spaced(tokens)
    tex = "".join(texts_of(tokens))
    if refusal := _refusal(tex, tokens):
        return refusal
    rejection = judge(tex)
    return _explain(rejection, tokens, macros) if rejection else None


def _refusal(tex: str, tokens: list[Token]) -> TextDiagnostic | None:
    if unsafe := _UNSAFE.search(tex):
        message = f"{unsafe[0]} could run a script in the card"
        token = token_at(tokens, unsafe.start())
        return _problem("unsafe-formula", message, token, r"\href takes an http(s) address only")
    if huge := _HUGE_COUNT.search(tex):
        return _problem("limit", "too many columns", token_at(tokens, huge.start()))
    depth = 0
    for token in tokens:
        depth += (token[0] in _CLOSER_OF) - (token[0] in _CLOSER_OF.values())
        if depth > limits.FORMULA_DEPTH:
            return too_deep(token).problem
    return None


def _explain(rejection: Rejection, tokens: list[Token], macros: Iterable[str]) -> TextDiagnostic:
    token = _last_read(rejection, tokens)
    if rejection.id == "UndefinedControlSequence":
        name = rejection.message.removeprefix("Undefined control sequence ")
        if token[0] != name:
            token = next((other for other in tokens if other[0] == name), token)
        hint = _INSTEAD.get(name) or _nearest_command(name, {*commands.KNOWN, *macros})
        return _problem("unknown-command", f"Anki's MathJax has no {name}", token, hint)
    message, hint = rejection.message, _HINTS.get(rejection.id, "")
    if rejection.id in ("UnknownEnv", "EnvBadEnd"):
        before = tokens[: tokens.index(token) + 1]
        token = next((t for t in reversed(before) if t[0] in (r"\begin", r"\end")), token)
        if name_found := re.search("'(.*)'", message):
            nearest = did_you_mean(name_found[1], commands.ENVIRONMENTS, likeness=0.75)
            hint = _INSTEAD.get(name_found[1].rstrip("*")) or nearest
            hint = hint or r"only commands can be defined: \newenvironment is passed over"
    elif _UNPAIRED.match(rejection.id) and (unpaired := _unpaired(tokens)):
        token, partner = unpaired
        message = f"this {token[0]} has no matching {partner}"
    return _problem("cannot-render", f"Anki cannot render this formula: {message}", token, hint)


def _nearest_command(name: str, known: set[str]) -> str:
    nearest = did_you_mean(name, known, likeness=0.75)
    glued = next((name[:end] for end in range(len(name) - 1, 2, -1) if name[:end] in known), None)
    is_anagram = sorted(nearest.removeprefix("did you mean ")[:-1]) == sorted(name)
    if glued and len(name) - len(glued) == 1 and len(glued) > 3 and not is_anagram:
        return f"did you mean {glued} {name[-1]}?"
    return nearest or r"define it with \newcommand under `macros:`"


def _unpaired(tokens: list[Token]) -> tuple[Token, str] | None:
    """The first opener or closer that lacks its partner, and the partner that it lacks."""
    opener_of = {closer: opener for opener, closer in _CLOSER_OF.items()}
    opened: list[Token] = []
    for token in tokens:
        if token[0] in _CLOSER_OF:
            opened.append(token)
        elif opener := opener_of.get(token[0]):
            if opened and opened[-1][0] == opener:
                opened.pop()
            elif any(text == opener for text, _ in opened):
                break
            else:
                return token, opener
    return (opened[-1], _CLOSER_OF[opened[-1][0]]) if opened else None


def _last_read(rejection: Rejection, tokens: list[Token]) -> Token:
    """Counts back from the end, and without blanks, because MathJax rewrites what it has read."""
    visible = [(character, t) for t in tokens for character in t[0] if not character.isspace()]
    end = len(visible)
    for depth, unread in enumerate(rejection.unread):
        if depth and end > 0 and visible[end - 1][0] == "}":
            end -= 1
        end -= len("".join(unread.split()))
    if not visible:
        return tokens[0]
    token = visible[min(max(end, 1), len(visible)) - 1][1]
    if rejection.id == "MissingOrUnrecognizedDelim":
        size = rejection.message.rpartition(" ")[2]
        before = [t for t in tokens[: tokens.index(token) + 1] if not is_blank(t[0])]
        return next((t for t in before[-2:] if t[0] == size), token)
    return token


def token_at(tokens: list[Token], offset: int) -> Token:
    for token in tokens:
        offset -= len(token[0])
        if offset < 0:
            return token
    return tokens[-1]


def _problem(code: str, message: str, token: Token, hint: str = "") -> TextDiagnostic:
    return TextDiagnostic(code, message, token[1], len(token[0]), hint)
