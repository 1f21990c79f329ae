"""Expanded tokens as a tree of groups, environments and formulas, however badly they pair up."""

from typing import NamedTuple

from rectoverso.importers.latex import vocabulary
from rectoverso.importers.latex.expansion import Warn
from rectoverso.importers.latex.lexer import PAR
from rectoverso.tex.tokens import Token

GROUP, INLINE, DISPLAY = "{}", "$…$", "$$…$$"
_CLOSING = {"$": "$", r"\(": r"\)", r"\[": r"\]"}
_DEEPEST = 60


class Branch(NamedTuple):
    """Like a token, it starts with its name and its place."""

    name: str
    r"""GROUP, INLINE, DISPLAY or `\begin{…}`. The children of a formula are its tokens."""
    place: int
    children: list["Node"]


Node = Token | Branch


def build(tokens: list[Token], warn: Warn) -> list[Node]:
    path = [Branch("", 0, [])]
    index = too_deep = 0
    while index < len(tokens):
        text, place = token = tokens[index]
        index += 1
        if text[0] not in "\\{}$":
            path[-1].children.append(token)
        elif text in _CLOSING or environment(text) in vocabulary.MATHS:
            index = _formula(tokens, index - 1, path[-1].children, warn)
        elif text == "{" or environment(text):
            if len(path) <= _DEEPEST:
                path.append(Branch(GROUP if text == "{" else text, place, []))
            elif (too_deep := too_deep + 1) == 1:
                warn(f"what is nested more than {_DEEPEST} deep is read as plain text", place)
        elif too_deep and (text == "}" or text.startswith(r"\end{")):
            too_deep -= 1
        elif text == "}":
            if path[-1].name == GROUP:
                _close(path)
        elif not text.startswith(r"\end{"):
            path[-1].children.append(token)
        elif any(branch.name == rf"\begin{text[4:]}" for branch in path):
            while path[-1].name != rf"\begin{text[4:]}":
                _abandon(path, warn)
            _close(path)
    while len(path) > 1:
        _abandon(path, warn)
    return path[0].children


def environment(text: str) -> str:
    return text[7:-1] if text.startswith(r"\begin{") else ""


def flattened(nodes: list[Node]) -> list[Token]:
    tokens: list[Token] = []
    for node in nodes:
        if not isinstance(node, Branch):
            tokens.append(node)
            continue
        opening, closing = _DELIMITERS.get(node.name) or (node.name, rf"\end{node.name[6:]}")
        tokens += (opening, node.place), *flattened(node.children), (closing, node.place)
    return tokens


_DELIMITERS = {GROUP: ("{", "}"), INLINE: ("$", "$"), DISPLAY: ("$", "$")}


def _close(path: list[Branch]) -> None:
    closed = path.pop()
    path[-1].children.append(closed)


def _abandon(path: list[Branch], warn: Warn) -> None:
    """A theorem that is never closed must not take the rest of the course for its text."""
    if environment(path[-1].name) in vocabulary.LAYOUT:
        _close(path)
        return
    unclosed = path.pop()
    if unclosed.name != GROUP:
        warn(f"this {unclosed.name} is never closed", unclosed.place)
    path[-1].children.extend(unclosed.children)


def _formula(tokens: list[Token], start: int, siblings: list[Node], warn: Warn) -> int:
    """Add the formula that opens at `start`, and say where the text goes on."""
    opening, place = tokens[start]
    is_double = opening == "$" and start + 1 < len(tokens) and tokens[start + 1][0] == "$"
    closing = _CLOSING.get(opening) or rf"\end{opening[6:]}"
    first = start + 1 + is_double
    depth, end = 0, len(tokens)
    for index in range(first, len(tokens)):
        text = tokens[index][0]
        if text == closing and not depth:
            is_bare = opening in _CLOSING or environment(opening) in ("displaymath", "math")
            inside = tokens[first:index] if is_bare else tokens[start : index + 1]
            is_inline = not is_double and opening in ("$", r"\(", r"\begin{math}")
            siblings.append(Branch(INLINE if is_inline else DISPLAY, place, list(inside)))
            after = tokens[index + 1 : index + 2]
            return index + 1 + (is_double and bool(after) and after[0][0] == "$")
        depth += text == "{" or text.startswith(r"\begin{")
        depth -= text == "}" or text.startswith(r"\end{")
        if depth < 0 or (text == PAR and not depth) or text in vocabulary.HEADINGS:
            end = index
            break
    warn("this formula is never closed", place)
    siblings.append(Branch(INLINE, place, [(UNCLOSED, place)]))
    return end


UNCLOSED = r"\unclosed"
"""Stands for a formula that could not be read. No card that holds it is kept."""
