"""Blocks as a card's Markdown, with each reference replaced by what it points to."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rectoverso.importers import prose, tidy
from rectoverso.importers.chapters import kinds, sentences
from rectoverso.importers.chapters.blocks import Block, walk
from rectoverso.importers.chapters.chains import rows_of
from rectoverso.importers.language import Phrasing

UNKNOWN = "\ufdd4"
"""Stands for something that the card cannot show, such as a figure's number."""

REFERENCE = re.compile(r"\\(eq|c)?ref\{([^{}]*+)\}")
_REFERENCE_IN_PROSE = re.compile(rf"(?:\b([^\W\d]{{1,20}}+)\s)?{REFERENCE.pattern}")
_LONE_REFERENCE = re.compile(rf"\$({REFERENCE.pattern})\$")
_ASIDE = re.compile(
    rf"\s?\([^(){UNKNOWN}]{{0,60}}+{UNKNOWN}[^()]{{0,60}}+\)"
    rf"|(?:^|(?<=[.,;])\s+)(?i:see|voir|cf\.?)\s[^.{UNKNOWN}]{{0,30}}+{UNKNOWN}[^.]{{0,30}}+\.?"
)
_DOUBLED = re.compile(r"\((\(\w+\))\)")
_LONGEST_QUOTATION = 160


class Target(NamedTuple):
    block: Block
    section: str


def reference(label: str, says_its_kind: bool = False) -> str:
    r"""Every reader writes a reference as LaTeX does; `\cref` reads "Theorem 2", and `\ref` "2"."""
    return f"\\{'c' * says_its_kind}ref{{{label.strip().lower()}}}"


def targets_in(blocks: Sequence[Block]) -> dict[str, Target]:
    targets, section = {}, ""
    for block in walk(blocks):
        section = block.text if block.kind == "heading" else section
        if block.label:
            targets[block.label.lower()] = Target(block, section)
    return targets


class Writer:
    def __init__(
        self,
        say: Phrasing,
        find: Callable[[str], Target | None],
        picture: Callable[[str, int], str | None],
        clean: Callable[[str, int], str] = lambda written, _: written,
    ) -> None:
        """`clean` takes the marks of the chapter's own dialect out of a line."""
        self.say = say
        self.find = find
        self.clean = clean
        self._picture = picture

    def markdown(self, blocks: Sequence[Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def inline(self, written: str, line: int) -> str:
        text = self.clean(written, line)
        if "ref{" not in text and UNKNOWN not in text:
            return text
        masked = prose.Masked(_LONE_REFERENCE.sub(r"\1", text))
        text = _REFERENCE_IN_PROSE.sub(lambda found: self._referred(found, line), masked.text)
        return _without_references(masked.restore(_DOUBLED.sub(r"\1", _ASIDE.sub("", text))))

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
            return display(_without_references(self._computed(block)))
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
            title = sentences.plain(self.inline(block.text, line)) or self._kind_word(block)
            title = title and f"**{title}**"
        return "\n\n".join(filter(None, (title, self.markdown(block.children))))

    def _computed(self, maths: Block) -> str:
        """Quarto lets code stand inside a formula."""
        return re.sub(r"`(?:r|\{\w+\})\s[^`]++`", UNKNOWN, maths.text)

    def _item(self, items: Block, index: int) -> str:
        bullet = "- " if items.name == "-" else f"{index + int(items.name[:-1])}. "
        content = self.markdown(items.children[index].children)
        return bullet + textwrap.indent(content, " " * len(bullet)).lstrip()

    def _kind_word(self, block: Block) -> str:
        kind = kinds.of_name(block.name.rpartition(":")[2]) if block.kind == "directive" else ""
        return self.say.word(kind) if kind and kind != "hint" else ""

    def _referred(self, found: re.Match[str], line: int) -> str:
        """A card cannot send its reader to equation (3) or to Theorem 2."""
        word, form, label = found[1] or "", found[2], found[3].strip().lower()
        before = f"{word} " if word else ""
        # bookdown refers to the theorem `x` as `thm:x`.
        target = self.find(label) or self.find(label.partition(":")[2])
        shown = self._shown(target, line) if target else ""
        if not target or not shown:
            return before + UNKNOWN
        kind = self._kind_word(target.block)
        if target.block.kind == "heading":
            return f"{before}*{shown}*"
        if word and shown.lower().startswith(before.lower()):
            return word + shown[len(word) :]
        if kind and form != "c" and kinds.of_word(word):
            return f"{before}({shown})"
        return f"{before}{kind} ({shown})" if kind and not target.block.text else before + shown

    def _shown(self, target: Target, line: int) -> str:
        """A short formula, a title, a short statement, or else the section that holds it."""
        block = target.block
        if block.kind == "maths":
            tex = " ".join(block.text.split()).rstrip(".,\\ ")
            is_short = len(tex) <= _LONGEST_QUOTATION and not re.search(
                r"\\\\|&|\\tag|ref\{|`", tex
            )
            return f"${tex}$" if is_short and tex else ""
        if block.kind == "item":
            return block.text
        if block.kind not in ("heading", "directive") or block.name in ("figure", "image"):
            return ""
        said = block.text
        if not said and self._kind_word(block):
            first, *others = block.children or (block,)
            is_short = first.kind == "paragraph" and len(first.text) <= _LONGEST_QUOTATION
            said = first.text.rstrip(".") if is_short and not others else target.section
        shown = sentences.plain(self.clean(said, line))
        return "" if "ref{" in shown else shown


def display(tex: str) -> str:
    """Sphinx aligns the rows of a bare formula, which MathJax alone would not."""
    if ("&" in tex or "\\\\" in tex) and sum(map(len, rows_of(tex))) > 1:
        tex = f"\\begin{{aligned}}\n{tex}\n\\end{{aligned}}"
    return f"$$\n{tex}\n$$" if "\n" in tex else f"$${tex}$$" if tex else ""


def _without_references(tex: str) -> str:
    return REFERENCE.sub(lambda found: r"(\ast)" if found[1] == "eq" else r"{\ast}", tex)
