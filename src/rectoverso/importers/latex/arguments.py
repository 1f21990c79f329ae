"""The nodes that are still to be read, and the arguments at their head."""

import re
from collections import deque
from itertools import islice

from rectoverso.importers.latex.lexer import PAR, word
from rectoverso.importers.latex.tree import GROUP, Branch, Node, flattened

_LENGTH = re.compile(
    r"\s*=?\s*-?[\d.,]*\s*(?:pt|em|ex|cm|mm|in|\\\w+(?:skip|width|amount))?"
    r"(?:\s*(?:plus|minus)\s*[\d.]+\s*(?:pt|em|ex|cm|mm|fill?))*"
)
_LONGEST_OPTION = 400


class NodeStream(deque[Node]):
    def peek(self) -> str:
        return next((node[0] for node in self if not node[0].isspace()), "")

    def skip_blanks(self) -> None:
        while self and self[0][0].isspace():
            self.popleft()

    def accept(self, text: str) -> bool:
        if is_next := self.peek() == text:
            self.skip_blanks()
            self.popleft()
        return is_next

    def argument(self) -> list[Node]:
        self.skip_blanks()
        if not self or self[0][0] == PAR:
            return []
        node = self.popleft()
        return node.children if isinstance(node, Branch) and node.name == GROUP else [node]

    def option(self, opening: str = "[", closing: str = "]") -> list[Node] | None:
        if self.peek() != opening:
            return None
        near = [node[0] for node in islice(self, _LONGEST_OPTION)]
        if closing not in near or PAR in near[: near.index(closing)]:
            return None
        taken = [self.popleft() for _ in range(near.index(closing) + 1)]
        return taken[near.index(opening) + 1 : -1]

    def skip_overlay(self) -> None:
        """Beamer's `<2->`."""
        if self and self[0][0] == "<" and re.match(r"<[\d+.,-]+>", self._text(12)):
            self.option("<", ">")

    def skip(self, signature: str) -> None:
        for letter in signature:
            if letter == "s":
                self.accept("*")
            elif letter == "o":
                self.option()
            else:
                self.argument()

    def skip_length(self) -> None:
        found = _LENGTH.match(self._text(40))
        left = len(found[0].rstrip()) if found else 0
        while left > 0:
            left -= len(self.popleft()[0])

    def _text(self, count: int) -> str:
        return "".join(node[0] for node in islice(self, count))


def source(nodes: list[Node] | None) -> str:
    """As it was typed: for labels, file names and settings."""
    return word(flattened(nodes or []))


def split(nodes: list[Node], separators: tuple[str, ...]) -> list[NodeStream]:
    parts = [NodeStream()]
    for node in nodes:
        if node[0] in separators:
            parts.append(NodeStream())
        else:
            parts[-1].append(node)
    return parts
