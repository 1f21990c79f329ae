"""Blocks as a card's Markdown."""

import re
import textwrap
from collections.abc import Callable, Sequence

from rectoverso.importers import prose, tidy
from rectoverso.importers.chapters import sentences
from rectoverso.importers.chapters.blocks import Block, item_number
from rectoverso.importers.chapters.chains import display
from rectoverso.importers.chapters.references import UNKNOWN, References, Target, kind_word, starred
from rectoverso.importers.language import Phrasing

_COMPUTED = re.compile(r"`(?:r|\{\w+\})\s[^`]++`")
"""Quarto lets code stand inside a formula."""


class Writer:
    def __init__(
        self,
        phrasing: Phrasing,
        find: Callable[[str], Target | None],
        picture: Callable[[str, int], str | None],
        clean: Callable[[str, int], str] = lambda written, _: written,
    ) -> None:
        """`clean` takes the marks of the chapter's own dialect out of a line."""
        self.phrasing = phrasing
        self.find = find
        self.clean = clean
        self.references = References(phrasing, find, clean)
        self._picture = picture

    def markdown(self, blocks: Sequence[Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def inline(self, written: str, line: int) -> str:
        return self.references.resolved(self.clean(written, line), line)

    def cells(self, row: Block) -> list[str]:
        masks = (prose.Masked(self._block(cell)) for cell in row.children)
        return [mask.restore(mask.text.replace("|", r"\|")) for mask in masks]

    def _block(self, block: Block) -> str:
        kind, line = block.kind, block.line
        if kind == "paragraph":
            return self.inline(block.text, line)
        if kind == "verbatim":
            return block.text
        if kind == "maths":
            return display(starred(_COMPUTED.sub(UNKNOWN, block.text)))
        if kind == "code":
            return prose.fenced(block.text.rstrip(), block.name)
        if kind in ("cell", "figure"):
            return ""
        if kind == "list":
            return "\n".join(self._item(block, number) for number in range(len(block.children)))
        if kind == "quote":
            return textwrap.indent(self.markdown(block.children), "> ", lambda _: True)
        if kind == "table":
            head, *rows = (f"| {' | '.join(self.cells(row))} |" for row in block.children)
            return "\n".join((head, "|---" * len(block.children[0].children) + "|", *rows))
        if block.name in ("figure", "image"):
            title = tidy.embed(block.text, "", lambda name: self._picture(name, line))
        else:
            title = sentences.plain(self.inline(block.text, line)) or kind_word(
                block, self.phrasing
            )
            title = title and f"**{title}**"
        return "\n\n".join(filter(None, (title, self.markdown(block.children))))

    def _item(self, items: Block, index: int) -> str:
        number = item_number(items, index)
        bullet = "- " if number is None else f"{number}. "
        content = self.markdown(items.children[index].children)
        return bullet + textwrap.indent(content, " " * len(bullet)).lstrip()
